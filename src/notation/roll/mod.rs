//! Rolling an expression with a random number generator.

mod display;
mod machine;
mod source;
mod table;

use std::fmt;
use std::sync::Arc;

use self::table::{Fate, Record};
use super::expr::Reading;
use super::syntax::Program;

pub(super) use machine::roll;

/// One roll of an [`Expr`](crate::Expr): its total, and what happened to each die.
///
/// It displays on one line, in the Markdown that chat programs read. A die that was dropped or
/// rerolled is `~~struck out~~`, one that exploded has a `!`, and a success has `✓` and a failure
/// `✗`. A term of more than 40 dice shows only some, the kept ones first; `{:#}` shows them all.
///
/// ```
/// use dice::Expr;
/// use rand::SeedableRng;
/// use rand::rngs::Xoshiro256PlusPlus;
///
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// let roll = "4d6kh3[str] + 2".parse::<Expr>()?.roll(&mut rng)?;
/// assert_eq!(roll.to_string(), "4d6kh3 (5, 5, ~~1~~, 5) [str] + 2 = 17");
/// assert_eq!(roll.total(), 17);
///
/// let dropped = roll.dice().find(|die| die.is_dropped()).unwrap();
/// assert_eq!((dropped.face(), dropped.value(), dropped.label()), (1, 0, Some("str")));
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone)]
pub struct Roll {
    reading: Arc<Reading>,
    records: Vec<Record>,
    total: i64,
}

/// One die of a [`Roll`], which has an example. A reroll or an extra roll is a die of its own.
#[derive(Clone, Copy)]
pub struct RolledDie<'a> {
    program: &'a Program,
    record: &'a Record,
}

impl Roll {
    /// The result of the whole expression. See [`Roll`] for an example.
    pub fn total(&self) -> i64 {
        self.total
    }

    /// Every die, in the order in which they were rolled. See [`Roll`] for an example.
    pub fn dice(&self) -> impl ExactSizeIterator<Item = RolledDie<'_>> + Clone {
        let program = &self.reading.parsed.program;
        self.records
            .iter()
            .map(move |record| RolledDie { program, record })
    }
}

impl<'a> RolledDie<'a> {
    /// The face that came up. See [`Roll`] for an example.
    pub fn face(self) -> i64 {
        self.record.rolled
    }

    /// What it adds to its term, after clamps and counts. See [`Roll`] for an example.
    ///
    /// It is 0 for a die that was dropped or rerolled, and for an extra roll that was compounded
    /// into an earlier die.
    pub fn value(self) -> i64 {
        match self.record.fate {
            Fate::Kept => self.record.face.worth,
            _ => 0,
        }
    }

    /// The label on its term, or else on the nearest brackets around that. See [`Roll`] for an
    /// example.
    pub fn label(self) -> Option<&'a str> {
        self.program.label(self.record.op)
    }

    /// The bytes of its term in the text that was parsed. See [`Roll`] for an example.
    pub fn span(self) -> std::ops::Range<usize> {
        self.program.span(self.record.op)
    }

    /// Whether it was dropped, alone or with its entry in a group. See [`Roll`] for an example.
    pub fn is_dropped(self) -> bool {
        self.record.fate == Fate::Dropped
    }

    /// Whether another roll took its place. See [`Roll`] for an example.
    pub fn is_rerolled(self) -> bool {
        self.record.fate == Fate::Rerolled
    }

    /// Whether it brought an extra roll. See [`Roll`] for an example.
    pub fn is_exploded(self) -> bool {
        self.record.is_exploded
    }

    /// Whether it was kept and met the condition of a count. See [`Roll`] for an example.
    pub fn is_success(self) -> bool {
        self.record.is_success && self.record.fate == Fate::Kept
    }

    /// Whether it was kept and counted as a failure. See [`Roll`] for an example.
    pub fn is_failure(self) -> bool {
        self.record.is_failure && self.record.fate == Fate::Kept
    }
}

/// Rolls are equal if they are of equal expressions, and every die came up the same.
impl PartialEq for Roll {
    fn eq(&self, other: &Roll) -> bool {
        let [a, b] = [self, other].map(|roll| &roll.reading.parsed.program.ops);
        self.records == other.records && a == b
    }
}

impl Eq for Roll {}

impl fmt::Debug for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Roll")
            .field(&format_args!("{self:#}"))
            .finish()
    }
}

impl fmt::Debug for RolledDie<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RolledDie")
            .field(&format_args!("{}", self.record))
            .finish()
    }
}
