//! What stands around a roll and its terms: commands, labels, comments and the word `adv`.

use std::borrow::Cow;

use super::cursor::LACKING;
use super::expression::{LastToken, Operand, Parser};
use crate::notation::grammar::{Comments, Grammar};
use crate::notation::syntax::{Count, Label, Op, Span};
use crate::rules::{Pass, Selection};
use crate::{Error, Result};

/// The word `adv` or `dis`.
pub(super) struct Advantage {
    word: &'static str,
    selection: Selection,
    span: Span,
}

/// The text with spaces in place of the first such word, if the dialect has them.
pub(super) fn without_advantage<'a>(
    text: &'a str,
    grammar: &Grammar,
) -> (Cow<'a, str>, Option<Advantage>) {
    const WORDS: [(&str, Selection); 2] = [
        ("adv", Selection::Highest(1)),
        ("dis", Selection::Lowest(1)),
    ];
    let mut start = 0;
    for piece in text
        .split_inclusive(char::is_whitespace)
        .take_while(|_| grammar.has_advantage)
    {
        if let Some(&(word, selection)) = WORDS.iter().find(|it| it.0 == piece.trim_end()) {
            let (mut blanked, span) = (text.to_owned(), start..start + word.len());
            blanked.replace_range(span.clone(), &" ".repeat(word.len()));
            let advantage = Advantage {
                word,
                selection,
                span,
            };
            return (blanked.into(), Some(advantage));
        }
        start += piece.len();
    }
    (text.into(), None)
}

impl Parser<'_> {
    pub(super) fn skip_command(&mut self) {
        self.cursor.eat("\u{feff}");
        for command in self.cursor.grammar.commands {
            let mut ahead = self.cursor;
            if ahead.eat_spaced(command) && !ahead.is_at_letter() {
                self.cursor = ahead;
                return;
            }
        }
    }

    pub(super) fn apply_advantage(&mut self, advantage: Advantage) {
        self.print(&format!(" {}", advantage.word));
        match &mut self.parsed.program.ops[0] {
            Op::Dice(dice)
                if dice.count == Count::Fixed(1) && dice.faces.ends() == Some((1, 20)) =>
            {
                dice.count = Count::Fixed(2);
                dice.passes.insert(0, Pass::Select(advantage.selection));
            }
            _ => {
                let why = "this word has no effect unless the roll starts with `1d20`";
                self.warn(why, advantage.span, Vec::new());
            }
        }
    }

    /// Reads the labels after an operand, any comments that stand like labels, and white space.
    pub(super) fn labels(&mut self, operand: &Operand) -> Result<()> {
        let follow_dice = self.cursor.grammar.comments == Comments::AfterDice;
        let may_follow = !follow_dice || operand.ending != LastToken::Number;
        loop {
            self.cursor.skip_space();
            let start = self.cursor.at;
            if may_follow && self.cursor.eat("[") {
                let text = self.enclosed(start, "]")?;
                self.label(text, operand.first_op);
            } else if may_follow && follow_dice && self.cursor.eat("/*") {
                self.enclosed(start, "*/")?;
            } else if may_follow
                && follow_dice
                && (self.cursor.is_at("#") || self.cursor.is_at("//"))
            {
                let is_slashes = self.cursor.take_until("\n").starts_with("//");
                self.comment(start..self.cursor.at, !is_slashes);
            } else {
                return Ok(());
            }
        }
    }

    /// Reads past `closer`, and gives the text before it. The opener began at `start`.
    fn enclosed(&mut self, start: usize, closer: &str) -> Result<String> {
        let opener = start..self.cursor.at;
        let text = self.cursor.take_until(closer);
        if !self.cursor.eat(closer) {
            let message = format!(
                "this `{}` is never closed",
                &self.cursor.text[opener.clone()]
            );
            return Err(Error::invalid_input(message).at(opener));
        }
        Ok(text.to_owned())
    }

    fn label(&mut self, text: String, first_op: usize) {
        let program = &mut self.parsed.program;
        let printed_at = program.printed.len();
        // The first of several labels has already reached these ops.
        if program
            .labels
            .last()
            .is_none_or(|last| last.printed_at < printed_at)
        {
            for place in &mut program.places[first_op..] {
                place.label.get_or_insert(program.labels.len());
            }
        }
        program.labels.push(Label { text, printed_at });
    }

    fn comment(&mut self, span: Span, is_marked: bool) {
        if !is_marked {
            self.parsed.ignores_text = true;
            self.warn_of_comment(span.clone());
        }
        self.parsed.comment.get_or_insert(span);
    }

    /// Reads what is left after the roll.
    pub(super) fn end(&mut self) -> Result<()> {
        let (mut ahead, grammar) = (self.cursor, self.cursor.grammar);
        let Some(first) = ahead.peek() else {
            return Ok(());
        };
        let all = ahead.at..ahead.text.trim_end().len();
        let is_lacking = ahead.eat_any(&LACKING[..3]).is_some();
        match grammar.comments {
            Comments::Marked if first == '#' => {
                self.cursor.take_until("\n");
                if grammar.is_neutral() && self.cursor.past_space().peek().is_some() {
                    return Err(self.cursor.expected("nothing after the comment's line"));
                }
            }
            Comments::Words if first == '\\' => {}
            Comments::Marked | Comments::AfterDice => return Err(self.stray_text("an operator")),
            _ if is_lacking => return Err(self.cursor.expected("an operator")),
            _ if !self.cursor.is_after_space() => {
                let error = self.cursor.expected("an operator or a modifier");
                return Err(error.advise("a comment needs a space before it"));
            }
            Comments::Words if first.is_ascii_digit() || "<>=!){}]".contains(first) => {
                return Err(self.stray_text("an operator or the words of a comment"));
            }
            Comments::AnyText if "×−≤≥≠".contains(first) || is_dash_before_number(ahead.rest()) =>
            {
                let error = self.cursor.expected("an operator in ASCII");
                return Err(error.advise("this sign would start a comment"));
            }
            Comments::AnyText | Comments::Words => {}
        }
        self.comment(all, matches!(first, '#' | '\\'));
        Ok(())
    }

    pub(super) fn stray_text(&self, wanted: &str) -> Error {
        let error = self.cursor.expected(wanted);
        if !self.cursor.is_at_letter() && !self.cursor.is_at("!") {
            return error;
        }
        error.advise(match self.cursor.grammar.is_neutral() {
            true => {
                "a modifier comes straight after its dice, and other text goes in [brackets] or \
                 after a #"
            }
            false => "a modifier must be one of this dialect's, straight after its dice",
        })
    }
}

fn is_dash_before_number(text: &str) -> bool {
    let after = text
        .strip_prefix('–')
        .map(|rest| rest.trim_start().trim_start_matches('d'));
    after.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '('))
}
