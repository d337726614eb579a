//! Making users' labels safe to lay out.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use crate::error::printable;

pub(super) fn one_line(label: impl Display) -> String {
    printable(&label.to_string())
}

/// `text`, cut in the middle if it is wider than `columns`: similar labels tend to differ at an end.
pub(super) fn shortened(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    // Each cut is measured afresh, so characters of no width must not add cuts without end.
    let (cuts, most_cuts) = (text.char_indices().map(|cut| cut.0), 4 * columns);
    let heads = cuts.clone().take(most_cuts).map(|end| &text[..end]);
    let head = last_within(heads, columns * 2 / 3);
    let tails = cuts.rev().take(most_cuts).map(|start| &text[start..]);
    let tail = last_within(tails, columns.saturating_sub(head.width() + 1));
    format!("{head}…{tail}")
}

fn last_within<'a>(growing: impl Iterator<Item = &'a str>, columns: usize) -> &'a str {
    let fitting = growing.take_while(|part| part.width() <= columns);
    fitting.last().unwrap_or("")
}
