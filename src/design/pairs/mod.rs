//! Pairs of dice with a given sum.
//!
//! Write a die as a polynomial, with a term x^v for each face v. The sum of two dice is then the
//! product of their polynomials, so we want the ways to split the target into two factors with no
//! negative coefficient. Targets made from standard dice split into known factors, which
//! [`cyclotomic`] shares out, and [`flat`] lists the splits of a flat one directly. Any other
//! target is taken apart face by face in [`peel`].

mod cyclotomic;
mod flat;
mod peel;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;

use crate::limits::{budget, cost, manual};
use crate::num::gcd_of_words;
use crate::{Die, Distribution, Error, Limits, Result};

/// A polynomial with a constant term, as ascending exponents with their positive coefficients.
type Terms = Vec<(u64, u64)>;

/// The search for pairs of dice whose sum has given odds.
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
    faces: [u64; 2],
    limits: Option<Limits>,
}

impl PairSearch {
    /// Pairs of dice with these numbers of faces. See [`PairSearch`] for an example.
    pub fn new(first_faces: u32, second_faces: u32) -> Self {
        PairSearch {
            faces: [first_faces.into(), second_faces.into()],
            limits: None,
        }
    }

    /// Sets the limits of the search, as [`Constraints::limits`](super::Constraints::limits)
    /// does in its example.
    pub fn limits(self, limits: Limits) -> Self {
        PairSearch {
            limits: Some(limits),
            ..self
        }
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
        if self.faces.contains(&0) {
            return Err(Error::invalid_input("a die needs at least one face, not 0"));
        }
        let [first, second] = self.faces;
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
        let (terms, stride) = self.terms(target)?;
        let shared = match flat::splits(&terms, self.faces)? {
            None => cyclotomic::splits(&terms, self.faces)?,
            flat => flat,
        };
        let splits = match shared {
            Some(splits) => splits,
            None => peel::splits(&terms, self.faces)?,
        };
        if splits.is_empty() {
            return Err(Error::no_solution("no pair has the target as its sum"));
        }

        let room = cost!(
            splits.len(),
            lowest as u64 - 1,
            self.faces[0] + self.faces[1] + 16
        );
        manual::hold(cost!(room, 8))?;
        budget::spend(cost!(room, 10))?;
        let die = |terms: &Terms, start: i64| {
            let mut faces = Vec::new();
            for &(exponent, count) in terms {
                faces.extend(repeat_n(start + (exponent * stride) as i64, count as usize));
            }
            Die::from_faces(faces)
        };
        let mut pairs = Vec::new();
        for [first, second] in &splits {
            for start in 1..lowest {
                let pair = (die(first, start)?, die(second, lowest - start)?);
                if self.faces[0] != self.faces[1] || pair.0 <= pair.1 {
                    pairs.push(pair);
                }
            }
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// How many rolls must give each sum, and the step between exponents.
    fn terms(&self, target: &Distribution) -> Result<(Terms, u64)> {
        let rolls = self.faces[0] * self.faces[1];
        let total = u64::try_from(target.total()).ok();
        let Some(total) = total.filter(|&total| rolls.is_multiple_of(total)) else {
            let needed = total.map_or("more".into(), |total| format!("a multiple of {total}"));
            return Err(Error::no_solution(format!(
                "they land in {rolls} ways, but the target's chances need {needed}"
            )));
        };
        budget::spend(cost!(target.support().len(), 50))?;
        manual::hold(cost!(target.support().len(), 32))?;
        let offsets = target.outcomes().map(|sum| sum.abs_diff(*target.lowest()));
        let stride = gcd_of_words(offsets.clone()).max(1);
        let counts = target.table().rows().map(|row| row[0] * (rolls / total));
        Ok((offsets.map(|o| o / stride).zip(counts).collect(), stride))
    }
}

/// Keeps a split, and charges for its memory.
fn keep(splits: &mut Vec<[Terms; 2]>, split: [Terms; 2]) -> Result<()> {
    let terms = split[0].len() + split[1].len();
    budget::spend(cost!(terms, 4))?;
    manual::hold(cost!(terms + 8, 16))?;
    splits.push(split);
    Ok(())
}
