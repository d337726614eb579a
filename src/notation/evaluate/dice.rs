//! One dice term: its faces, then each modifier in turn.

use std::ops::RangeInclusive;

use super::chain::{Chain, Rolls};
use super::value::Value;
use super::{exploded_pool, selection};
use crate::limits::{budget, cost, manual};
use crate::notation::syntax::{Condition, Dice, Rolling, Scoring, Selection};
use crate::{Distribution, Fraction, Result};

/// One original die of a term, with all that does not depend on how many are rolled.
pub(super) struct PreparedDie<'a> {
    scoring: &'a Scoring,
    form: Form,
    /// The chance that one roll explodes, if it can.
    explodes: Option<Fraction>,
    depth: u32,
}

enum Form {
    /// Nothing is dropped, so each original die has a score of its own, extra dice included.
    Score(Distribution),
    /// One die to keep or drop.
    Single(Distribution),
    /// Several dice to keep or drop.
    Exploding(Chain),
}

impl<'a> PreparedDie<'a> {
    pub(super) fn new(dice: &'a Dice, depth: u32, rolls: Rolls) -> Result<Self> {
        let scoring = &dice.scoring;
        let faces = listed(&dice.faces)?;
        let top = Condition::Equal(*faces.highest());
        let die = rerolled(faces, &dice.rolling)?;
        let single = |die: Distribution| match scoring.selection {
            Selection::All if scoring.scores_face_value() => Ok(Form::Score(die)),
            Selection::All => manual::holding(die.bytes(), || {
                let score = die.map_within(|&face| Ok(scoring.score(face)))?;
                Ok(Form::Score(score))
            }),
            _ => Ok(Form::Single(die)),
        };
        let explosion = dice.rolling.explosion.filter(|explosion| {
            let on = explosion.on.unwrap_or(top);
            die.support().iter().any(|face| on.matches(face))
        });
        let (form, explodes) = match explosion {
            None => (single(die)?, None),
            Some(explosion) => {
                let on = explosion.on.unwrap_or(top);
                let chain = Chain::new(die, on, explosion.penetrates, depth, rolls)?;
                let explodes = chain.explosion_chance();
                let form = if explosion.compounds {
                    single(chain.score(&Scoring::default())?)?
                } else if scoring.selection == Selection::All {
                    Form::Score(chain.score(scoring)?)
                } else {
                    Form::Exploding(chain)
                };
                (form, Some(explodes))
            }
        };
        Ok(PreparedDie {
            scoring,
            form,
            explodes,
            depth,
        })
    }

    /// The chance that the depth does not stop this die. `None` if it never explodes.
    pub(super) fn uncut_chance(&self) -> Result<Option<Fraction>> {
        let Some(explodes) = &self.explodes else {
            return Ok(None);
        };
        let stopped = explodes.power_within(u64::from(self.depth) + 1)?;
        Ok(Some(1 - stopped))
    }

    /// The score of `count` such dice. No count is negative.
    pub(super) fn roll(&self, count: &Distribution) -> Result<Value> {
        let roll = match (&self.form, count.support()) {
            (Form::Score(score), &[count]) => {
                budget::check_memory(cost!(score.support().len(), 8))?;
                budget::spend(cost!(score.support().len(), 8))?;
                return Ok(Value::sum_of(score.clone(), count.unsigned_abs()));
            }
            (Form::Score(score), _) => score.sum_of_rolled_within(count),
            (Form::Single(die), _) => count
                .and_then_within(|count| selection::dice(die, count.unsigned_abs(), self.scoring)),
            (Form::Exploding(chain), _) => count.and_then_within(|count| {
                exploded_pool::score(chain, count.unsigned_abs(), self.scoring)
            }),
        };
        roll.map(Value::from)
    }
}

pub(super) fn checked_count(count: Value) -> Result<Distribution> {
    let count = count.into_whole()?;
    count.check_is_count()?;
    Ok(count)
}

/// The odds of a die with these faces, which may overlap.
fn listed(ranges: &[RangeInclusive<i64>]) -> Result<Distribution> {
    const STEPS_PER_FACE: u64 = 14;
    const STEPS_PER_RANGE: u64 = 100;
    budget::spend(cost!(ranges.len(), STEPS_PER_RANGE))?;
    let ends = |range: &RangeInclusive<i64>| {
        [
            (i128::from(*range.start()), 1),
            (i128::from(*range.end()) + 1, -1),
        ]
    };
    let mut changes: Vec<(i128, i64)> = ranges.iter().flat_map(ends).collect();
    changes.sort_unstable();
    // Between neighbouring ends, every face is in the same number of ranges.
    let mut copies = 0;
    let mut runs = Vec::new();
    for pair in changes.windows(2) {
        copies += pair[0].1;
        if copies > 0 && pair[0].0 < pair[1].0 {
            runs.push((pair[0].0..pair[1].0, copies.unsigned_abs()));
        }
    }
    let len = cost!(
        runs.iter()
            .map(|(run, _)| run.end - run.start)
            .sum::<i128>()
    );
    Distribution::<i64>::check_size(len, 1)?;
    budget::spend(cost!(len, STEPS_PER_FACE))?;
    let mut faces = Vec::with_capacity(len as usize);
    for (run, _) in &runs {
        faces.extend(run.start as i64..=(run.end - 1) as i64);
    }
    if runs.iter().all(|(_, copies)| *copies == runs[0].1) {
        return Ok(Distribution::uniform(faces));
    }
    budget::spend(cost!(len, STEPS_PER_FACE))?;
    let mut counts = Vec::with_capacity(faces.len());
    for (run, copies) in runs {
        counts.extend(run.map(|_| copies));
    }
    Ok(Distribution::from_counts(faces, counts))
}

fn rerolled(mut die: Distribution, rolling: &Rolling) -> Result<Distribution> {
    const STEPS_PER_FACE: usize = 30;
    let len = die.support().len();
    if let Some(on) = rolling.reroll_once {
        budget::spend(cost!(len, STEPS_PER_FACE))?;
        die = manual::holding(die.bytes(), || {
            die.reroll_within(1, |face| on.matches(face))
        })?;
    }
    if rolling.reroll.is_empty() {
        return Ok(die);
    }
    budget::spend(cost!(len, STEPS_PER_FACE + 2 * rolling.reroll.len()))?;
    budget::check_memory(cost!(die.bytes(), 4))?;
    die.reroll_until(|face| !rolling.reroll.iter().any(|on| on.matches(face)))
}
