//! Operators, which panic where the checked methods fail under the ceiling.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::Distribution;
use crate::Result;
use crate::limits::budget;

#[track_caller]
fn or_panic(work: impl FnOnce() -> Result<Distribution>) -> Distribution {
    match budget::exempt(work) {
        Ok(distribution) => distribution,
        Err(error) => panic!("{error}"),
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $within:ident) => {
        operator!(@pair $Op $op $within, Distribution, Distribution, |a, b| (&a, &b));
        operator!(@pair $Op $op $within, Distribution, &Distribution, |a, b| (&a, b));
        operator!(@pair $Op $op $within, &Distribution, Distribution, |a, b| (a, &b));
        operator!(@pair $Op $op $within, &Distribution, &Distribution, |a, b| (a, b));
        operator!(@pair $Op $op $within, Distribution, i64, |a, b| (&a, &Distribution::constant(b)));
        operator!(@pair $Op $op $within, &Distribution, i64, |a, b| (a, &Distribution::constant(b)));
        operator!(@pair $Op $op $within, Distribution, &i64, |a, b| (&a, &Distribution::constant(*b)));
        operator!(@pair $Op $op $within, &Distribution, &i64, |a, b| (a, &Distribution::constant(*b)));
        operator!(@pair $Op $op $within, i64, Distribution, |a, b| (&Distribution::constant(a), &b));
        operator!(@pair $Op $op $within, i64, &Distribution, |a, b| (&Distribution::constant(a), b));
        operator!(@pair $Op $op $within, &i64, Distribution, |a, b| (&Distribution::constant(*a), &b));
        operator!(@pair $Op $op $within, &i64, &Distribution, |a, b| (&Distribution::constant(*a), b));

        impl<R> $OpAssign<R> for Distribution
        where
            for<'a> &'a Distribution: $Op<R, Output = Distribution>,
        {
            #[track_caller]
            fn $op_assign(&mut self, other: R) {
                *self = (&*self).$op(other);
            }
        }
    };
    (@pair $Op:ident $op:ident $within:ident, $Left:ty, $Right:ty, |$a:ident, $b:ident| ($left:expr, $right:expr)) => {
        impl $Op<$Right> for $Left {
            type Output = Distribution;

            #[track_caller]
            fn $op(self, other: $Right) -> Distribution {
                let ($a, $b) = (self, other);
                or_panic(|| Distribution::$within($left, $right))
            }
        }
    };
}
operator!(Add add, AddAssign add_assign, add_within);
operator!(Sub sub, SubAssign sub_assign, sub_within);
operator!(Mul mul, MulAssign mul_assign, mul_within);

impl Neg for Distribution {
    type Output = Distribution;

    #[track_caller]
    fn neg(self) -> Distribution {
        or_panic(|| self.neg_within())
    }
}

impl Neg for &Distribution {
    type Output = Distribution;

    #[track_caller]
    fn neg(self) -> Distribution {
        or_panic(|| self.neg_within())
    }
}
