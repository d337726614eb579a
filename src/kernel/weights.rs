//! A vector of natural numbers in one allocation.

use std::hash::{Hash, Hasher};

use num_bigint::BigUint;

use super::{Natural, pages};
use crate::Result;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Denominator, Weight, gcd, gcd_of_words, limbs, width_for, width_of};

/// Rows of `width` limbs each. A palindrome may store only its first half. The memory counts
/// against the limits until it is dropped.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    limbs: Vec<u64>,
    width: usize,
    len: usize,
    mirrored: bool,
    held: Held,
}

/// The size of a vector of weights, for predicting costs before it exists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) len: u64,
    /// An upper bound on the bits of any weight.
    pub(crate) bits: u64,
}

impl Weights {
    /// `len` zeros, for a size that is already known to fit.
    pub(crate) fn zeros(len: usize, width: usize) -> Weights {
        Weights::from_limbs(pages::zeros(len * width), width)
    }

    /// `len` zeros, charged to the budget.
    pub(crate) fn zeros_within(len: u64, width: usize) -> Result<Weights> {
        budget::check_memory(cost!(len, width, 8))?;
        budget::spend(prices::fresh_memory(cost!(len, width, 8)))?;
        Ok(Weights::zeros(len as usize, width))
    }

    /// [`Self::zeros_within`] for one of many passing tables, which reuse each other's pages
    /// unless they are huge.
    pub(crate) fn scratch(len: u64, width: usize) -> Result<Weights> {
        let bytes = cost!(len, width, 8);
        budget::check_memory(bytes)?;
        budget::spend(prices::reused_memory(bytes))?;
        Ok(Weights::zeros(len as usize, width))
    }

    pub(super) fn from_limbs(limbs: Vec<u64>, width: usize) -> Weights {
        debug_assert!(limbs.len().is_multiple_of(width));
        Weights {
            len: limbs.len() / width,
            held: Held::allocated(cost!(limbs.capacity(), 8)),
            limbs,
            width,
            mirrored: false,
        }
    }

    pub(crate) fn from_words(words: Vec<u64>) -> Weights {
        Weights::from_limbs(words, 1)
    }

    /// The words that [`Self::from_words`] was given.
    pub(crate) fn words(&self) -> &[u64] {
        debug_assert!(self.width == 1 && !self.mirrored);
        &self.limbs
    }

    pub(crate) fn from_naturals<N: Natural>(values: &[N]) -> Weights {
        let bits = values.iter().map(N::bit_length).max().unwrap_or(0);
        let mut weights = Weights::zeros(values.len(), width_for(bits));
        for (index, value) in values.iter().enumerate() {
            value.write_limbs(weights.row_mut(index));
        }
        weights
    }

    /// Reads `self` as the first half, middle included, of a palindrome of `len` rows.
    pub(crate) fn mirrored(self, len: usize) -> Weights {
        debug_assert_eq!(self.len, len.div_ceil(2));
        Weights {
            len,
            mirrored: true,
            ..self
        }
    }

    /// Whether only half is stored, so that no row can be written.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn bytes(&self) -> u64 {
        cost!(self.limbs.len(), 8)
    }

    pub(crate) fn shape(&self) -> Shape {
        // The highest limb in use, and the union of its bits in every row.
        let (mut top, mut union) = (0, 0);
        if self.width == 1 {
            union = self.limbs.iter().fold(0, |union, limb| union | limb);
        } else {
            for row in self.limbs.chunks_exact(self.width) {
                match limbs::trimmed(&row[top + 1..]).len() {
                    0 => union |= row[top],
                    higher => (top, union) = (top + higher, row[top + higher]),
                }
            }
        }
        Shape {
            len: self.len as u64,
            bits: 64 * top as u64 + limbs::bits(&[union]),
        }
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> &[u64] {
        let stored = if self.mirrored {
            index.min(self.len - 1 - index)
        } else {
            index
        };
        &self.limbs[stored * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, index: usize) -> &mut [u64] {
        debug_assert!(!self.mirrored);
        &mut self.limbs[index * self.width..][..self.width]
    }

    /// The limbs of every row.
    pub(super) fn limbs(&self) -> &[u64] {
        debug_assert!(!self.mirrored);
        &self.limbs
    }

    /// The limbs of every row, to write.
    pub(super) fn limbs_mut(&mut self) -> &mut [u64] {
        debug_assert!(!self.mirrored);
        &mut self.limbs
    }

    /// The limbs of all rows before `index`, and that row to write.
    #[inline]
    pub(super) fn split_at_row(&mut self, index: usize) -> (&[u64], &mut [u64]) {
        debug_assert!(!self.mirrored);
        let (earlier, rest) = self.limbs.split_at_mut(index * self.width);
        (earlier, &mut rest[..self.width])
    }

    pub(super) fn rows(
        &self,
    ) -> impl DoubleEndedIterator<Item = &[u64]> + ExactSizeIterator + Clone {
        (0..self.len).map(|index| self.row(index))
    }

    pub(crate) fn get(&self, index: usize) -> BigUint {
        limbs::to_big(self.row(index))
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Weight<'_> {
        Weight::from_limbs(self.row(index))
    }

    pub(crate) fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Weight<'_>> + ExactSizeIterator + Clone {
        (0..self.len).map(|index| self.at(index))
    }

    /// Writes over a row that holds zero.
    pub(crate) fn set(&mut self, index: usize, value: &BigUint) {
        limbs::write_big(self.row_mut(index), value);
    }

    /// Adds to a row, which must be wide enough for the sum.
    #[inline]
    pub(crate) fn add(&mut self, index: usize, addend: Weight<'_>) {
        limbs::add(self.row_mut(index), addend.limbs());
    }

    /// Adds `a * b` to a row, which must be wide enough for the sum.
    #[inline]
    pub(crate) fn add_product(&mut self, index: usize, a: Weight<'_>, b: Weight<'_>) {
        limbs::add_product(self.row_mut(index), a.limbs(), b.limbs());
    }

    /// Adds `factor` times each row of `other`, which is as wide, to the rows from `first` on. No
    /// row may overflow, so this is one product of all the limbs at once.
    pub(crate) fn add_multiple(&mut self, first: usize, other: &Weights, factor: Weight<'_>) {
        debug_assert!(!self.mirrored && !other.mirrored && self.width == other.width);
        let sums = &mut self.limbs[first * self.width..];
        limbs::add_product(sums, &other.limbs, factor.limbs());
    }

    /// Keeps the first `len` rows, and the memory of the others.
    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        debug_assert!(!self.mirrored && len <= self.len);
        self.limbs.truncate(len * self.width);
        self.len = len;
    }

    /// Appends a zero, charged to the budget.
    #[inline]
    pub(crate) fn push_zero(&mut self) -> Result<()> {
        debug_assert!(!self.mirrored);
        if self.limbs.capacity() - self.limbs.len() < self.width {
            let more = (self.len / 4 + 4) * self.width;
            self.held.grow_block(cost!(more, 8))?;
            self.limbs.reserve_exact(more);
        }
        match self.width {
            1 => self.limbs.push(0),
            width => self.limbs.resize(self.limbs.len() + width, 0),
        }
        self.len += 1;
        Ok(())
    }

    /// Appends a number that fits a row, charged to the budget.
    #[inline]
    pub(crate) fn push(&mut self, value: &impl Natural) -> Result<()> {
        self.push_zero()?;
        let start = self.limbs.len() - self.width;
        value.write_limbs(&mut self.limbs[start..]);
        Ok(())
    }

    pub(crate) fn total(&self) -> BigUint {
        self.sum_at(0..self.len)
    }

    pub(crate) fn sum_at(&self, indices: impl IntoIterator<Item = usize>) -> BigUint {
        if self.width == 1 {
            return indices
                .into_iter()
                .map(|index| u128::from(self.row(index)[0]))
                .sum::<u128>()
                .into();
        }
        let mut sum = vec![0; self.width + 1];
        for index in indices {
            limbs::add(&mut sum, self.row(index));
        }
        limbs::to_big(&sum)
    }

    /// The rows at `indices`, in that order.
    pub(crate) fn select(&self, indices: impl ExactSizeIterator<Item = usize>) -> Weights {
        let mut limbs = Vec::with_capacity(indices.len() * self.width);
        for index in indices {
            limbs.extend_from_slice(self.row(index));
        }
        Weights::from_limbs(limbs, self.width)
    }

    /// Adds up the rows that share a label, in `width` limbs. `labelled` pairs a label with the
    /// index of its row. The labels come back ascending and distinct.
    pub(crate) fn merged_by<L: Ord>(
        &self,
        mut labelled: Vec<(L, usize)>,
        width: usize,
    ) -> (Vec<L>, Weights) {
        labelled.sort_by(|a, b| a.0.cmp(&b.0));
        let len = labelled.chunk_by(|a, b| a.0 == b.0).count();
        let (mut labels, mut sums) = (Vec::with_capacity(len), Weights::zeros(len, width));
        for (label, index) in labelled {
            if labels.last() != Some(&label) {
                labels.push(label);
            }
            limbs::add(sums.row_mut(labels.len() - 1), self.row(index));
        }
        (labels, sums)
    }

    /// Drops the rows that are zero, in place.
    pub(crate) fn remove_zeros(&mut self) {
        self.len = self.rows().filter(|row| !limbs::is_zero(row)).count();
        let mut kept = 0;
        for start in (0..self.limbs.len()).step_by(self.width) {
            let row = start..start + self.width;
            if !limbs::is_zero(&self.limbs[row.clone()]) {
                self.limbs.copy_within(row, kept);
                kept += self.width;
            }
        }
        self.limbs.truncate(kept);
        self.limbs.shrink_to_fit();
        self.held = Held::allocated(self.bytes());
    }

    /// The gcd of the weights. It divides their total, whose known factors give a quick start.
    pub(crate) fn common_factor(&self, total: &Denominator) -> BigUint {
        if self.width == 1 {
            return gcd_of_words(self.limbs.iter().copied()).into();
        }
        let mut weights = self.iter().filter(|weight| !weight.is_zero());
        let first = weights.next().map_or(BigUint::ZERO, Weight::to_big);
        let mut common = total.value() / total.reduce(first).1;
        // Neighbours tend to share factors that the far end lacks.
        for weight in weights.rev() {
            if common == BigUint::ONE {
                break;
            }
            common = gcd(&common, &weight.to_big());
        }
        common
    }

    /// Divides every weight by a common factor, which leaves them adding up to `total`.
    pub(crate) fn divided(mut self, common: &BigUint, total: &BigUint) -> Weights {
        if let (1, Ok(common)) = (self.width, u64::try_from(common)) {
            self.limbs.iter_mut().for_each(|word| *word /= common);
            return self;
        }
        let mut quotients = Weights::zeros(self.len, width_of(total).min(self.width));
        for index in 0..self.len {
            quotients.set(index, &(self.get(index) / common));
        }
        quotients
    }

    pub(crate) fn is_palindrome(&self) -> bool {
        self.mirrored
            || self
                .rows()
                .take(self.len / 2)
                .eq(self.rows().rev().take(self.len / 2))
    }
}

/// Equality is of the numbers, however they are stored.
impl PartialEq for Weights {
    fn eq(&self, other: &Weights) -> bool {
        self.rows()
            .map(limbs::trimmed)
            .eq(other.rows().map(limbs::trimmed))
    }
}

impl Eq for Weights {}

impl Hash for Weights {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rows().for_each(|row| limbs::trimmed(row).hash(state));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::kernel::testing::{fill, numbers, weights};
    use crate::num::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_shape_has_the_bits_of_the_widest_row(len in 1usize..9, bits in 0u64..300, fill in fill()) {
            let weights = weights(len, bits, fill);
            let widest = numbers(&weights).iter().map(|row| row.bits()).max();
            prop_assert_eq!(Some(weights.shape().bits), widest);
        }
    }
}
