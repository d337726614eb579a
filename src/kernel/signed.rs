//! Polynomials whose coefficients and exponents may be negative.

use std::ops::Range;

use num_bigint::BigUint;

use super::quotient::Quotient;
use super::recurrence::{COEFFICIENT_LIMIT, combine_rows};
use super::wrapping::add_product;
use super::{Weights, convolve};
use crate::Result;
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{Weight, limbs, width_for, width_of};

/// A polynomial of a few short terms: exponents, ascending, with their coefficients.
pub(crate) type ShortTerms = [(i64, i64)];

/// The polynomial 1.
pub(crate) const UNIT: &ShortTerms = &[(0, 1)];

/// Limbs above the longest coefficient: one for a combination to grow into, and one for its sign.
const SPARE: usize = 2;

#[derive(Clone)]
pub(crate) struct SignedPolynomial {
    lowest: i64,
    magnitudes: Weights,
    /// The limbs that each coefficient uses, with its sign.
    lengths: List<isize>,
    longest: usize,
}

/// One multiple of a part of a combination, which starts at the row `first`.
#[derive(Clone, Copy)]
struct Multiple<'a> {
    factor: i64,
    first: usize,
    lengths: &'a [isize],
    limbs: &'a [u64],
    width: usize,
}

/// Where a term of one row of a combination starts.
#[derive(Clone, Copy)]
enum Operand<'a> {
    InPart(&'a [u64]),
    InResult(usize),
}

impl SignedPolynomial {
    /// The absolute values of the factors of a combination must add up to less than this.
    pub(crate) const FACTOR_LIMIT: u64 = COEFFICIENT_LIMIT / 2;

    pub(crate) fn constant(value: &BigUint) -> Result<Self> {
        let mut constant = Self::zeros(0, 1, width_of(value) + SPARE)?;
        constant.magnitudes.set(0, value);
        constant.measure(0, false);
        Ok(constant)
    }

    /// A numerator and a denominator for `terms`, in as few terms as can be found. `terms` must not
    /// be empty.
    pub(crate) fn as_quotient(terms: &ShortTerms) -> Result<[Vec<(i64, i64)>; 2]> {
        let lowest = terms[0].0;
        let from_zero = |&(at, it): &(i64, i64)| ((at - lowest) as u64, it.into());
        let plain = Quotient {
            numerator: List::collect(terms.iter().map(from_zero))?,
            denominator: vec![(0, 1)].into(),
        };
        let short = plain.shortened()?;
        let both = short.numerator.iter().chain(&short.denominator);
        if total_cost(both.map(|term| cost!(term.1.abs()))) >= Self::FACTOR_LIMIT / 2 {
            return Ok([terms.to_vec(), UNIT.to_vec()]);
        }
        let sides = [(&short.numerator, lowest), (&short.denominator, 0)];
        Ok(sides.map(|(side, lowest)| {
            let terms = side.iter().map(|&(at, it)| (at as i64 + lowest, it as i64));
            terms.collect()
        }))
    }

    /// Σ part · factor, over a `divisor` whose first term is a positive constant.
    ///
    /// The quotient must be a polynomial, and a sum of multiples of the parts by factors within
    /// [`Self::FACTOR_LIMIT`]. Each of its rows follows from the parts and from its earlier rows.
    pub(crate) fn combination(
        parts: &[(&Self, &ShortTerms)],
        divisor: &ShortTerms,
    ) -> Result<Self> {
        let starts = |&(part, factor): &(&Self, &ShortTerms)| {
            let ends = factor.first().zip(factor.last());
            ends.map(|(first, last)| [part.lowest + first.0, part.end() + last.0])
        };
        let ends = parts.iter().filter_map(starts);
        let [lowest, end] = ends
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or_default();
        let len = (end - lowest - divisor[divisor.len() - 1].0).max(1) as usize;

        let needed = parts.iter().map(|it| it.0.longest).max().unwrap_or(0) + SPARE;
        let widened = parts.iter().map(|it| it.0.widened(needed));
        let widened = widened.collect::<Result<Vec<_>>>()?;
        let mut waiting = List::new();
        for ((part, factor), wide) in parts.iter().zip(&widened) {
            let table = wide.as_ref().unwrap_or(&part.magnitudes);
            for &(exponent, factor) in *factor {
                waiting.push(Multiple {
                    factor,
                    first: (part.lowest + exponent - lowest) as usize,
                    lengths: &part.lengths,
                    limbs: table.limbs(),
                    width: table.width(),
                })?;
            }
        }
        budget::spend(prices::sort(waiting.len() as u64) + 6 * prices::ALLOCATION)?;
        waiting.sort_unstable_by_key(|it| std::cmp::Reverse(it.first));

        // With room to grow, the result is seldom widened when it is a part in its turn.
        let mut result = Self::zeros(lowest, len as u64, needed + 1)?;
        let (mut active, mut start) = (Vec::new(), 0);
        while start < len {
            while waiting.last().is_some_and(|it| it.first == start) {
                active.extend(waiting.pop());
            }
            active.retain(|it: &Multiple| it.first + it.lengths.len() > start);
            let ends = active.iter().map(|it| it.first + it.lengths.len());
            let end = ends
                .chain(waiting.last().map(|it| it.first))
                .fold(len, usize::min);
            result.fill(start..end, &active, divisor)?;
            start = end;
        }
        Ok(result)
    }

    /// Works out some rows of a combination, which all the `multiples` cover.
    fn fill(
        &mut self,
        rows: Range<usize>,
        multiples: &[Multiple],
        divisor: &ShortTerms,
    ) -> Result<()> {
        let width = self.magnitudes.width();
        let mut terms = Vec::with_capacity(multiples.len() + divisor.len());
        for k in rows {
            let mut longest = 0;
            terms.clear();
            let mut take = |factor: i64, length: isize, operand| {
                if length != 0 {
                    terms.push((if length < 0 { -factor } else { factor }, operand));
                    longest = longest.max(length.unsigned_abs());
                }
            };
            for it in multiples {
                let row = k - it.first;
                take(
                    it.factor,
                    it.lengths[row],
                    Operand::InPart(&it.limbs[row * it.width..]),
                );
            }
            for &(lag, factor) in &divisor[1..] {
                if let Some(row) = k.checked_sub(lag as usize) {
                    take(-factor, self.lengths[row], Operand::InResult(row * width));
                }
            }
            budget::spend(
                prices::combination(terms.len(), longest + 1) + 2 * multiples.len() as u64,
            )?;
            let (earlier, row) = self.magnitudes.split_at_row(k);
            let source = |operand| match operand {
                Operand::InPart(limbs) => limbs,
                Operand::InResult(start) => &earlier[start..],
            };
            let row = &mut row[..longest + 1];
            combine_rows(row, &terms, source, divisor[0].1 as u64);
            let is_negative = limbs::make_absolute(row);
            let used = limbs::trimmed(row).len();
            self.set_length(k, used, is_negative);
        }
        Ok(())
    }

    /// The product, by a convolution of natural numbers.
    ///
    /// With J for rows of ones, a' = a + 2^i·J and b' = b + 2^j·J have no negative coefficient,
    /// and a·b = a'·b' - 2^i·J·b - 2^j·J·a'. A product with J is the sum of a sliding window.
    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        let ([a, b], [i, j]) = ([self, other], [self, other].map(Self::bits));
        let (a_raised, b_raised) = (a.raised(i)?, b.raised(j)?);
        let natural = convolve(&a_raised, &b_raised)?;
        let (len, width) = (natural.len(), natural.width() + SPARE);
        let mut product = Self::zeros(a.lowest + b.lowest, len as u64, width)?;
        budget::spend(cost!(len, 5 * width + 30))?;
        let mut windows = vec![0; width];
        for k in 0..len {
            for (row, leaves) in [(Some(k), false), (k.checked_sub(a_raised.len()), true)] {
                if let Some(row) = row.filter(|&row| row < b_raised.len()) {
                    let is_negated = leaves == (b.lengths[row] < 0);
                    add_shifted(&mut windows, b.magnitudes.row(row), i, is_negated);
                }
            }
            for (row, leaves) in [(Some(k), false), (k.checked_sub(b_raised.len()), true)] {
                if let Some(row) = row.filter(|&row| row < a_raised.len()) {
                    add_shifted(&mut windows, a_raised.row(row), j, !leaves);
                }
            }
            let row = product.magnitudes.row_mut(k);
            row.copy_from_slice(&windows);
            add_shifted(row, natural.row(k), 0, false);
            let is_negative = limbs::make_absolute(row);
            product.measure(k, is_negative);
        }
        Ok(product)
    }

    /// The ends of the exponents that it has room for.
    pub(crate) fn exponents(&self) -> [i64; 2] {
        [self.lowest, self.end() - 1]
    }

    /// The exponent, the absolute value and the sign of each term that is not zero. `true` is
    /// negative.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (i64, Weight<'_>, bool)> {
        let rows = (self.lowest..)
            .zip(self.magnitudes.rows())
            .zip(&self.lengths);
        rows.filter(|it| *it.1 != 0)
            .map(|((exponent, row), length)| {
                let magnitude = Weight::from_limbs(&row[..length.unsigned_abs()]);
                (exponent, magnitude, *length < 0)
            })
    }

    fn zeros(lowest: i64, len: u64, width: usize) -> Result<Self> {
        Ok(SignedPolynomial {
            lowest,
            magnitudes: Weights::scratch(len, width)?,
            lengths: List::filled(0, len)?,
            longest: 0,
        })
    }

    /// One past the highest exponent.
    fn end(&self) -> i64 {
        self.lowest + self.lengths.len() as i64
    }

    fn bits(&self) -> u64 {
        self.magnitudes.shape().bits
    }

    fn measure(&mut self, row: usize, is_negative: bool) {
        let used = limbs::trimmed(self.magnitudes.row(row)).len();
        self.set_length(row, used, is_negative);
    }

    #[inline]
    fn set_length(&mut self, row: usize, used: usize, is_negative: bool) {
        self.lengths[row] = used as isize * if is_negative { -1 } else { 1 };
        self.longest = self.longest.max(used);
    }

    /// The magnitudes in rows of `width`. `None` if their own rows are as wide.
    fn widened(&self, width: usize) -> Result<Option<Weights>> {
        if self.magnitudes.width() >= width {
            return Ok(None);
        }
        let mut wide = Weights::scratch(self.lengths.len() as u64, width)?;
        budget::spend(wide.bytes() / 16 + 2 * prices::ALLOCATION)?;
        for (index, row) in self.magnitudes.rows().enumerate() {
            wide.row_mut(index)[..row.len()].copy_from_slice(row);
        }
        Ok(Some(wide))
    }

    /// Each coefficient plus 2^`bits`.
    fn raised(&self, bits: u64) -> Result<Weights> {
        let (len, width) = (self.lengths.len(), width_for(bits + 1));
        let mut raised = Weights::scratch(len as u64, width)?;
        budget::spend(cost!(len, 2 * width + 10))?;
        for (index, row) in self.magnitudes.rows().enumerate() {
            let sum = raised.row_mut(index);
            sum[width - 1] = 1 << (bits % 64);
            add_shifted(sum, row, 0, self.lengths[index] < 0);
        }
        Ok(raised)
    }
}

/// Adds `number` · 2^`bits` to a sum that wraps round, or takes it away.
#[inline]
fn add_shifted(sum: &mut [u64], number: &[u64], bits: u64, is_negated: bool) {
    let (sum, bit) = (&mut sum[(bits / 64) as usize..], [1 << (bits % 64)]);
    match is_negated {
        true => add_product::<true>(sum, limbs::trimmed(number), &bit),
        false => add_product::<false>(sum, limbs::trimmed(number), &bit),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use num_bigint::BigInt;
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{big, seeded};

    type Plain = BTreeMap<i64, BigInt>;
    /// A long factor and a short polynomial.
    type Part = (BigUint, Vec<(i64, i64)>);

    fn plain(polynomial: &SignedPolynomial) -> Plain {
        let term = |(at, magnitude, is_negative): (i64, Weight, bool)| {
            let sign = if is_negative { -1 } else { 1 };
            (at, BigInt::from(magnitude.to_big()) * sign)
        };
        polynomial.terms().map(term).collect()
    }

    fn plain_short(terms: &ShortTerms) -> Plain {
        terms.iter().map(|&(at, it)| (at, it.into())).collect()
    }

    fn plain_sum(products: impl IntoIterator<Item = [Plain; 2]>) -> Plain {
        let mut sum = Plain::new();
        for [a, b] in products {
            for ((i, a), (j, b)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
                *sum.entry(i + j).or_default() += a * b;
            }
        }
        sum.retain(|_, it| *it != BigInt::ZERO);
        sum
    }

    fn short(most: i64) -> impl Strategy<Value = Vec<(i64, i64)>> {
        let factor = prop_oneof![Just(1), Just(-1), Just(most), 1..most, -most..0];
        btree_map(-9i64..30, factor, 1..14).prop_map(Vec::from_iter)
    }

    /// A polynomial and its plain twin.
    fn polynomial() -> impl Strategy<Value = (Vec<Part>, Plain)> {
        vec((prop_oneof![big(3), big(40)], short(1 << 55)), 1..4).prop_map(|parts| {
            let product = |(scale, terms): &Part| {
                [Plain::from([(0, scale.clone().into())]), plain_short(terms)]
            };
            let sum = plain_sum(parts.iter().map(product));
            (parts, sum)
        })
    }

    fn built(parts: &[Part]) -> SignedPolynomial {
        let constants = parts.iter().map(|it| SignedPolynomial::constant(&it.0));
        let constants: Vec<_> = constants.map(Result::unwrap).collect();
        let parts: Vec<_> = constants
            .iter()
            .zip(parts.iter().map(|it| &*it.1))
            .collect();
        SignedPolynomial::combination(&parts, UNIT).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn combinations_and_products_equal_plain_ones(a in polynomial(), b in polynomial()) {
            let (ours, other) = (built(&a.0), built(&b.0));
            prop_assert_eq!(&plain(&ours), &a.1);
            prop_assert_eq!(plain(&ours.times(&other).unwrap()), plain_sum([[a.1, b.1]]));
        }

        #[test]
        fn a_quotient_multiplies_as_its_terms_do(
            (parts, expected) in polynomial(),
            (pattern, periods, q, p) in (short(50), 1u32..7, 1i64..30, 1i64..30),
        ) {
            let period = |index: u32| {
                let scale = q.pow(periods - index) * p.pow(index);
                pattern.iter().map(move |&(at, it)| (at + 40 * i64::from(index), it * scale))
            };
            let terms: Vec<_> = (0..periods).flat_map(period).collect();
            let [numerator, denominator] = SignedPolynomial::as_quotient(&terms).unwrap();
            let product = SignedPolynomial::combination(&[(&built(&parts), &numerator)], &denominator);
            prop_assert_eq!(plain(&product.unwrap()), plain_sum([[expected, plain_short(&terms)]]));
        }
    }
}
