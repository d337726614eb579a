//! The like dice, or the dealt cards, that a pool is made of.

use super::Deck;
use crate::distribution::ExplodingDie;
use crate::limits::{budget, cost};
use crate::num::Weight;
use crate::{Distribution, Result};

#[derive(Clone, Debug)]
pub(super) enum Source<T> {
    Die(Distribution<T>),
    Deck(Deck<T>),
    /// Only ever the first batch of a pool.
    Exploding(Box<ExplodingDie<T>>),
}

/// `count` rolls of one die, or `count` cards from one deck.
#[derive(Clone, Debug)]
pub(super) struct Batch<T> {
    pub(super) source: Source<T>,
    pub(super) count: u64,
}

impl<T> Batch<T> {
    pub(super) fn new(source: Source<T>, count: u32) -> Self {
        Batch {
            source,
            count: count.into(),
        }
    }

    /// `None` for cards and exploding dice.
    pub(super) fn die(&self) -> Option<&Distribution<T>> {
        match &self.source {
            Source::Die(die) => Some(die),
            _ => None,
        }
    }

    pub(super) fn explodes(&self) -> bool {
        self.count > 0 && matches!(self.source, Source::Exploding(_))
    }

    /// The number of dice, with all that explosions can bring.
    pub(super) fn most_dice(&self) -> u64
    where
        T: Ord + Clone,
    {
        match &self.source {
            Source::Exploding(die) => cost!(self.count, die.extra_rolls() + 1),
            _ => self.count,
        }
    }

    /// Every face, in one or two ascending runs.
    pub(super) fn faces(&self) -> impl Iterator<Item = &T> {
        let (plain, rolls) = match &self.source {
            Source::Die(die) => (die.support(), None),
            Source::Deck(deck) => (&deck.cards[..], None),
            Source::Exploding(die) => (&[][..], Some([&die.first, &die.extra])),
        };
        let marked = rolls.into_iter().flatten().flat_map(Distribution::support);
        plain.iter().chain(marked.map(|(face, _)| face))
    }

    /// The same dice or cards with each face replaced by its value, and equal values merged. An
    /// exploding die becomes one die, of the total of its rolls.
    pub(super) fn valued(&self, value: impl Fn(&T) -> i64) -> Result<Batch<i64>>
    where
        T: Ord + Clone,
    {
        let source = match &self.source {
            Source::Die(die) => Source::Die(die.map_within(|face| Ok(value(face)))?),
            Source::Exploding(die) => Source::Die(die.sum_by(value)?),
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
}
