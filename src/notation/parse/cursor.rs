//! Reading characters, words and numbers as people type them.

use crate::error::quoted;
use crate::notation::grammar::Grammar;
use crate::notation::syntax::{Comparison, Span};
use crate::{Error, Result};

/// What some dialect has, and we have in none.
pub(super) const LACKING: [(&str, &str); 6] = [
    ("@{", "an attribute of a character sheet"),
    ("?{", "a query"),
    ("t[", "a rollable table"),
    ("**", "a power"),
    ("^", "a power"),
    ("@", "a variable in this place"),
];

/// A place in the text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) grammar: &'static Grammar,
}

impl<'a> Cursor<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The cursor after any white space.
    pub(super) fn past_space(mut self) -> Self {
        self.take_while(char::is_whitespace);
        self
    }

    pub(super) fn skip_space(&mut self) {
        *self = self.past_space();
    }

    pub(super) fn is_after_space(&self) -> bool {
        self.text[..self.at].ends_with(char::is_whitespace)
    }

    /// The next character. If the dialect allows, it is in lower case, and a printer's signs are
    /// their ASCII twins.
    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next().map(|c| match c {
            '×' if self.grammar.has_printed_signs => '*',
            '−' | '–' if self.grammar.has_printed_signs => '-',
            _ if self.grammar.ignores_case => c.to_ascii_lowercase(),
            _ => c,
        })
    }

    pub(super) fn advance(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    /// Moves past `token` if it is next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let mut ahead = *self;
        for wanted in token.chars() {
            if ahead.peek() != Some(wanted) {
                return false;
            }
            ahead.advance();
        }
        *self = ahead;
        true
    }

    /// Like [`Self::eat`], after any white space. It does not move unless the token is there.
    pub(super) fn eat_spaced(&mut self, token: &str) -> bool {
        let mut ahead = self.past_space();
        let is_next = ahead.eat(token);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Moves past the first of `tokens` that is next, and gives its meaning.
    pub(super) fn eat_any<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        self.eat_entry(tokens).map(|(_, meaning)| meaning)
    }

    /// Like [`Self::eat_any`], giving the token too.
    pub(super) fn eat_entry<'t, T: Copy>(
        &mut self,
        tokens: &[(&'t str, T)],
    ) -> Option<(&'t str, T)> {
        tokens.iter().copied().find(|(token, _)| self.eat(token))
    }

    pub(super) fn is_at(mut self, token: &str) -> bool {
        self.eat(token)
    }

    /// Moves up to `token`, or to the end of the text.
    pub(super) fn take_until(&mut self, token: &str) -> &'a str {
        let rest = self.rest();
        let len = rest.find(token).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let len = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    pub(super) fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    pub(super) fn is_at_digit(&self) -> bool {
        self.peek().is_some_and(|c| c.is_ascii_digit())
    }

    pub(super) fn is_at_letter(&self) -> bool {
        self.peek().is_some_and(char::is_alphabetic)
    }

    /// The digits after any white space. It does not move if there are none.
    pub(super) fn natural(&mut self) -> Result<Option<u64>> {
        if !self.past_space().is_at_digit() {
            return Ok(None);
        }
        Ok(self.integer()?.map(i64::unsigned_abs))
    }

    /// Like [`Self::natural`], with an optional sign.
    pub(super) fn integer(&mut self) -> Result<Option<i64>> {
        let mut ahead = self.past_space();
        let start = ahead.at;
        let sign = ahead.eat_any(&[("-", -1), ("+", 1)]).unwrap_or(1);
        ahead.skip_space();
        let digits = ahead.digits();
        if digits.is_empty() {
            return Ok(None);
        }
        *self = ahead;
        let magnitude = digits.parse::<i128>().ok();
        let number = magnitude.and_then(|magnitude| i64::try_from(sign * magnitude).ok());
        match number {
            Some(_) => Ok(number),
            None => Err(self.overflow(start)),
        }
    }

    /// Reads an operator that compares totals.
    pub(super) fn comparison(&mut self) -> Option<Comparison> {
        self.eat_any(self.grammar.comparisons)
    }

    pub(super) fn is_at_comparison_sign(&self) -> bool {
        self.rest().starts_with(['=', '<', '>', '≤', '≥'])
    }

    /// The whole text, with `span` replaced.
    pub(super) fn replaced(&self, span: Span, new: &str) -> String {
        [&self.text[..span.start], new, &self.text[span.end..]].concat()
    }

    /// The whole text, with `span` in parentheses after `function`.
    pub(super) fn wrapped(&self, span: Span, function: &str) -> String {
        self.replaced(span.clone(), &format!("{function}({})", &self.text[span]))
    }

    /// The error for a number that runs from `start` to here.
    pub(super) fn overflow(&self, start: usize) -> Error {
        let number = quoted(&self.text[start..self.at]);
        Error::overflow(format!("the number {number} overflows an i64")).at(start..self.at)
    }

    /// The error for the next word, number or character, when `wanted` should be there.
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let mut ahead = self.past_space();
        let start = ahead.at;
        if let Some(what) = ahead.eat_any(&LACKING) {
            return unsupported(what, ahead, start..ahead.at);
        }
        if ahead.take_while(char::is_alphabetic).is_empty() && ahead.digits().is_empty() {
            ahead.advance();
        }
        let found = match &self.text[start..ahead.at] {
            "" => "the end of the text".to_owned(),
            found => quoted(found),
        };
        Error::invalid_input(format!("expected {wanted}, but found {found}")).at(start..ahead.at)
    }
}

/// The error for something that a dialect has and we lack.
pub(super) fn unsupported(what: &str, cursor: Cursor, span: Span) -> Error {
    let text = quoted(&cursor.text[span.clone()]);
    Error::invalid_input(format!("{what} is not supported, as in {text}")).at(span)
}
