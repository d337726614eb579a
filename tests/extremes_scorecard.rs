//! Scorecards at the extremes: each call gives the right answer or a quick error.

use std::fmt::Debug;

use dice::reroll::{Game, Position};
use dice::scorecard::{Advisor, BoxChoice, Joker, KeepChoice, Scorecard, Sheet};
use dice::{Distribution, Fraction, Hand, Limits, Monitor, Result, d};

const MIN: i64 = i64::MIN;
const MAX: i64 = i64::MAX;

fn sum(hand: &Hand) -> i64 {
    hand.iter().sum()
}

fn two_boxes() -> Scorecard {
    Scorecard::new(Game::new(d(3), 2))
        .category("sum", sum)
        .category("Twos", |hand| hand.count(&2) as i64)
}

#[test]
fn cards_that_are_too_large_are_refused_before_any_turn() {
    let boxes = |turn, count: i64, score: fn(i64, &Hand) -> i64| {
        (0..count).fold(Scorecard::new(turn), |card, index| {
            card.category(&format!("box{index}"), move |hand| score(index, hand))
        })
    };
    let plain = |turn, count| boxes(turn, count, |_, hand| sum(hand));
    let names: Vec<_> = (0..18).map(|index| format!("box{index}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let spread = boxes(Game::new(d(6), 1), 18, |index, hand| {
        sum(hand) * 7i64.pow(index as u32)
    });
    let loosest = Limits::new().steps(u64::MAX).memory(u64::MAX);
    for card in [
        plain(Game::new(d(6), 2), 30),
        plain(Game::new(d(2), 1), 200).limits(loosest),
        plain(Game::new(d(6), u32::MAX), 1),
        plain(Game::new(d(6), 1).rerolls(u32::MAX), 1),
        plain(Game::new(d(6), 5).limits(Limits::new().steps(10)), 1),
        spread
            .bonus(&names, 7i64.pow(18) / 2, 1)
            .limits(Limits::new().memory(16 << 20)),
        (0..64).fold(two_boxes(), |card, _| card.bonus(&["sum"], 4, 1)),
        Scorecard::yatzy().limits(Limits::new().steps(100_000_000)),
        Scorecard::yatzy().limits(Limits::new().memory(8 << 20)),
        two_boxes().limits(Limits::new().steps(0)),
    ] {
        let monitor = Monitor::new();
        let error = monitor.watch(|| card.solve()).unwrap_err();
        assert!(error.is_too_large(), "{error}");
        assert!(
            monitor.steps() < 20_000_000,
            "{error} after {}",
            monitor.steps()
        );
    }
    assert!(
        Limits::new()
            .steps(1000)
            .run(|| two_boxes().solve())
            .unwrap_err()
            .is_too_large()
    );
}

#[test]
fn later_questions_obey_the_limits() {
    let advisor = two_boxes().solve().unwrap();
    Limits::new().steps(100).run(|| {
        assert!(advisor.final_scores().unwrap_err().is_too_large());
        assert!(advisor.box_means().unwrap_err().is_too_large());
        assert!(advisor.bonus_chances().unwrap_err().is_too_large());
        assert!(
            advisor
                .keeps(&Sheet::new(), &[1, 2].into(), 1)
                .unwrap_err()
                .is_too_large()
        );
    });
}

#[test]
fn extreme_scores_stay_exact() {
    let coin = || Scorecard::new(Game::new(d(2), 1).rerolls(0));
    let wild = |hand: &Hand| if sum(hand) == 1 { MIN } else { MAX };
    let card = coin().category("a", wild).category("b", wild);
    let card = card
        .bonus(&["a", "b"], MAX, MAX)
        .bonus(&["a", "b"], MIN, MIN);
    let advisor = card.solve().unwrap();
    assert_eq!(
        advisor.value(),
        &(Fraction::from(MAX) / 4 + Fraction::from(MIN) * 3 / 4 - 1)
    );
    assert!(advisor.final_scores().unwrap_err().is_overflow());
    let both = Sheet::new().fill("a", MAX).fill("b", MAX);
    assert!(advisor.total(&both).unwrap_err().is_overflow());

    // Only the final total has to fit.
    let card = coin()
        .category("a", |_| MAX)
        .category("b", |_| MAX)
        .category("c", |_| MIN);
    assert_eq!(
        card.solve().unwrap().final_scores().unwrap(),
        Distribution::constant(MAX - 1)
    );
}

#[test]
fn advice_on_extreme_scores_stays_exact() -> Result<()> {
    let wild = |hand: &Hand| if sum(hand) == 1 { MIN } else { MAX };
    let card = Scorecard::new(Game::new(d(2), 1)).category("", wild);
    let advisor = card
        .category("zero", |_| 0)
        .bonus(&[""], MAX, MIN)
        .solve()?;
    let (empty, low) = (Sheet::new(), Hand::from([1]));

    // The bonus makes a high roll worth -1, and a turn rolls high three times in four.
    let turn = (Fraction::from(MIN) - 3) / 4;
    let boxes = advisor.boxes(&empty, &low)?;
    assert_eq!(boxes, advisor.boxes_at(&empty, &Position::new([1]))?);
    assert_eq!((boxes[0].name(), boxes[0].value()), ("zero", &turn));
    assert_eq!((boxes[1].points(), boxes[1].loss()), (MIN, &(&turn - MIN)));
    assert_eq!(advisor.fill(&empty, &low, "")?, boxes[1]);
    assert_eq!(advisor.total(boxes[1].sheet())?, MIN);
    assert_eq!(advisor.value_at(boxes[0].sheet())?, turn);

    let keeps = advisor.keeps(&empty, &low, 1)?;
    assert_eq!(keeps, advisor.keeps_at(&empty, &Position::new([1]), 1)?);
    assert_eq!(
        (keeps[1].value(), keeps[1].loss()),
        (&turn, &((-1 - &turn) / 2))
    );
    assert_eq!(advisor.keeps(&empty, &low, 0)?.len(), 1);
    assert!(
        advisor
            .keeps(&empty, &low, u32::MAX)
            .unwrap_err()
            .is_invalid_input()
    );

    let high = Fraction::new(15, 16)?;
    assert_eq!(advisor.box_means()?[0].1, &high * MAX + (1 - &high) * MIN);
    assert_eq!(advisor.bonus_chances()?, [high]);
    Ok(())
}

#[test]
fn a_sheet_may_hold_anything() {
    let long = "x".repeat(100_000);
    for sheet in [
        Sheet::new().fill("ones", MIN),
        Sheet::new().fill("chance", MAX),
        Sheet::new().fill("", 0),
        Sheet::new().fill(&long, 0),
        (0..10_000).fold(Sheet::new(), |sheet, _| sheet.fill("ones", 1)),
    ] {
        for card in [Scorecard::yahtzee(Joker::None), Scorecard::yatzy()] {
            let error = card.solve_from(&sheet).unwrap_err();
            assert!(error.is_invalid_input() && error.to_string().len() < 1000);
        }
    }
    assert!(long.parse::<Sheet>().unwrap_err().to_string().len() < 1000);
    assert_eq!("".parse::<Sheet>().unwrap(), Sheet::new());
}

#[test]
fn extreme_turns_and_cards_are_solved() {
    let value = |card: Scorecard| card.solve().unwrap().value().clone();
    assert_eq!(
        value(
            Scorecard::new(Game::new(d(6), 5))
                .bonus(&[], 0, 7)
                .bonus(&[], 1, 9)
        ),
        7.into()
    );
    assert_eq!(
        value(Scorecard::new(Game::new(d(6), 0)).category("", |_| -4)),
        (-4).into()
    );
    for turn in [
        Game::new(d(2), 1).rerolls(1100),
        Game::new(d(1), 300),
        Game::new(d(3000), 1),
    ] {
        let alone = turn.maximize(sum).unwrap();
        let twice = Scorecard::new(turn).category("a", sum).category("b", sum);
        assert_eq!(value(twice), alone.value() * 2);
    }
    let most = (0..63).fold(two_boxes(), |card, _| card.bonus(&["sum"], 2, 1));
    assert_eq!(value(most), value(two_boxes()) + 63);

    // A long card is no obstacle once few of its boxes are open.
    let long = (0..100).fold(two_boxes(), |card, index| {
        card.category(&format!("x{index}"), |_| 1)
    });
    let sheet = (0..100).fold(Sheet::new(), |sheet, index| {
        sheet.fill(&format!("x{index}"), 1)
    });
    assert_eq!(
        long.solve_from(&sheet).unwrap().value(),
        &(value(two_boxes()) + 100)
    );
}

#[test]
fn public_types_can_be_shared_between_threads() {
    fn is_shareable<T: Clone + Debug + Send + Sync>() {}
    is_shareable::<(
        Scorecard<&str>,
        Advisor<&str>,
        Sheet,
        KeepChoice,
        BoxChoice,
        Joker,
    )>();
}
