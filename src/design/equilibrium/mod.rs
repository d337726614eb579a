//! A mixture of dice that no allowed die beats.
//!
//! The game is symmetric and zero-sum, so its value is a draw. We solve it among a few dice, ask
//! the designer for the best reply to that solution, and add the reply until it no longer wins
//! (the double oracle method). Floating point finds the dice and a basis. Then [`basis`] solves
//! the game exactly from there, and the same loop goes on with exact replies.

mod basis;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

use self::basis::GameBasis;
use super::blanks::Blanks;
use super::scores::Scores;
use super::simplex::{Simplex, Verdict};
use super::{Constraints, Ties, faces};
use crate::limits::{Held, budget, cost, prices};
use crate::num::width_of;
use crate::{Die, Distribution, Result};

/// A way to pick a die at random that no single allowed die beats on average.
///
/// Two players each build a die in secret and roll it once, and a tie counts as half a win.
/// Whatever die the other player builds, this mixture wins at least half the time. It is a Nash
/// equilibrium of that game. Where there are several it gives one of them, and always the same one
/// for the same constraints.
///
/// ```
/// use dice::design::{Constraints, Objective, Ties, equilibrium, optimize_faces};
///
/// // Each of these 151 dice loses to some other one.
/// let constraints = Constraints::new(6, 0..=8).sum(24);
/// let mixture = equilibrium(&constraints)?;
/// assert!(mixture.outcomes().count() > 1);
///
/// let roll = mixture.and_then(|die| Ok(die.distribution()))?;
/// let best_reply = optimize_faces(&constraints, &Objective::win_against([roll], Ties::Half))?;
/// assert_eq!(best_reply.value().to_string(), "1/2");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Errors
///
/// As for [`optimize_faces`](super::optimize_faces).
///
/// # Cost
///
/// The dice are never listed. With v values that matter, it usually takes a few times v calls of
/// the designer, and O(v⁴) steps for the games among their answers. The default limits cover
/// about 60 values.
pub fn equilibrium(constraints: &Constraints) -> Result<Distribution<Die>> {
    budget::question(constraints.limits, || {
        let mut game = MatrixGame::new(constraints)?;
        let mixture = game.estimate().and_then(|basis| game.solve(basis));
        mixture.map_err(|error| error.context("the search for an equilibrium"))
    })
}

/// The game among the dice that have been found so far.
struct MatrixGame {
    blanks: Blanks,
    dice: Vec<Die>,
    /// For each pair of dice, the first one's wins less its losses.
    payoffs: Vec<Vec<i64>>,
    held: Held,
}

impl MatrixGame {
    fn new(constraints: &Constraints) -> Result<MatrixGame> {
        let first = constraints.enumeration()?.prefix;
        let (die, blanks) = (first.die(), first.blanks);
        let mut game = MatrixGame {
            blanks,
            dice: Vec::new(),
            payoffs: Vec::new(),
            held: Held::default(),
        };
        // A die as high as possible is a far better start than the first in order.
        let highest = game.blanks.face(game.blanks.top());
        let start = game.reply_to(Distribution::constant(highest))?;
        game.add(start.unwrap_or(die))?;
        Ok(game)
    }

    fn add(&mut self, die: Die) -> Result<()> {
        let (count, faces) = (self.dice.len() + 1, die.faces().len());
        budget::spend(cost!(count, faces, prices::ITEM))?;
        self.held.grow(cost!(faces + 4 * count, 8))?;
        self.dice.push(die);
        let row = Vec::from_iter(
            self.dice
                .iter()
                .map(|other| payoff(&self.dice[count - 1], other)),
        );
        self.payoffs
            .iter_mut()
            .zip(&row)
            .for_each(|(other, payoff)| other.push(-payoff));
        self.payoffs.push(row);
        Ok(())
    }

    fn reply_to(&self, roll: Distribution) -> Result<Option<Die>> {
        let scores = Scores::against(&[(roll, 1)], Ties::Half, &[1])?;
        Ok(faces::solve(self.blanks.clone(), &scores)?.map(|best| best.0))
    }

    /// The best reply to some of the dice with these weights, unless it fails to beat them.
    fn winning_reply(&self, mixture: &[(usize, BigUint)]) -> Result<Option<Die>> {
        let mut weights = std::collections::BTreeMap::<i64, BigUint>::new();
        for (die, weight) in mixture {
            for copies in self.dice[*die].faces().chunk_by(|a, b| a == b) {
                budget::spend(prices::natural_steps(width_of(weight) + 2) + copies.len() as u64)?;
                *weights.entry(copies[0]).or_default() += weight * copies.len();
            }
        }
        let reply = self.reply_to(Distribution::from_weights_within(weights)?)?;
        Ok(reply.filter(|reply| {
            let gains = mixture.iter().map(|(die, weight)| {
                BigInt::from(weight.clone()) * payoff(reply, &self.dice[*die])
            });
            gains.sum::<BigInt>().is_positive()
        }))
    }

    /// Adds replies in floating point until none is new, and gives the basis that it ends with.
    fn estimate(&mut self) -> Result<GameBasis> {
        let scale = (self.blanks.all_faces() as f64).powi(-2);
        let mut simplex = Simplex::default();
        let total = simplex.add_sum((1.0, 1.0), std::iter::empty())?;
        // For each die, the variables of its chance and of its loss against the mixture.
        let mut variables: Vec<(usize, usize)> = Vec::new();
        loop {
            let payoffs = self.payoffs[variables.len()]
                .iter()
                .map(|&payoff| payoff as f64 * scale);
            let losses = variables.iter().map(|die| die.1).zip(payoffs.clone());
            let terms = Vec::from_iter(losses.chain([(total, 1.0)]));
            let chance = simplex.add_variable((0.0, f64::INFINITY), 1.0, &terms)?;
            let gains = variables
                .iter()
                .map(|die| die.0)
                .zip(payoffs.map(|payoff| -payoff));
            let loss = simplex.add_sum((0.0, f64::INFINITY), gains)?;
            variables.push((chance, loss));
            if !matches!(simplex.solve()?, Verdict::Feasible) {
                break;
            }
            let weights = variables
                .iter()
                .map(|die| BigUint::from((simplex.value(die.0) * (1u64 << 36) as f64) as u64));
            let mixture = Vec::from_iter(weights.enumerate().filter(|die| !die.1.is_zero()));
            let Some(reply) = self.winning_reply(&mixture)? else {
                break;
            };
            let gains = mixture.iter().map(|&(die, _)| {
                simplex.value(variables[die].0) * payoff(&reply, &self.dice[die]) as f64
            });
            if gains.sum::<f64>() * scale < 1e-8 || self.dice.contains(&reply) {
                break;
            }
            self.add(reply)?;
        }
        let dice = 0..variables.len();
        Ok(GameBasis {
            support: dice
                .clone()
                .filter(|&die| simplex.is_basic(variables[die].0))
                .collect(),
            tight: dice
                .filter(|&die| !simplex.is_basic(variables[die].1))
                .collect(),
        })
    }

    fn solve(&mut self, mut basis: GameBasis) -> Result<Distribution<Die>> {
        loop {
            let mixture = basis.equilibrium(&self.payoffs)?;
            match self.winning_reply(&mixture)? {
                Some(reply) => self.add(reply)?,
                None => {
                    let dice = mixture
                        .into_iter()
                        .map(|(die, weight)| (self.dice[die].clone(), weight));
                    return Distribution::from_weights_within(dice);
                }
            }
        }
    }
}

/// In how many more pairs of faces `die` is higher than it is lower.
fn payoff(die: &Die, other: &Die) -> i64 {
    let (others, mut below, mut at_most) = (other.faces(), 0, 0);
    let margins = die.faces().iter().map(|face| {
        below += others[below..]
            .iter()
            .take_while(|&other| other < face)
            .count();
        at_most += others[at_most..]
            .iter()
            .take_while(|&other| other <= face)
            .count();
        below as i64 - (others.len() - at_most) as i64
    });
    margins.sum()
}
