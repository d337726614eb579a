//! Carrying a rule's states through a deal, one card at a time.
//!
//! Hands of one size start out as alike, so that the order of their needs can be forgotten. That is
//! never assumed of the rule: it is called on every arrangement of each split that a state meets.
//! If two calls differ, the hands that it tells apart are separated and the walk starts again.

use std::hash::Hash;

use foldhash::HashMap;

use super::Deal;
use super::seats::Seats;
use super::splits::{Lists, Splits, multinomial};
use crate::kernel::{Natural, Weights, with_natural};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_of;
use crate::pool::Order;
use crate::pool::numbering::Numbering;
use crate::{Distribution, Result};

pub(super) fn fold<T, S: Ord + Hash + Clone>(
    deal: &Deal<T>,
    order: Order,
    start: &S,
    step: &impl Fn(S, &T, &[u32]) -> S,
) -> Result<Distribution<S>> {
    // No part of a deal weighs more than all deals do.
    let total = multinomial(deal.deck.len(), &deal.sizes)?;
    let mut cards = List::collect(deal.deck.counts())?;
    if order == Order::Descending {
        cards.reverse();
    }
    let mut seats = Seats::new(&deal.sizes)?;
    loop {
        let walk = Walk {
            seats: &seats,
            step,
            width: width_of(&total),
        };
        match with_natural!(total.bits(), N => walk.run::<N, _, _>(deal, &cards, start))? {
            Ok(distribution) => return Ok(distribution),
            Err(finer) => seats = finer,
        }
    }
}

/// A result, unless the rule turns out to need finer classes of seats.
type IfAlike<R> = Result<std::result::Result<R, Seats>>;

struct Walk<'a, F> {
    seats: &'a Seats,
    step: &'a F,
    /// The words of a weight.
    width: usize,
}

/// The weight of each state with each need, between two cards.
struct Layer<S, N> {
    states: Vec<S>,
    /// Ascending by the index of the state, and then by the need.
    weights: Vec<((usize, u32), N)>,
    _held: [Held; 2],
}

impl<F> Walk<'_, F> {
    fn run<N: Natural, T, S: Ord + Hash + Clone>(
        &self,
        deal: &Deal<T>,
        cards: &[(&T, u64)],
        start: &S,
    ) -> IfAlike<Distribution<S>>
    where
        F: Fn(S, &T, &[u32]) -> S,
    {
        let mut needs = Lists::default();
        let whole: Vec<_> = self
            .seats
            .hands()
            .iter()
            .map(|&hand| deal.sizes[hand])
            .collect();
        let mut layer = Layer {
            states: vec![start.clone()],
            weights: vec![((0, needs.number(&whole)?), N::one())],
            _held: Default::default(),
        };
        let mut later = deal.deck.len();
        // Edges are kept for as long as another card with as many copies is to come.
        let last_with: HashMap<_, usize> = cards.iter().map(|card| card.1).zip(0..).collect();
        let mut kept = HashMap::default();
        for (index, &(card, copies)) in cards.iter().enumerate() {
            budget::spend(prices::DISTRIBUTION)?;
            later -= copies;
            let splits = kept
                .entry(copies)
                .or_insert_with(|| Splits::<N>::new(self.seats, copies));
            for &((_, need), _) in &layer.weights {
                splits.prepare(need, &mut needs, later)?;
            }
            match self.cross(&layer, splits, card, |need| needs.sum(need) <= later)? {
                Ok(next) => layer = next,
                Err(finer) => return Ok(Err(finer)),
            }
            if index == last_with[&copies] {
                kept.remove(&copies);
            }
        }
        // Nothing is needed any more, so each state has one weight.
        let mut ends: Vec<_> = layer.states.into_iter().zip(layer.weights).collect();
        budget::spend(prices::sort(ends.len() as u64))?;
        ends.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let ends = ends.into_iter().map(|(state, (_, weight))| (state, weight));
        let (states, weights): (_, Vec<_>) = ends.unzip();
        Distribution::from_table_within(states, Weights::from_naturals(&weights)).map(Ok)
    }

    fn cross<N: Natural, T, S: Ord + Hash + Clone>(
        &self,
        layer: &Layer<S, N>,
        splits: &Splits<'_, N>,
        card: &T,
        can_be_met: impl Fn(u32) -> bool,
    ) -> IfAlike<Layer<S, N>>
    where
        F: Fn(S, &T, &[u32]) -> S,
    {
        let mut states = Numbering::new(0);
        let (mut sums, mut held) = (HashMap::<_, N>::default(), Held::default());
        // For each split, the last state that met it and the state that came of that.
        let mut known = List::filled((usize::MAX, 0), splits.ways().len() as u64)?;
        let (product_steps, sum_bytes) = self.prices::<N>();
        for &((from, need), ref weight) in &layer.weights {
            let edges = splits.edges(need);
            let lookup = prices::hashed(sums.len() as u64 / 4) / 4;
            budget::spend(cost!(edges.len(), lookup + product_steps) + prices::ITEM)?;
            for edge in edges.iter().filter(|edge| can_be_met(edge.need)) {
                let (last, to) = &mut known[edge.split as usize];
                if *last != from {
                    match self.step(&layer.states[from], card, splits.split(edge.split))? {
                        Ok(state) => (*last, *to) = (from, states.number(state)?),
                        Err(finer) => return Ok(Err(finer)),
                    }
                }
                let ways = &splits.ways()[edge.split as usize];
                let sum = sums.entry((*to, edge.need)).or_insert_with(N::zero);
                match edge.arrangements {
                    1 => sum.add_product(weight, ways),
                    many => sum.add_product(weight, &ways.times(&many.into())),
                }
            }
            held.resize(cost!(sums.len(), sum_bytes))?;
        }
        budget::spend(prices::sort(sums.len() as u64))?;
        let mut weights: Vec<_> = sums.into_iter().collect();
        weights.sort_unstable_by_key(|&(key, _)| key);
        held.resize(cost!(weights.len(), sum_bytes) / 2)?;
        let (states, states_held) = states.into_values();
        Ok(Ok(Layer {
            states,
            weights,
            _held: [held, states_held],
        }))
    }

    /// The state that every arrangement of `split` leads to.
    fn step<T, S: Eq + Clone>(&self, state: &S, card: &T, split: &[u32]) -> IfAlike<S>
    where
        F: Fn(S, &T, &[u32]) -> S,
    {
        let owned = cost!(std::mem::needs_drop::<S>(), prices::ALLOCATION);
        let steps = prices::ITEM + owned + cost!(split.len(), 2) + size_of::<S>() as u64 / 4;
        let call = |counts: &[u32]| {
            budget::spend(steps)?;
            Ok((self.step)(state.clone(), card, counts))
        };
        let mut first = None;
        let agrees = self.seats.all_arrangements(split, |counts| {
            let next = call(counts)?;
            let Some(first) = &first else {
                first = Some(next);
                return Ok(true);
            };
            Ok(*first == next)
        })?;
        if let Some(next) = first.filter(|_| agrees) {
            return Ok(Ok(next));
        }
        let are_alike = |a, b| {
            self.seats.all_arrangements(split, |counts| {
                let next = call(counts)?;
                counts.swap(a, b);
                Ok(next == call(counts)?)
            })
        };
        self.seats.refined(are_alike).map(Err)
    }

    /// The steps of adding one product to a sum, and the memory of a sum in a table.
    fn prices<N>(&self) -> (u64, u64) {
        let inline = cost!(3, size_of::<((usize, u32), N)>());
        if !std::mem::needs_drop::<N>() {
            return (self.width as u64, inline);
        }
        let product = prices::long_product(self.width / 2).saturating_add(prices::ALLOCATION);
        (
            product,
            inline.saturating_add(cost!(2, prices::big_bytes(self.width))),
        )
    }
}
