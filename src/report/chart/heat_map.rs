//! A two-way table as shaded boxes.

use std::fmt::{self, Display};

use super::DEFAULT_WIDTH;
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, text_width};
use crate::Fraction;
use crate::report::rows::TableRow;
use crate::report::text::shortened;
use crate::report::two_way::Cells;
use crate::report::{TwoWay, percent};

const MOST_LINES: usize = 40;
const MOST_LABEL_COLUMNS: usize = 20;
const WIDEST_BOX: f64 = 120.0;
/// A box at least this wide has its figure in it.
const ROOM_FOR_FIGURES: f64 = 26.0;
const KEY_BOXES: u32 = 20;
const KEY_BOX: (f64, f64) = (8.0, 12.0);

pub(in crate::report) fn write<R: Ord + Clone + Display, C: Ord + Clone + Display>(
    report: &TwoWay<R, C>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let grid = Cells::new(report, MOST_LINES, MOST_LINES);
    let [row_heading, column_heading] = &grid.headings;
    let ((rows, row_width), (columns, column_width)) = (labels(&grid.rows), labels(&grid.columns));
    let mut canvas = Canvas::new(DEFAULT_WIDTH);

    let (left, top) = (
        MARGIN + LINE_HEIGHT + row_width + 8.0,
        MARGIN + 1.5 * LINE_HEIGHT,
    );
    let width = ((canvas.width - 2.0 * MARGIN - left) / columns.len() as f64).min(WIDEST_BOX);
    let has_figures = width >= ROOM_FOR_FIGURES;
    // A map of few rows is still as tall as the heading beside it.
    let height = (text_width(row_heading) / rows.len() as f64).max(width.clamp(16.0, 26.0));
    let right = left + width * columns.len() as f64;
    let bottom = top + height * rows.len() as f64;

    let cells = grid.cells.iter().flatten();
    let largest = cells.max().unwrap_or(&grid.cells[0][0]);
    key(&mut canvas, largest, has_figures);
    for (index, (row, cells)) in rows.iter().zip(&grid.cells).enumerate() {
        let y = top + height * index as f64;
        canvas.text((left - 8.0, y + height / 2.0 + 4.5), Anchor::End, row);
        let cells = columns.iter().zip(cells).enumerate();
        for (index, (column, chance)) in cells.filter(|(_, cell)| !cell.1.is_zero()) {
            let tip = format!(
                "{row_heading} {row}, {column_heading} {column}: {}",
                percent(chance)
            );
            let figure = if has_figures {
                figure(chance)
            } else {
                String::new()
            };
            let corner = (left + width * index as f64 + 1.0, y);
            let share = chance.to_f64() / largest.to_f64();
            canvas.shaded(corner, (width - 1.0, height - 1.0), share, &figure, &tip);
        }
    }

    let labelled = ((column_width + 6.0) / width).ceil() as usize;
    for (index, column) in columns.iter().enumerate().step_by(labelled) {
        let x = left + width * (index as f64 + 0.5);
        canvas.axis_line((x, bottom), (x, bottom + 4.0));
        let within = x.min(canvas.width - text_width(column) / 2.0);
        canvas.text((within, bottom + 18.0), Anchor::Middle, column);
    }
    canvas.axis_line((left, top), (left, bottom));
    canvas.axis_line((left, bottom), (right, bottom));
    canvas.upright_text((MARGIN + 8.0, top.midpoint(bottom)), row_heading);
    let baseline = bottom + 18.0 + LINE_HEIGHT;
    let centre = left.midpoint(right).max(text_width(column_heading) / 2.0);
    canvas.text((centre, baseline), Anchor::Middle, column_heading);
    let title = format!("Chance: {row_heading} against {column_heading}");
    canvas.finish(&title, baseline, grid.notes, out)
}

/// The labels, and the width of the widest.
fn labels(lines: &[TableRow]) -> (Vec<String>, f64) {
    let fit = |line: &TableRow| shortened(&line.label, MOST_LABEL_COLUMNS);
    let labels: Vec<_> = lines.iter().map(fit).collect();
    let widths = labels.iter().map(|label| text_width(label));
    let widest = widths.fold(0.0, f64::max);
    (labels, widest)
}

/// The shades from the lightest to the darkest, across the top.
fn key(canvas: &mut Canvas, largest: &Fraction, has_figures: bool) {
    let (title, y) = (
        if has_figures {
            "Chance, in %"
        } else {
            "Chance"
        },
        MARGIN + 12.0,
    );
    canvas.text((MARGIN, y), Anchor::Start, title);
    let mut x = MARGIN + text_width(title) + 48.0;
    canvas.text((x - 6.0, y), Anchor::End, ">0%");
    for index in 0..KEY_BOXES {
        let share = f64::from(index) / f64::from(KEY_BOXES - 1);
        canvas.shaded((x, y - 10.5), KEY_BOX, share, "", "");
        x += KEY_BOX.0;
    }
    canvas.text((x + 6.0, y), Anchor::Start, &percent(largest));
}

/// A positive chance in percent, in four characters that never round it to 0 or 100.
fn figure(chance: &Fraction) -> String {
    let figure = format!("{:.1}", chance * 100);
    match figure.as_str() {
        "0.0" => "<0.1".into(),
        "100.0" if *chance == 1.into() => "100".into(),
        "100.0" => "<100".into(),
        _ => figure,
    }
}
