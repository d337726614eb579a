//! Pairs of dice with a given sum.
//!
//! Write a die as a polynomial, with a term x^v for each face v. The sum of two dice is then the
//! product of their polynomials, so we want the ways to split the target into two factors with no
//! negative coefficient. Targets made from standard dice split into known factors, which
//! [`cyclotomic`] shares out, and [`mixed_radix`] lists the splits of a flat one directly. Any
//! other target is taken apart face by face in [`backtrack`].

mod backtrack;
mod cyclotomic;
mod mixed_radix;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;

use super::constraints::check_faces;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Weight, gcd_of_words};
use crate::{Die, Distribution, Error, Limits, Result};

/// A polynomial with a constant term, as ascending exponents with their positive coefficients.
type Polynomial = Vec<(u64, u64)>;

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
        check_faces(first.min(second) as u32)?;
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
        let mut found = Splits::default();
        if !mixed_radix::split(&terms, self.faces, &mut found)?
            && !cyclotomic::split(&terms, self.faces, &mut found)?
        {
            backtrack::split(&terms, self.faces, &mut found)?;
        }
        let splits = &found.0;
        if splits.is_empty() {
            return Err(Error::no_solution("no pair has the target as its sum"));
        }

        let faces = self.faces[0] + self.faces[1];
        let room = cost!(splits.len(), lowest as u64 - 1, faces + 16);
        budget::check_memory(cost!(room, 8))?;
        budget::spend(cost!(room, 10))?;
        let die = |terms: &Polynomial, start: i64| {
            let face = |exponent| start + (exponent * stride) as i64;
            Die::from_faces(terms.iter().flat_map(|t| repeat_n(face(t.0), t.1 as usize)))
        };
        let mut pairs = Vec::new();
        for [first, second] in splits {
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
    fn terms(&self, target: &Distribution) -> Result<(Polynomial, u64)> {
        let rolls = self.faces[0] * self.faces[1];
        let total = u64::try_from(target.total()).ok();
        let Some(total) = total.filter(|&total| rolls.is_multiple_of(total)) else {
            let needed = total.map_or("more".into(), |total| format!("a multiple of {total}"));
            return Err(Error::no_solution(format!(
                "they land in {rolls} ways, but the target's chances need {needed}"
            )));
        };
        budget::spend(cost!(target.support().len(), prices::ALLOCATION))?;
        budget::check_memory(cost!(target.support().len(), 32))?;
        let offsets = target.outcomes().map(|sum| sum.abs_diff(*target.lowest()));
        let stride = gcd_of_words(offsets.clone()).max(1);
        let weights = target.table().iter().flat_map(Weight::to_word);
        let counts = weights.map(|weight| weight * (rolls / total));
        Ok((offsets.map(|o| o / stride).zip(counts).collect(), stride))
    }
}

/// Ordered pairs of factors.
#[derive(Default)]
struct Splits(Vec<[Polynomial; 2]>, Held);

impl Splits {
    fn push(&mut self, split: [Polynomial; 2]) -> Result<()> {
        let terms = split[0].len() + split[1].len();
        budget::spend(cost!(terms, 4))?;
        self.0.push(split);
        self.1.grow(cost!(terms + 8, 16))
    }
}
