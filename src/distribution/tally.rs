//! Adding up weights by outcome, when outcomes arrive in any order.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Distribution;
use crate::Result;
use crate::kernel::Weights;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Accumulator, Weight, width_of};

/// A distribution being built. It charges for its own work and memory.
pub(crate) struct Tally<T> {
    rows: BTreeMap<T, usize>,
    weights: Weights,
    tree: Held,
}

impl<T: Ord> Tally<T> {
    /// An empty tally in which no outcome's weight will pass `total`.
    pub(crate) fn new(total: &BigUint) -> Self {
        Tally {
            rows: BTreeMap::new(),
            weights: Weights::zeros(0, width_of(total)),
            tree: Held::default(),
        }
    }

    /// The steps of adding one product of weights to a tally of `len` outcomes.
    pub(crate) fn steps_per_product(len: usize, a_width: usize, b_width: usize) -> u64 {
        prices::product(a_width, b_width).saturating_add(prices::search(len as u64))
    }

    /// Adds `a * b` to the weight of `outcome`.
    pub(crate) fn add_product(&mut self, outcome: T, a: Weight<'_>, b: Weight<'_>) -> Result<()> {
        let len = self.rows.len();
        budget::spend(Self::steps_per_product(len, a.width(), b.width()))?;
        let row = *self.rows.entry(outcome).or_insert(len);
        if row == len {
            // Tree nodes may be half empty.
            self.tree.grow(cost!(2, size_of::<(T, usize)>()))?;
            budget::spend(prices::ALLOCATION)?;
            self.weights.push_zero()?;
        }
        self.weights.add_product(row, a, b);
        Ok(())
    }

    /// Multiplies every weight by `factor`, and makes room for weights up to `total`.
    pub(crate) fn rescale(&mut self, factor: &BigUint, total: &BigUint) -> Result<()> {
        let (len, width) = (self.weights.len(), width_of(total));
        let factor = Accumulator::from(factor);
        if factor.weight() == Weight::ONE && width == self.weights.width() {
            return Ok(());
        }
        budget::spend(cost!(len, self.weights.width(), factor.weight().width()))?;
        let mut scaled = Weights::zeros_within(len as u64, width)?;
        for (index, weight) in self.weights.iter().enumerate() {
            scaled.add_product(index, weight, factor.weight());
        }
        self.weights = scaled;
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn bytes(&self) -> u64 {
        cost!(self.rows.len(), 2 * size_of::<(T, usize)>()) + self.weights.bytes()
    }

    /// The distribution. Some weight must be above zero.
    pub(crate) fn finish(self) -> Result<Distribution<T>> {
        let (outcomes, weights) = self.into_table()?;
        Distribution::from_table_within(outcomes, weights)
    }

    /// The outcomes, ascending, with their weights as they were added up.
    pub(crate) fn into_table(self) -> Result<(Vec<T>, Weights)> {
        Distribution::<T>::check_size(self.rows.len() as u64, self.weights.width())?;
        let weights = self.weights.select(self.rows.values().copied());
        drop(self.weights);
        Ok((self.rows.into_keys().collect(), weights))
    }
}
