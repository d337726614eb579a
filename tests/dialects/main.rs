//! The named dialects, and what came with them: variables, warnings and the roller.

#[path = "../common/mod.rs"]
mod common;

mod corners;
mod enumeration;
mod reading;
mod refusals;
#[cfg(feature = "rand")]
mod roller;
mod variables;

use dice::notation::{Dialect, Options};
use dice::{Distribution, Error, Expr, Result};

fn parse_in(dialect: Dialect, text: &str) -> Result<Expr> {
    Expr::parse_with(text, &Options::new().dialect(dialect))
}

#[track_caller]
fn expr(dialect: Dialect, text: &str) -> Expr {
    parse_in(dialect, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn odds(dialect: Dialect, text: &str) -> Distribution {
    let odds = expr(dialect, text).distribution();
    odds.unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn refusal(dialect: Dialect, text: &str) -> Error {
    let odds = parse_in(dialect, text).and_then(|expr| expr.distribution());
    odds.expect_err(text)
}
