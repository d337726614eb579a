//! Whole-number outcomes along an axis: columns for one small distribution, and curves otherwise.

use std::fmt::Display;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::axis::{chance_ticks, outcome_ticks};
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, Pen, Point, text_width};
use crate::Distribution;
use crate::report::rows::{TAIL_PERCENT, all_outcomes, likely_part};
use crate::report::{Report, View};

const PLOT_HEIGHT: f64 = 280.0;
/// Up to this many outcomes are all drawn, each with its own column or dot.
const FEW_OUTCOMES: usize = 60;

pub(super) struct Curves {
    curves: Vec<Curve>,
    /// The ends of the axis.
    low: i128,
    high: i128,
    view: View,
    has_hidden_tails: bool,
}

struct Curve {
    /// Each outcome on the axis, ascending, with its chance.
    points: Vec<(i128, f64)>,
    /// The gcd of the distances between outcomes, so 10 for 10·d6.
    stride: i128,
}

impl Curves {
    /// `None` unless the outcomes print as ascending whole numbers.
    pub(super) fn new<T: Ord + Display>(report: &Report<T>) -> Option<Curves> {
        let outcomes = all_outcomes(report);
        let numbers: Vec<_> = outcomes.iter().map(whole_number).collect::<Option<_>>()?;
        if numbers.is_empty() || !numbers.is_sorted_by(|a, b| a < b) {
            return None;
        }
        let shown = if numbers.len() <= FEW_OUTCOMES {
            0..numbers.len()
        } else {
            likely_part(report, &outcomes)
        };
        let (low, high) = (numbers[shown.start], numbers[shown.end - 1]);
        let curves = report.series.iter().map(|series| {
            series.charge(0);
            Curve::new(&series.distribution, report.view, low, high)
        });
        Some(Curves {
            curves: curves.collect(),
            low,
            high,
            view: report.view,
            has_hidden_tails: shown.len() < numbers.len(),
        })
    }

    /// Draws below `top`. Returns the lowest baseline, and a note if tails are left out.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        top: f64,
        chance_title: &str,
    ) -> (f64, Option<String>) {
        let Curves { low, high, .. } = *self;
        let points = self.curves.iter().flat_map(|curve| &curve.points);
        let ticks = chance_ticks(points.map(|point| point.1).fold(0.0, f64::max));
        let (top_chance, widest_tick) = &ticks[ticks.len() - 1];
        let label_width = text_width(&low.to_string()).max(text_width(&high.to_string()));
        let left = MARGIN + LINE_HEIGHT + text_width(widest_tick) + 6.0;
        let (right, bottom) = (canvas.width - MARGIN, top + PLOT_HEIGHT);

        let slots = (high - low) / self.curves[0].stride + 1;
        let as_columns = self.curves.len() == 1 && slots <= FEW_OUTCOMES as i128;
        let slot_width = (right - left) / slots as f64;
        let inset = (label_width / 2.0).max(if as_columns { slot_width / 2.0 } else { 8.0 });
        let x = |outcome: i128| match high - low {
            0 => left.midpoint(right),
            span => {
                left + inset + (outcome - low) as f64 / span as f64 * (right - left - 2.0 * inset)
            }
        };
        let y = |chance: f64| bottom - chance / top_chance * PLOT_HEIGHT;

        for (chance, label) in &ticks {
            canvas.grid_line((left, y(*chance)), (right, y(*chance)));
            canvas.text((left - 6.0, y(*chance) + 4.5), Anchor::End, label);
        }
        let most_ticks = ((right - left) / (label_width + 16.0)).clamp(1.0, 25.0) as usize;
        let outcome_ticks: Vec<_> = if as_columns && slots as usize <= most_ticks {
            (0..slots)
                .map(|slot| low + slot * self.curves[0].stride)
                .collect()
        } else {
            outcome_ticks(low..=high, most_ticks).collect()
        };
        for outcome in outcome_ticks {
            let x = x(outcome);
            canvas.axis_line((x, bottom), (x, bottom + 4.0));
            canvas.text((x, bottom + 18.0), Anchor::Middle, &outcome.to_string());
        }
        canvas.axis_line((left, bottom), (right, bottom));

        for (index, curve) in self.curves.iter().enumerate() {
            let pen = Pen::nth(index);
            let place = |&(outcome, chance): &(i128, f64)| (x(outcome), y(chance));
            if as_columns {
                let width = (0.8 * slot_width).min(80.0);
                for (x, y) in curve.points.iter().map(place) {
                    let height = (bottom - y).max(1.0);
                    canvas.bar((x - width / 2.0, bottom - height), (width, height), pen);
                }
                continue;
            }
            let points = curve.with_gaps(self.view).iter().map(place).collect();
            canvas.curve(&thinned(points), pen, 2.0);
            if curve.points.len() <= FEW_OUTCOMES {
                let dots = curve.points.iter().map(place);
                dots.for_each(|dot| canvas.dot(dot, pen));
            }
        }

        canvas.upright_text((MARGIN + 8.0, top.midpoint(bottom)), chance_title);
        let baseline = bottom + 18.0 + LINE_HEIGHT;
        canvas.text((left.midpoint(right), baseline), Anchor::Middle, "Outcome");
        let note = format!(
            "Outcomes outside {low} to {high} are left out: under {TAIL_PERCENT} on each side."
        );
        (baseline, self.has_hidden_tails.then_some(note))
    }
}

impl Curve {
    fn new<T: Display>(distribution: &Distribution<T>, view: View, low: i128, high: i128) -> Curve {
        let total = distribution.total();
        let points = distribution.cumulative().filter_map(|(outcome, through)| {
            let outcome = whole_number(outcome).filter(|outcome| (low..=high).contains(outcome))?;
            let weight = match view {
                View::Exactly => through.end - through.start,
                View::AtLeast => total - through.start,
                View::AtMost => through.end,
            };
            Some((outcome, ratio(&weight, total)))
        });
        let points: Vec<_> = points.collect();
        let stride = points
            .windows(2)
            .fold(0, |stride, pair| (pair[1].0 - pair[0].0).gcd(&stride));
        Curve {
            points,
            stride: stride.max(1),
        }
    }

    /// The points, and more where outcomes are missing, so that no line hides an impossible one.
    fn with_gaps(&self, view: View) -> Vec<(i128, f64)> {
        let mut points = Vec::with_capacity(self.points.len());
        for (index, &(outcome, chance)) in self.points.iter().enumerate() {
            points.push((outcome, chance));
            match self.points.get(index + 1) {
                Some(&(next, next_chance)) if next - outcome > self.stride => {
                    let between = match view {
                        View::Exactly => 0.0,
                        View::AtLeast => next_chance,
                        View::AtMost => chance,
                    };
                    points.extend([
                        (outcome + self.stride, between),
                        (next - self.stride, between),
                    ]);
                }
                _ => {}
            }
        }
        points
    }
}

/// Keeps the highest and lowest point of each pixel's width, which draws the same picture.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    let columns = points.chunk_by(|a, b| a.0.floor() == b.0.floor());
    let corners = columns.flat_map(|column| {
        let by_height = |&a: &usize, &b: &usize| column[a].1.total_cmp(&column[b].1);
        let all = 0..column.len();
        let mut kept = vec![0, column.len() - 1];
        kept.extend(all.clone().min_by(by_height));
        kept.extend(all.max_by(by_height));
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|index| column[index])
    });
    corners.collect()
}

/// The outcome, if it prints as a whole number that fits 64 bits and its sign.
fn whole_number(outcome: &impl Display) -> Option<i128> {
    let number: i128 = outcome.to_string().parse().ok()?;
    (number.unsigned_abs() <= u64::MAX.into()).then_some(number)
}

/// Close enough to draw, without reducing the fraction.
fn ratio(weight: &BigUint, total: &BigUint) -> f64 {
    let excess = total.bits().saturating_sub(128);
    let [weight, total] = [weight, total].map(|number| (number >> excess).to_f64().unwrap_or(0.0));
    weight / total
}
