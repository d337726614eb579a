//! The rolls of a pool, as the paths through a trellis: a graph with one layer of edges for each
//! face.
//!
//! An edge says how many kept dice show the layer's face, and the product of the weights along a
//! path is the weight of its rolls. A product is the same read from either end, so a trellis can
//! be turned round. That lets every operator and question meet the faces in the order that suits
//! it, whatever came before.

mod apply;
mod build;
mod product;
mod suffix;

use std::ops::Range;

use num_bigint::BigUint;

use super::Order;
use super::walk::row_product_steps;
use crate::kernel::{WeightList, Weights};
use crate::limits::{List, budget, cost, prices};
use crate::num::{Weight, width_of};
use crate::{Error, Result};

/// In the direction of building, the node of every layer from which no more dice are kept.
pub(super) const DONE: usize = 0;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    /// The kept dice that show the layer's face.
    pub(super) kept: u64,
    /// What the operator that made the edge had counted before this face.
    counted: i64,
    weight: usize,
}

pub(super) struct Layer {
    /// The index of the face, among the faces in ascending order.
    pub(super) face: usize,
    pub(super) nodes_before: usize,
    pub(super) nodes_after: usize,
    edges: Range<usize>,
}

pub(super) struct Trellis {
    order: Order,
    pub(super) layers: List<Layer>,
    /// Those of a layer are in the order of the nodes that they leave.
    edges: List<Edge>,
    weights: WeightList,
    /// The node before the first layer at which all paths start.
    pub(super) start: usize,
    /// The node after the last layer at which they end.
    pub(super) end: usize,
    /// A bound on the weight of all paths, and so of any set of parts of paths at one node.
    pub(super) total: BigUint,
    /// The most dice that a path keeps. It fits an `i64`.
    pub(super) most: u64,
    /// Whether every path is known to keep that many.
    pub(super) is_fixed: bool,
}

impl Edge {
    fn new(from: usize, to: usize, kept: u64, weight: usize) -> Edge {
        Edge {
            from,
            to,
            kept,
            counted: 0,
            weight,
        }
    }

    /// The edge that goes on from [`DONE`].
    fn done() -> Edge {
        Edge::new(DONE, DONE, 0, WeightList::ONE)
    }
}

impl Trellis {
    /// No layers so far.
    fn new(order: Order, total: BigUint, most: u64) -> Trellis {
        Trellis {
            order,
            layers: List::new(),
            edges: List::new(),
            weights: WeightList::new(),
            start: DONE,
            end: DONE,
            total,
            most,
            is_fixed: false,
        }
    }

    /// The one path that keeps no dice.
    fn empty(order: Order, faces: usize) -> Result<Trellis> {
        let mut empty = Trellis::new(order, 1u8.into(), 0);
        for _ in 0..faces {
            empty.edges.push(Edge::done())?;
            empty.close_layer(faces, 1)?;
        }
        Ok(empty)
    }

    /// Makes the edges since the last layer the next of `faces` layers.
    fn close_layer(&mut self, faces: usize, nodes_after: usize) -> Result<()> {
        let last = self.layers.last();
        self.layers.push(Layer {
            face: self.order.position(self.layers.len(), faces),
            nodes_before: last.map_or(self.start + 1, |last| last.nodes_after),
            nodes_after,
            edges: last.map_or(0, |last| last.edges.end)..self.edges.len(),
        })
    }

    /// Starts a layer with the edge from [`DONE`], if a path has come there.
    fn continue_done(&mut self) -> Result<()> {
        let reaches_done = |layer| self.edges(layer).iter().any(|edge| edge.to == DONE);
        if self.layers.last().map_or(self.start == DONE, reaches_done) {
            self.edges.push(Edge::done())?;
        }
        Ok(())
    }

    /// The same paths, with the faces in `order`.
    pub(super) fn in_order(mut self, order: Order) -> Result<Trellis> {
        if order != self.order {
            budget::spend(cost!(self.edges.len(), prices::LOOKUP))?;
            self.order = order;
            std::mem::swap(&mut self.start, &mut self.end);
            for edge in self.edges.iter_mut() {
                std::mem::swap(&mut edge.from, &mut edge.to);
            }
            self.layers.reverse();
            for layer in self.layers.iter_mut() {
                std::mem::swap(&mut layer.nodes_before, &mut layer.nodes_after);
                self.edges[layer.edges.clone()].sort_unstable_by_key(|edge| edge.from);
            }
        }
        Ok(self)
    }

    pub(super) fn edges(&self, layer: &Layer) -> &[Edge] {
        &self.edges[layer.edges.clone()]
    }

    /// The edges of a layer that leave `node`.
    pub(super) fn edges_from(&self, layer: &Layer, node: usize) -> &[Edge] {
        let edges = self.edges(layer);
        let later = &edges[edges.partition_point(|edge| edge.from < node)..];
        &later[..later.partition_point(|edge| edge.from == node)]
    }

    /// Positive, and without leading zeros.
    #[inline]
    pub(super) fn weight(&self, edge: &Edge) -> Weight<'_> {
        self.weights.at(edge.weight)
    }

    /// Refuses paths whose numbers of kept dice might not fit a `u32`.
    pub(super) fn check_counts(&self) -> Result<()> {
        if u32::try_from(self.most).is_err() {
            return Err(Error::too_large(format!(
                "too large: the pool keeps {} dice, and this query counts at most {}",
                self.most,
                u32::MAX
            )));
        }
        Ok(())
    }

    /// For each node before each layer, and after the last, the weight of the paths from it.
    pub(super) fn weights_ahead(&self) -> Result<List<Weights>> {
        let (width, mut ahead) = (width_of(&self.total), List::new());
        ahead.push(Weights::zeros(self.end + 1, width))?;
        ahead[0].add(self.end, Weight::ONE);
        for (done, layer) in self.layers.iter().rev().enumerate() {
            let mut before = Weights::zeros_within(layer.nodes_before as u64, width)?;
            for edge in self.edges(layer) {
                let weight = self.weight(edge);
                budget::spend(prices::ITEM + row_product_steps(weight.width(), width))?;
                before.add_product(edge.from, weight, ahead[done].at(edge.to));
            }
            ahead.push(before)?;
        }
        ahead.reverse();
        Ok(ahead)
    }

    /// Likewise the most dice that a path from it keeps, or `None` if none reaches the end.
    fn most_ahead(&self) -> Result<List<List<Option<u64>>>> {
        budget::spend(cost!(self.edges.len(), prices::ITEM))?;
        let mut ahead = List::new();
        ahead.push(List::filled(Some(0u64), self.end as u64 + 1)?)?;
        for (done, layer) in self.layers.iter().rev().enumerate() {
            budget::spend(prices::ALLOCATION)?;
            let mut before = List::filled(None, layer.nodes_before as u64)?;
            for edge in self.edges(layer) {
                let most = ahead[done][edge.to].map(|most| most + edge.kept);
                before[edge.from] = before[edge.from].max(most);
            }
            ahead.push(before)?;
        }
        ahead.reverse();
        Ok(ahead)
    }
}
