//! Modifiers that go over the dice of a roll one after another.

use std::ops::{Range, RangeInclusive};

use super::{Condition, Explosion, Selection};
use crate::Error;

/// One modifier. It finishes before the next starts, and does not see dropped dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    Reroll(Reroll),
    Explode(Explosion),
    Score(Score),
    /// Never [`Selection::Ends`].
    Select(Selection),
    /// Keeps the dice that match, or drops them.
    Filter {
        on: AnyOf,
        keeps: bool,
    },
    /// Keeps the dice that the selection keeps, and also those that match.
    KeepEither(Selection, AnyOf),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reroll {
    pub(crate) on: AnyOf,
    /// Whether a new roll that matches is rolled again.
    pub(crate) repeats: bool,
}

/// A change to what each die is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Score {
    /// A hidden clamp leaves the face that later passes see.
    Min {
        bound: i64,
        is_hidden: bool,
    },
    Max {
        bound: i64,
        is_hidden: bool,
    },
    /// 1 for a match, and 0 otherwise.
    Count(Condition),
    Failure(Condition, Overlap),
}

/// What a die is worth when it is both a success and a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Overlap {
    Cancels,
    Fails,
    Succeeds,
}

/// A die on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Face<T = i64> {
    /// What passes test and rank.
    pub(crate) shown: T,
    /// What it adds to the total.
    pub(crate) worth: T,
}

/// The faces that meet at least one of these conditions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AnyOf(pub(crate) Vec<Condition>);

impl Pass {
    pub(crate) fn rolls_dice(&self) -> bool {
        matches!(self, Pass::Reroll(_) | Pass::Explode(_))
    }

    /// Whether the fate of a die depends on the other dice.
    pub(crate) fn ranks_dice(&self) -> bool {
        matches!(self, Pass::Select(_) | Pass::KeepEither(..))
    }

    pub(crate) fn explosion(&self) -> Option<&Explosion> {
        match self {
            Pass::Explode(explosion) => Some(explosion),
            _ => None,
        }
    }

    /// Whether it scores dice as successes or failures.
    pub(crate) fn counts(&self) -> bool {
        matches!(self, Pass::Score(Score::Count(_) | Score::Failure(..)))
    }
}

impl Selection {
    /// The places, from the lowest of `dice` dice, of those that a pass keeps.
    pub(crate) fn kept_ranks(self, dice: u64) -> Range<u64> {
        let below = match self {
            Selection::Highest(count) => dice.saturating_sub(count),
            Selection::Drop { lowest, .. } => lowest.min(dice),
            _ => 0,
        };
        below..below + self.kept(dice)
    }
}

impl Explosion {
    /// The faces that set it off, on a die whose highest face is `top`.
    pub(crate) fn triggers(&self, top: i64) -> AnyOf {
        self.on
            .clone()
            .unwrap_or_else(|| Condition::Equal(top).into())
    }
}

pub(crate) fn endless_explosion() -> Error {
    Error::no_solution("every face explodes, so the rolling never stops")
}

impl<T: Ord + Copy + From<i64>> Face<T> {
    pub(crate) fn new(shown: T) -> Self {
        let worth = shown;
        Face { shown, worth }
    }

    /// The die after those of `passes` that neither roll nor rank dice. `None` if it is dropped.
    pub(crate) fn after(self, passes: &[Pass]) -> Option<Self> {
        passes.iter().try_fold(self, |face, pass| match pass {
            Pass::Score(score) => Some(face.scored(*score)),
            Pass::Filter { on, keeps } => (on.matches(&face.shown) == *keeps).then_some(face),
            _ => Some(face),
        })
    }

    pub(crate) fn scored(self, score: Score) -> Self {
        let worth = |worth: i64| Face {
            worth: worth.into(),
            ..self
        };
        let clamped = |bound: i64, is_hidden| match is_hidden {
            true => worth(bound),
            false => Face::new(bound.into()),
        };
        match score {
            Score::Min { bound, is_hidden } if self.shown < bound.into() => {
                clamped(bound, is_hidden)
            }
            Score::Max { bound, is_hidden } if self.shown > bound.into() => {
                clamped(bound, is_hidden)
            }
            Score::Count(on) => worth(on.matches(&self.shown).into()),
            Score::Failure(on, overlap) if on.matches(&self.shown) => match overlap {
                Overlap::Cancels if self.worth == 1.into() => worth(0),
                Overlap::Succeeds if self.worth == 1.into() => self,
                _ => worth(-1),
            },
            _ => self,
        }
    }
}

impl AnyOf {
    pub(crate) fn matches<T: Ord + From<i64>>(&self, face: &T) -> bool {
        self.0.iter().any(|condition| condition.matches(face))
    }

    /// The whole numbers that match, as ascending ranges with gaps between them.
    pub(crate) fn ranges(&self) -> Vec<RangeInclusive<i64>> {
        let below = |number: i64| Some(i64::MIN..=number.checked_sub(1)?);
        let above = |number: i64| Some(number.checked_add(1)?..=i64::MAX);
        let ranges = self.0.iter().flat_map(|&condition| match condition {
            Condition::Equal(number) => [Some(number..=number), None],
            Condition::AtLeast(number) => [Some(number..=i64::MAX), None],
            Condition::AtMost(number) => [Some(i64::MIN..=number), None],
            Condition::Above(number) => [above(number), None],
            Condition::Below(number) => [below(number), None],
            Condition::Unequal(number) => [below(number), above(number)],
        });
        let mut ranges: Vec<_> = ranges.flatten().collect();
        ranges.sort_unstable_by_key(|range| *range.start());
        ranges.dedup_by(|next, last| {
            let touches = *next.start() <= last.end().saturating_add(1);
            if touches {
                *last = *last.start()..=*last.end().max(next.end());
            }
            touches
        });
        ranges
    }

    /// Whether some of `faces` match, and whether all do.
    pub(crate) fn covers(&self, faces: &[RangeInclusive<i64>]) -> (bool, bool) {
        let ranges = self.ranges();
        let (mut some, mut all) = (false, true);
        for faces in faces {
            let next = ranges.get(ranges.partition_point(|range| range.end() < faces.start()));
            some |= next.is_some_and(|range| range.start() <= faces.end());
            all &= next.is_some_and(|it| it.start() <= faces.start() && it.end() >= faces.end());
        }
        (some, all)
    }
}

impl From<Condition> for AnyOf {
    fn from(condition: Condition) -> AnyOf {
        AnyOf(vec![condition])
    }
}
