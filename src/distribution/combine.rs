//! Rules over rolls with any type of outcome.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::build::whole_weights;
use super::{Distribution, Mixer, Tally};
use crate::kernel::Weights;
use crate::limits::{List, budget, cost, prices};
use crate::num::{Accumulator, Weight, width_for, width_of};
use crate::{Error, Fraction, Result};

impl<T: Ord + Clone> Distribution<T> {
    /// The odds of `f(outcome)`. Takes O(n log n).
    ///
    /// ```
    /// use dice::d;
    ///
    /// let moves = (d(6) + d(6)).map(|sum| match sum {
    ///     10.. => "strong hit",
    ///     7.. => "weak hit",
    ///     _ => "miss",
    /// });
    /// assert_eq!(moves.probability(&"weak hit").to_string(), "5/12");
    /// ```
    pub fn map<U: Ord + Clone>(&self, f: impl FnMut(&T) -> U) -> Distribution<U> {
        budget::charge(self.pass_steps());
        let labels: Vec<U> = self.outcomes.iter().map(f).collect();
        if is_ascending(&labels) {
            return self.relabelled(labels);
        }
        let (outcomes, weights) = self.merged_by(labels);
        Distribution::from_table(outcomes, weights)
    }

    /// The odds of `f(a, b)` for independent rolls of `self` and `other`.
    ///
    /// Calls `f` once for each pair of outcomes.
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// let doubles = d(6).zip_with(&d(6), |a, b| a == b)?;
    /// assert_eq!(doubles.probability(&true).to_string(), "1/6");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn zip_with<U: Ord + Clone, V: Ord + Clone>(
        &self,
        other: &Distribution<U>,
        mut f: impl FnMut(&T, &U) -> V,
    ) -> Result<Distribution<V>> {
        budget::ceiling(|| self.zip_within(other, |a, b| Ok(f(a, b))))
    }

    /// Rolls `self`, then rolls what `f` makes of the outcome.
    ///
    /// Calls `f` once for each outcome, and takes time in proportion to the sizes of its results.
    ///
    /// # Errors
    ///
    /// The first error from `f`, or if the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// let damage = d(20).and_then(|attack| match attack {
    ///     20 => d(8).sum_of(2),
    ///     11.. => Ok(d(8)),
    ///     _ => Ok(Distribution::constant(0)),
    /// })?;
    /// assert_eq!(damage.mean().to_string(), "99/40");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn and_then<U: Ord + Clone>(
        &self,
        f: impl FnMut(&T) -> Result<Distribution<U>>,
    ) -> Result<Distribution<U>> {
        budget::ceiling(|| self.and_then_within(f))
    }

    /// The odds once `event` is known to be true. Takes O(n).
    ///
    /// # Errors
    ///
    /// If `event` is true of no outcome.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(6).given(|&face| face <= 4)?, d(4));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn given(&self, event: impl FnMut(&T) -> bool) -> Result<Self> {
        budget::ceiling(|| budget::spend(self.pass_steps()))?;
        self.restricted(event)
            .ok_or_else(|| Error::no_solution("the condition is impossible: no outcome meets it"))
    }

    /// Picks one of the `parts`, each as often as its share of the weights, and rolls it.
    ///
    /// Takes time in proportion to the sizes of the parts.
    ///
    /// # Errors
    ///
    /// If there are no parts, a weight is negative, all are zero, or the work is past the
    /// [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// // A bag holds three d4 and one d12.
    /// let drawn = Distribution::mixture([(d(4), 3), (d(12), 1)])?;
    /// assert_eq!(drawn.probability(&12).to_string(), "1/48");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn mixture<W: Into<Fraction>>(
        parts: impl IntoIterator<Item = (impl Into<Self>, W)>,
    ) -> Result<Self> {
        budget::ceiling(|| {
            let mut mixer = Mixer::new();
            for (part, weight) in whole_weights(parts)? {
                mixer.add(weight, part.into())?;
            }
            mixer.finish()
        })
    }

    /// The higher of independent rolls of `self` and `other`. Takes O(n + m).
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
    /// let advantage = d(20).max(&d(20))?;
    /// let disadvantage = d(20).min(&d(20))?;
    /// assert_eq!(advantage.probability(&20).to_string(), "39/400");
    /// assert_eq!(disadvantage.probability(&20).to_string(), "1/400");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn max(&self, other: &Self) -> Result<Self> {
        budget::ceiling(|| self.extreme_within(other, Ordering::Greater))
    }

    /// The lower of independent rolls of `self` and `other`. [`max`](Self::max) has the cost and
    /// an example.
    ///
    /// # Errors
    ///
    /// If the result is past the [ceiling](crate::Limits).
    pub fn min(&self, other: &Self) -> Result<Self> {
        budget::ceiling(|| self.extreme_within(other, Ordering::Less))
    }

    /// Whether a roll of `self` is less than, equal to or greater than one of `other`.
    /// Takes O(n + m). To [report](crate::report) it, [`map`](Self::map) the orderings to words.
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use std::cmp::Ordering;
    /// use dice::d;
    ///
    /// let contest = d(8).compare(&d(6))?;
    /// assert_eq!(contest.probability(&Ordering::Greater).to_string(), "9/16");
    /// assert_eq!(contest.probability(&Ordering::Equal).to_string(), "1/8");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn compare(&self, other: &Self) -> Result<Distribution<Ordering>> {
        budget::ceiling(|| self.compare_within(other))
    }

    /// `None` if `event` is true of no outcome.
    pub(crate) fn restricted(&self, event: impl FnMut(&T) -> bool) -> Option<Self> {
        let kept: Vec<_> = self.indices_that(event).collect();
        let outcomes = kept
            .iter()
            .map(|&index| self.outcomes[index].clone())
            .collect();
        (!kept.is_empty())
            .then(|| Distribution::from_table(outcomes, self.table().select(kept.into_iter())))
    }

    /// [`Self::map`] with a function that can fail.
    pub(crate) fn map_within<U: Ord>(
        &self,
        mut f: impl FnMut(&T) -> Result<U>,
    ) -> Result<Distribution<U>> {
        let (len, width) = (self.outcomes.len(), self.table().width());
        budget::check_memory(cost!(len, size_of::<U>()))?;
        budget::spend(cost!(len, 8))?;
        // Collecting results would grow the list by doubling.
        let mut labels = Vec::with_capacity(len);
        for outcome in &self.outcomes {
            labels.push(f(outcome)?);
        }
        if is_ascending(&labels) {
            return Ok(self.relabelled(labels));
        }
        budget::check_memory(cost!(len, 3 * size_of::<(U, usize)>() + 8 * (width + 1)))?;
        budget::spend(cost!(len, width, 9) + prices::sort(len as u64))?;
        let (outcomes, weights) = self.merged_by(labels);
        Distribution::from_table_within(outcomes, weights)
    }

    pub(crate) fn zip_within<U, V: Ord>(
        &self,
        other: &Distribution<U>,
        mut f: impl FnMut(&T, &U) -> Result<V>,
    ) -> Result<Distribution<V>> {
        let least_per_pair =
            Tally::<V>::steps_per_product(1, self.table().width(), other.table().width());
        budget::check_steps(cost!(
            self.outcomes.len(),
            other.outcomes.len(),
            least_per_pair
        ))?;
        let mut tally = Tally::new(&(self.total() * other.total()));
        for (a, a_row) in self.outcomes.iter().zip(self.table().iter()) {
            for (b, b_row) in other.outcomes.iter().zip(other.table().iter()) {
                tally.add_product(f(a, b)?, a_row, b_row)?;
            }
        }
        tally.finish()
    }

    pub(crate) fn and_then_within<U: Ord>(
        &self,
        mut f: impl FnMut(&T) -> Result<Distribution<U>>,
    ) -> Result<Distribution<U>> {
        if let [only] = &self.outcomes[..] {
            return f(only);
        }
        let mut mixer = Mixer::new();
        for (outcome, weight) in self.weights() {
            let part = f(outcome)?;
            mixer.add(weight, part)?;
        }
        mixer.finish()
    }

    /// The higher of two rolls if `wanted` is `Greater`, and the lower if it is `Less`.
    pub(crate) fn extreme_within(&self, other: &Self, wanted: Ordering) -> Result<Self> {
        let width = width_for(self.total().bits() + other.total().bits());
        Self::check_size((self.outcomes.len() + other.outcomes.len()) as u64, width)?;
        budget::spend(self.merge_steps(other))?;
        let mut merged = List::collect(self.merged_with(other))?;
        let len = merged.len();
        let outcomes = merged
            .iter()
            .map(|&(outcome, ..)| outcome.clone())
            .collect();
        let mut weights = Weights::zeros_within(len as u64, width)?;
        if wanted == Ordering::Less {
            merged.reverse();
        }
        // An outcome wins when one roll shows it and the other shows it or one already passed.
        let [mut a_passed, mut b_passed] = [width; 2].map(Accumulator::zero);
        for (position, (_, a, b)) in merged.into_iter().enumerate() {
            let index = if wanted.is_lt() {
                len - 1 - position
            } else {
                position
            };
            weights.add_product(index, b, a_passed.weight());
            b_passed.add(b);
            weights.add_product(index, a, b_passed.weight());
            a_passed.add(a);
        }
        Distribution::from_table_within(outcomes, weights)
    }

    pub(crate) fn compare_within(&self, other: &Self) -> Result<Distribution<Ordering>> {
        budget::spend(self.merge_steps(other))?;
        let total = self.total() * other.total();
        let [mut b_passed, mut equal, mut greater] = [width_of(&total); 3].map(Accumulator::zero);
        for (_, a, b) in self.merged_with(other) {
            greater.add_product(a, b_passed.weight());
            equal.add_product(a, b);
            b_passed.add(b);
        }
        let (equal, greater) = (equal.to_big(), greater.to_big());
        let weights: [BigUint; 3] = [total - &equal - &greater, equal, greater];
        let outcomes = vec![Ordering::Less, Ordering::Equal, Ordering::Greater];
        Distribution::from_table_within(outcomes, Weights::from_naturals(&weights))
    }

    fn merge_steps(&self, other: &Self) -> u64 {
        let per_outcome = cost!(self.table().width() + 3, other.table().width() + 3, 2);
        cost!(self.outcomes.len() + other.outcomes.len(), per_outcome)
    }

    /// Every outcome of either, ascending, with its weight in each.
    pub(super) fn merged_with<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a T, Weight<'a>, Weight<'a>)> {
        let mut sides =
            [self, other].map(|side| side.outcomes.iter().zip(side.table().iter()).peekable());
        std::iter::from_fn(move || {
            let outcome = sides
                .iter_mut()
                .filter_map(|side| Some(side.peek()?.0))
                .min()?;
            let [a, b] = sides.each_mut().map(|side| {
                side.next_if(|next| next.0 == outcome)
                    .map_or(Weight::ZERO, |next| next.1)
            });
            Some((outcome, a, b))
        })
    }

    fn merged_by<U: Ord>(&self, labels: Vec<U>) -> (Vec<U>, Weights) {
        let labelled = labels.into_iter().zip(0..).collect();
        self.table().merged_by(labelled, width_of(self.total()))
    }
}

fn is_ascending<U: Ord>(labels: &[U]) -> bool {
    labels.is_sorted_by(|a, b| a < b)
}
