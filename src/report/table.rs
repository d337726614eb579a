//! The table for a terminal.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use super::rows::{largest_chance, rows};
use super::text::{one_line, shortened};
use super::{Report, View, percent};
use crate::Fraction;

/// The bars of all distributions share this many columns.
const BAR_COLUMNS: usize = 36;
const FEWEST_BAR_COLUMNS: usize = 6;
pub(super) const MOST_NAME_COLUMNS: usize = 48;
pub(super) const GAP: &str = "  ";
const WIDE_GAP: &str = "   ";
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub(super) fn write<T: Ord + Clone + Display>(
    report: &Report<T>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let (rows, note) = rows(report, report.max_rows);
    let heading = match report.view {
        View::Exactly => "outcome",
        View::AtLeast => "at least",
        View::AtMost => "at most",
    };
    let labels = std::iter::once(heading.into()).chain(rows.iter().map(|row| row.label.clone()));
    let mut lines = right_aligned(labels);

    // One scale for all bars, so that they can be compared across distributions.
    let longest = largest_chance(&rows);
    let bar_columns = (BAR_COLUMNS / report.series.len().max(1)).max(FEWEST_BAR_COLUMNS);
    for (index, series) in report.series.iter().enumerate() {
        let chances = rows.iter().map(|row| &row.chances[index]);
        let mut cells = right_aligned(chances.clone().map(percent));
        let name = shortened(&one_line(&series.name), MOST_NAME_COLUMNS);
        let name = spaces(columns(&cells).saturating_sub(name.width())) + &name;
        if report.fractions {
            let fractions = chances.clone().map(Fraction::to_string);
            append(&mut cells, GAP, right_aligned(fractions));
        }
        let bars = chances.map(|chance| bar(chance.to_f64() / longest, bar_columns));
        append(&mut cells, GAP, bars.collect());
        cells.insert(0, name);
        append(&mut lines, if index == 0 { GAP } else { WIDE_GAP }, cells);
    }
    let mut lines = lines.iter().chain(&note);
    lines.try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

fn bar(share: f64, columns: usize) -> String {
    let eighths = (share * (8 * columns) as f64).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

pub(super) fn columns(cells: &[String]) -> usize {
    cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
}

pub(super) fn spaces(count: usize) -> String {
    " ".repeat(count)
}

pub(super) fn right_aligned(cells: impl Iterator<Item = String>) -> Vec<String> {
    let cells: Vec<_> = cells.collect();
    let columns = columns(&cells);
    let padded = |cell: &String| spaces(columns - cell.width()) + cell;
    cells.iter().map(padded).collect()
}

/// Puts a column of cells to the right of lines of equal width, and keeps them so.
pub(super) fn append(lines: &mut [String], gap: &str, cells: Vec<String>) {
    let columns = columns(&cells);
    for (line, cell) in lines.iter_mut().zip(cells) {
        line.extend([gap, &cell, &spaces(columns - cell.width())]);
    }
}
