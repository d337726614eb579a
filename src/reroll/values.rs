//! What every keep is worth: the backward pass from the final scores to the first roll.

use num_bigint::{BigInt, BigUint};

use super::lattice::Lattice;
use super::payoffs::Payoffs;
use crate::Fraction;
use crate::kernel::Weights;
use crate::num::{Weight, width_of};

/// The solution of a lattice for one set of scores.
#[derive(Clone)]
pub(super) struct Values {
    /// By the number of rerolls that remain after the dice left out of a keep are rolled.
    stages: Vec<Stage>,
    lowest: BigInt,
    denominator: BigUint,
    pub(super) before_first_roll: Fraction,
}

#[derive(Clone)]
struct Stage {
    /// For each keep, its worth in the units of the scores' rows, times `scale`. A keep that
    /// rerolls too many dice holds zero, which never beats a legal one.
    table: Weights,
    /// The total weight of this roll of all the dice and every later one.
    scale: BigUint,
}

impl Values {
    /// The caller has charged the work, from the game's `Size`.
    pub(super) fn new(lattice: &Lattice, scores: Payoffs) -> Values {
        let (whole, rules) = (lattice.whole(), lattice.rules);
        let per_roll = lattice.roll_weight();
        let width_at = |scale: &BigUint| width_of(&(scale * &scores.bound));

        let mut scale = per_roll.clone();
        let mut table = Weights::zeros(lattice.len(), width_at(&scale));
        for (hand, score) in lattice.hands().zip(scores.rows.iter()) {
            table.add(hand, score);
        }
        whole.average(&mut table);

        let mut stages = Vec::with_capacity(rules.rerolls.max(1) as usize);
        for rerolls in 1..=rules.rerolls {
            let later = Stage::new(lattice, table, scale.clone());
            scale *= &per_roll;
            // Nothing is locked before the first roll.
            table = if rules.locks && rerolls < rules.rerolls {
                roll_around_locked(lattice, &later.table, width_at(&scale))
            } else {
                let mut table = later.table.gather(0..lattice.len(), width_at(&scale));
                whole.maximize(&mut table);
                whole.average(&mut table);
                table
            };
            stages.push(later);
        }

        let before_first_roll = worth(table.at(0), &scale, &scores.lowest, &scores.denominator);
        if stages.is_empty() {
            stages.push(Stage::new(lattice, table, scale));
        }
        Values {
            stages,
            lowest: scores.lowest,
            denominator: scores.denominator,
            before_first_roll,
        }
    }

    /// The table that orders the keeps when `rerolls_left` remain. With none left only the hands
    /// count, and the last reroll's table holds their scores.
    pub(super) fn table(&self, rerolls_left: u32) -> &Weights {
        &self.stage(rerolls_left).table
    }

    pub(super) fn of(&self, keep: usize, rerolls_left: u32) -> Fraction {
        let Stage { table, scale } = self.stage(rerolls_left);
        worth(table.at(keep), scale, &self.lowest, &self.denominator)
    }

    /// The words of a value's numerator or denominator, at most.
    pub(super) fn fraction_width(&self, rerolls_left: u32) -> usize {
        let scores = self.lowest.bits().max(self.denominator.bits());
        self.table(rerolls_left).width() + (scores / 64) as usize
    }

    fn stage(&self, rerolls_left: u32) -> &Stage {
        &self.stages[rerolls_left.saturating_sub(1) as usize]
    }
}

impl Stage {
    fn new(lattice: &Lattice, mut table: Weights, scale: BigUint) -> Stage {
        lattice.whole().rescale(&mut table);
        if !lattice.allows(0) {
            for keep in (0..lattice.len()).filter(|&keep| !lattice.allows(keep)) {
                table.set_zero(keep);
            }
        }
        Stage { table, scale }
    }
}

/// Where kept dice lock, each keep starts a smaller game of its own with the other dice.
fn roll_around_locked(lattice: &Lattice, later: &Weights, width: usize) -> Weights {
    let mut table = Weights::zeros(lattice.len(), width);
    for locked in (0..lattice.len()).filter(|&keep| lattice.allows(keep)) {
        let (region, keeps) = lattice.above(locked);
        let mut smaller = later.gather(keeps.into_iter(), width);
        if !lattice.may_keep_only(locked) {
            smaller.set_zero(0);
        }
        region.maximize(&mut smaller);
        region.average(&mut smaller);
        table.add(locked, smaller.at(0));
    }
    table
}

fn worth(row: Weight<'_>, scale: &BigUint, lowest: &BigInt, denominator: &BigUint) -> Fraction {
    let offset = BigInt::from_biguint(lowest.sign(), lowest.magnitude() * scale);
    Fraction::reduced(offset + BigInt::from(row.to_big()), scale * denominator)
}
