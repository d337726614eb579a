//! Products of powers of polynomials that are mostly gaps, as those of symbol dice are.
//!
//! P = Π Aᵢ^nᵢ satisfies D·xP' = N·P, where D = Π Aᵢ and N = Σ nᵢ·xAᵢ'·D/Aᵢ. This extends Miller's
//! recurrence in [`power`](super::power) to several factors:
//!
//! ```text
//! k·D[0]·P[k] = Σ (N[j] - (k - j)·D[j])·P[k-j],   over j ≥ 1
//! ```
//!
//! Each term of D follows the terms of P with a cursor, so the gaps cost neither time nor memory.

use num_bigint::BigUint;

use super::Weights;
use super::recurrence::{COEFFICIENT_LIMIT, combine};
use crate::Result;
use crate::limits::{List, budget, cost, prices};
use crate::num::{checked_power, limbs, width_of};

/// The coefficients of one power of x in D and in N.
#[derive(Clone, Copy)]
struct Coefficients {
    exponent: u64,
    of_d: u64,
    of_n: u64,
}

/// A product of powers, ready to be expanded.
pub(crate) struct SparseProduct {
    /// Ascending from the exponent 0.
    terms: List<Coefficients>,
    /// The constant term of each factor, with its power.
    constants: Vec<(u64, u64)>,
    degree: u64,
}

impl SparseProduct {
    pub(crate) fn one() -> Self {
        let one = Coefficients {
            exponent: 0,
            of_d: 1,
            of_n: 0,
        };
        SparseProduct {
            terms: vec![one].into(),
            constants: Vec::new(),
            degree: 0,
        }
    }

    /// The terms of the recurrence.
    pub(crate) fn len(&self) -> u64 {
        self.terms.len() as u64
    }

    /// Multiplies by a positive power of a polynomial whose `exponents` ascend from 0. `None` if
    /// the coefficients of the recurrence would not fit a word.
    pub(crate) fn times(
        mut self,
        exponents: &[u64],
        weights: &Weights,
        power: u64,
    ) -> Result<Option<Self>> {
        let degree = cost!(exponents[exponents.len() - 1], power).saturating_add(self.degree);
        let d_at_one: u64 = self.terms.iter().map(|term| term.of_d).sum();
        // N(1) and every (k - j)·D(1) are at most the degree times D(1).
        if cost!(d_at_one, &weights.total(), degree.max(1), 2) >= COEFFICIENT_LIMIT {
            return Ok(None);
        }
        let pairs = cost!(self.len(), exponents.len());
        budget::spend(prices::sort(pairs))?;
        let mut products = List::with_capacity(pairs)?;
        for (&exponent, weight) in exponents.iter().zip(weights.rows()) {
            for term in &self.terms {
                products.push(Coefficients {
                    exponent: term.exponent + exponent,
                    of_d: term.of_d * weight[0],
                    of_n: (term.of_n + term.of_d * power * exponent) * weight[0],
                })?;
            }
        }
        products.sort_unstable_by_key(|term| term.exponent);
        let like_terms = products.chunk_by(|a, b| a.exponent == b.exponent);
        self.terms = List::collect(like_terms.map(|like| Coefficients {
            exponent: like[0].exponent,
            of_d: like.iter().map(|term| term.of_d).sum(),
            of_n: like.iter().map(|term| term.of_n).sum(),
        }))?;
        self.constants.push((weights.row(0)[0], power));
        Ok(Some(SparseProduct { degree, ..self }))
    }

    /// The exponents of the product, ascending, and their weights, which add up to `total`.
    pub(crate) fn expand(&self, total: &BigUint) -> Result<(Vec<u64>, Weights)> {
        let width = width_of(total);
        let mut constant = BigUint::from(1u8);
        for &(base, power) in &self.constants {
            constant *= checked_power(&base.into(), power)?;
        }
        let (mut exponents, mut weights) = (List::from(vec![0]), Weights::zeros_within(1, width)?);
        weights.set(0, &constant);

        let (first, later) = (self.terms[0], &self.terms[1..]);
        let mut cursors = List::filled(0, later.len() as u64)?;
        let mut combination = Vec::with_capacity(later.len());
        let steps_per_row = prices::combination(self.len() as usize, width);
        let mut k = later.first().map_or(u64::MAX, |term| term.exponent);
        while k <= self.degree {
            budget::spend(steps_per_row)?;
            // If this weight is not zero, its own successor may come next.
            let (mut next, successor) = (u64::MAX, k + later[0].exponent);
            combination.clear();
            for (term, cursor) in later.iter().zip(cursors.iter_mut()) {
                let earlier = k.checked_sub(term.exponent);
                if let Some(&earlier) = exponents.get(*cursor).filter(|&&at| Some(at) == earlier) {
                    let factor = term.of_n as i64 - (earlier * term.of_d) as i64;
                    combination.push((factor, *cursor * width));
                    *cursor += 1;
                }
                if let Some(ahead) = exponents.get(*cursor) {
                    next = next.min(ahead + term.exponent);
                }
            }
            // A row that came to zero is used again.
            if weights.len() == exponents.len() {
                weights.push_zero()?;
            }
            let (earlier, row) = weights.split_at_row(exponents.len());
            combine(row, earlier, &combination, k * first.of_d);
            if !limbs::is_zero(row) {
                exponents.push(k)?;
                next = next.min(successor);
            }
            k = next;
        }
        Ok((exponents.into_vec(), weights))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::kernel::testing::numbers;
    use crate::num::testing::seeded;

    type Factor = (BTreeMap<u64, u64>, u64);

    /// `None` if the recurrence declines.
    fn by_recurrence(factors: &[Factor], total: &BigUint) -> Option<Vec<(u64, BigUint)>> {
        let mut product = SparseProduct::one();
        for (base, power) in factors {
            let (exponents, words): (Vec<u64>, _) = base.clone().into_iter().unzip();
            let weights = Weights::from_words(words);
            product = product.times(&exponents, &weights, *power).unwrap()?;
        }
        let (exponents, weights) = product.expand(total).unwrap();
        assert_eq!(exponents.len(), weights.len());
        Some(exponents.into_iter().zip(numbers(&weights)).collect())
    }

    /// Whether the recurrence took the product on, having checked it if so.
    fn is_expanded(factors: &[Factor]) -> bool {
        let mut plain = BTreeMap::from([(0, BigUint::from(1u8))]);
        for (base, power) in factors {
            for _ in 0..*power {
                for (exponent, weight) in std::mem::take(&mut plain) {
                    for (offset, factor) in base {
                        *plain.entry(exponent + offset).or_default() += &weight * factor;
                    }
                }
            }
        }
        let ours = by_recurrence(factors, &plain.values().sum());
        ours.map(|ours| assert_eq!(ours, Vec::from_iter(plain)))
            .is_some()
    }

    fn factor() -> impl Strategy<Value = Factor> {
        let exponent = (0..3u64, 0..3u64).prop_map(|(x, y)| 100 * x + y);
        let weight = prop_oneof![1..4u64, 1..3000u64];
        let terms = prop::collection::btree_map(exponent, weight, 0..5);
        (terms, 1..9u64, 1..9u64).prop_map(|(mut terms, constant, power)| {
            terms.insert(0, constant);
            (terms, power)
        })
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn the_recurrence_equals_repeated_multiplication(factors in prop::collection::vec(factor(), 0..4)) {
            prop_assert!(is_expanded(&factors));
        }
    }

    #[test]
    fn both_sides_of_the_coefficient_limit_are_right() {
        // With a degree of 2^13, the limit is a total of 2^48.
        for total in [(1 << 48) - 1, 1 << 48] {
            for words in [[total - 2, 1, 1], [1, total - 2, 1], [1, 1, total - 2]] {
                let base = [0, 3, 1024].into_iter().zip(words).collect();
                assert_eq!(is_expanded(&[(base, 8)]), total < 1 << 48);
            }
        }
    }
}
