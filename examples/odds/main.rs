//! What are the odds? Compares rolls written in dice notation, as a table, CSV or a chart.

#[path = "../common/mod.rs"]
mod common;
mod request;
mod roll;
mod sweep;

use std::io::{Write, stderr};
use std::process::ExitCode;

use common::Result;
use dice::notation::Evaluation;
use dice::report::{Report, View};
use request::{Format, Request, USAGE, read_request};
use roll::NamedRoll;

fn main() -> ExitCode {
    common::run(|out| {
        let Some(request) = read_request()? else {
            return Ok(writeln!(out, "{USAGE}")?);
        };
        let rolls = roll::read_all(&request)?;
        let mut stderr = stderr();
        for roll in rolls.iter().filter(|_| request.explain) {
            // Words would spoil a file.
            let out = if request.format.is_some() {
                &mut stderr
            } else {
                &mut *out
            };
            writeln!(out, "{}\n", roll.expr.explain())?;
        }
        let cutoffs = match &request.swept {
            Some(swept) => sweep::write(&rolls, swept, &request, out)?,
            None => compare(&rolls, &request, out)?,
        };
        let out = if request.format.is_some() {
            &mut stderr
        } else {
            out
        };
        for (roll, chance) in rolls.iter().zip(cutoffs).filter(|it| it.1 > 0.into()) {
            let most = if request.swept.is_some() {
                "up to "
            } else {
                ""
            };
            let (name, chance) = (&roll.name, dice::report::percent(&chance));
            writeln!(
                out,
                "{name}: the depth stops an explosion in {most}{chance} of rolls; --depth raises it"
            )?;
        }
        Ok(())
    })
}

/// Writes the odds of each roll, and gives the chance that the depth stopped it.
fn compare(
    rolls: &[NamedRoll],
    request: &Request,
    out: &mut dyn Write,
) -> Result<Vec<dice::Fraction>> {
    let evaluate = |roll: &NamedRoll| {
        roll.expr
            .evaluate(&request.options)
            .map_err(|it| roll.error(&it))
    };
    let odds = rolls.iter().map(evaluate).collect::<Result<Vec<_>>>()?;
    let view = request.view.map_or(View::Exactly, |chosen| chosen.1);
    let mut report = Report::new().view(view).fractions(request.exact);
    for (roll, odds) in rolls.iter().zip(&odds) {
        report = report.with(&roll.name, odds.distribution());
    }
    match request.format {
        Some((_, Format::Csv)) => write!(out, "{}", report.csv())?,
        Some((_, Format::Svg)) => write!(out, "{}", report.svg())?,
        None => {
            writeln!(out, "{}", report.table())?;
            for (roll, odds) in rolls.iter().zip(&odds) {
                writeln!(out, "{}: {}", roll.name, summary(odds, request.exact))?;
            }
        }
    }
    Ok(odds
        .iter()
        .map(|odds| odds.cutoff_chance().clone())
        .collect())
}

fn summary(odds: &Evaluation, exact: bool) -> String {
    let (mean, deviation) = (
        odds.distribution().mean(),
        odds.distribution().standard_deviation(),
    );
    let fraction = if exact {
        format!(" ({mean})")
    } else {
        String::new()
    };
    format!("mean {mean:.2}{fraction}, standard deviation {deviation:.2}")
}
