//! The chance or mean of each roll, against one of its variables.

use std::io::Write;

use dice::report::Sweep;
use dice::{Fraction, Limits};

use crate::common::Result;
use crate::request::{Format, Request, Swept};
use crate::roll::NamedRoll;

/// For all the values of one roll together: about ten seconds.
const SWEEP_LIMITS: Limits = Limits::new().steps(10_000_000_000);

/// Writes the sweep, and gives for each roll the highest chance that the depth stopped it.
pub fn write(
    rolls: &[NamedRoll],
    (variable, values): &Swept,
    request: &Request,
    out: &mut dyn Write,
) -> Result<Vec<Fraction>> {
    let options = request.options.clone().limits(Limits::new());
    let (mut sweep, mut cutoffs) = (Sweep::new(variable).fractions(request.exact), Vec::new());
    for roll in rolls {
        let (mut is_test, mut cutoff) = (true, Fraction::from(0));
        let mean = |value| {
            let odds = roll
                .with(variable, value)
                .and_then(|expr| expr.evaluate(&options));
            let odds =
                odds.map_err(|error| format!("with {variable} = {value}: {}", roll.error(&error)))?;
            is_test &= odds
                .distribution()
                .outcomes()
                .all(|outcome| matches!(outcome, 0 | 1));
            cutoff = odds.cutoff_chance().max(&cutoff).clone();
            Ok((value, odds.distribution().mean()))
        };
        let means = SWEEP_LIMITS.run(|| values.clone().map(mean).collect::<Result<Vec<_>>>())?;
        sweep = match is_test {
            true => sweep.with_chances(&roll.name, means),
            false => sweep.with_means(&roll.name, means),
        };
        cutoffs.push(cutoff);
    }
    match request.format {
        Some((_, Format::Csv)) => write!(out, "{}", sweep.csv())?,
        Some((_, Format::Svg)) => write!(out, "{}", sweep.svg())?,
        None => write!(out, "{}", sweep.table())?,
    }
    Ok(cutoffs)
}
