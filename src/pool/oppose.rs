//! The operators on two pools, and the questions that compare them.

use super::operator::Combination;
use super::walk::Rule;
use super::{Order, Pool};
use crate::{Distribution, Result};

/// The most batches that a pour copies among our own. A pool poured into itself doubles them.
const MOST_MERGED: usize = 64;

impl<T: Ord + Clone> Pool<T> {
    /// Each die of `other` removes one of ours that shows the same face. See
    /// [two pools](Pool#two-pools) for the cost and an example.
    pub fn cancel(self, other: &Pool<T>) -> Self {
        self.combine(other, Combination::Cancel)
    }

    /// Each die of `other`, from its highest down, removes our highest die that is no higher. See
    /// [two pools](Pool#two-pools) for the cost and an example.
    pub fn cancel_up_to(self, other: &Pool<T>) -> Self {
        self.combine(other, Combination::CancelUpTo)
    }

    /// Pairs off the two pools from their highest dice down, and keeps each of ours that is
    /// strictly higher than its partner. Dice with no partner go. See [two pools](Pool#two-pools)
    /// for the cost.
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // Risk: the armies that the defender loses.
    /// let wins = Pool::new(d(6), 3).beating(&Pool::new(d(6), 2)).count()?;
    /// assert_eq!(wins.probability(&2).to_string(), "1445/3888");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn beating(self, other: &Pool<T>) -> Self {
        self.combine(other, Combination::Beating)
    }

    /// Keeps our dice that are strictly higher than every die of `other`: all, if it has none. See
    /// [two pools](Pool#two-pools) for the cost and an example.
    pub fn above_all(self, other: &Pool<T>) -> Self {
        self.combine(&other.clone().highest(1), Combination::AboveAll)
    }

    /// Keeps the smaller of the two counts of each face. See [two pools](Pool#two-pools) for the
    /// cost and an example.
    pub fn intersection(self, other: &Pool<T>) -> Self {
        self.combine(other, Combination::Intersection)
    }

    /// Takes the larger of the two counts of each face. See [two pools](Pool#two-pools) for the
    /// cost and an example.
    pub fn union(self, other: &Pool<T>) -> Self {
        self.combine(other, Combination::Union)
    }

    /// Adds the kept dice of `other` to ours. Unlike the dice of [`with`](Self::with), they escape
    /// the operators before this one. To add dice that are already on the table, pour in a
    /// [`known`](Self::known) pool. See [two pools](Pool#two-pools) for the cost and an example.
    pub fn pour(mut self, other: &Pool<T>) -> Self {
        let is_as_rolled = |pool: &Self| pool.selections.is_empty() && pool.operators.is_empty();
        let is_dice = other.batches.iter().all(|batch| batch.die().is_some());
        // Dice that are rolled together can merge, and have closed forms.
        if is_as_rolled(&self)
            && is_as_rolled(other)
            && is_dice
            && other.batches.len() <= MOST_MERGED
        {
            self.batches.extend_from_slice(&other.batches);
            self.limits = super::tightest([self.limits, other.limits]);
            return self;
        }
        self.combine(other, Combination::Pour)
    }

    /// Whether we have every die of `other`: at least as many of each face.
    ///
    /// Costs the same as a [`fold_together`](Self::fold_together) with two states.
    ///
    /// # Errors
    ///
    /// If the work is past either pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // Ship, captain and crew in one throw.
    /// let crewed = Pool::new(d(6), 5).contains(&Pool::known([6, 5, 4]))?;
    /// assert_eq!(crewed.probability(&true).to_string(), "205/1296");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn contains(&self, other: &Pool<T>) -> Result<Distribution<bool>> {
        Pool::together([self, other], Order::Descending, |_, trellises| {
            let step = |so_far, _, [ours, theirs]: [u64; 2]| so_far && ours >= theirs;
            Rule::new(true, step).walk(trellises)
        })
    }

    /// Whether our highest die is at least as high as that of `other`, and likewise our second
    /// highest, and so on through all of its dice. It is false if we have fewer dice.
    ///
    /// Costs the same as a [`fold_together`](Self::fold_together) with two states, if the numbers
    /// of dice do not vary.
    ///
    /// # Errors
    ///
    /// If the work is past either pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // A lock that takes a 6 and another die of 4 or more.
    /// let opens = Pool::new(d(6), 2).dominates(&Pool::known([6, 4]))?;
    /// assert_eq!(opens.probability(&true).to_string(), "5/36");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn dominates(&self, other: &Pool<T>) -> Result<Distribution<bool>> {
        Pool::together([self, other], Order::Descending, |_, trellises| {
            let step =
                |lead: Option<u64>, _, [ours, theirs]: [u64; 2]| (lead? + ours).checked_sub(theirs);
            Rule::new(Some(0), step)
                .walk(trellises)?
                .map_within(|lead| Ok(lead.is_some()))
        })
    }
}
