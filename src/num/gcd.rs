//! Greatest common divisors of big integers.
//!
//! num-bigint's gcd removes a bit or two per pass over the numbers. Lehmer's removes about 30,
//! very long numbers are [shortened](half_gcd) by products, and a [`Denominator`] with only small prime factors needs no general gcd at all.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::{half_gcd, limbs};

/// From this many bits, products beat Lehmer's passes.
const HALF_GCD_BITS: u64 = 64 * 2000;

pub(crate) fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    if let (Some(a), Some(b)) = (a.to_u64(), b.to_u64()) {
        return a.gcd(&b).into();
    }
    let (large, small) = if a >= b { (a, b) } else { (b, a) };
    if small.is_zero() {
        return large.clone();
    }
    let mut pair = [small.clone(), large % small];
    while pair[1].bits() >= HALF_GCD_BITS {
        let [large, small] = half_gcd::shortened(pair);
        if small.is_zero() {
            return large;
        }
        let rest = large % &small;
        pair = [small, rest];
    }
    let [mut large_limbs, mut small_limbs] = pair.map(|number| number.to_u64_digits());
    while small_limbs.len() > 1 {
        if !lehmer_pass(&mut large_limbs, &mut small_limbs) {
            let remainder = limbs::to_big(&large_limbs) % limbs::to_big(&small_limbs);
            large_limbs = std::mem::replace(&mut small_limbs, remainder.to_u64_digits());
        }
    }
    let large = limbs::to_big(&large_limbs);
    match small_limbs.first() {
        Some(&word) => remainder(&large, word).gcd(&word).into(),
        None => large,
    }
}

/// The gcd of some words: 0 if there are none, or all are 0.
pub(crate) fn gcd_of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    let mut common = 0;
    for word in words {
        if !word.is_multiple_of(common) {
            common = word.gcd(&common);
        }
        if common == 1 {
            break;
        }
    }
    common
}

pub(crate) fn lcm(a: &BigUint, b: &BigUint) -> BigUint {
    if a == b {
        return a.clone();
    }
    a * (b / gcd(a, b))
}

/// Runs Euclid's algorithm on the leading bits for as long as its quotients are certainly those
/// of the whole numbers, then applies all those steps in one pass. False if none was certain.
fn lehmer_pass(large: &mut Vec<u64>, small: &mut Vec<u64>) -> bool {
    let len = large.len();
    let shift = large[len - 1].leading_zeros();
    let leading_62_bits = |number: &[u64]| {
        let limb = |index| u128::from(number.get(index).copied().unwrap_or(0));
        ((limb(len - 1) << 64 | limb(len - 2)) << shift >> 66) as i64
    };
    let (mut x, mut y) = (leading_62_bits(large), leading_62_bits(small));
    let (mut a, mut b, mut c, mut d) = (1i64, 0i64, 0i64, 1i64);
    // The true ratio lies between (x + a) / (y + c) and (x + b) / (y + d).
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        (a, c) = (c, a - quotient * c);
        (b, d) = (d, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    if b == 0 {
        return false;
    }
    small.resize(len, 0);
    let (mut large_carry, mut small_carry) = (0i128, 0i128);
    for (large_limb, small_limb) in large.iter_mut().zip(small.iter_mut()) {
        let (u, v) = (i128::from(*large_limb), i128::from(*small_limb));
        large_carry += i128::from(a) * u + i128::from(b) * v;
        small_carry += i128::from(c) * u + i128::from(d) * v;
        (*large_limb, *small_limb) = (large_carry as u64, small_carry as u64);
        large_carry >>= 64;
        small_carry >>= 64;
    }
    large.truncate(limbs::trimmed(large).len());
    small.truncate(limbs::trimmed(small).len());
    true
}

fn remainder(number: &BigUint, divisor: u64) -> u64 {
    number.iter_u64_digits().rev().fold(0, |high, limb| {
        ((u128::from(high) << 64 | u128::from(limb)) % u128::from(divisor)) as u64
    })
}

/// A positive number, factored once so that many fractions over it reduce quickly.
#[derive(Clone, Debug)]
pub(crate) struct Denominator {
    value: BigUint,
    /// Small primes with their exponents.
    smooth: Vec<(u64, u64)>,
    /// The part of `value` that `smooth` does not cover.
    rough: BigUint,
}

impl Denominator {
    /// Covers the sides of every die in common use, and the cards of a deck.
    const LARGEST_SMALL_PRIME: u64 = 101;

    pub(crate) fn new(value: BigUint) -> Denominator {
        let mut rough = value.clone();
        let mut smooth = Vec::new();
        if value.bits() > 64 {
            // A composite candidate never divides: its prime factors are already gone.
            for candidate in [2]
                .into_iter()
                .chain((3..=Self::LARGEST_SMALL_PRIME).step_by(2))
            {
                if rough.is_one() {
                    break;
                }
                match remove_factor(&mut rough, candidate, u64::MAX) {
                    0 => {}
                    exponent => smooth.push((candidate, exponent)),
                }
            }
        }
        Denominator {
            value,
            smooth,
            rough,
        }
    }

    pub(crate) fn value(&self) -> &BigUint {
        &self.value
    }

    /// `numerator / self` in lowest terms.
    pub(crate) fn reduce(&self, mut numerator: BigUint) -> (BigUint, BigUint) {
        if numerator.is_zero() {
            return (numerator, BigUint::one());
        }
        let mut common = BigUint::one();
        if !self.rough.is_one() {
            common = gcd(&numerator, &self.rough);
            numerator /= &common;
        }
        let mut twos = 0;
        for &(prime, exponent) in &self.smooth {
            match remove_factor(&mut numerator, prime, exponent) {
                0 => {}
                removed if prime == 2 => twos = removed,
                removed => common *= num_traits::Pow::pow(BigUint::from(prime), removed),
            }
        }
        (numerator, (&self.value >> twos) / common)
    }
}

/// Divides a positive `number` by `factor` as often as it goes, up to `most` times.
fn remove_factor(number: &mut BigUint, factor: u64, most: u64) -> u64 {
    if factor == 2 {
        let twos = number.trailing_zeros().unwrap_or(0).min(most);
        *number >>= twos;
        return twos;
    }
    let per_word = u64::MAX.ilog(factor);
    let word_power = factor.pow(per_word);
    let mut removed = 0;
    loop {
        // A long run of factors is taken in powers that double, or it would be quadratic.
        if removed >= 64 * u64::from(per_word) && removed < most {
            return removed + remove_powers(number, &factor.into(), most - removed);
        }
        let allowed = (most - removed).min(per_word.into()) as u32;
        let mut rest = remainder(number, word_power);
        let mut found = 0;
        while found < allowed && rest.is_multiple_of(factor) {
            rest /= factor;
            found += 1;
        }
        if found > 0 {
            *number /= factor.pow(found);
        }
        removed += u64::from(found);
        if found < per_word {
            return removed;
        }
    }
}

fn remove_powers(number: &mut BigUint, factor: &BigUint, most: u64) -> u64 {
    let divide = |number: &mut BigUint| {
        let (quotient, rest) = Integer::div_rem(&*number, factor);
        rest.is_zero().then(|| *number = quotient).is_some()
    };
    if most == 0 || !divide(number) {
        return 0;
    }
    let removed = 1 + 2 * remove_powers(number, &(factor * factor), (most - 1) / 2);
    removed + u64::from(removed < most && divide(number))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{big, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn lehmer_equals_the_binary_gcd(a in big(8), b in big(8), common in big(4)) {
            let (a, b) = (a * &common, b * &common);
            prop_assert_eq!(gcd(&a, &b), a.gcd(&b));
        }

        #[test]
        fn a_factored_denominator_reduces_like_a_gcd(
            rough in prop_oneof![Just(BigUint::ZERO), big(2)],
            numerator in big(3),
            exponents in prop::array::uniform8(prop_oneof![0u32..3, 38u32..43, 0u32..130]),
        ) {
            let smooth = |exponents: &[u32]| -> BigUint {
                let powers = [2u32, 3, 101, 103].into_iter().zip(exponents);
                powers.map(|(prime, &exponent)| BigUint::from(prime).pow(exponent)).product()
            };
            let value = (rough + 1u32) * smooth(&exponents[..4]);
            let numerator = numerator * smooth(&exponents[4..]);
            let common = numerator.gcd(&value);
            let expected = (&numerator / &common, &value / &common);
            prop_assert_eq!(Denominator::new(value).reduce(numerator), expected);
        }
    }

    #[test]
    fn long_numbers_have_the_gcd_that_they_were_built_with() {
        let power = |base: u8, exponent| BigUint::from(base).pow(exponent);
        let common = power(3, 5000) * 7u8;
        let (a, b) = (power(5, 60_000) * &common, power(6, 55_000) * 7u8);
        assert_eq!(gcd(&a, &b), common);
        let expected = (power(5, 60_000), &b / &common);
        assert_eq!(Denominator::new(b).reduce(a), expected);
    }

    #[test]
    fn neighbouring_fibonacci_numbers_are_coprime() {
        let (mut a, mut b) = (BigUint::one(), BigUint::one());
        for _ in 0..1000 {
            (a, b) = (&a + &b, a);
            assert_eq!(gcd(&(&a * 77u32), &(&b * 77u32)), 77u32.into());
        }
    }
}
