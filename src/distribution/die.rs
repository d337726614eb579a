//! Physical dice.

use std::fmt;

use crate::limits::{budget, collect_under_ceiling, cost, prices};
use crate::outcome::write_faces;
use crate::{Distribution, Error, Result};

/// A physical die: a list of equally likely faces, ascending. A loaded die is a [`Distribution`].
///
/// Unlike a distribution it remembers how many faces it has, so `1 2` and `1 1 2 2` differ.
///
/// ```
/// use dice::Die;
///
/// let averaging = Die::from_faces([3, 2, 3, 4, 5, 4])?;
/// assert_eq!(averaging.faces(), [2, 3, 3, 4, 4, 5]);
/// assert_eq!(averaging.to_string(), "2 3 3 4 4 5");
/// assert_eq!(averaging.distribution().mean(), Die::standard(6)?.distribution().mean());
///
/// let symbols = Die::from_faces(["hit", "hit", "miss"])?;
/// assert_eq!(symbols.distribution().probability(&"hit").to_string(), "2/3");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Die<T = i64> {
    faces: Vec<T>,
}

impl Die {
    /// The die numbered from 1 to `sides`. Takes O(n). See [`Die`] for an example.
    ///
    /// # Errors
    ///
    /// If `sides` is 0, or past the [ceiling](crate::Limits) at 44,739,242.
    pub fn standard(sides: u32) -> Result<Die> {
        budget::ceiling(|| check_sides(sides))?;
        Ok(Die {
            faces: (1..=sides.into()).collect(),
        })
    }
}

impl<T: Ord + Clone> Die<T> {
    /// The die with these faces, in any order. Takes O(n log n). See [`Die`] for an example.
    ///
    /// # Errors
    ///
    /// If there are no faces, or they are past the [ceiling](crate::Limits).
    pub fn from_faces(faces: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut listed = collect_under_ceiling(faces, bytes_per_face::<T>())
            .map_err(|error| error.context("the die's faces"))?;
        if listed.is_empty() {
            return Err(Error::invalid_input("a die needs at least one face"));
        }
        listed.sort();
        Ok(Die { faces: listed })
    }

    /// The die with these faces, which must be ascending and at least one.
    pub(crate) fn from_ascending(faces: Vec<T>) -> Self {
        debug_assert!(!faces.is_empty() && faces.is_sorted());
        Die { faces }
    }

    /// The faces, ascending. See [`Die`] for an example.
    pub fn faces(&self) -> &[T] {
        &self.faces
    }

    /// The odds of one roll. See [`Die`] for an example.
    pub fn distribution(&self) -> Distribution<T> {
        let runs = self.faces.chunk_by(|a, b| a == b);
        let (outcomes, counts): (_, Vec<_>) =
            runs.map(|run| (run[0].clone(), run.len() as u64)).unzip();
        Distribution::from_counts(outcomes, counts)
    }
}

/// One roll of the die numbered from 1 to `sides`, for literals.
///
/// # Panics
///
/// If `sides` is 0 or past the [ceiling](crate::Limits). [`Die::standard`] is the checked form.
///
/// # Examples
///
/// ```
/// use dice::d;
///
/// assert_eq!((d(20) + 5).at_least(&15).to_string(), "11/20");
/// ```
#[track_caller]
pub fn d(sides: u32) -> Distribution {
    if (1..=u16::MAX.into()).contains(&sides) {
        budget::charge(prices::ALLOCATION + cost!(sides, prices::ITEM));
    } else if let Err(error) = budget::exempt(|| check_sides(sides)) {
        panic!("{error}");
    }
    Distribution::uniform((1..=sides.into()).collect())
}

fn check_sides(sides: u32) -> Result<()> {
    if sides == 0 {
        return Err(Error::invalid_input("a die needs at least one side, not 0"));
    }
    budget::check_memory(cost!(sides, bytes_per_face::<i64>()))
        .and_then(|()| budget::spend(cost!(sides, prices::ITEM)))
        .map_err(|error| error.context(format_args!("a die of {sides} sides")))
}

/// Leaves room for the die's distribution, which is built without a check.
fn bytes_per_face<T>() -> usize {
    2 * size_of::<T>() + 8
}

/// The faces, ascending, with spaces between them.
impl<T: fmt::Display> fmt::Display for Die<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_faces(&self.faces, f)
    }
}

impl<T: Ord + Clone> From<Die<T>> for Distribution<T> {
    fn from(die: Die<T>) -> Self {
        die.distribution()
    }
}

impl<T: Ord + Clone> From<&Die<T>> for Distribution<T> {
    fn from(die: &Die<T>) -> Self {
        die.distribution()
    }
}
