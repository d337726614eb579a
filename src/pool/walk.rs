//! Carrying a rule's states through the trellises of one or more pools.

use std::hash::Hash;

use foldhash::HashMap;
use num_bigint::BigUint;

use super::trellis::{DONE, Edge, Layer, Trellis, row_product_steps};
use crate::kernel::Weights;
use crate::limits::{budget, cost, manual, total_cost};
use crate::num::{limbs, width_for, width_of};
use crate::{Distribution, Result};

/// Steps for choosing one edge in each trellis.
const STEPS_PER_BRANCH: u64 = 30;
/// Steps for moving one state along a branch, beside its arithmetic, while all is in cache.
const STEPS_PER_MOVE: u64 = 10;
/// Steps for a state's first arrival at a node: its share of growing and emptying the table.
const STEPS_PER_STATE: u64 = 70;
/// Steps for making and dropping the table of a node.
const STEPS_PER_NODE: u64 = 100;
/// The least that a state costs if it owns heap memory.
const STEPS_PER_ALLOCATION: u64 = 130;
const BYTES_PER_ALLOCATION: u64 = 32;

/// What to work out from the numbers of kept dice that show each face.
pub(super) struct Rule<S, F> {
    pub(super) start: S,
    /// Gets the index of the face among the faces in ascending order.
    pub(super) step: F,
    /// Whether states that are [`DONE`] may skip the later faces. If so, every trellis must be in
    /// the direction of its building.
    pub(super) stops_when_done: bool,
    /// The heap memory that one state is known to own, at most.
    pub(super) heap_bytes: u64,
}

/// The states at one node, each with its row of weights.
struct Table<S> {
    rows: HashMap<S, usize>,
    weights: Weights,
}

impl<S> Table<S> {
    fn new(width: usize) -> Self {
        Table {
            rows: HashMap::default(),
            weights: Weights::zeros(0, width),
        }
    }
}

impl<S, F> Rule<S, F>
where
    S: Ord + Hash + Clone,
{
    /// The odds of each last state. The trellises must have the same faces in the same order.
    pub(super) fn walk<const N: usize>(self, trellises: [&Trellis; N]) -> Result<Distribution<S>>
    where
        F: Fn(S, usize, [u64; N]) -> S,
    {
        let Some(first) = trellises
            .first()
            .filter(|trellis| !trellis.layers.is_empty())
        else {
            return Ok(Distribution::constant(self.start));
        };
        let bits = trellises.iter().map(|trellis| trellis.total.bits()).sum();
        Distribution::<S>::check_size(1, width_for(bits))?;
        let total: BigUint = trellises.iter().map(|trellis| &trellis.total).product();
        let width = width_of(&total);
        let layers = |index: usize| trellises.map(|trellis| &trellis.layers[index]);
        let branches = (0..first.layers.len()).map(|index| {
            let edges = trellises.map(|trellis| trellis.edges(&trellis.layers[index]).len());
            combinations(edges)
        });
        let branches = total_cost(branches);
        budget::spend(cost!(branches, STEPS_PER_BRANCH + 5 * N as u64))?;

        let held = trellises.iter().map(|trellis| trellis.bytes()).sum();
        let last = manual::holding(held, || {
            let nodes = layers(0).map(|layer| layer.nodes_before);
            let mut tables = new_tables(nodes, width)?;
            let start = &mut tables[joint_node(trellises.map(|trellis| trellis.start), nodes)];
            start.rows.insert(self.start.clone(), 0);
            start.weights.push_zero()?;
            start.weights.row_mut(0)[0] = 1;
            for index in 0..first.layers.len() {
                tables = self.cross(trellises, layers(index), tables, width)?;
            }
            let nodes = layers(first.layers.len() - 1).map(|layer| layer.nodes_after);
            Ok(tables.swap_remove(joint_node(trellises.map(|trellis| trellis.end), nodes)))
        })?;

        let len = last.rows.len();
        let per_comparison = if std::mem::needs_drop::<S>() { 30 } else { 5 };
        budget::spend(cost!(len, len.max(1).ilog2() + 1, per_comparison))?;
        let mut states: Vec<_> = last.rows.into_iter().collect();
        states.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let weights = last.weights.select(states.iter().map(|&(_, row)| row));
        drop(last.weights);
        let outcomes = states.into_iter().map(|(state, _)| state).collect();
        Distribution::from_table_within(outcomes, weights)
    }

    /// Moves every state across one layer.
    fn cross<const N: usize>(
        &self,
        trellises: [&Trellis; N],
        layers: [&Layer; N],
        mut before: Vec<Table<S>>,
        width: usize,
    ) -> Result<Vec<Table<S>>>
    where
        F: Fn(S, usize, [u64; N]) -> S,
    {
        let (steps_per_move, state_bytes) = self.state_costs(width);
        let nodes_before = layers.map(|layer| layer.nodes_before);
        let nodes_after = layers.map(|layer| layer.nodes_after);
        let mut after = new_tables(nodes_after, width)?;
        let states: usize = before.iter().map(|table| table.rows.len()).sum();
        let mut bytes =
            cost!(states, state_bytes) + cost!(before.len() + after.len(), size_of::<Table<S>>());
        if self.stops_when_done {
            std::mem::swap(&mut before[DONE], &mut after[DONE]);
        }

        let (face, mut weight, mut scratch) = (layers[0].face, Vec::new(), Vec::new());
        let mut nodes = [0; N];
        for table in before {
            let states = in_order_of_rows(table.rows);
            let edges: [_; N] =
                std::array::from_fn(|i| trellises[i].edges_from(layers[i], nodes[i]));
            advance(&mut nodes, nodes_before);
            let mut picks = [0; N];
            let mut has_branch = !states.is_empty();
            while has_branch {
                let branch: [&Edge; N] = std::array::from_fn(|i| &edges[i][picks[i]]);
                has_branch = advance(&mut picks, edges.map(<[_]>::len));
                weight.clear();
                weight.extend_from_slice(trellises[0].weight(branch[0]));
                for (trellis, edge) in trellises.iter().zip(branch).skip(1) {
                    multiply(&mut weight, trellis.weight(edge), &mut scratch)?;
                }

                let target = &mut after[joint_node(branch.map(|edge| edge.to), nodes_after)];
                let (counts, known) = (branch.map(|edge| edge.kept), target.rows.len());
                let per_move = row_product_steps(weight.len(), width) + steps_per_move;
                let misses = cache_steps(cost!(known + states.len(), state_bytes), bytes);
                budget::spend(cost!(states.len(), per_move + misses))?;
                for (state, row) in &states {
                    let len = target.rows.len();
                    let state = (self.step)(state.clone(), face, counts);
                    let sum = *target.rows.entry(state).or_insert(len);
                    if sum == len {
                        bytes += state_bytes;
                        budget::check_memory(bytes)?;
                        target.weights.push_zero()?;
                    }
                    add_product(
                        target.weights.row_mut(sum),
                        table.weights.row(*row),
                        &weight,
                    );
                }
                let per_state = STEPS_PER_STATE + 2 * misses + state_bytes / 8;
                budget::spend(cost!(target.rows.len() - known, per_state))?;
            }
            bytes -= cost!(states.len(), state_bytes);
        }
        Ok(after)
    }

    /// The steps of moving one state, beside its arithmetic, and the memory of keeping one.
    fn state_costs(&self, width: usize) -> (u64, u64) {
        let allocations = u64::from(std::mem::needs_drop::<S>());
        let copied = size_of::<S>() as u64 + self.heap_bytes;
        let steps = STEPS_PER_MOVE + allocations * STEPS_PER_ALLOCATION + copied / 4;
        // A table may be half empty, and is copied when it grows and when it is read.
        let inline = 3 * size_of::<(S, usize)>() + 16 * width;
        let heap = allocations * BYTES_PER_ALLOCATION + self.heap_bytes;
        (steps, inline as u64 + heap)
    }
}

/// Reading the weights in order is faster, and the rule sees the same calls on every run.
fn in_order_of_rows<S>(rows: HashMap<S, usize>) -> Vec<(S, usize)> {
    let mut states: Vec<_> = rows.into_iter().collect();
    for index in 0..states.len() {
        while states[index].1 != index {
            let home = states[index].1;
            states.swap(index, home);
        }
    }
    states
}

/// The extra steps of a search in a table of `table_bytes`, among tables of `all_bytes`.
fn cache_steps(table_bytes: u64, all_bytes: u64) -> u64 {
    let doublings_past_a_mib = |bytes: u64| u64::from((bytes >> 20).max(1).ilog2());
    12 * doublings_past_a_mib(table_bytes) + 3 * doublings_past_a_mib(all_bytes)
}

fn new_tables<S, const N: usize>(nodes: [usize; N], width: usize) -> Result<Vec<Table<S>>> {
    let len = combinations(nodes);
    budget::check_memory(cost!(len, size_of::<Table<S>>()))?;
    budget::spend(cost!(len, STEPS_PER_NODE))?;
    Ok((0..len).map(|_| Table::new(width)).collect())
}

fn combinations<const N: usize>(sizes: [usize; N]) -> u64 {
    sizes.into_iter().fold(1, |all, size| cost!(all, size))
}

/// The number whose digits are `nodes`, the first being the least significant.
fn joint_node<const N: usize>(nodes: [usize; N], sizes: [usize; N]) -> usize {
    (0..N).rev().fold(0, |high, i| high * sizes[i] + nodes[i])
}

/// Adds one to such a number. False if it wraps round to zero.
fn advance<const N: usize>(digits: &mut [usize; N], sizes: [usize; N]) -> bool {
    digits.iter_mut().zip(sizes).any(|(digit, size)| {
        *digit = if *digit + 1 < size { *digit + 1 } else { 0 };
        *digit > 0
    })
}

/// `number *= factor`, without leading zeros.
fn multiply(number: &mut Vec<u64>, factor: &[u64], scratch: &mut Vec<u64>) -> Result<()> {
    budget::spend(cost!(number.len() + 2, factor.len() + 2))?;
    scratch.clear();
    scratch.resize(number.len() + factor.len(), 0);
    limbs::add_product(scratch, number, factor);
    scratch.truncate(limbs::trimmed(scratch).len());
    std::mem::swap(number, scratch);
    Ok(())
}

/// `sum += row * weight`, where `row` is as wide as `sum`.
#[inline]
fn add_product(sum: &mut [u64], row: &[u64], weight: &[u64]) {
    match (sum, weight) {
        ([sum], &[word]) => *sum += row[0] * word,
        (sum, &[word]) => limbs::add_multiple(sum, row, word),
        (sum, _) => limbs::add_product(sum, row, weight),
    }
}
