//! Whole dice and sets of dice, against plain listings of every die.

mod common;

use std::collections::BTreeMap;

use common::{fraction, seeded};
use dice::design::{
    CircleSearch, Constraints, Objective, PairSearch, SumSearch, Ties, equilibrium, optimal_dice,
    optimize_die, optimize_faces,
};
use dice::{BigUint, Die, Distribution, Fraction, d};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

/// Every ascending list of `faces` of the ascending `values`, in order.
fn all_lists(faces: usize, values: &[i64]) -> Vec<Vec<i64>> {
    if faces == 0 {
        return vec![vec![]];
    }
    let starting_at = |first: usize| {
        let rests = all_lists(faces - 1, &values[first..]).into_iter();
        rests.map(move |rest| [&[values[first]], &rest[..]].concat())
    };
    (0..values.len()).flat_map(starting_at).collect()
}

/// Constraints, with the dice that meet them.
#[derive(Clone, Debug)]
struct Case(Constraints, Vec<Die>);

fn case(most_faces: usize, values: impl Strategy<Value = Vec<i64>>) -> impl Strategy<Value = Case> {
    let picks = vec(any::<prop::sample::Index>(), 1..=most_faces);
    let leeway =
        prop_oneof![2 => Just((0, 0)), 1 => (-1..3i64, 1..4i64), 2 => Just((1 << 61, 1 << 61))];
    let repeats = prop_oneof![2 => Just(u32::MAX), 1 => 1..4u32];
    let fixed = prop_oneof![3 => Just(0), 1 => 0..4usize];
    (values, picks, leeway, repeats, fixed).prop_map(|(values, picks, leeway, repeats, fixed)| {
        let sample = Vec::from_iter(picks.iter().map(|pick| *pick.get(&values)));
        let (sum, fixed) = (
            sample.iter().sum::<i64>(),
            &sample[..fixed.min(sample.len())],
        );
        let sums = sum - leeway.0..=sum + leeway.1;
        let copies = |list: &[i64], v: &i64| list.iter().filter(|&face| face == v).count();
        let dice = all_lists(sample.len(), &values).into_iter().filter(|die| {
            let is_allowed = |v| (copies(fixed, v)..=repeats as usize).contains(&copies(die, v));
            sums.contains(&die.iter().sum()) && values.iter().all(is_allowed)
        });
        let dice = dice.map(|faces| Die::from_faces(faces).unwrap()).collect();
        let constraints = Constraints::from_values(sample.len() as u32, values).sum_within(sums);
        Case(constraints.max_repeats(repeats).fixed(fixed.to_vec()), dice)
    })
}

fn near_values(most: usize) -> impl Strategy<Value = Vec<i64>> {
    prop_oneof![
        2 => (-3..3i64, 1..=most as i64).prop_map(|(low, len)| (low..low + len).collect()),
        1 => btree_set(-4..9i64, 1..=most).prop_map(Vec::from_iter),
    ]
}

fn values(most: usize) -> impl Strategy<Value = Vec<i64>> {
    let far = prop_oneof![2 => -3..8i64, 1 => -(1i64 << 57)..1 << 57];
    prop_oneof![4 => near_values(most), 1 => btree_set(far, 1..=most).prop_map(Vec::from_iter)]
}

fn roll() -> impl Strategy<Value = Distribution> {
    // Weights of every width, so that some are too long for the rows of the integer program.
    let weight = (1..4u64, prop_oneof![3 => Just(0), 1 => 0..60u32]).prop_map(|(w, s)| w << s);
    prop_oneof![
        (1..7u32, -3..4i64).prop_map(|(sides, shift)| d(sides) + shift),
        vec((-4..9i64, weight), 1..7).prop_map(|w| Distribution::from_weights(w).unwrap()),
    ]
}

fn wins(die: &Die, other: &Die) -> i64 {
    let beaten = |face| other.faces().iter().filter(move |&other| other < face);
    die.faces().iter().flat_map(beaten).count() as i64
}

/// Every choice of one die from each list, in order.
fn all_sets(lists: &[&[Die]]) -> Vec<Vec<Die>> {
    lists.iter().fold(vec![vec![]], |sets, list| {
        let longer = |set: &Vec<Die>| {
            Vec::from_iter(
                list.iter()
                    .map(|die| [&set[..], std::slice::from_ref(die)].concat()),
            )
        };
        sets.iter().flat_map(longer).collect()
    })
}

fn sums(set: &[Die]) -> Vec<i64> {
    set.iter().fold(vec![0], |sums, die| {
        sums.iter()
            .flat_map(|sum| die.faces().iter().map(move |face| sum + face))
            .collect()
    })
}

/// The total variation, times the rolls and the target's total weight.
fn distance(set: &[Die], target: &Distribution) -> u128 {
    let (sums, total) = (sums(set), u128::try_from(target.total_weight()).unwrap());
    let mut rolls = BTreeMap::new();
    sums.iter()
        .for_each(|sum| *rolls.entry(sum).or_insert(0) += total);
    let short = |(sum, weight): (&i64, BigUint)| {
        let wanted = u128::try_from(weight).unwrap() * sums.len() as u128;
        wanted.saturating_sub(*rolls.get(sum).unwrap_or(&0))
    };
    target.weights().map(short).sum()
}

fn assert_unbeaten(mixture: &Distribution<Die>, dice: &[Die]) {
    assert!(mixture.outcomes().all(|die| dice.contains(die)));
    for die in dice {
        let margin = mixture.mean_of(|other| wins(die, other) - wins(other, die));
        assert!(margin <= 0.into(), "{die} beats {mixture:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn dice_are_listed_counted_and_scored(Case(constraints, dice) in case(6, values(8))) {
        let score = |die: &Die| die.faces().windows(2).map(|w| (w[1] - w[0]) % 3).sum::<i64>();
        let best = optimize_die(&constraints, |die| Ok(score(die)));
        let Some(expected) = dice.iter().rev().max_by_key(|die| score(die)) else {
            let errors = [best.err(), constraints.dice().err(), constraints.count().err()];
            prop_assert!(errors.iter().all(|error| error.as_ref().is_some_and(|e| e.is_no_solution())));
            return Ok(());
        };
        prop_assert_eq!(&constraints.dice()?.collect::<dice::Result<Vec<_>>>()?, &dice);
        prop_assert_eq!(constraints.count()?, dice.len().into());
        let best = best?;
        prop_assert_eq!((best.die(), best.value()), (expected, &score(expected).into()));
    }

    #[test]
    fn the_worst_case_is_the_best_of_all_dice(
        Case(constraints, dice) in case(5, values(9)),
        opponents in vec(roll(), 1..6),
        ties in prop_oneof![Just(Ties::Lose), Just(Ties::VoidRound), Just(Ties::Half)],
    ) {
        let tie = Fraction::new(u8::from(ties == Ties::Half), 2)?;
        let mut by_value = BTreeMap::<Fraction, Vec<Die>>::new();
        let mut scores = vec![BTreeMap::new(); opponents.len()];
        for die in dice {
            let chances = opponents.iter().zip(&mut scores).map(|(opponent, scores)| {
                let score = |face: &i64| opponent.probability_that(|o| o < face) + opponent.probability(face) * &tie;
                die.distribution().mean_of(|face| scores.entry(*face).or_insert_with(|| score(face)).clone())
            });
            by_value.entry(chances.min().unwrap()).or_default().push(die);
        }
        let objective = Objective::worst_against(opponents, ties);
        let best = optimize_faces(&constraints, &objective);
        let Some((value, dice)) = by_value.pop_last() else {
            prop_assert!(best.unwrap_err().is_no_solution());
            return Ok(());
        };
        let best = best?;
        prop_assert_eq!((best.die(), best.value()), (&dice[0], &value));
        prop_assert_eq!(optimal_dice(&constraints, &objective)?.collect::<dice::Result<Vec<_>>>()?, dice);
    }

    #[test]
    fn no_die_beats_an_equilibrium(Case(constraints, dice) in case(6, values(9))) {
        match equilibrium(&constraints) {
            Ok(mixture) => assert_unbeaten(&mixture, &dice),
            Err(error) => prop_assert!(error.is_no_solution() && dice.is_empty()),
        }
    }

    #[test]
    fn sums_are_the_best_of_all_sets(
        mut cases in prop_oneof![vec(case(3, near_values(5)), 1..3), vec(case(2, near_values(4)), 3..5)],
        has_twins in any::<bool>(),
        (pick, other) in (any::<prop::sample::Index>(), prop::option::of(roll())),
    ) {
        if has_twins {
            *cases.last_mut().unwrap() = cases[0].clone();
        }
        let sets = all_sets(&Vec::from_iter(cases.iter().map(|case| &case.1[..])));
        let search = SumSearch::new(cases.iter().map(|case| case.0.clone()));
        if sets.is_empty() {
            prop_assert!(search.closest_to(d(6)).unwrap_err().is_no_solution());
            return Ok(());
        }
        let target = other.unwrap_or_else(|| Die::from_faces(sums(pick.get::<Vec<Die>>(&sets))).unwrap().into());
        let distances = Vec::from_iter(sets.iter().map(|set| distance(set, &target)));
        let (least, nearest) = distances.iter().zip(&sets).min().unwrap();
        let closest = search.closest_to(&target)?;
        prop_assert_eq!(closest.dice(), nearest);
        prop_assert_eq!(closest.distance(), &Fraction::new(*least, target.total_weight() * sums(nearest).len())?);

        // Dice that can trade places are listed in ascending order only.
        let is_listed = |set: &&Vec<Die>| (0..set.len()).all(|a| (0..a).all(|b| cases[a].1 != cases[b].1 || set[b] <= set[a]));
        let exact = sets.iter().zip(&distances).filter(|set| *set.1 == 0).map(|set| set.0);
        match search.summing_to(&target) {
            Ok(found) => {
                prop_assert!(found.iter().all(|set| exact.clone().any(|other| other == set)));
                prop_assert!(found.is_sorted_by(|a, b| a < b));
                prop_assert!(!has_twins || found.iter().all(|set| set[0] <= set[set.len() - 1]));
                prop_assert!(found.iter().filter(is_listed).eq(exact.filter(is_listed)));
            }
            Err(error) => prop_assert!(error.is_no_solution() && *least > 0),
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_circle_is_the_best_of_all_circles(Case(constraints, dice) in case(4, near_values(6)), len in 3..6u32, has_equal_sums in any::<bool>()) {
        let circle = match has_equal_sums {
            true => CircleSearch::with_equal_sums(len, constraints),
            false => CircleSearch::from_constraints(len, constraints),
        };
        let circle = circle.strongest();
        if dice.is_empty() {
            prop_assert!(circle.unwrap_err().is_no_solution());
            return Ok(());
        }
        let circle = circle?;
        let mut groups = BTreeMap::<i64, Vec<Die>>::new();
        for die in dice {
            let sum = if has_equal_sums { die.faces().iter().sum() } else { 0 };
            groups.entry(sum).or_default().push(die);
        }
        let weakest = |set: &[Die]| (0..set.len()).map(|at| wins(&set[at], &set[(at + 1) % set.len()])).min().unwrap();
        let pairs = circle.dice()[0].faces().len().pow(2);
        prop_assert_eq!(circle.value(), &Fraction::new(weakest(circle.dice()), pairs)?);
        prop_assert_eq!(Some(weakest(circle.dice())), groups.values().map(|dice| strongest_walk(dice, len)).max());

        if groups.values().map(|dice| dice.len().pow(len)).sum::<usize>() < 10_000 {
            let circles = groups.iter().flat_map(|(sum, dice)| all_sets(&vec![&dice[..]; len as usize]).into_iter().map(move |set| (sum, set)));
            let first = circles.min_by_key(|(sum, set)| {
                let mut faces = Vec::from_iter(set.iter().zip(0..).flat_map(|(die, at)| die.faces().iter().map(move |&face| (face, at))));
                faces.sort();
                (-weakest(set), **sum, faces)
            });
            prop_assert_eq!(circle.dice(), first.unwrap().1);
        }
    }
}

/// The most wins that the weakest link of a closed walk can have.
fn strongest_walk(dice: &[Die], len: u32) -> i64 {
    let links = Vec::from_iter(
        dice.iter()
            .map(|a| Vec::from_iter(dice.iter().map(|b| wins(a, b)))),
    );
    let from = |start: usize| {
        let further = |walks: Vec<i64>, _| {
            let to = |end: usize| {
                walks
                    .iter()
                    .zip(&links)
                    .map(|(walk, links)| links[end].min(*walk))
                    .max()
            };
            (0..dice.len()).flat_map(to).collect()
        };
        (1..len).fold(links[start].clone(), further)[start]
    };
    (0..dice.len()).map(from).max().unwrap()
}

#[test]
fn none_of_the_151_dice_is_unbeatable() {
    let constraints = Constraints::new(6, 0..=8).sum(24);
    let lists = all_lists(6, &Vec::from_iter(0..=8)).into_iter();
    let lists = lists.filter(|faces| faces.iter().sum::<i64>() == 24);
    let dice = Vec::from_iter(lists.map(|faces| Die::from_faces(faces).unwrap()));
    assert_eq!(dice.len(), 151);
    assert!(
        dice.iter()
            .all(|a| dice.iter().any(|b| wins(b, a) > wins(a, b)))
    );
    let mixture = equilibrium(&constraints).unwrap();
    assert_unbeaten(&mixture, &dice);
    assert_eq!(equilibrium(&constraints).unwrap(), mixture);
}

#[test]
fn twelve_faces_have_an_equilibrium() {
    let mixture = equilibrium(&Constraints::new(12, 0..=20).sum(100)).unwrap();
    let margin = |face: i64| {
        mixture.mean_of(|die| {
            die.faces()
                .iter()
                .map(|other| (face - other).signum())
                .sum::<i64>()
        })
    };
    let margins = Vec::from_iter((0..=20).map(margin));
    // The best margin of a few faces with each sum.
    let mut best = BTreeMap::from([(0, Fraction::from(0))]);
    for _ in 0..12 {
        let longer = best.iter().flat_map(|(sum, so_far)| {
            (*sum..=100)
                .zip(&margins)
                .map(move |(sum, margin)| (sum, so_far + margin))
        });
        let mut longer = Vec::from_iter(longer);
        longer.sort();
        best = longer.into_iter().collect();
    }
    assert_eq!(best[&100], 0.into());
    assert!(
        mixture
            .outcomes()
            .all(|die| die.faces().iter().sum::<i64>() == 100)
    );
}

#[test]
fn large_counts_match_known_numbers() {
    let count = |constraints: Constraints| constraints.count().unwrap().to_string();
    // The partitions of 100, which a staircase of 1 to 100 makes distinct.
    assert_eq!(count(Constraints::new(100, 0..=100).sum(100)), "190569292");
    assert_eq!(
        count(Constraints::new(100, -100..=0).sum(-100)),
        "190569292"
    );
    assert_eq!(
        count(Constraints::new(100, 1..=999).max_repeats(1).sum(5150)),
        "190569292"
    );
    assert_eq!(count(Constraints::new(5, 1..=52).max_repeats(1)), "2598960");
    assert_eq!(
        count(Constraints::new(1, i64::MIN..=i64::MAX)),
        "18446744073709551616"
    );
}

#[test]
fn two_d6_come_within_2_27_of_3d6() {
    let target = d(6).sum_of(3).unwrap();
    for values in [1..=12, -6..=20, 0..=i64::MAX] {
        let search = SumSearch::new(vec![Constraints::new(6, values); 2]);
        let closest = search.closest_to(&target).unwrap();
        assert_eq!(closest.distance(), &fraction("2/27"));
        assert_eq!(distance(closest.dice(), &target), 36 * 216 * 2 / 27);
        assert!(search.summing_to(&target).unwrap_err().is_no_solution());
    }
}

#[test]
fn many_dice_can_have_an_exact_sum() {
    let standard = SumSearch::new(vec![Constraints::new(6, 1..=8); 12]);
    let target = d(6).sum_of(12).unwrap();
    let sets = standard.summing_to(&target).unwrap();
    // Any of the six pairs can be Sicherman's.
    assert_eq!(sets.len(), 7);
    for set in sets {
        assert_eq!(
            Distribution::sum_all(set.iter().map(|die| (die.distribution(), 1))).unwrap(),
            target
        );
    }
    let balanced = SumSearch::new(vec![Constraints::new(3, -9..=9).sum(0); 3]);
    let sets = balanced.summing_to(d(27) - 14).unwrap();
    let ternary = [9, 3, 1].map(|unit| Die::from_faces([-unit, 0, unit]).unwrap());
    assert_eq!(sets, [ternary]);
}

#[test]
fn a_large_die_pairs_with_a_small_one() {
    let uneven = Die::from_faces((1..2000).chain([700])).unwrap();
    for (large, small) in [
        (Die::standard(19_999).unwrap(), 2),
        (Die::standard(5040).unwrap(), 3),
        (uneven, 2),
    ] {
        let target = large.distribution() + d(small);
        let search = PairSearch::new(large.faces().len() as u32, small);
        let pairs = search.summing_to(&target).unwrap();
        assert!(pairs.contains(&(large, Die::standard(small).unwrap())));
        assert!(
            pairs
                .iter()
                .all(|(a, b)| a.distribution() + b.distribution() == target)
        );
    }
}

#[test]
fn wide_ranges_of_values_are_answered() {
    let opponents = || [d(6) + 3, d(12), Die::from_faces([0, 20]).unwrap().into()];
    let worst = |constraints: Constraints| {
        let best = optimize_faces(
            &constraints,
            &Objective::worst_against(opponents(), Ties::Lose),
        );
        best.unwrap().die().faces().to_vec()
    };
    let all = Constraints::new(3, i64::MIN..=i64::MAX);
    assert_eq!(worst(all.clone()), [21; 3]);
    assert_eq!(worst(all.clone().max_repeats(1)), [21, 22, 23]);
    assert_eq!(worst(all.clone().sum(0)), [i64::MIN, 21, i64::MAX - 20]);
    assert_eq!(equilibrium(&all).unwrap().lowest().faces(), [i64::MAX; 3]);
    let circle = CircleSearch::from_constraints(4, Constraints::new(6, 0..=i64::MAX)).strongest();
    assert_eq!(circle.unwrap().value(), &fraction("2/3"));
}

#[test]
fn four_dice_stop_at_two_thirds() {
    for faces in [30, 60] {
        let circle = CircleSearch::new(4, faces).strongest().unwrap();
        assert_eq!(circle.value(), &fraction("2/3"));
        let mut links = circle
            .dice()
            .iter()
            .zip(circle.dice().iter().cycle().skip(1));
        assert!(links.all(|(die, next)| 3 * wins(die, next) >= i64::from(2 * faces * faces)));
    }
}
