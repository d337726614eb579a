//! The trellis of the dice as they are rolled.
//!
//! A node is the dice that have not shown any face so far: a count for each source. Once the kept
//! places are filled the other dice do not matter, so all such branches join in one edge to
//! [`DONE`]. That, and the merging of suffixes, can make one direction far cheaper to build than
//! the other.

use foldhash::HashMap;
use num_traits::Zero;

use super::suffix::{Suffixes, Unplaced};
use super::{DONE, Edge, Trellis};
use crate::Result;
use crate::kernel::WeightList;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Accumulator, Weight};
use crate::pool::numbering::Numbering;
use crate::pool::throw::Throw;
use crate::pool::{Kept, Order};

impl Trellis {
    /// The trellis in the cheapest of `orders`. `faces` is ascending and has every face of the
    /// throw. At least one die is kept, and all are if their number varies.
    pub(super) fn of_throw<T: Ord>(
        throw: &Throw<'_, T>,
        faces: &[&T],
        kept: &Kept,
        orders: [Order; 2],
    ) -> Result<Trellis> {
        let suffixes = cheaper_direction(throw, faces, kept, orders)?;
        let mut trellis = Trellis::new(suffixes.order, throw.total.clone(), kept.len());
        (trellis.start, trellis.is_fixed) = (DONE + 1, throw.varying_parts() == 0);
        let mut builder = Builder {
            suffixes: &suffixes,
            trellis,
            next: Nodes::new(&suffixes)?,
            rows: HashMap::default(),
            held: Held::default(),
            branches: List::new(),
            left: Vec::new(),
        };
        for (sizes, weight) in &throw.sizes {
            let groups = suffixes.start(sizes);
            let weight = builder.trellis.weights.push_big(weight)?;
            let finishes = Accumulator::from(&throw.total);
            builder.branch(&groups, builder.trellis.start, weight, finishes.weight())?;
        }
        loop {
            let nodes = std::mem::replace(&mut builder.next, Nodes::new(&suffixes)?);
            builder
                .trellis
                .close_layer(faces.len(), nodes.numbers.len())?;
            if builder.trellis.layers.len() == faces.len() {
                return Ok(builder.trellis);
            }
            builder.trellis.continue_done()?;
            let (before, _held) = nodes.numbers.into_values();
            for (from, groups) in before.iter().enumerate().skip(DONE + 1) {
                let finishes = nodes
                    .finishes
                    .at(if suffixes.drops_last() { from } else { DONE });
                builder.branch(groups, from, WeightList::ONE, finishes)?;
            }
        }
    }
}

/// The nodes between two layers.
struct Nodes {
    numbers: Numbering<Vec<Unplaced>>,
    /// For each, the weight of all ways to place its dice, if the last dice are dropped.
    finishes: WeightList,
}

impl Nodes {
    fn new(suffixes: &Suffixes) -> Result<Nodes> {
        let mut numbers = Numbering::new(cost!(suffixes.parts.len(), size_of::<Unplaced>()));
        numbers.number(Vec::new())?;
        Ok(Nodes {
            numbers,
            finishes: WeightList::new(),
        })
    }

    fn number(&mut self, suffixes: &Suffixes, groups: &[Unplaced]) -> Result<usize> {
        if let Some(number) = self.numbers.find(groups) {
            return Ok(number);
        }
        if suffixes.drops_last() {
            self.finishes.push_big(&suffixes.ways_to_finish(groups)?)?;
        }
        self.numbers.number(groups.to_vec())
    }
}

/// One way for the first groups of a node to show a face.
#[derive(Clone, Copy)]
struct Pick {
    shown: u64,
    weight: usize,
    /// The branch that this one extends, and the group that gives the other dice.
    parent: usize,
    group: usize,
}

struct Builder<'a> {
    suffixes: &'a Suffixes,
    trellis: Trellis,
    next: Nodes,
    /// Where the weights start for a class of face, so many dice and a range of them that show it.
    rows: HashMap<(usize, u64, u64, u64), usize>,
    held: Held,
    branches: List<Pick>,
    left: Vec<Unplaced>,
}

impl Builder<'_> {
    /// Adds the edges that leave one node, times `weight`.
    fn branch(
        &mut self,
        groups: &[Unplaced],
        from: usize,
        weight: usize,
        finishes: Weight<'_>,
    ) -> Result<()> {
        let (suffixes, kept) = (self.suffixes, &self.suffixes.kept);
        let placed = kept.dice() - groups.iter().map(|group| group.dice).sum::<u64>();
        // The branches that fill the open places are not listed: they weigh what the others leave.
        let mut listed = suffixes
            .drops_last()
            .then(|| Accumulator::zero(finishes.width()));
        let most = kept.reach() - placed - u64::from(listed.is_some());
        for whole in self.list_branches(groups, weight, most)?..self.branches.len() {
            budget::spend(prices::EDGE + cost!(groups.len() + kept.runs(), prices::ITEM))?;
            self.left.clear();
            self.left.extend_from_slice(groups);
            let mut index = whole;
            while index > 0 {
                let Pick {
                    shown,
                    parent,
                    group,
                    ..
                } = self.branches[index];
                self.left[group].dice -= shown - self.branches[parent].shown;
                index = parent;
            }
            suffixes.pass(self.trellis.layers.len(), &mut self.left);
            let to = self.next.number(suffixes, &self.left)?;
            let Pick { shown, weight, .. } = self.branches[whole];
            if let Some(listed) = &mut listed {
                let (ways, rest) = (self.trellis.weights.at(weight), self.next.finishes.at(to));
                budget::spend(prices::product(ways.width(), rest.width()))?;
                listed.add_product(ways, rest);
            }
            let kept = kept.among(placed..placed + shown);
            self.trellis.edges.push(Edge::new(from, to, kept, weight))?;
        }
        budget::spend(prices::EDGE)?;
        let filling = listed.map(|listed| finishes.to_big() - listed.to_big());
        if let Some(ways) = filling.filter(|ways| !ways.is_zero()) {
            let (kept, weight) = (
                kept.among(placed..kept.dice()),
                self.trellis.weights.push_big(&ways)?,
            );
            self.trellis
                .edges
                .push(Edge::new(from, DONE, kept, weight))?;
        }
        Ok(())
    }

    /// Lists every way for up to `most` dice to show the next face. Returns the first of the
    /// branches that have a count for every group.
    fn list_branches(&mut self, groups: &[Unplaced], weight: usize, most: u64) -> Result<usize> {
        self.branches.truncate(0);
        self.branches.push(Pick {
            shown: 0,
            weight,
            parent: 0,
            group: 0,
        })?;
        let mut first = 0;
        for (index, group) in groups.iter().enumerate() {
            let suffix = &self.suffixes.all[group.suffix];
            if suffix.layer != self.trellis.layers.len() {
                continue;
            }
            let (fewest, highest) = suffix.counts(group.dice, most).into_inner();
            let (key, weights) = (
                (suffix.class, group.dice, fewest, highest),
                &mut self.trellis.weights,
            );
            let row = *self.rows.entry(key).or_insert(weights.len());
            if fewest > highest {
                return Ok(self.branches.len());
            } else if row == weights.len() {
                self.held.grow(3 * size_of_val(&key) as u64)?;
                suffix.push_ways(group.dice, fewest..=highest, weights)?;
            }
            let end = self.branches.len();
            for parent in std::mem::replace(&mut first, end)..end {
                let Pick { shown, weight, .. } = self.branches[parent];
                for (dice, ways) in (fewest..=highest.min(most - shown)).zip(row..) {
                    budget::spend(prices::ITEM)?;
                    let (shown, weight) = (shown + dice, weights.product(weight, ways)?);
                    self.branches.push(Pick {
                        shown,
                        weight,
                        parent,
                        group: index,
                    })?;
                }
            }
        }
        Ok(first)
    }
}

fn cheaper_direction<T: Ord>(
    throw: &Throw<'_, T>,
    faces: &[&T],
    kept: &Kept,
    orders: [Order; 2],
) -> Result<Suffixes> {
    let suffixes = |order| Suffixes::new(&throw.parts, faces, kept, order);
    let cheaper = if throw.parts.len() == 1 {
        let [first, second] = orders.map(|order| kept.in_order(order).reach());
        suffixes(orders[usize::from(second < first)])?
    } else {
        let (first, second) = (suffixes(orders[0])?, suffixes(orders[1])?);
        let branches = |suffixes: &Suffixes| suffixes.branches(faces.len(), throw.varying_parts());
        let is_second_cheaper = branches(&second)? < branches(&first)?;
        if is_second_cheaper { second } else { first }
    };
    // Any number of the dice of one part may come before each of its inner faces, and any number
    // of the others may show it, for as long as places are sure to be open.
    for part in throw.parts.iter().filter(|part| !part.is_cards) {
        let open = cheaper.kept.reach().saturating_sub(kept.dice() - part.most);
        let fewest_edges = cost!(part.faces.len().saturating_sub(2), open, open) / 2;
        budget::check_steps(cost!(fewest_edges, prices::EDGE))?;
        budget::check_memory(cost!(fewest_edges, size_of::<Edge>()))?;
    }
    Ok(cheaper)
}
