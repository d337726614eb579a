//! The designer on known answers, large problems and constraints that clash.

mod common;

use std::cmp::Ordering;
use std::iter::repeat_n;

use common::{fraction, json};
use dice::design::{
    CircleSearch, Constraints, Objective, PairSearch, SumSearch, Ties, equilibrium, optimal_dice,
    optimize_faces, win_chances,
};
use dice::{BigUint, Die, Distribution, Fraction, Limits, d};
use serde_json::Value;

fn die(faces: impl IntoIterator<Item = i64>) -> Die {
    Die::from_faces(faces).unwrap()
}

fn runs(runs: &[(i64, usize)]) -> Die {
    die(runs.iter().flat_map(|&(face, count)| repeat_n(face, count)))
}

fn beat(opponent: Distribution) -> Objective {
    Objective::win_against([opponent], Ties::Lose)
}

fn chance_of_beating(die: &Die, opponent: &Distribution) -> Fraction {
    let contest = die.distribution().compare(opponent).unwrap();
    contest.probability(&Ordering::Greater)
}

/// The value of a die whose one face is `face`.
fn score(face: i64, objective: &Objective) -> dice::Result<Fraction> {
    optimize_faces(&Constraints::new(1, face..=face), objective).map(|best| best.value().clone())
}

#[test]
fn matches_the_reference_answers() {
    let numbers =
        |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|n| n.as_i64().unwrap()));
    for case in json("design.json").as_array().unwrap() {
        let (faces, values) = (case["faces"].as_u64().unwrap(), numbers(&case["values"]));
        let constraints = Constraints::new(faces as u32, values[0]..=values[1]);
        let opponents = case["opponents"].as_array().unwrap().iter();
        let best = optimize_faces(
            &constraints.sum(case["sum"].as_i64().unwrap()),
            &Objective::win_against(opponents.map(|list| die(numbers(list))), Ties::VoidRound),
        );
        match case["chance"].as_str() {
            Some(chance) => {
                assert_eq!(best.as_ref().unwrap().value(), &fraction(chance));
                assert_eq!(best.unwrap().die().faces(), numbers(&case["best"]));
            }
            None => assert!(best.unwrap_err().is_no_solution()),
        }
    }
}

#[test]
fn a_hundred_faces_have_three_optimal_dice() {
    let first = die((0..100).map(|i| (7 * i * i + 3 * i) % 201)).distribution();
    let second = die((0..100).map(|i| (11 * i * i + 5 * i + 1) % 201)).distribution();
    let objective = Objective::win_against([&first, &second], Ties::VoidRound);
    // Far too few steps for the table.
    let limits = Limits::new().steps(3_000_000);
    let constraints = Constraints::new(100, 0..=200).sum(9000).limits(limits);
    let all = optimal_dice(&constraints, &objective).unwrap();
    assert_eq!(all.value(), &fraction("27449/62500"));
    let all: Vec<_> = all.map(Result::unwrap).collect();
    assert_eq!(all[0], runs(&[(0, 54), (44, 1), (199, 44), (200, 1)]));
    assert!(all.len() == 3 && all[0] < all[1] && all[1] < all[2]);

    let to_beat = first.zip_with(&second, |&a, &b| if a == b { i64::MAX } else { a.max(b) });
    for die in &all {
        assert_eq!(die.faces().iter().sum::<i64>(), 9000);
        assert_eq!(
            chance_of_beating(die, to_beat.as_ref().unwrap()),
            fraction("27449/62500")
        );
    }
}

#[test]
fn limited_repeats_need_no_full_table() {
    let hurried = Limits::new().steps(5_000_000);
    let constraints = Constraints::new(40, 0..=200).max_repeats(5).limits(hurried);
    // Multiples of 7 cannot add up to 1201, so one face has to miss.
    let sevens = Objective::mean_of(|face| face % 7 == 0);
    let best = optimize_faces(&constraints.sum(1201), &sevens).unwrap();
    assert_eq!(best.value(), &fraction("39/40"));
    assert_eq!(best.die().faces().iter().sum::<i64>(), 1201);
    assert!(best.die().faces().windows(6).all(|six| six[0] < six[5]));
}

#[test]
fn wide_ranges_are_answered() {
    const TRILLION: i64 = 1_000_000_000_000;
    let best = |constraints: Constraints, opponent| {
        optimize_faces(&constraints, &beat(opponent))
            .unwrap()
            .die()
            .clone()
    };
    let wide = Constraints::new(6, 0..=TRILLION);
    assert_eq!(best(wide.clone(), d(6)), runs(&[(7, 6)]));
    assert_eq!(best(wide.clone().sum(21), d(6)), runs(&[(0, 3), (7, 3)]));
    assert_eq!(
        best(wide.clone().sum(TRILLION + 100), d(6)),
        runs(&[(7, 4), (72, 1), (TRILLION, 1)])
    );
    assert_eq!(
        best(wide.clone().sum(2 * TRILLION).max_repeats(1), d(6)),
        die([7, 8, 9, 10, TRILLION - 34, TRILLION])
    );
    // A face needs one more than k billion to beat k faces, so 21 billion buys 20 wins.
    let billion = 1_000_000_000;
    assert_eq!(
        best(wide.sum(21 * billion), d(6) * billion),
        runs(&[
            (0, 2),
            (2 * billion + 1, 1),
            (6 * billion + 1, 2),
            (7 * billion - 3, 1)
        ])
    );
    assert_eq!(
        best(Constraints::new(3, i64::MIN..=i64::MAX).sum(0), d(6)),
        die([i64::MIN, 7, i64::MAX - 6])
    );
}

#[test]
fn optimal_dice_come_lazily() {
    let anything_above_six = Constraints::new(3, 0..=i64::MAX).max_repeats(2);
    let mut all = optimal_dice(&anything_above_six, &beat(d(6))).unwrap();
    assert_eq!(all.next().unwrap().unwrap(), die([7, 7, 8]));
    assert_eq!(all.clone().nth(999).unwrap().unwrap(), die([7, 7, 1008]));
    assert_eq!(all.next().unwrap().unwrap(), die([7, 7, 9]));

    // Together these take far more steps than the limit, which is for each die.
    let hurried = anything_above_six.limits(Limits::new().steps(20_000));
    let all = optimal_dice(&hurried, &beat(d(6))).unwrap();
    assert_eq!(all.take(2000).map(Result::unwrap).count(), 2000);
}

#[test]
fn many_opponents_do_not_multiply() {
    let power = |base: u32, exponent| BigUint::from(base).pow(exponent);
    let falling = |top: u32, count| {
        (top - count + 1..=top)
            .map(BigUint::from)
            .product::<BigUint>()
    };
    let value = |face, opponents: &[Distribution], ties| {
        score(face, &Objective::win_against(opponents, ties)).unwrap()
    };
    let over = |ways, total| Fraction::new(ways, total).unwrap();

    let crowd = vec![d(100); 60];
    assert_eq!(
        value(91, &crowd, Ties::Lose),
        over(power(9, 60), power(10, 60))
    );
    assert_eq!(
        value(91, &crowd, Ties::VoidRound),
        over(falling(90, 60), power(100, 60))
    );
    assert_eq!(value(7, &vec![d(6); 1000], Ties::VoidRound), 0.into());

    // Each of d2 to d51 has two faces that the smaller dice have not taken.
    let nested = Vec::from_iter((2..=51).map(d));
    assert_eq!(
        value(52, &nested, Ties::VoidRound),
        over(power(2, 50), falling(51, 50))
    );
    // Coins showing i or i + 1 all differ if those that land high are the last ones.
    let chain = Vec::from_iter((0..80).map(|i| d(2) + i));
    assert_eq!(
        value(99, &chain, Ties::VoidRound),
        over(81u8.into(), power(2, 80))
    );
    let apart = Vec::from_iter((0..80).map(|i| d(2) * 100 + i));
    assert_eq!(value(999, &apart, Ties::VoidRound), 1.into());
    // Thirty of a die with 1 on two faces, and 2 to 40 on one each: at most one shows 1.
    let loaded = vec![die((1..=40).chain([1])).distribution(); 30];
    let ways = falling(39, 30) + falling(39, 29) * 60u8;
    assert_eq!(
        value(41, &loaded, Ties::VoidRound),
        over(ways, power(41, 30))
    );

    let tangled = (1..=40).map(|i| die((1..=60).chain([i])));
    let refusal = score(61, &Objective::win_against(tangled, Ties::VoidRound)).unwrap_err();
    assert!(refusal.is_too_large(), "{refusal}");
}

#[test]
fn clashes_are_named() {
    let six = || Constraints::new(6, 0..=8);
    for (constraints, message) in [
        (
            six().sum(49),
            "has a sum of 49: the greatest possible sum is 48",
        ),
        (
            six().sum_within(..0),
            "at most -1: the least possible sum is 0",
        ),
        (
            six().sum_within(50..),
            "at least 50: the greatest possible sum is 48",
        ),
        (
            six().sum_within(1..15).max_repeats(1),
            "1 to 14: the least possible sum is 15",
        ),
        (
            six().sum(15).fixed([8, 8]),
            "fixed faces has a sum of 15: the least possible sum is 16",
        ),
        (six().sum(7).fixed([1; 6]), "the greatest possible sum is 6"),
        (
            six().fixed([1; 7]),
            "7 faces are fixed, but the die has only 6",
        ),
        (
            six().fixed([9]),
            "the fixed face 9 is not among the allowed values",
        ),
        (
            six().fixed([3; 3]).max_repeats(2),
            "3 is fixed on 3 faces, but a value may be on at most 2",
        ),
        (six().max_repeats(0), "the values fill only 0"),
        (
            Constraints::new(6, 1..=2).max_repeats(2),
            "at most 2 the values fill only 4",
        ),
        (
            Constraints::from_values(3, [1, 3, 7]).sum(10),
            "is 3 plus a multiple of 2",
        ),
        (
            Constraints::from_values(2, [0, 1, 10]).sum(5),
            "no die of 2 faces from these values",
        ),
        (
            Constraints::from_values(3, [0, 1, 10]).sum(13),
            "has a sum of 13",
        ),
    ] {
        let error = optimize_faces(&constraints, &beat(d(6))).unwrap_err();
        assert!(
            error.is_no_solution() && error.to_string().contains(message),
            "{error}"
        );
    }
}

/// Raises a limit until the search succeeds. Each answer must be a refusal or the right one.
fn assert_all_or_nothing<T: PartialEq + std::fmt::Debug>(
    search: impl Fn(Limits) -> dice::Result<T>,
) {
    let expected = search(Limits::new()).unwrap();
    for limit in [Limits::steps, Limits::memory] {
        let sizes = std::iter::successors(Some(1), |size| Some(size + size / 4 + 1));
        let mut refusals = 0;
        for size in sizes {
            match search(limit(Limits::new(), size)) {
                Ok(answer) => {
                    assert_eq!(answer, expected);
                    break;
                }
                Err(error) => assert!(error.is_too_large(), "{error}"),
            }
            refusals += 1;
        }
        assert!(refusals > 10);
    }
}

#[test]
fn a_search_past_its_limits_gives_no_partial_answer() {
    let bumpy = Objective::mean_of(|face| face * face * 37 % 101);
    for repeats in [2, 12] {
        let constraints = Constraints::new(12, 0..=40).sum(173).max_repeats(repeats);
        assert_all_or_nothing(|limits| {
            let all = optimal_dice(&constraints.clone().limits(limits), &bumpy)?;
            all.collect::<dice::Result<Vec<_>>>()
        });
    }
    let small = Constraints::new(5, 0..=9).sum(22);
    let worst = Objective::worst_against([d(8), d(4) + d(4), d(3) * 3], Ties::Half);
    assert_all_or_nothing(|limits| optimize_faces(&small.clone().limits(limits), &worst));
    assert_all_or_nothing(|limits| small.clone().limits(limits).count());
    assert_all_or_nothing(|limits| equilibrium(&small.clone().limits(limits)));
    assert_all_or_nothing(|limits| {
        CircleSearch::from_constraints(3, small.clone())
            .limits(limits)
            .strongest()
    });
    assert_all_or_nothing(|limits| {
        SumSearch::new(vec![small.clone(); 2])
            .limits(limits)
            .closest_to(d(16))
    });
    assert_all_or_nothing(|limits| CircleSearch::new(4, 12).limits(limits).strongest());
    for other in [
        d(12),
        die([1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 8, 9]).distribution(),
    ] {
        let target = d(12) + other;
        assert_all_or_nothing(|limits| PairSearch::new(12, 12).limits(limits).summing_to(&target));
    }
}

#[test]
fn standard_sums_have_the_known_numbers_of_other_pairs() {
    for (sides, others) in [(4, 1), (6, 1), (8, 3), (10, 1), (12, 7), (20, 7), (97, 0)] {
        let target = d(sides) + d(sides);
        let pairs = PairSearch::new(sides, sides).summing_to(&target).unwrap();
        assert_eq!(pairs.len(), others + 1, "d{sides}");
        let standard = Die::standard(sides).unwrap();
        assert!(pairs.contains(&(standard.clone(), standard)));
        for (a, b) in pairs {
            assert_eq!([a.faces().len(), b.faces().len()], [sides as usize; 2]);
            assert_eq!(a.distribution() + b.distribution(), target);
        }
    }
}

#[test]
fn pairs_can_be_unequal_flat_or_far_apart() {
    let pairs = PairSearch::new(4, 9).summing_to(d(6) + d(6)).unwrap();
    assert!(pairs.contains(&(die([1, 2, 2, 3]), die([1, 3, 3, 5, 5, 5, 7, 7, 9]))));
    assert!(pairs.contains(&(die([1, 4, 4, 7]), die([1, 2, 2, 3, 3, 3, 4, 4, 5]))));

    // The dice take turns at the digits of a mixed radix: 6 6, 2 6 3, 3 6 2, and four of 2s and 3s.
    let flat = PairSearch::new(6, 6).summing_to(d(36) + 1).unwrap();
    assert_eq!(flat.len(), 7);
    assert_eq!(flat[0], (die(1..=6), die([1, 7, 13, 19, 25, 31])));

    let digits = PairSearch::new(100, 100).summing_to(d(10_000) + 1).unwrap();
    assert_eq!(digits[0], (die(1..=100), die((1..10_000).step_by(100))));

    let (a, b) = (die([1, 2, 1 << 50]), die([1, 1 << 20, 1 << 40, 1 << 60]));
    let target = a.distribution() + b.distribution();
    assert_eq!(PairSearch::new(3, 4).summing_to(target).unwrap(), [(a, b)]);
}

#[test]
fn a_sum_that_no_pair_has_is_named() {
    for (target, message) in [
        (d(36), "two positive faces cannot add up to 1"),
        (
            d(5) + 1,
            "land in 36 ways, but the target's chances need a multiple of 5",
        ),
        (
            die([2, 3, 5, 9]).distribution(),
            "no pair has the target as its sum",
        ),
    ] {
        let error = PairSearch::new(6, 6).summing_to(target).unwrap_err();
        assert!(
            error.is_no_solution() && error.to_string().contains(message),
            "{error}"
        );
    }
}

#[test]
fn circles_reach_the_known_optima() {
    for (dice, faces, value) in [
        (3, 6, "7/12"),
        (4, 6, "2/3"),
        (3, 12, "11/18"),
        (3, 20, "61/100"),
    ] {
        let circle = CircleSearch::new(dice, faces).strongest().unwrap();
        assert_eq!(circle.value(), &fraction(value));
        assert_eq!(circle.dice().len(), dice as usize);
        let links = circle
            .dice()
            .iter()
            .zip(circle.dice().iter().cycle().skip(1));
        let chances = links.map(|(die, next)| {
            assert_eq!(die.faces().len(), faces as usize);
            chance_of_beating(die, &next.distribution())
        });
        assert_eq!(chances.min(), Some(fraction(value)));
    }
}

#[test]
fn the_table_of_win_chances_counts_every_pair_of_faces() {
    let dice = [die([2, 4, 9]), die([1, 6, 8, 8]), die([3, 4]), die([-5])];
    let table = win_chances(&dice).unwrap();
    assert_eq!(table.len(), dice.len());
    for (a, row) in dice.iter().map(Die::faces).zip(table) {
        let expected = dice.iter().map(Die::faces).map(|b| {
            let wins = a.iter().flat_map(|x| b.iter().filter(move |&y| x > y));
            Fraction::new(wins.count(), a.len() * b.len()).unwrap()
        });
        assert_eq!(row, Vec::from_iter(expected));
    }
}
