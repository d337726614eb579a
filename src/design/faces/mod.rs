//! The search for the best faces.
//!
//! A die's score is the sum of its faces' scores, so this is a knapsack with a fixed number of
//! items. [`search`] decides whether a score can be reached, depth first and lowest values first.
//! It discards a branch only when an upper bound proves it hopeless, so its answers are exact.
//!
//! The bounds of [`hull`] and [`prices`] are cheap and usually all but exact. When they are not,
//! and the search has used a fraction of what the plain [`table`] would cost, the table takes
//! over as a perfect bound. If that is too large, [`layers`] builds just the part of it that the
//! bounds allow. [`listing`] then builds the optimal dice in order.

mod hull;
mod layers;
mod listing;
mod prices;
mod problem;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::Debug;

use self::listing::Listing;
pub(super) use self::problem::Problem;
use self::search::Search;
use self::table::Table;
use crate::Result;
use crate::kernel::{Natural, with_natural};
use crate::limits::budget;
use crate::limits::manual;

/// The depth-first search may spend this fraction of the table's steps before the table is built.
const TABLE_STEPS_PER_TRIAL_STEP: u64 = 4;
/// Up to this many values, layers are smaller with a span for each, as all sums are then exact.
const MOST_SINGLE_VALUES: u64 = 4096;

#[derive(Clone, Copy, Debug)]
enum Method {
    DepthFirst,
    Table,
    Layers,
}

/// The optimal ways to fill the blanks, in order, whatever the width of their scores.
pub(super) trait Fillings: Debug + Send + Sync {
    /// The next filling, ascending. After an error the fillings must not be used again.
    fn advance(&mut self) -> Result<Option<Vec<i64>>>;

    fn boxed_clone(&self) -> Box<dyn Fillings>;
}

impl Clone for Box<dyn Fillings> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The first optimal filling, and the rest.
pub(super) type Solution = (Vec<i64>, Box<dyn Fillings>);

/// `None` if no filling has the sum.
pub(super) fn solve(problem: &Problem) -> Result<Option<Solution>> {
    with_natural!(problem.bits(), N => solve_in::<N>(problem))
}

fn solve_in<N: Natural>(problem: &Problem) -> Result<Option<Solution>> {
    let (steps, bytes) = Table::<N>::cost(problem);
    let trial_steps = steps / TABLE_STEPS_PER_TRIAL_STEP;
    let table_fits = budget::check_steps(steps.saturating_add(trial_steps));
    let (fallback, trial_steps) = match table_fits.and(budget::check_memory(bytes)) {
        Ok(()) => (Method::Table, trial_steps),
        Err(_) => (Method::Layers, budget::steps_left() / 2),
    };
    let trial = || solve_by::<N>(Method::DepthFirst, problem);
    match budget::attempt(trial_steps, || manual::scratch(trial))? {
        Some(solution) => Ok(solution),
        None => solve_by::<N>(fallback, problem),
    }
}

fn solve_by<N: Natural>(method: Method, problem: &Problem) -> Result<Option<Solution>> {
    let mut search = match method {
        Method::Table => Search::<N>::by_table(problem)?,
        Method::Layers if problem.value_count() <= MOST_SINGLE_VALUES => {
            Search::by_bounds(&problem.in_single_values())?
        }
        _ => Search::by_bounds(problem)?,
    };
    let best = match method {
        Method::Layers => search.best_breadth_first()?,
        _ => search.best_depth_first()?,
    };
    let Some(best) = best else { return Ok(None) };
    let mut rest: Box<dyn Fillings> = Box::new(Listing::new(search, best));
    Ok(rest.advance()?.map(|first| (first, rest)))
}
