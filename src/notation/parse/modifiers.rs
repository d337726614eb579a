//! Reading the modifiers after dice or a group.

use super::cursor::{Cursor, unsupported};
use super::{ambiguity, arrange};
use crate::notation::grammar::{Doubt, Keyword, Sequencing};
use crate::notation::syntax::{Comparison, Span};
use crate::rules::{AnyOf, Condition, Explosion, Pass, Reroll, Score, Selection};
use crate::{Error, Result};

/// Each may be a pass of its own, and the work on a term recurses through its passes.
pub(super) const MOST_IN_A_DIALECT: usize = 100;

/// What the modifiers follow.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub(super) start: usize,
    pub(super) is_group: bool,
    /// The number of dice before any explode, if it is written.
    pub(super) exact_size: Option<u64>,
    /// An upper bound on that number, if one is plain to see.
    pub(super) most: Option<u64>,
    pub(super) lowest_face: i64,
}

/// All the modifiers of a term.
#[derive(Default)]
pub(super) struct Modifiers {
    pub(super) written: Vec<Written>,
    pub(super) rerolls: Vec<Reroll>,
    pub(super) passes: Vec<Pass>,
    pub(super) margin: Option<Margin>,
    pub(super) fewest: u64,
}

#[derive(Clone)]
pub(super) struct Written {
    pub(super) effect: Effect,
    pub(super) keyword: &'static str,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) enum Effect {
    Pass(Pass),
    Margin(Margin),
    Mark,
    Sort,
}

/// The total less a target, or the target less the total.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    pub(super) target: i64,
    pub(super) is_under: bool,
}

impl Written {
    pub(super) fn pass(&self) -> Option<&Pass> {
        match &self.effect {
            Effect::Pass(pass) => Some(pass),
            _ => None,
        }
    }

    pub(super) fn is_mark(&self) -> bool {
        matches!(self.effect, Effect::Mark)
    }

    /// Where its number or condition is.
    pub(super) fn argument(&self) -> Span {
        self.span.start + self.keyword.len()..self.span.end
    }
}

/// Reads all the modifiers that are next.
pub(super) fn read(cursor: &mut Cursor, subject: Subject) -> Result<Modifiers> {
    let mut written = Vec::new();
    while let Some(modifier) = next(cursor, subject, &written)? {
        if written.len() == MOST_IN_A_DIALECT && !cursor.grammar.is_neutral() {
            return Err(too_many(modifier.span));
        }
        written.push(modifier);
    }
    arrange::arrange(*cursor, subject, written)
}

pub(super) fn too_many(span: Span) -> Error {
    let message = format!("too large: the term is past the limit of {MOST_IN_A_DIALECT} modifiers");
    Error::too_large(message).at(span)
}

fn next(cursor: &mut Cursor, subject: Subject, earlier: &[Written]) -> Result<Option<Written>> {
    let (grammar, mut ahead) = (cursor.grammar, *cursor);
    if grammar.is_neutral() {
        ahead.skip_space();
        ambiguity::check_rulebook_words(*cursor)?;
        let is_unequal = ahead.is_at("!=") && (ahead.at > cursor.at || subject.is_group);
        if is_unequal || only_begins_a_word(ahead) {
            return Ok(None);
        }
    }
    let start = ahead.at;
    let (spelling, keyword) = match ahead.eat_entry(grammar.keywords) {
        Some(entry) => entry,
        None if grammar.has_bare_counts && ahead.is_at_comparison_sign() => ("", Keyword::Count),
        None => return Ok(None),
    };
    let mut reader = Reader {
        cursor: ahead,
        subject,
        earlier,
        before: cursor.at,
        name: start..ahead.at,
        spelling,
    };
    let effect = reader.effect(keyword)?;
    cursor.at = reader.cursor.at;
    Ok(Some(Written {
        effect,
        keyword: spelling,
        span: start..cursor.at,
    }))
}

/// Whether the next keyword is the start of some other word, as `f` is of `fire`.
fn only_begins_a_word(mut cursor: Cursor) -> bool {
    // No valid run of letters has more keywords than `dhdlmin`, and this keeps the scan short.
    const MOST_IN_A_RUN: usize = 4;
    let (grammar, mut may_follow) = (cursor.grammar, true);
    for _ in 0..=MOST_IN_A_RUN {
        if !cursor.is_at_letter() {
            return false;
        }
        let Some((spelling, _)) = cursor.eat_entry(grammar.keywords).filter(|_| may_follow) else {
            return true;
        };
        may_follow = grammar.bare_keywords.contains(&spelling)
            || (matches!(spelling, "x" | "e") && matches!(cursor.peek(), Some('k' | 'c' | 'd')));
    }
    true
}

/// Reads the rest of a modifier, after its keyword.
struct Reader<'a> {
    cursor: Cursor<'a>,
    subject: Subject,
    earlier: &'a [Written],
    /// The end of the token before the keyword.
    before: usize,
    name: Span,
    spelling: &'static str,
}

impl Reader<'_> {
    fn effect(&mut self, keyword: Keyword) -> Result<Effect> {
        let grammar = self.cursor.grammar;
        let drop = |highest, lowest| Pass::Select(Selection::Drop { highest, lowest });
        let is_hidden = grammar.hides_clamps;
        Ok(Effect::Pass(match keyword {
            Keyword::RerollOnce => self.reroll(false)?,
            Keyword::Reroll => self.reroll(true)?,
            Keyword::Explode {
                compounds,
                penetrates,
            } => Pass::Explode(Explosion {
                compounds,
                penetrates,
                repeats: true,
                on: self.trigger()?,
            }),
            Keyword::ExplodeOnce => Pass::Explode(Explosion {
                compounds: false,
                penetrates: false,
                repeats: false,
                on: self.trigger()?,
            }),
            Keyword::Min => Pass::Score(Score::Min {
                bound: self.bound()?,
                is_hidden,
            }),
            Keyword::Max => Pass::Score(Score::Max {
                bound: self.bound()?,
                is_hidden,
            }),
            Keyword::KeepHighest => Pass::Select(Selection::Highest(self.count()?)),
            Keyword::KeepLowest => Pass::Select(Selection::Lowest(self.count()?)),
            Keyword::DropHighest => drop(self.count()?, 0),
            Keyword::DropLowest => drop(0, self.count()?),
            Keyword::KeepMatching | Keyword::DropMatching => Pass::Filter {
                on: self.required_condition()?.into(),
                keeps: matches!(keyword, Keyword::KeepMatching),
            },
            Keyword::Count => Pass::Score(Score::Count(self.required_condition()?)),
            Keyword::Failure => {
                Pass::Score(Score::Failure(self.required_condition()?, grammar.overlap))
            }
            Keyword::Margin => {
                let (comparison, target) = Comparison::of(self.required_condition()?);
                let is_under = matches!(comparison, Comparison::Less | Comparison::AtMost);
                return Ok(Effect::Margin(Margin { target, is_under }));
            }
            Keyword::Mark => return self.condition().map(|_| Effect::Mark),
            Keyword::Sort => return Ok(Effect::Sort),
            Keyword::Lacking(what) => {
                return Err(unsupported(what, self.cursor, self.name.clone()));
            }
            Keyword::Doubtful(Doubt::Drop) => {
                let count = self.cursor.natural()?;
                let (cursor, name) = (self.cursor, self.name.clone());
                ambiguity::check_bare_drop(cursor, self.subject, self.before, name, count)?;
                drop(0, count.unwrap_or(1))
            }
            Keyword::Doubtful(Doubt::Reroll) => {
                return Err(ambiguity::bare_reroll(self.cursor, self.name.clone()));
            }
            Keyword::Doubtful(Doubt::Explosion) => {
                return Err(ambiguity::foreign_explosion(self.cursor, self.name.clone()));
            }
        }))
    }

    fn may_be_bare(&self) -> bool {
        self.cursor.grammar.bare_keywords.contains(&self.spelling)
    }

    fn reroll(&mut self, repeats: bool) -> Result<Pass> {
        let usual = match self.cursor.grammar.rerolls_lowest {
            true => self.subject.lowest_face,
            false => 1,
        };
        let on = self.condition()?.unwrap_or(Condition::Equal(usual)).into();
        Ok(Pass::Reroll(Reroll { on, repeats }))
    }

    fn trigger(&mut self) -> Result<Option<AnyOf>> {
        if self.cursor.grammar.is_neutral() {
            ambiguity::check_explosion(self.cursor, self.subject.start, self.name.clone())?;
            // With a space in it, as in `d6!>= 5`, it is read as a comparison, and refused as one.
            let mut ahead = self.cursor;
            if ahead.comparison().is_some() && ahead.past_space().at > ahead.at {
                return Ok(None);
            }
        }
        Ok(self.condition()?.map(AnyOf::from))
    }

    /// Reads a number. Only the neutral notation allows a space or a plus before it.
    fn number(&mut self, may_be_negative: bool) -> Result<Option<i64>> {
        let (grammar, mut ahead) = (self.cursor.grammar, self.cursor);
        if grammar.is_neutral() {
            ahead.skip_space();
        }
        let is_signed = may_be_negative && grammar.has_negative_arguments;
        if is_signed && grammar.is_neutral() {
            return self.cursor.integer();
        } else if is_signed {
            ahead.eat("-");
        }
        match ahead.is_at_digit() {
            true => self.cursor.integer(),
            false => Ok(None),
        }
    }

    fn bound(&mut self) -> Result<i64> {
        let bound = self.number(true)?;
        bound.ok_or_else(|| self.cursor.expected("a number to clamp to, as in `min2`"))
    }

    fn count(&mut self) -> Result<u64> {
        let count = match self.number(false)? {
            Some(0) => self.cursor.grammar.zero_selected,
            Some(count) => Some(count.unsigned_abs()),
            None => self.may_be_bare().then_some(1),
        };
        count.ok_or_else(|| {
            let keyword = self.spelling;
            let message =
                format!("`{keyword}` needs a number of dice after it, as in `{keyword}1`");
            Error::invalid_input(message).at(self.name.start..self.cursor.at)
        })
    }

    fn required_condition(&mut self) -> Result<Condition> {
        self.condition()?.ok_or_else(|| self.missing_condition())
    }

    /// `None` only after a keyword that may be bare.
    fn condition(&mut self) -> Result<Option<Condition>> {
        let (grammar, before) = (self.cursor.grammar, self.cursor);
        let entry = self.cursor.eat_entry(grammar.conditions);
        let entry = entry.filter(|(symbol, _)| !symbol.is_empty() || before.is_at_digit());
        let Some((_, comparison)) = entry else {
            if !grammar.is_neutral() && before.is_at("!=") {
                let what = "`!=` where a condition may stand";
                return Err(unsupported(what, before, self.name.start..before.at + 2));
            }
            return match self.may_be_bare() && !before.is_at_digit() {
                true => Ok(None),
                false => Err(self.missing_condition()),
            };
        };
        let Some(number) = self.number(true)? else {
            return Err(self.cursor.expected("a number in the condition"));
        };
        let span = before.at..self.cursor.at;
        if grammar.order == Sequencing::AsWritten && self.cursor.is_at_comparison_sign() {
            self.cursor
                .take_while(|c| "<=>".contains(c) || c.is_ascii_digit());
            let span = self.name.start..self.cursor.at;
            return Err(unsupported("a cap on the extra rolls", self.cursor, span));
        }
        if grammar.is_neutral() && matches!(comparison, Comparison::Less | Comparison::Greater) {
            let mark = (self.spelling == "cs" && self.leaves_one_die()).then_some(self.before);
            return Err(ambiguity::strict(
                self.cursor,
                span,
                comparison,
                number,
                mark,
            ));
        }
        Ok(Some(comparison.with(number)))
    }

    fn leaves_one_die(&self) -> bool {
        let passes = self.earlier.iter().filter_map(Written::pass);
        let size = passes.fold(self.subject.exact_size, |size, pass| match *pass {
            Pass::Explode(_) => None,
            Pass::Select(Selection::Highest(1) | Selection::Lowest(1)) => Some(1),
            Pass::Select(selection) => size.map(|size| selection.kept(size)),
            _ => size,
        });
        size == Some(1) && !self.subject.is_group
    }

    fn missing_condition(&self) -> Error {
        let (cursor, keyword) = (self.cursor, self.spelling);
        let mut symbols = cursor.grammar.conditions.iter().map(|entry| entry.0);
        let above = symbols
            .clone()
            .find(|it| it.starts_with('>'))
            .unwrap_or(">");
        let equal = if symbols.any(str::is_empty) { "" } else { "=" };
        let message = format!(
            "`{keyword}` needs a condition straight after it, as in `{keyword}{equal}1` or \
             `{keyword}{above}5`"
        );
        let mut ahead = cursor.past_space();
        let symbol = ahead.comparison().map_or("", Comparison::symbol);
        let joined = cursor.replaced(cursor.at..ahead.past_space().at, symbol);
        let is_spaced = cursor.grammar.is_neutral() && cursor.past_space().at > cursor.at;
        let error = Error::invalid_input(message).at(self.name.clone());
        error.with_rewrites(Vec::from_iter(is_spaced.then_some(joined)))
    }
}
