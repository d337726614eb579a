//! Our side of each benchmark, shared by criterion and the comparison with peers.

pub mod chains;
pub mod decks;
pub mod design;
pub mod games;
pub mod keeps;
pub mod notation;
pub mod pool_rules;
pub mod pools;
pub mod reroll;
pub mod scorecards;
pub mod sums;
