//! How the neutral notation spells what it can say.

use std::fmt;

use super::syntax::{Binary, Comparison, Count, Dice, Faces};
use crate::rules::{Condition, Pass, Reroll, Score, Selection};

/// Displays its contents in the neutral notation.
pub(super) struct Spelled<T>(pub(super) T);

impl Binary {
    /// The operator, or for `min` and `max` the function.
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Binary::Add => "+",
            Binary::Subtract => "-",
            Binary::Multiply => "*",
            Binary::Divide => "/",
            Binary::FloorDivide => "//",
            Binary::Remainder(_) => "%",
            Binary::Min => "min",
            Binary::Max => "max",
            Binary::Compare(comparison) => comparison.symbol(),
        }
    }
}

impl Comparison {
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

/// A rolled count is not printed: it is the text before.
impl fmt::Display for Spelled<&Dice> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dice = self.0;
        match dice.count {
            Count::Fixed(1) | Count::Rolled { .. } => {}
            Count::Fixed(count) => write!(f, "{count}")?,
        }
        write!(f, "d{}", Spelled(&dice.faces))?;
        for reroll in &dice.rerolls {
            Spelled(reroll).fmt(f)?;
        }
        Spelled(&dice.passes[..]).fmt(f)
    }
}

impl fmt::Display for Spelled<&Faces> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.listed().unwrap_or_default() {
            [faces] if *faces.start() == 1 => write!(f, "{}", faces.end()),
            [faces] if *faces == (-1..=1) => f.write_str("F"),
            list => {
                for (index, faces) in list.iter().enumerate() {
                    write!(f, "{}{}", if index == 0 { "{" } else { "," }, faces.start())?;
                    if faces.end() > faces.start() {
                        write!(f, "..{}", faces.end())?;
                    }
                }
                f.write_str("}")
            }
        }
    }
}

impl fmt::Display for Spelled<&Reroll> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keyword = if self.0.repeats { "rr" } else { "ro" };
        let mut conditions = self.0.on.0.iter();
        conditions.try_for_each(|&on| write!(f, "{keyword}{}", Spelled(on)))
    }
}

impl fmt::Display for Spelled<&[Pass]> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|pass| match *pass {
            Pass::Explode(ref explosion) => {
                f.write_str(if explosion.compounds { "!!" } else { "!" })?;
                f.write_str(if explosion.penetrates { "p" } else { "" })?;
                let mut conditions = explosion.on.iter().flat_map(|on| &on.0);
                conditions.try_for_each(|&on| Spelled(on).fmt(f))
            }
            Pass::Score(Score::Min { bound, .. }) => write!(f, "min{bound}"),
            Pass::Score(Score::Max { bound, .. }) => write!(f, "max{bound}"),
            Pass::Score(Score::Count(on)) => write!(f, "cs{}", Spelled(on)),
            Pass::Score(Score::Failure(on, _)) => write!(f, "f{}", Spelled(on)),
            Pass::Select(selection) => Spelled(selection).fmt(f),
            // Only named dialects have these.
            Pass::Reroll(_) | Pass::Filter { .. } | Pass::KeepEither(..) => Ok(()),
        })
    }
}

impl fmt::Display for Spelled<Selection> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Selection::Highest(count) => write!(f, "kh{count}"),
            Selection::Lowest(count) => write!(f, "kl{count}"),
            Selection::Drop { highest: 0, lowest } => write!(f, "dl{lowest}"),
            Selection::Drop { highest, lowest: 0 } => write!(f, "dh{highest}"),
            Selection::Drop { highest, lowest } => write!(f, "dh{highest}dl{lowest}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Spelled<Condition> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Comparison::of(self.0) {
            (Comparison::Equal, number @ 0..) => write!(f, "{number}"),
            (Comparison::Equal, number) => write!(f, "={number}"),
            (comparison, number) => write!(f, "{}{number}", comparison.symbol()),
        }
    }
}
