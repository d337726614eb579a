//! How a game ends, when every state makes its chosen move.

use num_bigint::BigUint;

use super::exact::{Equations, Exact, WeightedSum};
use super::model::Model;
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_of;
use crate::{Distribution, Fraction, Result};

/// How one play of a game turns out. See [`Solution::endings`](super::Solution::endings) for an
/// example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending<S> {
    /// Play stops in this state, whose node is an [`end`](super::Node::end).
    At(S),
    /// Play goes on for ever.
    Endless,
}

/// The equations for the expected visits to each state, divided by the total weight of its move.
/// An end is visited at most once, so its value is its chance.
struct Visits<'a, F> {
    model: &'a Model,
    choice: F,
    /// The edges that play can follow, as a target, a source and a weight. They ascend.
    edges: List<(usize, usize, BigUint)>,
    first_visit: Fraction,
    zero: Fraction,
}

impl<F> Visits<'_, F> {
    fn incoming(&self, state: usize) -> impl Iterator<Item = &(usize, usize, BigUint)> {
        let first = self.edges.partition_point(|edge| edge.0 < state);
        let rest = self.edges[first..].iter();
        rest.take_while(move |edge| edge.0 == state)
    }
}

impl<F: Fn(usize) -> usize> Equations for Visits<'_, F> {
    fn targets(&self, state: usize) -> impl Iterator<Item = usize> {
        self.incoming(state).map(|edge| edge.1)
    }

    fn row(&self, state: usize) -> WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>> {
        WeightedSum {
            constant: if state == 0 {
                &self.first_visit
            } else {
                &self.zero
            },
            terms: self.incoming(state).map(|edge| (edge.1, edge.2.clone())),
            total: self.model.row((self.choice)(state)).total,
        }
    }

    fn is_kept(&self, _: usize) -> bool {
        false
    }
}

/// The odds of the endings from state 0. `names` has every state with its number.
pub(super) fn endings<'a, S: Ord + Clone + 'a>(
    model: &Model,
    choice: impl Fn(usize) -> usize,
    names: impl Iterator<Item = (&'a S, usize)>,
) -> Result<Distribution<Ending<S>>> {
    let mut is_reached = List::filled(false, model.len() as u64)?;
    let (mut waiting, mut edges, mut digits) = (List::from(vec![0]), List::new(), Held::default());
    is_reached[0] = true;
    while let Some(state) = waiting.pop() {
        for (target, weight) in model.row(choice(state)).terms {
            digits.grow(cost!(width_of(&weight), 8))?;
            edges.push((target, state, weight))?;
            if !std::mem::replace(&mut is_reached[target], true) {
                waiting.push(target)?;
            }
        }
    }
    budget::spend(prices::sort(edges.len() as u64) + cost!(model.len(), prices::ITEM))?;
    edges.sort_unstable_by_key(|edge| (edge.0, edge.1));
    let mut ends = List::collect(names.filter(|it| is_reached[it.1] && model.is_end(it.1)))?;
    ends.sort_unstable();

    let visits = Visits {
        first_visit: Fraction::reduced(1, model.row(choice(0)).total),
        zero: Fraction::default(),
        model,
        choice,
        edges,
    };
    let numbers = List::collect(ends.iter().map(|end| end.1))?;
    let weights = Exact::new(model.len())?.with(&visits, &numbers, |exact| {
        let mut endless = exact.denominator().clone();
        let mut weights = Weights::zeros_within(numbers.len() as u64 + 1, width_of(&endless))?;
        for (place, &end) in numbers.iter().enumerate() {
            let weight = exact.numerator(end)?.magnitude();
            weights.set(place, weight);
            endless -= weight;
        }
        weights.set(numbers.len(), &endless);
        Ok(weights)
    })?;
    let outcomes = ends.iter().map(|end| Ending::At(end.0.clone()));
    Distribution::from_table_within(outcomes.chain([Ending::Endless]).collect(), weights)
}
