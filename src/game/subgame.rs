//! One strongly connected component of a game, and what players can force in it.

use std::ops::Range;

use super::model::Model;
use super::node::Player;
use super::order::postorder;
use crate::limits::{Held, budget, cost, prices};
use crate::{Result, markov};

/// The bytes of a subgame, and of the tables that are made to solve it.
const BYTES_PER_STATE: u64 = 130;
const BYTES_PER_MOVE: u64 = 80;
const BYTES_PER_EDGE: u64 = 24;

/// States that all reach each other. They and their moves have numbers of their own, from 0.
pub(super) struct Subgame<'a> {
    pub(super) model: &'a Model,
    /// The model's number for each state. Most edges lead to earlier ones.
    pub(super) states: Vec<usize>,
    pub(super) moves: Vec<Action>,
    first_move: Vec<usize>,
    /// The edges that stay inside, as a target and its chance.
    edges: Vec<(usize, f64)>,
    /// The moves that may lead to each state.
    incoming: Vec<u32>,
    first_incoming: Vec<usize>,
    _held: Held,
}

/// A move of a subgame.
pub(super) struct Action {
    /// The model's number for it.
    pub(super) number: usize,
    pub(super) state: usize,
    /// It may leave the subgame.
    pub(super) exits: bool,
    edges: Range<u32>,
}

/// The states from which a goal is reached with a chance above zero, whatever is done against it.
pub(super) struct Attractor {
    /// The states, nearest to the goal first.
    pub(super) states: Vec<usize>,
    /// For each of those states, a move that may bring the goal nearer.
    pub(super) via: Vec<Option<usize>>,
    /// Whether each move is allowed, and is a goal or may lead to one of those states.
    pub(super) is_hit: Vec<bool>,
}

impl Attractor {
    pub(super) fn contains(&self, state: usize) -> bool {
        self.via[state].is_some()
    }
}

impl<'a> Subgame<'a> {
    /// `places` has room for every state of the model. What it holds does not matter.
    pub(super) fn new(model: &'a Model, members: &[usize], places: &mut [u32]) -> Result<Self> {
        let move_count: usize = members.iter().map(|&it| model.moves(it).len()).sum();
        let edge_count: usize = members.iter().map(|&it| model.successors(it).len()).sum();
        let held = Held::new(
            cost!(members.len(), BYTES_PER_STATE)
                + cost!(move_count, BYTES_PER_MOVE)
                + cost!(edge_count, BYTES_PER_EDGE),
        )?;
        budget::spend(cost!(move_count + edge_count, 3, prices::ITEM) + 20 * prices::ALLOCATION)?;

        let place_of = place_in(members, places);
        let inner = |member: usize| model.successors(members[member]).filter_map(&place_of);
        let order = postorder(members.len(), inner).states;
        let states: Vec<_> = order.into_iter().map(|member| members[member]).collect();
        drop(place_of);

        let place_of = place_in(&states, places);
        let (mut moves, mut edges) = (
            Vec::with_capacity(move_count),
            Vec::with_capacity(edge_count),
        );
        let mut first_move = vec![0];
        for (state, &member) in states.iter().enumerate() {
            for number in model.moves(member) {
                let first = edges.len();
                let chances = model.chances(number);
                edges.extend(chances.filter_map(|(to, chance)| Some((place_of(to)?, chance))));
                moves.push(Action {
                    number,
                    state,
                    exits: edges.len() - first < model.targets(number).len(),
                    edges: first as u32..edges.len() as u32,
                });
            }
            first_move.push(moves.len());
        }
        drop(place_of);

        let (first_incoming, incoming) = reversed(states.len(), &moves, &edges);
        Ok(Subgame {
            model,
            states,
            moves,
            first_move,
            edges,
            incoming,
            first_incoming,
            _held: held,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// The states, moves and edges together: what one pass reads.
    pub(super) fn size(&self) -> usize {
        self.states.len() + self.moves.len() + self.edges.len()
    }

    pub(super) fn player(&self, state: usize) -> Option<Player> {
        self.model.player(self.states[state])
    }

    pub(super) fn moves_of(&self, state: usize) -> Range<usize> {
        self.first_move[state]..self.first_move[state + 1]
    }

    /// The state in which a move is made.
    pub(super) fn source(&self, action: usize) -> usize {
        self.moves[action].state
    }

    /// A move's targets inside the subgame, with their chances.
    #[inline]
    pub(super) fn chances(&self, action: usize) -> &[(usize, f64)] {
        let edges = &self.moves[action].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    pub(super) fn targets(&self, action: usize) -> impl Iterator<Item = usize> {
        self.chances(action).iter().map(|edge| edge.0)
    }

    /// The attractor of the moves that are goals, among those that are allowed. In a state that
    /// `helps`, one move toward the goal is enough. In any other, all moves must lead toward it.
    pub(super) fn attractor(
        &self,
        is_allowed: impl Fn(usize) -> bool,
        helps: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize) -> bool,
    ) -> Result<Attractor> {
        budget::spend(cost!(self.size(), prices::ITEM) + 5 * prices::ALLOCATION)?;
        let is_allowed: Vec<_> = (0..self.moves.len()).map(is_allowed).collect();
        let needed = |state| match helps(state) {
            true => 1,
            false => self.moves_of(state).filter(|&it| is_allowed[it]).count(),
        };
        let mut hits_needed: Vec<_> = (0..self.len()).map(needed).collect();
        let (mut states, mut via) = (Vec::new(), vec![None; self.len()]);
        let mut is_hit = vec![false; self.moves.len()];
        let mut hit = |action: usize, states: &mut Vec<usize>| {
            let state = self.source(action);
            if !std::mem::replace(&mut is_hit[action], true) && via[state].is_none() {
                hits_needed[state] -= 1;
                if hits_needed[state] == 0 {
                    via[state] = Some(action);
                    states.push(state);
                }
            }
        };
        for action in (0..self.moves.len()).filter(|&it| is_allowed[it] && is_goal(it)) {
            hit(action, &mut states);
        }
        let mut done = 0;
        while let Some(&state) = states.get(done) {
            let incoming = self.first_incoming[state]..self.first_incoming[state + 1];
            for &action in &self.incoming[incoming] {
                if is_allowed[action as usize] {
                    hit(action as usize, &mut states);
                }
            }
            done += 1;
        }
        Ok(Attractor {
            states,
            via,
            is_hit,
        })
    }

    /// The moves of the end components: those that play can repeat for ever, if both players agree.
    pub(super) fn repeatable_moves(&self) -> Result<Vec<usize>> {
        let mut strays: Vec<_> = self.moves.iter().map(|action| action.exits).collect();
        loop {
            let leaks = self.attractor(|_| true, |_| false, |action| strays[action])?;
            strays = leaks.is_hit;
            if leaks.states.len() == self.len() {
                return Ok(Vec::new());
            }
            let staying = |state| self.moves_of(state).filter(|&action| !strays[action]);
            let components = markov::components(self.len(), |state| {
                staying(state).flat_map(|action| self.targets(action))
            })?;
            let (repeatable, crossing): (Vec<_>, Vec<_>) =
                (0..self.len()).flat_map(staying).partition(|&action| {
                    let own = components.of(self.source(action));
                    self.targets(action).all(|to| components.of(to) == own)
                });
            if crossing.is_empty() {
                return Ok(repeatable);
            }
            for action in crossing {
                strays[action] = true;
            }
        }
    }
}

/// Finds the place of a state in `states`, if it has one.
fn place_in(states: &[usize], places: &mut [u32]) -> impl Fn(usize) -> Option<usize> {
    for (place, &state) in states.iter().enumerate() {
        places[state] = place as u32;
    }
    |state| {
        let place = places[state] as usize;
        (states.get(place) == Some(&state)).then_some(place)
    }
}

/// The moves sorted by target, and where those of each target begin.
fn reversed(len: usize, moves: &[Action], edges: &[(usize, f64)]) -> (Vec<usize>, Vec<u32>) {
    let mut bounds = vec![0; len + 1];
    for &(target, _) in edges {
        bounds[target] += 1;
    }
    for target in 1..=len {
        bounds[target] += bounds[target - 1];
    }
    let mut incoming = vec![0; edges.len()];
    for (index, action) in moves.iter().enumerate().rev() {
        for edge in action.edges.clone() {
            let bound = &mut bounds[edges[edge as usize].0];
            *bound -= 1;
            incoming[*bound] = index as u32;
        }
    }
    (bounds, incoming)
}
