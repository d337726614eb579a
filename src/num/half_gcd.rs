//! Shortening two long numbers, with their gcd unchanged, in a few products' time.
//!
//! The first quotients of Euclid's algorithm depend on the leading bits alone, so they are found
//! by recursion on those and applied all at once, as a matrix. Every such matrix has determinant
//! ±1, so a wrong quotient costs time and cannot change the gcd.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// Leading bits kept beyond those that the quotients need.
const GUARD_BITS: u64 = 8;
/// So many bits are removed with machine words alone.
const WORD_BITS: u64 = 58;

/// Each row gives one of the shorter numbers in terms of the two longer.
type Matrix = [[BigInt; 2]; 2];

/// Two numbers of about two thirds the length with the same gcd, the larger first.
pub(super) fn shortened([large, small]: [BigUint; 2]) -> [BigUint; 2] {
    let bits = large.bits() / 3;
    let mut pair = [large.into(), small.into()];
    remove(&mut pair, bits, None);
    pair.map(|number| number.into_parts().1)
}

/// Runs Euclid's algorithm until a remainder is half as long as `modulus`. Returns that remainder,
/// and the multiple of `residue` that it is congruent to.
pub(crate) fn half_euclid(modulus: BigInt, residue: BigInt) -> (BigInt, BigInt) {
    let bits = modulus.bits() / 2;
    let mut pair = [modulus, residue];
    let mut matrix = [[1, 0], [0, 1]].map(|row| row.map(BigInt::from));
    remove(&mut pair, bits, Some(&mut matrix));
    let ([_, remainder], [_, [_, multiple]]) = (pair, matrix);
    (remainder, multiple)
}

/// Makes the smaller of `pair` about `bits` shorter than the larger was, and applies the same
/// steps to `matrix`.
fn remove(pair: &mut [BigInt; 2], bits: u64, mut matrix: Option<&mut Matrix>) {
    let goal = pair[0].bits().saturating_sub(bits);
    let most = if matrix.is_some() {
        bits.div_ceil(2).max(WORD_BITS)
    } else {
        bits
    };
    let mut is_stuck = false;
    while pair[1].bits() > goal {
        let (before, gap) = (pair[0].bits(), pair[0].bits() - pair[1].bits());
        let part = (before - goal).min(most);
        let mut steps = if is_stuck || gap + GUARD_BITS >= part {
            [[0.into(), 1.into()], [1.into(), -(&pair[0] / &pair[1])]]
        } else {
            let shift = before.saturating_sub(2 * part + GUARD_BITS);
            leading_steps(pair.each_ref().map(|number| number >> shift), part)
        };
        *pair = steps.each_ref().map(|[a, b]| a * &pair[0] + b * &pair[1]);
        for (number, row) in pair.iter_mut().zip(&mut steps) {
            if number.sign() == Sign::Minus {
                *number = -&*number;
                *row = row.each_ref().map(|entry| -entry);
            }
        }
        if pair[0] < pair[1] {
            pair.swap(0, 1);
            steps.swap(0, 1);
        }
        is_stuck = pair[0].bits() >= before;
        if let Some(old) = matrix.as_deref_mut() {
            *old = steps.map(|[a, b]| [0, 1].map(|i| &a * &old[0][i] + &b * &old[1][i]));
        }
    }
}

fn leading_steps(mut pair: [BigInt; 2], bits: u64) -> Matrix {
    let mut rows = [[1i128, 0], [0, 1]];
    if let [Some(mut large), Some(mut small)] = pair.each_ref().map(BigInt::to_i128) {
        let goal = large >> bits.min(127);
        while small > goal && !small.is_zero() {
            let (quotient, rest) = large.div_rem(&small);
            (large, small) = (small, rest);
            rows = [rows[1], [0, 1].map(|i| rows[0][i] - quotient * rows[1][i])];
        }
        return rows.map(|row| row.map(BigInt::from));
    }
    let mut matrix = rows.map(|row| row.map(BigInt::from));
    remove(&mut pair, bits, Some(&mut matrix));
    matrix
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{big, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_pair_is_shorter_and_keeps_its_gcd(a in big(40), b in big(40), common in big(9)) {
            let (a, b) = (a * &common, b * &common);
            let (large, small) = if a >= b { (a, b) } else { (b, a) };
            let [c, d] = shortened([large.clone(), small.clone()]);
            prop_assert_eq!(c.gcd(&d), large.gcd(&small));
            prop_assert!(c >= d && d.bits() <= large.bits() - large.bits() / 3);
        }
    }
}
