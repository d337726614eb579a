//! The sum of a rolled number of dice: one polynomial composed with another.
//!
//! The counts are split in halves. The dice that every count of the upper half has beyond the
//! lowest are added once, to that half's mixture, so there are as many rounds as halvings.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use num_bigint::BigUint;

use super::Distribution;
use crate::error::checked_outcome;
use crate::kernel::{self, Shape, Weights};
use crate::limits::{List, budget, cost, total_cost};
use crate::num::{gcd, gcd_of_words, power_bits, width_for};
use crate::{Error, Result};

/// Halving pays once the sums, taken one at a time, overlap about this many times.
const OVERLAP: u64 = 4;

impl Distribution {
    /// Refuses a roll that cannot be a number of dice.
    pub(crate) fn check_is_count(&self) -> Result<()> {
        if *self.lowest() < 0 {
            return Err(Error::no_solution(format!(
                "cannot roll {} dice: the number of dice must not be negative",
                self.lowest()
            )));
        }
        Ok(())
    }

    pub(crate) fn sum_of_rolled_within(&self, count: &Distribution) -> Result<Self> {
        count.check_is_count()?;
        let (fewest, most) = (*count.lowest(), *count.highest());
        let gaps = self.outcomes.len() - 1;
        let width = width_for(power_bits(self.total(), most.unsigned_abs()));
        Self::check_size(cost!(most, gaps), width.div_ceil(2))?;
        let ends = [*self.lowest(), *self.highest()];
        let [low, high] =
            ends.map(|end| [fewest, most].map(|dice| i128::from(dice) * i128::from(end)));
        let [low, high] = [
            checked_outcome(low[0].min(low[1]))?,
            checked_outcome(high[0].max(high[1]))?,
        ];
        let stride = gcd_of_words(self.outcomes.iter().map(|face| face.unsigned_abs())).max(1);
        let most_sums = high.abs_diff(low) / stride;
        let fewest_terms = total_cost(count.outcomes.iter().map(|&dice| cost!(dice, gaps)));
        if fewest_terms <= cost!(most_sums, OVERLAP) {
            budget::check_steps(cost!(fewest_terms, width.saturating_add(10)))?;
            return count.and_then_within(|&dice| self.sum_of_within(dice.unsigned_abs()));
        }
        // The rounds together take longer than a few additions of the two halves.
        let spread = most.abs_diff(fewest) / 2;
        let half = Shape {
            len: cost!(spread, gaps) + 1,
            bits: power_bits(self.total(), spread),
        };
        let rounds = count.outcomes.len().ilog2().div_ceil(2).min(3);
        budget::check_steps(cost!(kernel::convolution_steps(half, half), rounds))?;
        let mut halving = Halving {
            die: self,
            count,
            sums: BTreeMap::new(),
        };
        let (beyond_fewest, _) = halving.mixture(0..count.outcomes.len())?;
        drop(halving);
        beyond_fewest.add_within(&self.sum_of_within(fewest.unsigned_abs())?)
    }
}

struct Halving<'a> {
    die: &'a Distribution,
    count: &'a Distribution,
    /// The sums of so many dice. Evenly spaced counts need only two for each round.
    sums: BTreeMap<u64, Distribution>,
}

impl Halving<'_> {
    /// The sum of the dice beyond the first of these counts, and the weight of the counts.
    fn mixture(&mut self, places: Range<usize>) -> Result<(Distribution, BigUint)> {
        if places.len() == 1 {
            return Ok((
                Distribution::constant(0),
                self.count.table().get(places.start),
            ));
        }
        let middle = places.start + places.len() / 2;
        let (upper, upper_weight) = self.mixture(middle..places.end)?;
        let dice = self.count.outcomes[middle].abs_diff(self.count.outcomes[places.start]);
        let shared = match self.sums.entry(dice) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(self.die.sum_of_within(dice)?),
        };
        let upper = { upper }.add_within(shared)?;
        let (lower, lower_weight) = self.mixture(places.start..middle)?;
        let weight = &lower_weight + &upper_weight;
        Ok((mix(&lower, lower_weight, &upper, upper_weight)?, weight))
    }
}

/// A mixture of two, in one pass over their outcomes.
fn mix(
    a: &Distribution,
    a_share: BigUint,
    b: &Distribution,
    b_share: BigUint,
) -> Result<Distribution> {
    let factors = [a_share * b.total(), b_share * a.total()];
    let common = gcd(&factors[0], &factors[1]);
    let [a_factor, b_factor] = factors.map(|factor| Weights::from_naturals(&[factor / &common]));
    let scaled = [
        kernel::convolve(a.table(), &a_factor)?,
        kernel::convolve(b.table(), &b_factor)?,
    ];
    let outcomes = List::collect(a.merged_with(b).map(|(&outcome, ..)| outcome))?;
    let bits = scaled
        .iter()
        .map(|weights| weights.shape().bits)
        .max()
        .unwrap_or(0);
    let mut weights = Weights::zeros_within(outcomes.len() as u64, width_for(bits + 1))?;
    for (side, scaled) in [a, b].into_iter().zip(scaled) {
        budget::spend(side.pass_steps())?;
        let mut index = 0;
        for (outcome, weight) in side.outcomes.iter().zip(scaled.iter()) {
            while outcomes[index] < *outcome {
                index += 1;
            }
            weights.add(index, weight);
        }
    }
    Distribution::from_table_within(outcomes.into_vec(), weights)
}
