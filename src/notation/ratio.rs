//! The small exact fractions that are outcomes before they are rounded.

use std::cmp::Ordering;
use std::fmt;

use num_integer::Integer;

use super::syntax::{Binary, Remainder, Rounding};
use crate::error::checked_outcome;
use crate::{Error, Result};

/// A fraction of two words in lowest terms. Unlike a `Fraction`, it owns no memory and each
/// operation takes a bounded time, so a budget can count it as an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ratio {
    numer: i64,
    /// Positive.
    denom: i64,
}

impl Ratio {
    /// `numer / denom`, for a `denom` that is not zero.
    #[inline]
    pub(super) fn new(numer: i128, denom: i128) -> Result<Ratio> {
        match denom {
            1 => checked_outcome(numer).map(Ratio::from),
            _ => Ratio::reduced(numer, denom),
        }
    }

    fn reduced(numer: i128, denom: i128) -> Result<Ratio> {
        let common = match (i64::try_from(numer), i64::try_from(denom)) {
            (Ok(numer), Ok(denom)) => numer.unsigned_abs().gcd(&denom.unsigned_abs()).into(),
            _ => numer.gcd(&denom),
        } * denom.signum();
        let (numer, denom) = (numer / common, denom / common);
        match (numer.try_into(), denom.try_into()) {
            (Ok(numer), Ok(denom)) => Ok(Ratio { numer, denom }),
            _ => Err(Error::overflow(format!(
                "the fraction {numer}/{denom} overflows an i64"
            ))),
        }
    }

    pub(super) fn parts(self) -> (i128, i128) {
        (self.numer.into(), self.denom.into())
    }

    /// The bits of the longer part.
    pub(super) fn bits(self) -> u32 {
        (self.numer.unsigned_abs() | self.denom.unsigned_abs()).ilog2() + 1
    }

    pub(super) fn whole(self) -> Option<i64> {
        (self.denom == 1).then_some(self.numer)
    }

    #[inline]
    pub(super) fn combined(self, operator: Binary, other: Ratio) -> Result<Ratio> {
        operator.check_right(other)?;
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        match operator {
            Binary::Add => Ratio::new(a * d + c * b, b * d),
            Binary::Subtract => Ratio::new(a * d - c * b, b * d),
            Binary::Multiply => Ratio::new(a * c, b * d),
            Binary::Divide => Ratio::new(a * d, b * c),
            Binary::FloorDivide => Ratio::new(Integer::div_floor(&(a * d), &(b * c)), 1),
            Binary::Remainder(Remainder::Truncated) => Ratio::new(a * d % (b * c), b * d),
            Binary::Remainder(_) => Ratio::new((a * d).mod_floor(&(b * c)), b * d),
            Binary::Min => Ok(self.min(other)),
            Binary::Max => Ok(self.max(other)),
            Binary::Compare(test) => Ok(i64::from(test.holds(self.cmp(&other))).into()),
        }
    }

    pub(super) fn negated(self) -> Result<Ratio> {
        Ratio::from(0).combined(Binary::Subtract, self)
    }

    pub(super) fn abs(self) -> Result<Ratio> {
        match self.numer {
            0.. => Ok(self),
            _ => self.negated(),
        }
    }

    #[inline]
    pub(super) fn rounded(self, rounding: Rounding) -> i64 {
        if let Some(whole) = self.whole() {
            return whole;
        }
        let (below, rest) = self.numer.div_mod_floor(&self.denom);
        let rounds_up = match (rounding, rest.cmp(&(self.denom - rest))) {
            (Rounding::Floor, _) => false,
            (Rounding::Ceil, _) => rest > 0,
            (Rounding::Truncate, _) => rest > 0 && self.numer < 0,
            (Rounding::HalfAway, Ordering::Equal) => self.numer > 0,
            (Rounding::HalfAway | Rounding::HalfUp, nearer) => nearer.is_ge(),
        };
        below + i64::from(rounds_up)
    }
}

impl Binary {
    /// Refuses a right side for which the operator has no answer.
    #[inline]
    pub(super) fn check_right(self, right: Ratio) -> Result<()> {
        let why = match (self, right.numer) {
            (Binary::Divide | Binary::FloorDivide | Binary::Remainder(_), 0) => {
                "cannot divide by a roll that can be 0"
            }
            (Binary::Remainder(Remainder::OfPositive), ..0) => {
                "in this dialect, the divisor of `%` must be positive"
            }
            _ => return Ok(()),
        };
        Err(Error::no_solution(why))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denom {
            1 => write!(f, "{}", self.numer),
            denom => write!(f, "{}/{denom}", self.numer),
        }
    }
}

impl From<i64> for Ratio {
    fn from(numer: i64) -> Ratio {
        Ratio { numer, denom: 1 }
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Ratio) -> Ordering {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Ratio) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
