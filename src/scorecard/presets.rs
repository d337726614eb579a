//! Yahtzee and Yatzy.

use super::Scorecard;
use crate::reroll::Game;
use crate::{Hand, d};

const UPPER: [&str; 6] = ["ones", "twos", "threes", "fours", "fives", "sixes"];
const UPPER_THRESHOLD: i64 = 63;
pub(super) const FIVE_ALIKE_POINTS: i64 = 50;

/// Yahtzee's boxes that pay fixed points, which a joker earns too, by their places on the card.
const FULL_HOUSE: (usize, i64) = (8, 25);
const SMALL_STRAIGHT: (usize, i64) = (9, 30);
const LARGE_STRAIGHT: (usize, i64) = (10, 40);
pub(super) const YAHTZEE_BOX: usize = 11;

/// What each further Yahtzee earns, and the line of a sheet that adds those points up.
pub(super) const YAHTZEE_BONUS: i64 = 100;
pub(super) const YAHTZEE_BONUS_NAME: &str = "yahtzee bonus";

/// What five alike may do in Yahtzee, once the Yahtzee box is filled.
///
/// Under `Forced` and `Free` it earns 100 more if that box holds 50. If the upper box of its face
/// is filled too, it is a joker: a full house or either straight, at the usual points. See
/// [`Scorecard::yahtzee`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joker {
    /// The official rule. It must go into its upper box if that is open, else into an open lower
    /// box, else as 0 into an upper box.
    Forced,
    /// It may go into any open box.
    Free,
    /// It is a hand like any other, and earns nothing more.
    None,
}

impl Joker {
    /// What five alike, whose face has the box `upper`, scores in the open box `chosen`, where it
    /// would usually score `usual`. `None` if it may not go there.
    pub(super) fn score(
        self,
        upper: usize,
        chosen: usize,
        usual: i64,
        is_open: &[bool],
    ) -> Option<i64> {
        let is_forced = self == Joker::Forced;
        if is_open[YAHTZEE_BOX] {
            return Some(usual);
        }
        if is_open[upper] {
            return (!is_forced || chosen == upper).then_some(usual);
        }
        if is_forced && chosen < UPPER.len() && is_open[UPPER.len()..].contains(&true) {
            return None;
        }
        let mut fixed = [FULL_HOUSE, SMALL_STRAIGHT, LARGE_STRAIGHT].into_iter();
        Some(
            fixed
                .find(|fixed| fixed.0 == chosen)
                .map_or(usual, |fixed| fixed.1),
        )
    }
}

impl Scorecard {
    /// Yahtzee: five d6, three rolls a turn and 13 boxes.
    ///
    /// | Box | Scores |
    /// |---|---|
    /// | `ones` to `sixes` | the sum of that face; a bonus of 35 if they total 63 |
    /// | `three of a kind`, `four of a kind` | the sum of all five dice |
    /// | `full house` | 25, for three and two of different faces |
    /// | `small straight` | 30, for a run of four |
    /// | `large straight` | 40, for a run of five |
    /// | `yahtzee` | 50, for five alike |
    /// | `chance` | the sum |
    ///
    /// On a [`Sheet`](super::Sheet), the line `yahtzee bonus` holds the points earned for further
    /// Yahtzees.
    ///
    /// ```no_run
    /// use dice::scorecard::{Joker, Scorecard};
    ///
    /// let advisor = Scorecard::yahtzee(Joker::Forced).solve()?;
    /// assert_eq!(format!("{:.4}", advisor.value()), "254.5877");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn yahtzee(joker: Joker) -> Self {
        let mut card = upper_section(35)
            .category("three of a kind", |hand| {
                sum(hand) * i64::from(best_set(hand, 3) > 0)
            })
            .category("four of a kind", |hand| {
                sum(hand) * i64::from(best_set(hand, 4) > 0)
            })
            .category("full house", |hand| {
                FULL_HOUSE.1 * i64::from(is_full_house(hand))
            })
            .category("small straight", |hand| {
                SMALL_STRAIGHT.1 * i64::from(has_run(hand, 4))
            })
            .category("large straight", |hand| {
                LARGE_STRAIGHT.1 * i64::from(has_run(hand, 5))
            })
            .category("yahtzee", five_alike)
            .category("chance", sum);
        if joker != Joker::None {
            card.joker = joker;
            card.joker_box = |hand| usize::try_from(best_set(hand, 5) / 5 - 1).ok();
        }
        card
    }

    /// Scandinavian Yatzy: five d6, three rolls a turn and 15 boxes.
    ///
    /// | Box | Scores |
    /// |---|---|
    /// | `ones` to `sixes` | the sum of that face; a bonus of 50 if they total 63 |
    /// | `one pair`, `two pairs` | the dice of the best pair; of two pairs of different faces |
    /// | `three of a kind`, `four of a kind` | the sum of those dice |
    /// | `small straight` | 15, for 1 2 3 4 5 |
    /// | `large straight` | 20, for 2 3 4 5 6 |
    /// | `full house` | the sum, for three and two of different faces |
    /// | `chance` | the sum |
    /// | `yatzy` | 50, for five alike |
    ///
    /// See [`solve_from`](Self::solve_from) for an example.
    pub fn yatzy() -> Self {
        let two_pairs = |hand: &Hand| {
            let mut pairs = hand.sets().filter(|set| set.1 >= 2).map(|set| 2 * set.0);
            pairs
                .next()
                .zip(pairs.next())
                .map_or(0, |(low, high)| low + high)
        };
        upper_section(50)
            .category("one pair", |hand| best_set(hand, 2))
            .category("two pairs", two_pairs)
            .category("three of a kind", |hand| best_set(hand, 3))
            .category("four of a kind", |hand| best_set(hand, 4))
            .category("small straight", |hand| {
                15 * i64::from(hand.faces() == [1, 2, 3, 4, 5])
            })
            .category("large straight", |hand| {
                20 * i64::from(hand.faces() == [2, 3, 4, 5, 6])
            })
            .category("full house", |hand| {
                sum(hand) * i64::from(is_full_house(hand))
            })
            .category("chance", sum)
            .category("yatzy", five_alike)
    }
}

fn upper_section(bonus: i64) -> Scorecard {
    let card = Scorecard::new(Game::new(d(6), 5).rerolls(2));
    let boxes = UPPER.into_iter().zip(1..);
    let card = boxes.fold(card, |card, (name, face)| {
        card.category(name, move |hand| face * hand.count(&face) as i64)
    });
    card.bonus(&UPPER, UPPER_THRESHOLD, bonus)
}

fn sum(hand: &Hand) -> i64 {
    hand.iter().sum()
}

/// The sum of the highest `size` dice that are alike, or 0.
fn best_set(hand: &Hand, size: usize) -> i64 {
    let highest = hand.sets().rfind(|set| set.1 >= size);
    highest.map_or(0, |set| set.0 * size as i64)
}

fn five_alike(hand: &Hand) -> i64 {
    FIVE_ALIKE_POINTS * i64::from(best_set(hand, 5) > 0)
}

fn is_full_house(hand: &Hand) -> bool {
    hand.sets().all(|set| (2..=3).contains(&set.1))
}

fn has_run(hand: &Hand, length: i64) -> bool {
    hand.iter()
        .any(|&low| (low..low + length).all(|face| hand.count(&face) > 0))
}
