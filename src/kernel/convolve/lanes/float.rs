//! Lanes in vector registers of `f64`.
//!
//! The widest vector multiplier is the one for `f64`, so residues are integers held in `f64`s.
//! Every residue is exact: integers up to 2^53 > 16p are representable, and a fused multiply-add
//! rounds only once. Rounding touches nothing but the estimate of a quotient, and any quotient
//! leaves a residue of the right class.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u64x4};

use super::{LANES, Lanes};

/// The `f64`s within 2^51 of this are exactly the integers, so adding it rounds to an integer.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Added to a natural number below it, this leaves that number in the low 52 bits of the `f64`.
const TWO_TO_52: f64 = (1u64 << 52) as f64;

/// Lanes for one set of instructions, which `S` proves that the processor has.
#[derive(Clone, Copy)]
pub(super) struct Float<S>(pub(super) S);

/// The integer nearest to `a * b`, which is at most 2^51 in size.
#[inline(always)]
fn rounded_product<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
    a.mul_add_precise(b, ROUNDER) - ROUNDER
}

impl<S: Simd> Lanes for Float<S> {
    type Residues = f64x4<S>;
    /// The value, and the value over the prime.
    type Factor = [f64x4<S>; 2];
    /// Minus the prime, and its reciprocal.
    type Modulus = [f64x4<S>; 2];
    type Words = u64x4<S>;

    #[inline(always)]
    fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn modulus(self, prime: u64) -> Self::Modulus {
        [
            self.splat(-(prime as i64)),
            f64x4::splat(self.0, 1.0 / prime as f64),
        ]
    }

    #[inline(always)]
    fn splat(self, value: i64) -> f64x4<S> {
        f64x4::splat(self.0, value as f64)
    }

    #[inline(always)]
    fn splat_from(self, table: &[f64x4<S>], index: usize) -> f64x4<S> {
        f64x4::splat(self.0, table[index / LANES][index % LANES])
    }

    #[inline(always)]
    fn factor(self, value: f64x4<S>, [_, reciprocal]: Self::Modulus) -> Self::Factor {
        [value, value * reciprocal]
    }

    #[inline(always)]
    fn add(self, a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        a - b
    }

    /// `over_prime` is b / p after two roundings of 2^-53 each. As |a·b / p| ≤ t·p < t·2^49 ≤ 2^51,
    /// the quotient q is within 1/2 + t/8 of a·b / p, which bounds the result a·b - q·p.
    ///
    /// The result is exact. `high` is a·b rounded, an integer of at most 2^100, and `low` is what
    /// the rounding lost, an integer of at most 2^47. So `high` - q·p is an integer below 2^50.
    #[inline(always)]
    fn mul(self, a: f64x4<S>, [b, over_prime]: Self::Factor, modulus: Self::Modulus) -> f64x4<S> {
        let high = a * b;
        let low = a.mul_sub_precise(b, high);
        rounded_product(a, over_prime).mul_add_precise(modulus[0], high) + low
    }

    #[inline(always)]
    fn reduce(self, a: f64x4<S>, [minus_prime, reciprocal]: Self::Modulus) -> f64x4<S> {
        rounded_product(a, reciprocal).mul_add_precise(minus_prime, a)
    }

    #[inline(always)]
    fn deinterleave(self, a: f64x4<S>, b: f64x4<S>) -> [f64x4<S>; 2] {
        a.deinterleave(b).into()
    }

    #[inline(always)]
    fn to_residues(self, words: u64x4<S>) -> f64x4<S> {
        f64x4::from_bits(words | TWO_TO_52.to_bits()) - TWO_TO_52
    }

    #[inline(always)]
    fn to_words(self, residues: f64x4<S>) -> u64x4<S> {
        (residues + TWO_TO_52).to_bits() ^ TWO_TO_52.to_bits()
    }

    #[inline(always)]
    fn words(self, words: [u64; LANES]) -> u64x4<S> {
        words.simd_into(self.0)
    }

    #[inline(always)]
    fn to_array(self, words: u64x4<S>) -> [u64; LANES] {
        words.into()
    }

    #[inline(always)]
    fn add_words(self, a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
        a + b
    }

    #[inline(always)]
    fn mul_words(self, a: u64x4<S>, b: u64) -> u64x4<S> {
        // The masks let the compiler use one multiplication of 32 bits.
        let low = u64::from(u32::MAX);
        (a & low) * (u64x4::splat(self.0, b) & low)
    }

    #[inline(always)]
    fn window(self, low: u64x4<S>, high: u64x4<S>, start: u32) -> u64x4<S> {
        low >> start | high << 1 << (63 - start)
    }

    #[inline(always)]
    fn split_words(self, words: u64x4<S>, bits: u32) -> [u64x4<S>; 2] {
        [words & ((1 << bits) - 1), words >> bits]
    }
}
