//! Checked arithmetic between two integer rolls.

use num_integer::Integer;

use super::Distribution;
use super::pairs::ResultRow;
use crate::error::checked_outcome;
use crate::limits::{budget, cost, prices};
use crate::{Error, Result};

impl Distribution {
    /// The sum of independent rolls of `self` and `other`: the checked form of `+`.
    ///
    /// Dense outcomes take about O(n log n), and sparse ones one step for each pair, however far
    /// apart they are. For many dice, [`sum_of`](Self::sum_of) and [`sum_all`](Self::sum_all) are
    /// much faster than repeated addition.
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
    /// assert_eq!(d(6).checked_add(&d(8))?, d(6) + d(8));
    /// assert_eq!(d(6).checked_sub(&d(8))?, d(6) + d(8).checked_neg()?);
    /// assert!(d(6).checked_add(&Distribution::constant(i64::MAX)).is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn checked_add(&self, other: &Self) -> Result<Self> {
        budget::ceiling(|| self.add_within(other))
    }

    /// The checked form of `-`. [`checked_add`](Self::checked_add) has the cost and an example.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the [ceiling](crate::Limits).
    pub fn checked_sub(&self, other: &Self) -> Result<Self> {
        budget::ceiling(|| self.sub_within(other))
    }

    /// The checked form of negation. Takes O(n). [`checked_add`](Self::checked_add) has an example.
    ///
    /// # Errors
    ///
    /// If `i64::MIN` is an outcome.
    pub fn checked_neg(&self) -> Result<Self> {
        budget::ceiling(|| self.neg_within())
    }

    /// The product of independent rolls: the checked form of `*`. Visits each pair of outcomes.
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
    /// assert_eq!(d(6).checked_mul(&d(6))?.probability(&12).to_string(), "1/9");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn checked_mul(&self, other: &Self) -> Result<Self> {
        budget::ceiling(|| self.mul_within(other))
    }

    /// A roll of `self` divided by one of `divisor`, rounded down. Visits each pair of outcomes.
    ///
    /// # Errors
    ///
    /// If `divisor` can be 0, an outcome overflows an `i64`, or the work is past the
    /// [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// let halved = (d(4) - 2).div_floor(&Distribution::constant(2))?;
    /// assert!(halved.outcomes().eq(&[-1, 0, 1]));
    /// assert!(d(6).div_floor(&(d(2) - 1)).is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn div_floor(&self, divisor: &Self) -> Result<Self> {
        budget::ceiling(|| self.div_floor_within(divisor))
    }

    pub(crate) fn neg_within(&self) -> Result<Self> {
        checked_outcome(-i128::from(*self.lowest()))?;
        self.reversed(|outcome| -outcome)
    }

    pub(crate) fn mul_within(&self, other: &Self) -> Result<Self> {
        let mut lowest = i64::MAX;
        for a in [self.lowest(), self.highest()] {
            for b in [other.lowest(), other.highest()] {
                lowest = lowest.min(checked_outcome(i128::from(*a) * i128::from(*b))?);
            }
        }
        let (few, many) = if self.outcomes.len() <= other.outcomes.len() {
            (self, other)
        } else {
            (other, self)
        };
        if let [factor] = few.outcomes[..] {
            return many.map_within(|outcome| Ok(outcome * factor));
        }
        let products = few.paired(many, |a| ResultRow {
            result: move |b: i64| (a * b).wrapping_sub(lowest) as u64,
            is_descending: a < 0,
        })?;
        Ok(products.starting_at(lowest))
    }

    pub(crate) fn div_floor_within(&self, divisor: &Self) -> Result<Self> {
        if divisor.outcomes.binary_search(&0).is_ok() {
            return Err(Error::no_solution("cannot divide by a roll that can be 0"));
        }
        if divisor.outcomes.binary_search(&-1).is_ok() {
            checked_outcome(-i128::from(*self.lowest()))?;
        }
        match (&self.outcomes[..], &divisor.outcomes[..]) {
            (_, [b]) => return self.map_within(|a| Ok(Integer::div_floor(a, b))),
            ([a], _) => return divisor.map_within(|b| Ok(Integer::div_floor(a, b))),
            _ => {}
        }
        budget::spend(cost!(
            self.outcomes.len(),
            divisor.outcomes.len(),
            prices::ITEM / 2
        ))?;
        let quotients = divisor.paired(self, |b| ResultRow {
            result: move |a: i64| Integer::div_floor(&a, &b).abs_diff(i64::MIN),
            is_descending: b < 0,
        })?;
        Ok(quotients.starting_at(i64::MIN))
    }

    /// Relabels the outcomes by a strictly decreasing function.
    pub(super) fn reversed<U>(&self, f: impl Fn(i64) -> U) -> Result<Distribution<U>> {
        let len = self.outcomes.len();
        budget::check_memory(self.bytes())?;
        budget::spend(self.bytes())?;
        let outcomes = self
            .outcomes
            .iter()
            .rev()
            .map(|&outcome| f(outcome))
            .collect();
        if self.table().is_palindrome() {
            return Ok(self.relabelled(outcomes));
        }
        let weights = self.table().select((0..len).rev());
        Ok(Distribution::from_coprime(
            outcomes,
            weights,
            self.total_weight(),
        ))
    }
}
