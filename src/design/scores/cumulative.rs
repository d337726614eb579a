//! The ways for all the opponents to be at most a number.
//!
//! Independent opponents multiply, so the count is a product of step functions. One sweep over
//! their steps keeps that product up to date, at the cost of a division and a product for each.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::distinct;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Weight, checked_power, width_of};
use crate::{Distribution, Result};

/// Ascending outcomes, each with a positive count that holds from there on. Before them it is 0.
#[derive(Default)]
pub(super) struct StepFunction {
    pub(super) steps: Vec<(i128, BigUint)>,
    held: Held,
}

impl StepFunction {
    /// Appends a step, unless its count is still 0.
    pub(super) fn push(&mut self, outcome: i128, ways: BigUint) -> Result<()> {
        if !ways.is_zero() {
            self.held.grow(prices::big_bytes(width_of(&ways)) + 32)?;
            self.steps.push((outcome, ways));
        }
        Ok(())
    }

    pub(super) fn at(&self, outcome: i128) -> BigUint {
        let passed = &self.steps[..self.steps.partition_point(|step| step.0 <= outcome)];
        passed.last().map_or(BigUint::ZERO, |step| step.1.clone())
    }
}

/// Equal opponents.
pub(super) struct OpponentGroup<'a> {
    /// Ascending.
    pub(super) weights: List<(i128, Weight<'a>)>,
    pub(super) total: &'a BigUint,
    pub(super) copies: u64,
}

/// The ways for every opponent, times `sign`, to be at most each number.
pub(super) fn all_at_most(
    opponents: &[(Distribution, u64)],
    sign: i128,
    all_differ: bool,
) -> Result<StepFunction> {
    let mut groups = Vec::new();
    for &(ref opponent, copies) in opponents {
        let outcomes = opponent.outcomes().map(|&o| sign * i128::from(o));
        let mut weights = List::collect(outcomes.zip(opponent.table().iter()))?;
        budget::spend(cost!(weights.len(), prices::FRACTION))?;
        weights.sort_by_key(|weight| weight.0);
        let total = opponent.total();
        groups.push(OpponentGroup {
            weights,
            total,
            copies,
        });
    }
    product(&match all_differ {
        true => distinct::factors(&groups)?,
        false => Result::from_iter(groups.iter().map(copies_at_most))?,
    })
}

fn copies_at_most(group: &OpponentGroup) -> Result<StepFunction> {
    let (mut ways, mut at_most) = (StepFunction::default(), BigUint::ZERO);
    for &(outcome, weight) in &group.weights {
        at_most += weight.to_big();
        match group.copies {
            1 => ways.push(outcome, at_most.clone())?,
            copies => ways.push(outcome, checked_power(&at_most, copies)?)?,
        }
    }
    Ok(ways)
}

fn product(factors: &[StepFunction]) -> Result<StepFunction> {
    let mut product = StepFunction::default();
    if factors.iter().any(|factor| factor.steps.is_empty()) {
        return Ok(product);
    }
    // The product is 0 until the last factor starts.
    let start = factors.iter().map(|factor| factor.steps[0].0).max();
    let start = start.unwrap_or(i128::MIN);
    let (mut running, mut changes) = (BigUint::one(), Vec::new());
    for StepFunction { steps, .. } in factors {
        let steps = &steps[steps.partition_point(|step| step.0 <= start) - 1..];
        budget::spend(prices::product(width_of(&running), width_of(&steps[0].1)))?;
        running *= &steps[0].1;
        changes.extend(steps.windows(2));
    }
    changes.sort_by_key(|change| change[1].0);

    product.push(start, running.clone())?;
    for together in changes.chunk_by(|a, b| a[1].0 == b[1].0) {
        for change in together {
            let (old, new) = (&change[0].1, &change[1].1);
            let others = (width_of(&running) + 1).saturating_sub(width_of(old));
            budget::spend(cost!(prices::product(others, width_of(new) + 1), 4))?;
            running = running / old * new;
        }
        product.push(together[0][1].0, running.clone())?;
    }
    Ok(product)
}
