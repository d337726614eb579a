//! Dice that beat each other in a circle.

mod constrained;
mod listed;
mod runs;
mod sweep;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;

use super::Constraints;
use super::constraints::check_faces;
use crate::limits::{Held, budget, cost};
use crate::{Die, Error, Fraction, Limits, Result};

/// The search for dice that beat each other in a circle, with the weakest link as strong as
/// possible.
///
/// ```
/// use dice::design::{CircleSearch, win_chances};
///
/// // Efron's dice, numbered from 1.
/// let circle = CircleSearch::new(4, 6).strongest()?;
/// assert_eq!(circle.value().to_string(), "2/3");
/// let faces: Vec<_> = circle.dice().iter().map(|die| die.to_string()).collect();
/// assert_eq!(faces, ["1 1 5 5 5 5", "4 4 4 4 4 4", "3 3 3 3 7 7", "2 2 2 6 6 6"]);
/// assert_eq!(&win_chances(circle.dice())?[3][0], circle.value());
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CircleSearch {
    dice: u32,
    numbering: CircleFaces,
    limits: Option<Limits>,
}

#[derive(Clone, Debug)]
enum CircleFaces {
    Free {
        faces: u32,
    },
    Constrained {
        each: Constraints,
        has_equal_sums: bool,
    },
}

impl CircleSearch {
    /// A circle of `dice` dice with `faces` faces each. See [`CircleSearch`] for an example.
    pub fn new(dice: u32, faces: u32) -> Self {
        CircleSearch {
            dice,
            numbering: CircleFaces::Free { faces },
            limits: None,
        }
    }

    /// A circle of `dice` dice that each meet `constraints`, within the limits of those.
    ///
    /// ```
    /// use dice::design::{CircleSearch, Constraints};
    ///
    /// // As strong as Efron's dice, with the same numbers to choose from.
    /// let circle = CircleSearch::from_constraints(4, Constraints::new(6, 0..=6)).strongest()?;
    /// assert_eq!(circle.value().to_string(), "2/3");
    /// assert_eq!(circle.dice()[0].to_string(), "0 0 4 4 4 4");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn from_constraints(dice: u32, constraints: Constraints) -> Self {
        CircleSearch::constrained(dice, constraints, false)
    }

    /// A circle of `dice` dice that each meet `constraints` and all have the same sum, whichever
    /// one gives the strongest circle.
    ///
    /// ```
    /// use dice::design::{CircleSearch, Constraints};
    ///
    /// // No die repeats a number, and each adds up to 12.
    /// let distinct = Constraints::new(3, 1..=9).max_repeats(1);
    /// let circle = CircleSearch::with_equal_sums(3, distinct).strongest()?;
    /// assert_eq!(circle.value().to_string(), "5/9");
    /// let faces: Vec<_> = circle.dice().iter().map(|die| die.to_string()).collect();
    /// assert_eq!(faces, ["1 5 6", "3 4 5", "2 3 7"]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn with_equal_sums(dice: u32, constraints: Constraints) -> Self {
        CircleSearch::constrained(dice, constraints, true)
    }

    fn constrained(dice: u32, each: Constraints, has_equal_sums: bool) -> Self {
        CircleSearch {
            dice,
            limits: each.limits,
            numbering: CircleFaces::Constrained {
                each,
                has_equal_sums,
            },
        }
    }

    /// Sets the limits of the search, as [`Constraints::limits`]
    /// does in its example.
    pub fn limits(self, limits: Limits) -> Self {
        let limits = Some(limits);
        CircleSearch { limits, ..self }
    }

    /// The circle whose least chance of one die rolling strictly higher than the next is the
    /// greatest that any numbering gives. See [`CircleSearch`] for an example.
    ///
    /// With fewer than three faces that chance is at most 1/2, so the dice do not truly beat
    /// each other.
    ///
    /// Without constraints, some strongest circle has its 1s on the first die, its 2s on the die
    /// that beats that one (the last), its 3s on the die that beats that one, and so on round with
    /// no number left out. Of those circles, this is the one with the most 1s, then the most 2s,
    /// and so on.
    ///
    /// Under constraints, it is the one with the most copies of the lowest value on its first die,
    /// then on its second, and so on through the dice and then the values. With equal sums, the
    /// lowest sum comes before all that.
    ///
    /// # Errors
    ///
    /// If there are fewer than three dice or no faces, the constraints clash, or the work is past
    /// the limits.
    ///
    /// # Cost
    ///
    /// Proving that no circle is stronger can take time exponential in the number of faces. The
    /// default limits cover long and short circles of dice with up to 20 faces, four dice
    /// with up to 100 and three with up to 150. Under constraints, up to 40,000 allowed dice are
    /// listed and compared in pairs. More are searched value by value, which is quick unless the
    /// constraints make the circle much weaker.
    pub fn strongest(&self) -> Result<Circle> {
        let dice = self.dice;
        if dice < 3 {
            return Err(Error::invalid_input(format!(
                "a circle needs at least 3 dice, not {dice}"
            )));
        }
        budget::question(self.limits, || match &self.numbering {
            &CircleFaces::Free { faces } => {
                check_faces(faces)?;
                self.search(faces.into(), || self.in_runs(faces.into()))
            }
            CircleFaces::Constrained {
                each,
                has_equal_sums,
            } => {
                let blanks = each.possible_blanks()?;
                self.search(blanks.all_faces(), || {
                    let found = constrained::strongest(dice as usize, blanks, *has_equal_sums)?;
                    found.ok_or_else(|| each.unreachable_sum(""))
                })
            }
        })
    }

    fn search(&self, faces: u64, find: impl FnOnce() -> Result<Found>) -> Result<Circle> {
        let found = Held::new(cost!(self.dice, faces + 8, 24)).and_then(|_dice| {
            budget::spend(cost!(self.dice, faces + 8, 10))?;
            find()
        });
        let (wins, dice) = found
            .map_err(|error| error.context(format_args!("a circle of {} d{faces}", self.dice)))?;
        let value = Fraction::new(wins, faces * faces)?;
        Ok(Circle { dice, value })
    }

    fn in_runs(&self, faces: u64) -> Result<Found> {
        let dice = self.dice as usize;
        let (wins, runs) = runs::strongest(dice, faces)?;
        let mut lists = vec![Vec::new(); dice];
        for (turn, run) in runs.into_iter().enumerate() {
            lists[(dice - turn % dice) % dice].extend(repeat_n(turn as i64 + 1, run as usize));
        }
        Ok((wins, lists.into_iter().map(Die::from_ascending).collect()))
    }
}

/// The wins of a circle's weakest link, and its dice.
type Found = (u64, Vec<Die>);

/// Dice that beat each other in a circle. See [`CircleSearch`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Circle {
    dice: Vec<Die>,
    value: Fraction,
}

impl Circle {
    /// The dice. Each beats the next, and the last beats the first. See [`CircleSearch`] for an
    /// example.
    pub fn dice(&self) -> &[Die] {
        &self.dice
    }

    /// The weakest link: the least chance that a die rolls strictly higher than the next. See
    /// [`CircleSearch`] for an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }
}
