//! Changing a die: rerolls and explosions.

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Distribution, Mixer};
use crate::error::checked_outcome;
use crate::kernel::Weights;
use crate::limits::{budget, cost};
use crate::num::{checked_power, limbs, power_bits, width_for};
use crate::{Error, Fraction, Result};

impl<T: Ord + Clone> Distribution<T> {
    /// Rerolls while `unwanted` is true of the outcome, at most `times` times. The last roll stands.
    ///
    /// Takes O(n), on weights `times + 1` times as long.
    ///
    /// # Errors
    ///
    /// If the result is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// let great_weapon = d(6).reroll(1, |&face| face <= 2)?;
    /// assert_eq!(great_weapon.mean().to_string(), "25/6");
    /// assert_eq!(d(4).reroll(2, |&face| face == 1)?.probability(&1).to_string(), "1/64");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn reroll(&self, times: u32, unwanted: impl FnMut(&T) -> bool) -> Result<Self> {
        budget::ceiling(|| self.reroll_within(times, unwanted))
    }

    /// Rerolls until `wanted` is true of the outcome, however long that takes. Takes O(n).
    ///
    /// The odds are those of [`given`](Self::given), in the words that rulebooks use.
    ///
    /// # Errors
    ///
    /// If `wanted` is true of no outcome.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(6).reroll_until(|&face| face > 1)?, d(5) + 1);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn reroll_until(&self, wanted: impl FnMut(&T) -> bool) -> Result<Self> {
        self.restricted(wanted)
            .ok_or_else(|| Error::no_solution("every face is rerolled, so the rolling never stops"))
    }

    pub(crate) fn reroll_within(
        &self,
        times: u32,
        unwanted: impl FnMut(&T) -> bool,
    ) -> Result<Self> {
        let is_unwanted: Vec<bool> = self.outcomes.iter().map(unwanted).collect();
        let len = self.outcomes.len();
        let again = self
            .table()
            .sum_at((0..len).filter(|&index| is_unwanted[index]));
        if again.is_zero() || again == *self.total() {
            return Ok(self.clone());
        }
        // With a chance a/b of rerolling, an unwanted face stands only after `times` rerolls:
        // (a/b)^times. A wanted one stands after any number: the sum of (a/b)^k up to `times`.
        let (a, b) = self.denominator().reduce(again);
        let width = width_for(power_bits(&b, times.into()).saturating_add(self.total().bits()));
        Self::check_size(len as u64, width)?;
        budget::spend(cost!(len, width, self.table().width()))?;
        let if_unwanted = checked_power(&a, times.into())?;
        let all_rolls = checked_power(&b, u64::from(times) + 1)?;
        let if_wanted = (all_rolls - &if_unwanted * &a) / (b - a);
        let factors = [if_wanted, if_unwanted].map(|factor| factor.to_u64_digits());
        let mut weights = Weights::zeros_within(len as u64, width)?;
        for (index, row) in self.table().rows().enumerate() {
            limbs::add_product(
                weights.row_mut(index),
                row,
                &factors[usize::from(is_unwanted[index])],
            );
        }
        Distribution::from_table_within(self.outcomes.clone(), weights)
    }
}

impl Distribution {
    /// Rolls again and adds whenever `explodes` is true of a face, for at most `depth` extra rolls.
    ///
    /// The last extra roll counts at face value. [`cutoff_chance`](Self::cutoff_chance) gives the
    /// chance that it would have exploded again. Takes two additions for each level of depth.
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
    /// let is_six = |face: &i64| *face == 6;
    /// let exploding = d(6).explode(2, is_six)?;
    /// assert_eq!(exploding.probability(&8).to_string(), "1/36");
    /// assert_eq!(exploding.highest(), &18);
    /// assert_eq!(d(6).cutoff_chance(2, is_six)?.to_string(), "1/216");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn explode(&self, depth: u32, explodes: impl FnMut(&i64) -> bool) -> Result<Self> {
        budget::ceiling(|| self.explode_within(depth, 0, explodes))
    }

    /// The chance that `depth` stops a die in [`explode`](Self::explode), which has an example.
    /// Takes O(n) and one power.
    ///
    /// # Errors
    ///
    /// If the fraction is past the [ceiling](crate::Limits).
    pub fn cutoff_chance(
        &self,
        depth: u32,
        explodes: impl FnMut(&i64) -> bool,
    ) -> Result<Fraction> {
        let again = self.probability_that(explodes);
        budget::ceiling(|| again.power_within(u64::from(depth) + 1))
    }

    /// Explodes, with each extra roll counting `penalty` less than its face.
    pub(crate) fn explode_within(
        &self,
        depth: u32,
        penalty: i64,
        explodes: impl FnMut(&i64) -> bool,
    ) -> Result<Self> {
        let exploding: Vec<i64> = self.outcomes.iter().copied().filter(explodes).collect();
        let explodes = |face: &i64| exploding.binary_search(face).is_ok();
        let Some(again) = self.restricted(explodes).filter(|_| depth > 0) else {
            return Ok(self.clone());
        };
        let again =
            again.map_within(|&face| checked_outcome(i128::from(face) - i128::from(penalty)))?;
        let Some(standing) = self.restricted(|face| !explodes(face)) else {
            return Self::sum_all_within([(again, depth.into()), (self.clone(), 1)]);
        };
        let (again_weight, total) = self.denominator().reduce(self.weight_that(explodes));
        let width = width_for(power_bits(&total, depth.into()));
        let fewest_outcomes = if again.outcomes == [0] { 1 } else { depth };
        Self::check_size(fewest_outcomes.into(), width)?;
        budget::check_steps(cost!(depth, fewest_outcomes, width) / 4)?;
        // From the inside out: a die with one more level stands, or adds to a die with one fewer.
        let standing_weight: BigUint = total - &again_weight;
        (0..depth).try_fold(self.clone(), |shallower, _| {
            let exploded = again.add_within(&shallower)?;
            drop(shallower);
            let mut mixer = Mixer::new();
            mixer.add(standing_weight.clone(), standing.clone())?;
            mixer.add(again_weight.clone(), exploded)?;
            mixer.finish()
        })
    }
}
