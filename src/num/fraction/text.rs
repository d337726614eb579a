//! Fractions as text.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::{One, Pow, Zero};

use super::Fraction;
use crate::error::quoted;
use crate::limits::{budget, prices, total_cost};
use crate::{Error, Result};

const DIGITS_PER_LIMB: usize = 19;

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numer, denom) = self.parts();
        let numer = numer.magnitude();
        let Some(places) = f.precision() else {
            let text = if denom.is_one() {
                numer.to_string()
            } else {
                format!("{numer}/{denom}")
            };
            return f.pad_integral(!self.is_negative(), "", &text);
        };
        let rounded = (numer * power_of_ten(places) * 2u32 + denom) / (denom * 2u32);
        let digits = rounded.to_string();
        let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        if places > 0 {
            text.insert(text.len() - places, '.');
        }
        f.pad_integral(!self.is_negative() || rounded.is_zero(), "", &text)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads an integer, a ratio such as `-13/18` or a decimal such as `0.95`, of up to three million
/// characters. Much longer text is past the [ceiling](crate::Limits).
impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Fraction> {
        budget::ceiling(|| {
            budget::check_steps(prices::gcd(text.len() / DIGITS_PER_LIMB))?;
            Fraction::parse_within(text)
        })
    }
}

impl Fraction {
    /// The steps of reading the digits of `text`, and those of reducing it.
    pub(crate) fn parsing_steps(text: &str) -> [u64; 2] {
        let shorter = text.find(['/', '.']).map_or(0, |at| match &text[at..=at] {
            "/" => at.min(text.len() - at),
            _ => text.len() - at,
        });
        let digits = prices::long_product(text.len() / DIGITS_PER_LIMB);
        [
            digits.saturating_add(prices::FRACTION),
            prices::gcd(shorter / DIGITS_PER_LIMB),
        ]
    }

    pub(crate) fn parse_within(text: &str) -> Result<Fraction> {
        budget::spend(total_cost(Fraction::parsing_steps(text)))?;
        let trimmed = text.trim_start_matches('\u{feff}').trim();
        let (sign, unsigned) = match trimmed.strip_prefix(['-', '−']) {
            Some(rest) => (-1, rest),
            None => (1, trimmed.strip_prefix('+').unwrap_or(trimmed)),
        };
        let parts = if let Some((numer, denom)) = unsigned.split_once('/') {
            natural(numer.trim_end()).zip(natural(denom.trim_start()))
        } else {
            let (whole, places) = unsigned.split_once('.').unwrap_or((unsigned, ""));
            natural(&[whole, places].concat()).map(|numer| (numer, power_of_ten(places.len())))
        };
        let (numer, denom) = parts.ok_or_else(|| {
            Error::invalid_input(format!(
                "{} is not a fraction; write one like 13/18, 0.95 or -2",
                quoted(text)
            ))
        })?;
        Fraction::new(num_bigint::BigInt::from(numer) * sign, denom)
    }
}

/// Stricter than `BigUint`'s parser, which also takes a sign and underscores.
fn natural(digits: &str) -> Option<BigUint> {
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit());
    is_plain.then(|| by_halves(digits))?
}

/// `BigUint`'s parser is quadratic.
fn by_halves(digits: &str) -> Option<BigUint> {
    if digits.len() <= 1000 * DIGITS_PER_LIMB {
        return digits.parse().ok();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(by_halves(high)? * power_of_ten(low.len()) + by_halves(low)?)
}

fn power_of_ten(exponent: usize) -> BigUint {
    Pow::pow(BigUint::from(10u32), exponent)
}
