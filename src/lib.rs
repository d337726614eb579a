//! Exact dice probabilities: what are the odds, what should I do, and which die should I build?
//!
//! Every answer is a [`Fraction`]. Nothing is simulated or rounded, and a question that is too
//! large is [refused](guide::limits) with an [`Error`].
//!
//! # What are the odds?
//!
//! Build a [`Distribution`] from dice, from a [`Pool`] or a [`Deck`], or from [notation].
//!
//! ```
//! use dice::{Expr, Pool, d};
//!
//! assert_eq!((d(20) + 5).at_least(&15).to_string(), "11/20");
//!
//! let ability = Pool::new(d(6), 4).highest(3).sum()?;
//! assert_eq!(ability.probability(&18).to_string(), "7/432");
//! assert_eq!(format!("{:.2}", ability.mean()), "12.24");
//! assert_eq!("4d6kh3".parse::<Expr>()?.distribution()?, ability);
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! # What should I do?
//!
//! [`reroll`] finds the best play for any dice, score and number of rerolls.
//!
//! ```
//! use dice::reroll::Game;
//! use dice::{Hand, Rank, d};
//!
//! let turn = Game::new(d(6), 5).rerolls(2);
//! let policy = turn.maximize(|hand| hand.rank() == Rank::FiveOfAKind)?;
//! assert_eq!(policy.value().to_string(), "347897/7558272");
//!
//! let best = policy.strategy(&Hand::from([2, 3, 3, 3, 6]), 2)?;
//! assert_eq!(best.keep().faces(), [3, 3, 3]);
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! [`scorecard`] plays whole games such as Yahtzee. [`game`] solves any other game of chance, for
//! one player or two, from its rules.
//!
//! ```
//! use dice::game::{Node, solve};
//! use dice::{Distribution, d};
//!
//! // Roll a d6 up to three times, and score the last roll.
//! let game = solve((0, 3), |&(face, left)| {
//!     if left == 0 {
//!         return Ok(Node::end(face));
//!     }
//!     let roll = d(6).map(|&face| (face, left - 1));
//!     Ok(Node::maximize([("stop", Distribution::constant((face, 0))), ("roll", roll)]))
//! })?;
//! assert_eq!(game.value().to_string(), "14/3");
//! assert_eq!(game.best_move(&(4, 2))?, &"roll");
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! # Which die should I build?
//!
//! [`design`] finds the best faces under your constraints, and proves that none are better.
//!
//! ```
//! use dice::d;
//! use dice::design::{Constraints, Objective, Ties, optimize_faces};
//!
//! // Spread a standard die's 21 pips over six faces, to beat a standard die.
//! let constraints = Constraints::new(6, 0..=9).sum(21);
//! let objective = Objective::win_against([d(6)], Ties::Lose);
//! let best = optimize_faces(&constraints, &objective)?;
//! assert_eq!(best.die().faces(), [0, 0, 0, 7, 7, 7]);
//! assert_eq!(best.value().to_string(), "1/2");
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! # Where next
//!
//! The [guide] has a [cookbook](guide::cookbook) of real game rules, and a page for people
//! [coming from AnyDice or Icepool](guide::switching). [`report`] draws tables and charts.
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `rand` | `Expr::roll` and `Distribution::sampler`, which roll with exactly the right odds, for rand 0.10 |
//! | `serde` | saving and loading of `Fraction`, `Die`, `Hand`, `Rank` and `Distribution` |
//! | `parallel` | all cores for large additions and scorecards, through rayon, with the same results |

#![cfg_attr(docsrs, feature(doc_cfg))]

// In layers: a module imports only from those before it, as `tests/layers.rs` checks.
mod error;
mod limits;

mod num;

mod kernel;
mod markov;

mod outcome;
mod rules;

mod distribution;

mod pool;

pub mod design;
pub mod game;
pub mod reroll;

pub mod notation;
pub mod report;
pub mod scorecard;

#[cfg(any(doc, doctest))]
pub mod guide;

#[doc(no_inline)]
pub use num_bigint::{BigInt, BigUint};
#[doc(no_inline)]
pub use num_rational::BigRational;

#[cfg(feature = "rand")]
pub use distribution::Sampler;
pub use distribution::{Die, Distribution, Iter, Steps, Stopped, d};
pub use error::{Error, Result};
pub use limits::{Limits, Monitor};
pub use notation::expr::Expr;
pub use num::Fraction;
pub use outcome::{Hand, Rank};
pub use pool::{Deal, Deck, Order, Pool};
