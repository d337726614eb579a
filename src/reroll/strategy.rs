//! One choice of dice to keep.

use std::{fmt, slice};

use crate::{Fraction, Hand};

/// Which dice of a hand to keep, which to reroll, and what that is worth.
///
/// ```
/// use dice::Hand;
/// use dice::reroll::best_strategy;
///
/// let best = best_strategy(&Hand::from([1, 1, 1, 2, 3]))?;
/// assert_eq!(best.keep().faces(), [1, 1, 1]);
/// assert_eq!(best.reroll().faces(), [2, 3]);
/// assert_eq!(best.value().to_string(), "4/9");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Strategy<T = i64> {
    keep: HandsByKind<T>,
    reroll: HandsByKind<T>,
    value: Fraction,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HandsByKind<T> {
    all: Hand<T>,
    /// Empty where there is one kind of die.
    by_kind: Vec<Hand<T>>,
}

impl<T> Strategy<T> {
    /// The faces to keep, locked ones included. See [`Strategy`] for an example.
    pub fn keep(&self) -> &Hand<T> {
        &self.keep.all
    }

    /// The faces to reroll: the rest of the hand. See [`Strategy`] for an example.
    pub fn reroll(&self) -> &Hand<T> {
        &self.reroll.all
    }

    /// The chance or expected score, with best play afterwards. See [`Strategy`] for an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }

    /// The faces to keep, as one hand for each kind of die in the game's order.
    ///
    /// See [`Game::with`](super::Game::with) for an example.
    pub fn keep_by_kind(&self) -> &[Hand<T>] {
        self.keep.by_kind()
    }

    /// The faces to reroll, as one hand for each kind of die in the game's order.
    ///
    /// See [`Game::with`](super::Game::with) for an example.
    pub fn reroll_by_kind(&self) -> &[Hand<T>] {
        self.reroll.by_kind()
    }
}

impl<T: Ord + Clone> Strategy<T> {
    pub(super) fn of_one_kind(keep: Hand<T>, reroll: Hand<T>, value: Fraction) -> Self {
        let faces = |all| HandsByKind {
            all,
            by_kind: Vec::new(),
        };
        Strategy {
            keep: faces(keep),
            reroll: faces(reroll),
            value,
        }
    }

    pub(super) fn of_kinds(keep: Vec<Hand<T>>, reroll: Vec<Hand<T>>, value: Fraction) -> Self {
        let faces = |by_kind: Vec<Hand<T>>| HandsByKind {
            all: by_kind.iter().flatten().cloned().collect(),
            by_kind,
        };
        Strategy {
            keep: faces(keep),
            reroll: faces(reroll),
            value,
        }
    }
}

impl<T> HandsByKind<T> {
    fn by_kind(&self) -> &[Hand<T>] {
        if self.by_kind.is_empty() {
            return slice::from_ref(&self.all);
        }
        &self.by_kind
    }
}

impl<T: fmt::Debug> fmt::Debug for Strategy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategy")
            .field("keep", &self.keep_by_kind())
            .field("reroll", &self.reroll_by_kind())
            .field("value", &self.value)
            .finish()
    }
}
