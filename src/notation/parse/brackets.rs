//! Opening and closing parentheses, functions, groups and inline rolls.

use super::ambiguity;
use super::cursor::unsupported;
use super::expression::{LastToken, Level, Operand, Parser};
use super::modifiers::{self, Subject};
use super::term::{self, Head};
use crate::notation::facts::Facts;
use crate::notation::grammar::{Computed, Function, InlineRolls};
use crate::notation::syntax::{Count, Faces, Op, Rounding, Span, check_enough, whole_count};
use crate::rules::Pass;
use crate::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Bracket {
    /// The whole text.
    #[default]
    None,
    /// In Avrae, it may turn out to be a group.
    Parenthesis,
    Group,
    Inline,
    Function(Function),
    /// Around the number of sides of the dice that begin with `head`.
    Sides {
        head: Head,
        is_inline: bool,
    },
}

impl Bracket {
    fn closer(self) -> &'static str {
        match self {
            Bracket::Group => "}",
            Bracket::Inline
            | Bracket::Sides {
                is_inline: true, ..
            } => "]]",
            _ => ")",
        }
    }
}

impl Parser<'_> {
    pub(super) fn open(&mut self) -> Result<()> {
        let (start, grammar) = (self.cursor.at, self.cursor.grammar);
        let allows_inline = match grammar.inline_rolls {
            InlineRolls::Nowhere => false,
            InlineRolls::AroundTheRoll => self.parsed.program.printed.is_empty(),
            InlineRolls::AroundAnyNumber => true,
        };
        if self.cursor.eat("(") {
            self.enter(Bracket::Parenthesis, start, "(")
        } else if self.cursor.eat(grammar.group_brackets[0]) {
            self.enter(Bracket::Group, start, "{")
        } else if allows_inline && self.cursor.eat("[[") {
            self.enter(Bracket::Inline, start, "[[")?;
            self.skip_command();
            Ok(())
        } else {
            let (name, function) = self.function()?;
            self.enter(Bracket::Function(function), start, &format!("{name}("))
        }
    }

    /// Starts a level for a bracket that runs from `start` to the cursor.
    pub(super) fn enter(&mut self, bracket: Bracket, start: usize, printed: &str) -> Result<()> {
        let (opener, most) = (start..self.cursor.at, self.context.limits.nesting);
        if self.outer.len() as u64 >= most.into() {
            let message = format!("too large: the brackets are past the nesting limit of {most}");
            return Err(Error::too_large(message).at(opener));
        }
        let rounds = matches!(bracket, Bracket::Function(Function::Round(_)));
        let inner = Level {
            bracket,
            opener,
            first_op: self.next_op(),
            printed_at: self.parsed.program.printed.len(),
            is_rounded: self.level.is_rounded || rounds,
            ..Level::default()
        };
        self.print(printed);
        self.outer.push(std::mem::replace(&mut self.level, inner));
        Ok(())
    }

    /// Reads a function's name and its opening parenthesis.
    fn function(&mut self) -> Result<(&'static str, Function)> {
        let (mut word, mut ahead) = (self.cursor, self.cursor);
        word.take_while(char::is_alphabetic);
        let known = ahead.eat_entry(self.cursor.grammar.functions);
        let Some((name, function)) = known.filter(|_| ahead.at == word.at) else {
            return Err(match word.at > self.cursor.at && word.is_at("(") {
                true => unsupported("this function", word, self.cursor.at..word.at),
                false => self.cursor.expected("dice, a number or a bracket"),
            });
        };
        if !ahead.eat_spaced("(") {
            return Err(ahead.expected(&format!("`(` after `{name}`")));
        }
        self.cursor = ahead;
        Ok((name, function))
    }

    /// Ends an entry, and says whether another one follows.
    pub(super) fn comma(&mut self) -> Result<bool> {
        let level = &mut self.level;
        level.entries += 1;
        if let (Bracket::Function(Function::Extreme(extreme)), 2..) = (level.bracket, level.entries)
        {
            let end = self.cursor.at + usize::from(self.cursor.is_at(")"));
            let span = level.opener.start..end;
            self.push(Op::Binary(extreme), span);
        }
        if !self.cursor.is_at(",") {
            return Ok(false);
        }
        let is_set = self.is_set(self.level.bracket);
        let takes_list = matches!(
            self.level.bracket,
            Bracket::Group | Bracket::Function(Function::Extreme(_))
        );
        if !is_set && !takes_list {
            let message = "a comma belongs only in a group, `min` or `max`";
            return Err(Error::invalid_input(message).at(self.cursor.at..self.cursor.at + 1));
        }
        self.cursor.advance();
        self.cursor.skip_space();
        self.level.has_comma = true;
        let is_last = is_set && self.cursor.is_at(")");
        self.print(if is_last { "," } else { ", " });
        Ok(!is_last)
    }

    /// Whether it is a parenthesis in a dialect whose groups have no brackets of their own.
    fn is_set(&self, bracket: Bracket) -> bool {
        bracket == Bracket::Parenthesis && self.cursor.grammar.group_brackets[0] == "("
    }

    /// Reads a closing bracket, and any dice or modifiers after it. `None` if those open another.
    pub(super) fn close(&mut self, outer: Level) -> Result<Option<Operand>> {
        let inner = std::mem::replace(&mut self.level, outer);
        self.read_closer(&inner)?;
        let level = &mut self.level;
        level.has_several_dice |= inner.has_several_dice || (inner.has_dice && level.has_dice);
        level.has_dice |= inner.has_dice;

        let (span, first_op) = (inner.opener.start..self.cursor.at, inner.first_op);
        match inner.bracket {
            Bracket::Function(function) => self.call(function, &inner, span.clone())?,
            Bracket::Group => return self.group(&inner, span).map(Some),
            Bracket::Sides { head, .. } => {
                self.check_constant(first_op, span)?;
                let ops = self.next_op() - first_op;
                return self.dice(head, Faces::Rolled { ops }).map(Some);
            }
            _ if term::is_at_die(self.cursor) => {
                let head = self.computed_count(&inner, span)?;
                return self.faces(head);
            }
            bracket if self.is_set(bracket) => return self.group(&inner, span).map(Some),
            _ => {}
        }
        Ok(Some(Operand {
            span,
            first_op,
            ending: LastToken::Number,
        }))
    }

    fn read_closer(&mut self, inner: &Level) -> Result<()> {
        let closer = inner.bracket.closer();
        let ends_roll = inner.bracket == Bracket::Inline
            && self.cursor.grammar.inline_rolls == InlineRolls::AroundTheRoll;
        if ends_roll && self.cursor.is_at("#") {
            self.cursor.take_until(closer);
        }
        if matches!(self.cursor.peek(), None | Some('#')) {
            let message = format!("this bracket is never closed by a `{closer}`");
            return Err(Error::invalid_input(message).at(inner.opener.clone()));
        }
        if !self.cursor.eat(closer) {
            return Err(self.stray_text(&format!("an operator or `{closer}`")));
        }
        if ends_roll && self.cursor.past_space().peek().is_some() {
            return Err(self.cursor.expected("nothing after an inline roll"));
        }
        if closer == "]]" {
            let outside = self.loose_dice.len() - self.loose_dice_from(inner.first_op).len();
            self.loose_dice.truncate(outside);
        }
        self.print(closer);
        Ok(())
    }

    pub(super) fn loose_dice_from(&self, first_op: usize) -> &[usize] {
        &self.loose_dice[self.loose_dice.partition_point(|&index| index < first_op)..]
    }

    fn call(&mut self, function: Function, inner: &Level, span: Span) -> Result<()> {
        match function {
            Function::Abs => self.push(Op::Abs, span),
            Function::Round(Rounding::Truncate) => {
                let shape = Facts::of(&self.parsed.program.ops[inner.first_op..]);
                return Err(ambiguity::truncation(
                    self.cursor,
                    inner.opener.start,
                    shape,
                ));
            }
            Function::Round(rounding) => self.push(Op::Round(rounding), span),
            Function::Extreme(_)
                if self.cursor.grammar.has_binary_extremes && inner.entries != 2 =>
            {
                return Err(Error::invalid_input("`min` and `max` take two arguments").at(span));
            }
            Function::Extreme(_) => {}
        }
        Ok(())
    }

    /// Makes the bracket at `span` into the count of the dice that follow it.
    fn computed_count(&mut self, inner: &Level, span: Span) -> Result<Head> {
        let (first_op, written) = (inner.first_op, &self.cursor.text[span.clone()]);
        self.check_constant(first_op, span.clone())?;
        let mut head = Head {
            start: span.start,
            first_op,
            count: Count::Fixed(0),
            most: None,
        };
        let program = &mut self.parsed.program;
        match self.cursor.grammar.computed {
            // What a variable is bound to must not decide whether the text is ambiguous.
            Computed::Count if !written.contains('@') => {
                head.most = term::most_dice(&program.ops[first_op..]);
            }
            Computed::Constants(Some(rounding))
                if !Facts::of(&program.ops[first_op..]).is_whole() =>
            {
                program.push(Op::Round(rounding), span);
            }
            Computed::Variable if !term::is_variable(written[1..written.len() - 1].trim()) => {
                return Err(unsupported("a computed number of dice", self.cursor, span));
            }
            // The dialect has no way to print `(3)d6`.
            Computed::Variable => {
                if let Some(count) = Facts::of(&program.ops[first_op..]).constant {
                    let count = whole_count(count).map_err(|it| it.at(span))?;
                    program.ops.truncate(first_op);
                    program.places.truncate(first_op);
                    program.printed.truncate(inner.printed_at);
                    program.printed += &count.to_string();
                    head.count = Count::Fixed(count);
                    return Ok(head);
                }
            }
            _ => {}
        }
        let ops = self.next_op() - first_op;
        head.count = Count::Rolled { ops };
        Ok(head)
    }

    /// Refuses dice in a count or a number of sides, if the dialect does.
    fn check_constant(&self, first_op: usize, span: Span) -> Result<()> {
        let needs_constants = matches!(self.cursor.grammar.computed, Computed::Constants(_));
        if needs_constants && !self.loose_dice_from(first_op).is_empty() {
            let what = "a roll in parentheses as the number of dice or sides";
            return Err(unsupported(what, self.cursor, span));
        }
        Ok(())
    }

    /// Reads the modifiers of a group whose brackets are at `brackets`.
    fn group(&mut self, inner: &Level, brackets: Span) -> Result<Operand> {
        let (entries, first_op) = (inner.entries, inner.first_op);
        let subject = Subject {
            start: brackets.start,
            is_group: true,
            exact_size: Some(entries as u64),
            most: Some(entries as u64),
            lowest_face: 1,
        };
        let modifiers = modifiers::read(&mut self.cursor, subject)?;
        self.print_modifiers(&modifiers);
        let span = brackets.start..self.cursor.at;
        let mut ending = LastToken::SeveralDice;
        if inner.has_comma {
            check_enough(entries as u64, modifiers.fewest)
                .map_err(|error| error.at(span.clone()))?;
            self.push_group(entries, modifiers.passes, span.clone());
        } else {
            self.lone_entry(inner, modifiers, brackets)?;
        }
        let last = self.parsed.program.ops.last();
        if last.is_some_and(Op::leaves_one_number) && (inner.has_comma || !inner.has_several_dice) {
            ending = LastToken::OneDie;
        }
        Ok(Operand {
            span,
            first_op,
            ending,
        })
    }

    pub(super) fn push_group(&mut self, entries: usize, passes: Vec<Pass>, span: Span) {
        self.loose_dice.push(self.next_op());
        self.push(Op::Group { entries, passes }, span);
    }
}
