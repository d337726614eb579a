//! The bound from putting a price on the sum (Lagrangian relaxation).
//!
//! Say the sum holds the faces down; if it holds them up, read the values from the top. Pay each
//! face `price` for every unit that it stays below the top, and call its scaled score plus that pay
//! its profit. Faces within the sum are paid at least a known amount, so their score is at most
//! their profit less that amount. The best profit needs no search: take faces greedily. Any price
//! gives a valid bound, and we use the one that gives the least for the whole die.
//!
//! At that price several values are at or above the threshold, the profit of the last face taken;
//! with free repeats they are corners of the hull. Faces on those cannot change the sum modulo the
//! gcd of their distances, so other faces have to supply its remainder, and each falls short of the
//! threshold. The least total shortfall is a shortest path over remainders (Gomory's group
//! relaxation). With free repeats, taking it off makes the bound exact unless the path leaves too
//! few faces for the corners.

use std::collections::BinaryHeap;

use num_integer::Integer;

use super::knapsack::{Goal, Knapsack, ValueSpan, natural, signed, times};
use crate::Result;
use crate::kernel::Natural;
use crate::limits::{Held, budget, cost, prices};

/// Past this many, the shortest paths cost more than they tend to save.
const MOST_PATH_CELLS: u64 = 1 << 22;

/// A unit of the sum costs `price / scale` in score. A value's position is read from whichever end
/// makes the sum an upper limit.
#[derive(Clone)]
struct Multiplier<N> {
    top: u64,
    from_top: bool,
    price: N,
    scale: N,
}

/// The most profitable faces at some multiplier, regardless of their sum.
struct Greedy<N> {
    sum: u128,
    score: N,
    /// The span, profit and count of each value taken, most profitable first.
    taken: Vec<(usize, N, u64)>,
}

impl<N: Natural> Multiplier<N> {
    fn start(&self, span: &ValueSpan) -> u64 {
        match self.from_top {
            true => self.top - span.high,
            false => span.low,
        }
    }

    /// The most that the positions may add up to.
    fn room<S>(&self, goal: &Goal<S>) -> u128 {
        match self.from_top {
            true => times(goal.faces, self.top) - goal.least_sum,
            false => goal.most_sum,
        }
    }

    fn profit(&self, score: &N, faces: u64, sum: u128) -> N {
        let mut profit = self.scale.times(score);
        profit.add_product(&self.price, &natural(times(faces, self.top) - sum));
        profit
    }

    /// Among equally profitable faces, takes the lowest positions.
    fn greedy(&self, problem: &Knapsack, scores: &[N]) -> Result<Greedy<N>> {
        let (number_steps, number_bytes) = problem.number_cost();
        let steps = 3 * number_steps + 10;
        budget::spend(cost!(scores.len(), steps))?;
        let entry = |index: usize, position: u64| {
            let profit = self.profit(&scores[index], 1, position.into());
            (profit, self.top - position, index)
        };
        let starts = problem.spans.iter().map(|span| self.start(span));
        let mut best: BinaryHeap<_> = starts.enumerate().map(|(i, at)| entry(i, at)).collect();
        let (mut sum, mut score, mut taken) = (0, N::zero(), Vec::new());
        let mut blanks = problem.faces;
        while let Some((profit, below_top, index)) = best.pop().filter(|_| blanks > 0) {
            budget::spend(steps + prices::ALLOCATION)?;
            budget::check_memory(cost!(taken.len(), number_bytes + 16, 4))?;
            let (span, position) = (&problem.spans[index], self.top - below_top);
            let count = span.repeats.min(blanks);
            blanks -= count;
            sum += times(count, position);
            score.add_product(&scores[index], &count.into());
            taken.push((index, profit, count));
            if position - self.start(span) < span.high - span.low {
                best.push(entry(index, position + 1));
            }
        }
        Ok(Greedy { sum, score, taken })
    }
}

/// The best multiplier, and its greedy choice.
///
/// Newton's method: the slope between a choice that fits and one that does not is the next to try.
fn optimize<N: Natural>(problem: &Knapsack, scores: &[N]) -> Result<(Multiplier<N>, Greedy<N>)> {
    let mut by = Multiplier {
        top: problem.top(),
        from_top: false,
        price: N::zero(),
        scale: N::one(),
    };
    let (goal, mut over) = (problem.goal(()), by.greedy(problem, scores)?);
    if over.sum <= by.room(&goal) {
        let upwards = (by.clone(), over);
        by.from_top = true;
        over = by.greedy(problem, scores)?;
        if over.sum <= by.room(&goal) {
            return Ok(upwards);
        }
    }
    (by.price, by.scale) = (N::one(), N::zero());
    let mut under = by.greedy(problem, scores)?;
    loop {
        (by.price, by.scale) = (over.score.clone(), natural(over.sum - under.sum));
        by.price -= &under.score;
        let greedy = by.greedy(problem, scores)?;
        let profit = |choice: &Greedy<N>| by.profit(&choice.score, problem.faces, choice.sum);
        if profit(&greedy) == profit(&under) {
            return Ok((by, greedy));
        }
        match greedy.sum > by.room(&goal) {
            true => over = greedy,
            false => under = greedy,
        }
    }
}

#[derive(Clone)]
pub(super) struct Lagrangian<N> {
    multiplier: Multiplier<N>,
    /// The profit of the last face of the greedy choice.
    threshold: N,
    /// From each span on, how many faces are above the threshold, and by how much in all.
    surpluses: Vec<(u64, N)>,
    least_surplus: N,
    paths: Option<Paths<N>>,
}

impl<N: Natural> Lagrangian<N> {
    pub(super) fn new(problem: &Knapsack, scores: &[N]) -> Result<Self> {
        let (multiplier, greedy) = optimize(problem, scores)?;
        let threshold = greedy.taken[greedy.taken.len() - 1].1.clone();
        let (mut surpluses, mut least_surplus) = (vec![(0, N::zero()); scores.len()], N::zero());
        for (index, mut surplus, count) in greedy.taken.into_iter().filter(|t| t.1 > threshold) {
            surplus -= &threshold;
            surpluses[index].0 += count;
            surpluses[index].1.add_product(&surplus, &count.into());
            least_surplus = surplus;
        }
        for index in (1..scores.len()).rev() {
            let (count, surplus) = surpluses[index].clone();
            surpluses[index - 1].0 += count;
            surpluses[index - 1].1 += &surplus;
        }
        let paths = Paths::new(problem, scores, &multiplier, &threshold)?;
        Ok(Lagrangian {
            multiplier,
            threshold,
            surpluses,
            least_surplus,
            paths,
        })
    }

    /// The price of a unit of the sum and its scale. The price is below 0 if the sum holds faces up.
    pub(super) fn price(&self) -> (i128, i128) {
        let Multiplier {
            from_top,
            price,
            scale,
            ..
        } = &self.multiplier;
        (
            if *from_top {
                -signed(price)
            } else {
                signed(price)
            },
            signed(scale),
        )
    }

    /// Whether the bound lets faces from span `first` on meet a goal whose sum they can reach.
    pub(super) fn allow(&self, first: usize, goal: &Goal<N>) -> bool {
        let room = self.multiplier.room(goal);
        let (above, surplus) = &self.surpluses[first];
        let mut available = surplus.clone();
        available.add_product(&self.threshold, &goal.faces.into());
        available.add_product(&self.multiplier.price, &natural(room));

        let mut needed = self.multiplier.profit(&goal.score, goal.faces, 0);
        if *above > goal.faces {
            needed.add_product(&self.least_surplus, &(above - goal.faces).into());
        }
        if let Some(paths) = self.paths.as_ref().filter(|_| needed <= available) {
            let row = &paths.rows[first];
            let excess = room as i128 - times(goal.faces, paths.corner) as i128;
            needed += &row[excess.rem_euclid(row.len() as i128) as usize];
        }
        needed <= available
    }
}

#[derive(Clone)]
struct Paths<N> {
    corner: u64,
    /// From each span on, the least shortfall for each remainder of the distances from `corner`.
    rows: Vec<Vec<N>>,
    _held: Held,
}

impl<N: Natural> Paths<N> {
    /// `floor` is the threshold.
    fn new(
        problem: &Knapsack,
        scores: &[N],
        by: &Multiplier<N>,
        floor: &N,
    ) -> Result<Option<Self>> {
        // Faces are counted at the start of their span, and what they leave of the room is slack.
        let has_slack =
            problem.least_sum < problem.most_sum || problem.spans.iter().any(|span| span.len() > 1);
        let profit = |span: &ValueSpan, score: &N| by.profit(score, 1, by.start(span).into());
        let (mut corner, mut modulus) = (None, 0);
        for (span, score) in problem.spans.iter().zip(scores) {
            let (start, profit) = (by.start(span), profit(span, score));
            if profit > *floor && span.len() > 1 {
                // Slack within this span need not fall short of the threshold.
                return Ok(None);
            }
            if profit >= *floor {
                modulus = start.abs_diff(*corner.get_or_insert(start)).gcd(&modulus);
            }
        }
        let corner = corner.unwrap_or_default();
        let (cells, (steps, bytes)) = (cost!(scores.len(), modulus), problem.number_cost());
        let (steps, bytes) = (cost!(cells, steps, 3), cost!(cells, bytes));
        let fits = budget::check_steps(cost!(steps, 2));
        let fits = fits.and(budget::check_memory(cost!(bytes, 2))).is_ok();
        if modulus < 2 || cells > MOST_PATH_CELLS || !fits || (has_slack && by.price.is_zero()) {
            return Ok(None);
        }
        budget::spend(steps)?;
        let _held = Held::new(bytes)?;

        let mut endless = floor.times(&problem.faces.into());
        endless.add_product(&by.price, &natural(times(problem.faces, by.top)));
        endless += &N::one();
        let by_slack = (0..modulus).map(|slack| match has_slack || slack == 0 {
            true => by.price.times(&slack.into()),
            false => endless.clone(),
        });
        let mut row: Vec<_> = by_slack.collect();
        let mut rows = Vec::with_capacity(scores.len());
        for (span, score) in problem.spans.iter().zip(scores).rev() {
            let mut shortfall = floor.clone();
            shortfall -= (&profit(span, score)).min(floor);
            let shift = (by.start(span) % modulus + modulus - corner % modulus) % modulus;
            add_step(&mut row, shift as usize, &shortfall);
            rows.push(row.clone());
        }
        rows.reverse();
        Ok(Some(Paths {
            corner,
            rows,
            _held,
        }))
    }
}

/// Lets the paths take any number of steps of one `shift` and `length`. Twice round each cycle of
/// remainders is enough, because the second lap has the cycle's best start behind it.
fn add_step<N: Natural>(distances: &mut [N], shift: usize, length: &N) {
    // A step that some path already matches can shorten nothing.
    if distances[shift] <= *length {
        return;
    }
    let modulus = distances.len();
    let cycles = shift.gcd(&modulus);
    for start in 0..cycles {
        let mut at = start;
        for _ in 0..2 * modulus / cycles {
            let mut distance = distances[at].clone();
            distance += length;
            at += shift;
            at -= if at >= modulus { modulus } else { 0 };
            if distance < distances[at] {
                distances[at] = distance;
            }
        }
    }
}
