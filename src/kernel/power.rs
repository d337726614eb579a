//! Powers of a polynomial: the sum of many copies of one loaded die.
//!
//! If the base is N/D, its power P = (N/D)^n satisfies N·D·P' = n·(N'·D - N·D')·P. With A = N·D and
//! B = x·(N'·D - N·D'), that is the recurrence
//!
//! ```text
//! k·A[0]·P[k] = Σ (n·B[j] + (j - k)·A[j])·P[k-j],   over j ≥ 1
//! ```
//!
//! which for D = 1 is J. C. P. Miller's. It wins when N and D have few terms that are small.
//! Otherwise repeated squaring does.

use num_bigint::BigUint;
use num_integer::Integer;

use super::quotient::{Quotient, product};
use super::recurrence::{COEFFICIENT_LIMIT, Rows};
use super::{Shape, Weights, convolution_steps, convolve};
use crate::Result;
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{checked_power, power_bits, width_for};

/// A recurrence of fewer steps is over before a comparison with other methods could repay itself.
const QUICK_STEPS: u64 = 5000;

/// `base^exponent`, for a positive exponent and a base whose first and last weights are not zero.
pub(crate) fn power(base: &Weights, exponent: u64) -> Result<Weights> {
    let (span, total) = (base.len() as u64 - 1, base.total());
    let shape = shape_of_power(span, &total, exponent);
    budget::check_memory(cost!(shape.len / 2, width_for(shape.bits), 8))?;
    let steps = |it: &Option<Recurrence>| it.as_ref().map_or(u64::MAX, |it| it.steps(shape));
    let mut best = None;
    if let Some(plain) = Quotient::of((0..).zip(base.iter()))? {
        let is_quick = miller_steps(plain.len(), shape) < QUICK_STEPS;
        let short = if is_quick {
            None
        } else {
            Some(plain.shortened()?)
        };
        if let Some(short) = short.filter(|short| short.len() < plain.len()) {
            best = Recurrence::new(&short, exponent, shape.len)?;
        }
        if steps(&best) > miller_steps(plain.len(), shape) {
            best = Recurrence::new(&plain, exponent, shape.len)?.or(best);
        }
    }
    let by_squaring = match steps(&best) {
        ..QUICK_STEPS => u64::MAX,
        _ => squaring_steps(span, &total, exponent),
    };
    match best.filter(|it| it.steps(shape) <= by_squaring) {
        Some(recurrence) => recurrence.run(base, exponent, shape),
        None => budget::check_steps(by_squaring).and_then(|()| power_by_squaring(base, exponent)),
    }
}

/// The most steps that [`power`] should take on a base of degree `span` with `terms` weights above
/// zero. A base with a pattern takes far fewer.
pub(crate) fn power_steps(span: u64, terms: u64, total: &BigUint, exponent: u64) -> u64 {
    let fits = cost!(total, span.max(1), exponent.saturating_add(1)) < COEFFICIENT_LIMIT;
    match miller_steps(terms as usize, shape_of_power(span, total, exponent)) {
        steps @ ..QUICK_STEPS if fits => steps,
        steps if fits => steps.min(squaring_steps(span, total, exponent)),
        _ => squaring_steps(span, total, exponent),
    }
}

fn miller_steps(terms: usize, shape: Shape) -> u64 {
    cost!(shape.len, prices::combination(terms, width_for(shape.bits)))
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

/// The term (`constant` - k·`slope`)·P[k - `lag`].
#[derive(Clone, Copy)]
struct Tap<N> {
    lag: usize,
    constant: N,
    slope: N,
}

/// The weights of an exploding die are long, and fall by the same factor in each period. So the
/// near taps may share a `factor` that is too long to multiply by. The sum of the far taps must be
/// a multiple of it too, and is divided by it first.
struct Recurrence {
    /// A[0], and the near taps, over the factor.
    first: u64,
    near: List<Tap<i64>>,
    factor: u64,
    far: List<Tap<i64>>,
}

impl Recurrence {
    /// `None` if its coefficients do not fit a word, for some k below `len`.
    fn new(base: &Quotient, exponent: u64, len: u64) -> Result<Option<Recurrence>> {
        let (n, d) = (&base.numerator, &base.denominator);
        let slopes = product(n, d, |_, _| 1)?;
        let constants = product(n, d, |i, j| i128::from(exponent) * (i - j) + i + j)?;
        let mut taps = List::with_capacity((slopes.len() + constants.len()) as u64)?;
        let find = |terms: &[(u64, i128)], lag| {
            terms
                .binary_search_by_key(&lag, |term| term.0)
                .map_or(0, |at| terms[at].1)
        };
        let only_constant = constants.iter().filter(|term| find(&slopes, term.0) == 0);
        for &(lag, _) in slopes[1..].iter().chain(only_constant) {
            let (constant, slope) = (find(&constants, lag), find(&slopes, lag));
            taps.push(Tap {
                lag: lag as usize,
                constant,
                slope,
            })?;
        }
        taps.sort_by_key(|tap| tap.lag);

        let size = |tap: &Tap<i128>, factor: i128| {
            let last = tap
                .constant
                .saturating_sub(tap.slope.saturating_mul(len.into()));
            cost!(tap.constant.unsigned_abs().max(last.unsigned_abs()) / factor as u128)
        };
        let is_long = |tap: &&Tap<i128>| cost!(size(tap, 1), taps.len()) >= COEFFICIENT_LIMIT;
        let first = slopes[0].1;
        let factor = match total_cost(taps.iter().map(|tap| size(tap, 1))) {
            ..COEFFICIENT_LIMIT if cost!(first, len) < u64::MAX => 1,
            _ => (taps.iter().filter(is_long))
                .fold(first, |it, tap| it.gcd(&tap.constant).gcd(&tap.slope)),
        };
        let (mut near, mut far, mut sizes) = (List::new(), List::new(), 1u64);
        for tap in &taps {
            let is_near = factor == 1 || (tap.constant % factor == 0 && tap.slope % factor == 0);
            let (list, factor) = if is_near {
                (&mut near, factor)
            } else {
                (&mut far, 1)
            };
            sizes = sizes.saturating_add(size(tap, factor));
            let [constant, slope] = [tap.constant, tap.slope].map(|it| (it / factor) as i64);
            list.push(Tap {
                lag: tap.lag,
                constant,
                slope,
            })?;
        }
        let is_exact = constants.iter().all(|term| term.1 != i128::MAX);
        let (first, factor) = (cost!(first / factor), cost!(factor));
        let fits = sizes < COEFFICIENT_LIMIT && cost!(first, len).max(factor) < u64::MAX;
        Ok((fits && is_exact).then_some(Recurrence {
            first,
            near,
            factor,
            far,
        }))
    }

    fn steps(&self, shape: Shape) -> u64 {
        let far = if self.far.is_empty() {
            0
        } else {
            miller_steps(self.far.len(), shape)
        };
        miller_steps(self.near.len(), shape).saturating_add(far)
    }

    fn run(&self, base: &Weights, exponent: u64, shape: Shape) -> Result<Weights> {
        // Rows are seldom all of the full width, and half of a palindrome is enough.
        let is_palindrome = base.is_palindrome();
        budget::check_steps(self.steps(shape) / if is_palindrome { 4 } else { 2 })?;
        let len = if is_palindrome {
            shape.len.div_ceil(2)
        } else {
            shape.len
        };
        let mut rows = Rows::new(
            len,
            width_for(shape.bits) + usize::from(!self.far.is_empty()),
        )?;
        rows.set(0, &checked_power(&base.get(0), exponent)?.to_u64_digits())?;
        let take = |rows: &mut Rows, taps: &[Tap<i64>], k: usize| {
            for tap in taps.iter().take_while(|tap| tap.lag <= k) {
                rows.take(tap.constant - k as i64 * tap.slope, k - tap.lag);
            }
        };
        for k in 1..len as usize {
            if self.far.first().is_some_and(|tap| tap.lag <= k) {
                take(&mut rows, &self.far, k);
                let sign = rows.divide_signed_into(k, self.factor)?;
                rows.take(sign, k);
            }
            take(&mut rows, &self.near, k);
            rows.divide_into(k, k as u64 * self.first)?;
        }
        let weights = rows.into_weights(len as usize);
        Ok(if is_palindrome {
            weights.mirrored(shape.len as usize)
        } else {
            weights
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::quotient::tests::exploding;
    use crate::kernel::testing::{numbers, plain_product};
    use crate::num::testing::seeded;

    fn plain_power(base: &Weights, exponent: u64) -> Vec<BigUint> {
        let base = numbers(base);
        (1..exponent).fold(base.clone(), |power, _| plain_product(&power, &base))
    }

    /// The power by a recurrence, if that fits, and whether it has far taps.
    fn by_recurrence(base: &Weights, exponent: u64, shortens: bool) -> Option<(Weights, bool)> {
        let plain = Quotient::of((0..).zip(base.iter())).unwrap()?;
        let quotient = if shortens {
            plain.shortened().unwrap()
        } else {
            plain
        };
        let shape = shape_of_power(base.len() as u64 - 1, &base.total(), exponent);
        let recurrence = Recurrence::new(&quotient, exponent, shape.len).unwrap()?;
        Some((
            recurrence.run(base, exponent, shape).unwrap(),
            !recurrence.far.is_empty(),
        ))
    }

    fn check_every_method(base: &Weights, exponent: u64) {
        let expected = plain_power(base, exponent);
        let recurrences = [false, true].map(|it| Some(by_recurrence(base, exponent, it)?.0));
        let others = [power_by_squaring, power].map(|method| method(base, exponent).unwrap());
        for result in recurrences.into_iter().flatten().chain(others) {
            assert_eq!(numbers(&result), expected);
        }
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
        fn every_method_equals_repeated_multiplication(
            (base, exponent) in prop_oneof![
                (prop_oneof![base(1), base(9), base(1 << 48), base(1 << 56)], 1u64..24),
                ((2u64..6, 0u32..9, 0u64..40).prop_map(|it| exploding(it.0, it.1, it.2)), 1u64..7),
            ],
        ) {
            check_every_method(&base, exponent);
        }
    }

    #[test]
    fn both_sides_of_the_coefficient_limit_are_right() {
        for (long, fits) in [
            (1u128 << 55, true),
            (1 << 57, false),
            (u128::MAX - 2, false),
        ] {
            for words in [[long, 1, 1], [1, long, 1], [1, 1, long]] {
                check_every_method(&Weights::from_naturals(&words), 15);
            }
            let base = Weights::from_naturals(&[1, 1, long]);
            assert_eq!(by_recurrence(&base, 15, false).is_some(), fits);
        }
    }

    #[test]
    fn long_weights_of_an_exploding_die_are_divided_in_two_stages() {
        for (sides, depth, skipped, has_far_taps) in [
            (4, 20, 1, false),
            (4, 28, 1, true),
            (6, 22, 0, true),
            (3, 38, 2, true),
        ] {
            let base = exploding(sides, depth, skipped);
            assert_eq!(by_recurrence(&base, 4, true).unwrap().1, has_far_taps);
            check_every_method(&base, 4);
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
