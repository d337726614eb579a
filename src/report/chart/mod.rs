//! The SVG chart: its frame and legend, around a plot of curves or of labelled bars.
//!
//! The markup is written directly. The layout depends on exact outcomes past the range of an
//! `f64` and on the lengths of labels, which leaves a plotting crate only the shapes to draw.

mod axis;
mod bars;
mod canvas;
mod curves;
pub(super) mod heat_map;
pub(super) mod sweep;

use std::fmt::{self, Display};

use super::text::{one_line, shortened};
use super::{Report, View};
use canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, Pen, text_width};

/// In pixels.
pub(super) const DEFAULT_WIDTH: u32 = 760;
const SWATCH_WIDTH: f64 = 28.0;

pub(super) fn write<T: Ord + Clone + Display>(
    report: &Report<T>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let names: Vec<_> = report
        .series
        .iter()
        .map(|series| one_line(&series.name))
        .collect();
    let mut canvas = Canvas::new(report.chart_width);
    let top = legend(&mut canvas, &names) + LINE_HEIGHT;
    let chance_title = match report.view {
        View::Exactly => "Chance",
        View::AtLeast => "Chance of the outcome or higher",
        View::AtMost => "Chance of the outcome or lower",
    };
    let (bottom, note) = match curves::Curves::new(report) {
        Some(curves) => curves.draw(&mut canvas, top, chance_title),
        None => bars::draw(report, &mut canvas, top, chance_title),
    };
    let title = format!("{chance_title}: {}", names.join(", "));
    canvas.finish(&title, bottom, note, out)
}

/// Lays the names out in lines across the top, and returns the last line's baseline.
fn legend(canvas: &mut Canvas, names: &[String]) -> f64 {
    let (mut x, mut y) = (MARGIN, MARGIN + 12.0);
    for (index, name) in names.iter().enumerate() {
        let name = shortened(name, canvas.columns(0.72));
        let width = SWATCH_WIDTH + 6.0 + text_width(&name);
        if x > MARGIN && x + width > canvas.width - MARGIN {
            (x, y) = (MARGIN, y + LINE_HEIGHT);
        }
        canvas.curve(
            &[(x, y - 4.5), (x + SWATCH_WIDTH, y - 4.5)],
            Pen::nth(index),
            4.0,
        );
        canvas.text((x + SWATCH_WIDTH + 6.0, y), Anchor::Start, &name);
        x += width + 18.0;
    }
    y
}
