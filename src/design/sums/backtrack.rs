//! Splitting any target, lowest faces first.
//!
//! Both dice start at 0. Take the lowest sum s that the faces so far do not fully account for.
//! Every face below s is already placed, so the missing rolls pair a new face s on one die with a
//! 0 on the other. We try each way to share them between the dice, and back up as soon as some
//! sum would come up too often.

use num_bigint::BigUint;
use num_traits::Zero;

use super::{FaceCounts, Factorizations};
use crate::Result;
use crate::limits::{budget, cost, prices};
use crate::num::width_of;

/// With more faces than this left on one die, the other is tested as soon as it is complete.
const MANY_BLANKS: u64 = 256;

struct Partial<'a> {
    target: &'a FaceCounts,
    /// For each term of the target, the rolls that are not accounted for yet.
    missing: Vec<u64>,
    dice: [FaceCounts; 2],
    blanks: [u64; 2],
    steps_per_face: u32,
    /// The target's value at 2, if that is worth testing against.
    at_two: Option<&'a BigUint>,
}

/// Finds every ordered pair of dice whose product is `target`.
pub(super) fn split(
    target: &FaceCounts,
    faces: [u64; 2],
    splits: &mut Factorizations,
) -> Result<()> {
    let lowest_rolls = target[0].1;
    let has_gaps = target[target.len() - 1].0 >= target.len() as u64;
    let is_long =
        faces[0].max(faces[1]) > MANY_BLANKS && target[target.len() - 1].0 < cost!(target.len(), 8);
    let at_two = is_long.then(|| value_at_two(target));
    let zeros = lowest_rolls.div_ceil(faces[1])..=faces[0].min(lowest_rolls);
    budget::spend(cost!((zeros.end() + 1).saturating_sub(*zeros.start()), 5))?;
    for first in zeros.filter(|&zeros| lowest_rolls.is_multiple_of(zeros)) {
        let second = lowest_rolls / first;
        budget::spend(cost!(target.len(), 2))?;
        let mut partial = Partial {
            target,
            at_two: at_two.as_ref(),
            steps_per_face: 4 + if has_gaps { target.len().ilog2() } else { 0 },
            missing: target.iter().map(|term| term.1).collect(),
            dice: [vec![(0, first)], vec![(0, second)]],
            blanks: [faces[0] - first, faces[1] - second],
        };
        partial.missing[0] = 0;
        partial.search(splits)?;
    }
    Ok(())
}

impl Partial<'_> {
    fn search(&mut self, splits: &mut Factorizations) -> Result<()> {
        let zeros = [self.dice[0][0].1, self.dice[1][0].1];
        // The terms being shared out, each with the next count to try on the first die.
        let mut path: Vec<(usize, u64)> = Vec::new();
        let mut settled = Some(0);
        loop {
            if let Some(settled) = settled.take() {
                let skipped = self.missing[settled..].iter().position(|&rolls| rolls > 0);
                budget::spend(skipped.unwrap_or(self.missing.len() - settled) as u64)?;
                match skipped {
                    Some(skipped) => path.push((settled + skipped, 0)),
                    // All the rolls are there, so both dice are full.
                    None => splits.push(self.dice.clone())?,
                }
            }
            let Some((term, first)) = path.pop() else {
                return Ok(());
            };
            budget::spend(30)?;
            self.remove(term);
            let rolls = self.missing[term].checked_sub(first.saturating_mul(zeros[1]));
            let Some(rolls) = rolls.filter(|_| first <= self.blanks[0]) else {
                continue;
            };
            path.push((term, first + 1));
            if rolls.is_multiple_of(zeros[0])
                && self.place(1, term, rolls / zeros[0])?
                && self.place(0, term, first)?
            {
                settled = Some(term);
            }
        }
    }

    /// Puts the term's value on `count` faces of a die, unless some sum would come up too often.
    fn place(&mut self, die: usize, term: usize, count: u64) -> Result<bool> {
        if count == 0 || count > self.blanks[die] {
            return Ok(count == 0);
        }
        let (value, other) = (self.target[term].0, &self.dice[1 - die]);
        let clash = other.iter().rev().position(|&(face, copies)| {
            index_of(self.target, value, face).is_none_or(|at| self.missing[at] < count * copies)
        });
        budget::spend(cost!(clash.unwrap_or(other.len()) + 1, self.steps_per_face))?;
        if clash.is_some()
            || (count == self.blanks[die] && !self.may_divide(die, (value, count))?)
        {
            return Ok(false);
        }
        self.update(die, (value, count), u64::wrapping_sub);
        self.dice[die].push((value, count));
        Ok(true)
    }

    /// False only if a die is no factor of the target once it has its `last` faces.
    fn may_divide(&self, die: usize, last: (u64, u64)) -> Result<bool> {
        let Some(whole) = self
            .at_two
            .filter(|_| self.blanks[1 - die] > MANY_BLANKS && self.dice[die].len() < 64)
        else {
            return Ok(true);
        };
        let terms = self.dice[die].iter().chain([&last]);
        let part: BigUint = terms
            .map(|&(face, count)| BigUint::from(count) << face)
            .sum();
        let quotient = (width_of(whole) + 1).saturating_sub(width_of(&part));
        budget::spend(prices::product(
            quotient + self.dice[die].len(),
            width_of(&part) + 8,
        ))?;
        Ok((whole % part).is_zero())
    }

    /// Takes back the faces that show the term's value, which are the last placed.
    fn remove(&mut self, term: usize) {
        for die in [0, 1] {
            if let Some(faces) = self.dice[die].pop_if(|faces| faces.0 == self.target[term].0) {
                self.update(die, faces, u64::wrapping_add);
            }
        }
    }

    fn update(&mut self, die: usize, (value, count): (u64, u64), by: impl Fn(u64, u64) -> u64) {
        self.blanks[die] = by(self.blanks[die], count);
        for &(face, copies) in &self.dice[1 - die] {
            if let Some(at) = index_of(self.target, value, face) {
                self.missing[at] = by(self.missing[at], count * copies);
            }
        }
    }
}

pub(super) fn value_at_two(polynomial: &FaceCounts) -> BigUint {
    let (mut value, mut carry, mut bit) = (BigUint::ZERO, 0u128, 0);
    for &(exponent, count) in polynomial {
        while bit < exponent {
            value.set_bit(bit, carry & 1 == 1);
            (carry, bit) = (carry >> 1, bit + 1);
        }
        carry += u128::from(count);
    }
    value + (BigUint::from(carry) << bit)
}

fn index_of(target: &FaceCounts, face: u64, other: u64) -> Option<usize> {
    let exponent = face.checked_add(other)?;
    // A target without gaps has each term at its exponent.
    let guess = usize::try_from(exponent).ok();
    let is_right = |&at: &usize| target.get(at).is_some_and(|term| term.0 == exponent);
    (guess.filter(is_right)).or_else(|| target.binary_search_by_key(&exponent, |t| t.0).ok())
}
