//! Fitting the outcomes of several distributions into a limited number of rows.

use std::fmt::Display;
use std::ops::Range;

use num_bigint::BigUint;

use super::text::one_line;
use super::{Report, View};
use crate::{Distribution, Fraction};

/// A tail is unlikely while it holds less than one part in this many of every distribution.
const TAIL_ODDS: u32 = 100_000;
pub(super) const TAIL_PERCENT: &str = "0.001%";

pub(super) struct TableRow {
    pub(super) label: String,
    /// One for each distribution.
    pub(super) chances: Vec<Fraction>,
}

/// At most `most` rows, and a note if outcomes had to share them.
pub(super) fn rows<T: Ord + Clone + Display>(
    report: &Report<T>,
    most: usize,
) -> (Vec<TableRow>, Option<String>) {
    let outcomes = all_outcomes(report);
    let grouping = Grouping::new(report, &outcomes, most);
    let groups = grouping.groups();
    let mut rows: Vec<_> = groups
        .iter()
        .map(|group| {
            let (first, last) = (outcomes[group.start], outcomes[group.end - 1]);
            let label = match report.view {
                View::Exactly if group.len() > 1 => one_line(format_args!("{first} to {last}")),
                View::Exactly | View::AtLeast => one_line(first),
                View::AtMost => one_line(last),
            };
            let chances = Vec::new();
            TableRow { label, chances }
        })
        .collect();

    for series in &report.series {
        series.charge(groups.len());
        let distribution = &series.distribution;
        let (mut passed, mut through) = (0, BigUint::ZERO);
        for (group, row) in groups.iter().zip(&mut rows) {
            let end = distribution
                .support()
                .partition_point(|outcome| outcome <= outcomes[group.end - 1]);
            let weight = distribution.table().sum_at(passed..end);
            passed = end;
            through += &weight;
            row.chances.push(distribution.chance(match report.view {
                View::Exactly => weight,
                View::AtLeast => weight + distribution.total() - &through,
                View::AtMost => through.clone(),
            }));
        }
    }
    let note = (rows.len() < outcomes.len()).then(|| grouping.note(report.view, rows.len()));
    (rows, note)
}

/// The highest outcome in each of the [`rows`].
pub(super) fn row_ends<T: Ord>(report: &Report<T>, most: usize) -> Vec<&T> {
    let outcomes = all_outcomes(report);
    let groups = Grouping::new(report, &outcomes, most).groups();
    groups.iter().map(|group| outcomes[group.end - 1]).collect()
}

pub(super) fn largest_chance(rows: &[TableRow]) -> f64 {
    let chances = rows.iter().flat_map(|row| &row.chances);
    chances.map(Fraction::to_f64).fold(0.0, f64::max)
}

/// The outcomes of any of the distributions, ascending.
pub(super) fn all_outcomes<T: Ord>(report: &Report<T>) -> Vec<&T> {
    let distributions = report.series.iter().map(|series| &series.distribution);
    let mut outcomes: Vec<_> = distributions.flat_map(Distribution::support).collect();
    outcomes.sort();
    outcomes.dedup();
    outcomes
}

/// The positions in `outcomes` that are left once the unlikely tails are cut off.
pub(super) fn likely_part<T: Ord>(report: &Report<T>, outcomes: &[&T]) -> Range<usize> {
    let ends = report
        .series
        .iter()
        .filter_map(|series| likely_ends(&series.distribution));
    let (lows, highs): (Vec<_>, Vec<_>) = ends.unzip();
    let (low, high) = (lows.into_iter().min(), highs.into_iter().max());
    outcomes.partition_point(|&outcome| Some(outcome) < low)
        ..outcomes.partition_point(|&outcome| Some(outcome) <= high)
}

fn likely_ends<T>(distribution: &Distribution<T>) -> Option<(&T, &T)> {
    let tail = (distribution.total() - 1u8) / TAIL_ODDS;
    let head = distribution.total() - &tail;
    let mut stretches = distribution.cumulative();
    let (low, _) = stretches.clone().find(|(_, through)| through.end > tail)?;
    let (high, _) = stretches.rfind(|(_, through)| through.start < head)?;
    Some((low, high))
}

/// A row for each tail that is not empty, and rows of `size` outcomes over the `middle`.
struct Grouping {
    len: usize,
    middle: Range<usize>,
    size: usize,
}

impl Grouping {
    fn new<T: Ord>(report: &Report<T>, outcomes: &[&T], most: usize) -> Grouping {
        let len = outcomes.len();
        let likely = if len <= most {
            0..len
        } else {
            likely_part(report, outcomes)
        };
        let room = most - usize::from(likely.start > 0) - usize::from(likely.end < len);
        let size = likely.len().div_ceil(room).max(1);
        // The last group borrows from the tail, so that its bar is comparable with the others.
        let end = len.min(likely.start + likely.len().next_multiple_of(size));
        Grouping {
            len,
            middle: likely.start..end,
            size,
        }
    }

    fn groups(&self) -> Vec<Range<usize>> {
        let starts = self.middle.clone().step_by(self.size);
        let middle = starts.map(|start| start..self.middle.end.min(start + self.size));
        let all = std::iter::once(0..self.middle.start)
            .chain(middle)
            .chain(std::iter::once(self.middle.end..self.len));
        all.filter(|group| !group.is_empty()).collect()
    }

    fn note(&self, view: View, rows: usize) -> String {
        let size = self.size;
        let tails = match (self.middle.start > 0, self.middle.end < self.len) {
            (false, false) => None,
            (true, false) => Some("the first row covers an unlikely tail"),
            (false, true) => Some("the last row covers an unlikely tail"),
            (true, true) => Some("the first and last rows cover the unlikely tails"),
        };
        let groups = match (view, self.middle.len() % size) {
            _ if size == 1 => None,
            (View::Exactly, 0) => Some(format!("a row adds up {size} of them")),
            (View::Exactly, rest) => {
                Some(format!("a row adds up {size} of them, and the last {rest}"))
            }
            _ => Some(format!("one in every {size} is shown")),
        };
        let parts: Vec<_> = groups.as_deref().into_iter().chain(tails).collect();
        let (len, parts) = (self.len, parts.join("; "));
        format!("{len} outcomes in {rows} rows: {parts}.")
    }
}
