//! The guide: pages to read, with nothing to call.
//!
//! | Page | For |
//! |---|---|
//! | [`cookbook`] | real game rules, a few lines each |
//! | [`games`] | games with decisions, for one player or two |
//! | [`scorecard`](crate::scorecard) | Yahtzee, Yatzy and your own cards |
//! | [`notation`](crate::notation) | rolls written as text, such as `4d6kh3` |
//! | [`switching`] | users of AnyDice or Icepool |
//! | [`limits`] | errors, panics and how much work is allowed |
//! | [`algorithms`] | how the answers are computed, and what they cost |
//! | [`contributing`] | the layout of the code and the reasons for it |

#[doc = include_str!("algorithms.md")]
pub mod algorithms {}

#[doc = include_str!("contributing.md")]
pub mod contributing {}

#[doc = include_str!("cookbook.md")]
pub mod cookbook {
    #[doc = include_str!("cookbook/choices.md")]
    pub mod choices {}

    #[doc = include_str!("cookbook/design.md")]
    pub mod design {}

    #[doc = include_str!("cookbook/pools.md")]
    pub mod pools {}

    #[doc = include_str!("cookbook/symbols.md")]
    pub mod symbols {}

    #[doc = include_str!("cookbook/decks.md")]
    pub mod decks {}
}

#[doc = include_str!("games.md")]
pub mod games {}

#[doc = include_str!("limits.md")]
pub mod limits {}

#[doc = include_str!("switching.md")]
pub mod switching {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}
