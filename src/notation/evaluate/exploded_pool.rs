//! Keeping and dropping among dice that explode into the pool.
//!
//! The number of dice is random, and their faces are not independent of it. But the n chains are
//! independent, so if a polynomial G counts the rolls of one, G^n counts those of the pool.
//!
//! Sort the faces into levels, from the end where dice are selected. The k-th die from that end is
//! at level t exactly when fewer than k dice lie before t, but not fewer than k lie before t + 1:
//!
//! ```text
//! [k-th die at t] = [marked(t) < k] - [marked(t + 1) < k]
//! ```
//!
//! where marked(t) counts the dice before level t. Each side is G^n with those dice marked by x,
//! modulo x^k. If m dice are marked, the first k dice are those and k - m more at level t. That is
//! true of a roll on both sides of the subtraction, so the rolls that do not belong cancel exactly.
//!
//! To keep, only marked dice score, and the k - m are added. To drop, only unmarked dice score, and
//! the k - m are taken off. To drop at both ends, y marks dice from the other end, and the two
//! differences multiply.

use num_bigint::BigUint;

use super::chain::Chain;
use super::polynomial::{Most, Polynomial, Term};
use crate::distribution::Tally;
use crate::error::checked_outcome;
use crate::kernel::{Weights, binomials};
use crate::limits::{budget, cost, manual, prices};
use crate::notation::syntax::{Scoring, Selection};
use crate::num::Weight;
use crate::num::{checked_power, limbs, power_bits, width_for, width_of};
use crate::{Distribution, Result};

/// The score of `count` chains.
pub(super) fn score(chain: &Chain, count: u64, scoring: &Scoring) -> Result<Distribution> {
    let most_dice = cost!(count, chain.most_dice());
    let most_kept = scoring.selection.kept(most_dice);
    if most_kept == 0 {
        return Ok(Distribution::constant(0));
    }
    if most_kept == most_dice {
        return chain.score(scoring)?.sum_of_within(count);
    }
    // This refuses long before a number of dice could overflow the sums below.
    let total = checked_power(&chain.total()?, count)?;
    budget::check_steps(prices::gcd(width_of(&total)))?;
    let from_top = matches!(
        scoring.selection,
        Selection::Highest(_) | Selection::Drop { lowest: 0, .. }
    );
    let mut pool = ExplodedPool {
        chain,
        count,
        levels: Levels::new(chain, scoring, from_top)?,
        sums: Tally::new(&(&total << 64)),
    };
    manual::holding(pool.levels.bytes(), || match scoring.selection {
        Selection::Drop { highest, lowest } if from_top => pool.drop(highest, lowest),
        Selection::Drop { highest, lowest } => pool.drop(lowest, highest),
        _ => pool.keep(most_kept),
    })?;
    finish(pool.sums, &total)
}

/// Runs of neighbouring faces with equal scores, numbered from the end where dice are selected.
struct Levels {
    /// The lowest face of each run and its score, by ascending face.
    runs: Vec<(i64, i64)>,
    from_top: bool,
}

impl Levels {
    fn new(chain: &Chain, scoring: &Scoring, from_top: bool) -> Result<Self> {
        budget::check_memory(cost!(chain.bytes(), 6))?;
        budget::spend(cost!(chain.bytes(), 3))?;
        let faces = chain.counted_faces().into_iter();
        let mut runs: Vec<_> = faces.map(|face| (face, scoring.score(face))).collect();
        runs.dedup_by_key(|run| run.1);
        Ok(Levels { runs, from_top })
    }

    fn len(&self) -> usize {
        self.runs.len()
    }

    fn bytes(&self) -> u64 {
        cost!(self.runs.capacity(), size_of::<(i64, i64)>())
    }

    fn level_of(&self, face: i64) -> usize {
        self.oriented(self.runs.partition_point(|run| run.0 <= face) - 1)
    }

    fn score(&self, level: usize) -> i64 {
        self.runs[self.oriented(level)].1
    }

    fn oriented(&self, index: usize) -> usize {
        match self.from_top {
            true => self.len() - 1 - index,
            false => index,
        }
    }

    /// The levels on each side of the boundary before `level`.
    fn around(&self, level: usize) -> (Option<usize>, Option<usize>) {
        (level.checked_sub(1), (level < self.len()).then_some(level))
    }
}

/// Whether rolls are added to the count of a result or taken from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Plus,
    Minus,
}

/// The rolls of the whole pool that have a given number of marks.
struct Marked {
    marks: [u64; 2],
    scores: Distribution,
    /// What the weights of `scores` must be multiplied by.
    scale: Vec<u64>,
}

struct ExplodedPool<'a> {
    chain: &'a Chain,
    count: u64,
    levels: Levels,
    /// Results other than 0. Scores that cancel in the end need not fit an `i64`.
    sums: Tally<(i128, Sign)>,
}

impl ExplodedPool<'_> {
    fn keep(&mut self, kept: u64) -> Result<()> {
        for boundary in 0..=self.levels.len() {
            let term_of = |level| match level < boundary {
                true => Term {
                    low: 1,
                    high: 0,
                    score: self.levels.score(level),
                },
                false => Term::default(),
            };
            let (before, after) = self.levels.around(boundary);
            let score = |level: usize| i128::from(self.levels.score(level));
            // Past the last level, a pool of too few dice is made up with zeros.
            let fills = [
                Some((after.map_or(0, score), Sign::Plus)),
                before.map(|level| (score(level), Sign::Minus)),
            ];
            for rolls in self.power(term_of, [kept - 1, 0])? {
                let missing = i128::from(kept - rolls.marks[0]);
                for (fill, sign) in fills.into_iter().flatten() {
                    self.add(&rolls, missing * fill, sign, |_| true)?;
                }
            }
        }
        Ok(())
    }

    /// Drops `near` dice, at least one, from the first levels and `far` dice from the last.
    fn drop(&mut self, near: u64, far: u64) -> Result<()> {
        let len = self.levels.len();
        for start in 0..=len {
            for end in if far == 0 { len } else { start }..=len {
                let term_of = |level| Term {
                    low: (level < start).into(),
                    high: (level >= end).into(),
                    score: match (start..end).contains(&level) {
                        true => self.levels.score(level),
                        false => 0,
                    },
                };
                for rolls in self.power(term_of, [near - 1, far.saturating_sub(1)])? {
                    self.add_dropped(&rolls, [near, far], [start, end])?;
                }
            }
        }
        Ok(())
    }

    /// Adds rolls that score the levels `start..end` to every difference that they are a side of.
    fn add_dropped(
        &mut self,
        rolls: &Marked,
        [near, far]: [u64; 2],
        [start, end]: [usize; 2],
    ) -> Result<()> {
        let (before_start, after_start) = self.levels.around(start);
        let (before_end, after_end) = self.levels.around(end);
        let near_sides = [(after_start, Sign::Plus), (before_start, Sign::Minus)];
        let far_sides = [(before_end, Sign::Plus), (after_end, Sign::Minus)];
        for (first, near_sign) in near_sides {
            let Some(first) = first else { continue };
            let score = i128::from(self.levels.score(first));
            let near_excess = i128::from(near - rolls.marks[0]) * score;
            if far == 0 {
                self.add(rolls, -near_excess, near_sign, |_| true)?;
                continue;
            }
            for (last, far_sign) in far_sides {
                let Some(last) = last else { continue };
                let far_excess =
                    i128::from(far - rolls.marks[1]) * i128::from(self.levels.score(last));
                let shift = -near_excess - far_excess;
                if first < last {
                    let sign = if near_sign == far_sign {
                        Sign::Plus
                    } else {
                        Sign::Minus
                    };
                    self.add(rolls, shift, sign, |_| true)?;
                } else if (first, last + 1) == (start, end) && first == last {
                    // Both cuts fall in one level exactly when some of its dice are left.
                    let some_left = |result: i128| result.signum() == score.signum();
                    self.add(rolls, shift, Sign::Plus, some_left)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        rolls: &Marked,
        shift: i128,
        sign: Sign,
        counts: impl Fn(i128) -> bool,
    ) -> Result<()> {
        for (&score, row) in rolls
            .scores
            .support()
            .iter()
            .zip(rolls.scores.table().rows())
        {
            let result = i128::from(score) + shift;
            if result != 0 && counts(result) {
                self.sums.add_product(
                    (result, sign),
                    Weight::from_limbs(row),
                    Weight::from_limbs(&rolls.scale),
                )?;
            }
        }
        Ok(())
    }

    /// G^n, up to `low` and `high` marks, where a die at each level has the given term.
    ///
    /// Split G into U, with no marks, and M. Each factor M adds a mark, so only the first few terms
    /// of Σ C(n, i)·M^i·U^(n-i) matter. Horner's rule sums those, and the power of U that they
    /// share is a plain sum of dice.
    fn power(&self, term_of: impl Fn(usize) -> Term, [low, high]: [u64; 2]) -> Result<Vec<Marked>> {
        manual::holding(self.sums.bytes(), || {
            let most = |both| Most { low, high, both };
            let term_of = |face| term_of(self.levels.level_of(face));
            let chain = self.chain.polynomial(term_of, most(low + high))?;
            let (unmarked, marked) = chain.split_unmarked();
            let factors = if marked.is_zero() {
                0
            } else {
                self.count.min(low + high)
            };
            let others = self.count - factors;
            if unmarked.is_zero() && others > 0 {
                return Ok(Vec::new());
            }
            let width = width_for(power_bits(&self.count.into(), factors));
            budget::check_memory(cost!(factors, width.saturating_add(4), 8))?;
            budget::spend(cost!(factors, width.saturating_add(10), 10))?;
            let mut ways: Vec<_> = binomials(self.count).take(factors as usize + 1).collect();
            let mut sum = Polynomial::constant(&ways.pop().unwrap_or_default());
            let mut power = Polynomial::one();
            for (to_come, ways) in ways.iter().enumerate().rev() {
                let most = most(low + high - to_come as u64);
                power = Polynomial::products(&[(&power, &unmarked)], most)?;
                let pairs = [(&sum, &marked), (&power, &Polynomial::constant(ways))];
                sum = Polynomial::products(&pairs, most)?;
            }
            manual::holding(sum.bytes(), || times_power(&sum, unmarked, others))
        })
    }
}

/// `factor · unmarked^exponent`, by its marks.
fn times_power(factor: &Polynomial, unmarked: Polynomial, exponent: u64) -> Result<Vec<Marked>> {
    let base = if exponent == 0 {
        Polynomial::one()
    } else {
        unmarked
    };
    let (base, base_weight) = base.into_scores()?;
    let power = base.sum_of_within(exponent)?;
    let power_weight = checked_power(&base_weight, exponent)?;
    let (mut product, mut held) = (Vec::new(), power.bytes());
    for (marks, part) in factor.by_marks() {
        let (scores, weight) = part.into_scores()?;
        let scores = manual::holding(held, || scores.add_within(&power))?;
        let width = width_of(&power_weight) + width_of(&weight);
        budget::spend(cost!(
            width,
            width_of(scores.total()) + width_of(&weight),
            2
        ))?;
        let scale = (weight * &power_weight / scores.total()).to_u64_digits();
        held += scores.bytes() + cost!(scale.len(), 8);
        product.push(Marked {
            marks,
            scores,
            scale,
        });
    }
    Ok(product)
}

/// Carries out the subtractions. The rest of `total` scores 0, as when every die is dropped.
fn finish(mut sums: Tally<(i128, Sign)>, total: &BigUint) -> Result<Distribution> {
    sums.add_product((0, Sign::Plus), Weight::ZERO, Weight::ZERO)?;
    budget::spend(sums.bytes() / 2)?;
    let (keys, rows) = sums.into_table()?;
    let mut nets: Vec<(i128, BigUint)> = Vec::new();
    for ((result, sign), row) in keys.into_iter().zip(rows.rows()) {
        match (sign, nets.last_mut()) {
            (Sign::Minus, Some(net)) => net.1 -= limbs::to_big(row),
            _ => nets.push((result, limbs::to_big(row))),
        }
    }
    drop(rows);
    let rest = total - nets.iter().map(|net| &net.1).sum::<BigUint>();
    let (mut results, mut weights) = (Vec::new(), Vec::new());
    for (result, weight) in nets {
        let weight = if result == 0 { rest.clone() } else { weight };
        if weight != BigUint::ZERO {
            results.push(checked_outcome(result)?);
            weights.push(weight);
        }
    }
    let weights = Weights::from_naturals(&weights);
    Distribution::from_table_within(results, weights)
}
