//! A parsed expression.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::syntax::Program;
use super::{Evaluation, Options, evaluate, parse};
use crate::limits::budget;
use crate::{Distribution, Error, Result};

/// A roll written in [dice notation](crate::notation), such as `4d6kh3 + 2`.
///
/// Two expressions are equal when they do the same things in the same order, whatever their
/// spelling, labels and spare parentheses. One prints in a standard spelling that parses to an
/// equal expression; if that would be past the length limit, it prints as it was written.
///
/// ```
/// use dice::Expr;
///
/// let roll: Expr = "/r 4D6k3+2 # strength".parse()?;
/// assert_eq!(roll.to_string(), "4d6kh3 + 2");
/// assert_eq!(roll, "(4d6kh3) + 2".parse()?);
/// assert_eq!(roll.distribution()?.probability(&20).to_string(), "7/432");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone)]
pub struct Expr {
    program: Program,
    printed: String,
}

impl Expr {
    /// Parses `text` under the length and nesting limits of `options`, where [`str::parse`] uses
    /// the defaults. Takes O(n). See [`Options`] for an example.
    ///
    /// An expression keeps no options, so pass them to [`evaluate`](Self::evaluate) too.
    ///
    /// # Errors
    ///
    /// If the text is malformed or ambiguous, has a die with no sides or a number that overflows an
    /// `i64`, or is past a limit. The error has a [span](Error::span), and may have
    /// [rewrites](Error::rewrites).
    pub fn parse_with(text: &str, options: &Options) -> Result<Expr> {
        let limits = budget::for_text(options.limits);
        let (program, mut printed) = parse::parse(text, limits)?;
        if printed.len() > limits.length {
            printed = text.to_owned();
        }
        Ok(Expr { program, printed })
    }

    /// The odds of each result, with the default [`Options`]. See [`Expr`] for an example.
    ///
    /// # Errors
    ///
    /// As for [`evaluate`](Self::evaluate).
    pub fn distribution(&self) -> Result<Distribution> {
        Ok(self.evaluate(&Options::new())?.into_distribution())
    }

    /// The odds of each result, and the chance that the depth stopped an explosion.
    ///
    /// The whole expression shares one budget of steps and memory. The
    /// [guide](crate::notation#cost) gives the costs, and [`Evaluation`] has an example.
    ///
    /// # Errors
    ///
    /// If the roll has no answer (as in `d1!` or `d6 // 0`), an outcome overflows an `i64`, or the
    /// work is past the limits. The error has a [span](Error::span) in the text that was parsed.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        evaluate::evaluate(&self.program, options)
    }
}

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Expr> {
        Expr::parse_with(text, &Options::new())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.printed)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expr").field(&self.printed).finish()
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.program.ops == other.program.ops
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.program.ops.hash(state);
    }
}
