//! Scorecards.

#[path = "../common/mod.rs"]
mod common;

mod errors;
mod example;
mod plain;
mod presets;
