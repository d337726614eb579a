//! What should I keep? The best rerolls for any dice, goal and number of rerolls.
//!
//! A [`Game`] states the dice and the rules. Solving it for a score gives a [`Policy`], which
//! has a best [`Strategy`] for every hand. [`best_strategy`] does all this for poker dice.
//!
//! ```
//! use dice::reroll::Game;
//! use dice::{Hand, d};
//!
//! let turn = Game::new(d(6), 5).rerolls(2);
//! let five_alike = turn.maximize(|hand| hand.sets().count() == 1)?;
//! assert_eq!(five_alike.value().to_string(), "347897/7558272");
//!
//! let best = five_alike.strategy(&Hand::from([2, 3, 3, 3, 6]), 2)?;
//! assert_eq!(best.reroll().faces(), [2, 6]);
//! assert_eq!(best.value().to_string(), "121/1296");
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! # Mixed and locked dice
//!
//! A hand does not say which kind of die shows each face, or which dice are locked. Where that
//! leaves any doubt [`Policy::strategy`] returns an error, and [`Policy::strategy_at`] answers
//! from a [`Position`], which says both.
//!
//! # Ties
//!
//! All comparisons are exact. Among equally good strategies the best rerolls the fewest dice,
//! then the least ascending list of faces, then dice of the kinds that the game lists first.
//!
//! # Method
//!
//! A *keep* is a multiset of faces, with at most as many as there are dice. Five d6 have 462
//! keeps, and the 252 of five dice are the hands. A keep is worth the weighted mean of the keeps
//! with one more die, and a hand is worth the best keep inside it. So each reroll is two sweeps
//! over the keeps, in integers on a common denominator. [`Game::maximize`] states the cost.

mod contest;
mod expectimax;
mod flow;
mod game;
mod lattice;
mod payoffs;
mod policy;
mod position;
mod size;
mod strategy;
mod turn;
mod values;

pub use contest::best_strategy;
pub use game::Game;
pub use policy::Policy;
pub use position::Position;
pub use strategy::Strategy;
pub(crate) use turn::Turn;
