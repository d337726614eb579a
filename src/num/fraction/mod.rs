//! Exact numbers.

mod common;
mod ops;
mod text;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use num_bigint::{BigInt, BigUint, Sign};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::error::shortened;
use crate::num::{Denominator, gcd};
use crate::{Error, Result};

pub(crate) use common::CommonDenominator;

/// An exact rational number, always in lowest terms.
///
/// It prints as `13/18`, or as a decimal when given a precision, with halves rounded away from
/// zero. It parses from either form. The right side of an operator is anything that converts
/// into a `Fraction`, and the left side may be an `i64`. Dividing by zero panics;
/// [`checked_div`](Self::checked_div) does not.
///
/// ```
/// use dice::Fraction;
///
/// let chance = Fraction::new(26, 36)?;
/// assert_eq!(chance.to_string(), "13/18");
/// assert_eq!(format!("{chance:.4}"), "0.7222");
/// assert_eq!(format!("{:.1}%", &chance * 100), "72.2%");
/// assert_eq!(1 - &chance, "5/18".parse()?);
/// assert!(chance < "0.95".parse()?);
/// assert_eq!((chance.numer(), chance.denom()), (13.into(), 18.into()));
/// assert_eq!(chance.to_f64(), 13.0 / 18.0);
/// # Ok::<(), dice::Error>(())
/// ```
// `BigRational` compares and hashes by recursing once per continued-fraction term, which
// overflows the stack on the probabilities of large pools. So neither is derived.
#[derive(Clone, Default)]
pub struct Fraction(BigRational);

impl Fraction {
    /// `numer / denom`, reduced. See [`Fraction`] for an example.
    ///
    /// # Errors
    ///
    /// If `denom` is zero.
    pub fn new(numer: impl Into<BigInt>, denom: impl Into<BigInt>) -> Result<Fraction> {
        let (numer, denom) = (numer.into(), denom.into());
        if denom.is_zero() {
            return Err(Error::invalid_input(format!(
                "the fraction {}/0 has a denominator of zero",
                shortened(numer)
            )));
        }
        let (sign, denom) = denom.into_parts();
        Ok(Fraction::reduced(
            if sign == Sign::Minus { -numer } else { numer },
            denom,
        ))
    }

    /// The numerator, which carries the sign. See [`Fraction`] for an example.
    pub fn numer(&self) -> BigInt {
        self.0.numer().clone()
    }

    /// The denominator, which is positive. See [`Fraction`] for an example.
    pub fn denom(&self) -> BigInt {
        self.0.denom().clone()
    }

    /// The nearest `f64`: zero or infinite when out of its range. See [`Fraction`] for an example.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    /// The square root, even where the fraction itself is outside the range of an `f64`.
    pub(crate) fn square_root(&self) -> f64 {
        let (numer, denom) = self.parts();
        let twos = (numer.bits() as i64 - denom.bits() as i64) / 2;
        let [up, down] = [-twos, twos].map(|twos| 2 * twos.max(0));
        let root = Fraction::from_coprime(numer << up, denom << down)
            .to_f64()
            .sqrt();
        let twos = twos.clamp(-2000, 2000) as i32;
        root * 2f64.powi(twos / 2) * 2f64.powi(twos - twos / 2)
    }

    /// `numer / denom` for a positive `denom`.
    pub(crate) fn reduced(numer: impl Into<BigInt>, denom: BigUint) -> Fraction {
        let (sign, numer) = numer.into().into_parts();
        let common = gcd(&numer, &denom);
        Fraction::from_coprime(BigInt::from_biguint(sign, numer / &common), denom / common)
    }

    /// `numer / denom`, reduced through the known factors of `denom`.
    pub(crate) fn over(numer: impl Into<BigInt>, denom: &Denominator) -> Fraction {
        let (sign, numer) = numer.into().into_parts();
        let (numer, denom) = denom.reduce(numer);
        Fraction::from_coprime(BigInt::from_biguint(sign, numer), denom)
    }

    /// The numerator and denominator, without copying them.
    pub(crate) fn parts(&self) -> (&BigInt, &BigUint) {
        (self.0.numer(), self.0.denom().magnitude())
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.numer().is_zero()
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.0.numer().sign() == Sign::Minus
    }

    fn from_coprime(numer: BigInt, denom: BigUint) -> Fraction {
        Fraction(BigRational::new_raw(numer, denom.into()))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Fraction) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Fraction) -> Ordering {
        let (a, b) = (&self.0, &other.0);
        if a.denom() == b.denom() {
            return a.numer().cmp(b.numer());
        }
        (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Fraction) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

// The set is complete: an impl added later could break inference in callers' closures.
macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Fraction {
            fn from(value: $integer) -> Fraction {
                Fraction(BigRational::from_integer(value.into()))
            }
        }

        impl From<&$integer> for Fraction {
            fn from(value: &$integer) -> Fraction {
                Fraction::from(<$integer>::clone(value))
            }
        }
    )*};
}
from_integers!(bool, u8, u16, u32, u64, u128, usize, BigUint);
from_integers!(i8, i16, i32, i64, i128, isize, BigInt);

impl From<&Fraction> for Fraction {
    fn from(value: &Fraction) -> Fraction {
        value.clone()
    }
}

/// Reduces the ratio. One built by `BigRational::new_raw` over zero is not a number, and panics
/// here as it does in `BigRational`'s own methods; [`Fraction::new`] is the checked form.
impl From<BigRational> for Fraction {
    fn from(value: BigRational) -> Fraction {
        let (numer, denom) = value.into_raw();
        Fraction::from(numer) / denom
    }
}

impl From<Fraction> for BigRational {
    fn from(value: Fraction) -> BigRational {
        value.0
    }
}
