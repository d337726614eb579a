//! What an expression says.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};

use super::ratio::Ratio;
use crate::error::{counted, quoted};
use crate::rules::{Condition, Explosion, Pass, Reroll, Selection};
use crate::{Error, Result};

pub(super) type Span = Range<usize>;

/// An expression in postfix order. It is flat, so nothing that walks it recurses.
#[derive(Clone, Default)]
pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    /// One for each op.
    pub(super) places: Vec<Place>,
    /// The expression in its standard spelling.
    pub(super) printed: String,
    pub(super) labels: Vec<Label>,
}

/// Where an op is in the text.
#[derive(Clone)]
pub(super) struct Place {
    /// Its text together with that of its operands.
    pub(super) span: Span,
    /// Where it ends in the standard spelling.
    #[cfg_attr(
        not(feature = "rand"),
        expect(dead_code, reason = "only the roller reads it")
    )]
    pub(super) printed_end: usize,
    /// The nearest label on it, or on brackets around it.
    pub(super) label: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Label {
    pub(super) text: String,
    /// Where it would stand in the standard spelling.
    pub(super) printed_at: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Number(i64),
    Decimal(Ratio),
    /// A bound variable is a number.
    Variable(Name),
    Dice(Box<Dice>),
    /// Dice that a later [`Op::Pool`] rolls. Here they are 0.
    Pooled(Box<Dice>),
    /// Adds to its operand what is kept of the dice of several terms, ranked together.
    Pool {
        /// How many ops before this one each [`Op::Pooled`] is.
        terms: Vec<usize>,
        passes: Vec<Pass>,
    },
    Group {
        entries: usize,
        /// None rolls dice.
        passes: Vec<Pass>,
    },
    Negate,
    Abs,
    Round(Rounding),
    Binary(Binary),
}

/// A variable's name as it was written, without the `@`. Letter case does not tell names apart.
#[derive(Clone)]
pub(super) struct Name(pub(super) Box<str>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rounding {
    Floor,
    Ceil,
    Truncate,
    /// To the nearest, with halves away from zero.
    HalfAway,
    HalfUp,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder(Remainder),
    Min,
    Max,
    Compare(Comparison),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Remainder {
    /// With the sign of the divisor.
    Floored,
    /// With the sign of the dividend.
    Truncated,
    /// Floored, by a divisor that must be positive.
    OfPositive,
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
    pub(super) faces: Faces,
    /// These are part of every roll, extra dice included. Each is part of the rolls of the next.
    pub(super) rerolls: Vec<Reroll>,
    pub(super) passes: Vec<Pass>,
    /// With a lower count, the dialect's own program breaks its rules for keeping and dropping.
    pub(super) fewest: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Count {
    Fixed(u64),
    /// The result of this many ops, before the dice and any ops for their sides.
    Rolled {
        ops: usize,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Faces {
    /// Not empty, and neither is any range.
    Listed(Vec<RangeInclusive<i64>>),
    /// From 1 to the result of this many ops, just before the dice.
    Rolled { ops: usize },
}

impl Program {
    pub(super) fn push(&mut self, op: Op, span: Span) {
        self.ops.push(op);
        self.places.push(Place {
            span,
            printed_end: self.printed.len(),
            label: None,
        });
    }

    pub(super) fn span(&self, index: usize) -> Span {
        self.places[index].span.clone()
    }

    pub(super) fn label(&self, index: usize) -> Option<&str> {
        Some(&self.labels[self.places[index].label?].text)
    }

    /// Refuses a program that has a variable, before any work.
    pub(super) fn check_bound(&self) -> Result<()> {
        self.ops
            .iter()
            .enumerate()
            .try_for_each(|(index, op)| match op {
                Op::Variable(name) => Err(name.unbound().at(self.span(index))),
                _ => Ok(()),
            })
    }

    /// The terms of the [`Op::Pool`] at `index`, each with the index of its op.
    pub(super) fn pooled<'a>(
        &'a self,
        index: usize,
        terms: &'a [usize],
    ) -> impl Iterator<Item = (usize, &'a Dice)> {
        let indices = terms.iter().map(move |distance| index - distance);
        indices.filter_map(|index| Some((index, self.ops[index].dice()?)))
    }
}

impl Name {
    fn folded(&self) -> impl Iterator<Item = char> {
        self.0.chars().flat_map(char::to_lowercase)
    }

    pub(super) fn unbound(&self) -> Error {
        let name = quoted(&format!("@{}", self.0));
        Error::invalid_input(format!("the variable {name} has no value"))
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.folded().eq(other.folded())
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().for_each(|c| c.hash(state));
    }
}

impl Op {
    #[inline]
    pub(super) fn operand_count(&self) -> usize {
        match self {
            Op::Number(_) | Op::Decimal(_) | Op::Variable(_) | Op::Pooled(_) => 0,
            Op::Dice(dice) => {
                usize::from(matches!(dice.count, Count::Rolled { .. }))
                    + usize::from(matches!(dice.faces, Faces::Rolled { .. }))
            }
            Op::Negate | Op::Abs | Op::Round(_) | Op::Pool { .. } => 1,
            Op::Binary(_) => 2,
            Op::Group { entries, .. } => *entries,
        }
    }

    pub(super) fn dice(&self) -> Option<&Dice> {
        match self {
            Op::Dice(dice) | Op::Pooled(dice) => Some(dice),
            _ => None,
        }
    }

    pub(super) fn passes(&self) -> &[Pass] {
        match self {
            Op::Dice(dice) | Op::Pooled(dice) => &dice.passes,
            Op::Pool { passes, .. } | Op::Group { passes, .. } => passes,
            _ => &[],
        }
    }

    pub(super) fn passes_mut(&mut self) -> Option<&mut Vec<Pass>> {
        match self {
            Op::Dice(dice) => Some(&mut dice.passes),
            Op::Group { passes, .. } => Some(passes),
            _ => None,
        }
    }

    /// Whether it is sure to leave one die, one entry or one count.
    pub(super) fn leaves_one_number(&self) -> bool {
        self.leaves_one_die() || self.passes().iter().any(Pass::counts)
    }

    pub(super) fn leaves_one_die(&self) -> bool {
        let size = match self {
            Op::Dice(dice) => dice.pool_size(),
            Op::Group { entries, .. } => Some(*entries as u64),
            _ => return true,
        };
        let mut selections = self.passes().iter().filter_map(|pass| match pass {
            Pass::Select(selection) => Some(*selection),
            _ => None,
        });
        match size {
            Some(size) => selections.fold(size, |size, selection| selection.kept(size)) == 1,
            None => selections.any(|it| matches!(it, Selection::Highest(1) | Selection::Lowest(1))),
        }
    }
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

    pub(super) fn with(self, number: i64) -> Condition {
        match self {
            Comparison::Equal => Condition::Equal(number),
            Comparison::NotEqual => Condition::Unequal(number),
            Comparison::Less => Condition::Below(number),
            Comparison::AtMost => Condition::AtMost(number),
            Comparison::Greater => Condition::Above(number),
            Comparison::AtLeast => Condition::AtLeast(number),
        }
    }

    /// The inverse of [`Self::with`].
    pub(super) fn of(condition: Condition) -> (Comparison, i64) {
        match condition {
            Condition::Equal(number) => (Comparison::Equal, number),
            Condition::Unequal(number) => (Comparison::NotEqual, number),
            Condition::Below(number) => (Comparison::Less, number),
            Condition::AtMost(number) => (Comparison::AtMost, number),
            Condition::Above(number) => (Comparison::Greater, number),
            Condition::AtLeast(number) => (Comparison::AtLeast, number),
        }
    }
}

impl Dice {
    /// The size of the pool before any keep or drop, unless that depends on a roll.
    pub(super) fn pool_size(&self) -> Option<u64> {
        let grows = self.explosions().any(|explosion| !explosion.compounds);
        match self.count {
            Count::Fixed(count) if !grows => Some(count),
            _ => None,
        }
    }

    pub(super) fn explosions(&self) -> impl Iterator<Item = &Explosion> {
        self.passes.iter().filter_map(Pass::explosion)
    }

    /// Whether its total is the sum of all its dice as they were rolled.
    pub(super) fn is_unscored(&self) -> bool {
        self.passes.iter().all(Pass::rolls_dice)
    }

    /// How many ops give its count and its sides.
    pub(super) fn operand_ops(&self) -> usize {
        let count = if let Count::Rolled { ops } = self.count {
            ops
        } else {
            0
        };
        count
            + if let Faces::Rolled { ops } = self.faces {
                ops
            } else {
                0
            }
    }

    /// Checks a count, once it is known.
    pub(super) fn checked_count(&self, count: Ratio) -> Result<u64> {
        let count = whole_count(count)?;
        check_enough(count, self.fewest)?;
        Ok(count)
    }
}

impl Faces {
    pub(super) fn listed(&self) -> Option<&[RangeInclusive<i64>]> {
        match self {
            Faces::Listed(ranges) => Some(ranges),
            Faces::Rolled { .. } => None,
        }
    }

    /// The lowest face and the highest, if they are written.
    pub(super) fn ends(&self) -> Option<(i64, i64)> {
        let ranges = self.listed()?.iter();
        let lowest = ranges.clone().map(|range| *range.start()).min()?;
        Some((lowest, ranges.map(|range| *range.end()).max()?))
    }
}

pub(super) fn whole_count(count: Ratio) -> Result<u64> {
    let whole = count.whole().and_then(|count| count.try_into().ok());
    whole.ok_or_else(|| {
        Error::no_solution(format!(
            "cannot roll {count} dice: the number of dice must be whole and not negative"
        ))
    })
}

/// The faces of a die with this many sides.
pub(super) fn numbered(sides: Ratio) -> Result<RangeInclusive<i64>> {
    match sides.whole() {
        Some(sides @ 1..) => Ok(1..=sides),
        Some(_) => Err(Error::no_solution(format!(
            "a die needs at least one side, not {sides}"
        ))),
        None => Err(Error::no_solution(format!(
            "a die needs a whole number of sides, not {sides}"
        ))),
    }
}

/// Refuses a pool with fewer dice than [`Dice::fewest`].
pub(super) fn check_enough(count: u64, fewest: u64) -> Result<()> {
    if count >= fewest {
        return Ok(());
    }
    Err(Error::invalid_input(format!(
        "with {}, this is dropping every die, or keeping or dropping more dice than there are, \
         which is not supported in this dialect: its program breaks its own rules there",
        counted(count, "die", "dice")
    )))
}
