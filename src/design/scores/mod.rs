//! The score of each value that a face might take.

mod cumulative;
mod distinct;

use num_bigint::{BigInt, BigUint};

use super::Ties;
use super::blanks::Blanks;
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{CommonDenominator, checked_power, width_of};
use crate::{Distribution, Fraction, Result};

/// A caller's scores are kept apart up to this many values, even where neighbours are equal,
/// because the search has sharper bounds for single values than for stretches of them.
const MOST_SEPARATE_VALUES: usize = 4096;

/// A step function: each numerator holds from its start until the next start.
pub(super) struct Scores {
    pub(super) steps: Vec<(i64, BigInt)>,
    denominator: BigUint,
    _held: Held,
}

impl Scores {
    /// For the sign 1, a point for being highest. For -1, a point off for being lowest.
    pub(super) fn against(
        opponents: &[(Distribution, u64)],
        ties: Ties,
        signs: &[i128],
    ) -> Result<Scores> {
        let mut denominator = BigUint::from(1 + u8::from(ties == Ties::Half));
        for (opponent, copies) in opponents {
            let rolls = checked_power(opponent.total(), *copies)?;
            budget::spend(prices::product(width_of(&denominator), width_of(&rolls)))?;
            denominator *= rolls;
        }
        // Between two outcomes of the opponents nothing changes.
        let (mut sides, mut starts) = (Vec::new(), vec![i64::MIN]);
        for &sign in signs {
            let ways = cumulative::all_at_most(opponents, sign, ties == Ties::VoidRound)?;
            let changes = ways.steps.iter().map(|step| step.0.saturating_mul(sign));
            let around = changes.flat_map(|outcome| [outcome, outcome.saturating_add(1)]);
            starts.extend(around.filter_map(|start| i64::try_from(start).ok()));
            sides.push((sign, ways));
        }
        starts.sort();
        starts.dedup();
        let bytes = cost!(starts.len(), prices::big_bytes(width_of(&denominator)) + 16);
        budget::spend(cost!(bytes, signs.len()))?;
        let _held = Held::new(bytes)?;
        let score = |face: i64| {
            let points = sides.iter().map(|(sign, ways)| {
                let face = sign * i128::from(face);
                // Under `Half` an outright win is counted in both, and a shared one only once.
                let shared = (ties == Ties::Half).then(|| ways.at(face));
                BigInt::from(ways.at(face - 1) + shared.unwrap_or_default()) * sign
            });
            (face, points.sum())
        };
        let mut steps: Vec<(i64, BigInt)> = starts.into_iter().map(score).collect();
        steps.dedup_by(|later, first| later.1 == first.1);
        Ok(Scores {
            steps,
            denominator,
            _held,
        })
    }

    pub(super) fn by_caller(score: &dyn Fn(&i64) -> Fraction, blanks: &Blanks) -> Result<Scores> {
        let count = total_cost([blanks.value_count(), blanks.fixed.len() as u64]);
        budget::spend(cost!(count, prices::FRACTION))?;
        let allowed = blanks.spans.iter().flat_map(|span| span.low..=span.high);
        let faces = allowed.map(|value| blanks.face(value));
        let mut values = List::collect(faces.chain(blanks.fixed.iter().copied()))?.into_vec();
        values.sort();
        values.dedup();

        let mut common = CommonDenominator::new(values.len())?;
        for value in &values {
            common.push(score(value))?;
        }
        let (numers, denominator) = common.finish()?;
        let widths = numers.iter().map(|numer| width_of(numer.magnitude()));
        let _held = Held::new(total_cost(widths.map(prices::big_bytes)))?;
        let mut steps: Vec<_> = values.into_iter().zip(numers).collect();
        if steps.len() > MOST_SEPARATE_VALUES {
            steps.dedup_by(|later, first| later.1 == first.1);
        }
        Ok(Scores {
            steps,
            denominator,
            _held,
        })
    }

    pub(super) fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    /// The index of the step that holds at `value`.
    pub(super) fn step_at(&self, value: i64) -> usize {
        self.steps.partition_point(|step| step.0 <= value) - 1
    }

    /// The mean score of some ascending faces.
    pub(super) fn mean(&self, faces: &[i64]) -> Result<Fraction> {
        let mut total = BigInt::ZERO;
        for copies in faces.chunk_by(|a, b| a == b) {
            let score = &self.steps[self.step_at(copies[0])].1;
            budget::spend(prices::natural_steps(width_of(score.magnitude())))?;
            total += score * copies.len();
        }
        budget::spend(prices::gcd(width_of(&self.denominator)))?;
        Ok(Fraction::reduced(total, &self.denominator * faces.len()))
    }
}
