//! The lines of a text, and the places of their faults as JavaScript counts them.

use std::ops::Range;

use dice::notation::Options;
use dice::{Error, Expr};
use wasm_bindgen::prelude::*;

/// More than a chart can tell apart, and few enough to lay out at once.
const MOST_ROLLS: usize = 40;

/// An error or a warning. Places are in UTF-16 units from the start of the whole text.
#[wasm_bindgen(getter_with_clone, inspectable)]
#[derive(Clone)]
pub struct Note {
    #[wasm_bindgen(js_name = isError)]
    pub is_error: bool,
    pub message: String,
    pub line: usize,
    #[wasm_bindgen(js_name = lineStart)]
    pub line_start: usize,
    #[wasm_bindgen(js_name = lineEnd)]
    pub line_end: usize,
    pub start: usize,
    pub end: usize,
    /// Each replaces the whole line.
    pub rewrites: Vec<String>,
}

pub struct Line<'a> {
    text: &'a str,
    number: usize,
    start: usize,
}

/// The lines that parse. Blank ones and `#` comments are skipped, and faults go to `notes`.
pub fn parse_lines<'a>(
    text: &'a str,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Vec<(Line<'a>, Expr)> {
    let mut end = 0;
    let lines = text.split('\n').zip(1..).map(|(text, number)| {
        let start = end;
        end += units(text) + 1;
        Line {
            text,
            number,
            start,
        }
    });
    let mut lines = lines.filter(|line| !line.name().is_empty() && !line.name().starts_with('#'));
    let mut parsed = Vec::new();
    for line in lines.by_ref().take(MOST_ROLLS) {
        match Expr::parse_with(line.text, options) {
            Ok(expr) => {
                notes.extend(expr.warnings().iter().map(|warning| Note {
                    is_error: false,
                    ..line.note(warning, warning.span(), warning.rewrites())
                }));
                parsed.push((line, expr));
            }
            Err(error) => notes.push(line.error(&error)),
        }
    }
    if let Some(line) = lines.next() {
        let message = format!("the page takes {MOST_ROLLS} rolls, so it stops before this one");
        notes.push(line.note(message, 0..line.text.len(), &[]));
    }
    parsed
}

impl Line<'_> {
    /// The text with single spaces.
    pub fn name(&self) -> String {
        let words = self.text.trim_start_matches('\u{feff}').split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn error(&self, error: &Error) -> Note {
        let span = error.span().unwrap_or(0..self.text.len());
        self.note(error, span, error.rewrites())
    }

    fn note(&self, message: impl ToString, span: Range<usize>, rewrites: &[String]) -> Note {
        let place = |byte: usize| self.start + units(&self.text[..byte]);
        Note {
            is_error: true,
            message: message.to_string(),
            line: self.number,
            line_start: self.start,
            line_end: place(self.text.len()),
            start: place(span.start),
            end: place(span.end),
            rewrites: rewrites.to_vec(),
        }
    }
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
