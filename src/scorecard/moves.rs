//! The ways to end a turn, which are the leaves of its graph.
//!
//! There is a leaf for each score of each box that is open at the start, and then one for each
//! joker in each such box.

use std::ops::Range;

use super::card::{Card, Column};
use super::progress::Needs;
use super::states::States;
use crate::kernel::ones;

/// Filling a box.
#[derive(Clone, Copy, Default)]
pub(super) struct Move {
    pub(super) score: i64,
    /// A bit for each of [`States::bonuses`] that this earns.
    pub(super) earned: u64,
    /// The state afterwards.
    pub(super) next: u32,
    /// The box's place on the card.
    pub(super) filled: u32,
}

impl Move {
    pub(super) fn bonuses(self) -> impl Iterator<Item = usize> {
        ones(self.earned)
    }
}

/// The numbering of the leaves.
#[derive(Clone)]
pub(super) struct Layout {
    /// The first leaf of each open box, and then of the jokers.
    firsts: Vec<usize>,
    pub(super) len: usize,
}

impl Layout {
    pub(super) fn new(card: &Card, open: &[usize]) -> Layout {
        let (mut firsts, mut len) = (vec![0], 0);
        for &index in open {
            len += card.boxes[index].scores.len();
            firsts.push(len);
        }
        Layout {
            firsts,
            len: len + card.jokers.len() * open.len(),
        }
    }

    /// The leaves of a hand, in the order of the card.
    pub(super) fn of_hand(&self, card: &Card, open: &[usize], hand: usize) -> Vec<u32> {
        if let Some(joker) = card.jokers.iter().position(|joker| joker.0 == hand) {
            return self.of_joker(joker).map(|leaf| leaf as u32).collect();
        }
        let columns = open.iter().map(|&index| &card.boxes[index]).enumerate();
        columns
            .map(|(place, column)| self.of_score(place, column, column.by_hand[hand]) as u32)
            .collect()
    }

    fn of_score(&self, place: usize, column: &Column, score: i64) -> usize {
        self.firsts[place] + column.scores.partition_point(|&other| other < score)
    }

    fn of_joker(&self, joker: usize) -> Range<usize> {
        let open = self.firsts.len() - 1;
        self.firsts[open] + joker * open..self.firsts[open] + (joker + 1) * open
    }
}

/// Lists the moves of one state after another. It is quickest if they come in order.
pub(super) struct Lister<'a> {
    card: &'a Card,
    states: &'a States,
    layout: &'a Layout,
    /// The open boxes of the last state, and its layer's states that have them too.
    mask: u32,
    same_mask: Range<usize>,
    /// For each bonus, its set of open boxes and its state.
    bonuses: Vec<(usize, usize)>,
    /// Each leaf of a joker that is legal, and the leaf with the same box and score.
    jokers: Vec<(usize, usize)>,
    /// The bonuses in doubt that a box counts towards.
    counting: Vec<Counting<'a>>,
}

struct Counting<'a> {
    bit: u64,
    need: i128,
    after: &'a Needs,
    stride: usize,
}

impl<'a> Lister<'a> {
    pub(super) fn new(card: &'a Card, states: &'a States, layout: &'a Layout) -> Self {
        Lister {
            card,
            states,
            layout,
            mask: 0,
            same_mask: 0..0,
            bonuses: vec![(0, 0); states.bonuses.len()],
            jokers: Vec::new(),
            counting: Vec::new(),
        }
    }

    /// Writes each legal move of a state into `moves` at its leaf, and shows it to `visit`.
    #[inline]
    pub(super) fn list(
        &mut self,
        layer: usize,
        state: u32,
        moves: &mut [Move],
        mut visit: impl FnMut(usize, Move),
    ) {
        let states = self.states;
        if self.mask.count_ones() as usize != layer || !self.same_mask.contains(&(state as usize)) {
            self.enter(states.mask(layer, state));
        }
        let mut digits = state - self.same_mask.start as u32;
        for (progress, (set, digit)) in states.bonuses.iter().zip(&mut self.bonuses) {
            let base = progress.needs(*set).len() as u32;
            (*digit, digits) = ((digits % base) as usize, digits / base);
        }
        for place in ones(self.mask.into()) {
            let (first, filled) = (self.aim(place), states.open[place]);
            let scores = (self.layout.firsts[place]..).zip(&self.card.boxes[filled].scores);
            let plain = Move {
                score: 0,
                earned: 0,
                next: first as u32,
                filled: filled as u32,
            };
            if self.counting.is_empty() {
                for (leaf, &score) in scores {
                    moves[leaf] = Move { score, ..plain };
                    visit(leaf, Move { score, ..plain });
                }
                continue;
            }
            for (leaf, &score) in scores {
                let (mut next, mut earned) = (first, 0);
                for bonus in &self.counting {
                    let need = bonus.need - i128::from(score);
                    next += bonus.after.state(need) * bonus.stride;
                    earned |= bonus.bit * u64::from(bonus.after.is_met(need));
                }
                let made = Move {
                    score,
                    earned,
                    next: next as u32,
                    ..plain
                };
                moves[leaf] = made;
                visit(leaf, made);
            }
        }
        // The Yahtzee bonus follows the card's own, and needs nothing once its box holds 50.
        let last = self.card.bonuses.len();
        let need = self
            .bonuses
            .get(last)
            .and_then(|&(set, digit)| states.bonuses[last].needs(set).need(digit));
        let earned = u64::from(need == Some(0)) << last;
        for &(leaf, usual) in &self.jokers {
            let mut made = moves[usual];
            made.earned |= earned;
            moves[leaf] = made;
            visit(leaf, made);
        }
    }

    /// The state after filling the open box at `place`, but for the digits of `self.counting`.
    #[inline]
    fn aim(&mut self, place: usize) -> usize {
        let (mut next, mut stride) = (self.states.first(self.mask ^ 1 << place), 1);
        self.counting.clear();
        for (index, (progress, &(set, digit))) in
            self.states.bonuses.iter().zip(&self.bonuses).enumerate()
        {
            let after = progress.needs(set ^ progress.bits[place]);
            match progress.needs(set).need(digit) {
                _ if progress.bits[place] == 0 => next += digit * stride,
                Some(need) => self.counting.push(Counting {
                    bit: 1 << index,
                    need,
                    after,
                    stride,
                }),
                None => next += after.settled() * stride,
            }
            stride *= after.len();
        }
        next
    }

    fn enter(&mut self, mask: u32) {
        let (card, states, mut count) = (self.card, self.states, 1);
        for (progress, (set, _)) in states.bonuses.iter().zip(&mut self.bonuses) {
            *set = progress.set(mask);
            count *= progress.needs(*set).len();
        }
        (self.mask, self.same_mask) = (mask, states.first(mask)..states.first(mask) + count);
        if card.jokers.is_empty() {
            return;
        }
        let mut is_open = vec![false; card.boxes.len()];
        ones(mask.into()).for_each(|place| is_open[states.open[place]] = true);
        self.jokers.clear();
        for (joker, &(hand, upper)) in card.jokers.iter().enumerate() {
            for place in ones(mask.into()) {
                let (chosen, leaf) = (
                    states.open[place],
                    self.layout.of_joker(joker).start + place,
                );
                let column = &card.boxes[chosen];
                let score = card
                    .joker
                    .score(upper, chosen, column.by_hand[hand], &is_open);
                self.jokers
                    .extend(score.map(|score| (leaf, self.layout.of_score(place, column, score))));
            }
        }
    }
}
