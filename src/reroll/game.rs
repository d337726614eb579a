//! The dice and rules of a game.

use super::Policy;
use super::lattice::Rules;
use super::payoffs::Payoffs;
use super::turn::Turn;
use crate::limits::budget;
use crate::{Distribution, Error, Fraction, Hand, Limits, Result};

/// Dice that are rolled together, after which the player may reroll some of them.
///
/// By default there is one reroll, of any of the dice. The rules combine freely:
///
/// | Rule | Method |
/// |---|---|
/// | several kinds of dice | [`with`](Self::with) |
/// | more rerolls, or none | [`rerolls`](Self::rerolls) |
/// | only so many dice in each reroll | [`reroll_at_most`](Self::reroll_at_most) |
/// | faces that cannot be rerolled | [`never_reroll`](Self::never_reroll) |
/// | dice that stay locked once kept | [`lock_kept`](Self::lock_kept) |
/// | at least one die kept after each roll | [`must_keep`](Self::must_keep) |
///
/// ```
/// use dice::d;
/// use dice::reroll::Game;
///
/// let turn = Game::new(d(6), 5).rerolls(2);
/// let chance = turn.maximize(|hand| hand.iter().sum::<i64>())?;
/// assert_eq!(chance.value().to_string(), "70/3");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Game<T = i64> {
    /// At least one, and no die twice.
    kinds: Vec<(Distribution<T>, u32)>,
    /// Ascending.
    never_rerolled: Vec<T>,
    rules: Rules,
    limits: Option<Limits>,
}

impl<T: Ord + Clone> Game<T> {
    /// A game of `count` dice, fair or loaded, with numbers or symbols. See [`Game`] for an example.
    pub fn new(die: impl Into<Distribution<T>>, count: u32) -> Self {
        Game {
            kinds: vec![(die.into(), count)],
            never_rerolled: Vec::new(),
            rules: Rules {
                rerolls: 1,
                most_rerolled: u32::MAX,
                locks: false,
                must_keep: false,
            },
            limits: None,
        }
    }

    /// Adds `count` more dice.
    ///
    /// Each different die is a *kind*, even with a count of 0, and kinds are listed in the order
    /// in which they were first given. A die with the same odds as an earlier one joins its kind.
    ///
    /// The score sees all the faces in one [`Hand`]. For a score that tells kinds apart, tag
    /// their faces, as in `d(6).map(|&face| ("red", face))`.
    ///
    /// ```
    /// use dice::reroll::{Game, Position};
    /// use dice::{Hand, d};
    ///
    /// let damage = Game::new(d(6), 2).with(d(8), 3).reroll_at_most(3);
    /// let policy = damage.maximize(|hand| hand.iter().sum::<i64>())?;
    ///
    /// // A 4 is above the mean of a d6 and below that of a d8.
    /// let best = policy.strategy_at(&Position::new([1, 4]).with([4, 5, 7]), 1)?;
    /// assert_eq!(best.keep_by_kind(), [Hand::from([4]), Hand::from([5, 7])]);
    /// assert_eq!(best.reroll_by_kind(), [Hand::from([1]), Hand::from([4])]);
    ///
    /// // A hand is enough when the dice can show it in only one way.
    /// assert_eq!(policy.strategy(&Hand::from([1, 4, 7, 7, 8]), 1)?.reroll().faces(), [1]);
    /// assert!(policy.strategy(&Hand::from([1, 4, 4, 5, 7]), 1).is_err());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn with(mut self, die: impl Into<Distribution<T>>, count: u32) -> Self {
        let die = die.into();
        match self.kinds.iter_mut().find(|kind| kind.0 == die) {
            // A game with a saturated count has too many keeps for any limits.
            Some(kind) => kind.1 = kind.1.saturating_add(count),
            None => self.kinds.push((die, count)),
        }
        self
    }

    /// Sets the number of rerolls after the first roll, 1 by default. See [`Game`] for an example.
    pub fn rerolls(mut self, count: u32) -> Self {
        self.rules.rerolls = count;
        self
    }

    /// Allows at most `count` dice in each reroll. See [`with`](Self::with) for an example.
    pub fn reroll_at_most(mut self, count: u32) -> Self {
        self.rules.most_rerolled = count;
        self
    }

    /// Forbids rerolling a die, of any kind, that shows `face`. Call it once for each such face.
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::{Die, Hand};
    ///
    /// let die = Die::from_faces(["arrow", "beer", "dynamite", "gatling", "shot", "shot"])?;
    /// let turn = Game::new(die, 5).rerolls(2).never_reroll("dynamite");
    /// let policy = turn.maximize(|hand| hand.count(&"gatling") >= 3)?;
    ///
    /// let hand = Hand::from(["beer", "dynamite", "gatling", "gatling", "shot"]);
    /// assert_eq!(policy.strategy(&hand, 2)?.reroll().faces(), ["beer", "shot"]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn never_reroll(mut self, face: T) -> Self {
        if let Err(place) = self.never_rerolled.binary_search(&face) {
            self.never_rerolled.insert(place, face);
        }
        self
    }

    /// Locks every die that is left out of a reroll, so that no later reroll can include it.
    ///
    /// After the first reroll a hand no longer says what the player may do, so ask
    /// [`Policy::strategy_at`] about a [`Position`](super::Position).
    ///
    /// ```
    /// use dice::reroll::{Game, Position};
    /// use dice::{Hand, d};
    ///
    /// let game = Game::new(d(6), 5).rerolls(2).lock_kept();
    /// let policy = game.maximize(|hand| hand.sets().count() == 1)?;
    /// let first = policy.strategy(&Hand::from([1, 2, 4, 6, 6]), 2)?;
    /// assert_eq!(first.keep().faces(), [6, 6]);
    ///
    /// // The reroll gives three 3s, but the 6s have to stay.
    /// let position = Position::new([3, 3, 3, 6, 6]).locked(first.keep());
    /// assert_eq!(policy.strategy_at(&position, 1)?.reroll().faces(), [3, 3, 3]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn lock_kept(mut self) -> Self {
        self.rules.locks = true;
        self
    }

    /// Makes the player keep at least one die after each roll. With [`lock_kept`](Self::lock_kept)
    /// it must be one of the dice just rolled, so n dice have no use for more than n − 1 rerolls.
    ///
    /// ```
    /// use dice::d;
    /// use dice::reroll::Game;
    ///
    /// // Threes: a 3 counts 0, and the lowest total wins.
    /// let threes = Game::new(d(6), 3).rerolls(2).lock_kept().must_keep();
    /// let policy = threes.maximize(|hand| -hand.iter().filter(|&&face| face != 3).sum::<i64>())?;
    /// assert_eq!(policy.value().to_string(), "-2261/432");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn must_keep(mut self) -> Self {
        self.rules.must_keep = true;
        self
    }

    /// Sets the limits on solving the game, and on its policy's lists of strategies and final hands.
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::{Limits, d};
    ///
    /// let game = Game::new(d(10), 10).limits(Limits::new().memory(1 << 20));
    /// assert!(game.maximize(|hand| hand.count(&10)).unwrap_err().is_too_large());
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        Game {
            limits: Some(limits),
            ..self
        }
    }

    /// Finds the play with the greatest expected score of the final hand.
    ///
    /// A score is any integer or fraction, or a `bool` to maximize a chance. Negate it to
    /// minimize, and cast a [count](Hand::count) to `i64` before subtracting from it. It is called
    /// once for each way in which the dice can land, order aside. See [`Game`] for an example.
    ///
    /// # Cost
    ///
    /// n dice of f faces have C(n + f, n) keeps, and the keeps of several kinds multiply. Time is
    /// O(keeps × faces × rerolls) and memory O(keeps × (faces + rerolls)), counted in integers
    /// that grow by the bits of one roll's total weight with each reroll. Where dice lock, each
    /// reroll after the first takes time as if there were C(n + 2f, n) keeps.
    ///
    /// # Errors
    ///
    /// If no die has a face given to [`never_reroll`](Self::never_reroll), or the game is past its
    /// [limits](Self::limits). That is known before the first call of `score`, unless it is the
    /// length of the scores that takes the game past them.
    pub fn maximize<V: Into<Fraction>>(
        &self,
        mut score: impl FnMut(&Hand<T>) -> V,
    ) -> Result<Policy<T>> {
        budget::question(self.limits, || {
            let turn = self.turn().map_err(|error| self.advised(error))?;
            let scores = turn.hands().map(|hand| score(&hand).into());
            let values = Payoffs::new(scores, turn.size.hands as usize)
                .and_then(|payoffs| turn.solve(payoffs))
                .map_err(|error| turn.size.named(error.context("with these scores")))?;
            Ok(Policy::new(turn, values, self.limits))
        })
    }

    /// The turn as part of a larger question, which also obeys any limits set on this game.
    pub(crate) fn turn_within(&self) -> Result<Turn<T>> {
        match self.limits {
            Some(_) => budget::question(self.limits, || self.turn()),
            None => self.turn(),
        }
    }

    fn turn(&self) -> Result<Turn<T>> {
        self.check_never_rerolled()?;
        Turn::new(&self.kinds, &self.never_rerolled, self.rules)
    }

    /// Many dice with few rerolled are mostly played by a fixed rule, which needs no keeps.
    fn advised(&self, error: Error) -> Error {
        let dice: u64 = self.kinds.iter().map(|kind| u64::from(kind.1)).sum();
        if !error.is_too_large() || u64::from(self.rules.most_rerolled) >= dice {
            return error;
        }
        error.advise("for the best sum, reroll the lowest dice with `Pool::reroll_lowest`")
    }

    /// A misspelt face would otherwise solve a different game without a word.
    fn check_never_rerolled(&self) -> Result<()> {
        let is_on_a_die = |face: &T| {
            self.kinds
                .iter()
                .any(|(die, _)| die.support().binary_search(face).is_ok())
        };
        if self.never_rerolled.iter().all(is_on_a_die) {
            return Ok(());
        }
        Err(Error::invalid_input(
            "`never_reroll` was given a face that none of the dice has",
        ))
    }
}
