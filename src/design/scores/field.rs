//! The ways for all the opponents to land on one side of a number.
//!
//! Independent opponents multiply, so the count is a product of step functions. One sweep over
//! their steps keeps that product up to date, at the cost of a division and a product for each.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::distinct;
use crate::design::{big_bytes, product_steps};
use crate::limits::{budget, cost, manual};
use crate::num::{checked_power, width_of};
use crate::{Distribution, Result};

/// Where the opponents are, seen from a face.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    Below,
    Above,
}

impl Side {
    /// Maps numbers so that this side is below. `!` reverses their order and cannot overflow.
    fn orient(self, value: i64) -> i64 {
        match self {
            Side::Below => value,
            Side::Above => !value,
        }
    }
}

/// Ascending outcomes, each with a positive count that holds from there on. Before them it is 0.
pub(super) type Staircase = Vec<(i64, BigUint)>;

/// Equal opponents.
pub(super) struct Kind<'a> {
    /// Ascending, once oriented.
    pub(super) weights: Vec<(i64, BigUint)>,
    pub(super) total: &'a BigUint,
    pub(super) copies: u64,
}

pub(super) struct Field {
    side: Side,
    /// The ways for all opponents to be at or below each oriented number.
    ways: Staircase,
    /// The count before the first step: 0, or 1 if there are no opponents.
    initial: BigUint,
}

impl Field {
    pub(super) fn new(
        opponents: &[(Distribution, u64)],
        side: Side,
        all_differ: bool,
    ) -> Result<Field> {
        let mut kinds = Vec::new();
        for (opponent, copies) in opponents {
            let (len, width) = (opponent.support().len(), width_of(opponent.total()));
            budget::spend(cost!(len, 150 + 2 * width))?;
            manual::hold(cost!(len, big_bytes(width) + 48))?;
            let weights = opponent.weights();
            let mut weights: Vec<_> = weights.map(|(&o, w)| (side.orient(o), w)).collect();
            if let Side::Above = side {
                weights.reverse();
            }
            kinds.push(Kind {
                weights,
                total: opponent.total(),
                copies: *copies,
            });
        }
        let factors = match all_differ {
            true => distinct::factors(&kinds)?,
            false => Result::from_iter(kinds.iter().map(|kind| all_at_most(kind)))?,
        };
        Ok(Field {
            side,
            ways: product(&factors)?,
            initial: opponents.is_empty().into(),
        })
    }

    /// The outcomes at which a count changes.
    pub(super) fn changes(&self) -> impl Iterator<Item = i64> {
        self.ways.iter().map(|step| self.side.orient(step.0))
    }

    pub(super) fn ways_beyond(&self, face: i64) -> &BigUint {
        let face = self.side.orient(face);
        self.after(self.ways.partition_point(|step| step.0 < face))
    }

    pub(super) fn ways_beyond_or_at(&self, face: i64) -> &BigUint {
        let face = self.side.orient(face);
        self.after(self.ways.partition_point(|step| step.0 <= face))
    }

    fn after(&self, steps: usize) -> &BigUint {
        self.ways[..steps].last().map_or(&self.initial, |s| &s.1)
    }
}

/// Appends a step, unless its count is still 0.
pub(super) fn push_step(staircase: &mut Staircase, outcome: i64, ways: BigUint) -> Result<()> {
    if !ways.is_zero() {
        manual::hold(big_bytes(width_of(&ways)) + 32)?;
        staircase.push((outcome, ways));
    }
    Ok(())
}

fn all_at_most(kind: &Kind) -> Result<Staircase> {
    let (mut staircase, mut at_most) = (Vec::new(), BigUint::ZERO);
    for (outcome, weight) in &kind.weights {
        at_most += weight;
        budget::spend(cost!(kind.copies.ilog2() + 1, 100))?;
        let ways = match kind.copies {
            1 => at_most.clone(),
            copies => checked_power(&at_most, copies)?,
        };
        push_step(&mut staircase, *outcome, ways)?;
    }
    Ok(staircase)
}

fn product(factors: &[Staircase]) -> Result<Staircase> {
    // The product is 0 until the last factor starts, and for good if one never does.
    let starts = factors.iter().map(|factor| Some(factor.first()?.0));
    let starts: Option<Vec<_>> = starts.collect();
    let Some(start) = starts.into_iter().flatten().max() else {
        return Ok(Vec::new());
    };
    let (mut running, mut changes) = (BigUint::one(), Vec::new());
    for factor in factors {
        let from_start = &factor[factor.partition_point(|step| step.0 <= start) - 1..];
        budget::spend(product_steps(
            width_of(&running),
            width_of(&from_start[0].1),
        ))?;
        running *= &from_start[0].1;
        changes.extend(from_start.windows(2));
    }
    changes.sort_by_key(|change| change[1].0);

    let mut staircase = Vec::new();
    push_step(&mut staircase, start, running.clone())?;
    for together in changes.chunk_by(|a, b| a[1].0 == b[1].0) {
        for change in together {
            let (old, new) = (&change[0].1, &change[1].1);
            let others = (width_of(&running) + 1).saturating_sub(width_of(old));
            budget::spend(cost!(product_steps(others, width_of(new)), 4))?;
            running = running / old * new;
        }
        push_step(&mut staircase, together[0][1].0, running.clone())?;
    }
    Ok(staircase)
}
