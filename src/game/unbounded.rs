//! Where gains can go on for ever.
//!
//! In these functions `is_open` tells which moves are still in play. A state with no open move is
//! out of the subgame, and no open move leads to it.

use super::node::Player;
use super::subgame::Subgame;
use crate::{Error, Result};

/// The player who likes the gains of the `repeatable` moves, if any has a gain.
pub(super) fn gainer(subgame: &Subgame, repeatable: &[usize]) -> Result<Option<Player>> {
    let gainer_of = |&action: &usize| subgame.model.gainer(subgame.moves[action].number);
    let mut gainers = repeatable.iter().filter_map(gainer_of);
    let first = gainers.next();
    if gainers.any(|other| Some(other) != first) {
        return Err(Error::invalid_input(
            "play can go on for ever in a component with gains of both signs, which is not \
             supported; move the gains of one sign into the final payoff, or bound the play",
        ));
    }
    Ok(first)
}

/// Takes out and returns the states where `player` can force a chance of an unbounded total: by a
/// move that `is_unbounded`, or by endless gains if they are the subgame's gainer. Closes the
/// opponent's moves that risk those states.
pub(super) fn remove(
    subgame: &Subgame,
    is_open: &mut [bool],
    player: Player,
    is_gainer: bool,
    is_unbounded: impl Fn(usize) -> bool,
) -> Result<Vec<usize>> {
    let mut removed = Vec::new();
    let mut is_endless = vec![false; subgame.len()];
    loop {
        let region = subgame.attractor(
            |action| is_open[action],
            |state| subgame.player(state) == Some(player),
            |action| is_endless[subgame.source(action)] || is_unbounded(action),
        )?;
        for (action, is_open) in is_open.iter_mut().enumerate() {
            *is_open &= !region.is_hit[action] && !region.contains(subgame.source(action));
        }
        removed.extend(region.states);
        if is_gainer {
            is_endless = endless_gains(subgame, |action| is_open[action], player)?.is_endless;
        }
        if !is_endless.contains(&true) {
            return Ok(removed);
        }
    }
}

/// Changes the opponent's moves in `choices` where they would give `gainer` a chance of endless
/// gains. No state that is left may be unbounded.
pub(super) fn defend(
    subgame: &Subgame,
    is_open: &[bool],
    gainer: Player,
    choices: &mut [usize],
) -> Result<()> {
    let is_defender = |state| subgame.player(state) == Some(gainer.opponent());
    let is_played = |action: usize| {
        let state = subgame.source(action);
        is_open[action] && (!is_defender(state) || choices[state] == action)
    };
    let is_endless = endless_gains(subgame, is_played, gainer)?.is_endless;
    if is_endless.contains(&true) {
        let at_risk =
            subgame.attractor(is_played, |_| true, |it| is_endless[subgame.source(it)])?;
        let defence = endless_gains(subgame, |action| is_open[action], gainer)?.defence;
        for state in at_risk.states.into_iter().filter(|&it| is_defender(it)) {
            choices[state] = defence[state].unwrap_or(choices[state]);
        }
    }
    Ok(())
}

struct EndlessGains {
    /// The states from which the gainer can make sure of gaining for ever inside the subgame.
    is_endless: Vec<bool>,
    /// If there are none: moves for the opponent, with which gains surely stop.
    defence: Vec<Option<usize>>,
}

/// Solves an almost-sure Büchi game. It peels off, in turn, the states where the opponent has a
/// chance to get away and those where the opponent can keep clear of gains.
fn endless_gains(
    subgame: &Subgame,
    is_open: impl Fn(usize) -> bool,
    gainer: Player,
) -> Result<EndlessGains> {
    let is_gainers = |state| subgame.player(state) == Some(gainer);
    let has_moves = |state| subgame.moves_of(state).any(&is_open);
    let mut is_endless: Vec<_> = (0..subgame.len()).map(has_moves).collect();
    let mut defence = vec![None; subgame.len()];
    loop {
        let away = subgame.attractor(
            |action| is_open(action) && is_endless[subgame.source(action)],
            |state| !is_gainers(state),
            |it| subgame.moves[it].exits || subgame.targets(it).any(|to| !is_endless[to]),
        )?;
        for &state in &away.states {
            (is_endless[state], defence[state]) = (false, away.via[state]);
        }
        let stays = |action| is_open(action) && !away.is_hit[action];
        let gains = subgame.attractor(
            |action| stays(action) && is_endless[subgame.source(action)],
            is_gainers,
            |action| subgame.model.gainer(subgame.moves[action].number) == Some(gainer),
        )?;
        let is_clear = |&state: &usize| is_endless[state] && !gains.contains(state);
        let clear: Vec<_> = (0..subgame.len()).filter(is_clear).collect();
        if clear.is_empty() {
            return Ok(EndlessGains {
                is_endless,
                defence,
            });
        }
        for state in clear {
            is_endless[state] = false;
            defence[state] = subgame
                .moves_of(state)
                .find(|&action| stays(action) && !gains.is_hit[action]);
        }
    }
}
