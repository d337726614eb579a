//! What an expression says, and how its dice terms are spelled.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::ratio::Ratio;
pub(super) use crate::rules::{Condition, Explosion, Selection};

pub(super) type Span = Range<usize>;

/// An expression in postfix order. It is flat, so nothing that walks it recurses.
#[derive(Clone, Default)]
pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    /// For each op, its text together with that of its operands.
    pub(super) spans: Vec<Span>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Number(i64),
    Decimal(Ratio),
    Dice(Box<Dice>),
    Group {
        entries: usize,
        scoring: Box<Scoring>,
    },
    Negate,
    Abs,
    Round(Rounding),
    Binary(Binary),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rounding {
    Floor,
    Ceil,
    Nearest,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Min,
    Max,
    Compare(Comparison),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Dice {
    pub(super) count: Count,
    /// Not empty, and neither is any range.
    pub(super) faces: Vec<RangeInclusive<i64>>,
    pub(super) rolling: Rolling,
    pub(super) scoring: Scoring,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Count {
    Fixed(u64),
    /// The result of this many ops, just before the dice.
    Rolled {
        ops: usize,
    },
}

/// The modifiers that decide which dice end up on the table.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Rolling {
    pub(super) reroll_once: Option<Condition>,
    pub(super) reroll: Vec<Condition>,
    pub(super) explosion: Option<Explosion>,
}

/// The modifiers that turn dice, or the entries of a group, into a number.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Scoring {
    /// At most `max`.
    pub(super) min: Option<i64>,
    pub(super) max: Option<i64>,
    pub(super) selection: Selection,
    pub(super) success: Option<Condition>,
    /// Only with `success`.
    pub(super) failure: Option<Condition>,
}

impl Comparison {
    pub(super) fn holds(self, ordering: Ordering) -> bool {
        match self {
            Comparison::Equal => ordering.is_eq(),
            Comparison::NotEqual => ordering.is_ne(),
            Comparison::Less => ordering.is_lt(),
            Comparison::AtMost => ordering.is_le(),
            Comparison::Greater => ordering.is_gt(),
            Comparison::AtLeast => ordering.is_ge(),
        }
    }

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        }
    }
}

impl Scoring {
    /// What a kept die adds to the result.
    pub(super) fn score<T: Ord + From<i64>>(&self, mut face: T) -> T {
        if let Some(min) = self.min {
            face = face.max(min.into());
        }
        if let Some(max) = self.max {
            face = face.min(max.into());
        }
        let count = |condition: Option<Condition>| {
            i64::from(condition.is_some_and(|condition| condition.matches(&face)))
        };
        match self.success {
            Some(_) => (count(self.success) - count(self.failure)).into(),
            None => face,
        }
    }

    pub(super) fn scores_face_value(&self) -> bool {
        self.min.is_none() && self.max.is_none() && self.success.is_none()
    }
}

impl Dice {
    /// The size of the pool before any keep or drop, unless that depends on a roll.
    pub(super) fn pool_size(&self) -> Option<u64> {
        let grows = self.rolling.explosion.is_some_and(|it| !it.compounds);
        match self.count {
            Count::Fixed(count) if !grows => Some(count),
            _ => None,
        }
    }
}

/// A rolled count is not printed: it is the text before.
impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            Count::Fixed(1) | Count::Rolled { .. } => {}
            Count::Fixed(count) => write!(f, "{count}")?,
        }
        match &self.faces[..] {
            [faces] if *faces.start() == 1 => write!(f, "d{}", faces.end())?,
            [faces] if *faces == (-1..=1) => f.write_str("dF")?,
            list => {
                for (index, faces) in list.iter().enumerate() {
                    let before = if index == 0 { "d{" } else { "," };
                    write!(f, "{before}{}", faces.start())?;
                    if faces.end() > faces.start() {
                        write!(f, "..{}", faces.end())?;
                    }
                }
                f.write_str("}")?;
            }
        }
        write!(f, "{}{}", self.rolling, self.scoring)
    }
}

impl fmt::Display for Rolling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_modifier(f, "ro", self.reroll_once)?;
        for condition in &self.reroll {
            write!(f, "rr{condition}")?;
        }
        let Some(explosion) = self.explosion else {
            return Ok(());
        };
        f.write_str(if explosion.compounds { "!!" } else { "!" })?;
        f.write_str(if explosion.penetrates { "p" } else { "" })?;
        write_modifier(f, "", explosion.on)
    }
}

impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_modifier(f, "min", self.min)?;
        write_modifier(f, "max", self.max)?;
        write!(f, "{}", self.selection)?;
        write_modifier(f, "cs", self.success)?;
        write_modifier(f, "f", self.failure)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Selection::All => Ok(()),
            Selection::Highest(count) => write!(f, "kh{count}"),
            Selection::Lowest(count) => write!(f, "kl{count}"),
            Selection::Ends { lowest, highest } => write!(f, "kh{highest}kl{lowest}"),
            Selection::Drop { highest: 0, lowest } => write!(f, "dl{lowest}"),
            Selection::Drop { highest, lowest: 0 } => write!(f, "dh{highest}"),
            Selection::Drop { highest, lowest } => write!(f, "dh{highest}dl{lowest}"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Condition::Equal(number @ 0..) => write!(f, "{number}"),
            Condition::Equal(number) => write!(f, "={number}"),
            Condition::AtLeast(number) => write!(f, ">={number}"),
            Condition::AtMost(number) => write!(f, "<={number}"),
        }
    }
}

fn write_modifier(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    argument: Option<impl fmt::Display>,
) -> fmt::Result {
    argument.map_or(Ok(()), |argument| write!(f, "{name}{argument}"))
}
