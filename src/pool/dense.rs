//! The sum of the kept dice of any pool whose values lie close together.
//!
//! The partial sums at a node are a polynomial, and following an edge adds a multiple of it.

use std::ops::Range;

use super::grid::Grid;
use super::trellis::{DONE, Edge, Layer, Trellis};
use crate::kernel::Weights;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{Weight, width_of};
use crate::{Distribution, Result};

/// The sums of grid indices that can reach a node lie in this range.
type SumRange = Range<u64>;

/// The trellis is in the direction of its building, and keeps at least one die. The sum of `kept`
/// grid indices must be less than `u64::MAX`.
pub(super) fn sum(
    trellis: &Trellis,
    grid: &Grid,
    values: &[i64],
    kept: u64,
) -> Result<Distribution> {
    let walk = DenseSum {
        trellis,
        indices: values.iter().map(|&value| grid.index(value)).collect(),
        width: width_of(&trellis.total),
    };
    let whole = walk.charge()?;
    let mut weights = walk.run(&whole);
    let reached = whole.zip(weights.iter()).filter(|(_, row)| !row.is_zero());
    let outcomes = reached.map(|(index, _)| grid.outcome(kept, index));
    let outcomes = outcomes.collect::<Result<_>>()?;
    weights.remove_zeros();
    Distribution::from_table_within(outcomes, weights)
}

struct DenseSum<'a> {
    trellis: &'a Trellis,
    /// The grid index of each face.
    indices: Vec<u64>,
    width: usize,
}

impl DenseSum<'_> {
    /// Charges for the whole walk before any of it is done. Returns the extent of the whole sums.
    fn charge(&self) -> Result<SumRange> {
        let mut before = self.first_extents();
        let mut most_rows = 0;
        for layer in &self.trellis.layers {
            let after = self.extents_after(layer, &before);
            for edge in self.edges(layer) {
                let words = cost!(rows(&before[edge.from..=edge.from]), self.width);
                let product = cost!(words, self.trellis.weight(edge).width());
                budget::spend(product.saturating_add(prices::ALLOCATION))?;
            }
            let fresh = rows(&after[DONE + 1..]);
            budget::spend(cost!(fresh, self.width).saturating_add(4 * prices::ALLOCATION))?;
            most_rows = fresh
                .saturating_add(rows(&before[DONE + 1..]))
                .max(most_rows);
            before = after;
        }
        let whole = rows(&before[..=DONE]);
        budget::check_memory(cost!(most_rows.saturating_add(whole), self.width + 1, 8))?;
        budget::spend(cost!(whole, prices::ITEM + 4 * self.width as u64))?;
        Ok(before.swap_remove(DONE))
    }

    /// The weights of the whole sums.
    fn run(&self, whole: &SumRange) -> Weights {
        let zeros =
            |extent: &SumRange| Weights::zeros((extent.end - extent.start) as usize, self.width);
        let mut done = zeros(whole);
        let mut extents = self.first_extents();
        let mut sums: Vec<_> = extents.iter().map(zeros).collect();
        sums[self.trellis.start].add(0, Weight::ONE);
        for layer in &self.trellis.layers {
            let mut next_extents = self.extents_after(layer, &extents);
            next_extents[DONE] = whole.clone();
            let open = next_extents[DONE + 1..].iter().map(zeros);
            let mut next: Vec<_> = [done].into_iter().chain(open).collect();
            for edge in self.edges(layer) {
                let first = self.moved(layer, edge, &extents).start;
                let skipped = (first - next_extents[edge.to].start) as usize;
                next[edge.to].add_multiple(skipped, &sums[edge.from], self.trellis.weight(edge));
            }
            done = std::mem::replace(&mut next[DONE], zeros(&(0..0)));
            (sums, extents) = (next, next_extents);
        }
        done
    }

    /// The edges that change anything: whole sums stay where they are.
    fn edges(&self, layer: &Layer) -> impl Iterator<Item = &Edge> {
        self.trellis
            .edges(layer)
            .iter()
            .filter(|edge| edge.from != DONE)
    }

    fn first_extents(&self) -> Vec<SumRange> {
        let mut extents = vec![0..0; self.trellis.start + 1];
        extents[self.trellis.start] = 0..1;
        extents
    }

    fn extents_after(&self, layer: &Layer, before: &[SumRange]) -> Vec<SumRange> {
        let mut after = vec![0..0; layer.nodes_after];
        for edge in self.trellis.edges(layer) {
            let (moved, known) = (self.moved(layer, edge, before), &mut after[edge.to]);
            *known = if known.start == known.end {
                moved
            } else {
                known.start.min(moved.start)..known.end.max(moved.end)
            };
        }
        after
    }

    /// Where an edge takes the sums of the node that it leaves.
    fn moved(&self, layer: &Layer, edge: &Edge, before: &[SumRange]) -> SumRange {
        let shift = edge.kept * self.indices[layer.face];
        before[edge.from].start + shift..before[edge.from].end + shift
    }
}

fn rows(extents: &[SumRange]) -> u64 {
    let lengths = extents.iter().map(|extent| extent.end - extent.start);
    total_cost(lengths)
}
