//! Which die should I build?
//!
//! Every answer is a proven optimum, and ties are broken by a stated rule. A search that would go
//! past its [`Limits`](crate::Limits) is refused, and never returns the best that it found so far.
//!
//! | Question | Ask |
//! |---|---|
//! | Which faces do best against these opponents, or by my own score? | [`optimize_faces`] |
//! | Which faces do best against their hardest opponent? | [`Objective::worst_against`] |
//! | Which other dice do just as well? | [`optimal_dice`] |
//! | Which die is best by my own score of the whole die? | [`optimize_die`] |
//! | Which dice are allowed, and how many? | [`Constraints::dice`], [`Constraints::count`] |
//! | How should I pick a die when each one loses to some other? | [`equilibrium`] |
//! | Which dice have this sum, or come closest? | [`SumSearch`], [`PairSearch`] |
//! | Which dice beat each other in a circle by the widest margin? | [`CircleSearch`] |
//! | How often does each of these dice beat each other one? | [`win_chances`] |
//!
//! ```
//! use dice::Die;
//! use dice::design::{Constraints, Objective, Ties, optimize_faces};
//!
//! let opponents = [Die::from_faces([0, 0, 0, 8, 8, 8])?, Die::from_faces([1, 1, 4, 5, 6, 7])?];
//! let best = optimize_faces(
//!     &Constraints::new(6, 0..=8).sum(24),
//!     &Objective::win_against(opponents, Ties::VoidRound),
//! )?;
//! assert_eq!(best.die().faces(), [2, 2, 2, 2, 8, 8]);
//! assert_eq!(best.value().to_string(), "5/18");
//! # Ok::<(), dice::Error>(())
//! ```

mod allowed;
mod blanks;
mod chances;
mod circle;
mod constraints;
mod count;
mod equilibrium;
mod faces;
mod objective;
mod optimize;
mod prefix;
mod scores;
mod simplex;
mod sums;
mod threshold;

pub use chances::win_chances;
pub use circle::{Circle, CircleSearch};
pub use constraints::Constraints;
pub use equilibrium::equilibrium;
pub use objective::{Objective, Ties};
pub use optimize::{Design, OptimalDice, optimal_dice, optimize_die, optimize_faces};
pub use sums::{Closest, PairSearch, SumSearch};
