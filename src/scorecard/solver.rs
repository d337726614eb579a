//! The exact worth of every position, from the last turn back to the first.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::card::{Card, Filled};
use super::moves::{Layout, Lister, Move};
use super::states::States;
use crate::error::counted;
use crate::kernel::{
    Batches, BestPlay, Endings, Estimates, Expectimax, LANES, Leaves, Weights, worker_count,
};
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{Accumulator, width_for};
use crate::reroll::Turn;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Solver {
    pub(super) card: Card,
    pub(super) states: States,
    pub(super) layout: Layout,
    pub(super) turn: Expectimax,
    /// No turn gains less than this, which is at most 0.
    lowest: i128,
    /// No turn gains more than this above `lowest`, or loses more.
    range: u128,
    /// The denominator of the values, by layer: the total weight of that many turns.
    pub(super) scales: Vec<Accumulator>,
    layers: Vec<Worth>,
}

/// For each state of a layer, the points still to come, less `lowest` for each turn.
#[derive(Clone)]
struct Worth {
    /// Times the layer's scale.
    exact: Weights,
    estimates: List<f64>,
}

/// The working space of one thread, for a batch of states.
struct Worker<'a> {
    lister: Lister<'a>,
    /// By lane, and then by leaf.
    moves: Vec<Vec<Move>>,
    estimates: Estimates<'a>,
    play: BestPlay,
}

impl Solver {
    /// Solves every state that can follow from `start`, once it is sure that they fit.
    pub(super) fn new<T: Ord + Clone>(
        turn: &Turn<T>,
        card: Card,
        start: &Filled,
    ) -> Result<Solver> {
        let open: Vec<_> = (0..card.boxes.len())
            .filter(|&index| start[index].is_none())
            .collect();
        let boxes = counted(open.len() as u64, "open box", "open boxes");
        let named = |error: Error| error.context(format_args!("a card with {boxes}"));
        let layout = Layout::new(&card, &open);
        let leaves = |hand| layout.of_hand(&card, &open, hand);
        let turn = turn.expectimax(layout.len, leaves).map_err(named)?;

        // The middle layers hold most of the states.
        let width = width_for(total_cost([
            96,
            cost!(turn.total().bits(), open.len() + 1) / 2,
        ]));
        let (steps, bytes) = (
            batch_steps(&turn, &layout, width),
            worker_bytes(&turn, &layout, 2 * width),
        );
        let check = |states: u64| {
            budget::check_memory(total_cost([cost!(states, width + 2, 8), bytes]))?;
            let batches = cost!(states / LANES as u64 + 2 * open.len() as u64, steps);
            budget::check_steps(total_cost([
                batches,
                prices::fresh_memory(cost!(states, width + 2, 8)),
            ]))
        };
        let states = States::new(&card, start, open.clone(), check).map_err(named)?;

        let scores = states
            .open
            .iter()
            .flat_map(|&index| card.boxes[index].scores.iter().copied());
        let bonuses = states
            .bonuses
            .iter()
            .map(|progress| i128::from(progress.bonus.points));
        let losses: i128 = bonuses.clone().filter(|&points| points < 0).sum();
        let wins: i128 = bonuses.filter(|&points| points > 0).sum();
        let lowest = i128::from(scores.clone().fold(0, i64::min)) + losses;
        let highest = i128::from(scores.fold(0, i64::max)) + wins;
        let scales =
            std::iter::successors(Some(BigUint::one()), |scale| Some(scale * turn.total()));
        let mut solver = Solver {
            scales: scales
                .take(states.open.len() + 1)
                .map(|scale| Accumulator::from(&scale))
                .collect(),
            layers: vec![Worth::zeros(states.len(0), 1)?],
            range: highest.abs_diff(lowest),
            card,
            states,
            layout,
            turn,
            lowest,
        };
        for layer in 1..solver.scales.len() {
            let worth = solver.solve_layer(layer).map_err(named)?;
            solver.layers.push(worth);
        }
        Ok(solver)
    }

    fn solve_layer(&self, layer: usize) -> Result<Worth> {
        let (len, scale) = (self.states.len(layer), self.scales[layer].weight());
        let mut worth = Worth::zeros(len, self.width(layer))?;
        let finish = |endings: Endings, leaves: Leaves<'_>, _: &[Vec<Move>]| {
            let values = endings.values(leaves);
            let estimates: [_; LANES] = std::array::from_fn(|lane| values.ratio(lane, scale));
            (values, estimates)
        };
        self.play(
            layer,
            len,
            |place| place as u32,
            finish,
            |batch, (values, estimates)| {
                for (lane, state) in batch.enumerate() {
                    worth.exact.add(state, values.at(lane));
                    worth.estimates[state] = estimates[lane];
                }
                Ok(())
            },
        )?;
        Ok(worth)
    }

    /// Plays a turn from each of `len` states of a layer, in batches. `finish` is given the endings
    /// and the moves of a batch, on any thread. `take` is given its results, in order.
    pub(super) fn play<R: Send>(
        &self,
        layer: usize,
        len: usize,
        state_at: impl Fn(usize) -> u32 + Sync,
        finish: impl Fn(Endings, Leaves<'_>, &[Vec<Move>]) -> R + Sync,
        mut take: impl FnMut(Range<usize>, R) -> Result<()>,
    ) -> Result<()> {
        let (later, width) = (&self.layers[layer - 1], self.width(layer));
        // An estimate is a ratio, a score and some bonuses, each rounded a few times.
        let roundings = 8 + 2 * self.states.bonuses.len();
        let error = f64::EPSILON * (roundings * layer) as f64 * self.range as f64;
        let work = |worker: &mut Worker<'_>, batch: Range<usize>| {
            let Worker {
                lister,
                moves,
                estimates,
                play,
            } = worker;
            estimates.clear();
            for (lane, place) in batch.clone().enumerate() {
                lister.list(layer, state_at(place), &mut moves[lane], |leaf, made| {
                    let bonuses = made.bonuses().map(|bonus| self.points(bonus) as f64);
                    let gain = bonuses.fold(made.score as f64, |sum, points| sum + points);
                    estimates.set(leaf, lane, gain + later.estimates[made.next as usize]);
                });
            }
            let parts = |leaf: usize, lane: usize| {
                let made: Move = moves[lane][leaf];
                (
                    later.exact.at(made.next as usize),
                    (self.gain(made) - self.lowest) as u128,
                )
            };
            let leaves = Leaves {
                parts: &parts,
                unit: self.scales[layer - 1].weight(),
                width,
            };
            let endings = play.endings(estimates, error, leaves, batch.len());
            (endings.tie_steps, finish(endings, leaves, moves))
        };

        let (steps, bytes) = (
            batch_steps(&self.turn, &self.layout, width),
            worker_bytes(&self.turn, &self.layout, width),
        );
        let _held = Held::new(bytes)?;
        budget::spend(steps)?;
        let count = worker_count(cost!(len / LANES, steps), bytes);
        let mut workers: Vec<_> = (0..count).map(|_| self.worker()).collect();
        Batches {
            items: len,
            len: LANES,
            steps,
        }
        .run(&mut workers, work, |batch, (tie_steps, result)| {
            budget::spend(tie_steps)?;
            take(batch, result)
        })
    }

    fn worker(&self) -> Worker<'_> {
        Worker {
            lister: self.lister(),
            moves: vec![vec![Move::default(); self.layout.len]; LANES],
            estimates: Estimates::new(&self.turn),
            play: BestPlay::new(&self.turn),
        }
    }

    pub(super) fn lister(&self) -> Lister<'_> {
        Lister::new(&self.card, &self.states, &self.layout)
    }

    /// The expected final score of a player with `total` in a state, times its layer's scale.
    pub(super) fn scaled_value(&self, layer: usize, state: u32, total: i128) -> BigInt {
        let offset =
            BigInt::from(self.scales[layer].to_big()) * (total + self.lowest * layer as i128);
        offset + BigInt::from(self.layers[layer].exact.get(state as usize))
    }

    /// The points of a move.
    #[inline]
    pub(super) fn gain(&self, made: Move) -> i128 {
        made.bonuses().fold(made.score.into(), |sum, bonus| {
            sum + i128::from(self.points(bonus))
        })
    }

    fn points(&self, bonus: usize) -> i64 {
        self.states.bonuses[bonus].bonus.points
    }

    /// The words of an exact value in a layer.
    pub(super) fn width(&self, layer: usize) -> usize {
        let largest = self.scales[layer].to_big() * self.range.max(1) * layer.max(1);
        width_for(largest.bits())
    }
}

impl Worth {
    fn zeros(len: usize, width: usize) -> Result<Worth> {
        Ok(Worth {
            exact: Weights::zeros_within(len as u64, width)?,
            estimates: List::filled(0.0, len as u64)?,
        })
    }
}

/// Playing a batch of states with values of `width`, if there are no near ties.
fn batch_steps(turn: &Expectimax, layout: &Layout, width: usize) -> u64 {
    // About half of the boxes are open, and best play ends on some of their leaves.
    let product = prices::product(width, width_for(turn.total().bits()));
    let leaves = cost!(layout.len + 20, LANES, total_cost([prices::ITEM, product])) / 4;
    total_cost([leaves, turn.steps()])
}

fn worker_bytes(turn: &Expectimax, layout: &Layout, width: usize) -> u64 {
    total_cost([
        turn.bytes(width),
        cost!(layout.len, LANES, size_of::<Move>()),
    ])
}
