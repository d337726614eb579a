//! What can be asked of a game, and games whose answers are known by reasoning.

use dice::game::{Ending, Node, Player, Solution, solve, solve_chance, solve_with_strategy};
use dice::{BigInt, Distribution, Error, Fraction, d};

use crate::common::fraction;
use crate::games::pig::{Duel, Move, duel_rules};
use crate::plain::{self, State, Table};

fn to<S: Ord + Clone>(state: S) -> Distribution<S> {
    Distribution::constant(state)
}

#[test]
fn an_error_says_why_there_is_no_move() {
    let game = solve("start", |&state| {
        Ok(match state {
            "start" => Node::minimize([(1, to("loop")), (2, to("toss"))]),
            "loop" => Node::maximize([(1, to("end")), (2, to("loop"))]).gain(1),
            "toss" => Node::chance(to("end")),
            _ => Node::end(5),
        })
    });
    let game = game.unwrap();
    assert_eq!(
        (game.value(), game.best_move(&"start").unwrap()),
        (&5.into(), &2)
    );
    assert_eq!(game.ranked_moves(&"start").unwrap()[1].loss(), None);
    for (state, word) in [
        ("toss", "chance"),
        ("end", "an end"),
        ("loop", "unbounded"),
        ("moon", "unreachable"),
    ] {
        for error in [
            game.best_move(&state).unwrap_err(),
            game.ranked_moves(&state).unwrap_err(),
        ] {
            assert!(error.to_string().contains(word), "{error}");
            assert_eq!(error.is_no_solution(), state == "loop");
        }
    }
}

#[test]
fn bad_rules_are_errors() {
    let stuck = solve((), |_| Ok(Node::<_, u8>::maximize([]))).unwrap_err();
    assert!(stuck.is_invalid_input() && stuck.to_string().contains("no moves"));
    let failed = solve_chance((), |_| Err(Error::other("my own"))).unwrap_err();
    assert!(failed.is_other());
    let seesaw = solve_chance(1, |&gain| Ok(Node::chance(to(-gain)).gain(gain))).unwrap_err();
    assert!(seesaw.is_invalid_input() && seesaw.to_string().contains("gains of both signs"));
}

#[test]
fn gains_add_up_and_may_have_both_signs_where_play_must_end() {
    let game = solve(false, |&is_over| {
        let node = Node::maximize([(3, d(2).map(|&face| face == 1)), (-9, to(true))]);
        Ok(match is_over {
            true => Node::end(10).gain(100).gain(1000),
            false => node
                .gain(1)
                .gain_by_move(|&it| it)
                .gain(-2)
                .gain_by_move(|_| 2),
        })
    });
    assert_eq!(game.unwrap().value(), &(1110 + 2 * 4).into());
    // Each side scores 1 on its turn, and a turn is the last with chance 1/2.
    let game = solve_chance(1, |&side| match side {
        0 => Ok(Node::end(0)),
        _ => Ok(Node::chance((d(2) - 1) * -side).gain(side)),
    });
    assert_eq!(game.unwrap().value(), &fraction("2/3"));
}

#[test]
fn a_fixed_strategy_meets_the_best_reply() {
    let rules = duel_rules(6);
    let hold_at = |least| {
        move |state: &Duel, _: &[Move]| {
            if state.total >= least {
                Move::Hold
            } else {
                Move::Roll
            }
        }
    };
    let against = |player, least| {
        let game = solve_with_strategy(Duel::default(), &rules, player, hold_at(least));
        game.unwrap().value().clone()
    };
    let best = solve(Duel::default(), &rules).unwrap();
    assert!(against(Player::Maximizer, 2) < *best.value());
    assert!(against(Player::Minimizer, 2) > *best.value());
    // The chance of rolling on to 6, from each total.
    let turn = (0..6)
        .rev()
        .fold([(); 12].map(|()| Fraction::from(1)), |mut chance, total| {
            chance[total] = chance[total + 2..=total + 6].iter().sum::<Fraction>() / 6;
            chance
        });
    // To so low a goal nobody should hold, so the first to have a good turn wins.
    assert_eq!(against(Player::Minimizer, 6), 1 / (2 - &turn[0]));

    let offered = |_: &_| Ok(Node::maximize([(1, to(())), (2, to(()))]));
    let error = solve_with_strategy((), offered, Player::Maximizer, |_, _| 3).unwrap_err();
    assert!(error.is_invalid_input() && error.to_string().contains("do not offer"));
}

#[test]
fn the_endings_of_pig_give_its_value() {
    let game = solve(Duel::default(), duel_rules(25)).unwrap();
    let is_win = |ending: &_| matches!(ending, Ending::At(Duel { mover: 0, .. }));
    assert_eq!(
        &game.endings().unwrap().probability_that(is_win),
        game.value()
    );
}

/// Larger cycles than the random games have: every state is checked by plain elimination.
#[test]
fn a_tangle_of_chance_states() {
    const LEN: usize = 40;
    let state = |it: usize| {
        let steps = [1, 2, 3, 5, 7, 11, 13, 17, 19, 23].iter();
        let targets = steps.map(|step| (it * step + step * step) % (LEN + 1));
        let action = plain::Move {
            gain: Fraction::new(it as i64 - 9, it % 5 + 1).unwrap(),
            targets: targets.filter(|_| it < LEN).collect(),
        };
        State {
            player: None,
            moves: vec![action],
        }
    };
    let table = Table((0..=LEN).map(state).collect());
    let game = solve(0, |&state| table.node(state)).unwrap();
    let expected = table.expected(
        &[0; LEN + 1],
        |_| false,
        |it| table.0[it].moves[0].gain.clone(),
    );
    for (state, expected) in expected.iter().enumerate() {
        assert_eq!(&game.value_at(&state).unwrap(), expected);
    }
}

/// Too slow a walk for floats. With odds of 2 to 3, bold play is best, and at 1/2 it is one bet.
#[test]
fn a_gambler_with_poor_odds_bets_boldly() {
    let game = solve(32, |&coins| {
        let odds = |bet: i64| {
            Distribution::from_weights([(coins + bet, 2), (coins - bet, 3), (coins, 995)])
        };
        Ok(match coins.min(64 - coins) {
            0 => Node::end(coins > 0),
            most => Node::maximize((1..=most).map(|bet| (bet, odds(bet).unwrap()))),
        })
    });
    let game = game.unwrap();
    assert_eq!(
        (game.value(), game.best_move(&32).unwrap()),
        (&fraction("2/5"), &32)
    );
    let least = Fraction::new(64, BigInt::from(5).pow(6)).unwrap();
    assert_eq!(game.value_at(&1).unwrap(), least);
}

#[test]
fn a_solution_is_shared_between_threads() {
    let game = solve(Duel::default(), duel_rules(12)).unwrap();
    let state = Duel {
        scores: [2, 3],
        mover: 1,
        total: 4,
    };
    let copy: Solution<_, _> = game.clone();
    let there = std::thread::spawn(move || copy.value_at(&state).unwrap());
    assert_eq!(
        &game.value_at(&state).unwrap(),
        solve(state, duel_rules(12)).unwrap().value()
    );
    assert_eq!(there.join().unwrap(), game.value_at(&state).unwrap());
}
