//! The operators on one pool.

use std::ops::{Bound, RangeBounds};

use super::operator::{Operator, Places, Predicate, Replacement};
use super::{Order, Pool};
use crate::Distribution;

impl<T: Ord + Clone> Pool<T> {
    /// Keeps the dice whose face passes a test, which must be pure. It adds nothing to the cost.
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // Roll under: the best of 3d20 that is 12 or less, or 0 if none is.
    /// let best = Pool::new(d(20), 3).keep_that(|&face| face <= 12).highest(1).sum()?;
    /// assert_eq!(best.probability(&0).to_string(), "8/125");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn keep_that(self, keep: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.then(Operator::Filter(Predicate::new(keep)))
    }

    /// Keeps one die of each face that shows. It adds nothing to the cost of the
    /// [walk](Pool#cost).
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let different = Pool::new(d(6), 3).unique().count()?;
    /// assert_eq!(different.probability(&3).to_string(), "5/9");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn unique(self) -> Self {
        self.then(Operator::Unique)
    }

    /// Keeps the sets of matching dice whose size is in a range: `2..` for all matches, or `2..=2`
    /// for pairs alone. It adds nothing to the cost of the [walk](Pool#cost).
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // The face of the highest match in 5d6, or 0.
    /// let height = Pool::new(d(6), 5).keep_sets(2..).highest(1).sum()?;
    /// assert_eq!(height.probability(&0).to_string(), "5/54");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn keep_sets(self, sizes: impl RangeBounds<u32>) -> Self {
        let start = match sizes.start_bound().map(|&size| u64::from(size)) {
            Bound::Included(size) => size,
            Bound::Excluded(size) => size + 1,
            Bound::Unbounded => 0,
        };
        let end = match sizes.end_bound().map(|&size| u64::from(size)) {
            Bound::Included(size) => size + 1,
            Bound::Excluded(size) => size,
            Bound::Unbounded => u64::MAX,
        };
        self.then(Operator::Sets(start..end))
    }

    /// Sorts the dice in `order` and keeps those in the given places, where the first is place 1.
    ///
    /// A place that is repeated, or past the last die, adds nothing. Place 0 makes every question
    /// an error. It [costs](Pool#cost) the same as keeping every die up to the last of the places.
    ///
    /// ```
    /// use dice::{Order, Pool, d};
    ///
    /// // Two players pick from four dice in the order A B B A.
    /// let first = Pool::new(d(6), 4).keep_places(Order::Descending, &[1, 4]).sum()?;
    /// assert_eq!(first, Pool::new(d(6), 4).ends(1, 1).sum()?);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn keep_places(self, order: Order, places: &[u32]) -> Self {
        let places = places.to_vec();
        self.then(Operator::Places(Places { order, places }))
    }

    /// Rerolls the lowest dice whose face passes `when`, at most `count` of them, once.
    ///
    /// Each is replaced by a fresh roll of `die`: a pool knows its dice only by their faces.
    /// `when` must be pure. A sum straight afterwards costs about as much as one with a drop; any
    /// other use multiplies the branches of the [walk](Pool#cost) by up to `count`³.
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // The best sum of 40d6 with at most five rerolled: a die below 4 gains by it.
    /// let best = Pool::new(d(6), 40).reroll_lowest(5, d(6), |&face| face <= 3).sum()?;
    /// assert_eq!(format!("{:.2}", best.mean()), "152.20");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn reroll_lowest(
        self,
        count: u32,
        die: impl Into<Distribution<T>>,
        when: impl Fn(&T) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (most, die, when) = (count.into(), die.into(), Predicate::new(when));
        self.then(Operator::Reroll(Box::new(Replacement { most, die, when })))
    }
}
