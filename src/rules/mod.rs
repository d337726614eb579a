//! Explosions, rerolls and selections as plain data, with no probability in them.

mod pass;

pub(crate) use pass::{AnyOf, Face, Overlap, Pass, Reroll, Score, endless_explosion};

/// One keep or drop, of the dice that are still kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    #[default]
    All,
    Highest(u64),
    Lowest(u64),
    /// Keeps so many at each end. No die is kept twice.
    Ends {
        lowest: u64,
        highest: u64,
    },
    Drop {
        highest: u64,
        lowest: u64,
    },
}

/// The faces that are rerolled, explode or count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Equal(i64),
    AtLeast(i64),
    AtMost(i64),
    Unequal(i64),
    Above(i64),
    Below(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Explosion {
    /// Extra rolls add to their die, and do not join the pool.
    pub(crate) compounds: bool,
    /// Each extra roll counts one less than its face.
    pub(crate) penetrates: bool,
    /// Whether extra rolls explode too.
    pub(crate) repeats: bool,
    /// `None` for the top face.
    pub(crate) on: Option<AnyOf>,
}

impl Selection {
    /// `self` and then `next` as one selection of neighbouring places, if there is one for any
    /// number of dice.
    pub(crate) fn then(self, next: Selection) -> Option<Selection> {
        use Selection::{All, Drop, Ends, Highest, Lowest};
        match (self, next) {
            (_, Ends { lowest: 0, highest }) => self.then(Highest(highest)),
            (_, Ends { lowest, highest: 0 }) => self.then(Lowest(lowest)),
            (Ends { .. }, _) | (_, Ends { .. }) => None,
            (All, only) | (only, All) => Some(only),
            (Highest(a), Highest(b)) => Some(Highest(a.min(b))),
            (Lowest(a), Lowest(b)) => Some(Lowest(a.min(b))),
            (
                Drop {
                    highest: a,
                    lowest: b,
                },
                Drop { highest, lowest },
            ) => Some(Drop {
                highest: highest.saturating_add(a),
                lowest: lowest.saturating_add(b),
            }),
            _ => None,
        }
    }

    /// How many of `dice` dice are kept.
    pub(crate) fn kept(self, dice: u64) -> u64 {
        match self {
            Selection::All => dice,
            Selection::Highest(count) | Selection::Lowest(count) => count.min(dice),
            Selection::Ends { lowest, highest } => lowest.saturating_add(highest).min(dice),
            Selection::Drop { highest, lowest } => {
                dice.saturating_sub(highest).saturating_sub(lowest)
            }
        }
    }
}

impl Condition {
    pub(crate) fn matches<T: Ord + From<i64>>(self, face: &T) -> bool {
        match self {
            Condition::Equal(number) => *face == number.into(),
            Condition::AtLeast(number) => *face >= number.into(),
            Condition::AtMost(number) => *face <= number.into(),
            Condition::Unequal(number) => *face != number.into(),
            Condition::Above(number) => *face > number.into(),
            Condition::Below(number) => *face < number.into(),
        }
    }
}
