//! Numbers, variables and dice.

use std::ops::RangeInclusive;

use super::brackets::Bracket;
use super::cursor::Cursor;
use super::expression::{LastToken, Operand, Parser};
use super::modifiers::{self, Modifiers, Subject};
use crate::notation::grammar::{Computed, InlineRolls};
use crate::notation::ratio::Ratio;
use crate::notation::spelling::Spelled;
use crate::notation::syntax::{Binary, Count, Dice, Faces, Name, Op, Span, check_enough, numbered};
use crate::rules::{Pass, Score};
use crate::{Error, Result};

/// The part of a dice term before its `d`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Head {
    pub(super) start: usize,
    pub(super) first_op: usize,
    pub(super) count: Count,
    /// An upper bound on the count, if one is plain to see.
    pub(super) most: Option<u64>,
}

impl Parser<'_> {
    /// Reads a number, a variable, or dice with a written count. `None` if none is next, or if
    /// the sides of the dice open a bracket.
    pub(super) fn term(&mut self) -> Result<Option<Operand>> {
        let (start, first_op) = (self.cursor.at, self.next_op());
        if let Some(op) = lowest_number(&mut self.cursor) {
            self.print(&i64::MIN.to_string());
            self.push(op, start..self.cursor.at);
        } else if let Some(op) = decimal(&mut self.cursor)? {
            let span = start..self.cursor.at;
            if !self.level.is_rounded {
                self.level.unrounded.get_or_insert(span.clone());
            }
            self.print(&self.cursor.text[span.clone()]);
            self.push(op, span);
        } else if self.cursor.is_at("@") && !self.cursor.is_at("@{") {
            self.variable()?;
        } else {
            let number = self.cursor.natural()?;
            if is_at_die(self.cursor) {
                let count = number.unwrap_or(1);
                if let Some(count) = number.filter(|_| !self.cursor.grammar.is_neutral()) {
                    self.print(&count.to_string());
                }
                return self.faces(Head {
                    start,
                    first_op,
                    count: Count::Fixed(count),
                    most: Some(count),
                });
            }
            let Some(number) = number else {
                return Ok(None);
            };
            self.number(number.cast_signed(), start..self.cursor.at);
        }
        Ok(Some(Operand {
            span: start..self.cursor.at,
            first_op,
            ending: LastToken::Number,
        }))
    }

    /// Adds the ops that the printed number parses to.
    fn number(&mut self, number: i64, span: Span) {
        self.print(&number.to_string());
        let magnitude = number.checked_abs().unwrap_or(number);
        self.push(Op::Number(magnitude), span.clone());
        if magnitude != number {
            self.push(Op::Negate, span);
        }
    }

    fn variable(&mut self) -> Result<()> {
        let start = self.cursor.at;
        self.cursor.advance();
        let len = name_len(self.cursor.rest());
        if len == 0 {
            return Err(self.cursor.expected("a variable's name straight after `@`"));
        }
        let name = Name(self.cursor.rest()[..len].into());
        self.cursor.at += len;
        let span = start..self.cursor.at;
        match self.context.bindings.iter().find(|bound| bound.0 == name) {
            Some(&(_, value)) => self.number(value, span),
            None => {
                self.print(&self.cursor.text[span.clone()]);
                self.push(Op::Variable(name), span);
            }
        }
        Ok(())
    }

    /// Reads from the `d` of a term. `None` if its sides open a bracket.
    pub(super) fn faces(&mut self, head: Head) -> Result<Option<Operand>> {
        let grammar = self.cursor.grammar;
        self.cursor.eat_spaced("d");
        let mut ahead = self.cursor.past_space();
        let start = ahead.at;
        let computes = matches!(grammar.computed, Computed::Rolls | Computed::Constants(_));
        let is_inline = grammar.inline_rolls == InlineRolls::AroundAnyNumber && ahead.eat("[[");
        if is_inline || (computes && ahead.eat("(")) {
            self.cursor = ahead;
            let printed = if is_inline { "d[[" } else { "d(" };
            self.enter(Bracket::Sides { head, is_inline }, start, printed)?;
            return Ok(None);
        }
        let (printed, faces) = if let Some((name, faces)) = ahead.eat_entry(grammar.named_dice) {
            (name.replace('f', "F"), faces.to_vec())
        } else if grammar.is_neutral() && ahead.eat("{") {
            (String::new(), listed_faces(&mut ahead)?)
        } else if let Some(sides) = ahead.natural()? {
            let faces = numbered(sides.cast_signed().into());
            let faces = faces.map_err(|error| error.at(head.start..ahead.at))?;
            (sides.to_string(), vec![faces])
        } else {
            return Err(ahead.expected(match grammar.is_neutral() {
                true => "a number of sides, `%`, `F` or `{` after `d`",
                false => "a number of sides after `d`",
            }));
        };
        self.cursor = ahead;
        if !grammar.is_neutral() {
            self.print(&format!("d{printed}"));
        }
        self.dice(head, Faces::Listed(faces)).map(Some)
    }

    /// Reads the modifiers of dice.
    pub(super) fn dice(&mut self, head: Head, faces: Faces) -> Result<Operand> {
        let subject = Subject {
            start: head.start,
            is_group: false,
            exact_size: head.most.filter(|_| matches!(head.count, Count::Fixed(_))),
            most: head.most,
            lowest_face: faces.ends().map_or(1, |(lowest, _)| lowest),
        };
        let modifiers = modifiers::read(&mut self.cursor, subject)?;
        let span = head.start..self.cursor.at;
        if let Count::Fixed(count) = head.count {
            check_enough(count, modifiers.fewest).map_err(|error| error.at(span.clone()))?;
        }
        let dice = Dice {
            count: head.count,
            faces,
            rerolls: modifiers.rerolls.clone(),
            passes: modifiers.passes.clone(),
            fewest: modifiers.fewest,
        };
        match self.cursor.grammar.is_neutral() {
            true => self.print(&Spelled(&dice).to_string()),
            false => self.print_modifiers(&modifiers),
        }
        let op = Op::Dice(Box::new(dice));
        self.warn_of_dice(&op, &modifiers.written, span.clone());
        let ending = match op.passes() {
            [Pass::Explode(explosion)] if explosion.on.is_none() => LastToken::Explosion,
            _ if op.leaves_one_number() => LastToken::OneDie,
            _ => LastToken::SeveralDice,
        };
        self.level.has_several_dice |= self.level.has_dice || !op.leaves_one_number();
        self.level.has_dice = true;
        self.loose_dice.push(self.next_op());
        self.push(op, span.clone());
        if let Some(margin) = modifiers.margin {
            self.push(Op::Number(margin.target), span.clone());
            self.push(Op::Binary(Binary::Subtract), span.clone());
            if margin.is_under {
                self.push(Op::Negate, span.clone());
            }
        }
        Ok(Operand {
            span,
            first_op: head.first_op,
            ending,
        })
    }

    /// A named dialect's modifiers print as they were written.
    pub(super) fn print_modifiers(&mut self, modifiers: &Modifiers) {
        if self.cursor.grammar.is_neutral() {
            return self.print(&Spelled(&modifiers.passes[..]).to_string());
        }
        for written in &modifiers.written {
            self.print(&self.cursor.text[written.span.clone()].to_ascii_lowercase());
            self.parsed.ignores_text |= written.is_mark();
        }
    }
}

/// The length of the variable's name that `text` starts with. A dot joins two parts of it.
fn name_len(text: &str) -> usize {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let mut chars = text.char_indices();
    let end = chars.find(|&(at, c)| {
        !(is_part(c) || (c == '.' && at > 0 && text[at + 1..].starts_with(is_part)))
    });
    end.map_or(text.len(), |(at, _)| at)
}

pub(super) fn is_variable(text: &str) -> bool {
    let name = text.strip_prefix('@');
    name.is_some_and(|name| name_len(name) == name.len())
}

/// Reads `i64::MIN`, the one number that is not the negation of another.
fn lowest_number(cursor: &mut Cursor) -> Option<Op> {
    let mut ahead = *cursor;
    let is_next = ahead.peek() == Some('-') && matches!(ahead.integer(), Ok(Some(i64::MIN)));
    is_next.then(|| {
        *cursor = ahead;
        Op::Number(i64::MIN)
    })
}

fn decimal(cursor: &mut Cursor) -> Result<Option<Op>> {
    let (start, mut ahead) = (cursor.at, *cursor);
    let whole = ahead.digits();
    if !(ahead.eat(".") && ahead.is_at_digit()) {
        return Ok(None);
    }
    let decimals = ahead.digits().trim_end_matches('0');
    *cursor = ahead;
    let numer = format!("0{whole}{decimals}").parse().ok();
    let places = u32::try_from(decimals.len()).ok();
    let denom = places.and_then(|places| 10i128.checked_pow(places));
    match numer
        .zip(denom)
        .map(|(numer, denom)| Ratio::new(numer, denom))
    {
        Some(Ok(ratio)) => Ok(Some(Op::Decimal(ratio))),
        _ => Err(cursor.overflow(start)),
    }
}

/// Whether the next token is the `d` of a die, and not the start of a word or a comment.
pub(super) fn is_at_die(mut cursor: Cursor) -> bool {
    if !cursor.grammar.has_unmarked_comments() {
        cursor.skip_space();
    }
    cursor.eat("d")
        && (!cursor.is_at_letter() || cursor.eat_any(cursor.grammar.named_dice).is_some())
}

/// The highest result of a rolled count, if it is a plain sum of dice and numbers.
pub(super) fn most_dice(count: &[Op]) -> Option<u64> {
    count.iter().rev().try_fold(0u64, |sum, op| {
        let most = match op {
            Op::Number(number) => u64::try_from(*number).ok()?,
            Op::Dice(dice) if dice.explosions().next().is_none() => {
                let raised = dice.passes.iter().filter_map(|pass| match pass {
                    Pass::Score(Score::Min { bound, .. }) => Some(*bound),
                    _ => None,
                });
                let top = raised.max().unwrap_or(1).max(dice.faces.ends()?.1);
                let top = u64::try_from(top).ok()?;
                dice.pool_size()?.checked_mul(top.max(1))?
            }
            Op::Binary(Binary::Add) => 0,
            _ => return None,
        };
        sum.checked_add(most)
    })
}

fn listed_faces(cursor: &mut Cursor) -> Result<Vec<RangeInclusive<i64>>> {
    let face = |cursor: &mut Cursor| cursor.integer()?.ok_or_else(|| cursor.expected("a face"));
    let mut list = Vec::new();
    loop {
        let start = cursor.past_space().at;
        let first = face(cursor)?;
        let last = match cursor.eat_spaced("..") {
            true => face(cursor)?,
            false => first,
        };
        if last < first {
            let message = format!("the range {first}..{last} has no faces: it must run upwards");
            let upwards = cursor.replaced(start..cursor.at, &format!("{last}..{first}"));
            let error = Error::invalid_input(message).at(start..cursor.at);
            return Err(error.with_rewrites(vec![upwards]));
        }
        list.push(first..=last);
        if cursor.eat_spaced("}") {
            return Ok(list);
        }
        if !cursor.eat_spaced(",") {
            return Err(cursor.expected("`,` or `}` in the list of faces"));
        }
    }
}
