//! Sums of many dice.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::One;

use super::Distribution;
use super::offsets::Offsets;
use crate::error::checked_outcome;
use crate::kernel::{self, UniformDice};
use crate::limits::{budget, cost, prices};
use crate::num::{checked_power, width_for};
use crate::{Error, Result};

impl Distribution {
    /// The sum of `count` rolls. No rolls sum to 0.
    ///
    /// A fair die takes a few operations for each possible sum, and a loaded one about as many as
    /// it has faces.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(6).sum_of(3)?.probability(&10).to_string(), "1/8");
    /// assert_eq!(d(6).sum_of(1000)?.mean(), 3500.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn sum_of(&self, count: u32) -> Result<Self> {
        Self::sum_all([(self, count)])
    }

    /// The sum of several kinds of dice, each with its count. No dice sum to 0.
    ///
    /// Fair dice take a few operations for each kind and possible sum.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// let total = Distribution::sum_all([(d(4), 2), (d(6), 3)])?; // 2d4 + 3d6
    /// assert_eq!((total.lowest(), total.highest()), (&5, &26));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn sum_all(dice: impl IntoIterator<Item = (impl Into<Distribution>, u32)>) -> Result<Self> {
        let dice = dice
            .into_iter()
            .map(|(die, count)| (die.into(), u64::from(count)));
        budget::ceiling(|| Self::sum_all_within(dice))
    }

    /// Rolls `count` first, then sums that many rolls of `self`.
    ///
    /// Takes about as long as one addition of the result's size for each halving of the outcomes
    /// of `count`.
    ///
    /// # Errors
    ///
    /// If `count` can be negative, an outcome overflows an `i64`, or the work is past the
    /// [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// let damage = d(3).sum_of_rolled(&(d(6) + 2))?; // (d6+2)d3
    /// assert_eq!(damage.mean(), 11.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn sum_of_rolled(&self, count: &Distribution) -> Result<Self> {
        budget::ceiling(|| self.sum_of_rolled_within(count))
    }

    pub(crate) fn sum_of_within(&self, count: u64) -> Result<Self> {
        Self::sum_all_within([(self.clone(), count)])
    }

    pub(crate) fn sum_all_within(dice: impl IntoIterator<Item = (Self, u64)>) -> Result<Self> {
        let dice = dice.into_iter();
        budget::check_steps(cost!(dice.size_hint().0, prices::DISTRIBUTION))?;
        let mut sum = Sum::default();
        for (die, count) in dice {
            sum.push(&die, count)?;
        }
        sum.finish()
    }

    pub(crate) fn add_within(&self, other: &Self) -> Result<Self> {
        let lowest = checked_outcome(i128::from(*self.lowest()) + i128::from(*other.lowest()))?;
        checked_outcome(i128::from(*self.highest()) + i128::from(*other.highest()))?;
        Ok(self.offsets()?.plus(&other.offsets()?)?.starting_at(lowest))
    }

    pub(crate) fn sub_within(&self, other: &Self) -> Result<Self> {
        let highest = *other.highest();
        let lowest = checked_outcome(i128::from(*self.lowest()) - i128::from(highest))?;
        checked_outcome(i128::from(*self.highest()) - i128::from(*other.lowest()))?;
        let b = other.reversed(|outcome| highest.abs_diff(outcome))?;
        Ok(self.offsets()?.plus(&b)?.starting_at(lowest))
    }
}

/// The terms of a sum, gathered so that equal dice are summed together.
#[derive(Default)]
struct Sum {
    lowest: i128,
    highest: i128,
    /// The number of fair dice of each stride and number of sides.
    fair: BTreeMap<u64, BTreeMap<u64, u64>>,
    /// Each other die, with its place in the order of arrival and its count.
    loaded: HashMap<Offsets, (usize, u64)>,
    /// The sum has more outcomes than this, however they collide.
    fewest_outcomes: u64,
    /// Close to the bits of the sum's total weight.
    bits: u64,
}

impl Sum {
    fn push(&mut self, die: &Distribution, count: u64) -> Result<()> {
        budget::spend(prices::DISTRIBUTION)?;
        for (sum, outcome) in [
            (&mut self.lowest, die.lowest()),
            (&mut self.highest, die.highest()),
        ] {
            *sum = sum
                .checked_add(i128::from(*outcome) * i128::from(count))
                .ok_or_else(|| Error::overflow("a partial sum of the dice overflows an i128"))?;
        }
        let sides = die.outcomes.len() as u64;
        if count == 0 || sides == 1 {
            return Ok(());
        }
        self.fewest_outcomes = self.fewest_outcomes.saturating_add(cost!(count, sides - 1));
        self.bits = self
            .bits
            .saturating_add(cost!(count, die.total().bits() - 1));
        // Half, because a palindrome stores half of its weights.
        let fewest_bytes = cost!(
            self.fewest_outcomes,
            width_for(self.bits).saturating_add(2),
            4
        );
        budget::check_memory(fewest_bytes)?;

        let offsets = die.offsets()?;
        if offsets.is_fair() {
            *self
                .fair
                .entry(offsets.stride())
                .or_default()
                .entry(sides)
                .or_default() += count;
        } else {
            budget::spend(offsets.bytes() / 4)?;
            let place = self.loaded.len();
            self.loaded.entry(offsets).or_insert((place, 0)).1 += count;
        }
        Ok(())
    }

    fn finish(self) -> Result<Distribution> {
        let lowest = checked_outcome(self.lowest)?;
        checked_outcome(self.highest)?;
        let mut parts = Vec::new();
        for (stride, kinds) in self.fair {
            parts.push(sum_fair(stride, &kinds)?);
        }
        // A fixed order makes the steps spent, and so what is refused, the same on every run.
        let mut loaded: Vec<_> = self.loaded.into_iter().collect();
        loaded.sort_by_key(|&(_, (place, _))| place);
        let loaded = loaded.into_iter().map(|(die, (_, count))| (die, count));
        parts.extend(super::sparse::partial_sums(&Vec::from_iter(loaded))?);
        Ok(add_up(parts)?.starting_at(lowest))
    }
}

fn sum_fair(stride: u64, counts: &BTreeMap<u64, u64>) -> Result<Offsets> {
    let kinds: Vec<_> = counts
        .iter()
        .map(|(&sides, &count)| UniformDice { sides, count })
        .collect();
    let weights = kernel::uniform_sum(&kinds)?;
    let mut total = BigUint::one();
    for kind in kinds {
        total *= checked_power(&kind.sides.into(), kind.count)?;
    }
    Offsets::from_dense(weights, stride, total)
}

/// Adds neighbours in size, round by round, because balanced products are the cheapest.
fn add_up(mut parts: Vec<Offsets>) -> Result<Offsets> {
    while parts.len() > 1 {
        let mut round = std::mem::take(&mut parts);
        round.sort_by_key(|part| Reverse(*part.highest()));
        while let Some(a) = round.pop() {
            parts.push(match round.pop() {
                Some(b) => a.plus(&b)?,
                None => a,
            });
        }
    }
    Ok(parts.pop().unwrap_or_else(|| Distribution::constant(0)))
}
