//! Many dice or cards at once, without listing every roll.
//!
//! A pool is *sources* of dice, *operators* on them and a *question*. The sources become a
//! [`trellis::Trellis`] with one layer for each face, whose paths are the ways to roll them. Each
//! operator makes another trellis from one or two. A question carries its own states along the
//! paths of the last, and merges the equal ones. Some sums and sets have closed forms instead.

// The manual lists methods in the order of their modules.
mod explode;

mod choose;
mod oppose;

mod sum;

mod partial_sums;

mod partitions;
mod sets;
mod straights;

mod fold;
mod hands;

mod batch;
mod deal;
mod deck;
mod dense;
mod draws;
mod grid;
mod keep;
mod numbering;
mod operator;
mod passes;
mod throw;
mod totals;
mod trellis;
mod walk;

use crate::rules::Selection;
use crate::{Distribution, Hand, Limits, Result};

use batch::{Batch, Source};
pub use deal::Deal;
pub use deck::Deck;
pub use fold::Order;
use keep::Kept;
use operator::Operator;
pub(crate) use passes::{FreshDie, ModifiedDie, explodes_plainly, total_of_ranked};

/// Dice thrown together, or cards [dealt](Deck::deal).
///
/// Build a pool, apply operators to it, then ask about the dice that are kept.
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
/// | Source | Method |
/// |---|---|
/// | like dice, and more beside them | [`new`](Self::new), [`with`](Self::with) |
/// | dice that bring more dice | [`exploding`](Self::exploding) |
/// | dice already on the table | [`known`](Self::known) |
/// | cards | [`Deck::deal`] |
///
/// | Operator | Method |
/// |---|---|
/// | keep by place | [`highest`](Self::highest), [`lowest`](Self::lowest), [`ends`](Self::ends), [`keep_places`](Self::keep_places) |
/// | drop by place | [`drop_highest`](Self::drop_highest), [`drop_lowest`](Self::drop_lowest) |
/// | keep by face | [`keep_that`](Self::keep_that) |
/// | keep by matches | [`unique`](Self::unique), [`keep_sets`](Self::keep_sets) |
/// | reroll a few | [`reroll_lowest`](Self::reroll_lowest) |
/// | against another pool | [`cancel`](Self::cancel), [`cancel_up_to`](Self::cancel_up_to), [`beating`](Self::beating), [`above_all`](Self::above_all) |
/// | with another pool | [`pour`](Self::pour), [`union`](Self::union), [`intersection`](Self::intersection) |
///
/// | Question | Method |
/// |---|---|
/// | the total | [`sum`](Self::sum), [`sum_by`](Self::sum_by), [`weighted_sum`](Self::weighted_sum) |
/// | how many are left, or succeed | [`count`](Self::count), [`count_that`](Self::count_that) |
/// | matching dice | [`largest_set`](Self::largest_set), [`largest_set_with_wilds`](Self::largest_set_with_wilds), [`set_sizes`](Self::set_sizes) |
/// | consecutive dice | [`longest_straight`](Self::longest_straight), [`longest_straight_with_wilds`](Self::longest_straight_with_wilds) |
/// | one pool against another | [`contains`](Self::contains), [`dominates`](Self::dominates) |
/// | every hand | [`hands`](Self::hands) |
/// | any other rule | [`fold`](Self::fold), [`fold_together`](Self::fold_together) |
///
/// # Keeping and dropping
///
/// All the dice are rolled and sorted first, including those that [`with`](Self::with) adds after
/// a keep. The keeps, drops and other operators then apply in the order they were called,
/// each to the dice that the one before left. Keeping more dice than are left keeps them all, and
/// dropping more drops them all.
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
/// # Two pools
///
/// The other pool of an operator is rolled on its own, with its own operators, and afresh for each
/// use: `a.clone().cancel(&a)` rolls twice. Two deals come from two decks. The tighter of the two
/// pools' [limits](Self::limits) apply, and their [branches](Pool#cost) multiply.
///
/// ```
/// use dice::{Hand, Pool};
///
/// let (ours, theirs) = (|| Pool::known([1, 3, 3, 4, 6]), Pool::known([2, 3, 5]));
/// let left = |pool: Pool| pool.hands().unwrap().lowest().clone();
///
/// assert_eq!(left(ours().cancel(&theirs)), Hand::from([1, 3, 4, 6]));
/// assert_eq!(left(ours().cancel_up_to(&theirs)), Hand::from([3, 6]));
/// assert_eq!(left(ours().beating(&theirs)), Hand::from([3, 4, 6]));
/// assert_eq!(left(ours().above_all(&theirs)), Hand::from([6]));
/// assert_eq!(left(ours().intersection(&theirs)), Hand::from([3]));
/// assert_eq!(left(ours().union(&theirs)), Hand::from([1, 2, 3, 3, 4, 5, 6]));
/// assert_eq!(left(ours().highest(1).pour(&theirs)), Hand::from([2, 3, 5, 6]));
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
///
/// Once the number of dice can vary, a keep or drop of k dice multiplies the branches by up to k.
/// Operators may work from opposite ends.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pool<T = i64> {
    batches: Vec<Batch<T>>,
    /// The keeps and drops before any other operator.
    selections: Vec<Selection>,
    operators: Vec<Operator<T>>,
    limits: Option<Limits>,
}

impl<T: Ord + Clone> Pool<T> {
    /// `count` rolls of `die`, all kept. See [`Pool`] for an example.
    pub fn new(die: impl Into<Distribution<T>>, count: u32) -> Self {
        Pool::of(Source::Die(die.into()), count)
    }

    /// Dice that show these faces for certain. See [two pools](Pool#two-pools) for an example.
    pub fn known(hand: impl Into<Hand<T>>) -> Self {
        let hand = hand.into();
        let batches = hand.sets().map(|(face, count)| Batch {
            source: Source::Die(Distribution::constant(face.clone())),
            count: count as u64,
        });
        Pool {
            batches: batches.collect(),
            selections: Vec::new(),
            operators: Vec::new(),
            limits: None,
        }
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
            operators: Vec::new(),
            limits: None,
        }
    }

    pub(crate) fn select(mut self, selection: Selection) -> Self {
        if !self.operators.is_empty() {
            return self.then(Operator::Select(selection));
        }
        self.selections.push(selection);
        self
    }

    /// The kinds that have at least one die or card.
    fn rolled(&self) -> impl Iterator<Item = &Batch<T>> + Clone {
        self.batches.iter().filter(|batch| batch.count > 0)
    }

    /// Whether the number of dice is fixed, and only keeps and drops apply.
    fn is_plain(&self) -> bool {
        self.operators.is_empty() && !self.batches.iter().any(Batch::explodes)
    }

    /// The kept places, of a [plain](Self::is_plain) pool.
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
}

/// The tightest of the limits that are set.
fn tightest(limits: impl IntoIterator<Item = Option<Limits>>) -> Option<Limits> {
    let tighter =
        |a: Limits, b: Limits| a.steps(a.steps.min(b.steps)).memory(a.memory.min(b.memory));
    limits.into_iter().flatten().reduce(tighter)
}
