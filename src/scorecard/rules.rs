//! The rules of a card, as a caller states them.

use std::fmt;
use std::sync::Arc;

use super::card::Card;
use super::{Advisor, Joker, Sheet};
use crate::limits::budget;
use crate::reroll::Game;
use crate::{Hand, Limits, Result};

/// Enough for the presets, and for every question about them.
const DEFAULT_LIMITS: Limits = Limits::new().steps(60_000_000_000).memory(2 << 30);

/// A game of several turns, each of which fills one open box with the score of its final hand.
///
/// ```
/// use dice::d;
/// use dice::reroll::Game;
/// use dice::scorecard::Scorecard;
///
/// let card = Scorecard::new(Game::new(d(6), 1).rerolls(0))
///     .category("single", |hand| hand.iter().sum())
///     .category("double", |hand| 2 * hand.iter().sum::<i64>());
///
/// // Double a first roll of 4 or more, and otherwise wait for the second.
/// assert_eq!(card.solve()?.value().to_string(), "45/4");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scorecard<T = i64> {
    pub(super) turn: Game<T>,
    pub(super) categories: Vec<Category<T>>,
    pub(super) bonuses: Vec<Bonus<String>>,
    pub(super) joker: Joker,
    /// The upper box of a hand that can be a joker.
    pub(super) joker_box: fn(&Hand<T>) -> Option<usize>,
    limits: Option<Limits>,
}

type BoxScore<T> = dyn Fn(&Hand<T>) -> i64 + Send + Sync;

#[derive(Clone)]
pub(super) struct Category<T> {
    pub(super) name: String,
    pub(super) score: Arc<BoxScore<T>>,
}

/// Points for a total in some boxes, which are given by name or by number.
#[derive(Clone, Debug)]
pub(super) struct Bonus<B> {
    pub(super) boxes: Vec<B>,
    pub(super) threshold: i64,
    pub(super) points: i64,
}

impl<T: Ord + Clone> Scorecard<T> {
    /// A card with no boxes yet, on which every turn is a play of `turn`. See [`Scorecard`] for an
    /// example.
    pub fn new(turn: Game<T>) -> Self {
        Scorecard {
            turn,
            categories: Vec::new(),
            bonuses: Vec::new(),
            joker: Joker::None,
            joker_box: |_| None,
            limits: None,
        }
    }

    /// Adds a box, in which a hand scores `score`, of either sign. See [`Scorecard`] for an example.
    pub fn category(
        mut self,
        name: &str,
        score: impl Fn(&Hand<T>) -> i64 + Send + Sync + 'static,
    ) -> Self {
        let (name, score) = (name.into(), Arc::new(score));
        self.categories.push(Category { name, score });
        self
    }

    /// Adds `points`, of either sign, if the boxes named total `threshold` or more at the end.
    ///
    /// A box may count towards several bonuses, and may be added after them.
    ///
    /// ```
    /// use dice::d;
    /// use dice::reroll::Game;
    /// use dice::scorecard::Scorecard;
    ///
    /// let card = Scorecard::new(Game::new(d(6), 1).rerolls(0))
    ///     .category("first", |hand| hand.iter().sum())
    ///     .category("second", |hand| hand.iter().sum())
    ///     .bonus(&["first", "second"], 10, 6);
    /// assert_eq!(card.solve()?.value(), &8.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn bonus(mut self, categories: &[&str], threshold: i64, points: i64) -> Self {
        let boxes = categories.iter().map(|&name| name.into()).collect();
        self.bonuses.push(Bonus {
            boxes,
            threshold,
            points,
        });
        self
    }

    /// Sets the limits on solving the card, and on each question to its advisor. The default is
    /// 60,000,000,000 steps and 2 GiB.
    ///
    /// ```
    /// use dice::Limits;
    /// use dice::scorecard::Scorecard;
    ///
    /// let card = Scorecard::yatzy().limits(Limits::new().steps(50_000_000));
    /// assert!(card.solve().unwrap_err().is_too_large());
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        Scorecard {
            limits: Some(limits),
            ..self
        }
    }

    /// Finds the play with the greatest expected final score. See [`Scorecard`] for an example,
    /// and the [module](super#cost) for the cost.
    ///
    /// Each category is called once for each way in which the dice can land, order aside.
    ///
    /// # Errors
    ///
    /// If two boxes have one name, a bonus names an unknown box or one box twice, or the turn is
    /// invalid, as in [`Game::maximize`].
    ///
    /// Also if the card is past its [limits](Self::limits) or has over 63 bonuses. That is known
    /// before any turn is played, unless it is the number of ties that takes the card past them.
    pub fn solve(&self) -> Result<Advisor<T>> {
        self.solve_from(&Sheet::new())
    }

    /// Solves the rest of a game in progress. The cost is that of a card of only the open boxes.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), or if the sheet [cannot arise](Sheet#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::scorecard::{Scorecard, Sheet};
    ///
    /// let sheet: Sheet = "ones 3, twos 6, threes 9, fours 12, fives 15, sixes 18, one pair 12,
    ///     two pairs 22, 3 of a kind 15, 4 of a kind 0, small straight 15, large straight 20,
    ///     full house 28, yatzy 0".parse()?;
    /// let advisor = Scorecard::yatzy().solve_from(&sheet)?;
    ///
    /// // Only chance is open.
    /// assert_eq!(advisor.total(&sheet)?, 225);
    /// assert_eq!((advisor.value() - 225).to_string(), "70/3");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn solve_from(&self, sheet: &Sheet) -> Result<Advisor<T>> {
        question(self.limits, || {
            let turn = self.turn.turn_within()?;
            let card = Card::new(self, &turn)?;
            let start = card.read(sheet)?;
            Advisor::new(turn, card, start, self.limits)
        })
    }
}

/// Opens a question about a card with these limits.
pub(super) fn question<R>(limits: Option<Limits>, work: impl FnOnce() -> Result<R>) -> Result<R> {
    budget::question_with_default(limits, DEFAULT_LIMITS, work)
}

/// The rules, with each category as its name.
impl<T: fmt::Debug> fmt::Debug for Scorecard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self
            .categories
            .iter()
            .map(|category| &category.name)
            .collect();
        f.debug_struct("Scorecard")
            .field("turn", &self.turn)
            .field("categories", &names)
            .field("bonuses", &self.bonuses)
            .field("joker", &self.joker)
            .field("limits", &self.limits)
            .finish()
    }
}
