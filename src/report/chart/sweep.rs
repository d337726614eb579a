//! The chart of a [`Sweep`]: a line through the points of each series.

use std::fmt;

use super::axis::{chance_ticks, outcome_ticks};
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, Pen, text_width};
use super::{DEFAULT_WIDTH, legend};
use crate::Fraction;
use crate::report::Sweep;
use crate::report::text::{one_line, shortened};

const PLOT_HEIGHT: f64 = 280.0;
/// Up to this many points each have a dot.
const FEW_POINTS: usize = 60;
/// Larger values are drawn at this size, which leaves room for round ticks beyond.
const LARGEST: f64 = 1e30;

pub(in crate::report) fn write(sweep: &Sweep, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let names: Vec<_> = sweep
        .lines
        .iter()
        .map(|line| one_line(&line.name))
        .collect();
    let mut canvas = Canvas::new(DEFAULT_WIDTH);
    let top = legend(&mut canvas, &names) + LINE_HEIGHT;

    let height = |value: &Fraction| value.to_f64().clamp(-LARGEST, LARGEST);
    let values = sweep
        .lines
        .iter()
        .flat_map(|line| line.points.values().map(height));
    let (least, most) = values.fold((0f64, 0f64), |(least, most), y| (least.min(y), most.max(y)));
    let is_chance = sweep.lines.iter().all(|line| line.is_chance) && least == 0.0 && most <= 1.0;
    let (title, ticks) = match is_chance {
        true => ("Chance", chance_ticks(most)),
        false => ("Mean", value_ticks(least, most)),
    };
    let (floor, ceiling) = (ticks[0].0, ticks[ticks.len() - 1].0);
    let widest_tick = ticks
        .iter()
        .map(|tick| text_width(&tick.1))
        .fold(0.0, f64::max);
    let (left, right) = (
        MARGIN + LINE_HEIGHT + widest_tick + 6.0,
        canvas.width - MARGIN,
    );
    let bottom = top + PLOT_HEIGHT;

    let numbers = sweep.numbers();
    let [low, high] = [numbers.first(), numbers.last()].map(|end| end.map_or(0, |&end| end.into()));
    let label_width = text_width(&i128::to_string(&low)).max(text_width(&high.to_string()));
    let inset = label_width / 2.0 + 4.0;
    let x = |number: i128| match high - low {
        0 => left.midpoint(right),
        span => left + inset + (number - low) as f64 / span as f64 * (right - left - 2.0 * inset),
    };
    let y = |value: f64| bottom - (value - floor) / (ceiling - floor) * PLOT_HEIGHT;

    for (value, label) in &ticks {
        canvas.grid_line((left, y(*value)), (right, y(*value)));
        canvas.text((left - 6.0, y(*value) + 4.5), Anchor::End, label);
    }
    let most_ticks = ((right - left) / (label_width + 16.0)).clamp(1.0, 25.0) as usize;
    for number in outcome_ticks(low..=high, most_ticks) {
        canvas.axis_line((x(number), bottom), (x(number), bottom + 4.0));
        canvas.text(
            (x(number), bottom + 18.0),
            Anchor::Middle,
            &number.to_string(),
        );
    }
    canvas.axis_line((left, bottom), (right, bottom));
    for (index, line) in sweep.lines.iter().enumerate() {
        let points = line
            .points
            .iter()
            .map(|(&number, value)| (x(number.into()), y(height(value))));
        let points: Vec<_> = points.collect();
        canvas.curve(&points, Pen::nth(index), 2.0);
        if points.len() <= FEW_POINTS {
            points
                .into_iter()
                .for_each(|point| canvas.dot(point, Pen::nth(index)));
        }
    }

    let variable = shortened(&one_line(&sweep.variable), canvas.columns(0.5));
    let baseline = bottom + 18.0 + LINE_HEIGHT;
    canvas.upright_text((MARGIN + 8.0, top.midpoint(bottom)), title);
    canvas.text((left.midpoint(right), baseline), Anchor::Middle, &variable);
    let title = format!("{title} against {variable}: {}", names.join(", "));
    canvas.finish(&title, baseline, None, out)
}

/// Labelled round values, the first at most `least` and the last at least `most`.
fn value_ticks(least: f64, most: f64) -> Vec<(f64, String)> {
    const MOST_INTERVALS: f64 = 7.0;
    let mut steps =
        (-3..32).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)));
    let fits = |&(step, _): &(f64, i32)| (most - least) / step <= MOST_INTERVALS;
    let (step, power) = steps.find(fits).unwrap_or((LARGEST, 0));
    let first = (least / step).floor() as i32;
    let last = ((most / step).ceil() as i32).max(first + 1);
    let places = (-power).max(0) as usize;
    let values = (first..=last).map(|index| f64::from(index) * step);
    values
        .map(|value| (value, format!("{value:.places$}")))
        .collect()
}
