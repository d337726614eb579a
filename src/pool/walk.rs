//! Carrying a rule's states through the trellises of one or more pools.
//!
//! The weights between two layers are a sparse matrix, with a row for each node and a column for
//! each state. So the rule is asked once what a count does to a state, however many edges have
//! that count.

use std::array::from_fn;
use std::hash::Hash;

use num_bigint::BigUint;

use super::numbering::Numbering;
use super::trellis::{DONE, Edge, Trellis};
use crate::kernel::{SparseMatrix, WeightList};
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{Weight, width_for, width_of};
use crate::{Distribution, Result};

/// The rule's answers are remembered if there is room for at most so many for each weight, or
/// for each move while they fit a cache.
const ANSWERS_PER_WEIGHT: u64 = 8;
const ANSWERS_PER_MOVE: u64 = 2;
const ANSWERS_IN_CACHE: u64 = 1 << 17;
const UNKNOWN: usize = usize::MAX;

/// What to work out from the numbers of kept dice that show each face.
pub(super) struct Rule<S, F> {
    start: S,
    /// Gets the index of the face among the faces in ascending order.
    step: F,
    stops_when_done: bool,
    heap_bytes: u64,
}

/// The weight of each state at each node between two layers.
struct Frontier<S> {
    states: Vec<S>,
    weights: SparseMatrix,
    _held: Held,
}

impl<S: Ord + Hash> Frontier<S> {
    fn new(states: Numbering<S>, weights: SparseMatrix) -> Self {
        let (states, _held) = states.into_values();
        Frontier {
            states,
            weights,
            _held,
        }
    }

    /// All the states must be at one node, so that they and their weights were met in one order.
    fn into_distribution(self) -> Result<Distribution<S>> {
        let per_comparison = if std::mem::needs_drop::<S>() { 4 } else { 1 };
        budget::spend(cost!(
            prices::sort(self.states.len() as u64),
            per_comparison
        ))?;
        let mut states: Vec<_> = self.states.into_iter().zip(0..).collect();
        states.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let weights = self
            .weights
            .into_weights()
            .select(states.iter().map(|&(_, entry)| entry));
        let states = states.into_iter().map(|(state, _)| state).collect();
        drop(self._held);
        Distribution::from_table_within(states, weights)
    }
}

impl<S: Ord + Hash + Clone, F> Rule<S, F> {
    pub(super) fn new(start: S, step: F) -> Self {
        Rule {
            start,
            step,
            stops_when_done: false,
            heap_bytes: 0,
        }
    }

    /// Lets states that are [`DONE`] skip the later faces. There must be one trellis, in the
    /// direction of its building.
    pub(super) fn stopping_when_done(self) -> Self {
        Rule {
            stops_when_done: true,
            ..self
        }
    }

    /// Says how much heap memory one state owns, at most.
    pub(super) fn owning(self, heap_bytes: u64) -> Self {
        Rule { heap_bytes, ..self }
    }

    /// The odds of each last state. The trellises must have the same faces in the same order.
    pub(super) fn walk<const N: usize>(self, trellises: [&Trellis; N]) -> Result<Distribution<S>>
    where
        F: Fn(S, usize, [u64; N]) -> S,
    {
        let depth = trellises.first().map_or(0, |first| first.layers.len());
        if depth == 0 {
            return Ok(Distribution::constant(self.start));
        }
        let bits = trellises.iter().map(|trellis| trellis.total.bits()).sum();
        Distribution::<S>::check_size(1, width_for(bits))?;
        let total: BigUint = trellises.iter().map(|trellis| &trellis.total).product();
        let edges = |index| trellises.map(|trellis| trellis.edges(&trellis.layers[index]).len());
        let branches = total_cost((0..depth).map(|index| combinations(edges(index))));
        budget::spend(cost!(branches, N, prices::LOOKUP))?;

        let nodes = trellises.map(|trellis| trellis.layers[0].nodes_before);
        let mut frontier = Frontier {
            states: vec![self.start.clone()],
            weights: SparseMatrix::new(width_of(&total)),
            _held: Held::default(),
        };
        for node in tuples(nodes) {
            if node == trellises.map(|trellis| trellis.start) {
                frontier.weights.add_product(0, Weight::ONE, Weight::ONE)?;
            }
            frontier.weights.close_row()?;
        }
        let width = width_of(&total);
        let (mut done, mut weights) = (Numbering::new(self.heap_bytes), SparseMatrix::new(width));
        for index in 0..depth {
            frontier = self.cross(trellises, index, &frontier, width)?;
            for (state, weight) in frontier.weights.row(DONE).filter(|_| self.stops_when_done) {
                let state = done.number(frontier.states[state].clone())?;
                weights.add_product(state, weight, Weight::ONE)?;
            }
        }
        if self.stops_when_done {
            frontier = Frontier::new(done, weights);
        }
        frontier.into_distribution()
    }

    /// Moves every state across one layer.
    fn cross<const N: usize>(
        &self,
        trellises: [&Trellis; N],
        index: usize,
        before: &Frontier<S>,
        width: usize,
    ) -> Result<Frontier<S>>
    where
        F: Fn(S, usize, [u64; N]) -> S,
    {
        let layers = trellises.map(|trellis| &trellis.layers[index]);
        let (face, nodes_before) = (layers[0].face, layers.map(|layer| layer.nodes_before));
        let mut arrivals = layers.map(|layer| vec![Vec::<&Edge>::new(); layer.nodes_after]);
        let lists = (0..N).map(|i| {
            cost!(
                trellises[i].edges(layers[i]).len() + 4 * layers[i].nodes_after,
                12
            )
        });
        let _held = Held::new(total_cost(lists))?;
        let mut counts = [1; N];
        for i in 0..N {
            for edge in trellises[i].edges(layers[i]) {
                if !(self.stops_when_done && index > 0 && edge.from == DONE) {
                    arrivals[i][edge.to].push(edge);
                    counts[i] = counts[i].max(edge.kept.min(u32::MAX as u64 - 1) as usize + 1);
                }
            }
        }
        let known = before.states.len();
        let questions = cost!(combinations(counts), known);
        let branches = combinations::<N>(from_fn(|i| trellises[i].edges(layers[i]).len()));
        let moves = cost!(before.weights.len(), branches / combinations(nodes_before));
        let is_remembered = questions <= cost!(before.weights.len(), ANSWERS_PER_WEIGHT)
            || questions <= cost!(moves, ANSWERS_PER_MOVE).min(ANSWERS_IN_CACHE);
        let mut answers = List::filled(UNKNOWN, if is_remembered { questions } else { 0 })?;

        let (mut states, mut weights) = (Numbering::new(self.heap_bytes), SparseMatrix::new(width));
        let mut scratch = WeightList::new();
        for node in tuples(layers.map(|layer| layer.nodes_after)) {
            let edges: [_; N] = from_fn(|i| &arrivals[i][node[i]]);
            for picks in tuples(edges.map(Vec::len)) {
                let branch: [&Edge; N] = from_fn(|i| edges[i][picks[i]]);
                let from = position(branch.map(|edge| edge.from), nodes_before);
                let mut word = 1;
                let factor = from_fn::<_, N, _>(|i| trellises[i].weight(branch[i]));
                let factor = product(factor, &mut word, &mut scratch)?;
                let per_move = prices::ITEM + row_product_steps(factor.width(), width);
                budget::spend(cost!(before.weights.row(from).len(), per_move))?;

                let kept = branch.map(|edge| edge.kept);
                let answers = match is_remembered {
                    true => &mut answers[position(kept.map(|n| n as usize), counts) * known..],
                    false => &mut [],
                };
                weights.add_multiple((&before.weights, from), factor, |state| {
                    if let Some(&answer) = answers.get(state).filter(|&&next| next != UNKNOWN) {
                        return Ok(answer);
                    }
                    let next = (self.step)(before.states[state].clone(), face, kept);
                    let next = states.number(next)?;
                    if is_remembered {
                        answers[state] = next;
                    }
                    Ok(next)
                })?;
            }
            weights.close_row()?;
        }
        Ok(Frontier::new(states, weights))
    }
}

/// The product of the factors, in `word` if it fits.
#[inline]
fn product<'a, const N: usize>(
    factors: [Weight<'a>; N],
    word: &'a mut u64,
    scratch: &'a mut WeightList,
) -> Result<Weight<'a>> {
    if let [only] = factors[..] {
        return Ok(only);
    }
    if let Some(short) = factors
        .iter()
        .try_fold(1u64, |all, factor| all.checked_mul(factor.to_word()?))
    {
        *word = short;
        return Ok(Weight::from_word(word));
    }
    scratch.clear();
    let mut product = WeightList::ONE;
    for factor in factors {
        let next = scratch.push(factor)?;
        product = scratch.product(product, next)?;
    }
    Ok(scratch.at(product))
}

/// The steps of a product that fits `width` words, given the words of one factor.
pub(super) fn row_product_steps(factor: usize, width: usize) -> u64 {
    prices::product(factor, (width + 1).saturating_sub(factor)) + 2 * (width as u64 - 1)
}

fn combinations<const N: usize>(sizes: [usize; N]) -> u64 {
    sizes.into_iter().fold(1, |all, size| cost!(all, size))
}

/// Every tuple of indices below `sizes`, with the first changing fastest.
fn tuples<const N: usize>(sizes: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    std::iter::successors((!sizes.contains(&0)).then_some([0; N]), move |tuple| {
        let mut next = *tuple;
        let has_next = next.iter_mut().zip(sizes).any(|(digit, size)| {
            *digit = if *digit + 1 < size { *digit + 1 } else { 0 };
            *digit > 0
        });
        has_next.then_some(next)
    })
}

/// Where a tuple comes among the [`tuples`].
fn position<const N: usize>(tuple: [usize; N], sizes: [usize; N]) -> usize {
    (0..N).rev().fold(0, |high, i| high * sizes[i] + tuple[i])
}
