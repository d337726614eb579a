//! The two-way table for a terminal.

use std::fmt::{self, Display};
use std::iter::once;

use super::{Cells, TwoWay};
use crate::Fraction;
use crate::report::percent;
use crate::report::table::{GAP, append, columns, right_aligned, spaces};

/// The label of the margins.
const ANY: &str = "any";

pub(super) fn write<R: Ord + Clone + Display, C: Ord + Clone + Display>(
    report: &TwoWay<R, C>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let grid = Cells::new(report, report.max_rows, report.max_columns);
    let [row_heading, column_heading] = grid.headings;
    let labels = grid.rows.iter().map(|row| row.label.clone());
    let mut lines = right_aligned(once(row_heading).chain(labels).chain([ANY.into()]));
    writeln!(out, "{}{GAP}{column_heading}", spaces(columns(&lines)))?;

    let mut add_column = |label: &str, chances: Vec<&Fraction>| {
        let mut cells = right_aligned(chances.iter().copied().map(percent));
        if report.fractions {
            let fractions = chances.iter().map(ToString::to_string);
            append(&mut cells, GAP, right_aligned(fractions));
        }
        let cells = right_aligned(once(label.into()).chain(cells));
        append(&mut lines, GAP, cells);
    };
    for (index, column) in grid.columns.iter().enumerate() {
        let cells = grid.cells.iter().map(|row| &row[index]);
        add_column(&column.label, cells.chain(&column.chances).collect());
    }
    let margin = grid.rows.iter().flat_map(|row| &row.chances);
    add_column(ANY, margin.chain([&1.into()]).collect());

    let mut lines = lines.iter().chain(&grid.notes);
    lines.try_for_each(|line| writeln!(out, "{line}"))
}
