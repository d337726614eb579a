//! Arithmetic on rows that wraps round, for sums whose partial results may be negative.

use std::ops::Range;

use num_bigint::BigUint;

use super::Weights;
use crate::Result;
use crate::limits::{budget, cost, prices};
use crate::num::{Weight, limbs, width_of};

impl Weights {
    /// Adds `a * b` to a row, or takes it away if `NEGATED`, dropping what passes the row's end.
    #[inline]
    pub(crate) fn wrapping_add_product<const NEGATED: bool>(
        &mut self,
        index: usize,
        a: Weight<'_>,
        b: Weight<'_>,
    ) {
        let sum = self.row_mut(index);
        if let ([sum], [a, ..], [b, ..]) = (&mut *sum, a.limbs(), b.limbs()) {
            let word = if NEGATED { b.wrapping_neg() } else { *b };
            *sum = sum.wrapping_add(a.wrapping_mul(word));
            return;
        }
        let skipped = b.low_zeros();
        if let Some(sum) = sum.get_mut(skipped..) {
            let (a, b) = (
                limbs::trimmed(a.limbs()),
                limbs::trimmed(&b.limbs()[skipped..]),
            );
            add_product::<NEGATED>(sum, a, b);
        }
    }

    /// [`Self::wrapping_add_product`] of some `rows` of `other`, to the rows from `first` on.
    pub(crate) fn wrapping_add_rows<const NEGATED: bool>(
        &mut self,
        first: usize,
        other: &Weights,
        rows: Range<usize>,
        factor: Weight<'_>,
    ) -> Result<()> {
        if let (1, Some(word)) = (self.width(), factor.to_word()) {
            budget::spend(rows.len() as u64)?;
            let word = if NEGATED { word.wrapping_neg() } else { word };
            for (sum, row) in self.limbs_mut()[first..].iter_mut().zip(rows) {
                *sum = sum.wrapping_add(other.row(row)[0].wrapping_mul(word));
            }
            return Ok(());
        }
        let (width, skipped) = (self.width(), factor.low_zeros().min(self.width()));
        let factor = limbs::trimmed(&factor.limbs()[skipped..]);
        for (sum, row) in self.limbs_mut()[first * width..]
            .chunks_exact_mut(width)
            .zip(rows)
        {
            let row = limbs::trimmed(other.row(row));
            budget::spend(cost!(row.len() + 1, factor.len()) + 6)?;
            add_product::<NEGATED>(&mut sum[skipped..], row, factor);
        }
        Ok(())
    }

    /// [`Self::wrapping_add_rows`] with no factor, for rows that are as wide.
    pub(crate) fn wrapping_add_table(
        &mut self,
        first: usize,
        other: &Weights,
        rows: Range<usize>,
    ) -> Result<()> {
        let width = self.width();
        debug_assert_eq!(width, other.width());
        budget::spend(cost!(rows.len(), prices::sum(width)))?;
        let sums = self.limbs_mut()[first * width..].chunks_exact_mut(width);
        sums.zip(rows)
            .for_each(|(sum, row)| add(sum, other.row(row)));
        Ok(())
    }

    /// The factor that multiplies a row by `numer` and divides it by an odd `denom`.
    pub(crate) fn wrapping_quotient(&self, numer: &BigUint, denom: &BigUint) -> Result<BigUint> {
        budget::spend(cost!(prices::gcd(self.width().max(width_of(denom))), 20))?;
        let modulus = BigUint::from(1u8) << (64 * self.width());
        let inverse = denom.modinv(&modulus).expect("it is odd");
        Ok(inverse * numer % modulus)
    }

    /// A running sum that is multiplied by `factor` after each `block` of rows.
    pub(crate) fn add_up_in_blocks(&mut self, block: usize, factor: Weight<'_>) -> Result<()> {
        let (len, width) = (self.len(), self.width());
        let products = cost!(len / block, prices::product(width, factor.width()));
        budget::spend(cost!(len, prices::sum(width)).saturating_add(products))?;
        for index in 1..len {
            let (earlier, row) = self.split_at_row(index);
            let previous = &earlier[(index - 1) * width..];
            match index % block {
                0 => add_product::<false>(row, previous, factor.limbs()),
                _ => add(row, previous),
            }
        }
        Ok(())
    }

    /// Divides by 1 - x^`step`, which is a running sum, dropping what passes the end of a row.
    pub(crate) fn divide_by_one_minus_x(&mut self, step: usize) {
        for index in step..self.len() {
            let (earlier, row) = self.split_at_row(index);
            add(row, &earlier[(index - step) * row.len()..]);
        }
    }
}

#[inline(always)]
fn add(sum: &mut [u64], addend: &[u64]) {
    let mut carry = 0;
    for (limb, &other) in sum.iter_mut().zip(addend) {
        let wide = u128::from(*limb) + u128::from(other) + carry;
        (*limb, carry) = (wide as u64, wide >> 64);
    }
}

#[inline(always)]
pub(super) fn add_product<const NEGATED: bool>(sum: &mut [u64], a: &[u64], b: &[u64]) {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let combined = |limb: u64, other: u64| match NEGATED {
        true => limb.overflowing_sub(other),
        false => limb.overflowing_add(other),
    };
    for (shift, &word) in short.iter().enumerate().take(sum.len()) {
        let sum = &mut sum[shift..];
        let (low, high) = sum.split_at_mut(long.len().min(sum.len()));
        let mut carry = 0;
        for (limb, &other) in low.iter_mut().zip(long) {
            // The carry joins last, so that the limbs wait for each other as little as they can.
            let product = u128::from(other) * u128::from(word);
            let (partial, first) = combined(*limb, product as u64);
            let (whole, second) = combined(partial, carry);
            (*limb, carry) = (
                whole,
                (product >> 64) as u64 + u64::from(first) + u64::from(second),
            );
        }
        for limb in high {
            let (whole, overflowed) = combined(*limb, carry);
            (*limb, carry) = (whole, overflowed.into());
            if !overflowed {
                break;
            }
        }
    }
}
