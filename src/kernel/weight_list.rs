//! Positive numbers of any lengths in one allocation, named by their indices.

use num_bigint::BigUint;

use crate::Result;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Weight, limbs, width_of};

/// It charges for its own products and memory.
pub(crate) struct WeightList {
    /// No number has leading zeros.
    limbs: Vec<u64>,
    /// Where each number starts, and where the last ends.
    bounds: List<usize>,
    held: Held,
}

impl WeightList {
    /// The index of the number 1, with which every list starts.
    pub(crate) const ONE: usize = 0;

    pub(crate) fn new() -> Self {
        WeightList {
            limbs: vec![1],
            bounds: vec![0, 1].into(),
            held: Held::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Weight<'_> {
        Weight::from_limbs(&self.limbs[self.bounds[index]..self.bounds[index + 1]])
    }

    /// Leaves only [`Self::ONE`].
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.limbs.truncate(1);
        self.bounds.truncate(2);
    }

    #[inline]
    pub(crate) fn push(&mut self, weight: Weight<'_>) -> Result<usize> {
        self.reserve(weight.width())?;
        self.limbs.extend_from_slice(limbs::trimmed(weight.limbs()));
        self.close()
    }

    pub(crate) fn push_big(&mut self, number: &BigUint) -> Result<usize> {
        self.reserve(width_of(number))?;
        self.limbs.extend(number.iter_u64_digits());
        self.close()
    }

    /// The index of the product of two of the numbers, which is appended unless it is one of them.
    #[inline]
    pub(crate) fn product(&mut self, a: usize, b: usize) -> Result<usize> {
        match (self.at(a).limbs(), self.at(b).limbs()) {
            ([1], _) => return Ok(b),
            (_, [1]) => return Ok(a),
            _ => {}
        }
        let [a, b] = [a, b].map(|index| self.bounds[index]..self.bounds[index + 1]);
        let (start, width) = (self.limbs.len(), a.len() + b.len());
        budget::spend(prices::product(a.len(), b.len()).saturating_add(prices::ITEM))?;
        self.reserve(width)?;
        self.limbs.resize(start + width, 0);
        let (earlier, product) = self.limbs.split_at_mut(start);
        limbs::add_product(product, &earlier[a], &earlier[b]);
        self.limbs.pop_if(|top| *top == 0);
        self.close()
    }

    #[inline]
    fn reserve(&mut self, width: usize) -> Result<()> {
        if self.limbs.capacity() - self.limbs.len() < width {
            let more = width + self.limbs.len() / 4 + 16;
            let added = self.limbs.len() + more - self.limbs.capacity();
            self.held.grow_block(cost!(added, 8))?;
            self.limbs.reserve_exact(more);
        }
        Ok(())
    }

    #[inline]
    fn close(&mut self) -> Result<usize> {
        self.bounds.push(self.limbs.len())?;
        Ok(self.len() - 1)
    }
}
