//! One interface to machine words and big integers, so that an algorithm is written once.

use std::fmt::Debug;
use std::ops::{AddAssign, SubAssign};

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::num::{Weight, limbs};

/// A natural number. The caller picks a type that holds every value, with [`with_natural`].
pub(crate) trait Natural:
    Clone
    + Debug
    + Ord
    + Send
    + Sync
    + Zero
    + One
    + From<u64>
    + Into<BigUint>
    + for<'a> AddAssign<&'a Self>
    + for<'a> SubAssign<&'a Self>
    + 'static
{
    fn from_weight(weight: Weight<'_>) -> Self;

    fn from_big(value: &BigUint) -> Self;

    /// Writes over a destination that holds zero and is wide enough.
    fn write_limbs(&self, destination: &mut [u64]);

    fn bit_length(&self) -> u64;

    fn times(&self, other: &Self) -> Self;

    /// `self += a * b`.
    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += &a.times(b);
    }
}

macro_rules! machine_word {
    ($word:ty) => {
        impl Natural for $word {
            #[inline]
            fn from_weight(weight: Weight<'_>) -> Self {
                let number = weight.limbs();
                debug_assert!(limbs::bits(number) <= Self::BITS.into());
                let limb = |index| u128::from(number.get(index).copied().unwrap_or(0));
                (limb(1) << 64 | limb(0)) as Self
            }

            fn from_big(value: &BigUint) -> Self {
                value
                    .try_into()
                    .expect("the caller picked a type that holds it")
            }

            #[inline]
            fn write_limbs(&self, destination: &mut [u64]) {
                for (limb, shift) in destination.iter_mut().zip([0, 64]) {
                    *limb = (u128::from(*self) >> shift) as u64;
                }
            }

            #[inline]
            fn bit_length(&self) -> u64 {
                (Self::BITS - self.leading_zeros()).into()
            }

            #[inline]
            fn times(&self, other: &Self) -> Self {
                self * other
            }
        }
    };
}
machine_word!(u64);
machine_word!(u128);

impl Natural for BigUint {
    fn from_weight(weight: Weight<'_>) -> Self {
        weight.to_big()
    }

    fn from_big(value: &BigUint) -> Self {
        value.clone()
    }

    fn write_limbs(&self, destination: &mut [u64]) {
        limbs::write_big(destination, self);
    }

    fn bit_length(&self) -> u64 {
        self.bits()
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }
}

/// Evaluates an expression with `$N` naming the narrowest [`Natural`] that holds `$bits` bits.
macro_rules! with_natural {
    ($bits:expr, $N:ident => $body:expr) => {
        match $bits {
            0..=64 => {
                type $N = u64;
                $body
            }
            65..=128 => {
                type $N = u128;
                $body
            }
            _ => {
                type $N = num_bigint::BigUint;
                $body
            }
        }
    };
}
pub(crate) use with_natural;
