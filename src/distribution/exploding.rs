//! One original die, and the extra dice that its explosions roll.

use num_bigint::BigUint;
use num_traits::One;

use super::{Distribution, MarkedRolls, Marks, Polynomial};
use crate::kernel::Weights;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{checked_power, power_bits, width_for, width_of};
use crate::{Fraction, Result};

/// Each roll gives a face, as it counts, and whether it explodes.
#[derive(Clone, Debug)]
pub(crate) struct ExplodingDie<T = i64> {
    pub(crate) first: Distribution<(T, bool)>,
    pub(crate) extra: Distribution<(T, bool)>,
    /// The most extra rolls. The last of them counts, but brings no other.
    pub(crate) depth: u32,
    /// Whether the odds leave out the rolls that the depth stops. Some must be left.
    pub(crate) is_uncut: bool,
}

impl<T: Ord + Clone> ExplodingDie<T> {
    pub(crate) fn new(die: &Distribution<T>, depth: u32, mut when: impl FnMut(&T) -> bool) -> Self {
        let faces = die.support().iter().map(|face| (face.clone(), when(face)));
        let first = die.relabelled(faces.collect());
        let extra = first.clone();
        ExplodingDie {
            first,
            extra,
            depth,
            is_uncut: false,
        }
    }

    /// The same die, with the faces of its first and extra rolls changed.
    pub(crate) fn map<U: Ord + Clone>(
        &self,
        first: impl Fn(&T) -> Result<U>,
        extra: impl Fn(&T) -> Result<U>,
    ) -> Result<ExplodingDie<U>> {
        let first = self.first.map_within(|it| Ok((first(&it.0)?, it.1)))?;
        Ok(ExplodingDie {
            extra: match self.depth {
                0 => first.clone(),
                _ => self.extra.map_within(|it| Ok((extra(&it.0)?, it.1)))?,
            },
            first,
            depth: self.depth,
            is_uncut: self.is_uncut,
        })
    }

    /// The chance that the depth stops the die.
    pub(crate) fn cutoff_chance(&self) -> Result<Fraction> {
        let [first, extra] = [&self.first, &self.extra].map(|it| it.probability_that(|it| it.1));
        Ok(extra.power_within(self.extra_rolls())? * first)
    }

    /// The most extra rolls that can happen.
    pub(crate) fn extra_rolls(&self) -> u64 {
        match [&self.first, &self.extra].map(|roll| roll.support().iter().any(|face| face.1)) {
            [false, _] => 0,
            [true, false] => self.depth.min(1).into(),
            [true, true] => self.depth.into(),
        }
    }

    /// The sum of the scores of all its dice.
    pub(crate) fn sum_by(&self, score: impl Fn(&T) -> i64) -> Result<Distribution> {
        let (rolls, depth) = ([&self.first, &self.extra], self.extra_rolls());
        let always = rolls.iter().all(|it| it.support().iter().all(|it| it.1));
        if always || (depth == 0 && !self.is_uncut) {
            let [first, extra] = rolls.map(|roll| roll.map_within(|face| Ok(score(&face.0))));
            return Distribution::sum_all_within([(first?, 1), (extra?, depth)]);
        }
        let grows = self
            .extra
            .support()
            .iter()
            .any(|it| it.1 && score(&it.0) != 0);
        let fewest_outcomes = if grows { depth } else { 1 };
        let width = width_for(power_bits(self.extra.total(), depth));
        Distribution::<i64>::check_size(fewest_outcomes, width)?;
        budget::check_steps(cost!(depth, fewest_outcomes, width) / 4)?;
        let mut series = self.series(|face| ([0, 0], score(face).into()), [0, 0])?;
        let scores = series.0.remove(&[0, 0]).expect("some roll is not cut off");
        scores.into_distribution(0, 1)
    }

    /// Counts its rolls by the marks and scores that `term` gives their dice, up to `most` marks.
    ///
    /// With S and E for the faces that stand and that explode, and b for their whole weight, a die
    /// with k extra rolls left is P(k) = S·b^k + E·P(k - 1). P(-1) is 1, or 0 to leave out the
    /// rolls that the depth stops.
    pub(crate) fn series(
        &self,
        term: impl Fn(&T) -> (Marks, i128),
        most: Marks,
    ) -> Result<MarkedRolls> {
        let parts = |roll: &Distribution<(T, bool)>| {
            let part =
                |explodes| MarkedRolls::of(roll, |it| (it.1 == explodes).then(|| term(&it.0)));
            Ok([part(false)?, part(true)?])
        };
        let depth = self.extra_rolls();
        if depth == 0 {
            return MarkedRolls::of(&self.first, |it| {
                (!(it.1 && self.is_uncut)).then(|| term(&it.0))
            });
        }
        budget::check_steps(cost!(
            depth,
            width_for(power_bits(self.extra.total(), depth))
        ))?;
        let mut unrolled = Polynomial::constant(BigUint::one())?;
        let mut rest = MarkedRolls::unmarked(unrolled.scaled(&(!self.is_uncut).into())?);
        let rolls: &[_] = match self.first == self.extra {
            true => &[(&self.first, depth + 1)],
            false => &[(&self.extra, depth), (&self.first, 1)],
        };
        for &(roll, times) in rolls {
            let [stands, explodes] = parts(roll)?;
            for _ in 0..times {
                let (mut sum, both) = (MarkedRolls::default(), most[0] + most[1]);
                sum.add_product(&explodes, &rest, most, both)?;
                sum.add_product(
                    &stands,
                    &MarkedRolls::unmarked(unrolled.clone()),
                    most,
                    both,
                )?;
                (rest, unrolled) = (sum, unrolled.scaled(roll.total())?);
            }
        }
        Ok(rest)
    }
}

/// A rolled number of dice, each of which has the chance `one` of some event.
impl Distribution {
    /// The chance that the event happens to all of the dice, and the odds of their number if so.
    pub(crate) fn given_all(&self, one: &Fraction) -> Result<(Fraction, Self)> {
        let most = self.highest().unsigned_abs();
        if self.outcomes.len() == 1 {
            return Ok((one.power_within(most)?, self.clone()));
        }
        let (numer, denom) = one.parts();
        let total = checked_power(denom, most)? * self.total();
        let (len, width) = (self.outcomes.len(), width_of(&total));
        let _held = Held::new(cost!(len, size_of::<i64>()))?;
        budget::spend(cost!(len, width + 20, width + 20) / 2 + prices::gcd(width))?;
        let mut weights = Weights::zeros_within(len as u64, width)?;
        for (row, (dice, weight)) in self.weights().enumerate() {
            let all = weight * checked_power(numer.magnitude(), dice.unsigned_abs())?;
            weights.set(
                row,
                &(all * checked_power(denom, most - dice.unsigned_abs())?),
            );
        }
        let chance = Fraction::reduced(weights.total(), total);
        Ok((
            chance,
            Self::from_table_within(self.outcomes.clone(), weights)?,
        ))
    }
}
