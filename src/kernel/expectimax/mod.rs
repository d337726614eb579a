//! One acyclic graph of choices and dice, solved exactly for many sets of values on its leaves.
//!
//! Fixed point estimates every node, for [`LANES`] sets at once. Where one option leads by more than
//! the estimates can be wrong, it is the best; exact values settle the other choices.
//! Whole weights then flow from the root along the best choices, and give the odds of each leaf.

mod estimate;
mod flow;
mod ties;

use num_bigint::BigUint;

use super::{Group, Weights};
use crate::limits::{List, cost, prices, total_cost};
use crate::num::{Weight, width_of};
use crate::{Error, Fraction, Result};

pub(crate) use estimate::Estimates;
pub(crate) use flow::{BestPlay, Endings};

/// The sets of values that are solved together.
pub(crate) const LANES: usize = 16;

/// A value for each lane, starting on a cache line so that no vector straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PerLane<V>([V; LANES]);

/// The graph. Its leaves are numbered first, every node comes after its children, and the last
/// is the root.
///
/// A node's exact value is an integer over a denominator of its own, which is 1 for a leaf. A die
/// multiplies the denominator of its children by its total weight. The options of a choice are
/// brought to one denominator by their *factors*.
#[derive(Clone)]
pub(crate) struct Expectimax {
    leaves: usize,
    last_choice: usize,
    nodes: List<TurnNode>,
    children: List<u32>,
    dice: Vec<Throw>,
    factors: Weights,
    /// The denominator of the root.
    total: BigUint,
}

#[derive(Clone, Copy)]
struct TurnNode {
    start: u32,
    end: u32,
    /// `None` for a choice or a leaf.
    die: Option<u32>,
    factor: u32,
}

#[derive(Clone)]
struct Throw {
    weights: Weights,
    chances: Vec<f64>,
    is_fair: bool,
}

/// The exact value of each leaf in each lane is `rest + count * unit`.
#[derive(Clone, Copy)]
pub(crate) struct Leaves<'a> {
    /// `(rest, count)`, from a leaf and a lane.
    pub(crate) parts: &'a dyn Fn(usize, usize) -> (Weight<'a>, u128),
    pub(crate) unit: Weight<'a>,
    /// Words that hold any leaf's value times the root's denominator.
    pub(crate) width: usize,
}

impl Expectimax {
    /// A graph of only its leaves, whose factor is the first.
    pub(crate) fn new(
        leaves: usize,
        dice: &[Group],
        factors: Weights,
        total: BigUint,
    ) -> Result<Self> {
        let roll = |die: &Group| {
            let chance = |weight: Weight<'_>| Fraction::reduced(weight.to_big(), die.total.clone());
            Throw {
                chances: die
                    .weights
                    .iter()
                    .map(|weight| chance(weight).to_f64())
                    .collect(),
                is_fair: die.is_fair(),
                weights: die.weights.clone(),
            }
        };
        let leaf = TurnNode {
            start: 0,
            end: 0,
            die: None,
            factor: 0,
        };
        Ok(Expectimax {
            leaves,
            last_choice: 0,
            nodes: List::filled(leaf, leaves as u64)?,
            children: List::new(),
            dice: dice.iter().map(roll).collect(),
            factors,
            total,
        })
    }

    /// Adds a node and gives its number: the roll of a die, with a child for each face, or else a
    /// choice, in which the first of equal options wins.
    pub(crate) fn push(
        &mut self,
        die: Option<usize>,
        children: impl IntoIterator<Item = u32>,
        factor: usize,
    ) -> Result<u32> {
        let start = self.children.len() as u32;
        for child in children {
            self.children.push(child)?;
        }
        let Ok(end) = i32::try_from(self.children.len()) else {
            return Err(Error::too_large("too large: a turn has under 2^31 options"));
        };
        if die.is_none() {
            self.last_choice = self.nodes.len();
        }
        let (end, die, factor) = (end as u32, die.map(|die| die as u32), factor as u32);
        self.nodes.push(TurnNode {
            start,
            end,
            die,
            factor,
        })?;
        Ok(self.nodes.len() as u32 - 1)
    }

    /// The children of the node that was pushed at `index`, counting from 0.
    pub(crate) fn options(&self, index: usize) -> &[u32] {
        self.children_of(self.nodes[self.leaves + index])
    }

    /// What the weights of the leaves add up to.
    pub(crate) fn total(&self) -> &BigUint {
        &self.total
    }

    /// The steps of finding best play in all lanes, with no near ties.
    pub(crate) fn steps(&self) -> u64 {
        let flow = prices::natural_steps(width_of(&self.total));
        total_cost([
            self.children.len() as u64,
            cost!(self.nodes.len(), LANES, flow - 1),
        ])
    }

    /// The memory of [`Estimates`] and [`BestPlay`] on values of `width`, if every choice is a tie.
    pub(crate) fn bytes(&self, width: usize) -> u64 {
        let weight = prices::natural_bytes(width_of(&self.total));
        cost!(
            self.nodes.len(),
            LANES,
            total_cost([32, weight, cost!(width, 16)])
        )
    }

    /// The most dice that are rolled between a choice and a leaf.
    fn most_rolls(&self) -> u32 {
        let mut rolls: Vec<u32> = Vec::with_capacity(self.last_choice + 1);
        for &node in &self.nodes[..=self.last_choice] {
            let below = self
                .children_of(node)
                .iter()
                .map(|&child| rolls[child as usize]);
            rolls.push(below.max().unwrap_or(0) + u32::from(node.die.is_some()));
        }
        rolls.into_iter().fold(0, u32::max)
    }

    #[inline(always)]
    fn children_of(&self, node: TurnNode) -> &[u32] {
        &self.children[node.start as usize..node.end as usize]
    }
}

/// Runs `work`, compiled for this processor's vectors if it is `#[inline(always)]` throughout.
#[inline(always)]
fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{Level, Simd};
        let level = Level::new();
        if let Some(avx512) = level.as_avx512() {
            return avx512.vectorize(work);
        }
        if let Some(avx2) = level.as_avx2() {
            return avx2.vectorize(work);
        }
    }
    work()
}

/// The places of the bits that are set.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
