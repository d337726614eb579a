//! Powers of a polynomial: the sum of many copies of one loaded die.
//!
//! P = A^n satisfies A·P' = n·A'·P, which gives J. C. P. Miller's recurrence
//!
//! ```text
//! k·A[0]·P[k] = Σ ((n + 1)·j - k)·A[j]·P[k-j],   over j ≥ 1
//! ```
//!
//! It wins when A has few terms that are small. Otherwise repeated squaring does.

use num_bigint::BigUint;

use super::recurrence::{COEFFICIENT_LIMIT, combine};
use super::{Shape, Weights, convolution_steps, convolve};
use crate::Result;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{checked_power, limbs, power_bits, width_for};

/// A recurrence of fewer steps is over before a comparison with squaring could repay itself.
const QUICK_STEPS: u64 = 5000;

/// `base^exponent`, for a positive exponent and a base whose first and last weights are not zero.
pub(crate) fn power(base: &Weights, exponent: u64) -> Result<Weights> {
    let (span, total) = (base.len() as u64 - 1, base.total());
    let terms = base.rows().filter(|row| !limbs::is_zero(row)).count() as u64;
    let (by_recurrence, by_squaring) = steps_of_both(span, terms, &total, exponent);
    if by_recurrence <= by_squaring {
        budget::spend(by_recurrence)?;
        power_by_recurrence(base, exponent)
    } else {
        budget::check_steps(by_squaring)?;
        power_by_squaring(base, exponent)
    }
}

/// The predicted steps of [`power`] on a base of degree `span` with `terms` weights above zero.
pub(crate) fn power_steps(span: u64, terms: u64, total: &BigUint, exponent: u64) -> u64 {
    let (by_recurrence, by_squaring) = steps_of_both(span, terms, total, exponent);
    by_recurrence.min(by_squaring)
}

/// The steps of the recurrence and of squaring, which is `u64::MAX` if it is not worth a look.
fn steps_of_both(span: u64, terms: u64, total: &BigUint, exponent: u64) -> (u64, u64) {
    match recurrence_steps(span, terms, total, exponent) {
        steps @ ..QUICK_STEPS => (steps, u64::MAX),
        steps => (steps, squaring_steps(span, total, exponent)),
    }
}

fn shape_of_power(span: u64, total: &BigUint, exponent: u64) -> Shape {
    Shape {
        len: cost!(span, exponent).saturating_add(1),
        bits: power_bits(total, exponent),
    }
}

fn squaring_steps(span: u64, total: &BigUint, exponent: u64) -> u64 {
    let shape = |exponent| shape_of_power(span, total, exponent);
    let rounds = (1..=exponent.ilog2()).map(|shift| {
        let half = exponent >> shift;
        let square = convolution_steps(shape(half), shape(half));
        match exponent >> (shift - 1) & 1 {
            0 => square,
            _ => square.saturating_add(convolution_steps(shape(2 * half), shape(1))),
        }
    });
    total_cost(rounds)
}

/// `u64::MAX` when the recurrence's coefficients do not fit a word.
fn recurrence_steps(span: u64, terms: u64, total: &BigUint, exponent: u64) -> u64 {
    if cost!(total, span.max(1), exponent.saturating_add(1)) >= COEFFICIENT_LIMIT {
        return u64::MAX;
    }
    let Shape { len, bits } = shape_of_power(span, total, exponent);
    cost!(len, prices::combination(terms, width_for(bits)))
}

fn power_by_squaring(base: &Weights, exponent: u64) -> Result<Weights> {
    let mut result = base.clone();
    for bit in (0..exponent.ilog2()).rev() {
        result = convolve(&result, &result)?;
        if exponent >> bit & 1 == 1 {
            result = convolve(&result, base)?;
        }
    }
    Ok(result)
}

fn power_by_recurrence(base: &Weights, exponent: u64) -> Result<Weights> {
    let Shape { len, bits } = shape_of_power(base.len() as u64 - 1, &base.total(), exponent);
    let width = width_for(bits);
    let is_palindrome = base.is_palindrome();
    let rows = if is_palindrome { len.div_ceil(2) } else { len };
    let mut weights = Weights::zeros_within(rows, width)?;

    let first = base.row(0)[0];
    let later = base.rows().map(|row| row[0] as i64).enumerate().skip(1);
    let later: Vec<_> = later.filter(|&(_, weight)| weight != 0).collect();
    limbs::write_big(weights.row_mut(0), &checked_power(&first.into(), exponent)?);

    let mut terms = Vec::with_capacity(later.len());
    // The coefficients add up to less than a limb, so a row is at most one limb longer than the
    // longest row that it is computed from.
    let mut lengths = vec![limbs::trimmed(weights.row(0)).len()];
    for k in 1..rows as usize {
        terms.clear();
        let mut longest = 0;
        for &(j, weight) in later.iter().take_while(|&&(j, _)| j <= k) {
            let factor = (exponent as i64 + 1) * j as i64 - k as i64;
            terms.push((factor * weight, (k - j) * width));
            longest = longest.max(lengths[k - j]);
        }
        let (earlier, row) = weights.split_at_row(k);
        let row = &mut row[..width.min(longest + 1)];
        combine(row, earlier, &terms, k as u64 * first);
        lengths.push(limbs::trimmed(row).len());
    }
    Ok(if is_palindrome {
        weights.mirrored(len as usize)
    } else {
        weights
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::testing::{numbers, plain_product};
    use crate::num::testing::seeded;

    fn plain_power(base: &Weights, exponent: u64) -> Vec<BigUint> {
        let base = numbers(base);
        (1..exponent).fold(base.clone(), |power, _| plain_product(&power, &base))
    }

    /// Weights up to `most`, with gaps, that are a palindrome half of the time.
    fn base(most: u64) -> impl Strategy<Value = Weights> {
        let inner =
            prop::collection::vec(prop_oneof![Just(0), Just(most), 1..=most, 1..=most], 0..12);
        (1..=most, inner, 1..=most, any::<bool>()).prop_map(|(first, inner, last, is_mirrored)| {
            let mut words = [vec![first], inner, vec![last]].concat();
            let len = words.len();
            if !is_mirrored {
                return Weights::from_limbs(words, 1);
            }
            words.truncate(len.div_ceil(2));
            Weights::from_limbs(words, 1).mirrored(len)
        })
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn both_methods_equal_repeated_multiplication(
            base in prop_oneof![base(1), base(9), base(1 << 48)],
            exponent in 1u64..24,
        ) {
            let expected = plain_power(&base, exponent);
            for method in [power_by_recurrence, power_by_squaring, power] {
                let result = method(&base, exponent).unwrap();
                prop_assert_eq!(&numbers(&result), &expected);
            }
        }
    }

    #[test]
    fn both_sides_of_the_coefficient_limit_are_right() {
        // With a span of 2 and an exponent of 15, the limit is a total of 2^57.
        for total in [(1u128 << 57) - 1, 1 << 57, u64::MAX.into(), u128::MAX] {
            let fits = recurrence_steps(2, 3, &total.into(), 15) < u64::MAX;
            assert_eq!(fits, total < 1 << 57);
            for words in [[total - 2, 1, 1], [1, total - 2, 1], [1, 1, total - 2]] {
                let base = Weights::from_naturals(&words);
                let method = if fits { power_by_recurrence } else { power };
                let result = method(&base, 15).unwrap();
                assert_eq!(numbers(&result), plain_power(&base, 15));
            }
        }
    }

    #[test]
    fn a_wide_constant_keeps_its_high_limbs() {
        let base = Weights::from_naturals(&[u128::MAX]);
        let result = power(&base, 3).unwrap();
        assert_eq!(numbers(&result), plain_power(&base, 3));
    }

    #[test]
    fn absurd_powers_are_refused() {
        let base = Weights::from_limbs(vec![1, 2], 1);
        for exponent in [u32::MAX.into(), 1 << 59, u64::MAX] {
            assert!(budget::ceiling(|| power(&base, exponent)).is_err());
        }
    }
}
