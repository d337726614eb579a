//! Tables, CSV and charts of one distribution or several side by side.
//!
//! A [`Report`] names the distributions and says what to show of them. It then prints as a
//! [`table`](Report::table), as [`csv`](Report::csv) or as an [`svg`](Report::svg) chart.
//! A [`TwoWay`] does the same for two results of one roll, such as the totals of symbol dice, and
//! a [`Sweep`] for a chance or mean against a number that varies.

mod chart;
mod csv;
mod number;
mod rows;
mod sweep;
mod table;
mod text;
mod two_way;

use std::fmt::{self, Debug, Display};

use crate::Distribution;
use crate::limits::{budget, cost, prices};

pub use number::percent;
pub use sweep::Sweep;
pub use two_way::TwoWay;

/// Which chance a [`Report`] gives for each outcome. That type has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The chance of that outcome.
    #[default]
    Exactly,
    /// The chance of that outcome or a higher one.
    AtLeast,
    /// The chance of that outcome or a lower one.
    AtMost,
}

/// Named distributions, to be shown side by side.
///
/// Each output takes O(n log n) for n outcomes in all, and is written as it is formatted. The
/// layout of tables and charts may improve in later releases; the columns of the CSV are fixed.
///
/// ```
/// use dice::d;
/// use dice::report::{Report, View};
///
/// let report = Report::new().with("d4", d(4)).with("2d2", d(2) + d(2)).view(View::AtLeast);
/// assert_eq!(
///     report.fractions(true).table().to_string(),
///     "\
/// at least      d4                               2d2
///        1    100%    1  ██████████████████     100%    1  ██████████████████
///        2  75.00%  3/4  █████████████▌         100%    1  ██████████████████
///        3  50.00%  1/2  █████████            75.00%  3/4  █████████████▌
///        4  25.00%  1/4  ████▌                25.00%  1/4  ████▌
/// "
/// );
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Report<T = i64> {
    series: Vec<Series<T>>,
    view: View,
    fractions: bool,
    max_rows: usize,
    chart_width: u32,
}

#[derive(Clone, Debug)]
struct Series<T> {
    name: String,
    distribution: Distribution<T>,
}

impl<T> Series<T> {
    fn charge(&self, chances: usize) {
        budget::charge(cost!(self.name.len(), prices::ITEM));
        charge(&self.distribution, chances);
    }
}

/// Counts a pass over the outcomes, and the printing of some `chances`.
fn charge<T>(distribution: &Distribution<T>, chances: usize) {
    let (len, width) = (distribution.support().len(), distribution.table().width());
    budget::charge(cost!(len, prices::FRACTION + cost!(width, 4)));
    budget::charge(cost!(chances, 4 * prices::FRACTION + prices::gcd(width)));
}

impl<T: Ord + Clone + Display> Report<T> {
    /// A report with no distributions yet. See [`Report`] for an example.
    pub fn new() -> Self {
        Report {
            series: Vec::new(),
            view: View::Exactly,
            fractions: false,
            max_rows: 100,
            chart_width: chart::DEFAULT_WIDTH,
        }
    }

    /// Adds a distribution under a name. See [`Report`] for an example.
    pub fn with(mut self, name: impl Display, distribution: impl Into<Distribution<T>>) -> Self {
        let (name, distribution) = (name.to_string(), distribution.into());
        self.series.push(Series { name, distribution });
        self
    }

    /// Sets which chance to give: [`View::Exactly`] by default. See [`Report`] for an example.
    pub fn view(self, view: View) -> Self {
        Report { view, ..self }
    }

    /// Sets whether a table has exact fractions beside its percentages. See [`Report`] for an example.
    pub fn fractions(self, shown: bool) -> Self {
        Report {
            fractions: shown,
            ..self
        }
    }

    /// Sets the most rows in a table: 100 by default, and never fewer than 3.
    ///
    /// Past that, the unlikely outcomes at each end share a row, the others are grouped evenly,
    /// and a note under the table says so.
    ///
    /// ```
    /// use dice::{d, report::Report};
    ///
    /// let die = d(1000);
    /// let table = Report::new().with("d1000", &die).max_rows(4).table().to_string();
    /// assert!(table.contains("251 to 500  25.00%"));
    /// assert!(table.ends_with("1000 outcomes in 4 rows: a row adds up 250 of them.\n"));
    /// ```
    pub fn max_rows(self, rows: usize) -> Self {
        Report {
            max_rows: rows.max(3),
            ..self
        }
    }

    /// Sets the width of a chart in pixels: 760 by default, and never less than 320. Its text
    /// keeps its size, so a narrow chart can be read on a phone.
    ///
    /// ```
    /// use dice::{d, report::Report};
    ///
    /// let svg = Report::new().with("d6", d(6)).chart_width(360).svg().to_string();
    /// assert!(svg.contains(r#"width="360""#));
    /// ```
    pub fn chart_width(self, pixels: u32) -> Self {
        Report {
            chart_width: pixels.max(320),
            ..self
        }
    }

    /// A table for a terminal, with [percentages](percent) and bars. See [`Report`] for an example.
    pub fn table(&self) -> impl Display + use<T> {
        Printed(self.clone(), table::write)
    }

    /// A line of CSV for every outcome of every distribution.
    ///
    /// The fraction is split in two because spreadsheets read `1/6` as a date. The decimal has 15
    /// significant digits, and is 0 or 1 only when the chance is. The second heading is `outcome`,
    /// `at_least` or `at_most`, following the [`View`].
    ///
    /// A name or outcome gets a leading `'` if a spreadsheet could take it for anything but text,
    /// unless it is a plain number such as `-1.5`. That is, if it starts with `=`, `+`, `-`, `@` or
    /// `'`, or has digits and no words but those of numbers, dates and times: `007`, `1e5`, `1/2`
    /// and `Mar 1` get one, and `3d6` and `level 1` do not. Removing it gives the label back.
    ///
    /// ```
    /// use dice::{d, report::Report};
    ///
    /// let roll = -d(2);
    /// assert_eq!(
    ///     Report::new().with("-d2", &roll).csv().to_string(),
    ///     "name,outcome,numerator,denominator,decimal\n'-d2,-2,1,2,0.5\n'-d2,-1,1,2,0.5\n"
    /// );
    /// ```
    pub fn csv(&self) -> impl Display + use<T> {
        Printed(self.clone(), csv::write)
    }

    /// A chart, as an SVG document with its own background.
    ///
    /// Outcomes that all print as whole numbers are drawn along an axis, and any others as
    /// labelled bars. A note on the chart says when it leaves out long tails or groups outcomes.
    ///
    /// ```
    /// use dice::{d, report::Report};
    ///
    /// let roll = d(6).sum_of(3)?;
    /// let svg = Report::new().with("3d6", &roll).svg().to_string();
    /// assert!(svg.starts_with("<svg") && svg.contains(">3d6</text>"));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn svg(&self) -> impl Display + use<T> {
        Printed(self.clone(), chart::write)
    }
}

impl<T: Ord + Clone + Display> Default for Report<T> {
    fn default() -> Self {
        Report::new()
    }
}

impl<T: Ord + Clone + Debug> Report<AsDebug<T>> {
    /// Adds a distribution whose outcomes have no `Display`, such as tuples, arrays and options.
    /// They are labelled by their `Debug`.
    ///
    /// ```
    /// use dice::{d, report::Report};
    ///
    /// let roll = d(4).map(|&face| (face / 2, face == 4));
    /// let table = Report::new().with_debug("roll", &roll).table().to_string();
    /// assert!(table.contains("(1, false)  50.00%"));
    /// ```
    #[doc(alias = "with_tuples")]
    pub fn with_debug(self, name: impl Display, distribution: impl Into<Distribution<T>>) -> Self {
        let labelled = distribution.into().map(|outcome| AsDebug(outcome.clone()));
        self.with(name, labelled)
    }
}

/// An outcome that displays by its `Debug`. See [`Report::with_debug`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AsDebug<T>(T);

impl<T: Debug> Display for AsDebug<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The [table](Report::table) of a [`Report`], without its last line break. It has exact fractions
/// if their common denominator is below 2³², or with `{:#}`.
///
/// ```
/// use dice::d;
///
/// assert_eq!(
///     (d(2) + d(2)).to_string(),
///     "\
/// outcome  chance
///       2  25.00%  1/4  ██████████████████
///       3  50.00%  1/2  ████████████████████████████████████
///       4  25.00%  1/4  ██████████████████"
/// );
/// ```
impl<T: Ord + Display> Display for Distribution<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = Report::new().with("chance", self.relabelled(self.outcomes().collect()));
        let report = report.fractions(out.alternate() || self.total().bits() <= 32);
        out.write_str(report.table().to_string().trim_end())
    }
}

/// Displays as what its function writes.
struct Printed<R>(R, fn(&R, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<R> Display for Printed<R> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(&self.0, out)
    }
}
