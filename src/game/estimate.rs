//! Floats with rigorous bounds on their error.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

/// From this size on, nothing is claimed about a number. So no sum overflows.
const HUGE: f64 = 1e100;
/// Covers every error from underflow: the least [`ratio`] times `HUGE`, for any number of terms.
const TINY: f64 = 1e-140;

/// A real number that lies within `radius` of `middle`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) middle: f64,
    pub(super) radius: f64,
}

impl Estimate {
    pub(super) const ZERO: Estimate = Estimate {
        middle: 0.0,
        radius: 0.0,
    };
    pub(super) const UNKNOWN: Estimate = Estimate {
        middle: 0.0,
        radius: f64::INFINITY,
    };

    pub(super) fn new(middle: f64, radius: f64) -> Estimate {
        match middle.abs() < HUGE && radius < HUGE {
            true => Estimate { middle, radius },
            false => Estimate::UNKNOWN,
        }
    }

    pub(super) fn point(value: f64) -> Estimate {
        Estimate::new(value, 0.0)
    }

    /// A [`ratio`] with a sign.
    pub(super) fn float(numer: &BigInt, denom: &BigUint) -> f64 {
        let size = ratio(numer.magnitude(), denom);
        match numer.sign() {
            Sign::Minus => -size,
            _ => size,
        }
    }

    /// `gain` plus a sum of chances times values. The gain and the chances may each be off by as
    /// much as a [`ratio`].
    #[inline]
    pub(super) fn mean(gain: f64, terms: impl IntoIterator<Item = (f64, Estimate)>) -> Estimate {
        let (mut middle, mut size, mut radius, mut roundings) = (gain, gain.abs(), 0.0, 8.0);
        for (chance, value) in terms {
            middle += chance * value.middle;
            size += chance * value.middle.abs();
            radius += chance * value.radius;
            roundings += 1.0;
        }
        // A rounding is at most half an epsilon. The other half covers this line's own.
        let rounding = roundings * f64::EPSILON * (size + radius) + TINY;
        Estimate::new(middle, radius + rounding)
    }

    /// `None` if the two are too close to tell.
    pub(super) fn compare(self, other: Estimate) -> Option<Ordering> {
        let lead = self.middle - other.middle;
        (lead.abs() > 1.01 * (self.radius + other.radius)).then(|| lead.total_cmp(&0.0))
    }
}

/// `numer / denom` within four roundings, unless both it and the result are above 2^836 or below
/// 2^-836.
pub(super) fn ratio(numer: &BigUint, denom: &BigUint) -> f64 {
    let leading = |number: &BigUint| {
        let shift = number.bits().saturating_sub(64);
        let word = (number >> shift).to_u64().unwrap_or(u64::MAX);
        (word as f64, i128::from(shift))
    };
    let ((numer, up), (denom, down)) = (leading(numer), leading(denom));
    let biased_exponent = (up - down).clamp(-900, 900) + 1023;
    numer / denom * f64::from_bits((biased_exponent as u64) << 52)
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;
    use proptest::prelude::*;

    use super::*;
    use crate::Fraction;
    use crate::num::testing::{big, seeded};

    fn fraction() -> impl Strategy<Value = Fraction> {
        let shift = || prop_oneof![4 => Just(0u32), 1 => 0u32..1200];
        (big(2), big(2), shift(), shift()).prop_map(|(numer, denom, up, down)| {
            Fraction::reduced(numer << up, (denom + 1u32) << down)
        })
    }

    fn float(fraction: &Fraction) -> f64 {
        Estimate::float(fraction.parts().0, fraction.parts().1)
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_mean_lies_within_its_radius(
            gain in fraction(),
            terms in prop::collection::vec((fraction(), fraction(), any::<bool>()), 0..5),
        ) {
            let terms: Vec<_> = terms
                .into_iter()
                .map(|(odds, value, is_loss)| (&odds / (&odds + 1), if is_loss { -value } else { value }))
                .collect();
            let exact = terms.iter().map(|(chance, value)| chance * value).sum::<Fraction>() + &gain;
            let floats = terms.iter().map(|(chance, value)| (float(chance), Estimate::mean(float(value), [])));
            let estimate = Estimate::mean(float(&gain), floats);
            let exactly = |float| BigRational::from_float(float).map(Fraction::from);
            if let (Some(middle), Some(radius)) = (exactly(estimate.middle), exactly(estimate.radius)) {
                prop_assert!(&middle - &radius <= exact && exact <= middle + radius);
            }
        }
    }
}
