//! Every die that meets some constraints.

use std::fmt;
use std::iter::FusedIterator;

use foldhash::HashSet;

use super::Constraints;
use super::blanks::Blanks;
use super::prefix::PartialDie;
use crate::limits::{Held, budget, cost, prices};
use crate::{Die, Limits, Result};

impl Constraints {
    /// Every die that meets the constraints, lazily, in ascending order of their faces.
    ///
    /// ```
    /// use dice::design::Constraints;
    ///
    /// let dice = Constraints::new(3, 1..=4).sum(8).dice()?;
    /// let dice = dice.map(|die| Ok(die?.to_string())).collect::<dice::Result<Vec<_>>>()?;
    /// assert_eq!(dice, ["1 3 4", "2 2 4", "2 3 3"]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`optimize_faces`](super::optimize_faces), so there is at least one die. The search
    /// for each further die has the limits afresh. If it goes past them, the iterator yields that
    /// error and ends.
    ///
    /// # Cost
    ///
    /// O(n) for each die of n faces. Values with gaps can add a search for the sum.
    pub fn dice(
        &self,
    ) -> Result<impl FusedIterator<Item = Result<Die>> + Clone + fmt::Debug + use<>> {
        budget::question(self.limits, || {
            Ok(AllowedDice {
                rest: Some(self.enumeration()?),
                has_started: false,
                limits: self.limits,
            })
        })
    }

    /// Blanks that allow at least one die.
    pub(super) fn possible_blanks(&self) -> Result<Blanks> {
        let blanks = self.blanks()?;
        match blanks.spans.len() == 1 || blanks.has_free_sum() {
            true => Ok(blanks),
            false => Ok(self.enumeration()?.prefix.blanks),
        }
    }

    /// An enumeration that stands at the first die.
    pub(super) fn enumeration(&self) -> Result<Enumeration> {
        let first = Enumeration::new(self.blanks()?);
        let first = first.map_err(|error| error.context("the search for an allowed die"))?;
        first.ok_or_else(|| self.unreachable_sum(""))
    }
}

#[derive(Clone)]
#[must_use]
struct AllowedDice {
    /// `None` after the last die or an error.
    rest: Option<Enumeration>,
    has_started: bool,
    limits: Option<Limits>,
}

impl Iterator for AllowedDice {
    type Item = Result<Die>;

    fn next(&mut self) -> Option<Result<Die>> {
        let rest = self.rest.as_mut()?;
        let is_first = !std::mem::replace(&mut self.has_started, true);
        let next = budget::question(self.limits, || {
            Ok((is_first || rest.advance()?).then(|| rest.prefix.die()))
        });
        if !matches!(next, Ok(Some(_))) {
            self.rest = None;
        }
        (next.map_err(|error| error.context("the search for the next allowed die"))).transpose()
    }
}

impl FusedIterator for AllowedDice {}

impl fmt::Debug for AllowedDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AllowedDice").finish_non_exhaustive()
    }
}

/// A depth-first walk through the allowed dice.
#[derive(Clone)]
pub(super) struct Enumeration {
    /// The current die.
    pub(super) prefix: PartialDie,
    /// The length, last face, its copies and the sum of prefixes that lead to no die.
    dead_ends: HashSet<(usize, i64, u64, u128)>,
    held: Held,
}

impl Enumeration {
    /// Stands at the first die. `None` if there is none.
    pub(super) fn new(blanks: Blanks) -> Result<Option<Enumeration>> {
        let mut all = Enumeration {
            prefix: PartialDie::new(blanks)?,
            dead_ends: HashSet::default(),
            held: Held::default(),
        };
        Ok(all.complete(Some(i64::MIN))?.then_some(all))
    }

    /// Moves to the next die, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        budget::spend(prices::ALLOCATION + self.prefix.steps.len() as u64)?;
        self.complete(None)
    }

    /// Goes on to a whole die, from a next face of at least `from`, or else by backing up.
    fn complete(&mut self, mut from: Option<i64>) -> Result<bool> {
        // Prefixes up to this length belong to the die before, so they are no dead ends.
        let mut shared = self.prefix.steps.len();
        loop {
            budget::spend(2 * prices::ITEM)?;
            let len = self.prefix.steps.len();
            if let Some(step) = from.and_then(|from| self.prefix.next_from(from)) {
                if (self.dead_ends).contains(&(len + 1, step.face, step.copies, step.sum)) {
                    from = step.face.checked_add(1);
                    continue;
                }
                self.prefix.steps.push(step)?;
                if self.prefix.faces_left() == 0 {
                    return Ok(true);
                }
                from = Some(step.face);
                continue;
            }
            let Some(step) = self.prefix.steps.pop() else {
                return Ok(false);
            };
            if len > shared {
                budget::spend(cost!(prices::hashed(self.dead_ends.len() as u64), 4))?;
                self.held.grow(160)?;
                self.dead_ends
                    .insert((len, step.face, step.copies, step.sum));
            }
            (shared, from) = (shared.min(len - 1), step.face.checked_add(1));
        }
    }
}
