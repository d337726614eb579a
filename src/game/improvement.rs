//! Strategy improvement in one subgame.
//!
//! The *inner* player improves until they make the best reply, and then the *outer* player improves
//! once. If endless play has gains, the outer player is the one who dislikes them, and starts with
//! moves that stop them. Every pair of strategies met then has a finite value.
//!
//! A player improves by a move that is strictly better. Failing that, they look for a trap: states
//! that are worse than nothing for them, where equal moves can keep play for ever. When neither
//! player can do either, both strategies are optimal.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::analysis::Analyst;
use super::estimate::Estimate;
use super::iteration::Guesses;
use super::node::Player;
use super::subgame::Subgame;
use super::{stalling, unbounded};
use crate::Result;
use crate::limits::{budget, cost, prices};

/// Finds which states of `subgame` are unbounded, and the best move in each of the others.
pub(super) fn solve(analyst: &mut Analyst, subgame: &Subgame) -> Result<()> {
    let repeatable = subgame.repeatable_moves()?;
    let gainer = unbounded::gainer(subgame, &repeatable)?;
    let mut is_open = vec![true; subgame.moves.len()];
    if gainer.is_some() || analyst.has_unbounded {
        for player in [analyst.dominant, analyst.dominant.opponent()] {
            let is_gainer = gainer == Some(player);
            let leads = |it: usize| analyst.unbounded_by(subgame.moves[it].number) == Some(player);
            for state in unbounded::remove(subgame, &mut is_open, player, is_gainer, leads)? {
                analyst.set_unbounded(subgame.states[state], player);
            }
        }
    }
    // Estimates serve only to compare moves.
    if !subgame.model.has_choices() {
        return Ok(());
    }

    let can_stall = !repeatable.is_empty();
    let mut choices = first_moves(subgame, |action| is_open[action]);
    if can_stall {
        let out = subgame.attractor(|it| is_open[it], |_| true, |it| subgame.moves[it].exits)?;
        for (choice, via) in choices.iter_mut().zip(out.via) {
            *choice = via.unwrap_or(*choice);
        }
    }
    let mut guesses = Guesses::new(subgame, &analyst.estimates);
    guesses.propose(&is_open, can_stall, &mut choices)?;
    if let Some(gainer) = gainer {
        unbounded::defend(subgame, &is_open, gainer, &mut choices)?;
    }
    let improvement = Improvement {
        analyst,
        subgame,
        guesses,
        is_open,
        can_stall,
        inner: gainer.unwrap_or(Player::Maximizer),
        choices,
        worths: Vec::new(),
        verdicts: Vec::new(),
        favoured: Vec::new(),
    };
    improvement.run()
}

/// Each state's first move that is allowed, or its first move if none is.
fn first_moves(subgame: &Subgame, is_allowed: impl Fn(usize) -> bool) -> Vec<usize> {
    let first = |state| {
        let moves = subgame.moves_of(state);
        let allowed = moves.clone().find(|&action| is_allowed(action));
        allowed.unwrap_or(moves.start)
    };
    (0..subgame.len()).map(first).collect()
}

struct Improvement<'a, 'b> {
    analyst: &'a mut Analyst<'b>,
    subgame: &'a Subgame<'a>,
    guesses: Guesses<'a>,
    /// False for the moves that are unbounded, or are made in an unbounded state.
    is_open: Vec<bool>,
    /// Whether play can stay in the subgame for ever.
    can_stall: bool,
    inner: Player,
    /// The move that each state makes.
    choices: Vec<usize>,
    /// What each move is worth to the player who makes it, roughly.
    worths: Vec<f64>,
    /// How each move compares with its state's choice, for that player. `None` until it is known.
    verdicts: Vec<Option<Ordering>>,
    /// For each state, who prefers its value to nothing. Found only if play can stall.
    favoured: Vec<Option<Player>>,
}

impl Improvement<'_, '_> {
    fn run(mut self) -> Result<()> {
        self.evaluate()?;
        while self.improve(self.inner)? || self.improve(self.inner.opponent())? {
            self.analyst.exact.undo_trial();
            self.evaluate()?;
        }
        self.analyst.exact.accept_trial();

        let is_best = |action| self.is_equal(action);
        let mut choices = first_moves(self.subgame, is_best);
        for player in Player::BOTH.into_iter().filter(|_| self.can_stall) {
            let is_safe = |action| self.is_safe(player, action);
            stalling::avoid(self.subgame, player, is_best, is_safe, &mut choices)?;
        }
        self.choices = choices;
        self.publish();
        Ok(())
    }

    fn publish(&mut self) {
        for (&state, &choice) in self.subgame.states.iter().zip(&self.choices) {
            self.analyst.choices[state] = self.subgame.moves[choice].number as u32;
        }
    }

    /// Estimates what the choices are worth, and judges every move that the estimates can.
    fn evaluate(&mut self) -> Result<()> {
        let (subgame, model) = (self.subgame, self.subgame.model);
        budget::spend(cost!(subgame.size(), 3, prices::ITEM))?;
        self.publish();
        let is_transient = self.transient_states()?;
        let estimates = &mut self.analyst.estimates;
        if !(self.guesses).enclose(&self.choices, &is_transient, estimates)? {
            let states = self.open_states();
            let chosen: Vec<_> = states.iter().map(|&state| self.chosen(state)).collect();
            let exact = self.analyst.estimate_exactly(&chosen)?;
            for (state, estimate) in states.into_iter().zip(exact) {
                self.analyst.estimates[subgame.states[state]] = estimate;
            }
        }
        self.favoured.clear();
        self.worths = vec![0.0; subgame.moves.len()];
        self.verdicts = vec![Some(Less); subgame.moves.len()];
        for state in self.open_states() {
            let player = subgame.player(state).unwrap_or(Player::Maximizer);
            let (chosen, estimates) = (self.chosen(state), &self.analyst.estimates);
            for action in subgame.moves_of(state).filter(|&it| self.is_open[it]) {
                let number = subgame.moves[action].number;
                if number == chosen || model.are_alike(number, chosen) {
                    self.verdicts[action] = Some(Equal);
                    continue;
                }
                let worth = model.estimate(number, |to| estimates[to]);
                let ordering = worth.compare(estimates[subgame.states[state]]);
                self.verdicts[action] = ordering.map(|ordering| player.view(ordering));
                self.worths[action] = match player {
                    Player::Maximizer => worth.middle,
                    Player::Minimizer => -worth.middle,
                };
            }
        }
        Ok(())
    }

    /// The states from which the choices may lead out, or to a gain. Endless play has no gains, so
    /// play surely leaves these, and the others are worth zero.
    fn transient_states(&self) -> Result<Vec<bool>> {
        let subgame = self.subgame;
        if !self.can_stall {
            return Ok(self.choices.iter().map(|&it| self.is_open[it]).collect());
        }
        let has_gain = |action: usize| !subgame.model.gain(subgame.moves[action].number).is_zero();
        let transient = subgame.attractor(
            |action| self.is_open[action] && self.is_chosen(action),
            |_| true,
            |action| subgame.moves[action].exits || has_gain(action),
        )?;
        Ok(transient.via.iter().map(Option::is_some).collect())
    }

    /// Changes some of `player`'s choices for the better, by the cheapest means that can.
    fn improve(&mut self, player: Player) -> Result<bool> {
        if self.switch(player) {
            return Ok(true);
        }
        self.judge_exactly(player)?;
        Ok(self.switch(player) || (self.can_stall && self.enter_trap(player)?))
    }

    /// Switches wherever a move is known to be strictly better.
    fn switch(&mut self, player: Player) -> bool {
        let mut has_switched = false;
        for state in (0..self.subgame.len()).filter(|&it| self.subgame.player(it) == Some(player)) {
            let moves = self.subgame.moves_of(state);
            let better = moves.filter(|&action| self.verdicts[action] == Some(Greater));
            if let Some(best) = better.max_by(|&a, &b| self.worths[a].total_cmp(&self.worths[b])) {
                (self.choices[state], has_switched) = (best, true);
            }
        }
        has_switched
    }

    fn judge_exactly(&mut self, player: Player) -> Result<()> {
        let subgame = self.subgame;
        let is_in_doubt = |&action: &usize| {
            self.verdicts[action].is_none()
                && subgame.player(subgame.source(action)) == Some(player)
        };
        let doubts: Vec<_> = (0..subgame.moves.len()).filter(is_in_doubt).collect();
        let pair = |&it: &usize| [subgame.moves[it].number, self.chosen(subgame.source(it))];
        let pairs: Vec<_> = doubts.iter().map(pair).collect();
        let orderings = self.analyst.compare_exactly(&pairs)?;
        for (action, ordering) in doubts.into_iter().zip(orderings) {
            self.verdicts[action] = Some(player.view(ordering));
        }
        Ok(())
    }

    /// Makes `player` stall wherever that is sure to work, and is better than the value.
    fn enter_trap(&mut self, player: Player) -> Result<bool> {
        if self.favoured.is_empty() {
            self.find_favoured()?;
        }
        let (subgame, opponent) = (self.subgame, player.opponent());
        let is_opponents = |state| subgame.player(state) == Some(opponent);
        // The inner player replies to fixed moves. The outer one must expect any equal reply.
        let is_ruled_out = |action| {
            player == self.inner && is_opponents(subgame.source(action)) && !self.is_chosen(action)
        };
        let out = subgame.attractor(
            |action| self.is_equal(action) && !is_ruled_out(action),
            is_opponents,
            |action| self.is_safe(opponent, action),
        )?;
        let mut has_switched = false;
        for state in (0..subgame.len()).filter(|&it| subgame.player(it) == Some(player)) {
            let stays = |&action: &usize| self.is_equal(action) && !out.is_hit[action];
            if out.is_hit[self.choices[state]]
                && let Some(action) = subgame.moves_of(state).find(stays)
            {
                (self.choices[state], has_switched) = (action, true);
            }
        }
        Ok(has_switched)
    }

    fn find_favoured(&mut self) -> Result<()> {
        let subgame = self.subgame;
        self.favoured = vec![None; subgame.len()];
        let mut doubts = Vec::new();
        for state in self.open_states() {
            let estimate = self.analyst.estimates[subgame.states[state]];
            match estimate.compare(Estimate::ZERO) {
                Some(sign) => self.favoured[state] = Player::favoured_by(sign),
                None => doubts.push(state),
            }
        }
        let chosen: Vec<_> = doubts.iter().map(|&state| self.chosen(state)).collect();
        let signs = self.analyst.signs(&chosen)?;
        for (state, sign) in doubts.into_iter().zip(signs) {
            self.favoured[state] = Player::favoured_by(sign);
        }
        Ok(())
    }

    /// Whether play that repeats a move for ever cannot cost `player` the value.
    fn is_safe(&self, player: Player, action: usize) -> bool {
        let action = &self.subgame.moves[action];
        action.exits || self.favoured[action.state] != Some(player)
    }

    fn is_equal(&self, action: usize) -> bool {
        self.verdicts[action] == Some(Equal)
    }

    fn is_chosen(&self, action: usize) -> bool {
        self.choices[self.subgame.source(action)] == action
    }

    /// The model's number for a state's choice.
    fn chosen(&self, state: usize) -> usize {
        self.subgame.moves[self.choices[state]].number
    }

    /// The states that are not unbounded.
    fn open_states(&self) -> Vec<usize> {
        let is_open = |&state: &usize| self.is_open[self.choices[state]];
        (0..self.subgame.len()).filter(is_open).collect()
    }
}
