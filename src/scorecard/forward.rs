//! Following best play from the start to the end of the game.

use std::ops::Range;

use num_bigint::BigUint;

use super::moves::Move;
use super::solver::Solver;
use crate::error::checked_outcome;
use crate::kernel::{Endings, Leaves, Weights};
use crate::limits::{List, budget, cost, prices};
use crate::num::{Accumulator, Weight, width_of};
use crate::{Distribution, Fraction, Result};

/// Totals this close together share a stretch, with zeros between them.
const GAP: i128 = 4;

/// What best play adds to the sheet, on average.
pub(super) struct Averages {
    /// For each box of the card, how far its score is above its least. 0 if it starts filled.
    pub(super) boxes: Vec<Fraction>,
    /// For each bonus, how often it is earned.
    pub(super) bonuses: Vec<Fraction>,
}

/// The weights of consecutive totals.
struct Stretch {
    first: i128,
    weights: Weights,
}

/// One way from a state to the next layer.
struct Step {
    gain: i128,
    /// The place of its state among those that are reached.
    from: u32,
    to: u32,
    /// The row of its weight.
    row: u32,
}

impl Solver {
    /// Shows `visit` each move that best play makes from some states, with the place of its state
    /// and its weight out of the turn's total.
    fn best_moves(
        &self,
        layer: usize,
        states: &[u32],
        mut visit: impl FnMut(usize, Move, Weight<'_>) -> Result<()>,
    ) -> Result<()> {
        let finish = |endings: Endings, _: Leaves<'_>, moves: &[Vec<Move>]| {
            let made: Vec<_> = endings
                .iter()
                .map(|(leaf, lane, _)| moves[lane][leaf])
                .collect();
            (endings, made)
        };
        self.play(
            layer,
            states.len(),
            |place| states[place],
            finish,
            |batch: Range<usize>, (endings, made)| {
                let mut moves = endings.iter().zip(made);
                moves.try_for_each(|((_, lane, weight), made)| {
                    visit(batch.start + lane, made, weight)
                })
            },
        )
    }

    pub(super) fn averages(&self) -> Result<Averages> {
        let boxes = self.card.boxes.len();
        let turns = self.states.open.len();
        let mut means = vec![Fraction::from(0); boxes + self.states.bonuses.len()];
        // The chance of each state, times the scale.
        let mut chances = Weights::from_words(vec![1]);
        for layer in (1..=turns).rev() {
            let scale = self.scales[turns + 1 - layer].to_big();
            let width = width_of(&scale);
            let reached =
                (0..chances.len() as u32).filter(|&state| !chances.at(state as usize).is_zero());
            let states = List::collect(reached)?;
            let mut next = Weights::zeros_within(self.states.len(layer - 1) as u64, width)?;
            let mut sums = Weights::zeros_within(means.len() as u64, width + 1)?;
            let mut chance = Accumulator::zero(width);
            self.best_moves(layer, &states, |place, made, weight| {
                chance.clear();
                chance.add_product(chances.at(states[place] as usize), weight);
                next.add(made.next as usize, chance.weight());
                let filled = made.filled as usize;
                let above_least = made.score.abs_diff(self.card.boxes[filled].scores[0]);
                sums.add_product(filled, chance.weight(), Weight::from_word(&above_least));
                made.bonuses()
                    .for_each(|bonus| sums.add(boxes + bonus, chance.weight()));
                budget::spend(cost!(prices::product(width, weight.width()), 4))
            })?;
            budget::spend(cost!(means.len(), prices::gcd(width), 2))?;
            for (mean, sum) in means.iter_mut().zip(sums.iter()) {
                *mean = &*mean + Fraction::reduced(sum.to_big(), scale.clone());
            }
            chances = next;
        }
        let bonuses = means.split_off(boxes);
        Ok(Averages {
            boxes: means,
            bonuses,
        })
    }

    /// The final score, of a player who has `total` at the start.
    pub(super) fn final_scores(&self, total: i128) -> Result<Distribution> {
        let turns = self.states.open.len();
        // The states that are reached, and the totals that they are reached with.
        let mut states = List::from(vec![0]);
        // Weights are stored wide enough for the turn that is played from them.
        let width_after = |played: usize| self.scales[turns.min(played + 1)].weight().width();
        let mut weights = Weights::zeros(1, width_after(0));
        weights.add(0, Weight::ONE);
        let mut totals = List::new();
        totals.push(List::from(vec![Stretch {
            first: total,
            weights,
        }]))?;
        for layer in (1..=turns).rev() {
            let (mut steps, mut uses) = (List::new(), List::filled(0u32, states.len() as u64)?);
            let mut weights = Weights::zeros(0, width_of(self.turn.total()));
            self.best_moves(layer, &states, |place, made, weight| {
                let row = weights.len();
                weights.push_zero()?;
                weights.add(row, weight);
                uses[place] += 1;
                // The last turn leads to one state, whatever became of the bonuses.
                let to = if layer == 1 { 0 } else { made.next };
                steps.push(Step {
                    gain: self.gain(made),
                    from: place as u32,
                    to,
                    row: row as u32,
                })
            })?;
            budget::spend(prices::sort(steps.len() as u64))?;
            steps.sort_unstable_by_key(|step| (step.to, step.from));

            let width = width_after(turns + 1 - layer);
            let mut before = std::mem::take(&mut totals);
            states.truncate(0);
            for arrivals in steps.chunk_by(|a, b| a.to == b.to) {
                states.push(arrivals[0].to)?;
                totals.push(merge(arrivals, &before, &weights, width)?)?;
                for from in arrivals.iter().map(|step| step.from as usize) {
                    uses[from] -= 1;
                    if uses[from] == 0 {
                        before[from] = List::new();
                    }
                }
            }
        }
        distribution(&totals[0], &self.scales[turns].to_big())
    }
}

/// The totals with which the steps into one state arrive.
fn merge(
    arrivals: &[Step],
    before: &[List<Stretch>],
    weights: &Weights,
    width: usize,
) -> Result<List<Stretch>> {
    let shifted = arrivals.iter().flat_map(|step| {
        let stretches = before[step.from as usize].iter();
        stretches.map(move |stretch| {
            (
                stretch.first + step.gain,
                &stretch.weights,
                step.row as usize,
            )
        })
    });
    let mut parts = List::collect(shifted)?;
    budget::spend(prices::sort(parts.len() as u64))?;
    parts.sort_unstable_by_key(|part| part.0);
    let (mut merged, mut rest) = (List::new(), &parts[..]);
    while let Some(&(first, ..)) = rest.first() {
        let (mut end, mut count) = (first, 0);
        while let Some(part) = rest.get(count).filter(|part| part.0 <= end + GAP) {
            (end, count) = (end.max(part.0 + part.1.len() as i128), count + 1);
        }
        let mut sums = Weights::zeros_within((end - first) as u64, rest[0].1.width())?;
        for &(start, part, row) in &rest[..count] {
            budget::spend(cost!(part.len(), part.width(), weights.width()) + prices::LOOKUP)?;
            sums.add_multiple((start - first) as usize, part, weights.at(row));
        }
        let weights = sums.gather(0..sums.len(), width);
        merged.push(Stretch { first, weights })?;
        rest = &rest[count..];
    }
    Ok(merged)
}

fn distribution(stretches: &[Stretch], total: &BigUint) -> Result<Distribution> {
    let (mut scores, mut weights) = (List::new(), Weights::zeros(0, width_of(total)));
    for stretch in stretches {
        for (score, weight) in (stretch.first..)
            .zip(stretch.weights.iter())
            .filter(|pair| !pair.1.is_zero())
        {
            weights.push_zero()?;
            weights.add(scores.len(), weight);
            scores.push(checked_outcome(score)?)?;
        }
    }
    Distribution::from_table_within(scores.into_vec(), weights)
}
