//! The values on the stack, and arithmetic on them.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::error::checked_outcome;
use crate::limits::{budget, cost, prices};
use crate::notation::ratio::Ratio;
use crate::notation::syntax::{Binary, Op, Rounding};
use crate::num::CommonDenominator;
use crate::{Distribution, Fraction, Result};

pub(super) enum Value {
    /// A sum that is not yet worked out, so that `d6 + d6 + d8` costs what `sum_all` costs.
    /// It lists each roll, and how many of it.
    Whole(Vec<(Distribution, u64)>),
    /// After a `/` or a decimal, until it is rounded.
    Fractional(Distribution<Ratio>),
}

impl From<Distribution> for Value {
    fn from(roll: Distribution) -> Value {
        Value::sum_of(roll, 1)
    }
}

impl Value {
    pub(super) fn sum_of(roll: Distribution, count: u64) -> Value {
        Value::Whole(vec![(roll, count)])
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self, Value::Whole(_))
    }

    /// Whether `op` can leave the sums among its operands to be worked out later.
    pub(super) fn can_defer(op: &Op) -> bool {
        matches!(op, Op::Negate | Op::Binary(Binary::Add | Binary::Subtract))
    }

    /// Works out a deferred sum.
    pub(super) fn settled(self) -> Result<Value> {
        match self {
            Value::Whole(_) => Ok(self.into_whole()?.into()),
            _ => Ok(self),
        }
    }

    /// The parser has seen to it that a total is whole, even if it is held as fractions.
    pub(super) fn into_whole(self) -> Result<Distribution> {
        match self {
            Value::Whole(mut terms) if matches!(terms[..], [(_, 1)]) => Ok(terms.swap_remove(0).0),
            Value::Whole(terms) => Distribution::sum_all_within(terms),
            Value::Fractional(roll) => roll.map_within(|ratio| Ok(ratio.rounded(Rounding::Floor))),
        }
    }

    pub(super) fn into_fractional(self) -> Result<Distribution<Ratio>> {
        match self {
            Value::Fractional(roll) => Ok(roll),
            whole => ratios(&whole.into_whole()?),
        }
    }

    pub(super) fn negated(self) -> Result<Value> {
        match self {
            Value::Whole(mut terms) => {
                budget::spend(cost!(terms.len(), prices::DISTRIBUTION))?;
                for (roll, _) in &mut terms {
                    *roll = roll.neg_within()?;
                }
                Ok(Value::Whole(terms))
            }
            Value::Fractional(roll) => mapped(&roll, Ratio::negated),
        }
    }

    pub(super) fn abs(self) -> Result<Value> {
        if let Value::Fractional(roll) = self {
            return mapped(&roll, Ratio::abs);
        }
        let abs = |&outcome: &i64| checked_outcome(i128::from(outcome).abs());
        Ok(self.into_whole()?.map_within(abs)?.into())
    }

    pub(super) fn rounded(self, rounding: Rounding) -> Result<Value> {
        let Value::Fractional(roll) = self else {
            return Ok(self);
        };
        budget::spend(cost!(roll.support().len(), prices::ITEM))?;
        let rounded = roll.map_within(|ratio| Ok(ratio.rounded(rounding)))?;
        Ok(rounded.into())
    }

    pub(super) fn combined(self, operator: Binary, other: Value) -> Result<Value> {
        if operator == Binary::Divide || !self.is_whole() || !other.is_whole() {
            let a = self.into_fractional()?;
            let b = other.into_fractional()?;
            return fractional(&a, operator, &b);
        }
        match operator {
            Binary::Add => Ok(self.joined(other)),
            Binary::Subtract => Ok(self.joined(other.negated()?)),
            _ => {
                let (a, b) = (self.into_whole()?, other.into_whole()?);
                Ok(Value::from(match operator {
                    Binary::Multiply => a.mul_within(&b)?,
                    Binary::FloorDivide => a.div_floor_within(&b)?,
                    Binary::Remainder(_) => {
                        let remainders = fractional(&ratios(&a)?, operator, &ratios(&b)?)?;
                        remainders.into_whole()?
                    }
                    Binary::Compare(test) => compared(&a, &b, |it| test.holds(it))?,
                    _ => a.extreme_within(&b, wanted(operator))?,
                }))
            }
        }
    }

    /// The sum of two whole values.
    fn joined(mut self, mut other: Value) -> Value {
        if let (Value::Whole(terms), Value::Whole(more)) = (&mut self, &mut other) {
            // Moving the shorter list keeps a deeply nested sum from taking quadratic time.
            if terms.len() < more.len() {
                std::mem::swap(terms, more);
            }
            terms.append(more);
        }
        self
    }
}

fn ratios(roll: &Distribution) -> Result<Distribution<Ratio>> {
    roll.map_within(|&outcome| Ok(outcome.into()))
}

/// The side of a comparison that `min` or `max` takes.
fn wanted(extreme: Binary) -> Ordering {
    match extreme {
        Binary::Min => Ordering::Less,
        _ => Ordering::Greater,
    }
}

fn compared<T: Ord + Clone>(
    a: &Distribution<T>,
    b: &Distribution<T>,
    holds: impl Fn(Ordering) -> bool,
) -> Result<Distribution> {
    a.compare_within(b)?
        .map_within(|&ordering| Ok(holds(ordering).into()))
}

fn fractional(a: &Distribution<Ratio>, operator: Binary, b: &Distribution<Ratio>) -> Result<Value> {
    match operator {
        Binary::Add => added(a, b),
        Binary::Subtract => {
            let negated = mapped(b, Ratio::negated)?.into_fractional()?;
            added(a, &negated)
        }
        Binary::Compare(test) => Ok(compared(a, b, |it| test.holds(it))?.into()),
        Binary::Min | Binary::Max => {
            let extreme = a.extreme_within(b, wanted(operator))?;
            Ok(Value::Fractional(extreme))
        }
        _ => paired(a, operator, b),
    }
}

/// Adds as integers on a common denominator if that is small, and pair by pair if not.
fn added(a: &Distribution<Ratio>, b: &Distribution<Ratio>) -> Result<Value> {
    const SMALL_BITS: u32 = 30;
    let scale = common_denominator([a, b])?;
    let is_small = |scale: &i64| scale.ilog2().max(most_bits(a)).max(most_bits(b)) <= SMALL_BITS;
    let Some(scale) = scale.filter(is_small) else {
        return paired(a, Binary::Add, b);
    };
    let scaled = |roll: &Distribution<Ratio>| roll.map_within(|&it| times(it, scale));
    let (a, b) = (scaled(a)?, scaled(b)?);
    let sum = a.add_within(&b)?;
    divided(&sum, scale)
}

/// The least common denominator of all outcomes, unless it overflows.
pub(super) fn common_denominator<'a>(
    rolls: impl IntoIterator<Item = &'a Distribution<Ratio>>,
) -> Result<Option<i64>> {
    let mut denominators = BTreeSet::new();
    for roll in rolls {
        budget::spend(cost!(roll.support().len(), prices::LOOKUP))?;
        denominators.extend(roll.support().iter().map(|ratio| ratio.parts().1 as i64));
    }
    // One that takes longer than this has outgrown a word.
    let scale = budget::attempt(cost!(denominators.len(), prices::FRACTION, 8), || {
        let mut common = CommonDenominator::new(denominators.len())?;
        for &denom in &denominators {
            common.push(Fraction::new(1, denom)?)?;
        }
        Ok(common.finish()?.1)
    })?;
    Ok(scale.and_then(|scale| scale.try_into().ok()))
}

/// `ratio * scale`, for a multiple of its denominator.
pub(super) fn times(ratio: Ratio, scale: i64) -> Result<i64> {
    let (numer, denom) = ratio.parts();
    checked_outcome(numer * (i128::from(scale) / denom))
}

pub(super) fn divided(roll: &Distribution, scale: i64) -> Result<Value> {
    let longest = roll.lowest().unsigned_abs() | roll.highest().unsigned_abs();
    let bits = (longest | scale.unsigned_abs()).ilog2() + 1;
    budget::spend(cost!(roll.support().len(), ratio_steps(bits)))?;
    let divided = roll.map_within(|&sum| Ratio::new(sum.into(), scale.into()))?;
    Ok(Value::Fractional(divided))
}

fn mapped(roll: &Distribution<Ratio>, f: impl Fn(Ratio) -> Result<Ratio>) -> Result<Value> {
    budget::spend(cost!(roll.support().len(), ratio_steps(most_bits(roll))))?;
    Ok(Value::Fractional(roll.map_within(|&it| f(it))?))
}

fn paired(a: &Distribution<Ratio>, operator: Binary, b: &Distribution<Ratio>) -> Result<Value> {
    b.support()
        .iter()
        .try_for_each(|&right| operator.check_right(right))?;
    let f = |a: Ratio, b| a.combined(operator, b);
    let per_pair = ratio_steps(most_bits(a) + most_bits(b));
    budget::spend(cost!(a.support().len(), b.support().len(), per_pair))?;
    Ok(Value::Fractional(match (a.support(), b.support()) {
        (_, &[b]) => a.map_within(|&a| f(a, b))?,
        (&[a], _) => b.map_within(|&b| f(a, b))?,
        _ => a.zip_within(b, |&a, &b| f(a, b))?,
    }))
}

fn most_bits(roll: &Distribution<Ratio>) -> u32 {
    let bits = roll.support().iter().map(|ratio| ratio.bits());
    bits.max().unwrap_or(1)
}

/// The steps of reducing a ratio of `bits` bits, and of the slower comparisons that sort it.
fn ratio_steps(bits: u32) -> u64 {
    60 + 5 * u64::from(bits)
}
