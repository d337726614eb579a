//! Arithmetic on fractions.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_bigint::BigInt;

use super::Fraction;
use crate::error::shortened;
use crate::limits::{budget, prices};
use crate::num::{checked_power, gcd, width_for};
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
            return Err(Error::no_solution(format!(
                "cannot divide {} by zero",
                shortened(self)
            )));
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

    /// Counts an operation on two fractions, which is mostly a gcd as long as the shorter.
    fn charge_with(&self, other: &Fraction) {
        let [a, b] =
            [self, other].map(|it| width_for(it.parts().0.bits().max(it.parts().1.bits())));
        budget::charge(prices::gcd(a.min(b)) / 2 + prices::ITEM * a.max(b) as u64);
    }

    fn plus(&self, other: Fraction) -> Fraction {
        self.charge_with(&other);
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
        self.charge_with(&other);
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
        balanced(terms.map(F::into), Add::add).unwrap_or_default()
    }
}

impl<F: Into<Fraction>> Product<F> for Fraction {
    fn product<I: Iterator<Item = F>>(factors: I) -> Fraction {
        balanced(factors.map(F::into), Mul::mul).unwrap_or(1.into())
    }
}

/// Combines items as a balanced tree, so that long partial results meet only each other.
fn balanced<T>(items: impl Iterator<Item = T>, combine: impl Fn(T, T) -> T) -> Option<T> {
    let mut partial = Vec::new();
    for (mut item, count) in items.zip(1u64..) {
        for _ in 0..count.trailing_zeros() {
            item = combine(partial.pop()?, item);
        }
        partial.push(item);
    }
    partial.into_iter().rev().reduce(combine)
}
