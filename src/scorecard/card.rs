//! A card with its categories turned into tables, and the sheets that can arise on it.

use std::collections::BTreeSet;

use super::presets::{FIVE_ALIKE_POINTS, YAHTZEE_BONUS, YAHTZEE_BONUS_NAME, YAHTZEE_BOX};
use super::rules::Bonus;
use super::{Joker, Scorecard, Sheet, names};
use crate::error::quoted;
use crate::limits::{List, budget, cost, prices};
use crate::reroll::Turn;
use crate::{Error, Result};

/// A move lists the bonuses that it earns as the bits of a word, and Yahtzee's needs one.
const MOST_BONUSES: usize = 63;

#[derive(Clone)]
pub(super) struct Card {
    /// Those of the boxes, then that of the line for the Yahtzee bonus if there is one.
    pub(super) names: Vec<String>,
    pub(super) boxes: Vec<Column>,
    pub(super) bonuses: Vec<Bonus<usize>>,
    pub(super) joker: Joker,
    /// The hands that can be jokers, each with the upper box of its face.
    pub(super) jokers: Vec<(usize, usize)>,
}

/// What one box scores.
#[derive(Clone)]
pub(super) struct Column {
    pub(super) by_hand: List<i64>,
    /// Ascending and distinct. A joker scores one of these too.
    pub(super) scores: List<i64>,
}

/// A sheet that can arise: the points on each of a card's named lines, if it is filled.
pub(super) type Filled = Vec<Option<i64>>;

impl Card {
    pub(super) fn new<T: Ord + Clone>(rules: &Scorecard<T>, turn: &Turn<T>) -> Result<Card> {
        let mut names: Vec<_> = rules.categories.iter().map(|it| it.name.clone()).collect();
        if rules.bonuses.len() > MOST_BONUSES {
            return Err(Error::too_large(format!(
                "too large: a card has at most {MOST_BONUSES} bonuses"
            )));
        }
        let bonuses = rules.bonuses.iter().map(|bonus| numbered(bonus, &names));
        let bonuses = bonuses.collect::<Result<_>>()?;
        names.extend((rules.joker != Joker::None).then(|| YAHTZEE_BONUS_NAME.into()));
        let mut seen = BTreeSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::invalid_input(format!(
                "the card has two boxes named {}",
                quoted(name)
            )));
        }

        let (hands, boxes) = (turn.hand_count(), rules.categories.len());
        budget::check_memory(cost!(hands, boxes, 2 * size_of::<i64>()))?;
        budget::spend(cost!(boxes, prices::sort(hands)))?;
        let columns = (0..boxes).map(|_| List::with_capacity(hands));
        let (mut columns, mut jokers) = (columns.collect::<Result<Vec<_>>>()?, Vec::new());
        for (index, hand) in turn.hands().enumerate() {
            for (column, category) in columns.iter_mut().zip(&rules.categories) {
                column.push((category.score)(&hand))?;
            }
            jokers.extend((rules.joker_box)(&hand).map(|upper| (index, upper)));
        }
        let column = |by_hand: List<i64>| {
            let mut scores = by_hand.to_vec();
            scores.sort_unstable();
            scores.dedup();
            scores.shrink_to_fit();
            Column {
                by_hand,
                scores: scores.into(),
            }
        };
        let boxes = columns.into_iter().map(column).collect();
        Ok(Card {
            names,
            boxes,
            bonuses,
            joker: rules.joker,
            jokers,
        })
    }

    pub(super) fn read(&self, sheet: &Sheet) -> Result<Filled> {
        let mut filled = vec![None; self.names.len()];
        for &(ref name, points) in &sheet.lines {
            budget::spend(cost!(self.names.len(), prices::ITEM))?;
            let index = names::find(&self.names, name)?;
            let is_impossible = |column: &Column| column.scores.binary_search(&points).is_err();
            let name = quoted(&self.names[index]);
            if filled[index].replace(points).is_some() {
                return Err(Error::invalid_input(format!(
                    "the box {name} is already filled"
                )));
            }
            if self.boxes.get(index).is_some_and(is_impossible) {
                return Err(Error::invalid_input(format!(
                    "no hand scores {points} in the box {name}"
                )));
            }
        }
        self.check_yahtzee_bonus(&filled)?;
        Ok(filled)
    }

    fn check_yahtzee_bonus(&self, filled: &Filled) -> Result<()> {
        let points = self.yahtzee_bonus(filled);
        if points == 0 {
            return Ok(());
        }
        let other_turns = filled[..self.boxes.len()].iter().flatten().count() as i64 - 1;
        let fault = if points < 0 || points % YAHTZEE_BONUS != 0 {
            "it is 100 for each further Yahtzee"
        } else if filled[YAHTZEE_BOX] != Some(FIVE_ALIKE_POINTS) {
            "it needs 50 in the box \"yahtzee\""
        } else if points / YAHTZEE_BONUS > other_turns {
            "too few boxes are filled"
        } else {
            return Ok(());
        };
        Err(Error::invalid_input(format!(
            "a {YAHTZEE_BONUS_NAME} of {points} cannot arise: {fault}"
        )))
    }

    pub(super) fn yahtzee_bonus(&self, filled: &Filled) -> i64 {
        filled.get(self.boxes.len()).copied().flatten().unwrap_or(0)
    }

    pub(super) fn sheet(&self, filled: &Filled) -> Sheet {
        let lines = self.names.iter().zip(filled);
        let lines = lines.filter_map(|(name, &points)| Some((name.clone(), points?)));
        Sheet {
            lines: lines.collect(),
        }
    }

    /// Whether a bonus is earned however the open boxes are filled.
    pub(super) fn is_certain(&self, bonus: &Bonus<usize>, filled: &Filled) -> bool {
        let least =
            |&index: &usize| i128::from(filled[index].unwrap_or(self.boxes[index].scores[0]));
        bonus.boxes.iter().map(least).sum::<i128>() >= bonus.threshold.into()
    }

    /// The points on a sheet, with the bonuses that are certain.
    pub(super) fn total(&self, filled: &Filled) -> i128 {
        let bonuses = self
            .bonuses
            .iter()
            .filter(|bonus| self.is_certain(bonus, filled));
        let points = filled
            .iter()
            .flatten()
            .copied()
            .chain(bonuses.map(|bonus| bonus.points));
        points.map(i128::from).sum()
    }
}

fn numbered(bonus: &Bonus<String>, names: &[String]) -> Result<Bonus<usize>> {
    let mut boxes = BTreeSet::new();
    for name in &bonus.boxes {
        budget::spend(cost!(names.len(), prices::ITEM))?;
        let index = names::find(names, name).map_err(|error| error.context("a bonus"))?;
        if !boxes.insert(index) {
            return Err(Error::invalid_input(format!(
                "a bonus counts the box {} twice",
                quoted(name)
            )));
        }
    }
    Ok(Bonus {
        boxes: boxes.into_iter().collect(),
        threshold: bonus.threshold,
        points: bonus.points,
    })
}
