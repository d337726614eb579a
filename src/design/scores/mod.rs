//! The score of each value that a face might take.

mod distinct;
mod field;

use num_bigint::{BigInt, BigUint};

use self::field::{Field, Side};
use super::blanks::Blanks;
use super::{Ties, big_bytes, product_steps};
use crate::limits::{budget, cost, manual, prices};
use crate::num::{CommonDenominator, checked_power, width_of};
use crate::{Distribution, Fraction, Result};

/// A caller's scores are kept apart up to this many values, even where neighbours are equal,
/// because the search has sharper bounds for single values than for stretches of them.
const MOST_SEPARATE_VALUES: usize = 4096;

/// A step function: each numerator holds from its start until the next start.
#[derive(Debug)]
pub(super) struct Scores {
    pub(super) steps: Vec<(i64, BigInt)>,
    denominator: BigUint,
}

impl Scores {
    pub(super) fn of_winning(opponents: &[(Distribution, u64)], ties: Ties) -> Result<Scores> {
        Scores::against(opponents, ties, &[Side::Below])
    }

    pub(super) fn net(opponents: &[(Distribution, u64)], ties: Ties) -> Result<Scores> {
        Scores::against(opponents, ties, &[Side::Below, Side::Above])
    }

    /// A point for having every opponent below, less one for having them all above.
    fn against(opponents: &[(Distribution, u64)], ties: Ties, sides: &[Side]) -> Result<Scores> {
        let mut denominator = BigUint::from(1 + u8::from(ties == Ties::Half));
        for (opponent, copies) in opponents {
            let rolls = checked_power(opponent.total(), *copies)?;
            budget::spend(product_steps(width_of(&denominator), width_of(&rolls)))?;
            denominator *= rolls;
        }
        let mut fields = Vec::new();
        for &side in sides {
            let field = Field::new(opponents, side, ties == Ties::VoidRound)?;
            fields.push((side, field));
        }

        // Between two outcomes of the opponents nothing changes.
        let changes = fields.iter().flat_map(|(_, field)| field.changes());
        let around = changes.flat_map(|outcome| [outcome, outcome.saturating_add(1)]);
        let mut starts: Vec<_> = [i64::MIN].into_iter().chain(around).collect();
        starts.sort();
        starts.dedup();
        let width = width_of(&denominator);
        budget::spend(cost!(starts.len(), sides.len(), 150 + 4 * width))?;
        manual::hold(cost!(starts.len(), big_bytes(width) + 16))?;
        let score = |face| {
            let mut score = BigInt::ZERO;
            for (side, field) in &fields {
                let mut ways = field.ways_beyond(face).clone();
                if ties == Ties::Half {
                    // An outright win is counted in both, and a shared one only here.
                    ways += field.ways_beyond_or_at(face);
                }
                match side {
                    Side::Below => score += BigInt::from(ways),
                    Side::Above => score -= BigInt::from(ways),
                }
            }
            (face, score)
        };
        let mut steps: Vec<_> = starts.into_iter().map(score).collect();
        steps.dedup_by(|later, first| later.1 == first.1);
        Ok(Scores { steps, denominator })
    }

    pub(super) fn by_caller(score: &dyn Fn(&i64) -> Fraction, blanks: &Blanks) -> Result<Scores> {
        let lengths = blanks.spans.iter().map(|s| s.high.abs_diff(s.low));
        let count = lengths.fold(blanks.fixed.len() as u64, |count, length| {
            count.saturating_add(length).saturating_add(1)
        });
        budget::spend(cost!(count, 300))?;
        manual::hold(cost!(count, size_of::<(i64, Fraction)>() + 8))?;
        let allowed = blanks.spans.iter().flat_map(|span| span.low..=span.high);
        let mut values: Vec<_> = allowed.chain(blanks.fixed.iter().copied()).collect();
        values.sort();
        values.dedup();

        let mut common = CommonDenominator::new(values.len())?;
        for value in &values {
            common.push(score(value))?;
        }
        let (numers, denominator) = common.finish()?;
        let widest = numers.iter().map(|numer| width_of(numer.magnitude())).max();
        manual::hold(cost!(count, big_bytes(widest.unwrap_or(1))))?;
        let mut steps: Vec<_> = values.into_iter().zip(numers).collect();
        if steps.len() > MOST_SEPARATE_VALUES {
            steps.dedup_by(|later, first| later.1 == first.1);
        }
        Ok(Scores { steps, denominator })
    }

    pub(super) fn bytes(&self) -> u64 {
        let widths = self.steps.iter().map(|step| width_of(step.1.magnitude()));
        widths.map(|width| big_bytes(width) + 16).sum()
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
            budget::spend(product_steps(width_of(score.magnitude()), 1))?;
            total += score * copies.len();
        }
        budget::spend(prices::gcd(width_of(&self.denominator)))?;
        Ok(Fraction::reduced(total, &self.denominator * faces.len()))
    }
}
