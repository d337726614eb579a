//! What happens in one state of a game.

use std::cmp::Ordering;
use std::convert::Infallible;

use crate::limits::collect_under_ceiling;
use crate::{Distribution, Error, Fraction, Result};

/// One side of a game. See [`solve_with_strategy`](super::solve_with_strategy) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    /// Moves at [`Node::maximize`].
    Maximizer,
    /// Moves at [`Node::minimize`].
    Minimizer,
}

impl Player {
    pub(super) const BOTH: [Player; 2] = [Player::Maximizer, Player::Minimizer];

    pub(super) fn opponent(self) -> Player {
        match self {
            Player::Maximizer => Player::Minimizer,
            Player::Minimizer => Player::Maximizer,
        }
    }

    /// Turns an ordering of values into one in which `Greater` is better for this player.
    pub(super) fn view(self, ordering: Ordering) -> Ordering {
        match self {
            Player::Maximizer => ordering,
            Player::Minimizer => ordering.reverse(),
        }
    }

    /// The player who wants a number that compares so with zero.
    pub(super) fn favoured_by(sign: Ordering) -> Option<Player> {
        Player::BOTH.into_iter().find(|it| it.view(sign).is_gt())
    }
}

/// What happens in a state `S`: the game ends, dice are rolled, or a player picks a move `M`.
///
/// A move is any label of yours, paired with the odds of the next state. Making a node takes time
/// in proportion to its moves.
///
/// ```
/// use dice::game::{Node, solve};
/// use dice::{Distribution, d};
///
/// #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
/// enum State { Start, Showing(i64), Sold(i64) }
///
/// // Pay 2 to roll a d6. Then take its face, or pay 1 to roll again, as often as you like.
/// let roll = d(6).map(|&face| State::Showing(face));
/// let game = solve(State::Start, |state| Ok(match *state {
///     State::Start => Node::chance(roll.clone()).gain(-2),
///     State::Showing(face) => {
///         let take = Distribution::constant(State::Sold(face));
///         Node::maximize([("take", take), ("again", roll.clone())])
///             .gain_by_move(|&choice| if choice == "again" { -1 } else { 0 })
///     }
///     State::Sold(face) => Node::end(face),
/// }))?;
/// assert_eq!(game.value(), &2.into());
/// assert_eq!(game.best_move(&State::Showing(2))?, &"again");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Node<S, M = Infallible> {
    pub(super) event: Event<S, M>,
    /// At an end, this includes the payoff.
    pub(super) gain: Option<Fraction>,
}

#[derive(Debug)]
pub(super) enum Event<S, M> {
    End,
    Chance(Distribution<S>),
    /// An error if there were too many moves to list.
    Choice(Player, Result<Vec<Offer<S, M>>>),
}

/// A move, as the rules wrote it.
#[derive(Debug)]
pub(super) struct Offer<S, M> {
    pub(super) label: M,
    pub(super) next: Distribution<S>,
    pub(super) gain: Option<Fraction>,
}

impl<S, M> Node<S, M> {
    /// The game is over, and pays `payoff`: a number, or a `bool` for a chance to win. See [`Node`]
    /// for an example.
    pub fn end(payoff: impl Into<Fraction>) -> Self {
        Node::new(Event::End).gain(payoff)
    }

    /// Nobody chooses: the next state is a roll of `next`. See [`Node`] for an example.
    pub fn chance(next: Distribution<S>) -> Self {
        Node::new(Event::Chance(next))
    }

    /// The player who wants a high total picks one of `moves`. See [`Node`] for an example.
    pub fn maximize(moves: impl IntoIterator<Item = (M, Distribution<S>)>) -> Self {
        Node::choice(Player::Maximizer, moves)
    }

    /// The player who wants a low total picks one of `moves`. The
    /// [guide](crate::guide::games) has examples.
    pub fn minimize(moves: impl IntoIterator<Item = (M, Distribution<S>)>) -> Self {
        Node::choice(Player::Minimizer, moves)
    }

    /// Adds `amount` to the total on each visit to this state: points, or 1 to count turns.
    /// Repeated calls add up. See [`Node`] for an example.
    pub fn gain(mut self, amount: impl Into<Fraction>) -> Self {
        add(&mut self.gain, amount.into());
        self
    }

    /// Adds `amount(move)` to the total each time that move is made here. Repeated calls add up,
    /// and add to [`gain`](Self::gain). See [`Node`] for an example.
    pub fn gain_by_move<G: Into<Fraction>>(mut self, mut amount: impl FnMut(&M) -> G) -> Self {
        if let Event::Choice(_, Ok(offers)) = &mut self.event {
            for offer in offers {
                add(&mut offer.gain, amount(&offer.label).into());
            }
        }
        self
    }

    /// Leaves `player` only the move that `strategy` picks.
    pub(super) fn held_to(
        mut self,
        player: Player,
        strategy: impl FnOnce(&[M]) -> M,
    ) -> Result<Self>
    where
        M: Clone + PartialEq,
    {
        if let Event::Choice(mover, Ok(offers)) = &mut self.event
            && *mover == player
            && offers.len() > 1
        {
            let labels: Vec<_> = offers.iter().map(|offer| offer.label.clone()).collect();
            let picked = strategy(&labels);
            let place = labels.iter().position(|label| *label == picked);
            let place = place.ok_or_else(|| {
                Error::invalid_input("the strategy picked a move that the rules do not offer")
            })?;
            *offers = vec![offers.swap_remove(place)];
        }
        Ok(self)
    }

    fn new(event: Event<S, M>) -> Self {
        Node { event, gain: None }
    }

    fn choice(player: Player, moves: impl IntoIterator<Item = (M, Distribution<S>)>) -> Self {
        let offers = moves.into_iter().map(|(label, next)| Offer {
            label,
            next,
            gain: None,
        });
        // A growing vector may be half empty.
        let offers = collect_under_ceiling(offers, 2 * size_of::<Offer<S, M>>());
        Node::new(Event::Choice(player, offers))
    }
}

pub(super) fn add(total: &mut Option<Fraction>, amount: Fraction) {
    match total {
        Some(total) => *total += amount,
        None => *total = Some(amount),
    }
}
