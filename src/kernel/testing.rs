//! Weights for the kernel's tests, and the plain twin of every product.

use num_bigint::BigUint;
use num_traits::One;
use proptest::prelude::*;

use super::Weights;
use crate::num::limbs;

/// What to put in a table. The number is a seed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fill {
    Ones,
    Random(u64),
    /// Zeros and weights of every length.
    Ragged(u64),
    /// A palindrome that stores only its first half.
    Mirrored(u64),
}

pub(super) fn fill() -> impl Strategy<Value = Fill> + Clone {
    prop_oneof![
        Just(Fill::Ones),
        any::<u64>().prop_map(Fill::Random),
        any::<u64>().prop_map(Fill::Ragged),
        any::<u64>().prop_map(Fill::Mirrored),
    ]
}

/// `len` weights of at most `bits` bits.
pub(super) fn weights(len: usize, bits: u64, fill: Fill) -> Weights {
    let ones = (BigUint::one() << bits) - 1u32;
    let mut state = match fill {
        Fill::Ones => return Weights::from_naturals(&vec![ones; len]),
        Fill::Mirrored(seed) => {
            return weights(len.div_ceil(2), bits, Fill::Random(seed)).mirrored(len);
        }
        Fill::Random(seed) | Fill::Ragged(seed) => seed,
    };
    let mut word = || {
        state = state.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(1);
        state ^ state >> 32
    };
    let rows = (0..len).map(|_| {
        let digits: Vec<_> = (0..bits.div_ceil(64)).map(|_| word()).collect();
        let dropped = match fill {
            Fill::Ragged(_) => word() % (bits + bits / 2 + 1),
            _ => 0,
        };
        (limbs::to_big(&digits) & &ones) >> dropped
    });
    Weights::from_naturals(&rows.collect::<Vec<_>>())
}

pub(super) fn numbers(weights: &Weights) -> Vec<BigUint> {
    weights.rows().map(limbs::to_big).collect()
}

pub(super) fn plain_product(a: &[BigUint], b: &[BigUint]) -> Vec<BigUint> {
    let mut product = vec![BigUint::ZERO; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        for (j, b) in b.iter().enumerate() {
            product[i + j] += a * b;
        }
    }
    product
}
