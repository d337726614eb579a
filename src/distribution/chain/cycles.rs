//! Solving a set of states that all reach each other, by removing them one at a time.
//!
//! Removing a state reroutes each move into it along its own moves. This is Gaussian elimination
//! on sparse integer rows, with no subtraction and so no pivoting. The state whose removal adds
//! the fewest moves goes first (Markowitz's rule), which keeps a corridor of n states at O(n).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::mem::take;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::graph::Moves;
use crate::Result;
use crate::limits::{budget, cost, manual, prices};
use crate::num::{gcd, limbs, width_of};

const STEPS_PER_MOVE: u64 = 200;
const BYTES_PER_MOVE: u64 = 128;

/// Where the chain goes next from some place, and how long it takes to get there.
///
/// Both are over [`Passage::total`]. A return to the same place is no exit: leaving out its
/// weight lowers the total, which sums the geometric series of such returns.
#[derive(Default)]
pub(super) struct Passage {
    pub(super) exits: BTreeMap<usize, BigUint>,
    pub(super) steps: BigUint,
}

impl Passage {
    pub(super) fn from_state(state: usize, moves: &Moves) -> Passage {
        let exits = moves.iter().filter(|&(target, _)| target != state);
        Passage {
            exits: exits
                .map(|(target, weight)| (target, limbs::to_big(weight)))
                .collect(),
            steps: moves.total().clone(),
        }
    }

    pub(super) fn total(&self) -> BigUint {
        self.exits.values().sum()
    }

    fn bytes(&self) -> u64 {
        self.exits
            .values()
            .map(|weight| weight.bits() / 8 + BYTES_PER_MOVE)
            .sum()
    }

    fn width(&self) -> usize {
        self.exits
            .values()
            .chain([&self.steps])
            .map(width_of)
            .max()
            .unwrap_or(1)
    }

    /// Replaces the exit to `removed` by the exits of `onward`. `own` is this passage's state.
    fn reroute(&mut self, own: Option<usize>, removed: usize, onward: &Passage) -> Result<()> {
        let width = self.width() + onward.width();
        let per_move = cost!(width, width, 2).saturating_add(STEPS_PER_MOVE);
        budget::spend(
            cost!(self.exits.len() + onward.exits.len(), per_move)
                .saturating_add(prices::gcd(width)),
        )?;
        budget::check_memory(cost!(self.exits.len() + onward.exits.len(), width, 8))?;
        let (into, total) = (
            self.exits.remove(&removed).unwrap_or_default(),
            onward.total(),
        );
        let common = gcd(&into, &total);
        let (into, total) = (into / &common, total / &common);
        self.numbers().for_each(|number| *number *= &total);
        self.steps += &onward.steps * &into;
        for (&target, weight) in onward.exits.iter().filter(|exit| Some(*exit.0) != own) {
            *self.exits.entry(target).or_default() += weight * &into;
        }
        self.reduce();
        Ok(())
    }

    fn reduce(&mut self) {
        let mut common = BigUint::ZERO;
        for number in self.numbers() {
            common = gcd(&common, number);
            if common.is_one() {
                return;
            }
        }
        self.numbers().for_each(|number| *number /= &common);
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut BigUint> {
        self.exits.values_mut().chain([&mut self.steps])
    }
}

/// The passage through the ascending `members`, entered in proportion to `entries`.
pub(super) fn pass_through(
    members: &[usize],
    moves: &[&Moves],
    entries: Vec<BigUint>,
) -> Result<Passage> {
    // The entry is one more passage, after the members' own, and the only one never removed.
    let entry = Passage {
        exits: members
            .iter()
            .copied()
            .zip(entries)
            .filter(|(_, weight)| !weight.is_zero())
            .collect(),
        steps: BigUint::ZERO,
    };
    let mut passages = Vec::with_capacity(members.len() + 1);
    let own = members
        .iter()
        .zip(moves)
        .map(|(&state, out)| Passage::from_state(state, out));
    for passage in own.chain([entry]) {
        manual::hold(passage.bytes())?;
        passages.push(passage);
    }
    let inside = |passage: &Passage| -> Vec<usize> {
        passage
            .exits
            .keys()
            .filter_map(|state| members.binary_search(state).ok())
            .collect()
    };
    let mut sources = vec![BTreeSet::new(); members.len()];
    for (source, passage) in passages.iter().enumerate() {
        for target in inside(passage) {
            sources[target].insert(source);
        }
    }

    let fill = |member: usize, sources: &[BTreeSet<usize>], passages: &[Passage]| {
        Reverse((
            cost!(sources[member].len(), passages[member].exits.len()),
            member,
        ))
    };
    let mut queue: BinaryHeap<_> = (0..members.len())
        .map(|member| fill(member, &sources, &passages))
        .collect();
    while let Some(queued @ Reverse((_, member))) = queue.pop() {
        // A member is queued again whenever its fill changes, so other entries are out of date.
        if passages[member].exits.is_empty() || queued != fill(member, &sources, &passages) {
            continue;
        }
        let (onward, into) = (take(&mut passages[member]), take(&mut sources[member]));
        let targets = inside(&onward);
        for &source in &into {
            let passage = &mut passages[source];
            manual::release(passage.bytes());
            passage.reroute(members.get(source).copied(), members[member], &onward)?;
            manual::hold(passage.bytes())?;
        }
        manual::release(onward.bytes());
        for &target in &targets {
            sources[target].remove(&member);
            sources[target].extend(into.iter().filter(|&&source| source != target));
        }
        let changed = into
            .into_iter()
            .chain(targets)
            .filter(|&index| index < members.len());
        queue.extend(changed.map(|index| fill(index, &sources, &passages)));
    }
    let passage = passages.pop().unwrap_or_default();
    manual::release(passage.bytes());
    Ok(passage)
}
