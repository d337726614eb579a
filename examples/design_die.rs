//! Which die should I build? Finds the faces that win most often (Lanqiao Cup, "dice puzzle").

mod common;

use std::io::Write;
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str::FromStr;

use common::{Line, Result, contest, flag_error, quoted};
use dice::design::{Constraints, Objective, Ties, optimize_faces};
use dice::report::percent;
use dice::{Die, Distribution, Expr};
use lexopt::prelude::*;

const USAGE: &str = "\
usage: design_die [FLAGS]

Prints the faces of the die with the best chance of rolling higher than all its opponents, and
the first in ascending order among equals. Each flag replaces one part of the contest's puzzle.

  --faces N          the number of faces (6)
  --range LOW..HIGH  the numbers that a face may show, both ends included (0..8)
  --sum SUM          what the faces add up to: a number, LOW..HIGH or any (24)
  --opponent DIE     a list of faces, or dice notation such as 2d6; give it once for each
                     opponent (0,0,0,8,8,8 and 1,1,4,5,6,7); a die explodes at most 9 times
  --ties RULE        void: nobody wins if any two dice match (the default)
                     lose: the die must be strictly highest
                     half: a tie for highest is half a win
  --explain          print the chance too

example: design_die --range 1..12 --sum 42 --opponent 2d6 --explain";

const CONTEST_OPPONENTS: [&str; 2] = ["0,0,0,8,8,8", "1,1,4,5,6,7"];

fn main() -> ExitCode {
    common::run(design)
}

fn design(out: &mut dyn Write) -> Result {
    let (mut faces, mut values, mut sums) = (6, 0..=8, Some(24..=24));
    let (mut opponents, mut ties, mut explain) = (Vec::new(), Ties::VoidRound, false);
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("faces") => faces = value(&mut parser, "--faces", number)?,
            Long("range") => values = value(&mut parser, "--range", range)?,
            Long("sum") => sums = value(&mut parser, "--sum", sum)?,
            Long("opponent") => opponents.push(value(&mut parser, "--opponent", opponent)?),
            Long("ties") => ties = value(&mut parser, "--ties", tie_rule)?,
            Long("explain") => explain = true,
            Long("help") | Short('h') => return Ok(writeln!(out, "{USAGE}")?),
            _ => return Err(format!("{}\n\n{USAGE}", flag_error(&argument.unexpected())).into()),
        }
    }
    if opponents.is_empty() {
        opponents = Result::from_iter(CONTEST_OPPONENTS.map(opponent))?;
    }
    let mut constraints = Constraints::new(faces, values);
    if let Some(sums) = sums {
        constraints = constraints.sum_within(sums);
    }

    let best = optimize_faces(&constraints, &Objective::win_against(opponents, ties))?;
    let (die, chance) = (best.die(), best.value());
    match explain {
        true => writeln!(
            out,
            "{die} wins with a chance of {chance} ({})",
            percent(chance)
        )?,
        false => writeln!(out, "{die}")?,
    }
    Ok(())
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

fn opponent(text: &str) -> Result<Distribution> {
    if text.contains('d') {
        return Ok(text.parse::<Expr>()?.distribution()?);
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
