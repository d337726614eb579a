//! The best move in every state, found one component at a time from the end of the game.
//!
//! Estimates decide most comparisons. Exact values are computed only where they cannot.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::estimate::Estimate;
use super::exact::{Equations, Exact, WeightedSum};
use super::improvement;
use super::model::Model;
use super::node::Player;
use super::subgame::Subgame;
use crate::limits::{List, budget, cost, prices};
use crate::markov::{self, Components};
use crate::{Fraction, Result};

/// An extended rational number: a value that may be infinite.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extended {
    UnboundedBelow,
    Finite(Fraction),
    UnboundedAbove,
}

impl Extended {
    pub(super) fn unbounded(favoured: Player) -> Extended {
        match favoured {
            Player::Maximizer => Extended::UnboundedAbove,
            Player::Minimizer => Extended::UnboundedBelow,
        }
    }
}

/// Best play, if a chance of both endless gains and endless losses counts as the best of results
/// for the `dominant` player.
pub(super) struct Analysis {
    dominant: Player,
    /// The best move of each state that is not unbounded.
    pub(super) choices: List<u32>,
    /// For each unbounded state, the player whom it favours.
    pub(super) unbounded: List<Option<Player>>,
    is_entry: List<bool>,
    /// The exact values that questions have needed so far.
    exact: Mutex<Exact>,
}

/// Solves a game. A value is defined if it does not depend on who is dominant, so there is a second
/// analysis if that can matter. The first gives the lower values.
pub(super) fn analyse(model: &Model) -> Result<Vec<Analysis>> {
    let components = markov::components(model.len(), |state| model.successors(state))?;
    let mut analyses = vec![Analysis::new(model, &components, Player::Minimizer)?];
    let is_met = |player| analyses[0].unbounded.contains(&Some(player));
    if Player::BOTH.into_iter().all(is_met) {
        analyses.push(Analysis::new(model, &components, Player::Maximizer)?);
    }
    Ok(analyses)
}

impl Analysis {
    fn new(model: &Model, components: &Components, dominant: Player) -> Result<Analysis> {
        budget::spend(cost!(model.size(), prices::ITEM))?;
        let len = model.len() as u64;
        let mut is_entry = List::filled(false, len)?;
        for state in 0..model.len() {
            for target in model.successors(state) {
                is_entry[target] |= components.of(target) != components.of(state);
            }
        }
        let mut analyst = Analyst {
            model,
            components,
            current: 0,
            dominant,
            has_unbounded: false,
            unbounded: List::filled(None, len)?,
            choices: List::collect((0..model.len()).map(|it| model.moves(it).start as u32))?,
            estimates: List::filled(Estimate::ZERO, len)?,
            is_entry,
            exact: Exact::new(model.len())?,
        };
        let mut places = List::filled(0, len)?;
        for members in components.iter().rev() {
            analyst.current = components.of(members[0]);
            match *members {
                [state] if model.successors(state).all(|to| to != state) => {
                    analyst.choose(state)?;
                }
                _ => improvement::solve(&mut analyst, &Subgame::new(model, members, &mut places)?)?,
            }
        }
        Ok(Analysis {
            dominant,
            choices: analyst.choices,
            unbounded: analyst.unbounded,
            is_entry: analyst.is_entry,
            exact: Mutex::new(analyst.exact),
        })
    }

    pub(super) fn value_of_state(&self, model: &Model, state: usize) -> Result<Extended> {
        match self.unbounded[state] {
            Some(player) => Ok(Extended::unbounded(player)),
            None => self.value_of_move(model, self.choices[state] as usize),
        }
    }

    /// The value of making a move, and playing best from then on.
    pub(super) fn value_of_move(&self, model: &Model, action: usize) -> Result<Extended> {
        if let Some(player) = unbounded_by(model, &self.unbounded, self.dominant, action) {
            return Ok(Extended::unbounded(player));
        }
        let play = Play {
            model,
            choices: &self.choices,
            is_entry: &self.is_entry,
        };
        let mut exact = self.exact.lock().unwrap_or_else(PoisonError::into_inner);
        let targets: Vec<_> = model.targets(action).collect();
        let value = exact.with(&play, &targets, |exact| exact.fraction(model.row(action)))?;
        Ok(Extended::Finite(value))
    }
}

/// The player in whose favour a move is unbounded, if it is.
fn unbounded_by(
    model: &Model,
    unbounded: &[Option<Player>],
    dominant: Player,
    action: usize,
) -> Option<Player> {
    let is_met = |&player: &Player| {
        model
            .targets(action)
            .any(|to| unbounded[to] == Some(player))
    };
    [dominant, dominant.opponent()].into_iter().find(is_met)
}

/// The equations for the values of states, when each makes its chosen move.
struct Play<'a> {
    model: &'a Model,
    choices: &'a [u32],
    /// Whether another component leads to each state.
    is_entry: &'a [bool],
}

impl Equations for Play<'_> {
    fn targets(&self, state: usize) -> impl Iterator<Item = usize> {
        self.model.targets(self.choices[state] as usize)
    }

    fn row(&self, state: usize) -> WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>> {
        self.model.row(self.choices[state] as usize)
    }

    fn is_kept(&self, state: usize) -> bool {
        self.is_entry[state] && !self.model.is_end(state)
    }
}

/// An [`Analysis`] in progress. All that the current component leads to is settled.
pub(super) struct Analyst<'a> {
    model: &'a Model,
    components: &'a Components,
    current: usize,
    pub(super) dominant: Player,
    pub(super) has_unbounded: bool,
    unbounded: List<Option<Player>>,
    pub(super) choices: List<u32>,
    pub(super) estimates: List<Estimate>,
    is_entry: List<bool>,
    pub(super) exact: Exact,
}

impl Analyst<'_> {
    pub(super) fn set_unbounded(&mut self, state: usize, favoured: Player) {
        (self.unbounded[state], self.has_unbounded) = (Some(favoured), true);
    }

    pub(super) fn unbounded_by(&self, action: usize) -> Option<Player> {
        let find = || unbounded_by(self.model, &self.unbounded, self.dominant, action);
        self.has_unbounded.then(find).flatten()
    }

    /// Settles a state that is on no cycle.
    fn choose(&mut self, state: usize) -> Result<()> {
        let model = self.model;
        budget::spend(cost!(model.successors(state).len(), prices::ITEM) + prices::ALLOCATION)?;
        let player = model.player(state).unwrap_or(Player::Maximizer);
        let mut finite = Vec::new();
        for action in model.moves(state) {
            match self.unbounded_by(action) {
                None => finite.push((action, model.estimate(action, |to| self.estimates[to]))),
                Some(favoured) if favoured == player => {
                    self.set_unbounded(state, player);
                    return Ok(());
                }
                Some(_) => {}
            }
        }
        let estimates = finite.iter().map(|candidate| candidate.1);
        let Some(leader) = estimates.max_by(|a, b| player.view(a.middle.total_cmp(&b.middle)))
        else {
            self.set_unbounded(state, player.opponent());
            return Ok(());
        };
        finite.retain(|candidate| candidate.1.compare(leader).is_none());
        let mut best = finite[0];
        for &rival in &finite[1..] {
            if !model.are_alike(rival.0, best.0)
                && player.view(self.compare_exactly(&[[rival.0, best.0]])?[0]) == Ordering::Greater
            {
                best = rival;
            }
        }
        (self.choices[state], self.estimates[state]) = (best.0 as u32, best.1);
        Ok(())
    }

    /// How the first move of each pair compares with the second, under the current choices.
    pub(super) fn compare_exactly(&mut self, pairs: &[[usize; 2]]) -> Result<Vec<Ordering>> {
        let model = self.model;
        self.with_exact(pairs.as_flattened(), |exact| {
            let compare = |&[a, b]: &[usize; 2]| exact.compare(model.row(a), model.row(b));
            pairs.iter().map(compare).collect()
        })
    }

    /// How the value of each move compares with zero.
    pub(super) fn signs(&mut self, moves: &[usize]) -> Result<Vec<Ordering>> {
        let model = self.model;
        self.with_exact(moves, |exact| {
            moves.iter().map(|&it| exact.sign(model.row(it))).collect()
        })
    }

    /// Estimates of moves, from their exact values.
    pub(super) fn estimate_exactly(&mut self, moves: &[usize]) -> Result<Vec<Estimate>> {
        let model = self.model;
        self.with_exact(moves, |exact| {
            let estimate = |&action: &usize| exact.estimate(model.row(action));
            moves.iter().map(estimate).collect()
        })
    }

    /// Runs `work` with exact values for the targets of `moves`. Those of the current component are
    /// part of a trial, since its choices may change.
    fn with_exact<R>(
        &mut self,
        moves: &[usize],
        work: impl FnOnce(&mut Exact) -> Result<R>,
    ) -> Result<R> {
        let play = Play {
            model: self.model,
            choices: &self.choices,
            is_entry: &self.is_entry,
        };
        let targets = List::collect(moves.iter().flat_map(|&it| self.model.targets(it)))?;
        let is_current = |state| self.components.of(state) == self.current;
        if targets.iter().any(|&state| is_current(state)) {
            let mut settled = self.exact.missing(&play, &targets)?;
            settled.retain(|&state| !is_current(state) && play.is_kept(state));
            self.exact.with(&play, &settled, |_| Ok(()))?;
            self.exact.begin_trial();
        }
        self.exact.with(&play, &targets, work)
    }
}
