//! Reference answers from every engine, for any target: nothing here needs files or threads.

use dice::design::{CircleSearch, Constraints, PairSearch, SumSearch};
use dice::game::{Node, solve};
use dice::reroll::Game;
use dice::scorecard::Scorecard;
use dice::{BigUint, Deck, Distribution, Expr, Fraction, Limits, Pool, Rank, Result, d};
use serde_json::Value;

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_notation_gives_its_reference_means() -> Result<()> {
    let reference = json(include_str!("data/notation.json"));
    for case in reference["accepted"].as_array().unwrap() {
        let expr: Expr = case["expr"].as_str().unwrap().parse()?;
        let mean = expr.distribution()?.mean();
        assert_eq!(mean.to_string(), case["mean"], "{expr}");
    }
    Ok(())
}

#[test]
fn sums_are_ordered_as_in_the_reference() -> Result<()> {
    for case in json(include_str!("data/dnd_sums.json")).as_array().unwrap() {
        let counts = case["counts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|count| count.as_u64().unwrap() as u32);
        let sums = Distribution::sum_all([4, 6, 8, 12, 20].map(d).into_iter().zip(counts))?;
        assert_eq!(
            Value::from_iter(sums.by_likelihood().copied()),
            case["sums"]
        );
    }
    Ok(())
}

#[test]
fn long_weights_are_binomials() -> Result<()> {
    let coins = d(2).sum_of(300)?.checked_add(&d(2).sum_of(200)?)?;
    let mut binomial = BigUint::from(1u8);
    for ((_, weight), heads) in coins.weights().zip(0u32..) {
        assert_eq!(weight, binomial);
        binomial = binomial * (500 - heads) / (heads + 1);
    }
    assert_eq!(binomial, BigUint::ZERO);
    Ok(())
}

#[test]
fn published_figures_hold() -> Result<()> {
    let turn = Game::new(d(6), 5).rerolls(2);
    let five_alike = turn.maximize(|hand| hand.rank() == Rank::FiveOfAKind)?;
    assert_eq!(five_alike.value().to_string(), "347897/7558272");

    let birthdays = Pool::new(d(365), 23).largest_set()?.at_least(&2);
    assert_eq!(format!("{birthdays:.6}"), "0.507297");
    let poker = Deck::from_counts((1..=13).map(|rank| (rank, 4)))?.deal(5)?;
    assert_eq!(
        poker.largest_set()?.probability(&4),
        Fraction::new(624, 2_598_960)?
    );

    // A gambler with 30 of 100 coins is ruined seven times in ten, after 30 · 70 bets on average.
    let ruin = Distribution::constant(30)
        .repeat_until(|coins| coins % 100 == 0, |coins| Ok(d(2) * 2 - 3 + coins))?;
    assert_eq!(ruin.distribution().probability(&0), Fraction::new(7, 10)?);
    assert_eq!(ruin.expected_steps(), &2100.into());

    assert_eq!(
        CircleSearch::new(4, 6).strongest()?.value().to_string(),
        "2/3"
    );
    let pairs = PairSearch::new(6, 6).summing_to(d(6) + d(6))?;
    assert!(
        pairs
            .iter()
            .any(|(a, b)| [a, b].iter().any(|die| die.faces() == [1, 3, 4, 5, 6, 8]))
    );
    Ok(())
}

#[test]
fn decisions_have_their_known_values() -> Result<()> {
    // Seeing every face of a d6 takes 6 · (1 + 1/2 + ... + 1/6) rolls.
    let collector = solve(0, |&seen| {
        let roll = d(6).map(|&face| seen + i64::from(face > seen));
        Ok(match seen {
            6 => Node::end(0),
            _ => Node::minimize([("stall", Distribution::constant(seen)), ("roll", roll)]).gain(1),
        })
    })?;
    assert_eq!(collector.value().to_string(), "147/10");

    // Each of five dice is worth 14/3 after two rerolls.
    let turn = Game::new(d(6), 5).rerolls(2);
    let card = Scorecard::new(turn).category("chance", |hand| hand.iter().sum());
    assert_eq!(card.solve()?.value().to_string(), "70/3");

    let risk = Pool::new(d(6), 3).beating(&Pool::new(d(6), 2)).count()?;
    assert_eq!(risk.probability(&2), Fraction::new(2890, 7776)?);
    let search = SumSearch::new([Constraints::new(6, 1..=12), Constraints::new(6, 1..=12)]);
    assert_eq!(
        search.closest_to(d(6).sum_of(3)?)?.distance().to_string(),
        "2/27"
    );
    Ok(())
}

#[test]
fn sizes_past_32_bits_are_refused() {
    let is_six = |face: &i64| *face == 6;
    let refusals = Limits::new().memory(u64::MAX).run(|| {
        [
            d(6).sum_of(u32::MAX).map(drop),
            d(6).reroll(u32::MAX, is_six).map(drop),
            d(6).explode(u32::MAX, is_six).map(drop),
            Pool::new(d(1000), u32::MAX).highest(2).sum().map(drop),
            Game::new(d(6), u32::MAX).maximize(|_| 0).map(drop),
            "9223372036854775807d6kh1"
                .parse::<Expr>()
                .unwrap()
                .distribution()
                .map(drop),
        ]
    });
    for (case, refusal) in refusals.into_iter().enumerate() {
        assert!(refusal.unwrap_err().is_too_large(), "case {case}");
    }
}
