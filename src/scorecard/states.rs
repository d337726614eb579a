//! The positions between turns, numbered.
//!
//! A position is the set of open boxes, as a *mask* of those that were open at the start, and the
//! state of each bonus. Positions with equally many open boxes form a *layer*. Within it they are
//! numbered by mask, and then with the states of the bonuses as digits.

use super::Joker;
use super::card::{Card, Filled};
use super::presets::{FIVE_ALIKE_POINTS, YAHTZEE_BONUS, YAHTZEE_BOX};
use super::progress::{Progress, need};
use super::rules::Bonus;
use crate::limits::{List, budget, cost, prices};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct States {
    /// The boxes that are open at the start.
    pub(super) open: Vec<usize>,
    /// That of each of the card's bonuses, then of the Yahtzee bonus if there is one.
    pub(super) bonuses: Vec<Progress>,
    /// For each mask, the number of its first state.
    firsts: List<u32>,
    /// By the number of open boxes.
    layers: Vec<Stage>,
}

#[derive(Clone, Default)]
struct Stage {
    /// The first state of each mask, and the mask.
    masks: List<(u32, u32)>,
    len: u32,
}

impl States {
    /// Numbers what can follow from `start`, whose open boxes are `open`. `check` refuses a number
    /// of states that is too large.
    pub(super) fn new(
        card: &Card,
        start: &Filled,
        open: Vec<usize>,
        check: impl Fn(u64) -> Result<()>,
    ) -> Result<States> {
        let check = |states: u64| {
            check(states)?;
            match i32::try_from(states) {
                Ok(_) => Ok(()),
                Err(_) => Err(Error::too_large(
                    "too large: a card has under 2^31 positions",
                )),
            }
        };
        let masks = 2u64.saturating_pow(open.len().min(64) as u32);
        check(masks)?;

        let progress =
            |bonus, settled_early| Progress::new(card, bonus, (start, &open), settled_early, check);
        let mut bonuses = card
            .bonuses
            .iter()
            .map(|bonus| progress(bonus, true))
            .collect::<Result<Vec<_>>>()?;
        let yahtzee = Bonus {
            boxes: vec![YAHTZEE_BOX],
            threshold: FIVE_ALIKE_POINTS,
            points: YAHTZEE_BONUS,
        };
        if card.joker != Joker::None {
            bonuses.push(progress(&yahtzee, false)?);
        }

        budget::spend(cost!(masks, bonuses.len() + 1, 2, prices::ITEM))?;
        let mut firsts = List::with_capacity(masks)?;
        let (mut layers, mut states) = (vec![Stage::default(); open.len() + 1], 0u64);
        for mask in 0..masks as u32 {
            let counts = bonuses
                .iter()
                .map(|bonus| bonus.needs(bonus.set(mask)).len());
            let count = counts.fold(1, |product, count| cost!(product, count));
            states = states.saturating_add(count);
            check(states)?;
            let layer = &mut layers[mask.count_ones() as usize];
            firsts.push(layer.len)?;
            layer.masks.push((layer.len, mask))?;
            layer.len += count as u32;
        }
        Ok(States {
            open,
            bonuses,
            firsts,
            layers,
        })
    }

    pub(super) fn len(&self, layer: usize) -> usize {
        self.layers[layer].len as usize
    }

    pub(super) fn first(&self, mask: u32) -> usize {
        self.firsts[mask as usize] as usize
    }

    /// The open boxes of a state.
    pub(super) fn mask(&self, layer: usize, state: u32) -> u32 {
        let masks = &self.layers[layer].masks;
        masks[masks.partition_point(|&(first, _)| first <= state) - 1].1
    }

    /// The layer and the state of a sheet that follows from the start.
    pub(super) fn find(&self, filled: &Filled) -> (usize, u32) {
        let open = self.open.iter().rev();
        let mask = open.fold(0, |mask, &index| {
            mask << 1 | u32::from(filled[index].is_none())
        });
        let digits = self.bonuses.iter().rev().fold(0, |digits, bonus| {
            let needs = bonus.needs(bonus.set(mask));
            digits * needs.len() + needs.state(need(&bonus.bonus, filled))
        });
        (
            mask.count_ones() as usize,
            (self.first(mask) + digits) as u32,
        )
    }
}
