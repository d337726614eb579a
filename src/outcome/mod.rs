//! What a roll can show, beside a number.

mod hand;
mod rank;

pub use hand::Hand;
pub(crate) use hand::write_faces;
pub use rank::Rank;
