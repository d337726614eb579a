//! Sums by a walk, which serves every pool.

use super::grid::Grid;
use super::operator::{Operator, Replacement};
use super::walk::Rule;
use super::{Order, Pool, dense};
use crate::distribution::Mixer;
use crate::error::checked_outcome;
use crate::limits::{List, budget, cost, prices};
use crate::rules::Selection;
use crate::{Distribution, Error, Result};

/// Partial sums get a row for every multiple of the stride while at least one multiple in this
/// many is the value of a face. Otherwise they are hashed.
const SPARSEST_DENSE: u64 = 8;

impl Pool {
    /// Sorts the kept dice in `order`, multiplies each by the weight for its place, and adds them
    /// up. Dice past the last weight count for nothing, and so do weights past the last die.
    ///
    /// Takes one operation for each branch of the [walk](Pool#cost) and each partial sum.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Order, Pool, d};
    ///
    /// // Mia: the higher die gives the tens, and the lower the units.
    /// let score = Pool::new(d(6), 2).weighted_sum(Order::Descending, &[10, 1])?;
    /// assert_eq!(score.probability(&21).to_string(), "1/18");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn weighted_sum(&self, order: Order, weights: &[i64]) -> Result<Distribution> {
        let places = weights
            .iter()
            .rposition(|&weight| weight != 0)
            .map_or(0, |last| last + 1);
        let counted = self.clone().select(match order {
            Order::Ascending => Selection::Lowest(places as u64),
            Order::Descending => Selection::Highest(places as u64),
        });
        Pool::together([&counted], order, |faces, trellises| {
            let running = weights[..places].iter().scan(0, |sum, &weight| {
                *sum += i128::from(weight);
                Some(*sum)
            });
            let before = List::collect([0].into_iter().chain(running))?;
            let step = |state: Option<(usize, i128)>, face: usize, [count]: [u64; 1]| {
                let (first, sum) = state?;
                let end = first + count as usize;
                let term = (before[end] - before[first]).checked_mul((*faces[face]).into())?;
                Some((end, sum.checked_add(term)?))
            };
            Rule::new(Some((0, 0)), step)
                .walk(trellises)?
                .map_within(|state| match *state {
                    Some((_, sum)) => checked_outcome(sum),
                    None => Err(Error::overflow("a weighted sum overflows an i64")),
                })
        })
    }
}

impl<T: Ord + Clone> Pool<T> {
    /// How many dice are left. See [`unique`](Self::unique) for an example.
    ///
    /// Costs the same as a [`sum`](Pool::sum) of faces that are all 1.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    pub fn count(&self) -> Result<Distribution> {
        self.sum_by(|_| 1)
    }

    pub(super) fn sum_by_walk(&self, value: &dyn Fn(&T) -> i64) -> Result<Distribution> {
        // To a sum, a die that is filtered out last is one of value 0.
        let is_filter = |operator: &&Operator<T>| matches!(operator, Operator::Filter(_));
        let last_filters = self.operators.iter().rev().take_while(is_filter).count();
        let (operators, filters) = self.operators.split_at(self.operators.len() - last_filters);
        let faces = Pool::faces_of(&[self])?;
        budget::spend(cost!(faces.len(), last_filters + 2, prices::ITEM))?;
        let value = |face: &T| {
            let drops = |filter: &Operator<T>| matches!(filter, Operator::Filter(test) if !test.holds(face));
            if filters.iter().any(drops) {
                0
            } else {
                value(face)
            }
        };
        if operators.is_empty() && last_filters > 0 {
            let mut unfiltered = self.clone();
            unfiltered.operators.clear();
            return unfiltered.sum_by_within(&value as &dyn Fn(&T) -> i64);
        }
        let values = List::collect(faces.iter().map(|&face| value(face)))?;
        if let [earlier @ .., Operator::Reroll(reroll)] = operators {
            match self.sum_after_reroll(earlier, reroll, &faces, &values) {
                // The two parts may overflow although no whole sum does.
                Err(error) if error.is_overflow() => {}
                result => return result,
            }
        }

        let trellis = self.trellis_after(operators, &faces)?;
        if trellis.most == 0 {
            return Ok(Distribution::constant(0));
        }
        // On a grid that starts at 0, a sum's place does not depend on the number of dice.
        let zero = (!trellis.is_fixed).then_some(0);
        let grid = Grid::of(&List::collect(values.iter().copied().chain(zero))?);
        let is_dense = grid.span / SPARSEST_DENSE < values.len() as u64;
        if is_dense
            && (trellis.is_fixed || grid.lowest == 0)
            && cost!(trellis.most, grid.span) < u64::MAX
        {
            return dense::sum(&trellis, &grid, &values, trellis.most);
        }
        // A partial sum may overflow an `i64` although no whole sum does.
        let step = |sum, face: usize, [count]: [u64; 1]| {
            sum + i128::from(values[face]) * i128::from(count)
        };
        let sums = Rule::new(0i128, step)
            .stopping_when_done()
            .walk([&trellis])?;
        sums.map_within(|&sum| checked_outcome(sum))
    }

    /// The fresh dice need not be sorted in among the others: only their number matters.
    fn sum_after_reroll(
        &self,
        earlier: &[Operator<T>],
        reroll: &Replacement<T>,
        faces: &[&T],
        values: &[i64],
    ) -> Result<Distribution> {
        let trellis = self
            .trellis_after(earlier, faces)?
            .in_order(Order::Ascending)?;
        let matches = reroll.when.on_each(faces)?;
        let step = |(taken, sum): (u64, i128), face: usize, [count]: [u64; 1]| {
            let out = if matches[face] {
                count.min(reroll.most - taken)
            } else {
                0
            };
            (
                taken + out,
                sum + i128::from(values[face]) * i128::from(count - out),
            )
        };
        let standing = Rule::new((0, 0), step).walk([&trellis])?;
        let fresh = reroll
            .die
            .map_within(|face| Ok(values[faces.partition_point(|&other| other < face)]))?;
        let (mut mixer, mut first) = (Mixer::new(), 0);
        for alike in standing.support().chunk_by(|a, b| a.0 == b.0) {
            let sums = alike.iter().map(|&(_, sum)| checked_outcome(sum));
            let weights = standing.table().select(first..first + alike.len());
            let (weight, taken) = (weights.total(), alike[0].0);
            let sums = Distribution::from_table_within(sums.collect::<Result<_>>()?, weights)?;
            mixer.add(weight, sums.add_within(&fresh.sum_of_within(taken)?)?)?;
            first += alike.len();
        }
        mixer.finish()
    }
}
