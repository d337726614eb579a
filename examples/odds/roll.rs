//! Parsing the rolls, and giving their variables values.

use std::io::{Write, stderr};

use dice::{Error, Expr};

use crate::common::{Line, Result, quoted};
use crate::request::Request;

pub struct NamedRoll<'a> {
    line: &'a Line,
    /// Its text on one line.
    pub name: String,
    pub expr: Expr,
}

impl NamedRoll<'_> {
    pub fn error(&self, error: &Error) -> Box<dyn std::error::Error> {
        annotated(self.line, error)
    }

    pub fn has(&self, variable: &str) -> bool {
        let variables = self.expr.variables();
        variables
            .iter()
            .any(|own| own.to_lowercase() == variable.to_lowercase())
    }

    /// The roll with a value for `variable`, if it has that.
    pub fn with(&self, variable: &str, value: i64) -> dice::Result<Expr> {
        match self.has(variable) {
            true => self.expr.bind(variable, value),
            false => Ok(self.expr.clone()),
        }
    }
}

/// The rolls, with every variable bound but a swept one. Warnings go to standard error.
pub fn read_all(request: &Request) -> Result<Vec<NamedRoll<'_>>> {
    let mut rolls = Vec::new();
    for line in &request.lines {
        if line.number.is_none() && matches!(line.text.as_str(), "+" | "-" | "*" | "/") {
            return Err(
                "each argument is a roll: quote one that has spaces, as in '2d6 + 3'".into(),
            );
        }
        let expr =
            Expr::parse_with(&line.text, &request.options).map_err(|it| annotated(line, &it))?;
        let place = line
            .number
            .map(|number| format!("line {number}: "))
            .unwrap_or_default();
        for warning in expr.warnings() {
            writeln!(stderr(), "warning: {place}{}", warning.annotate(&line.text))?;
        }
        let words = line
            .text
            .split(|c: char| c.is_whitespace() || c.is_control());
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        rolls.push(NamedRoll { line, name, expr });
    }
    if let Some(name) = request
        .variables()
        .find(|name| !rolls.iter().any(|roll| roll.has(name)))
    {
        return Err(format!(
            "--set names {}, but no roll has that variable",
            quoted(name)
        )
        .into());
    }
    for roll in &mut rolls {
        for (name, value) in &request.values {
            roll.expr = roll
                .with(name, *value)
                .map_err(|error| roll.error(&error))?;
        }
    }
    Ok(rolls)
}

fn annotated(line: &Line, error: &Error) -> Box<dyn std::error::Error> {
    match line.number {
        Some(_) => line.error(error.annotate(&line.text)),
        None => error.annotate(&line.text).to_string().into(),
    }
}
