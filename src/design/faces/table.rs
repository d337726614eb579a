//! The plain table of best scores, by number of faces and sum.
//!
//! It grows by one value at a time, from the highest down. With free repeats only the final table
//! is kept: it is exact for the whole die, and an upper bound for any later start. With limited
//! repeats there is a table for each value.

use super::knapsack::{Goal, Knapsack, ValueSpan};
use crate::kernel::Natural;
use crate::limits::{cost, total_cost};

#[derive(Clone)]
pub(super) struct ScoreTable<N> {
    /// At `faces * columns + most_sum`, one more than the best score, or 0 if there is no way.
    /// The least sum is always as far below the most as it is for the whole die.
    layers: Vec<Vec<N>>,
    columns: usize,
}

impl<N: Natural> ScoreTable<N> {
    /// The predicted steps and bytes.
    pub(super) fn cost(problem: &Knapsack) -> (u64, u64) {
        let ((steps, bytes), values) = (problem.number_cost(), problem.value_count());
        let cells = cost!(problem.faces + 1, problem.most_sum + 1);
        let capacity = total_cost(problem.spans.iter().map(ValueSpan::capacity));
        let (passes, layers) = match problem.limits_repeats() {
            true => (
                total_cost([capacity, values, values]),
                values.saturating_add(1),
            ),
            false => (values, 1),
        };
        let bytes = total_cost([cost!(cells, layers, bytes), cost!(values, bytes + 128)]);
        (cost!(cells, passes, steps).div_ceil(2), bytes)
    }

    /// Each of the problem's spans must be a single value.
    pub(super) fn new(problem: &Knapsack, scores: &[N]) -> Self {
        let (faces, columns) = (problem.faces as usize, problem.most_sum as usize + 1);
        let mut table = vec![N::zero(); (faces + 1) * columns];
        table[..columns - problem.least_sum as usize].fill(N::one());
        let (mut layers, limits_repeats) = (Vec::new(), problem.limits_repeats());
        for (span, score) in problem.spans.iter().zip(scores).rev() {
            let mut add = |row: usize, count: usize| {
                let (fewer, rest) = table.split_at_mut(row * columns);
                let shift = cost!(count, span.low).min(columns as u64) as usize;
                let from = &fewer[(row - count) * columns..];
                let gain = score.times(&(count as u64).into());
                improve(&mut rest[shift..columns], from, &gain);
            };
            if limits_repeats {
                // Going down the rows, those read do not hold this value yet.
                for row in (1..=faces).rev() {
                    (1..=row.min(span.repeats as usize)).for_each(|count| add(row, count));
                }
                layers.push(table.clone());
            } else {
                (1..=faces).for_each(|row| add(row, 1));
            }
        }
        layers.reverse();
        if !limits_repeats {
            layers.push(table);
        }
        ScoreTable { layers, columns }
    }

    /// Whether the table lets faces from span `first` on meet the goal.
    pub(super) fn allow(&self, first: usize, goal: &Goal<N>) -> bool {
        let layer = &self.layers[first.min(self.layers.len() - 1)];
        layer[goal.faces as usize * self.columns + goal.most_sum as usize] > goal.score
    }
}

fn improve<N: Natural>(row: &mut [N], from: &[N], gain: &N) {
    for (best, before) in row.iter_mut().zip(from) {
        if !before.is_zero() {
            let mut score = before.clone();
            score += gain;
            if score > *best {
                *best = score;
            }
        }
    }
}
