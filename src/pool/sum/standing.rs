//! Dropping among like dice that explode on their highest face, or on their lowest.
//!
//! Let z stand for that face, with its weight, and S for the others. With b for the whole weight, a
//! die of depth D either ends on a face that stands or is cut off:
//!
//! ```text
//! G = R·S + z^(D+1),   where R = Σ z^i·b^(D-i) over i ≤ D
//! ```
//!
//! So the pool is Σ C(n, m)·z^((D+1)(n-m))·R^m·S^m, in which m plain dice stand. All that exploded
//! lie at one end. If they are enough, the drops take a known number of them, and the rest is a drop
//! among the m plain dice. Horner's rule in R sums that over m. The rolls with too few explosions
//! are then put right one by one.
//!
//! Where that makes the weights shorter, Horner's rule runs on polynomials in z. See [`Decay`].

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::levels::Levels;
use crate::distribution::{Decay, MarkedRolls, Polynomial};
use crate::limits::{budget, cost, prices};
use crate::num::{checked_power, gcd, width_of};
use crate::rules::Selection;
use crate::{Distribution, Pool, Result};

pub(super) struct Standing<'a> {
    levels: &'a Levels,
    /// The levels that stand, and their weight.
    die: Distribution<(usize, bool)>,
    weight: BigUint,
    /// Whether the level that explodes is the first, or else the last.
    explodes_first: bool,
    /// The dice dropped at that end, and at the other.
    dropped: [u64; 2],
}

impl<'a> Standing<'a> {
    /// `None` if the pool is not of this kind.
    pub(super) fn new(levels: &'a Levels, [near, far]: [u64; 2]) -> Option<Self> {
        let [(die, count)] = &levels.dice[..] else {
            return None;
        };
        let exploding = || die.first.support().iter().filter(|face| face.1);
        let level = exploding().next()?.0;
        let is_at_an_end = level == 0 || level + 1 == levels.scores.len();
        let largest = levels
            .scores
            .iter()
            .map(|score| score.unsigned_abs())
            .max()?;
        let fits = cost!(largest, *count) < i64::MAX as u64 && u32::try_from(*count).is_ok();
        let is_alike = die.first == die.extra && !die.is_uncut;
        (exploding().count() == 1 && is_at_an_end && is_alike && fits).then_some(Standing {
            levels,
            die: die.first.restricted(|face| !face.1)?,
            weight: die.first.weight_that(|face| !face.1),
            explodes_first: level == 0,
            dropped: if level == 0 { [near, far] } else { [far, near] },
        })
    }

    /// Whether this takes fewer passes over the sums than marking the dropped dice does.
    pub(super) fn is_cheaper(&self) -> bool {
        let ([exploded, standing], count) = (self.dropped, self.levels.dice[0].1);
        let marks = cost!(exploded.max(1), standing.max(1));
        let passes = cost!(marks, exploded.saturating_add(standing).saturating_add(4)) / 3 + 1;
        let boundaries = if standing > 0 {
            self.levels.scores.len()
        } else {
            2
        };
        count / 3 + 4 < cost!(boundaries, passes)
    }

    pub(super) fn sum(&self) -> Result<Distribution> {
        let (die, count) = (&self.levels.dice[0].0, self.levels.dice[0].1);
        let (depth, [first, last]) = (u64::from(die.depth), self.dropped);
        let level = if self.explodes_first {
            0
        } else {
            self.levels.scores.len() - 1
        };
        let (score, explodes) = (self.levels.scores[level], die.first.total() - &self.weight);
        // R, with each explosion as a mark, and as its score.
        let mut terms = Vec::new();
        for dice in 0..=depth {
            let unrolled = checked_power(die.first.total(), depth - dice)?;
            terms.push((
                [dice, 0],
                Polynomial::constant(checked_power(&explodes, dice)?)?.scaled(&unrolled)?,
            ));
        }
        let decay = self.decay(score, &explodes)?;
        let mut run = Vec::new();
        for ([dice, _], weight) in &terms {
            let weight = match decay {
                Some(_) => Polynomial::constant(BigUint::one())?,
                None => weight.clone(),
            };
            run.push(weight.shifted(i128::from(*dice) * score));
        }
        let run = Polynomial::sum(&run, &[])?;
        // R is this much larger in x than it is taken to be in z.
        let unrolled = |dice| checked_power(die.first.total(), cost!(depth, dice));
        let (marked_run, cut) = (
            MarkedRolls(terms.into_iter().collect()),
            checked_power(&explodes, depth + 1)?,
        );

        let mut sums = self.levels.sums()?;
        let (mut sum, mut ways) = (Polynomial::constant(BigUint::zero())?, BigUint::one());
        for standing in (0..=count).rev() {
            let fewest = (count - standing) * (depth + 1);
            let lost = first + last.saturating_sub(standing);
            let usual = self.kept(standing, [0, last])?.scaled(&ways)?;
            let usual = usual.shifted((i128::from(fewest) - i128::from(lost)) * score);
            sum = sum.times(&run)?;
            sum.add(&match &decay {
                Some((decay, whole)) => {
                    decay.in_z(&usual, [whole.clone(), unrolled(count - standing)?])?
                }
                None => usual.clone(),
            })?;
            if fewest < lost {
                let runs = MarkedRolls::product(
                    vec![(marked_run.clone(), standing)],
                    [lost - fewest - 1, 0],
                )?;
                for ([more, _], weight) in runs.0 {
                    let kept = self.kept(standing, [first.saturating_sub(fewest + more), last])?;
                    sums.add(&kept.scaled(&ways)?.times(&weight)?, false)?;
                    sums.add(
                        &usual.times(&weight)?.shifted(i128::from(more) * score),
                        true,
                    )?;
                }
            }
            budget::spend(prices::product(width_of(&ways), width_of(&cut) + 4))?;
            ways = ways * &cut * standing / (count - standing + 1);
        }
        if let Some((decay, whole)) = decay {
            sum = decay.in_x(&sum, [unrolled(count)?, whole])?;
        }
        sums.add(&sum, false)?;
        drop(sum);
        self.levels.finish(sums)
    }

    /// The substitution of z, and a factor that keeps the weights whole, if they get shorter. They
    /// grow with each period that the dice that stand can span, and shrink with the depth.
    fn decay(&self, score: i128, explodes: &BigUint) -> Result<Option<(Decay, BigUint)>> {
        let (die, count) = (&self.levels.dice[0].0, i128::from(self.levels.dice[0].1));
        if score == 0 {
            return Ok(None);
        }
        let common = gcd(explodes, die.first.total());
        let decay = Decay {
            period: score,
            chance: [explodes / &common, die.first.total() / common],
        };
        let periods = self
            .levels
            .scores
            .iter()
            .map(|it| decay.periods(it * count));
        let [fewest, most] = periods.fold([0; 2], |ends, it| [it.min(ends[0]), it.max(ends[1])]);
        if most - fewest + count > count * i128::from(die.depth) / 2 {
            return Ok(None);
        }
        let lost = i128::from(self.dropped[0]) + i128::from(self.dropped[1]);
        let whole = decay.multiplier([fewest - lost, most])?;
        Ok(Some((decay, whole)))
    }

    /// The rolls of `count` dice that stand, without so many at the end that explodes and the other.
    fn kept(&self, count: u64, [first, last]: [u64; 2]) -> Result<Polynomial> {
        let (lowest, highest) = if self.explodes_first {
            (first, last)
        } else {
            (last, first)
        };
        let pool = Pool::new(&self.die, count as u32).select(Selection::Drop { highest, lowest });
        let odds = pool.sum_by_within(|face| self.levels.scores[face.0] as i64)?;
        Polynomial::of_rolls(&odds, &checked_power(&self.weight, count)?)
    }
}
