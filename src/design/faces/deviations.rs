//! A table of the small deviations from the greedy die, for limited repeats.
//!
//! At the [Lagrangian](super::lagrangian) price, each face by which a die differs from the greedy
//! choice loses a known profit, and a die that meets the goal can lose only so much. That fixes
//! the count of most values. The others, the core, go into a dynamic program from the top down,
//! whose states are the change in the number of faces and in their sum. A state is dropped once
//! the lower values cannot complete it, as judged at several prices.

use foldhash::HashMap;

use super::knapsack::{Goal, Knapsack};
use crate::Result;
use crate::limits::{List, budget, cost, prices};

/// The problem's numbers must have at most this many bits, to leave room in an `i128`.
pub(super) const MOST_BITS: u64 = 112;
/// The prices at which states are judged, in eighths of the best one.
const EIGHTHS: [i128; 11] = [8, 0, 16, 4, 12, 6, 10, 7, 9, 2, 32];
/// The bounds are brought up to date once for this many values.
const VALUES_PER_BOUND: usize = 16;

/// How many more faces than the greedy die has, and how much more they add up to.
type Change = (i64, i128);

/// A value whose count may differ from the greedy one, by `fewest` to `most`.
struct CoreValue {
    index: usize,
    value: i128,
    profit: i128,
    fewest: i64,
    most: i64,
}

/// The greedy die, in a problem whose spans are single values.
#[derive(Clone)]
pub(super) struct Baseline {
    price: i128,
    scale: i128,
    threshold: i128,
    /// Each value's profit above the threshold.
    profits: Vec<i128>,
    /// From each value on, the faces, sum and score of those with a profit above the threshold.
    totals: Vec<(i64, i128, i128)>,
}

impl Baseline {
    /// A unit of the sum costs `price / scale` in score.
    pub(super) fn new(problem: &Knapsack, price: i128, scale: i128) -> Baseline {
        let (price, scale) = (8 * price, 8 * scale);
        let scores = Vec::from_iter(problem.scores.iter().flat_map(i128::try_from));
        let spans = problem.spans.iter().zip(&scores);
        let mut profits =
            Vec::from_iter(spans.map(|(span, score)| scale * score - price * i128::from(span.low)));
        let mut order = Vec::from_iter(
            profits
                .iter()
                .zip(&problem.spans)
                .map(|(&profit, span)| (-profit, span.repeats)),
        );
        order.sort_unstable();
        let mut taken = 0;
        let last = order.iter().find(|value| {
            taken += value.1;
            taken >= problem.faces
        });
        let threshold = last.map_or(0, |last| -last.0);
        let mut totals = vec![(0, 0, 0); profits.len() + 1];
        for (index, span) in problem.spans.iter().enumerate().rev() {
            profits[index] -= threshold;
            let count = i128::from(span.repeats) * i128::from(profits[index] > 0);
            let (faces, sum, score) = totals[index + 1];
            totals[index] = (
                faces + count as i64,
                sum + count * i128::from(span.low),
                score + count * scores[index],
            );
        }
        Baseline {
            price,
            scale,
            threshold,
            profits,
            totals,
        }
    }

    /// The values that can change at a loss of at most `gap`, ascending.
    fn core(&self, problem: &Knapsack, gap: i128) -> Vec<CoreValue> {
        let values = problem.spans.iter().zip(&self.profits).enumerate();
        let choices =
            values
                .filter(|value| value.1.1.abs() <= gap)
                .map(|(index, (span, &profit))| {
                    let affordable = gap.checked_div(profit.abs()).unwrap_or(i128::MAX);
                    let count = affordable.min(span.repeats.into()) as i64;
                    let (fewest, most) = if profit > 0 { (-count, 0) } else { (0, count) };
                    CoreValue {
                        index,
                        value: span.low.into(),
                        profit,
                        fewest,
                        most,
                    }
                });
        choices.collect()
    }
}

/// For each price, the most profit that some choices can make with each change in their faces.
struct Completions {
    fewest: i64,
    by_price: Vec<(i128, Vec<i128>)>,
}

impl Completions {
    fn new(choices: &[CoreValue], price: i128) -> Result<Completions> {
        let units: i64 = choices
            .iter()
            .map(|choice| choice.most - choice.fewest)
            .sum();
        budget::check_memory(cost!(units, EIGHTHS.len(), 16))?;
        budget::spend(cost!(
            prices::sort(choices.len() as u64) + cost!(units, 4),
            EIGHTHS.len()
        ))?;
        let by_price = EIGHTHS.map(|eighths| {
            let extra = price / 8 * (eighths - 8);
            let mut order = Vec::from_iter(
                choices
                    .iter()
                    .map(|c| (c.profit - extra * c.value, c.fewest, c.most)),
            );
            order.sort_unstable_by_key(|choice| -choice.0);
            let mut best = vec![
                order
                    .iter()
                    .map(|choice| choice.0 * i128::from(choice.1))
                    .sum::<i128>(),
            ];
            for (profit, fewest, most) in order {
                (fewest..most).for_each(|_| best.push(best[best.len() - 1] + profit));
            }
            (extra, best)
        });
        Ok(Completions {
            fewest: choices.iter().map(|choice| choice.fewest).sum(),
            by_price: by_price.into(),
        })
    }

    /// False only if the choices cannot make this change at a loss of at most `gap`.
    fn allow(&self, (faces, sum): Change, gap: i128) -> bool {
        let place = usize::try_from(faces - self.fewest).unwrap_or(usize::MAX);
        let mut bounds = self
            .by_price
            .iter()
            .map(|(extra, best)| Some(best.get(place)? + extra * sum));
        bounds.all(|profit| profit.is_some_and(|profit| profit + gap >= 0))
    }
}

/// Every part of a die that can reach some score, and more.
#[derive(Clone)]
pub(super) struct Deviations {
    greedy: Baseline,
    /// Each change, with the first value that it uses and its loss, whenever that loss improved.
    found: List<(Change, usize, i128)>,
}

impl Deviations {
    pub(super) fn new(problem: &Knapsack, greedy: Baseline, score: i128) -> Result<Deviations> {
        budget::spend(cost!(problem.spans.len(), prices::LOOKUP))?;
        let (faces, sum, greedy_score) = greedy.totals[0];
        let limit = if greedy.price < 0 {
            problem.least_sum
        } else {
            problem.most_sum
        };
        let wanted = (problem.faces as i64 - faces, limit as i128 - sum);
        let gap = greedy.scale * (greedy_score - score)
            + greedy.price * wanted.1
            + greedy.threshold * i128::from(wanted.0);
        let core = greedy.core(problem, gap);

        let (mut found, mut states) = (List::new(), List::<(Change, i128)>::new());
        found.push(((0, 0), usize::MAX, 0))?;
        states.push(((0, 0), 0))?;
        let (mut places, mut unseen) = (HashMap::default(), core.len());
        for batch in core.chunks(VALUES_PER_BOUND).rev() {
            let completions = Completions::new(&core[..unseen], greedy.price)?;
            let is_open = |(faces, sum): Change, loss| {
                completions.allow((wanted.0 - faces, wanted.1 - sum), gap - loss)
            };
            budget::spend(cost!(states.len(), 2 * prices::LOOKUP))?;
            states = List::collect(states.into_iter().filter(|state| is_open(state.0, state.1)))?;
            places.clear();
            places.extend(
                states
                    .iter()
                    .enumerate()
                    .map(|(place, state)| (state.0, place)),
            );
            for choice in batch.iter().rev() {
                let (each, sign) = (choice.profit.abs(), if choice.profit > 0 { -1 } else { 1 });
                let mut longer = List::new();
                budget::spend(states.len() as u64)?;
                for &((mut faces, mut sum), mut loss) in
                    states.iter().filter(|state| state.1 <= gap - each)
                {
                    for _ in choice.fewest..choice.most {
                        (faces, sum, loss) = (
                            faces + sign,
                            sum + i128::from(sign) * choice.value,
                            loss + each,
                        );
                        budget::spend(prices::ITEM)?;
                        // The bounds still offer this value, so they hold for all greater counts too.
                        if loss > gap || !is_open((faces, sum), loss) {
                            break;
                        }
                        longer.push(((faces, sum), loss))?;
                    }
                }
                budget::spend(cost!(longer.len(), prices::hashed(states.len() as u64)))?;
                budget::check_memory(cost!(states.len() + longer.len(), 160))?;
                for (change, loss) in longer {
                    let place = *places.entry(change).or_insert(states.len());
                    match states.get_mut(place) {
                        Some(state) if state.1 <= loss => continue,
                        Some(state) => state.1 = loss,
                        None => states.push((change, loss))?,
                    }
                    found.push((change, choice.index, loss))?;
                }
            }
            unseen -= batch.len();
        }
        Ok(Deviations { greedy, found })
    }

    /// The best score of the whole die, if it meets the goal that the table was made for. Only
    /// then is the table ready for [`Self::best`].
    pub(super) fn finish(&mut self, goal: &Goal<i128>) -> Result<Option<i128>> {
        budget::spend(cost!(self.found.len(), 2))?;
        let best = self.best_among(&self.found, 0, goal);
        if best.is_some() {
            budget::spend(prices::sort(self.found.len() as u64))?;
            self.found.sort_unstable_by_key(|found| found.0);
        }
        Ok(best)
    }

    /// The best score from value `first` on, if it meets a goal that is part of the whole die's.
    pub(super) fn best(&self, first: usize, goal: &Goal<i128>) -> Result<Option<i128>> {
        let [least, most] = self.changes(first, goal);
        let found = &self.found[self.found.partition_point(|found| found.0 < least)..];
        let found = &found[..found.partition_point(|found| found.0 <= most)];
        budget::spend(cost!(found.len(), prices::ITEM))?;
        Ok(self.best_among(found, first, goal))
    }

    fn changes(&self, first: usize, goal: &Goal<i128>) -> [Change; 2] {
        let (faces, sum, _) = self.greedy.totals[first];
        [goal.least_sum, goal.most_sum].map(|end| (goal.faces as i64 - faces, end as i128 - sum))
    }

    fn best_among(
        &self,
        found: &[(Change, usize, i128)],
        first: usize,
        goal: &Goal<i128>,
    ) -> Option<i128> {
        let ([least, most], greedy) = (self.changes(first, goal), &self.greedy);
        let usable = found
            .iter()
            .filter(|found| found.1 >= first && (least..=most).contains(&found.0));
        let gains = usable.map(|&((faces, sum), _, loss)| {
            greedy.price * sum + greedy.threshold * i128::from(faces) - loss
        });
        Some(greedy.totals[first].2 + gains.max()? / greedy.scale)
            .filter(|&best| best >= goal.score)
    }
}
