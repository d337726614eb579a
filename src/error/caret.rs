//! Showing where in a text an error lies.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::error::printable;

/// A text of up to this many characters is shown whole.
const WHOLE_CHARS: usize = 76;
/// Of a longer one, these many are shown on each side of the span, and of the span itself.
const CONTEXT_CHARS: usize = 20;
const SPAN_CHARS: usize = 30;

/// A message, the text that it is about, and carets under the span.
pub(crate) struct Annotated<'a> {
    pub(crate) message: &'a str,
    pub(crate) text: &'a str,
    pub(crate) span: Option<Range<usize>>,
}

impl fmt::Display for Annotated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message)?;
        let span = self.span.clone();
        let Some([before, marked, after]) = span.and_then(|span| excerpt(self.text, span)) else {
            return Ok(());
        };
        let line = format!("{before}{marked}{after}");
        let (indent, carets) = (before.width(), "^".repeat(marked.width().max(1)));
        write!(f, "\n  {}\n  {:indent$}{carets}", line.trim_end(), "")
    }
}

/// The text before, in and after `span`, fit for one line. `None` if the span is not in the text.
pub(crate) fn excerpt(text: &str, span: Range<usize>) -> Option<[String; 3]> {
    let marked = text.get(span.clone())?;
    let (before, after) = (&text[..span.start], &text[span.end..]);
    if text.chars().nth(WHOLE_CHARS).is_none() {
        return Some([before, marked, after].map(printable));
    }
    let before = match before.char_indices().nth_back(CONTEXT_CHARS - 1) {
        Some((start, _)) if start > 0 => format!("...{}", printable(&before[start..])),
        _ => printable(before),
    };
    let shortened = |text: &str, most| {
        let (end, _) = text.char_indices().nth(most)?;
        Some(printable(&text[..end]) + "...")
    };
    Some(match shortened(marked, SPAN_CHARS) {
        Some(marked) => [before, marked, String::new()],
        None => {
            let after = shortened(after, CONTEXT_CHARS).unwrap_or_else(|| printable(after));
            [before, printable(marked), after]
        }
    })
}
