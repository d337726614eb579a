//! A solved game, and the questions that it answers.

use std::cmp::Ordering;
use std::fmt;

use super::flow::final_weights;
use super::turn::{State, Turn};
use super::values::Values;
use super::{Position, Strategy};
use crate::error::counted;
use crate::limits::{budget, cost, prices, total_cost};
use crate::{Distribution, Error, Fraction, Hand, Limits, Result};

/// The best play in a [`Game`](super::Game), for one score.
///
/// ```
/// use dice::reroll::Game;
/// use dice::{Hand, d};
///
/// let policy = Game::new(d(6), 2).rerolls(2).maximize(|hand| hand.faces().iter().sum::<i64>())?;
/// assert_eq!(policy.value().to_string(), "28/3");
///
/// // A 4 is worth keeping only when the next reroll is the last.
/// let hand = Hand::from([4, 6]);
/// assert_eq!(policy.strategy(&hand, 2)?.keep().faces(), [6]);
/// assert_eq!(policy.strategy(&hand, 1)?.keep().faces(), [4, 6]);
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone)]
pub struct Policy<T = i64> {
    turn: Turn<T>,
    values: Values,
    limits: Option<Limits>,
}

impl<T> Policy<T> {
    /// The chance or expected score before the first roll. See [`Policy`] for an example.
    pub fn value(&self) -> &Fraction {
        &self.values.before_first_roll
    }
}

impl<T: Ord + Clone> Policy<T> {
    pub(super) fn new(turn: Turn<T>, values: Values, limits: Option<Limits>) -> Self {
        Policy {
            turn,
            values,
            limits,
        }
    }

    /// The best strategy for a hand, with [ties](super#ties) going to fewer dice rerolled.
    ///
    /// `rerolls_left` counts the reroll being chosen. With none left, the strategy keeps the hand
    /// and its value is the score. Takes a look-up for each keep inside the hand. See [`Policy`]
    /// for an example.
    ///
    /// # Errors
    ///
    /// If the hand has the wrong number of dice, the dice cannot show it, or the game has fewer
    /// rerolls than `rerolls_left`.
    ///
    /// Also if the hand does not tell the whole position, which then needs
    /// [`strategy_at`](Self::strategy_at): mixed dice can show it in more than one way, or the
    /// game locks dice and is between two rerolls.
    pub fn strategy(&self, hand: &Hand<T>, rerolls_left: u32) -> Result<Strategy<T>> {
        let state = self.read_hand(hand, rerolls_left, "Policy::strategy_at")?;
        Ok(self.best(state, rerolls_left))
    }

    /// [`strategy`](Self::strategy) for mixed or locked dice. See [`Position`] for an example.
    ///
    /// # Errors
    ///
    /// If the position does not have one hand that the dice can show for each kind, its locked
    /// faces are not among those hands, it locks dice in a game that does not, or the game has
    /// fewer rerolls than `rerolls_left`.
    pub fn strategy_at(&self, position: &Position<T>, rerolls_left: u32) -> Result<Strategy<T>> {
        self.check_rerolls(rerolls_left)?;
        Ok(self.best(self.turn.read_position(position)?, rerolls_left))
    }

    /// Every legal strategy for a hand, best first, to show what a mistake costs.
    ///
    /// The first is that of [`strategy`](Self::strategy). Each takes a reduction of a fraction.
    ///
    /// # Errors
    ///
    /// As for [`strategy`](Self::strategy), or if the list is past the game's limits.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::{Hand, d};
    ///
    /// let policy = Game::new(d(6), 2).maximize(|hand| hand.faces().iter().sum::<i64>())?;
    /// let ranked = policy.strategies(&Hand::from([2, 6]), 1)?;
    /// let lines: Vec<_> = ranked.iter().map(|s| format!("[{}] {}", s.keep(), s.value())).collect();
    /// assert_eq!(lines, ["[6] 19/2", "[2 6] 8", "[] 7", "[2] 11/2"]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn strategies(&self, hand: &Hand<T>, rerolls_left: u32) -> Result<Vec<Strategy<T>>> {
        self.strategies_or(hand, rerolls_left, "Policy::strategies_at")
    }

    /// [`Self::strategies`], whose error sends a hand that says too little to `fuller_call`.
    pub(crate) fn strategies_or(
        &self,
        hand: &Hand<T>,
        rerolls_left: u32,
        fuller_call: &str,
    ) -> Result<Vec<Strategy<T>>> {
        let state = self.read_hand(hand, rerolls_left, fuller_call)?;
        self.ranked(state, rerolls_left)
    }

    /// [`strategies`](Self::strategies) for mixed or locked dice.
    ///
    /// # Errors
    ///
    /// As for [`strategy_at`](Self::strategy_at), or if the list is past the game's limits.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::d;
    /// use dice::reroll::{Game, Position};
    ///
    /// let game = Game::new(d(6), 2).rerolls(2).lock_kept();
    /// let policy = game.maximize(|hand| hand.faces().iter().sum::<i64>())?;
    /// let ranked = policy.strategies_at(&Position::new([2, 6]).locked([2]), 1)?;
    /// let keeps: Vec<_> = ranked.iter().map(|s| s.keep().to_string()).collect();
    /// assert_eq!(keeps, ["2 6", "2"]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn strategies_at(
        &self,
        position: &Position<T>,
        rerolls_left: u32,
    ) -> Result<Vec<Strategy<T>>> {
        self.check_rerolls(rerolls_left)?;
        self.ranked(self.turn.read_position(position)?, rerolls_left)
    }

    /// The odds of each final hand, for a player who always takes the best strategy.
    ///
    /// Costs as much as solving the game, and a sort of its keeps for each reroll.
    ///
    /// # Errors
    ///
    /// If the work is past the game's limits.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::{Hand, d};
    ///
    /// let sum = |hand: &Hand| hand.faces().iter().sum::<i64>();
    /// let policy = Game::new(d(6), 2).maximize(sum)?;
    /// let sums = policy.final_hands()?.map(sum);
    /// assert_eq!(sums.probability(&12).to_string(), "1/16");
    /// assert_eq!(&sums.mean(), policy.value());
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn final_hands(&self) -> Result<Distribution<Hand<T>>> {
        budget::question(self.limits, || self.final_hands_within())
            .map_err(|error| self.turn.size.named(error).context("the final hands"))
    }

    fn final_hands_within(&self) -> Result<Distribution<Hand<T>>> {
        let (lattice, size) = (&self.turn.lattice, &self.turn.size);
        let listed = size.hands.max(cost!(size.keeps(), self.turn.is_mixed()));
        let tables = cost!(size.keeps(), size.widest(0).saturating_add(2), 3, 8);
        budget::check_memory(total_cost([tables, cost!(listed, self.hand_bytes())]))?;
        budget::spend(total_cost([
            size.solving_steps(0, 0),
            cost!(
                prices::sort(size.keeps()),
                u64::from(lattice.rules.rerolls) + 1,
                3
            ),
            cost!(listed, size.steps_per_hand(), 4),
        ]))?;

        let mut by_ties: Vec<_> = (0..lattice.len())
            .filter(|&keep| lattice.allows(keep))
            .collect();
        self.turn.sort_by_ties(&mut by_ties);
        let by_keep = final_weights(lattice, &self.values, &by_ties);

        // Mixed dice can show one hand in several ways.
        let ways = lattice.hands().map(|keep| (self.turn.hand(keep), keep));
        let (hands, weights) = by_keep.merged_by(ways.collect(), by_keep.width());
        Distribution::from_table_within(hands, weights)
    }

    fn best(&self, state: State, rerolls_left: u32) -> Strategy<T> {
        let (lattice, table) = (&self.turn.lattice, self.values.table(rerolls_left));
        let order = |a: usize, b: usize| {
            (table.at(a), lattice.rerolled(b)).cmp(&(table.at(b), lattice.rerolled(a)))
        };
        // Only the keeps that tie on value and on dice need the rest of the rule.
        let mut keeps = self.legal_keeps(state, rerolls_left);
        let mut tied = 1;
        for index in 1..keeps.len() {
            let place = match order(keeps[index], keeps[0]) {
                Ordering::Less => continue,
                Ordering::Equal => tied,
                Ordering::Greater => 0,
            };
            (keeps[place], tied) = (keeps[index], place + 1);
        }
        self.turn.sort_by_ties(&mut keeps[..tied]);
        self.strategy_of(state, keeps[tied - 1], rerolls_left)
    }

    fn ranked(&self, state: State, rerolls_left: u32) -> Result<Vec<Strategy<T>>> {
        let mut keeps = self.legal_keeps(state, rerolls_left);
        self.check_ranking(keeps.len(), rerolls_left)
            .map_err(|error| error.context(format_args!("a list of {} strategies", keeps.len())))?;
        let table = self.values.table(rerolls_left);
        self.turn.sort_by_ties(&mut keeps);
        keeps.sort_by_key(|&keep| table.at(keep));
        let best_first = keeps.into_iter().rev();
        Ok(best_first
            .map(|keep| self.strategy_of(state, keep, rerolls_left))
            .collect())
    }

    /// Never empty, as keeping the whole hand is always legal.
    fn legal_keeps(&self, state: State, rerolls_left: u32) -> Vec<usize> {
        let locked = if rerolls_left == 0 {
            state.hand
        } else {
            state.locked
        };
        self.turn.lattice.legal_keeps(state.hand, locked)
    }

    fn strategy_of(&self, state: State, keep: usize, rerolls_left: u32) -> Strategy<T> {
        self.turn
            .strategy(state.hand, keep, self.values.of(keep, rerolls_left))
    }

    fn read_hand(&self, hand: &Hand<T>, rerolls_left: u32, fuller_call: &str) -> Result<State> {
        self.check_rerolls(rerolls_left)?;
        let rules = self.turn.lattice.rules;
        let may_have_locks = rules.locks && (1..rules.rerolls).contains(&rerolls_left);
        let unknown = match self.turn.readings(hand)?[..] {
            [_] if may_have_locks => "which dice are locked",
            [hand] => return Ok(State { hand, locked: 0 }),
            _ => "which kind of die shows each face",
        };
        Err(Error::invalid_input(format!(
            "the hand does not say {unknown}; call `{fuller_call}` with a `Position`"
        )))
    }

    fn check_rerolls(&self, rerolls_left: u32) -> Result<()> {
        let rerolls = self.turn.lattice.rules.rerolls;
        if rerolls_left <= rerolls {
            return Ok(());
        }
        Err(Error::invalid_input(format!(
            "{} cannot be left in a game of {rerolls}",
            counted(rerolls_left.into(), "reroll", "rerolls")
        )))
    }

    fn check_ranking(&self, keeps: usize, rerolls_left: u32) -> Result<()> {
        let width = self.values.fraction_width(rerolls_left);
        let bytes = total_cost([
            cost!(self.hand_bytes(), 3),
            cost!(prices::big_bytes(width), 2),
        ]);
        let steps = total_cost([
            cost!(self.turn.size.steps_per_hand(), 6),
            prices::gcd(width),
        ]);
        budget::question(self.limits, || {
            budget::check_memory(cost!(keeps, bytes))?;
            budget::spend(cost!(keeps, steps))
        })
    }

    /// The memory of one hand in a list, with what sorting it takes.
    fn hand_bytes(&self) -> u64 {
        let lattice = &self.turn.lattice;
        let faces = cost!(lattice.dice(), size_of::<T>());
        total_cost([
            faces,
            cost!(lattice.kinds.len() + 2, size_of::<(Hand<T>, usize)>()),
        ])
    }
}

/// The value and the rules. The tables are left out.
impl<T> fmt::Debug for Policy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("value", self.value())
            .field("dice", &self.turn.lattice.dice())
            .field("rules", &self.turn.lattice.rules)
            .finish_non_exhaustive()
    }
}
