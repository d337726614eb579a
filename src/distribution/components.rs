//! Rolls whose outcomes are arrays, pairs or `bool`s.

use super::Distribution;
use crate::Result;
use crate::limits::budget;

impl<T: Ord + Clone, const N: usize> Distribution<[T; N]> {
    /// The odds of each component alone. Takes one [`map`](Self::map) for each.
    ///
    /// The results no longer know of each other: adding two of them adds separate rolls.
    ///
    /// ```
    /// use dice::{Die, Pool};
    ///
    /// let die = Die::from_faces([[0, 0], [1, 0], [1, 1], [2, 0]])?;
    /// let [hits, surges] = Pool::new(die, 3).totals()?.marginals();
    /// assert_eq!(hits.mean(), 3.into());
    /// assert_eq!(surges.at_least(&1).to_string(), "37/64");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn marginals(&self) -> [Distribution<T>; N] {
        std::array::from_fn(|index| self.map(|outcome| outcome[index].clone()))
    }
}

impl<A: Ord + Clone, B: Ord + Clone> Distribution<(A, B)> {
    /// The odds of each half of a pair alone. Takes two [`map`](Self::map)s.
    ///
    /// ```
    /// use dice::d;
    ///
    /// let (tier, is_even) = d(6).map(|face| (face / 3, face % 2 == 0)).marginals();
    /// assert_eq!(tier.probability(&1).to_string(), "1/2");
    /// assert_eq!(is_even.probability(&true).to_string(), "1/2");
    /// ```
    pub fn marginals(&self) -> (Distribution<A>, Distribution<B>) {
        (
            self.map(|pair| pair.0.clone()),
            self.map(|pair| pair.1.clone()),
        )
    }
}

impl Distribution<bool> {
    /// How many of `rolls` separate rolls are true. Takes a few operations for each roll.
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    ///
    /// let hits = (d(20) + 5).map(|&attack| attack >= 16).count_true(3)?;
    /// assert_eq!(hits.probability(&2).to_string(), "3/8");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn count_true(&self, rolls: u32) -> Result<Distribution> {
        budget::ceiling(|| {
            let hits = self.map_within(|&is_true| Ok(i64::from(is_true)))?;
            hits.sum_of_within(rolls.into())
        })
    }
}
