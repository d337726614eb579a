//! A solved card, and the questions that it answers.

use std::fmt;

use num_bigint::BigInt;

use super::card::{Card, Filled};
use super::moves::Move;
use super::presets::YAHTZEE_BONUS;
use super::rules::question;
use super::solver::Solver;
use super::{BoxChoice, KeepChoice, Sheet, names};
use crate::error::{checked_outcome, quoted};
use crate::limits::{budget, cost, prices};
use crate::reroll::{Policy, Position, Strategy, Turn};
use crate::{Distribution, Error, Fraction, Hand, Limits, Result};

/// The best play on a [`Scorecard`](super::Scorecard), from the sheet that it was solved from.
///
/// Every value is an exact expected *final* score: it includes the points already on the sheet.
/// The [module](super) has an example.
///
/// It holds the value of every position, so advice costs one play of the turn: well under a
/// millisecond on the presets.
#[derive(Clone)]
pub struct Advisor<T = i64> {
    turn: Turn<T>,
    solver: Solver,
    start: Filled,
    value: Fraction,
    limits: Option<Limits>,
}

/// A move, after what it is worth.
type ValuedMove = (BigInt, Move);

impl<T> Advisor<T> {
    /// The expected final score under best play. See [`Scorecard`](super::Scorecard) for an example.
    pub fn value(&self) -> &Fraction {
        &self.value
    }
}

impl<T: Ord + Clone> Advisor<T> {
    pub(super) fn new(
        turn: Turn<T>,
        card: Card,
        start: Filled,
        limits: Option<Limits>,
    ) -> Result<Self> {
        let solver = Solver::new(&turn, card, &start)?;
        let value = value_of(&solver, &start)?;
        Ok(Advisor {
            turn,
            solver,
            start,
            value,
            limits,
        })
    }

    /// The expected final score under best play from `sheet`, between turns. The
    /// [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the sheet [cannot arise](Sheet#errors), it does not follow from the one that the card
    /// was [solved from](super::Scorecard::solve_from), or the work is past the card's limits.
    pub fn value_at(&self, sheet: &Sheet) -> Result<Fraction> {
        question(self.limits, || value_of(&self.solver, &self.read(sheet)?))
    }

    /// The points on `sheet`, with each bonus that is certain. Take it from a value to get the
    /// points still to come. See [`solve_from`](super::Scorecard::solve_from) for an example.
    ///
    /// # Errors
    ///
    /// If the sheet [cannot arise](Sheet#errors), or the total overflows an `i64`.
    pub fn total(&self, sheet: &Sheet) -> Result<i64> {
        let card = &self.solver.card;
        question(self.limits, || {
            checked_outcome(card.total(&card.read(sheet)?))
        })
    }

    /// Every legal keep from a hand, best first, and equal ones as in [`reroll`](crate::reroll#ties).
    ///
    /// `rerolls_left` counts the reroll being chosen. With none left, the only choice is to keep
    /// the hand: ask for its [`boxes`](Self::boxes).
    ///
    /// # Errors
    ///
    /// As for [`value_at`](Self::value_at) and [`Policy::strategy`], or if no box is open. A hand
    /// that does not tell the whole position needs [`keeps_at`](Self::keeps_at).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::scorecard::{Scorecard, Sheet};
    /// use dice::{Hand, d};
    ///
    /// let card = Scorecard::new(Game::new(d(6), 2)).category("sum", |hand| hand.iter().sum());
    /// let keeps = card.solve()?.keeps(&Sheet::new(), &Hand::from([2, 6]), 1)?;
    /// assert_eq!(keeps[0].strategy().keep().faces(), [6]);
    /// assert_eq!(keeps[0].value().to_string(), "19/2");
    /// assert_eq!(keeps[1].strategy().keep().faces(), [2, 6]);
    /// assert_eq!(keeps[1].loss().to_string(), "3/2");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn keeps(
        &self,
        sheet: &Sheet,
        hand: &Hand<T>,
        rerolls_left: u32,
    ) -> Result<Vec<KeepChoice<T>>> {
        let strategies =
            self.policy(sheet)?
                .strategies_or(hand, rerolls_left, "Advisor::keeps_at")?;
        Ok(with_losses(strategies))
    }

    /// [`keeps`](Self::keeps), which has an example, for mixed or locked dice.
    ///
    /// # Errors
    ///
    /// As for [`value_at`](Self::value_at) and [`Policy::strategy_at`], or if no box is open.
    pub fn keeps_at(
        &self,
        sheet: &Sheet,
        position: &Position<T>,
        rerolls_left: u32,
    ) -> Result<Vec<KeepChoice<T>>> {
        Ok(with_losses(
            self.policy(sheet)?.strategies_at(position, rerolls_left)?,
        ))
    }

    /// Every box that a final hand may fill, best first, and equal ones as on the card.
    ///
    /// # Errors
    ///
    /// As for [`value_at`](Self::value_at), or if no box is open or the dice cannot show the hand.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::reroll::Game;
    /// use dice::scorecard::{Scorecard, Sheet};
    /// use dice::{Hand, d};
    ///
    /// let advisor = Scorecard::new(Game::new(d(6), 1).rerolls(0))
    ///     .category("single", |hand| hand.iter().sum())
    ///     .category("double", |hand| 2 * hand.iter().sum::<i64>())
    ///     .solve()?;
    /// let boxes = advisor.boxes(&Sheet::new(), &Hand::from([3]))?;
    /// assert_eq!((boxes[0].name(), boxes[0].points()), ("single", 3));
    /// assert_eq!(boxes[0].value(), &10.into());
    /// assert_eq!(boxes[1].loss().to_string(), "1/2");
    ///
    /// // The player doubles all the same, and plays on.
    /// let played = advisor.fill(&Sheet::new(), &Hand::from([3]), "double")?;
    /// assert_eq!(played, boxes[1]);
    /// assert_eq!(played.sheet().to_string(), "double 6");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn boxes(&self, sheet: &Sheet, hand: &Hand<T>) -> Result<Vec<BoxChoice>> {
        question(self.limits, || {
            self.rank_boxes(&self.read(sheet)?, self.turn.place_of(hand)?)
        })
    }

    /// [`boxes`](Self::boxes), which has an example, for a position of mixed or locked dice.
    ///
    /// # Errors
    ///
    /// As for [`boxes`](Self::boxes) and [`Policy::strategy_at`].
    pub fn boxes_at(&self, sheet: &Sheet, position: &Position<T>) -> Result<Vec<BoxChoice>> {
        question(self.limits, || {
            self.rank_boxes(&self.read(sheet)?, self.turn.place_at(position)?)
        })
    }

    /// The one of [`boxes`](Self::boxes), which has an example, that fills the box `name`.
    ///
    /// # Errors
    ///
    /// As for [`boxes`](Self::boxes), or if the box is unknown, is already filled, or is one that
    /// the [forced joker](super::Joker::Forced) may not go into.
    pub fn fill(&self, sheet: &Sheet, hand: &Hand<T>, name: &str) -> Result<BoxChoice> {
        question(self.limits, || {
            let (card, filled) = (&self.solver.card, self.read(sheet)?);
            let index = names::find(&card.names[..card.boxes.len()], name)?;
            let name = &card.names[index];
            if filled[index].is_some() {
                return Err(Error::invalid_input(format!(
                    "the box {} is already filled",
                    quoted(name)
                )));
            }
            let mut boxes = self
                .rank_boxes(&filled, self.turn.place_of(hand)?)?
                .into_iter();
            let forbidden = || {
                Error::invalid_input(format!(
                    "the forced joker may not go into the box {}",
                    quoted(name)
                ))
            };
            boxes
                .find(|choice| choice.name == *name)
                .ok_or_else(forbidden)
        })
    }

    /// The odds of each final score, for a player who always takes the first choice.
    ///
    /// It carries the odds of every total so far through every state that is reached, so it costs
    /// far more than solving: see the [module](super#cost), which also has an example.
    ///
    /// # Errors
    ///
    /// If a final score overflows an `i64`, or the work is past the card's limits.
    pub fn final_scores(&self) -> Result<Distribution> {
        let total = self.solver.card.total(&self.start);
        question(self.limits, || self.solver.final_scores(total))
            .map_err(|error| error.context("the final scores"))
    }

    /// Each box's name and mean points, in the order of the card, for a player who always takes
    /// the first choice. Bonuses are left out, that for further Yahtzees too.
    ///
    /// Costs about as much as solving. The [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the work is past the card's limits.
    pub fn box_means(&self) -> Result<Vec<(&str, Fraction)>> {
        let card = &self.solver.card;
        let averages = question(self.limits, || self.solver.averages())?;
        let mean = |(index, above_least): (usize, Fraction)| {
            let base = self.start[index].unwrap_or(card.boxes[index].scores[0]);
            (card.names[index].as_str(), above_least + base)
        };
        Ok(averages.boxes.into_iter().enumerate().map(mean).collect())
    }

    /// The chance of each [bonus](super::Scorecard::bonus), in the order given, for a player who
    /// always takes the first choice. A preset has one, for its upper boxes.
    ///
    /// Costs about as much as solving. The [module](super) has an example.
    ///
    /// # Errors
    ///
    /// If the work is past the card's limits.
    pub fn bonus_chances(&self) -> Result<Vec<Fraction>> {
        let card = &self.solver.card;
        let averages = question(self.limits, || self.solver.averages())?;
        let bonuses = card.bonuses.iter().zip(averages.bonuses);
        Ok(bonuses
            .map(|(bonus, later)| later + u8::from(card.is_certain(bonus, &self.start)))
            .collect())
    }

    fn read(&self, sheet: &Sheet) -> Result<Filled> {
        let card = &self.solver.card;
        let filled = card.read(sheet)?;
        let is_undone = |&index: &usize| match self.start[index] {
            Some(points) if index < card.boxes.len() => filled[index] != Some(points),
            points => filled[index].unwrap_or(0) < points.unwrap_or(i64::MIN),
        };
        match (0..filled.len()).find(is_undone) {
            None => Ok(filled),
            Some(index) => Err(Error::invalid_input(format!(
                "the sheet does not follow from the one that was solved, where the box {} holds {}",
                quoted(&card.names[index]),
                self.start[index].unwrap_or(0)
            ))),
        }
    }

    /// The layer after a turn from a sheet. And for each leaf that is legal, the expected final
    /// score times that layer's scale, with the move.
    fn endings(&self, filled: &Filled) -> Result<(usize, Vec<Option<ValuedMove>>)> {
        let (solver, total) = (&self.solver, self.solver.card.total(filled));
        let (layer, state) = solver.states.find(filled);
        if layer == 0 {
            return Err(Error::invalid_input(
                "the game is over: every box is filled",
            ));
        }
        let (leaves, width) = (solver.layout.len, solver.width(layer));
        budget::spend(cost!(
            leaves,
            prices::product(width, 2) + prices::ALLOCATION,
            4
        ))?;
        let (mut endings, mut moves) = (vec![None; leaves], vec![Move::default(); leaves]);
        solver
            .lister()
            .list(layer, state, &mut moves, |leaf, made| {
                let value = solver.scaled_value(layer - 1, made.next, total + solver.gain(made));
                endings[leaf] = Some((value, made));
            });
        Ok((layer - 1, endings))
    }

    /// The legal endings of a hand, in the order of the card.
    fn of_hand<'a>(
        &'a self,
        hand: usize,
        endings: &'a [Option<ValuedMove>],
    ) -> impl Iterator<Item = &'a ValuedMove> {
        let leaves = self.solver.turn.options(hand).iter();
        leaves.filter_map(|&leaf| endings[leaf as usize].as_ref())
    }

    /// The turn from a sheet, in which a hand scores the worth of its best box.
    fn policy(&self, sheet: &Sheet) -> Result<Policy<T>> {
        question(self.limits, || {
            let (layer, endings) = self.endings(&self.read(sheet)?)?;
            let hands = self.turn.hand_count() as usize;
            budget::spend(cost!(hands, layer + 4, prices::LOOKUP))?;
            let best = |hand| self.of_hand(hand, &endings).map(|ending| &ending.0).max();
            let scores = (0..hands).filter_map(best).cloned().collect();
            self.turn
                .clone()
                .policy(scores, self.solver.scales[layer].to_big(), self.limits)
        })
    }

    fn rank_boxes(&self, filled: &Filled, hand: usize) -> Result<Vec<BoxChoice>> {
        let (solver, card) = (&self.solver, &self.solver.card);
        let (layer, endings) = self.endings(filled)?;
        let mut ranked: Vec<_> = self.of_hand(hand, &endings).collect();
        ranked.sort_by(|a, b| b.0.cmp(&a.0));
        budget::spend(cost!(ranked.len(), prices::gcd(solver.width(layer)), 2))?;
        let unscaled = |value: BigInt| Fraction::reduced(value, solver.scales[layer].to_big());
        let choice = |(value, made): &ValuedMove| {
            let mut after = filled.clone();
            after[made.filled as usize] = Some(made.score);
            if made.bonuses().any(|bonus| bonus == card.bonuses.len()) {
                after[card.boxes.len()] = Some(card.yahtzee_bonus(filled) + YAHTZEE_BONUS);
            }
            BoxChoice {
                name: card.names[made.filled as usize].clone(),
                points: made.score,
                sheet: card.sheet(&after),
                value: unscaled(value.clone()),
                loss: unscaled(&ranked[0].0 - value),
            }
        };
        Ok(ranked.iter().copied().map(choice).collect())
    }
}

fn value_of(solver: &Solver, filled: &Filled) -> Result<Fraction> {
    let (layer, state) = solver.states.find(filled);
    budget::spend(prices::gcd(solver.width(layer)))?;
    let value = solver.scaled_value(layer, state, solver.card.total(filled));
    Ok(Fraction::reduced(value, solver.scales[layer].to_big()))
}

fn with_losses<T>(best_first: Vec<Strategy<T>>) -> Vec<KeepChoice<T>> {
    let best = best_first[0].value().clone();
    let choice = |strategy: Strategy<T>| KeepChoice {
        loss: &best - strategy.value(),
        strategy,
    };
    best_first.into_iter().map(choice).collect()
}

/// The value and the sheet that it was solved from. The tables are left out.
impl<T> fmt::Debug for Advisor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Advisor")
            .field("value", &self.value)
            .field("start", &self.solver.card.sheet(&self.start))
            .finish_non_exhaustive()
    }
}
