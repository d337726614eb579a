//! Dice that beat each other in a circle.

mod runs;

use std::iter::repeat_n;

use self::runs::{Failures, first_runs};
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
    faces: u32,
    limits: Option<Limits>,
}

impl CircleSearch {
    /// A circle of `dice` dice with `faces` faces each. See [`CircleSearch`] for an example.
    pub fn new(dice: u32, faces: u32) -> Self {
        let limits = None;
        CircleSearch {
            dice,
            faces,
            limits,
        }
    }

    /// Sets the limits of the search, as [`Constraints::limits`](super::Constraints::limits)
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
    /// Some strongest circle has its 1s on the first die, its 2s on the die that beats that one
    /// (the last), its 3s on the die that beats that one, and so on round with no number left
    /// out. Of those circles, this is the one with the most 1s, then the most 2s, and so on.
    ///
    /// # Errors
    ///
    /// If there are fewer than three dice or no faces, or the work is past the limits.
    ///
    /// # Cost
    ///
    /// Proving that no circle is stronger can take time exponential in the number of faces. The
    /// default limits cover long and short circles of dice with up to 20 faces, and three dice
    /// with up to 150.
    pub fn strongest(&self) -> Result<Circle> {
        let CircleSearch { dice, faces, .. } = *self;
        if dice < 3 {
            return Err(Error::invalid_input(format!(
                "a circle needs at least 3 dice, not {dice}"
            )));
        }
        check_faces(faces)?;
        budget::question(self.limits, || self.search())
            .map_err(|error| error.context(format_args!("a circle of {dice} d{faces}")))
    }

    fn search(&self) -> Result<Circle> {
        let (dice, faces) = (self.dice as usize, u64::from(self.faces));
        let _dice = Held::new(cost!(dice, faces + 8, 24))?;
        budget::spend(cost!(dice, faces + 8, 10))?;
        let mut failures = Failures::default();
        // Allowing every loss, the dice can simply be stacked.
        let (mut losses, mut runs) = (faces * faces, vec![faces; dice]);
        let mut fewest_possible = 0;
        while fewest_possible < losses {
            let middle = fewest_possible.midpoint(losses);
            match first_runs(dice, faces, middle, &mut failures)? {
                Some(found) => (losses, runs) = (middle, found),
                None => fewest_possible = middle + 1,
            }
        }
        let mut lists = vec![Vec::new(); dice];
        for (turn, run) in runs.into_iter().enumerate() {
            lists[(dice - turn % dice) % dice].extend(repeat_n(turn as i64 + 1, run as usize));
        }
        Ok(Circle {
            dice: Result::from_iter(lists.into_iter().map(Die::from_faces))?,
            value: Fraction::new(faces * faces - losses, faces * faces)?,
        })
    }
}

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
