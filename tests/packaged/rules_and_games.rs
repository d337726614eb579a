//! Five rules and two games, modelled through the public API with default features.
//!
//! Each expected value is a published figure, or comes from a separate computation in Python.

use dice::game::{Node, solve};
use dice::notation::{Dialect, Options};
use dice::{Deck, Distribution, Expr, Fraction, Order, Pool, Result, Steps, d};

/// Vampire: a 6 or more succeeds, and each pair of 10s adds two more successes.
fn criticals() -> Result<()> {
    let die = d(10).map(|&face| [face >= 6, face == 10].map(i64::from));
    let successes = Pool::new(die, 5)
        .totals()?
        .map(|[hits, tens]| hits + tens / 2 * 2);
    assert_eq!(successes.at_least(&5).to_string(), "23/250");
    Ok(())
}

/// Cortex Prime: 1s are set aside, and the best two of the rest are added.
fn hitches() -> Result<()> {
    let pool = Pool::new(d(8), 2).with(d(6), 1).with(d(10), 1);
    let total = pool.keep_that(|&face| face > 1).highest(2).sum()?;
    assert_eq!(total.mean().to_string(), "23707/1920");
    Ok(())
}

/// Bridge: four missing trumps split two and two 40.70% of the time.
fn trump_split() -> Result<()> {
    let deal = Deck::from_counts([("trump", 4), ("other", 22)])?.deal_hands(&[13, 13])?;
    let even = deal.fold(Order::Ascending, false, |even, &card, held| {
        even || card == "trump" && held == [2, 2]
    })?;
    assert_eq!(format!("{:.4}", even.probability(&true)), "0.4070");
    Ok(())
}

/// Savage Worlds, pasted from Foundry: a trait die and a wild die, which both explode.
fn wild_die() -> Result<()> {
    let options = Options::new().dialect(Dialect::Foundry);
    let roll = Expr::parse_with("{1d8x, 1d6x}kh + @bonus", &options)?.bind("bonus", -1)?;
    // It fails only if both dice show 4 or less.
    assert_eq!(
        roll.distribution()?.at_least(&4),
        1 - Fraction::new(4 * 4, 8 * 6)?
    );
    Ok(())
}

/// Craps: how many rolls settle a bet on the pass line?
fn pass_line() -> Result<()> {
    let roll = |point: &Option<i64>| {
        Ok((d(6) + d(6)).map(|&sum| match (*point, sum) {
            (Some(0), 2 | 3 | 11 | 12) | (_, 7) => None,
            (Some(0), _) => Some(sum),
            _ => point.filter(|&point| point != sum),
        }))
    };
    let come_out = Distribution::constant(Some(0));
    let mean = come_out.repeat_until(Option::is_none, roll)?;
    assert_eq!(mean.expected_steps().to_string(), "557/165");
    let rolls = come_out.count_steps(2, Option::is_none, roll)?;
    assert_eq!(rolls.at_most(&Steps::Exactly(2)).to_string(), "169/324");
    Ok(())
}

/// Add a d4 or a d8 until you stand. A total over 13 scores nothing.
fn thirteen() -> Result<()> {
    let game = solve((0, false), |&(total, stands)| {
        let add = |sides| d(sides).map(|face| (total + face, false));
        Ok(match (total, stands) {
            (14.., _) => Node::end(0),
            (_, true) => Node::end(total),
            _ => Node::maximize([
                ("stand", Distribution::constant((total, true))),
                ("d4", add(4)),
                ("d8", add(8)),
            ]),
        })
    })?;
    assert_eq!(game.value().to_string(), "23248689/2097152");
    assert_eq!(game.best_move(&(5, false))?, &"d8");
    assert_eq!(game.best_move(&(10, false))?, &"stand");
    Ok(())
}

/// Death rolling: each player rolls a die as large as the last roll, and a 1 loses. Here the first
/// player may pass once.
fn death_roll() -> Result<()> {
    let game = solve((10, true, true), |&(sides, is_first, may_pass)| {
        let roll = (
            "roll",
            d(sides).map(|&face| (face as u32, !is_first, may_pass)),
        );
        let pass = ("pass", Distribution::constant((sides, false, false)));
        Ok(match (sides, is_first, may_pass) {
            (1, ..) => Node::end(is_first),
            (_, true, true) => Node::maximize([roll, pass]),
            (_, true, false) => Node::maximize([roll]),
            _ => Node::minimize([roll]),
        })
    })?;
    assert_eq!(format!("{:.10}", game.value()), "0.6267676768");
    Ok(())
}

fn main() -> Result<()> {
    criticals()?;
    hitches()?;
    trump_split()?;
    wild_die()?;
    pass_line()?;
    thirteen()?;
    death_roll()
}
