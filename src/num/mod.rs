//! Exact numbers.

mod float;
mod fraction;
mod gcd;
mod half_gcd;
pub(crate) mod limbs;
mod powers;
#[cfg(test)]
pub(crate) mod testing;
mod weight;

pub(crate) use float::nearest_f64;
pub(crate) use fraction::CommonDenominator;
pub use fraction::Fraction;
pub(crate) use gcd::{Denominator, gcd, gcd_of_words, lcm};
pub(crate) use half_gcd::half_euclid;
pub(crate) use limbs::{width_for, width_of};
pub(crate) use powers::{checked_power, power_bits};
pub(crate) use weight::{Accumulator, Weight};
