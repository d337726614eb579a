//! Solving a set of states that all reach each other, by removing them one at a time.
//!
//! Removing a state reroutes each move into it along its own moves. This is Gaussian elimination
//! on sparse integer rows, with no subtraction and so no pivoting. The state whose removal adds
//! the fewest moves goes first (Markowitz's rule), which keeps a corridor of n states at O(n).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::mem::take;

use num_bigint::BigUint;
use num_traits::One;

use crate::Result;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{gcd, width_of};

/// Where the chain goes next from some place, and how long it takes to get there.
///
/// Both are over [`Passage::total`]. A return to the same place is no exit: leaving out its
/// weight lowers the total, which sums the geometric series of such returns.
#[derive(Default)]
pub(crate) struct Passage {
    pub(crate) exits: BTreeMap<usize, BigUint>,
    pub(crate) steps: BigUint,
    held: Held,
}

impl Passage {
    pub(crate) fn new(exits: BTreeMap<usize, BigUint>, steps: BigUint) -> Result<Passage> {
        let held = Held::new(cost!(exits.len(), prices::big_bytes(width_of(&steps) + 9)))?;
        Ok(Passage { exits, steps, held })
    }

    pub(crate) fn total(&self) -> BigUint {
        self.exits.values().sum()
    }

    /// Replaces the exit to `removed` by the exits of `onward`. `own` is this passage's state.
    fn reroute(&mut self, own: Option<usize>, removed: usize, onward: &Passage) -> Result<()> {
        let width = width_of(&self.total()) + width_of(&onward.steps);
        let moves = self.exits.len() + onward.exits.len();
        budget::spend(cost!(moves, cost!(width, width, 2) + prices::FRACTION))?;
        budget::spend(prices::gcd(width))?;
        self.held.resize(cost!(moves, prices::big_bytes(width)))?;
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

/// The passage through the ascending `members`. `passages` has theirs, and then the one that
/// enters them, which is the only one never removed.
pub(crate) fn pass_through(members: &[usize], mut passages: Vec<Passage>) -> Result<Passage> {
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
            passage.reroute(members.get(source).copied(), members[member], &onward)?;
        }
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
    Ok(passages.pop().unwrap_or_default())
}
