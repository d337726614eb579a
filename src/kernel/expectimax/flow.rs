//! The odds of each leaf under best play: weights flow down from the root.

use std::array;

use super::estimate::TIED;
use super::ties::Picks;
use super::{Estimates, Expectimax, LANES, Leaves, PerLane, vectorized};
use crate::kernel::{Natural, with_natural};
use crate::num::{Weight, limbs, width_of};

/// The working space for finding best play.
pub(crate) struct BestPlay {
    picks: Picks,
    flow: Box<dyn AnyFlow + Send>,
}

/// Where best play ends, in each lane.
pub(crate) struct Endings {
    /// Leaves and their lanes.
    places: Vec<(u32, u32)>,
    weights: Numbers,
    /// What the near ties took.
    pub(crate) tie_steps: u64,
}

/// A few numbers that are not counted against the budget, so that threads can hand them over.
pub(crate) struct Numbers {
    limbs: Vec<u64>,
    width: usize,
}

/// Hides the type of the weights.
trait AnyFlow {
    fn run(
        &mut self,
        picks: &mut Picks,
        estimates: &Estimates<'_>,
        leaves: Leaves<'_>,
        lanes: usize,
    ) -> Endings;
}

struct FlowOf<N> {
    /// For each node, the weight that has reached it. All are zero between runs.
    reached: Vec<PerLane<N>>,
    /// The weight with which the root reaches the nodes of the first choices, in any lane.
    opening: Vec<(usize, N)>,
    /// For each node.
    factors: Vec<N>,
    /// For each die and face.
    weights: Vec<Vec<N>>,
}

impl BestPlay {
    pub(crate) fn new(graph: &Expectimax) -> BestPlay {
        BestPlay {
            picks: Picks::new(graph.nodes.len()),
            flow: with_natural!(graph.total.bits(), N => Box::new(FlowOf::<N>::new(graph))),
        }
    }

    /// Plays the first `lanes` lanes. No estimate of a leaf may be off by more than `error`.
    pub(crate) fn endings(
        &mut self,
        estimates: &mut Estimates<'_>,
        error: f64,
        leaves: Leaves<'_>,
        lanes: usize,
    ) -> Endings {
        self.picks.guess(estimates, error);
        self.flow.run(&mut self.picks, estimates, leaves, lanes)
    }
}

impl<N: Natural> FlowOf<N> {
    fn new(graph: &Expectimax) -> Self {
        let factor =
            |node: &super::TurnNode| N::from_weight(graph.factors.at(node.factor as usize));
        // A die that is never rolled may have weights that do not fit.
        let weight = |weight: Weight<'_>| N::from_big(&weight.to_big().min(graph.total.clone()));
        let weights = graph
            .dice
            .iter()
            .map(|die| die.weights.iter().map(weight).collect());
        let weights: Vec<Vec<N>> = weights.collect();
        let mut opening = vec![N::zero(); graph.nodes.len()];
        opening[graph.nodes.len() - 1] = N::one();
        for &node in graph.nodes[graph.last_choice + 1..].iter().rev() {
            let own = opening.pop().unwrap_or_else(N::zero);
            let faces = node.die.iter().flat_map(|&die| &weights[die as usize]);
            for (&child, face) in graph.children_of(node).iter().zip(faces) {
                opening[child as usize].add_product(&own, face);
            }
        }
        FlowOf {
            reached: vec![PerLane(zeros()); opening.len()],
            opening: opening
                .into_iter()
                .enumerate()
                .filter(|(_, weight)| !weight.is_zero())
                .collect(),
            factors: graph.nodes.iter().map(factor).collect(),
            weights,
        }
    }

    /// Passes on the weight of every node but the leaves.
    #[inline(always)]
    fn descend(&mut self, picks: &mut Picks, estimates: &Estimates<'_>, leaves: Leaves<'_>) {
        let graph = estimates.graph;
        for index in (graph.leaves..self.reached.len()).rev() {
            let (earlier, later) = self.reached.split_at_mut(index);
            let (node, own) = (graph.nodes[index], &mut later[0].0);
            if are_zero(own) {
                continue;
            }
            let children = graph.children_of(node);
            if let Some(die) = node.die {
                for (&child, face) in children.iter().zip(&self.weights[die as usize]) {
                    add_multiple(&mut earlier[child as usize].0, own, face);
                }
            } else if let Some(place) = picks.agreed(index) {
                let pick = children[place as usize] as usize;
                add_multiple(&mut earlier[pick].0, own, &self.factors[pick]);
            } else {
                for (lane, weight) in own.iter().enumerate() {
                    let place = match picks.picks[index].0[lane] {
                        TIED if weight.is_zero() => continue,
                        TIED => picks.settle(index, lane, estimates, leaves),
                        place => place,
                    };
                    let pick = children[place as usize] as usize;
                    earlier[pick].0[lane].add_product(weight, &self.factors[pick]);
                }
            }
            *own = zeros();
        }
    }
}

impl<N: Natural> AnyFlow for FlowOf<N> {
    fn run(
        &mut self,
        picks: &mut Picks,
        estimates: &Estimates<'_>,
        leaves: Leaves<'_>,
        lanes: usize,
    ) -> Endings {
        let graph = estimates.graph;
        for (node, weight) in &self.opening {
            self.reached[*node].0[..lanes].fill(weight.clone());
        }
        vectorized(
            #[inline(always)]
            || self.descend(picks, estimates, leaves),
        );
        let (most, width) = (graph.leaves * lanes, width_of(&graph.total));
        let (mut places, mut limbs) = (vec![(0, 0); most], vec![0; most * width]);
        let mut len = 0;
        for (leaf, PerLane(weights)) in (0..).zip(&mut self.reached[..graph.leaves]) {
            if are_zero(weights) {
                continue;
            }
            // A zero is written over by the next weight, which is quicker than a branch.
            for (lane, weight) in (0..).zip(&weights[..lanes]) {
                weight.write_limbs(&mut limbs[len * width..][..width]);
                places[len] = (leaf, lane);
                len += usize::from(!weight.is_zero());
            }
            *weights = zeros();
        }
        places.truncate(len);
        Endings {
            places,
            weights: Numbers { limbs, width },
            tie_steps: picks.steps(leaves.width),
        }
    }
}

#[inline(always)]
fn add_multiple<N: Natural>(sums: &mut [N; LANES], weights: &[N; LANES], factor: &N) {
    if factor.is_one() {
        for lane in 0..LANES {
            sums[lane] += &weights[lane];
        }
    } else {
        for lane in 0..LANES {
            sums[lane].add_product(&weights[lane], factor);
        }
    }
}

#[inline(always)]
fn are_zero<N: Natural>(weights: &[N; LANES]) -> bool {
    weights
        .iter()
        .fold(true, |all, weight| all & weight.is_zero())
}

#[inline(always)]
fn zeros<N: Natural>() -> [N; LANES] {
    array::from_fn(|_| N::zero())
}

impl Endings {
    /// Each leaf that is reached, with its lane and its weight out of the graph's total.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, usize, Weight<'_>)> {
        let places = self.places.iter().enumerate();
        places.map(|(index, &(leaf, lane))| (leaf as usize, lane as usize, self.weights.at(index)))
    }

    /// The exact value of the root in each lane, times the graph's total.
    #[inline]
    pub(crate) fn values(&self, leaves: Leaves<'_>) -> Numbers {
        let (width, count_width) = (leaves.width, self.weights.width + 2);
        let (mut sums, mut counts) = (vec![0; LANES * width], vec![0; LANES * count_width]);
        let mut add = |lane: usize, rest: Weight<'_>, weight: &[u64]| match *weight {
            [word] => limbs::add_multiple(&mut sums[lane * width..][..width], rest.limbs(), word),
            _ => limbs::add_product(&mut sums[lane * width..][..width], rest.limbs(), weight),
        };
        // Neighbouring leaves often share their rest, so short weights are added up first.
        let mut waiting = [(Weight::ZERO, 0u64); LANES];
        for (leaf, lane, weight) in self.iter() {
            let (rest, count) = (leaves.parts)(leaf, lane);
            let count = [count as u64, (count >> 64) as u64];
            let counted = &mut counts[lane * count_width..][..count_width];
            let [word] = *weight.limbs() else {
                add(lane, rest, weight.limbs());
                limbs::add_product(counted, &count, weight.limbs());
                continue;
            };
            limbs::add_multiple(&mut counted[..3], &count, word);
            let (shared, sum) = &mut waiting[lane];
            if !std::ptr::eq(shared.limbs(), rest.limbs()) {
                add(
                    lane,
                    std::mem::replace(shared, rest),
                    &[std::mem::take(sum)],
                );
            }
            *sum += word;
        }
        for (lane, (rest, sum)) in waiting.into_iter().enumerate() {
            add(lane, rest, &[sum]);
        }
        for (sum, count) in sums.chunks_mut(width).zip(counts.chunks(count_width)) {
            limbs::add_product(sum, count, leaves.unit.limbs());
        }
        Numbers { limbs: sums, width }
    }
}

impl Numbers {
    pub(crate) fn at(&self, index: usize) -> Weight<'_> {
        Weight::from_limbs(&self.limbs[index * self.width..][..self.width])
    }

    /// A number divided by `denominator`, within three times `EPSILON` of itself, or underflowed.
    pub(crate) fn ratio(&self, index: usize, denominator: Weight<'_>) -> f64 {
        const LIMB: f64 = (1u128 << 64) as f64;
        let [(numer, above), (denom, below)] = [self.at(index), denominator].map(|number| {
            let limbs = number.trimmed().limbs();
            let leading = limbs.iter().rev().take(2).rev();
            (
                leading.fold(0.0, |low, &limb| low / LIMB + limb as f64),
                limbs.len(),
            )
        });
        let shifted = (below..above).fold(numer / denom, |ratio, _| ratio * LIMB);
        (above..below).fold(shifted, |ratio, _| ratio / LIMB)
    }
}
