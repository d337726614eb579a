//! The rolls of a pool, as the paths through a trellis with one layer of edges for each face.
//!
//! A node is the dice that have not shown any face so far. An edge says how many kept dice show
//! the layer's face, and the product of the weights along a path is the weight of its rolls.
//!
//! Once the kept places are filled the other dice do not matter, so all such branches join in one
//! edge to the node [`DONE`]. That, and the merging of suffixes, can make one direction far cheaper
//! to build than the other. A product is the same read from either end, so the trellis is built in
//! the cheaper direction and turned round if a rule needs the other.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::numbering::Numbering;
use super::suffix::{Group, Suffixes};
use super::walk::row_product_steps;
use super::{Kept, Order, Pool};
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{Accumulator, Weight, power_bits, width_for, width_of};
use crate::{Distribution, Result};

/// In the direction of building, the node of every layer from which no more dice are kept.
pub(super) const DONE: usize = 0;

pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    /// The kept dice that show the layer's face.
    pub(super) kept: u64,
    weight: Accumulator,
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
    /// The memory of the edges' weights.
    held: Held,
    /// The node before the first layer at which all paths start.
    pub(super) start: usize,
    /// The node after the last layer at which they end.
    pub(super) end: usize,
    /// The weight of all paths. It bounds the weight of any set of parts of paths at one node.
    pub(super) total: BigUint,
}

impl Trellis {
    /// The trellis in its cheaper direction. `faces` is ascending and has every face of the pool.
    pub(super) fn new<T: Ord + Clone>(
        pool: &Pool<T>,
        faces: &[&T],
        kept: &Kept,
    ) -> Result<Trellis> {
        let total = total_weight(pool, kept)?;
        let suffixes = cheaper_direction(pool, faces, kept)?;
        budget::check_steps(cost!(fewest_edges(pool, &suffixes.kept), prices::EDGE))?;
        let new_nodes = || {
            let mut nodes = Numbering::new(size_of_val(&suffixes.start[..]) as u64);
            nodes.number(Vec::new()).map(|_| nodes)
        };
        let mut nodes = new_nodes()?;
        let mut trellis = Trellis {
            order: suffixes.order,
            layers: List::new(),
            edges: List::new(),
            held: Held::default(),
            start: match kept.len() {
                0 => DONE,
                _ => nodes.number(suffixes.start.clone())?,
            },
            end: DONE,
            total,
        };
        let mut is_done_reached = trellis.start == DONE;
        for layer in 0..faces.len() {
            let first_edge = trellis.edges.len();
            if is_done_reached {
                trellis.push_edge(DONE, DONE, 0, &BigUint::one())?;
            }
            let (before, _held) = std::mem::replace(&mut nodes, new_nodes()?).into_values();
            for (from, groups) in before.iter().enumerate().skip(1) {
                trellis.branch(&suffixes, layer, (groups, from), &mut nodes)?;
            }
            is_done_reached = trellis.edges[first_edge..]
                .iter()
                .any(|edge| edge.to == DONE);
            trellis.layers.push(Layer {
                face: trellis.order.position(layer, faces.len()),
                nodes_before: before.len(),
                nodes_after: nodes.len(),
                edges: first_edge..trellis.edges.len(),
            })?;
        }
        Ok(trellis)
    }

    /// The same paths, with the faces in `order`.
    pub(super) fn in_order(mut self, order: Order) -> Trellis {
        if order != self.order {
            self.order = order;
            std::mem::swap(&mut self.start, &mut self.end);
            for edge in self.edges.iter_mut() {
                std::mem::swap(&mut edge.from, &mut edge.to);
            }
            self.layers.reverse();
            for layer in self.layers.iter_mut() {
                std::mem::swap(&mut layer.nodes_before, &mut layer.nodes_after);
                self.edges[layer.edges.clone()].sort_by_key(|edge| edge.from);
            }
        }
        self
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
    pub(super) fn weight<'a>(&self, edge: &'a Edge) -> Weight<'a> {
        edge.weight.weight()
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
                budget::spend(row_product_steps(weight.width(), width))?;
                before.add_product(edge.from, weight, ahead[done].at(edge.to));
            }
            ahead.push(before)?;
        }
        ahead.reverse();
        Ok(ahead)
    }

    /// Adds the edges that leave one node.
    fn branch(
        &mut self,
        suffixes: &Suffixes,
        layer: usize,
        (groups, from): (&[Group], usize),
        next: &mut Numbering<Vec<Group>>,
    ) -> Result<()> {
        budget::spend(prices::EDGE)?;
        let kept = &suffixes.kept;
        let unplaced: u64 = groups.iter().map(|group| group.dice).sum();
        let placed = kept.dice() - unplaced;
        let open_places = kept.reach() - placed;
        // The branches that fill the open places are not listed: they weigh what the others leave.
        let mut filling = None;
        if open_places < unplaced {
            filling = Some(suffixes.ways_to_finish(groups)?);
        }
        let most = open_places - u64::from(filling.is_some());
        let (branches, _held) = branches(suffixes, layer, groups, most)?;
        for Branch { shown, taken, ways } in branches {
            let lists = cost!(groups.len() + kept.runs() + width_of(&ways), 8);
            budget::spend(prices::ALLOCATION + lists)?;
            let mut left = groups.to_vec();
            for (group, dice) in taken {
                left[group].dice -= dice;
            }
            suffixes.pass(layer, &mut left);
            if let Some(filling) = &mut filling {
                let finishes = suffixes.ways_to_finish(&left)?;
                budget::spend(cost!(width_of(&ways) + 4, width_of(&finishes) + 4))?;
                *filling -= finishes * &ways;
            }
            let kept = kept.among(placed..placed + shown);
            self.push_edge(from, next.number(left)?, kept, &ways)?;
        }
        if let Some(ways) = filling.filter(|ways| !ways.is_zero()) {
            self.push_edge(from, DONE, kept.among(placed..kept.dice()), &ways)?;
        }
        Ok(())
    }

    fn push_edge(&mut self, from: usize, to: usize, kept: u64, weight: &BigUint) -> Result<()> {
        self.held.grow(cost!(width_of(weight) + 2, 8))?;
        let weight = weight.into();
        self.edges.push(Edge {
            from,
            to,
            kept,
            weight,
        })
    }
}

/// One way for the dice of a node to show a face.
struct Branch {
    shown: u64,
    /// The groups that give dice, by their index in the node, and how many each gives.
    taken: Vec<(usize, u64)>,
    ways: BigUint,
}

/// Every way for up to `most` dice to show the face of `layer`.
fn branches(
    suffixes: &Suffixes,
    layer: usize,
    groups: &[Group],
    most: u64,
) -> Result<(Vec<Branch>, Held)> {
    let mut held = Held::default();
    let mut branches = vec![Branch {
        shown: 0,
        taken: Vec::new(),
        ways: BigUint::one(),
    }];
    for (index, group) in groups.iter().enumerate() {
        let suffix = &suffixes.all[group.suffix];
        if suffix.layer != layer {
            continue;
        }
        let choices = suffix.ways_to_show(group.dice, most)?;
        let (mut longer, mut claim) = (Vec::with_capacity(choices.len()), Held::default());
        for branch in &branches {
            let fits = |choice: &&(u64, _)| branch.shown + choice.0 <= most;
            for (dice, ways) in choices.iter().take_while(fits) {
                let (a, b) = (width_of(&branch.ways), width_of(ways));
                claim.grow(cost!(a + b + 2 * branch.taken.len() + 24, 8))?;
                budget::spend(cost!(a + 7, b + 7) + 2 * branch.taken.len() as u64)?;
                let given = (*dice > 0).then_some((index, *dice));
                longer.push(Branch {
                    shown: branch.shown + dice,
                    taken: branch.taken.iter().copied().chain(given).collect(),
                    ways: &branch.ways * ways,
                });
            }
        }
        (branches, held) = (longer, claim);
    }
    Ok((branches, held))
}

/// The weight of all rolls. It is 1 if no die is kept, as the trellis is then a single path.
fn total_weight<T: Ord + Clone>(pool: &Pool<T>, kept: &Kept) -> Result<BigUint> {
    let mut total = BigUint::one();
    if kept.len() == 0 {
        return Ok(total);
    }
    let bits = pool
        .rolled()
        .filter_map(|batch| Some(power_bits(batch.die()?.total(), batch.count) - 1));
    Distribution::<()>::check_size(1, width_for(total_cost(bits)))?;
    for batch in pool.rolled() {
        let ways = batch.ways()?;
        budget::spend(cost!(width_of(&total) + 12, width_of(&ways) + 12))?;
        total *= ways;
    }
    budget::check_steps(prices::gcd(width_of(&total)))?;
    Ok(total)
}

fn cheaper_direction<T: Ord + Clone>(
    pool: &Pool<T>,
    faces: &[&T],
    kept: &Kept,
) -> Result<Suffixes> {
    let suffixes = |order| Suffixes::new(pool, faces, kept, order);
    if pool.rolled().count() <= 1 {
        let orders = [Order::Ascending, Order::Descending];
        let [up, down] = orders.map(|order| kept.in_order(order).reach());
        return suffixes(orders[usize::from(down < up)]);
    }
    let up = suffixes(Order::Ascending)?;
    let down = suffixes(Order::Descending)?;
    let is_down_cheaper = down.branches(faces.len())? < up.branches(faces.len())?;
    Ok(if is_down_cheaper { down } else { up })
}

/// A lower bound on the edges, for `kept` in the direction of building.
///
/// Any number of the dice of one kind may come before each of its inner faces, and any number of
/// the others may show it, for as long as places are sure to be open.
fn fewest_edges<T: Ord + Clone>(pool: &Pool<T>, kept: &Kept) -> u64 {
    let dice = pool.rolled().filter(|batch| batch.die().is_some());
    let bounds = dice.map(|batch| {
        let open = kept.reach().saturating_sub(kept.dice() - batch.count);
        cost!(batch.faces().len().saturating_sub(2), open, open) / 2
    });
    bounds.max().unwrap_or(0)
}
