//! Deciding whether a goal can be met, by branch and bound over the number of faces in each span.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::deviations::{Baseline, Deviations};
use super::hull::Hulls;
use super::knapsack::{Goal, Knapsack, natural, signed};
use super::lagrangian::Lagrangian;
use super::layers::Layers;
use super::listing::Oracle;
use super::table::ScoreTable;
use crate::Result;
use crate::design::blanks::Blanks;
use crate::design::threshold::{descend, highest_reached, least_ruled_out};
use crate::kernel::Natural;
use crate::limits::{Held, budget, cost, prices};

#[derive(Clone)]
enum Bounds<N> {
    Relaxed(Hulls<N>, Lagrangian<N>),
    Table(ScoreTable<N>),
}

/// The first span, the number of faces, and their least and most sum.
type Key = (usize, u64, u128, u128);

/// What is known of the best score for a key: a score that is reached, and one that is not.
type Known<N> = (Option<N>, Option<N>);

/// A span that is being given `count` faces.
struct OpenSpan<N> {
    key: Key,
    goal: Goal<N>,
    count: u64,
}

type Path<N> = Vec<OpenSpan<N>>;

#[derive(Clone)]
pub(super) struct Search<N> {
    pub(super) problem: Knapsack,
    pub(super) scores: Vec<N>,
    bounds: Bounds<N>,
    known: HashMap<Key, Known<N>>,
    layers: Option<Layers<N>>,
    deviations: Option<Deviations>,
    steps_per_bound: u64,
    bytes_per_key: u64,
    _held: Held,
}

impl<N: Natural> Search<N> {
    /// With `by_table`, each of the problem's spans must be a single value.
    pub(super) fn new(problem: Knapsack, by_table: bool) -> Result<Self> {
        let ((steps, bytes), spans) = (problem.number_cost(), problem.spans.len() as u64);
        let cost = match by_table {
            true => ScoreTable::<N>::cost(&problem),
            false => (cost!(spans, 16 * steps + 50), cost!(spans, 6 * bytes + 200)),
        };
        budget::spend(cost.0)?;
        let _held = Held::new(cost.1)?;
        let scores: Vec<_> = problem.scores.iter().map(N::from_big).collect();
        let bounds = if by_table {
            Bounds::Table(ScoreTable::new(&problem, &scores))
        } else {
            let lagrangian = Lagrangian::new(&problem, &scores)?;
            Bounds::Relaxed(Hulls::new(&problem.spans, &scores), lagrangian)
        };
        // With limited repeats, finding the reach of the sum takes two binary searches.
        let reach_steps = u64::from(problem.limits_repeats()) * 3 * spans.bit_length();
        Ok(Search {
            problem,
            scores,
            bounds,
            known: HashMap::default(),
            layers: None,
            deviations: None,
            steps_per_bound: 6 * steps + 25 + reach_steps,
            // A hash table that is growing holds up to three and a half slots for each key.
            bytes_per_key: 4 * size_of::<(Key, Known<N>)>() as u64 + 2 * bytes,
            _held,
        })
    }

    /// The best score of the whole die, or `None` if no die has the sum.
    pub(super) fn best_depth_first(&mut self) -> Result<Option<N>> {
        let bound = self.score_out_of_bounds()?;
        let best = highest_reached(bound, 4, |score| {
            let goal = self.problem.goal(N::from_big(score));
            Ok(self.reach(0, goal)?.map(N::into))
        })?;
        Ok(best.as_ref().map(N::from_big))
    }

    /// The same as [`Self::best_depth_first`], by way of [`Layers`].
    pub(super) fn best_breadth_first(&mut self) -> Result<Option<N>> {
        let bound = self.score_out_of_bounds()?;
        let found = descend(bound, 2, |score| {
            let goal = self.problem.goal(N::from_big(score));
            let goal = self.problem.tightened(0, goal);
            let layers = Layers::new(self, goal.clone())?;
            let best = layers.verdict(0, &goal).flatten();
            Ok(best.map(|best| (best, layers)))
        })?;
        Ok(found.map(|((best, layers), _)| {
            self.layers = Some(layers);
            best
        }))
    }

    /// The same again, by way of [`Deviations`].
    pub(super) fn best_by_deviations(&mut self) -> Result<Option<N>> {
        let Bounds::Relaxed(_, lagrangian) = &self.bounds else {
            return self.best_depth_first();
        };
        let (price, scale) = lagrangian.price();
        let greedy = Baseline::new(&self.problem, price, scale);
        let found = descend(self.score_out_of_bounds()?, 2, |score| {
            let mut table = Deviations::new(&self.problem, greedy.clone(), signed(score))?;
            let best = table.finish(&self.problem.goal(signed(score)))?;
            Ok(best.map(|best| (best, table)))
        })?;
        Ok(found.map(|((best, table), _)| {
            self.deviations = Some(table);
            natural(best as u128)
        }))
    }

    /// About the least score of the whole die that the bounds rule out.
    fn score_out_of_bounds(&self) -> Result<BigUint> {
        least_ruled_out(self.problem.score_ceiling(), |score| {
            self.allows(0, &self.problem.goal(N::from_big(score)))
        })
    }

    /// The score of some faces from span `first` on that meet the goal, if there are any.
    fn reach(&mut self, first: usize, goal: Goal<N>) -> Result<Option<N>> {
        let mut path = Vec::new();
        let mut next = Some((first, goal));
        loop {
            if let Some((first, goal)) = next
                && let Some(mut score) = self.enter(first, goal, &mut path)?
            {
                for OpenSpan { key, count, .. } in path.into_iter().rev() {
                    score.add_product(&self.scores[key.0], &count.into());
                    self.known.entry(key).or_default().0 = Some(score.clone());
                }
                return Ok(Some(score));
            }
            while let Some(spent) = path.pop_if(|branch| branch.count == 0) {
                self.known.entry(spent.key).or_default().1 = Some(spent.goal.score);
            }
            let Some(branch) = path.last_mut() else {
                return Ok(None);
            };
            branch.count -= 1;
            let (index, count) = (branch.key.0, branch.count);
            let sums = self.problem.spans[index].sums(count);
            let rest = self.after(&branch.goal, index, count, sums);
            next = rest.map(|rest| (index + 1, rest));
        }
    }

    /// Gives a score that is known to meet the goal, or adds a branch, or finds it hopeless.
    fn enter(&self, mut first: usize, goal: Goal<N>, path: &mut Path<N>) -> Result<Option<N>> {
        let most = loop {
            if !self.allows(first, &goal)? {
                return Ok(None);
            }
            if goal.faces == 0 {
                return Ok(Some(N::zero()));
            }
            match self.most_faces(first, self.problem.spans[first], &goal)? {
                0 => first += 1,
                most => break most,
            }
        };
        let tight = self.problem.tightened(first, goal.clone());
        // The key is looked up here and stored later, and a large table misses the cache.
        budget::spend(12 * prices::LOOKUP)?;
        if let Some(verdict) = (self.layers.as_ref()).and_then(|l| l.verdict(first, &tight)) {
            return Ok(verdict);
        }
        if let Some(deviations) = &self.deviations {
            let Goal {
                faces,
                least_sum,
                most_sum,
                ..
            } = tight;
            let goal = Goal {
                faces,
                least_sum,
                most_sum,
                score: signed(&goal.score),
            };
            return Ok(deviations
                .best(first, &goal)?
                .map(|best| natural(best as u128)));
        }
        let key = (first, tight.faces, tight.least_sum, tight.most_sum);
        if let Some((reached, missed)) = self.known.get(&key) {
            if reached.as_ref().is_some_and(|score| *score >= goal.score) {
                return Ok(reached.clone());
            }
            if missed.as_ref().is_some_and(|score| *score <= goal.score) {
                return Ok(None);
            }
        }
        budget::check_memory(cost!(self.known.len() + path.len(), self.bytes_per_key))?;
        let count = most + 1;
        path.push(OpenSpan { key, goal, count });
        Ok(None)
    }
}

impl<N: Natural> Oracle for Search<N> {
    type Gain = N;

    fn blanks(&self) -> &Blanks {
        &self.problem
    }

    fn score_left(&self, needed: &N, index: usize, count: u64) -> N {
        let mut left = needed.clone();
        left -= (&self.scores[index].times(&count.into())).min(needed);
        left
    }

    fn allows(&self, first: usize, goal: &Goal<N>) -> Result<bool> {
        budget::spend(self.steps_per_bound)?;
        if goal.faces == 0 {
            return Ok(goal.least_sum == 0 && goal.score.is_zero());
        }
        if !goal.has_reachable_sum(&self.problem, first) {
            return Ok(false);
        }
        Ok(match &self.bounds {
            Bounds::Relaxed(hulls, dual) => dual.allow(first, goal) && hulls.allow(first, goal),
            Bounds::Table(table) => table.allow(first, goal),
        })
    }

    fn reaches(&mut self, first: usize, goal: Goal<N>) -> Result<bool> {
        Ok(self.reach(first, goal)?.is_some())
    }

    fn make_room(&mut self) {
        let twice = cost!(self.known.len(), self.bytes_per_key, 2);
        if budget::check_memory(twice).is_err() {
            self.known = HashMap::default();
        }
    }
}
