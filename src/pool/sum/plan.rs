//! Choosing how to sum neighbouring places of a pool, by predicted cost.

use super::compounding::Compounding;
use super::faces::Faces;
use super::levels::{Levels, Runs};
use super::piecewise::Piecewise;
use super::standing::Standing;
use super::{alike, extreme, fair, marks};
use crate::distribution::ExplodingDie;
use crate::kernel::multiset_count;
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{power_bits, width_for};
use crate::pool::grid::Grid;
use crate::rules::Selection;
use crate::{Distribution, Order, Result};

/// A prediction may be this many times too high.
const DOUBT: u64 = 8;

/// Each die, and how many of it.
pub(super) type Rolled<'a, T> = [(&'a Distribution<T>, u64)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Summation {
    Fair,
    Extreme,
    Piecewise,
    Compounding,
    Alike,
    Keep,
    Drop,
    Walk,
}

/// A sum of all but the highest and lowest few of some dice that never explode.
pub(super) struct KeptSum<'a, T> {
    dice: Vec<(&'a Distribution<T>, u64)>,
    runs: Runs<'a, T>,
    grid: Grid,
    /// For fair dice whose values are evenly spaced, the order of those.
    slope: Option<Order>,
    /// For like dice that are not fair, the methods that their weights allow.
    piecewise: Option<Piecewise<'a>>,
    compounding: Option<Compounding<'a>>,
    /// The end where fewer dice are dropped is the near one.
    from_top: bool,
    dropped: [u64; 2],
    kept: u64,
}

impl<'a, T: Ord + Clone> KeptSum<'a, T> {
    /// At least one die is kept, and one is dropped.
    pub(super) fn new(
        dice: &Rolled<'a, T>,
        [highest, lowest]: [u64; 2],
        value: impl Fn(&T) -> i64,
    ) -> Result<Self> {
        let runs = Runs::new(dice.iter().flat_map(|it| it.0.support()), value)?;
        let mut dice = dice.to_vec();
        dice.sort_by(|(a, _), (b, _)| {
            let by_weights = || a.table().iter().cmp(b.table().iter());
            a.support().cmp(b.support()).then_with(by_weights)
        });
        dice.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            first.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        let values = List::collect(runs.values())?;
        let grid = Grid::of(&values);
        let is_fair = dice.len() == 1 && dice[0].0.is_uniform() && runs.faces == values.len();
        let slope = grid.slope(&values).filter(|_| is_fair);
        let kept = dice.iter().map(|it| it.1).sum::<u64>() - highest - lowest;
        let (mut piecewise, mut compounding) = (None, None);
        if let ([(die, _)], None) = (&dice[..], slope)
            && let Some(faces) = Faces::new(die, (&values, &grid), [highest, lowest], kept)?
        {
            (piecewise, compounding) = (Piecewise::new(&faces)?, Compounding::new(&faces)?);
        }
        Ok(KeptSum {
            kept,
            slope,
            piecewise,
            compounding,
            from_top: highest <= lowest,
            dropped: [highest.min(lowest), highest.max(lowest)],
            dice,
            runs,
            grid,
        })
    }

    /// The sum by the cheapest method. `None` if that is the walk.
    pub(super) fn run(mut self) -> Result<Option<Distribution>> {
        if self.grid.span == 0 {
            return Ok(Some(Distribution::constant(
                self.grid.outcome(self.kept, 0)?,
            )));
        }
        let (method, steps) = self
            .methods()
            .into_iter()
            .min_by_key(|it| it.1)
            .unwrap_or((Summation::Walk, 0));
        if method == Summation::Fair {
            // It has no use for them, and dice of millions of faces need the room.
            self.runs.runs = List::new();
        }
        // Only the walk learns the true size of its work before it starts, so it gets the last word.
        match steps / DOUBT > budget::steps_left() {
            true => Ok(None),
            false => self.run_by(method),
        }
    }

    pub(super) fn run_by(&self, method: Summation) -> Result<Option<Distribution>> {
        let levels = || {
            let faces = self.dice.iter().map(|it| it.0.support().len() as u64);
            let _held = Held::new(cost!(total_cost(faces), 2 * size_of::<(T, bool)>()))?;
            let steady = |&(die, count): &(_, u64)| (ExplodingDie::new(die, 0, |_| false), count);
            let dice: Vec<_> = self.dice.iter().map(steady).collect();
            Levels::new(
                &dice,
                &self.runs,
                self.from_top,
                self.grid.lowest,
                self.kept,
            )
        };
        Ok(Some(match method {
            Summation::Fair => {
                let keeps_largest = self.from_top == (self.slope == Some(Order::Ascending));
                fair::sum(&self.grid, self.dice[0].1, self.kept, keeps_largest)?
            }
            Summation::Piecewise => return self.piecewise.as_ref().map(Piecewise::sum).transpose(),
            Summation::Compounding => {
                return self.compounding.as_ref().map(Compounding::sum).transpose();
            }
            Summation::Extreme => extreme::first(&levels()?)?,
            Summation::Alike => alike::sum(&levels()?, self.dropped)?,
            Summation::Keep => marks::keep(&levels()?, self.dropped[0])?,
            Summation::Drop => marks::drop(&levels()?, self.dropped)?,
            Summation::Walk => return Ok(None),
        }))
    }

    /// Every method that applies, with its predicted steps.
    pub(super) fn methods(&self) -> Vec<(Summation, u64)> {
        let size = Workload {
            levels: self.runs.runs.len() as u64,
            span: self.grid.span,
            width: width_for(total_cost(
                self.dice.iter().map(|it| power_bits(it.0.total(), it.1)),
            )) as u64,
        };
        let (kept, [near, _]) = (self.kept, self.dropped);
        let counts = || self.dice.iter().map(|it| it.1);
        // The powers of a compounding die take a longer recurrence.
        let slowness = 1 + u64::from(self.compounding.is_some());
        let mut methods = vec![
            (Summation::Walk, self.walk_steps(&size)),
            (
                Summation::Drop,
                cost!(size.drop(counts(), self.dropped), slowness),
            ),
        ];
        if self.slope.is_some() && near == 0 {
            methods.push((
                Summation::Fair,
                fair::steps(size.levels, self.dice[0].1, kept, size.width as usize),
            ));
        }
        if near == 0 && kept == 1 {
            let per_level = extreme::steps(self.dice.len(), size.width as usize);
            methods.push((Summation::Extreme, cost!(size.levels + 4, per_level, 2)));
        }
        methods.extend(
            self.piecewise
                .iter()
                .map(|it| (Summation::Piecewise, it.steps())),
        );
        methods.extend(
            self.compounding
                .iter()
                .map(|it| (Summation::Compounding, it.steps())),
        );
        if self.dice.len() == 1 {
            methods.push((Summation::Alike, size.alike(near, kept)));
        }
        if near == 0 || kept == 1 {
            methods.push((Summation::Keep, size.keep(counts(), near + kept, near == 0)));
        }
        // Only the closed form knows that its weights have no common factor.
        let reducing = cost!(prices::gcd(size.width as usize), 2);
        for (_, steps) in methods.iter_mut().filter(|it| it.0 != Summation::Fair) {
            *steps = steps.saturating_add(reducing);
        }
        methods
    }

    fn walk_steps(&self, size: &Workload) -> u64 {
        // From the top down, fair dice with the same lowest face come to be walked as one kind.
        let merge = |(a, _): &(&Distribution<T>, u64), (b, _): &(&Distribution<T>, u64)| {
            self.from_top
                && a.is_uniform()
                && b.is_uniform()
                && b.support().starts_with(a.support())
        };
        let counts = self
            .dice
            .chunk_by(merge)
            .map(|run| run.iter().map(|it| it.1).sum::<u64>());
        let (kept, reach) = (self.kept, self.kept + self.dropped[0]);
        let by_kinds = counts
            .clone()
            .fold(1, |edges, count| cost!(edges, multiset_count(3, count)));
        let edges = by_kinds.min(multiset_count(2 * counts.count() as u64 + 1, reach));
        let carrying = cost!(edges / reach + 1, kept, kept) / reach;
        let dice = reach + self.dropped[1];
        let per_row = cost!(
            size.width,
            size.width / 2 / kept + cost!(size.width, kept) / dice / 3 + 1
        );
        let per_face = cost!(edges, prices::EDGE).saturating_add(cost!(
            carrying,
            size.rows(kept) / 5,
            per_row
        ));
        cost!(self.runs.faces, per_face.saturating_add(prices::LAYER))
    }
}

/// What the cost of a method depends on, beside the numbers of dice.
struct Workload {
    levels: u64,
    /// From the lowest score to the highest.
    span: u64,
    /// That of the weight of all rolls.
    width: u64,
}

impl Workload {
    /// The different sums of so many dice.
    fn rows(&self, dice: u64) -> u64 {
        cost!(dice, self.span)
            .saturating_add(1)
            .min(multiset_count(self.levels, dice))
    }

    /// Multiplying so many rows by the polynomial of one die.
    fn pass(&self, rows: u64) -> u64 {
        let per_row = if self.width == 1 {
            8
        } else {
            cost!(self.width, 5).saturating_add(25)
        };
        cost!(rows, per_row).saturating_add(1000)
    }

    fn alike(&self, near: u64, kept: u64) -> u64 {
        let number = cost!(self.width, self.width) / 8 + 100;
        let horner = |rows| cost!(kept, self.pass(rows).saturating_add(number));
        let per_level = match near {
            0 => horner(self.rows(kept) / 4),
            _ => {
                let per_pair =
                    horner(self.rows(kept) / 6).saturating_add(cost!(kept, kept, number) / 2);
                let pairs = if kept > 1 { self.levels / 2 } else { 0 };
                cost!(pairs, per_pair).saturating_add(cost!(near + kept, self.pass(1) / 4))
            }
        };
        cost!(self.levels, per_level.saturating_add(4 * number)).saturating_add(5000)
    }

    fn keep(&self, counts: impl Iterator<Item = u64> + Clone, marks: u64, scores: bool) -> u64 {
        let factors = counts.clone().map(|count| count.min(marks));
        let passes = cost!(
            total_cost(factors.clone()) - factors.max().unwrap_or(0) + 4,
            marks
        );
        let rows = if scores { self.rows(marks) / 4 } else { 0 };
        let per_level = cost!(passes, self.pass(rows)).saturating_add(self.series(counts));
        cost!(self.levels + 1, per_level)
    }

    fn drop(&self, counts: impl Iterator<Item = u64> + Clone, [near, far]: [u64; 2]) -> u64 {
        let (dice, kinds) = (total_cost(counts.clone()), counts.clone().count());
        let (bounds, rows, marks) = match near {
            0 => (self.levels + 1, self.rows(dice) / 2, far),
            _ => (
                multiset_count(self.levels + 1, 2),
                self.rows(dice) / 3,
                cost!(near, far),
            ),
        };
        let factors = total_cost(counts.clone().map(|count| count.min(near + far - 1)));
        // The terms of like dice share their tables, and differ only by a factor.
        let passes = if kinds == 1 {
            factors + 1
        } else {
            cost!(factors + 3, marks)
        };
        let factor_width = cost!(self.width, near + far) / dice + 1;
        let additions = cost!(
            marks,
            2 + 2 * near.min(1),
            rows,
            cost!(self.width, factor_width) / 2 + 2
        );
        let scalings = cost!(factors, marks, 300);
        let parts = [
            cost!(passes, self.pass(rows)),
            additions,
            scalings,
            self.series(counts),
        ];
        cost!(bounds, total_cost(parts))
    }

    /// Splitting each die at a boundary.
    fn series(&self, counts: impl Iterator<Item = u64>) -> u64 {
        cost!(counts.count(), 30 * self.levels + 2000)
    }
}

/// The sum of the scores of the dice that `selection` keeps, which must be at one end or in the
/// middle, of some dice and the extra dice that they bring.
pub(super) fn sum_with_exploding<T: Ord + Clone>(
    dice: &[(ExplodingDie<T>, u64)],
    selection: Selection,
    score: impl Fn(&T) -> i64,
) -> Result<Distribution> {
    let most = total_cost(
        dice.iter()
            .map(|(die, count)| cost!(*count, die.extra_rolls() + 1)),
    );
    let kept = selection.kept(most);
    if kept == 0 {
        return Ok(Distribution::constant(0));
    }
    if kept == most {
        let sums = dice
            .iter()
            .map(|(die, count)| Ok((die.sum_by(&score)?, *count)));
        return Distribution::sum_all_within(sums.collect::<Result<Vec<_>>>()?);
    }
    let rolls = dice.iter().flat_map(|(die, _)| [&die.first, &die.extra]);
    let runs = Runs::new(rolls.flat_map(Distribution::support).map(|it| &it.0), score)?;
    let levels = |from_top| Levels::new(dice, &runs, from_top, 0, kept);
    match selection {
        Selection::Drop { highest, lowest } => {
            let (levels, dropped) = (
                levels(highest <= lowest)?,
                [highest.min(lowest), highest.max(lowest)],
            );
            match Standing::new(&levels, dropped).filter(Standing::is_cheaper) {
                Some(standing) => standing.sum(),
                None => marks::drop(&levels, dropped),
            }
        }
        _ => match levels(matches!(selection, Selection::Highest(_)))? {
            levels if kept == 1 => extreme::first(&levels),
            levels => marks::keep(&levels, 0),
        },
    }
}
