//! Choosing among equal moves, so that play does not stall.
//!
//! Moves that keep the value may still never collect it: play can stay for ever among states that
//! are worth more than nothing to the player.

use super::node::Player;
use super::subgame::Subgame;
use crate::Result;
use crate::limits::{budget, cost, prices};

/// Changes `player`'s `choices`, which are the first of the best moves, where the opponent could
/// stall against them. A move `is_safe` if play cannot stall through it at the player's cost.
///
/// It starts from moves that surely make progress. Then, farthest from safety first, each state
/// takes its earliest move that closes no trap. Such a trap would hold only states that are already
/// settled, so no choice needs a second look.
pub(super) fn avoid(
    subgame: &Subgame,
    player: Player,
    is_best: impl Fn(usize) -> bool,
    is_safe: impl Fn(usize) -> bool,
    choices: &mut [usize],
) -> Result<()> {
    let is_mine = |state| subgame.player(state) == Some(player);
    let is_played = |action: usize, choices: &[usize]| {
        let state = subgame.source(action);
        is_best(action) && (!is_mine(state) || choices[state] == action)
    };
    let free = subgame.attractor(|action| is_played(action, choices), |_| false, &is_safe)?;
    let stuck = subgame.attractor(
        |action| is_best(action) && !free.contains(subgame.source(action)),
        is_mine,
        |action| is_safe(action) || subgame.targets(action).any(|to| free.contains(to)),
    )?;
    let mut traps = Traps {
        subgame,
        marks: vec![Mark::Unsettled; subgame.len()],
        leaders: (0..subgame.len()).collect(),
    };
    for &state in stuck.states.iter().rev() {
        traps.marks[state] = Mark::Settled;
        if !is_mine(state) {
            continue;
        }
        for action in subgame.moves_of(state).filter(|&action| is_best(action)) {
            choices[state] = action;
            if stuck.via[state] == Some(action)
                || !traps.holds(state, |it| is_played(it, choices), &is_safe)?
            {
                break;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// It makes progress, whatever the settled states do.
    Unsettled,
    Settled,
    /// Settled, and met by the search in progress.
    Met,
    /// Met, and shown to have a way out.
    Escapes,
}

struct Traps<'a> {
    subgame: &'a Subgame<'a>,
    marks: Vec<Mark>,
    /// A union-find forest. A state's only way out is through its leader, so searches skip to that.
    leaders: Vec<usize>,
}

impl Traps<'_> {
    /// Whether the opponent can keep play among the settled states for ever, from `start`.
    fn holds(
        &mut self,
        start: usize,
        is_played: impl Fn(usize) -> bool,
        is_safe: impl Fn(usize) -> bool,
    ) -> Result<bool> {
        let subgame = self.subgame;
        let played = |state| subgame.moves_of(state).filter(|&action| is_played(action));
        let (mut met, mut done, mut has_way_out, mut size) = (vec![start], 0, false, 0);
        self.marks[start] = Mark::Met;
        while let Some(&state) = met.get(done) {
            size += subgame.model.successors(subgame.states[state]).len();
            for action in played(state) {
                if is_safe(action) || self.leads_out(action) {
                    has_way_out = true;
                    continue;
                }
                for target in subgame.targets(action) {
                    let leader = self.leader(target);
                    if self.marks[leader] == Mark::Settled {
                        self.marks[leader] = Mark::Met;
                        met.push(leader);
                    }
                }
            }
            done += 1;
        }
        let pass = cost!(size, prices::ITEM);
        budget::spend(pass + prices::ALLOCATION)?;
        let mut is_spreading = has_way_out;
        while std::mem::take(&mut is_spreading) && self.marks[start] == Mark::Met {
            budget::spend(pass)?;
            for &state in met.iter().rev() {
                if self.marks[state] == Mark::Met
                    && played(state).all(|action| is_safe(action) || self.leads_out(action))
                {
                    (self.marks[state], is_spreading) = (Mark::Escapes, true);
                }
            }
        }
        let is_trapped = self.marks[start] == Mark::Met;
        for state in met {
            self.marks[state] = Mark::Settled;
            if !has_way_out {
                self.leaders[state] = start;
            }
        }
        Ok(is_trapped)
    }

    fn leads_out(&mut self, action: usize) -> bool {
        self.subgame.targets(action).any(|target| {
            let leader = self.leader(target);
            matches!(self.marks[leader], Mark::Unsettled | Mark::Escapes)
        })
    }

    fn leader(&mut self, mut state: usize) -> usize {
        while self.leaders[state] != state {
            self.leaders[state] = self.leaders[self.leaders[state]];
            state = self.leaders[state];
        }
        state
    }
}
