//! Building a distribution from outcomes and weights.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Distribution, Odds};
use crate::error::shortened;
use crate::kernel::Weights;
use crate::limits::{List, budget, cost, prices};
use crate::num::{CommonDenominator, Denominator, Weight, width_of};
use crate::{Error, Fraction, Result};

impl<T: Ord + Clone> Distribution<T> {
    /// The roll that always gives `outcome`.
    ///
    /// ```
    /// use dice::Distribution;
    ///
    /// assert_eq!(Distribution::constant("miss").probability(&"miss"), 1.into());
    /// ```
    pub fn constant(outcome: T) -> Self {
        Distribution::uniform(vec![outcome])
    }

    /// A loaded die: each outcome is as likely as its share of the weights.
    ///
    /// Weights are integers or fractions. Those of a repeated outcome add up, and an outcome of
    /// weight zero is left out. Takes O(n log n) for n pairs.
    ///
    /// # Errors
    ///
    /// If there are no pairs, a weight is negative, all are zero, or the result is past the
    /// [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Distribution;
    ///
    /// let coin = Distribution::from_weights([("heads", 51), ("tails", 49), ("edge", 0)])?;
    /// assert_eq!(coin.probability(&"heads").to_string(), "51/100");
    /// assert_eq!(coin.outcomes().len(), 2);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn from_weights<W: Into<Fraction>>(
        pairs: impl IntoIterator<Item = (T, W)>,
    ) -> Result<Self> {
        budget::ceiling(|| Self::from_weights_within(pairs))
    }

    pub(crate) fn from_weights_within<W: Into<Fraction>>(
        pairs: impl IntoIterator<Item = (T, W)>,
    ) -> Result<Self> {
        let mut pairs = whole_weights(pairs)?;
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|later, first| {
            let is_repeat = later.0 == first.0;
            if is_repeat {
                first.1 += &later.1;
            }
            is_repeat
        });
        let width = pairs
            .iter()
            .map(|pair| width_of(&pair.1))
            .max()
            .unwrap_or(1);
        Self::check_size(pairs.len() as u64, width)?;
        let (outcomes, weights): (_, Vec<_>) = pairs.into_iter().unzip();
        Distribution::from_table_within(outcomes, Weights::from_naturals(&weights))
    }
}

impl<T> Distribution<T> {
    /// Refuses a distribution of `len` outcomes with weights `width` words wide, if it is too large.
    pub(crate) fn check_size(len: u64, width: usize) -> Result<()> {
        budget::check_memory(cost!(
            len,
            cost!(width, 8).saturating_add(size_of::<T>() as u64)
        ))?;
        budget::check_steps(prices::gcd(width))
    }

    /// Equally likely outcomes: ascending, distinct and at least one.
    pub(crate) fn uniform(outcomes: Vec<T>) -> Self {
        let len = outcomes.len();
        let ones = Weights::from_words(vec![1; len.div_ceil(2)]).mirrored(len);
        Distribution::from_coprime(outcomes, ones, len.into())
    }

    /// Like [`Self::from_table`], for weights of one word.
    pub(crate) fn from_counts(outcomes: Vec<T>, counts: Vec<u64>) -> Self {
        Distribution::from_table(outcomes, Weights::from_words(counts))
    }

    /// Ascending, distinct outcomes with any weights that are not all zero.
    pub(crate) fn from_table(outcomes: Vec<T>, weights: Weights) -> Self {
        let total = Denominator::new(weights.total());
        let common = weights.common_factor(&total);
        Distribution::divided(outcomes, weights, total, &common)
    }

    /// [`Self::from_table`], charged to a budget.
    pub(crate) fn from_table_within(outcomes: Vec<T>, weights: Weights) -> Result<Self> {
        let (len, width) = (weights.len(), weights.width());
        budget::spend(cost!(prices::gcd(width), 2).saturating_add(cost!(len, width + 4)))?;
        let total = Denominator::new(weights.total());
        let common = weights.common_factor(&total);
        if !common.is_one() {
            budget::check_memory(weights.bytes())?;
            let common_width = width_of(&common);
            let quotient_width = (width + 1).saturating_sub(common_width);
            let per_row = cost!(quotient_width + 4, common_width + 8, 4);
            budget::spend(cost!(len, if width == 1 { 8 } else { per_row }))?;
        }
        Ok(Distribution::divided(outcomes, weights, total, &common))
    }

    /// Ascending, distinct outcomes with weights of gcd 1 that add up to `total`. Some may be zero.
    pub(crate) fn from_coprime(outcomes: Vec<T>, weights: Weights, total: BigUint) -> Self {
        Distribution::without_zeros(outcomes, weights, Denominator::new(total))
    }

    fn divided(outcomes: Vec<T>, weights: Weights, total: Denominator, common: &BigUint) -> Self {
        if common.is_one() {
            return Distribution::without_zeros(outcomes, weights, total);
        }
        let total = total.value() / common;
        let quotients = weights.divided(common, &total);
        Distribution::from_coprime(outcomes, quotients, total)
    }

    fn without_zeros(mut outcomes: Vec<T>, mut weights: Weights, total: Denominator) -> Self {
        debug_assert_eq!(outcomes.len(), weights.len());
        if weights.iter().any(Weight::is_zero) {
            let mut rest = weights.iter();
            outcomes.retain(|_| rest.next().is_some_and(|weight| !weight.is_zero()));
            outcomes.shrink_to_fit();
            drop(rest);
            weights.remove_zeros();
        }
        Distribution::with_odds(
            outcomes,
            Arc::new(Odds {
                weights,
                total,
                running_totals: OnceLock::new(),
            }),
        )
    }
}

/// Validates a caller's weights, drops the zeros and scales the rest to integers.
pub(super) fn whole_weights<I, W: Into<Fraction>>(
    pairs: impl IntoIterator<Item = (I, W)>,
) -> Result<Vec<(I, BigUint)>> {
    let pairs = pairs.into_iter();
    let mut weights = CommonDenominator::new(pairs.size_hint().0)?;
    let mut items = List::new();
    for (item, weight) in pairs {
        let weight: Fraction = weight.into();
        if weight.is_negative() {
            return Err(Error::invalid_input(format!(
                "the weight {} is negative",
                shortened(weight)
            )));
        }
        items.push(item)?;
        weights.push(weight)?;
    }
    if items.is_empty() {
        return Err(Error::invalid_input(
            "there are no outcomes; a distribution needs at least one",
        ));
    }
    let weights = weights
        .finish()?
        .0
        .into_iter()
        .map(|weight| weight.into_parts().1);
    let positive: Vec<_> = items
        .into_iter()
        .zip(weights)
        .filter(|pair| !pair.1.is_zero())
        .collect();
    if positive.is_empty() {
        return Err(Error::invalid_input(
            "every weight is zero; a distribution needs one above zero",
        ));
    }
    Ok(positive)
}
