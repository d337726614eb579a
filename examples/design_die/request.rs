//! The command line.

use std::io::{Write, stderr};
use std::ops::RangeInclusive;
use std::str::FromStr;

use dice::design::{Constraints, Ties};
use dice::{Die, Distribution, Expr};
use lexopt::prelude::*;

use crate::USAGE;
use crate::common::{Line, Result, contest, flag_error, quoted};

const CONTEST_OPPONENTS: [&str; 2] = ["0,0,0,8,8,8", "1,1,4,5,6,7"];

#[derive(Default)]
pub struct Request {
    faces: Option<Vec<u32>>,
    dice: Option<usize>,
    values: Option<RangeInclusive<i64>>,
    sums: Option<Option<RangeInclusive<i64>>>,
    pub opponents: Vec<Distribution>,
    pub ties: Option<Ties>,
    pub target: Option<Distribution>,
    pub worst: bool,
    pub equilibrium: bool,
    pub closest: bool,
    pub explain: bool,
}

impl Request {
    /// `None` for `--help`.
    pub fn read() -> Result<Option<Request>> {
        let (mut it, mut parser) = (Request::default(), lexopt::Parser::from_env());
        while let Some(argument) = parser.next()? {
            match argument {
                Long("faces") => it.faces = Some(value(&mut parser, "--faces", numbers)?),
                Long("dice") => it.dice = Some(value(&mut parser, "--dice", number)?),
                Long("range") => it.values = Some(value(&mut parser, "--range", range)?),
                Long("sum") => it.sums = Some(value(&mut parser, "--sum", sum)?),
                Long("opponent") => it.opponents.push(value(&mut parser, "--opponent", roll)?),
                Long("ties") => it.ties = Some(value(&mut parser, "--ties", tie_rule)?),
                Long("target") => it.target = Some(value(&mut parser, "--target", roll)?),
                Long("worst") => it.worst = true,
                Long("equilibrium") => it.equilibrium = true,
                Long("closest") => it.closest = true,
                Long("explain") => it.explain = true,
                Long("help") | Short('h') => return Ok(None),
                _ => {
                    return Err(format!("{}\n\n{USAGE}", flag_error(&argument.unexpected())).into());
                }
            }
        }
        if let Some(clash) = it.clash() {
            return Err(clash.into());
        }
        if it.opponents.is_empty() {
            it.opponents = Result::from_iter(CONTEST_OPPONENTS.map(roll))?;
        }
        Ok(Some(it))
    }

    fn clash(&self) -> Option<&'static str> {
        let (is_sum, sizes) = (
            self.target.is_some(),
            self.faces.as_ref().map_or(1, Vec::len),
        );
        let has_contest = self.worst || self.ties.is_some() || !self.opponents.is_empty();
        if is_sum && self.equilibrium {
            Some("give --target or --equilibrium, not both")
        } else if has_contest && (is_sum || self.equilibrium) {
            Some("--target and --equilibrium take no --opponent, --ties or --worst")
        } else if !is_sum && (self.closest || self.dice.is_some() || sizes > 1) {
            Some("--closest, --dice and a list of --faces need --target")
        } else {
            (sizes > 1 && self.dice.is_some_and(|dice| dice != sizes))
                .then_some("--dice differs from the length of the list of --faces")
        }
    }

    /// The constraints of each die that is asked for.
    pub fn dice(&self) -> impl Iterator<Item = Constraints> {
        let faces = self.faces.as_deref().unwrap_or(&[6]);
        let (count, values, sums) = match &self.target {
            Some(roll) => (
                faces.len().max(2),
                *roll.lowest().min(&0)..=*roll.highest().max(&0),
                None,
            ),
            None => (1, 0..=8, Some(24..=24)),
        };
        let (values, sums) = (
            self.values.clone().unwrap_or(values),
            self.sums.clone().unwrap_or(sums),
        );
        faces
            .iter()
            .cycle()
            .take(self.dice.unwrap_or(count))
            .map(move |&faces| {
                let die = Constraints::new(faces, values.clone());
                sums.iter().cloned().fold(die, Constraints::sum_within)
            })
    }
}

/// Reads a flag's value. An error names the flag.
fn value<T>(parser: &mut lexopt::Parser, flag: &str, read: fn(&str) -> Result<T>) -> Result<T> {
    let text = parser.value()?.string()?;
    read(&text.trim().to_lowercase()).map_err(|error| format!("{flag}: {error}").into())
}

fn number<T: FromStr<Err: std::fmt::Display>>(text: &str) -> Result<T> {
    let number = text.trim().parse();
    number.map_err(|error| format!("cannot read {} as a number: {error}", quoted(text)).into())
}

fn numbers(text: &str) -> Result<Vec<u32>> {
    text.split(',').map(number).collect()
}

fn range(text: &str) -> Result<RangeInclusive<i64>> {
    let ends = text.split_once("..=").or(text.split_once(".."));
    let (low, high) = ends.ok_or(format!("expected LOW..HIGH, but found {}", quoted(text)))?;
    Ok(number(low)?..=number(high)?)
}

fn sum(text: &str) -> Result<Option<RangeInclusive<i64>>> {
    match text {
        "any" => Ok(None),
        _ if text.contains("..") => range(text).map(Some),
        _ => number(text).map(|total| Some(total..=total)),
    }
}

fn roll(text: &str) -> Result<Distribution> {
    if text.contains('d') {
        let expr: Expr = text.parse()?;
        for warning in expr.warnings() {
            writeln!(stderr(), "warning: {}", warning.annotate(text))?;
        }
        return Ok(expr.distribution()?);
    }
    let (number, text) = (None, text.into());
    Ok(Die::from_faces(contest::numbers(&Line { number, text })?)?.into())
}

fn tie_rule(text: &str) -> Result<Ties> {
    match text {
        "void" => Ok(Ties::VoidRound),
        "lose" => Ok(Ties::Lose),
        "half" => Ok(Ties::Half),
        _ => Err(format!("expected void, lose or half, but found {}", quoted(text)).into()),
    }
}
