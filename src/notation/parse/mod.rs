//! From text to a program.

mod ambiguity;
mod arrange;
mod brackets;
mod cursor;
mod expression;
mod lone_entry;
mod modifiers;
mod rewrites;
mod surroundings;
mod term;
mod warnings;

use self::cursor::Cursor;
use self::expression::Parser;
use super::syntax::{Name, Program, Span};
use super::{Dialect, Warning};
use crate::limits::{budget, cost, prices};
use crate::{Error, Limits, Result};

pub(super) use rewrites::{accepted_by, listed};

/// How to read a text.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) dialect: Dialect,
    pub(super) limits: Limits,
    /// The variables that have values.
    pub(super) bindings: &'a [(Name, i64)],
}

#[derive(Default)]
pub(super) struct Parsed {
    pub(super) program: Program,
    pub(super) warnings: Vec<Warning>,
    pub(super) comment: Option<Span>,
    /// Whether text that has no mark of a comment had no effect.
    pub(super) ignores_text: bool,
    /// Whether the ops will be other ones once the variables have values.
    pub(super) is_provisional: bool,
}

pub(super) fn parse(text: &str, context: Context) -> Result<Parsed> {
    let mut parsed =
        parse_once(text, context).map_err(|error| rewrites::complete(error, text, context))?;
    warnings::check_repeat(&mut parsed, text, context)?;
    for warning in &mut parsed.warnings {
        rewrites::complete_warning(warning, text, context);
    }
    Ok(parsed)
}

/// Stops at the first fault. Its rewrites are drafts: they mend that fault alone, and may not parse.
fn parse_once(text: &str, context: Context) -> Result<Parsed> {
    let most = context.limits.length;
    if text.len() > most {
        let len = text.len();
        let message =
            format!("too large: the text has {len} bytes, past the length limit of {most}");
        let boundary = (0..=most).rfind(|&at| text.is_char_boundary(at));
        return Err(Error::too_large(message).at(boundary.unwrap_or(0)..len));
    }
    budget::charge(cost!(text.len(), prices::ALLOCATION));
    let grammar = context.dialect.grammar();
    let (text, advantage) = surroundings::without_advantage(text, grammar);
    let cursor = Cursor {
        text: &text,
        at: 0,
        grammar,
    };
    Parser::new(cursor, context).run(advantage)
}
