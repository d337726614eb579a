//! Gauss-Seidel iteration in floats: it proposes moves, and bounds what they are worth.

use super::estimate::Estimate;
use super::node::Player;
use super::subgame::Subgame;
use crate::Result;
use crate::limits::{budget, cost};

/// A change below this share of a value is taken for rounding.
const PRECISION: f64 = 1e-14;

/// Guesses at the values of a subgame's states.
pub(super) struct Guesses<'a> {
    subgame: &'a Subgame<'a>,
    /// What each move gains, with what it expects from leaving the subgame.
    rewards: Vec<f64>,
    values: Vec<f64>,
}

impl<'a> Guesses<'a> {
    /// `estimates` has a value for each state of the model: so far, zero in the subgame.
    pub(super) fn new(subgame: &'a Subgame<'a>, estimates: &[Estimate]) -> Self {
        let reward = |number| subgame.model.estimate(number, |to| estimates[to]).middle;
        Guesses {
            subgame,
            rewards: subgame.moves.iter().map(|it| reward(it.number)).collect(),
            values: vec![0.0; subgame.len()],
        }
    }

    /// Improves `choices` by value iteration. A move gives way only to a clearly better one, so a
    /// move that makes progress is not swapped for one that waits. A guess that overshoots would
    /// spoil that, so there are no leaps if play `can_stall`.
    pub(super) fn propose(
        &mut self,
        is_open: &[bool],
        can_stall: bool,
        choices: &mut [usize],
    ) -> Result<()> {
        let (subgame, rewards) = (self.subgame, &self.rewards);
        let sign = |state| match subgame.player(state) {
            Some(Player::Minimizer) => -1.0,
            _ => 1.0,
        };
        let signs: Vec<f64> = (0..subgame.len()).map(sign).collect();
        let update = |state: usize, values: &[f64]| {
            let worth = |action: usize| rewards[action] + expected(subgame, action, values);
            let current = choices[state];
            let mut best = worth(current);
            for action in subgame.moves_of(state) {
                if action != current && is_open[action] {
                    let value = worth(action);
                    if signs[state] * (value - best) > PRECISION * best.abs() {
                        (choices[state], best) = (action, value);
                    }
                }
            }
            if is_open[current] { best } else { 0.0 }
        };
        relax(subgame, &mut self.values, !can_stall, tolerance, update).map(drop)
    }

    /// Writes rigorous estimates of what `choices` are worth. Play must surely leave the states
    /// that are `transient`, and the others must be worth zero. False if it leaves too slowly.
    ///
    /// Each step of play adds at most the largest residual to the error of a guess. So the error is
    /// at most that times the expected number of steps, plus the error of the states outside.
    pub(super) fn enclose(
        &mut self,
        choices: &[usize],
        is_transient: &[bool],
        estimates: &mut [Estimate],
    ) -> Result<bool> {
        let (subgame, rewards) = (self.subgame, &self.rewards);
        let Some(steps) = most_steps(subgame, choices, is_transient)? else {
            return Ok(false);
        };
        let update = |state: usize, values: &[f64]| match is_transient[state] {
            true => rewards[choices[state]] + expected(subgame, choices[state], values),
            false => 0.0,
        };
        if !relax(subgame, &mut self.values, true, tolerance, update)? {
            return Ok(false);
        }
        for (state, &number) in subgame.states.iter().enumerate() {
            let guess = if is_transient[state] {
                self.values[state]
            } else {
                0.0
            };
            estimates[number] = Estimate::point(guess);
        }
        let transient = || (0..subgame.len()).filter(|&state| is_transient[state]);
        let (mut residual, mut inherited) = (0f64, 0f64);
        for state in transient() {
            let (model, number) = (subgame.model, subgame.moves[choices[state]].number);
            let next = model.estimate(number, |to| Estimate::point(estimates[to].middle));
            let guess = estimates[subgame.states[state]].middle;
            residual = residual.max((next.middle - guess).abs() + next.radius);
            let radii = model.targets(number).map(|to| estimates[to].radius);
            inherited = radii.fold(inherited, f64::max);
        }
        for state in transient() {
            let estimate = &mut estimates[subgame.states[state]];
            let radius = (inherited + residual * steps[state]) * (1.0 + 8.0 * f64::EPSILON);
            *estimate = Estimate::new(estimate.middle, radius);
        }
        Ok(true)
    }
}

/// A bound on the expected steps among the transient states, from each. Any numbers will do that
/// fall by at least 1 on average in each step.
fn most_steps(
    subgame: &Subgame,
    choices: &[usize],
    is_transient: &[bool],
) -> Result<Option<Vec<f64>>> {
    let mut steps = vec![0.0; subgame.len()];
    let update = |state: usize, steps: &[f64]| match is_transient[state] {
        true => 2.0 + expected(subgame, choices[state], steps),
        false => 0.0,
    };
    relax(subgame, &mut steps, true, |_| 0.5, update)?;
    let falls = |state: usize| {
        let chances = subgame.chances(choices[state]).iter();
        let terms = chances.map(|&(to, chance)| (chance, Estimate::point(steps[to])));
        let next = Estimate::mean(1.0, terms);
        Estimate::point(steps[state]).compare(next) == Some(std::cmp::Ordering::Greater)
    };
    let is_bound = (0..subgame.len()).all(|state| !is_transient[state] || falls(state));
    Ok(is_bound.then_some(steps))
}

fn tolerance(largest: f64) -> f64 {
    PRECISION * largest
}

#[inline]
fn expected(subgame: &Subgame, action: usize, values: &[f64]) -> f64 {
    let chances = subgame.chances(action).iter();
    chances.rfold(0.0, |sum, &(to, chance)| sum + chance * values[to])
}

/// Updates each value in turn, until no change is over the `tolerance` for the largest value. False
/// if that takes so long that exact arithmetic is likely to be quicker.
///
/// If it `may_leap`, then whenever a sweep's changes are a fixed share of the last one's, it adds
/// the rest of that geometric series at once (Aitken's method).
fn relax(
    subgame: &Subgame,
    values: &mut [f64],
    may_leap: bool,
    tolerance: impl Fn(f64) -> f64,
    mut update: impl FnMut(usize, &[f64]) -> f64,
) -> Result<bool> {
    let len = values.len();
    let most_sweeps = (len.saturating_mul(4)).min(300_000_000 / subgame.size()) + 400;
    let (mut changes, mut earlier) = (vec![0.0; len], vec![0.0; len]);
    for sweep in 1..=most_sweeps {
        budget::spend(cost!(subgame.size(), 2))?;
        // An odd sweep backward carries news along paths that run against the order.
        let is_backward = sweep >= 16 && sweep.is_power_of_two();
        for step in 0..len {
            let state = if is_backward { len - 1 - step } else { step };
            let value = update(state, values);
            changes[state] = value - std::mem::replace(&mut values[state], value);
        }
        if largest(&changes) <= tolerance(largest(values)) {
            return Ok(true);
        }
        if may_leap && let Some(share) = common_ratio(&earlier, &changes) {
            for (value, change) in values.iter_mut().zip(&mut changes) {
                *value += std::mem::take(change) * (share / (1.0 - share));
            }
        }
        std::mem::swap(&mut changes, &mut earlier);
    }
    Ok(false)
}

fn largest(numbers: &[f64]) -> f64 {
    numbers
        .iter()
        .fold(0.0, |most, number| most.max(number.abs()))
}

/// The share of `earlier` that `later` is, if it is below 1 and fits well enough to sum its powers.
fn common_ratio(earlier: &[f64], later: &[f64]) -> Option<f64> {
    let add = |[aa, ab, bb]: [f64; 3], (a, b): (&f64, &f64)| [aa + a * a, ab + a * b, bb + b * b];
    let [aa, ab, bb] = earlier.iter().zip(later).fold([0.0; 3], add);
    let share = ab / aa;
    let misfit = 1.0 - share * ab / bb;
    (share.abs() < 1.0 && misfit < 1e-3 * (1.0 - share).powi(2)).then_some(share)
}
