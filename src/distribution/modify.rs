//! Changing a die: rerolls and explosions.

use num_traits::Zero;

use super::{Distribution, ExplodingDie};
use crate::kernel::Weights;
use crate::limits::{budget, cost};
use crate::num::{Accumulator, checked_power, power_bits, width_for};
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
        let factors = [&if_wanted, &if_unwanted].map(Accumulator::from);
        let mut weights = Weights::zeros_within(len as u64, width)?;
        for (index, weight) in self.table().iter().enumerate() {
            weights.add_product(
                index,
                weight,
                factors[usize::from(is_unwanted[index])].weight(),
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
        budget::ceiling(|| ExplodingDie::new(self, depth, explodes).sum_by(|&face| face))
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
        budget::ceiling(|| ExplodingDie::new(self, depth, explodes).cutoff_chance())
    }
}
