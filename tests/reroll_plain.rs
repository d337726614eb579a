//! Random small games under every rule, against a recursion that tells every die apart and tries
//! every subset.

mod common;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use dice::reroll::{Game, Policy, Position};
use dice::{BigInt, Distribution, Fraction, Hand};
use proptest::collection::vec;
use proptest::prelude::*;

const FACES: i64 = 4;

#[derive(Clone, Debug)]
struct Rules {
    kinds: Vec<(Distribution, u32)>,
    rerolls: u32,
    at_most: Option<u32>,
    never_rerolled: Vec<i64>,
    locks: bool,
    must_keep: bool,
    /// Hands take their scores from this list, scattered.
    scores: Vec<Fraction>,
}

/// The face of each die, or `None` for one that is about to be rolled.
type Keep = Vec<Option<i64>>;

/// One way to go on from a position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    value: Reverse<Fraction>,
    dice: usize,
    rerolled_faces: Vec<i64>,
    rerolled_kinds: Vec<usize>,
    keep: Keep,
}

struct Plain<'a> {
    rules: &'a Rules,
    kind_of: Vec<usize>,
    known: HashMap<(Keep, u32), Fraction>,
}

impl Rules {
    fn score(&self, hand: &Hand) -> Fraction {
        let code = hand
            .faces()
            .iter()
            .fold(0, |code, face| (code * 5 + face + 1) % 101);
        self.scores[code as usize % self.scores.len()].clone()
    }

    fn solve(&self, rerolls: u32) -> Policy {
        let mut game = Game::new(&self.kinds[0].0, self.kinds[0].1).rerolls(rerolls);
        for (die, count) in &self.kinds[1..] {
            game = game.with(die, *count);
        }
        let is_on_a_die = |face: &&i64| {
            self.kinds
                .iter()
                .any(|(die, _)| die.outcomes().any(|own| own == *face))
        };
        for &face in self.never_rerolled.iter().filter(is_on_a_die) {
            game = game.never_reroll(face);
        }
        if let Some(count) = self.at_most {
            game = game.reroll_at_most(count);
        }
        if self.locks {
            game = game.lock_kept();
        }
        if self.must_keep {
            game = game.must_keep();
        }
        game.maximize(|hand| self.score(hand)).unwrap()
    }
}

impl Plain<'_> {
    fn new(rules: &Rules) -> Plain<'_> {
        let kinds = rules.kinds.iter().enumerate();
        Plain {
            rules,
            kind_of: kinds
                .flat_map(|(kind, (_, count))| vec![kind; *count as usize])
                .collect(),
            known: HashMap::new(),
        }
    }

    fn nothing(&self) -> Keep {
        vec![None; self.kind_of.len()]
    }

    fn rolls(&self, keep: &Keep) -> Vec<(Vec<i64>, Fraction)> {
        let mut rolls = vec![(Vec::new(), Fraction::from(1))];
        for (kept, &kind) in keep.iter().zip(&self.kind_of) {
            let die = kept.map_or(self.rules.kinds[kind].0.clone(), Distribution::constant);
            let extend = |(faces, chance): &(Vec<i64>, Fraction)| -> Vec<_> {
                die.iter()
                    .map(|(&face, p)| ([faces, &[face][..]].concat(), p * chance))
                    .collect()
            };
            rolls = rolls.iter().flat_map(extend).collect();
        }
        rolls
    }

    /// The value of rolling the other dice, with `left` rerolls after that.
    fn value(&mut self, keep: &Keep, left: u32) -> Fraction {
        if let Some(value) = self.known.get(&(keep.clone(), left)) {
            return value.clone();
        }
        let rolls = self.rolls(keep).into_iter();
        let value: Fraction = rolls
            .map(|(faces, p)| p * &self.choices(&faces, keep, left)[0].value.0)
            .sum();
        self.known.insert((keep.clone(), left), value.clone());
        value
    }

    /// Every legal subset, best first. `kept` is the keep that was rolled into `faces`.
    fn choices(&mut self, faces: &[i64], kept: &Keep, left: u32) -> Vec<Choice> {
        let rules = self.rules;
        let most = if left == 0 {
            0
        } else {
            rules.at_most.unwrap_or(u32::MAX)
        };
        let is_stuck = |die: usize| {
            rules.never_rerolled.contains(&faces[die]) || (rules.locks && kept[die].is_some())
        };
        let mut choices = Vec::new();
        for subset in (0..1u32 << faces.len()).filter(|subset| subset.count_ones() <= most) {
            let is_rerolled = |die: &usize| subset >> die & 1 == 1;
            let dice = (0..faces.len()).filter(is_rerolled);
            let is_free = |&die: &usize| !rules.locks || kept[die].is_none();
            let keeps_none = subset != 0
                && (0..faces.len())
                    .filter(is_free)
                    .all(|die| is_rerolled(&die));
            if dice.clone().any(is_stuck) || (rules.must_keep && keeps_none) {
                continue;
            }
            let mut rerolled: Vec<_> = dice.map(|die| (faces[die], self.kind_of[die])).collect();
            rerolled.sort();
            let keep = (0..faces.len()).map(|die| (!is_rerolled(&die)).then_some(faces[die]));
            let keep = keep.collect();
            let value = match left {
                0 => rules.score(&faces.iter().copied().collect()),
                _ => self.value(&keep, left - 1),
            };
            choices.push(Choice {
                value: Reverse(value),
                dice: rerolled.len(),
                rerolled_faces: rerolled.iter().map(|die| die.0).collect(),
                rerolled_kinds: rerolled.iter().map(|die| die.1).collect(),
                keep,
            });
        }
        choices.sort();
        choices.dedup_by(|a, b| self.by_kind(&a.keep) == self.by_kind(&b.keep));
        choices
    }

    fn final_hands(&mut self) -> Distribution<Hand> {
        let mut keeps = BTreeMap::from([(self.nothing(), Fraction::from(1))]);
        for left in (0..=self.rules.rerolls).rev() {
            for (keep, chance) in std::mem::take(&mut keeps) {
                for (faces, p) in self.rolls(&keep) {
                    let best = self.choices(&faces, &keep, left).remove(0);
                    let sum = keeps.entry(best.keep).or_default();
                    *sum = &*sum + p * &chance;
                }
            }
        }
        let hands = keeps
            .into_iter()
            .map(|(keep, p)| (keep.into_iter().flatten().collect(), p));
        Distribution::from_weights(hands).unwrap()
    }

    fn by_kind(&self, keep: &Keep) -> Vec<Hand> {
        let dice = || keep.iter().zip(&self.kind_of);
        let of_kind = |kind| {
            dice()
                .filter(|die| *die.1 == kind)
                .filter_map(|die| *die.0)
                .collect()
        };
        (0..self.rules.kinds.len()).map(of_kind).collect()
    }

    fn showing(&self, faces: &[i64]) -> Vec<Hand> {
        self.by_kind(&faces.iter().copied().map(Some).collect())
    }

    fn position(&self, faces: &[i64], locked: &Keep) -> Position {
        let mut kinds = self.showing(faces).into_iter().zip(self.by_kind(locked));
        let (hand, locked) = kinds.next().unwrap();
        let first = Position::new(hand).locked(locked);
        kinds.fold(first, |position, (hand, locked)| {
            position.with(hand).locked(locked)
        })
    }
}

/// Fair dice, loaded dice, and dice whose weights pass one machine word.
fn die() -> impl Strategy<Value = Distribution> {
    let weight = prop_oneof![20 => 1..4u128, 1 => 1u128 << 62..1 << 66];
    let faces = prop::sample::subsequence((0..FACES).collect::<Vec<_>>(), 1..=3);
    (faces, any::<bool>(), vec(weight, 3)).prop_map(|(faces, is_fair, weights)| {
        let weights = weights
            .into_iter()
            .map(|weight| if is_fair { 1 } else { weight });
        Distribution::from_weights(faces.into_iter().zip(weights)).unwrap()
    })
}

/// Few values, which tie often; fractions; and sizes on both sides of each width of integer.
fn scores() -> impl Strategy<Value = Vec<Fraction>> {
    let scaled = |(numers, shift): (Vec<i64>, u32)| {
        numers
            .into_iter()
            .map(|numer| (BigInt::from(numer) << shift).into())
            .collect()
    };
    let fraction = (-9..9, 1..5).prop_map(|(numer, denom)| Fraction::new(numer, denom).unwrap());
    prop_oneof![
        (vec(0..2i64, 7), Just(0)).prop_map(scaled),
        (vec(-50..50i64, 23), 0..300u32).prop_map(scaled),
        (vec(any::<i64>(), 23), Just(0)).prop_map(scaled),
        vec(fraction, 23),
    ]
}

prop_compose! {
    fn rules()(
        dice in vec(die(), 1..=3),
        owners in prop_oneof![1 => vec(0..6usize, 0..2), 9 => vec(0..6usize, 2..=4)],
        rerolls in 0..=3u32,
        at_most in prop::option::of(0..=3u32),
        never_rerolled in prop_oneof![Just(vec![]), vec(0..FACES, 1..=2)],
        (locks, must_keep) in any::<(bool, bool)>(),
        scores in scores(),
    ) -> Rules {
        let mut kinds: Vec<(Distribution, u32)> = Vec::new();
        for die in dice {
            if kinds.iter().all(|kind| kind.0 != die) {
                kinds.push((die, 0));
            }
        }
        for owner in owners {
            let kind = owner % kinds.len();
            kinds[kind].1 += 1;
        }
        Rules { kinds, rerolls, at_most, never_rerolled, locks, must_keep, scores }
    }
}

proptest! {
    #![proptest_config(common::seeded(200))]

    #[test]
    fn values_and_final_hands_match(rules in rules()) {
        let (policy, mut plain) = (rules.solve(rules.rerolls), Plain::new(&rules));
        prop_assert_eq!(policy.value(), &plain.value(&plain.nothing(), rules.rerolls));
        let final_hands = policy.final_hands().unwrap();
        prop_assert_eq!(&final_hands.mean_of(|hand| rules.score(hand)), policy.value());
        prop_assert_eq!(final_hands, plain.final_hands());
    }

    #[test]
    fn every_position_has_the_same_ranked_strategies(rules in rules(), mut seed in any::<u64>()) {
        let (policy, mut plain) = (rules.solve(rules.rerolls), Plain::new(&rules));
        for (faces, _) in plain.rolls(&plain.nothing()) {
            for left in 0..=rules.rerolls {
                let mut lock = |&face| {
                    seed = seed.rotate_left(7);
                    (rules.locks && seed % 3 == 0).then_some(face)
                };
                let locked = faces.iter().map(&mut lock).collect();
                let position = plain.position(&faces, &locked);
                let ours = policy.strategies_at(&position, left).unwrap();
                let expected = plain.choices(&faces, &locked, left);
                prop_assert_eq!(ours.len(), expected.len());
                for (ours, expected) in ours.iter().zip(expected) {
                    prop_assert_eq!(ours.value(), &expected.value.0);
                    prop_assert_eq!(ours.keep_by_kind(), plain.by_kind(&expected.keep));
                    prop_assert_eq!(ours.keep(), &expected.keep.into_iter().flatten().collect());
                    prop_assert_eq!(ours.reroll().faces(), expected.rerolled_faces);
                }
                prop_assert_eq!(&policy.strategy_at(&position, left).unwrap(), &ours[0]);
            }
        }
    }

    #[test]
    fn a_hand_is_answered_exactly_when_it_tells_the_position(rules in rules()) {
        let (policy, plain) = (rules.solve(rules.rerolls), Plain::new(&rules));
        let rolls = plain.rolls(&plain.nothing());
        let mut readings = BTreeMap::<Hand, BTreeSet<_>>::new();
        for (faces, _) in &rolls {
            let hand = faces.iter().copied().collect();
            readings.entry(hand).or_default().insert(plain.showing(faces));
        }
        for (faces, _) in &rolls {
            let hand = faces.iter().copied().collect();
            let position = plain.position(faces, &plain.nothing());
            for left in 0..=rules.rerolls {
                let (best, ranked) = (policy.strategy(&hand, left), policy.strategies(&hand, left));
                if readings[&hand].len() > 1 || (rules.locks && 0 < left && left < rules.rerolls) {
                    prop_assert!(best.unwrap_err().to_string().contains("strategy_at"));
                    prop_assert!(ranked.unwrap_err().to_string().contains("strategies_at"));
                } else {
                    prop_assert_eq!(best?, policy.strategy_at(&position, left)?);
                    prop_assert_eq!(ranked?, policy.strategies_at(&position, left)?);
                }
            }
        }
    }

    #[test]
    fn another_reroll_never_lowers_the_value(rules in rules()) {
        let values: Vec<_> = (0..6).map(|rerolls| rules.solve(rerolls).value().clone()).collect();
        prop_assert!(values.is_sorted());
    }
}
