//! Every function of `design` at the extremes gives the right answer or a quick error.

use std::iter::{empty, repeat, repeat_n};

use dice::design::{
    Circle, CircleSearch, Closest, Constraints, Design, Objective, OptimalDice, PairSearch,
    SumSearch, Ties, equilibrium, optimal_dice, optimize_die, optimize_faces, win_chances,
};
use dice::{BigInt, Die, Distribution, Fraction, Limits, Result, d};

const MIN: i64 = i64::MIN;
const MAX: i64 = i64::MAX;
const RULES: [Ties; 3] = [Ties::Lose, Ties::VoidRound, Ties::Half];

fn faces(constraints: Constraints) -> Result<Vec<i64>> {
    let best = optimize_faces(&constraints, &Objective::win_against([d(6)], Ties::Lose))?;
    Ok(best.die().faces().to_vec())
}

fn ends() -> Distribution {
    Die::from_faces([MIN, MAX]).unwrap().into()
}

#[test]
fn public_types_can_be_shared() {
    fn check<T: std::fmt::Debug + Clone + Send + Sync>() {}
    check::<(Constraints, Objective, Ties, Design, OptimalDice)>();
    check::<(PairSearch, CircleSearch, Circle, SumSearch, Closest)>();
    let objective = Objective::mean_of(|&face| face);
    let all = optimal_dice(&Constraints::new(1, 0..=1), &objective).unwrap();
    assert_eq!(format!("{objective:?}"), "MeanOf { .. }");
    assert!(format!("{all:?}").starts_with("OptimalDice { value"));
}

#[test]
fn empty_constraints_are_invalid() {
    let (high, low) = (MAX, MIN);
    for constraints in [
        Constraints::new(0, 0..=8),
        Constraints::new(6, high..=low),
        Constraints::from_values(6, []),
        Constraints::new(6, 0..=8).sum_within(high..=low),
        Constraints::new(6, 0..=8).sum_within(low..low),
    ] {
        assert!(faces(constraints).unwrap_err().is_invalid_input());
    }
}

#[test]
fn huge_constraints_are_refused() {
    let unlimited = Limits::new().steps(u64::MAX).memory(1 << 30);
    for constraints in [
        Constraints::new(u32::MAX, 0..=8),
        Constraints::new(u32::MAX, MIN..=MAX)
            .sum(MAX)
            .max_repeats(1),
        Constraints::new(u32::MAX, MIN..=MAX).limits(unlimited),
        Constraints::from_values(6, MIN..=MAX),
        Constraints::new(6, 0..=8).fixed(repeat(0)),
        Constraints::new(6, 0..=8).limits(Limits::new().steps(0)),
        Constraints::new(6, 0..=8).limits(Limits::new().memory(0)),
    ] {
        assert!(faces(constraints).unwrap_err().is_too_large());
    }
}

#[test]
fn faces_and_sums_reach_the_ends_of_i64() {
    let all = |faces| Constraints::new(faces, MIN..=MAX);
    for (constraints, expected) in [
        (all(2), vec![7, 7]),
        (all(1).sum(MIN), vec![MIN]),
        (all(1).sum(MAX), vec![MAX]),
        (all(2).sum(MAX), vec![7, MAX - 7]),
        (all(2).sum(MIN), vec![MIN, 0]),
        (all(3).sum(MIN), vec![MIN, MIN + 1, MAX]),
        (all(2).sum_within(..MIN), vec![MIN, MIN]),
        (all(3).fixed([MIN, MAX]).max_repeats(1), vec![MIN, 7, MAX]),
        (
            all(2).fixed([MAX, MAX]).max_repeats(u32::MAX),
            vec![MAX, MAX],
        ),
        (all(2).fixed([]).sum_within(..), vec![7, 7]),
        (Constraints::new(3, MAX..=MAX), vec![MAX; 3]),
        (Constraints::new(3, MIN..=MIN), vec![MIN; 3]),
        (
            Constraints::from_values(2, [MAX, MIN, MAX]).sum(-1),
            vec![MIN, MAX],
        ),
    ] {
        assert_eq!(faces(constraints).unwrap(), expected);
    }
    assert!(
        faces(Constraints::new(3, MAX..=MAX).sum(MAX))
            .unwrap_err()
            .is_no_solution()
    );
    assert!(
        faces(Constraints::new(u32::MAX, 1..=8).sum(0))
            .unwrap_err()
            .is_no_solution()
    );
    let many = faces(Constraints::new(100_000, 0..=8).sum(350_000)).unwrap();
    assert!(
        many.into_iter()
            .eq(repeat_n(0, 50_000).chain(repeat_n(7, 50_000)))
    );
}

#[test]
fn opponents_can_be_none_extreme_or_too_many() {
    let best = |objective| {
        let best = optimize_faces(&Constraints::new(1, MIN..=MAX), &objective)?;
        Ok::<_, dice::Error>((best.die().faces()[0], best.value().to_string()))
    };
    for ties in RULES {
        let none = empty::<Die>;
        assert_eq!(
            best(Objective::win_against(none(), ties)).unwrap(),
            (MIN, "1".into())
        );
        assert_eq!(
            best(Objective::net_score_against(none(), ties)).unwrap(),
            (MIN, "0".into())
        );
        let (face, win) = match ties {
            Ties::Half => (MAX, "3/4"),
            _ => (MIN + 1, "1/2"),
        };
        assert_eq!(
            best(Objective::win_against([ends()], ties)).unwrap(),
            (face, win.into())
        );
        let net = best(Objective::net_score_against([ends()], ties));
        assert_eq!(net.unwrap(), (MAX, "1/2".into()));

        let crowd = repeat_n(d(6), u32::MAX as usize);
        assert!(
            best(Objective::win_against(crowd, ties))
                .unwrap_err()
                .is_too_large()
        );
        let endless = Objective::net_score_against(repeat(d(6)), ties);
        assert!(best(endless).unwrap_err().is_too_large());
    }
}

#[test]
fn a_callers_score_can_be_huge_but_its_range_cannot() {
    let itself = Objective::mean_of(|&face| face);
    let refusal = optimize_faces(&Constraints::new(6, MIN..=MAX), &itself).unwrap_err();
    assert!(refusal.is_too_large());
    let narrowed_by_its_sum = optimize_faces(&Constraints::new(6, 0..=MAX).sum(24), &itself);
    assert_eq!(narrowed_by_its_sum.unwrap().value(), &Fraction::from(4));

    let huge = Objective::mean_of(|&face| BigInt::from(face).pow(101));
    let best = optimize_faces(&Constraints::from_values(3, [MIN, 0, MAX]), &huge).unwrap();
    assert_eq!(best.value(), &BigInt::from(MAX).pow(101).into());
}

#[test]
fn pairs_at_the_extremes() {
    let pairs = |first, second, target| PairSearch::new(first, second).summing_to(target);
    let constant = Distribution::constant;
    assert!(pairs(0, 6, d(6)).unwrap_err().is_invalid_input());
    assert!(pairs(6, 0, d(6)).unwrap_err().is_invalid_input());
    assert!(pairs(1, 2, ends()).unwrap_err().is_no_solution());
    assert!(pairs(1, 1, constant(MAX)).unwrap_err().is_too_large());
    assert!(
        pairs(u32::MAX, u32::MAX, constant(2))
            .unwrap_err()
            .is_too_large()
    );
    assert!(
        pairs(u32::MAX, u32::MAX, d(6) + 1)
            .unwrap_err()
            .is_no_solution()
    );
    let loaded = Distribution::from_weights([(2, 2), (3, 3)]).unwrap();
    assert!(
        pairs(u32::MAX, u32::MAX, loaded)
            .unwrap_err()
            .is_too_large()
    );
    assert!(
        pairs(6, 6, d(6).sum_of(100).unwrap())
            .unwrap_err()
            .is_no_solution()
    );
    let far = pairs(1, 2, Die::from_faces([2, MAX]).unwrap().into()).unwrap();
    assert_eq!((far.len(), far[0].1.faces()), (1, &[1, MAX - 1][..]));
}

#[test]
fn circles_at_the_extremes() {
    let circle = |dice, faces| CircleSearch::new(dice, faces).strongest();
    for (dice, faces) in [(0, 6), (2, 6), (3, 0), (u32::MAX, 0)] {
        assert!(circle(dice, faces).unwrap_err().is_invalid_input());
    }
    for (dice, faces) in [(u32::MAX, 1), (3, u32::MAX), (u32::MAX, u32::MAX)] {
        assert!(circle(dice, faces).unwrap_err().is_too_large());
    }
    assert_eq!(circle(1000, 1).unwrap().value(), &0.into());
    assert_eq!(circle(1000, 2).unwrap().dice().len(), 1000);
}

#[test]
fn win_chances_at_the_extremes() {
    assert!(win_chances(empty::<Die>()).unwrap().is_empty());
    assert_eq!(win_chances([ends()]).unwrap()[0][0].to_string(), "1/4");
    assert!(win_chances(repeat(d(6))).unwrap_err().is_too_large());
}

#[test]
fn every_question_refuses_the_same_constraints() {
    let errors = |constraints: Constraints| {
        let two = SumSearch::new([constraints.clone(), constraints.clone()]);
        let worst = Objective::worst_against([d(4), d(6)], Ties::Half);
        [
            constraints.dice().err(),
            constraints.count().err(),
            optimize_die(&constraints, |_| Ok(0)).err(),
            optimize_faces(&constraints, &worst).err(),
            equilibrium(&constraints).err(),
            two.closest_to(d(6)).err(),
            two.summing_to(Distribution::constant(0)).err(),
            CircleSearch::from_constraints(3, constraints.clone())
                .strongest()
                .err(),
            CircleSearch::with_equal_sums(3, constraints)
                .strongest()
                .err(),
        ]
        .map(Option::unwrap)
    };
    assert!(
        errors(Constraints::new(0, 0..=8))
            .iter()
            .all(|error| error.is_invalid_input())
    );
    assert!(
        errors(Constraints::new(u32::MAX, 0..=8))
            .iter()
            .all(|error| error.is_too_large())
    );
    for constraints in [
        Constraints::new(3, 0..=4).sum(13),
        Constraints::from_values(3, [0, 1, 10]).sum(13),
    ] {
        for error in errors(constraints) {
            assert!(
                error.is_no_solution() && error.to_string().contains("a sum of 13"),
                "{error}"
            );
        }
    }
}

#[test]
fn whole_dice_at_the_extremes() {
    let all = Constraints::new(2, MIN..=MAX);
    assert_eq!(
        all.dice().unwrap().nth(5).unwrap().unwrap().faces(),
        [MIN, MIN + 5]
    );
    assert_eq!(
        all.clone()
            .sum(MAX)
            .dice()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .faces(),
        [0, MAX]
    );
    assert_eq!(
        Constraints::new(2, MAX - 1..=MAX).dice().unwrap().count(),
        3
    );
    let hurried = all.clone().limits(Limits::new().steps(1_000_000));
    assert!(hurried.sum(0).count().unwrap_err().is_too_large());
    assert!(optimize_die(&all, |_| Ok(0)).unwrap_err().is_too_large());
    let failing = optimize_die(&Constraints::new(1, 0..=1), |_| {
        Err::<i64, _>(dice::Error::other("no"))
    });
    assert!(failing.unwrap_err().is_other());

    let nobody = Objective::worst_against(empty::<Die>(), Ties::Lose);
    assert!(
        optimize_faces(&all, &nobody)
            .unwrap_err()
            .is_invalid_input()
    );
    let worst = Objective::worst_against([ends(), d(6)], Ties::Half);
    assert_eq!(
        optimize_faces(&all, &worst).unwrap().value().to_string(),
        "3/4"
    );
}

#[test]
fn sets_at_the_extremes() {
    let far = |faces| Constraints::from_values(faces, [MIN, 0, MAX]);
    assert!(
        SumSearch::new([])
            .closest_to(d(6))
            .unwrap_err()
            .is_invalid_input()
    );
    assert!(
        SumSearch::new(repeat(far(1)))
            .summing_to(d(6))
            .unwrap_err()
            .is_too_large()
    );
    assert!(
        SumSearch::new(vec![far(2); 64])
            .closest_to(d(6))
            .unwrap_err()
            .is_too_large()
    );
    let search = SumSearch::new([far(2), far(1)]);
    let sets = search.summing_to(ends()).unwrap();
    assert_eq!((sets.len(), sets[0][0].faces()), (1, &[MIN, MAX][..]));
    assert_eq!(search.closest_to(ends()).unwrap().dice(), sets[0]);
    assert_eq!(search.closest_to(d(6)).unwrap().distance(), &1.into());
    let hurried = search.limits(Limits::new().steps(100));
    assert!(hurried.closest_to(ends()).unwrap_err().is_too_large());

    let circle = CircleSearch::from_constraints(3, far(3))
        .strongest()
        .unwrap();
    assert_eq!(circle.dice().len(), 3);
    assert!(
        CircleSearch::from_constraints(2, far(3))
            .strongest()
            .unwrap_err()
            .is_invalid_input()
    );
    assert!(
        CircleSearch::with_equal_sums(u32::MAX, far(3))
            .strongest()
            .unwrap_err()
            .is_too_large()
    );
}
