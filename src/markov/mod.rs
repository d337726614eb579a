//! Graphs of numbered states, their components, and exact linear systems.

mod components;
mod elimination;
mod graph;

pub(crate) use components::{Components, components};
pub(crate) use elimination::{Passage, pass_through};
pub(crate) use graph::Graph;
