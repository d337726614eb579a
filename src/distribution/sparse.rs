//! Sums of dice whose faces lie far apart, as the packed faces of symbol dice do.

use num_bigint::BigUint;

use super::Distribution;
use super::offsets::Offsets;
use crate::Result;
use crate::kernel::{self, Shape, SparseProduct, multiset_count};
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{checked_power, gcd_of_words, power_bits, width_for};

/// Dice are sparse if at most one place in this many, between their extremes, is a face.
const SPARSE: u64 = 3;

/// Rolls that add up to the sum of these dice. Each has two faces or more, and a positive count.
pub(super) fn partial_sums(dice: &[(Offsets, u64)]) -> Result<Vec<Offsets>> {
    if dice.len() > 1
        && let Some(sum) = sum_by_recurrence(dice)?
    {
        return Ok(vec![sum]);
    }
    let alone = |like: &[(Offsets, u64)]| match sum_by_recurrence(like)? {
        Some(sum) => Ok(sum),
        None => like[0].0.times(like[0].1),
    };
    dice.chunks(1).map(alone).collect()
}

/// `None` if another method should be faster.
fn sum_by_recurrence(dice: &[(Offsets, u64)]) -> Result<Option<Offsets>> {
    let Some(most_terms) = terms_worth_it(dice) else {
        return Ok(None);
    };
    let mut product = SparseProduct::one();
    for (die, count) in dice {
        if product.len() + die.support().len() as u64 - 1 > most_terms {
            return Ok(None);
        }
        match product.times(die.support(), die.table(), *count)? {
            Some(longer) if longer.len() <= most_terms => product = longer,
            _ => return Ok(None),
        }
    }
    let mut total = BigUint::from(1u8);
    for (die, count) in dice {
        total *= checked_power(die.total(), *count)?;
    }
    let (sums, weights) = product.expand(&total)?;
    budget::spend(cost!(sums.len(), prices::ITEM) + prices::gcd(weights.width()))?;
    // A product of polynomials whose coefficients have gcd 1 has gcd 1 (Gauss's lemma).
    Ok(Some(Distribution::from_coprime(sums, weights, total)))
}

/// The terms that the recurrence may have, and still beat both dense tables and adding up pairs.
/// `None` if the dice are not sparse.
fn terms_worth_it(dice: &[(Offsets, u64)]) -> Option<u64> {
    let stride = gcd_of_words(dice.iter().map(|(die, _)| die.stride()));
    // The faces, the span and the count of each die.
    let sizes = dice
        .iter()
        .map(|(die, count)| (die.support().len() as u64, die.highest() / stride, *count));
    let faces = total_cost(sizes.clone().map(|size| size.0));
    if total_cost(sizes.clone().map(|size| size.1)) < cost!(faces, SPARSE) {
        return None;
    }
    let len =
        total_cost(sizes.clone().map(|(_, span, count)| cost!(span, count))).saturating_add(1);
    let bits = total_cost(
        dice.iter()
            .map(|(die, count)| power_bits(die.total(), *count)),
    );
    let width = width_for(bits);

    // The recurrence also visits the exponents of one more die of each kind, to find them zero.
    let (mut rows, mut sums, mut pairs) = (1, 1, 0u64);
    for (faces, _, count) in sizes {
        let own_sums = multiset_count(faces, count).min(len);
        let visited = multiset_count(faces + 1, count - 1).min(cost!(len, count));
        pairs = total_cost([pairs, cost!(visited - 1, faces), cost!(sums, own_sums)]);
        sums = cost!(sums, own_sums).min(len);
        rows = cost!(rows, multiset_count(faces, count.saturating_add(1))).min(len);
    }
    let by_pairs = cost!(
        pairs,
        prices::product(width, 1).saturating_add(prices::ALLOCATION)
    );

    let half = Shape {
        len: len.div_ceil(2),
        bits: bits.div_ceil(2),
    };
    let rounds = dice.len().next_power_of_two().ilog2().max(1);
    let by_tables = match budget::check_memory(cost!(len, width, 16)) {
        Ok(()) => cost!(kernel::convolution_steps(half, half), rounds).saturating_add(cost!(
            len,
            width,
            prices::ITEM
        )),
        Err(_) => u64::MAX,
    };
    let fixed = prices::combination(0, width);
    let per_term = prices::combination(1, width).saturating_sub(fixed);
    match by_pairs.min(by_tables) {
        u64::MAX => Some(u64::MAX),
        to_beat => (to_beat / rows).saturating_sub(fixed).checked_div(per_term),
    }
}
