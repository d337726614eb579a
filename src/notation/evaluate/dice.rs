//! One dice term: its faces, then each modifier in turn.

use std::ops::RangeInclusive;

use super::selection;
use super::value::Value;
use crate::distribution::ExplodingDie;
use crate::limits::{budget, cost, prices};
use crate::notation::syntax::{Condition, Dice, Rolling, Scoring, Selection};
use crate::pool::sum_of_exploding;
use crate::{Distribution, Error, Fraction, Result};

/// Which rolls the odds are taken over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rolls {
    All,
    /// Those in which the depth stops no die.
    Uncut,
}

/// One original die of a term, with all that does not depend on how many are rolled.
pub(super) struct PreparedDie<'a> {
    scoring: &'a Scoring,
    form: Form,
    /// The chance that the depth does not stop this die. `None` if it never explodes.
    pub(super) uncut_chance: Option<Fraction>,
}

enum Form {
    /// Nothing is dropped, so each original die has a score of its own, extra dice included.
    Score(Distribution),
    /// One die to keep or drop.
    Single(Distribution),
    /// Several dice to keep or drop.
    Exploding(ExplodingDie),
}

impl<'a> PreparedDie<'a> {
    pub(super) fn new(dice: &'a Dice, depth: u32, rolls: Rolls) -> Result<Self> {
        let scoring = &dice.scoring;
        let faces = listed(&dice.faces)?;
        let top = Condition::Equal(*faces.highest());
        let die = rerolled(faces, &dice.rolling)?;
        let single = |die: Distribution| match scoring.selection {
            Selection::All if scoring.scores_face_value() => Ok(Form::Score(die)),
            Selection::All => die
                .map_within(|&face| Ok(scoring.score(face)))
                .map(Form::Score),
            _ => Ok(Form::Single(die)),
        };
        let on = dice.rolling.explosion.and_then(|it| it.on).unwrap_or(top);
        let explodes = |face: &i64| on.matches(face);
        let (form, uncut_chance) = match dice.rolling.explosion {
            Some(_) if die.support().iter().all(explodes) => {
                return Err(Error::no_solution(
                    "every face explodes, so the rolling never stops",
                ));
            }
            Some(explosion) if die.support().iter().any(explodes) => {
                budget::check_memory(cost!(die.support().len(), 2 * size_of::<(i64, bool)>()))?;
                let mut die = ExplodingDie::new(&die, depth, explodes);
                let uncut_chance = 1 - die.cutoff_chance()?;
                if explosion.penetrates {
                    die = die.penetrating()?;
                }
                die.is_uncut = rolls == Rolls::Uncut;
                let form = match scoring.selection {
                    _ if explosion.compounds => single(die.sum_by(|&face| face)?)?,
                    Selection::All => Form::Score(die.sum_by(|&face| scoring.score(face))?),
                    _ => Form::Exploding(die),
                };
                (form, Some(uncut_chance))
            }
            _ => (single(die)?, None),
        };
        Ok(PreparedDie {
            scoring,
            form,
            uncut_chance,
        })
    }

    /// The score of `count` such dice. No count is negative.
    pub(super) fn roll(&self, count: &Distribution) -> Result<Value> {
        let scoring = self.scoring;
        let roll = match (&self.form, count.support()) {
            (Form::Score(score), &[count]) => {
                budget::check_memory(cost!(score.support().len(), 8))?;
                budget::spend(cost!(score.support().len(), 8))?;
                return Ok(Value::sum_of(score.clone(), count.unsigned_abs()));
            }
            (Form::Score(score), _) => score.sum_of_rolled_within(count),
            (Form::Single(die), _) => {
                count.and_then_within(|count| selection::dice(die, count.unsigned_abs(), scoring))
            }
            (Form::Exploding(die), _) => count.and_then_within(|count| {
                let score = |&face: &i64| scoring.score(face);
                sum_of_exploding(die, count.unsigned_abs(), scoring.selection, score)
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
    budget::spend(prices::sort(cost!(ranges.len(), 2)))?;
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
    budget::spend(cost!(len, prices::ITEM, 2))?;
    let mut faces = Vec::with_capacity(len as usize);
    for (run, _) in &runs {
        faces.extend(run.start as i64..=(run.end - 1) as i64);
    }
    if runs.iter().all(|(_, copies)| *copies == runs[0].1) {
        return Ok(Distribution::uniform(faces));
    }
    let mut counts = Vec::with_capacity(faces.len());
    for (run, copies) in runs {
        counts.extend(run.map(|_| copies));
    }
    Ok(Distribution::from_counts(faces, counts))
}

fn rerolled(mut die: Distribution, rolling: &Rolling) -> Result<Distribution> {
    let len = die.support().len();
    if let Some(on) = rolling.reroll_once {
        budget::spend(cost!(len, prices::ITEM, 4))?;
        die = die.reroll_within(1, |face| on.matches(face))?;
    }
    if rolling.reroll.is_empty() {
        return Ok(die);
    }
    budget::spend(cost!(len, 2, rolling.reroll.len() + 15))?;
    budget::check_memory(cost!(die.bytes(), 4))?;
    die.reroll_until(|face| !rolling.reroll.iter().any(|on| on.matches(face)))
}
