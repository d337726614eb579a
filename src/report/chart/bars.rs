//! Outcomes that are not whole numbers, as a labelled row of bars each.

use std::fmt::Display;

use super::axis::chance_ticks;
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, Pen, text_width};
use crate::report::Report;
use crate::report::rows::{largest_chance, rows};
use crate::report::text::shortened;

const MOST_ROWS: usize = 40;
const ROW_GAP: f64 = 8.0;

/// Draws below `top`. Returns the lowest baseline, and a note if outcomes share rows.
pub(super) fn draw<T: Ord + Clone + Display>(
    report: &Report<T>,
    canvas: &mut Canvas,
    top: f64,
    chance_title: &str,
) -> (f64, Option<String>) {
    let (rows, note) = rows(report, MOST_ROWS);
    let labels: Vec<_> = rows
        .iter()
        .map(|row| shortened(&row.label, canvas.columns(0.36)))
        .collect();
    let label_widths = labels.iter().map(|label| text_width(label));
    let left = MARGIN + LINE_HEIGHT + label_widths.fold(0.0, f64::max) + 8.0;
    let right = canvas.width - 2.0 * MARGIN;
    let thickness = if report.series.len() == 1 { 16.0 } else { 9.0 };
    let row_height = thickness * report.series.len() as f64 + ROW_GAP;
    let bottom = top + (row_height * rows.len() as f64).max(3.0 * LINE_HEIGHT);

    let ticks = chance_ticks(largest_chance(&rows));
    let length = |chance: f64| chance / ticks[ticks.len() - 1].0 * (right - left);
    let spacing = (right - left) / (ticks.len() - 1) as f64;
    let labelled = ((text_width(&ticks[ticks.len() - 1].1) + 4.0) / spacing).ceil() as usize;
    for (index, (chance, label)) in ticks.iter().enumerate() {
        let x = left + length(*chance);
        canvas.grid_line((x, top), (x, bottom));
        if index % labelled == 0 {
            canvas.text((x, bottom + 18.0), Anchor::Middle, label);
        }
    }
    for (position, (row, label)) in rows.iter().zip(&labels).enumerate() {
        let y = top + row_height * position as f64;
        canvas.text((left - 8.0, y + row_height / 2.0 + 4.5), Anchor::End, label);
        let chances = row.chances.iter().enumerate();
        for (index, chance) in chances.filter(|(_, chance)| !chance.is_zero()) {
            let corner = (left, y + ROW_GAP / 2.0 + thickness * index as f64);
            let size = (length(chance.to_f64()).max(1.5), thickness - 1.0);
            canvas.bar(corner, size, Pen::nth(index));
        }
    }
    canvas.axis_line((left, top), (left, bottom));
    canvas.upright_text((MARGIN + 8.0, top.midpoint(bottom)), "Outcome");
    let baseline = bottom + 18.0 + LINE_HEIGHT;
    let centre = left.midpoint(right);
    canvas.text((centre, baseline), Anchor::Middle, chance_title);
    (baseline, note)
}
