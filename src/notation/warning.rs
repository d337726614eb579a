//! Doubts about a roll that has an answer.

use std::fmt;
use std::ops::Range;

use crate::error::Annotated;

/// A spelling that is valid, but may not mean what its author meant. It displays as its message.
///
/// ```
/// use dice::Expr;
///
/// let text = "3d6!!>=8";
/// let roll: Expr = text.parse()?;
/// let warning = &roll.warnings()[0];
/// assert!(warning.to_string().starts_with("no face meets this condition"));
/// assert_eq!(&text[warning.span()], "!!>=8");
/// assert_eq!(warning.rewrites(), ["3d6!!cs>=8", "(3d6!!)>=8"]);
/// assert!(warning.annotate(text).to_string().ends_with("^^^^^"));
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    pub(super) message: String,
    pub(super) span: Range<usize>,
    pub(super) rewrites: Vec<String>,
}

impl Warning {
    /// The bytes of the text in doubt. See [`Warning`] for an example.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What the author may have meant, each as a whole expression that parses in the same
    /// dialect. The message offers them too. See [`Warning`] for an example.
    pub fn rewrites(&self) -> &[String] {
        &self.rewrites
    }

    /// Shows the message, the `text` that was parsed and carets, as
    /// [`Error::annotate`](crate::Error::annotate) does. See [`Warning`] for an example.
    pub fn annotate<'a>(&'a self, text: &'a str) -> impl fmt::Display + 'a {
        Annotated {
            message: &self.message,
            text,
            span: Some(self.span()),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
