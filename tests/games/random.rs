//! Random small games, against trying every pair of stationary strategies.

use dice::game::{Ending, Player, Solution, solve};
use dice::{BigInt, Fraction};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{Bounds, Move, Profile, State, Table, Total, Trials};

/// Numbers with many ties, mostly `usual`.
fn numbers(usual: i64, others: &'static [i64]) -> BoxedStrategy<Fraction> {
    let whole = prop_oneof![2 => Just(usual), 1 => prop::sample::select(others)];
    whole.prop_map(Fraction::from).boxed()
}

/// Numbers that floats cannot tell apart, or cannot hold.
fn awkward_numbers() -> BoxedStrategy<Fraction> {
    let tiny = |bits: u32| Fraction::new(1, BigInt::from(1) << bits).unwrap();
    let third = Fraction::new(1, 3).unwrap();
    let numbers = vec![
        &third + tiny(80),
        &third - tiny(90),
        third,
        tiny(1100),
        -tiny(70),
        1 / tiny(1100),
    ];
    prop::sample::select(numbers).boxed()
}

/// A game of a few states that play, and then `ends` that end.
fn tables(
    playing: std::ops::RangeInclusive<usize>,
    ends: usize,
    gains: BoxedStrategy<Fraction>,
    payoffs: BoxedStrategy<Fraction>,
) -> impl Strategy<Value = Table> {
    playing.prop_flat_map(move |playing| {
        let target = || 0..playing + ends;
        let targets = prop_oneof![
            2 => (0..playing).prop_map(|to| vec![to]),
            2 => prop::collection::vec(target(), 1..=3),
            // Several moves that are this slow to leave defeat iteration in floats.
            1 => (0..playing, target()).prop_map(|(stay, go)| [vec![stay; 40], vec![go]].concat()),
        ];
        let action = (gains.clone(), targets).prop_map(|(gain, targets)| Move { gain, targets });
        let players = [Player::Maximizer, Player::Minimizer];
        let player = prop::option::weighted(0.8, prop::sample::select(players.to_vec()));
        let count = prop_oneof![4 => Just(2), 1 => Just(3)];
        let state = (player, prop::collection::vec(action, 3), count).prop_map(
            |(player, mut moves, count)| {
                moves.truncate(if player.is_some() { count } else { 1 });
                State { player, moves }
            },
        );
        let end = payoffs.clone().prop_map(|gain| State {
            player: None,
            moves: vec![Move {
                gain,
                targets: Vec::new(),
            }],
        });
        let states = (
            prop::collection::vec(state, playing),
            prop::collection::vec(end, ends),
        );
        states.prop_map(|(playing, ends)| Table([playing, ends].concat()))
    })
}

fn finite(bounds: &Bounds) -> Option<Fraction> {
    match bounds {
        [Total::Finite(lower), Total::Finite(upper)] if lower == upper => Some(lower.clone()),
        _ => None,
    }
}

fn check(table: &Table) {
    let solved = solve(0, |&state| table.node(state));
    if let Err(error) = &solved
        && error.to_string().contains("gains of both signs")
    {
        return assert!(table.has_mixed_component());
    }
    let trials = Trials::new(table);
    let bounds: Vec<_> = (0..table.0.len())
        .map(|state| trials.value(state))
        .collect();
    let values: Vec<_> = bounds.iter().map(finite).collect();
    let Some(value) = &values[0] else {
        let error = solved.unwrap_err();
        assert_eq!(
            error.to_string().contains("undefined"),
            bounds[0][0] != bounds[0][1]
        );
        return assert!(error.is_no_solution());
    };
    let game = solved.unwrap();
    assert_eq!(game.value(), value);

    let is_reached = table.reach(|_, _| true).swap_remove(0);
    for (state, value) in values.iter().enumerate() {
        match game.value_at(&state) {
            Ok(ours) => assert_eq!(Some(&ours), value.as_ref(), "state {state}"),
            Err(error) if is_reached[state] => assert!(value.is_none() && error.is_no_solution()),
            Err(error) => assert!(error.to_string().contains("unreachable")),
        }
    }
    let best = |state| game.best_move(&state).map_or(0, |&place| place);
    let profile: Vec<_> = (0..table.0.len()).map(best).collect();
    check_endings(table, &game, &profile);
    let reached = || (0..table.0.len()).filter(|&state| is_reached[state]);
    // Where a state has no value it has no best move, and the player may make any.
    let is_optimal = |player, profile: &[usize]| {
        let is_free = |it: usize| values[it].is_none() && table.0[it].player == Some(player);
        let agrees =
            |other: &&Profile| (0..other.len()).all(|it| is_free(it) || other[it] == profile[it]);
        trials.profiles().filter(agrees).any(|profile| {
            let mut defined = reached().filter(|&state| values[state].is_some());
            defined.all(|state| *trials.assured(player, profile, state) == bounds[state][0])
        })
    };
    for state in reached().filter(|&it| values[it].is_none() && table.0[it].player.is_some()) {
        assert!(game.best_move(&state).unwrap_err().is_no_solution());
    }
    for state in reached().filter(|&state| values[state].is_some()) {
        let Some(player) = table.0[state].player else {
            assert!(game.best_move(&state).unwrap_err().is_invalid_input());
            continue;
        };
        check_ranking(table, &game, state, &values);
        assert!(is_optimal(player, &profile), "{player:?} loses value");
        for earlier in 0..profile[state] {
            let mut other = profile.clone();
            other[state] = earlier;
            assert!(
                !is_optimal(player, &other),
                "state {state} could make move {earlier}"
            );
        }
    }
    // The moves earn the value, whatever is played where there is none.
    assert_eq!(table.totals(&profile)[0], bounds[0]);
}

fn check_ranking(
    table: &Table,
    game: &Solution<usize, usize>,
    state: usize,
    values: &[Option<Fraction>],
) {
    let State { player, moves } = &table.0[state];
    let ranked = game.ranked_moves(&state).unwrap();
    assert_eq!(ranked.len(), moves.len());
    assert_eq!(ranked[0].label(), game.best_move(&state).unwrap());
    assert_eq!(ranked[0].loss(), Some(&0.into()));
    assert!(ranked.iter().filter_map(|it| it.loss()).is_sorted());
    let sign = if *player == Some(Player::Maximizer) {
        1
    } else {
        -1
    };
    for entry in ranked {
        let Move { gain, targets } = &moves[*entry.label()];
        let sum: Option<Fraction> = targets.iter().map(|&to| values[to].as_ref()).sum();
        let value = sum.map(|sum| sum / targets.len() + gain);
        assert_eq!(entry.value(), value.as_ref());
        let loss = value.map(|value| (values[state].as_ref().unwrap() - value) * sign);
        assert_eq!(entry.loss(), loss.as_ref());
    }
}

fn check_endings(table: &Table, game: &Solution<usize, usize>, profile: &[usize]) {
    let endings = game.endings().unwrap();
    let reach = table.reach(|state, place| profile[state] == place);
    let ends = (0..table.0.len()).filter(|&state| table.0[state].moves[0].targets.is_empty());
    let mut endless = Fraction::from(1);
    for end in ends {
        let chances = table.expected(profile, |it| !reach[it][end], |it| (it == end).into());
        assert_eq!(endings.probability(&Ending::At(end)), chances[0]);
        endless -= &chances[0];
    }
    assert_eq!(endings.probability(&Ending::Endless), endless);
}

/// Games in which nearly all moves are equal, and few lead to the one end.
fn mazes() -> impl Strategy<Value = Table> {
    let action = prop_oneof![3 => Just(1), 1 => Just(2)]
        .prop_flat_map(|count| prop::collection::vec(0..6usize, count))
        .prop_map(|targets| Move {
            gain: 0.into(),
            targets,
        });
    let state = (prop::bool::weighted(0.8), prop::collection::vec(action, 2));
    (prop::collection::vec(state, 5), any::<bool>()).prop_map(|(states, is_gain)| {
        let playing = states.into_iter().map(|(is_keen, moves)| State {
            player: Some(if is_keen == is_gain {
                Player::Maximizer
            } else {
                Player::Minimizer
            }),
            moves,
        });
        let payoff = Move {
            gain: if is_gain { 1 } else { -1 }.into(),
            targets: Vec::new(),
        };
        Table(
            playing
                .chain([State {
                    player: None,
                    moves: vec![payoff],
                }])
                .collect(),
        )
    })
}

fn no_gains() -> BoxedStrategy<Fraction> {
    numbers(0, &[0])
}

/// Gains of one sign that floats round to nothing, so that a first guess may pay for ever.
fn unseen_gains(sign: i64) -> BoxedStrategy<Fraction> {
    let tiny = Fraction::new(sign, BigInt::from(1) << 1100).unwrap();
    numbers(0, &[1, 2]).prop_map(move |it| it * &tiny).boxed()
}

fn payoffs() -> BoxedStrategy<Fraction> {
    numbers(1, &[-2, -1, -1, 0, 3])
}

/// Play is so slow to leave that a few sweeps in floats make paying 1 for ever look the cheaper.
#[test]
fn a_first_guess_that_pays_for_ever_is_mended() {
    for (player, sign) in [(Player::Minimizer, 1), (Player::Maximizer, -1)] {
        let action = |gain: i64, targets| Move {
            gain: (sign * gain).into(),
            targets,
        };
        let slowly = |go| [vec![1; 40], vec![go]].concat();
        let states = [
            (Some(player), vec![action(0, slowly(2)), action(1, vec![0])]),
            (None, vec![action(2, slowly(0))]),
            (None, vec![action(1, Vec::new())]),
        ];
        check(&Table(
            states.map(|(player, moves)| State { player, moves }).into(),
        ));
    }
}

/// Floats round the gain to nothing, so paying it for ever looks cheaper than the way out.
#[test]
fn a_first_guess_that_pays_too_little_for_floats_is_mended() {
    let action = |gain: Fraction, to: usize| Move {
        gain,
        targets: vec![to],
    };
    let tiny = Fraction::new(1, BigInt::from(1) << 1100).unwrap();
    let slowly = Move {
        gain: 0.into(),
        targets: [vec![0; 40], vec![1]].concat(),
    };
    let end = Move {
        gain: 1.into(),
        targets: Vec::new(),
    };
    let states = [
        (Some(Player::Maximizer), vec![slowly, action(0.into(), 2)]),
        (
            Some(Player::Minimizer),
            vec![action(tiny, 1), action(0.into(), 0)],
        ),
        (None, vec![end]),
    ];
    check(&Table(
        states.map(|(player, moves)| State { player, moves }).into(),
    ));
}

/// The gain may come round again, but only the loss can be repeated for ever.
#[test]
fn a_gain_that_cannot_go_on_may_stand_beside_a_loss_that_can() {
    let action = |gain: i64, targets: &[usize]| Move {
        gain: gain.into(),
        targets: targets.to_vec(),
    };
    let states = [
        (None, vec![action(1, &[0, 1])]),
        (
            Some(Player::Maximizer),
            vec![action(-1, &[1]), action(0, &[0, 2])],
        ),
        (None, vec![action(0, &[])]),
    ];
    let table = Table(states.map(|(player, moves)| State { player, moves }).into());
    // a = 1 + (a + b) / 2, and b = a / 2.
    assert_eq!(
        *solve(0, |&state| table.node(state)).unwrap().value(),
        4.into()
    );
    check(&table);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn games_that_stall(table in tables(1..=4, 2, no_gains(), payoffs())) {
        check(&table);
    }

    #[test]
    fn games_full_of_ties(table in mazes()) {
        check(&table);
    }

    #[test]
    fn games_with_gains(table in tables(1..=4, 2, numbers(0, &[0, 1, 2]), payoffs())) {
        check(&table);
    }

    #[test]
    fn games_with_losses(table in tables(1..=4, 2, numbers(0, &[0, -1, -2]), payoffs())) {
        check(&table);
    }

    #[test]
    fn games_with_gains_and_losses(table in tables(1..=4, 2, numbers(0, &[-1, 0, 1]), payoffs())) {
        check(&table);
    }

    /// Its ends are replaced by endless gains, endless losses and a payoff.
    #[test]
    fn games_beside_unbounded_states(mut table in tables(1..=3, 3, numbers(0, &[0, 0, 0, 1]), payoffs())) {
        let len = table.0.len();
        for (state, gain) in [(len - 1, 1), (len - 2, -1)] {
            table.0[state].moves = vec![Move { gain: gain.into(), targets: vec![state] }];
        }
        check(&table);
    }

    #[test]
    fn games_that_floats_cannot_judge(table in tables(1..=3, 3, no_gains(), awkward_numbers())) {
        check(&table);
    }

    #[test]
    fn games_with_gains_that_floats_cannot_see(
        table in prop_oneof![Just(1), Just(-1)]
            .prop_flat_map(|sign| tables(1..=3, 1, unseen_gains(sign), payoffs())),
    ) {
        check(&table);
    }
}
