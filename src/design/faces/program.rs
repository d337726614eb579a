//! An integer program for the number of faces in each span, solved by branch and bound.
//!
//! The [`Simplex`] proposes where to branch and what to discard. A branch is discarded only if
//! the multipliers that it proposes, rounded to integers, prove it empty in exact arithmetic
//! (Farkas' lemma). Branches bound the number of faces below some span: neighbouring spans are
//! too much alike for a bound on just one of them to change much.

use crate::Result;
use crate::design::simplex::{Simplex, Verdict};
use crate::limits::{budget, cost, prices};

/// Coefficients have at most this many bits, so that the proofs fit an `i128`.
pub(super) const COEFFICIENT_BITS: u64 = 24;

/// A sum of multiples of the counts.
#[derive(Clone)]
pub(super) struct LinearForm {
    coefficients: Vec<i64>,
    /// What the simplex multiplies it by.
    scale: f64,
    /// Whether the search steers towards counts that pass its lower bound by a wide margin.
    is_score: bool,
}

impl LinearForm {
    pub(super) fn new(coefficients: Vec<i64>, is_score: bool) -> LinearForm {
        let scale = 1.0 / coefficients.iter().fold(1, |most, &c| c.max(most)) as f64;
        LinearForm {
            coefficients,
            scale,
            is_score,
        }
    }
}

/// Its variables are the counts, then the margin, then the rows, then those of its branches.
#[derive(Clone, Default)]
pub(super) struct IntegerProgram {
    rows: Vec<LinearForm>,
    counts: usize,
    root: Subproblem,
}

#[derive(Clone, Default)]
struct Subproblem {
    simplex: Simplex,
    /// The exact bounds of each variable.
    bounds: Vec<(i64, i64)>,
    /// Each variable after the rows is the sum of this many first counts.
    prefixes: Vec<usize>,
}

impl IntegerProgram {
    /// The first row must be the number of faces. The bounds are those of the counts, then of the
    /// rows; later searches are quickest if theirs are close to these.
    pub(super) fn new(rows: Vec<LinearForm>, bounds: &[(i64, i64)]) -> Result<IntegerProgram> {
        let (counts, mut simplex) = (bounds.len() - rows.len(), Simplex::default());
        for count in 0..counts {
            // Slightly different costs keep the simplex from going round in circles.
            let cost = 1e-6 * (1.0 + (count as f64 * 0.618_034).fract());
            simplex.add_variable((0.0, 0.0), cost, &[])?;
        }
        let faces = bounds[counts].1 as f64;
        let margin = simplex.add_variable((0.0, faces), -1.0, &[])?;
        for row in &rows {
            let terms = row
                .coefficients
                .iter()
                .map(|&c| c as f64 * row.scale)
                .enumerate();
            simplex.add_sum(
                (0.0, 0.0),
                terms.chain(row.is_score.then_some((margin, -1.0))),
            )?;
        }
        let root = Subproblem {
            simplex,
            bounds: vec![(0, 0); bounds.len() + 1],
            prefixes: Vec::new(),
        };
        let mut program = IntegerProgram { rows, counts, root };
        program.root = program.node(bounds)?;
        program.root.simplex.solve()?;
        Ok(program)
    }

    fn node(&self, bounds: &[(i64, i64)]) -> Result<Subproblem> {
        budget::spend(cost!(self.root.simplex.steps(), 3))?;
        let mut node = self.root.clone();
        let variables = (0..node.bounds.len()).filter(|&variable| variable != self.counts);
        variables
            .zip(bounds)
            .for_each(|(variable, &bounds)| self.restrict(&mut node, variable, bounds));
        Ok(node)
    }

    fn row(&self, variable: usize) -> Option<&LinearForm> {
        self.rows.get(variable.checked_sub(self.counts + 1)?)
    }

    fn restrict(&self, node: &mut Subproblem, variable: usize, (low, high): (i64, i64)) {
        let scale = self.row(variable).map_or(1.0, |row| row.scale);
        node.bounds[variable] = (low, high);
        node.simplex
            .set_bounds(variable, (low as f64 * scale, high as f64 * scale));
    }

    /// False only if not even fractional counts are within the bounds.
    pub(super) fn allows(&self, bounds: &[(i64, i64)]) -> Result<bool> {
        self.is_open(&mut self.node(bounds)?)
    }

    /// Whole counts within the bounds that `accepts`. It must refuse all that are out of bounds.
    pub(super) fn find(
        &self,
        bounds: &[(i64, i64)],
        mut accepts: impl FnMut(&[u64]) -> Result<bool>,
    ) -> Result<Option<Vec<u64>>> {
        let mut open = vec![self.node(bounds)?];
        while let Some(mut node) = open.pop() {
            if !self.is_open(&mut node)? {
                continue;
            }
            let variable = match self.fractional_prefix(&mut node)? {
                Some(variable) => variable,
                None => {
                    let nearest = |(count, &(low, high))| {
                        (node.simplex.value(count).round() as i64).clamp(low, high) as u64
                    };
                    let counts =
                        Vec::from_iter(node.bounds[..self.counts].iter().enumerate().map(nearest));
                    if accepts(&counts)? {
                        return Ok(Some(counts));
                    }
                    // The rows are too coarse to see the fault, so any count that is free will do.
                    let free = (0..self.counts)
                        .filter(|&count| node.bounds[count].0 < node.bounds[count].1);
                    let Some(count) =
                        free.max_by_key(|&count| counts[count] as i64 - node.bounds[count].0)
                    else {
                        continue;
                    };
                    count
                }
            };
            budget::spend(cost!(node.simplex.steps(), 2) + 6 * prices::ALLOCATION)?;
            budget::check_memory(cost!(node.simplex.steps(), 32))?;
            let ((low, high), value) = (node.bounds[variable], node.simplex.value(variable));
            let cut = ((value - 1e-7).floor() as i64).clamp(low, high - 1);
            let mut above = node.clone();
            self.restrict(&mut node, variable, (low, cut));
            self.restrict(&mut above, variable, (cut + 1, high));
            open.extend(if value - cut as f64 > 0.5 {
                [node, above]
            } else {
                [above, node]
            });
        }
        Ok(None)
    }

    fn is_open(&self, node: &mut Subproblem) -> Result<bool> {
        match node.simplex.solve()? {
            Verdict::Infeasible(variable) => {
                budget::spend(cost!(self.rows.len() + 4, self.counts))?;
                Ok(!self.is_proven_empty(node, variable))
            }
            Verdict::Feasible | Verdict::Stalled => Ok(true),
        }
    }

    /// Combines the rows as the simplex does for one `variable`. Their bounds and those of the
    /// counts each give the combination a range, and the proof is that the two do not meet.
    fn is_proven_empty(&self, node: &Subproblem, variable: usize) -> bool {
        let terms = node.simplex.terms(variable).chain([(variable, -1.0)]);
        let rows = terms.filter(|term| term.0 > self.counts);
        let rows = Vec::from_iter(
            rows.map(|(row, factor)| (row, factor * self.row(row).map_or(1.0, |row| row.scale))),
        );
        let unit = (1u64 << 48) as f64 / rows.iter().fold(0.0, |most, row| row.1.abs().max(most));
        let (mut combined, mut range) = (vec![0i128; self.counts], (0, 0));
        let mut widen = |factor: i128, (low, high): (i64, i64)| {
            let ends = (factor * i128::from(low), factor * i128::from(high));
            range = (range.0 + ends.0.min(ends.1), range.1 + ends.0.max(ends.1));
        };
        for (variable, factor) in rows {
            let factor = i128::from(((factor * unit) as i64).clamp(-1 << 49, 1 << 49));
            widen(-factor, node.bounds[variable]);
            if let Some(row) = self.row(variable) {
                let terms = combined.iter_mut().zip(&row.coefficients);
                terms.for_each(|(sum, &coefficient)| *sum += factor * i128::from(coefficient));
            } else {
                let len = node.prefixes[variable - self.counts - 1 - self.rows.len()];
                combined[..len].iter_mut().for_each(|sum| *sum += factor);
            }
        }
        combined
            .iter()
            .zip(&node.bounds)
            .for_each(|(&factor, &bounds)| widen(factor, bounds));
        range.0 > 0 || range.1 < 0
    }

    /// The variable of the sum of first counts that is best to branch on, unless all are whole.
    fn fractional_prefix(&self, node: &mut Subproblem) -> Result<Option<usize>> {
        let (mut best, mut merit) = (None, 0.0);
        let (mut sum, mut previous) = (0.0f64, 0);
        for count in (0..self.counts).filter(|&count| node.simplex.value(count) > 1e-9) {
            let fraction = sum - (sum as i64) as f64;
            let here = fraction.min(1.0 - fraction);
            if here > 1e-6 && here * (count - previous) as f64 > merit {
                (best, merit) = (
                    Some((previous + count).div_ceil(2)),
                    here * (count - previous) as f64,
                );
            }
            (sum, previous) = (sum + node.simplex.value(count), count);
        }
        let Some(len) = best else { return Ok(None) };
        let known = node.prefixes.iter().position(|&known| known == len);
        let variable = self.counts + 1 + self.rows.len() + known.unwrap_or(node.prefixes.len());
        if known.is_none() {
            let faces = node.bounds[self.counts + 1].1;
            node.simplex
                .add_sum((0.0, faces as f64), (0..len).map(|count| (count, 1.0)))?;
            node.bounds.push((0, faces));
            node.prefixes.push(len);
        }
        Ok((node.bounds[variable].0 < node.bounds[variable].1).then_some(variable))
    }
}
