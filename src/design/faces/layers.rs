//! A table of only the partial dice that the bounds allow.
//!
//! Depth first, the same remainder of a die can be reached many times, each with a little less
//! score to find, and is searched again each time. Going through the spans breadth first instead
//! keeps only the least score that each remainder is asked for. A pass back then gives each its
//! best score, exactly so whenever that is enough.

use super::knapsack::Goal;
use super::listing::Oracle;
use super::search::Search;
use crate::Result;
use crate::kernel::Natural;
use crate::limits::{Held, budget, cost, prices};

/// For each span, the goals that may be left for it and later spans, sorted by their faces and
/// sums. Each has its best score if that meets it.
#[derive(Clone)]
pub(super) struct Layers<N>(Vec<Vec<(Goal<N>, Option<N>)>>, Held);

fn place<N>(goal: &Goal<N>) -> (u64, u128, u128) {
    (goal.faces, goal.least_sum, goal.most_sum)
}

impl<N: Natural> Layers<N> {
    /// The layers below the whole die's tightened `goal`.
    pub(super) fn new(search: &Search<N>, goal: Goal<N>) -> Result<Self> {
        let (spans, number_bytes) = (search.problem.spans.len(), search.problem.number_cost().1);
        let bytes = size_of::<(Goal<N>, Option<N>)>() as u64 + 2 * number_bytes;
        budget::spend(cost!(spans, prices::LOOKUP))?;
        let first = search.allows(0, &goal)?.then_some((goal, None));
        let mut layers = Layers(vec![Vec::from_iter(first)], Held::default());
        for index in 0..spans {
            let mut next = Vec::new();
            for (goal, _) in layers.0[index].iter().filter(|entry| entry.0.faces > 0) {
                each_rest(search, index, goal, |_, rest| next.push((rest, None)))?;
                budget::check_memory(cost!(next.len(), bytes, 2))?;
            }
            next.sort_unstable_by(|(a, _), (b, _)| (place(a), &a.score).cmp(&(place(b), &b.score)));
            next.dedup_by_key(|entry| place(&entry.0));
            next.shrink_to_fit();
            layers.1.grow(cost!(next.len(), bytes))?;
            layers.0.push(next);
        }
        layers.score(search).map(|()| layers)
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
        if let Some(rest) = search.after(goal, index, count, span.sums(count))
            && search.allows(index + 1, &rest)?
        {
            budget::spend(4 * prices::LOOKUP)?;
            visit(count, search.problem.tightened(index + 1, rest));
        }
    }
    Ok(())
}
