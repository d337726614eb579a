//! Keeping and dropping among dice that explode into the pool.
//!
//! The number of dice is random, and their faces are not independent of it. But the n original
//! dice are independent, so if a series G counts the rolls of one, G^n counts those of the pool.
//!
//! Sort the faces into levels, from the end where dice are selected. The k-th die from that end is
//! at level t exactly when fewer than k dice lie before t, but not fewer than k lie before t + 1:
//!
//! ```text
//! [k-th die at t] = [marked(t) < k] - [marked(t + 1) < k]
//! ```
//!
//! where marked(t) counts the dice before level t. Each side is G^n with those dice marked by y,
//! modulo y^k. If m dice are marked, the first k dice are those and k - m more at level t. That is
//! true of a roll on both sides of the subtraction, so the rolls that do not belong cancel exactly.
//!
//! To keep, only marked dice score, and the k - m are added. To drop, only unmarked dice score, and
//! the k - m are taken off. To drop at both ends, a second variable marks dice from the other end,
//! and the two differences multiply.

use num_bigint::BigUint;

use crate::distribution::{ExplodingDie, Marks, Polynomial, Series};
use crate::limits::{List, budget, cost, prices};
use crate::num::width_of;
use crate::rules::Selection;
use crate::{Distribution, Result};

/// The sum of the scores of the dice that `selection` keeps, which must be at one end or in the
/// middle, of `count` exploding dice and their extra dice.
pub(crate) fn sum_of_exploding<T: Ord + Clone>(
    die: &ExplodingDie<T>,
    count: u64,
    selection: Selection,
    score: impl Fn(&T) -> i64,
) -> Result<Distribution> {
    let most_dice = cost!(count, die.extra_rolls() + 1);
    let most_kept = selection.kept(most_dice);
    if most_kept == 0 {
        return Ok(Distribution::constant(0));
    }
    if most_kept == most_dice {
        return die.sum_by(score)?.sum_of_within(count);
    }
    let is_top = matches!(selection, Selection::Drop { lowest: 0, .. });
    let from_top = is_top || matches!(selection, Selection::Highest(_));
    let mut sums = Sums::new(die, count, score, from_top)?;
    // This refuses long before a number of dice could overflow the sums below.
    let total = sums.rolls(|_| ([0, 0], 0), [0, 0])?.0[&[0, 0]].total();
    budget::check_steps(prices::gcd(width_of(&total)))?;
    match selection {
        Selection::Drop { highest, lowest } if from_top => sums.drop([highest, lowest]),
        Selection::Drop { highest, lowest } => sums.drop([lowest, highest]),
        _ => sums.keep(most_kept),
    }?;
    // The rest of the rolls score 0, as every die is dropped.
    let [added, taken] = sums.sides;
    let mut sum = added.minus(&taken)?;
    drop(taken);
    sum.add(&Polynomial::constant(total - sum.total())?)?;
    sum.into_distribution()
}

struct Sums {
    /// Its faces are levels: runs of neighbouring faces with equal scores.
    die: ExplodingDie<usize>,
    count: u64,
    /// The score of each level.
    scores: List<i64>,
    /// The rolls to add, and those to take away.
    sides: [Polynomial; 2],
}

impl Sums {
    fn new<T: Ord + Clone>(
        die: &ExplodingDie<T>,
        count: u64,
        score: impl Fn(&T) -> i64,
        from_top: bool,
    ) -> Result<Sums> {
        let faces = die.first.support().iter().chain(die.extra.support());
        let mut runs = List::collect(faces.map(|(face, _)| (face, score(face))))?;
        budget::spend(cost!(prices::sort(runs.len() as u64), 2))?;
        runs.sort_unstable();
        let runs = List::collect(runs.chunk_by(|a, b| a.1 == b.1).map(|run| run[0]))?;
        let last = runs.len() - 1;
        let oriented = |index| if from_top { last - index } else { index };
        let level = |face: &T| Ok(oriented(runs.partition_point(|run| run.0 <= face) - 1));
        let zero = Polynomial::constant(BigUint::ZERO)?;
        Ok(Sums {
            die: die.map(level, level)?,
            count,
            scores: List::collect((0..runs.len()).map(|level| runs[oriented(level)].1))?,
            sides: [zero.clone(), zero],
        })
    }

    fn keep(&mut self, kept: u64) -> Result<()> {
        for boundary in (0..=self.scores.len()).rev() {
            let term = |&level: &usize| match level < boundary {
                true => ([1, 0], self.scores[level]),
                false => ([0, 0], 0),
            };
            for (marks, rolls) in self.rolls(term, [kept - 1, 0])?.0.into_iter().rev() {
                // Past the last level, a pool of too few dice is made up with zeros.
                for side in 0..=boundary.min(1) {
                    let fill = self.scores.get(boundary - side).copied().unwrap_or(0);
                    let filled = i128::from(kept - marks[0]) * i128::from(fill);
                    self.sides[side].add(&rolls.clone().shifted(filled))?;
                }
            }
        }
        Ok(())
    }

    /// Drops some dice, at least one, from the first levels and some from the last.
    fn drop(&mut self, dropped: Marks) -> Result<()> {
        let len = self.scores.len();
        for start in 0..=len {
            for end in (if dropped[1] == 0 { len } else { start }..=len).rev() {
                let term = |&level: &usize| match (level < start, level >= end) {
                    (false, false) => ([0, 0], self.scores[level]),
                    (near, far) => ([near.into(), far.into()], 0),
                };
                let most = dropped.map(|it| it.saturating_sub(1));
                for (marks, rolls) in self.rolls(term, most)?.0 {
                    let missing = [dropped[0] - marks[0], dropped[1] - marks[1]];
                    self.add_dropped(&rolls, missing, [start, end])?;
                }
            }
        }
        Ok(())
    }

    /// Adds rolls that score the levels `start..end` to every difference that they are a side of.
    fn add_dropped(&mut self, rolls: &Polynomial, missing: Marks, ends: [usize; 2]) -> Result<()> {
        let (len, [start, end]) = (self.scores.len(), ends);
        let excess = |dice: u64, level: usize| i128::from(dice) * i128::from(self.scores[level]);
        for first in start.saturating_sub(1)..len.min(start + 1) {
            let near_side = start - first;
            let rolls = rolls.clone().shifted(-excess(missing[0], first));
            if missing[1] == 0 {
                self.sides[near_side].add(&rolls)?;
                continue;
            }
            for last in end.saturating_sub(1)..len.min(end + 1) {
                let rolls = rolls.clone().shifted(-excess(missing[1], last));
                if first < last {
                    self.sides[near_side ^ (last + 1 - end)].add(&rolls)?;
                } else if (first, last, end) == (start, start, start + 1) {
                    // Both cuts fall in one level exactly when some of its dice are left.
                    let sign = i128::from(self.scores[first].signum());
                    self.sides[0].add(&rolls.restricted(|score| score * sign > 0)?)?;
                }
            }
        }
        Ok(())
    }

    /// The rolls of the whole pool, where `term` has the marks and score of a die at each level.
    fn rolls(&self, term: impl Fn(&usize) -> (Marks, i64), most: Marks) -> Result<Series> {
        self.die.series(term, most)?.pow(self.count, most)
    }
}
