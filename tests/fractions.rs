//! Exact numbers, against `BigRational`.

mod common;

use std::collections::HashSet;

use common::{fraction, seeded};
use dice::{BigInt, BigRational, BigUint, Fraction};
use proptest::prelude::*;

fn rationals() -> impl Strategy<Value = BigRational> {
    let factor = || prop_oneof![-12..12i128, any::<i128>()].prop_map(BigInt::from);
    let nonzero = || factor().prop_filter("a denominator", |factor| *factor != BigInt::ZERO);
    (factor(), factor(), nonzero(), nonzero())
        .prop_map(|(a, b, c, d)| BigRational::new(a * b, c * d))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn arithmetic_agrees_in_lowest_terms(x in rationals(), y in rationals()) {
        let (a, b) = (Fraction::from(x.clone()), Fraction::new(-y.numer() * 6, -y.denom() * 6).unwrap());
        let terms = |value: Fraction| (value.numer(), value.denom());
        prop_assert_eq!(terms(&a + &b), (&x + &y).into_raw());
        prop_assert_eq!(terms(&a - &b), (&x - &y).into_raw());
        prop_assert_eq!(terms(&a * &b), (&x * &y).into_raw());
        prop_assert_eq!(terms(&a - &a), (0.into(), 1.into()));
        let quotient = (y != BigRational::default()).then(|| (&x / &y).into_raw());
        prop_assert_eq!(a.checked_div(&b).ok().map(terms), quotient);
        prop_assert_eq!((a.cmp(&b), a == b), (x.cmp(&y), x == y));
        prop_assert_eq!(BigRational::from(a), x);
    }

    #[test]
    fn text_reads_back_and_decimals_round_to_nearest(x in rationals(), places in 0..25usize) {
        let value = Fraction::from(x.clone());
        prop_assert_eq!(&fraction(&value.to_string()), &value);
        let scale = BigRational::from_integer(BigInt::from(10).pow(places as u32));
        prop_assert_eq!(fraction(&format!("{value:.places$}")), ((x * &scale).round() / scale).into());
    }
}

#[test]
fn display_follows_the_format() {
    assert_eq!(
        format!(
            "{:.2} {:.0} {:.0}",
            fraction("1/8"),
            fraction("5/2"),
            fraction("-1/2")
        ),
        "0.13 3 -1"
    );
    assert_eq!(format!("{:.2}", fraction("-1/1000")), "0.00");
    assert_eq!(
        format!(
            "[{:>7.3}] [{:<5}] [{:+}]",
            fraction("2/3"),
            fraction("1/2"),
            fraction("3")
        ),
        "[  0.667] [1/2  ] [+3]"
    );
}

#[test]
fn typed_forms_parse_and_others_are_refused() {
    for (text, numer, denom) in [
        (" 26 / 36\r\n", 13, 18),
        (".5", 1, 2),
        ("−0.25", -1, 4),
        ("+3.", 3, 1),
        ("\u{feff}1", 1, 1),
    ] {
        assert_eq!(fraction(text), Fraction::new(numer, denom).unwrap());
    }
    for text in [
        "", ".", "-", "1/0", "1/", "1/2/3", "0,5", "1e9", "1_0", "--1", "1.5/2", "1.-5", "half",
    ] {
        let error = text.parse::<Fraction>().unwrap_err();
        assert!(
            error.is_invalid_input() && error.to_string().contains(text),
            "{error}"
        );
    }
    assert!(
        "9".repeat(5_000_000)
            .parse::<Fraction>()
            .unwrap_err()
            .is_too_large()
    );
}

#[test]
fn a_long_continued_fraction_hashes_compares_and_converts() {
    let power = |exponent| {
        Fraction::new(
            BigUint::from(5u8).pow(exponent),
            BigUint::from(6u8).pow(exponent),
        )
        .unwrap()
    };
    let (tiny, nearly) = (power(12_000), power(12_000) + power(24_000));
    assert!(tiny < nearly);
    assert_eq!((tiny.to_f64(), (&tiny / &nearly).to_f64()), (0.0, 1.0));
    assert_eq!(HashSet::from([tiny, nearly, power(12_000)]).len(), 2);
}

#[test]
fn errors_show_only_the_start_of_a_long_number() {
    let long = Fraction::from(BigUint::from(7u8).pow(5000));
    let errors = [
        format!("{long}/0").parse::<Fraction>().unwrap_err(),
        long.checked_div(0).unwrap_err(),
        dice::d(6).quantile(&long).unwrap_err(),
        dice::Distribution::from_weights([(1, -&long)]).unwrap_err(),
    ];
    for error in errors.map(|error| error.to_string()) {
        assert!(error.len() < 120 && error.contains("..."), "{error}");
        assert!(error.contains(&long.to_string()[..30]), "{error}");
    }
}

#[test]
fn sums_and_products_of_any_length_equal_those_taken_in_order() {
    for len in 0..40 {
        let terms = (1..=len).map(|k| Fraction::new(k * k - 7, 3 * k + 1).unwrap());
        let in_order = |start: i64, op: fn(Fraction, Fraction) -> Fraction| {
            terms.clone().fold(start.into(), op)
        };
        assert_eq!(terms.clone().sum::<Fraction>(), in_order(0, |a, b| a + b));
        assert_eq!(
            terms.clone().product::<Fraction>(),
            in_order(1, |a, b| a * b)
        );
    }
}

#[test]
fn long_text_is_read_digit_for_digit() {
    let digits: String = (0..50_001)
        .map(|k| ['0', '7', '3', '0', '0', '9', '1'][k % 7])
        .collect();
    let expected: BigUint = digits.parse().unwrap();
    assert_eq!(digits.parse::<Fraction>().unwrap(), expected.into());
}
