//! The ways for the opponents all to differ and be at most a number.
//!
//! Opponents with no outcome in common cannot match, so each cluster of overlapping ones is a
//! factor of its own. Within a cluster the count is a permanent, which has a product formula for
//! nested fair dice and is otherwise built up outcome by outcome.

use num_bigint::BigUint;
use num_traits::One;

use super::field::{Kind, Staircase, push_step};
use crate::Result;
use crate::design::{big_bytes, product_steps};
use crate::kernel::{Natural, with_natural};
use crate::limits::{budget, cost, total_cost};
use crate::num::{power_bits, width_for, width_of};

/// One outcome of one kind of opponent.
#[derive(Clone, Copy)]
struct Landing<'a> {
    outcome: i64,
    kind: usize,
    weight: &'a BigUint,
}

/// Step functions whose product is the count.
pub(super) fn factors(kinds: &[Kind]) -> Result<Vec<Staircase>> {
    let mut clusters = vec![Vec::new(); kinds.len()];
    for (kind, leader) in kinds.iter().zip(cluster_leaders(kinds)) {
        clusters[leader].push(kind);
    }
    clusters.retain(|cluster| !cluster.is_empty());

    let mut landings = Vec::new();
    for cluster in &mut clusters {
        cluster.sort_by_key(|kind| kind.weights.len());
        let all = landings_of(cluster.iter().copied());
        if by_outcome(&all).count() < cluster.iter().map(|kind| kind.copies as usize).sum() {
            // More dice than outcomes: two always match.
            return Ok(vec![Vec::new()]);
        }
        landings.push(all);
    }
    let staircases = clusters.iter().zip(&landings).map(|(kinds, landings)| {
        if are_fair_and_nested(kinds, landings) {
            return nested(kinds, landings);
        }
        // A die is either not placed yet, or placed in one of `total` ways.
        let bits = kinds.iter().map(|k| power_bits(&(k.total + 1u8), k.copies));
        let bits = total_cost(bits);
        check_sweep(kinds, landings, width_for(bits))?;
        with_natural!(bits, N => sweep::<N>(kinds, landings))
    });
    staircases.collect()
}

/// Sorted by outcome, then by kind.
fn landings_of<'a>(kinds: impl Iterator<Item = &'a Kind<'a>>) -> Vec<Landing<'a>> {
    let mut landings = Vec::new();
    for (kind, Kind { weights, .. }) in kinds.enumerate() {
        landings.extend(weights.iter().map(|(outcome, weight)| Landing {
            outcome: *outcome,
            kind,
            weight,
        }));
    }
    landings.sort_by_key(|landing| landing.outcome);
    landings
}

fn by_outcome<'a>(landings: &'a [Landing<'a>]) -> impl Iterator<Item = &'a [Landing<'a>]> {
    landings.chunk_by(|a, b| a.outcome == b.outcome)
}

/// For each kind, one kind that stands for its whole cluster.
fn cluster_leaders(kinds: &[Kind]) -> Vec<usize> {
    fn leader(parents: &mut [usize], mut kind: usize) -> usize {
        while parents[kind] != kind {
            parents[kind] = parents[parents[kind]];
            kind = parents[kind];
        }
        kind
    }
    let mut parents: Vec<_> = (0..kinds.len()).collect();
    for pair in landings_of(kinds.iter()).windows(2) {
        if pair[0].outcome == pair[1].outcome {
            let [a, b] = [0, 1].map(|side| leader(&mut parents, pair[side].kind));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..kinds.len()).map(|k| leader(&mut parents, k)).collect()
}

/// Whether all weights are 1, and each kind has every outcome of the one before.
fn are_fair_and_nested(kinds: &[&Kind], landings: &[Landing]) -> bool {
    landings.iter().all(|landing| landing.weight.is_one())
        && by_outcome(landings).all(|shared| shared[0].kind + shared.len() == kinds.len())
}

/// Placed smallest first, each die has one outcome fewer for every die before it.
fn nested(kinds: &[&Kind], landings: &[Landing]) -> Result<Staircase> {
    let (mut staircase, mut sizes) = (Vec::new(), vec![0u64; kinds.len()]);
    for shared in by_outcome(landings) {
        shared.iter().for_each(|landing| sizes[landing.kind] += 1);
        budget::spend(cost!(kinds.len(), 3))?;
        let mut placed = 0;
        let fits = kinds.iter().zip(&sizes).all(|(kind, &size)| {
            placed += kind.copies;
            placed <= size
        });
        if fits {
            let dice = kinds.iter().zip(&sizes);
            let sizes = dice.flat_map(|(kind, &size)| (0..kind.copies).map(move |_| size));
            let ways = product_of(sizes.zip(0..).map(|(size, before)| size - before))?;
            push_step(&mut staircase, shared[0].outcome, ways)?;
        }
    }
    Ok(staircase)
}

fn product_of(factors: impl Iterator<Item = u64>) -> Result<BigUint> {
    let mut product = BigUint::one();
    for factor in factors {
        budget::spend(width_of(&product) as u64 + 10)?;
        product *= factor;
    }
    Ok(product)
}

/// Charges for [`sweep`], whose table has a digit for each kind between its ends.
fn check_sweep(kinds: &[&Kind], landings: &[Landing], width: usize) -> Result<()> {
    let mut states = 1u64;
    for shared in by_outcome(landings) {
        for landing in shared.iter().filter(|landing| landing.is_first(kinds)) {
            states = cost!(states, kinds[landing.kind].copies + 1);
        }
        let weight_width = shared.iter().map(|l| width_of(l.weight)).max();
        let (steps, bytes) = match width {
            1 | 2 => (width as u64, cost!(width, 8)),
            _ => (
                product_steps(width, weight_width.unwrap_or(1)),
                big_bytes(width),
            ),
        };
        budget::check_memory(cost!(states, bytes, 2))?;
        budget::spend(cost!(states, shared.len() + 2, steps))?;
        for landing in shared.iter().filter(|landing| landing.is_last(kinds)) {
            states /= kinds[landing.kind].copies + 1;
        }
    }
    Ok(())
}

impl Landing<'_> {
    fn is_first(&self, kinds: &[&Kind]) -> bool {
        kinds[self.kind].weights[0].0 == self.outcome
    }

    fn is_last(&self, kinds: &[&Kind]) -> bool {
        let last = kinds[self.kind].weights.last();
        last.is_some_and(|last| last.0 == self.outcome)
    }
}

/// Gives each outcome in turn to at most one die. The table is indexed, in mixed radix, by how
/// many copies of each open kind have been placed, so its last entry has them all placed.
fn sweep<N: Natural>(kinds: &[&Kind], landings: &[Landing]) -> Result<Staircase> {
    // The table treats equal dice as one; these are the ways to tell them apart.
    let orders = product_of(kinds.iter().flat_map(|kind| 1..=kind.copies))?;
    let radix = |landing: &Landing| kinds[landing.kind].copies as usize + 1;
    let (mut table, mut staircase) = (vec![N::one()], Vec::new());
    let (mut open, mut strides, mut unopened) = (Vec::new(), vec![0; kinds.len()], kinds.len());
    for shared in by_outcome(landings) {
        for landing in shared.iter().filter(|landing| landing.is_first(kinds)) {
            strides[landing.kind] = table.len();
            table.resize(table.len() * radix(landing), N::zero());
            open.push(landing.kind);
            unopened -= 1;
        }
        let before = table.clone();
        for landing in shared {
            let (stride, weight) = (strides[landing.kind], N::from_big(landing.weight));
            let block = stride * radix(landing);
            for (new, old) in table.chunks_mut(block).zip(before.chunks(block)) {
                for (new, old) in new[stride..].iter_mut().zip(old) {
                    new.add_product(old, &weight);
                }
            }
        }
        drop(before);
        if unopened == 0 {
            let ways: BigUint = table[table.len() - 1].clone().into();
            budget::spend(product_steps(width_of(&ways), width_of(&orders)))?;
            push_step(&mut staircase, shared[0].outcome, ways * &orders)?;
        }
        // A kind past its last outcome must have been placed in full, and its digit goes.
        for landing in shared.iter().filter(|landing| landing.is_last(kinds)) {
            let stride = strides[landing.kind];
            let blocks = table.chunks(stride * radix(landing));
            let placed = blocks.flat_map(|block| &block[block.len() - stride..]);
            table = placed.cloned().collect();
            open.retain(|&kind| kind != landing.kind);
            for &kind in &open {
                if strides[kind] > stride {
                    strides[kind] /= radix(landing);
                }
            }
        }
    }
    Ok(staircase)
}
