//! Arithmetic modulo a prime just under 2⁶⁰, and numbers written in its base.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive, Zero};

pub(super) const DIGIT_BITS: u64 = 60;
/// So many products of a digit and a residue can be added up in an `i128`.
pub(super) const TERMS_PER_SUM: usize = 128;

/// Two folds reduce any `i128` modulo a prime that is nearer to 2⁶⁰ than this.
const WIDEST_GAP: i64 = 1 << 25;
/// Longer numbers change base by halves.
const DIGITS_ONE_BY_ONE: usize = 32;

/// The prime 2⁶⁰ − `gap`. Its residues lie on both sides of zero, so that a negative number has
/// as few digits as a positive one.
#[derive(Clone, Copy)]
pub(super) struct Prime {
    gap: i64,
}

impl Prime {
    /// Descending.
    pub(super) fn all() -> impl Iterator<Item = Prime> {
        let first = Prime { gap: 93 };
        let later = (first.gap + 2..WIDEST_GAP).step_by(2);
        let later = later.map(|gap| Prime { gap }).filter(|odd| odd.is_prime());
        [first].into_iter().chain(later)
    }

    pub(super) fn value(self) -> i64 {
        (1 << DIGIT_BITS) - self.gap
    }

    /// The nearest quotient, and the residue.
    #[inline]
    pub(super) fn div_rem(self, number: i128) -> (i128, i64) {
        let low = |number: i128| number as i64 & ((1 << DIGIT_BITS) - 1);
        let high = number >> DIGIT_BITS;
        let folded = high * i128::from(self.gap) + i128::from(low(number));
        let next = (folded >> DIGIT_BITS) as i64;
        let rest = next * self.gap + low(folded);
        let is_over = i64::from(rest > self.value() / 2);
        (
            high + i128::from(next + is_over),
            rest - is_over * self.value(),
        )
    }

    #[inline]
    pub(super) fn reduce(self, number: i128) -> i64 {
        self.div_rem(number).1
    }

    #[inline]
    pub(super) fn product(self, a: i64, b: i64) -> i64 {
        self.reduce(i128::from(a) * i128::from(b))
    }

    /// The inverse of a residue that is not zero, by Euclid's algorithm.
    pub(super) fn inverse(self, residue: i64) -> i64 {
        let (mut large, mut small) = ((self.value(), 0), (residue.abs(), residue.signum()));
        while small.0 > 1 {
            let quotient = large.0 / small.0;
            (large, small) = (small, (large.0 % small.0, large.1 - quotient * small.1));
        }
        self.reduce(small.1.into())
    }

    pub(super) fn power(self, exponent: usize) -> BigInt {
        BigInt::from(self.value()).pow(exponent)
    }

    /// Miller and Rabin's test, on bases that make it exact below 2⁶⁴.
    fn is_prime(self) -> bool {
        let twos = (self.value() - 1).trailing_zeros();
        let odd = (self.value() - 1) >> twos;
        let passes = |base: i64| {
            let power = (0..DIGIT_BITS).rev().fold(1, |power, bit| {
                let factor = if odd >> bit & 1 == 1 { base } else { 1 };
                self.product(self.product(power, power), factor)
            });
            let squares = std::iter::successors(Some(power), |&x| Some(self.product(x, x)));
            power == 1 || squares.take(twos as usize).any(|square| square == -1)
        };
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
            .into_iter()
            .all(passes)
    }
}

/// Changes numbers to and from the base of a prime. Digits come lowest first.
pub(super) struct Radix {
    pub(super) prime: Prime,
    /// Entry `i` is the prime to the power of `DIGITS_ONE_BY_ONE << i`.
    powers: Vec<BigInt>,
}

impl Radix {
    pub(super) fn new(prime: Prime) -> Radix {
        let powers = Vec::new();
        Radix { prime, powers }
    }

    /// Digits that all have the sign of `number`, and are smaller than the prime.
    pub(super) fn digits(&mut self, number: &BigInt) -> Vec<i64> {
        let mut digits = vec![0; number.bits().div_ceil(DIGIT_BITS - 1) as usize];
        self.write(number.magnitude().clone(), &mut digits);
        digits.truncate(
            digits
                .iter()
                .rposition(|&digit| digit != 0)
                .map_or(0, |top| top + 1),
        );
        if *number < BigInt::ZERO {
            digits.iter_mut().for_each(|digit| *digit = -*digit);
        }
        digits
    }

    /// The number that has these digits, which may be of any size.
    pub(super) fn value(&mut self, digits: &[i128]) -> BigInt {
        let Some((half, power)) = self.split(digits.len()) else {
            let append = |high: BigInt, &digit| high * self.prime.value() + digit;
            return digits.iter().rev().fold(BigInt::ZERO, append);
        };
        self.value(&digits[half..]) * &self.powers[power] + self.value(&digits[..half])
    }

    fn write(&mut self, mut number: BigUint, digits: &mut [i64]) {
        if let Some((half, power)) = self.split(digits.len()) {
            let (high, low) = number.div_rem(self.powers[power].magnitude());
            self.write(low, &mut digits[..half]);
            return self.write(high, &mut digits[half..]);
        }
        let prime = BigUint::from(self.prime.value() as u64);
        for digit in digits {
            if !number.is_zero() {
                let (high, low) = number.div_rem(&prime);
                (number, *digit) = (high, low.to_i64().unwrap_or_default());
            }
        }
    }

    /// Where to cut `len` digits, and which of `powers` stands there.
    fn split(&mut self, len: usize) -> Option<(usize, usize)> {
        let index = (len.saturating_sub(1) / DIGITS_ONE_BY_ONE).checked_ilog2()? as usize;
        while self.powers.len() <= index {
            self.powers.push(match self.powers.last() {
                Some(power) => power * power,
                None => self.prime.power(DIGITS_ONE_BY_ONE),
            });
        }
        Some((DIGITS_ONE_BY_ONE << index, index))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{big, seeded};

    #[test]
    fn the_primes_are_those_of_fermats_test() {
        let two = BigUint::from(2u32);
        let passes = |gap: &i64| {
            let odd = BigUint::from((1u64 << DIGIT_BITS) - *gap as u64);
            two.modpow(&odd, &odd) == two
        };
        let expected = (1..).step_by(2).filter(passes).take(30);
        assert!(Prime::all().map(|prime| prime.gap).take(30).eq(expected));
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn folding_divides(number: i128, shift in 0..127u32, gap in prop_oneof![Just(93), Just(WIDEST_GAP - 1)]) {
            let (prime, number) = (Prime { gap }, number >> shift);
            let (quotient, residue) = prime.div_rem(number);
            prop_assert!(residue.abs() <= prime.value() / 2);
            prop_assert_eq!(BigInt::from(quotient) * prime.value() + residue, number.into());
        }

        #[test]
        fn digits_give_their_number_back(a in big(150), b in big(40)) {
            let number = BigInt::from(a) - BigInt::from(b);
            let mut radix = Radix::new(Prime { gap: 93 });
            let digits: Vec<i128> = radix.digits(&number).into_iter().map(i128::from).collect();
            let terms = digits.iter().enumerate().map(|(at, digit)| radix.prime.power(at) * digit);
            prop_assert_eq!(&terms.sum::<BigInt>(), &number);
            prop_assert_eq!(radix.value(&digits), number);
        }
    }
}
