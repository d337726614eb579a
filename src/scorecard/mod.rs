#![doc = include_str!("guide.md")]

mod advice;
mod advisor;
mod card;
mod forward;
mod moves;
mod names;
mod presets;
mod progress;
mod rules;
mod sheet;
mod solver;
mod states;

pub use advice::{BoxChoice, KeepChoice};
pub use advisor::Advisor;
pub use presets::Joker;
pub use rules::Scorecard;
pub use sheet::Sheet;
