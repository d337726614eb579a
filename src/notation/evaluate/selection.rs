//! Keeping, dropping and counting among a known number of dice, or the entries of a group.

use super::value::{self, Value};
use crate::notation::syntax::{Binary, Scoring, Selection};
use crate::{Distribution, Error, Pool, Result};

/// The score of `count` rolls of `die`.
pub(super) fn dice(die: &Distribution, count: u64, scoring: &Scoring) -> Result<Distribution> {
    let kept = scoring.selection.kept(count);
    if kept == 0 || kept == count || die.support().len() == 1 {
        let scored = die.map_within(|&face| Ok(scoring.score(face)))?;
        return scored.sum_of_within(kept);
    }
    let count = u32::try_from(count).map_err(|_| {
        Error::too_large(format!(
            "too large: a pool is past the limit of {} dice",
            u32::MAX
        ))
    })?;
    let pool = Pool::new(die, count).select(scoring.selection);
    pool.sum_by_within(|&face| scoring.score(face))
}

/// The score of a group, whose entries are already worked out.
pub(super) fn group(entries: Vec<Value>, scoring: &Scoring) -> Result<Value> {
    if scoring.selection == Selection::All {
        let mut sum = Value::from(Distribution::constant(0));
        for entry in entries {
            sum = sum.combined(Binary::Add, scored(entry, scoring)?)?;
        }
        return Ok(sum);
    }
    if entries.iter().all(Value::is_whole) {
        let entries = entries.into_iter().map(|entry| entry.into_whole());
        let pool = pool_of(entries.collect::<Result<_>>()?, scoring.selection);
        return Ok(pool.sum_by_within(|&total| scoring.score(total))?.into());
    }
    // A pool adds integers, so fractions are scored on their common denominator.
    let entries = entries.into_iter().map(|it| it.into_fractional());
    let entries: Vec<_> = entries.collect::<Result<_>>()?;
    let scale = value::common_denominator(&entries)?.ok_or_else(|| {
        Error::overflow("the common denominator of the group's entries overflows an i64")
    })?;
    let score = |&total: &_| value::times(scoring.score(total), scale);
    // Scores are clamped or counted totals, so the extremes are the first to overflow.
    for entry in &entries {
        score(entry.lowest()).and(score(entry.highest()))?;
    }
    let pool = pool_of(entries, scoring.selection);
    let sum = pool.sum_by_within(|total| score(total).unwrap_or_default())?;
    value::divided(&sum, scale)
}

fn scored(entry: Value, scoring: &Scoring) -> Result<Value> {
    Ok(match entry {
        _ if scoring.scores_face_value() => entry,
        Value::Fractional(roll) => {
            Value::Fractional(roll.map_within(|&total| Ok(scoring.score(total)))?)
        }
        whole => {
            let roll = whole.into_whole()?;
            Value::from(roll.map_within(|&total| Ok(scoring.score(total)))?)
        }
    })
}

/// A pool of one die for each entry. There is at least one.
fn pool_of<T: Ord + Clone>(mut entries: Vec<Distribution<T>>, selection: Selection) -> Pool<T> {
    let first = Pool::new(entries.swap_remove(0), 1);
    let all = entries.into_iter().fold(first, |pool, it| pool.with(it, 1));
    all.select(selection)
}
