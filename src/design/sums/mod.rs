//! Sets of dice with a given sum.
//!
//! Write a die as a polynomial, with a term x^v for each face v. The sum of dice is then the
//! product of their polynomials, so [`exact`] wants the ways to split the target into factors with
//! no negative coefficient, one die at a time. Targets made from standard dice split into known
//! factors, which [`cyclotomic`] shares out, or [`ascending`] if one die is small. [`mixed_radix`]
//! lists the splits of a flat target directly. Any other is taken apart face by face in
//! [`backtrack`]. Where no set is exact, [`closest`] finds the nearest.

mod ascending;
mod backtrack;
mod closest;
mod cyclotomic;
mod exact;
mod mixed_radix;
mod pairs;
#[cfg(test)]
mod tests;

pub use self::pairs::PairSearch;
use super::Constraints;
use super::blanks::Blanks;
use crate::limits::{Held, budget, collect_under_ceiling, cost};
use crate::{Die, Distribution, Error, Fraction, Limits, Result};

/// The search for sets of dice whose sum has given odds, or comes closest to them.
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, SumSearch};
///
/// // Percentile dice.
/// let tens_and_units = [Constraints::new(10, 0..=90), Constraints::new(10, 0..=9)];
/// let sets = SumSearch::new(tens_and_units).summing_to(d(100) - 1)?;
/// assert_eq!(sets.len(), 1);
/// assert_eq!(sets[0][0].to_string(), "0 10 20 30 40 50 60 70 80 90");
/// assert_eq!(sets[0][1].to_string(), "0 1 2 3 4 5 6 7 8 9");
///
/// // Two dice in the place of three.
/// let two_d6 = SumSearch::new(vec![Constraints::new(6, 1..=12); 2]);
/// let closest = two_d6.closest_to(d(6).sum_of(3)?)?;
/// assert_eq!(closest.distance().to_string(), "2/27");
/// assert_eq!(closest.dice().len(), 2);
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SumSearch {
    dice: Result<Vec<Constraints>>,
    limits: Option<Limits>,
}

impl SumSearch {
    /// Sets with one die for each of these constraints, in their order. See [`SumSearch`] for an
    /// example.
    pub fn new(dice: impl IntoIterator<Item = Constraints>) -> Self {
        let dice = collect_under_ceiling(dice, 8 * size_of::<Constraints>());
        let dice = dice.map_err(|error| error.context("the list of dice"));
        SumSearch { dice, limits: None }
    }

    /// Sets the limits of the search, as [`Constraints::limits`] does in its example. The limits
    /// of the dice's own constraints play no part.
    pub fn limits(self, limits: Limits) -> Self {
        let limits = Some(limits);
        SumSearch { limits, ..self }
    }

    /// Every set whose sum has exactly the odds of `target`. See [`SumSearch`] for an example.
    ///
    /// The sets are in ascending order of their first die's faces, then their second's, and so on.
    /// Dice with equal constraints are in ascending order too, so each set is listed once.
    ///
    /// # Errors
    ///
    /// - [Invalid input](Error::is_invalid_input): there are no dice, or some die has no faces,
    ///   values or sums.
    /// - [No solution](Error::is_no_solution): some die's constraints clash, or no set has the sum.
    /// - [Too large](Error::is_too_large): the work is past the limits, or the dice land in 2⁶⁴
    ///   ways or more.
    ///
    /// # Cost
    ///
    /// For each die, that of [`PairSearch::summing_to`] for every way to choose the dice before it.
    pub fn summing_to(&self, target: impl Into<Distribution>) -> Result<Vec<Vec<Die>>> {
        budget::question(self.limits, || {
            let sets = exact::sets(&self.members()?, &target.into());
            let sets = sets.map_err(|error| error.context("the search for dice with this sum"))?;
            match sets.is_empty() {
                true => Err(Error::no_solution(
                    "no set of these dice has the target as its sum",
                )),
                false => Ok(sets),
            }
        })
    }

    /// The set whose sum is nearest to `target` by total variation. See [`SumSearch`] for an
    /// example.
    ///
    /// Among equally near sets it gives the one whose first die's ascending faces come first, then
    /// its second die's, and so on.
    ///
    /// # Errors
    ///
    /// As for [`summing_to`](Self::summing_to), except that some set is always nearest.
    ///
    /// # Cost
    ///
    /// Branch and bound, which can take time exponential in the number of faces. It is quickest
    /// when some set comes close, and when the values reach little below what the target needs.
    pub fn closest_to(&self, target: impl Into<Distribution>) -> Result<Closest> {
        budget::question(self.limits, || {
            let closest = closest::search(&self.members()?, &target.into());
            closest.map_err(|error| error.context("the search for the closest dice"))
        })
    }

    fn members(&self) -> Result<Vec<SetDie<'_>>> {
        let dice = self.dice.as_ref().map_err(Error::clone)?;
        if dice.is_empty() {
            return Err(Error::invalid_input("a sum needs at least one die, not 0"));
        }
        let mut members: Vec<SetDie> = Vec::new();
        for (constraints, place) in dice.iter().zip(1..) {
            let blanks = constraints.possible_blanks();
            let blanks = blanks.map_err(|error| error.context(format_args!("die {place}")))?;
            budget::spend(cost!(place, blanks.spans.len() + blanks.fixed.len(), 4))?;
            let twin = members.iter().rposition(|member| member.blanks == blanks);
            members.push(SetDie {
                constraints,
                blanks,
                twin,
            });
        }
        Ok(members)
    }
}

/// The set of dice that comes closest to a target. See [`SumSearch`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Closest {
    dice: Vec<Die>,
    distance: Fraction,
}

impl Closest {
    /// The dice, in the order of their constraints. See [`SumSearch`] for an example.
    pub fn dice(&self) -> &[Die] {
        &self.dice
    }

    /// The total variation between their sum and the target: the most by which the chance of any
    /// event differs. It is 0 for an exact match. See [`SumSearch`] for an example.
    pub fn distance(&self) -> &Fraction {
        &self.distance
    }
}

/// One die of the set.
struct SetDie<'a> {
    constraints: &'a Constraints,
    blanks: Blanks,
    /// The last die before it with the same constraints.
    twin: Option<usize>,
}

/// The number of ways in which the dice land.
fn rolls(members: &[SetDie]) -> Result<u64> {
    let mut faces = members.iter().map(|member| member.blanks.all_faces());
    let rolls = faces.try_fold(1, u64::checked_mul);
    rolls.ok_or_else(|| Error::too_large("too large: the dice land in 2^64 ways or more"))
}

/// A polynomial with a constant term, as ascending exponents with their positive coefficients.
type FaceCounts = Vec<(u64, u64)>;

/// Ordered pairs of factors.
#[derive(Default)]
struct Factorizations(Vec<[FaceCounts; 2]>, Held);

impl Factorizations {
    fn push(&mut self, split: [FaceCounts; 2]) -> Result<()> {
        let terms = split[0].len() + split[1].len();
        budget::spend(cost!(terms, 4))?;
        self.0.push(split);
        self.1.grow(cost!(terms + 8, 16))
    }
}
