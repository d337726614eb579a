//! The differences between dialects, as data for the one parser.

mod tables;

use std::ops::RangeInclusive;

use super::syntax::{Binary, Comparison, Rounding};
use crate::rules::{Overlap, Pass, Score, Selection};

pub(super) use tables::{AVRAE, FOUNDRY, NEUTRAL, ROLL20, RPG_DICE_ROLLER};

/// Spellings and their meanings. A spelling comes before any that it starts with.
type Table<T> = &'static [(&'static str, T)];

pub(super) struct Grammar {
    pub(super) name: &'static str,

    // Around the roll.
    pub(super) commands: &'static [&'static str],
    pub(super) inline_rolls: InlineRolls,
    pub(super) comments: Comments,
    pub(super) ignores_case: bool,
    /// Whether `×`, `−` and `–` are operators.
    pub(super) has_printed_signs: bool,
    /// Whether the words `adv` and `dis` double a leading d20.
    pub(super) has_advantage: bool,

    // Dice.
    /// What may follow `d` in place of a number of sides.
    pub(super) named_dice: Table<&'static [RangeInclusive<i64>]>,
    pub(super) computed: Computed,

    // Modifiers.
    pub(super) keywords: Table<Keyword>,
    /// The keywords that need no number or condition.
    pub(super) bare_keywords: &'static [&'static str],
    /// The symbols that start a condition. The empty one allows digits alone.
    pub(super) conditions: Table<Comparison>,
    pub(super) has_negative_arguments: bool,
    /// Whether a condition with no keyword counts successes.
    pub(super) has_bare_counts: bool,
    /// Whether a reroll with no condition is of the lowest face, and not of 1.
    pub(super) rerolls_lowest: bool,
    /// What a keep or drop of 0 dice means, if it is allowed.
    pub(super) zero_selected: Option<u64>,
    pub(super) hides_clamps: bool,
    pub(super) overlap: Overlap,
    pub(super) order: Sequencing,
    /// Modifiers that we lack in this order, and what to call that.
    pub(super) conflicts: &'static [(Family, Family, &'static str)],
    pub(super) needs_dice: NeedsDice,

    // Groups.
    pub(super) group_brackets: [&'static str; 2],
    pub(super) group_modifiers: &'static [Family],
    /// What a keep or drop ranks in a group of one entry.
    pub(super) lone_selection: LoneEntry,
    /// What a count tests in a group of one entry.
    pub(super) lone_count: LoneEntry,

    // Arithmetic.
    /// The operators that bind as `*` does.
    pub(super) products: Table<Binary>,
    pub(super) functions: Table<Function>,
    /// Whether `min` and `max` take exactly two arguments.
    pub(super) has_binary_extremes: bool,
    /// The operators that compare totals.
    pub(super) comparisons: Table<Comparison>,
    pub(super) fractions: Fractions,
}

/// Where `[[` and `]]` may stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InlineRolls {
    Nowhere,
    AroundTheRoll,
    AroundAnyNumber,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comments {
    /// From `#`.
    Marked,
    /// From any text after a space that cannot continue the roll.
    AnyText,
    /// From words after a space, or from `\`.
    Words,
    /// Like labels, only after dice or a group: `#` or `//` to the line's end, and `/* */`.
    AfterDice,
}

/// What may stand in parentheses for a number of dice or of sides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Computed {
    /// One variable, as the count.
    Variable,
    /// Any roll, as the count.
    Count,
    /// Any roll, as either.
    Rolls,
    /// Arithmetic with no dice, as either. The count may be rounded.
    Constants(Option<Rounding>),
}

#[derive(Clone, Copy)]
pub(super) enum Keyword {
    RerollOnce,
    Reroll,
    Explode {
        compounds: bool,
        penetrates: bool,
    },
    /// Extra dice never explode.
    ExplodeOnce,
    Min,
    Max,
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    KeepMatching,
    DropMatching,
    Count,
    Failure,
    Margin,
    /// Highlights matching dice, with no effect on the total.
    Mark,
    Sort,
    /// The dialect has it and we do not.
    Lacking(&'static str),
    /// Dialects disagree about it.
    Doubtful(Doubt),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    Drop,
    Reroll,
    Explosion,
}

/// How the written modifiers become passes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequencing {
    /// They must be written in the order in which they act.
    Required,
    AsWritten,
    /// As written, with neighbours of one kind as one.
    Merged,
    /// By family, with the conditions of rerolls as one.
    ByFamily,
    /// By family, and the last of a kind wins.
    LastWins,
}

/// The families of passes, in the order of [`Order::ByFamily`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    Min,
    Max,
    Explosion,
    Reroll,
    Keep,
    Drop,
    Count,
    Failure,
}

/// How many dice the dialect's program needs if it is to keep and drop by its own rules.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NeedsDice {
    None,
    OneLeft,
    AsManyAsNamed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoneEntry {
    /// The total, unless the entry has several dice.
    Doubtful,
    Total,
    /// The dice of a term that is the whole entry, and otherwise the total.
    LoneTerm,
    EachDie,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Abs,
    Round(Rounding),
    /// `min` or `max`.
    Extreme(Binary),
}

/// What becomes of a total that is not whole.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fractions {
    /// `/` and decimals are allowed only inside a rounding function.
    NeedRounding,
    Truncated,
    /// The dialect keeps it, and we refuse.
    Kept,
}

impl Grammar {
    /// Whether this is the notation that refuses what dialects disagree about.
    pub(super) fn is_neutral(&self) -> bool {
        self.order == Sequencing::Required
    }

    /// Whether text that cannot continue the roll may be a comment, with no mark before it.
    pub(super) fn has_unmarked_comments(&self) -> bool {
        matches!(self.comments, Comments::AnyText | Comments::Words)
    }
}

impl Family {
    pub(super) fn of(pass: &Pass) -> Family {
        match pass {
            Pass::Score(Score::Min { .. }) => Family::Min,
            Pass::Score(Score::Max { .. }) => Family::Max,
            Pass::Explode(_) => Family::Explosion,
            Pass::Reroll(_) => Family::Reroll,
            Pass::Select(Selection::Drop { .. }) | Pass::Filter { keeps: false, .. } => {
                Family::Drop
            }
            Pass::Select(_) | Pass::Filter { .. } | Pass::KeepEither(..) => Family::Keep,
            Pass::Score(Score::Count(_)) => Family::Count,
            Pass::Score(Score::Failure(..)) => Family::Failure,
        }
    }
}
