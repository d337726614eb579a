//! Yahtzee and Yatzy: endgames against the rule book, and whole games against their known optima.

use std::collections::HashMap;

use dice::reroll::Game;
use dice::scorecard::{Joker, Scorecard, Sheet};
use dice::{BigInt, Fraction, Hand, d};

use crate::common::fraction;

pub const YAHTZEE: [(&str, i64); 13] = [
    ("ones", 3),
    ("twos", 6),
    ("threes", 9),
    ("fours", 12),
    ("fives", 15),
    ("sixes", 18),
    ("three of a kind", 20),
    ("four of a kind", 0),
    ("full house", 25),
    ("small straight", 30),
    ("large straight", 0),
    ("yahtzee", 50),
    ("chance", 22),
];

/// A sheet of Yahtzee with all but some boxes filled.
pub fn all_but(open: &[&str], yahtzee: i64) -> Sheet {
    let filled = YAHTZEE.iter().filter(|line| !open.contains(&line.0));
    filled.fold(Sheet::new(), |sheet, &(name, points)| {
        sheet.fill(name, if name == "yahtzee" { yahtzee } else { points })
    })
}

/// The rule book, read straight.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Book {
    joker: Joker,
    open: Vec<usize>,
    upper: i64,
    holds_fifty: bool,
}

impl Book {
    /// Each legal box, with its points, the points with bonuses, and the game afterwards.
    fn choices(&self, hand: &Hand) -> Vec<(usize, i64, i64, Book)> {
        let counts: Vec<_> = (1..=6).map(|face| hand.count(&face) as i64).collect();
        let (most, sum) = (*counts.iter().max().unwrap(), hand.iter().sum::<i64>());
        let has_run = |length| counts.windows(length).any(|run| !run.contains(&0));
        let own_box = hand.faces()[0] as usize - 1;
        let is_extra = most == 5 && self.joker != Joker::None && !self.open.contains(&11);
        let is_joker = is_extra && !self.open.contains(&own_box);
        let mut legal = self.open.clone();
        if is_extra && self.joker == Joker::Forced {
            if !is_joker {
                legal = vec![own_box];
            } else if legal.iter().any(|&index| index >= 6) {
                legal.retain(|&index| index >= 6);
            }
        }
        let choice = |index: usize| {
            let points = match index {
                0..6 => counts[index] * (index as i64 + 1),
                6 if most >= 3 => sum,
                7 if most >= 4 => sum,
                8 if is_joker || (most == 3 && counts.contains(&2)) => 25,
                9 if is_joker || has_run(4) => 30,
                10 if is_joker || has_run(5) => 40,
                11 if most == 5 => 50,
                12 => sum,
                _ => 0,
            };
            let mut after = self.clone();
            after.open.retain(|&other| other != index);
            after.upper = (self.upper + if index < 6 { points } else { 0 }).min(63);
            after.holds_fifty |= index == 11 && points == 50;
            let bonuses = 35 * i64::from(self.upper < 63 && after.upper == 63)
                + 100 * i64::from(is_extra && self.holds_fifty);
            (index, points, points + bonuses, after)
        };
        legal.into_iter().map(choice).collect()
    }

    fn to_come(&self, known: &mut HashMap<Book, Fraction>) -> Fraction {
        if !self.open.is_empty() && !known.contains_key(self) {
            let policy = Game::new(d(6), 5).rerolls(2).maximize(|hand| {
                let choices = self.choices(hand).into_iter();
                choices
                    .map(|(_, _, gain, after)| after.to_come(known) + gain)
                    .max()
                    .unwrap()
            });
            known.insert(self.clone(), policy.unwrap().value().clone());
        }
        known.get(self).cloned().unwrap_or_default()
    }
}

#[test]
fn each_joker_rule_matches_the_rule_book_in_endgames() {
    let endgames: [(&[usize], i64); 5] = [
        (&[3, 10], 50),
        (&[0, 5], 50),
        (&[1, 8, 9], 0),
        (&[4, 7, 11], 0),
        (&[6, 12], 50),
    ];
    for joker in [Joker::Forced, Joker::Free, Joker::None] {
        let mut known = HashMap::new();
        for (open, yahtzee) in endgames {
            let names: Vec<_> = open.iter().map(|&index| YAHTZEE[index].0).collect();
            let upper = (0..6)
                .filter(|index| !open.contains(index))
                .map(|index| YAHTZEE[index].1)
                .sum();
            let book = Book {
                joker,
                open: open.to_vec(),
                upper,
                holds_fifty: yahtzee == 50,
            };
            let sheet = all_but(&names, yahtzee);
            let advisor = Scorecard::yahtzee(joker).solve_from(&sheet).unwrap();
            let total = advisor.total(&sheet).unwrap();
            assert_eq!(
                advisor.value() - total,
                book.to_come(&mut known),
                "{joker:?} {names:?}"
            );
            assert_eq!(&advisor.final_scores().unwrap().mean(), advisor.value());
            for hand in (1..=6).map(|face| Hand::from([face; 5])) {
                let boxes = advisor.boxes(&sheet, &hand).unwrap();
                assert_eq!(boxes.len(), book.choices(&hand).len());
                for (index, points, gain, after) in book.choices(&hand) {
                    let ours = boxes
                        .iter()
                        .find(|ours| ours.name() == YAHTZEE[index].0)
                        .unwrap();
                    assert_eq!(ours.points(), points);
                    assert_eq!(advisor.total(ours.sheet()).unwrap(), total + gain);
                    assert_eq!(ours.value() - total - gain, after.to_come(&mut known));
                    assert_eq!(&advisor.value_at(ours.sheet()).unwrap(), ours.value());
                }
            }
        }
    }
}

#[test]
fn last_boxes_have_their_known_values() {
    for (name, to_come) in [
        ("three of a kind", "114845383/7558272"),
        ("full house", "137138375/15116544"),
    ] {
        let sheet = all_but(&[name], 50);
        let advisor = Scorecard::yahtzee(Joker::None).solve_from(&sheet).unwrap();
        assert_eq!(
            advisor.value() - advisor.total(&sheet).unwrap(),
            fraction(to_come)
        );
    }
}

#[test]
fn yatzy_scores_its_lower_boxes_by_the_rule_book() {
    let sheet: Sheet = "1s 0, 2s 0, 3s 0, 4s 0, 5s 0, 6s 0, chance 5"
        .parse()
        .unwrap();
    let advisor = Scorecard::yatzy().solve_from(&sheet).unwrap();
    let names = [
        "pair",
        "2 pairs",
        "3 alike",
        "4 alike",
        "sm straight",
        "lg straight",
        "full house",
        "5 of a kind",
    ];
    for (hand, expected) in [
        ([2, 2, 5, 5, 5], [10, 14, 15, 0, 0, 0, 19, 0]),
        ([3, 3, 3, 3, 6], [6, 0, 9, 12, 0, 0, 0, 0]),
        ([4, 4, 4, 4, 4], [8, 0, 12, 16, 0, 0, 0, 50]),
        ([1, 2, 3, 4, 5], [0, 0, 0, 0, 15, 0, 0, 0]),
        ([2, 3, 4, 5, 6], [0, 0, 0, 0, 0, 20, 0, 0]),
    ] {
        let points = |name| advisor.fill(&sheet, &hand.into(), name).unwrap().points();
        assert_eq!(names.map(points), expected);
    }
}

#[test]
#[ignore = "needs a release build"]
fn whole_games_have_their_known_optima() {
    let free = "4837428254755161579016782599106508019280557929230130349929942394807121519948318223923757362900500507147507658873689131289707940150203328275";
    let yatzy = "567920948930219467890414483631966801707097485367950724604483209147822051677468437356436352514280396561659470528383798718230619648428956939921130069190865440615317589364705";
    for (card, decimal, twos, threes, numer) in [
        (
            Scorecard::yahtzee(Joker::Free),
            "254.5896094820",
            169,
            179,
            Some(free),
        ),
        (
            Scorecard::yahtzee(Joker::Forced),
            "254.5877287345",
            169,
            181,
            None,
        ),
        (
            Scorecard::yahtzee(Joker::None),
            "245.8707745141",
            176,
            187,
            None,
        ),
        (Scorecard::yatzy(), "248.4399893779", 209, 221, Some(yatzy)),
    ] {
        let advisor = card.solve().unwrap();
        let value = advisor.value();
        assert_eq!(format!("{value:.10}"), decimal);
        assert_eq!(
            value.denom(),
            BigInt::from(2).pow(twos) * BigInt::from(3).pow(threes)
        );
        if let Some(numer) = numer {
            assert_eq!(value.numer().to_string(), numer);
            assert_eq!(&advisor.final_scores().unwrap().mean(), value);
        }
    }
}
