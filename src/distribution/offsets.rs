//! Adding rolls as offsets from their lowest outcomes, densely or sparsely, whichever is cheaper.
//!
//! Once the extremes of a sum are known to fit an `i64`, every partial sum of offsets fits a
//! `u64`. So no order of additions can overflow when the result does not.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_integer::Integer;

use super::Distribution;
use super::pairs::ResultRow;
use crate::Result;
use crate::kernel::{self, Shape, Weights};
use crate::limits::{budget, cost, prices};
use crate::num::{checked_power, gcd_of_words, power_bits, width_for, width_of};

/// A distribution whose lowest outcome is 0.
pub(super) type Offsets = Distribution<u64>;

impl Distribution {
    pub(super) fn offsets(&self) -> Result<Offsets> {
        budget::check_memory(cost!(self.outcomes.len(), 8))?;
        budget::spend(cost!(self.outcomes.len(), prices::ITEM))?;
        let lowest = *self.lowest();
        Ok(self.relabelled(
            self.outcomes
                .iter()
                .map(|outcome| outcome.abs_diff(lowest))
                .collect(),
        ))
    }
}

impl Offsets {
    /// The outcomes `lowest + offset`, which must fit.
    pub(super) fn starting_at(self, lowest: i64) -> Distribution {
        let outcomes = self
            .outcomes
            .into_iter()
            .map(|offset| lowest.wrapping_add_unsigned(offset));
        Distribution::with_odds(outcomes.collect(), self.odds)
    }

    /// The weights, with gcd 1, of 0, `stride`, 2·`stride` and so on.
    pub(super) fn from_dense(weights: Weights, stride: u64, total: BigUint) -> Result<Self> {
        let len = weights.len() as u64;
        budget::check_memory(len * 8)?;
        budget::spend(len * prices::ITEM + prices::gcd(width_of(&total)))?;
        let outcomes = (0..len).map(|index| index * stride).collect();
        Ok(Distribution::from_coprime(outcomes, weights, total))
    }

    /// The gcd of the offsets, which is 0 for a constant.
    pub(super) fn stride(&self) -> u64 {
        gcd_of_words(self.outcomes.iter().copied())
    }

    /// Whether the offsets are evenly spaced and equally likely.
    pub(super) fn is_fair(&self) -> bool {
        let len = self.outcomes.len() as u64;
        self.is_uniform() && cost!(self.stride(), len - 1) == *self.highest()
    }

    pub(super) fn plus(&self, other: &Self) -> Result<Self> {
        match (self.outcomes.len(), other.outcomes.len()) {
            (_, 1) => return Ok(self.clone()),
            (1, _) => return Ok(other.clone()),
            _ => {}
        }
        let stride = self.stride().gcd(&other.stride());
        let [a, b] = [self, other].map(|side| side.dense_shape(stride));
        let fresh_words = cost!(a.len.saturating_add(b.len), width_for(a.bits + b.bits));
        let dense_steps =
            kernel::convolution_steps(a, b).saturating_add(cost!(fresh_words, prices::ITEM));
        let pairs = cost!(self.outcomes.len(), other.outcomes.len());
        if sparse_steps(pairs, self.table().width(), other.table().width()) < dense_steps {
            let (few, many) = if self.outcomes.len() <= other.outcomes.len() {
                (self, other)
            } else {
                (other, self)
            };
            return few.paired(many, |a| ResultRow {
                result: move |b| a + b,
                is_descending: false,
            });
        }
        budget::check_steps(dense_steps)?;
        let product = kernel::convolve(&*self.dense(stride)?, &*other.dense(stride)?)?;
        // A product of polynomials whose coefficients have gcd 1 has gcd 1 (Gauss's lemma).
        Offsets::from_dense(product, stride, self.total() * other.total())
    }

    /// The sum of `count` rolls, for a positive count and at least two offsets.
    pub(super) fn times(&self, count: u64) -> Result<Self> {
        if count == 1 {
            return Ok(self.clone());
        }
        let (stride, terms) = (self.stride(), self.outcomes.len() as u64);
        let span = self.highest() / stride;
        let width = width_for(power_bits(self.total(), count));
        let dense_len = cost!(span, count).saturating_add(1);
        let dense_steps = kernel::power_steps(span, terms, self.total(), count)
            .saturating_add(cost!(dense_len, width, prices::ITEM));
        // Adding one die at a time visits each multiset of fewer than `count` faces.
        let visited = kernel::multiset_count(terms + 1, count - 1).min(cost!(dense_len, count));
        if sparse_steps(cost!(visited, terms), width, self.table().width()) < dense_steps {
            let fewest_pairs = cost!(count, count - 1, terms - 1, terms) / 2;
            budget::check_steps(cost!(
                fewest_pairs,
                prices::product(width / 2, 1) + prices::ITEM
            ))?;
            return (1..count).try_fold(self.clone(), |sum, _| sum.plus(self));
        }
        let weights = kernel::power(&*self.dense(stride)?, count)?;
        let total = checked_power(self.total(), count)?;
        Offsets::from_dense(weights, stride, total)
    }

    fn dense_shape(&self, stride: u64) -> Shape {
        Shape {
            len: (self.highest() / stride).saturating_add(1),
            bits: self.total().bits().min(64 * self.table().width() as u64),
        }
    }

    /// A weight for every multiple of `stride`, with zeros in the gaps.
    fn dense(&self, stride: u64) -> Result<Cow<'_, Weights>> {
        let len = self.dense_shape(stride).len;
        if len == self.outcomes.len() as u64 {
            return Ok(Cow::Borrowed(self.table()));
        }
        let mut weights = Weights::zeros_within(len, self.table().width())?;
        for (offset, weight) in self.outcomes.iter().zip(self.table().iter()) {
            weights.add((offset / stride) as usize, weight);
        }
        Ok(Cow::Owned(weights))
    }
}

fn sparse_steps(pairs: u64, a_width: usize, b_width: usize) -> u64 {
    cost!(
        pairs,
        prices::product(a_width, b_width).saturating_add(prices::ALLOCATION)
    )
}
