//! The work and memory of a game, predicted from its dice and rules before anything is built.

use super::lattice::Rules;
use super::scores::ScoreBits;
use crate::error::counted;
use crate::kernel::multiset_count;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{power_bits, width_for};
use crate::{Distribution, Error, Result};

/// Steps for the allocations of one pair of sweeps, for each kind of die.
const STEPS_PER_REGION: u64 = 150;

/// Bytes that the allocator adds to a small allocation.
pub(super) const ALLOCATION_BYTES: u64 = 16;

/// The counts that costs are made of. All saturate.
#[derive(Clone)]
pub(super) struct Size {
    rules: Rules,
    whole: Extent,
    /// The sum over the smaller games of one reroll where dice lock.
    locked: Extent,
    pub(super) hands: u64,
    dice: u64,
    kinds: u64,
    /// The kinds that have dice.
    axes: u64,
    /// Bits of the total weight of one roll of all the dice.
    roll_bits: u64,
    /// Limbs of the heaviest face's weight.
    weight_width: u64,
    pub(super) lattice_bytes: u64,
}

/// What some regions hold together. An edge joins a keep to one with one more die.
#[derive(Clone, Copy, Default)]
struct Extent {
    regions: u64,
    keeps: u64,
    edges: u64,
}

impl Extent {
    const POINT: Extent = Extent {
        regions: 1,
        keeps: 1,
        edges: 0,
    };

    fn of_kind(faces: u64, dice: u64) -> Extent {
        // Keeps of up to n dice are hands of exactly n, with a blank as one more face.
        let with_room = dice
            .checked_sub(1)
            .map_or(0, |n| multiset_count(faces + 1, n));
        Extent {
            regions: 1,
            keeps: multiset_count(faces + 1, dice),
            edges: cost!(with_room, faces),
        }
    }

    fn times(self, other: Extent) -> Extent {
        Extent {
            regions: cost!(self.regions, other.regions),
            keeps: cost!(self.keeps, other.keeps),
            edges: total_cost([
                cost!(self.edges, other.keeps),
                cost!(self.keeps, other.edges),
            ]),
        }
    }

    fn repeated(self, count: u64) -> Extent {
        Extent {
            regions: cost!(self.regions, count),
            keeps: cost!(self.keeps, count),
            edges: cost!(self.edges, count),
        }
    }

    fn plus(self, other: Extent) -> Extent {
        Extent {
            regions: total_cost([self.regions, other.regions]),
            keeps: total_cost([self.keeps, other.keeps]),
            edges: total_cost([self.edges, other.edges]),
        }
    }

    /// The regions above every keep that leaves at most `most` dice of these kinds to roll.
    fn above_locked(kinds: &[(u64, u64)], most: u64) -> Extent {
        let Some((&(faces, dice), others)) = kinds.split_first() else {
            return Extent::POINT;
        };
        let with_free = |free| {
            let own = Extent::of_kind(faces, free).repeated(multiset_count(faces, dice - free));
            own.times(Extent::above_locked(others, most - free))
        };
        (0..=dice.min(most))
            .map(with_free)
            .fold(Extent::default(), Extent::plus)
    }
}

impl Size {
    /// Measures a game, and refuses it if even the shortest scores would not fit the budget.
    pub(super) fn within<T>(kinds: &[(Distribution<T>, u32)], rules: Rules) -> Result<Size> {
        let mut size = Size {
            rules,
            whole: Extent::POINT,
            locked: Extent::default(),
            hands: 1,
            dice: 0,
            kinds: kinds.len() as u64,
            axes: 0,
            roll_bits: 0,
            weight_width: 1,
            lattice_bytes: 0,
        };
        let mut axes = Vec::new();
        for (die, dice) in kinds {
            let (faces, dice) = (die.support().len() as u64, u64::from(*dice));
            let own = Extent::of_kind(faces, dice);
            let multisets = total_cost([cost!(own.edges, 4), cost!(own.keeps, 8), cost!(dice, 4)]);
            size.lattice_bytes = total_cost([size.lattice_bytes, multisets, cost!(die.bytes(), 2)]);
            if dice > 0 {
                axes.push((faces, dice));
                size.whole = size.whole.times(own);
                size.hands = cost!(size.hands, multiset_count(faces, dice));
                size.dice += dice;
                size.roll_bits = total_cost([size.roll_bits, power_bits(die.total(), dice)]);
                size.weight_width = size.weight_width.max(die.table().width() as u64);
            }
        }
        size.axes = axes.len() as u64;
        size.lattice_bytes = total_cost([size.lattice_bytes, cost!(size.whole.keeps, 4)]);
        size.check()?;
        // Counting these takes a step for each mix of kinds, which the first check has bounded.
        if rules.locks && rules.rerolls > 1 {
            size.locked = Extent::above_locked(&axes, rules.most_rerolled.into());
            size.check()?;
        }
        Ok(size)
    }

    fn check(&self) -> Result<()> {
        let least = ScoreBits::LEAST;
        let check = || {
            budget::check_memory(self.solving_bytes(least))?;
            budget::check_steps(total_cost([self.setup_steps(), self.solving_steps(least)]))?;
            match u32::try_from(self.whole.keeps) {
                Ok(_) => Ok(()),
                Err(_) => Err(Error::too_large("too large: a game has under 2^32 keeps")),
            }
        };
        check().map_err(|error| self.named(error))
    }

    /// Puts the game's size in front of an error's message.
    pub(super) fn named(&self, error: Error) -> Error {
        let at_least = if self.whole.keeps == u64::MAX {
            "over "
        } else {
            ""
        };
        error.context(format_args!(
            "a game of {}, {at_least}{} and {}",
            counted(self.dice, "die", "dice"),
            counted(self.whole.keeps, "keep", "keeps"),
            counted(self.rules.rerolls.into(), "reroll", "rerolls"),
        ))
    }

    /// Building the lattice and listing the hands for the score.
    pub(super) fn setup_steps(&self) -> u64 {
        let lattice = total_cost([self.lattice_bytes, cost!(self.whole.keeps, self.kinds + 20)]);
        total_cost([lattice, cost!(self.hands, self.steps_per_hand())])
    }

    pub(super) fn solving_steps(&self, scores: ScoreBits) -> u64 {
        let fraction_bits = total_cost([scores.fraction, cost!(self.rolls(), self.roll_bits)]);
        total_cost([
            self.pass_steps(scores.range),
            prices::gcd(width_for(fraction_bits)),
        ])
    }

    pub(super) fn solving_bytes(&self, scores: ScoreBits) -> u64 {
        // Each stage has a table and a scale, and a smaller game may need one table more.
        let rows = cost!(self.whole.keeps.saturating_add(1), 8);
        let stage = total_cost([cost!(rows, self.mean_width(scores.range)), 128]);
        let smaller_game = cost!(rows, total_cost([self.widest(scores.range), 2]));
        total_cost([
            self.lattice_bytes,
            cost!(self.hands, width_for(scores.range), 8),
            cost!(stage, self.rolls()),
            if self.locked.regions > 0 {
                smaller_game
            } else {
                0
            },
        ])
    }

    /// The steps of following best play forwards, with one sort of the keeps for each reroll
    /// by values of up to `value_width` limbs.
    pub(super) fn flow_steps(&self, value_width: usize) -> u64 {
        let sort = sorting_steps(self.whole.keeps, value_width as u64);
        let listing = cost!(self.hands, self.steps_per_hand());
        total_cost([self.pass_steps(0), cost!(sort, self.rules.rerolls), listing])
    }

    /// Three tables of weights, and the lists of a ranking.
    pub(super) fn flow_bytes(&self) -> u64 {
        cost!(
            self.whole.keeps,
            total_cost([cost!(self.widest(0), 3), 6]),
            8
        )
    }

    /// Listing the faces of one keep.
    pub(super) fn steps_per_hand(&self) -> u64 {
        let per_die = if self.axes > 1 { 12 } else { 5 };
        total_cost([60, cost!(self.dice, per_die), cost!(self.kinds, 10)])
    }

    /// One pass through every roll, on numbers that start with `score_bits` bits.
    fn pass_steps(&self, score_bits: u64) -> u64 {
        let width = self.mean_width(score_bits);
        let sweeps = |extent: Extent| {
            total_cost([
                cost!(extent.regions, self.kinds, STEPS_PER_REGION),
                cost!(extent.keeps, total_cost([cost!(width, 5), 5])),
                cost!(
                    extent.edges,
                    total_cost([cost!(width, self.weight_width + 1), 3])
                ),
            ])
        };
        let product = total_cost([cost!(width, width_for(self.roll_bits)), 5]);
        let per_roll = total_cost([
            sweeps(self.whole),
            cost!(self.whole.keeps, self.axes, product),
            cost!(total_cost([self.dice, 4]), total_cost([product, 60])),
        ]);
        let locking_rolls = self.rules.rerolls.saturating_sub(1);
        total_cost([
            cost!(per_roll, self.rolls()),
            cost!(sweeps(self.locked), locking_rolls),
        ])
    }

    fn rolls(&self) -> u64 {
        u64::from(self.rules.rerolls) + 1
    }

    /// The limbs of a row at the first roll.
    pub(super) fn widest(&self, score_bits: u64) -> u64 {
        width_for(total_cost([
            score_bits,
            cost!(self.rolls(), self.roll_bits),
        ])) as u64
    }

    /// The limbs of a row, on average over the rolls: each adds the same number of bits.
    fn mean_width(&self, score_bits: u64) -> u64 {
        let narrowest = width_for(total_cost([score_bits, self.roll_bits])) as u64;
        total_cost([narrowest, self.widest(score_bits)]).div_ceil(2)
    }
}

/// Sorting `len` items whose comparison reads up to `words` words.
pub(super) fn sorting_steps(len: u64, words: u64) -> u64 {
    cost!(len, len.max(2).ilog2(), words.saturating_add(10))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d;
    use crate::reroll::lattice::{Kind, Lattice, Region};

    fn counts(region: &Region<'_>) -> [u64; 3] {
        let edges = region.axes.iter().map(|axis| {
            let full = axis.kind.multisets.of_size(axis.dice);
            region.len / full.end * full.start * axis.kind.weights.len()
        });
        [1, region.len as u64, edges.sum::<usize>() as u64]
    }

    #[test]
    fn the_predicted_counts_are_those_of_the_lattice() {
        let kinds = [(d(3), 2), (d(5), 0), (d(4), 3), (d(1), 1)];
        for most_rerolled in [0, 1, 3, 6, u32::MAX] {
            let rules = Rules {
                rerolls: 2,
                most_rerolled,
                locks: true,
            };
            let size = Size::within(&kinds, rules).unwrap();
            let built = kinds.iter().map(|(die, dice)| Kind::new(die, *dice, &[]));
            let lattice = Lattice::new(built.collect(), rules);
            let listed = |extent: Extent| [extent.regions, extent.keeps, extent.edges];
            assert_eq!(listed(size.whole), counts(&lattice.whole()));
            assert_eq!(size.hands, lattice.hands().count() as u64);
            let locked = (0..lattice.len()).filter(|&keep| lattice.allows(keep));
            let above = locked.map(|keep| counts(&lattice.above(keep).0));
            let total = above.fold([0; 3], |a, b| [0, 1, 2].map(|i| a[i] + b[i]));
            assert_eq!(listed(size.locked), total);
        }
    }
}
