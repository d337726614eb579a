//! A parsed expression.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::parse::{self, Context, Parsed};
use super::syntax::{Name, Op};
use super::{Dialect, Evaluation, Options, Warning, evaluate, explain, neutral};
use crate::error::quoted;
use crate::limits::budget;
use crate::{Distribution, Error, Limits, Result};

/// For text that has already met its limits, or that this crate wrote.
const ANY_TEXT: Limits = Limits::new().length(usize::MAX).nesting(u32::MAX);

/// A roll written in [dice notation](crate::notation), such as `4d6kh3 + 2`.
///
/// Two expressions are equal when they do the same things in the same order, whatever their
/// spelling, labels and spare parentheses. One prints in a standard spelling of the
/// [`Dialect`] that it was read in, which parses there to an equal expression; if that would be
/// past the length limit, it prints as it was written.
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
pub struct Expr(Arc<Reading>);

/// A text, and what was made of it.
pub(super) struct Reading {
    text: String,
    dialect: Dialect,
    bindings: Vec<(Name, i64)>,
    prints_as_written: bool,
    pub(super) parsed: Parsed,
}

impl Expr {
    /// Parses `text` in the dialect of `options`, and under its length and nesting limits, where
    /// [`str::parse`] uses the defaults. Takes O(n). See [`Options`] for an example.
    ///
    /// An expression keeps only the dialect, so pass the options to [`evaluate`](Self::evaluate) too.
    ///
    /// # Errors
    ///
    /// If the text is malformed or ambiguous, has a die with no sides or a number that overflows an
    /// `i64`, or is past a limit. The error has a [span](Error::span), and may have
    /// [rewrites](Error::rewrites).
    pub fn parse_with(text: &str, options: &Options) -> Result<Expr> {
        let limits = budget::for_text(options.limits);
        Expr::read(text, options.dialect, Vec::new(), limits)
    }

    fn read(
        text: &str,
        dialect: Dialect,
        bindings: Vec<(Name, i64)>,
        limits: Limits,
    ) -> Result<Expr> {
        let context = Context {
            dialect,
            limits,
            bindings: &bindings,
        };
        let parsed = parse::parse(text, context)?;
        Ok(Expr(Arc::new(Reading {
            text: text.to_owned(),
            dialect,
            bindings,
            prints_as_written: parsed.program.printed.len() > limits.length,
            parsed,
        })))
    }

    /// The dialect that it was read in, and prints in. See [`to_neutral`](Self::to_neutral) for an
    /// example.
    pub fn dialect(&self) -> Dialect {
        self.0.dialect
    }

    /// The first few spellings that may not mean what their author meant. See [`Warning`] for an
    /// example.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.parsed.warnings
    }

    /// The names of the variables that have no value, each once and without its `@`. Takes O(n).
    /// See [`bind`](Self::bind) for an example.
    pub fn variables(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let names = self.names().filter(|&name| seen.insert(name));
        names.map(|name| &*name.0).collect()
    }

    /// The same expression with `value` in place of the variable `@name`. Takes O(n).
    ///
    /// Letter case does not matter in a name, and the `@` may be left out.
    ///
    /// # Errors
    ///
    /// If the name is not one of its [`variables`](Self::variables), or the dialect refuses the
    /// roll with that number in it.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Expr;
    ///
    /// let check: Expr = "d20 + @str >= @dc".parse()?;
    /// assert_eq!(check.variables(), ["str", "dc"]);
    /// assert!(check.distribution().unwrap_err().to_string().contains("@str"));
    ///
    /// let bound = check.bind("str", 3)?.bind("dc", 15)?;
    /// assert_eq!(bound.to_string(), "d20 + 3 >= 15");
    /// assert_eq!(bound.distribution()?.mean().to_string(), "9/20");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn bind(&self, name: &str, value: i64) -> Result<Expr> {
        let name = Name(name.strip_prefix('@').unwrap_or(name).into());
        if !self.names().any(|own| *own == name) {
            let name = quoted(&format!("@{}", name.0));
            return Err(Error::invalid_input(format!(
                "the roll has no unbound variable {name}"
            )));
        }
        let bindings = [&self.0.bindings[..], &[(name, value)]].concat();
        Expr::read(&self.0.text, self.0.dialect, bindings, ANY_TEXT)
    }

    fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.parsed.program.ops.iter().filter_map(|op| match op {
            Op::Variable(name) => Some(name),
            _ => None,
        })
    }

    /// A roll with the same odds, in the neutral notation. Takes O(n) for each level of brackets.
    ///
    /// # Errors
    ///
    /// If the neutral notation has no spelling for some part, such as a remainder or a keep by
    /// face. The error names that part, and has its [span](Error::span).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Expr;
    /// use dice::notation::{Dialect, Options};
    ///
    /// let roll20 = Options::new().dialect(Dialect::Roll20);
    /// let roll = Expr::parse_with("/r {3d20+5}>21", &roll20)?;
    /// assert_eq!(roll.to_string(), "{3d20 + 5}>21");
    /// assert_eq!(roll.to_neutral()?.to_string(), "3d20cs>=16");
    /// assert_eq!(roll.to_neutral()?.dialect(), Dialect::Neutral);
    /// assert!(Expr::parse_with("d6 % 2", &roll20)?.to_neutral().is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn to_neutral(&self) -> Result<Expr> {
        if self.0.dialect == Dialect::Neutral {
            return Ok(self.clone());
        }
        let text = neutral::translate(&self.0.parsed, &self.0.text)?;
        Expr::read(&text, Dialect::Neutral, Vec::new(), ANY_TEXT)
    }

    /// Says in words how the text was read, with a line for each step. The wording may change
    /// between releases. Takes O(n).
    ///
    /// ```
    /// use dice::Expr;
    ///
    /// assert_eq!("4d6k3 + 2".parse::<Expr>()?.explain(), "\
    /// In the neutral dialect, 4d6kh3 + 2 means:
    ///   1. Roll 4 dice with faces 1 to 6; keep the highest 3; add them up.
    ///   2. Add step 1 and 2.");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn explain(&self) -> String {
        explain::explain(&self.0.parsed, &self.0.text, self.0.dialect)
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
    /// If the roll has no answer (as in `d1!` or `d6 // 0`), a variable has no value, an outcome
    /// overflows an `i64`, or the work is past the limits. The error has a [span](Error::span) in
    /// the text that was parsed.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        let evaluation = evaluate::evaluate(&self.0.parsed.program, options);
        evaluation.map_err(|error| self.with_dialects_that_answer(error, options))
    }

    /// `d2rr1rr2` never stops in the neutral notation, and does in Foundry.
    fn with_dialects_that_answer(&self, error: Error, options: &Options) -> Error {
        const MOST_STEPS: u64 = 1_000_000;
        let Reading {
            text,
            dialect,
            bindings,
            parsed,
            ..
        } = &*self.0;
        if !error.is_no_solution() || *dialect != Dialect::Neutral {
            return error;
        }
        let context = Context {
            dialect: *dialect,
            limits: ANY_TEXT,
            bindings,
        };
        let brief = options
            .clone()
            .limits(options.limits.unwrap_or_default().steps(MOST_STEPS));
        let answering = parse::accepted_by(text, context).filter(|(_, other)| {
            other.program.ops != parsed.program.ops
                && evaluate::evaluate(&other.program, &brief).is_ok()
        });
        let names: Vec<_> = answering.map(|(dialect, _)| dialect.to_string()).collect();
        match names[..] {
            [] => error,
            _ => error.advise(format_args!(
                "it has another meaning in {}",
                parse::listed(&names, "and")
            )),
        }
    }

    /// Rolls the dice, with the default [`Options`]. See [`Roll`](super::Roll) for an example.
    ///
    /// # Errors
    ///
    /// As for [`roll_with`](Self::roll_with).
    #[cfg(feature = "rand")]
    pub fn roll(&self, rng: &mut (impl rand::Rng + ?Sized)) -> Result<super::Roll> {
        self.roll_with(&Options::new(), rng)
    }

    /// Rolls the dice, with exactly the odds that [`evaluate`](Self::evaluate) gives for these
    /// options. It works out no odds, and takes time in proportion to the number of dice rolled.
    ///
    /// The same stream of random numbers gives the same roll on every platform and in every
    /// release. The [guide](crate::notation#rolling) has an example.
    ///
    /// # Errors
    ///
    /// If a variable has no value, the rolling could never stop, or the dice are past the limits.
    /// Also if this roll, though perhaps not every one, divides by 0, overflows an `i64` or asks
    /// for an impossible number of dice or sides. The error has a [span](Error::span).
    #[cfg(feature = "rand")]
    pub fn roll_with(
        &self,
        options: &Options,
        rng: &mut (impl rand::Rng + ?Sized),
    ) -> Result<super::Roll> {
        super::roll::roll(&self.0, options, rng)
    }

    fn printed(&self) -> &str {
        match self.0.prints_as_written {
            true => &self.0.text,
            false => &self.0.parsed.program.printed,
        }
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
        f.pad(self.printed())
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expr").field(&self.printed()).finish()
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.0.parsed.program.ops == other.0.parsed.program.ops
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.parsed.program.ops.hash(state);
    }
}
