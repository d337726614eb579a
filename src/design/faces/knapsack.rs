//! The choice of faces in natural numbers: values and scores both start from 0.

use std::ops::Deref;

use num_bigint::BigUint;
use num_traits::One;

use crate::Result;
use crate::design::blanks::Blanks;
pub(super) use crate::design::blanks::{ValueSpan, times};
use crate::design::scores::Scores;
use crate::kernel::Natural;
use crate::limits::{Held, budget, prices};
use crate::num::{gcd, width_for, width_of};

/// A sum of faces, for arithmetic with scores.
pub(super) fn natural<N: Natural>(sum: u128) -> N {
    u64::try_from(sum).map_or_else(|_| N::from_big(&sum.into()), N::from)
}

/// A number that is known to fit an `i128`.
pub(super) fn signed<N: Natural>(number: &N) -> i128 {
    i128::try_from(number.clone().into()).unwrap_or(i128::MAX)
}

/// What some faces must achieve together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Goal<N> {
    pub(super) faces: u64,
    pub(super) least_sum: u128,
    pub(super) most_sum: u128,
    pub(super) score: N,
}

impl<N> Goal<N> {
    /// The goal of all the blanks.
    pub(super) fn of(blanks: &Blanks, score: N) -> Goal<N> {
        Goal {
            faces: blanks.faces,
            least_sum: blanks.least_sum,
            most_sum: blanks.most_sum,
            score,
        }
    }

    /// False only if faces from span `first` on cannot have the sum. There must be some faces.
    pub(super) fn has_reachable_sum(&self, blanks: &Blanks, first: usize) -> bool {
        let sums = blanks.sums(first, self.faces);
        sums.is_some_and(|(least, most)| least <= self.most_sum && most >= self.least_sum)
    }
}

/// Blanks with one score for each span.
#[derive(Clone)]
pub(super) struct Knapsack {
    blanks: Blanks,
    pub(super) scores: Vec<BigUint>,
    _held: Held,
}

impl Deref for Knapsack {
    type Target = Blanks;

    fn deref(&self) -> &Blanks {
        &self.blanks
    }
}

impl Knapsack {
    pub(super) fn new(mut blanks: Blanks, scores: &Scores) -> Result<Knapsack> {
        let (mut spans, mut numerators, mut _held) = (Vec::new(), Vec::new(), Held::default());
        for span in &blanks.spans {
            let (first, last) = (blanks.face(span.low), blanks.face(span.high));
            let steps = &scores.steps[scores.step_at(first)..=scores.step_at(last)];
            for (index, (start, numerator)) in steps.iter().enumerate() {
                let bytes = prices::big_bytes(width_of(numerator.magnitude())) + 80;
                budget::spend(bytes).and_then(|()| _held.grow(bytes))?;
                let end = steps.get(index + 1).map_or(last, |next| next.0 - 1);
                let [low, high] = [first.max(*start), end].map(|at| span.low + at.abs_diff(first));
                spans.push(ValueSpan { low, high, ..*span });
                numerators.push(numerator);
            }
        }
        blanks.set_spans(spans);
        let lowest = numerators.iter().fold(numerators[0], |a, &b| a.min(b));
        let above_lowest = numerators.iter().map(|&n| (n - lowest).into_parts().1);
        let mut scores = Vec::from_iter(above_lowest);
        let common = common_factor(&scores)?;
        if !common.is_one() {
            scores.iter_mut().for_each(|score| *score /= &common);
        }
        Ok(Knapsack {
            blanks,
            scores,
            _held,
        })
    }

    /// Gives each value a span of its own.
    pub(super) fn split_into_single_values(&mut self) {
        let (mut spans, mut scores) = (Vec::new(), Vec::new());
        for (span, score) in self.spans.iter().zip(&self.scores) {
            spans.extend((span.low..=span.high).map(|value| span.only(value)));
            scores.resize(spans.len(), score.clone());
        }
        self.blanks.set_spans(spans);
        self.scores = scores;
    }

    pub(super) fn goal<N>(&self, score: N) -> Goal<N> {
        Goal::of(self, score)
    }

    /// Cuts back limits on the sum that faces from span `first` on cannot reach anyway, so that
    /// equal questions look equal.
    pub(super) fn tightened<N>(&self, first: usize, goal: Goal<N>) -> Goal<N> {
        let sums = (goal.faces > 0).then(|| self.sums(first, goal.faces));
        let (least, most) = sums.flatten().unwrap_or_default();
        Goal {
            least_sum: goal.least_sum.max(least),
            most_sum: goal.most_sum.min(most),
            ..goal
        }
    }

    /// A score that no die reaches.
    pub(super) fn score_ceiling(&self) -> BigUint {
        self.scores.iter().max().unwrap_or(&BigUint::ZERO) * self.faces + 1u8
    }

    /// Enough bits for the bounds, which add a few products of a die's score and its sum.
    pub(super) fn bits(&self) -> u64 {
        self.score_ceiling().bits() + times(self.faces, self.top()).bit_length() + 4
    }

    /// The steps of a product and a sum in the search's numbers, and the bytes of one.
    pub(super) fn number_cost(&self) -> (u64, u64) {
        let width = width_for(self.bits());
        (prices::natural_steps(width), prices::natural_bytes(width))
    }
}

/// What to divide scores by, so that rounding a bound down to an integer gains the most.
pub(super) fn common_factor(scores: &[BigUint]) -> Result<BigUint> {
    let mut common = BigUint::ZERO;
    for score in scores {
        budget::spend(prices::gcd(width_of(score)))?;
        common = gcd(&common, score);
        if common.is_one() {
            break;
        }
    }
    Ok(common.max(BigUint::one()))
}
