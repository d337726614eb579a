//! The choices that an advisor ranks.

use super::Sheet;
use crate::Fraction;
use crate::reroll::Strategy;

/// Some dice to keep. See [`Advisor::keeps`](super::Advisor::keeps) for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeepChoice<T = i64> {
    pub(super) strategy: Strategy<T>,
    pub(super) loss: Fraction,
}

impl<T> KeepChoice<T> {
    /// The dice to keep and to reroll. See [`Advisor::keeps`](super::Advisor::keeps) for an example.
    pub fn strategy(&self) -> &Strategy<T> {
        &self.strategy
    }

    /// The expected final score, with best play afterwards. See
    /// [`Advisor::keeps`](super::Advisor::keeps) for an example.
    pub fn value(&self) -> &Fraction {
        self.strategy.value()
    }

    /// How far the value is below that of the best keep. See
    /// [`Advisor::keeps`](super::Advisor::keeps) for an example.
    pub fn loss(&self) -> &Fraction {
        &self.loss
    }
}

/// A box to fill. See [`Advisor::boxes`](super::Advisor::boxes) for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoxChoice {
    pub(super) name: String,
    pub(super) points: i64,
    pub(super) sheet: Sheet,
    pub(super) value: Fraction,
    pub(super) loss: Fraction,
}

impl BoxChoice {
    /// The box's name on the card. See [`Advisor::boxes`](super::Advisor::boxes) for an example.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the hand scores in the box, without any bonus. See
    /// [`Advisor::boxes`](super::Advisor::boxes) for an example.
    pub fn points(&self) -> i64 {
        self.points
    }

    /// The sheet afterwards, to play on from. See [`Advisor::boxes`](super::Advisor::boxes) for an
    /// example.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The expected final score, with best play afterwards. See
    /// [`Advisor::boxes`](super::Advisor::boxes) for an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }

    /// How far the value is below that of the best box. See
    /// [`Advisor::boxes`](super::Advisor::boxes) for an example.
    pub fn loss(&self) -> &Fraction {
        &self.loss
    }
}
