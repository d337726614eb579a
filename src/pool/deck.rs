//! Cards, dealt without replacement.

use super::{Pool, Source};
use crate::kernel::Weights;
use crate::limits::collect_under_ceiling;
use crate::num::Weight;
use crate::{Error, Result};

/// Cards with their numbers of copies. A [deal](Self::deal) is a [`Pool`], and answers the same
/// questions.
///
/// ```
/// use dice::Deck;
///
/// let deck = Deck::from_counts([("land", 24), ("spell", 36)])?;
/// assert_eq!((deck.len(), deck.is_empty()), (60, false));
///
/// let lands = deck.deal(7)?.count_that(|&card| card == "land")?;
/// assert_eq!(lands.mean().to_string(), "14/5");
/// assert!(deck.deal(61).is_err());
///
/// let two_of_three = Deck::from_cards([1, 2, 3])?.deal(2)?.sum()?;
/// assert_eq!(two_of_three.probability(&5).to_string(), "1/3");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deck<T = i64> {
    /// Ascending and distinct.
    pub(super) cards: Vec<T>,
    /// One positive word for each card.
    pub(super) copies: Weights,
}

impl<T> Deck<T> {
    /// The number of cards, copies included. Takes O(n) for n different cards. See [`Deck`] for
    /// an example.
    pub fn len(&self) -> u64 {
        self.copies.iter().filter_map(Weight::to_word).sum()
    }

    /// Whether there are no cards. See [`Deck`] for an example.
    pub fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }
}

impl<T: Ord + Clone> Deck<T> {
    /// The memory of building a deck: sorting and splitting its entries each copy them.
    pub(super) const BYTES_PER_ENTRY: usize = 3 * size_of::<(T, u64)>();

    /// The deck of these cards, in any order. Takes O(n log n). See [`Deck`] for an example.
    ///
    /// # Errors
    ///
    /// If the cards are past the [ceiling](crate::Limits).
    pub fn from_cards(cards: impl IntoIterator<Item = T>) -> Result<Self> {
        Deck::from_counts(cards.into_iter().map(|card| (card, 1)))
    }

    /// The deck with so many copies of each card. Takes O(n log n) for n pairs. See [`Deck`] for
    /// an example.
    ///
    /// The counts of a repeated card add up, and a card with no copies is left out.
    ///
    /// # Errors
    ///
    /// If the pairs are past the [ceiling](crate::Limits).
    pub fn from_counts(pairs: impl IntoIterator<Item = (T, u32)>) -> Result<Self> {
        let pairs = pairs
            .into_iter()
            .map(|(card, count)| (card, u64::from(count)));
        // This bound also keeps the number of cards within a word.
        let listed = collect_under_ceiling(pairs, Self::BYTES_PER_ENTRY)
            .map_err(|error| error.context("the deck"))?;
        Ok(Deck::merged(listed))
    }

    /// `count` cards from the shuffled deck. Takes O(n) for n different cards. See [`Deck`] for
    /// an example.
    ///
    /// Each call starts from the whole deck, so two deals are independent. In the pool's methods,
    /// read "card" for "die" and for "face". [`Pool::with`] adds dice beside the cards.
    ///
    /// # Errors
    ///
    /// If the deck has fewer than `count` cards.
    pub fn deal(&self, count: u32) -> Result<Pool<T>> {
        let len = self.len();
        if u64::from(count) > len {
            return Err(Error::invalid_input(format!(
                "cannot deal {count} from a deck of {len}: there are too few cards"
            )));
        }
        Ok(Pool::of(Source::Deck(self.clone()), count))
    }

    /// The deck of these cards and counts, in any order.
    pub(super) fn merged(mut listed: Vec<(T, u64)>) -> Self {
        listed.retain(|&(_, count)| count > 0);
        listed.sort_by(|a, b| a.0.cmp(&b.0));
        listed.dedup_by(|later, first| {
            let is_repeat = later.0 == first.0;
            if is_repeat {
                first.1 += later.1;
            }
            is_repeat
        });
        let (cards, copies) = listed.into_iter().unzip();
        Deck {
            cards,
            copies: Weights::from_words(copies),
        }
    }
}
