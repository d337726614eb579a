//! Graphs of numbered states, their components, and exact linear systems.

mod components;
mod graph;
mod solve;

pub(crate) use components::{Components, components};
pub(crate) use graph::Graph;
pub(crate) use solve::{Row, Solved, solve, solve_for};
