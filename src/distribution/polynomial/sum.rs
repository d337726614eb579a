//! Adding and subtracting many polynomials in one table.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::One;

use super::{Polynomial, Terms};
use crate::Result;
use crate::distribution::Tally;
use crate::kernel::{SignedPolynomial, Weights};
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{Accumulator, Weight, width_of};

/// Every exponent gets a row while there is a term for one in this many.
const SPARSEST_DENSE: u64 = 4;

/// A polynomial being built. On the way its weights may be negative or too long, and its exponents
/// out of range, so long as all that cancels in the end.
pub(crate) struct SignedSum {
    lowest: i128,
    span: i128,
    table: Storage,
    /// The sum of the weights, if it is known with no pass over them.
    total: Option<BigUint>,
}

enum Storage {
    /// Arithmetic on the rows wraps round.
    Dense(Weights),
    /// What is added, and what is taken away.
    Sparse(Box<[Tally<i128>; 2]>),
}

impl SignedSum {
    /// Zero, with room for up to `terms` exponents between the ends, and weights up to `total`.
    pub(crate) fn new([lowest, highest]: [i128; 2], terms: u64, total: &BigUint) -> Result<Self> {
        let span = highest - lowest;
        let table = match cost!(span) {
            span if span / SPARSEST_DENSE < terms => {
                Storage::Dense(Weights::scratch(span.saturating_add(1), width_of(total))?)
            }
            _ => Storage::Sparse(Box::new([(); 2].map(|()| Tally::new(&(total << 64))))),
        };
        Ok(SignedSum {
            lowest,
            span,
            table,
            total: None,
        })
    }

    /// Σ `added` - Σ `taken`, with room for their own terms and `more`.
    pub(super) fn of(added: &[Polynomial], taken: &[Polynomial], more: u64) -> Result<Self> {
        let parts = added.iter().chain(taken).filter(|part| !part.is_zero());
        let lowest = parts.clone().map(|part| part.lowest).min();
        let highest = parts.clone().map(|it| it.lowest + it.terms.span()).max();
        let terms = total_cost(parts.map(|part| part.len() as u64).chain([more]));
        let ends = [lowest, highest].map(Option::unwrap_or_default);
        let total = added.iter().map(Polynomial::total).sum();
        let mut sum = Self::new(ends, terms, &total)?;
        sum.total = taken.is_empty().then_some(total);
        added.iter().try_for_each(|part| sum.add(part, false))?;
        taken.iter().try_for_each(|part| sum.add(part, true))?;
        Ok(sum)
    }

    pub(crate) fn add(&mut self, part: &Polynomial, is_negated: bool) -> Result<()> {
        budget::spend(2 * prices::ALLOCATION)?;
        let scale = Accumulator::from(&part.scale);
        match is_negated {
            _ if part.is_zero() => Ok(()),
            true => self.add_terms::<true>(part.lowest, &part.terms, scale.weight()),
            false => self.add_terms::<false>(part.lowest, &part.terms, scale.weight()),
        }
    }

    pub(crate) fn add_term(&mut self, exponent: i128, weight: &BigUint) -> Result<()> {
        self.add_product::<false>(exponent, Accumulator::from(weight).weight(), Weight::ONE)
    }

    /// [`Self::new`] with a row for every exponent.
    pub(crate) fn dense(ends: [i128; 2], total: &BigUint) -> Result<Self> {
        Self::new(ends, u64::MAX, total)
    }

    /// Adds each term of `part`, times the factor for its exponent.
    pub(crate) fn add_signed<'a>(
        &mut self,
        part: &SignedPolynomial,
        is_negated: bool,
        factor: impl Fn(i64) -> Weight<'a>,
    ) -> Result<()> {
        part.terms().try_for_each(
            |(at, magnitude, is_negative)| match is_negative == is_negated {
                true => self.add_product::<false>(at.into(), magnitude, factor(at)),
                false => self.add_product::<true>(at.into(), magnitude, factor(at)),
            },
        )
    }

    /// Adds `factor · x^shift · other`, where both sums are [dense](Self::dense) and have the same
    /// total. Terms past either end are left out.
    pub(crate) fn add_sum(&mut self, other: &Self, shift: i128, factor: &BigUint) -> Result<()> {
        let (Storage::Dense(sums), Storage::Dense(rows)) = (&mut self.table, &other.table) else {
            unreachable!("both sums are dense");
        };
        let shift = other.lowest + shift - self.lowest;
        let row = |offset: i128| (offset - shift).clamp(0, rows.len() as i128) as usize;
        let (first, within) = (shift.clamp(0, self.span), row(0)..row(self.span + 1));
        if factor.is_one() {
            return sums.wrapping_add_table(first as usize, rows, within);
        }
        let factor = Accumulator::from(factor);
        sums.wrapping_add_rows::<false>(first as usize, rows, within, factor.weight())
    }

    /// Divides a [dense](Self::dense) sum by (1 - x^`step`)^`power`, as a power series.
    pub(crate) fn divide_by_one_minus_x(&mut self, step: usize, power: u64) -> Result<()> {
        let weights = self.rows();
        for _ in 0..power {
            budget::spend(cost!(weights.len(), prices::sum(weights.width())))?;
            weights.divide_by_one_minus_x(step);
        }
        Ok(())
    }

    /// Divides a [dense](Self::dense) sum by an odd divisor of all its weights. Only the quotients
    /// need to be within its total.
    pub(crate) fn divide_by_odd(&mut self, divisor: &BigUint) -> Result<()> {
        let weights = self.rows();
        let inverse = Accumulator::from(&weights.wrapping_quotient(&BigUint::one(), divisor)?);
        let mut quotients = Weights::scratch(weights.len() as u64, weights.width())?;
        quotients.wrapping_add_rows::<false>(0, weights, 0..weights.len(), inverse.weight())?;
        *weights = quotients;
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Polynomial> {
        Polynomial::of(self.lowest, BigUint::one(), self.into_terms()?)
    }

    /// The table of a [dense](Self::dense) sum.
    pub(super) fn rows(&mut self) -> &mut Weights {
        match &mut self.table {
            Storage::Dense(weights) => weights,
            Storage::Sparse(_) => unreachable!("the sum is dense"),
        }
    }

    pub(super) fn add_terms<const NEGATED: bool>(
        &mut self,
        lowest: i128,
        terms: &Terms,
        factor: Weight<'_>,
    ) -> Result<()> {
        let (Storage::Dense(sums), None) = (&mut self.table, &terms.offsets) else {
            let add = |(offset, it)| self.add_product::<NEGATED>(lowest + offset, it, factor);
            return terms.iter().try_for_each(add);
        };
        let shift = lowest - self.lowest;
        let row = |offset: i128| (offset - shift).clamp(0, terms.weights.len() as i128) as usize;
        let first = shift.clamp(0, self.span) as usize;
        sums.wrapping_add_rows::<NEGATED>(first, &terms.weights, row(0)..row(self.span + 1), factor)
    }

    pub(super) fn add_product<const NEGATED: bool>(
        &mut self,
        exponent: i128,
        a: Weight<'_>,
        b: Weight<'_>,
    ) -> Result<()> {
        let offset = exponent - self.lowest;
        match &mut self.table {
            _ if !(0..=self.span).contains(&offset) || a.is_zero() => Ok(()),
            Storage::Sparse(sides) => sides[usize::from(NEGATED)].add_product(offset, a, b),
            Storage::Dense(sums) => {
                sums.wrapping_add_product::<NEGATED>(offset as usize, a, b);
                budget::spend(prices::product(a.width(), b.width() - b.low_zeros()) + prices::ITEM)
            }
        }
    }

    pub(super) fn into_terms(self) -> Result<Terms> {
        let (offsets, weights) = match self.table {
            Storage::Dense(weights) => (None, weights),
            Storage::Sparse(sides) => {
                let [mut added, taken] = *sides;
                added.add_product(0, Weight::ZERO, Weight::ZERO)?;
                let ((offsets, mut weights), taken) = (added.into_table()?, taken.into_table()?);
                for (offset, weight) in taken.0.iter().zip(taken.1.iter()) {
                    let row = offsets.partition_point(|it| it < offset);
                    weights.wrapping_add_product::<true>(row, weight, Weight::ONE);
                }
                (Some(offsets.into()), weights)
            }
        };
        budget::spend(if self.total.is_some() {
            0
        } else {
            weights.bytes() / 8
        })?;
        let total = self.total.unwrap_or_else(|| weights.total());
        Ok(Terms::new(offsets, weights, total))
    }
}

impl Polynomial {
    /// Adds `other`, if this has a table of its own with room for it.
    pub(super) fn add_in_place(&mut self, other: &Self) -> Result<bool> {
        let (first, rows) = (other.lowest - self.lowest, 0..other.len());
        let is_within = first >= 0 && first + other.terms.span() <= self.terms.span();
        let are_dense = self.terms.offsets.is_none() && other.terms.offsets.is_none();
        let fits = is_within && are_dense && self.scale.is_one() && self.len() > 1;
        let Some(terms) = Rc::get_mut(&mut self.terms).filter(|_| fits) else {
            return Ok(false);
        };
        let total = other.total() + &terms.total;
        if terms.weights.is_mirrored() || width_of(&total) > terms.weights.width() {
            return Ok(false);
        }
        budget::spend(2 * prices::ALLOCATION)?;
        let (sums, added) = (&mut terms.weights, &other.terms.weights);
        let scale = Accumulator::from(&other.scale);
        sums.wrapping_add_rows::<false>(first as usize, added, rows, scale.weight())?;
        (terms.total, terms.quotient) = (total, OnceCell::new());
        Ok(true)
    }

    /// (Σ `added` - Σ `taken`) / (1 - x^`step`), which must be a polynomial of natural weights.
    pub(crate) fn over_one_minus_x(added: &[Self], taken: &[Self], step: usize) -> Result<Self> {
        let mut sum = SignedSum::of(added, taken, u64::MAX)?;
        sum.total = None;
        sum.divide_by_one_minus_x(step, 1)?;
        let weights = sum.rows();
        weights.truncate(weights.len() - step);
        sum.finish()
    }
}
