//! The number of steps that a chain takes to stop.

use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;

use super::rounds::{Forecast, Spread};
use super::states::Chain;
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_of;
use crate::{Distribution, Result};

/// How long a chain ran. See [`Distribution::count_steps`] for an example.
///
/// It is ordered by length, and prints as `7` or `more than 20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Steps {
    /// It stopped after so many steps.
    Exactly(u32),
    /// It had not stopped by this horizon, and perhaps never does.
    MoreThan(u32),
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Steps::Exactly(steps) => f.pad(&steps.to_string()),
            Steps::MoreThan(horizon) => f.pad(&format!("more than {horizon}")),
        }
    }
}

pub(super) fn count_steps<T: Ord + Clone>(
    start: &Distribution<T>,
    horizon: u32,
    mut stop: impl FnMut(&T) -> bool,
    mut step: impl FnMut(&T) -> Result<Distribution<T>>,
) -> Result<Distribution<Steps>> {
    let (mut chain, mut spread) = (Chain::new(start)?, Spread::new(start)?);
    let (mut stops, mut rows) = (List::new(), List::new());
    // Each outcome with its weight, and the factor by which the total had grown since the last.
    let (mut ends, mut held) = (List::new(), Held::default());
    let mut last_total = spread.total().clone();
    let mut end = |outcome, weight: BigUint, total: &BigUint| {
        if weight.is_zero() {
            return Ok(());
        }
        let (growth, width) = (total / &last_total, width_of(total));
        budget::spend(cost!(width + 8, width_of(&growth) + 4, 2))?;
        held.grow(prices::big_bytes(width) + prices::big_bytes(width_of(&growth)))?;
        Distribution::<Steps>::check_size(ends.len() as u64, width)?;
        last_total.clone_from(total);
        ends.push((outcome, weight, growth))
    };
    let forecast = Forecast::new(horizon);
    for round in 0..=horizon {
        for state in &chain.states()[stops.len()..] {
            stops.push(stop(state))?;
        }
        let stopped = spread.remove(|state| stops[state])?;
        end(Steps::Exactly(round), stopped, spread.total())?;
        if round == horizon || spread.is_empty() {
            break;
        }
        for state in chain.graph.len()..chain.len() {
            let roll = (!stops[state]).then(|| step(&chain.states()[state]));
            chain.explore(roll.transpose()?)?;
        }
        let spent = budget::spent();
        spread = spread.advanced(&chain, &mut rows)?;
        forecast.check(round, spent)?;
    }
    end(
        Steps::MoreThan(horizon),
        spread.remove(|_| true)?,
        spread.total(),
    )?;

    let mut weights = Weights::zeros_within(ends.len() as u64, width_of(&last_total))?;
    let mut scale = BigUint::from(1u32);
    for (index, (_, weight, growth)) in ends.iter().enumerate().rev() {
        let [own, later] = [weight, &scale].map(width_of);
        budget::spend(prices::product(own + 4, later + 4).min(prices::long_product(own + later)))?;
        weights.set(index, &(weight * &scale));
        scale *= growth;
    }
    Distribution::from_table_within(ends.into_iter().map(|end| end.0).collect(), weights)
}
