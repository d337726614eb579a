//! The nearest `f64` to a ratio, from leading bits where those settle it.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{Weight, limbs};

/// The nearest `f64` to `numer / denom`, for `0 < numer <= denom`. No gcd is taken.
#[inline]
pub(crate) fn nearest_f64(numer: Weight<'_>, denom: Weight<'_>) -> f64 {
    let ((a, a_bits), (b, b_bits)) = (leading_word(numer), leading_word(denom));
    if b_bits <= f64::MANTISSA_DIGITS.into() {
        return (a >> (64 - a_bits)) as f64 / (b >> (64 - b_bits)) as f64;
    }
    // The ratio is about `quotient / 2^(63 + gap)`.
    let gap = b_bits - a_bits;
    if gap > 1076 {
        return 0.0;
    }
    // Cutting `a` and `b` short moves the quotient by less than 1 and 2, and the division by 1.
    let quotient = ((u128::from(a) << 63) / u128::from(b)) as u64;
    let (low, high) = ((quotient - 2) as f64, quotient.saturating_add(2) as f64);
    if low == high && gap < 1022 {
        return low / (1u64 << 63) as f64 * f64::from_bits((1023 - gap) << 52);
    }
    let exact = BigRational::new_raw(numer.to_big().into(), denom.to_big().into());
    exact.to_f64().unwrap_or(f64::NAN)
}

/// The first 64 bits of a positive number, and how many it has.
#[inline]
fn leading_word(number: Weight<'_>) -> (u64, u64) {
    let number = limbs::trimmed(number.limbs());
    let (high, low) = match *number {
        [.., low, high] => (high, low),
        [high] => (high, 0),
        [] => (0, 0),
    };
    let word = (u128::from(high) << 64 | u128::from(low)) << high.leading_zeros() >> 64;
    (
        word as u64,
        64 * number.len() as u64 - u64::from(high.leading_zeros()),
    )
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use proptest::prelude::*;

    use super::*;
    use crate::num::Accumulator;
    use crate::num::testing::{big, seeded};

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn it_rounds_as_exact_division_does(
            a in prop_oneof![big(3), any::<u64>().prop_map(|word| BigUint::from(word >> 10))],
            more in prop_oneof![big(3), (0u32..9).prop_map(BigUint::from)],
            shift in prop_oneof![Just(0), 0u32..70, 1010u32..1085],
            is_halfway in any::<bool>(),
        ) {
            let a = a + 1u8;
            let b = if is_halfway { BigUint::ONE << a.bits() } else { &a + more } << shift;
            let ours = nearest_f64(Accumulator::from(&a).weight(), Accumulator::from(&b).weight());
            prop_assert_eq!(Some(ours), BigRational::new(a.into(), b.into()).to_f64());
        }
    }
}
