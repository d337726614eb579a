//! The chance of an event.

use num_bigint::BigUint;

use super::Distribution;
use crate::Fraction;
use crate::limits::budget;

impl<T: Ord + Clone> Distribution<T> {
    /// The chance of `outcome`, which is 0 if it cannot happen. Takes O(log n).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!((d(6) + d(6)).probability(&7).to_string(), "1/6");
    /// assert_eq!(d(6).probability(&7), 0.into());
    /// ```
    pub fn probability(&self, outcome: &T) -> Fraction {
        match self.outcomes.binary_search(outcome) {
            Ok(index) => self.chance(self.table().get(index)),
            Err(_) => Fraction::default(),
        }
    }

    /// The chance that `event` is true of the outcome. Takes O(n).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(20).probability_that(|face| face % 3 == 0).to_string(), "3/10");
    /// ```
    pub fn probability_that(&self, event: impl FnMut(&T) -> bool) -> Fraction {
        budget::charge(self.pass_steps());
        self.chance(self.weight_that(event))
    }

    /// The chance of `outcome` or higher. Takes O(n); for every outcome at once, use
    /// [`at_least_table`](Self::at_least_table).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(20).at_least(&16).to_string(), "1/4");
    /// ```
    pub fn at_least(&self, outcome: &T) -> Fraction {
        self.probability_that(|rolled| rolled >= outcome)
    }

    /// The chance of `outcome` or lower. Takes O(n); for every outcome at once, use
    /// [`at_most_table`](Self::at_most_table).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(100).at_most(&35).to_string(), "7/20");
    /// ```
    pub fn at_most(&self, outcome: &T) -> Fraction {
        self.probability_that(|rolled| rolled <= outcome)
    }

    /// The lowest possible outcome.
    ///
    /// ```
    /// use dice::d;
    ///
    /// let roll = d(8) - d(4);
    /// assert_eq!((roll.lowest(), roll.highest()), (&-3, &7));
    /// ```
    pub fn lowest(&self) -> &T {
        &self.outcomes[0]
    }

    /// The highest possible outcome. [`lowest`](Self::lowest) has an example.
    pub fn highest(&self) -> &T {
        &self.outcomes[self.outcomes.len() - 1]
    }

    pub(crate) fn weight_that(&self, event: impl FnMut(&T) -> bool) -> BigUint {
        self.table().sum_at(self.indices_that(event))
    }

    pub(super) fn indices_that(
        &self,
        mut event: impl FnMut(&T) -> bool,
    ) -> impl Iterator<Item = usize> {
        (0..self.outcomes.len()).filter(move |&index| event(&self.outcomes[index]))
    }
}
