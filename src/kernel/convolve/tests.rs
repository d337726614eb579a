//! Every method against multiplication by the definition.

use num_bigint::BigUint;
use num_traits::One;
use proptest::prelude::*;

use super::lanes::with_all_lanes;
use super::plan::widest_piece;
use super::primes::{MOST_PRIMES, PRIME_BITS};
use super::*;
use crate::Limits;
use crate::kernel::testing::{Fill, fill, numbers, plain_product, weights};
use crate::num::limbs;
use crate::num::testing::seeded;

fn shape(len: u64, bits: u64) -> Shape {
    Shape { len, bits }
}

fn zeros_for(long: &Weights, short: &Weights, rows: usize) -> Weights {
    Weights::zeros(rows, width_for(product_bits(long.shape(), short.shape())))
}

/// Runs one plan on every kind of lanes, for the whole product and for its first half.
fn check_plan(long: &Weights, short: &Weights, primes: usize, segment_rows: usize) {
    let (long_shape, short_shape) = (long.shape(), short.shape());
    let Some(bits) = widest_piece(long_shape, short_shape, primes) else {
        return;
    };
    let plan = Plan::new(long_shape, short_shape, primes, bits, segment_rows as u64).unwrap();
    let expected = plain_product(&numbers(long), &numbers(short));
    for rows in [expected.len(), expected.len().div_ceil(2)] {
        with_all_lanes!(lanes => {
            let mut product = zeros_for(long, short, rows);
            modular::multiply(lanes, &plan, long, short, &mut product);
            assert!(numbers(&product) == expected[..rows], "{plan:?}");
        });
    }
}

fn bits() -> impl Strategy<Value = u64> {
    prop_oneof![0u64..70, 59u64..67, 126u64..131, 0u64..400, 0u64..2500]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn schoolbook_equals_the_definition(
        a in (1usize..14, bits(), fill()),
        b in (1usize..14, bits(), fill()),
    ) {
        let (a, b) = (weights(a.0, a.1, a.2), weights(b.0, b.1, b.2));
        let expected = plain_product(&numbers(&a), &numbers(&b));
        let (long, short) = if a.len() >= b.len() { (&a, &b) } else { (&b, &a) };
        let mut product = zeros_for(long, short, expected.len());
        schoolbook::multiply((&a, a.shape().bits), (&b, b.shape().bits), &mut product);
        prop_assert_eq!(numbers(&product), expected);
    }

    #[test]
    fn any_plan_equals_the_definition(
        long in (0usize..24, bits(), fill()),
        short in (1usize..12, bits(), fill()),
        primes in prop_oneof![1usize..5, 1..=MOST_PRIMES],
        segments in 1usize..4,
    ) {
        let len = long.0 + short.0;
        let (long, short) = (weights(len, long.1, long.2), weights(short.0, short.1, short.2));
        check_plan(&long, &short, primes, len.div_ceil(segments));
    }

    #[test]
    fn convolve_equals_the_definition_at_the_predicted_cost(
        a in (prop_oneof![1usize..8, 1usize..150], bits(), fill()),
        b in (prop_oneof![1usize..8, 1usize..150], bits(), fill()),
        is_square in prop::bool::weighted(0.2),
    ) {
        let b = if is_square { a } else { b };
        let (a, b) = (weights(a.0, a.1, a.2), weights(b.0, b.1, b.2));
        let start = budget::spent();
        let product = convolve(&a, &b).unwrap();
        prop_assert_eq!(numbers(&product), plain_product(&numbers(&a), &numbers(&b)));
        let predicted = convolution_steps(a.shape(), b.shape());
        if a.shape().bits > 1 && b.shape().bits > 1 {
            prop_assert!((predicted..=predicted + product.bytes()).contains(&(budget::spent() - start)));
        }
    }

    #[test]
    fn adding_a_fair_die_equals_the_definition_in_one_pass(
        other in (1usize..40, bits(), fill()),
        sides in 1usize..40,
        spare_limbs in 0usize..3,
    ) {
        let other = weights(other.0, other.1, other.2);
        let mut padded = Weights::zeros(other.len(), other.width() + spare_limbs);
        for (index, row) in other.rows().enumerate() {
            limbs::add(padded.row_mut(index), row);
        }
        let die = weights(sides, 1, Fill::Ones);
        let start = budget::spent();
        let product = convolve(&padded, &die).unwrap();
        prop_assert_eq!(numbers(&product), plain_product(&numbers(&other), &numbers(&die)));
        prop_assert!(budget::spent() - start <= 2 * product.bytes());
    }

    #[test]
    fn every_plan_has_room_for_its_largest_sum(
        lens in prop::array::uniform2((0u32..40, 0u64..3)),
        bits in prop::array::uniform2(prop_oneof![bits(), 0u64..1 << 33]),
    ) {
        let [a, b] = lens.map(|(log, extra)| (1 << log) + extra);
        let (long, short) = (shape(a.max(b), bits[0]), shape(a.min(b), bits[1]));
        for plan in Plan::candidates(long, short) {
            let largest = |bits| (BigUint::one() << bits) - 1u32;
            let sum = largest(plan.long.piece_bits) * largest(plan.short.piece_bits)
                * short.len
                * plan.long.pieces.min(plan.short.pieces);
            prop_assert!(sum.bits() < plan.primes as u64 * PRIME_BITS || bits.contains(&0));
            prop_assert!(plan.long.pieces as u64 * plan.long.piece_bits >= long.bits);
            prop_assert!(plan.short.pieces as u64 * plan.short.piece_bits >= short.bits);
            prop_assert!(plan.vectors <= 1 << 30);
        }
    }
}

#[test]
fn every_truncation_of_a_transform_is_right() {
    for len in (1..=136).step_by(4).chain([520, 1030, 1500, 2100]) {
        let long = weights(2 * len, 15, Fill::Random(len as u64));
        check_plan(
            &long,
            &weights(len.min(40), 20, Fill::Random(1)),
            1,
            2 * len,
        );
    }
}

#[test]
fn all_ones_fill_each_number_of_primes_to_the_last_bit() {
    for primes in 1..=MOST_PRIMES {
        // Eight rows add three bits.
        let room = primes as u64 * PRIME_BITS - 4;
        for (long_bits, short_bits) in [(room / 2, room - room / 2), (room - 1, 1), (room, 1)] {
            let long = weights(9, long_bits, Fill::Ones);
            check_plan(&long, &weights(8, short_bits, Fill::Ones), primes, 9);
        }
    }
}

#[test]
fn both_sides_of_the_switch_to_transforms_are_right() {
    for (long_len, long_bits, short_bits) in [
        (None, 20, 20),
        (None, 64, 64),
        (None, 128, 128),
        (None, 3000, 3000),
        (Some(3000), 64, 10),
        (Some(300), 700, 3),
    ] {
        let shapes = |len| {
            (
                shape(long_len.unwrap_or(len), long_bits),
                shape(len, short_bits),
            )
        };
        let is_modular =
            |&len: &u64| cheapest_plan(shapes(len).0, shapes(len).1, |_| true).is_some();
        let switch = (2..300).find(is_modular).unwrap();
        for (long, short) in [shapes(switch - 1), shapes(switch)] {
            let a = weights(long.len as usize, long.bits, Fill::Random(switch));
            let b = weights(short.len as usize, short.bits, Fill::Ones);
            let product = convolve(&a, &b).unwrap();
            assert!(numbers(&product) == plain_product(&numbers(&a), &numbers(&b)));
        }
    }
}

/// These are large enough to be shared between threads, and too large for the definition. A
/// product's value at a point is the product of the values, here modulo the prime 2^127 - 1.
#[test]
fn long_products_have_the_right_value_at_a_point() {
    let modulus = (BigUint::one() << 127) - 1u32;
    let value = |weights: &Weights| {
        let rows = weights.rows().rev().map(limbs::to_big);
        rows.fold(BigUint::ZERO, |sum, row| {
            (sum * 0x9E37_79B9_7F4A_7C15u64 + row) % &modulus
        })
    };
    for (a, b) in [
        ((20_000, 14), (17_000, 14)),
        ((3, 200_000), (2, 150_000)),
        ((30_000, 30), (2500, 5)),
    ] {
        let (a, b) = (
            weights(a.0, a.1, Fill::Random(7)),
            weights(b.0, b.1, Fill::Random(8)),
        );
        let product = convolve(&a, &b).unwrap();
        assert_eq!(value(&product), value(&a) * value(&b) % &modulus);
    }
}

#[test]
fn scratch_memory_is_charged() {
    let a = weights(300, 128, Fill::Random(3));
    let fastest = convolution_steps(a.shape(), a.shape());
    let product_bytes = 599 * 5 * 8;
    let within = |limits: Limits| limits.run(|| convolve(&a, &a));
    let tight = Limits::new().memory(product_bytes + 10_000);
    assert_eq!(within(tight).unwrap(), within(Limits::new()).unwrap());
    for limits in [tight.steps(2 * fastest), tight.memory(product_bytes + 100)] {
        assert!(within(limits).unwrap_err().to_string().contains("memory"));
    }
    let error = within(Limits::new().steps(fastest - 1)).unwrap_err();
    assert!(error.to_string().contains("steps"));
}

#[test]
fn steps_saturate_on_absurd_shapes() {
    let sizes = [1, 64, 1 << 20, 1 << 32, (1 << 48) - 1, 1 << 48, u64::MAX];
    let shapes = || {
        sizes
            .iter()
            .flat_map(|&len| sizes.map(|bits| shape(len, bits)))
    };
    for a in shapes() {
        for b in shapes() {
            let limbs = cost!(a.len.max(b.len), a.bits.max(b.bits) / 64);
            assert!(convolution_steps(a, b) >= limbs, "{a:?} {b:?}");
            assert_eq!(convolution_steps(a, b), convolution_steps(b, a));
        }
    }
}
