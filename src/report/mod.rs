//! Tables, CSV and charts of one distribution or several side by side.
//!
//! A [`Report`] names the distributions and says what to show of them. It then prints as a
//! [`table`](Report::table), as [`csv`](Report::csv) or as an [`svg`](Report::svg) chart.

mod chart;
mod csv;
mod number;
mod rows;
mod table;
mod text;

use std::fmt::{self, Display};

use crate::Distribution;
use crate::kernel::Shape;
use crate::limits::{budget, cost, prices};

pub use number::percent;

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
}

#[derive(Clone, Debug)]
struct Series<T> {
    name: String,
    distribution: Distribution<T>,
}

impl<T> Series<T> {
    /// Counts a pass over the name and the outcomes, and the printing of some `chances`.
    fn charge(&self, chances: usize) {
        let Shape { len, bits } = self.distribution.table().shape();
        let pass = cost!(len, prices::FRACTION + bits / 16) + cost!(self.name.len(), prices::ITEM);
        let each = 4 * prices::FRACTION + prices::gcd(self.distribution.table().width());
        budget::charge(cost!(chances, each).saturating_add(pass));
    }
}

impl<T: Ord + Clone + Display> Report<T> {
    /// A report with no distributions yet. See [`Report`] for an example.
    pub fn new() -> Self {
        Report {
            series: Vec::new(),
            view: View::Exactly,
            fractions: false,
            max_rows: 100,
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

    /// A table for a terminal, with [percentages](percent) and bars. See [`Report`] for an example.
    pub fn table(&self) -> impl Display + use<T> {
        Written(self.clone(), table::write)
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
        Written(self.clone(), csv::write)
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
        Written(self.clone(), chart::write)
    }
}

impl<T: Ord + Clone + Display> Default for Report<T> {
    fn default() -> Self {
        Report::new()
    }
}

/// Displays as what its function writes.
struct Written<T>(
    Report<T>,
    fn(&Report<T>, &mut fmt::Formatter<'_>) -> fmt::Result,
);

impl<T> Display for Written<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(&self.0, out)
    }
}
