//! Operators as small machines that read the faces in order.
//!
//! A node of the result is a node of each operand and a state of the machine. So the result is a
//! trellis again, and no hand is listed.

use super::{DONE, Edge, Trellis};
use crate::distribution::Tally;
use crate::kernel::{WeightList, multiset_count};
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{Weight, width_for};
use crate::pool::Order;
use crate::pool::numbering::Numbering;
use crate::pool::walk::Rule;
use crate::{Distribution, Result};

/// What a machine remembers. It starts as zeros.
pub(super) type Registers = [i64; 2];

/// Gets the state, the index of a face and an edge of each operand. Gives the next state and the
/// dice to keep, or `None` if the two paths do not go together.
pub(super) type Transducer<'a> =
    &'a dyn Fn(Registers, usize, &Edge, &Edge) -> Option<(Registers, u64)>;

impl Trellis {
    /// Changes the count of each edge by a function of its face and its count, which keeps zero.
    pub(super) fn recounted(mut self, count: impl Fn(usize, u64) -> u64) -> Result<Trellis> {
        for layer in &self.layers {
            for edge in &mut self.edges[layer.edges.clone()] {
                edge.kept = count(layer.face, edge.kept);
            }
        }
        self.trimmed()
    }

    /// Runs a machine on this trellis alone. It counts dice from the start of `order`, up to
    /// `cap`, and `keep` gets that count and the next edge.
    pub(super) fn counting(
        self,
        order: Order,
        cap: u64,
        keep: impl Fn(u64, &Edge) -> u64,
    ) -> Result<Trellis> {
        let (nothing, cap) = (
            Trellis::empty(order, self.layers.len())?,
            cap.min(self.most),
        );
        self.product(nothing, order, &|[seen, _], _, edge, _| {
            let seen = seen as u64;
            Some(([cap.min(seen + edge.kept) as i64, 0], keep(seen, edge)))
        })
    }

    /// Runs a machine on every pair of paths. The result may have dead ends and no [`DONE`] until
    /// it is trimmed.
    pub(super) fn product(
        self,
        other: Trellis,
        order: Order,
        machine: Transducer<'_>,
    ) -> Result<Trellis> {
        let (mut ours, theirs) = (self.in_order(order)?, other.in_order(order)?);
        Distribution::<()>::check_size(1, width_for(ours.total.bits() + theirs.total.bits()))?;
        let layers = || ours.layers.iter().zip(&theirs.layers);
        let pairs = total_cost(layers().map(|(a, b)| cost!(a.edges.len(), b.edges.len())));
        budget::check_memory(cost!(pairs, size_of::<Edge>()))?;
        budget::check_steps(cost!(pairs, prices::EDGE))?;

        let mut product = Trellis::new(order, &ours.total * &theirs.total, ours.most);
        product.weights = std::mem::replace(&mut ours.weights, WeightList::new());
        let shift = product.weights.len();
        for index in 0..theirs.weights.len() {
            product.weights.push(theirs.weights.at(index))?;
        }
        let (mut nodes, faces) = (Numbering::new(0), ours.layers.len());
        nodes.number((ours.start, theirs.start, Registers::default()))?;
        for (index, (left, right)) in ours.layers.iter().zip(&theirs.layers).enumerate() {
            let (before, _held) = std::mem::replace(&mut nodes, Numbering::new(0)).into_values();
            for (from, &(a, b, state)) in before.iter().enumerate() {
                let (lefts, rights) = (ours.edges_from(left, a), theirs.edges_from(right, b));
                budget::spend(prices::EDGE + cost!(lefts.len(), rights.len(), prices::ITEM))?;
                for (a, b) in lefts
                    .iter()
                    .flat_map(|a| rights.iter().map(move |b| (a, b)))
                {
                    let Some((next, kept)) = machine(state, left.face, a, b) else {
                        continue;
                    };
                    let next = if index + 1 < faces {
                        next
                    } else {
                        Registers::default()
                    };
                    let to = nodes.number((a.to, b.to, next))?;
                    let weight = product.weights.product(a.weight, b.weight + shift)?;
                    product.edges.push(Edge {
                        from,
                        to,
                        kept,
                        counted: state[0],
                        weight,
                    })?;
                }
            }
            product.close_layer(faces, nodes.len())?;
        }
        Ok(product)
    }

    /// The same odds with no dead ends, and with [`DONE`] for every node that keeps no more dice.
    pub(super) fn trimmed(mut self) -> Result<Trellis> {
        let (most, faces) = (self.most_ahead()?, self.layers.len());
        let Some(kept @ 1..) = most[0][self.start] else {
            return Trellis::empty(self.order, faces);
        };
        let ahead = self.weights_ahead()?;
        let mut trimmed = Trellis::new(self.order, self.total.clone(), kept);
        trimmed.weights = std::mem::replace(&mut self.weights, WeightList::new());
        trimmed.start = DONE + 1;
        let mut before = List::filled(DONE, self.start as u64 + 1)?;
        before[self.start] = trimmed.start;
        for (index, layer) in self.layers.iter().enumerate() {
            budget::spend(cost!(layer.edges.len(), prices::ITEM) + prices::EDGE)?;
            let (most, mut nodes) = (&most[index + 1], DONE);
            let after = List::collect(most.iter().map(|&most| {
                let is_open = most > Some(0);
                nodes += usize::from(is_open);
                if is_open { nodes } else { DONE }
            }))?;
            trimmed.continue_done()?;
            for edges in self.edges(layer).chunk_by(|a, b| a.from == b.from) {
                let (from, mut endings) = (before[edges[0].from], Tally::new(&self.total));
                for edge in edges
                    .iter()
                    .filter(|edge| from != DONE && most[edge.to].is_some())
                {
                    match after[edge.to] {
                        DONE => {
                            let (weight, rest) =
                                (trimmed.weight(edge), ahead[index + 1].at(edge.to));
                            endings.add_product(edge.kept, weight, rest)?;
                        }
                        to => trimmed
                            .edges
                            .push(Edge::new(from, to, edge.kept, edge.weight))?,
                    }
                }
                let (counts, weights) = endings.into_table()?;
                for (kept, weight) in counts.into_iter().zip(weights.iter()) {
                    let weight = trimmed.weights.push(weight)?;
                    trimmed.edges.push(Edge::new(from, DONE, kept, weight))?;
                }
            }
            trimmed.close_layer(faces, nodes + 1)?;
            before = after;
        }
        Ok(trimmed)
    }

    /// The same odds. Each operand multiplies the nodes, so a long chain of them can have more
    /// nodes than there are hands. Then this is the prefix tree of the hands instead.
    pub(super) fn compacted(self) -> Result<Trellis> {
        let faces = self.layers.len();
        let widest = self.layers.iter().map(|layer| layer.nodes_after).max();
        if widest.unwrap_or(0) as u64 / 2 <= multiset_count(faces as u64 + 1, self.most) {
            return Ok(self);
        }
        let step = |mut sets: Vec<(usize, u64)>, face, [count]: [u64; 1]| {
            sets.extend((count > 0).then_some((face, count)));
            sets
        };
        let rule = Rule::new(Vec::new(), step).stopping_when_done();
        let hands = rule
            .owning(cost!(self.most.min(faces as u64), 16))
            .walk([&self])?;
        let mut tree = Trellis::new(self.order, hands.total().clone(), self.most);
        let mut reached = List::filled(tree.start, hands.support().len() as u64)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let (mut nodes, first) = (Numbering::new(0), tree.edges.len());
            for ((sets, weight), node) in hands
                .support()
                .iter()
                .zip(hands.table().iter())
                .zip(&mut *reached)
            {
                let kept = sets
                    .iter()
                    .find(|set| set.0 == layer.face)
                    .map_or(0, |set| set.1);
                let (from, known) = (*node, nodes.len());
                *node = nodes.number((from, kept))?;
                if *node == known {
                    let (to, weight) = if index + 1 < faces {
                        (known, Weight::ONE)
                    } else {
                        (DONE, weight)
                    };
                    let weight = tree.weights.push(weight)?;
                    tree.edges.push(Edge::new(from, to, kept, weight))?;
                }
            }
            tree.edges[first..].sort_unstable_by_key(|edge| edge.from);
            tree.close_layer(faces, if index + 1 < faces { nodes.len() } else { 1 })?;
        }
        tree.trimmed()
    }
}
