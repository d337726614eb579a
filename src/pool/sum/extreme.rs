//! The highest or the lowest of any dice, in one pass over their faces.
//!
//! The first die is at level t exactly when no die lies before t, but some die lies before t + 1.
//! The original dice are independent, so the rolls with none before a level are a product.

use num_bigint::BigUint;

use super::levels::Levels;
use crate::distribution::ExplodingDie;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{checked_power, width_of};
use crate::{Distribution, Result};

/// The faces of one roll from some level on.
struct Later<'a> {
    roll: &'a Distribution<(usize, bool)>,
    /// How many faces are left out.
    earlier: usize,
    /// The weight of those that stand, and of those that explode.
    weights: [BigUint; 2],
}

impl<'a> Later<'a> {
    fn none(roll: &'a Distribution<(usize, bool)>) -> Self {
        Later {
            roll,
            earlier: roll.support().len(),
            weights: Default::default(),
        }
    }

    /// Takes in the level before, and says whether it has a face there.
    fn take(&mut self, level: usize) -> bool {
        let (faces, before) = (self.roll.support(), self.earlier);
        while self.earlier > 0 && faces[self.earlier - 1].0 == level {
            self.earlier -= 1;
            self.weights[usize::from(faces[self.earlier].1)] += self.roll.table().get(self.earlier);
        }
        self.earlier < before
    }
}

/// The predicted steps for each level, with so many kinds of dice that never explode.
pub(super) fn steps(kinds: usize, width: usize) -> u64 {
    cost!(
        kinds + 1,
        prices::long_product(width).saturating_add(4 * prices::ALLOCATION)
    )
}

/// The score of the first die of the pool.
pub(super) fn first(levels: &Levels) -> Result<Distribution> {
    let (mut sums, width) = (levels.sums()?, width_of(&levels.total));
    let _held = Held::new(cost!(levels.dice.len(), 5, prices::big_bytes(width)))?;
    let mut kinds = Vec::new();
    for (die, count) in &levels.dice {
        let later = [&die.first, &die.extra].map(Later::none);
        kinds.push((
            BigUint::from(*count == 0),
            later,
            die,
            die.extra_rolls(),
            *count,
        ));
    }
    let mut none_before = BigUint::ZERO;
    for (level, &score) in levels.scores.iter().enumerate().rev() {
        budget::spend(steps(kinds.len(), width))?;
        for (rolls, [first, extra], die, depth, count) in &mut kinds {
            if first.take(level) | extra.take(level) {
                *rolls = checked_power(&all_later(die, *depth, [first, extra])?, *count)?;
            }
        }
        let rolls: BigUint = kinds.iter().map(|kind| &kind.0).product();
        sums.add_term(score, &(&rolls - &none_before))?;
        none_before = rolls;
    }
    levels.finish(sums)
}

/// The weight of the rolls of one original die that show only these faces, as in
/// [`ExplodingDie::series`].
fn all_later(
    die: &ExplodingDie<usize>,
    depth: u64,
    [first, extra]: [&Later; 2],
) -> Result<BigUint> {
    let (mut rest, mut unrolled) = (BigUint::from(!die.is_uncut), BigUint::from(1u8));
    for later in std::iter::repeat_n(extra, depth as usize).chain([first]) {
        let total = later.roll.total();
        budget::spend(
            3 * (prices::product(width_of(&unrolled), width_of(total)) + prices::ALLOCATION),
        )?;
        rest = &later.weights[0] * &unrolled + &later.weights[1] * rest;
        unrolled *= total;
    }
    Ok(rest)
}
