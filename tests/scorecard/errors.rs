//! Mistakes, names as people type them, and impossible questions.

use std::fmt::Debug;

use dice::reroll::{Game, Position};
use dice::scorecard::{Joker, Scorecard, Sheet};
use dice::{Hand, Result, d};

use crate::presets::all_but;

fn sum(hand: &Hand) -> i64 {
    hand.iter().sum()
}

fn two_boxes() -> Scorecard {
    Scorecard::new(Game::new(d(3), 2))
        .category("sum", sum)
        .category("Twos", |hand| hand.count(&2) as i64)
}

fn sheet(text: &str) -> Sheet {
    text.parse().unwrap()
}

#[track_caller]
fn invalid<T: Debug>(result: Result<T>) -> String {
    let error = result.unwrap_err();
    assert!(error.is_invalid_input(), "{error:?}");
    error.to_string()
}

#[test]
fn faulty_cards_name_their_fault() {
    let fault = |card: Scorecard| invalid(card.solve());
    assert_eq!(
        fault(two_boxes().category("sum", sum)),
        r#"the card has two boxes named "sum""#
    );
    assert_eq!(
        fault(two_boxes().bonus(&["x\n"], 1, 1)),
        r#"a bonus: the card has no box "x\n", only "sum", "Twos""#
    );
    assert_eq!(
        fault(two_boxes().bonus(&["sum", "sum"], 1, 1)),
        r#"a bonus counts the box "sum" twice"#
    );
    assert!(fault(Scorecard::new(Game::new(d(3), 2).never_reroll(4))).contains("never_reroll"));
}

#[test]
fn impossible_questions_name_their_fault() {
    let (advisor, hand) = (two_boxes().solve().unwrap(), Hand::from([1, 2]));
    let at = |text| invalid(advisor.value_at(&sheet(text)));
    assert_eq!(at("sum 7"), r#"no hand scores 7 in the box "sum""#);
    assert_eq!(at("twos 1, 2s 1"), r#"the box "Twos" is already filled"#);
    assert!(at("chance 3").starts_with(r#"the card has no box "chance""#));
    assert_eq!(
        invalid(advisor.fill(&sheet("sum 2"), &hand, "SUM")),
        r#"the box "sum" is already filled"#
    );
    assert!(invalid(advisor.fill(&Sheet::new(), &hand, "")).contains("no box"));

    let (empty, full) = (Sheet::new(), sheet("sum 2, twos 0"));
    assert_eq!(
        invalid(advisor.keeps(&full, &hand, 1)),
        "the game is over: every box is filled"
    );
    assert_eq!(
        invalid(advisor.boxes(&full, &hand)),
        "the game is over: every box is filled"
    );
    assert_eq!(
        invalid(advisor.boxes(&empty, &Hand::default())),
        "the hand has 0 dice, not 2"
    );
    assert!(
        invalid(advisor.keeps(&empty, &[1, i64::MAX].into(), 1)).contains("cannot show the face")
    );
    assert!(
        invalid(advisor.keeps(&empty, &hand, u32::MAX)).contains("cannot be left in a game of 1")
    );
    assert!(invalid(advisor.boxes_at(&empty, &Position::new([1]).with([2]))).contains("2 kinds"));
    assert!(
        invalid(advisor.keeps_at(&empty, &Position::new([1, 2]).locked([1]), 1))
            .contains("lock_kept")
    );

    let later = two_boxes().solve_from(&sheet("sum 4")).unwrap();
    for other in ["", "sum 5"] {
        assert!(invalid(later.value_at(&sheet(other))).ends_with(r#"where the box "sum" holds 4"#));
    }

    let mixed = Scorecard::new(Game::new(d(2), 1).with(d(3), 1))
        .category("sum", sum)
        .solve()
        .unwrap();
    assert!(invalid(mixed.keeps(&empty, &hand, 1)).contains("`Advisor::keeps_at`"));
    assert_eq!(mixed.boxes(&empty, &hand).unwrap()[0].points(), 3);
}

#[test]
fn yahtzees_own_rules_are_checked() {
    let card = Scorecard::yahtzee(Joker::Forced);
    let bonus =
        |yahtzee, points| card.solve_from(&all_but(&[], yahtzee).fill("Yahtzee Bonus", points));
    assert_eq!(
        bonus(50, 1200).unwrap().value(),
        &(63 + 35 + 147 + 1200).into()
    );
    assert!(invalid(bonus(50, 1300)).contains("too few boxes"));
    assert!(invalid(bonus(0, 100)).contains("needs 50"));
    for points in [150, -100, i64::MIN, i64::MAX] {
        assert!(invalid(bonus(50, points)).contains("100 for each"));
    }
    let sheet = all_but(&["fours", "chance"], 50);
    let advisor = card.solve_from(&sheet).unwrap();
    assert!(invalid(advisor.fill(&sheet, &[4; 5].into(), "chance")).contains("forced joker"));
}

#[test]
fn boxes_are_found_as_people_type_them() {
    let typed =
        "\u{feff}Aces=3\r\n2's: 6\r\n\r\nTHREES 9; 4s 12, fives  15,sixes = 18, 3 of a kind 20,
        four-of-a-kind 0, Full-House 25, sm. straight 30, LargeStraight 0, 5 alike 50,";
    let advisor = Scorecard::yahtzee(Joker::Free)
        .solve_from(&sheet(typed))
        .unwrap();
    let played = advisor
        .fill(&sheet(typed), &[2, 4, 5, 5, 6].into(), " Chance ")
        .unwrap();
    assert_eq!(played.sheet(), &all_but(&[], 50));
    assert_eq!(&sheet(&played.sheet().to_string()), played.sheet());

    let alike = two_boxes().category("twos", sum).solve().unwrap();
    assert!(alike.value_at(&sheet("twos 6, Twos 0")).is_ok());
    assert_eq!(
        invalid(alike.value_at(&sheet("2s 2"))),
        r#"the box "2s" could be "Twos" or "twos""#
    );
    for text in ["sixes", "18", "= 18", "sixes eighteen", "sixes 1.5"] {
        assert!(invalid(text.parse::<Sheet>()).contains("a box and then its points"));
    }
    assert!(
        "sixes 9223372036854775808"
            .parse::<Sheet>()
            .unwrap_err()
            .is_overflow()
    );
    assert_eq!(
        sheet("a −9223372036854775808"),
        Sheet::new().fill("a", i64::MIN)
    );
}
