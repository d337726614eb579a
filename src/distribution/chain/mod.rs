//! States that evolve by rolls: Markov chains.

mod count;
mod flow;
mod rounds;
mod states;
mod stopping;

use super::Distribution;
use crate::limits::budget;
use crate::{Fraction, Result};

pub use count::Steps;

impl<T: Ord + Clone> Distribution<T> {
    /// Starts from a roll of `self`, and replaces the state by a roll of `step(state)`, `times` times.
    ///
    /// `step` is called once for each distinct state and its result is kept, so it must be pure.
    ///
    /// Each round takes time in proportion to the moves out of the states that are possible then.
    /// The work ends early once a round changes nothing, but a vast `times` may be refused before
    /// that: for "as long as it takes", use [`repeat_until`](Self::repeat_until).
    ///
    /// # Errors
    ///
    /// The first error from `step`, or if the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// // A torch has 3 charges, and loses one each hour on a 1 or 2.
    /// let charges = Distribution::constant(3)
    ///     .repeat(4, |&left| Ok(d(6).map(|&roll| if roll <= 2 { 0.max(left - 1) } else { left })))?;
    /// assert_eq!(charges.probability(&0).to_string(), "1/9");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn repeat(&self, times: u32, step: impl FnMut(&T) -> Result<Self>) -> Result<Self> {
        budget::ceiling(|| rounds::repeat(self, times, step))
    }

    /// Starts from a roll of `self`, and replaces the state by a roll of `step(state)` until `stop`
    /// is true of it, however long that takes.
    ///
    /// The states that can be reached must be finite in number, so a state cannot count the rolls
    /// without end. [`Stopped::expected_steps`] is their mean, and
    /// [`count_steps`](Self::count_steps) gives the odds of each number of them. Both closures are
    /// called at most once for each state, so they must be pure.
    ///
    /// A move costs a few operations unless it is part of a cycle through other states. If n states
    /// all reach each other, they cost from O(n) to O(n³).
    ///
    /// # Errors
    ///
    /// The first error from `step`, if the chain may never stop, or if the work is past the
    /// [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, d};
    ///
    /// // Start with 3 coins, and bet one on a coin toss until you have none or 10.
    /// let game = Distribution::constant(3)
    ///     .repeat_until(|&coins| coins == 0 || coins == 10, |&coins| Ok(d(2) * 2 - 3 + coins))?;
    /// assert_eq!(game.distribution().probability(&10).to_string(), "3/10");
    /// assert_eq!(game.expected_steps(), &21.into());
    /// assert!(game.into_distribution().outcomes().eq(&[0, 10]));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn repeat_until(
        &self,
        stop: impl FnMut(&T) -> bool,
        step: impl FnMut(&T) -> Result<Self>,
    ) -> Result<Stopped<T>> {
        budget::ceiling(|| stopping::repeat_until(self, stop, step))
    }

    /// The odds of each number of steps that [`repeat_until`](Self::repeat_until) takes, up to
    /// `horizon`. The exact rest is the outcome [`Steps::MoreThan`].
    ///
    /// The chain need not stop, and may have endlessly many states. Both closures are called at most
    /// once for each state, so they must be pure. It costs as much as [`repeat`](Self::repeat) for
    /// `horizon` rounds, and ends early if every way has stopped.
    ///
    /// # Errors
    ///
    /// The first error from `step`, or if the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Distribution, Steps, d};
    ///
    /// // How many d6 does it take to reach 10?
    /// let rolls = Distribution::constant(0).count_steps(4, |&sum| sum >= 10, |sum| Ok(d(6) + sum))?;
    /// assert_eq!(rolls.probability(&Steps::Exactly(2)).to_string(), "1/6");
    /// assert_eq!(rolls.at_most(&Steps::Exactly(3)).to_string(), "5/8");
    /// assert_eq!(rolls.probability(&Steps::MoreThan(4)).to_string(), "7/72");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn count_steps(
        &self,
        horizon: u32,
        stop: impl FnMut(&T) -> bool,
        step: impl FnMut(&T) -> Result<Self>,
    ) -> Result<Distribution<Steps>> {
        budget::ceiling(|| count::count_steps(self, horizon, stop, step))
    }

    /// The total of `count` rolls whose faces are not numbers: `add` puts each face into the total
    /// so far, beginning with `start`.
    ///
    /// `add` must be pure. Each roll takes time in proportion to the totals times the faces.
    ///
    /// # Errors
    ///
    /// If the work is past the [ceiling](crate::Limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::Die;
    ///
    /// // Each face has (hits, surges).
    /// let die = Die::from_faces([(0, 0), (1, 0), (1, 0), (2, 0), (0, 1), (1, 1)])?.distribution();
    /// let total = die.total_of(3, (0, 0), |sum, face| (sum.0 + face.0, sum.1 + face.1))?;
    /// assert_eq!(total.probability(&(6, 0)).to_string(), "1/216");
    /// assert_eq!(total.mean_of(|&(_, surges)| surges), 1.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn total_of<S: Ord + Clone>(
        &self,
        count: u32,
        start: S,
        mut add: impl FnMut(&S, &T) -> S,
    ) -> Result<Distribution<S>> {
        Distribution::constant(start).repeat(count, |total| Ok(self.map(|face| add(total, face))))
    }
}

/// How a chain ends. See [`Distribution::repeat_until`] for an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stopped<T = i64> {
    distribution: Distribution<T>,
    expected_steps: Fraction,
}

impl<T> Stopped<T> {
    /// The odds of the final state. See [`Distribution::repeat_until`] for an example.
    pub fn distribution(&self) -> &Distribution<T> {
        &self.distribution
    }

    /// The odds of the final state, by value. See [`Distribution::repeat_until`] for an example.
    pub fn into_distribution(self) -> Distribution<T> {
        self.distribution
    }

    /// The mean number of steps taken. See [`Distribution::repeat_until`] for an example.
    pub fn expected_steps(&self) -> &Fraction {
        &self.expected_steps
    }
}
