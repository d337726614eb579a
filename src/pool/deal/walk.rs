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
struct Wavefront<S, N> {
    states: Vec<S>,
    /// Ascending by the index of the state, and then by the need.
    weights: List<((usize, u32), N)>,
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
        let mut needs = Lists::new(&deal.sizes);
        let whole: Vec<_> = self
            .seats
            .hands()
            .iter()
            .map(|&hand| deal.sizes[hand])
            .collect();
        let mut layer = Wavefront {
            states: vec![start.clone()],
            weights: vec![((0, needs.number(&whole)?), N::one())].into(),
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
                .or_insert_with(|| Splits::<N>::new(self.seats, &deal.sizes, copies));
            for &((_, need), _) in &layer.weights {
                splits.prepare(need, &mut needs, later)?;
            }
            match self.cross(&layer, splits, &needs, card, later)? {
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
        layer: &Wavefront<S, N>,
        splits: &Splits<'_, N>,
        needs: &Lists,
        card: &T,
        later: u64,
    ) -> IfAlike<Wavefront<S, N>>
    where
        F: Fn(S, &T, &[u32]) -> S,
    {
        let mut states = Numbering::new(0);
        let mut sums = Sums::<N>::new(needs.len(), self.width)?;
        // For each split, the last state that met it and the state that came of that.
        let mut known = List::filled((usize::MAX, 0), splits.ways().len() as u64)?;
        let steps_per_edge = self.steps_per_edge::<N>();
        for &((from, need), ref weight) in &layer.weights {
            let edges = splits.edges(need);
            budget::spend(cost!(edges.len(), steps_per_edge) + prices::ITEM)?;
            for edge in edges.iter().filter(|edge| needs.sum(edge.need) <= later) {
                let (last, to) = &mut known[edge.split as usize];
                if *last != from {
                    match self.step(&layer.states[from], card, splits.split(edge.split))? {
                        Ok(state) => (*last, *to) = (from, states.number(state)?),
                        Err(finer) => return Ok(Err(finer)),
                    }
                }
                let ways = &splits.ways()[edge.split as usize];
                let sum = sums.get(*to, edge.need)?;
                match edge.arrangements {
                    1 => sum.add_product(weight, ways),
                    many => sum.add_product(weight, &ways.times(&many.into())),
                }
            }
        }
        let Sums {
            mut weights, held, ..
        } = sums;
        budget::spend(prices::sort(weights.len() as u64))?;
        weights.sort_unstable_by_key(|&(key, _)| key);
        let (states, states_held) = states.into_values();
        Ok(Ok(Wavefront {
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

    fn steps_per_edge<N>(&self) -> u64 {
        let allocation = cost!(std::mem::needs_drop::<N>(), prices::ALLOCATION);
        prices::long_product(self.width.div_ceil(2)) + allocation + prices::ITEM / 2
    }
}

/// The weights of a layer, as they are added up.
struct Sums<N> {
    weights: List<((usize, u32), N)>,
    places: HashMap<(usize, u32), usize>,
    /// For each need, the last few states that it came with and their places. Most rules have so
    /// few states that this spares nearly every search of `places`.
    recent: List<[(usize, usize); RECENT]>,
    bytes_each: u64,
    held: Held,
}

const RECENT: usize = 2;

impl<N: Natural> Sums<N> {
    fn new(needs: usize, width: usize) -> Result<Self> {
        let owned = cost!(std::mem::needs_drop::<N>(), prices::big_bytes(width));
        Ok(Sums {
            weights: List::new(),
            places: HashMap::default(),
            recent: List::filled([(usize::MAX, 0); RECENT], needs as u64)?,
            bytes_each: cost!(2, size_of::<((usize, u32), usize)>()) + owned,
            held: Held::default(),
        })
    }

    #[inline]
    fn get(&mut self, state: usize, need: u32) -> Result<&mut N> {
        let (last, place) = &mut self.recent[need as usize][state % RECENT];
        if *last != state {
            let len = self.weights.len();
            budget::spend(prices::hashed(len as u64) / 2)?;
            (*last, *place) = (state, *self.places.entry((state, need)).or_insert(len));
            if *place == len {
                self.held.grow(self.bytes_each)?;
                self.weights.push(((state, need), N::zero()))?;
            }
        }
        Ok(&mut self.weights[*place].1)
    }
}
