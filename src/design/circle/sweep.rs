//! Circles under constraints, built value by value without listing the dice.
//!
//! A face loses to every face of the next die that is not below it. So between two values, what
//! is left is the same question with fewer faces and smaller allowances, and it is hopeless if it
//! would be so without the constraints.

use std::iter::repeat_n;

use super::runs::{Failures, Undealt};
use crate::design::blanks::Blanks;
use crate::design::prefix::{PartialSet, PlacedFace, SetMove, SetSearch};
use crate::limits::{List, budget, cost, prices};
use crate::{Die, Result};

/// The dice between two values.
struct SweepState {
    depth: usize,
    faces_left: u64,
    /// What each die still needs: its faces, its fixed faces and its sum.
    needs: Vec<u64>,
    /// What each die can still use: its losses and its values.
    means: Vec<u64>,
}

pub(super) struct ValueSweep {
    blanks: Blanks,
    has_free_sum: bool,
    /// Below zero once a die has lost too often.
    allowances: Vec<i128>,
    rest: Undealt,
    /// The states between values that are being explored.
    open: List<SweepState>,
    failures: Failures,
}

impl ValueSweep {
    pub(super) fn new(blanks: Blanks, dice: usize) -> ValueSweep {
        ValueSweep {
            has_free_sum: blanks.has_free_sum(),
            blanks,
            allowances: vec![0; dice],
            rest: Undealt::new(dice, 0, 0),
            open: List::new(),
            failures: Failures::default(),
        }
    }

    /// The first circle in which every link has at least `wins`.
    pub(super) fn first_circle(&mut self, wins: u64) -> Result<Option<Vec<Die>>> {
        self.allowances
            .fill((self.blanks.all_faces().pow(2) - wins).into());
        self.open.truncate(0);
        let mut set = PartialSet::new(repeat_n(self.blanks.clone(), self.allowances.len()))?;
        Ok(set
            .explore(self)?
            .then(|| set.dice.iter().map(|die| die.die()).collect()))
    }

    fn is_hopeless(&mut self, set: &PartialSet) -> Result<bool> {
        // Among undealt faces, each die's target is the one before it.
        for (place, (die, &allowance)) in set.dice.iter().zip(&self.allowances).rev().enumerate() {
            let Ok(allowance) = allowance.try_into() else {
                return Ok(true);
            };
            (self.rest.faces[place], self.rest.allowances[place]) = (die.faces_left(), allowance);
        }
        Ok(!self.rest.faces.contains(&0) && self.rest.is_hopeless()?)
    }

    fn state(&self, set: &PartialSet, faces_left: u64) -> SweepState {
        let (mut needs, mut means) = (Vec::new(), Vec::new());
        for (place, (die, &allowance)) in set.dice.iter().zip(&self.allowances).enumerate() {
            let PlacedFace { fixed, sum, .. } = die.last();
            let sum = if self.has_free_sum { 0 } else { sum };
            needs.extend([
                die.faces_left(),
                fixed as u64,
                sum as u64,
                (sum >> 64) as u64,
            ]);
            let values = set
                .next_face(place)
                .map_or(0, |face| i64::MAX.abs_diff(face));
            means.extend([allowance as u64, values]);
        }
        SweepState {
            depth: set.depth(),
            faces_left,
            needs,
            means,
        }
    }
}

impl SetSearch for ValueSweep {
    fn choose(&mut self, set: &PartialSet) -> Result<SetMove> {
        let dice = set.dice.len();
        budget::spend(cost!(dice, prices::ITEM))?;
        while self
            .open
            .last()
            .is_some_and(|open| open.depth >= set.depth())
        {
            if let Some(state) = self.open.pop() {
                self.failures.record(state.needs, &state.means)?;
            }
        }
        if self.is_hopeless(set)? {
            return Ok(SetMove::Back);
        }
        let Some((face, die)) = (0..dice)
            .filter_map(|die| Some((set.next_face(die)?, die)))
            .min()
        else {
            return Ok(SetMove::Stop);
        };
        let highest = set
            .dice
            .iter()
            .filter_map(|die| die.steps.last().map(|step| step.face))
            .max();
        if highest.is_some_and(|highest| highest == face) {
            return Ok(SetMove::Place(die));
        }
        let faces_left = set.dice.iter().map(|die| die.faces_left()).sum();
        if self
            .open
            .last()
            .is_none_or(|open| open.faces_left > faces_left)
        {
            budget::spend(cost!(dice, 3 * prices::LOOKUP))?;
            let state = self.state(set, faces_left);
            if self.failures.cover(&state.needs, &state.means)? {
                return Ok(SetMove::Back);
            }
            self.open.push(state)?;
        }
        // With a free sum only the order matters, so no value is passed over but for a fixed one.
        let next = self.blanks.allowed_from(
            self.blanks
                .value_from(highest.map_or(i64::MIN, |face| face + 1)),
        );
        let fixed = set.dice[die].next_fixed();
        if self.has_free_sum
            && next.is_some_and(|next| self.blanks.face(next.1) < face)
            && !self.blanks.fixed.contains(&face)
        {
            return Ok(fixed.map_or(SetMove::Back, |fixed| SetMove::Skip(die, fixed)));
        }
        Ok(SetMove::Place(die))
    }

    fn update(&mut self, set: &PartialSet, die: usize, is_placed: bool) -> Result<()> {
        let (face, target) = (set.next_face(die), &set.dice[(die + 1) % set.dice.len()]);
        let below = target.steps.partition_point(|step| Some(step.face) < face);
        let losses = i128::from(self.blanks.all_faces() - below as u64);
        self.allowances[die] += if is_placed { -losses } else { losses };
        Ok(())
    }
}
