//! The ways for the opponents all to differ and be at most a number.
//!
//! Opponents with no outcome in common cannot match, so each cluster of overlapping ones is a
//! factor of its own. Within a cluster the count is a permanent, which has a product formula for
//! nested fair dice and is otherwise built up outcome by outcome.

use num_bigint::BigUint;
use num_traits::One;

use super::cumulative::{OpponentGroup, StepFunction};
use crate::Result;
use crate::kernel::{Natural, with_natural};
use crate::limits::{budget, cost, prices, total_cost};
use crate::markov::components;
use crate::num::{Weight, power_bits, width_for, width_of};

/// One outcome of one group: an entry of the matrix whose permanent is wanted.
struct Entry<'a> {
    outcome: i128,
    group: usize,
    weight: Weight<'a>,
    is_first: bool,
    is_last: bool,
}

/// Step functions whose product is the count.
pub(super) fn factors(groups: &[OpponentGroup]) -> Result<Vec<StepFunction>> {
    let mut overlaps = vec![Vec::new(); groups.len()];
    for shared in by_outcome(&entries_of(groups.iter())) {
        for (entry, next) in shared.iter().zip(shared.iter().cycle().skip(1)) {
            overlaps[entry.group].push(next.group);
        }
    }
    let clusters = components(groups.len(), |group| overlaps[group].iter().copied())?;
    let factor = |mut groups: Vec<&OpponentGroup>| {
        groups.sort_by_key(|group| group.weights.len());
        let entries = entries_of(groups.iter().copied());
        if by_outcome(&entries).count() < groups.iter().map(|g| g.copies as usize).sum() {
            // More dice than outcomes: two always match.
            return Ok(StepFunction::default());
        }
        if are_fair_and_nested(&groups, &entries) {
            return nested(&groups, &entries);
        }
        // A die is either not placed yet, or placed in one of `total` ways.
        let ways = |group: &&OpponentGroup| power_bits(&(group.total + 1u8), group.copies);
        let bits = total_cost(groups.iter().map(ways));
        check_sweep(&groups, &entries, width_for(bits))?;
        with_natural!(bits, N => sweep::<N>(&groups, &entries))
    };
    let mut factors = Vec::new();
    for cluster in clusters.iter() {
        match factor(cluster.iter().map(|&group| &groups[group]).collect()) {
            Ok(never) if never.steps.is_empty() => return Ok(vec![never]),
            other => factors.push(other),
        }
    }
    factors.into_iter().collect()
}

/// Sorted by outcome, then by group.
fn entries_of<'a>(groups: impl Iterator<Item = &'a OpponentGroup<'a>>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (group, OpponentGroup { weights, .. }) in groups.enumerate() {
        for (place, &(outcome, weight)) in weights.iter().enumerate() {
            entries.push(Entry {
                outcome,
                group,
                weight,
                is_first: place == 0,
                is_last: place + 1 == weights.len(),
            });
        }
    }
    entries.sort_by_key(|entry| entry.outcome);
    entries
}

fn by_outcome<'a>(entries: &'a [Entry<'a>]) -> impl Iterator<Item = &'a [Entry<'a>]> {
    entries.chunk_by(|a, b| a.outcome == b.outcome)
}

/// Whether all weights are 1, and each group has every outcome of the one before.
fn are_fair_and_nested(groups: &[&OpponentGroup], entries: &[Entry]) -> bool {
    entries.iter().all(|entry| entry.weight == Weight::ONE)
        && by_outcome(entries).all(|shared| shared[0].group + shared.len() == groups.len())
}

/// Placed smallest first, each die has one outcome fewer for every die before it.
fn nested(groups: &[&OpponentGroup], entries: &[Entry]) -> Result<StepFunction> {
    let (mut counts, mut sizes) = (StepFunction::default(), vec![0u64; groups.len()]);
    for shared in by_outcome(entries) {
        shared.iter().for_each(|entry| sizes[entry.group] += 1);
        budget::spend(cost!(groups.len(), 3))?;
        let mut placed = 0;
        let fits = groups.iter().zip(&sizes).all(|(group, &size)| {
            placed += group.copies;
            placed <= size
        });
        if fits {
            let dice = groups.iter().zip(&sizes);
            let sizes = dice.flat_map(|(group, &size)| (0..group.copies).map(move |_| size));
            let ways = product_of(sizes.zip(0..).map(|(size, before)| size - before))?;
            counts.push(shared[0].outcome, ways)?;
        }
    }
    Ok(counts)
}

fn product_of(factors: impl Iterator<Item = u64>) -> Result<BigUint> {
    let mut product = BigUint::one();
    for factor in factors {
        budget::spend(width_of(&product) as u64 + 10)?;
        product *= factor;
    }
    Ok(product)
}

/// Charges for [`sweep`], whose table has a digit for each group between its ends.
fn check_sweep(groups: &[&OpponentGroup], entries: &[Entry], width: usize) -> Result<()> {
    let mut states = 1u64;
    for shared in by_outcome(entries) {
        for entry in shared.iter().filter(|entry| entry.is_first) {
            states = cost!(states, groups[entry.group].copies + 1);
        }
        let weight_width = shared.iter().map(|entry| entry.weight.width()).max();
        let steps = cost!(prices::natural_steps(width) - 1, weight_width.unwrap_or(1));
        budget::check_memory(cost!(states, prices::natural_bytes(width), 2))?;
        budget::spend(cost!(states, shared.len() + 2, steps))?;
        for entry in shared.iter().filter(|entry| entry.is_last) {
            states /= groups[entry.group].copies + 1;
        }
    }
    Ok(())
}

/// Gives each outcome in turn to at most one die. The table is indexed, in mixed radix, by how
/// many copies of each open group have been placed, so its last entry has them all placed.
fn sweep<N: Natural>(groups: &[&OpponentGroup], entries: &[Entry]) -> Result<StepFunction> {
    // The table treats equal dice as one; these are the ways to tell them apart.
    let orders = product_of(groups.iter().flat_map(|group| 1..=group.copies))?;
    let radix = |entry: &Entry| groups[entry.group].copies as usize + 1;
    let (mut table, mut counts) = (vec![N::one()], StepFunction::default());
    let (mut open, mut strides, mut unopened) = (Vec::new(), vec![0; groups.len()], groups.len());
    for shared in by_outcome(entries) {
        for entry in shared.iter().filter(|entry| entry.is_first) {
            strides[entry.group] = table.len();
            table.resize(table.len() * radix(entry), N::zero());
            open.push(entry.group);
            unopened -= 1;
        }
        let before = table.clone();
        for entry in shared {
            let (stride, weight) = (strides[entry.group], N::from_weight(entry.weight));
            let block = stride * radix(entry);
            for (new, old) in table.chunks_mut(block).zip(before.chunks(block)) {
                for (new, old) in new[stride..].iter_mut().zip(old) {
                    new.add_product(old, &weight);
                }
            }
        }
        drop(before);
        if unopened == 0 {
            let ways: BigUint = table[table.len() - 1].clone().into();
            budget::spend(prices::product(width_of(&ways), width_of(&orders)))?;
            counts.push(shared[0].outcome, ways * &orders)?;
        }
        // A group past its last outcome must have been placed in full, and its digit goes.
        for entry in shared.iter().filter(|entry| entry.is_last) {
            let stride = strides[entry.group];
            let blocks = table.chunks(stride * radix(entry));
            let placed = blocks.flat_map(|block| &block[block.len() - stride..]);
            table = placed.cloned().collect();
            let place = open.partition_point(|&group| strides[group] < stride);
            open.remove(place);
            let later = open[place..].iter();
            later.for_each(|&group| strides[group] /= radix(entry));
        }
    }
    Ok(counts)
}
