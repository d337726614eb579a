//! A small game as a table, solved by trying every pair of stationary strategies.

use dice::game::{Node, Player};
use dice::{Distribution, Fraction, Result};

#[derive(Clone, Debug)]
pub struct Move {
    pub gain: Fraction,
    /// Each entry is equally likely. At an end there are none, and the gain is the payoff.
    pub targets: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct State {
    /// Without a player there is one move.
    pub player: Option<Player>,
    pub moves: Vec<Move>,
}

/// One move for each state.
pub type Profile = Vec<usize>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Total {
    Below,
    Finite(Fraction),
    Above,
}

/// The least and the most that a total can be said to be. They differ if it is undefined.
pub type Bounds = [Total; 2];

#[derive(Clone, Debug)]
pub struct Table(pub Vec<State>);

impl Table {
    pub fn node(&self, state: usize) -> Result<Node<usize, usize>> {
        let State { player, moves } = &self.0[state];
        let odds = |it: &Move| Distribution::from_weights(it.targets.iter().map(|&to| (to, 1)));
        let offers =
            || Result::<Vec<_>>::from_iter((0..).zip(moves).map(|(n, it)| Ok((n, odds(it)?))));
        Ok(match player {
            None if moves[0].targets.is_empty() => Node::end(&moves[0].gain),
            None => Node::chance(odds(&moves[0])?).gain(&moves[0].gain),
            Some(Player::Maximizer) => Node::maximize(offers()?),
            Some(Player::Minimizer) => Node::minimize(offers()?),
        }
        .gain_by_move(|&place| moves[place].gain.clone()))
    }

    pub fn profiles(&self) -> Vec<Profile> {
        self.0.iter().fold(vec![Vec::new()], |profiles, state| {
            let longer = |it: &Profile| {
                Vec::from_iter((0..state.moves.len()).map(|n| [&it[..], &[n]].concat()))
            };
            profiles.iter().flat_map(longer).collect()
        })
    }

    /// Which states each can reach, itself included, by the moves that are allowed.
    pub fn reach(&self, is_allowed: impl Fn(usize, usize) -> bool) -> Vec<Vec<bool>> {
        let len = self.0.len();
        let from = |start: usize| {
            let (mut is_met, mut waiting) = (vec![false; len], vec![start]);
            while let Some(state) = waiting.pop() {
                if !std::mem::replace(&mut is_met[state], true) {
                    let moves = self.0[state].moves.iter().enumerate();
                    let allowed = moves.filter(|&(place, _)| is_allowed(state, place));
                    waiting.extend(allowed.flat_map(|(_, it)| &it.targets));
                }
            }
            is_met
        };
        (0..len).map(from).collect()
    }

    /// Whether some states that all reach each other have gains of both signs.
    pub fn has_mixed_component(&self) -> bool {
        let (reach, zero) = (self.reach(|_, _| true), Fraction::from(0));
        let gains = |state: usize| self.0[state].moves.iter().map(|it| &it.gain);
        let mut pairs = (0..reach.len()).flat_map(|a| (0..reach.len()).map(move |b| (a, b)));
        pairs.any(|(a, b)| {
            reach[a][b]
                && reach[b][a]
                && gains(a).any(|it| *it > zero)
                && gains(b).any(|it| *it < zero)
        })
    }

    /// What each state is worth when `profile` is played.
    pub fn totals(&self, profile: &[usize]) -> Vec<Bounds> {
        let (len, zero) = (self.0.len(), Fraction::from(0));
        let played = |state: usize| &self.0[state].moves[profile[state]];
        let reach = self.reach(|state, place| profile[state] == place);
        let recurs = |state: usize| {
            !played(state).targets.is_empty()
                && (0..len).all(|to| !reach[state][to] || reach[to][state])
        };
        let finite = self.expected(profile, recurs, |state| played(state).gain.clone());
        let bounds = |(state, finite): (usize, Fraction)| {
            let endless = || (0..len).filter(|&to| reach[state][to] && recurs(to));
            let gains = endless().any(|to| played(to).gain > zero);
            match (endless().any(|to| played(to).gain < zero), gains) {
                (true, true) => [Total::Below, Total::Above],
                (true, false) => [Total::Below, Total::Below],
                (false, true) => [Total::Above, Total::Above],
                (false, false) => [Total::Finite(finite.clone()), Total::Finite(finite)],
            }
        };
        finite.into_iter().enumerate().map(bounds).collect()
    }

    /// The expected sum of `gain` until play ends or `stops`, by Gauss-Jordan elimination.
    pub fn expected(
        &self,
        profile: &[usize],
        stops: impl Fn(usize) -> bool,
        gain: impl Fn(usize) -> Fraction,
    ) -> Vec<Fraction> {
        let (len, zero) = (self.0.len(), Fraction::from(0));
        let mut rows = vec![vec![zero.clone(); len + 1]; len];
        for (state, row) in rows.iter_mut().enumerate() {
            let targets = &self.0[state].moves[profile[state]].targets;
            row[state] = targets.len().max(1).into();
            if !stops(state) {
                row[len] = gain(state) * &row[state];
                targets.iter().for_each(|&to| row[to] -= 1);
            }
        }
        for pivot in 0..len {
            let source = rows[pivot].clone();
            for (_, row) in (0..)
                .zip(&mut rows)
                .filter(|(n, row)| *n != pivot && row[pivot] != zero)
            {
                let factor = &row[pivot] / &source[pivot];
                for column in (pivot..=len).filter(|&column| source[column] != zero) {
                    row[column] -= &factor * &source[column];
                }
            }
        }
        (0..len).map(|it| &rows[it][len] / &rows[it][it]).collect()
    }
}

/// The totals of every profile.
pub struct Trials<'a> {
    table: &'a Table,
    totals: Vec<(Profile, Vec<Bounds>)>,
}

impl<'a> Trials<'a> {
    pub fn new(table: &'a Table) -> Self {
        let profiles = table.profiles().into_iter();
        let totals = profiles.map(|it| (it.clone(), table.totals(&it))).collect();
        Trials { table, totals }
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.totals.iter().map(|trial| &trial.0)
    }

    /// What `player` is sure of at `state` by their moves in `profile`, against every reply.
    pub fn assured(&self, player: Player, profile: &[usize], state: usize) -> &Total {
        let is_theirs = |state: usize| self.table.0[state].player == Some(player);
        let agrees =
            |other: &Profile| (0..other.len()).all(|it| !is_theirs(it) || other[it] == profile[it]);
        let replies = self.totals.iter().filter(|trial| agrees(&trial.0));
        let worst = match player {
            Player::Maximizer => replies.map(|trial| &trial.1[state][0]).min(),
            Player::Minimizer => replies.map(|trial| &trial.1[state][1]).max(),
        };
        worst.unwrap()
    }

    /// The most that the maximizer can make sure of, and the least that the minimizer can.
    pub fn value(&self, state: usize) -> Bounds {
        let assured = |player| {
            let is_idle =
                move |(it, &place): (&State, &usize)| it.player == Some(player) || place == 0;
            let profiles = self.profiles();
            let own =
                profiles.filter(move |profile| self.table.0.iter().zip(*profile).all(is_idle));
            own.map(move |profile| self.assured(player, profile, state).clone())
        };
        [
            assured(Player::Maximizer).max(),
            assured(Player::Minimizer).min(),
        ]
        .map(Option::unwrap)
    }
}
