//! Games at the extremes: each call gives the right answer or a quick error.

use dice::game::{Ending, Node, Player, solve, solve_chance, solve_with_strategy};
use dice::{BigInt, Distribution, Fraction, Limits, Monitor, d};

const DEEP: i64 = 20_000;

fn to(state: i64) -> Distribution {
    Distribution::constant(state)
}

/// Runs on a stack that recursion would overflow.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_game_may_end_at_once() {
    let game = solve_chance((), |_| Ok(Node::end(i128::MIN).gain(i128::MIN))).unwrap();
    assert_eq!(game.value(), &(Fraction::from(i128::MIN) * 2));
    assert_eq!(
        game.endings().unwrap(),
        Distribution::constant(Ending::At(()))
    );
    assert!(game.ranked_moves(&()).unwrap_err().is_invalid_input());
}

#[test]
fn endless_states_and_moves_stop_at_the_limit() {
    let rules = |&total: &i64| Ok(Node::maximize([(0, d(6) + total), (1, to(total))]));
    for limits in [
        Limits::new().steps(2_000_000),
        Limits::new().memory(200_000),
    ] {
        assert!(limits.run(|| solve(0, rules)).unwrap_err().is_too_large());
        let held = || solve_with_strategy(0, rules, Player::Maximizer, |_, moves| moves[0]);
        assert!(limits.run(held).unwrap_err().is_too_large());
    }
    let endless = |_: &i64| Ok(Node::minimize((0..).map(|it| (it, to(it)))).gain_by_move(|_| 1));
    assert!(solve(0, endless).unwrap_err().is_too_large());

    let monitor = Monitor::new();
    let cancelling = |total: &i64| {
        monitor.cancel();
        rules(total)
    };
    assert!(
        monitor
            .watch(|| solve(0, cancelling))
            .unwrap_err()
            .is_cancelled()
    );
}

#[test]
fn a_refused_question_can_be_asked_again() {
    let game = solve(0, |&step| {
        Ok(match step {
            0 => Node::maximize([(0, to(-1)), (1, to(1))]),
            -1 | 1000 => Node::end(if step < 0 { 9 } else { 1 }),
            -2 => Node::end(0),
            _ => Node::chance(d(2).map(|&face| if face == 1 { -2 } else { step + 1 })),
        })
    });
    let game = game.unwrap();
    for steps in [0, 10_000, 100_000, 200_000] {
        let refused = Limits::new().steps(steps).run(|| game.value_at(&1));
        assert!(refused.unwrap_err().is_too_large());
    }
    assert_eq!(
        game.value_at(&1).unwrap(),
        Fraction::new(1, BigInt::from(1) << 999).unwrap()
    );
}

#[test]
fn a_long_line_and_a_long_cycle() {
    on_a_small_stack(|| {
        for rounds in [1, 2] {
            let game = solve_chance(0, |&step| {
                Ok(match step {
                    ..DEEP => Node::chance(to(step + 1)).gain(1),
                    DEEP => {
                        Node::chance(d(rounds).map(|&face| if face == 1 { DEEP + 1 } else { 0 }))
                    }
                    _ => Node::end(0),
                })
            });
            let game = game.unwrap();
            assert_eq!(game.value(), &(DEEP * i64::from(rounds)).into());
            assert_eq!(
                game.endings().unwrap(),
                Distribution::constant(Ending::At(DEEP + 1))
            );
        }
    });
}

#[test]
fn a_long_way_past_moves_that_stall() {
    on_a_small_stack(|| {
        let game = solve(0, |&step| {
            let moves = [
                ("restart", 0),
                ("back", 0.max(step - 1)),
                ("wait", step),
                ("on", step + 1),
            ];
            Ok(match step {
                DEEP => Node::end(1),
                _ => Node::maximize(moves.map(|(name, next)| (name, to(next)))),
            })
        });
        let game = game.unwrap();
        assert_eq!(game.value(), &1.into());
        assert!((0..DEEP).all(|step| game.best_move(&step).unwrap() == &"on"));
    });
}

#[test]
fn odds_and_payoffs_past_the_range_of_floats() {
    let vast = BigInt::from(1) << 5000u32;
    let game = solve(0, |&state| {
        let lottery = Distribution::from_weights([
            (2, BigInt::from(1)),
            (0, vast.clone()),
            (3, vast.clone()),
        ])?;
        Ok(match state {
            0 => Node::maximize([("sure", to(1)), ("lottery", lottery)]),
            1 => Node::end(1),
            2 => Node::end(&vast + 2),
            _ => Node::end(0),
        })
    });
    let game = game.unwrap();
    assert_eq!(game.value(), &Fraction::new(&vast + 2, &vast + 1).unwrap());
    assert_eq!(game.best_move(&0).unwrap(), &"lottery");
}

#[test]
fn moves_are_ranked_however_far_apart_or_many() {
    let game = solve(0, |&state| {
        let payoff = |&it: &i64| [i128::MIN, 0, i128::MAX][it as usize % 3];
        Ok(match state {
            0 => Node::minimize((0..3000).map(|it| (it, to(1)))).gain_by_move(payoff),
            _ => Node::end(0),
        })
    });
    let game = game.unwrap();
    let ranked = game.ranked_moves(&0).unwrap();
    let (best, worst) = (&ranked[0], &ranked[2999]);
    assert_eq!((best.label(), best.value()), (&0, Some(&i128::MIN.into())));
    assert_eq!(
        (worst.label(), worst.loss()),
        (&2999, Some(&u128::MAX.into()))
    );
    assert!(game.value_at(&i64::MIN).unwrap_err().is_invalid_input());
}

#[test]
fn memory_stays_near_its_limit() {
    const LIMIT: u64 = 1 << 20;
    type Rules = fn(i64, i64) -> Node<i64, i64>;
    let families: [(&str, Rules); 4] = [
        ("a line", |_, at| Node::chance(to(at + 1)).gain(1)),
        ("long values", |size, at| {
            Node::chance(Distribution::from_weights([(size, 1), (at + 1, 999_999)]).unwrap())
                .gain(1)
        }),
        ("a walk", |_, at| {
            Node::chance(d(2).map(|&face| 0.max(at + 2 * face - 3))).gain(1)
        }),
        ("many moves", |_, at| {
            Node::minimize((-9..=1).map(|step| (step, to(0.max(at + step))))).gain(1)
        }),
    ];
    for (name, family) in families {
        let (mut size, mut is_refused) = (100, false);
        while !is_refused {
            let rules = |&at: &i64| {
                Ok(if at == size {
                    Node::end(0)
                } else {
                    family(size, at)
                })
            };
            let work = || solve(0, rules)?.endings();
            let limits = Limits::new().memory(LIMIT);
            let peak = allocation_counter::measure(|| is_refused = limits.run(work).is_err());
            assert!(
                peak.bytes_max <= LIMIT + LIMIT / 4,
                "{name} of {size}: {}",
                peak.bytes_max
            );
            size += size / 2;
        }
    }
}
