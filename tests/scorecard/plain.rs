//! Random small cards, against a recursion over whole sheets that merges no positions, estimates
//! nothing and pays each bonus at the end. `tests/reroll_plain.rs` vouches for its single turns.

use std::collections::{BTreeMap, HashMap};

use dice::reroll::{Game, Policy, Position};
use dice::scorecard::{Scorecard, Sheet};
use dice::{Distribution, Fraction, Hand};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

type Filled = Vec<Option<i64>>;

#[derive(Clone, Debug)]
struct Rules {
    turn: Game,
    /// A hand of each kind of die.
    position: Position,
    hand: Hand,
    rerolls: u32,
    /// Hands take their scores in each box from its list, scattered.
    boxes: Vec<Vec<i64>>,
    /// The boxes as bits, the threshold and the points.
    bonuses: Vec<(usize, i64, i64)>,
}

fn score(scores: &[i64], salt: usize, hand: &Hand) -> i64 {
    let code = hand
        .iter()
        .fold(salt as i64, |code, face| (code * 7 + face + 1) % 101);
    scores[code as usize % scores.len()]
}

fn sheet(filled: &Filled) -> Sheet {
    let lines = NAMES
        .iter()
        .zip(filled)
        .filter_map(|(name, &points)| Some((name, points?)));
    lines.fold(Sheet::new(), |sheet, (name, points)| {
        sheet.fill(name, points)
    })
}

impl Rules {
    fn card(&self) -> Scorecard {
        let mut card = Scorecard::new(self.turn.clone());
        for &(bits, threshold, points) in &self.bonuses {
            let names: Vec<_> = self.counted(bits).map(|index| NAMES[index]).collect();
            card = card.bonus(&names, threshold, points);
        }
        for (index, scores) in self.boxes.iter().cloned().enumerate() {
            card = card.category(NAMES[index], move |hand| score(&scores, index, hand));
        }
        card
    }

    fn counted(&self, bits: usize) -> impl Iterator<Item = usize> {
        (0..self.boxes.len()).filter(move |index| bits >> index & 1 == 1)
    }

    fn earns(&self, bonus: usize, full: &Filled) -> bool {
        let (bits, threshold, _) = self.bonuses[bonus];
        self.counted(bits)
            .filter_map(|index| full[index])
            .sum::<i64>()
            >= threshold
    }

    fn total(&self, full: &Filled) -> i64 {
        let earned = (0..self.bonuses.len()).filter(|&bonus| self.earns(bonus, full));
        full.iter().flatten().sum::<i64>() + earned.map(|bonus| self.bonuses[bonus].2).sum::<i64>()
    }
}

struct Plain<'a> {
    rules: &'a Rules,
    policies: HashMap<Filled, Policy>,
}

impl Plain<'_> {
    fn value(&mut self, filled: &Filled) -> Fraction {
        match filled.contains(&None) {
            true => self.policy(filled).value().clone(),
            false => self.rules.total(filled).into(),
        }
    }

    fn policy(&mut self, filled: &Filled) -> &Policy {
        if !self.policies.contains_key(filled) {
            let policy = self
                .rules
                .turn
                .maximize(|hand| self.boxes(filled, hand).remove(0).0);
            self.policies.insert(filled.clone(), policy.unwrap());
        }
        &self.policies[filled]
    }

    /// Each sheet that a hand can lead to, best first.
    fn boxes(&mut self, filled: &Filled, hand: &Hand) -> Vec<(Fraction, Filled)> {
        let open = (0..filled.len()).filter(|&index| filled[index].is_none());
        let choices = open.map(|index| {
            let mut after = filled.clone();
            after[index] = Some(score(&self.rules.boxes[index], index, hand));
            (self.value(&after), after)
        });
        let mut choices: Vec<_> = choices.collect();
        choices.sort_by(|a, b| b.0.cmp(&a.0));
        choices
    }

    fn full_sheets(&mut self, start: &Filled) -> Distribution<Filled> {
        let mut sheets = BTreeMap::from([(start.clone(), Fraction::from(1))]);
        for _ in start.iter().filter(|points| points.is_none()) {
            for (filled, chance) in std::mem::take(&mut sheets) {
                for (hand, odds) in &self.policy(&filled).final_hands().unwrap() {
                    let sum = sheets
                        .entry(self.boxes(&filled, hand).remove(0).1)
                        .or_default();
                    *sum = &*sum + odds * &chance;
                }
            }
        }
        Distribution::from_weights(sheets).unwrap()
    }
}

/// Fair dice, loaded dice, and dice with a face so rare that estimates cannot see it.
fn die() -> impl Strategy<Value = Distribution> {
    let weight = prop_oneof![12 => 1..4u128, 1 => Just(1 << 28), 1 => 1u128 << 62..1 << 66];
    (
        prop_oneof![1 => Just(1), 9 => 2..=3i64],
        any::<bool>(),
        vec(weight, 3),
    )
        .prop_map(|(faces, is_fair, weights)| {
            let weights = weights
                .into_iter()
                .map(|weight| if is_fair { 1 } else { weight });
            Distribution::from_weights((0..faces).zip(weights)).unwrap()
        })
}

/// Scores that tie often, that are spread out, and that differ by too little to estimate.
fn scores() -> impl Strategy<Value = Vec<i64>> {
    let huge = (-1..=1i64, -2..3i64).prop_map(|(high, low)| (high << 58) + low);
    prop_oneof![3 => vec(0..3i64, 3), 4 => vec(-6..12i64, 3), 1 => vec(huge, 3)]
}

prop_compose! {
    fn rules()(
        (die, dice) in (die(), prop_oneof![1 => 0..2u32, 6 => 2..=3u32]),
        second in prop::option::weighted(0.25, die()),
        rerolls in 0..=3u32,
        at_most in prop::option::weighted(0.25, 0..=2u32),
        (never_rerolls, locks, must_keep) in (0..4, 0..3, 0..4),
        boxes in prop_oneof![1 => vec(scores(), 0..3), 5 => vec(scores(), 3..=4)],
        bonuses in vec((0..16usize, -4..14i64, -9..20i64), 0..=3),
        faces in vec(0..6i64, 4),
    ) -> Rules {
        let roll = |die: &Distribution, faces: &[i64]| -> Vec<i64> {
            faces.iter().map(|face| face % die.outcomes().len() as i64).collect()
        };
        let mut hand = roll(&die, &faces[..dice as usize]);
        let (mut turn, mut position) = (Game::new(&die, dice), Position::new(hand.clone()));
        if let Some(second) = second.filter(|second| *second != die && dice < 3) {
            (turn, position) = (turn.with(&second, 1), position.with(roll(&second, &faces[3..])));
            hand.extend(roll(&second, &faces[3..]));
        }
        turn = turn.rerolls(rerolls).reroll_at_most(at_most.unwrap_or(u32::MAX));
        turn = if never_rerolls == 0 { turn.never_reroll(0) } else { turn };
        turn = if locks == 0 { turn.lock_kept() } else { turn };
        turn = if must_keep == 0 { turn.must_keep() } else { turn };
        Rules { turn, position, hand: hand.into(), rerolls, boxes, bonuses }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    /// Plays a game by choices that are often bad, and checks every answer on the way.
    #[test]
    fn every_answer_matches(rules in rules(), mut luck in any::<usize>()) {
        let (card, mut plain) = (rules.card(), Plain { rules: &rules, policies: HashMap::new() });
        let whole = card.solve()?;
        let mut filled = vec![None; rules.boxes.len()];
        loop {
            let (now, value) = (sheet(&filled), plain.value(&filled));
            let rest = card.solve_from(&now)?;
            prop_assert_eq!(rest.value(), &value);
            prop_assert_eq!(whole.value_at(&now)?, value);

            let full = plain.full_sheets(&filled);
            prop_assert_eq!(rest.final_scores()?, full.map(|full| rules.total(full)));
            let means = (0..filled.len()).map(|index| (NAMES[index], full.mean_of(|full| full[index].unwrap())));
            prop_assert_eq!(rest.box_means()?, means.collect::<Vec<_>>());
            let chances = (0..rules.bonuses.len()).map(|bonus| full.mean_of(|full| rules.earns(bonus, full)));
            prop_assert_eq!(rest.bonus_chances()?, chances.collect::<Vec<_>>());
            if !filled.contains(&None) {
                prop_assert_eq!(whole.total(&now)?, rules.total(&filled));
                break;
            }

            for left in 0..=rules.rerolls {
                let expected = plain.policy(&filled).strategies_at(&rules.position, left)?;
                let keeps = whole.keeps_at(&now, &rules.position, left)?;
                prop_assert!(keeps.iter().map(|keep| keep.strategy()).eq(&expected));
                prop_assert!(keeps.iter().all(|keep| keep.value() + keep.loss() == *keeps[0].value()));
            }
            let mut expected = plain.boxes(&filled, &rules.hand);
            let boxes = whole.boxes(&now, &rules.hand)?;
            prop_assert_eq!(&boxes, &rest.boxes_at(&now, &rules.position)?);
            prop_assert_eq!(boxes.len(), expected.len());
            for (ours, (value, after)) in boxes.iter().zip(&expected) {
                prop_assert_eq!((ours.value(), ours.sheet()), (value, &sheet(after)));
                prop_assert_eq!(ours.loss(), &(&expected[0].0 - value));
            }
            (filled, luck) = (expected.remove(luck % boxes.len()).1, luck / 5);
        }
    }
}
