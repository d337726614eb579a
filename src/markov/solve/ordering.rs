//! An order of elimination that keeps a matrix sparse, from its pattern alone.
//!
//! By Markowitz's rule, the next pivot is the one on the diagonal whose row and column have the
//! least product of lengths. That keeps a corridor of n states at O(n).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::sparse::Sparse;
use crate::Result;
use crate::limits::{Held, List, budget, cost, prices};

/// So few rows are as quick in any order.
const FEW_ROWS: usize = 16;
/// What is left counts as dense once the best pivot changes one entry in so many.
const DENSE_SHARE: u64 = 8;

#[derive(Clone, Default)]
struct Vertex {
    /// The columns of the row that are left, without the diagonal.
    columns: Vec<u32>,
    /// The rows that have had this column, and how many of them are left.
    sources: Vec<u32>,
    sources_left: usize,
    /// The cost under which the node is in the queue, if it is.
    queued: Option<u64>,
    is_placed: bool,
}

impl Vertex {
    fn cost(&self) -> u64 {
        cost!(self.columns.len(), self.sources_left)
    }
}

/// Every row, in the order in which to eliminate them.
pub(super) fn pivot_order(matrix: &Sparse) -> Result<List<usize>> {
    let len = matrix.rows();
    if len <= FEW_ROWS {
        return List::collect(0..len);
    }
    budget::spend(cost!(len, prices::ALLOCATION, 2) + cost!(matrix.entries(), prices::ITEM))?;
    let mut held = Held::new(cost!(len, 96) + cost!(matrix.entries(), 12))?;
    let mut nodes = List::filled(Vertex::default(), len as u64)?;
    // A long row would be read again at each of its columns, so it waits until the end.
    let short = || (0..len).filter(|&row| matrix.row(row).0.len() <= 10 * len.isqrt());
    for row in short() {
        let mut columns = matrix.row(row).0.to_vec();
        columns.retain(|&column| column as usize != row);
        columns.sort_unstable();
        columns.dedup();
        for &column in &columns {
            nodes[column as usize].sources.push(row as u32);
            nodes[column as usize].sources_left += 1;
        }
        nodes[row].columns = columns;
    }
    let mut queue: BinaryHeap<_> = short()
        .map(|row| {
            nodes[row].queued = Some(nodes[row].cost());
            Reverse((nodes[row].cost(), row))
        })
        .collect();

    let (mut order, mut marks) = (List::new(), List::filled(0, len as u64)?);
    let (mut visit, mut queue_held) = (0u64, Held::default());
    while let Some(Reverse((cost, pivot))) = queue.pop() {
        // A node is queued again whenever its cost changes, so its other entries are out of date.
        if nodes[pivot].queued != Some(cost) {
            continue;
        }
        // No pivot that is left is cheaper, though they become so near the end.
        let left = len - order.len();
        budget::check_steps(cost!(cost, left) / 4)?;
        if cost!(cost, DENSE_SHARE) > cost!(left, left) {
            break;
        }
        let Vertex {
            columns,
            mut sources,
            ..
        } = take(&mut nodes[pivot]);
        nodes[pivot].is_placed = true;
        order.push(pivot)?;
        sources.retain(|&source| !nodes[source as usize].is_placed);
        for &source in &sources {
            let mut row = take(&mut nodes[source as usize].columns);
            budget::spend(cost!(row.len() + columns.len(), 2) + prices::ALLOCATION)?;
            row.retain(|&column| column as usize != pivot);
            visit += 1;
            for &column in row.iter().chain([&source]) {
                marks[column as usize] = visit;
            }
            let known = row.len();
            row.extend(
                columns
                    .iter()
                    .filter(|&&column| marks[column as usize] != visit),
            );
            held.grow(cost!(row.len() - known, 12))?;
            for &column in &row[known..] {
                nodes[column as usize].sources.push(source);
                nodes[column as usize].sources_left += 1;
            }
            nodes[source as usize].columns = row;
        }
        for &column in &columns {
            nodes[column as usize].sources_left -= 1;
        }
        for &index in sources.iter().chain(&columns) {
            let node = &mut nodes[index as usize];
            if node.queued.is_some_and(|cost| cost != node.cost()) {
                node.queued = Some(node.cost());
                budget::spend(prices::LOOKUP)?;
                queue.push(Reverse((node.cost(), index as usize)));
            }
        }
        queue_held.resize(cost!(queue.capacity(), size_of::<(u64, usize)>()))?;
    }
    for row in (0..len).filter(|&row| !nodes[row].is_placed) {
        order.push(row)?;
    }
    Ok(order)
}
