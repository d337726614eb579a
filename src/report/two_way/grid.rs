//! Fitting pairs of outcomes into a limited number of rows and columns.

use std::fmt::Display;

use num_bigint::BigUint;

use super::TwoWay;
use crate::Fraction;
use crate::report::rows::{TableRow, row_ends, rows};
use crate::report::table::MOST_NAME_COLUMNS;
use crate::report::text::{one_line, shortened};
use crate::report::{Report, View, charge};

pub(in crate::report) struct Cells {
    /// Those of the rows and of the columns, fit to lay out.
    pub(in crate::report) headings: [String; 2],
    /// Each with its chance, whatever the column.
    pub(in crate::report) rows: Vec<TableRow>,
    pub(in crate::report) columns: Vec<TableRow>,
    /// Row by row.
    pub(in crate::report) cells: Vec<Vec<Fraction>>,
    pub(in crate::report) notes: Vec<String>,
}

impl Cells {
    pub(in crate::report) fn new<R: Ord + Clone + Display, C: Ord + Clone + Display>(
        report: &TwoWay<R, C>,
        most_rows: usize,
        most_columns: usize,
    ) -> Cells {
        let TwoWay { joint, view, .. } = report;
        let (down, across) = joint.marginals();
        let down = Report::new().with(&report.row_name, down).view(*view);
        let across = Report::new().with(&report.column_name, across).view(*view);
        let ends = (row_ends(&down, most_rows), row_ends(&across, most_columns));
        charge(joint, ends.0.len().saturating_mul(ends.1.len()));

        let mut weights = vec![vec![BigUint::ZERO; ends.1.len()]; ends.0.len()];
        for ((row, column), weight) in joint.support().iter().zip(joint.table().iter()) {
            let row = ends.0.partition_point(|&end| end < row);
            weights[row][ends.1.partition_point(|&end| end < column)] += weight.to_big();
        }
        match view {
            View::Exactly => {}
            View::AtMost => accumulate(&mut weights),
            View::AtLeast => {
                turn(&mut weights);
                accumulate(&mut weights);
                turn(&mut weights);
            }
        }
        let chances = |row: Vec<_>| row.into_iter().map(|weight| joint.chance(weight)).collect();

        let ((rows, row_note), (columns, column_note)) =
            (rows(&down, most_rows), rows(&across, most_columns));
        let column_note = column_note.map(|note| note.replace("row", "column"));
        let fit = |heading: String| shortened(&one_line(heading), MOST_NAME_COLUMNS);
        Cells {
            headings: report.headings().map(fit),
            rows,
            columns,
            cells: weights.into_iter().map(chances).collect(),
            notes: row_note.into_iter().chain(column_note).collect(),
        }
    }
}

/// Replaces each weight with the sum of all that are neither below it nor to its right.
fn accumulate(weights: &mut [Vec<BigUint>]) {
    let mut above = vec![BigUint::ZERO; weights[0].len()];
    for row in weights {
        let mut so_far = BigUint::ZERO;
        for (weight, above) in row.iter_mut().zip(&mut above) {
            so_far += &*weight;
            *above += &so_far;
            weight.clone_from(above);
        }
    }
}

/// Turns the table upside down and left to right.
fn turn(weights: &mut [Vec<BigUint>]) {
    weights.reverse();
    weights.iter_mut().for_each(|row| row.reverse());
}
