//! Should I roll or hold? Solves the game of Pig exactly.

mod common;

use std::io::Write;
use std::process::ExitCode;

use common::Result;
use dice::game::{Node, solve};
use dice::{Distribution, Fraction, d};
use lexopt::prelude::*;

const USAGE: &str = "\
usage: pig [FLAGS] [SCORE OPPONENT TOTAL]

In Pig you roll a d6 until you hold, and bank the turn's total, or roll a 1, and lose it. The first
to reach the goal wins. Prints the first player's chance to win. Given your score, your opponent's
and your total so far this turn, it also says whether to roll or hold.

  --goal POINTS  the score that wins (100)
  --solo         play alone, for the fewest turns; a position is then SCORE TOTAL
  --exact        print fractions, which can have thousands of digits

example: cargo run --release --example pig -- 41 49 27";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum State {
    /// Both scores, who is to move, and their total this turn.
    Turn([u16; 2], u8, u16),
    WonBy(u8),
}

fn rules(goal: u16, is_solo: bool, state: State) -> Node<State, &'static str> {
    let (scores, mover, total) = match state {
        State::Turn(scores, mover, total) => (scores, mover, total),
        State::WonBy(winner) => return Node::end(winner == 0 && !is_solo),
    };
    let bank = |points| {
        let mut scores = scores;
        scores[usize::from(mover)] += points;
        State::Turn(scores, if is_solo { 0 } else { 1 - mover }, 0)
    };
    let roll = d(6).map(|&face| match face as u16 {
        1 => bank(0),
        face if face >= goal - scores[usize::from(mover)] - total => State::WonBy(mover),
        face => State::Turn(scores, mover, total + face),
    });
    let hold = (total > 0).then(|| ("hold", Distribution::constant(bank(total))));
    let moves = hold.into_iter().chain([("roll", roll)]);
    match (is_solo, mover) {
        (true, _) => Node::minimize(moves).gain(total == 0),
        (false, 0) => Node::maximize(moves),
        (false, _) => Node::minimize(moves),
    }
}

const GOALS: &str = "--goal is a number from 1 to 65535";

fn main() -> ExitCode {
    common::run(advise)
}

fn advise(out: &mut dyn Write) -> Result {
    let (mut goal, mut is_solo, mut is_exact, mut numbers) = (100, false, false, Vec::new());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("goal") => goal = parser.value()?.parse().or(Err(GOALS))?,
            Long("solo") => is_solo = true,
            Long("exact") => is_exact = true,
            Long("help") | Short('h') => return Ok(writeln!(out, "{USAGE}")?),
            Value(text) => numbers.extend(text.parse_with(points)?),
            _ => return Err(argument.unexpected().into()),
        }
    }
    if goal == 0 {
        return Err(GOALS.into());
    }
    let position = match (is_solo, &numbers[..]) {
        (_, []) => None,
        (true, &[score, total]) => Some(position(goal, [score, 0], total)?),
        (false, &[score, opponent, total]) => Some(position(goal, [score, opponent], total)?),
        (true, _) => return Err("a position is two numbers: your score and your total".into()),
        (false, _) => return Err(format!("a position is three numbers\n\n{USAGE}").into()),
    };

    let game = solve(State::Turn([0, 0], 0, 0), |&state| {
        Ok(rules(goal, is_solo, state))
    })?;
    let show = |value: &Fraction| match is_exact {
        true => value.to_string(),
        false => format!("{value:.12}"),
    };
    let (whole, rest) = match is_solo {
        true => ("expected turns", "expected turns still to start"),
        false => ("first player's chance to win", "chance to win"),
    };
    writeln!(out, "{whole}: {}", show(game.value()))?;
    if let Some(position) = position {
        writeln!(out, "best move: {}", game.best_move(&position)?)?;
        for choice in game.ranked_moves(&position)? {
            let value = choice.value().map(show).unwrap_or_default();
            writeln!(out, "{rest} if you {}: {value}", choice.label())?;
        }
    }
    Ok(())
}

fn points(text: &str) -> std::result::Result<Vec<u16>, std::num::ParseIntError> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    words.map(str::parse).collect()
}

fn position(goal: u16, scores: [u16; 2], total: u16) -> Result<State> {
    if scores[0].saturating_add(total).max(scores[1]) >= goal {
        return Err(format!("the game is over: a player has reached {goal}").into());
    }
    if scores.contains(&1) || total == 1 {
        return Err("no score or total can be 1, since a roll of 1 scores nothing".into());
    }
    Ok(State::Turn(scores, 0, total))
}
