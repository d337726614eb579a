//! The bound from putting a price on the sum (Lagrangian relaxation).
//!
//! Say the sum holds the faces down; if it holds them up, read the values from the top. Pay each
//! face `price` for every unit that it stays below the top, and call its scaled score plus that pay
//! its *worth*. Faces within the sum are paid at least a known amount, so their score is at most
//! their worth less that amount. The best worth needs no search: take the worthiest faces. Any
//! price gives a valid bound, and we use the one that gives the least for the whole die.
//!
//! At that price several values are at or above *par*, the worth of the last face taken; with free
//! repeats they are corners of the hull. Faces on those cannot change the sum modulo the gcd of
//! their distances, so other faces have to supply its remainder, and each falls short of par. The
//! least total shortfall is a shortest path over remainders. With free repeats, taking it off makes
//! the bound exact unless the path leaves too few faces for the corners.

use std::collections::BinaryHeap;

use num_integer::Integer;

use super::problem::{Goal, Problem, Span, natural, times};
use crate::Result;
use crate::kernel::Natural;
use crate::limits::{budget, cost, manual};

/// Past this many, the shortest paths cost more than they tend to save.
const MOST_PATH_CELLS: u64 = 1 << 22;

/// The values, read from whichever end makes the sum an upper limit.
#[derive(Clone, Copy, Debug)]
struct Axis {
    top: u64,
    from_top: bool,
}

impl Axis {
    fn start(self, span: &Span) -> u64 {
        if self.from_top {
            self.top - span.high
        } else {
            span.low
        }
    }

    /// The most that the positions may add up to.
    fn room<N>(self, goal: &Goal<N>) -> u128 {
        match self.from_top {
            true => times(goal.faces, self.top) - goal.least_sum,
            false => goal.most_sum,
        }
    }
}

/// A unit of the sum costs `price / scale` in score.
#[derive(Clone, Debug)]
struct Rate<N> {
    axis: Axis,
    price: N,
    scale: N,
}

/// The worthiest faces at some rate, regardless of their sum.
#[derive(Clone)]
struct Pick<N> {
    sum: u128,
    score: N,
    /// The span, worth and count of each value taken, worthiest first.
    taken: Vec<(usize, N, u64)>,
}

impl<N: Natural> Rate<N> {
    fn new(axis: Axis, price: N, scale: N) -> Self {
        Rate { axis, price, scale }
    }

    fn worth(&self, score: &N, faces: u64, sum: u128) -> N {
        let mut worth = self.scale.times(score);
        worth.add_product(&self.price, &natural(times(faces, self.axis.top) - sum));
        worth
    }

    /// Among equally worthy faces, takes the lowest positions.
    fn pick(&self, problem: &Problem, scores: &[N]) -> Result<Pick<N>> {
        let (number_steps, number_bytes) = problem.number_cost();
        let steps = 3 * number_steps + 10;
        budget::spend(cost!(scores.len(), steps))?;
        let entry = |index: usize, position: u64| {
            let worth = self.worth(&scores[index], 1, position.into());
            (worth, self.axis.top - position, index)
        };
        let starts = problem.spans.iter().map(|span| self.axis.start(span));
        let mut best: BinaryHeap<_> = starts.enumerate().map(|(i, at)| entry(i, at)).collect();
        let (mut sum, mut score, mut taken) = (0, N::zero(), Vec::new());
        let mut blanks = problem.faces;
        while let Some((worth, below_top, index)) = best.pop().filter(|_| blanks > 0) {
            budget::spend(steps + 50)?;
            budget::check_memory(cost!(taken.len(), number_bytes + 16, 4))?;
            let (span, position) = (&problem.spans[index], self.axis.top - below_top);
            let count = span.repeats.min(blanks);
            blanks -= count;
            sum += times(count, position);
            score.add_product(&scores[index], &count.into());
            taken.push((index, worth, count));
            if position - self.axis.start(span) < span.high - span.low {
                best.push(entry(index, position + 1));
            }
        }
        Ok(Pick { sum, score, taken })
    }
}

/// The best rate, and its pick.
///
/// Newton's method: the slope between a pick that fits and one that does not is the next rate.
fn balance<N: Natural>(problem: &Problem, scores: &[N]) -> Result<(Rate<N>, Pick<N>)> {
    let top = problem.top();
    let free = |from_top| Rate::new(Axis { top, from_top }, N::zero(), N::one());
    let room = |rate: &Rate<N>| rate.axis.room(&problem.goal(()));
    let (upwards, downwards) = (free(false), free(true));
    let lowest = upwards.pick(problem, scores)?;
    let (mut rate, mut over) = if lowest.sum > room(&upwards) {
        (upwards, lowest)
    } else {
        let highest = downwards.pick(problem, scores)?;
        if highest.sum <= room(&downwards) {
            return Ok((upwards, lowest));
        }
        (downwards, highest)
    };
    let mut under = Rate::new(rate.axis, N::one(), N::zero()).pick(problem, scores)?;
    loop {
        rate.price = over.score.clone();
        rate.price -= &under.score;
        rate.scale = natural(over.sum - under.sum);
        let pick = rate.pick(problem, scores)?;
        let worth = |pick: &Pick<N>| rate.worth(&pick.score, problem.faces, pick.sum);
        if worth(&pick) == worth(&under) {
            return Ok((rate, pick));
        }
        match pick.sum > room(&rate) {
            true => over = pick,
            false => under = pick,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Prices<N> {
    rate: Rate<N>,
    /// The worth of the last face of the pick.
    par: N,
    /// From each span on, how many faces are above par, and by how much in all.
    premiums: Vec<(u64, N)>,
    least_premium: N,
    paths: Option<Paths<N>>,
}

impl<N: Natural> Prices<N> {
    pub(super) fn new(problem: &Problem, scores: &[N]) -> Result<Self> {
        let (rate, pick) = balance(problem, scores)?;
        let mut prices = Prices {
            rate,
            par: pick.taken[pick.taken.len() - 1].1.clone(),
            premiums: vec![(0, N::zero()); scores.len()],
            least_premium: N::zero(),
            paths: None,
        };
        for (index, mut premium, count) in pick.taken {
            premium -= &prices.par;
            if !premium.is_zero() {
                prices.premiums[index].0 += count;
                prices.premiums[index]
                    .1
                    .add_product(&premium, &count.into());
                prices.least_premium = premium;
            }
        }
        for index in (1..scores.len()).rev() {
            let (count, premium) = prices.premiums[index].clone();
            prices.premiums[index - 1].0 += count;
            prices.premiums[index - 1].1 += &premium;
        }
        prices.paths = prices.shortest_paths(problem, scores)?;
        Ok(prices)
    }

    fn shortest_paths(&self, problem: &Problem, scores: &[N]) -> Result<Option<Paths<N>>> {
        let (price, axis) = (&self.rate.price, self.rate.axis);
        // Faces are counted at the start of their span, and what they leave of the room is slack.
        let has_slack =
            problem.least_sum < problem.most_sum || problem.spans.iter().any(|span| span.len() > 1);
        let worth = |span: &Span, score: &N| self.rate.worth(score, 1, axis.start(span).into());
        let (mut corner, mut modulus) = (None, 0);
        for (span, score) in problem.spans.iter().zip(scores) {
            let (start, worth) = (axis.start(span), worth(span, score));
            if worth > self.par && span.len() > 1 {
                // Slack within this span need not fall short of par.
                return Ok(None);
            }
            if worth >= self.par {
                modulus = start.abs_diff(*corner.get_or_insert(start)).gcd(&modulus);
            }
        }
        let corner = corner.unwrap_or_default();
        let (cells, (steps, bytes)) = (cost!(scores.len(), modulus), problem.number_cost());
        let (steps, bytes) = (cost!(cells, steps, 3), cost!(cells, bytes));
        let fits = budget::check_steps(cost!(steps, 2));
        let fits = fits.and(budget::check_memory(cost!(bytes, 2))).is_ok();
        if modulus < 2 || cells > MOST_PATH_CELLS || !fits || (has_slack && price.is_zero()) {
            return Ok(None);
        }
        budget::spend(steps)?;
        manual::hold(bytes)?;

        let mut endless = self.par.times(&problem.faces.into());
        endless.add_product(price, &natural(times(problem.faces, axis.top)));
        endless += &N::one();
        let by_slack = (0..modulus).map(|slack| match has_slack || slack == 0 {
            true => price.times(&slack.into()),
            false => endless.clone(),
        });
        let mut row: Vec<_> = by_slack.collect();
        let mut rows = Vec::with_capacity(scores.len());
        for (span, score) in problem.spans.iter().zip(scores).rev() {
            let mut shortfall = self.par.clone();
            shortfall -= (&worth(span, score)).min(&self.par);
            let shift = (axis.start(span) % modulus + modulus - corner % modulus) % modulus;
            add_step(&mut row, shift as usize, &shortfall);
            rows.push(row.clone());
        }
        rows.reverse();
        Ok(Some(Paths { corner, rows }))
    }

    /// Whether the bound lets faces from span `first` on meet a goal whose sum they can reach.
    pub(super) fn allow(&self, first: usize, goal: &Goal<N>) -> bool {
        let room = self.rate.axis.room(goal);
        let (above_par, premium) = &self.premiums[first];
        let mut available = premium.clone();
        available.add_product(&self.par, &goal.faces.into());
        available.add_product(&self.rate.price, &natural(room));

        let mut needed = self.rate.worth(&goal.score, goal.faces, 0);
        if *above_par > goal.faces {
            needed.add_product(&self.least_premium, &(above_par - goal.faces).into());
        }
        if let Some(paths) = self.paths.as_ref().filter(|_| needed <= available) {
            let row = &paths.rows[first];
            let excess = room as i128 - times(goal.faces, paths.corner) as i128;
            needed += &row[excess.rem_euclid(row.len() as i128) as usize];
        }
        needed <= available
    }
}

#[derive(Clone, Debug)]
struct Paths<N> {
    corner: u64,
    /// From each span on, the least shortfall for each remainder of the distances from `corner`.
    rows: Vec<Vec<N>>,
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
            if at >= modulus {
                at -= modulus;
            }
            if distance < distances[at] {
                distances[at] = distance;
            }
        }
    }
}
