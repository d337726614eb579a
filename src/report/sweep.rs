//! Chances or means against a number that varies.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use super::csv::field;
use super::number::decimal;
use super::table::{append, right_aligned};
use super::text::{one_line, shortened};
use super::{Printed, chart, percent};
use crate::Fraction;
use crate::limits::{budget, cost, prices};
use crate::num::width_of;

const MOST_NAME_COLUMNS: usize = 48;

/// Chances or means against a whole number that varies, such as a difficulty or a level.
///
/// Like a [`Report`](super::Report), it prints as a table, as CSV or as a chart. Each takes time
/// in proportion to the number of points.
///
/// ```
/// use dice::d;
/// use dice::report::Sweep;
///
/// let chances = (19..=21).map(|dc| (dc, d(20).at_least(&dc)));
/// let sweep = Sweep::new("dc").with_chances("d20", chances);
/// assert_eq!(sweep.table().to_string(), "\
/// dc     d20
/// 19  10.00%
/// 20   5.00%
/// 21      0%
/// ");
/// assert!(sweep.csv().to_string().starts_with("name,dc,numerator,denominator,decimal\nd20,19,1,10,0.1\n"));
///
/// let means = (1..=3).map(|level| (level, (d(6) * level).mean()));
/// let sweep = Sweep::new("level").with_means("damage", means).fractions(true);
/// assert!(sweep.table().to_string().ends_with("3        10.50  21/2\n"));
/// assert!(sweep.svg().to_string().starts_with("<svg"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    pub(super) variable: String,
    pub(super) lines: Vec<Line>,
    fractions: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) name: String,
    pub(super) points: BTreeMap<i64, Fraction>,
    pub(super) is_chance: bool,
}

impl Sweep {
    /// A sweep of the number called `variable`, with no series yet. See [`Sweep`] for an example.
    pub fn new(variable: impl Display) -> Sweep {
        Sweep {
            variable: variable.to_string(),
            lines: Vec::new(),
            fractions: false,
        }
    }

    /// Adds a series that shows as percentages. Of points at one number, the last counts. See
    /// [`Sweep`] for an example.
    pub fn with_chances(
        self,
        name: impl Display,
        points: impl IntoIterator<Item = (i64, Fraction)>,
    ) -> Sweep {
        self.with(name.to_string(), points.into_iter().collect(), true)
    }

    /// Adds a series that shows as plain numbers. Of points at one number, the last counts. See
    /// [`Sweep`] for an example.
    pub fn with_means(
        self,
        name: impl Display,
        points: impl IntoIterator<Item = (i64, Fraction)>,
    ) -> Sweep {
        self.with(name.to_string(), points.into_iter().collect(), false)
    }

    /// Sets whether the table has exact fractions too. See [`Sweep`] for an example.
    pub fn fractions(self, shown: bool) -> Sweep {
        Sweep {
            fractions: shown,
            ..self
        }
    }

    /// A row for each number and a column for each series. See [`Sweep`] for an example.
    pub fn table(&self) -> impl Display + use<> {
        Printed(self.clone(), write_table)
    }

    /// A line of CSV for every point, under the rules of [`Report::csv`](super::Report::csv). See
    /// [`Sweep`] for an example.
    pub fn csv(&self) -> impl Display + use<> {
        Printed(self.clone(), write_csv)
    }

    /// A chart in SVG, with a line for each series. Its axis is in percent if all are chances. See
    /// [`Sweep`] for an example.
    pub fn svg(&self) -> impl Display + use<> {
        Printed(self.clone(), chart::sweep::write)
    }

    fn with(mut self, name: String, points: BTreeMap<i64, Fraction>, is_chance: bool) -> Sweep {
        let widths = points.values().map(|value| width_of(value.parts().1));
        widths.for_each(|width| budget::charge(cost!(4, prices::FRACTION) + prices::gcd(width)));
        self.lines.push(Line {
            name,
            points,
            is_chance,
        });
        self
    }

    /// Every number that has a point, ascending.
    pub(super) fn numbers(&self) -> BTreeSet<i64> {
        self.lines
            .iter()
            .flat_map(|line| line.points.keys().copied())
            .collect()
    }
}

fn write_table(sweep: &Sweep, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let numbers = sweep.numbers();
    let column = |heading: String, cell: &dyn Fn(&i64) -> String| {
        right_aligned([heading].into_iter().chain(numbers.iter().map(cell)))
    };
    let heading = |name: &str| shortened(&one_line(name), MOST_NAME_COLUMNS);
    let mut rows = column(heading(&sweep.variable), &i64::to_string);
    for line in &sweep.lines {
        let cells = |heading, text: &dyn Fn(&Fraction) -> String| {
            column(heading, &|number| {
                line.points.get(number).map(text).unwrap_or_default()
            })
        };
        let figures = match line.is_chance {
            true => cells(heading(&line.name), &percent),
            false => cells(heading(&format!("mean {}", line.name)), &|mean| {
                format!("{mean:.2}")
            }),
        };
        append(&mut rows, "  ", figures);
        if sweep.fractions {
            append(&mut rows, "  ", cells(String::new(), &Fraction::to_string));
        }
    }
    rows.iter()
        .try_for_each(|row| writeln!(out, "{}", row.trim_end()))
}

fn write_csv(sweep: &Sweep, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(
        out,
        "name,{},numerator,denominator,decimal",
        field(&sweep.variable)
    )?;
    for line in &sweep.lines {
        let name = field(&line.name);
        for (number, value) in &line.points {
            let (numer, denom) = value.parts();
            let rounded = match (Fraction::from(0)..=Fraction::from(1)).contains(value) {
                true => decimal(value),
                false => value.to_f64().to_string(),
            };
            writeln!(out, "{name},{number},{numer},{denom},{rounded}")?;
        }
    }
    Ok(())
}
