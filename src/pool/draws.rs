//! Cards that leave a deck, and the deck that is left.

use std::borrow::Borrow;

use num_bigint::BigUint;
use num_traits::One;

use super::Deck;
use super::hands::hand_bytes;
use crate::distribution::Tally;
use crate::kernel::Weights;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Weight, width_of};
use crate::{Distribution, Error, Hand, Result};

/// A hand at which drawing stops, and the orders in which it can be drawn.
type End<T> = (Hand<T>, BigUint);

impl<T: Ord + Clone> Deck<T> {
    /// The deck less one copy for each of `cards`. Takes O(n + k log n) to take k cards from n
    /// different ones.
    ///
    /// # Errors
    ///
    /// If the deck lacks one of the cards, or has too few copies of it.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Deck;
    ///
    /// // We hold two hearts, and two more are among the three on the table.
    /// let deck = Deck::from_counts([("heart", 13), ("other", 39)])?;
    /// let unseen = deck.without(["heart", "heart", "heart", "heart", "other"])?;
    /// let hearts = unseen.deal(2)?.count_that(|&card| card == "heart")?;
    /// assert_eq!(hearts.at_least(&1).to_string(), "378/1081");
    /// assert!(deck.without(["joker"]).is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn without(&self, cards: impl IntoIterator<Item = impl Borrow<T>>) -> Result<Self> {
        budget::ceiling(|| self.without_within(cards))
    }

    /// The odds of the next `count` cards, each hand with the deck that it leaves.
    ///
    /// It lists every hand, as [`Pool::hands`](crate::Pool::hands) does, and copies the deck for
    /// each. So merge the cards that the rule does not tell apart.
    ///
    /// # Errors
    ///
    /// If the deck has fewer than `count` cards, or the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Deck;
    ///
    /// // Draw a card, and then as many more as it shows. What do those add up to?
    /// let first = Deck::from_cards([1, 1, 2, 3])?.draw(1)?;
    /// let total = first.and_then(|(hand, rest)| rest.deal(hand.faces()[0] as u32)?.sum())?;
    /// assert_eq!(total.probability(&4).to_string(), "5/12");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn draw(&self, count: u32) -> Result<Distribution<(Hand<T>, Self)>> {
        budget::ceiling(|| {
            let hands = self.deal(count)?.hands_within()?;
            let listed = List::collect(hands.support().iter().cloned())?;
            Ok(hands.relabelled(self.with_rests(listed.into_vec())?))
        })
    }

    /// Draws one card at a time, until `stop` is true of all that have been drawn or the deck is
    /// empty. Gives the odds of each hand, with the deck that it leaves.
    ///
    /// `stop` is called once for each hand that can be reached, beginning with the empty one, so
    /// it must be pure. Each takes O(n) moves for n different cards. For a rule that looks at the
    /// order of the cards, use [`draw`](Self::draw) in [`Distribution::repeat_until`].
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Deck;
    ///
    /// let deck = Deck::from_counts([("ace", 4), ("other", 48)])?;
    /// let drawn = deck.draw_until(|hand| hand.count(&"ace") == 1)?;
    /// assert_eq!(drawn.mean_of(|(hand, _)| hand.len()).to_string(), "53/5");
    /// assert_eq!(drawn.mean_of(|(_, rest)| rest.len()).to_string(), "207/5");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn draw_until(
        &self,
        stop: impl FnMut(&Hand<T>) -> bool,
    ) -> Result<Distribution<(Hand<T>, Self)>> {
        budget::ceiling(|| {
            let (mut ends, _held) = self.stopping_hands(stop)?;
            // A short hand stands for every order in which drawing could have gone on.
            let (cards, mut scale) = (self.len(), BigUint::one());
            let mut drawn = ends.last().map_or(0, |(hand, _)| hand.len());
            for (hand, orders) in ends.iter_mut().rev() {
                for before in hand.len()..drawn {
                    scale *= cards - before as u64;
                }
                drawn = hand.len();
                budget::spend(prices::product(width_of(&scale) + 4, width_of(orders) + 4))?;
                *orders *= &scale;
            }
            budget::spend(cost!(prices::sort(ends.len() as u64), 2))?;
            ends.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            let (hands, orders): (_, Vec<_>) = ends.into_iter().unzip();
            let outcomes = self.with_rests(hands)?;
            Distribution::from_table_within(outcomes, Weights::from_naturals(&orders))
        })
    }

    /// The shortest hands come first.
    fn stopping_hands(
        &self,
        mut stop: impl FnMut(&Hand<T>) -> bool,
    ) -> Result<(List<End<T>>, Held)> {
        let (cards, mut total) = (self.len(), BigUint::one());
        let (mut ends, mut ends_held) = (List::new(), Held::default());
        let (mut hands, mut orders) = (vec![Hand::default()], Weights::from_words(vec![1]));
        let mut _hands_held = Held::default();
        for drawn in 0..=cards {
            total *= (cards - drawn).max(1);
            let (mut longer, mut longer_held) = (Tally::new(&total), Held::default());
            let bytes = hand_bytes::<T>(drawn + 1);
            for (hand, orders) in hands.into_iter().zip(orders.iter()) {
                if stop(&hand) || drawn == cards {
                    ends_held.grow(bytes)?;
                    ends.push((hand, orders.to_big()))?;
                    continue;
                }
                budget::spend(cost!(self.cards.len(), 2, bytes))?;
                let mut before = 0;
                for (card, copies) in self.counts() {
                    let (low, high) = hand.faces().split_at(before);
                    let held = high.iter().take_while(|&other| other == card).count();
                    before += held;
                    let left = copies - held as u64;
                    if left > 0 {
                        let faces = [low, std::slice::from_ref(card), high].concat();
                        let left = Weight::from_word(&left);
                        longer.add_product(Hand::from_ascending(faces), orders, left)?;
                    }
                }
                longer_held.resize(cost!(longer.len(), bytes))?;
            }
            // Each end will have a weight as long as the total, and a deck.
            let end_bytes = prices::big_bytes(2 * width_of(&total)) + self.bytes();
            budget::check_memory(cost!(ends.len(), end_bytes))?;
            ((hands, orders), _hands_held) = (longer.into_table()?, longer_held);
            if hands.is_empty() {
                break;
            }
        }
        Ok((ends, ends_held))
    }

    fn with_rests(&self, hands: Vec<Hand<T>>) -> Result<Vec<(Hand<T>, Self)>> {
        budget::check_memory(cost!(hands.len(), self.bytes()))?;
        let with_rest = |hand| self.without_within(&hand).map(|rest| (hand, rest));
        hands.into_iter().map(with_rest).collect()
    }

    fn without_within(&self, cards: impl IntoIterator<Item = impl Borrow<T>>) -> Result<Self> {
        budget::spend(self.bytes())?;
        let mut copies = self.copies.words().to_vec();
        for (card, number) in cards.into_iter().zip(1u64..) {
            budget::spend(prices::search(copies.len() as u64))?;
            let lack = match self.cards.binary_search(card.borrow()) {
                Ok(at) if copies[at] > 0 => {
                    copies[at] -= 1;
                    continue;
                }
                Ok(_) => "no more copies of it",
                Err(_) => "no such card",
            };
            return Err(Error::invalid_input(format!(
                "cannot remove card {number} of the list: the deck has {lack}"
            )));
        }
        let mut cards = self.cards.clone();
        let mut is_left = copies.iter().map(|&copies| copies > 0);
        cards.retain(|_| is_left.next() == Some(true));
        copies.retain(|&copies| copies > 0);
        let copies = Weights::from_words(copies);
        Ok(Deck { cards, copies })
    }

    /// The memory of a copy of the deck.
    fn bytes(&self) -> u64 {
        hand_bytes::<(T, u64)>(self.cards.len() as u64) + size_of::<Self>() as u64
    }
}
