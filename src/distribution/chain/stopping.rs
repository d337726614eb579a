//! A chain that runs until it stops.
//!
//! Probability flows through the strongly connected components in order, so each is visited once,
//! when all that will enter it has arrived. Only a component of several states needs a solve.

use std::mem::take;

use num_traits::Zero;

use super::Stopped;
use super::flow::Flow;
use super::states::Chain;
use crate::kernel::Weights;
use crate::limits::List;
use crate::markov::{Passage, pass_through};
use crate::{BigUint, Distribution, Error, Result};

pub(super) fn repeat_until<T: Ord + Clone>(
    start: &Distribution<T>,
    mut stop: impl FnMut(&T) -> bool,
    mut step: impl FnMut(&T) -> Result<Distribution<T>>,
) -> Result<Stopped<T>> {
    let mut chain = Chain::new(start)?;
    while let Some(state) = chain.unexplored() {
        let roll = (!stop(state)).then(|| step(state)).transpose()?;
        chain.explore(roll).map_err(|error| {
            error.context("the chain may never stop, or its state may count without end")
        })?;
    }
    let (graph, components) = (&chain.graph, chain.graph.components()?);
    let stops = |state: &usize| graph.targets(*state).is_empty();
    let moving = || components.iter().filter(|members| !stops(&members[0]));
    for members in moving() {
        let mut targets = members.iter().flat_map(|&state| graph.targets(state));
        if targets.all(|target| members.binary_search(target).is_ok()) {
            return Err(never_stops(members.len()));
        }
    }

    // The chance of entering each state from earlier components.
    let mut arrived = List::filled(Flow::default(), chain.len() as u64)?;
    for (state, weight) in start.table().iter().enumerate() {
        arrived[state].add(Flow::new(weight.to_big(), start.total().clone()))?;
    }
    let mut steps = Flow::default();
    for members in moving() {
        let (entered, passage) = cross(&chain, members, &mut arrived)?;
        let total = passage.total();
        steps.add(entered.times(&passage.steps, &total)?)?;
        for (&target, weight) in &passage.exits {
            arrived[target].add(entered.times(weight, &total)?)?;
        }
    }

    let finals = List::collect((0..chain.len()).filter(stops))?;
    let ends = List::collect(finals.iter().map(|&state| take(&mut arrived[state])))?;
    let weights = Weights::from_naturals(&Flow::on_one_denominator(&ends)?.0);
    drop(ends);
    Ok(Stopped {
        distribution: chain.distribution(&finals, &weights)?,
        expected_steps: steps.into_fraction()?,
    })
}

fn never_stops(states: usize) -> Error {
    let trap = match states {
        1 => "a state that leads only to itself".into(),
        _ => format!("{states} states that lead only to each other"),
    };
    Error::no_solution(format!("the chain may never stop: it can reach {trap}"))
}

/// Takes all that has arrived in a component, and finds where it goes.
fn cross<T: Ord + Clone>(
    chain: &Chain<T>,
    members: &[usize],
    arrived: &mut [Flow],
) -> Result<(Flow, Passage)> {
    let passage = |&state: &usize| {
        let exits = chain.moves(state).filter(|&(target, _)| target != state);
        let exits = exits.map(|(target, weight)| (target, weight.to_big()));
        Passage::new(exits.collect(), chain.total(state).clone())
    };
    if let [state] = members {
        return Ok((take(&mut arrived[*state]), passage(state)?));
    }
    let flows = List::collect(members.iter().map(|&state| take(&mut arrived[state])))?;
    let (weights, denom) = Flow::on_one_denominator(&flows)?;
    let entered = Flow::new(weights.iter().sum(), denom);
    let entries = members.iter().copied().zip(weights);
    let entries = entries.filter(|(_, weight)| !weight.is_zero());
    let entry = Passage::new(entries.collect(), BigUint::ZERO);
    let passages: Result<_> = members.iter().map(passage).chain([entry]).collect();
    Ok((entered, pass_through(members, passages?)?))
}
