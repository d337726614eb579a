//! A caller's own rules over pools.

use std::hash::Hash;

use super::trellis::Trellis;
use super::walk::Rule;
use super::{Pool, tightest};
use crate::limits::budget;
use crate::{Distribution, Result};

/// The order in which a [fold](Pool::fold) meets the faces. That method has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// The lowest face first.
    Ascending,
    /// The highest face first.
    Descending,
}

impl Order {
    /// Where item `index` of `len` ascending items comes in this order, and also the reverse.
    pub(super) fn position(self, index: usize, len: usize) -> usize {
        match self {
            Order::Ascending => index,
            Order::Descending => len - 1 - index,
        }
    }
}

impl<T: Ord + Clone> Pool<T> {
    /// The odds of any rule that can be worked out one face at a time.
    ///
    /// `step` gets a state, a face and the number of kept dice that show it, and returns the next
    /// state. It gets every face of every die in `order`, also when the number is zero. It must
    /// be pure, because rolls that reach equal states are merged and go on as one.
    ///
    /// Takes one call for each branch of the [walk](Pool#cost) and each state that reaches it, in
    /// either order. So keep in the state only what the rule still needs.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits), or more than `u32::MAX` dice are
    /// kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Order, Pool, d};
    ///
    /// // The highest face that at least two of five dice show.
    /// let best_pair = Pool::new(d(6), 5).fold(Order::Ascending, None, |best, &face, count| {
    ///     if count >= 2 { Some(face) } else { best }
    /// })?;
    /// assert_eq!(best_pair.probability(&None).to_string(), "5/54");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn fold<S>(
        &self,
        order: Order,
        start: S,
        step: impl Fn(S, &T, u32) -> S + Sync,
    ) -> Result<Distribution<S>>
    where
        S: Ord + Hash + Clone + Send + Sync,
        T: Sync,
    {
        Pool::fold_together([self], order, start, |state, face, [count]| {
            step(state, face, count)
        })
    }

    /// A [fold](Self::fold) over several independent pools, for opposed rolls.
    ///
    /// `step` gets every face of any of the pools, with the number of kept dice that show it in
    /// each. The branches of the pools multiply, and the tightest of their limits apply.
    ///
    /// Two [deals](crate::Deck::deal) of one deck are independent too: they come from two copies of
    /// it, and may hold the same card. For hands that share a deck, use
    /// [`Deck::deal_hands`](crate::Deck::deal_hands).
    ///
    /// # Errors
    ///
    /// If the work is past the [limits](Self::limits), or a pool keeps more than `u32::MAX` dice.
    ///
    /// # Examples
    ///
    /// ```
    /// use std::cmp::Ordering;
    /// use dice::{Order, Pool, d};
    ///
    /// // Whose best die is higher: one d6, or the better of two?
    /// let (one, two) = (Pool::new(d(6), 1), Pool::new(d(6), 2).highest(1));
    /// let result = Pool::fold_together(
    ///     [&one, &two],
    ///     Order::Descending,
    ///     Ordering::Equal,
    ///     |so_far, _, [ours, theirs]| so_far.then(ours.cmp(&theirs)),
    /// )?;
    /// assert_eq!(result.probability(&Ordering::Greater).to_string(), "55/216");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn fold_together<S, const N: usize>(
        pools: [&Self; N],
        order: Order,
        start: S,
        step: impl Fn(S, &T, [u32; N]) -> S + Sync,
    ) -> Result<Distribution<S>>
    where
        S: Ord + Hash + Clone + Send + Sync,
        T: Sync,
    {
        Pool::together(pools, order, |faces, trellises| {
            trellises
                .iter()
                .try_for_each(|trellis| trellis.check_counts())?;
            let step = |state, face: usize, counts: [u64; N]| {
                step(state, faces[face], counts.map(|count| count as u32))
            };
            Rule::new(start, step).walk(trellises)
        })
    }

    /// Answers one question from the ascending faces of some pools, and their trellises in `order`.
    pub(super) fn together<R, const N: usize>(
        pools: [&Self; N],
        order: Order,
        answer: impl FnOnce(&[&T], [&Trellis; N]) -> Result<R>,
    ) -> Result<R> {
        budget::question(tightest(pools.map(|pool| pool.limits)), || {
            let faces = Pool::faces_of(&pools)?;
            let trellises = pools
                .iter()
                .map(|pool| pool.trellis(&faces)?.in_order(order));
            let trellises = trellises.collect::<Result<Vec<_>>>()?;
            answer(&faces, std::array::from_fn(|index| &trellises[index]))
        })
    }
}
