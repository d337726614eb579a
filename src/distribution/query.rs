//! The chance of an event.

use num_bigint::BigUint;

use super::Distribution;
use crate::Fraction;
use crate::kernel::Weights;
use crate::limits::budget;
use crate::num::{Accumulator, width_of};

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

    /// The chance of `outcome` or higher.
    ///
    /// The first call takes O(n) and keeps running totals, an eighth the size of the weights.
    /// Later ones take O(log n). [`at_least_table`](Self::at_least_table) has every outcome.
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(20).at_least(&16).to_string(), "1/4");
    /// ```
    pub fn at_least(&self, outcome: &T) -> Fraction {
        self.chance(
            self.total()
                - self.weight_before(self.outcomes.partition_point(|rolled| rolled < outcome)),
        )
    }

    /// The chance of `outcome` or lower, at the cost of [`at_least`](Self::at_least).
    /// [`at_most_table`](Self::at_most_table) has every outcome.
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(100).at_most(&35).to_string(), "7/20");
    /// ```
    pub fn at_most(&self, outcome: &T) -> Fraction {
        self.chance(self.weight_before(self.outcomes.partition_point(|rolled| rolled <= outcome)))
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

    /// The weight of the first `len` outcomes.
    pub(super) fn weight_before(&self, len: usize) -> BigUint {
        const STRIDE: usize = 8;
        let (weights, width) = (self.table(), width_of(self.total()));
        let mut sum = Accumulator::zero(width);
        if len >= STRIDE {
            let totals = self.odds.running_totals.borrow().get_or_init(|| {
                let mut totals = Weights::zeros(weights.len() / STRIDE, width);
                for (index, weight) in weights.iter().enumerate() {
                    sum.add(weight);
                    if index % STRIDE == STRIDE - 1 {
                        totals.add(index / STRIDE, sum.weight());
                    }
                }
                sum.clear();
                totals
            });
            sum.add(totals.at(len / STRIDE - 1));
        }
        (len / STRIDE * STRIDE..len).for_each(|index| sum.add(weights.at(index)));
        sum.to_big()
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
