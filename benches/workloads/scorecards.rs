//! Whole scorecards.

use dice::Hand;
use dice::scorecard::{Advisor, Joker, KeepChoice, Scorecard, Sheet};

/// The rule that the `yatzy-solver` crate plays by default.
pub fn yahtzee() -> Scorecard {
    Scorecard::yahtzee(Joker::Free)
}

/// Six boxes are open, with the bonus in doubt and the Yahtzee box among them.
pub fn six_boxes_open() -> Sheet {
    let filled = "ones 3, fours 12, sixes 24, 3 alike 22, 4 alike 0, full house 25, chance 21";
    filled.parse().unwrap()
}

pub fn advice(advisor: &Advisor) -> Vec<KeepChoice> {
    let hand = Hand::from([2, 3, 3, 4, 6]);
    advisor.keeps(&six_boxes_open(), &hand, 2).unwrap()
}
