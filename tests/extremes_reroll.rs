//! Rerolls at the extremes: each call gives the right answer or a quick error.

use dice::reroll::{Game, Position, best_strategy};
use dice::{BigInt, Die, Distribution, Fraction, Hand, Limits, d};

fn sum(hand: &Hand) -> i128 {
    hand.faces().iter().map(|&face| i128::from(face)).sum()
}

#[test]
fn the_contest_rejects_extreme_hands() {
    let long = std::iter::repeat_n(1, 100_000).collect();
    for hand in [
        Hand::default(),
        [i64::MIN; 5].into(),
        [i64::MAX; 5].into(),
        long,
    ] {
        assert!(best_strategy(&hand).unwrap_err().is_invalid_input());
    }
}

#[test]
fn a_game_of_no_dice_has_one_hand() {
    let game = Game::new(d(6), 0).rerolls(3);
    for game in [
        game.clone().with(d(8), 0),
        game.clone().lock_kept().must_keep(),
        game,
    ] {
        let policy = game.maximize(|_| -7).unwrap();
        let nothing = Hand::default();
        assert_eq!(policy.value(), &Fraction::from(-7));
        assert_eq!(
            policy.strategy(&nothing, 3).unwrap().value(),
            policy.value()
        );
        assert_eq!(policy.strategies(&nothing, 0).unwrap().len(), 1);
        assert_eq!(
            policy.final_hands().unwrap(),
            Distribution::constant(nothing)
        );
    }
}

#[test]
fn huge_games_are_refused() {
    let many_kinds = (2..200).fold(Game::new(d(1), 1), |game, sides| game.with(d(sides), 1));
    for game in [
        Game::new(d(1), u32::MAX),
        Game::new(d(6), u32::MAX).reroll_at_most(0),
        Game::new(d(6), u32::MAX).with(d(6), u32::MAX),
        Game::new(d(6), 1).with(d(8), u32::MAX),
        Game::new(d(6), 0).rerolls(u32::MAX),
        Game::new(d(6), 1).rerolls(u32::MAX),
        Game::new(d(6), 5).rerolls(100_000),
        Game::new(d(100_000), 2),
        Game::new(d(10), 12).rerolls(2).lock_kept(),
        many_kinds,
    ] {
        assert!(game.maximize(sum).unwrap_err().is_too_large());
        assert!(game.lock_kept().maximize(sum).unwrap_err().is_too_large());
    }
}

#[test]
fn extreme_limits_refuse_what_cannot_be_held() {
    let loosest = Limits::new().steps(u64::MAX).memory(u64::MAX);
    for game in [
        Game::new(d(1), u32::MAX).rerolls(0),
        Game::new(d(6), u32::MAX).rerolls(u32::MAX).lock_kept(),
        Game::new(d(6), 5).rerolls(u32::MAX),
    ] {
        assert!(
            game.limits(loosest)
                .maximize(sum)
                .unwrap_err()
                .is_too_large()
        );
    }
    let small = |limits| Game::new(d(6), 1).limits(limits).maximize(sum);
    assert_eq!(small(loosest).unwrap().value().to_string(), "17/4");
    assert!(small(Limits::new().steps(0)).unwrap_err().is_too_large());
    assert!(small(Limits::new().memory(0)).unwrap_err().is_too_large());
}

#[test]
fn extreme_rules_allow_every_die_or_none() {
    let value = |game: Game| game.maximize(sum).unwrap().value().to_string();
    let game = || Game::new(d(6), 2);
    assert_eq!(value(game().reroll_at_most(u32::MAX)), "17/2");
    for absent in [i64::MIN, 7, i64::MAX] {
        let error = game()
            .never_reroll(1)
            .never_reroll(absent)
            .maximize(sum)
            .unwrap_err();
        assert!(error.is_invalid_input() && error.to_string().contains("never_reroll"));
    }
    assert_eq!(value(game().reroll_at_most(0)), "7");
    assert_eq!(value(Game::new(d(6), 1).must_keep()), "7/2");
    assert_eq!(value(game().rerolls(0).lock_kept()), "7");
    assert_eq!(value((1..=6).fold(game(), Game::never_reroll)), "7");
}

#[test]
fn extreme_faces_and_scores_stay_exact() {
    let die = Die::from_faces([i64::MIN, i64::MAX]).unwrap();
    let per_die = (Fraction::from(i64::MAX) * 3 + i64::MIN) / 4;
    for count in 1..=3 {
        let policy = Game::new(&die, count).maximize(sum).unwrap();
        assert_eq!(policy.value(), &(&per_die * count));
        assert_eq!(&policy.final_hands().unwrap().mean_of(sum), policy.value());
    }
}

#[test]
fn scores_too_long_for_the_limits_are_refused() {
    let game = Game::new(d(6), 12);
    let huge = BigInt::from(1) << 1_000_000u32;
    assert!(
        game.maximize(|hand| &huge * sum(hand))
            .unwrap_err()
            .is_too_large()
    );
    let mut denom = 1u128 << 120;
    let unrelated = |_: &Hand| {
        denom += 1;
        Fraction::new(1, denom).unwrap()
    };
    let game = game.limits(Limits::new().memory(32 << 20));
    assert!(game.maximize(unrelated).unwrap_err().is_too_large());
}

#[test]
fn very_many_dice_faces_or_rerolls_work_where_the_keeps_are_few() {
    let policy = Game::new(d(1), 20_000).maximize(sum).unwrap();
    let ones: Hand = std::iter::repeat_n(1, 20_000).collect();
    assert_eq!(policy.strategy(&ones, 1).unwrap().keep(), &ones);
    assert!(policy.strategies(&ones, 1).unwrap_err().is_too_large());

    let policy = Game::new(d(50_000), 1).maximize(sum).unwrap();
    assert_eq!(policy.value().to_string(), "62501/2");

    let policy = Game::new(d(2), 1).rerolls(2000).maximize(sum).unwrap();
    assert_eq!(
        2 - policy.value(),
        Fraction::new(1, BigInt::from(1) << 2001u32).unwrap()
    );
}

#[test]
fn extreme_questions_are_errors() {
    for game in [Game::new(d(6), 2), Game::new(d(6), 1).with(d(8), 1)] {
        let policy = game.lock_kept().maximize(sum).unwrap();
        for (hand, left) in [
            (Hand::default(), 0),
            ([i64::MIN, i64::MAX].into(), 1),
            ([1, 1].into(), u32::MAX),
        ] {
            let position = Position::new(hand.clone()).locked(hand.clone());
            assert!(policy.strategy(&hand, left).unwrap_err().is_invalid_input());
            assert!(
                policy
                    .strategies(&hand, left)
                    .unwrap_err()
                    .is_invalid_input()
            );
            for position in [position.clone().with(hand), position] {
                assert!(
                    policy
                        .strategy_at(&position, left)
                        .unwrap_err()
                        .is_invalid_input()
                );
                assert!(
                    policy
                        .strategies_at(&position, left)
                        .unwrap_err()
                        .is_invalid_input()
                );
            }
        }
    }
}
