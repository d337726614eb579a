//! The faces that a die can still show, part of the way through a walk.
//!
//! Once 8 and 7 are passed, a d8 that has shown neither is a d6. So dice are tracked by their
//! *suffix*, the list of faces still ahead of them. Equal lists are stored once, and dice that
//! reach the same suffix are counted together from then on.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::Result;
use crate::kernel::{WeightList, checked_binomial, multiset_count};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{checked_power, width_of};
use crate::pool::throw::Part;
use crate::pool::{Kept, Order};

/// A face and, through `rest`, all that follow it.
pub(super) struct Suffix {
    /// The layer of the walk in which the face comes.
    pub(super) layer: usize,
    pub(super) rest: Option<usize>,
    /// Equal for faces of equal weight, and for cards with as many copies.
    pub(super) class: usize,
    /// The face's weight, or the card's copies.
    weight: BigUint,
    /// The weight of this face and all that follow.
    mass: BigUint,
    is_cards: bool,
}

/// So many dice that have not been placed, all with the same suffix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Unplaced {
    pub(super) suffix: usize,
    pub(super) dice: u64,
}

/// A pool, laid out for a walk in one direction.
pub(super) struct Suffixes {
    pub(super) order: Order,
    pub(super) kept: Kept,
    pub(super) all: Vec<Suffix>,
    /// The most dice of each part, if it has any faces.
    pub(super) parts: Vec<Option<Unplaced>>,
    _held: Held,
}

impl Suffixes {
    /// `faces` is ascending and has every face of the pool.
    pub(super) fn new<T: Ord>(
        parts: &[Part<'_, T>],
        faces: &[&T],
        kept: &Kept,
        order: Order,
    ) -> Result<Suffixes> {
        let (mut all, mut groups, mut held) = (Vec::<Suffix>::new(), Vec::new(), Held::default());
        let (mut known, mut classes) = (HashMap::default(), HashMap::default());
        for part in parts {
            let (len, is_cards) = (part.faces.len(), part.is_cards);
            let mut rest: Option<usize> = None;
            for from_end in 0..len {
                let (face, weight) = part.faces[order.position(len - 1 - from_end, len)];
                held.grow(cost!(3, size_of::<Suffix>() + 8 * weight.width()))?;
                budget::spend(4 * (prices::ALLOCATION + weight.width() as u64))?;
                let layer =
                    order.position(faces.partition_point(|&other| other < face), faces.len());
                let (weight, unused) = (weight.to_big(), classes.len());
                let class = *classes.entry((weight.clone(), is_cards)).or_insert(unused);
                rest = Some(*known.entry((layer, class, rest)).or_insert_with(|| {
                    let mass = rest.map_or(weight.clone(), |rest| &all[rest].mass + &weight);
                    all.push(Suffix {
                        layer,
                        rest,
                        class,
                        weight,
                        mass,
                        is_cards,
                    });
                    all.len() - 1
                }));
            }
            groups.push(rest.map(|suffix| Unplaced {
                suffix,
                dice: part.most,
            }));
        }
        Ok(Suffixes {
            order,
            kept: kept.in_order(order),
            all,
            parts: groups,
            _held: held,
        })
    }

    /// The groups before the first face, if the first parts have these numbers of dice.
    pub(super) fn start(&self, sizes: &[u64]) -> Vec<Unplaced> {
        let sized = self.parts.iter().enumerate().filter_map(|(index, &part)| {
            let Unplaced { suffix, dice } = part?;
            let dice = sizes.get(index).copied().unwrap_or(dice);
            (dice > 0).then_some(Unplaced { suffix, dice })
        });
        let mut groups = sized.collect();
        merge(&mut groups);
        groups
    }

    /// Whether the dice that the walk meets last are dropped.
    pub(super) fn drops_last(&self) -> bool {
        self.kept.reach() < self.kept.dice()
    }

    /// A rough count of the branches of the walk, for choosing its direction. The numbers of dice
    /// in the first `varying` parts are not known at the start.
    pub(super) fn branches(&self, layers: usize, varying: usize) -> Result<u64> {
        // The ways to take up to `reach` dice from some groups.
        let choices = |groups: &mut dyn Iterator<Item = &Unplaced>| {
            let (len, product) = groups.fold((0, 1), |(len, product), group| {
                (len + 1, cost!(product, group.dice + 1))
            });
            product.min(multiset_count(len + 1, self.kept.reach()))
        };
        let mut waiting = self.start(&vec![0; varying]);
        let mut begun: Vec<_> = self.parts[..varying].iter().flatten().copied().collect();
        let mut branches = 0u64;
        for layer in 0..layers {
            budget::spend(cost!(waiting.len() + begun.len() + 4, 15))?;
            let shows = |group: &Unplaced| self.all[group.suffix].layer == layer;
            let nodes = choices(&mut begun.iter());
            begun.extend(waiting.extract_if(.., |group| shows(group)));
            merge(&mut begun);
            let is_free = |group: &&Unplaced| shows(group) && self.all[group.suffix].rest.is_some();
            let edges = choices(&mut begun.iter().filter(is_free));
            branches = branches.saturating_add(cost!(nodes, edges));
            self.pass(layer, &mut begun);
        }
        Ok(branches)
    }

    /// Moves groups past the face of `layer`, and removes the empty ones.
    pub(super) fn pass(&self, layer: usize, groups: &mut Vec<Unplaced>) {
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
    pub(super) fn ways_to_finish(&self, groups: &[Unplaced]) -> Result<BigUint> {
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
    /// The numbers of `dice`, up to `most`, that can show this face.
    pub(super) fn counts(&self, dice: u64, most: u64) -> RangeInclusive<u64> {
        // What the later faces cannot take must show this one.
        match (self.copies(), self.mass.to_u64()) {
            (Some(copies), Some(cards)) => {
                dice.saturating_sub(cards - copies)..=most.min(dice).min(copies)
            }
            _ if self.rest.is_none() => dice..=most.min(dice),
            _ => 0..=most.min(dice),
        }
    }

    /// Appends the weight of each of those numbers, of which there is at least one.
    ///
    /// That is C(dice, shown)·weight^shown for dice, and C(copies, shown) for cards.
    pub(super) fn push_ways(
        &self,
        dice: u64,
        counts: RangeInclusive<u64>,
        list: &mut WeightList,
    ) -> Result<()> {
        let ((fewest, most), choices) = (counts.into_inner(), self.copies().unwrap_or(dice));
        let mut ways = match self.copies() {
            _ if fewest == 0 => BigUint::one(),
            Some(copies) => checked_binomial(copies, fewest)?,
            None => checked_power(&self.weight, fewest)?,
        };
        list.push_big(&ways)?;
        for shown in fewest..most {
            budget::spend(cost!(width_of(&ways) + 6, width_of(&self.weight) + 8))?;
            ways *= choices - shown;
            ways /= shown + 1;
            if !self.is_cards {
                ways *= &self.weight;
            }
            list.push_big(&ways)?;
        }
        Ok(())
    }

    fn copies(&self) -> Option<u64> {
        self.weight.to_u64().filter(|_| self.is_cards)
    }
}

/// Sorts groups, and joins those that have the same suffix.
fn merge(groups: &mut Vec<Unplaced>) {
    groups.sort_unstable();
    groups.dedup_by(|later, first| {
        let is_same = later.suffix == first.suffix;
        if is_same {
            first.dice += later.dice;
        }
        is_same
    });
}
