//! Adding a fair die, whose weights are all 1: each row is the sum of a window that slides by one.

use crate::kernel::Weights;
use crate::limits::cost;
use crate::num::limbs;

/// Whether `weights`, whose widest has `bits` bits, are all 1.
pub(super) fn is_fair(weights: &Weights, bits: u64) -> bool {
    bits == 1 && weights.rows().all(|row| row[0] == 1)
}

/// The predicted steps of [`multiply`].
pub(super) fn steps(rows: u64, width: usize) -> u64 {
    cost!(rows, width + 4)
}

/// Writes the first rows of `weights` times `sides` ones over the zeros in `product`.
pub(super) fn multiply(weights: &Weights, sides: usize, product: &mut Weights) {
    if product.width() == 1 {
        return multiply_words(weights, sides, product.limbs_mut());
    }
    let used = weights.width().min(product.width());
    let zeros = vec![0; used];
    let row_or_zeros = |index: Option<usize>| match index {
        Some(index) if index < weights.len() => &weights.row(index)[..used],
        _ => &zeros,
    };
    limbs::add(product.row_mut(0), weights.row(0));
    for index in 1..product.len() {
        let entering = row_or_zeros(Some(index));
        let leaving = row_or_zeros(index.checked_sub(sides));
        let (earlier, row) = product.split_at_row(index);
        let previous = &earlier[earlier.len() - row.len()..];
        let mut carry = 0i64;
        let mut next_limb = |previous: u64, change: i128| {
            let sum = i128::from(previous) + change + i128::from(carry);
            carry = (sum >> 64) as i64;
            sum as u64
        };
        for i in 0..used {
            row[i] = next_limb(
                previous[i],
                i128::from(entering[i]) - i128::from(leaving[i]),
            );
        }
        for i in used..row.len() {
            row[i] = next_limb(previous[i], 0);
        }
    }
}

fn multiply_words(weights: &Weights, sides: usize, product: &mut [u64]) {
    let mut sum = 0;
    for (index, word) in product.iter_mut().enumerate() {
        if index >= sides {
            sum -= weights.row(index - sides)[0];
        }
        if index < weights.len() {
            sum += weights.row(index)[0];
        }
        *word = sum;
    }
}
