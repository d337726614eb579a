//! Dice and distributions at the ends of their arguments' ranges: a right answer or a quick error.

mod common;

use common::{assert_laws, fraction};
use dice::{BigInt, Die, Distribution, Fraction, Hand, Rank, Result, Steps, d};

const MIN: i64 = i64::MIN;
const MAX: i64 = i64::MAX;

fn die(faces: &[i64]) -> Distribution {
    Die::from_faces(faces.iter().copied()).unwrap().into()
}

fn edge_dice() -> Vec<Distribution> {
    let faces: [&[i64]; 9] = [
        &[0],
        &[-1],
        &[MIN],
        &[MAX],
        &[MIN, MAX],
        &[MIN, 0, 0, MAX],
        &[-1, 1],
        &[0, 1],
        &[MIN, -1],
    ];
    faces.map(die).into()
}

/// `ours` must be `exact`, or an overflow when `exact` has an outcome past `i64`.
#[track_caller]
fn check(ours: Result<Distribution>, exact: Result<Distribution<i128>>) {
    let exact = exact.unwrap();
    if exact
        .outcomes()
        .all(|&outcome| i64::try_from(outcome).is_ok())
    {
        assert_eq!(ours.unwrap(), exact.map(|&outcome| outcome as i64));
    } else {
        assert!(ours.unwrap_err().is_overflow());
    }
}

#[test]
fn arithmetic_overflows_only_when_an_outcome_does() {
    for a in edge_dice() {
        check(a.checked_neg(), Ok(a.map(|&x| -i128::from(x))));
        for b in edge_dice() {
            let wide =
                |rule: fn(i128, i128) -> i128| a.zip_with(&b, |&x, &y| rule(x.into(), y.into()));
            check(a.checked_add(&b), wide(|x, y| x + y));
            check(a.checked_sub(&b), wide(|x, y| x - y));
            check(a.checked_mul(&b), wide(|x, y| x * y));
            check(a.max(&b), wide(i128::max));
            check(a.min(&b), wide(i128::min));
            if b.probability(&0) == 0.into() {
                check(
                    a.div_floor(&b),
                    wide(|x, y| (x * y.signum()).div_euclid(y.abs())),
                );
            }
            let twice = a.total_of(2, 0, |sum, &x| sum + i128::from(x)).unwrap();
            check(
                Distribution::sum_all([(&a, 2), (&b, 1)]),
                twice.zip_with(&b, |x, &y| x + i128::from(y)),
            );
        }
    }
}

#[test]
fn explosions_overflow_only_when_an_outcome_does() {
    for roll in edge_dice() {
        for &trigger in roll.outcomes() {
            let again = |&(sum, is_live): &(i128, bool), &face: &i64| match is_live {
                true => (sum + i128::from(face), face == trigger),
                false => (sum, false),
            };
            let exact = roll
                .total_of(3, (0, true), again)
                .map(|states| states.map(|state| state.0));
            check(roll.explode(2, |&face| face == trigger), exact);
        }
    }
}

#[test]
fn statistics_span_the_whole_range() {
    edge_dice().iter().for_each(assert_laws);
    let ends = die(&[MIN, MAX]);
    assert_eq!(ends.mean(), fraction("-1/2"));
    assert_eq!(
        ends.variance(),
        Fraction::new(BigInt::from(u64::MAX).pow(2), 4).unwrap()
    );
    assert_eq!(ends.standard_deviation(), 2f64.powi(63));
    assert_eq!(
        (
            ends.quantile(0).unwrap(),
            ends.median(),
            ends.quantile(1).unwrap()
        ),
        (&MIN, &MIN, &MAX)
    );
    assert_eq!(
        (ends.at_least(&MIN), ends.at_most(&MAX)),
        (1.into(), 1.into())
    );
    assert_eq!(Hand::from([MIN, MAX, MAX]).rank(), Rank::Pair);
    assert_eq!(Fraction::new(MIN, -1).unwrap(), (1u64 << 63).into());
}

#[test]
fn nothing_has_its_natural_meaning() {
    let zero = Distribution::constant(0);
    assert_eq!(die(&[MIN, MAX]).sum_of(0).unwrap(), zero);
    assert_eq!(
        Distribution::sum_all(Vec::<(Die, u32)>::new()).unwrap(),
        zero
    );
    assert_eq!(d(6).sum_of_rolled(&zero).unwrap(), zero);
    assert_eq!(d(6).total_of(0, 0, |a, b| a + b).unwrap(), zero);
    assert_eq!(d(6).reroll(0, |&face| face == 1).unwrap(), d(6));
    assert_eq!(d(6).explode(0, |_| true).unwrap(), d(6));
    assert!(Die::<i64>::from_faces([]).unwrap_err().is_invalid_input());
}

#[test]
fn huge_counts_with_small_answers_are_answered() {
    let most = i64::from(u32::MAX);
    assert_eq!(d(1).sum_of(u32::MAX).unwrap(), die(&[most]));
    assert_eq!(d(1).sum_of_rolled(&die(&[MAX])).unwrap(), die(&[MAX]));
    assert_eq!(d(1).explode(u32::MAX, |_| true).unwrap(), die(&[most + 1]));
    assert_eq!(d(6).explode(u32::MAX, |_| false).unwrap(), d(6));
    assert_eq!(d(6).reroll(u32::MAX, |_| true).unwrap(), d(6));
    assert_eq!(d(6).reroll(u32::MAX, |_| false).unwrap(), d(6));
    assert_eq!(d(6).cutoff_chance(u32::MAX, |_| true).unwrap(), 1.into());
    assert_eq!(d(6).cutoff_chance(u32::MAX, |_| false).unwrap(), 0.into());
}

#[test]
fn huge_work_is_refused() {
    let is_six = |face: &i64| *face == 6;
    let refusals = [
        Die::standard(u32::MAX).map(drop),
        Die::from_faces(0..MAX).map(drop),
        Distribution::from_weights((0..MAX).map(|face| (face, 1))).map(drop),
        Distribution::mixture(std::iter::repeat((d(6), 1))).map(drop),
        Distribution::sum_all(std::iter::repeat((d(6), 1))).map(drop),
        d(2).sum_of(u32::MAX).map(drop),
        die(&[0, 1, 1]).sum_of(u32::MAX).map(drop),
        die(&[0, 1, 1 << 40]).sum_of(20_000).map(drop),
        d(6).sum_of_rolled(&die(&[0, MAX])).map(drop),
        d(6).sum_of_rolled(&d(100_000)).map(drop),
        d(6).reroll(u32::MAX, is_six).map(drop),
        d(6).explode(u32::MAX, is_six).map(drop),
        d(6).explode(u32::MAX, |_| true).map(drop),
        (d(2) - 1).explode(u32::MAX, |&face| face == 0).map(drop),
        d(6).cutoff_chance(u32::MAX, is_six).map(drop),
        d(1_000_000).zip_with(&d(1_000_000), |_, _| 0).map(drop),
    ];
    for (index, refusal) in refusals.into_iter().enumerate() {
        assert!(refusal.unwrap_err().is_too_large(), "case {index}");
    }
}

#[test]
fn any_horizon_is_counted_or_refused() -> Result<()> {
    let steps = |horizon, goal| {
        let step = |&total: &i64| Ok(d(2) + total);
        die(&[0]).count_steps(horizon, |&total| total >= goal, step)
    };
    assert_eq!(steps(0, 0)?, Distribution::constant(Steps::Exactly(0)));
    assert_eq!(steps(0, 1)?, Distribution::constant(Steps::MoreThan(0)));
    assert_eq!(
        steps(u32::MAX, 2)?,
        d(2).map(|&it| Steps::Exactly(it as u32))
    );
    assert!(steps(u32::MAX, MAX).unwrap_err().is_too_large());
    Ok(())
}

#[test]
fn chances_past_the_range_of_floats_round_to_its_ends() -> Result<()> {
    let rare =
        |bits: u32| Distribution::from_weights([(MIN, 1.into()), (MAX, BigInt::from(1) << bits)]);
    assert!(rare(1074)?.iter_f64().eq([(&MIN, 5e-324), (&MAX, 1.0)]));
    assert!(rare(100_000)?.iter_f64().eq([(&MIN, 0.0), (&MAX, 1.0)]));
    assert!(rare(100_000)?.to_string().contains(&MIN.to_string()));
    assert!(die(&[0]).iter_f64().eq([(&0, 1.0)]));
    let (lows, highs) = die(&[MIN, MAX]).map(|&it| (it, !it)).marginals();
    assert_eq!([lows, highs], [die(&[MIN, MAX]), die(&[MIN, MAX])]);
    Ok(())
}

#[test]
fn endless_totals_are_refused() {
    let error = d(6)
        .total_of(u32::MAX, 0, |sum, face| sum + face)
        .unwrap_err();
    assert!(error.is_too_large());
}

#[test]
#[should_panic = "at least one side"]
fn a_literal_die_of_no_sides_panics() {
    let _ = d(0);
}

#[test]
#[should_panic = "memory ceiling"]
fn a_literal_die_past_the_ceiling_panics() {
    let _ = d(u32::MAX);
}

#[test]
#[should_panic = "overflows an i64"]
fn an_operator_that_overflows_panics() {
    let _ = d(2) * MAX;
}
