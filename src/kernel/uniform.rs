//! Sums of fair dice, by a recurrence that needs no convolution.
//!
//! The weights are the coefficients of P = Π ((1 - x^s) / (1 - x))^n over the kinds of dice.
//! With N dice in all, the logarithmic derivative of P gives
//!
//! ```text
//! k·P[k] = N·(P[0] + ... + P[k-1]) - Σ n·s·Q[k],   where Q[k] = P[k-s] + Q[k-s]
//! ```
//!
//! with one Q for each kind. P is a palindrome, so only its first half is computed.
//!
//! Each kind adds to the cost of every row, so hundreds of kinds are split in two and multiplied.

use num_bigint::BigUint;

use super::recurrence::{COEFFICIENT_LIMIT, Multiple, combine};
use super::{Shape, Weights, convolution_steps, convolve, pages};
use crate::Result;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{limbs, power_bits, width_for};

/// With fewer kinds, the recurrence is always cheaper than a product.
const MANY_KINDS: usize = 64;

/// `count` fair dice numbered from 0 to `sides - 1`, with at least two sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UniformDice {
    pub(crate) sides: u64,
    pub(crate) count: u64,
}

/// The ways to roll each sum. Takes O(sums × kinds × width) time, or less with many kinds.
pub(crate) fn uniform_sum(kinds: &[UniformDice]) -> Result<Weights> {
    let shape = shape_of(kinds);
    if kinds.len() >= MANY_KINDS {
        let (low, high) = kinds.split_at(kinds.len() / 2);
        let by_product = convolution_steps(shape_of(low), shape_of(high));
        // The halves must be computed too, and a product needs more memory.
        if cost!(by_product, 2) < recurrence_steps(shape, kinds.len()) {
            budget::check_memory(cost!(shape.len / 2, width_for(shape.bits), 8))?;
            budget::check_steps(by_product)?;
            return convolve(&uniform_sum(low)?, &uniform_sum(high)?);
        }
    }
    by_recurrence(kinds, shape)
}

fn sum_over(kinds: &[UniformDice], term: impl Fn(&UniformDice) -> u64) -> u64 {
    total_cost(kinds.iter().map(term))
}

fn shape_of(kinds: &[UniformDice]) -> Shape {
    Shape {
        len: sum_over(kinds, |kind| cost!(kind.count, kind.sides - 1)).saturating_add(1),
        bits: sum_over(kinds, |kind| {
            power_bits(&BigUint::from(kind.sides), kind.count)
        }),
    }
}

fn recurrence_steps(shape: Shape, kinds: usize) -> u64 {
    let per_row = prices::combination(2 * (kinds + 1), width_for(shape.bits));
    cost!(shape.len.div_ceil(2), per_row)
}

fn by_recurrence(kinds: &[UniformDice], shape: Shape) -> Result<Weights> {
    let (len, half, width) = (shape.len, shape.len.div_ceil(2), width_for(shape.bits));
    // A kind with more sides than there are rows to compute never has a Q above zero.
    let scratch_rows =
        sum_over(kinds, |kind| if kind.sides < half { kind.sides } else { 0 }).saturating_add(1);
    budget::check_memory(cost!(half.saturating_add(scratch_rows), width, 8))?;
    budget::spend(recurrence_steps(shape, kinds.len()))?;
    // The coefficients add up to at most 3·len, and `len` rows fit in memory.
    debug_assert!(cost!(len, 3) < COEFFICIENT_LIMIT);

    let mut weights = Weights::zeros_within(half, width)?;
    let mut scratch = pages::zeros(scratch_rows as usize * width);
    // The scratch rows are the running sum, then a ring of the last `sides` values of each Q.
    let mut terms: Vec<Multiple> = vec![(sum_over(kinds, |kind| kind.count) as i64, 0)];
    let mut rings = Vec::new();
    for kind in kinds.iter().filter(|kind| kind.sides < half) {
        let start = rings.last().map_or(width, |ring: &Ring| ring.end);
        let sides = kind.sides as usize;
        terms.push((-((kind.count * kind.sides) as i64), start));
        rings.push(Ring {
            sides,
            start,
            end: start + sides * width,
        });
    }

    weights.row_mut(0)[0] = 1;
    // The running sum bounds every Q, and a row is at most N times it: one limb more.
    let mut active = width.min(2);
    for k in 1..half as usize {
        let (earlier, row) = weights.split_at_row(k);
        let earlier_row = |index: usize| &earlier[index * width..][..active];
        limbs::add(&mut scratch[..active], earlier_row(k - 1));
        for (ring, (_, slot)) in rings.iter().zip(&mut terms[1..]) {
            *slot += width;
            if *slot == ring.end {
                *slot = ring.start;
            }
            if k >= ring.sides {
                limbs::add(&mut scratch[*slot..][..active], earlier_row(k - ring.sides));
            }
        }
        if active < width && scratch[active - 1] != 0 {
            active += 1;
        }
        combine(&mut row[..active], &scratch, &terms, k as u64);
    }
    Ok(weights.mirrored(len as usize))
}

/// Where one kind's values of Q lie in the scratch limbs.
struct Ring {
    sides: usize,
    start: usize,
    end: usize,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::testing::{numbers, plain_product};
    use crate::num::testing::seeded;

    fn dice(pairs: impl IntoIterator<Item = (u64, u64)>) -> Vec<UniformDice> {
        let kind = |(sides, count)| UniformDice { sides, count };
        pairs.into_iter().map(kind).collect()
    }

    fn one_die_at_a_time(kinds: &[UniformDice]) -> Vec<BigUint> {
        let ones = |sides| vec![BigUint::from(1u8); sides as usize];
        let dice = kinds
            .iter()
            .flat_map(|kind| (0..kind.count).map(|_| ones(kind.sides)));
        dice.fold(ones(1), |sum, die| plain_product(&sum, &die))
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn the_recurrence_equals_one_die_at_a_time(
            kinds in prop_oneof![
                prop::collection::vec((2u64..9, 0u64..40), 0..4),
                prop::collection::vec((2u64..12, 0u64..4), 0..12),
                prop::collection::vec((2u64..90, 1u64..3), 1..4),
            ].prop_map(dice),
        ) {
            let weights = uniform_sum(&kinds).unwrap();
            prop_assert_eq!(numbers(&weights), one_die_at_a_time(&kinds));
        }
    }

    #[test]
    fn totals_at_the_edge_of_a_limb_are_right() {
        for count in [63, 64, 65, 127, 128, 129, 400] {
            let kinds = dice([(2, count)]);
            let weights = uniform_sum(&kinds).unwrap();
            assert_eq!(numbers(&weights), one_die_at_a_time(&kinds));
        }
    }

    #[test]
    fn many_kinds_are_split_for_fewer_steps_and_the_same_weights() {
        let kinds = dice((0..400).map(|index| (2 + index % 3, 1)));
        let start = budget::spent();
        let weights = uniform_sum(&kinds).unwrap();
        let middle = budget::spent();
        assert_eq!(weights, by_recurrence(&kinds, shape_of(&kinds)).unwrap());
        assert_eq!(numbers(&weights), one_die_at_a_time(&kinds));
        assert!(middle - start < budget::spent() - middle);
    }

    #[test]
    fn absurd_sums_are_refused() {
        for kind in [
            (2, u64::MAX),
            (u64::MAX, 1),
            (u64::MAX, u64::MAX),
            (6, 1 << 20),
        ] {
            for kinds in [1, MANY_KINDS] {
                assert!(budget::ceiling(|| uniform_sum(&dice(vec![kind; kinds]))).is_err());
            }
        }
    }
}
