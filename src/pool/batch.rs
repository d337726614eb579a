//! The like dice, or the dealt cards, that a pool is made of.

use num_bigint::BigUint;

use super::Deck;
use crate::kernel::{Weights, checked_binomial};
use crate::limits::{budget, cost};
use crate::num::{Weight, checked_power};
use crate::{Distribution, Result};

#[derive(Clone, Debug)]
pub(super) enum Source<T> {
    Die(Distribution<T>),
    Deck(Deck<T>),
}

/// `count` rolls of one die, or `count` cards from one deck.
#[derive(Clone, Debug)]
pub(super) struct Batch<T> {
    source: Source<T>,
    pub(super) count: u64,
}

impl<T> Batch<T> {
    pub(super) fn new(source: Source<T>, count: u32) -> Self {
        Batch {
            source,
            count: count.into(),
        }
    }

    /// `None` for cards.
    pub(super) fn die(&self) -> Option<&Distribution<T>> {
        match &self.source {
            Source::Die(die) => Some(die),
            Source::Deck(_) => None,
        }
    }

    /// Ascending and distinct.
    pub(super) fn faces(&self) -> &[T] {
        match &self.source {
            Source::Die(die) => die.support(),
            Source::Deck(deck) => &deck.cards,
        }
    }

    /// The weight of each face, or the copies of each card.
    pub(super) fn weights(&self) -> &Weights {
        match &self.source {
            Source::Die(die) => die.table(),
            Source::Deck(deck) => &deck.copies,
        }
    }

    /// The same dice or cards with each face replaced by its value, and equal values merged.
    pub(super) fn valued(&self, value: impl Fn(&T) -> i64) -> Result<Batch<i64>>
    where
        T: Ord + Clone,
    {
        let source = match &self.source {
            Source::Die(die) => Source::Die(die.map_within(|face| Ok(value(face)))?),
            Source::Deck(deck) => {
                budget::check_memory(cost!(deck.cards.len(), Deck::<i64>::BYTES_PER_ENTRY))?;
                budget::spend(cost!(deck.cards.len(), 100))?;
                let copies = deck.copies.iter().flat_map(Weight::to_word);
                Source::Deck(Deck::merged(
                    deck.cards.iter().map(value).zip(copies).collect(),
                ))
            }
        };
        let count = self.count;
        Ok(Batch { source, count })
    }

    /// The total weight of all rolls or deals.
    pub(super) fn ways(&self) -> Result<BigUint> {
        match &self.source {
            Source::Die(die) => checked_power(die.total(), self.count),
            Source::Deck(deck) => checked_binomial(deck.len(), self.count),
        }
    }
}
