#![doc = include_str!("guide.md")]

mod dialect;
mod evaluate;
mod explain;
pub(crate) mod expr;
mod facts;
mod grammar;
mod neutral;
mod options;
mod parse;
mod ratio;
#[cfg(feature = "rand")]
mod roll;
mod spelling;
mod syntax;
mod warning;

pub use dialect::Dialect;
pub use evaluate::Evaluation;
pub use options::Options;
#[cfg(feature = "rand")]
pub use roll::{Roll, RolledDie};
pub use warning::Warning;
