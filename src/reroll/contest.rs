//! Poker dice: the best single reroll for reaching a higher rank.

use std::sync::OnceLock;

use super::{Game, Policy, Strategy};
use crate::{Error, Hand, Rank, Result, d};

const DICE: u32 = 5;
const SIDES: u32 = 6;
const RANKS: usize = Rank::FiveOfAKind as usize + 1;

/// For each rank, every keep's chance of beating it: constants, derived on first use.
static TO_BEAT: [OnceLock<Policy>; RANKS] = [const { OnceLock::new() }; RANKS];

/// The one reroll of five d6 with the greatest chance of ending on a strictly higher [`Rank`].
///
/// [Ties](super#ties) go to fewer dice rerolled, so five of a kind rerolls nothing, with a chance
/// of 0. Takes at most 32 look-ups, once the first hand of each rank has had its [`Game`] solved.
///
/// # Errors
///
/// If the hand is not five faces from 1 to 6, or a [run](crate::Limits::run) is too tight for that
/// game.
///
/// # Examples
///
/// ```
/// use dice::Hand;
/// use dice::reroll::best_strategy;
///
/// let best = best_strategy(&Hand::from([1, 1, 2, 3, 4]))?;
/// assert_eq!(best.reroll().faces(), [2, 3, 4]);
/// assert_eq!(best.value().to_string(), "13/18");
/// # Ok::<(), dice::Error>(())
/// ```
pub fn best_strategy(hand: &Hand) -> Result<Strategy> {
    if let Some(face) = hand
        .faces()
        .iter()
        .find(|face| !(1..=SIDES.into()).contains(*face))
    {
        return Err(Error::invalid_input(format!(
            "the face {face} is not from 1 to {SIDES}"
        )));
    }
    let rank = hand.rank();
    let known = &TO_BEAT[rank as usize];
    if let Some(policy) = known.get() {
        return policy.strategy(hand, 1);
    }
    // A refusal belongs to this call's limits, and is not kept.
    let policy = Game::new(d(SIDES), DICE).maximize(|rolled| rolled.rank() > rank)?;
    known.get_or_init(|| policy).strategy(hand, 1)
}
