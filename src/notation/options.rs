//! The caller's choices.

use crate::Limits;

/// How far dice explode, and how large an [`Expr`](crate::Expr) may be.
///
/// ```
/// use dice::notation::Options;
/// use dice::{Expr, Limits};
///
/// let options = Options::new().depth(2).limits(Limits::new().length(200).steps(50_000_000));
/// let odds = Expr::parse_with("d6!", &options)?.evaluate(&options)?;
/// assert_eq!(odds.distribution().highest(), &18);
/// assert!(Expr::parse_with("100d6", &options)?.evaluate(&options).is_ok());
/// assert!(Expr::parse_with("d2000 * d2000", &options)?.evaluate(&options).is_err());
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Options {
    pub(super) depth: u32,
    pub(super) limits: Option<Limits>,
}

impl Options {
    /// A depth of 9 and the default [`Limits`]. See [`Options`] for an example.
    pub const fn new() -> Options {
        Options {
            depth: 9,
            limits: None,
        }
    }

    /// Sets the most extra rolls that explosions give each original die. The last one counts at
    /// face value. See [`Options`] for an example.
    pub const fn depth(self, depth: u32) -> Options {
        Options { depth, ..self }
    }

    /// Sets the limits: length and nesting for parsing, steps and memory for evaluating. See
    /// [`Options`] for an example.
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
