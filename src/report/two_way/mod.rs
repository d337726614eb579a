//! Two results of one roll, against each other.

mod csv;
mod grid;
mod table;

use std::fmt::Display;

use super::chart::heat_map;
use super::{Printed, View};
use crate::Distribution;

pub(super) use grid::Cells;

/// The odds of two results of one roll, as a two-way table, CSV or a heat map.
///
/// Each output takes O(n log n) for n outcomes, beside its own length. The layout of tables and
/// heat maps may improve in later releases; the columns of the CSV are fixed.
///
/// ```
/// use dice::report::{TwoWay, View};
/// use dice::{Die, Pool};
///
/// let die = Die::from_faces([[0, 0], [1, 0], [1, 1], [0, 1]])?;
/// let report = TwoWay::new("hits", "surges", Pool::new(die, 2).totals()?);
/// assert_eq!(
///     report.table().to_string(),
///     "      surges
/// hits       0       1       2     any
///    0   6.25%  12.50%   6.25%  25.00%
///    1  12.50%  25.00%  12.50%  50.00%
///    2   6.25%  12.50%   6.25%  25.00%
///  any  25.00%  50.00%  25.00%    100%
/// "
/// );
/// assert!(report.csv().to_string().contains("\n2,1,1,8,0.125\n"));
/// assert!(report.svg().to_string().contains("hits 2, surges 1: 12.50%"));
///
/// let at_least = report.view(View::AtLeast).fractions(true).max_rows(20).max_columns(8);
/// assert!(at_least.table().to_string().contains("56.25%  9/16"));
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TwoWay<R = i64, C = i64> {
    row_name: String,
    column_name: String,
    joint: Distribution<(R, C)>,
    view: View,
    fractions: bool,
    max_rows: usize,
    max_columns: usize,
}

impl<R: Ord + Clone + Display, C: Ord + Clone + Display> TwoWay<R, C> {
    /// Names the two halves of outcomes that are pairs, or arrays of two. The first half picks the
    /// row. [`map`](Distribution::map) picks two out of more. See [`TwoWay`] for an example.
    pub fn new<P: Ord + Clone + Into<(R, C)>>(
        rows: impl Display,
        columns: impl Display,
        joint: impl Into<Distribution<P>>,
    ) -> Self {
        TwoWay {
            row_name: rows.to_string(),
            column_name: columns.to_string(),
            joint: joint.into().map(|pair| pair.clone().into()),
            view: View::Exactly,
            fractions: false,
            max_rows: 100,
            max_columns: 12,
        }
    }

    /// Sets which chance to give: [`View::AtLeast`] is that of reaching both the row's outcome and
    /// the column's. See [`TwoWay`] for an example.
    pub fn view(self, view: View) -> Self {
        TwoWay { view, ..self }
    }

    /// Sets whether a table has exact fractions beside its percentages. See [`TwoWay`] for an example.
    pub fn fractions(self, shown: bool) -> Self {
        TwoWay {
            fractions: shown,
            ..self
        }
    }

    /// Sets the most rows of outcomes in a table, as [`Report::max_rows`](super::Report::max_rows)
    /// does. See [`TwoWay`] for an example.
    pub fn max_rows(self, rows: usize) -> Self {
        TwoWay {
            max_rows: rows.max(3),
            ..self
        }
    }

    /// Sets the most columns of outcomes in a table likewise: 12 by default, and never fewer than
    /// 3. See [`TwoWay`] for an example.
    pub fn max_columns(self, columns: usize) -> Self {
        TwoWay {
            max_columns: columns.max(3),
            ..self
        }
    }

    /// A table for a terminal. Its last row and column, `any`, give each result alone. See
    /// [`TwoWay`] for an example.
    pub fn table(&self) -> impl Display + use<R, C> {
        Printed(self.clone(), table::write)
    }

    /// A line of CSV for every possible pair: its two halves, then its chance as
    /// [`Report::csv`](super::Report::csv) writes it, whose rule for labels holds too. See
    /// [`TwoWay`] for an example.
    pub fn csv(&self) -> impl Display + use<R, C> {
        Printed(self.clone(), csv::write)
    }

    /// A heat map, as an SVG document with its own background. A chance of zero is left blank, and
    /// past 40 rows or columns outcomes are grouped. See [`TwoWay`] for an example.
    #[doc(alias = "heat_map")]
    pub fn svg(&self) -> impl Display + use<R, C> {
        Printed(self.clone(), heat_map::write)
    }

    /// The names of the rows and of the columns, with the view.
    fn headings(&self) -> [String; 2] {
        [&self.row_name, &self.column_name].map(|name| match self.view {
            View::Exactly => name.clone(),
            View::AtLeast => format!("{name} at least"),
            View::AtMost => format!("{name} at most"),
        })
    }
}
