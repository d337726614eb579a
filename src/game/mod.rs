//! The exact value of a dice game, and the best move in every state.
//!
//! Write the rules as one closure from a state to its [`Node`]: the game ends, dice are rolled, or
//! a player moves. There may be one player or two with opposite aims, and play may go round in
//! cycles. The [guide](crate::guide::games) builds up from one decision to two players.
//!
//! ```
//! use dice::game::{Node, solve};
//! use dice::{Distribution, d};
//!
//! // Add up rolls of a d6 until you hold. A 1 loses everything.
//! let turn = solve((0, false), |&(total, is_over)| {
//!     if is_over || total >= 100 {
//!         return Ok(Node::end(total));
//!     }
//!     let roll = d(6).map(|&face| if face == 1 { (0, true) } else { (total + face, false) });
//!     Ok(Node::maximize([("hold", Distribution::constant((total, true))), ("roll", roll)]))
//! })?;
//! assert_eq!(turn.value().to_string(), "492303203/60466176");
//! assert_eq!(turn.best_move(&(19, false))?, &"roll");
//! assert_eq!(turn.best_move(&(20, false))?, &"hold");
//! # Ok::<(), dice::Error>(())
//! ```
//!
//! # What a game is worth
//!
//! The *value* is the expected total of the [gains](Node::gain) and the final
//! [payoff](Node::end), when one player makes it as high as they can and the other as low.
//!
//! - **Endless play pays only its gains.** Waiting for ever is worth 0, and following the best
//!   moves really earns the value.
//! - **Among equal moves the first listed wins.** A later one is chosen only where each earlier
//!   one, with the player's other moves unchanged, would let play stall and lose the value.
//! - A value is *unbounded* if gains can go on for ever, and *undefined* if it depends on a chance
//!   of both endless gains and endless losses. Such states are no obstacle if best play avoids them.
//! - Gains may have either sign. But among states that all reach each other, the cycles that play
//!   can stay in for ever must not hold gains of both signs.
//!
//! # Cost
//!
//! The rules are called once for each state that can be reached, by any moves. Most of the work is
//! in proportion to the outcomes of all those moves. Exact values are computed only for the states
//! that best play reaches or that a near tie depends on. They can be thousands of digits long where
//! play goes round in cycles. Each call has the [ceiling](crate::Limits) of a
//! [`Distribution`](crate::Distribution), unless [`Limits::run`](crate::Limits::run) sets another.

mod analysis;
mod endings;
mod estimate;
mod exact;
mod improvement;
mod iteration;
mod model;
mod node;
mod order;
mod solution;
mod stalling;
mod subgame;
mod unbounded;

use std::hash::Hash;

use crate::Result;
use crate::limits::budget;

pub use endings::Ending;
pub use node::{Node, Player};
pub use solution::{RankedMove, Solution};

/// Solves the game that begins at `start`. The [module](self) has an example, and the cost.
///
/// `rules` is called once for each state, so it must be pure.
///
/// # Errors
///
/// - The first error from `rules`.
/// - [Invalid input](crate::Error::is_invalid_input) if a player has no moves, or if endless play
///   can collect gains of both signs.
/// - [No solution](crate::Error::is_no_solution) if the value at `start` is unbounded or undefined.
/// - [Too large](crate::Error::is_too_large) if the work is past the limits, as it is when the
///   states never run out.
pub fn solve<S: Ord + Hash + Clone, M: Clone>(
    start: S,
    rules: impl FnMut(&S) -> Result<Node<S, M>>,
) -> Result<Solution<S, M>> {
    budget::ceiling(|| Solution::new(start, rules))
}

/// [`solve`] for a game with no moves to choose, and so no type of move to name.
///
/// # Errors
///
/// As for [`solve`].
///
/// # Examples
///
/// ```
/// use dice::d;
/// use dice::game::{Node, solve_chance};
///
/// // How many rolls does it take to see every face?
/// let rolls = solve_chance(0, |&seen| Ok(match seen {
///     6 => Node::end(0),
///     _ => Node::chance(d(6).map(|&face| seen + i64::from(face > seen))).gain(1),
/// }))?;
/// assert_eq!(rolls.value().to_string(), "147/10");
/// # Ok::<(), dice::Error>(())
/// ```
pub fn solve_chance<S: Ord + Hash + Clone>(
    start: S,
    rules: impl FnMut(&S) -> Result<Node<S>>,
) -> Result<Solution<S>> {
    solve(start, rules)
}

/// [`solve`] with one player held to a `strategy`, while the other makes the best reply.
///
/// `strategy` is given a state and its moves, wherever `player` has more than one, and returns the
/// move to make. States that it never leads to are not part of the solution.
///
/// # Errors
///
/// As for [`solve`], or if `strategy` returns a move that was not offered.
///
/// # Examples
///
/// ```
/// use dice::game::{Node, Player, solve_with_strategy};
/// use dice::{Distribution, d};
///
/// let rules = |&(total, is_over): &(i64, bool)| {
///     if is_over {
///         return Ok(Node::end(total));
///     }
///     let roll = d(6).map(|&face| if face == 1 { (0, true) } else { (total + face, false) });
///     Ok(Node::maximize([("hold", Distribution::constant((total, true))), ("roll", roll)]))
/// };
/// let timid = solve_with_strategy((0, false), rules, Player::Maximizer, |&(total, _), _moves| {
///     if total > 0 { "hold" } else { "roll" }
/// })?;
/// assert_eq!(timid.value().to_string(), "10/3");
/// # Ok::<(), dice::Error>(())
/// ```
pub fn solve_with_strategy<S: Ord + Hash + Clone, M: Clone + PartialEq>(
    start: S,
    mut rules: impl FnMut(&S) -> Result<Node<S, M>>,
    player: Player,
    mut strategy: impl FnMut(&S, &[M]) -> M,
) -> Result<Solution<S, M>> {
    solve(start, |state| {
        rules(state)?.held_to(player, |moves| strategy(state, moves))
    })
}
