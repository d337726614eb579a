//! Lanes of ordinary integers, for any processor.

use std::array::from_fn;

use super::{LANES, Lanes};

#[derive(Clone, Copy)]
pub(in crate::kernel::convolve) struct Portable;

#[derive(Clone, Copy)]
pub(in crate::kernel::convolve) struct Modulus {
    prime: i64,
    /// 2^110 / p, rounded down, which is below 2^62.
    reciprocal: i64,
}

#[inline(always)]
fn high_product(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> 64) as i64
}

impl Lanes for Portable {
    type Residues = [i64; LANES];
    type Factor = [i64; LANES];
    type Modulus = Modulus;
    type Words = [u64; LANES];

    fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn modulus(self, prime: u64) -> Modulus {
        Modulus {
            prime: prime as i64,
            reciprocal: ((1 << 110) / u128::from(prime)) as i64,
        }
    }

    #[inline(always)]
    fn splat(self, value: i64) -> [i64; LANES] {
        [value; LANES]
    }

    #[inline(always)]
    fn splat_from(self, table: &[[i64; LANES]], index: usize) -> [i64; LANES] {
        [table.as_flattened()[index]; LANES]
    }

    #[inline(always)]
    fn factor(self, residues: [i64; LANES], _: Modulus) -> [i64; LANES] {
        residues
    }

    #[inline(always)]
    fn add(self, a: [i64; LANES], b: [i64; LANES]) -> [i64; LANES] {
        [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
    }

    #[inline(always)]
    fn sub(self, a: [i64; LANES], b: [i64; LANES]) -> [i64; LANES] {
        [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]]
    }

    /// Barrett's reduction. The product is below 2^100, so its top 62 bits fit a word. Dropping
    /// the other 38 costs the quotient less than 2^38 / p, and rounding the reciprocal less than
    /// t·2^-12. With p > 0.99·2^49, that leaves at most (0.5005 + t/4000)·p.
    #[inline(always)]
    fn mul(self, a: [i64; LANES], b: [i64; LANES], modulus: Modulus) -> [i64; LANES] {
        let lane = |a: i64, b: i64| {
            let product = i128::from(a) * i128::from(b);
            let quotient = (high_product((product >> 38) as i64, modulus.reciprocal) + 128) >> 8;
            (product as i64).wrapping_sub(quotient.wrapping_mul(modulus.prime))
        };
        [
            lane(a[0], b[0]),
            lane(a[1], b[1]),
            lane(a[2], b[2]),
            lane(a[3], b[3]),
        ]
    }

    /// The quotient is within 2^-45 of a / p before it is rounded.
    #[inline(always)]
    fn reduce(self, a: [i64; LANES], modulus: Modulus) -> [i64; LANES] {
        let lane =
            |a| a - ((high_product(a, modulus.reciprocal) + (1 << 45)) >> 46) * modulus.prime;
        [lane(a[0]), lane(a[1]), lane(a[2]), lane(a[3])]
    }

    #[inline(always)]
    fn deinterleave(self, a: [i64; LANES], b: [i64; LANES]) -> [[i64; LANES]; 2] {
        [[a[0], a[2], b[0], b[2]], [a[1], a[3], b[1], b[3]]]
    }

    #[inline(always)]
    fn to_residues(self, words: [u64; LANES]) -> [i64; LANES] {
        words.map(u64::cast_signed)
    }

    #[inline(always)]
    fn to_words(self, residues: [i64; LANES]) -> [u64; LANES] {
        residues.map(i64::cast_unsigned)
    }

    #[inline(always)]
    fn words(self, words: [u64; LANES]) -> [u64; LANES] {
        words
    }

    #[inline(always)]
    fn to_array(self, words: [u64; LANES]) -> [u64; LANES] {
        words
    }

    #[inline(always)]
    fn add_words(self, a: [u64; LANES], b: [u64; LANES]) -> [u64; LANES] {
        [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
    }

    #[inline(always)]
    fn mul_words(self, a: [u64; LANES], b: u64) -> [u64; LANES] {
        // The casts let the compiler use a vector multiplication of 32 bits.
        let lane = |a: u64| u64::from(a as u32) * u64::from(b as u32);
        [lane(a[0]), lane(a[1]), lane(a[2]), lane(a[3])]
    }

    #[inline(always)]
    fn window(self, low: [u64; LANES], high: [u64; LANES], start: u32) -> [u64; LANES] {
        from_fn(|lane| low[lane] >> start | high[lane] << 1 << (63 - start))
    }

    #[inline(always)]
    fn split_words(self, words: [u64; LANES], bits: u32) -> [[u64; LANES]; 2] {
        [
            words.map(|word| word & ((1 << bits) - 1)),
            words.map(|word| word >> bits),
        ]
    }
}
