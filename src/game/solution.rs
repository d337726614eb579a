//! Questions about a solved game.

use std::convert::Infallible;
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use super::analysis::{Analysis, Extended, analyse};
use super::endings::{Ending, endings};
use super::model::{Model, Names, explore};
use super::node::{Node, Player};
use crate::limits::{Held, budget, cost, prices};
use crate::num::width_of;
use crate::{Distribution, Error, Fraction, Result};

/// The value and the best move of every state that can be reached, by good moves or bad.
///
/// The best moves are known once a game is solved. Exact values away from best play are worked out
/// when they are first asked for, which at worst costs as much as solving did.
///
/// ```
/// use dice::game::{Ending, Node, solve};
/// use dice::{Distribution, d};
///
/// // Roll a d6 up to three times, and score the last roll. A state is (face, rolls left).
/// let game = solve((0, 3), |&(face, left)| Ok(match left {
///     0 => Node::end(face),
///     _ => Node::maximize([
///         ("stop", Distribution::constant((face, 0))),
///         ("roll", d(6).map(|&next| (next, left - 1))),
///     ]),
/// }))?;
/// assert_eq!(game.value().to_string(), "14/3");
/// assert_eq!(game.value_at(&(4, 2))?.to_string(), "17/4");
/// assert_eq!(game.best_move(&(4, 2))?, &"roll");
///
/// let second = &game.ranked_moves(&(4, 2))?[1];
/// assert_eq!((second.label(), second.value()), (&"stop", Some(&4.into())));
/// assert_eq!(second.loss(), Some(&"1/4".parse()?));
///
/// assert_eq!(game.endings()?.probability(&Ending::At((6, 0))).to_string(), "1/3");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone)]
pub struct Solution<S, M = Infallible> {
    value: Fraction,
    model: Model,
    names: Names<S, M>,
    /// One, or two if some values may be undefined: those on which they disagree.
    analyses: Arc<[Analysis]>,
}

impl<S: Ord + Hash + Clone, M: Clone> Solution<S, M> {
    pub(super) fn new(start: S, rules: impl FnMut(&S) -> Result<Node<S, M>>) -> Result<Self> {
        let (model, names) = explore(start, rules)?;
        let mut solution = Solution {
            value: Fraction::default(),
            analyses: analyse(&model)?.into(),
            model,
            names,
        };
        solution.value = solution.value_of(0, "the game")?;
        Ok(solution)
    }

    /// The expected total from `state` on, its own gain included. [`Solution`] has an example, and
    /// the cost.
    ///
    /// # Errors
    ///
    /// If `state` is unreachable, its value is unbounded or undefined, or the work is past the
    /// [ceiling](crate::Limits).
    pub fn value_at(&self, state: &S) -> Result<Fraction> {
        budget::ceiling(|| self.value_of(self.number(state)?, "the state"))
    }

    /// The best move in `state`: the first listed among equals, unless that
    /// [would stall](super#what-a-game-is-worth). It is looked up. See [`Solution`] for an example.
    ///
    /// # Errors
    ///
    /// If `state` is unreachable, a chance state or an end, or its value is unbounded or undefined.
    /// The message says which.
    pub fn best_move(&self, state: &S) -> Result<&M> {
        budget::ceiling(|| {
            let (state, _) = self.decision(state)?;
            Ok(self.names.label(&self.model, state, self.choice(state)))
        })
    }

    /// Every move in `state`, from best to worst, with what it loses. The first is the
    /// [best move](Self::best_move), and other equal moves are in the order listed. It costs one
    /// [value](Self::value_at) for each. See [`Solution`] for an example.
    ///
    /// # Errors
    ///
    /// As for [`best_move`](Self::best_move), or if the work is past the [ceiling](crate::Limits).
    pub fn ranked_moves(&self, state: &S) -> Result<Vec<RankedMove<'_, M>>> {
        budget::ceiling(|| {
            let (state, player) = self.decision(state)?;
            let best = self.value_of(state, "the state")?;
            let (mut ranked, mut held) = (Vec::new(), Held::default());
            for action in self.model.moves(state) {
                let [lower, upper] = self.bounds(|it| it.value_of_move(&self.model, action))?;
                let value = finite([lower.clone(), upper.clone()], "the move").ok();
                let width = width_of(value.as_ref().unwrap_or(&best).parts().1);
                budget::spend(cost!(prices::gcd(width + width_of(best.parts().1)), 2))?;
                held.grow(cost!(prices::big_bytes(width), 6))?;
                let (assured, loss) = match player {
                    Player::Maximizer => (lower, value.as_ref().map(|value| &best - value)),
                    Player::Minimizer => (upper, value.as_ref().map(|value| value - &best)),
                };
                let label = self.names.label(&self.model, state, action);
                let is_other = action != self.choice(state);
                ranked.push((is_other, assured, RankedMove { label, value, loss }));
            }
            ranked.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| player.view(b.1.cmp(&a.1))));
            Ok(ranked.into_iter().map(|entry| entry.2).collect())
        })
    }

    /// The odds of each way that the game turns out, when every player makes the best moves from
    /// the start. It costs about as much as solving did. See [`Solution`] for an example.
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    pub fn endings(&self) -> Result<Distribution<Ending<S>>> {
        let names = self.names.numbers.iter();
        let names = names.map(|(state, &number)| (state, number as usize));
        budget::ceiling(|| endings(&self.model, |state| self.choice(state), names))
    }

    fn number(&self, state: &S) -> Result<usize> {
        let number = self.names.numbers.get(state).ok_or_else(|| {
            Error::invalid_input("the state is unreachable from the start of the game")
        })?;
        Ok(*number as usize)
    }

    /// The number of a state that has a best move, and the player who makes it.
    fn decision(&self, state: &S) -> Result<(usize, Player)> {
        let state = self.number(state)?;
        let player = self.model.player(state).ok_or_else(|| {
            Error::invalid_input(match self.model.is_end(state) {
                true => "there is no move to make: the state is an end of the game",
                false => "there is no move to make: the state is a chance node",
            })
        })?;
        if self.analyses.len() > 1 || self.analyses[0].unbounded[state].is_some() {
            self.value_of(state, "the state")?;
        }
        Ok((state, player))
    }
}

impl<S, M> Solution<S, M> {
    /// The expected total from the start, under best play. See [`Solution`] for an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }

    /// Each player follows the analysis that is the less hopeful for them.
    fn choice(&self, state: usize) -> usize {
        let analysis = match self.model.player(state) {
            Some(Player::Minimizer) => self.analyses.len() - 1,
            _ => 0,
        };
        self.analyses[analysis].choices[state] as usize
    }

    fn value_of(&self, state: usize, subject: &str) -> Result<Fraction> {
        let bounds = self.bounds(|analysis| analysis.value_of_state(&self.model, state))?;
        finite(bounds, subject)
    }

    /// The lower and the upper answer to a question.
    fn bounds(&self, ask: impl Fn(&Analysis) -> Result<Extended>) -> Result<[Extended; 2]> {
        let lower = ask(&self.analyses[0])?;
        let upper = self
            .analyses
            .get(1)
            .map_or_else(|| Ok(lower.clone()), ask)?;
        Ok([lower, upper])
    }
}

fn finite([lower, upper]: [Extended; 2], subject: &str) -> Result<Fraction> {
    let fault = match lower {
        _ if lower != upper => "undefined: play may be unbounded in both directions",
        Extended::Finite(value) => return Ok(value),
        Extended::UnboundedAbove => "unbounded above: gains can go on for ever",
        Extended::UnboundedBelow => "unbounded below: losses can go on for ever",
    };
    Err(Error::no_solution(format!(
        "the value of {subject} is {fault}"
    )))
}

/// Shows the value and the number of states.
impl<S, M> fmt::Debug for Solution<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("value", &self.value)
            .field("states", &self.model.len())
            .finish_non_exhaustive()
    }
}

/// A move, and what it is worth to make it once and play best from then on. See [`Solution`] for an
/// example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankedMove<'a, M> {
    label: &'a M,
    value: Option<Fraction>,
    loss: Option<Fraction>,
}

impl<'a, M> RankedMove<'a, M> {
    /// The move, as the rules named it. See [`Solution`] for an example.
    pub fn label(&self) -> &'a M {
        self.label
    }

    /// The expected total from the state on, if this move is made. `None` if that is unbounded or
    /// undefined. See [`Solution`] for an example.
    pub fn value(&self) -> Option<&Fraction> {
        self.value.as_ref()
    }

    /// How much worse that is than the best move, for the player who makes it: never negative, and
    /// `None` if the [`value`](Self::value) is. Waiting once may lose nothing, though waiting for
    /// ever would. See [`Solution`] for an example.
    pub fn loss(&self) -> Option<&Fraction> {
        self.loss.as_ref()
    }
}
