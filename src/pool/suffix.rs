//! The faces that a die can still show, part of the way through a walk.
//!
//! Once 8 and 7 are passed, a d8 that has shown neither is a d6. So dice are tracked by their
//! *suffix*, the list of faces still ahead of them. Equal lists are stored once, and dice that
//! reach the same suffix are counted together from then on.

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::{Kept, Order, Pool};
use crate::Result;
use crate::kernel::{checked_binomial, multiset_count};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{checked_power, width_of};

/// A face and, through `rest`, all that follow it.
pub(super) struct Suffix {
    /// The layer of the walk in which the face comes.
    pub(super) layer: usize,
    pub(super) rest: Option<usize>,
    /// The face's weight, or the card's copies.
    weight: BigUint,
    /// The weight of this face and all that follow.
    mass: BigUint,
    is_cards: bool,
}

/// So many dice that have not been placed, all with the same suffix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Group {
    pub(super) suffix: usize,
    pub(super) dice: u64,
}

/// A pool, laid out for a walk in one direction.
pub(super) struct Suffixes {
    pub(super) order: Order,
    pub(super) kept: Kept,
    pub(super) all: Vec<Suffix>,
    pub(super) start: Vec<Group>,
    _held: Held,
}

impl Suffixes {
    /// `faces` is ascending and has every face of the pool.
    pub(super) fn new<T: Ord + Clone>(
        pool: &Pool<T>,
        faces: &[&T],
        kept: &Kept,
        order: Order,
    ) -> Result<Suffixes> {
        let (mut all, mut start, mut held) = (Vec::<Suffix>::new(), Vec::new(), Held::default());
        let mut known = HashMap::default();
        for batch in pool.rolled() {
            let (len, weights) = (batch.faces().len(), batch.weights());
            let is_cards = batch.die().is_none();
            let suffix_bytes = 3 * size_of::<Suffix>() + 16 * weights.width();
            held.grow(cost!(len, suffix_bytes))?;
            budget::spend(cost!(
                len,
                4 * prices::ALLOCATION + 4 * weights.width() as u64
            ))?;
            let mut rest: Option<usize> = None;
            for from_end in 0..len {
                let index = order.position(len - 1 - from_end, len);
                let face = faces.partition_point(|&face| *face < batch.faces()[index]);
                let layer = order.position(face, faces.len());
                let weight = weights.get(index);
                let suffix = known.entry((layer, weight.clone(), rest, is_cards));
                rest = Some(*suffix.or_insert_with(|| {
                    let mass = rest.map_or(weight.clone(), |rest| &all[rest].mass + &weight);
                    all.push(Suffix {
                        layer,
                        rest,
                        weight,
                        mass,
                        is_cards,
                    });
                    all.len() - 1
                }));
            }
            let dice = batch.count;
            start.extend(rest.map(|suffix| Group { suffix, dice }));
        }
        merge(&mut start);
        Ok(Suffixes {
            order,
            kept: kept.in_order(order),
            all,
            start,
            _held: held,
        })
    }

    /// A rough count of the branches of the walk, for choosing its direction.
    pub(super) fn branches(&self, layers: usize) -> Result<u64> {
        // The ways to take up to `reach` dice from some groups.
        let choices = |groups: &mut dyn Iterator<Item = &Group>| {
            let (len, product) = groups.fold((0, 1), |(len, product), group| {
                (len + 1, cost!(product, group.dice + 1))
            });
            product.min(multiset_count(len + 1, self.kept.reach()))
        };
        let (mut waiting, mut begun) = (self.start.clone(), Vec::new());
        let mut branches = 0u64;
        for layer in 0..layers {
            budget::spend(cost!(waiting.len() + begun.len() + 4, 15))?;
            let shows = |group: &Group| self.all[group.suffix].layer == layer;
            let nodes = choices(&mut begun.iter());
            begun.extend(waiting.extract_if(.., |group| shows(group)));
            merge(&mut begun);
            let is_free = |group: &&Group| shows(group) && self.all[group.suffix].rest.is_some();
            let edges = choices(&mut begun.iter().filter(is_free));
            branches = branches.saturating_add(cost!(nodes, edges));
            self.pass(layer, &mut begun);
        }
        Ok(branches)
    }

    /// Moves groups past the face of `layer`, and removes the empty ones.
    pub(super) fn pass(&self, layer: usize, groups: &mut Vec<Group>) {
        groups.retain_mut(|group| {
            let suffix = &self.all[group.suffix];
            if suffix.layer == layer {
                let Some(rest) = suffix.rest else {
                    return false;
                };
                group.suffix = rest;
            }
            group.dice > 0
        });
        merge(groups);
    }

    /// The total weight of the ways to place all of these dice.
    pub(super) fn ways_to_finish(&self, groups: &[Group]) -> Result<BigUint> {
        let mut ways = BigUint::one();
        for group in groups {
            let suffix = &self.all[group.suffix];
            let factor = match suffix.mass.to_u64() {
                Some(cards) if suffix.is_cards => checked_binomial(cards, group.dice)?,
                _ => checked_power(&suffix.mass, group.dice)?,
            };
            budget::spend(cost!(width_of(&ways) + 12, width_of(&factor) + 12))?;
            ways *= factor;
        }
        Ok(ways)
    }
}

impl Suffix {
    /// Each number of `dice`, up to `most`, that can show this face, with its weight.
    ///
    /// That is C(dice, shown)·weight^shown for dice, and C(copies, shown) for cards.
    pub(super) fn ways_to_show(&self, dice: u64, most: u64) -> Result<Vec<(u64, BigUint)>> {
        let copies = self.weight.to_u64().filter(|_| self.is_cards);
        // What the later faces cannot take must show this one.
        let fewest = match (copies, self.mass.to_u64()) {
            (Some(copies), Some(cards)) => dice.saturating_sub(cards - copies),
            _ if self.rest.is_none() => dice,
            _ => 0,
        };
        let choices = copies.unwrap_or(dice);
        let most = most.min(dice).min(choices);
        if fewest > most {
            return Ok(Vec::new());
        }
        let mut ways = match copies {
            _ if fewest == 0 => BigUint::one(),
            Some(copies) => checked_binomial(copies, fewest)?,
            None => checked_power(&self.weight, fewest)?,
        };
        let (mut listed, mut held) = (Vec::new(), Held::default());
        for shown in fewest..most {
            held.grow(prices::big_bytes(width_of(&ways)))?;
            budget::spend(cost!(width_of(&ways) + 6, width_of(&self.weight) + 8))?;
            let mut next = &ways * (choices - shown) / (shown + 1);
            if !self.is_cards {
                next *= &self.weight;
            }
            listed.push((shown, std::mem::replace(&mut ways, next)));
        }
        listed.push((most, ways));
        Ok(listed)
    }
}

/// Sorts groups, and joins those that have the same suffix.
fn merge(groups: &mut Vec<Group>) {
    groups.sort_unstable();
    groups.dedup_by(|later, first| {
        let is_same = later.suffix == first.suffix;
        if is_same {
            first.dice += later.dice;
        }
        is_same
    });
}
