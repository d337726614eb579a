//! Rerolls: known answers, the rules one at a time, and errors.

mod common;

use common::{data, fraction};
use dice::reroll::{Game, Policy, Position, Strategy, best_strategy};
use dice::{Die, Error, Fraction, Hand, Limits, d};
use proptest::prelude::*;
use proptest::strategy::Strategy as _;

fn sum(hand: &Hand) -> i64 {
    hand.faces().iter().sum()
}

fn has_run(hand: &Hand, length: i64) -> bool {
    (1..=6).any(|low| (low..low + length).all(|face| hand.count(&face) > 0))
}

#[track_caller]
fn invalid<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    let error = result.unwrap_err();
    assert!(error.is_invalid_input(), "{error:?}");
    error.to_string()
}

#[test]
fn every_hand_of_the_contest_has_its_reference_answer() {
    let (hands, answers) = (data("reroll_all_hands.in"), data("reroll_all_hands.out"));
    assert_eq!(answers.lines().count(), 252);
    for (hand, answer) in hands.lines().skip(1).zip(answers.lines()) {
        let hand: Hand = hand.parse().unwrap();
        let best = best_strategy(&hand).unwrap();
        let (numer, denom) = (best.value().numer(), best.value().denom());
        assert_eq!(format!("{} {numer} {denom}", best.reroll().len()), answer);
        let both = best.keep().into_iter().chain(best.reroll());
        assert_eq!(both.copied().collect::<Hand>(), hand);
    }
}

#[test]
fn the_contest_needs_five_faces_from_one_to_six() {
    let message = |hand: &str| invalid(best_strategy(&hand.parse().unwrap()));
    assert_eq!(message(""), "the hand has 0 dice, not 5");
    assert_eq!(message("1 2 3 4 5 6"), "the hand has 6 dice, not 5");
    assert_eq!(message("0 2 3 4 5"), "the face 0 is not from 1 to 6");
    assert_eq!(message("1 2 3 4 7"), "the face 7 is not from 1 to 6");
}

#[test]
fn five_d6_with_two_rerolls_have_their_known_values() {
    let check = |expected: &str, score: &dyn Fn(&Hand) -> i64| {
        let policy = Game::new(d(6), 5).rerolls(2).maximize(score).unwrap();
        assert_eq!(policy.value(), &fraction(expected));
        assert_eq!(
            policy.final_hands().unwrap().mean_of(score),
            fraction(expected)
        );
    };
    check("347897/7558272", &|hand| (hand.sets().count() == 1).into());
    check("319695199/1224440064", &|hand| has_run(hand, 5).into());
    check("753572225/1224440064", &|hand| has_run(hand, 4).into());
    check("5485535/15116544", &|hand| {
        hand.sets().all(|set| (2..=3).contains(&set.1)).into()
    });
    check("70/3", &sum);
}

#[test]
fn ten_d10_with_two_rerolls_have_their_known_sum() {
    let policy = Game::new(d(10), 10).rerolls(2).maximize(sum).unwrap();
    assert_eq!(policy.value(), &fraction("149/2"));
}

#[test]
fn threes_has_its_known_means() {
    let total = |hand: &Hand| hand.iter().filter(|&&face| face != 3).sum::<i64>();
    for (dice, mean) in [(3, "2261/432"), (5, "504205555/80621568")] {
        let game = Game::new(d(6), dice)
            .rerolls(dice - 1)
            .lock_kept()
            .must_keep();
        let policy = game.maximize(|hand| -total(hand)).unwrap();
        assert_eq!(-policy.value(), fraction(mean));
        assert_eq!(policy.final_hands().unwrap().mean_of(total), fraction(mean));
    }
}

#[test]
fn many_dice_with_few_rerolled_are_sent_to_the_pool_operator() {
    let refusal = |game: Game| game.maximize(sum).unwrap_err().to_string();
    assert!(refusal(Game::new(d(6), 40).reroll_at_most(5)).contains("`Pool::reroll_lowest`"));
    assert!(!refusal(Game::new(d(6), 40)).contains("Pool"));
}

/// Each die is played alone, so it misses a 6 with chance (5/6)^rolls.
#[test]
fn long_games_stay_exact_as_their_integers_widen() {
    let mut miss = Fraction::from(1);
    for rerolls in 0..45 {
        miss = miss * 5 / 6;
        let hit = 1 - &miss;
        let free = Game::new(d(6), 3).rerolls(rerolls);
        for game in [free.clone().lock_kept(), free] {
            let policy = game.maximize(|hand| hand.count(&6)).unwrap();
            assert_eq!(policy.value(), &(&hit * 3));
            let all_sixes = policy.final_hands().unwrap().probability(&[6; 3].into());
            assert_eq!(all_sixes, &hit * &hit * &hit);
        }
    }
}

#[test]
fn ties_go_to_fewer_dice_then_lower_faces_then_earlier_kinds() {
    let rerolls = |ranked: Vec<Strategy>| -> Vec<String> {
        let by_kind = |s: &Strategy| s.reroll_by_kind().iter().map(Hand::to_string).collect();
        ranked
            .iter()
            .map(by_kind)
            .map(|kinds: Vec<_>| kinds.join("|"))
            .collect()
    };
    let policy = Game::new(d(6), 3).maximize(|_| 0).unwrap();
    assert_eq!(
        rerolls(policy.strategies(&[1, 1, 2].into(), 1).unwrap()),
        ["", "1", "2", "1 1", "1 2", "1 1 2"]
    );
    let policy = Game::new(d(6), 2).with(d(8), 1).maximize(|_| 0).unwrap();
    let position = Position::new([1, 2]).with([1]);
    assert_eq!(
        rerolls(policy.strategies_at(&position, 1).unwrap()),
        ["|", "1|", "|1", "2|", "1|1", "1 2|", "2|1", "1 2|1"]
    );
}

#[test]
fn equal_dice_are_one_kind() {
    let doubled = Die::from_faces([1, 1, 2, 2, 3, 3]).unwrap();
    let policy = Game::new(d(3), 1).with(doubled, 2).maximize(sum).unwrap();
    let best = policy.strategy(&[1, 2, 3].into(), 1).unwrap();
    assert_eq!(best.reroll_by_kind(), [Hand::from([1])]);
    assert_eq!(best.value(), &7.into());
}

#[test]
fn the_score_sees_each_hand_once() {
    let mut seen = Vec::new();
    let score = |hand: &Hand| {
        seen.push(hand.to_string());
        0
    };
    Game::new(d(3), 2).rerolls(3).maximize(score).unwrap();
    seen.sort();
    assert_eq!(seen, ["1 1", "1 2", "1 3", "2 2", "2 3", "3 3"]);
}

#[test]
fn impossible_questions_name_their_fault() {
    let policy = Game::new(d(6), 2).maximize(sum).unwrap();
    let ask = |hand: &str, left| invalid(policy.strategy(&hand.parse().unwrap(), left));
    assert_eq!(ask("1", 1), "the hand has 1 die, not 2");
    assert_eq!(ask("1 2", 2), "2 rerolls cannot be left in a game of 1");
    assert!(ask("7 1", 1).starts_with("the dice cannot show the face at index 1 of the hand"));
    let at = |position| invalid(policy.strategy_at(&position, 1));
    assert!(at(Position::new([1, 2]).locked([1])).contains("`Game::lock_kept`"));
    assert_eq!(
        at(Position::new([1]).with([2])),
        "the position has 2 kinds of dice, but the game has 1"
    );

    let mixed = Game::new(d(4), 1).with(d(8), 2).rerolls(2).lock_kept();
    let policy = mixed.maximize(sum).unwrap();
    let ask = |hand: &str, left| invalid(policy.strategy(&hand.parse().unwrap(), left));
    assert_eq!(ask("1 2 3 4", 2), "the hand has 4 dice, not 3");
    assert!(ask("5 6 7", 2).contains("too many of its faces need the same kind of die"));
    assert!(ask("1 2 9", 2).contains("the face at index 2"));
    let at = |position| invalid(policy.strategy_at(&position, 1));
    assert_eq!(
        at(Position::new([1]).with([2])),
        "the position's hand at index 1 has 1 die, not 2"
    );
    assert!(at(Position::new([5]).with([1, 2])).contains("position's hand at index 0"));
    assert!(at(Position::new([1]).with([2, 3]).locked([2, 2])).contains("not all among"));
    assert!(at(Position::new([1]).with([2, 3]).locked([1])).contains("not all among"));
    let position = Position::new([1]).with([2, 3]);
    assert!(invalid(policy.strategy_at(&position, 3)).starts_with("3 rerolls"));
    assert!(invalid(policy.strategies_at(&position, 3)).starts_with("3 rerolls"));
}

#[test]
fn an_ambiguous_hand_names_the_fuller_call() {
    let game = Game::new(d(4), 1).with(d(8), 2).rerolls(2).lock_kept();
    let policy = game.maximize(sum).unwrap();
    assert_eq!(
        invalid(policy.strategy(&[1, 2, 8].into(), 2)),
        "the hand does not say which kind of die shows each face; \
         call `Policy::strategy_at` with a `Position`"
    );
    assert_eq!(
        invalid(policy.strategies(&[1, 7, 8].into(), 1)),
        "the hand does not say which dice are locked; \
         call `Policy::strategies_at` with a `Position`"
    );
}

#[test]
fn a_game_past_its_limits_is_refused_before_any_score() {
    let refusal = |game: Game| {
        let error = game.maximize(|_| -> i64 { unreachable!() }).unwrap_err();
        assert!(error.is_too_large());
        error.to_string()
    };
    let game = Game::new(d(6), 5).rerolls(2);
    assert_eq!(
        refusal(game.clone().limits(Limits::new().steps(1000))),
        "a game of 5 dice, 462 keeps and 2 rerolls: \
         too large: the work is past the steps limit of 1000"
    );
    assert!(refusal(game.clone().limits(Limits::new().memory(10_000))).contains("memory"));

    // Locking is the only difference, and a cap on the dice takes most of its cost away.
    let game = Game::new(d(6), 8)
        .rerolls(3)
        .limits(Limits::new().steps(5_000_000));
    assert!(game.maximize(sum).is_ok());
    assert!(refusal(game.clone().lock_kept()).contains("steps"));
    assert!(game.lock_kept().reroll_at_most(1).maximize(|_| 1).is_ok());
}

#[test]
fn long_scores_count_against_the_limits() {
    let solve = |limits, bits: u32| {
        let game = Game::new(d(6), 5).rerolls(8).limits(limits);
        game.maximize(|hand| dice::BigInt::from(sum(hand)) << bits)
    };
    for limits in [
        Limits::new().memory(1 << 20),
        Limits::new().steps(2_000_000),
    ] {
        assert!(solve(limits, 100).is_ok());
        let error = solve(limits, 5000).unwrap_err();
        assert!(error.is_too_large() && error.to_string().contains("with these scores"));
    }
}

#[test]
fn questions_to_a_policy_obey_the_limits() {
    let game = Game::new(d(2), 60).limits(Limits::new().memory(200_000));
    let policy = game.maximize(sum).unwrap();
    let hand: Hand = [1, 2].repeat(30).into_iter().collect();
    assert_eq!(policy.strategy(&hand, 1).unwrap().value(), &105.into());
    assert!(policy.strategies(&hand, 1).unwrap_err().is_too_large());
    assert!(policy.final_hands().unwrap_err().is_too_large());
}

#[test]
fn public_types_can_be_shared_between_threads() {
    fn is_shareable<T: Clone + std::fmt::Debug + Send + Sync>() {}
    is_shareable::<(Game, Policy<&str>, Position, Strategy)>();
    let policy = Game::new(d(6), 1).maximize(sum).unwrap();
    let best = std::thread::scope(|scope| scope.spawn(|| policy.strategy(&[1].into(), 1)).join());
    assert_eq!(best.unwrap().unwrap().value(), &fraction("7/2"));
}

proptest! {
    #![proptest_config(common::seeded(100))]

    #[test]
    fn the_order_of_a_hand_does_not_matter(
        (faces, shuffled) in prop::collection::vec(1..=6i64, 5)
            .prop_flat_map(|faces| (Just(faces.clone()), Just(faces).prop_shuffle())),
    ) {
        let best = |faces: Vec<i64>| best_strategy(&faces.into_iter().collect()).unwrap();
        prop_assert_eq!(best(faces), best(shuffled));
    }
}
