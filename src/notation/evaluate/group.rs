//! Keeping, dropping and counting among the entries of a group.

use super::value::{self, Value};
use crate::notation::ratio::Ratio;
use crate::notation::syntax::{Binary, Comparison};
use crate::pool::{FreshDie, ModifiedDie, total_of_ranked};
use crate::rules::{AnyOf, Condition, Face, Pass, Score};
use crate::{Distribution, Error, Result};

/// The total of a group, whose entries are already worked out.
pub(super) fn total(entries: Vec<Value>, passes: &[Pass]) -> Result<Value> {
    if !passes.iter().any(Pass::ranks_dice) {
        let zero = Value::from(Distribution::constant(0));
        let add = |sum: Value, entry| sum.combined(Binary::Add, scored(entry, passes)?);
        return entries.into_iter().try_fold(zero, add);
    }
    if entries.iter().all(Value::is_whole) {
        return ranked(entries.into_iter().map(Value::into_whole), passes).map(Value::from);
    }
    // A pool holds integers, so fractions and the numbers in the passes are scaled to them.
    let entries = entries.into_iter().map(Value::into_fractional);
    let entries: Vec<_> = entries.collect::<Result<_>>()?;
    let scale = value::common_denominator(&entries)?.ok_or_else(|| {
        Error::overflow("the common denominator of the group's entries overflows an i64")
    })?;
    let scaled_passes = passes.iter().map(|pass| scaled(pass.clone(), scale));
    let sum = ranked(
        entries
            .iter()
            .map(|entry| entry.map_within(|&total| value::times(total, scale))),
        &scaled_passes.collect::<Result<Vec<_>>>()?,
    )?;
    match passes.iter().any(Pass::counts) {
        true => Ok(sum.into()),
        false => value::divided(&sum, scale),
    }
}

fn scored(entry: Value, passes: &[Pass]) -> Result<Value> {
    fn worth<T: Ord + Copy + From<i64>>(total: T, passes: &[Pass]) -> Result<T> {
        Ok(Face::new(total)
            .after(passes)
            .map_or(0.into(), |face| face.worth))
    }
    Ok(match entry {
        _ if passes.is_empty() => entry,
        Value::Fractional(roll) => Value::Fractional(roll.map_within(|&it| worth(it, passes))?),
        whole => whole
            .into_whole()?
            .map_within(|&it| worth(it, passes))?
            .into(),
    })
}

fn ranked(
    entries: impl Iterator<Item = Result<Distribution>>,
    passes: &[Pass],
) -> Result<Distribution> {
    let as_die = |roll: Distribution| FreshDie {
        top: *roll.highest(),
        roll,
        depth: 0,
    };
    let dice: Vec<_> = entries
        .map(|entry| entry.map(as_die))
        .collect::<Result<_>>()?;
    let pool = dice
        .iter()
        .map(|die| Ok((ModifiedDie::new(die, &[], false)?, 1)));
    total_of_ranked(pool.collect::<Result<Vec<_>>>()?, passes)
}

/// The pass that does to `scale` times each entry what `pass` does to the entry.
fn scaled(mut pass: Pass, scale: i64) -> Result<Pass> {
    let times = |number: i64| value::times(Ratio::from(number), scale);
    let scale_condition = |condition: &mut Condition| {
        let (comparison, number) = Comparison::of(*condition);
        *condition = comparison.with(times(number)?);
        Ok(())
    };
    match &mut pass {
        Pass::Score(Score::Min { bound, .. } | Score::Max { bound, .. }) => *bound = times(*bound)?,
        Pass::Score(Score::Count(on) | Score::Failure(on, _)) => scale_condition(on)?,
        Pass::Filter { on: AnyOf(on), .. } | Pass::KeepEither(_, AnyOf(on)) => {
            on.iter_mut().try_for_each(scale_condition)?;
        }
        _ => {}
    }
    Ok(pass)
}
