//! Dice terms: their counts and faces, handed with their passes to the pools.

use std::ops::RangeInclusive;

use super::value::Value;
use crate::limits::{budget, cost, prices};
use crate::notation::syntax::{Count, Dice, Faces, numbered};
use crate::pool::{FreshDie, ModifiedDie};
use crate::rules::Reroll;
use crate::{Distribution, Result};

/// A term with the odds of its count and of its highest face.
pub(super) struct Term<'a> {
    dice: &'a Dice,
    pub(super) count: Distribution,
    /// Rolled once, for all the dice.
    pub(super) top: Distribution,
    depth: u32,
}

impl<'a> Term<'a> {
    pub(super) fn new(dice: &'a Dice, mut operands: Vec<Value>, depth: u32) -> Result<Self> {
        let mut operand = || {
            operands
                .pop()
                .expect("the parser left it")
                .into_fractional()
        };
        let top = match dice.faces.ends() {
            Some((_, top)) => Distribution::constant(top),
            None => operand()?.map_within(|&sides| Ok(*numbered(sides)?.end()))?,
        };
        let count = match dice.count {
            Count::Fixed(count) => Distribution::constant(count.cast_signed()),
            Count::Rolled { .. } => {
                operand()?.map_within(|&count| Ok(dice.checked_count(count)?.cast_signed()))?
            }
        };
        Ok(Term {
            dice,
            count,
            top,
            depth,
        })
    }

    pub(super) fn fresh_die(&self, top: i64) -> Result<FreshDie> {
        let faces = match &self.dice.faces {
            Faces::Listed(ranges) => listed(ranges)?,
            Faces::Rolled { .. } => listed(&[1..=top])?,
        };
        Ok(FreshDie {
            roll: self.dice.rerolls.iter().try_fold(faces, rerolled)?,
            top,
            depth: self.depth,
        })
    }
}

/// The total of `count` dice. A plain sum is left to be worked out with the terms around it.
pub(super) fn total(die: &ModifiedDie, count: &Distribution) -> Result<Value> {
    if let &[count] = count.support()
        && let Some(each) = die.worth()?
    {
        return Ok(Value::sum_of(each, count.unsigned_abs()));
    }
    die.total(count).map(Value::from)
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

fn rerolled(die: Distribution, reroll: &Reroll) -> Result<Distribution> {
    budget::spend(cost!(die.support().len(), reroll.on.0.len() + 15, 2))?;
    if !reroll.repeats {
        return die.reroll_within(1, |face| reroll.on.matches(face));
    }
    // The faces that stand, with their weights and their places.
    budget::check_memory(cost!(die.support().len(), die.table().width() + 3, 8))?;
    die.reroll_until(|face| !reroll.on.matches(face))
}
