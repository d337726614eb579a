//! Keeping and dropping among any dice, like or unlike, even those that explode into the pool.
//!
//! The original dice are independent, so if a series G counts the rolls of each, with its extra
//! dice, the product of those counts the rolls of the pool.
//!
//! Sort the faces into levels, from the end where dice are selected. The k-th die from that end is
//! at level t exactly when fewer than k dice lie before t, but not fewer than k lie before t + 1:
//!
//! ```text
//! [k-th die at t] = [marked(t) < k] - [marked(t + 1) < k]
//! ```
//!
//! where marked(t) counts the dice before level t. Each side is the product with those dice marked
//! by y, modulo y^k. If m dice are marked, the first k dice are those and k - m more at level t. That is
//! true of a roll on both sides of the subtraction, so the rolls that do not belong cancel exactly.
//!
//! To keep, only marked dice score, and the k - m are added. To drop, only unmarked dice score, and
//! the k - m are taken off. To drop at both ends, a second variable marks dice from the other end,
//! and the two differences multiply.

use super::levels::Levels;
use crate::distribution::{MarkedRolls, Marks, Polynomial, SignedSum};
use crate::{Distribution, Result};

/// The sum of the first dice. With `skipped` dice before them, only one may be kept.
pub(super) fn keep(levels: &Levels, skipped: u64) -> Result<Distribution> {
    let (mut sums, scores) = (levels.sums()?, &levels.scores);
    for boundary in 0..=scores.len() {
        let term = |&level: &usize| match level < boundary {
            true => ([1, 0], if skipped == 0 { scores[level] } else { 0 }),
            false => ([0, 0], 0),
        };
        let by_marks = rolls(levels, term, [skipped + levels.kept - 1, 0])?.0;
        // Later boundaries mark even more dice.
        if by_marks.is_empty() {
            break;
        }
        for (marks, rolls) in by_marks {
            let missing = i128::from(levels.kept - marks[0].saturating_sub(skipped));
            for side in 0..=boundary.min(1) {
                // Past the last level, a pool of too few dice is made up with zeros.
                let fill = scores.get(boundary - side).unwrap_or(&0);
                sums.add(&rolls.clone().shifted(missing * fill), side == 1)?;
            }
        }
    }
    levels.finish(sums)
}

/// The sum without the first `dropped[0]` dice and the last `dropped[1]`, which is at least one.
pub(super) fn drop(levels: &Levels, dropped: Marks) -> Result<Distribution> {
    let (mut sums, scores) = (levels.sums()?, &levels.scores);
    let most = dropped.map(|dice| dice.saturating_sub(1));
    for start in 0..=if dropped[0] == 0 { 0 } else { scores.len() } {
        for end in start..=scores.len() {
            let term = |&level: &usize| match (level < start, level >= end) {
                (false, false) => ([0, 0], scores[level]),
                (near, far) => ([near.into(), far.into()], 0),
            };
            for (marks, rolls) in rolls(levels, term, most)?.0 {
                let missing = [dropped[0] - marks[0], dropped[1] - marks[1]];
                add_dropped(&mut sums, scores, &rolls, missing, [start, end])?;
            }
        }
    }
    levels.finish(sums)
}

/// Adds rolls that score the levels `start..end` to every difference that they are a side of.
fn add_dropped(
    sums: &mut SignedSum,
    scores: &[i128],
    rolls: &Polynomial,
    missing: Marks,
    [start, end]: [usize; 2],
) -> Result<()> {
    let around = |boundary: usize| boundary.saturating_sub(1)..scores.len().min(boundary + 1);
    for last in around(end) {
        let rolls = rolls
            .clone()
            .shifted(-i128::from(missing[1]) * scores[last]);
        if missing[0] == 0 {
            sums.add(&rolls, last == end)?;
            continue;
        }
        for first in around(start) {
            let rolls = rolls
                .clone()
                .shifted(-i128::from(missing[0]) * scores[first]);
            if first < last {
                sums.add(&rolls, (first < start) != (last == end))?;
            } else if (first, last, end) == (start, start, start + 1) {
                // Both cuts fall in one level exactly when some of its dice are left.
                let sign = scores[first].signum();
                sums.add(&rolls.restricted(|score| score * sign > 0)?, false)?;
            }
        }
    }
    Ok(())
}

/// The rolls of the whole pool, where `term` has the marks and score of a die at each level.
fn rolls(
    levels: &Levels,
    term: impl Fn(&usize) -> (Marks, i128),
    most: Marks,
) -> Result<MarkedRolls> {
    let dice = levels.dice.iter();
    let powers = dice.map(|(die, count)| Ok((die.series(&term, most)?, *count)));
    MarkedRolls::product(powers.collect::<Result<_>>()?, most)
}
