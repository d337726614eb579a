//! Powers of big integers, sized before they are computed.

use num_bigint::BigUint;
use num_traits::{Pow, ToPrimitive};

use crate::Result;
use crate::limits::{budget, cost, prices};
use crate::num::width_for;

/// An upper bound on the bits of `base^exponent`, over by at most 1 + `exponent` / 2^15.
pub(crate) fn power_bits(base: &BigUint, exponent: u64) -> u64 {
    const FRACTION_BITS: u32 = 16;
    const POINT: u64 = 31;
    if base.bits() <= 1 {
        return 1;
    }
    // Squaring a mantissa in [1, 2] shifts the next binary digit of its logarithm into view.
    let whole = base.bits() - 1;
    let leading = match whole.checked_sub(POINT) {
        Some(excess) => (base >> excess).to_u128().map(|top| top + 1),
        None => base.to_u128().map(|all| all << (POINT - whole)),
    };
    let mut mantissa = leading.unwrap_or(2 << POINT);
    let mut logarithm = u128::from(whole);
    for _ in 0..FRACTION_BITS {
        mantissa = (mantissa * mantissa).div_ceil(1 << POINT);
        logarithm *= 2;
        if mantissa >= 2 << POINT {
            mantissa = mantissa.div_ceil(2);
            logarithm += 1;
        }
    }
    let bits = (logarithm + 1).saturating_mul(exponent.into()) >> FRACTION_BITS;
    u64::try_from(bits + 1).unwrap_or(u64::MAX)
}

/// `base^exponent`, charged to the budget.
pub(crate) fn checked_power(base: &BigUint, exponent: u64) -> Result<BigUint> {
    let width = width_for(power_bits(base, exponent));
    budget::check_memory(cost!(width, 32))?;
    budget::spend(prices::long_product(width / 2))?;
    Ok(Pow::pow(base, exponent))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{big, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn power_bits_is_a_tight_upper_bound(
            base in prop_oneof![big(2), (1u32..40).prop_map(BigUint::from)],
            exponent in 0u32..300,
        ) {
            let exact = Pow::pow(&base, exponent).bits();
            prop_assert!((exact..=exact + 1).contains(&power_bits(&base, exponent.into())));
        }
    }
}
