//! Many dice or cards at once, without listing every roll.
//!
//! A pool becomes a [`trellis::Trellis`] with one layer for each face, whose paths are the ways to
//! roll it. Each query carries its own states along those paths and merges the equal ones. Sums
//! and largest sets of fair dice have closed forms that need no trellis.

mod batch;
mod deck;
mod dense;
mod fold;
mod hands;
mod keep;
mod numbering;
mod sets;
mod suffix;
mod sum;
mod trellis;
mod walk;

use crate::limits::{budget, cost};
use crate::rules::Selection;
use crate::{Distribution, Limits, Result};

use batch::{Batch, Source};
pub use deck::Deck;
pub use fold::Order;
use keep::Kept;
pub(crate) use sum::sum_of_exploding;

/// Dice thrown together, or cards [dealt](Deck::deal).
///
/// Build a pool, choose which dice to keep, then ask about the kept dice.
///
/// ```
/// use dice::{Pool, d};
///
/// let ability = Pool::new(d(6), 4).drop_lowest(1).sum()?;
/// assert_eq!(ability.mean().to_string(), "15869/1296");
///
/// let mixed = Pool::new(d(6), 2).with(d(8), 1).highest(2).sum()?;
/// assert_eq!(mixed.probability(&14).to_string(), "11/288");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// | Question | Method |
/// |---|---|
/// | the total | [`sum`](Self::sum), [`sum_by`](Self::sum_by) |
/// | how many succeed | [`count_that`](Self::count_that) |
/// | matching dice | [`largest_set`](Self::largest_set), [`set_sizes`](Self::set_sizes) |
/// | consecutive dice | [`longest_straight`](Self::longest_straight) |
/// | every hand | [`hands`](Self::hands) |
/// | any other rule | [`fold`](Self::fold) |
/// | opposed rolls | [`fold_together`](Self::fold_together) |
///
/// # Keeping and dropping
///
/// All the dice are rolled and sorted first, including those that [`with`](Self::with) adds after
/// a keep. The keeps and drops then apply in the order they were called, each to the dice that
/// the one before left. Keeping more dice than are left keeps them all, and dropping more drops
/// them all.
///
/// ```
/// use dice::{Die, Pool, Hand};
///
/// // Five dice that always show 1, 2, 3, 4 and 5.
/// let fixed = |face| Die::from_faces([face]).unwrap();
/// let pool = || (2..=5).fold(Pool::new(fixed(1), 1), |pool, face| pool.with(fixed(face), 1));
/// let kept = |pool: Pool| pool.hands().unwrap().lowest().clone();
///
/// assert_eq!(kept(pool().highest(2)), Hand::from([4, 5]));
/// assert_eq!(kept(pool().lowest(9)), Hand::from([1, 2, 3, 4, 5]));
/// assert_eq!(kept(pool().drop_highest(1).drop_lowest(1)), Hand::from([2, 3, 4]));
/// assert_eq!(kept(pool().highest(2).lowest(1)), Hand::from([4])); // the second highest
/// assert_eq!(kept(pool().ends(1, 2)), Hand::from([1, 4, 5]));
/// assert_eq!(kept(pool().highest(1).with(fixed(6), 1)), Hand::from([6]));
/// ```
///
/// # Cost
///
/// A query *walks* the faces in order and branches on how many dice show each. With f faces, a
/// walk has O(f·r²) branches. The *reach* r is the number of dice from the nearer end of the
/// sorted pool through the last kept die: 3 for the highest three of a thousand, and all of them
/// if all are kept. Costs count operations on integers as long as the number of rolls.
///
/// Each further kind, with n dice, multiplies the branches by up to min(n, r)². But from the top
/// down, standard dice of different sizes cost the same as one kind. The walk takes whichever
/// direction is cheaper, whatever [`Order`] a fold asks for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pool<T = i64> {
    batches: Vec<Batch<T>>,
    selections: Vec<Selection>,
    limits: Option<Limits>,
}

impl<T: Ord + Clone> Pool<T> {
    /// `count` rolls of `die`, all kept. See [`Pool`] for an example.
    pub fn new(die: impl Into<Distribution<T>>, count: u32) -> Self {
        Pool::of(Source::Die(die.into()), count)
    }

    /// Adds `count` rolls of another die. See [`Pool`] for an example.
    pub fn with(mut self, die: impl Into<Distribution<T>>, count: u32) -> Self {
        self.batches
            .push(Batch::new(Source::Die(die.into()), count));
        self
    }

    /// Keeps the `count` highest dice. See [keeping and dropping](Pool#keeping-and-dropping).
    pub fn highest(self, count: u32) -> Self {
        self.select(Selection::Highest(count.into()))
    }

    /// Keeps the `count` lowest dice. See [keeping and dropping](Pool#keeping-and-dropping).
    pub fn lowest(self, count: u32) -> Self {
        self.select(Selection::Lowest(count.into()))
    }

    /// Keeps the `lowest` lowest dice and the `highest` highest. No die is kept twice.
    /// See [keeping and dropping](Pool#keeping-and-dropping).
    pub fn ends(self, lowest: u32, highest: u32) -> Self {
        let (lowest, highest) = (lowest.into(), highest.into());
        self.select(Selection::Ends { lowest, highest })
    }

    /// Drops the `count` highest dice. See [keeping and dropping](Pool#keeping-and-dropping).
    pub fn drop_highest(self, count: u32) -> Self {
        let highest = count.into();
        self.select(Selection::Drop { highest, lowest: 0 })
    }

    /// Drops the `count` lowest dice. See [keeping and dropping](Pool#keeping-and-dropping).
    pub fn drop_lowest(self, count: u32) -> Self {
        let lowest = count.into();
        self.select(Selection::Drop { highest: 0, lowest })
    }

    /// Sets the limits of each query.
    ///
    /// ```
    /// use dice::{Limits, Pool, d};
    ///
    /// let pool = Pool::new(d(20), 40).highest(20);
    /// assert!(pool.sum().is_ok());
    /// assert!(pool.limits(Limits::new().steps(1000)).sum().unwrap_err().is_too_large());
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        Pool {
            limits: Some(limits),
            ..self
        }
    }

    fn of(source: Source<T>, count: u32) -> Self {
        Pool {
            batches: vec![Batch::new(source, count)],
            selections: Vec::new(),
            limits: None,
        }
    }

    pub(crate) fn select(mut self, selection: Selection) -> Self {
        self.selections.push(selection);
        self
    }

    /// The kinds that have at least one die or card.
    fn rolled(&self) -> impl Iterator<Item = &Batch<T>> + Clone {
        self.batches.iter().filter(|batch| batch.count > 0)
    }

    fn kept(&self) -> Result<Kept> {
        let dice = self.batches.iter().map(|batch| batch.count).sum();
        Kept::new(dice, &self.selections)
    }

    /// The die, if all the dice are alike and its faces are equally likely.
    fn fair_die(&self) -> Option<&Distribution<T>> {
        let mut dice = self.rolled().map(Batch::die);
        let die = dice.next()??;
        (die.is_uniform() && dice.all(|other| other == Some(die))).then_some(die)
    }

    /// Every face of these pools, ascending.
    fn faces_of<'a>(pools: &[&'a Self]) -> Result<Vec<&'a T>> {
        let lists = pools
            .iter()
            .flat_map(|pool| &pool.batches)
            .map(Batch::faces);
        let listed: usize = lists.clone().map(<[T]>::len).sum();
        // The sort merges the lists, which are each in order already.
        let rounds = lists.clone().count().max(1).ilog2() + 1;
        budget::check_memory(cost!(listed, 2 * size_of::<&T>()))?;
        budget::spend(cost!(listed, rounds, 10))?;
        let mut faces = Vec::with_capacity(listed);
        faces.extend(lists.flatten());
        faces.sort();
        faces.dedup();
        Ok(faces)
    }
}
