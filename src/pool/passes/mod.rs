//! The total of dice that [passes](Pass) change one after another.
//!
//! Passes that treat each die alone are applied to one original die. Keeps and drops become the
//! operators of a pool. Only where dice are rolled again after that are the pool's hands listed.

mod die;

use self::die::{Rolls, Slot, worth};
use super::Pool;
use crate::limits::{budget, cost, prices};
use crate::rules::{Condition, Face, Pass, Score, Selection};
use crate::{Distribution, Error, Fraction, Hand, Result};

pub(crate) use die::FreshDie;

/// One original die under a list of passes, with all that does not depend on how many are rolled.
pub(crate) struct ModifiedDie<'a> {
    fresh: &'a FreshDie,
    passes: &'a [Pass],
    rolls: Rolls,
    /// The passes that `rolls` has yet to go through.
    rest: &'a [Pass],
    /// The chance that the depth stops it in the other passes, if they can explode it.
    cutoff_chance: Option<Fraction>,
}

impl<'a> ModifiedDie<'a> {
    /// If `is_uncut`, the odds leave out the rolls that the depth stops. That needs passes that
    /// [explode plainly](explodes_plainly).
    pub(crate) fn new(fresh: &'a FreshDie, passes: &'a [Pass], is_uncut: bool) -> Result<Self> {
        let (mut own, rest) = split_own(passes);
        let mut rolls = if rest.is_empty() && !own.iter().any(Pass::rolls_dice) {
            // Faces of equal worth can merge at once, which matters for a die of millions.
            let all = std::mem::take(&mut own);
            let worth = |&face: &i64| Ok(worth(Face::new(face).after(all)));
            Rolls::of(&fresh.roll.map_within(worth)?)?
        } else {
            Rolls::of(&fresh.roll)?
        };
        let mut cutoff_chance = None;
        for pass in own {
            let (changed, chance) = rolls.after(pass, fresh, is_uncut)?;
            (rolls, cutoff_chance) = (changed, chance.or(cutoff_chance));
        }
        Ok(ModifiedDie {
            fresh,
            passes,
            rolls,
            rest,
            cutoff_chance,
        })
    }

    /// What it adds to the total, extra dice included, unless that depends on the other dice.
    pub(crate) fn worth(&self) -> Result<Option<Distribution>> {
        let is_alone = !self.rest.iter().any(Pass::ranks_dice);
        is_alone
            .then(|| worth_of(&self.rolls, self.rest, self.fresh))
            .transpose()
    }

    /// The total of `count` such dice. No count is negative.
    pub(crate) fn total(&self, count: &Distribution) -> Result<Distribution> {
        match self.worth()? {
            Some(each) => each.sum_of_rolled_within(count),
            None => count.and_then_within(|count| {
                total_of(
                    vec![(self.rolls.clone(), count.unsigned_abs())],
                    self.rest,
                    self.fresh,
                )
            }),
        }
    }

    /// The odds of `count`, given that the depth stops none of that many dice.
    pub(crate) fn count_if_uncut(&self, count: &Distribution) -> Result<Distribution> {
        match &self.cutoff_chance {
            Some(chance) => Ok(given_none(count, chance)?.1),
            None => Ok(count.clone()),
        }
    }

    /// The chance that the depth stops some of `count` dice. With several explosions, it is the
    /// sum of their chances.
    pub(crate) fn cutoff_chance(&self, count: &Distribution) -> Result<Fraction> {
        let mut sum = match &self.cutoff_chance {
            Some(chance) => 1 - given_none(count, chance)?.0,
            None => 0.into(),
        };
        for index in self.passes.len() - self.rest.len()..self.passes.len() {
            if let Pass::Explode(explosion) = &self.passes[index] {
                let (on, keeps) = (explosion.triggers(self.fresh.top), true);
                let each = Pass::Score(Score::Count(Condition::AtLeast(i64::MIN)));
                let counting =
                    [&self.passes[..index], &[Pass::Filter { on, keeps }, each]].concat();
                let triggered = ModifiedDie::new(self.fresh, &counting, false)?.total(count)?;
                sum += 1 - given_none(&triggered, &self.fresh.cutoff_chance(explosion)?)?.0;
            }
        }
        Ok(sum)
    }
}

/// Whether each original die is stopped by the depth, or not, independently of the others.
pub(crate) fn explodes_plainly(passes: &[Pass]) -> bool {
    split_own(passes)
        .1
        .iter()
        .all(|pass| pass.explosion().is_none())
}

/// The total of several kinds of dice, whose own passes rank none and explode plainly, under
/// `passes` that roll none.
pub(crate) fn total_of_ranked<'a>(
    dice: impl IntoIterator<Item = (ModifiedDie<'a>, u64)>,
    passes: &[Pass],
) -> Result<Distribution> {
    let dice: Vec<_> = dice.into_iter().collect();
    let Some(fresh) = dice.first().map(|(die, _)| die.fresh) else {
        return Ok(Distribution::constant(0));
    };
    let dice = dice.into_iter().map(|(die, count)| (die.rolls, count));
    total_of(dice.collect(), passes, fresh)
}

/// The chance that none of `count` dice meets an event of this `chance`, and their number if so.
fn given_none(count: &Distribution, chance: &Fraction) -> Result<(Fraction, Distribution)> {
    match *chance == 1.into() {
        true => Ok((count.probability(&0), Distribution::constant(0))),
        false => count.given_all(&(1 - chance)),
    }
}

/// The first passes that [`Rolls`] can apply, and the rest.
fn split_own(passes: &[Pass]) -> (&[Pass], &[Pass]) {
    let mut explosions = 0;
    let end = passes.iter().position(|pass| {
        explosions += usize::from(pass.explosion().is_some());
        pass.ranks_dice() || explosions > 1
    });
    passes.split_at(end.unwrap_or(passes.len()))
}

/// What one original die is worth after `passes`, which rank no dice.
fn worth_of(rolls: &Rolls, passes: &[Pass], fresh: &FreshDie) -> Result<Distribution> {
    match passes {
        [] => rolls.worth(),
        _ => rolls.sum_of(|slot| total_of_fixed([(slot, 1)], passes, fresh)),
    }
}

/// The total of dice that are known, each with how many there are of it.
fn total_of_fixed(
    dice: impl IntoIterator<Item = (Slot, u64)>,
    passes: &[Pass],
    fresh: &FreshDie,
) -> Result<Distribution> {
    let (own, rest) = split_own(passes);
    let mut changed = Vec::new();
    for (slot, count) in dice {
        budget::spend(cost!(own.len() + 2, prices::DISTRIBUTION))?;
        let mut rolls = Rolls::Single(Distribution::constant(slot));
        for pass in own {
            rolls = rolls.after(pass, fresh, false)?.0;
        }
        changed.push((rolls, count));
    }
    total_of(changed, rest, fresh)
}

fn total_of(dice: Vec<(Rolls, u64)>, passes: &[Pass], fresh: &FreshDie) -> Result<Distribution> {
    let Some(last_rank) = passes.iter().rposition(Pass::ranks_dice) else {
        let each = |(rolls, count): (Rolls, u64)| Ok((worth_of(&rolls, passes, fresh)?, count));
        return Distribution::sum_all_within(
            dice.into_iter().map(each).collect::<Result<Vec<_>>>()?,
        );
    };
    let needs_hands = |pass: &Pass| pass.rolls_dice() || matches!(pass, Pass::KeepEither(..));
    let Some(end) = passes.iter().position(needs_hands) else {
        let value = |slot: &Slot| worth(slot.and_then(|face| face.after(passes)));
        if let Some((roll, count)) = unranked(&dice, passes) {
            return roll
                .map_within(|slot| Ok(value(slot)))?
                .sum_of_within(count);
        }
        return ask(dice, &passes[..=last_rank], |pool| {
            pool.sum_by_within(value)
        });
    };
    let (operators, rest) = passes.split_at(end);
    let hands = ask(dice, operators, |pool| pool.hands_within())?;
    hands.and_then_within(|hand| {
        let (slots, rest) = kept_of(hand, operators, rest);
        budget::spend(cost!(hand.len(), operators.len() + 1, prices::ITEM))?;
        let sets = slots.chunk_by(|a, b| a == b);
        total_of_fixed(sets.map(|set| (set[0], set.len() as u64)), rest, fresh)
    })
}

/// The die and how many are kept, if it cannot matter which. Such a pool may be of any size.
fn unranked<'a>(
    dice: &'a [(Rolls, u64)],
    passes: &[Pass],
) -> Option<(&'a Distribution<Slot>, u64)> {
    let [(rolls @ Rolls::Single(roll), count)] = dice else {
        return None;
    };
    let mut kept = Some(*count).filter(|_| !rolls.may_be_dropped())?;
    for pass in passes {
        match pass {
            Pass::Select(selection) => kept = selection.kept(kept),
            Pass::Filter { .. } => return None,
            _ => {}
        }
    }
    (kept == 0 || kept == *count || roll.support().len() == 1).then_some((roll, kept))
}

/// Asks a question of the dice that `passes` keep.
///
/// Only one kind of die in a pool may explode, so each hand of the other such kinds is tried.
fn ask<U: Ord>(
    mut dice: Vec<(Rolls, u64)>,
    passes: &[Pass],
    question: impl Fn(Pool<Slot>) -> Result<Distribution<U>>,
) -> Result<Distribution<U>> {
    let is_exploding = |(rolls, _): &(Rolls, u64)| matches!(rolls, Rolls::Exploding(_));
    dice.sort_by_key(|kind| (!is_exploding(kind), std::cmp::Reverse(kind.1)));
    let exploding = dice.partition_point(is_exploding);
    if exploding < 2 {
        return question(pool_of(dice, passes)?);
    }
    // What a first keep drops from a part of the dice, it drops from all.
    let keep = match passes.first() {
        Some(&Pass::Select(keep @ (Selection::Highest(_) | Selection::Lowest(_)))) => keep,
        _ => Selection::All,
    };
    let mut known = Distribution::constant(Vec::new());
    for kind in dice.drain(1..exploding) {
        let hands = pool_of(vec![kind], &[Pass::Select(keep)])?.hands_within()?;
        known = known.zip_within(&hands, |known, hand| {
            let mut all = [known, hand.faces()].concat();
            budget::spend(prices::sort(all.len() as u64) + prices::ALLOCATION)?;
            all.sort_unstable();
            Ok(all)
        })?;
    }
    known.and_then_within(|known| {
        budget::spend(cost!(known.len() + dice.len(), prices::DISTRIBUTION))?;
        let sets = known.chunk_by(|a, b| a == b);
        let sets = sets.map(|set| {
            (
                Rolls::Single(Distribution::constant(set[0])),
                set.len() as u64,
            )
        });
        question(pool_of(dice.iter().cloned().chain(sets).collect(), passes)?)
    })
}

/// A pool of the dice that `passes` keep. It leaves their faces as they were, since a change of
/// score never reverses the order of two dice.
fn pool_of(dice: Vec<(Rolls, u64)>, passes: &[Pass]) -> Result<Pool<Slot>> {
    let mut pool = Pool::new(Distribution::constant(None), 0);
    pool.batches.clear();
    let may_be_dropped = dice.iter().any(|(rolls, _)| rolls.may_be_dropped());
    for (rolls, count) in dice {
        let count = u32::try_from(count).map_err(|_| {
            let most = u32::MAX;
            Error::too_large(format!(
                "too large: a pool is past the limit of {most} dice"
            ))
        })?;
        pool.batches.extend(match rolls {
            Rolls::Single(roll) => Pool::new(roll, count).batches,
            Rolls::Exploding(die) => Pool::of_exploding(die, count).batches,
        });
    }
    if may_be_dropped {
        pool = pool.keep_that(Option::is_some);
    }
    for (index, pass) in passes.iter().enumerate() {
        pool = match *pass {
            Pass::Select(selection) => pool.select(selection),
            Pass::Filter { .. } => {
                let so_far = passes[..=index].to_vec();
                pool.keep_that(move |slot| slot.and_then(|face| face.after(&so_far)).is_some())
            }
            _ => pool,
        };
    }
    Ok(pool)
}

/// The dice of a hand that `operators` kept, as those leave them, and the passes still to come.
/// It also applies a [`Pass::KeepEither`] at the start of `rest`, which no pool can.
fn kept_of<'a>(hand: &Hand<Slot>, operators: &[Pass], rest: &'a [Pass]) -> (Vec<Slot>, &'a [Pass]) {
    let faces = hand
        .iter()
        .map(|slot| slot.and_then(|face| face.after(operators)));
    let [Pass::KeepEither(selection, on), rest @ ..] = rest else {
        return (faces.collect(), rest);
    };
    let ranks = selection.kept_ranks(hand.len() as u64);
    let kept = (0..).zip(faces).filter(|(rank, slot)| {
        ranks.contains(rank) || slot.is_some_and(|face| on.matches(&face.shown))
    });
    (kept.map(|(_, slot)| slot).collect(), rest)
}
