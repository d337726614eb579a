//! The work and memory of a game, predicted from its dice and rules before anything is built.

use super::lattice::Rules;
use crate::error::counted;
use crate::kernel::multiset_count;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{power_bits, width_for};
use crate::{Distribution, Error, Result};

/// The counts that costs are made of. All saturate.
#[derive(Clone)]
pub(super) struct Size {
    rerolls: u64,
    whole: Extent,
    /// The sum over the smaller games of one reroll where dice lock.
    locked: Extent,
    pub(super) hands: u64,
    dice: u64,
    kinds: u64,
    /// Bits of the total weight of one roll of all the dice.
    roll_bits: u64,
    /// Words of the heaviest face's weight.
    weight_width: u64,
    pub(super) lattice_bytes: u64,
}

/// Some regions, their keeps, and their edges. An edge joins a keep to one with one more die.
type Extent = [u64; 3];

const NO_DICE: Extent = [1, 1, 0];

fn of_kind(faces: u64, dice: u64) -> Extent {
    // Keeps of up to n dice are hands of exactly n, with a blank as one more face.
    let up_to = |dice| multiset_count(faces + 1, dice);
    [
        1,
        up_to(dice),
        cost!(dice.checked_sub(1).map_or(0, up_to), faces),
    ]
}

fn product([regions, keeps, edges]: Extent, other: Extent) -> Extent {
    let edges = total_cost([cost!(edges, other[1]), cost!(keeps, other[2])]);
    [cost!(regions, other[0]), cost!(keeps, other[1]), edges]
}

/// The regions above every keep that leaves at most `most` dice of these kinds to roll.
fn above_locked(kinds: &[(u64, u64)], most: u64) -> Extent {
    let Some((&(faces, dice), others)) = kinds.split_first() else {
        return NO_DICE;
    };
    (0..=dice.min(most)).fold([0; 3], |sum, free| {
        let above_one = product(of_kind(faces, free), above_locked(others, most - free));
        let ways = multiset_count(faces, dice - free);
        [0, 1, 2].map(|count| total_cost([sum[count], cost!(above_one[count], ways)]))
    })
}

impl Size {
    /// Measures a game, and refuses it if even the shortest scores would not fit the budget.
    pub(super) fn within<T>(kinds: &[(Distribution<T>, u32)], rules: Rules) -> Result<Size> {
        let rolled = || kinds.iter().filter(|kind| kind.1 > 0);
        let shapes: Vec<_> = rolled()
            .map(|(die, dice)| (die.support().len() as u64, u64::from(*dice)))
            .collect();
        let extents = || shapes.iter().map(|&(faces, dice)| of_kind(faces, dice));
        let whole = extents().fold(NO_DICE, product);
        let multisets = extents().flat_map(|[_, keeps, edges]| [cost!(keeps, 8), cost!(edges, 4)]);
        let mut size = Size {
            rerolls: rules.rerolls.into(),
            whole,
            locked: [0; 3],
            hands: shapes.iter().fold(1, |hands, kind| {
                cost!(hands, multiset_count(kind.0, kind.1))
            }),
            dice: shapes.iter().map(|kind| kind.1).sum(),
            kinds: kinds.len() as u64,
            roll_bits: total_cost(
                rolled().map(|(die, dice)| power_bits(die.total(), (*dice).into())),
            ),
            weight_width: rolled().fold(1, |width, kind| width.max(kind.0.table().width() as u64)),
            lattice_bytes: total_cost(multisets.chain([cost!(whole[1], 4)])),
        };
        size.check().map_err(|error| size.named(error))?;
        // Counting these takes a step for each mix of kinds, which the first check has bounded.
        if rules.locks && rules.rerolls > 1 {
            size.locked = above_locked(&shapes, rules.most_rerolled.into());
            size.check().map_err(|error| size.named(error))?;
        }
        Ok(size)
    }

    fn check(&self) -> Result<()> {
        budget::check_memory(total_cost([self.lattice_bytes, self.solving_bytes(1)]))?;
        budget::check_steps(total_cost([self.setup_steps(), self.solving_steps(1, 1)]))?;
        match u32::try_from(self.keeps()) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::too_large("too large: a game has under 2^32 keeps")),
        }
    }

    /// Puts the game's size in front of an error's message.
    pub(super) fn named(&self, error: Error) -> Error {
        let is_saturated = self.keeps() == u64::MAX;
        error.context(format_args!(
            "a game of {}, {}{} and {}",
            counted(self.dice, "die", "dice"),
            if is_saturated { "over " } else { "" },
            counted(self.keeps(), "keep", "keeps"),
            counted(self.rerolls, "reroll", "rerolls"),
        ))
    }

    pub(super) fn keeps(&self) -> u64 {
        self.whole[1]
    }

    /// Building the lattice and listing the hands for the score.
    pub(super) fn setup_steps(&self) -> u64 {
        let lattice = total_cost([self.lattice_bytes, cost!(self.keeps(), self.kinds + 20)]);
        total_cost([lattice, cost!(self.hands, self.steps_per_hand())])
    }

    /// Listing the faces of one keep.
    pub(super) fn steps_per_hand(&self) -> u64 {
        total_cost([
            prices::ALLOCATION,
            cost!(self.dice, 5),
            cost!(self.kinds, 20),
        ])
    }

    /// One pass through every roll, on numbers that start with `range` bits, and the reduction of
    /// a fraction whose parts start with `longest`.
    pub(super) fn solving_steps(&self, range: u64, longest: u64) -> u64 {
        let width = self.mean_width(range);
        let sweeps = |[regions, keeps, edges]: Extent| {
            total_cost([
                cost!(regions, self.kinds, 3, prices::ALLOCATION),
                cost!(keeps, width + 1, 5),
                cost!(edges, total_cost([cost!(width, self.weight_width + 1), 3])),
            ])
        };
        let products = total_cost([cost!(self.keeps(), self.kinds), self.dice, 4]);
        let rescaling = cost!(
            products,
            total_cost([cost!(width, width_for(self.roll_bits)), 5])
        );
        let powers = cost!(self.dice + 4, prices::ALLOCATION);
        total_cost([
            cost!(
                total_cost([sweeps(self.whole), rescaling, powers]),
                self.rerolls + 1
            ),
            cost!(sweeps(self.locked), self.rerolls.saturating_sub(1)),
            prices::gcd(self.widest(longest)),
        ])
    }

    /// A table and a scale for each roll, and one more table for the smaller games.
    pub(super) fn solving_bytes(&self, range: u64) -> u64 {
        let table = cost!(self.keeps().saturating_add(1), self.mean_width(range), 8);
        let tables = self.rerolls + 1 + u64::from(self.locked[0] > 0);
        cost!(tables, total_cost([table, 128]))
    }

    /// The words of a row at the first roll, if scores have `bits` bits.
    pub(super) fn widest(&self, bits: u64) -> usize {
        width_for(total_cost([bits, cost!(self.rerolls + 1, self.roll_bits)]))
    }

    /// The words of a row, on average over the rolls: each adds the same number of bits.
    fn mean_width(&self, bits: u64) -> u64 {
        let narrowest = width_for(total_cost([bits, self.roll_bits]));
        (narrowest as u64 + self.widest(bits) as u64).div_ceil(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d;
    use crate::reroll::turn::Turn;

    #[test]
    fn the_predicted_counts_are_those_of_the_lattice() {
        let kinds = [(d(3), 2), (d(5), 0), (d(4), 3), (d(1), 1)];
        for most_rerolled in [0, 1, 3, 6, u32::MAX] {
            let rules = Rules {
                rerolls: 2,
                most_rerolled,
                locks: true,
                must_keep: false,
            };
            let Turn { lattice, size, .. } = Turn::new(&kinds, &[], rules).unwrap();
            let edges = |&keep: &usize| {
                let open = (0..kinds.len()).filter(|&kind| lattice.with(keep, kind, 0).is_some());
                open.map(|kind| kinds[kind].0.support().len() as u64)
                    .sum::<u64>()
            };
            let above = |locked| {
                let keeps = lattice.above(locked).1;
                [1, keeps.len() as u64, keeps.iter().map(edges).sum()]
            };
            assert_eq!(size.whole, above(0));
            assert_eq!(size.hands, lattice.hands().count() as u64);
            let locked = (0..lattice.len()).filter(|&keep| lattice.allows(keep));
            let total = locked
                .map(above)
                .fold([0; 3], |a, b| [0, 1, 2].map(|i| a[i] + b[i]));
            assert_eq!(size.locked, total);
        }
    }
}
