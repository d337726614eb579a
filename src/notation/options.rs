//! The caller's choices.

use super::Dialect;
use crate::Limits;

/// The dialect of an [`Expr`](crate::Expr), how far its dice explode, and how large it may be.
///
/// ```
/// use dice::notation::Options;
/// use dice::{Expr, Limits};
///
/// let options = Options::new().depth(2).limits(Limits::new().length(200).steps(50_000_000));
/// let odds = Expr::parse_with("d6!", &options)?.evaluate(&options)?;
/// assert_eq!(odds.distribution().highest(), &18);
/// assert!(Expr::parse_with("100d6", &options)?.evaluate(&options).is_ok());
/// assert!(Expr::parse_with("d20000 * d20000", &options)?.evaluate(&options).is_err());
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Options {
    pub(super) dialect: Dialect,
    pub(super) depth: u32,
    pub(super) limits: Option<Limits>,
}

impl Options {
    /// The neutral dialect, a depth of 9 and the default [`Limits`]. See [`Options`] for an
    /// example.
    pub const fn new() -> Options {
        Options {
            dialect: Dialect::Neutral,
            depth: 9,
            limits: None,
        }
    }

    /// Sets the dialect for parsing. An expression keeps the dialect that it was read in. See
    /// [`Dialect`] for an example.
    pub const fn dialect(self, dialect: Dialect) -> Options {
        Options { dialect, ..self }
    }

    /// Sets the most extra rolls that explosions give each original die. The last one counts at
    /// face value. See [`Options`] for an example.
    pub const fn depth(self, depth: u32) -> Options {
        Options { depth, ..self }
    }

    /// Sets the limits: length and nesting for parsing, steps and memory for evaluating and
    /// rolling. See [`Options`] for an example.
    pub const fn limits(self, limits: Limits) -> Options {
        Options {
            limits: Some(limits),
            ..self
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}
