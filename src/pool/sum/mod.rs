//! Sums and counts of the kept dice.

mod alike;
mod cards;
mod compounding;
mod extreme;
mod faces;
mod fair;
mod levels;
mod marks;
mod piecewise;
mod plan;
mod standing;
#[cfg(test)]
mod tests;

use super::{Batch, Pool, Source};
use crate::distribution::ExplodingDie;
use crate::limits::{List, budget};
use crate::num::Weight;
use crate::rules::Selection;
use crate::{Distribution, Result};
use plan::KeptSum;

impl Pool {
    /// The sum of the kept dice. No dice sum to 0. See [`Pool`] for an example.
    ///
    /// The method is chosen by its predicted cost. With f faces, and up to s sums:
    ///
    /// | Kept | Operations |
    /// |---|---|
    /// | every die | as [`Distribution::sum_all`] |
    /// | all but d at one end | O(f·d·s), however many dice |
    /// | all but d and e at the two ends | O(f²·d·e·s) |
    /// | all but d of n compounding dice, at either end or both | O(d·(n + depth²)·s) |
    /// | the k highest or lowest of like dice | O(k·s) for each run of faces of equal weight |
    /// | the k highest or lowest of n unlike dice | O(f·n·k·s) |
    /// | the k highest or lowest of like exploding dice | O(f·k·s) for each level of depth |
    /// | the highest or the lowest die | O(f) for each kind of die, exploding or not |
    /// | another one die, such as the median of n | O(f·n) for like dice |
    /// | all k cards of a deal from a few runs of values | O(k·s) |
    /// | anything else | one for each branch of the [walk](Pool#cost) and each partial sum |
    ///
    /// A die whose weights have no pattern, as those of rerolls and explosions do, costs up to f
    /// times more.
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    pub fn sum(&self) -> Result<Distribution> {
        self.sum_by(|&face| face)
    }
}

impl<T: Ord + Clone> Pool<T> {
    /// The sum of a value for each kept die. Dice are kept by their faces, not by their values.
    ///
    /// `value` must be pure. Costs the same as [`sum`](Pool::sum).
    ///
    /// # Errors
    ///
    /// If an outcome overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // 8 or more is a success, and each 1 cancels a success.
    /// let net = Pool::new(d(10), 5).sum_by(|face| match face {
    ///     8.. => 1,
    ///     1 => -1,
    ///     _ => 0,
    /// })?;
    /// assert_eq!(net.mean(), 1.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn sum_by(&self, value: impl Fn(&T) -> i64) -> Result<Distribution> {
        budget::question(self.limits, || self.sum_by_within(value))
    }

    /// The number of kept dice whose face `matches`.
    ///
    /// `matches` must be pure. Costs the same as a [`sum`](Pool::sum) of faces that are 0 or 1.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let hits = Pool::new(d(6), 8).count_that(|&face| face >= 5)?;
    /// assert_eq!(hits.probability(&8).to_string(), "1/6561");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn count_that(&self, matches: impl Fn(&T) -> bool) -> Result<Distribution> {
        self.sum_by(|face| matches(face).into())
    }

    pub(crate) fn sum_by_within(&self, value: impl Fn(&T) -> i64) -> Result<Distribution> {
        let sum = match self.operators.is_empty() {
            true => self.sum_without_walk(&value)?,
            false => None,
        };
        sum.map_or_else(|| self.sum_by_walk(&value), Ok)
    }

    /// `None` if the walk is the only method, or the cheapest.
    fn sum_without_walk(&self, value: &dyn Fn(&T) -> i64) -> Result<Option<Distribution>> {
        if !self.is_plain() && !self.selections.is_empty() {
            let die = |batch: &Batch<T>| match &batch.source {
                Source::Die(die) => Some((ExplodingDie::new(die, 0, |_| false), batch.count)),
                Source::Exploding(die) => Some((ExplodingDie::clone(die), batch.count)),
                Source::Deck(_) => None,
            };
            let dice = self.rolled().map(die).collect::<Option<Vec<_>>>();
            let selection =
                (self.selections.iter()).try_fold(Selection::All, |all, &it| all.then(it));
            let sum = |(dice, it): (Vec<_>, _)| plan::sum_with_exploding(&dice, it, value);
            return dice.zip(selection).map(sum).transpose();
        }
        let kept = self.kept()?;
        if kept.len() == 0 {
            return Ok(Some(Distribution::constant(0)));
        }
        if kept.is_all() {
            return self.sum_of_all(value).map(Some);
        }
        let dice = self.rolled().map(|batch| Some((batch.die()?, batch.count)));
        let Some(dice) = dice
            .collect::<Option<Vec<_>>>()
            .filter(|_| kept.runs() == 1)
        else {
            return Ok(None);
        };
        let dropped = [kept.dice() - kept.reach(), kept.reach() - kept.len()];
        KeptSum::new(&dice, dropped, value)?.run()
    }

    /// The order of the faces does not matter here, so those of equal value merge.
    fn sum_of_all(&self, value: &dyn Fn(&T) -> i64) -> Result<Distribution> {
        let mut terms = Vec::new();
        for batch in self.rolled() {
            let batch = batch.valued(value)?;
            let deck = match batch.source {
                Source::Deck(deck) => deck,
                _ => {
                    terms.extend(batch.die().map(|die| (die.clone(), batch.count)));
                    continue;
                }
            };
            let copies = deck.copies.iter().flat_map(Weight::to_word);
            let cards = List::collect(deck.cards.iter().copied().zip(copies))?;
            let walk =
                || Pool::of(Source::Deck(deck.clone()), batch.count as u32).sum_by_walk(&|&it| it);
            match cards::sum(&cards, batch.count).and_then(|sum| sum.map_or_else(walk, Ok)) {
                // The cards alone may overflow although no whole sum does.
                Err(error) if error.is_overflow() && self.batches.len() > 1 => {
                    return self.sum_by_walk(value);
                }
                sum => terms.push((sum?, 1)),
            }
        }
        match terms[..] {
            [(_, 1)] => Ok(terms.swap_remove(0).0),
            _ => Distribution::sum_all_within(terms),
        }
    }
}
