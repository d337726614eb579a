//! Polynomials that count rolls by their score: distributions before their weights are reduced.

mod rescale;
mod sum;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Distribution, Tally};
use crate::Result;
use crate::error::checked_outcome;
use crate::kernel::{self, Quotient, Shape, Weights};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Accumulator, Weight, checked_power, gcd, power_bits, width_for, width_of};

pub(crate) use rescale::Decay;
pub(crate) use sum::SignedSum;

/// A product of fewer limbs is over before a search for a better method could repay itself.
const QUICK_PRODUCT: u64 = 4000;

/// `scale · x^lowest · terms`, so that multiplying by a monomial copies nothing.
///
/// Exponents are wider than outcomes, as those that cancel in the end need not fit an `i64`.
#[derive(Clone)]
pub(crate) struct Polynomial {
    lowest: i128,
    scale: BigUint,
    terms: Rc<Terms>,
    _held: Held,
}

#[derive(Clone)]
struct Terms {
    /// The exponent of each weight, ascending from 0. `None` if they are 0, 1, 2 and so on.
    offsets: Option<List<i128>>,
    weights: Weights,
    total: BigUint,
    /// Worked out when these terms are first the short side of a long product.
    quotient: OnceCell<Option<Quotient>>,
}

impl Polynomial {
    pub(crate) fn constant(weight: BigUint) -> Result<Self> {
        let one = Terms::new(None, Weights::from_words(vec![1]), BigUint::one());
        Self::of(0, weight, one)
    }

    /// The sum of terms in any order, whose weights are rows of one table.
    pub(crate) fn from_terms<'a>(
        terms: impl Iterator<Item = (i128, Weight<'a>)> + Clone,
    ) -> Result<Self> {
        let Some((first, weight)) = terms.clone().next() else {
            return Self::constant(BigUint::ZERO);
        };
        let (mut ends, mut len) = ([first; 2], 0);
        let mut total = Accumulator::zero(weight.width() + 1);
        for (exponent, weight) in terms.clone() {
            (ends, len) = ([ends[0].min(exponent), ends[1].max(exponent)], len + 1);
            total.add(weight);
        }
        let mut sum = SignedSum::new(ends, len, &total.to_big())?;
        for (exponent, weight) in terms {
            sum.add_product::<false>(exponent, weight, Weight::ONE)?;
        }
        sum.finish()
    }

    /// The rolls that `odds` stands for, if they weigh `total` before their weights are reduced.
    pub(crate) fn of_rolls(odds: &Distribution, total: &BigUint) -> Result<Self> {
        let sums = odds.support().iter().map(|&sum| sum.into());
        budget::spend(prices::product(width_of(total), width_of(odds.total())))?;
        Self::from_terms(sums.zip(odds.table().iter()))?.scaled(&(total / odds.total()))
    }

    /// The sum of some parts, less the sum of others. No weight may end up negative.
    pub(crate) fn sum(added: &[Self], taken: &[Self]) -> Result<Self> {
        SignedSum::of(added, taken, 0)?.finish()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.scale.is_zero()
    }

    /// The weight, if this is a constant.
    pub(crate) fn as_constant(&self) -> Option<&BigUint> {
        (self.len() == 1 && self.lowest == 0).then_some(&self.scale)
    }

    /// The sum of the weights.
    pub(crate) fn total(&self) -> BigUint {
        &self.scale * &self.terms.total
    }

    /// The gcd of the weights.
    pub(crate) fn content(&self) -> Result<BigUint> {
        budget::spend(cost!(self.len(), prices::gcd(self.terms.weights.width())))?;
        let weights = self.terms.weights.iter();
        Ok(weights.fold(BigUint::ZERO, |it, weight| gcd(&it, &weight.to_big())) * &self.scale)
    }

    pub(crate) fn shifted(mut self, exponent: i128) -> Self {
        self.lowest += exponent;
        self
    }

    pub(crate) fn scaled(&self, factor: &BigUint) -> Result<Self> {
        budget::spend(prices::product(width_of(&self.scale), width_of(factor)))?;
        Self::new(self.lowest, &self.scale * factor, Rc::clone(&self.terms))
    }

    /// The quotient by a divisor of every weight.
    pub(crate) fn divided(self, divisor: &BigUint) -> Result<Self> {
        let widths = prices::product(self.terms.weights.width(), width_of(divisor));
        budget::spend(prices::gcd(width_of(divisor)))?;
        let shared = gcd(&self.scale, divisor);
        let (scale, divisor) = (self.scale / &shared, divisor / &shared);
        if divisor.is_one() {
            return Self::new(self.lowest, scale, self.terms);
        }
        budget::check_memory(cost!(self.terms.weights.bytes(), 2))?;
        budget::spend(cost!(
            self.terms.weights.len(),
            4 * widths + 2 * prices::ALLOCATION
        ))?;
        let terms = Rc::unwrap_or_clone(self.terms);
        let total = terms.total / &divisor;
        let weights = terms.weights.divided(&divisor, &total);
        Self::of(
            self.lowest,
            scale,
            Terms::new(terms.offsets, weights, total),
        )
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        let (long, short) = match self.len() >= other.len() {
            true => (self, other),
            false => (other, self),
        };
        let product = long.scaled(&short.scale)?.shifted(short.lowest);
        if short.len() == 1 || product.is_zero() {
            return Ok(product);
        }
        let terms = long.terms.times(&short.terms)?;
        Self::of(product.lowest, product.scale, terms)
    }

    /// The power of a polynomial whose first and last weights are not zero.
    pub(crate) fn pow(&self, exponent: u64) -> Result<Self> {
        if exponent == 1 {
            return Ok(self.clone());
        }
        let scale = checked_power(&self.scale, exponent)?;
        let lowest = self.lowest * i128::from(exponent);
        if exponent == 0 || self.len() == 1 || self.is_zero() {
            return Ok(Self::constant(scale)?.shifted(lowest));
        }
        let (base, len) = (&*self.terms, self.len() as u64);
        let width = width_for(power_bits(&base.total, exponent));
        // One factor at a time visits each multiset of fewer terms than the exponent.
        let per_pair = Tally::<i128>::steps_per_product(1 << 13, width, 1);
        let by_pairs = cost!(kernel::multiset_count(len + 1, exponent - 1), len, per_pair);
        let span = cost!(base.span());
        if base.offsets.is_some()
            && by_pairs < kernel::power_steps(span, len, &base.total, exponent)
        {
            budget::check_steps(cost!(exponent, exponent, len - 1, len, per_pair) / 4)?;
            return (1..exponent).try_fold(self.clone(), |power, _| power.times(self));
        }
        let mut weights = Weights::scratch(span.saturating_add(1), base.weights.width())?;
        (base.iter()).for_each(|(offset, weight)| weights.add(offset as usize, weight));
        let weights = kernel::power(&weights, exponent)?;
        Self::of(
            lowest,
            scale,
            Terms::new(None, weights, checked_power(&base.total, exponent)?),
        )
    }

    pub(crate) fn add(&mut self, other: &Self) -> Result<()> {
        let is_alike = Rc::ptr_eq(&self.terms, &other.terms) || self.len().max(other.len()) == 1;
        if self.is_zero() {
            *self = other.clone();
        } else if other.is_zero() || (is_alike && self.lowest == other.lowest) {
            budget::spend(cost!(width_of(&other.scale)) + prices::ITEM)?;
            self.scale += &other.scale;
        } else if !self.add_in_place(other)? {
            *self = Self::sum(&[self.clone(), other.clone()], &[])?;
        }
        Ok(())
    }

    /// The terms whose exponents are `wanted`.
    pub(crate) fn restricted(&self, wanted: impl Fn(i128) -> bool) -> Result<Self> {
        let terms = self.terms.iter();
        let kept = Self::from_terms(terms.filter(|term| wanted(self.lowest + term.0)))?;
        Ok(kept.scaled(&self.scale)?.shifted(self.lowest))
    }

    /// The polynomial of 1/x.
    pub(crate) fn mirrored(&self) -> Result<Self> {
        let terms = self.terms.iter().map(|(offset, weight)| (-offset, weight));
        let mirrored = Self::from_terms(terms)?.scaled(&self.scale)?;
        Ok(mirrored.shifted(-self.lowest))
    }

    /// The odds of `origin + stride · exponent`, for a polynomial that is not zero.
    pub(crate) fn into_distribution(self, origin: i128, stride: u64) -> Result<Distribution> {
        let terms = Rc::unwrap_or_clone(self.terms);
        let mut outcomes = List::with_capacity(terms.weights.len() as u64)?;
        for (offset, weight) in terms.iter() {
            let outcome = (self.lowest + offset).saturating_mul(stride.into());
            outcomes.push(match weight.is_zero() {
                true => 0,
                false => checked_outcome(outcome.saturating_add(origin))?,
            })?;
        }
        Distribution::from_table_within(outcomes.into_vec(), terms.weights)
    }

    fn new(lowest: i128, scale: BigUint, terms: Rc<Terms>) -> Result<Self> {
        budget::spend(prices::ALLOCATION)?;
        Ok(Polynomial {
            _held: Held::new(prices::big_bytes(width_of(&scale)) + 2 * size_of::<Self>() as u64)?,
            lowest,
            scale,
            terms,
        })
    }

    /// A lone weight moves into the scale, so the terms of a monomial are always 1.
    fn of(lowest: i128, scale: BigUint, terms: Terms) -> Result<Self> {
        budget::spend(2 * prices::ALLOCATION)?;
        if terms.total.is_zero() || (terms.weights.len() == 1 && !terms.total.is_one()) {
            return Ok(Self::constant(scale * terms.total)?.shifted(lowest));
        }
        Self::new(lowest, scale, Rc::new(terms))
    }

    fn len(&self) -> usize {
        self.terms.weights.len()
    }
}

impl Terms {
    fn new(offsets: Option<List<i128>>, weights: Weights, total: BigUint) -> Self {
        let quotient = OnceCell::new();
        Terms {
            offsets,
            weights,
            total,
            quotient,
        }
    }

    fn offset(&self, row: usize) -> i128 {
        self.offsets.as_ref().map_or(row as i128, |list| list[row])
    }

    fn span(&self) -> i128 {
        self.offset(self.weights.len() - 1)
    }

    fn iter(&self) -> impl Iterator<Item = (i128, Weight<'_>)> + Clone {
        (0..self.weights.len()).map(|row| (self.offset(row), self.weights.at(row)))
    }

    fn shape(&self) -> Shape {
        let bits = self.total.bits().min(cost!(self.weights.width(), 64));
        Shape {
            len: self.weights.len() as u64,
            bits,
        }
    }

    /// The product by a recurrence, by a convolution or term by term, whichever is cheapest.
    fn times(&self, short: &Terms) -> Result<Terms> {
        let total = &self.total * &short.total;
        let (span, width) = (self.span() + short.span(), width_of(&total));
        let pairs = cost!(self.weights.len(), short.weights.len());
        let are_dense = self.offsets.is_none() && short.offsets.is_none();
        let is_worth_a_look = width > 1 && cost!(pairs, width) > QUICK_PRODUCT;
        if is_worth_a_look && self.offsets.is_none() && short.span() < cost!(pairs).into() {
            let to_beat = match are_dense {
                true => kernel::convolution_steps(self.shape(), short.shape()),
                false => cost!(pairs, width + 4),
            };
            let fresh = prices::fresh_memory(cost!(span, width, 8));
            if let Some(quotient) = short.quotient()?
                && quotient.steps(cost!(span), width) < to_beat.saturating_add(fresh)
            {
                return Ok(Terms::new(
                    None,
                    quotient.times(&self.weights, width)?,
                    total,
                ));
            }
        }
        if are_dense {
            return Ok(Terms::new(
                None,
                kernel::convolve(&self.weights, &short.weights)?,
                total,
            ));
        }
        budget::check_steps(cost!(pairs, width))?;
        let mut sum = SignedSum::new([0, span], pairs, &total)?;
        for (offset, weight) in short.iter() {
            sum.add_terms::<false>(offset, self, weight)?;
        }
        sum.into_terms()
    }

    fn quotient(&self) -> Result<Option<&Quotient>> {
        if let Some(known) = self.quotient.get() {
            return Ok(known.as_ref());
        }
        let plain = Quotient::of(self.iter().map(|(offset, weight)| (offset as u64, weight)))?;
        let short = plain.map(|plain| plain.shortened()).transpose()?;
        Ok(self.quotient.get_or_init(|| short).as_ref())
    }
}
