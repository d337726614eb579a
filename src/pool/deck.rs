//! Cards, dealt without replacement.

use std::cmp::Ordering;

use super::{Pool, Source};
use crate::kernel::Weights;
use crate::limits::collect_under_ceiling;
use crate::{Error, Result};

/// Cards with their numbers of copies. A [deal](Self::deal) is a [`Pool`], and answers the same
/// questions.
///
/// | To | Use |
/// |---|---|
/// | ask about one hand | [`deal`](Self::deal) |
/// | ask about several hands from this deck | [`deal_hands`](Self::deal_hands) |
/// | take out cards that are known | [`without`](Self::without) |
/// | draw, and go on with what is left | [`draw`](Self::draw), [`draw_until`](Self::draw_until) |
/// | list the cards | [`cards`](Self::cards), [`counts`](Self::counts) |
///
/// Decks have an order, of no meaning, so that a deck can be part of an outcome or of a state.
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
        self.copies.words().iter().sum()
    }

    /// Whether there are no cards. See [`Deck`] for an example.
    pub fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }

    /// Every card, ascending, once for each copy. Takes O(1) for each.
    ///
    /// ```
    /// let deck = dice::Deck::from_cards([7, 2, 7])?;
    /// assert!(deck.cards().eq(&[2, 7, 7]));
    /// assert!(deck.counts().eq([(&2, 1), (&7, 2)]));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn cards(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.counts()
            .flat_map(|(card, copies)| (0..copies).map(move |_| card))
    }

    /// Each different card, ascending, with its number of copies. Takes O(1) for each. See
    /// [`cards`](Self::cards) for an example.
    pub fn counts(&self) -> impl DoubleEndedIterator<Item = (&T, u64)> + ExactSizeIterator + Clone {
        self.cards.iter().zip(self.copies.words().iter().copied())
    }
}

impl<T: Ord> Ord for Deck<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.copies.words(), &self.cards).cmp(&(other.copies.words(), &other.cards))
    }
}

impl<T: Ord> PartialOrd for Deck<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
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
    /// Each call starts from the whole deck, so two deals are independent: for hands that share a
    /// deck, use [`deal_hands`](Self::deal_hands). In the pool's methods, read "card" for "die" and
    /// for "face". [`Pool::with`] adds dice beside the cards.
    ///
    /// # Errors
    ///
    /// If the deck has fewer than `count` cards.
    pub fn deal(&self, count: u32) -> Result<Pool<T>> {
        self.check_has(count.into())?;
        Ok(Pool::of(Source::Deck(self.clone()), count))
    }

    pub(super) fn check_has(&self, count: u64) -> Result<()> {
        let len = self.len();
        if count > len {
            return Err(Error::invalid_input(format!(
                "cannot deal {count} from a deck of {len}: there are too few cards"
            )));
        }
        Ok(())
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
