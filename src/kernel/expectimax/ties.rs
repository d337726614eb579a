//! Settling near ties, by the exact values of just the nodes that they depend on.

use super::estimate::TIED;
use super::{Estimates, Expectimax, LANES, Leaves, PerLane, Throw};
use crate::limits::{cost, prices};
use crate::num::limbs;

const UNKNOWN: u32 = u32::MAX;

/// The pick of every choice, and the exact values that have been needed so far.
pub(super) struct Picks {
    /// The place of the best option.
    pub(super) picks: Vec<PerLane<u32>>,
    /// By node and then by lane: the numbers of its value and of that times its factor.
    known: Vec<[[u32; 2]; LANES]>,
    touched: Vec<usize>,
    numbers: Vec<u64>,
    count: u32,
    waiting: Vec<u32>,
    /// The children that decide the value of the node in hand, with their places.
    needed: Vec<(u32, u32)>,
    /// Sums and products made, each of one number by a short one.
    operations: u64,
}

impl Picks {
    pub(super) fn new(nodes: usize) -> Picks {
        Picks {
            picks: vec![PerLane([TIED; LANES]); nodes],
            known: vec![[[UNKNOWN; 2]; LANES]; nodes],
            touched: Vec::new(),
            numbers: Vec::new(),
            count: 0,
            waiting: Vec::new(),
            needed: Vec::new(),
            operations: 0,
        }
    }

    /// Starts on new leaves, with the picks that their estimates prove.
    pub(super) fn guess(&mut self, estimates: &mut Estimates<'_>, error: f64) {
        for node in self.touched.drain(..) {
            self.known[node] = [[UNKNOWN; 2]; LANES];
        }
        self.numbers.clear();
        (self.count, self.operations) = (0, 0);
        estimates.pick(error, &mut self.picks);
    }

    /// The pick of a choice, if it is the same in every lane, as it often is.
    #[inline(always)]
    pub(super) fn agreed(&self, choice: usize) -> Option<u32> {
        let places = &self.picks[choice].0;
        (places[0] != TIED && places[1..] == places[..LANES - 1]).then_some(places[0])
    }

    /// The work on ties since the last guess.
    pub(super) fn steps(&self, width: usize) -> u64 {
        cost!(self.operations, prices::product(width, 1) + 2)
    }

    /// The place of the first of the best options of a tied choice.
    pub(super) fn settle(
        &mut self,
        choice: usize,
        lane: usize,
        estimates: &Estimates<'_>,
        leaves: Leaves<'_>,
    ) -> u32 {
        let graph = estimates.graph;
        self.waiting.push(choice as u32);
        while let Some(&top) = self.waiting.last() {
            let (index, height) = (top as usize, self.waiting.len());
            if self.known[index][lane][0] != UNKNOWN {
                self.waiting.pop();
                continue;
            }
            let (node, pick) = (graph.nodes[index], self.picks[index].0[lane]);
            let children = (0..).zip(graph.children_of(node).iter().copied());
            self.needed.clear();
            match node.die {
                Some(_) => self.needed.extend(children),
                None if pick != TIED => self
                    .needed
                    .push((pick, graph.children_of(node)[pick as usize])),
                None => estimates.contenders(index, lane, &mut self.needed),
            }
            for &(_, child) in &self.needed {
                if self.known[child as usize][lane][0] == UNKNOWN {
                    self.waiting.push(child);
                }
            }
            if self.waiting.len() > height {
                continue;
            }
            let value = match node.die {
                _ if index < graph.leaves => self.leaf(index, lane, leaves),
                Some(die) => self.sum(&graph.dice[die as usize], lane, leaves.width),
                None => {
                    let (pick, value) = self.best(graph, lane, leaves.width);
                    self.picks[index].0[lane] = pick;
                    value
                }
            };
            self.known[index][lane][0] = value;
            self.touched.push(index);
            self.waiting.pop();
        }
        self.picks[choice].0[lane]
    }

    /// The weighted sum of the needed nodes, which are the faces of `die`.
    fn sum(&mut self, die: &Throw, lane: usize, width: usize) -> u32 {
        let sum = self.push_zero(width);
        for face in 0..self.needed.len() {
            let value = self.known[self.needed[face].1 as usize][lane][0];
            self.add_product(value, die.weights.row(face), width);
        }
        sum
    }

    /// The place of the first of the best of the needed options, and its value as an option.
    fn best(&mut self, graph: &Expectimax, lane: usize, width: usize) -> (u32, u32) {
        let mut best = (TIED, UNKNOWN);
        for index in 0..self.needed.len() {
            let (place, option) = self.needed[index];
            let [value, mut scaled] = self.known[option as usize][lane];
            if scaled == UNKNOWN {
                scaled = match graph.nodes[option as usize].factor {
                    0 => value,
                    factor => {
                        let product = self.push_zero(width);
                        self.add_product(value, graph.factors.row(factor as usize), width);
                        product
                    }
                };
                self.known[option as usize][lane][1] = scaled;
            }
            self.operations += 1;
            let digits = |number: u32| {
                self.numbers[number as usize * width..][..width]
                    .iter()
                    .rev()
            };
            if best.0 == TIED || scaled != best.1 && digits(scaled).gt(digits(best.1)) {
                best = (place, scaled);
            }
        }
        best
    }

    fn leaf(&mut self, leaf: usize, lane: usize, leaves: Leaves<'_>) -> u32 {
        let ((rest, count), number) = ((leaves.parts)(leaf, lane), self.push_zero(leaves.width));
        let value = &mut self.numbers[number as usize * leaves.width..];
        limbs::add(value, rest.limbs());
        limbs::add_product(
            value,
            leaves.unit.limbs(),
            &[count as u64, (count >> 64) as u64],
        );
        self.operations += 2;
        number
    }

    fn push_zero(&mut self, width: usize) -> u32 {
        self.numbers.resize(self.numbers.len() + width, 0);
        self.count += 1;
        self.count - 1
    }

    /// Adds a multiple of an earlier number to the last one.
    #[inline(always)]
    fn add_product(&mut self, number: u32, factor: &[u64], width: usize) {
        let last = self.numbers.len() - width;
        let (earlier, sum) = self.numbers.split_at_mut(last);
        let term = &earlier[number as usize * width..][..width];
        match *factor {
            [1] => limbs::add(sum, term),
            [word] => limbs::add_multiple(sum, term, word),
            _ => limbs::add_product(sum, term, factor),
        }
        self.operations += factor.len() as u64;
    }
}
