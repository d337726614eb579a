//! A pool's operators as data: a flat program, so that nothing about a long chain recurses.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::{Batch, Order, Pool, tightest};
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::rules::Selection;
use crate::{Distribution, Error, Result};

/// The longest program that is copied into another, if it has operands itself. A pool that is
/// combined with itself doubles in length, and building a pool cannot fail.
const LONGEST_NESTED: usize = 4096;

#[derive(Clone, Debug)]
pub(super) enum Operator<T> {
    Select(Selection),
    Places(Places),
    Filter(Predicate<T>),
    Unique,
    /// Keeps the sets of these sizes.
    Sets(Range<u64>),
    Reroll(Box<Replacement<T>>),
    /// Sets the dice aside and starts on an operand, with its first keeps and drops.
    Begin(Vec<Batch<T>>, Vec<Selection>),
    /// Combines the dice that were set aside last with the operand.
    Combine(Combination),
    /// Stands for an operand past [`LONGEST_NESTED`].
    Oversized,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Combination {
    Cancel,
    CancelUpTo,
    Beating,
    AboveAll,
    Intersection,
    Union,
    Pour,
}

#[derive(Clone, Debug)]
pub(super) struct Places {
    pub(super) order: Order,
    /// As the caller gave them: the first is 1.
    pub(super) places: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Replacement<T> {
    pub(super) most: u64,
    pub(super) die: Distribution<T>,
    pub(super) when: Predicate<T>,
}

/// A caller's test of a face. It must be pure, so a panic leaves nothing half changed.
///
/// A `dyn Fn(&T)` would make the compiler drop a pool before any faces that it borrows.
pub(super) struct Predicate<T> {
    test: AssertUnwindSafe<Arc<dyn Any + Send + Sync>>,
    call: fn(&dyn Any, &T) -> bool,
}

impl Places {
    /// The places counted from 0, ascending and distinct.
    pub(super) fn ranks(&self) -> Result<Vec<u64>> {
        budget::spend(prices::sort(self.places.len() as u64))?;
        if self.places.contains(&0) {
            return Err(Error::invalid_input(
                "there is no place 0: the first die is in place 1",
            ));
        }
        let mut ranks: Vec<_> = self
            .places
            .iter()
            .map(|&place| u64::from(place - 1))
            .collect();
        ranks.sort_unstable();
        ranks.dedup();
        Ok(ranks)
    }
}

impl<T> Predicate<T> {
    pub(super) fn new<F: Fn(&T) -> bool + Send + Sync + 'static>(test: F) -> Self {
        Predicate {
            test: AssertUnwindSafe(Arc::new(test)),
            call: |test, face| test.downcast_ref::<F>().expect("it was stored as one")(face),
        }
    }

    pub(super) fn holds(&self, face: &T) -> bool {
        (self.call)(&**self.test, face)
    }

    pub(super) fn on_each(&self, faces: &[&T]) -> Result<List<bool>> {
        budget::spend(cost!(faces.len(), prices::ITEM))?;
        List::collect(faces.iter().map(|face| self.holds(face)))
    }
}

impl<T> Clone for Predicate<T> {
    fn clone(&self) -> Self {
        Predicate {
            test: AssertUnwindSafe(Arc::clone(&self.test)),
            call: self.call,
        }
    }
}

impl<T> fmt::Debug for Predicate<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<closure>")
    }
}

impl<T: Ord + Clone> Pool<T> {
    pub(super) fn then(mut self, operator: Operator<T>) -> Self {
        self.operators.push(operator);
        self
    }

    pub(super) fn combine(mut self, other: &Pool<T>, combination: Combination) -> Self {
        self.limits = tightest([self.limits, other.limits]);
        let is_nested = |operator: &_| matches!(operator, Operator::Begin(..));
        if other.operators.len() > LONGEST_NESTED && other.operators.iter().any(is_nested) {
            self.operators.clear();
            return self.then(Operator::Oversized);
        }
        budget::charge(cost!(
            other.batches.len() + other.operators.len(),
            prices::ALLOCATION
        ));
        self = self.then(Operator::Begin(
            other.batches.clone(),
            other.selections.clone(),
        ));
        self.operators.extend_from_slice(&other.operators);
        self.then(Operator::Combine(combination))
    }

    /// Refuses a pool that was too large to build, or whose counts could overflow.
    pub(super) fn check_size(&self) -> Result<()> {
        if self
            .operators
            .iter()
            .any(|operator| matches!(operator, Operator::Oversized))
        {
            return Err(Error::too_large(
                "too large: pools are nested in one another thousands of times",
            ));
        }
        if total_cost(self.all_batches().map(Batch::most_dice)) > i64::MAX as u64 / 2 {
            return Err(Error::too_large(
                "too large: the pool may have too many dice to count",
            ));
        }
        Ok(())
    }

    /// Its own batches and those of its operands.
    pub(super) fn all_batches(&self) -> impl Iterator<Item = &Batch<T>> + Clone {
        let operands = self.operators.iter().flat_map(|operator| match operator {
            Operator::Begin(batches, _) => &batches[..],
            _ => &[],
        });
        self.batches.iter().chain(operands)
    }

    /// Every face of these pools, their operands and their rerolls, ascending.
    pub(super) fn faces_of<'a>(pools: &[&'a Self]) -> Result<List<&'a T>> {
        let (mut faces, mut lists) = (List::new(), 1u64);
        for pool in pools {
            let rerolled = pool.operators.iter().flat_map(|operator| match operator {
                Operator::Reroll(reroll) => reroll.die.support(),
                _ => &[],
            });
            lists += (pool.batches.len() + pool.operators.len()) as u64;
            for face in pool.all_batches().flat_map(Batch::faces).chain(rerolled) {
                faces.push(face)?;
            }
        }
        // The sort merges the lists, which are each in order already.
        budget::spend(cost!(faces.len(), lists.ilog2() + 1, prices::ITEM))?;
        let mut faces = faces.into_vec();
        faces.sort();
        faces.dedup();
        Ok(faces.into())
    }
}
