//! The faces of a pool, reduced to what a sum of kept dice can tell apart.

use num_bigint::BigUint;

use crate::distribution::{ExplodingDie, Polynomial, SignedSum};
use crate::kernel::multiset_count;
use crate::limits::{List, budget, cost, prices};
use crate::num::{checked_power, gcd_of_words, width_of};
use crate::{Distribution, Result};

/// Runs of neighbouring faces with equal values, ascending: the first face of each, and the value.
pub(super) struct Runs<'a, T> {
    pub(super) runs: List<(&'a T, i64)>,
    /// The number of different faces.
    pub(super) faces: usize,
}

impl<'a, T: Ord> Runs<'a, T> {
    pub(super) fn new(
        faces: impl Iterator<Item = &'a T> + Clone,
        value: impl Fn(&T) -> i64,
    ) -> Result<Self> {
        // The lists are sized exactly, for the sake of dice with millions of faces.
        let mut listed = List::collect_sized(faces.clone().count(), faces)?;
        budget::spend(cost!(listed.len(), prices::ITEM))?;
        if !listed.is_sorted() {
            budget::spend(prices::sort(listed.len() as u64))?;
            listed.sort();
        }
        let distinct = || listed.chunk_by(|a, b| a == b).map(|same| same[0]);
        let values = List::collect_sized(listed.len(), distinct().map(value))?;
        let changes = values.chunk_by(|a, b| a == b).count();
        let (mut runs, faces) = (List::<(_, _)>::with_capacity(changes as u64)?, values.len());
        for (face, &value) in distinct().zip(&values) {
            if runs.last().is_none_or(|run| run.1 != value) {
                runs.push((face, value))?;
            }
        }
        Ok(Runs { runs, faces })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.runs.iter().map(|run| run.1)
    }

    /// The largest step such that every value is a whole number of steps from `origin`.
    pub(super) fn stride(&self, origin: i64) -> u64 {
        gcd_of_words(self.values().map(|value| value.abs_diff(origin))).max(1)
    }
}

/// A pool whose faces are *levels*: the runs, numbered from one end.
pub(super) struct Levels {
    pub(super) dice: Vec<(ExplodingDie<usize>, u64)>,
    /// The value of each level is `origin + stride · score`.
    pub(super) scores: List<i128>,
    origin: i64,
    stride: u64,
    /// The most dice that are kept. Unless the origin is 0, no fewer ever are.
    pub(super) kept: u64,
    /// The weight of all rolls.
    pub(super) total: BigUint,
}

impl Levels {
    pub(super) fn new<T: Ord + Clone>(
        dice: &[(ExplodingDie<T>, u64)],
        runs: &Runs<T>,
        from_top: bool,
        origin: i64,
        kept: u64,
    ) -> Result<Levels> {
        let (stride, runs) = (runs.stride(origin), &runs.runs);
        let last = runs.len() - 1;
        let oriented = |index| if from_top { last - index } else { index };
        let level = |face: &T| Ok(oriented(runs.partition_point(|run| run.0 <= face) - 1));
        let score =
            |at| (i128::from(runs[oriented(at)].1) - i128::from(origin)) / i128::from(stride);
        let (mut levelled, mut total) = (Vec::new(), BigUint::from(1u8));
        for (die, count) in dice {
            let die = die.map(level, level)?;
            let one = die.series(|_| ([0, 0], 0), [0, 0])?.0[&[0, 0]].total();
            total *= checked_power(&one, *count)?;
            // This refuses long before a number of dice could overflow a sum of scores.
            budget::check_steps(prices::gcd(width_of(&total)))?;
            levelled.push((die, *count));
        }
        let scores = List::collect((0..=last).map(score))?;
        Ok(Levels {
            dice: levelled,
            scores,
            origin,
            stride,
            kept,
            total,
        })
    }

    /// Room for the sums of the kept scores.
    pub(super) fn sums(&self) -> Result<SignedSum> {
        let ends = self
            .scores
            .iter()
            .fold([0; 2], |ends, &it| [it.min(ends[0]), it.max(ends[1])]);
        let terms = multiset_count(self.scores.len() as u64 + 1, self.kept);
        let ends = ends.map(|score| score * i128::from(self.kept));
        SignedSum::new(ends, terms, &self.total)
    }

    /// The odds of the sums. The rolls that they leave out score 0.
    pub(super) fn finish(&self, sums: SignedSum) -> Result<Distribution> {
        let mut sums = sums.finish()?;
        sums.add(&Polynomial::constant(&self.total - sums.total())?)?;
        sums.into_distribution(i128::from(self.origin) * i128::from(self.kept), self.stride)
    }
}
