//! A table of only the partial dice that the bounds allow.
//!
//! Depth first, the same remainder of a die can be reached many times, each with a little less
//! score to find, and is searched again each time. Going through the spans breadth first instead
//! keeps only the least score that each remainder is asked for. A pass back then gives each its
//! best score, exactly so whenever that is enough.

use super::problem::{Goal, Problem};
use super::search::Search;
use crate::Result;
use crate::kernel::Natural;
use crate::limits::{budget, cost, manual};

/// Sorting a goal into its layer, and finding it there again.
const STEPS_PER_GOAL: u64 = 100;

/// For each span, the goals that may be left for it and later spans, sorted by their faces and
/// sums. Each has its best score if that meets it.
#[derive(Clone, Debug)]
pub(super) struct Layers<N>(Vec<Vec<(Goal<N>, Option<N>)>>);

fn place<N>(goal: &Goal<N>) -> (u64, u128, u128) {
    (goal.faces, goal.least_sum, goal.most_sum)
}

impl<N: Natural> Layers<N> {
    pub(super) fn empty() -> Self {
        Layers(Vec::new())
    }

    /// The layers below the whole die's `goal`.
    pub(super) fn new(search: &Search<N>, goal: Goal<N>) -> Result<Self> {
        budget::spend(cost!(search.problem.spans.len(), 30))?;
        let mut layers = Layers(vec![Vec::new(); search.problem.spans.len() + 1]);
        if search.allows(0, &goal)? {
            layers.0[0].push((search.problem.tightened(0, goal), None));
            layers.spread(search)?;
            layers.score(search)?;
        }
        Ok(layers)
    }

    fn bytes_per_goal(problem: &Problem) -> u64 {
        size_of::<(Goal<N>, Option<N>)>() as u64 + 2 * problem.number_cost().1
    }

    pub(super) fn bytes(&self, problem: &Problem) -> u64 {
        let goals: usize = self.0.iter().map(Vec::len).sum();
        cost!(goals, Self::bytes_per_goal(problem))
    }

    fn spread(&mut self, search: &Search<N>) -> Result<()> {
        let bytes = Self::bytes_per_goal(&search.problem);
        for index in 0..search.problem.spans.len() {
            let mut next = Vec::new();
            for (goal, _) in self.0[index].iter().filter(|entry| entry.0.faces > 0) {
                each_rest(search, index, goal, |_, rest| next.push((rest, None)))?;
                budget::check_memory(cost!(next.len(), bytes, 2))?;
            }
            next.sort_unstable_by(|(a, _), (b, _)| (place(a), &a.score).cmp(&(place(b), &b.score)));
            next.dedup_by_key(|entry| place(&entry.0));
            next.shrink_to_fit();
            manual::hold(cost!(next.len(), bytes))?;
            self.0[index + 1] = next;
        }
        Ok(())
    }

    fn score(&mut self, search: &Search<N>) -> Result<()> {
        for index in (0..self.0.len()).rev() {
            let mut layer = std::mem::take(&mut self.0[index]);
            let is_dead_end = self.0.get(index + 1).is_none_or(|next| next.is_empty());
            for (goal, best) in &mut layer {
                if goal.faces == 0 {
                    *best = Some(N::zero());
                } else if !is_dead_end {
                    each_rest(search, index, goal, |count, rest| {
                        if let Some(Some(mut score)) = self.verdict(index + 1, &rest) {
                            score.add_product(&search.scores[index], &count.into());
                            *best = best.take().max(Some(score));
                        }
                    })?;
                }
            }
            // Many attempts fail outright, and then there is nothing to pass back.
            if layer.iter().all(|entry| entry.1.is_none()) {
                layer = Vec::new();
            }
            self.0[index] = layer;
        }
        Ok(())
    }

    /// The best score from span `first` on if it meets a tightened goal. The outer `None` means
    /// that the layers do not know.
    pub(super) fn verdict(&self, first: usize, goal: &Goal<N>) -> Option<Option<N>> {
        let layer = self.0.get(first)?;
        let at = layer.binary_search_by_key(&place(goal), |entry| place(&entry.0));
        let (asked, best) = &layer[at.ok()?];
        (asked.score <= goal.score).then(|| best.clone().filter(|best| *best >= goal.score))
    }
}

/// Visits each number of faces that the bounds allow in span `index`, with the goal that it leaves.
fn each_rest<N: Natural>(
    search: &Search<N>,
    index: usize,
    goal: &Goal<N>,
    mut visit: impl FnMut(u64, Goal<N>),
) -> Result<()> {
    let span = search.problem.spans[index];
    for count in 0..=search.most_faces(index, span, goal)? {
        if let Some(rest) = goal.after(count, span.sums(count), &search.scores[index])
            && search.allows(index + 1, &rest)?
        {
            budget::spend(STEPS_PER_GOAL)?;
            visit(count, search.problem.tightened(index + 1, rest));
        }
    }
    Ok(())
}
