//! From residues back to weights, by the Chinese remainder theorem.
//!
//! Let M be the product of k primes, and y = x / (M/p) modulo each prime p. Then
//!
//! ```text
//! x = Σ y·(M/p) - q·M,   where q = ⌊Σ y/p⌋
//! ```
//!
//! The fraction that the floor drops is x / M. The plan keeps x below 2^(49k-1) < 0.53·M, so an
//! estimate of Σ y/p that is within 1/4 gives q exactly.
//!
//! Each y is taken from 0 to 2p and split into halves of 25 bits, and each constant into digits
//! of 32 bits. A column of x is then a sum of 2k + 1 ≤ 49 products below 2^57, which fits a word
//! with its carry. The sum is taken modulo a power of two above M, where -M is positive.

use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::One;

use super::lanes::{LANES, Lanes};
use super::primes::{MOST_PRIMES, PRIME_BITS, balanced, inverse_mod, mul_mod, prime};
use crate::num::limbs;

/// Pieces start at multiples of this many bits.
pub(super) const COLUMN_BITS: u64 = 32;

const HALF_BITS: u32 = 25;

/// The binary point of the estimate of Σ y/p, which is below 2k ≤ 48.
const POINT: u32 = 55;

/// The columns that are summed together, in registers.
const BLOCK: usize = 4;

/// The columns that hold M for this many primes.
pub(super) fn columns(primes: usize) -> usize {
    (primes as u64 * PRIME_BITS).div_ceil(COLUMN_BITS) as usize
}

/// The constants for the first k primes.
pub(super) struct Basis {
    /// 1 / (M/p) modulo each p.
    inverses: Vec<u64>,
    /// 2^(25 + 55) / p, rounded down, which is below 2^32.
    reciprocals: Vec<u64>,
    /// By block of columns: the digits of M/p and 2^25·M/p for each p, then those of -M.
    digits: Vec<[u64; BLOCK]>,
}

impl Basis {
    pub(super) fn get(primes: usize) -> &'static Basis {
        static BASES: [OnceLock<Basis>; MOST_PRIMES] = [const { OnceLock::new() }; MOST_PRIMES];
        BASES[primes - 1].get_or_init(|| Basis::new(primes))
    }

    fn new(count: usize) -> Basis {
        let primes = || (0..count).map(prime);
        let product: BigUint = primes().product();
        let blocks = columns(count).div_ceil(BLOCK);
        let negated = (BigUint::one() << ((blocks * BLOCK) as u64 * COLUMN_BITS)) - &product;
        let constants: Vec<_> = primes()
            .flat_map(|p| [&product / p, (&product / p) << HALF_BITS])
            .chain([negated])
            .map(|constant| constant.to_u32_digits())
            .collect();
        let block_of = |digits: &[u32], block: usize| {
            std::array::from_fn(|i| digits.get(block * BLOCK + i).map_or(0, |&d| d.into()))
        };
        let cofactor = |p| (primes().filter(|&q| q != p)).fold(1, |all, q| mul_mod(all, q, p));
        Basis {
            inverses: primes().map(|p| inverse_mod(cofactor(p), p)).collect(),
            reciprocals: primes()
                .map(|p| ((1 << (HALF_BITS + POINT)) / u128::from(p)) as u64)
                .collect(),
            digits: (0..blocks)
                .flat_map(|block| constants.iter().map(move |digits| block_of(digits, block)))
                .collect(),
        }
    }

    /// Appends the y for one prime to `shares`. The `residues` are of `scale`·x and within 1.5p,
    /// for a power of two `scale`.
    pub(super) fn push_shares<L: Lanes>(
        &self,
        lanes: L,
        index: usize,
        residues: &[L::Residues],
        scale: u64,
        shares: &mut Vec<L::Words>,
    ) {
        let p = prime(index);
        let unscale = mul_mod(self.inverses[index], p - (p - 1) / scale, p);
        lanes.vectorized(
            #[inline(always)]
            || {
                let modulus = lanes.modulus(p);
                let unscale = lanes.factor(lanes.splat(balanced(unscale, p)), modulus);
                let p = lanes.splat(p as i64);
                for &residue in residues {
                    shares.push(lanes.to_words(lanes.add(lanes.mul(residue, unscale, modulus), p)));
                }
            },
        )
    }

    /// Adds x to the number whose columns are `sum`. The result must be below 2^(49k).
    /// `halves` has room for 2k + 1 vectors, and `shares[i * step]` is the y of prime i.
    #[inline(always)]
    fn add_to<L: Lanes>(
        &self,
        lanes: L,
        shares: &[L::Words],
        step: usize,
        halves: &mut [L::Words],
        sum: &mut [L::Words],
    ) {
        // Each term of the estimate is short by less than 2^-23, and 1/4 is added.
        let mut estimate = lanes.words([1 << (POINT - 2); LANES]);
        let (pairs, quotient) = halves.as_chunks_mut();
        let reciprocals = &self.reciprocals[..pairs.len()];
        for (index, (pair, &reciprocal)) in pairs.iter_mut().zip(reciprocals).enumerate() {
            *pair = lanes.split_words(shares[index * step], HALF_BITS);
            estimate = lanes.add_words(estimate, lanes.mul_words(pair[1], reciprocal));
        }
        quotient[0] = lanes.split_words(estimate, POINT)[1];

        let mut carry = lanes.words([0; LANES]);
        let mut rest = &self.digits[..];
        for block in sum.as_chunks_mut::<BLOCK>().0 {
            let digits;
            (digits, rest) = rest.split_at(halves.len());
            let mut columns = *block;
            for (&half, digits) in halves.iter().zip(digits) {
                for (column, &digit) in columns.iter_mut().zip(digits) {
                    *column = lanes.add_words(*column, lanes.mul_words(half, digit));
                }
            }
            for (digit, column) in block.iter_mut().zip(columns) {
                [*digit, carry] =
                    lanes.split_words(lanes.add_words(column, carry), COLUMN_BITS as u32);
            }
        }
    }
}

/// The y of every piece of a run of weights: by prime, then by piece, then by group of rows.
pub(super) struct Shares<'a, L: Lanes> {
    pub(super) lanes: L,
    pub(super) primes: usize,
    pub(super) pieces: usize,
    pub(super) piece_bits: u64,
    pub(super) shares: &'a [L::Words],
}

impl<L: Lanes> Shares<'_, L> {
    /// Writes the weights from row `first` on, a multiple of four, into rows of `width` limbs.
    /// Weights before row `overlap` are added to what is there.
    pub(super) fn write_rows(&self, first: usize, overlap: usize, rows: &mut [u64], width: usize) {
        // With few primes the loops are short, and known lengths let the compiler unroll them.
        self.lanes.vectorized(
            #[inline(always)]
            || match (self.primes, self.pieces) {
                (1, 1) => self.write_sized((1, 1), first, overlap, rows, width),
                (2, 1) => self.write_sized((2, 1), first, overlap, rows, width),
                (3, 1) => self.write_sized((3, 1), first, overlap, rows, width),
                sizes => self.write_sized(sizes, first, overlap, rows, width),
            },
        )
    }

    #[inline(always)]
    fn write_sized(
        &self,
        (primes, pieces): (usize, usize),
        first: usize,
        overlap: usize,
        rows: &mut [u64],
        width: usize,
    ) {
        let (lanes, basis) = (self.lanes, Basis::get(primes));
        let per_prime = self.shares.len() / primes;
        let groups = per_prime / pieces;
        let shift = (self.piece_bits / COLUMN_BITS) as usize;
        let span = columns(primes).next_multiple_of(BLOCK);
        let zero = lanes.words([0; LANES]);
        let mut halves = [zero; 2 * MOST_PRIMES + 1];
        let halves = &mut halves[..2 * primes + 1];
        let reach = (pieces - 1) * shift + span;
        let mut sum = vec![zero; reach.max(2 * width)];
        let mut earlier = Vec::new();
        for (group, rows) in (first / LANES..).zip(rows.chunks_mut(LANES * width)) {
            // The earlier pieces reach this one shifted down by 32 bits or more, so the sum stays
            // below 2^(49k).
            sum[..reach].fill(zero);
            for piece in 0..pieces {
                let shares = &self.shares[piece * groups + group..];
                let sum = &mut sum[piece * shift..][..span];
                basis.add_to(lanes, shares, per_prime, halves, sum);
            }
            let overlaps = group * LANES < overlap;
            if overlaps {
                rows.clone_into(&mut earlier);
            }
            for (index, &[low, high]) in sum[..2 * width].as_chunks().0.iter().enumerate() {
                let limbs = lanes.add_words(low, lanes.window(zero, high, 64 - COLUMN_BITS as u32));
                for (lane, limb) in lanes.to_array(limbs).into_iter().enumerate() {
                    // The last group may have fewer than four rows.
                    if let Some(place) = rows.get_mut(lane * width + index) {
                        *place = limb;
                    }
                }
            }
            if overlaps {
                // No row overflows, so no carry crosses into the next.
                limbs::add(rows, &earlier);
            }
        }
    }
}
