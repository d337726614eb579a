//! What should I keep, and where should I score it? Exact advice for Yahtzee and Yatzy.

mod common;

use std::io::Write;
use std::process::ExitCode;

use common::{Result, quoted};
use dice::Hand;
use dice::report::percent;
use dice::scorecard::{Advisor, BoxChoice, Joker, KeepChoice, Scorecard, Sheet};
use lexopt::prelude::*;

const USAGE: &str = "\
usage: yahtzee [OPTION]... [FACE FACE FACE FACE FACE]

Prints the expected final score under best play. Given dice, says what to keep or where to score
them, and what the next best choices cost.

  --card TEXT    the filled boxes and their points, such as \"sixes 18, full house 25\";
                 write further Yahtzees as \"yahtzee bonus 100\", and leave out the upper bonus
  --rerolls N    the rerolls left: 2 (the default), 1 or 0
  --joker RULE   forced (the official rule, and the default), free or none
  --yatzy        play Scandinavian Yatzy
  --odds         also print each box's mean, the chance of the bonus and the spread of the score

example: yahtzee --card \"aces 3, 3 of a kind 22\" --rerolls 1 2 3 3 4 6";

const RUNNERS_UP: usize = 4;

fn main() -> ExitCode {
    common::run(|out| {
        let (mut card, mut faces) = (String::new(), String::new());
        let (mut rerolls, mut joker, mut is_yatzy, mut has_odds) = (None, None, false, false);
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("card") => card += &(parser.value()?.string()? + ","),
                Long("rerolls") => rerolls = Some(parser.value()?.parse().unwrap_or(u32::MAX)),
                Long("joker") => joker = Some(read_joker(&parser.value()?.string()?)?),
                Long("yatzy") => is_yatzy = true,
                Long("odds") => has_odds = true,
                Long("help") | Short('h') => return Ok(writeln!(out, "{USAGE}")?),
                Value(text) => faces += &(text.string()? + " "),
                _ => return Err(argument.unexpected().into()),
            }
        }
        let (rules, name) = match (is_yatzy, joker.unwrap_or((Joker::Forced, "the forced"))) {
            (true, _) if joker.is_some() => return Err("Yatzy has no joker".into()),
            (true, _) => (Scorecard::yatzy(), "Yatzy".into()),
            (false, (joker, rule)) => (
                Scorecard::yahtzee(joker),
                format!("Yahtzee with {rule} joker"),
            ),
        };
        let (sheet, hand): (Sheet, _) = (card.parse()?, read_hand(&faces)?);
        match rerolls {
            Some(3..) => return Err("--rerolls is 0, 1 or 2".into()),
            Some(_) if hand.is_none() => return Err("--rerolls needs five dice".into()),
            _ => {}
        }

        let advisor = rules.solve_from(&sheet)?;
        match hand {
            Some(hand) => advise(&advisor, &sheet, &hand, rerolls.unwrap_or(2), out)?,
            None => {
                let value = advisor.value();
                writeln!(out, "{name}: best play ends on {value:.10} on average.")?;
                writeln!(out, "Exactly: {value}")?;
            }
        }
        if has_odds {
            print_odds(&advisor, out)
        } else {
            Ok(())
        }
    })
}

fn read_joker(text: &str) -> Result<(Joker, &'static str)> {
    match text.to_lowercase().as_str() {
        "forced" => Ok((Joker::Forced, "the forced")),
        "free" => Ok((Joker::Free, "the free")),
        "none" => Ok((Joker::None, "no")),
        _ => Err(format!("--joker is forced, free or none, not {}", quoted(text)).into()),
    }
}

/// Reads `1 3 3 5 6` or `13356`. A mistake is caught here so as not to wait for the solver.
fn read_hand(text: &str) -> Result<Option<Hand>> {
    let digits = |all: i64| (0..=all.ilog10()).map(move |at| all / 10i64.pow(at) % 10);
    let hand: Hand = match text.parse::<Hand>()?.faces() {
        [] => return Ok(None),
        &[joined] if joined > 9 => digits(joined).collect(),
        faces => faces.to_vec().into(),
    };
    match hand.iter().find(|face| !(1..=6).contains(*face)) {
        Some(face) => Err(format!("the face {face} is not from 1 to 6").into()),
        None if hand.len() != 5 => Err(format!("a hand has 5 dice, not {}", hand.len()).into()),
        None => Ok(Some(hand)),
    }
}

fn advise(
    advisor: &Advisor,
    sheet: &Sheet,
    hand: &Hand,
    rerolls: u32,
    out: &mut dyn Write,
) -> Result {
    let (keeps, boxes) = (
        advisor.keeps(sheet, hand, rerolls)?,
        advisor.boxes(sheet, hand)?,
    );
    let score = |choice: &BoxChoice| format!("score {} in {}", choice.points(), choice.name());
    let keep = |choice: &KeepChoice| match (choice.strategy().keep(), choice.strategy().reroll()) {
        (keep, _) if keep.is_empty() => "reroll all five".into(),
        (keep, reroll) if !reroll.is_empty() => format!("keep {keep} and reroll {reroll}"),
        _ if choice.value() == boxes[0].value() => {
            format!("keep all five and {}", score(&boxes[0]))
        }
        _ => "keep all five until the last reroll".into(),
    };
    let choices: Vec<_> = match rerolls {
        0 => boxes.iter().map(|it| (score(it), it.loss())).collect(),
        _ => keeps.iter().map(|it| (keep(it), it.loss())).collect(),
    };
    writeln!(out, "With {hand}, {}.", choices[0].0)?;
    let value = keeps[0].value();
    writeln!(out, "Best play then ends on {value:.4} on average.")?;
    for (words, loss) in choices.iter().skip(1).take(RUNNERS_UP) {
        writeln!(out, "  or {words}, which costs {loss:.4}")?;
    }
    Ok(())
}

fn print_odds(advisor: &Advisor, out: &mut dyn Write) -> Result {
    writeln!(out, "\nMean points, from the start of this turn:")?;
    for (name, mean) in advisor.box_means()? {
        writeln!(out, "  {name:<16}{mean:>6.2}")?;
    }
    let bonus = percent(&advisor.bonus_chances()?[0]);
    writeln!(out, "Chance of the upper bonus: {bonus}")?;
    let scores = advisor.final_scores()?;
    let (median, spread) = (scores.median(), scores.standard_deviation());
    writeln!(out, "Median {median}, standard deviation {spread:.2}")?;
    Ok(())
}
