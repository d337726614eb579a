//! Checked arithmetic between two integer rolls.

use super::Distribution;
use crate::error::checked_outcome;
use crate::limits::budget;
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
        for a in [self.lowest(), self.highest()] {
            for b in [other.lowest(), other.highest()] {
                checked_outcome(i128::from(*a) * i128::from(*b))?;
            }
        }
        self.pairwise(other, |a, b| Ok(a * b))
    }

    pub(crate) fn div_floor_within(&self, divisor: &Self) -> Result<Self> {
        if divisor.outcomes.binary_search(&0).is_ok() {
            return Err(Error::no_solution("cannot divide by a roll that can be 0"));
        }
        let quotient = |a, b| match b {
            -1 => checked_outcome(-i128::from(a)),
            _ => Ok(num_integer::Integer::div_floor(&a, &b)),
        };
        self.pairwise(divisor, quotient)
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

    fn pairwise(&self, other: &Self, f: impl Fn(i64, i64) -> Result<i64>) -> Result<Self> {
        match (&self.outcomes[..], &other.outcomes[..]) {
            (_, &[b]) => self.map_within(|&a| f(a, b)),
            (&[a], _) => other.map_within(|&b| f(a, b)),
            _ => self.zip_within(other, |&a, &b| f(a, b)),
        }
    }
}
