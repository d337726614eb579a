//! The states of a chain, numbered as they are found, and the moves between them.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use num_bigint::BigUint;

use crate::Result;
use crate::distribution::{Distribution, ODDS_BYTES, Odds};
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices};
use crate::markov::Graph;
use crate::num::Weight;

pub(super) struct Chain<T> {
    numbers: BTreeMap<T, usize>,
    states: List<T>,
    /// The states that have been explored, which come first. One that stops has no targets.
    pub(super) graph: Graph,
    odds: List<Option<Arc<Odds>>>,
    held: Held,
}

impl<T: Ord + Clone> Chain<T> {
    /// The first states are the outcomes of `start`, in order.
    pub(super) fn new(start: &Distribution<T>) -> Result<Self> {
        let mut chain = Chain {
            numbers: BTreeMap::new(),
            states: List::new(),
            graph: Graph::new(),
            odds: List::new(),
            held: Held::default(),
        };
        chain.number(start.outcomes.clone())?;
        Ok(chain)
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn states(&self) -> &[T] {
        &self.states
    }

    /// The first state whose moves are not known.
    pub(super) fn unexplored(&self) -> Option<&T> {
        self.states.get(self.graph.len())
    }

    /// Gives that state its moves, or none if it stops.
    pub(super) fn explore(&mut self, roll: Option<Distribution<T>>) -> Result<()> {
        let (outcomes, odds) = roll.map(|roll| (roll.outcomes, roll.odds)).unzip();
        let record = || {
            budget::spend(prices::DISTRIBUTION)?;
            self.held.grow(ODDS_BYTES + prices::big_bytes(1))?;
            self.odds.push(odds)?;
            let targets = self.number(outcomes.unwrap_or_default())?;
            self.graph.push(targets)
        };
        record().map_err(|error| error.context(format_args!("{} states", self.len())))
    }

    /// The targets of an explored state, with their weights.
    pub(super) fn moves(&self, state: usize) -> impl Iterator<Item = (usize, Weight<'_>)> {
        let odds = self.odds[state].as_deref();
        let targets = self.graph.targets(state).iter().enumerate();
        targets.filter_map(move |(index, &target)| Some((target, odds?.weights.at(index))))
    }

    /// The total weight of those moves.
    pub(super) fn total(&self, state: usize) -> &BigUint {
        static NONE: BigUint = BigUint::ZERO;
        let odds = self.odds[state].as_ref();
        odds.map_or(&NONE, |odds| odds.total.value())
    }

    /// The distribution that gives each of the numbered states its one of `weights`.
    pub(super) fn distribution(
        &self,
        numbers: &[usize],
        weights: &Weights,
    ) -> Result<Distribution<T>> {
        Distribution::<T>::check_size(numbers.len() as u64, weights.width())?;
        let state = |&index: &usize| &self.states[numbers[index]];
        let mut order = List::collect(0..numbers.len())?;
        order.sort_by_key(state);
        let outcomes = order.iter().map(state).cloned().collect();
        Distribution::from_table_within(outcomes, weights.select(order.iter().copied()))
    }

    fn number(&mut self, states: Vec<T>) -> Result<Vec<usize>> {
        budget::spend(cost!(states.len(), 2, prices::search(self.len() as u64)))?;
        let number = |state| {
            let len = self.states.len();
            let entry = self.numbers.entry(state);
            if let Entry::Vacant(new) = &entry {
                // Tree nodes may be half empty.
                self.held.grow(cost!(2, size_of::<(T, usize)>()))?;
                self.states.push(new.key().clone())?;
            }
            Ok(*entry.or_insert(len))
        };
        states.into_iter().map(number).collect()
    }
}
