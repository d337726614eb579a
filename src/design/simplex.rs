//! The dual simplex method in floating point. It only proposes: its callers prove what they use.

use crate::Result;
use crate::limits::{Held, budget, cost, prices};

/// Smaller violations and smaller pivots count as zero.
const TOLERANCE: f64 = 1e-9;

pub(super) enum Verdict {
    Feasible,
    /// No pivot brings this basic variable within its bounds.
    Infeasible(usize),
    Stalled,
}

#[derive(Clone, Copy)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    is_basic: bool,
    /// Its row if it is basic, and otherwise its column.
    place: usize,
}

/// A tableau that gives each basic variable as a sum of multiples of the others, each of which
/// is at the bound that its reduced cost favours. Variables are numbered as they are added.
#[derive(Clone, Default)]
pub(super) struct Simplex {
    variables: Vec<Variable>,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
    /// Row after row.
    entries: Vec<f64>,
    costs: Vec<f64>,
    held: Held,
}

impl Simplex {
    /// Adds a variable with a reduced `cost`. `terms` are its coefficients in earlier sums.
    pub(super) fn add_variable(
        &mut self,
        (low, high): (f64, f64),
        cost: f64,
        terms: &[(usize, f64)],
    ) -> Result<usize> {
        let (width, mut column) = (self.costs.len(), vec![0.0; self.basic.len()]);
        self.grow(cost!(self.entries.len() + width + 40))?;
        for &(sum, coefficient) in terms {
            let Variable {
                is_basic, place, ..
            } = self.variables[sum];
            if is_basic {
                column[place] += coefficient;
            } else {
                let rows = column.iter_mut().zip(self.entries.chunks_exact(width));
                rows.for_each(|(entry, row)| *entry -= coefficient * row[place]);
            }
        }
        let mut entries = Vec::with_capacity(self.entries.len() + column.len());
        for (row, entry) in column.into_iter().enumerate() {
            entries.extend_from_slice(self.row(row));
            entries.push(entry);
        }
        self.entries = entries;
        self.costs.push(cost);
        self.nonbasic.push(self.variables.len());
        self.variables.push(Variable {
            low,
            high,
            value: 0.0,
            is_basic: false,
            place: width,
        });
        self.set_bounds(self.variables.len() - 1, (low, high));
        Ok(self.variables.len() - 1)
    }

    /// Adds a variable that is a sum of multiples of earlier ones.
    pub(super) fn add_sum(
        &mut self,
        (low, high): (f64, f64),
        terms: impl Iterator<Item = (usize, f64)>,
    ) -> Result<usize> {
        let (width, start, mut value) = (self.costs.len(), self.entries.len(), 0.0);
        self.grow(cost!(start / 4 + 4 * width))?;
        self.entries.resize(start + width, 0.0);
        let (rows, row) = self.entries.split_at_mut(start);
        for (term, coefficient) in terms {
            let term = &self.variables[term];
            value += coefficient * term.value;
            match term.is_basic {
                true => add_multiple(row, coefficient, &rows[term.place * width..]),
                false => row[term.place] += coefficient,
            }
        }
        self.variables.push(Variable {
            low,
            high,
            value,
            is_basic: true,
            place: self.basic.len(),
        });
        self.basic.push(self.variables.len() - 1);
        Ok(self.variables.len() - 1)
    }

    fn grow(&mut self, steps: u64) -> Result<()> {
        budget::spend(steps)?;
        self.held
            .resize(cost!(self.basic.len() + 4, self.costs.len() + 4, 16))
    }

    /// About the steps of a copy or a pivot.
    pub(super) fn steps(&self) -> u64 {
        cost!(self.basic.len() + 8, self.costs.len() + 8) / 2
    }

    pub(super) fn value(&self, variable: usize) -> f64 {
        self.variables[variable].value
    }

    pub(super) fn is_basic(&self, variable: usize) -> bool {
        self.variables[variable].is_basic
    }

    /// A basic variable as a sum of multiples of the nonbasic ones.
    pub(super) fn terms(&self, variable: usize) -> impl Iterator<Item = (usize, f64)> {
        let row = self.row(self.variables[variable].place);
        self.nonbasic.iter().copied().zip(row.iter().copied())
    }

    pub(super) fn set_bounds(&mut self, variable: usize, (low, high): (f64, f64)) {
        let variable = &mut self.variables[variable];
        (variable.low, variable.high) = (low, high);
        if !variable.is_basic {
            let is_high = self.costs[variable.place] < 0.0 && high.is_finite();
            let (column, value) = (variable.place, if is_high { high } else { low });
            let change = value - std::mem::replace(&mut variable.value, value);
            self.move_basic(column, change);
        }
    }

    /// Pivots until every variable is within its bounds.
    pub(super) fn solve(&mut self) -> Result<Verdict> {
        for _ in 0..10 * self.variables.len() {
            budget::spend(self.steps() + prices::ALLOCATION)?;
            let Some((row, bound)) = self.leaving() else {
                return Ok(Verdict::Feasible);
            };
            let change = bound - self.value(self.basic[row]);
            let Some(column) = self.entering(row, change.signum()) else {
                return Ok(Verdict::Infeasible(self.basic[row]));
            };
            let step = change / self.row(row)[column];
            self.move_basic(column, step);
            self.variables[self.nonbasic[column]].value += step;
            self.variables[self.basic[row]].value = bound;
            self.pivot(row, column);
        }
        Ok(Verdict::Stalled)
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.costs.len()..][..self.costs.len()]
    }

    /// Follows a change in a nonbasic variable.
    fn move_basic(&mut self, column: usize, change: f64) {
        if change != 0.0 {
            for (&basic, row) in self
                .basic
                .iter()
                .zip(self.entries.chunks_exact(self.costs.len()))
            {
                self.variables[basic].value += change * row[column];
            }
        }
    }

    /// The row that is furthest out of bounds for its length, with the bound that it has passed.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut furthest) = (None, 0.0);
        for (row, &basic) in self.basic.iter().enumerate() {
            let Variable {
                low, high, value, ..
            } = self.variables[basic];
            let bound = if value < low { low } else { value.min(high) };
            if (value - bound).abs() > TOLERANCE {
                let distance = (value - bound).powi(2) / (1.0 + squared_length(self.row(row)));
                if distance > furthest {
                    (best, furthest) = (Some((row, bound)), distance);
                }
            }
        }
        best
    }

    /// The column that moves a row in the direction of `sign` at the least cost.
    fn entering(&self, row: usize, sign: f64) -> Option<usize> {
        let (mut best, mut best_cost, mut best_rate) = (None, 1.0, 0.0);
        for (column, (&entry, cost)) in self.row(row).iter().zip(&self.costs).enumerate() {
            let Variable {
                low, high, value, ..
            } = self.variables[self.nonbasic[column]];
            let rate = if value == low {
                entry * sign
            } else {
                -entry * sign
            };
            // Among equal ratios, the added tolerance prefers the largest pivot.
            let cost = cost.abs() + TOLERANCE;
            if (cost * best_rate < best_cost * rate) & (rate > TOLERANCE) & (low < high) {
                (best, best_cost, best_rate) = (Some(column), cost, rate);
            }
        }
        best
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.costs.len();
        let (before, rest) = self.entries.split_at_mut(row * width);
        let (pivot, after) = rest.split_at_mut(width);
        let scale = -1.0 / std::mem::replace(&mut pivot[column], -1.0);
        pivot.iter_mut().for_each(|entry| *entry *= scale);
        let others = before
            .chunks_exact_mut(width)
            .chain(after.chunks_exact_mut(width));
        for other in others.chain([&mut self.costs[..]]) {
            let factor = std::mem::take(&mut other[column]);
            add_multiple(other, factor, pivot);
        }
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
        for (variable, is_basic, place) in [
            (self.basic[row], true, row),
            (self.nonbasic[column], false, column),
        ] {
            let variable = &mut self.variables[variable];
            (variable.is_basic, variable.place) = (is_basic, place);
        }
    }
}

fn add_multiple(row: &mut [f64], factor: f64, other: &[f64]) {
    if factor != 0.0 {
        row.iter_mut()
            .zip(other)
            .for_each(|(entry, other)| *entry += factor * other);
    }
}

/// Four running sums let the processor work on several terms at once.
fn squared_length(row: &[f64]) -> f64 {
    let (chunks, rest) = row.as_chunks::<4>();
    let sums = chunks.iter().fold([0.0; 4], |sums, chunk| {
        std::array::from_fn(|at| sums[at] + chunk[at] * chunk[at])
    });
    sums.iter().sum::<f64>() + rest.iter().map(|entry| entry * entry).sum::<f64>()
}
