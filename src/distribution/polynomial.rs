//! Polynomials that count rolls by their score: distributions before their weights are reduced.

use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Distribution, Tally};
use crate::Result;
use crate::error::checked_outcome;
use crate::kernel::{self, Weights};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Accumulator, Weight, checked_power, power_bits, width_for, width_of};

/// Every exponent gets a row while there is a term for one in this many.
const SPARSEST_DENSE: u64 = 4;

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
}

/// An exponent, and two factors of its weight.
type Product<'a> = (i128, Weight<'a>, Weight<'a>);

impl Polynomial {
    pub(crate) fn constant(weight: BigUint) -> Result<Self> {
        Self::dense(0, weight, Weights::from_words(vec![1]), BigUint::one())
    }

    /// The sum of terms in any order.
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
        let products = terms.map(|(exponent, weight)| (exponent, weight, Weight::ONE));
        Self::from_products(ends, len, total.to_big(), products)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.scale.is_zero()
    }

    /// The sum of the weights.
    pub(crate) fn total(&self) -> BigUint {
        &self.scale * &self.terms.total
    }

    pub(crate) fn shifted(mut self, exponent: i128) -> Self {
        self.lowest += exponent;
        self
    }

    pub(crate) fn scaled(&self, factor: &BigUint) -> Result<Self> {
        budget::spend(prices::product(width_of(&self.scale), width_of(factor)))?;
        Self::new(self.lowest, &self.scale * factor, Rc::clone(&self.terms))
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
        let (a, b) = (&*long.terms, &*short.terms);
        let total = &a.total * &b.total;
        if a.offsets.is_none() && b.offsets.is_none() {
            let weights = kernel::convolve(&a.weights, &b.weights)?;
            return Self::dense(product.lowest, product.scale, weights, total);
        }
        let pairs = (b.iter()).flat_map(|(j, v)| a.iter().map(move |(i, w)| (i + j, w, v)));
        let len = cost!(long.len(), short.len());
        let pairs = Self::from_products([0, a.span() + b.span()], len, total, pairs)?;
        Ok(pairs.scaled(&product.scale)?.shifted(product.lowest))
    }

    pub(crate) fn pow(&self, exponent: u64) -> Result<Self> {
        let scale = checked_power(&self.scale, exponent)?;
        let lowest = self.lowest * i128::from(exponent);
        if exponent == 0 || self.len() == 1 {
            return Ok(Self::constant(scale)?.shifted(lowest));
        }
        let (base, len) = (&*self.terms, self.len() as u64);
        let width = width_for(power_bits(&base.total, exponent));
        // One factor at a time visits each multiset of fewer terms than the exponent.
        let per_pair = Tally::<i128>::steps_per_product(usize::MAX, width, 1);
        let by_pairs = cost!(kernel::multiset_count(len + 1, exponent - 1), len, per_pair);
        let span = cost!(base.span());
        if exponent == 1 || by_pairs < kernel::power_steps(span, len, &base.total, exponent) {
            return (1..exponent).try_fold(self.clone(), |power, _| power.times(self));
        }
        let mut weights = Weights::zeros_within(span.saturating_add(1), base.weights.width())?;
        (base.iter()).for_each(|(offset, weight)| weights.add(offset as usize, weight));
        let total = checked_power(&base.total, exponent)?;
        Self::dense(lowest, scale, kernel::power(&weights, exponent)?, total)
    }

    /// Takes time in proportion to the size of `other`, if `self` has the room.
    pub(crate) fn add(&mut self, other: &Self) -> Result<()> {
        let is_alike = Rc::ptr_eq(&self.terms, &other.terms) || self.len().max(other.len()) == 1;
        if self.is_zero() {
            *self = other.clone();
        } else if other.is_zero() || (is_alike && self.lowest == other.lowest) {
            self.scale += &other.scale;
        } else {
            let total = self.total() + other.total();
            let [low, high] = [self.lowest, self.highest()];
            let ends = [low.min(other.lowest), high.max(other.highest())];
            let scales = [&self.scale, &other.scale].map(Accumulator::from);
            let added = other.products(&scales[1]);
            let has_room = ends == [low, high] && self.scale.is_one();
            match Rc::get_mut(&mut self.terms) {
                Some(terms) if has_room && terms.can_grow_to(&total) => {
                    terms.total = total;
                    add_products(&mut terms.weights, low, added)?;
                }
                _ => {
                    let len = (self.len() + other.len()) as u64;
                    let both = self.products(&scales[0]).chain(added);
                    *self = Self::from_products(ends, len, total, both)?;
                }
            }
        }
        Ok(())
    }

    /// The difference, in which no weight may be negative.
    pub(crate) fn minus(self, other: &Self) -> Result<Self> {
        let lowest = self.lowest;
        let (mut terms, scale) = (self.multiplied_out()?, Accumulator::from(&other.scale));
        let mut row = 0;
        for (exponent, a, b) in other.products(&scale).filter(|_| !other.is_zero()) {
            budget::spend(prices::product(a.width(), b.width()) + 3)?;
            while lowest + terms.offset(row) < exponent && !a.is_zero() {
                row += 1;
            }
            terms.weights.wrapping_add_product::<true>(row, a, b);
        }
        terms.total -= other.total();
        Self::of(lowest, BigUint::one(), terms)
    }

    /// The terms whose exponents are `wanted`.
    pub(crate) fn restricted(&self, wanted: impl Fn(i128) -> bool) -> Result<Self> {
        let terms = self.terms.iter();
        let kept = Self::from_terms(terms.filter(|term| wanted(self.lowest + term.0)))?;
        Ok(kept.scaled(&self.scale)?.shifted(self.lowest))
    }

    /// The odds of each exponent, for a polynomial that is not zero.
    pub(crate) fn into_distribution(self) -> Result<Distribution> {
        let terms = Rc::unwrap_or_clone(self.terms);
        let mut outcomes = List::with_capacity(terms.weights.len() as u64)?;
        for (offset, weight) in terms.iter() {
            outcomes.push(match weight.is_zero() {
                true => 0,
                false => checked_outcome(self.lowest + offset)?,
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
        budget::spend(3 * prices::ALLOCATION)?;
        if terms.total.is_zero() || (terms.weights.len() == 1 && !terms.total.is_one()) {
            return Ok(Self::constant(scale * terms.total)?.shifted(lowest));
        }
        Self::new(lowest, scale, Rc::new(terms))
    }

    fn dense(lowest: i128, scale: BigUint, weights: Weights, total: BigUint) -> Result<Self> {
        Self::of(lowest, scale, Terms::new(None, weights, total))
    }

    /// The sum of `len` products, whose exponents reach from `lowest` to `highest`.
    fn from_products<'a>(
        [lowest, highest]: [i128; 2],
        len: u64,
        total: BigUint,
        mut products: impl Iterator<Item = Product<'a>>,
    ) -> Result<Self> {
        budget::check_steps(len)?;
        let span = cost!(highest - lowest);
        if span / SPARSEST_DENSE < len {
            let mut weights = Weights::zeros_within(span + 1, width_of(&total))?;
            add_products(&mut weights, lowest, products)?;
            return Self::dense(lowest, BigUint::one(), weights, total);
        }
        let mut tally = Tally::new(&total);
        products.try_for_each(|(exponent, a, b)| tally.add_product(exponent - lowest, a, b))?;
        let (offsets, weights) = tally.into_table()?;
        let offsets = Some(offsets.into());
        Self::of(lowest, BigUint::one(), Terms::new(offsets, weights, total))
    }

    /// The terms times the scale, in a table that can be written to.
    fn multiplied_out(self) -> Result<Terms> {
        if self.scale.is_one() && !self.terms.weights.is_mirrored() {
            return Ok(Rc::unwrap_or_clone(self.terms));
        }
        let (total, scale) = (self.total(), Accumulator::from(&self.scale));
        let mut weights = Weights::zeros_within(self.len() as u64, width_of(&total))?;
        let rows = (0..).zip(self.products(&scale));
        add_products(&mut weights, 0, rows.map(|(row, (_, a, b))| (row, a, b)))?;
        let offsets = self.terms.offsets.clone();
        Ok(Terms::new(offsets, weights, total))
    }

    fn products<'a>(&'a self, scale: &'a Accumulator) -> impl Iterator<Item = Product<'a>> {
        (self.terms.iter()).map(|(offset, weight)| (self.lowest + offset, weight, scale.weight()))
    }

    fn len(&self) -> usize {
        self.terms.weights.len()
    }

    fn highest(&self) -> i128 {
        self.lowest + self.terms.span()
    }
}

impl Terms {
    fn new(offsets: Option<List<i128>>, weights: Weights, total: BigUint) -> Self {
        Terms {
            offsets,
            weights,
            total,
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

    fn can_grow_to(&self, total: &BigUint) -> bool {
        let is_writable = self.offsets.is_none() && !self.weights.is_mirrored();
        is_writable && width_of(total) <= self.weights.width()
    }
}

fn add_products<'a>(
    weights: &mut Weights,
    lowest: i128,
    mut products: impl Iterator<Item = Product<'a>>,
) -> Result<()> {
    products.try_for_each(|(exponent, a, b)| {
        budget::spend(prices::product(a.width(), b.width()) + 3)?;
        weights.add_product((exponent - lowest) as usize, a, b);
        Ok(())
    })
}
