//! One original die, and the extra dice that its explosions roll.

use num_bigint::BigUint;
use num_traits::One;

use super::polynomial::{Most, Polynomial, Term};
use crate::error::checked_outcome;
use crate::limits::{budget, cost, manual};
use crate::notation::syntax::{Condition, Scoring};
use crate::num::{checked_power, power_bits, width_for};
use crate::{Distribution, Error, Fraction, Result};

/// Which rolls the odds are taken over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rolls {
    All,
    /// Those in which the depth stops no die.
    Uncut,
}

pub(super) struct Chain {
    /// One roll, after rerolls. Some of its faces explode and some do not.
    die: Distribution,
    on: Condition,
    /// What each extra roll counts less.
    penalty: i64,
    depth: u32,
    rolls: Rolls,
}

impl Chain {
    pub(super) fn new(
        die: Distribution,
        on: Condition,
        penetrates: bool,
        depth: u32,
        rolls: Rolls,
    ) -> Result<Chain> {
        const STEPS_PER_FACE: u64 = 60;
        if die.support().iter().all(|face| on.matches(face)) {
            return Err(Error::no_solution(
                "every face explodes, so the rolling never stops",
            ));
        }
        let penalty = i64::from(penetrates && depth > 0);
        checked_outcome(i128::from(*die.lowest()) - i128::from(penalty))?;
        budget::spend(cost!(die.support().len(), STEPS_PER_FACE))?;
        budget::check_memory(cost!(die.bytes(), 6))?;
        budget::check_steps(cost!(
            depth,
            width_for(power_bits(die.total(), depth.into()))
        ))?;
        Ok(Chain {
            die,
            on,
            penalty,
            depth,
            rolls,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.die.bytes()
    }

    pub(super) fn explosion_chance(&self) -> Fraction {
        self.die.probability_that(|face| self.on.matches(face))
    }

    pub(super) fn most_dice(&self) -> u64 {
        u64::from(self.depth) + 1
    }

    /// Every number that a die of the chain can count as, ascending. Some may never come up.
    pub(super) fn counted_faces(&self) -> Vec<i64> {
        let faces = self.die.support().iter();
        let mut faces: Vec<_> = faces
            .flat_map(|&face| [face - self.penalty, face])
            .collect();
        faces.dedup();
        faces
    }

    /// The weight of all the rolls in [`Self::polynomial`], before any are left out for their marks.
    pub(super) fn total(&self) -> Result<BigUint> {
        let all = checked_power(self.die.total(), self.most_dice())?;
        if self.rolls == Rolls::All {
            return Ok(all);
        }
        let explodes = self.die.weight_that(|face| self.on.matches(face));
        Ok(all - checked_power(&explodes, self.most_dice())?)
    }

    /// The sum of the scores of all its dice.
    pub(super) fn score(&self, scoring: &Scoring) -> Result<Distribution> {
        manual::holding(self.bytes(), || {
            if scoring.scores_face_value() && self.rolls == Rolls::All {
                let explodes = |face: &i64| self.on.matches(face);
                return self.die.explode_within(self.depth, self.penalty, explodes);
            }
            let term_of = |face| Term {
                score: scoring.score(face),
                ..Term::default()
            };
            let (low, high, both) = (0, 0, 0);
            let scores = self.polynomial(term_of, Most { low, high, both })?;
            Ok(scores.into_scores()?.0)
        })
    }

    /// Counts its rolls, each by the product of the terms of its dice.
    ///
    /// With S and A for the faces that stand and that explode, and b for their whole weight, a die
    /// with k extra rolls left is P(k) = S·b^k + A·P(k - 1). P(-1) is 1, or 0 to leave out the
    /// rolls that the depth stops.
    pub(super) fn polynomial(
        &self,
        term_of: impl Fn(i64) -> Term,
        most: Most,
    ) -> Result<Polynomial> {
        let faces = |explodes: bool, penalty: i64| {
            let term_of =
                |face| (self.on.matches(&face) == explodes).then(|| term_of(face - penalty));
            Polynomial::of_faces(&self.die, term_of)
        };
        let mut stands = faces(false, self.penalty)?;
        let mut explodes = faces(true, self.penalty)?;
        let (mut rest, mut unrolled) = (Polynomial::one(), BigUint::one());
        for left in 0..=self.depth {
            if left == self.depth && self.penalty != 0 {
                (stands, explodes) = (faces(false, 0)?, faces(true, 0)?);
            }
            let pairs = [
                (&stands, &Polynomial::constant(&unrolled)),
                (&explodes, &rest),
            ];
            let is_cut = left == 0 && self.rolls == Rolls::Uncut;
            rest = Polynomial::products(&pairs[..if is_cut { 1 } else { 2 }], most)?;
            unrolled *= self.die.total();
        }
        Ok(rest)
    }
}
