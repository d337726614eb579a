//! A chain that runs for a fixed number of rounds.
//!
//! Weights stay on a common denominator and are reduced once, at the end.

use num_bigint::BigUint;
use num_traits::One;

use super::states::Chain;
use crate::kernel::Weights;
use crate::limits::{List, budget, cost, prices};
use crate::num::{Accumulator, lcm, width_of};
use crate::{Distribution, Result};

/// A chain that has not settled after this many rounds, and steps, is taken to cost at least as
/// much in each round that is left.
const ROUNDS_BEFORE_FORECAST: u32 = 256;
const STEPS_BEFORE_FORECAST: u64 = 100_000_000;

/// The states that are possible after some round, with their weights.
pub(super) struct Spread {
    states: List<usize>,
    weights: Weights,
    total: BigUint,
}

pub(super) fn repeat<T: Ord + Clone>(
    start: &Distribution<T>,
    times: u32,
    mut step: impl FnMut(&T) -> Result<Distribution<T>>,
) -> Result<Distribution<T>> {
    let mut chain = Chain::new(start)?;
    let mut spread = Spread::new(start)?;
    let (mut rows, forecast) = (List::new(), Forecast::new(times));
    for round in 0..times {
        for _ in chain.graph.len()..chain.len() {
            chain.explore(chain.unexplored().map(&mut step).transpose()?)?;
        }
        let spent = budget::spent();
        let next = spread.advanced(&chain, &mut rows)?;
        if spread.has_the_odds_of(&next, &rows) {
            break;
        }
        spread = next;
        forecast.check(round, spent)?;
    }
    chain.distribution(&spread.states, &spread.weights)
}

/// Refuses a number of rounds early, once it is plain that they will not fit.
pub(super) struct Forecast {
    times: u32,
    first_spent: u64,
}

impl Forecast {
    pub(super) fn new(times: u32) -> Forecast {
        let first_spent = budget::spent();
        Forecast { times, first_spent }
    }

    /// Judges by `round`, whose moves began when `spent` had been.
    pub(super) fn check(&self, round: u32, spent: u64) -> Result<()> {
        if round < ROUNDS_BEFORE_FORECAST || spent - self.first_spent < STEPS_BEFORE_FORECAST {
            return Ok(());
        }
        budget::check_steps(cost!(self.times - round - 1, budget::spent() - spent))
            .map_err(|error| error.context(format_args!("repeating {} times", self.times)))
    }
}

impl Spread {
    pub(super) fn new<T>(start: &Distribution<T>) -> Result<Spread> {
        Ok(Spread {
            states: List::collect(0..start.outcomes.len())?,
            weights: start.table().clone(),
            total: start.total().clone(),
        })
    }

    pub(super) fn total(&self) -> &BigUint {
        &self.total
    }

    pub(super) fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// Takes some states out, and returns their weight. The total stays as it is.
    pub(super) fn remove(&mut self, is_removed: impl Fn(usize) -> bool) -> Result<BigUint> {
        let (len, width) = (self.states.len(), self.weights.width());
        budget::spend(cost!(len, width + 4) + prices::DISTRIBUTION)?;
        budget::check_memory(cost!(len, width + 2, 8))?;
        let (removed, kept): (Vec<_>, Vec<_>) =
            (0..len).partition(|&row| is_removed(self.states[row]));
        let weight = self.weights.sum_at(removed);
        self.weights = self.weights.select(kept.iter().copied());
        self.states = List::collect(kept.iter().map(|&row| self.states[row]))?;
        Ok(weight)
    }

    /// The spread after each state makes its moves. Sets `rows[state]` for each state in it.
    pub(super) fn advanced<T: Ord + Clone>(
        &self,
        chain: &Chain<T>,
        rows: &mut List<usize>,
    ) -> Result<Spread> {
        (rows.len()..chain.len()).try_for_each(|_| rows.push(0))?;
        let (mut states, mut scale) = (
            List::with_capacity(self.states.len() as u64)?,
            BigUint::one(),
        );
        for alike in self
            .states
            .chunk_by(|&a, &b| chain.total(a) == chain.total(b))
        {
            let total = chain.total(alike[0]);
            budget::spend(cost!(width_of(&scale) + 20, width_of(total), 5))?;
            scale = lcm(&scale, total);
            for &target in alike.iter().flat_map(|&state| chain.graph.targets(state)) {
                // A stale entry from an earlier round points at another state, or past the end.
                if states.get(rows[target]) != Some(&target) {
                    rows[target] = states.len();
                    states.push(target)?;
                }
            }
        }
        let total = &self.total * &scale;
        let width = width_of(&total);
        budget::spend(prices::DISTRIBUTION)?;
        let mut weights = Weights::zeros_within(states.len() as u64, width)?;
        for (&state, mut weight) in self.states.iter().zip(self.weights.iter()) {
            let moves = chain.graph.targets(state).len();
            budget::spend(cost!(moves + 1, width + 8, width_of(&scale)) + prices::LOOKUP)?;
            let scaled;
            if *chain.total(state) != scale {
                scaled = Accumulator::from(&(weight.to_big() * (&scale / chain.total(state))));
                weight = scaled.weight();
            }
            for (target, share) in chain.moves(state) {
                weights.add_product(rows[target], weight, share);
            }
        }
        Ok(Spread {
            states,
            weights,
            total,
        })
    }

    /// Whether a round changed nothing, so that no later one will.
    fn has_the_odds_of(&self, next: &Spread, rows: &[usize]) -> bool {
        let is_in_next = |&state: &usize| next.states.get(rows[state]) == Some(&state);
        if self.states.len() != next.states.len() || !self.states.iter().all(is_in_next) {
            return false;
        }
        let scale = &next.total / &self.total;
        let mut states = self.states.iter().enumerate();
        states.all(|(row, &state)| self.weights.get(row) * &scale == next.weights.get(rows[state]))
    }
}
