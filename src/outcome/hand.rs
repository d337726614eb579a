//! The faces showing after a roll.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::error::quoted;
use crate::{Error, Rank, Result};

/// The faces showing after a roll, ascending. The order they were rolled in does not matter.
///
/// Hands compare as lists of faces, not as poker hands: for that, compare their [ranks](Self::rank).
///
/// ```
/// use dice::{Hand, Rank};
///
/// let hand = Hand::from([5, 2, 5, 2, 5]);
/// assert_eq!(hand.faces(), [2, 2, 5, 5, 5]);
/// assert_eq!(hand, "5, 5, 5, 2, 2".parse()?);
/// assert_eq!(hand.to_string(), "2 2 5 5 5");
/// assert_eq!((hand.len(), hand.is_empty()), (5, false));
/// assert_eq!(hand.iter().sum::<i64>(), 19);
/// assert_eq!(hand.count(&5), 3);
/// assert_eq!(hand.sets().collect::<Vec<_>>(), [(&2, 2), (&5, 3)]);
/// assert_eq!(hand.rank(), Rank::FullHouse);
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hand<T = i64> {
    faces: Vec<T>,
}

impl<T> Hand<T> {
    /// The faces, ascending. See [`Hand`] for an example.
    pub fn faces(&self) -> &[T] {
        &self.faces
    }

    /// Walks the faces, ascending. See [`Hand`] for an example.
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.faces.iter()
    }

    /// The number of dice. See [`Hand`] for an example.
    pub fn len(&self) -> usize {
        self.faces.len()
    }

    /// Whether there are no dice. See [`Hand`] for an example.
    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }
}

impl<T: Ord> Hand<T> {
    /// The number of dice that show `face`. See [`Hand`] for an example.
    pub fn count(&self, face: &T) -> usize {
        self.faces.iter().filter(|&shown| shown == face).count()
    }

    /// Each face that shows, ascending, with its number of dice. See [`Hand`] for an example.
    pub fn sets(&self) -> impl DoubleEndedIterator<Item = (&T, usize)> + Clone {
        self.faces.chunk_by(T::eq).map(|set| (&set[0], set.len()))
    }

    pub(crate) fn from_ascending(faces: Vec<T>) -> Self {
        debug_assert!(faces.is_sorted());
        Hand { faces }
    }
}

impl Hand {
    /// The length of the longest run of consecutive faces, which is 0 for no dice. Takes O(n).
    ///
    /// ```
    /// use dice::Hand;
    ///
    /// assert_eq!(Hand::from([6, 2, 3, 3, 4]).longest_straight(), 3);
    /// ```
    #[doc(alias = "longest_run")]
    pub fn longest_straight(&self) -> usize {
        let runs = self.faces.chunk_by(|&low, &high| high.abs_diff(low) <= 1);
        let lengths = runs.map(|run| run.chunk_by(i64::eq).count());
        lengths.max().unwrap_or(0)
    }

    /// The best rank among any five or fewer of the dice. See [`Rank`] for an example.
    pub fn rank(&self) -> Rank {
        let (mut largest, mut second) = (0, 0);
        for (_, size) in self.sets() {
            second = second.max(size.min(largest));
            largest = largest.max(size);
        }
        let runs_from =
            |low: i64| (low..low + 5).all(|face| self.faces.binary_search(&face).is_ok());
        match (largest, second) {
            (5.., _) => Rank::FiveOfAKind,
            (4, _) => Rank::FourOfAKind,
            (3, 2..) => Rank::FullHouse,
            _ if runs_from(2) => Rank::SixHighStraight,
            _ if runs_from(1) => Rank::FiveHighStraight,
            (3, _) => Rank::ThreeOfAKind,
            (2, 2) => Rank::TwoPair,
            (2, _) => Rank::Pair,
            _ => Rank::Nothing,
        }
    }
}

impl<T> Default for Hand<T> {
    fn default() -> Self {
        Hand { faces: Vec::new() }
    }
}

impl<T: Ord> FromIterator<T> for Hand<T> {
    fn from_iter<I: IntoIterator<Item = T>>(faces: I) -> Self {
        let mut faces: Vec<T> = faces.into_iter().collect();
        faces.sort();
        Hand { faces }
    }
}

impl<T: Ord, const N: usize> From<[T; N]> for Hand<T> {
    fn from(faces: [T; N]) -> Self {
        faces.into_iter().collect()
    }
}

impl<T: Ord> From<Vec<T>> for Hand<T> {
    fn from(faces: Vec<T>) -> Self {
        faces.into_iter().collect()
    }
}

impl<T: Clone> From<&Hand<T>> for Hand<T> {
    fn from(hand: &Hand<T>) -> Self {
        hand.clone()
    }
}

impl<T> IntoIterator for Hand<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.faces.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Hand<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.faces.iter()
    }
}

/// Reads whole numbers separated by white space or commas (`,`, `，` or `、`).
impl FromStr for Hand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Hand> {
        let is_separator =
            |c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、' | '\u{feff}');
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        words.map(parse_face).collect()
    }
}

fn parse_face(word: &str) -> Result<i64> {
    word.replace('−', "-")
        .parse::<i64>()
        .map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                Error::overflow(format!("the face {} overflows an i64", quoted(word)))
            }
            _ => Error::invalid_input(format!("the face {} is not a whole number", quoted(word))),
        })
}

/// The faces, ascending, with spaces between them.
impl<T: fmt::Display> fmt::Display for Hand<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_faces(&self.faces, f)
    }
}

pub(crate) fn write_faces(faces: &[impl fmt::Display], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let faces: Vec<_> = faces.iter().map(ToString::to_string).collect();
    f.pad(&faces.join(" "))
}
