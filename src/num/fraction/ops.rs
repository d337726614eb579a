//! Arithmetic on fractions.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_bigint::BigInt;

use super::Fraction;
use crate::num::{checked_power, gcd};
use crate::{Error, Result};

impl Fraction {
    /// `self / divisor`.
    ///
    /// # Errors
    ///
    /// If `divisor` is zero.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Fraction;
    ///
    /// assert_eq!(Fraction::from(3).checked_div(6)?.to_string(), "1/2");
    /// assert!(Fraction::from(3).checked_div(0).is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn checked_div(&self, divisor: impl Into<Fraction>) -> Result<Fraction> {
        let divisor = divisor.into();
        if divisor.is_zero() {
            return Err(Error::no_solution(format!("cannot divide {self} by zero")));
        }
        Ok(self.times(Fraction(divisor.0.recip())))
    }

    /// `self^exponent` for a fraction that is not negative, charged to the budget.
    pub(crate) fn power_within(&self, exponent: u64) -> Result<Fraction> {
        let (numer, denom) = self.parts();
        let denom = checked_power(denom, exponent)?;
        let numer = checked_power(numer.magnitude(), exponent)?;
        Ok(Fraction::from_coprime(numer.into(), denom))
    }

    fn plus(&self, other: Fraction) -> Fraction {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        let shared = gcd(b, d);
        let (b_only, d_only) = (b / &shared, d / &shared);
        let numer = a * BigInt::from(d_only) + c * BigInt::from(b_only.clone());
        if numer == BigInt::ZERO {
            return Fraction::default();
        }
        // Only a factor that both denominators have can cancel.
        let common = gcd(numer.magnitude(), &shared);
        let denom = b_only * (d / &common);
        Fraction::from_coprime(numer / BigInt::from(common), denom)
    }

    fn minus(&self, other: Fraction) -> Fraction {
        self.plus(-other)
    }

    fn times(&self, other: Fraction) -> Fraction {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        let (ad, cb) = (gcd(a.magnitude(), d), gcd(c.magnitude(), b));
        let denom = (b / &cb) * (d / &ad);
        Fraction::from_coprime((a / BigInt::from(ad)) * (c / BigInt::from(cb)), denom)
    }

    #[track_caller]
    fn divided_by(&self, other: Fraction) -> Fraction {
        match self.checked_div(other) {
            Ok(quotient) => quotient,
            Err(error) => panic!("{error}"),
        }
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $method:ident) => {
        impl<R: Into<Fraction>> $Op<R> for &Fraction {
            type Output = Fraction;
            #[track_caller]
            fn $op(self, other: R) -> Fraction {
                self.$method(other.into())
            }
        }

        impl<R: Into<Fraction>> $Op<R> for Fraction {
            type Output = Fraction;
            #[track_caller]
            fn $op(self, other: R) -> Fraction {
                self.$method(other.into())
            }
        }

        impl $Op<Fraction> for i64 {
            type Output = Fraction;
            #[track_caller]
            fn $op(self, other: Fraction) -> Fraction {
                Fraction::from(self).$method(other)
            }
        }

        impl $Op<&Fraction> for i64 {
            type Output = Fraction;
            #[track_caller]
            fn $op(self, other: &Fraction) -> Fraction {
                Fraction::from(self).$method(other.clone())
            }
        }

        impl<R: Into<Fraction>> $OpAssign<R> for Fraction {
            #[track_caller]
            fn $op_assign(&mut self, other: R) {
                *self = self.$method(other.into());
            }
        }
    };
}
operator!(Add add, AddAssign add_assign, plus);
operator!(Sub sub, SubAssign sub_assign, minus);
operator!(Mul mul, MulAssign mul_assign, times);
operator!(Div div, DivAssign div_assign, divided_by);

impl Neg for Fraction {
    type Output = Fraction;
    fn neg(self) -> Fraction {
        Fraction(-self.0)
    }
}

impl Neg for &Fraction {
    type Output = Fraction;
    fn neg(self) -> Fraction {
        -self.clone()
    }
}

impl<F: Into<Fraction>> Sum<F> for Fraction {
    fn sum<I: Iterator<Item = F>>(terms: I) -> Fraction {
        terms.fold(Fraction::from(0), Add::add)
    }
}

impl<F: Into<Fraction>> Product<F> for Fraction {
    fn product<I: Iterator<Item = F>>(factors: I) -> Fraction {
        factors.fold(Fraction::from(1), Mul::mul)
    }
}
