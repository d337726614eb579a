//! Walking the outcomes of a distribution.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use num_bigint::BigUint;

use super::Distribution;
use crate::Fraction;
use crate::limits::{budget, cost, prices};
use crate::num::{Accumulator, Weight, nearest_f64};

impl<T> Distribution<T> {
    /// Each outcome with its probability, ascending.
    ///
    /// ```
    /// use dice::d;
    ///
    /// let lines: Vec<_> = (d(2) + d(2)).iter().map(|(sum, p)| format!("{sum}: {p}")).collect();
    /// assert_eq!(lines, ["2: 1/4", "3: 1/2", "4: 1/4"]);
    /// ```
    pub fn iter(&self) -> Iter<'_, T> {
        Iter {
            distribution: self,
            indices: 0..self.outcomes.len(),
        }
    }

    /// Each outcome with the `f64` nearest to its probability, ascending.
    ///
    /// These are the numbers of [`Fraction::to_f64`], many times faster, since no fraction is
    /// reduced.
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert!((d(2) + d(2)).iter_f64().eq([(&2, 0.25), (&3, 0.5), (&4, 0.25)]));
    /// ```
    pub fn iter_f64(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&T, f64)> + ExactSizeIterator + Clone {
        budget::charge(self.pass_steps());
        let total = Accumulator::from(self.total());
        let chances = self
            .table()
            .iter()
            .map(move |weight| nearest_f64(weight, total.weight()));
        self.outcomes.iter().zip(chances)
    }

    /// The possible outcomes, ascending.
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert!((d(3) * 10).outcomes().eq(&[10, 20, 30]));
    /// ```
    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.outcomes.iter()
    }

    /// Each outcome with its weight, ascending. The weights have no common factor.
    ///
    /// ```
    /// use dice::Distribution;
    ///
    /// let die = Distribution::from_weights([('a', 4), ('b', 2)])?;
    /// assert!(die.weights().eq([(&'a', 2u8.into()), (&'b', 1u8.into())]));
    /// assert_eq!(die.total_weight(), 3u8.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn weights(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&T, BigUint)> + ExactSizeIterator + Clone {
        budget::charge(self.pass_steps());
        self.outcomes
            .iter()
            .zip(self.table().iter().map(Weight::to_big))
    }

    /// The sum of the [`weights`](Self::weights), which has an example.
    ///
    /// It is the least common denominator of the probabilities, which can be less than the
    /// number of ways to roll the dice.
    pub fn total_weight(&self) -> BigUint {
        self.total().clone()
    }

    /// The outcomes, likeliest first, and ascending among equally likely ones. Takes O(n log n).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert!((d(3) + d(3)).by_likelihood().eq(&[4, 3, 5, 2, 6]));
    /// ```
    pub fn by_likelihood(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        budget::charge(prices::sort(self.outcomes.len() as u64));
        let mut order: Vec<_> = self
            .outcomes
            .iter()
            .zip(self.table().iter().map(Weight::trimmed))
            .collect();
        order.sort_by(|a, b| b.1.cmp(&a.1));
        order.into_iter().map(|(outcome, _)| outcome)
    }

    /// Each outcome, ascending, with the chance of rolling at most that. The table takes one pass.
    ///
    /// ```
    /// use dice::d;
    ///
    /// let at_most: Vec<_> = d(4).at_most_table().map(|(_, p)| p.to_string()).collect();
    /// assert_eq!(at_most, ["1/4", "1/2", "3/4", "1"]);
    /// ```
    pub fn at_most_table(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&T, Fraction)> + ExactSizeIterator + Clone {
        self.cumulative()
            .map(|(outcome, through)| (outcome, self.chance(through.end)))
    }

    /// Each outcome, ascending, with the chance of rolling at least that. The table takes one pass.
    ///
    /// ```
    /// use dice::d;
    ///
    /// let at_least: Vec<_> = d(4).at_least_table().map(|(_, p)| p.to_string()).collect();
    /// assert_eq!(at_least, ["1", "3/4", "1/2", "1/4"]);
    /// ```
    pub fn at_least_table(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&T, Fraction)> + ExactSizeIterator + Clone {
        self.cumulative()
            .map(|(outcome, through)| (outcome, self.chance(self.total() - through.start)))
    }

    /// Each outcome with its stretch of `0..total`: the weight below it, to the weight through it.
    pub(crate) fn cumulative(&self) -> Cumulative<'_, T> {
        Cumulative {
            rest: self.iter(),
            stretch: BigUint::ZERO..self.total_weight(),
        }
    }

    /// `weight` out of the total.
    pub(crate) fn chance(&self, weight: BigUint) -> Fraction {
        budget::charge(cost!(self.table().width() + 4, prices::ITEM));
        Fraction::over(weight, self.denominator())
    }
}

/// The outcomes of a distribution with their probabilities. See [`Distribution::iter`].
#[must_use]
pub struct Iter<'a, T = i64> {
    distribution: &'a Distribution<T>,
    indices: Range<usize>,
}

impl<'a, T> Iter<'a, T> {
    fn weighted(&self, index: usize) -> (&'a T, BigUint) {
        (
            &self.distribution.outcomes[index],
            self.distribution.table().get(index),
        )
    }

    fn item(&self, index: usize) -> (&'a T, Fraction) {
        let (outcome, weight) = self.weighted(index);
        (outcome, self.distribution.chance(weight))
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = (&'a T, Fraction);

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.indices.nth(n).map(|index| self.item(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<T> DoubleEndedIterator for Iter<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.indices.next_back().map(|index| self.item(index))
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

impl<T> FusedIterator for Iter<'_, T> {}

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Iter {
            distribution: self.distribution,
            indices: self.indices.clone(),
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'a, T> IntoIterator for &'a Distribution<T> {
    type Item = (&'a T, Fraction);
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

/// See [`Distribution::cumulative`].
pub(crate) struct Cumulative<'a, T> {
    rest: Iter<'a, T>,
    /// What the outcomes in `rest` cover.
    stretch: Range<BigUint>,
}

impl<'a, T> Iterator for Cumulative<'a, T> {
    type Item = (&'a T, Range<BigUint>);

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.rest.indices.next()?;
        let (outcome, weight) = self.rest.weighted(index);
        let end = weight + &self.stretch.start;
        let start = std::mem::replace(&mut self.stretch.start, end.clone());
        Some((outcome, start..end))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl<T> DoubleEndedIterator for Cumulative<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let index = self.rest.indices.next_back()?;
        let (outcome, weight) = self.rest.weighted(index);
        let start = &self.stretch.end - weight;
        let end = std::mem::replace(&mut self.stretch.end, start.clone());
        Some((outcome, start..end))
    }
}

impl<T> ExactSizeIterator for Cumulative<'_, T> {}

impl<T> Clone for Cumulative<'_, T> {
    fn clone(&self) -> Self {
        Cumulative {
            rest: self.rest.clone(),
            stretch: self.stretch.clone(),
        }
    }
}
