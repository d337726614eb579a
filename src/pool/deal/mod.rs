//! Several hands from one deck.

mod seats;
mod splits;
mod walk;

use std::hash::Hash;

use super::{Deck, Order};
use crate::limits::{budget, total_cost};
use crate::{Distribution, Limits, Result};

/// Hands dealt from one deck, so that no card is in two of them. See [`Deal::fold`] for an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Deal<T = i64> {
    deck: Deck<T>,
    sizes: Vec<u32>,
    limits: Option<Limits>,
}

impl<T: Ord + Clone> Deck<T> {
    /// One hand of each of `sizes`, all from this deck. Takes O(n) for n different cards. See
    /// [`Deal::fold`] for an example.
    ///
    /// # Errors
    ///
    /// If the deck has too few cards for all the hands.
    pub fn deal_hands(&self, sizes: &[u32]) -> Result<Deal<T>> {
        self.check_has(total_cost(sizes.iter().map(|&size| size.into())))?;
        Ok(Deal {
            deck: self.clone(),
            sizes: sizes.to_vec(),
            limits: None,
        })
    }
}

impl<T: Ord + Clone> Deal<T> {
    /// The odds of any rule about the hands that can be worked out one card at a time.
    ///
    /// `step` gets a state, a card and the number of its copies in each hand, and returns the next
    /// state. It gets every card of the deck in `order`, also when no hand has it. It must be pure,
    /// because deals that reach equal states are merged and go on as one.
    ///
    /// Each card takes one call for each state and each way to share out its copies. That is
    /// carried to every list of hand sizes still to be dealt, so the cost grows exponentially with
    /// the hands that `step` tells apart. Hands of one size that it is seen to treat alike are
    /// counted together, and cost far less.
    ///
    /// # Errors
    ///
    /// If the work is past the deal's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Deck, Order};
    ///
    /// // Four players share 52 cards. Does each of them get an ace?
    /// let bridge = Deck::from_counts([("ace", 4), ("other", 48)])?.deal_hands(&[13; 4])?;
    /// let one_each = bridge.fold(Order::Ascending, false, |so_far, &card, held| {
    ///     so_far || card == "ace" && held == [1, 1, 1, 1]
    /// })?;
    /// assert_eq!(one_each.probability(&true).to_string(), "2197/20825");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn fold<S>(
        &self,
        order: Order,
        start: S,
        step: impl Fn(S, &T, &[u32]) -> S + Sync,
    ) -> Result<Distribution<S>>
    where
        S: Ord + Hash + Clone + Send + Sync,
        T: Sync,
    {
        budget::question(self.limits, || walk::fold(self, order, &start, &step))
    }

    /// Sets the limits of each fold.
    ///
    /// ```
    /// use dice::{Deck, Limits, Order};
    ///
    /// let deal = Deck::from_cards(1..=52)?.deal_hands(&[5, 5])?.limits(Limits::new().steps(1000));
    /// let totals = deal.fold(Order::Ascending, 0, |sum, card, held| sum + card * held[0]);
    /// assert!(totals.unwrap_err().is_too_large());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        Deal {
            limits: Some(limits),
            ..self
        }
    }
}
