//! Polynomials with many terms, written as quotients of two with few.
//!
//! A run of equal weights is a binomial over 1 - x. An exploding die repeats itself every s
//! outcomes, p/q times as likely, so it has few terms over q - p·x^s.

use num_integer::Integer;

use super::Weights;
use super::recurrence::{COEFFICIENT_LIMIT, Rows};
use crate::Result;
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{Weight, limbs};

/// Exponents, ascending from 0, and their coefficients, none of them zero.
pub(super) type SparseTerms = List<(u64, i128)>;

/// How many terms ahead a polynomial may start to repeat itself.
const LONGEST_PERIOD: usize = 6;
/// With a larger p or q, products of the coefficients could overflow.
const LARGEST_RATIO: i128 = 1 << 24;

#[derive(Clone)]
pub(crate) struct Quotient {
    pub(super) numerator: SparseTerms,
    /// Its first coefficient is positive.
    pub(super) denominator: SparseTerms,
}

impl Quotient {
    /// The polynomial over 1. `None` if a weight is wider than a word.
    pub(crate) fn of<'a>(terms: impl Iterator<Item = (u64, Weight<'a>)>) -> Result<Option<Self>> {
        let mut numerator = List::new();
        for (exponent, weight) in terms {
            budget::spend(prices::ITEM)?;
            match weight.to_word() {
                None => return Ok(None),
                Some(0) => {}
                Some(word) => numerator.push((exponent, word.into()))?,
            }
        }
        let denominator = vec![(0, 1)].into();
        Ok(Some(Quotient {
            numerator,
            denominator,
        }))
    }

    /// The same polynomial in as few terms as can be found.
    pub(crate) fn shortened(&self) -> Result<Self> {
        let over_runs = self.expanded(&[(0, 1), (1, -1)])?;
        let base = if over_runs.len() < self.len() {
            over_runs
        } else {
            self.clone()
        };
        let mut best = base.clone();
        // A third of the way in is past the first period, and before the last.
        let later = &base.numerator[base.numerator.len() / 3..];
        for &(exponent, coefficient) in later.iter().skip(1).take(LONGEST_PERIOD) {
            let common = later[0].1.gcd(&coefficient);
            let (p, q) = (
                coefficient / common * later[0].1.signum(),
                later[0].1.abs() / common,
            );
            if p > 0 && p.max(q) < LARGEST_RATIO && base.len() > LONGEST_PERIOD {
                let candidate = base.expanded(&[(0, q), (exponent - later[0].0, -p)])?;
                if candidate.len() < best.len() {
                    best = candidate;
                }
            }
        }
        Ok(best)
    }

    /// The predicted steps of [`Self::times`]. `u64::MAX` if the coefficients are too long for it.
    pub(crate) fn steps(&self, rows: u64, width: usize) -> u64 {
        let terms = self.numerator.iter().chain(&self.denominator);
        match total_cost(terms.map(|term| cost!(term.1.abs()))) {
            ..COEFFICIENT_LIMIT => cost!(rows, prices::combination(self.len(), width + 1)),
            _ => u64::MAX,
        }
    }

    /// The product with `weights`, whose own weights fit `width`.
    ///
    /// R = A·N/D satisfies R·D = A·N, which gives each row of R from earlier ones.
    pub(crate) fn times(&self, weights: &Weights, width: usize) -> Result<Weights> {
        let [reach, behind] = [&self.numerator, &self.denominator].map(|it| it[it.len() - 1].0);
        let len = cost!(reach - behind).saturating_add(weights.len() as u64);
        budget::check_steps(self.steps(len, width) / 4)?;
        // A lies at the end of the table, and R overwrites only rows of it that are spent.
        let mut rows = Rows::new(len.saturating_add(behind + 1), width)?;
        let (len, reach) = (len as usize, reach as usize);
        for (index, row) in weights.rows().enumerate() {
            rows.set(reach + 1 + index, limbs::trimmed(row))?;
        }
        let lags = |terms: &[(u64, i128)], sign: i128| -> Vec<_> {
            terms
                .iter()
                .map(|&(lag, factor)| (lag as usize, (sign * factor) as i64))
                .collect()
        };
        let (given, earlier) = (lags(&self.numerator, 1), lags(&self.denominator[1..], -1));
        for k in 0..len {
            for &(lag, factor) in given.iter().take_while(|term| term.0 <= k) {
                if k - lag < weights.len() {
                    rows.take(factor, reach + 1 + k - lag);
                }
            }
            for &(lag, factor) in earlier.iter().take_while(|term| term.0 <= k) {
                rows.take(factor, k - lag);
            }
            rows.divide_into(k, self.denominator[0].1 as u64)?;
        }
        Ok(rows.into_weights(len))
    }

    pub(super) fn len(&self) -> usize {
        self.numerator.len() + self.denominator.len()
    }

    fn expanded(&self, factor: &[(u64, i128)]) -> Result<Self> {
        Ok(Quotient {
            numerator: product(&self.numerator, factor, |_, _| 1)?,
            denominator: product(&self.denominator, factor, |_, _| 1)?,
        })
    }
}

/// The product, with each pair of terms weighted by a function of their exponents. It saturates.
pub(super) fn product(
    a: &[(u64, i128)],
    b: &[(u64, i128)],
    weight: impl Fn(i128, i128) -> i128,
) -> Result<SparseTerms> {
    let mut pairs = List::with_capacity(cost!(a.len(), b.len()))?;
    budget::spend(cost!(a.len() + 2, b.len(), 3 * prices::ITEM))?;
    for &(j, v) in b {
        for &(i, w) in a {
            pairs.push((i + j, (v * w).saturating_mul(weight(i.into(), j.into()))))?;
        }
    }
    pairs.sort_by_key(|pair| pair.0);
    let sums = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let sum = run.iter().try_fold(0i128, |sum, pair| {
            sum.checked_add(pair.1)
                .filter(|_| pair.1.unsigned_abs() < i128::MAX as u128)
        });
        (run[0].0, sum.unwrap_or(i128::MAX))
    });
    List::collect(sums.filter(|term| term.1 != 0))
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::testing::{fill, numbers, plain_product, weights};
    use crate::num::testing::seeded;
    use crate::num::width_of;

    /// A die that explodes on its top face, without the outcomes before `skipped`.
    pub(in crate::kernel) fn exploding(sides: u64, depth: u32, skipped: u64) -> Weights {
        let last = sides * u64::from(depth + 1);
        let weight = |outcome: u64| match outcome % sides {
            0 => u64::from(outcome == last),
            _ => sides.pow(depth - (outcome / sides) as u32),
        };
        let words = (1 + skipped % (last - 1)..=last).map(weight);
        Weights::from_words(words.skip_while(|&word| word == 0).collect())
    }

    fn shortest(weights: &Weights) -> Quotient {
        let plain = Quotient::of((0..).zip(weights.iter())).unwrap().unwrap();
        plain.shortened().unwrap()
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn a_product_equals_the_plain_one(
            factor in prop_oneof![
                (2u64..7, 0u32..8, 0u64..40).prop_map(|it| exploding(it.0, it.1, it.2)),
                prop::collection::vec(1u64..3, 1..20).prop_map(Weights::from_words),
            ],
            (len, bits, fill) in (1usize..30, 1u64..200, fill()),
        ) {
            let other = weights(len, bits, fill);
            let width = width_of(&(other.total() * factor.total()));
            let product = shortest(&factor).times(&other, width).unwrap();
            prop_assert_eq!(numbers(&product), plain_product(&numbers(&other), &numbers(&factor)));
        }
    }

    #[test]
    fn an_exploding_die_has_few_terms_whatever_its_size() {
        for (sides, depth, skipped) in [(6, 9, 0), (6, 20, 3), (20, 9, 7), (10, 9, 25), (2, 40, 0)]
        {
            assert!(shortest(&exploding(sides, depth, skipped)).len() <= 12);
        }
    }
}
