//! A game with its states and moves numbered.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};

use super::estimate::{Estimate, ratio};
use super::exact::WeightedSum;
use super::node::{Event, Node, Player, add};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_of;
use crate::{Distribution, Error, Fraction, Result};

/// Every state that can be reached, numbered from 0 at the start.
///
/// Each state has at least one move, and all gains are on moves. A chance state has one move. So
/// does an end: its move leads nowhere, and gains the payoff.
#[derive(Clone, Default)]
pub(super) struct Model {
    states: List<StateEntry>,
    moves: List<MoveEntry>,
    edges: List<Transition>,
    /// Each gain, with a float near it.
    gains: List<(Fraction, f64)>,
    long_weights: List<BigUint>,
    /// The digits of `gains` and `long_weights`.
    digits: Held,
}

#[derive(Clone)]
struct StateEntry {
    player: Option<Player>,
    moves: Range<u32>,
    first_label: u32,
}

#[derive(Clone)]
struct MoveEntry {
    edges: Range<u32>,
    total: Packed,
    gain: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Transition {
    target: u32,
    weight: Packed,
}

/// A weight below `LONG`, or `LONG` plus the place of a longer one.
#[derive(Clone, Copy, PartialEq)]
struct Packed(u32);

const LONG: u32 = 1 << 31;

/// The caller's states and moves, by which the numbers of a [`Model`] are known.
#[derive(Clone)]
pub(super) struct Names<S, M> {
    pub(super) numbers: HashMap<S, u32>,
    labels: List<M>,
    table: Held,
}

/// Calls `rules` for every state that can be reached, breadth first.
pub(super) fn explore<S: Eq + Hash + Clone, M>(
    start: S,
    mut rules: impl FnMut(&S) -> Result<Node<S, M>>,
) -> Result<(Model, Names<S, M>)> {
    let mut explorer = Explorer {
        model: Model::default(),
        names: Names {
            numbers: HashMap::default(),
            labels: List::new(),
            table: Held::default(),
        },
        waiting: List::new(),
    };
    explorer.model.gains.push((Fraction::default(), 0.0))?;
    explorer.number(&start)?;
    while !explorer.waiting.is_empty() {
        for state in std::mem::take(&mut explorer.waiting) {
            explorer.add_state(rules(&state)?)?;
        }
    }
    Ok((explorer.model, explorer.names))
}

struct Explorer<S, M> {
    model: Model,
    names: Names<S, M>,
    /// States with a number and no node yet, in order.
    waiting: List<S>,
}

impl<S: Eq + Hash + Clone, M> Explorer<S, M> {
    fn number(&mut self, state: &S) -> Result<u32> {
        let Names { numbers, table, .. } = &mut self.names;
        if let Some(&number) = numbers.get(state) {
            return Ok(number);
        }
        if numbers.len() == numbers.capacity() {
            // A table is at most seven eighths full, and is copied into one twice its size.
            let bytes = cost!(numbers.len() / 7 + 1, 8, size_of::<(S, u32)>() + 1);
            table.resize(cost!(bytes, 3))?;
            budget::spend(cost!(numbers.len(), prices::LOOKUP))?;
            numbers.reserve(1);
            table.resize(cost!(bytes, 2))?;
        }
        let number = narrow(numbers.len())?;
        numbers.insert(state.clone(), number);
        self.waiting.push(state.clone())?;
        Ok(number)
    }

    fn add_state(&mut self, node: Node<S, M>) -> Result<()> {
        let first_move = narrow(self.model.moves.len())?;
        let first_label = narrow(self.names.labels.len())?;
        let mut player = None;
        match node.event {
            Event::End => self.add_move(None, node.gain)?,
            Event::Chance(next) => self.add_move(Some(&next), node.gain)?,
            Event::Choice(mover, offers) => {
                player = Some(mover);
                for mut offer in offers? {
                    if let Some(gain) = &node.gain {
                        add(&mut offer.gain, gain.clone());
                    }
                    self.add_move(Some(&offer.next), offer.gain)?;
                    self.names.labels.push(offer.label)?;
                }
            }
        }
        let moves = first_move..narrow(self.model.moves.len())?;
        if moves.is_empty() {
            return Err(Error::invalid_input(
                "a player has no moves in some state; end the game there, or offer a pass",
            ));
        }
        self.model.states.push(StateEntry {
            player,
            moves,
            first_label,
        })
    }

    fn add_move(&mut self, next: Option<&Distribution<S>>, gain: Option<Fraction>) -> Result<()> {
        budget::spend(prices::DISTRIBUTION)?;
        let first_edge = narrow(self.model.edges.len())?;
        let mut total = Packed(1);
        if let Some(next) = next {
            let lookup = prices::hashed(self.names.numbers.len() as u64);
            budget::spend(cost!(next.support().len(), lookup))?;
            for (state, weight) in next.support().iter().zip(next.table().iter()) {
                let target = self.number(state)?;
                let weight = self.model.pack(weight.to_word(), || weight.to_big())?;
                self.model.edges.push(Transition { target, weight })?;
            }
            let word = u64::try_from(next.total()).ok();
            total = self.model.pack(word, || next.total().clone())?;
        }
        let edges = first_edge..narrow(self.model.edges.len())?;
        let gain = gain.map_or(Ok(0), |gain| self.model.add_gain(gain))?;
        self.model.moves.push(MoveEntry { edges, total, gain })
    }
}

fn narrow(count: usize) -> Result<u32> {
    let narrowed = u32::try_from(count).ok().filter(|&count| count < LONG);
    narrowed.ok_or_else(|| {
        Error::too_large(format!(
            "too large: the game has {LONG} or more states, moves or outcomes"
        ))
    })
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl<S, M> Names<S, M> {
    /// The caller's label for one of a player's moves.
    pub(super) fn label(&self, model: &Model, state: usize, action: usize) -> &M {
        let first = model.states[state].first_label as usize;
        &self.labels[first + action - model.moves(state).start]
    }
}

impl Model {
    fn pack(&mut self, word: Option<u64>, long: impl FnOnce() -> BigUint) -> Result<Packed> {
        if let Some(word) = word.filter(|&word| word < LONG.into()) {
            return Ok(Packed(word as u32));
        }
        let (place, long) = (narrow(self.long_weights.len())?, long());
        self.digits.grow(prices::big_bytes(width_of(&long)))?;
        self.long_weights.push(long)?;
        Ok(Packed(LONG + place))
    }

    fn add_gain(&mut self, gain: Fraction) -> Result<u32> {
        if gain.is_zero() {
            return Ok(0);
        }
        if self.gains.last().is_none_or(|last| last.0 != gain) {
            let (numer, denom) = gain.parts();
            let width = width_of(numer.magnitude()) + width_of(denom);
            self.digits.grow(prices::big_bytes(width))?;
            let near = Estimate::float(numer, denom);
            self.gains.push((gain, near))?;
        }
        narrow(self.gains.len() - 1)
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// The states, moves and edges together: what one pass over the game reads.
    pub(super) fn size(&self) -> usize {
        self.states.len() + self.moves.len() + self.edges.len()
    }

    pub(super) fn has_choices(&self) -> bool {
        self.moves.len() > self.states.len()
    }

    /// `None` at a chance state or an end.
    pub(super) fn player(&self, state: usize) -> Option<Player> {
        self.states[state].player
    }

    pub(super) fn is_end(&self, state: usize) -> bool {
        self.edges(self.moves(state).start).is_empty()
    }

    pub(super) fn moves(&self, state: usize) -> Range<usize> {
        widen(&self.states[state].moves)
    }

    /// The targets of all the moves of a state.
    pub(super) fn successors(&self, state: usize) -> impl ExactSizeIterator<Item = usize> {
        let moves = self.moves(state);
        let edges = self.moves[moves.start].edges.start..self.moves[moves.end - 1].edges.end;
        let edges = self.edges[widen(&edges)].iter();
        edges.map(|edge| edge.target as usize)
    }

    pub(super) fn targets(&self, action: usize) -> impl ExactSizeIterator<Item = usize> {
        self.edges(action).iter().map(|edge| edge.target as usize)
    }

    pub(super) fn gain(&self, action: usize) -> &Fraction {
        &self.gains[self.moves[action].gain as usize].0
    }

    /// The player who likes a move's gain.
    pub(super) fn gainer(&self, action: usize) -> Option<Player> {
        Player::favoured_by(self.gain(action).parts().0.cmp(&BigInt::ZERO))
    }

    /// Whether two moves are plainly worth the same.
    pub(super) fn are_alike(&self, a: usize, b: usize) -> bool {
        self.edges(a) == self.edges(b) && self.gain(a) == self.gain(b)
    }

    /// A move's targets, each with a float near its chance.
    pub(super) fn chances(&self, action: usize) -> impl Iterator<Item = (usize, f64)> {
        let total = self.moves[action].total;
        let share = 1.0 / f64::from(total.0);
        self.edges(action).iter().map(move |edge| {
            let chance = match total.0 {
                ..LONG => f64::from(edge.weight.0) * share,
                _ => ratio(&self.unpack(edge.weight), &self.unpack(total)),
            };
            (edge.target as usize, chance)
        })
    }

    /// What a move is worth, about, if each state is worth `value(state)`.
    pub(super) fn estimate(&self, action: usize, value: impl Fn(usize) -> Estimate) -> Estimate {
        let gain = self.gains[self.moves[action].gain as usize].1;
        let terms = self.chances(action);
        Estimate::mean(gain, terms.map(|(target, chance)| (chance, value(target))))
    }

    /// What a move is worth, exactly, in terms of its targets.
    pub(super) fn row(
        &self,
        action: usize,
    ) -> WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>> {
        let edges = self.edges(action).iter();
        WeightedSum {
            constant: self.gain(action),
            terms: edges.map(|edge| (edge.target as usize, self.unpack(edge.weight))),
            total: self.unpack(self.moves[action].total),
        }
    }

    fn edges(&self, action: usize) -> &[Transition] {
        &self.edges[widen(&self.moves[action].edges)]
    }

    fn unpack(&self, weight: Packed) -> BigUint {
        match weight.0.checked_sub(LONG) {
            Some(place) => self.long_weights[place as usize].clone(),
            None => weight.0.into(),
        }
    }
}
