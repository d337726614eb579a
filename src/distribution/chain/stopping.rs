//! A chain that runs until it stops.
//!
//! Probability flows through the strongly connected components in order, so each is visited once,
//! when all that will enter it has arrived. Only a component of several states needs a solve.

use std::collections::BTreeMap;
use std::mem::take;

use num_bigint::{BigInt, BigUint};

use super::Stopped;
use super::flow::Flow;
use super::states::Chain;
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices};
use crate::markov::{Row, Solved, solve_for};
use crate::num::width_of;
use crate::{Distribution, Error, Result};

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
        steps.add(match members {
            [state] => leave_state(&chain, *state, &mut arrived)?,
            _ => leave_component(&chain, members, &mut arrived)?,
        })?;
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

/// Passes on all that has arrived in a state that is on no longer cycle. Returns the expected
/// steps from it.
fn leave_state<T: Ord + Clone>(
    chain: &Chain<T>,
    state: usize,
    arrived: &mut [Flow],
) -> Result<Flow> {
    let entered = take(&mut arrived[state]);
    // Leaving the weight of staying out of the total sums the geometric series of such stays.
    let stay = chain.moves(state).find(|&(target, _)| target == state);
    let leaving = chain.total(state) - stay.map_or(BigUint::ZERO, |(_, weight)| weight.to_big());
    for (target, weight) in chain.moves(state).filter(|&(target, _)| target != state) {
        arrived[target].add(entered.times(&weight.to_big(), &leaving)?)?;
    }
    entered.times(chain.total(state), &leaving)
}

/// Passes on all that has arrived in the ascending `members`. Returns the expected steps from them.
fn leave_component<T: Ord + Clone>(
    chain: &Chain<T>,
    members: &[usize],
    arrived: &mut [Flow],
) -> Result<Flow> {
    let is_entered = |&(_, &state): &(usize, &usize)| !arrived[state].is_zero();
    let entrances = List::collect(members.iter().enumerate().filter(is_entered))?;
    let flows = List::collect(
        entrances
            .iter()
            .map(|&(_, &state)| take(&mut arrived[state])),
    )?;
    let (entered, shares) = Flow::in_proportion(&flows)?;
    let mut side = List::filled(BigInt::ZERO, members.len() as u64)?.into_vec();
    for (&(member, _), share) in entrances.iter().zip(shares) {
        side[member] = share;
    }

    let balance = Balance::new(chain, members)?;
    let solved = solve_for(&balance.rows, &[side], Some(&balance.sums))?;
    let mut solved = solved.ok_or_else(|| never_stops(members.len()))?;
    let steps = solved.numerators[0].pop().unwrap_or_default();
    let steps = entered.times_unreduced(steps.magnitude(), &solved.denominator)?;
    // Without the steps, the exits often have a far shorter denominator.
    let Solved {
        numerators,
        denominator,
    } = solved.reduced()?;
    let _held = Held::new(cost!(
        balance.exits.len(),
        prices::big_bytes(width_of(&denominator))
    ))?;
    for (&exit, share) in balance.exits.iter().zip(&numerators[0]) {
        arrived[exit].add(entered.times_unreduced(share.magnitude(), &denominator)?)?;
    }
    Ok(steps)
}

/// The equations of a component. Each unknown is the expected number of visits to a member, over
/// the total weight of its moves.
struct Balance {
    /// For each member, its visits less those that come from members.
    rows: Vec<Row>,
    /// The states outside that members lead to.
    exits: Vec<usize>,
    /// What goes to each of those, and then the visits to all members.
    sums: Vec<Row>,
    _held: Held,
}

impl Balance {
    fn new<T: Ord + Clone>(chain: &Chain<T>, members: &[usize]) -> Result<Balance> {
        let mut _held = Held::new(cost!(members.len(), size_of::<(Row, BigInt)>()))?;
        let (mut rows, mut visits) = (vec![Row::new(); members.len()], Row::new());
        let mut exits = BTreeMap::<usize, Row>::new();
        for (member, &state) in members.iter().enumerate() {
            let (total, entries) = (chain.total(state), chain.graph.targets(state).len() + 2);
            budget::spend(cost!(entries, prices::ALLOCATION + width_of(total) as u64))?;
            _held.grow(cost!(entries, prices::big_bytes(width_of(total))))?;
            rows[member].push((member, total.clone().into()));
            visits.push((member, total.clone().into()));
            for (target, weight) in chain.moves(state) {
                let weight = BigInt::from(weight.to_big());
                match members.binary_search(&target) {
                    Ok(row) => rows[row].push((member, -weight)),
                    Err(_) => exits.entry(target).or_default().push((member, weight)),
                }
            }
        }
        let (exits, mut sums): (_, Vec<_>) = exits.into_iter().unzip();
        sums.push(visits);
        Ok(Balance {
            rows,
            exits,
            sums,
            _held,
        })
    }
}
