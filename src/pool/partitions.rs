//! The sizes of all the sets among many dice: a partition of their number.

use num_bigint::BigUint;

use super::Pool;
use super::trellis::Trellis;
use super::walk::Rule;
use crate::distribution::Tally;
use crate::kernel::{checked_binomial, multiset_count};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Accumulator, Weight, checked_power, power_bits, width_for, width_of};
use crate::{Distribution, Result};

impl<T: Ord + Clone> Pool<T> {
    /// The sizes of the sets of kept dice that show the same face, largest first.
    ///
    /// A die that matches no other is a set of 1, so a full house is `[3, 2]` and a pair in five
    /// dice is `[2, 1, 1, 1]`. Like fair dice that are all kept take a few operations for each
    /// answer, whatever their faces. Any other pool takes one for each branch of the
    /// [walk](Pool#cost) and each list of sizes so far.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits), or more than `u32::MAX` dice are
    /// kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let sizes = Pool::new(d(6), 5).set_sizes()?;
    /// assert_eq!(sizes.probability(&vec![3, 2]).to_string(), "25/648");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn set_sizes(&self) -> Result<Distribution<Vec<u32>>> {
        budget::question(self.limits, || {
            if let Some((sides, dice)) = self.whole_fair_throw()?
                && let Ok(dice) = u32::try_from(dice)
            {
                return of_fair_dice(sides, dice);
            }
            let trellis = self.trellis(&Pool::faces_of(&[self])?)?;
            trellis.check_counts()?;
            if trellis.most < u128::BITS.into() {
                walk_with_bits(&trellis)
            } else {
                walk_with_lists(&trellis)
            }
        })
    }
}

fn walk_with_lists(trellis: &Trellis) -> Result<Distribution<Vec<u32>>> {
    let step = |mut sizes: Vec<u32>, _, [count]: [u64; 1]| {
        let count = count as u32;
        if count > 0 {
            sizes.reserve_exact(1);
            sizes.insert(sizes.partition_point(|&size| size >= count), count);
        }
        sizes
    };
    let heap_bytes = cost!(
        trellis.most.min(trellis.layers.len() as u64),
        size_of::<u32>()
    );
    Rule::new(Vec::new(), step)
        .stopping_when_done()
        .owning(heap_bytes)
        .walk([trellis])
}

/// A partition of n fits n bits: for each size from 1 up, a one for each such set and then a zero.
fn walk_with_bits(trellis: &Trellis) -> Result<Distribution<Vec<u32>>> {
    let step = |bits: u128, _, [count]: [u64; 1]| {
        if count == 0 {
            return bits;
        }
        let zeros = (1..count).fold(!bits, |zeros, _| zeros & (zeros - 1));
        let new = zeros & zeros.wrapping_neg();
        (bits & !(new - 1)) << 1 | new | bits & (new - 1)
    };
    Rule::new(0, step)
        .stopping_when_done()
        .walk([trellis])?
        .map_within(|bits| {
            let ones =
                (0..u128::BITS - bits.leading_zeros()).filter(|place| bits >> place & 1 == 1);
            let mut sizes: Vec<_> = ones
                .zip(0..)
                .map(|(place, smaller)| place - smaller + 1)
                .collect();
            sizes.reverse();
            Ok(sizes)
        })
}

/// Picks the sets, largest first: the dice of each, and a face that no other has.
fn of_fair_dice(sides: u64, dice: u32) -> Result<Distribution<Vec<u32>>> {
    let width = width_for(power_bits(&sides.into(), dice.into()));
    // A partition into k parts, some of them empty, has at most k! orders.
    let in_parts = |k| multiset_count(k, dice.into()) / (1..=k).product::<u64>();
    let fewest = (1..=sides.min(20)).map(in_parts).max().unwrap_or(1);
    Distribution::<Vec<u32>>::check_size(fewest, width)?;

    let mut tally = Tally::new(&checked_power(&sides.into(), dice.into())?);
    let mut pending = List::from(vec![(
        Vec::<u32>::new(),
        dice,
        BigUint::from(1u8),
        Held::default(),
    )]);
    let mut held = Held::default();
    while let Some((sizes, left, ways, _held)) = pending.pop() {
        if left == 0 {
            held.grow(prices::big_bytes(sizes.len() / 2))?;
            tally.add_product(sizes, Accumulator::from(&ways).weight(), Weight::ONE)?;
            continue;
        }
        let faces = sides - sizes.len() as u64;
        let smallest = u64::from(left).div_ceil(faces) as u32;
        let mut choices = checked_binomial(left.into(), smallest.into())? * ways * faces;
        for size in smallest..=sizes.last().map_or(left, |&last| last.min(left)) {
            budget::spend(cost!(width_of(&choices), prices::LOOKUP) + 4 * prices::ALLOCATION)?;
            let alike = 1 + sizes
                .iter()
                .rev()
                .take_while(|&&other| other == size)
                .count();
            let held = Held::new(2 * prices::big_bytes(width + sizes.len()))?;
            pending.push((
                [&sizes[..], &[size]].concat(),
                left - size,
                &choices / alike,
                held,
            ))?;
            choices = choices * (left - size) / (u64::from(size) + 1);
        }
    }
    tally.finish()
}
