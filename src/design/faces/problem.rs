//! The choice of faces in natural numbers: values and scores both start from 0.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::Result;
use crate::design::big_bytes;
use crate::design::blanks::{Blanks, climb};
use crate::design::scores::Scores;
use crate::kernel::Natural;
use crate::limits::{budget, cost, manual, prices};
use crate::num::{gcd, width_for, width_of};

/// Consecutive values with one score, each of which may be on `repeats` faces.
///
/// Some faces within a span can add up to anything from their least sum to their most, so the
/// search only chooses how many there are. That is why a wide range costs no more than a narrow one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) low: u64,
    pub(super) high: u64,
    pub(super) repeats: u64,
}

impl Span {
    pub(super) fn len(&self) -> u64 {
        (self.high - self.low).saturating_add(1)
    }

    pub(super) fn capacity(&self) -> u64 {
        self.len().saturating_mul(self.repeats)
    }

    pub(super) fn only(self, value: u64) -> Span {
        Span {
            low: value,
            high: value,
            ..self
        }
    }

    /// The least and the most that `count` of its faces add up to.
    pub(super) fn sums(&self, count: u64) -> (u128, u128) {
        let climb = climb(count, self.repeats);
        (
            times(count, self.low) + climb,
            times(count, self.high) - climb,
        )
    }
}

pub(super) fn times(count: u64, value: u64) -> u128 {
    u128::from(count) * u128::from(value)
}

/// A sum of faces, for arithmetic with scores.
pub(super) fn natural<N: Natural>(sum: u128) -> N {
    N::from_limbs(&[sum as u64, (sum >> 64) as u64])
}

/// What some faces must achieve together.
#[derive(Clone, Debug)]
pub(super) struct Goal<N> {
    pub(super) faces: u64,
    pub(super) least_sum: u128,
    pub(super) most_sum: u128,
    pub(super) score: N,
}

impl<N: Natural> Goal<N> {
    /// What is left for the others once `count` faces of one score add up to something in `sums`.
    pub(super) fn after(&self, count: u64, sums: (u128, u128), score: &N) -> Option<Goal<N>> {
        let most_sum = self.most_sum.checked_sub(sums.0)?;
        let mut left = self.score.clone();
        left -= (&score.times(&count.into())).min(&self.score);
        Some(Goal {
            faces: self.faces - count,
            least_sum: self.least_sum.saturating_sub(sums.1),
            most_sum,
            score: left,
        })
    }
}

#[derive(Clone, Debug)]
pub(in crate::design) struct Problem {
    pub(super) faces: u64,
    /// Ascending.
    pub(super) spans: Vec<Span>,
    pub(super) scores: Vec<BigUint>,
    pub(super) least_sum: u128,
    pub(super) most_sum: u128,
    /// The caller's number for a value v is `origin + v * stride`.
    origin: i64,
    stride: u64,
    /// Before each span and after the last, how many faces fit and their sum. No span counts for
    /// more than all the faces.
    before: Vec<(u64, u128)>,
}

impl Problem {
    /// `None` if the sum is plainly out of reach.
    pub(in crate::design) fn new(blanks: &Blanks, scores: &Scores) -> Result<Option<Problem>> {
        let (origin, stride) = (blanks.spans[0].low, blanks.stride());
        let (mut spans, mut numerators) = (Vec::new(), Vec::new());
        for allowed in &blanks.spans {
            let steps = &scores.steps[scores.step_at(allowed.low)..=scores.step_at(allowed.high)];
            for (index, (start, numerator)) in steps.iter().enumerate() {
                let width = width_of(numerator.magnitude());
                budget::spend(cost!(width, 4) + 100)?;
                manual::hold(big_bytes(width) + 80)?;
                let high = steps.get(index + 1).map_or(allowed.high, |next| next.0 - 1);
                spans.push(Span {
                    low: allowed.low.max(*start).abs_diff(origin) / stride,
                    high: high.abs_diff(origin) / stride,
                    repeats: allowed.repeats,
                });
                numerators.push(numerator);
            }
        }
        let lowest = numerators.iter().fold(numerators[0], |a, &b| a.min(b));
        let above_lowest = numerators.iter().map(|&n| (n - lowest).into_parts().1);
        let mut problem = Problem {
            faces: blanks.count,
            before: running_totals(&spans, blanks.count),
            spans,
            scores: coprime(above_lowest.collect())?,
            least_sum: 0,
            most_sum: 0,
            origin,
            stride,
        };
        let (base, stride) = (i128::from(blanks.count) * i128::from(origin), stride.into());
        let least = Integer::div_ceil(&(blanks.sum.0 - base), &stride);
        let most = Integer::div_floor(&(blanks.sum.1 - base), &stride);
        Ok(problem.sums(0, problem.faces).and_then(|reach| {
            problem.least_sum = reach.0.max(least.try_into().unwrap_or(0));
            problem.most_sum = reach.1.min(most.try_into().ok()?);
            (problem.least_sum <= problem.most_sum).then_some(problem)
        }))
    }

    /// The same problem with a span for each value.
    pub(super) fn in_single_values(&self) -> Problem {
        let (mut spans, mut scores) = (Vec::new(), Vec::new());
        for (span, score) in self.spans.iter().zip(&self.scores) {
            spans.extend((span.low..=span.high).map(|value| span.only(value)));
            scores.resize(spans.len(), score.clone());
        }
        Problem {
            before: running_totals(&spans, self.faces),
            spans,
            scores,
            ..*self
        }
    }

    pub(super) fn goal<N>(&self, score: N) -> Goal<N> {
        Goal {
            faces: self.faces,
            least_sum: self.least_sum,
            most_sum: self.most_sum,
            score,
        }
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

    pub(super) fn value_count(&self) -> u64 {
        self.spans
            .iter()
            .map(Span::len)
            .fold(0, u64::saturating_add)
    }

    pub(super) fn face(&self, value: u64) -> i64 {
        self.origin.wrapping_add_unsigned(value * self.stride)
    }

    pub(super) fn top(&self) -> u64 {
        self.spans[self.spans.len() - 1].high
    }

    pub(super) fn limits_repeats(&self) -> bool {
        self.spans.iter().any(|span| span.repeats < self.faces)
    }

    /// A score that no die reaches.
    pub(super) fn score_ceiling(&self) -> BigUint {
        self.scores.iter().max().unwrap_or(&BigUint::ZERO) * self.faces + 1u8
    }

    /// Enough bits for the bounds, which add a few products of a die's score and its sum.
    pub(super) fn bits(&self) -> u64 {
        self.score_ceiling().bits() + times(self.faces, self.top()).bit_length() + 4
    }

    /// The predicted steps of a product and a sum in the search's numbers, and the bytes of one.
    pub(super) fn number_cost(&self) -> (u64, u64) {
        match width_for(self.bits()) {
            1 => (2, 8),
            2 => (3, 16),
            width => (cost!(width, 2) + 50, big_bytes(width)),
        }
    }

    /// The least and the most that `count` faces from span `first` on add up to, if they fit.
    /// `count` is at least 1.
    pub(super) fn sums(&self, first: usize, count: u64) -> Option<(u128, u128)> {
        let last = self.spans.len() - 1;
        let (start, end) = (self.before[first], self.before[last + 1]);
        if end.0 - start.0 < count {
            return None;
        }
        // The lowest faces fill whole spans up to `low`, and the highest those down to `high`.
        let low = match self.before[first + 1].0 - start.0 >= count {
            true => first,
            false => self.before.partition_point(|b| b.0 < start.0 + count) - 1,
        };
        let high = match end.0 - self.before[last].0 >= count {
            true => last,
            false => self.before.partition_point(|b| b.0 <= end.0 - count) - 1,
        };
        let (below, above) = (self.before[low], self.before[high + 1]);
        let least = below.1 - start.1 + self.spans[low].sums(count - (below.0 - start.0)).0;
        let most = end.1 - above.1 + self.spans[high].sums(count - (end.0 - above.0)).1;
        Some((least, most))
    }
}

fn running_totals(spans: &[Span], faces: u64) -> Vec<(u64, u128)> {
    let totals = spans.iter().scan((0, 0), |total, span| {
        let count = span.capacity().min(faces);
        *total = (total.0 + count, total.1 + span.sums(count).0);
        Some(*total)
    });
    [(0, 0)].into_iter().chain(totals).collect()
}

/// Divides by the common factor, so that rounding a bound down to an integer gains the most.
fn coprime(mut scores: Vec<BigUint>) -> Result<Vec<BigUint>> {
    let mut common = BigUint::ZERO;
    for score in &scores {
        budget::spend(prices::gcd(width_of(score)))?;
        common = gcd(&common, score);
        if common.is_one() {
            return Ok(scores);
        }
    }
    if !common.is_zero() {
        scores.iter_mut().for_each(|score| *score /= &common);
    }
    Ok(scores)
}
