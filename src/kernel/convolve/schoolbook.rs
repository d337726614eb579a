//! Products by multiplying every pair of weights.

use crate::kernel::{Shape, Weights};
use crate::limits::cost;
use crate::num::limbs;

/// [`BATCH`] products of a limb and a word of this many bits fit a `u128`, with a limb and a carry.
const SMALL_BITS: u64 = 60;
const BATCH: usize = 6;

/// The predicted steps of [`multiply`]: one for each product of limbs, and a few for each loop.
pub(super) fn steps(a: Shape, b: Shape) -> u64 {
    let [a_width, b_width] = [a, b].map(|side| side.bits.div_ceil(64).max(1));
    let pairs = cost!(a.len, b.len);
    let rows = a.len.saturating_add(b.len);
    let (narrow, wide) = (a_width.min(b_width), a_width.max(b_width));
    let per_pair = match (narrow, wide) {
        (1, 1) => 1,
        _ if a.bits.min(b.bits) <= SMALL_BITS => cost!(wide).saturating_add(4),
        _ => cost!(narrow, wide.saturating_add(3)).saturating_add(4),
    };
    cost!(pairs, per_pair).saturating_add(cost!(rows.saturating_add(15), 5))
}

/// The scratch memory of [`multiply`]: a word or a slice for each row.
pub(super) fn bytes(a: Shape, b: Shape) -> u64 {
    cost!(
        a.len.saturating_add(b.len),
        if a.bits.max(b.bits) <= 64 { 8 } else { 16 }
    )
}

/// Writes the first rows of `a * b` over the zeros in `product`. Each side comes with its bits.
pub(super) fn multiply(a: (&Weights, u64), b: (&Weights, u64), product: &mut Weights) {
    let (narrow, wide) = if a.1 <= b.1 { (a, b) } else { (b, a) };
    match (narrow.1, wide.1) {
        (_, ..=64) => words_by_words(narrow.0, wide.0, product),
        (..=SMALL_BITS, _) => words_by_rows(narrow.0, wide.0, product),
        _ => rows_by_rows(narrow.0, wide.0, product),
    }
}

/// The indices into `a` of the pairs that add up to `row`.
fn pairs_of(row: usize, a_len: usize, b_len: usize) -> std::ops::Range<usize> {
    (row + 1).saturating_sub(b_len)..a_len.min(row + 1)
}

/// Each row is a dot product, summed in registers.
fn words_by_words(a: &Weights, b: &Weights, product: &mut Weights) {
    let a: Vec<_> = a.rows().map(|row| row[0]).collect();
    let b_reversed: Vec<_> = b.rows().rev().map(|row| row[0]).collect();
    let width = product.width();
    for (index, row) in product.limbs_mut().chunks_exact_mut(width).enumerate() {
        let range = pairs_of(index, a.len(), b.len());
        let others = &b_reversed[b.len() - 1 + range.start - index..];
        let pairs = a[range].iter().zip(others);
        if let [word] = row {
            *word = pairs.map(|(a, b)| a * b).sum();
        } else {
            let mut sum = ProductSum::default();
            pairs.for_each(|(&a, &b)| sum.add_product(a, b));
            row.fill_with(|| sum.pop());
        }
    }
}

/// Each row is a sum of multiples of rows, taken a few at a time so that they share a carry.
fn words_by_rows(words: &Weights, wide: &Weights, product: &mut Weights) {
    let words: Vec<_> = words.rows().map(|row| row[0]).collect();
    let lens: Vec<_> = wide.rows().map(|row| limbs::trimmed(row).len()).collect();
    for index in 0..product.len() {
        let sum = product.row_mut(index);
        let (mut terms, mut count, mut longest) = ([(0, &[][..]); BATCH], 0, 0);
        for i in pairs_of(index, words.len(), wide.len()) {
            let (word, len) = (words[i], lens[index - i]);
            if word != 0 && len != 0 {
                terms[count] = (word, wide.row(index - i));
                (count, longest) = (count + 1, longest.max(len));
            }
            if count == terms.len() {
                add_multiples(sum, terms, longest);
                (count, longest) = (0, 0);
            }
        }
        match terms[..count] {
            [a] => add_multiples(sum, [a], longest),
            [a, b] => add_multiples(sum, [a, b], longest),
            [a, b, c] => add_multiples(sum, [a, b, c], longest),
            [a, b, c, d] => add_multiples(sum, [a, b, c, d], longest),
            [a, b, c, d, e] => add_multiples(sum, [a, b, c, d, e], longest),
            _ => {}
        }
    }
}

/// `sum += Σ word · row`, for rows that are zero past `len` limbs.
#[inline]
fn add_multiples<const N: usize>(sum: &mut [u64], terms: [(u64, &[u64]); N], len: usize) {
    let (low, high) = sum.split_at_mut(len);
    let terms = terms.map(|(word, row)| (word, &row[..len]));
    let mut carry = 0;
    for index in 0..len {
        let mut column = u128::from(low[index]);
        for (word, row) in terms {
            column += u128::from(word) * u128::from(row[index]);
        }
        column += u128::from(carry);
        (low[index], carry) = (column as u64, (column >> 64) as u64);
    }
    limbs::add(high, &[carry]);
}

fn rows_by_rows(a: &Weights, b: &Weights, product: &mut Weights) {
    let a: Vec<_> = a.rows().map(limbs::trimmed).collect();
    let b: Vec<_> = b.rows().map(limbs::trimmed).collect();
    for index in 0..product.len() {
        let sum = product.row_mut(index);
        for i in pairs_of(index, a.len(), b.len()) {
            limbs::add_product(sum, a[i], b[index - i]);
        }
    }
}

/// A sum of products of limbs, three limbs wide.
#[derive(Default)]
struct ProductSum {
    low: u128,
    high: u64,
}

impl ProductSum {
    #[inline(always)]
    fn add_product(&mut self, a: u64, b: u64) {
        let (low, overflowed) = self.low.overflowing_add(u128::from(a) * u128::from(b));
        (self.low, self.high) = (low, self.high + u64::from(overflowed));
    }

    /// Removes the lowest limb.
    #[inline(always)]
    fn pop(&mut self) -> u64 {
        let limb = self.low as u64;
        (self.low, self.high) = (self.low >> 64 | u128::from(self.high) << 64, 0);
        limb
    }
}
