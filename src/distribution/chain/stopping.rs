//! A chain that runs until it stops.
//!
//! Probability flows through the strongly connected components in order, so each is visited once,
//! when all that will enter it has arrived. Only a component of several states needs a solve.

use std::mem::take;

use num_bigint::BigUint;

use super::Stopped;
use super::components::components;
use super::cycles::{Passage, pass_through};
use super::flow::Flow;
use super::graph::{Graph, Moves};
use crate::kernel::Weights;
use crate::limits::manual;
use crate::num::limbs;
use crate::{Distribution, Error, Result};

pub(super) fn repeat_until<T: Ord + Clone>(
    start: &Distribution<T>,
    mut stop: impl FnMut(&T) -> bool,
    mut step: impl FnMut(&T) -> Result<Distribution<T>>,
) -> Result<Stopped<T>> {
    let mut graph = Graph::new();
    let entry = graph.moves_to(start.clone())?;
    let mut next = 0;
    while next < graph.len() {
        if !stop(graph.state(next)) {
            let roll = step(graph.state(next))?;
            let moves = graph.moves_to(roll).map_err(|error| {
                error.context("the chain may never stop, or its state may count without end")
            })?;
            graph.moves[next] = Some(moves);
        }
        next += 1;
    }

    let moves = &graph.moves[..];
    let targets = |state: usize| moves[state].as_ref().map_or(&[][..], |out| &out.targets);
    let mut components = components(moves.len(), targets);
    components.retain(|members| moves[members[0]].is_some());
    for members in &mut components {
        members.sort_unstable();
        let leaves = |target: &usize| members.binary_search(target).is_err();
        if !members.iter().flat_map(|&state| targets(state)).any(leaves) {
            return Err(never_stops(members.len()));
        }
    }

    let mut flows = Flows {
        arrived: vec![Flow::default(); moves.len()],
        steps: Flow::default(),
    };
    for (state, weight) in entry.iter() {
        flows.arrive(
            state,
            Flow::new(limbs::to_big(weight), entry.total().clone()),
        )?;
    }
    for members in components {
        flows.leave(&members, moves)?;
    }

    let finals: Vec<_> = (0..moves.len())
        .filter(|&state| moves[state].is_none())
        .collect();
    let arrived: Vec<_> = finals.iter().map(|&state| flows.take(state)).collect();
    let weights = Weights::from_naturals(&Flow::on_one_denominator(&arrived)?.0);
    drop(arrived);
    Ok(Stopped {
        distribution: graph.distribution(&finals, &weights)?,
        expected_steps: flows.steps.into_fraction()?,
    })
}

fn never_stops(states: usize) -> Error {
    let trap = match states {
        1 => "a state that leads only to itself".into(),
        _ => format!("{states} states that lead only to each other"),
    };
    Error::no_solution(format!("the chain may never stop: it can reach {trap}"))
}

struct Flows {
    /// The chance of entering each state from earlier components.
    arrived: Vec<Flow>,
    /// The expected steps taken in the components that have been left.
    steps: Flow,
}

impl Flows {
    fn arrive(&mut self, state: usize, flow: Flow) -> Result<()> {
        manual::release(self.arrived[state].bytes());
        self.arrived[state].add(flow)?;
        manual::hold(self.arrived[state].bytes())
    }

    fn take(&mut self, state: usize) -> Flow {
        manual::release(self.arrived[state].bytes());
        take(&mut self.arrived[state])
    }

    /// Passes all that has entered a component on to the states after it.
    fn leave(&mut self, members: &[usize], moves: &[Option<Moves>]) -> Result<()> {
        let inside: Vec<_> = members.iter().flat_map(|&state| &moves[state]).collect();
        let (entered, passage) = if let (&[state], &[out]) = (members, &inside[..]) {
            (self.take(state), Passage::from_state(state, out))
        } else {
            let arrived: Vec<_> = members.iter().map(|&state| self.take(state)).collect();
            let (entries, denom) = Flow::on_one_denominator(&arrived)?;
            let entered = Flow::new(entries.iter().sum::<BigUint>(), denom);
            (entered, pass_through(members, &inside, entries)?)
        };
        let total = passage.total();
        self.steps.add(entered.times(&passage.steps, &total)?)?;
        for (target, weight) in passage.exits {
            self.arrive(target, entered.times(&weight, &total)?)?;
        }
        Ok(())
    }
}
