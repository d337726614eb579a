//! The crate's one error type.

mod caret;

use std::fmt;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

pub(crate) use caret::{Annotated, excerpt};

/// The result of anything in this crate that can fail. See [`Error`] for an example.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer. The message names the value at fault.
///
/// The `is_*` methods tell its kind. A later release may add kinds.
///
/// ```
/// use dice::{Die, Distribution, d};
///
/// let error = Die::standard(0).unwrap_err();
/// assert!(error.is_invalid_input());
/// assert_eq!(error.to_string(), "a die needs at least one side, not 0");
///
/// assert!(d(6).given(|&face| face > 6).unwrap_err().is_no_solution());
/// assert!(Distribution::constant(i64::MAX).sum_of(2).unwrap_err().is_overflow());
/// assert!(d(6).sum_of(u32::MAX).unwrap_err().is_too_large());
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: Cause,
    message: String,
    span: Option<Range<usize>>,
    rewrites: Vec<String>,
    /// It is only ever read. Searches that hold an error were released as unwind safe.
    from_caller: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    InvalidInput,
    NoSolution,
    Overflow,
    TooLarge,
    Cancelled,
    Other,
}

impl Error {
    /// Wraps your own error or message, so that a closure can fail with it.
    ///
    /// ```
    /// use dice::{Error, d};
    ///
    /// let table = ["4", "6", "eight"];
    /// let rolled = d(3).and_then(|&row| {
    ///     let sides = table[row as usize - 1].parse().map_err(Error::other)?;
    ///     Ok(d(sides))
    /// });
    /// let error = rolled.unwrap_err();
    /// assert!(error.is_other());
    /// assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    /// ```
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        let error = error.into();
        let mut wrapped = Error::new(Cause::Other, error.to_string());
        wrapped.0.from_caller = Some(Arc::new(AssertUnwindSafe(error)));
        wrapped
    }

    /// The error given to [`Error::other`], if it is an `E`. That method has an example.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.from_caller.as_deref()?.downcast_ref()
    }

    /// Whether an argument or a text is malformed. See [`Error`] for an example.
    pub fn is_invalid_input(&self) -> bool {
        self.0.cause == Cause::InvalidInput
    }

    /// Whether the question is well formed but has no answer. See [`Error`] for an example.
    pub fn is_no_solution(&self) -> bool {
        self.0.cause == Cause::NoSolution
    }

    /// Whether an outcome does not fit an `i64`. See [`Error`] for an example.
    pub fn is_overflow(&self) -> bool {
        self.0.cause == Cause::Overflow
    }

    /// Whether the work is past its [`Limits`](crate::Limits). See [`Error`] for an example.
    pub fn is_too_large(&self) -> bool {
        self.0.cause == Cause::TooLarge
    }

    /// Whether a [`Monitor`](crate::Monitor), which has an example, cancelled the work.
    pub fn is_cancelled(&self) -> bool {
        self.0.cause == Cause::Cancelled
    }

    /// Whether the error came from [`Error::other`], which has an example.
    pub fn is_other(&self) -> bool {
        self.0.cause == Cause::Other
    }

    /// The bytes of the text at fault, for an error from parsing or evaluating an
    /// [`Expr`](crate::Expr). It is empty where something is missing.
    ///
    /// ```
    /// use dice::Expr;
    ///
    /// let text = "2d6 fire";
    /// let span = text.parse::<Expr>().unwrap_err().span().unwrap();
    /// assert_eq!(&text[span], "fire");
    /// ```
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// What ambiguous [dice notation](crate::notation) may have meant: each reading as a whole
    /// expression that parses. The message offers them too.
    ///
    /// It is empty for most other errors, and when the text has a further fault that no rewrite
    /// mends, or dozens of ambiguous spellings.
    ///
    /// ```
    /// use dice::Expr;
    ///
    /// let error = "2d6r1 + 3".parse::<Expr>().unwrap_err();
    /// assert_eq!(error.rewrites(), ["2d6ro1 + 3", "2d6rr1 + 3"]);
    /// ```
    pub fn rewrites(&self) -> &[String] {
        &self.0.rewrites
    }

    /// Shows the message, then the `text` that was parsed, then carets under the
    /// [span](Self::span).
    ///
    /// The text is shown on one line, without control characters, and cut to the part around the
    /// span if it is long. An error with no span in `text` shows its message alone.
    ///
    /// ```
    /// use dice::Expr;
    ///
    /// let text = "d20 + d0";
    /// let error = text.parse::<Expr>().unwrap_err();
    /// assert_eq!(
    ///     error.annotate(text).to_string(),
    ///     "a die needs at least one side, not 0\n  d20 + d0\n        ^^"
    /// );
    /// ```
    pub fn annotate<'a>(&'a self, text: &'a str) -> impl fmt::Display + 'a {
        Annotated {
            message: &self.0.message,
            text,
            span: self.span(),
        }
    }

    /// Points at text, unless the error already does.
    pub(crate) fn at(mut self, span: Range<usize>) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn with_rewrites(mut self, rewrites: Vec<String>) -> Error {
        self.0.rewrites = rewrites;
        self
    }

    /// Puts advice after the message.
    pub(crate) fn advise(mut self, advice: impl fmt::Display) -> Error {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    pub(crate) fn invalid_input(message: impl Into<String>) -> Error {
        Error::new(Cause::InvalidInput, message.into())
    }

    pub(crate) fn no_solution(message: impl Into<String>) -> Error {
        Error::new(Cause::NoSolution, message.into())
    }

    pub(crate) fn overflow(message: impl Into<String>) -> Error {
        Error::new(Cause::Overflow, message.into())
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Error {
        Error::new(Cause::TooLarge, message.into())
    }

    pub(crate) fn cancelled() -> Error {
        Error::new(Cause::Cancelled, "the work was cancelled".into())
    }

    /// Puts what was being computed in front of the message.
    pub(crate) fn context(mut self, subject: impl fmt::Display) -> Error {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    #[cold]
    fn new(cause: Cause, message: String) -> Error {
        Error(Box::new(Details {
            cause,
            message,
            span: None,
            rewrites: Vec::new(),
            from_caller: None,
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.0.cause, self.0.message)
    }
}

impl std::error::Error for Error {
    // The message already repeats a caller's error, so the chain continues behind it.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.from_caller.as_deref()?.source()
    }
}

/// Narrows a computed outcome to an `i64`.
pub(crate) fn checked_outcome(value: i128) -> Result<i64> {
    i64::try_from(value)
        .map_err(|_| Error::overflow(format!("the outcome {value} overflows an i64")))
}

const SHOWN_CHARS: usize = 40;

/// Shows a caller's number or value in a message, however long or unprintable it is.
pub(crate) fn shortened(value: impl fmt::Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(&text),
    }
}

/// Quotes a user's text for a message, shortened and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A number with its noun, for a message.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Replaces whatever would move a terminal's cursor, reorder its line or break XML.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}
