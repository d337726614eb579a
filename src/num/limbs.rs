//! Arithmetic on natural numbers stored as slices of 64-bit limbs, least significant first.
//!
//! Slices may carry leading zeros. A destination must be wide enough for its result.

use std::cmp::Ordering;

use num_bigint::BigUint;

/// From this many limbs in both factors, num-bigint's Karatsuba repays the conversions.
const KARATSUBA_LIMBS: usize = 96;

/// The limbs that hold `bits` bits: at least one. It stops at a width that no memory can hold,
/// but which can still be added to.
pub(crate) fn width_for(bits: u64) -> usize {
    bits.div_ceil(64).clamp(1, usize::MAX as u64 / 8) as usize
}

/// The limbs that hold `value`: at least one.
pub(crate) fn width_of(value: &BigUint) -> usize {
    width_for(value.bits())
}

/// The number without its leading zeros.
#[inline]
pub(crate) fn trimmed(number: &[u64]) -> &[u64] {
    let len = number.iter().rposition(|&limb| limb != 0);
    &number[..len.map_or(0, |top| top + 1)]
}

#[inline]
pub(crate) fn is_zero(number: &[u64]) -> bool {
    number.iter().all(|&limb| limb == 0)
}

pub(crate) fn bits(number: &[u64]) -> u64 {
    let number = trimmed(number);
    number.last().map_or(0, |top| {
        64 * number.len() as u64 - u64::from(top.leading_zeros())
    })
}

pub(crate) fn compare(a: &[u64], b: &[u64]) -> Ordering {
    let (a, b) = (trimmed(a), trimmed(b));
    let by_limbs = || a.iter().rev().cmp(b.iter().rev());
    a.len().cmp(&b.len()).then_with(by_limbs)
}

pub(crate) fn to_big(number: &[u64]) -> BigUint {
    match *trimmed(number) {
        [] => BigUint::ZERO,
        [word] => word.into(),
        ref limbs => {
            let halves = limbs.iter().flat_map(|&l| [l as u32, (l >> 32) as u32]);
            BigUint::new(halves.collect())
        }
    }
}

/// Writes `value` over a destination that holds zero.
pub(crate) fn write_big(destination: &mut [u64], value: &BigUint) {
    debug_assert!(value.iter_u64_digits().len() <= destination.len());
    for (limb, digit) in destination.iter_mut().zip(value.iter_u64_digits()) {
        *limb = digit;
    }
}

/// Turns a number in two's complement into its absolute value. `true` if it was negative.
#[inline]
pub(crate) fn make_absolute(number: &mut [u64]) -> bool {
    let is_negative = number.last().is_some_and(|top| top >> 63 == 1);
    if is_negative {
        number.iter_mut().for_each(|limb| *limb = !*limb);
        add_word(number, 1);
    }
    is_negative
}

/// `sum += addend`. Limbs of `addend` past the end of `sum` must be zero.
#[inline]
pub(crate) fn add(sum: &mut [u64], addend: &[u64]) {
    let (low, high) = sum.split_at_mut(addend.len().min(sum.len()));
    debug_assert!(is_zero(&addend[low.len()..]));
    let mut carry = 0;
    for (limb, &other) in low.iter_mut().zip(addend) {
        let wide = u128::from(*limb) + u128::from(other) + u128::from(carry);
        (*limb, carry) = (wide as u64, (wide >> 64) as u64);
    }
    add_word(high, carry);
}

/// `sum += factor * word`. Limbs of `factor` past the end of `sum` must be zero.
#[inline]
pub(crate) fn add_multiple(sum: &mut [u64], factor: &[u64], word: u64) {
    let (low, high) = sum.split_at_mut(factor.len().min(sum.len()));
    let mut carry = 0;
    for (limb, &other) in low.iter_mut().zip(factor) {
        let wide = u128::from(other) * u128::from(word) + u128::from(*limb) + u128::from(carry);
        (*limb, carry) = (wide as u64, (wide >> 64) as u64);
    }
    add_word(high, carry);
}

/// `sum += a * b`.
#[inline]
pub(crate) fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) {
    let (a, b) = (trimmed(a), trimmed(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if short.len() >= KARATSUBA_LIMBS {
        return add(sum, &(to_big(short) * to_big(long)).to_u64_digits());
    }
    for (shift, &word) in short.iter().enumerate() {
        add_multiple(&mut sum[shift..], long, word);
    }
}

#[inline]
fn add_word(sum: &mut [u64], mut carry: u64) {
    for limb in sum {
        if carry == 0 {
            return;
        }
        let (low, overflowed) = limb.overflowing_add(carry);
        (*limb, carry) = (low, u64::from(overflowed));
    }
    debug_assert_eq!(carry, 0, "the destination is too narrow");
}
