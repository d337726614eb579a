//! Sums and counts of the kept dice.

mod fair;
mod marks;

pub(crate) use marks::sum_of_exploding;

use super::trellis::Trellis;
use super::walk::Rule;
use super::{Kept, Order, Pool, dense};
use crate::error::checked_outcome;
use crate::limits::{Held, budget, cost};
use crate::num::gcd_of_words;
use crate::{Distribution, Result};

/// Partial sums get a row for every multiple of the stride while at least one multiple in this
/// many is the value of a face. Otherwise they are hashed.
const SPARSEST_DENSE: u64 = 8;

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

        let trellis = Trellis::new(self, faces, kept)?;
        let is_dense = grid.span / SPARSEST_DENSE < values.len() as u64;
        if is_dense && cost!(kept.len(), grid.span) < u64::MAX {
            return dense::sum(&trellis, &grid, values, kept.len());
        }
        // A partial sum may overflow an `i64` although no whole sum does.
        let rule = Rule {
            start: 0i128,
            step: |sum, face: usize, [count]: [u64; 1]| {
                sum + i128::from(values[face]) * i128::from(count)
            },
            stops_when_done: true,
            heap_bytes: 0,
        };
        let sums = rule.walk([&trellis])?;
        sums.map_within(|&sum| checked_outcome(sum))
    }
}

/// Evenly spaced numbers, `lowest + index * stride` for each index up to `span`.
pub(super) struct Grid {
    lowest: i64,
    stride: u64,
    span: u64,
}

impl Grid {
    /// The coarsest grid that has all the values.
    fn of(values: &[i64]) -> Grid {
        let lowest = values.iter().copied().min().unwrap_or(0);
        let offsets = values.iter().map(|value| value.abs_diff(lowest));
        let stride = gcd_of_words(offsets.clone()).max(1);
        Grid {
            lowest,
            stride,
            span: offsets.max().unwrap_or(0) / stride,
        }
    }

    pub(super) fn index(&self, value: i64) -> u64 {
        value.abs_diff(self.lowest) / self.stride
    }

    /// The sum of `dice` values whose indices add up to `index`.
    pub(super) fn outcome(&self, dice: u64, index: u64) -> Result<i64> {
        let lowest = i128::from(dice) * i128::from(self.lowest);
        checked_outcome(lowest + i128::from(index) * i128::from(self.stride))
    }

    /// The order in which the values list the whole grid, if they do.
    fn slope(&self, values: &[i64]) -> Option<Order> {
        let is_whole = self.span == values.len() as u64 - 1;
        if is_whole && values.is_sorted_by(|a, b| a < b) {
            return Some(Order::Ascending);
        }
        (is_whole && values.is_sorted_by(|a, b| a > b)).then_some(Order::Descending)
    }
}
