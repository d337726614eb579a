//! States that evolve by rolls.

mod common;
#[path = "../benches/workloads/chains.rs"]
mod workloads;

use std::collections::BTreeMap;

use common::{Mechanic, fraction, json, seeded};
use dice::{Distribution, Error, Fraction, Limits, Steps, d};
use proptest::prelude::*;

#[test]
fn craps_pass_line() {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
    enum Bet {
        ComeOut,
        Point(i64),
        Over(&'static str),
    }
    let roll = d(6) + d(6);
    let game = Distribution::constant(Bet::ComeOut)
        .repeat_until(
            |bet| matches!(bet, Bet::Over(_)),
            |bet| {
                Ok(roll.map(|&sum| match (bet, sum) {
                    (Bet::ComeOut, 7 | 11) => Bet::Over("win"),
                    (Bet::ComeOut, 2 | 3 | 12) => Bet::Over("lose"),
                    (Bet::ComeOut, _) => Bet::Point(sum),
                    (Bet::Point(point), _) if sum == *point => Bet::Over("win"),
                    (_, 7) => Bet::Over("lose"),
                    _ => bet.clone(),
                }))
            },
        )
        .unwrap();

    let reference = Mechanic::named("craps_pass_line");
    let result = game.distribution().map(|bet| {
        if *bet == Bet::Over("win") {
            "win"
        } else {
            "lose"
        }
    });
    reference.assert_distribution("result", &result);
    reference.assert_value("mean_rolls", game.expected_steps());
}

#[test]
fn all_six_faces() {
    let none_seen = Distribution::constant(0);
    let roll = |&seen: &i64| Ok(d(6).map(|&face| seen + i64::from(face > seen)));

    let reference = Mechanic::named("all_six_faces");
    let game = none_seen.repeat_until(|&seen| seen == 6, roll).unwrap();
    reference.assert_value("mean", game.expected_steps());
    for rolls in [6, 12, 13, 20] {
        let seen = none_seen.repeat(rolls, roll).unwrap();
        reference.assert_value(&format!("done_within_{rolls}"), &seen.probability(&6));
    }
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(work);
    thread.unwrap().join().unwrap();
}

#[test]
fn a_long_chain_fits_a_small_stack() {
    on_a_small_stack(|| {
        let walk = Distribution::constant(0)
            .repeat_until(
                |&at| at == 100_000,
                |&at| Ok(d(2).map(|toss| at + toss - 1)),
            )
            .unwrap();
        assert_eq!(walk.expected_steps(), &200_000.into());
    });
}

#[test]
fn a_long_cycle_fits_a_small_stack() {
    // A fair gambler with k of n coins wins with chance k/n, in k(n - k) bets.
    on_a_small_stack(|| {
        let ruin = Distribution::constant(7)
            .repeat_until(
                |&coins| coins % 20_000 == 0,
                |&coins| Ok(d(2).map(|toss| coins + 2 * toss - 3)),
            )
            .unwrap();
        assert_eq!(
            ruin.distribution().probability(&20_000),
            fraction("7/20000")
        );
        assert_eq!(ruin.expected_steps(), &(7 * 19_993).into());
    });
}

#[test]
fn wide_flows_meet_exactly() {
    // Wald's identity: the mean distance is the mean step times the mean number of steps.
    let stride = |at: i64| if at % 3 == 0 { d(6) } else { d(2) + d(3) };
    let walk = Distribution::constant(0)
        .repeat_until(|&at| at >= 400, |&at| Ok(stride(at) + at))
        .unwrap();
    assert_eq!(
        walk.distribution().mean(),
        walk.expected_steps() * fraction("7/2")
    );
}

#[test]
fn a_chain_that_may_never_stop_is_an_error() {
    let start = Distribution::constant(0);
    let stuck = start.repeat_until(
        |&at| at == 1,
        |&at| Ok(if at == 0 { d(2) } else { d(1) + 1 }),
    );
    let error = stuck.unwrap_err();
    assert!(error.is_no_solution());
    assert_eq!(
        error.to_string(),
        "the chain may never stop: it can reach a state that leads only to itself"
    );
    let circling = start.repeat_until(|_| false, |_| Ok(d(3))).unwrap_err();
    assert!(
        circling
            .to_string()
            .ends_with("3 states that lead only to each other")
    );
}

#[test]
fn a_chain_with_endless_states_is_refused() {
    // Large states reach the ceiling sooner.
    let endless = Distribution::constant((0, [0u8; 20_000])).repeat_until(
        |_| false,
        |&(count, load)| Ok(Distribution::constant((count + 1, load))),
    );
    let error = endless.map(drop).unwrap_err();
    assert!(
        error.is_too_large() && error.to_string().contains("may never stop"),
        "{error}"
    );
}

#[test]
fn an_error_from_a_step_comes_back() {
    let fails = |_: &i64| Err(Error::other("no such table"));
    assert_eq!(
        d(2).repeat(1, fails).unwrap_err().to_string(),
        "no such table"
    );
    assert!(d(2).repeat_until(|_| false, fails).unwrap_err().is_other());
    assert_eq!(d(2).repeat(0, fails).unwrap(), d(2));
    assert_eq!(
        d(2).repeat_until(|_| true, fails).unwrap().expected_steps(),
        &0.into()
    );
}

#[test]
fn endless_rounds_settle_or_are_refused() {
    let countdown = d(6).repeat(u32::MAX, |&left| Ok((left - d(2)).map(|&left| left.max(0))));
    assert_eq!(countdown.unwrap(), Distribution::constant(0));
    assert_eq!(d(2).repeat(u32::MAX, |_| Ok(d(6))).unwrap(), d(6));
    let drifting = d(2).repeat(u32::MAX, |&at| Ok(d(3).map(|&roll| roll.min(at + 1) % 3)));
    assert!(drifting.unwrap_err().is_too_large());
}

/// For each of the first states, its moves. Later states stop.
fn chains() -> impl Strategy<Value = Vec<Distribution<usize>>> {
    (1..8usize).prop_flat_map(|len| {
        let moves = prop::collection::vec((0..len + 2, 1..7u32), 1..5);
        prop::collection::vec(
            moves.prop_map(|pairs| Distribution::from_weights(pairs).unwrap()),
            len,
        )
    })
}

/// The expected visits to each moving state, from state 0, by Gauss-Jordan elimination.
fn plain_visits(chain: &[Distribution<usize>]) -> Option<Vec<Fraction>> {
    let len = chain.len();
    let mut reached = vec![0];
    for index in 0..len {
        let Some(&state) = reached.get(index) else {
            break;
        };
        for &target in chain[state].outcomes() {
            if target < len && !reached.contains(&target) {
                reached.push(target);
            }
        }
    }
    let entry = |to: usize, from: usize| match from {
        _ if from == len => Fraction::from(to == 0),
        _ if reached.contains(&from) => Fraction::from(to == from) - chain[from].probability(&to),
        _ => Fraction::from(to == from),
    };
    let mut rows: Vec<Vec<_>> = (0..len)
        .map(|to| (0..=len).map(|from| entry(to, from)).collect())
        .collect();
    for column in 0..len {
        let found = (column..len).find(|&row| rows[row][column] != 0.into())?;
        rows.swap(column, found);
        let pivot: Vec<_> = rows[column]
            .iter()
            .map(|value| value / &rows[column][column])
            .collect();
        for row in &mut rows {
            *row = row
                .iter()
                .zip(&pivot)
                .map(|(value, p)| value - p * &row[column])
                .collect();
        }
        rows[column] = pivot;
    }
    Some(rows.iter().map(|row| row[len].clone()).collect())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn stopping_equals_a_plain_linear_solve(chain in chains()) {
        let len = chain.len();
        let ours = Distribution::constant(0).repeat_until(|&at| at >= len, |&at| Ok(chain[at].clone()));
        let Some(visits) = plain_visits(&chain) else {
            prop_assert!(ours.unwrap_err().is_no_solution());
            return Ok(());
        };
        let ours = ours.unwrap();
        prop_assert_eq!(ours.expected_steps(), &visits.iter().sum());
        for end in len..len + 2 {
            let arrivals = visits.iter().zip(&chain).map(|(visits, moves)| visits * moves.probability(&end));
            prop_assert_eq!(ours.distribution().probability(&end), arrivals.sum());
        }
    }

    #[test]
    fn counted_steps_equal_a_counter_in_the_state(chain in chains(), horizon in 0..9u32) {
        let (start, stops) = (&chain[0], |&at: &usize| at >= chain.len());
        let mut counted = start.map(|&at| (at, 0));
        for _ in 0..horizon {
            counted = counted.and_then(|&(at, steps)| Ok(match chain.get(at) {
                Some(moves) => moves.map(|&next| (next, steps + 1)),
                None => Distribution::constant((at, steps)),
            })).unwrap();
        }
        let expected = counted.map(|(at, steps)| if stops(at) { Steps::Exactly(*steps) } else { Steps::MoreThan(horizon) });
        prop_assert_eq!(start.count_steps(horizon, stops, |&at| Ok(chain[at].clone())).unwrap(), expected);
    }

    #[test]
    fn rounds_equal_plain_multiplication(chain in chains(), rounds in 0..30u32) {
        let step = |&at: &usize| chain.get(at).cloned().unwrap_or(Distribution::constant(at));
        let mut chances: BTreeMap<_, _> = chain[0].iter().map(|(&at, chance)| (at, chance)).collect();
        for _ in 0..rounds {
            for (at, chance) in std::mem::take(&mut chances) {
                for (&next, share) in &step(&at) {
                    *chances.entry(next).or_default() += share * &chance;
                }
            }
        }
        let ours = chain[0].repeat(rounds, |at| Ok(step(at))).unwrap();
        prop_assert_eq!(ours, Distribution::from_weights(chances).unwrap());
    }
}

#[test]
fn flows_with_unrelated_denominators_meet_exactly() {
    // Wald's identity again, with strides of the same mean whose totals share no factor.
    let strides = [d(5), d(3) + 1, d(7).map(|&face| face - 1), d(2) * 2];
    let step = |&at: &i64| Ok(&strides[at as usize % strides.len()] + at);
    let walk = Distribution::constant(0)
        .repeat_until(|&at| at >= 600, step)
        .unwrap();
    assert_eq!(walk.distribution().mean(), walk.expected_steps() * 3);
}

#[test]
fn usage_die() {
    let rules = json("rules.json");
    let mut rules = rules.as_array().unwrap().iter();
    let answers = &rules.find(|rule| rule["name"] == "Usage die").unwrap()["answers"];
    let (mean, uses) = workloads::usage_die();
    assert_eq!(answers["mean rolls"], mean.to_string());
    assert_eq!(
        answers["P(rolls<=20)"],
        uses.at_most(&Steps::Exactly(20)).to_string()
    );
    let ends = format!("{:>2}, {}", uses.lowest(), uses.highest());
    assert_eq!(ends, " 6, more than 20");
}

#[test]
fn the_horizon_may_be_none_or_vast() {
    let (start, is_out) = (Distribution::constant(2), |&left: &i64| left <= 0);
    let at_once = start.count_steps(0, is_out, |_| Err(Error::other("not to be called")));
    assert_eq!(at_once.unwrap(), Distribution::constant(Steps::MoreThan(0)));
    let countdown = start.count_steps(u32::MAX, is_out, |&left| Ok(left - d(2)));
    assert_eq!(
        countdown.unwrap(),
        d(2).map(|&steps| Steps::Exactly(steps as u32))
    );
    let endless = || start.count_steps(u32::MAX, is_out, |_| Ok(d(6) - 1));
    assert!(
        Limits::new()
            .steps(10_000_000)
            .run(endless)
            .unwrap_err()
            .is_too_large()
    );
}

#[test]
fn a_biased_gambler_is_ruined_as_the_formula_says() {
    // Red wins 18 times in 38. With r = 10/9, k coins reach n with chance (r^k - 1) / (r^n - 1).
    let bet = d(38).map(|&pocket| if pocket <= 18 { 1 } else { -1 });
    let ruin = Distribution::constant(100)
        .repeat_until(|&coins| coins % 300 == 0, |coins| Ok(&bet + coins))
        .unwrap();
    let less_one = |power| {
        (0..power)
            .map(|_| fraction("10/9"))
            .fold(Fraction::from(1), |a, b| a * b)
            - 1
    };
    assert_eq!(
        ruin.distribution().probability(&300),
        less_one(100) / less_one(300)
    );
    assert_eq!(ruin.distribution().mean(), 100 - ruin.expected_steps() / 19);
}

#[test]
fn long_flows_pass_through_many_cycles() {
    // Wald's identity, for a walk that can go back only within each block of `block` squares.
    for (block, end) in [(2, 400), (7, 300), (60, 240)] {
        let step = |&at: &i64| Ok(if at % block == 0 { d(3) - 1 } else { d(5) - 2 } + at);
        let walk = Distribution::constant(0)
            .repeat_until(|&at| at >= end, step)
            .unwrap();
        assert_eq!(&walk.distribution().mean(), walk.expected_steps());
    }
}

#[test]
fn the_benchmarked_chains_have_their_known_answers() {
    let duel = workloads::duel(9);
    assert_eq!(
        &duel.distribution().map(|&(a, b)| (b, a)),
        duel.distribution()
    );
    assert_eq!(workloads::gamblers_ruin(40).expected_steps(), &400.into());
    // No jump lies before the end, so this is the mean number of d6 that reach 5.
    assert_eq!(
        workloads::snakes_and_ladders(5).expected_steps(),
        &fraction("2401/1296")
    );
    let held = workloads::risk_battle(1)
        .distribution()
        .probability(&(0, 1));
    assert_eq!(held, fraction("7/12"));
}
