//! What passes do to one original die, whatever the other dice show.

use crate::distribution::{ExplodingDie, Mixer};
use crate::error::checked_outcome;
use crate::limits::{budget, cost, prices};
use crate::rules::{AnyOf, Explosion, Face, Pass, Reroll, endless_explosion};
use crate::{Distribution, Fraction, Result};

/// `None` once the die is dropped.
pub(super) type Slot = Option<Face>;

/// The die that is rolled at first, and by each reroll or explosion.
pub(crate) struct FreshDie {
    pub(crate) roll: Distribution,
    /// The face that explodes if no other is named.
    pub(crate) top: i64,
    pub(crate) depth: u32,
}

/// One original die, with any extra dice that it has brought into the pool.
#[derive(Clone)]
pub(super) enum Rolls {
    Single(Distribution<Slot>),
    Exploding(ExplodingDie<Slot>),
}

impl FreshDie {
    /// What a die that sets off `explosion` brings, each roll with whether it explodes in turn.
    fn extra_rolls(&self, explosion: &Explosion) -> Result<Distribution<(Slot, bool)>> {
        let on = explosion.triggers(self.top);
        let penalty = i128::from(explosion.penetrates && self.depth > 0);
        spend_on_tests(&self.roll, &on)?;
        let rolls = self.roll.map_within(|face| {
            let counted = checked_outcome(i128::from(*face) - penalty)?;
            Ok((
                Some(Face::new(counted)),
                explosion.repeats && on.matches(face),
            ))
        })?;
        match rolls.support().iter().all(|roll| roll.1) {
            true => Err(endless_explosion()),
            false => Ok(rolls),
        }
    }

    /// The chance that the depth stops a die that has set off `explosion`.
    pub(super) fn cutoff_chance(&self, explosion: &Explosion) -> Result<Fraction> {
        let on = explosion.triggers(self.top);
        spend_on_tests(&self.roll, &on)?;
        let again = self
            .roll
            .probability_that(|face| explosion.repeats && on.matches(face));
        again.power_within(self.depth.into())
    }

    /// `roll`, with a new roll in place of each die that `reroll` matches.
    fn rerolled<T: Ord + Clone>(
        &self,
        roll: Distribution<T>,
        reroll: &Reroll,
        matches: impl Fn(&T) -> bool,
        wrap: impl Fn(Slot) -> T,
    ) -> Result<Distribution<T>> {
        spend_on_tests(&roll, &reroll.on)?;
        let again = roll.weight_that(&matches);
        if again == 0u8.into() {
            return Ok(roll);
        }
        spend_on_tests(&self.roll, &reroll.on)?;
        let new = self
            .roll
            .reroll_until(|face| !(reroll.repeats && reroll.on.matches(face)))?;
        let mut mixer = Mixer::new();
        if let Some(standing) = roll.restricted(|die| !matches(die)) {
            mixer.add(roll.total() - &again, standing)?;
        }
        mixer.add(
            again,
            new.map_within(|&face| Ok(wrap(Some(Face::new(face)))))?,
        )?;
        mixer.finish()
    }
}

impl Rolls {
    pub(super) fn of(roll: &Distribution) -> Result<Rolls> {
        Ok(Rolls::Single(
            roll.map_within(|&face| Ok(Some(Face::new(face))))?,
        ))
    }

    /// Applies a pass that ranks no dice. Dice that have exploded into the pool take no second
    /// explosion. Also gives the chance that the depth stops the die in this pass, unless the
    /// odds are to leave those rolls out.
    pub(super) fn after(
        self,
        pass: &Pass,
        fresh: &FreshDie,
        is_uncut: bool,
    ) -> Result<(Rolls, Option<Fraction>)> {
        let passes = std::slice::from_ref(pass);
        let changed = |slot: &Slot| Ok(slot.and_then(|face| face.after(passes)));
        let rolls = match (self, pass) {
            (Rolls::Single(roll), Pass::Explode(explosion)) => {
                return exploded(roll, explosion, fresh, is_uncut);
            }
            (Rolls::Single(roll), Pass::Reroll(reroll)) => {
                let matches = |slot: &Slot| shows(slot, &reroll.on);
                Rolls::Single(fresh.rerolled(roll, reroll, matches, |slot| slot)?)
            }
            (Rolls::Exploding(mut die), Pass::Reroll(reroll)) => {
                // A die that is rerolled has still brought its extra die.
                for explodes in [false, true] {
                    let matches = |it: &(Slot, bool)| it.1 == explodes && shows(&it.0, &reroll.on);
                    let wrap = |slot| (slot, explodes);
                    die.first = fresh.rerolled(die.first, reroll, matches, wrap)?;
                    die.extra = fresh.rerolled(die.extra, reroll, matches, wrap)?;
                }
                Rolls::Exploding(die)
            }
            (Rolls::Single(roll), _) => Rolls::Single(roll.map_within(changed)?),
            (Rolls::Exploding(die), _) => Rolls::Exploding(die.map(changed, changed)?),
        };
        Ok((rolls, None))
    }

    /// The sum of what its dice are worth.
    pub(super) fn worth(&self) -> Result<Distribution> {
        match self {
            Rolls::Single(roll) => roll.map_within(|slot| Ok(worth(*slot))),
            Rolls::Exploding(die) => die.sum_by(|slot| worth(*slot)),
        }
    }

    /// The sum of an independent `result` for each of its dice.
    pub(super) fn sum_of(
        &self,
        result: impl Fn(Slot) -> Result<Distribution>,
    ) -> Result<Distribution> {
        let results = |roll: &Distribution<(Slot, bool)>| {
            roll.and_then_within(|&(slot, explodes)| {
                result(slot)?.map_within(|&result| Ok((result, explodes)))
            })
        };
        match self {
            Rolls::Single(roll) => roll.and_then_within(|&slot| result(slot)),
            Rolls::Exploding(die) => ExplodingDie {
                first: results(&die.first)?,
                extra: results(&die.extra)?,
                depth: die.depth,
                is_uncut: die.is_uncut,
            }
            .sum_by(|&result| result),
        }
    }

    pub(super) fn may_be_dropped(&self) -> bool {
        match self {
            Rolls::Single(roll) => roll.lowest().is_none(),
            Rolls::Exploding(die) => die.first.lowest().0.and(die.extra.lowest().0).is_none(),
        }
    }
}

fn exploded(
    roll: Distribution<Slot>,
    explosion: &Explosion,
    fresh: &FreshDie,
    is_uncut: bool,
) -> Result<(Rolls, Option<Fraction>)> {
    let on = explosion.triggers(fresh.top);
    spend_on_tests(&roll, &on)?;
    if !roll.support().iter().any(|slot| shows(slot, &on)) {
        return Ok((Rolls::Single(roll), None));
    }
    let mut die = ExplodingDie {
        first: roll.map_within(|slot| Ok((*slot, shows(slot, &on))))?,
        extra: fresh.extra_rolls(explosion)?,
        depth: fresh.depth,
        is_uncut: false,
    };
    drop(roll);
    let cutoff = die.cutoff_chance()?;
    die.is_uncut = is_uncut && cutoff < 1.into();
    let rolls = match explosion.compounds {
        true => Rolls::of(&die.sum_by(|slot| worth(*slot))?)?,
        false => Rolls::Exploding(die),
    };
    Ok((rolls, Some(cutoff)))
}

pub(super) fn worth(slot: Slot) -> i64 {
    slot.map_or(0, |face| face.worth)
}

fn shows(slot: &Slot, on: &AnyOf) -> bool {
    slot.is_some_and(|face| on.matches(&face.shown))
}

fn spend_on_tests<T>(roll: &Distribution<T>, on: &AnyOf) -> Result<()> {
    budget::spend(cost!(
        roll.support().len(),
        on.0.len() as u64 + prices::ITEM
    ))
}
