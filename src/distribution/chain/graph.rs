//! The states of a chain, numbered as they are found, and the moves between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::Result;
use crate::distribution::{Distribution, Odds, Tally};
use crate::kernel::Weights;
use crate::limits::{budget, cost, manual};

/// The solvers' bookkeeping for a state, and the allocator's for its moves.
const BYTES_PER_STATE: usize = 256;
/// Includes building the distribution that a step returns.
const STEPS_PER_STATE: u64 = 500;

pub(super) struct Graph<T> {
    numbers: BTreeMap<T, usize>,
    states: Vec<T>,
    /// `None` for a state that has not been expanded.
    pub(super) moves: Vec<Option<Moves>>,
}

/// Where one roll can lead.
pub(super) struct Moves {
    pub(super) targets: Vec<usize>,
    odds: Arc<Odds>,
}

impl Moves {
    pub(super) fn weights(&self) -> &Weights {
        &self.odds.weights
    }

    pub(super) fn total(&self) -> &BigUint {
        self.odds.total.value()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.targets.iter().copied().zip(self.weights().rows())
    }
}

impl<T: Ord + Clone> Graph<T> {
    pub(super) fn new() -> Self {
        Graph {
            numbers: BTreeMap::new(),
            states: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn state(&self, number: usize) -> &T {
        &self.states[number]
    }

    /// Numbers the outcomes of a roll. The memory stays held, since the graph only grows.
    pub(super) fn moves_to(&mut self, roll: Distribution<T>) -> Result<Moves> {
        let (known, bytes) = (self.len(), roll.bytes());
        let per_target = Tally::<T>::steps_per_product(known, 1, 1);
        budget::spend(cost!(roll.outcomes.len(), 2 * per_target) + STEPS_PER_STATE)?;
        let targets = roll
            .outcomes
            .iter()
            .map(|state| self.number(state))
            .collect();
        let new_bytes = cost!(self.len() - known, 4 * size_of::<T>() + BYTES_PER_STATE);
        manual::hold(bytes + cost!(roll.outcomes.len(), 8) + new_bytes)
            .map_err(|error| error.context(format_args!("{} states", self.len())))?;
        Ok(Moves {
            targets,
            odds: roll.odds,
        })
    }

    /// Finds the moves out of a state, unless they are known.
    pub(super) fn expand(
        &mut self,
        number: usize,
        step: &mut impl FnMut(&T) -> Result<Distribution<T>>,
    ) -> Result<()> {
        if self.moves[number].is_none() {
            let roll = step(&self.states[number])?;
            self.moves[number] = Some(self.moves_to(roll)?);
        }
        Ok(())
    }

    /// The distribution that gives each of the numbered states its row of `weights`.
    pub(super) fn distribution(
        &self,
        numbers: &[usize],
        weights: &Weights,
    ) -> Result<Distribution<T>> {
        budget::check_memory(cost!(weights.bytes(), 2))?;
        let mut order: Vec<_> = (0..numbers.len()).collect();
        order.sort_by_key(|&row| self.state(numbers[row]));
        let outcomes = order
            .iter()
            .map(|&row| self.state(numbers[row]).clone())
            .collect();
        Distribution::from_table_within(outcomes, weights.select(order.into_iter()))
    }

    fn number(&mut self, state: &T) -> usize {
        if let Some(&number) = self.numbers.get(state) {
            return number;
        }
        self.numbers.insert(state.clone(), self.len());
        self.states.push(state.clone());
        self.moves.push(None);
        self.len() - 1
    }
}
