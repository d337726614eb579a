//! A chain that runs for a fixed number of rounds.
//!
//! Weights stay on a common denominator and are reduced once, at the end.

use num_bigint::BigUint;
use num_traits::One;

use super::graph::{Graph, Moves};
use crate::kernel::Weights;
use crate::limits::{budget, cost, manual};
use crate::num::{lcm, limbs, width_of};
use crate::{Distribution, Result};

const STEPS_PER_ROUND: u64 = 400;
const STEPS_PER_STATE: u64 = 40;
/// A chain that has not settled after this many rounds, and steps, is taken to cost at least as
/// much in each round that is left.
const ROUNDS_BEFORE_FORECAST: u32 = 256;
const STEPS_BEFORE_FORECAST: u64 = 100_000_000;

/// The states that are possible after some round, with their weights.
struct Spread {
    states: Vec<usize>,
    weights: Weights,
    total: BigUint,
}

pub(super) fn repeat<T: Ord + Clone>(
    start: &Distribution<T>,
    times: u32,
    mut step: impl FnMut(&T) -> Result<Distribution<T>>,
) -> Result<Distribution<T>> {
    let mut graph = Graph::new();
    let mut spread = Spread {
        states: graph.moves_to(start.clone())?.targets,
        weights: start.table().clone(),
        total: start.total_weight(),
    };
    let mut rows = Vec::new();
    for round in 0..times {
        for &state in &spread.states {
            graph.expand(state, &mut step)?;
        }
        rows.resize(graph.len(), 0);
        let moves: Vec<_> = spread
            .states
            .iter()
            .flat_map(|&state| &graph.moves[state])
            .collect();
        let spent = budget::spent();
        let next = manual::holding(spread.weights.bytes(), || {
            spread.advanced(&moves, &mut rows)
        })?;
        if spread.has_the_odds_of(&next, &rows) {
            break;
        }
        spread = next;
        if round >= ROUNDS_BEFORE_FORECAST && spent >= STEPS_BEFORE_FORECAST {
            budget::check_steps(cost!(times - round - 1, budget::spent() - spent))
                .map_err(|error| error.context(format_args!("repeating {times} times")))?;
        }
    }
    graph.distribution(&spread.states, &spread.weights)
}

impl Spread {
    /// The spread after each state makes its moves. Sets `rows[state]` for each state in it.
    fn advanced(&self, moves: &[&Moves], rows: &mut [usize]) -> Result<Spread> {
        let (mut states, mut scale) = (Vec::new(), BigUint::one());
        for (index, out) in moves.iter().enumerate() {
            if index == 0 || out.total() != moves[index - 1].total() {
                budget::spend(cost!(width_of(&scale) + 20, width_of(out.total()), 5))?;
                scale = lcm(&scale, out.total());
            }
            for &target in &out.targets {
                // A stale entry from an earlier round points at another state, or past the end.
                if states.get(rows[target]) != Some(&target) {
                    rows[target] = states.len();
                    states.push(target);
                }
            }
        }
        let total = &self.total * &scale;
        let width = width_of(&total);
        budget::spend(STEPS_PER_ROUND)?;
        let mut weights = Weights::zeros_within(states.len() as u64, width)?;
        let mut scaled = vec![0; width];
        for (out, mut weight) in moves.iter().zip(self.weights.rows()) {
            budget::spend(
                cost!(out.targets.len() + 1, width + 8, width_of(&scale)) + STEPS_PER_STATE,
            )?;
            if *out.total() != scale {
                scaled.fill(0);
                limbs::add_product(&mut scaled, weight, &(&scale / out.total()).to_u64_digits());
                weight = &scaled;
            }
            let weight = limbs::trimmed(weight);
            for (target, share) in out.iter() {
                limbs::add_product(weights.row_mut(rows[target]), weight, share);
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
