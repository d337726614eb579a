//! Arithmetic modulo a prime on four residues at once, written once for each kind of processor.
//!
//! A residue is any integer of its class, of either sign. Sums are not reduced, so each caller
//! shows that its values keep to the bounds below, where p is the prime and 2^48 < p < 2^49:
//!
//! | Operation | Needs | Gives |
//! |---|---|---|
//! | `add`, `sub` | a result of at most 16p in size | the exact result |
//! | `reduce(a)` | \|a\| ≤ 16p | at most 0.501p |
//! | `mul(a, b)` | \|a·b\| ≤ t·p², with t ≤ 4 | at most (0.501 + t/8)·p |
//!
//! So a product of two *factors*, which are residues of at most 0.54p, is again a factor.

#[cfg(target_arch = "x86_64")]
mod float;
mod portable;

pub(super) use portable::Portable;

pub(super) const LANES: usize = 4;

/// A value of this type proves that the processor has the instructions that it uses.
///
/// Code that calls these methods is fast only when it is inlined into [`Lanes::vectorized`].
/// That is why it is marked `#[inline(always)]` and loops with `for`, not with closures.
pub(super) trait Lanes: Copy + Send + Sync {
    type Residues: Copy + Send + Sync;
    /// Residues made ready to multiply by.
    type Factor: Copy + Send + Sync;
    type Modulus: Copy + Send + Sync;
    /// Four `u64`s.
    type Words: Copy + Send + Sync;

    /// Runs `work`, compiled for this processor.
    fn vectorized<R>(self, work: impl FnOnce() -> R) -> R;

    fn modulus(self, prime: u64) -> Self::Modulus;

    /// Four copies of a value of at most 2^53 in size.
    fn splat(self, value: i64) -> Self::Residues;

    /// Four copies of one lane of a table.
    fn splat_from(self, table: &[Self::Residues], index: usize) -> Self::Residues;

    fn factor(self, residues: Self::Residues, modulus: Self::Modulus) -> Self::Factor;

    fn add(self, a: Self::Residues, b: Self::Residues) -> Self::Residues;

    fn sub(self, a: Self::Residues, b: Self::Residues) -> Self::Residues;

    fn mul(self, a: Self::Residues, b: Self::Factor, modulus: Self::Modulus) -> Self::Residues;

    fn reduce(self, a: Self::Residues, modulus: Self::Modulus) -> Self::Residues;

    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [Self::Residues; LANES]) -> [Self::Residues; LANES] {
        let (ab, cd) = (self.deinterleave(a, b), self.deinterleave(c, d));
        let [first, third] = self.deinterleave(ab[0], cd[0]);
        let [second, fourth] = self.deinterleave(ab[1], cd[1]);
        [first, second, third, fourth]
    }

    /// The even lanes of `a` then `b`, and their odd lanes.
    fn deinterleave(self, a: Self::Residues, b: Self::Residues) -> [Self::Residues; 2];

    /// Converts words below 2^52.
    fn to_residues(self, words: Self::Words) -> Self::Residues;

    /// Converts residues from 0 to 2^52 - 1.
    fn to_words(self, residues: Self::Residues) -> Self::Words;

    fn words(self, words: [u64; LANES]) -> Self::Words;

    fn to_array(self, words: Self::Words) -> [u64; LANES];

    fn add_words(self, a: Self::Words, b: Self::Words) -> Self::Words;

    /// The product of words below 2^32.
    fn mul_words(self, a: Self::Words, b: u64) -> Self::Words;

    /// The 64 bits of `low + 2^64·high` from bit `start` on, which is below 64.
    fn window(self, low: Self::Words, high: Self::Words, start: u32) -> Self::Words;

    /// The low `bits` bits, and the rest.
    fn split_words(self, words: Self::Words, bits: u32) -> [Self::Words; 2];
}

/// This processor's lanes with AVX-512, and with AVX2.
///
/// AVX-512 serves for its 32 registers. Vectors of eight lanes measured no faster than these.
#[cfg(target_arch = "x86_64")]
pub(super) fn detect() -> (Option<impl Lanes>, Option<impl Lanes>) {
    let level = fearless_simd::Level::new();
    (
        level.as_avx512().map(float::Float),
        level.as_avx2().map(float::Float),
    )
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn detect() -> (Option<impl Lanes>, Option<impl Lanes>) {
    (None::<Portable>, None::<Portable>)
}

/// Evaluates an expression with `$lanes` naming the fastest [`Lanes`] of this processor. In a
/// debug build that is the portable kind, by nine times, as nothing else is inlined well.
macro_rules! with_fastest_lanes {
    ($lanes:ident => $body:expr) => {
        match $crate::kernel::convolve::lanes::detect() {
            (Some($lanes), _) if !cfg!(debug_assertions) => $body,
            (_, Some($lanes)) if !cfg!(debug_assertions) => $body,
            _ => {
                let $lanes = $crate::kernel::convolve::lanes::Portable;
                $body
            }
        }
    };
}
pub(super) use with_fastest_lanes;

/// Runs a statement with `$lanes` naming each kind of [`Lanes`] that this processor has.
#[cfg(test)]
macro_rules! with_all_lanes {
    ($lanes:ident => $body:expr) => {{
        let $lanes = $crate::kernel::convolve::lanes::Portable;
        $body;
        let (newer, older) = $crate::kernel::convolve::lanes::detect();
        if let Some($lanes) = newer {
            $body;
        }
        if let Some($lanes) = older {
            $body;
        }
    }};
}
#[cfg(test)]
pub(super) use with_all_lanes;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::primes::{MOST_PRIMES, prime};
    use super::*;
    use crate::num::testing::seeded;

    /// Reads a residue of less than 4p in size.
    fn read<L: Lanes>(lanes: L, residues: L::Residues) -> i128 {
        let positive = lanes.add(residues, lanes.splat(1 << 51));
        i128::from(lanes.to_array(lanes.to_words(positive))[0]) - (1 << 51)
    }

    /// A numerator over 2^53 from -1 to 1, often at an end.
    fn share() -> impl Strategy<Value = i128> {
        let one = 1i128 << 53;
        prop_oneof![-one..=one, one - 999..=one, -one..=999 - one, -99i128..99]
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn products_keep_their_class_and_their_bound(
            index in 0..MOST_PRIMES,
            quarters in prop::sample::select(vec![(8, 8), (16, 4), (32, 2), (64, 1), (2, 2)]),
            a in share(),
            b in share(),
        ) {
            let p = i128::from(prime(index));
            let scaled = |share: i128, quarters: i128| share * p * quarters / (4 << 53);
            let (a, b) = (scaled(a, quarters.0), scaled(b, quarters.1));
            with_all_lanes!(lanes => {
                let modulus = lanes.modulus(prime(index));
                let factor = lanes.factor(lanes.splat(b as i64), modulus);
                let product = read(lanes, lanes.mul(lanes.splat(a as i64), factor, modulus));
                prop_assert_eq!((a * b - product) % p, 0);
                prop_assert!(product.abs() <= p * 501 / 1000 + (a * b).abs() / (8 * p));

                let reduced = read(lanes, lanes.reduce(lanes.splat(a as i64), modulus));
                prop_assert_eq!((a - reduced) % p, 0);
                prop_assert!(reduced.abs() <= p * 501 / 1000);
            });
        }
    }
}
