//! Pairs of dice with positive faces and a given sum.

use super::{SumSearch, exact};
use crate::design::Constraints;
use crate::design::constraints::check_faces;
use crate::limits::budget;
use crate::{Die, Distribution, Error, Limits, Result};

/// The search for pairs of dice whose sum has given odds: a [`SumSearch`] for two dice with any
/// positive faces.
///
/// ```
/// use dice::d;
/// use dice::design::PairSearch;
///
/// let pairs = PairSearch::new(6, 6).summing_to(d(6) + d(6))?;
/// let shown: Vec<_> = pairs.iter().map(|(a, b)| format!("{a} + {b}")).collect();
/// // Sicherman's dice, and the standard pair.
/// assert_eq!(shown, ["1 2 2 3 3 4 + 1 3 4 5 6 8", "1 2 3 4 5 6 + 1 2 3 4 5 6"]);
///
/// let flat_from_2_to_37 = PairSearch::new(4, 9).summing_to(d(36) + 1)?;
/// assert_eq!(flat_from_2_to_37[0].1.faces(), [1, 5, 9, 13, 17, 21, 25, 29, 33]);
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PairSearch {
    faces: [u32; 2],
    limits: Option<Limits>,
}

impl PairSearch {
    /// Pairs of dice with these numbers of faces. See [`PairSearch`] for an example.
    pub fn new(first_faces: u32, second_faces: u32) -> Self {
        PairSearch {
            faces: [first_faces, second_faces],
            limits: None,
        }
    }

    /// Sets the limits of the search, as [`Constraints::limits`]
    /// does in its example.
    pub fn limits(self, limits: Limits) -> Self {
        let limits = Some(limits);
        PairSearch { limits, ..self }
    }

    /// Every pair of dice with positive faces whose sum has exactly the odds of `target`. See
    /// [`PairSearch`] for an example.
    ///
    /// The pairs are in ascending order of their first die's faces. If the dice have equally many
    /// faces, each pair is listed once, with the earlier die first. If the target starts above 2,
    /// every way to share the excess between the dice is a pair of its own.
    ///
    /// # Errors
    ///
    /// If a die has no faces, there is [no such pair](Error::is_no_solution), or the work is past
    /// the limits.
    ///
    /// # Cost
    ///
    /// A flat target costs little more than writing its pairs. Sums of standard dice take time
    /// exponential in the number of divisors of their sides, and the default limits cover two
    /// d120. For other targets the time can be exponential in the number of faces, though that
    /// seldom shows below about 30.
    pub fn summing_to(&self, target: impl Into<Distribution>) -> Result<Vec<(Die, Die)>> {
        let [first, second] = self.faces;
        check_faces(first.min(second))?;
        budget::question(self.limits, || self.search(&target.into()))
            .map_err(|error| error.context(format_args!("dice of {first} and {second} faces")))
    }

    fn search(&self, target: &Distribution) -> Result<Vec<(Die, Die)>> {
        let lowest = *target.lowest();
        if lowest < 2 {
            return Err(Error::no_solution(format!(
                "two positive faces cannot add up to {lowest}"
            )));
        }
        let search = SumSearch::new(
            self.faces
                .map(|faces| Constraints::new(faces, 1..=i64::MAX)),
        );
        let sets = exact::sets(&search.members()?, target)?;
        if sets.is_empty() {
            return Err(Error::no_solution("no pair has the target as its sum"));
        }
        let pairs = sets.into_iter().flat_map(<[Die; 2]>::try_from);
        Ok(pairs.map(Into::into).collect())
    }
}
