//! The odds of a function of two integer rolls that is monotone in one of them.
//!
//! Each outcome of the other roll then gives an ascending row of results. The rows are merged one
//! window of results at a time: in a table with a cell for each result where they are dense, and
//! by sorting where they are sparse. So the work is known beforehand, and stays in the cache.

use super::Distribution;
use crate::Result;
use crate::kernel::{Natural, Weights, with_natural};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_for;

/// The cells of a table that fits the cache, and about the pairs that are sorted at once.
const WINDOW: u64 = 1 << 14;
/// A table beats sorting with up to this many cells for each pair.
const CELLS_PER_PAIR: u64 = 12;

/// The results of one outcome with each of the other roll's, as offsets from the lowest result.
pub(super) struct ResultRow<F> {
    pub(super) result: F,
    /// The results fall as the other roll's outcomes rise.
    pub(super) is_descending: bool,
}

/// What is left of a row, with the weight of its own outcome.
struct RowRest<'a, T, N, F> {
    result: F,
    weight: N,
    rest: &'a [(T, N)],
    in_window: usize,
}

impl<T: Copy> Distribution<T> {
    /// Pairs each outcome of `self` with each of `others`, for which `row` gives the results.
    pub(super) fn paired<F: Fn(T) -> u64>(
        &self,
        others: &Self,
        row: impl Fn(T) -> ResultRow<F>,
    ) -> Result<Distribution<u64>> {
        let bits = self.total().bits() + others.total().bits();
        let pairs = cost!(self.outcomes.len(), others.outcomes.len());
        let product =
            prices::product(self.table().width(), others.table().width()).saturating_add(2);
        let per_pair = if bits <= 128 {
            product
        } else {
            product.saturating_add(prices::ALLOCATION)
        };
        budget::check_steps(cost!(pairs, per_pair))?;
        with_natural!(bits, N => {
            let _copies = Held::new(cost!(self.table().bytes() + others.table().bytes(), 2))?;
            let weights = others.table().iter().map(N::from_weight);
            let ascending = List::collect(others.outcomes.iter().copied().zip(weights))?;
            let mut descending = List::new();
            if self.outcomes.iter().any(|&outcome| row(outcome).is_descending) {
                descending = List::collect(ascending.iter().rev().cloned())?;
            }
            let weights = self.table().iter().map(N::from_weight);
            let cursors = self.outcomes.iter().zip(weights).map(|(&outcome, weight)| {
                let ResultRow { result, is_descending } = row(outcome);
                let rest = if is_descending { &descending[..] } else { &ascending[..] };
                RowRest { result, weight, rest, in_window: 0 }
            });
            merge(&mut List::collect(cursors)?, width_for(bits), per_pair)
        })
    }
}

fn merge<T: Copy, N: Natural, F: Fn(T) -> u64>(
    rows: &mut [RowRest<'_, T, N, F>],
    width: usize,
    per_pair: u64,
) -> Result<Distribution<u64>> {
    let (mut results, mut weights) = (List::new(), Weights::zeros(0, width));
    let ends = rows
        .iter()
        .filter_map(|row| Some((row.result)(row.rest.last()?.0)));
    let highest = ends.max().unwrap_or(0);
    // Each window looks into every row, so it must hold several pairs for each.
    let wanted_pairs = WINDOW.max(cost!(rows.len(), 16));
    let (mut cells, mut sorted, mut scratch) = (Vec::<N>::new(), Vec::new(), Held::default());
    let mut span = WINDOW;
    while let Some(low) = rows.iter().filter_map(RowRest::next_result).min() {
        budget::spend(cost!(rows.len(), prices::LOOKUP))?;
        let high = low.saturating_add(span - 1).min(highest);
        let pairs: u64 = rows.iter_mut().map(|row| row.open_window(high)).sum();
        if pairs > 4 * wanted_pairs && span > WINDOW {
            span = (span / 4).max(WINDOW);
            continue;
        }
        if pairs < wanted_pairs / 2 {
            span = span.saturating_mul(2);
        }
        let len = (high - low).saturating_add(1);
        let is_dense = len <= cost!(pairs, CELLS_PER_PAIR);
        let (room, finding) = if is_dense {
            (len, len)
        } else {
            (2 * pairs, prices::sort(pairs))
        };
        let heap = if width > 2 {
            cost!(pairs.min(len), prices::big_bytes(width))
        } else {
            0
        };
        scratch.resize(
            cost!(room.max(cells.capacity() as u64), size_of::<N>()).saturating_add(heap),
        )?;
        budget::spend(cost!(pairs, per_pair).saturating_add(finding))?;
        if is_dense {
            cells.resize(len as usize, N::zero());
            for row in rows.iter_mut() {
                row.drain(|result, a, b| cells[(result - low) as usize].add_product(a, b));
            }
            for (result, cell) in (low..=high)
                .zip(&mut cells)
                .filter(|pair| !pair.1.is_zero())
            {
                results.push(result)?;
                weights.push(&std::mem::replace(cell, N::zero()))?;
            }
        } else {
            for row in rows.iter_mut() {
                row.drain(|result, a, b| sorted.push((result, a.times(b))));
            }
            sorted.sort_unstable_by_key(|pair| pair.0);
            for equal in sorted.chunk_by_mut(|a, b| a.0 == b.0) {
                let ((result, sum), rest) = equal.split_first_mut().expect("no chunk is empty");
                rest.iter().for_each(|pair| *sum += &pair.1);
                results.push(*result)?;
                weights.push(sum)?;
            }
            sorted.clear();
        }
    }
    Distribution::from_table_within(results.into_vec(), weights)
}

impl<T: Copy, N, F: Fn(T) -> u64> RowRest<'_, T, N, F> {
    fn next_result(&self) -> Option<u64> {
        Some((self.result)(self.rest.first()?.0))
    }

    /// Counts the results up to `high`, looking at twice as many each time.
    fn open_window(&mut self, high: u64) -> u64 {
        let is_in = |pair: &(T, N)| (self.result)(pair.0) <= high;
        let mut reach = 1;
        while self.rest.get(reach - 1).is_some_and(is_in) {
            reach *= 2;
        }
        let unsure = &self.rest[reach / 2..self.rest.len().min(reach - 1)];
        self.in_window = reach / 2 + unsure.partition_point(is_in);
        self.in_window as u64
    }

    #[inline]
    fn drain(&mut self, mut count: impl FnMut(u64, &N, &N)) {
        let (window, rest) = self.rest.split_at(self.in_window);
        for (outcome, weight) in window {
            count((self.result)(*outcome), &self.weight, weight);
        }
        self.rest = rest;
    }
}
