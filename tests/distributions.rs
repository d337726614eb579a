//! Every way to build a distribution, against plain enumeration on `BigRational`.

mod common;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Debug;

use common::{assert_laws, fraction, seeded};
use dice::{BigRational, BigUint, Die, Distribution, Fraction, d};
use proptest::prelude::*;

type Plain<T = i64> = BTreeMap<T, BigRational>;

fn plain<T: Ord + Clone>(roll: &Distribution<T>) -> Plain<T> {
    let total = BigRational::from_integer(roll.total_weight().into());
    roll.weights()
        .map(|(outcome, weight)| {
            (
                outcome.clone(),
                BigRational::from_integer(weight.into()) / &total,
            )
        })
        .collect()
}

fn certain<T: Ord>(outcome: T) -> Plain<T> {
    [(outcome, BigRational::from_integer(1.into()))].into()
}

fn then<T, U: Ord>(first: &Plain<T>, next: impl Fn(&T) -> Plain<U>) -> Plain<U> {
    let mut chances = Plain::new();
    for (outcome, chance) in first {
        for (result, share) in next(outcome) {
            *chances.entry(result).or_default() += share * chance;
        }
    }
    chances
}

fn pairs<U: Ord>(a: &Plain, b: &Plain, rule: impl Fn(i64, i64) -> U) -> Plain<U> {
    then(a, |&x| then(b, |&y| certain(rule(x, y))))
}

fn plain_sum(die: &Plain, count: u32) -> Plain {
    (0..count).fold(certain(0), |sum, _| pairs(&sum, die, |a, b| a + b))
}

#[track_caller]
fn check<T: Ord + Clone + Debug + std::hash::Hash>(
    ours: dice::Result<Distribution<T>>,
    expected: Plain<T>,
) {
    let ours = ours.unwrap();
    assert_laws(&ours);
    assert_eq!(plain(&ours), expected);
}

/// Fair or loaded, dense, strided or sparse, with weights on both sides of a machine word.
fn dice() -> impl Strategy<Value = Distribution> {
    let face = prop_oneof![8 => -4..8i64, 1 => Just(1_000_000_000)];
    let weight = prop_oneof![8 => 1..6u128, 1 => Just(u64::MAX.into()), 1 => Just(u128::MAX)];
    let loaded = prop::collection::vec((face, weight), 1..6)
        .prop_map(|pairs| Distribution::from_weights(pairs).unwrap());
    let fair = (1..7u32).prop_map(d);
    (
        prop_oneof![loaded, fair],
        prop::sample::select(&[1, 1, 1, -2, 3]),
        -3..3i64,
    )
        .prop_map(|(die, stride, shift)| die.map(|face| face * stride + shift))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn rules_over_two_rolls(a in dice(), b in dice()) {
        let (x, y) = (plain(&a), plain(&b));
        check(a.checked_add(&b), pairs(&x, &y, |a, b| a + b));
        check(a.checked_sub(&b), pairs(&x, &y, |a, b| a - b));
        check(a.checked_mul(&b), pairs(&x, &y, |a, b| a * b));
        check(a.max(&b), pairs(&x, &y, i64::max));
        check(a.min(&b), pairs(&x, &y, i64::min));
        check(a.compare(&b), pairs(&x, &y, |a, b| a.cmp(&b)));
        check(a.zip_with(&b, |a, b| (a % 2, b.to_string())), pairs(&x, &y, |a, b| (a % 2, b.to_string())));
        if y.contains_key(&0) {
            prop_assert!(a.div_floor(&b).unwrap_err().is_no_solution());
        } else {
            check(a.div_floor(&b), pairs(&x, &y, |a, b| (a * b.signum()).div_euclid(b.abs())));
        }
    }

    #[test]
    fn rules_over_one_roll(a in dice(), b in dice(), weight in 0..4u32) {
        let (x, y) = (plain(&a), plain(&b));
        check(a.checked_neg(), then(&x, |face| certain(-face)));
        check(Ok(a.map(|face| face.abs() / 2)), then(&x, |face| certain(face.abs() / 2)));
        let next = |&face: &i64| if face % 2 == 0 { b.clone() } else { d(3) + face };
        check(a.and_then(|face| Ok(next(face))), then(&x, |face| plain(&next(face))));
        let pick = plain(&Distribution::from_weights([(true, weight), (false, 2)]).unwrap());
        check(Distribution::mixture([(&a, weight), (&b, 2)]), then(&pick, |&first| if first { x.clone() } else { y.clone() }));
        let even: Plain = x.into_iter().filter(|(face, _)| face % 2 == 0).collect();
        let chance: BigRational = even.values().sum();
        match a.given(|face| face % 2 == 0) {
            Err(error) => prop_assert!(error.is_no_solution() && even.is_empty()),
            given => check(given, even.into_iter().map(|(face, p)| (face, p / &chance)).collect()),
        }
    }

    #[test]
    fn rerolls_and_explosions(die in dice(), threshold in -3..8i64, times in 0..4u32) {
        let (x, high) = (plain(&die), |face: &i64| *face >= threshold);
        let rerolled = (0..times).fold(x.clone(), |later, _| then(&x, |f| if high(f) { later.clone() } else { certain(*f) }));
        check(die.reroll(times, high), rerolled);
        let exploded = (0..times).fold(x.clone(), |later, _| {
            then(&x, |&f| if high(&f) { then(&later, |rest| certain(f + rest)) } else { certain(f) })
        });
        check(die.explode(times, high), exploded);
        let all_high = (0..=times).map(|_| die.probability_that(high)).product::<Fraction>();
        prop_assert_eq!(die.cutoff_chance(times, high).unwrap(), all_high);
    }

    #[test]
    fn addition_commutes_and_associates_and_moments_add(a in dice(), b in dice(), c in dice()) {
        prop_assert_eq!(&a + &b, &b + &a);
        prop_assert_eq!((&a + &b) + &c, &a + (&b + &c));
        prop_assert_eq!((&a + &b).mean(), a.mean() + b.mean());
        prop_assert_eq!((&a - &b).variance(), a.variance() + b.variance());
    }

    #[test]
    fn statistics_follow_their_definitions(die in dice(), twelfths in 0..=12) {
        let mean: Fraction = die.iter().map(|(&face, chance)| chance * face).sum();
        prop_assert_eq!(&die.mean(), &mean);
        let variance: Fraction = die.iter().map(|(&face, chance)| chance * (face - &mean) * (face - &mean)).sum();
        prop_assert_eq!(&die.variance(), &variance);
        prop_assert_eq!(die.mean_of(|&face| (face - &mean) * (face - &mean)), variance);
        let wanted = Fraction::new(twelfths, 12).unwrap();
        prop_assert_eq!(die.quantile(&wanted).ok(), die.outcomes().find(|face| die.at_most(face) >= wanted));
        prop_assert_eq!(die.median(), die.quantile(fraction("1/2")).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sums_of_many_dice(kinds in prop::collection::vec((dice(), 0..4u32), 0..3)) {
        let sums = kinds.iter().map(|(die, count)| plain_sum(&plain(die), *count));
        check(Distribution::sum_all(kinds.clone()), sums.fold(certain(0), |a, b| pairs(&a, &b, |a, b| a + b)));
    }

    #[test]
    fn a_rolled_number_of_dice(die in dice(), count in 1..4u32) {
        let x = plain(&die);
        check(die.sum_of_rolled(&(d(count) - 1)), then(&plain(&d(count)), |&n| plain_sum(&x, n as u32 - 1)));
        check(die.total_of(count, 0, |sum, face| sum + face), plain_sum(&x, count));
    }

    #[test]
    fn long_sums_equal_adding_one_die_at_a_time(a in dice(), b in dice(), count in 10..30u32) {
        let [a, b] = [a, b].map(|die| die.map(|face| face % 100));
        let one_at_a_time = (0..count).fold(b.clone(), |sum, _| sum.zip_with(&a, |x, y| x + y).unwrap());
        prop_assert_eq!(Distribution::sum_all([(&a, count - 3), (&b, 1), (&a, 3)]).unwrap(), one_at_a_time);
    }
}

#[test]
fn operators_take_any_mix_of_owned_borrowed_and_integer() {
    let die = d(4);
    let faces = |roll: Distribution| roll.outcomes().copied().collect::<Vec<_>>();
    assert_eq!(faces(10 - &die), [6, 7, 8, 9]);
    assert_eq!(faces(2 * d(4) + 1), [3, 5, 7, 9]);
    assert_eq!(faces(-&die * d(2)), [-8, -6, -4, -3, -2, -1]);
    assert_eq!(faces(-d(2)), [-2, -1]);
    let mut total = d(1);
    total += &die;
    total *= 3;
    total -= d(1);
    assert_eq!(faces(total), [5, 8, 11, 14]);
}

#[test]
fn sparse_outcomes_cost_by_their_number() {
    const FAR: i64 = 1_000_000_000_000;
    assert_eq!((d(6) * FAR + d(6)).outcomes().len(), 36);
    let sum = Die::from_faces([0, 1, FAR])
        .unwrap()
        .distribution()
        .sum_of(40)
        .unwrap();
    assert_eq!(sum.outcomes().len(), 41 * 42 / 2);
    assert_eq!(
        sum.probability(&(FAR + 38)),
        Fraction::new(40 * 39, BigUint::from(3u8).pow(40)).unwrap()
    );
}

#[test]
fn a_product_may_turn_from_sparse_to_dense() {
    // The windows of results grow over the gap, and must shrink again for the crowd after it.
    let faces = |len: i64| {
        (0..40)
            .map(|it| 1 << it.min(20))
            .chain((0..len).map(|it| (1 << 21) + it))
    };
    let [a, b] =
        [300, 280].map(|len| Distribution::from_weights(faces(len).map(|it| (it, 1))).unwrap());
    let mut counts = BTreeMap::new();
    for (x, y) in faces(300).flat_map(|x| faces(280).map(move |y| (x, y))) {
        *counts.entry(x * y).or_insert(0) += 1;
    }
    assert_eq!(&a * &b, Distribution::from_weights(counts).unwrap());
}

#[test]
fn a_mixture_of_many_batches_keeps_its_proportions() {
    // The parts outgrow a batch several times, and each batch brings new prime totals.
    let nested = d(600).and_then(|&sides| Ok(d(sides as u32))).unwrap();
    for face in [1, 300, 600] {
        let expected: Fraction = (face..=600)
            .map(|sides| Fraction::new(1, 600 * sides).unwrap())
            .sum();
        assert_eq!(nested.probability(&face), expected);
    }
}

#[test]
fn fractional_weights_and_repeated_outcomes_are_merged() {
    let die = Distribution::from_weights([
        (2, fraction("1/6")),
        (1, fraction("0.25")),
        (2, fraction("1/12")),
    ]);
    assert_eq!(die.unwrap(), d(2));
    assert_ne!(d(2), Die::from_faces([1, 1, 2]).unwrap().into());
    assert_eq!(format!("{:?}", d(2)), "{1: 1/2, 2: 1/2}");
}

#[test]
fn a_certain_comparison_has_one_outcome() {
    assert_eq!(
        (d(6) + 6).compare(&d(6)).unwrap(),
        Distribution::constant(Ordering::Greater)
    );
}

#[test]
fn bad_input_names_its_cause() {
    let message = |result: dice::Result<Distribution>| result.unwrap_err().to_string();
    for (result, cause) in [
        (Distribution::from_weights([(1, 1); 0]), "no outcomes"),
        (
            Distribution::from_weights([(1, 2), (2, -3)]),
            "the weight -3 is negative",
        ),
        (Distribution::from_weights([(1, 0)]), "every weight is zero"),
        (
            Distribution::mixture([(d(6), -1)]),
            "the weight -1 is negative",
        ),
        (d(6).given(|_| false), "impossible"),
        (d(6).reroll_until(|_| false), "never stops"),
        (d(6).div_floor(&(d(3) - 2)), "can be 0"),
        (d(6).sum_of_rolled(&(d(3) - 3)), "cannot roll -2 dice"),
        (
            d(2).checked_add(&Distribution::constant(i64::MAX - 1)),
            "9223372036854775808 overflows",
        ),
        (d(6).sum_of(1_000_000), "memory ceiling of 1024 MiB"),
        (d(100_000).checked_mul(&d(100_000)), "steps ceiling"),
    ] {
        let message = message(result);
        assert!(message.contains(cause), "{message}");
    }
    assert!(d(6).quantile(2).unwrap_err().to_string().ends_with("not 2"));
    assert!(d(6).quantile(-1).unwrap_err().is_invalid_input());
}

#[test]
fn a_tiny_spread_has_a_standard_deviation() {
    // The highest of n d6 is 5 with a chance of about (5/6)^n, and lower far more rarely.
    for count in [1000, 5000, 7000] {
        let highest = dice::Pool::new(d(6), count).highest(1).sum().unwrap();
        let expected = (5.0f64 / 6.0).powi(count as i32 / 2);
        assert!((highest.standard_deviation() / expected - 1.0).abs() < 1e-9);
    }
    assert_eq!(d(1).standard_deviation(), 0.0);
    assert_eq!((d(2) * 6).standard_deviation(), 3.0);
}

#[test]
fn a_mean_of_values_with_their_own_denominators_telescopes() {
    let mean = d(5000).mean_of(|&k| Fraction::new(1, k * (k + 1)).unwrap());
    assert_eq!(mean, Fraction::new(1, 5001).unwrap());
}

/// Many outcomes, in clusters of any spread, so that pairs of them fill windows of every kind.
fn large_dice() -> impl Strategy<Value = Distribution> {
    let cluster = (
        -3..3i64,
        prop::sample::select(&[1i64, 1, 7, 3001, 1_000_003]),
        1..130i64,
    );
    let heavy = prop::sample::select(&[1u128, 1, 1 << 40, 1 << 100]);
    (prop::collection::vec(cluster, 1..4), heavy).prop_map(|(clusters, heavy)| {
        let faces = clusters
            .into_iter()
            .flat_map(|(start, gap, len)| (0..len).map(move |k| (100 * start + k) * gap + k % 3));
        let faces = faces.filter(|&face| face != 0).chain([5]);
        Distribution::from_weights(faces.zip([1, 2, heavy].into_iter().cycle())).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn arithmetic_on_many_outcomes_equals_listing_the_pairs(a in large_dice(), b in large_dice()) {
        prop_assert!(&a * &b == a.zip_with(&b, |a, b| a * b)?);
        prop_assert!(&a + &b == a.zip_with(&b, |a, b| a + b)?);
        let floor = |a: &i64, b: &i64| (a * b.signum()).div_euclid(b.abs());
        prop_assert!(a.div_floor(&b)? == a.zip_with(&b, floor)?);
    }

    #[test]
    fn running_totals_and_floats_equal_plain_sums(roll in large_dice()) {
        let mut below = Fraction::from(0);
        for ((outcome, chance), (_, float)) in roll.iter().zip(roll.iter_f64()) {
            prop_assert_eq!(float, chance.to_f64());
            prop_assert_eq!(roll.at_least(outcome), 1 - &below);
            prop_assert_eq!(&roll.at_most(&(outcome - 1)), &below);
            below += chance;
            prop_assert_eq!(roll.quantile(&below)?, outcome);
        }
        prop_assert_eq!(roll.at_most(&i64::MAX), 1.into());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn many_rolled_counts_equal_a_mixture_of_sums(
        faces in prop::collection::vec((-2..5i64, prop_oneof![1..4u64, any::<u64>()]), 1..5),
        stride in 1..4i64,
        counts in prop::collection::vec((0..30i64, 1..9u8), 1..40),
    ) {
        let die = Distribution::from_weights(faces)? * stride;
        let count = Distribution::from_weights(counts)?;
        let ours = die.sum_of_rolled(&count)?;
        assert_laws(&ours);
        prop_assert!(ours == count.and_then(|&dice| die.sum_of(dice as u32))?);
    }
}

#[test]
fn distributions_are_sound_keys() {
    let mut seen = std::collections::HashSet::new();
    let die = d(20);
    seen.insert(die.clone());
    assert_eq!(die.at_least(&16), fraction("1/4"));
    assert!(seen.contains(&d(20)));
}
