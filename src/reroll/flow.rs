//! Where best play ends: the forward pass from the first roll to the final hands.

use super::lattice::Lattice;
use super::values::Values;
use crate::kernel::{Region, Weights};
use crate::num::{Weight, width_of};

/// A table whose rows for the hands are in proportion to the chances of ending on them.
///
/// `by_ties` lists the keeps that the rules allow, the one that wins a tie last. The caller has
/// charged the work, from the game's `Size`.
pub(super) fn final_weights(lattice: &Lattice, values: &Values, by_ties: &[usize]) -> Weights {
    let (whole, rules) = (lattice.whole(), lattice.rules);
    let per_roll = lattice.roll_weight();
    let mut total = per_roll.clone();
    // The weight of making each keep. Before the first roll, nothing is kept.
    let mut kept = Weights::zeros(lattice.len(), width_of(&total));
    kept.add(0, Weight::ONE);
    for rerolls_left in (1..=rules.rerolls).rev() {
        let ranking = Ranking::new(values.table(rerolls_left), by_ties);
        total *= &per_roll;
        let mut next = Weights::zeros(lattice.len(), width_of(&total));
        whole.rescale(&mut kept);
        if rules.locks {
            for locked in (0..lattice.len()).filter(|&keep| !kept.at(keep).is_zero()) {
                let (region, keeps) = lattice.above(locked);
                let mut smaller = Weights::zeros(region.len, kept.width());
                smaller.add(0, kept.at(locked));
                let keeps = keeps.iter().copied();
                ranking.roll_and_keep(lattice, &region, keeps, smaller, &mut next);
            }
        } else {
            ranking.roll_and_keep(lattice, &whole, 0..lattice.len(), kept, &mut next);
        }
        kept = next;
    }
    whole.rescale(&mut kept);
    whole.spread(&mut kept);
    kept
}

/// The keeps from worst to best. Neither their values nor the rule for ties depends on the hand,
/// so a hand's best keep is the one with the highest place, which one sweep finds.
struct Ranking {
    ascending: Vec<usize>,
    /// For each keep, its place counting from 1, or 0 if it rerolls too many dice.
    places: Weights,
}

impl Ranking {
    fn new(table: &Weights, by_ties: &[usize]) -> Ranking {
        let mut ascending = by_ties.to_vec();
        ascending.sort_by_key(|&keep| table.at(keep));
        let mut places = Weights::zeros(table.len(), 1);
        for (place, &keep) in (1..).zip(&ascending) {
            places.add(keep, Weight::from_word(&place));
        }
        Ranking { ascending, places }
    }

    /// Rolls the dice that `kept` leaves out, and adds each hand's weight to its best keep in
    /// `next`. `keeps` numbers the region's keeps as the lattice does.
    fn roll_and_keep(
        &self,
        lattice: &Lattice,
        region: &Region<'_>,
        keeps: impl ExactSizeIterator<Item = usize> + Clone,
        mut kept: Weights,
        next: &mut Weights,
    ) {
        let mut best = self.places.select(keeps.clone());
        if keeps
            .clone()
            .next()
            .is_some_and(|locked| !lattice.may_keep_only(locked))
        {
            best.set_zero(0);
        }
        region.maximize(&mut best);
        region.spread(&mut kept);
        for (index, keep) in keeps.enumerate() {
            if lattice.rerolled(keep) == 0 {
                let place = best.at(index).to_word().expect("a place is one word");
                next.add(self.ascending[place as usize - 1], kept.at(index));
            }
        }
    }
}
