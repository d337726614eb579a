//! The search for the best faces.
//!
//! A die's score is the sum of its faces' scores, so this is a knapsack with a fixed number of
//! items. [`search`] decides whether a score can be reached, depth first and lowest values first.
//! It discards a branch only when an upper bound proves it hopeless, so its answers are exact.
//!
//! The bounds of [`hull`] and [`lagrangian`] are cheap and usually all but exact. When they are not,
//! and the search has used a quarter of what the plain [`table`] would cost, the table takes
//! over as a perfect bound. If that is too large, [`layers`] builds just the part of it that the
//! bounds allow, and with limited repeats [`deviations`] is tried before that. [`listing`] then
//! builds the optimal dice in order.
//!
//! The lowest of several scores is no knapsack. [`worst`] searches for it with an integer
//! [`program`], and shares the listing.

mod deviations;
mod hull;
mod knapsack;
mod lagrangian;
mod layers;
mod listing;
mod program;
mod search;
mod table;
#[cfg(test)]
mod tests;
pub(super) mod worst;

use self::knapsack::Knapsack;
use self::listing::Listing;
use self::search::Search;
use self::table::ScoreTable;
use super::blanks::Blanks;
use super::scores::Scores;
use crate::kernel::{Natural, with_natural};
use crate::limits::budget;
use crate::{Die, Result};

/// Up to this many values, layers are smaller with a span for each, as all sums are then exact.
const MOST_SINGLE_VALUES: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Approach {
    DepthFirst,
    Table,
    Deviations,
    Layers,
}

/// The optimal dice, in order, whatever the width of their scores.
pub(super) trait DieSource: Send + Sync {
    /// The next die. After `None` or an error the source must not be used again.
    fn advance(&mut self) -> Result<Option<Die>>;

    fn boxed_clone(&self) -> Box<dyn DieSource>;
}

impl Clone for Box<dyn DieSource> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The first optimal die, and the rest.
pub(super) type Optimum = (Die, Box<dyn DieSource>);

/// `None` if no die has the sum.
pub(super) fn solve(blanks: Blanks, scores: &Scores) -> Result<Option<Optimum>> {
    let problem = Knapsack::new(blanks, scores)?;
    with_natural!(problem.bits(), N => solve_in::<N>(&problem))
}

fn solve_in<N: Natural>(problem: &Knapsack) -> Result<Option<Optimum>> {
    let (steps, bytes) = ScoreTable::<N>::cost(problem);
    let trial_steps = steps / 4;
    let table_fits = budget::check_steps(steps.saturating_add(trial_steps));
    let by = |method| solve_by::<N>(method, problem);
    if table_fits.and(budget::check_memory(bytes)).is_ok() {
        let trial = budget::attempt(trial_steps, || by(Approach::DepthFirst))?;
        return trial.map_or_else(|| by(Approach::Table), Ok);
    }
    // Each method in turn may take a fraction of the steps that are left.
    let trials = [
        (Approach::DepthFirst, 32),
        (Approach::Deviations, 3),
        (Approach::DepthFirst, 2),
    ];
    let has_core = problem.limits_repeats()
        && problem.bits() <= deviations::MOST_BITS
        && problem.value_count() <= 4 * MOST_SINGLE_VALUES;
    for &(method, parts) in &trials[if has_core { 0 } else { 2 }..] {
        if let Some(solution) = budget::attempt(budget::steps_left() / parts, || by(method))? {
            return Ok(solution);
        }
    }
    by(Approach::Layers)
}

fn solve_by<N: Natural>(method: Approach, problem: &Knapsack) -> Result<Option<Optimum>> {
    let (mut problem, by_table) = (problem.clone(), method == Approach::Table);
    if by_table
        || method == Approach::Deviations
        || (method == Approach::Layers && problem.value_count() <= MOST_SINGLE_VALUES)
    {
        problem.split_into_single_values();
    }
    let mut search = Search::<N>::new(problem, by_table)?;
    let best = match method {
        Approach::Layers => search.best_breadth_first()?,
        Approach::Deviations => search.best_by_deviations()?,
        _ => search.best_depth_first()?,
    };
    let Some(best) = best else { return Ok(None) };
    Listing::start(search.problem.goal(best), search)
}
