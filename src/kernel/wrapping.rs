//! Arithmetic on rows that wraps round, for sums whose partial results may be negative.

use super::Weights;
use crate::num::{Weight, limbs};

impl Weights {
    /// Adds `a * b` to a row, or takes it away if `NEGATED`, dropping what passes the row's end.
    #[inline]
    pub(crate) fn wrapping_add_product<const NEGATED: bool>(
        &mut self,
        index: usize,
        a: Weight<'_>,
        b: Weight<'_>,
    ) {
        // In two's complement, x - y = !(!x + y).
        let flip = |limb: u64| if NEGATED { !limb } else { limb };
        let (sum, a) = (self.row_mut(index), limbs::trimmed(a.limbs()));
        for (shift, &word) in limbs::trimmed(b.limbs()).iter().enumerate().take(sum.len()) {
            let sum = &mut sum[shift..];
            let (low, high) = sum.split_at_mut(a.len().min(sum.len()));
            let mut carry = 0;
            for (limb, &other) in low.iter_mut().zip(a) {
                let wide = u128::from(other) * u128::from(word) + u128::from(flip(*limb)) + carry;
                (*limb, carry) = (flip(wide as u64), wide >> 64);
            }
            for limb in high {
                if carry == 0 {
                    break;
                }
                let wide = u128::from(flip(*limb)) + carry;
                (*limb, carry) = (flip(wide as u64), wide >> 64);
            }
        }
    }

    /// Divides by 1 - x^`step`, which is a running sum, dropping what passes the end of a row.
    pub(crate) fn divide_by_one_minus_x(&mut self, step: usize) {
        for index in step..self.len() {
            let (earlier, row) = self.split_at_row(index);
            let previous = &earlier[(index - step) * row.len()..];
            let mut carry = 0;
            for (limb, &other) in row.iter_mut().zip(previous) {
                let wide = u128::from(*limb) + u128::from(other) + carry;
                (*limb, carry) = (wide as u64, wide >> 64);
            }
        }
    }
}
