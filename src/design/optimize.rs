//! The best die under some constraints, and all the dice that match it.

use std::fmt;
use std::iter::FusedIterator;

use super::faces::{DieSource, solve, worst};
use super::{Constraints, Objective};
use crate::limits::{Held, budget, cost, prices};
use crate::{Die, Error, Fraction, Limits, Result};

/// The best die, with its value. [`optimize_faces`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Design {
    die: Die,
    value: Fraction,
}

impl Design {
    /// The die. [`optimize_faces`] has an example.
    pub fn die(&self) -> &Die {
        &self.die
    }

    /// The die's chance of winning, or its expected score. [`optimize_faces`] has an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }
}

/// The die that does best by `objective` among all that meet `constraints`.
///
/// Among equally good dice it gives the one whose ascending list of faces comes first.
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, Objective, Ties, optimize_faces};
///
/// // The pips of a d6, moved about so as to beat one.
/// let same_pips = Constraints::new(6, 0..=21).sum(21);
/// let best = optimize_faces(&same_pips, &Objective::win_against([d(6)], Ties::Lose))?;
/// assert_eq!(best.die().faces(), [0, 0, 0, 7, 7, 7]);
/// assert_eq!(best.value().to_string(), "1/2");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Errors
///
/// - [Invalid input](crate::Error::is_invalid_input): there are no faces, or the values or the
///   range of sums are empty.
/// - [No solution](crate::Error::is_no_solution): no die meets the constraints. The message
///   names the clash.
/// - [Too large](crate::Error::is_too_large): the work is past the constraints'
///   [limits](Constraints::limits).
///
/// # Cost
///
/// This is a knapsack problem, solved by branch and bound. With v values it usually takes about
/// O(v²) steps, and the number of faces matters little. Values between two outcomes of the
/// opponents count as one, so even `i64::MIN..=i64::MAX` is quick against ordinary dice.
///
/// Where the bounds are weak it falls back on a table of O(n v s) steps, for n faces whose sum is
/// s above the least, or on the part of that table that they allow. Limiting both the repeats and
/// the sum is hardest, and takes a table of the dice that are close to the bound. With hundreds
/// of faces that may be refused. [`Objective`] gives the cost of the opponents.
pub fn optimize_faces(constraints: &Constraints, objective: &Objective) -> Result<Design> {
    let OptimalDice { best, .. } = optimal_dice(constraints, objective)?;
    Ok(best)
}

/// The die with the highest `score` among all that meet `constraints`, found by trying each.
///
/// Among equally good dice it gives the one whose ascending list of faces comes first. To minimize
/// a score, negate it.
///
/// ```
/// use dice::design::{Constraints, optimize_die};
///
/// // Two rolls should add up to 7 as often as they can, on a die with no face three times.
/// let constraints = Constraints::new(6, 1..=6).max_repeats(2);
/// let best = optimize_die(&constraints, |die| Ok(die.distribution().sum_of(2)?.probability(&7)))?;
/// assert_eq!(best.die().faces(), [1, 1, 2, 5, 6, 6]);
/// assert_eq!(best.value().to_string(), "5/18");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Errors
///
/// As for [`optimize_faces`], and any error from `score`.
///
/// # Cost
///
/// One call of `score` for each die, and the default limits allow about two million. A score that adds
/// up over the faces is far quicker by [`Objective::mean_of`].
pub fn optimize_die<V: Into<Fraction>>(
    constraints: &Constraints,
    mut score: impl FnMut(&Die) -> Result<V>,
) -> Result<Design> {
    budget::question(constraints.limits, || {
        let too_many = |error: Error| error.context("trying every allowed die");
        let steps = prices::FRACTION + constraints.blanks()?.all_faces();
        // Where dice are quick to count, too many are refused before any is scored.
        if let Some(count) = budget::attempt(budget::steps_left().min(1 << 30) / 16, || {
            constraints.count_within()
        })? {
            budget::check_steps(cost!(&count, steps)).map_err(too_many)?;
        }
        let mut all = constraints.enumeration()?;
        let mut design = |die| {
            score(&die).map(|value| Design {
                value: value.into(),
                die,
            })
        };
        let mut best = design(all.prefix.die())?;
        while budget::spend(steps)
            .and_then(|()| all.advance())
            .map_err(too_many)?
        {
            let next = design(all.prefix.die())?;
            if next.value > best.value {
                best = next;
            }
        }
        Ok(best)
    })
}

/// Every die that does as well as that of [`optimize_faces`], lazily, in ascending order.
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, Objective, Ties, optimal_dice};
///
/// let beat_a_d4 = Objective::win_against([d(4)], Ties::Lose);
/// let best = optimal_dice(&Constraints::new(3, 1..=4).sum(8), &beat_a_d4)?;
/// assert_eq!(best.value().to_string(), "5/12");
/// let dice = best.map(|die| Ok(die?.to_string())).collect::<dice::Result<Vec<_>>>()?;
/// assert_eq!(dice, ["1 3 4", "2 2 4", "2 3 3"]);
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Errors
///
/// As for [`optimize_faces`], which is also the cost of this call. The search for each further
/// die has the limits afresh. If it goes past them, the iterator yields that error and ends.
pub fn optimal_dice(constraints: &Constraints, objective: &Objective) -> Result<OptimalDice> {
    budget::question(constraints.limits, || {
        let blanks = constraints.blanks()?;
        let faces = blanks.all_faces();
        let _die = budget::spend(cost!(faces, 20))
            .and_then(|()| Held::new(cost!(faces, 24)))
            .map_err(|error| error.context(format_args!("a die of {faces} faces")))?;
        let scores = objective.scores(&blanks)?;
        let solution = match &scores[..] {
            [only] => solve(blanks, only),
            several => worst::solve(blanks, several),
        };
        let solution = solution.map_err(|error| error.context("the search for the best faces"))?;
        let (die, rest) = solution.ok_or_else(|| constraints.unreachable_sum(""))?;
        let means = scores.iter().map(|scores| scores.mean(die.faces()));
        let value = means
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min()
            .unwrap_or_default();
        Ok(OptimalDice {
            best: Design { die, value },
            has_started: false,
            rest: Some(rest),
            limits: constraints.limits,
        })
    })
}

/// An iterator over equally good dice. [`optimal_dice`] has an example.
#[derive(Clone)]
#[must_use]
pub struct OptimalDice {
    best: Design,
    has_started: bool,
    /// `None` after the last die or an error.
    rest: Option<Box<dyn DieSource>>,
    limits: Option<Limits>,
}

impl OptimalDice {
    /// The value that all these dice share. [`optimal_dice`] has an example.
    pub fn value(&self) -> &Fraction {
        &self.best.value
    }
}

impl Iterator for OptimalDice {
    type Item = Result<Die>;

    fn next(&mut self) -> Option<Result<Die>> {
        if !std::mem::replace(&mut self.has_started, true) {
            return Some(Ok(self.best.die.clone()));
        }
        let mut rest = self.rest.take()?;
        let next = budget::question(self.limits, || rest.advance()).transpose()?;
        self.rest = next.is_ok().then_some(rest);
        Some(next.map_err(|error| error.context("the search for the next optimal die")))
    }
}

impl FusedIterator for OptimalDice {}

impl fmt::Debug for OptimalDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("OptimalDice");
        fields.field("value", self.value()).finish_non_exhaustive()
    }
}
