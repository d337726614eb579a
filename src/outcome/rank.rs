//! The ranks of poker dice.

use std::fmt;

/// The rank of a [`Hand`](crate::Hand) in poker dice, lowest first. Faces never break ties.
///
/// ```
/// use dice::{Hand, Rank};
///
/// let rank = Hand::from([6, 2, 3, 4, 5]).rank();
/// assert_eq!(rank, Rank::SixHighStraight);
/// assert!(rank < Rank::FullHouse);
/// assert_eq!(rank.to_string(), "six-high straight");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rank {
    /// None of the others.
    Nothing,
    /// Two dice match.
    Pair,
    /// Two different pairs.
    TwoPair,
    /// Three dice match.
    ThreeOfAKind,
    /// 1 2 3 4 5.
    FiveHighStraight,
    /// 2 3 4 5 6.
    SixHighStraight,
    /// Three of one face and two of another.
    FullHouse,
    /// Four dice match.
    FourOfAKind,
    /// Five dice match.
    FiveOfAKind,
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Rank::Nothing => "nothing",
            Rank::Pair => "pair",
            Rank::TwoPair => "two pair",
            Rank::ThreeOfAKind => "three of a kind",
            Rank::FiveHighStraight => "five-high straight",
            Rank::SixHighStraight => "six-high straight",
            Rank::FullHouse => "full house",
            Rank::FourOfAKind => "four of a kind",
            Rank::FiveOfAKind => "five of a kind",
        })
    }
}
