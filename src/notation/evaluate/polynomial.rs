//! Sparse polynomials that count rolls by their score and by how many dice they mark.

use num_bigint::BigUint;
use num_traits::One;

use crate::distribution::Tally;
use crate::error::checked_outcome;
use crate::kernel::Weights;
use crate::limits::{budget, cost, manual};
use crate::num::Weight;
use crate::{Distribution, Result};

/// The steps of making any polynomial, beside those for its terms.
const STEPS_PER_POLYNOMIAL: u64 = 700;

/// The exponents of x^low · y^high · z^score.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) low: u64,
    pub(super) high: u64,
    pub(super) score: i64,
}

/// The most marks that a term may have. Terms with more are left out of a product.
#[derive(Clone, Copy)]
pub(super) struct Most {
    pub(super) low: u64,
    pub(super) high: u64,
    pub(super) both: u64,
}

/// Ascending terms with positive weights. There may be none.
#[derive(Clone)]
pub(super) struct Polynomial {
    terms: Vec<Term>,
    weights: Weights,
    total: BigUint,
}

impl Polynomial {
    pub(super) fn constant(weight: &BigUint) -> Polynomial {
        let weights = Weights::from_naturals(std::slice::from_ref(weight));
        Polynomial::from_table((vec![Term::default()], weights))
    }

    pub(super) fn one() -> Polynomial {
        Polynomial::constant(&BigUint::one())
    }

    /// A term for each face of `die` that `term_of` gives one.
    pub(super) fn of_faces(
        die: &Distribution,
        term_of: impl Fn(i64) -> Option<Term>,
    ) -> Result<Polynomial> {
        // `term_of` may search among the faces.
        let len = die.support().len();
        budget::spend(cost!(len, 10 + 2 * len.ilog2()) + STEPS_PER_POLYNOMIAL)?;
        let mut tally = Tally::new(die.total());
        for (&face, row) in die.support().iter().zip(die.table().iter()) {
            if let Some(term) = term_of(face) {
                tally.add_product(term, row, Weight::ONE)?;
            }
        }
        Ok(Polynomial::from_table(tally.into_table()?))
    }

    /// The sum of the products of the pairs, without the terms that have too many marks.
    pub(super) fn products(pairs: &[(&Polynomial, &Polynomial)], most: Most) -> Result<Polynomial> {
        let mut bytes = 0;
        for (a, b) in pairs {
            let widths = cost!(a.weights.width() + 1, b.weights.width() + 1);
            let visits = cost!(a.terms.len(), b.terms.len(), 2);
            budget::spend(visits.saturating_add(widths + STEPS_PER_POLYNOMIAL))?;
            bytes += a.bytes() + b.bytes();
        }
        let mut tally = Tally::new(&pairs.iter().map(|(a, b)| &a.total * &b.total).sum());
        manual::holding(bytes, || {
            for (a, b) in pairs {
                for (s, a_row) in a.terms.iter().zip(a.weights.iter()) {
                    for (index, t) in b.terms.iter().enumerate() {
                        let (low, high) = (s.low + t.low, s.high + t.high);
                        if low > most.low || high > most.high || low + high > most.both {
                            continue;
                        }
                        let score = checked_outcome(i128::from(s.score) + i128::from(t.score))?;
                        let term = Term { low, high, score };
                        tally.add_product(term, a_row, b.weights.at(index))?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(Polynomial::from_table(tally.into_table()?))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub(super) fn bytes(&self) -> u64 {
        cost!(self.terms.len(), size_of::<Term>()) + self.weights.bytes()
    }

    /// The terms with no marks, and the rest.
    pub(super) fn split_unmarked(&self) -> (Polynomial, Polynomial) {
        let unmarked = self.terms.partition_point(|it| it.low + it.high == 0);
        (
            self.part(0..unmarked),
            self.part(unmarked..self.terms.len()),
        )
    }

    /// For each number of low and high marks, the terms that have them.
    pub(super) fn by_marks(&self) -> impl Iterator<Item = ([u64; 2], Polynomial)> {
        let mut end = 0;
        let runs = self
            .terms
            .chunk_by(|a, b| (a.low, a.high) == (b.low, b.high));
        runs.map(move |run| {
            end += run.len();
            ([run[0].low, run[0].high], self.part(end - run.len()..end))
        })
    }

    /// The odds of each score, and their whole weight, for terms that all have the same marks.
    pub(super) fn into_scores(self) -> Result<(Distribution, BigUint)> {
        budget::spend(STEPS_PER_POLYNOMIAL)?;
        let scores = self.terms.iter().map(|term| term.score).collect();
        let odds = Distribution::from_table_within(scores, self.weights)?;
        Ok((odds, self.total))
    }

    fn part(&self, range: std::ops::Range<usize>) -> Polynomial {
        Polynomial::from_table((
            self.terms[range.clone()].to_vec(),
            self.weights.select(range),
        ))
    }

    fn from_table((terms, weights): (Vec<Term>, Weights)) -> Polynomial {
        Polynomial {
            total: weights.total(),
            terms,
            weights,
        }
    }
}
