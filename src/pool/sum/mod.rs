//! Sums and counts of the kept dice.

mod fair;
mod marks;

use marks::sum_of_exploding;

use super::grid::Grid;
use super::{Batch, Kept, Order, Pool, Source};
use crate::limits::{Held, budget, cost};
use crate::rules::Selection;
use crate::{Distribution, Result};

impl Pool {
    /// The sum of the kept dice. No dice sum to 0. See [`Pool`] for an example.
    ///
    /// Keeping every die costs the same as [`Distribution::sum_all`]. The k highest or lowest of
    /// any number of like fair dice, with f evenly spaced faces, take O(f·k²). Any other pool
    /// takes one operation for each branch of the [walk](Pool#cost) and each partial sum.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    pub fn sum(&self) -> Result<Distribution> {
        self.sum_by(|&face| face)
    }
}

impl<T: Ord + Clone> Pool<T> {
    /// The sum of a value for each kept die. Dice are kept by their faces, not by their values.
    ///
    /// `value` must be pure. Costs the same as [`sum`](Pool::sum).
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // 8 or more is a success, and each 1 cancels a success.
    /// let net = Pool::new(d(10), 5).sum_by(|face| match face {
    ///     8.. => 1,
    ///     1 => -1,
    ///     _ => 0,
    /// })?;
    /// assert_eq!(net.mean(), 1.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn sum_by(&self, value: impl Fn(&T) -> i64) -> Result<Distribution> {
        budget::question(self.limits, || self.sum_by_within(value))
    }

    /// The number of kept dice whose face `matches`.
    ///
    /// `matches` must be pure. Costs the same as a [`sum`](Pool::sum) of faces that are 0 or 1.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let hits = Pool::new(d(6), 8).count_that(|&face| face >= 5)?;
    /// assert_eq!(hits.probability(&8).to_string(), "1/6561");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn count_that(&self, matches: impl Fn(&T) -> bool) -> Result<Distribution> {
        self.sum_by(|face| matches(face).into())
    }

    pub(crate) fn sum_by_within(&self, value: impl Fn(&T) -> i64) -> Result<Distribution> {
        if !self.operators.is_empty() {
            return self.sum_by_walk(&value);
        }
        if !self.is_plain() && !self.selections.is_empty() {
            return match (&self.batches[..], &self.selections[..]) {
                (
                    [
                        Batch {
                            source: Source::Exploding(die),
                            count,
                        },
                    ],
                    &[selection],
                ) if !matches!(selection, Selection::Ends { .. }) => {
                    sum_of_exploding(die, *count, selection, value)
                }
                _ => self.sum_by_walk(&value),
            };
        }
        let kept = self.kept()?;
        if kept.len() == 0 {
            return Ok(Distribution::constant(0));
        }
        if !kept.is_all() {
            return self.sum_of_kept(value, &kept);
        }
        // The order of the faces does not matter now, so those of equal value can merge.
        let batches = self.rolled().map(|batch| batch.valued(&value));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        let dice = batches
            .iter()
            .map(|batch| Some((batch.die()?, batch.count)));
        if let Some(dice) = dice.collect::<Option<Vec<_>>>() {
            let terms = dice.into_iter().map(|(die, count)| (die.clone(), count));
            return Distribution::sum_all_within(terms);
        }
        let dealt = Pool {
            batches,
            selections: Vec::new(),
            operators: Vec::new(),
            limits: self.limits,
        };
        dealt.sum_of_kept(|&value| value, &kept)
    }

    /// At least one die is kept.
    fn sum_of_kept(&self, value: impl Fn(&T) -> i64, kept: &Kept) -> Result<Distribution> {
        let faces = Pool::faces_of(&[self])?;
        budget::spend(cost!(faces.len(), 20))?;
        let values: Vec<_> = faces.iter().map(|&face| value(face)).collect();
        let _held = Held::new(cost!(faces.len(), 16))?;
        self.sum_of_values(&faces, &values, kept)
    }

    /// Picks the method. `values` has one entry for each of the `faces`.
    fn sum_of_values(&self, faces: &[&T], values: &[i64], kept: &Kept) -> Result<Distribution> {
        let grid = Grid::of(values);
        if grid.span == 0 {
            return grid.outcome(kept.len(), 0).map(Distribution::constant);
        }
        let is_fair = self
            .fair_die()
            .is_some_and(|die| die.support().len() == faces.len());
        let is_at_start = |order: &Order| kept.in_order(*order).reach() == kept.len();
        let end = [Order::Descending, Order::Ascending]
            .into_iter()
            .find(is_at_start);
        if let Some(end) = end.filter(|_| is_fair)
            && let Some(slope) = grid.slope(values)
        {
            // The largest values are kept if they rise with the faces and the highest faces are
            // kept, or if both are reversed.
            return fair::sum(&grid, kept, slope != end);
        }

        self.sum_by_walk(&|face| values[faces.partition_point(|&other| other < face)])
    }
}
