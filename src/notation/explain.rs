//! Saying in words how a roll was read.

use super::Dialect;
use super::parse::{Parsed, listed};
use super::syntax::{Binary, Comparison, Count, Dice, Op, Program, Remainder, Rounding};
use crate::error::{counted, quoted};
use crate::rules::{AnyOf, Explosion, Overlap, Pass, Reroll, Score, Selection};

/// A line for each step. A step names earlier ones by number, so the length is linear.
pub(super) fn explain(parsed: &Parsed, text: &str, dialect: Dialect) -> String {
    let program = &parsed.program;
    let mut lines = vec![format!(
        "In the {dialect} dialect, {} means:",
        program.printed
    )];
    let mut names: Vec<String> = Vec::new();
    for (index, op) in program.ops.iter().enumerate() {
        let operands = names.split_off(names.len() - op.operand_count());
        names.push(match op {
            Op::Number(number) => number.to_string(),
            Op::Decimal(ratio) => ratio.to_string(),
            Op::Variable(name) => format!("the variable @{}", name.0),
            Op::Pooled(_) => "0".into(),
            Op::Negate if matches!(program.ops[index - 1], Op::Number(0..)) => {
                format!("-{}", operands[0])
            }
            Op::Binary(Binary::Add) if operands[0] == "0" => operands[1].clone(),
            Op::Binary(Binary::Add) if operands[1] == "0" => operands[0].clone(),
            _ => {
                lines.push(format!(
                    "  {}. {}.",
                    lines.len(),
                    step(program, index, &operands)
                ));
                format!("step {}", lines.len() - 1)
            }
        });
    }
    if lines.len() == 1 {
        lines.push(format!("  1. Take {}.", names[0]));
    }
    if let Some(comment) = parsed.comment.clone() {
        lines.push(format!(
            "  The comment {} has no effect.",
            quoted(&text[comment])
        ));
    }
    lines.join("\n")
}

fn step(program: &Program, index: usize, operands: &[String]) -> String {
    let first = operands.first().map_or("", String::as_str);
    match &program.ops[index] {
        Op::Dice(dice) => {
            let label = program
                .label(index)
                .map(|label| format!(", labelled {}", quoted(label)));
            let is_alone = dice.pool_size() == Some(1) || dice.passes.iter().any(Pass::counts);
            let sum = if is_alone { "" } else { "; add them up" };
            format!(
                "Roll {}{sum}{}",
                rolled(dice, operands),
                label.unwrap_or_default()
            )
        }
        Op::Pool { terms, passes } => {
            let terms = program
                .pooled(index, terms)
                .map(|(_, dice)| format!("({})", rolled(dice, &[])));
            let (terms, passes) = (listed(&terms.collect::<Vec<_>>(), "and"), clauses(passes));
            let rest = if first == "0" {
                String::new()
            } else {
                format!(", with {first}")
            };
            format!("Roll {terms} as one pool{passes}; add them up{rest}")
        }
        Op::Group { passes, .. } => {
            let sum = if passes.iter().any(Pass::counts) {
                ""
            } else {
                "; add them up"
            };
            format!(
                "Treat each total as one die: {}{}{sum}",
                listed(operands, "and"),
                clauses(passes)
            )
        }
        Op::Abs => format!("Take {first} without its sign"),
        Op::Round(Rounding::Floor) => format!("Round {first} down"),
        Op::Round(Rounding::Ceil) => format!("Round {first} up"),
        Op::Round(Rounding::Truncate) => format!("Round {first} toward zero"),
        Op::Round(Rounding::HalfAway) => {
            format!("Round {first} to the nearest, halves away from zero")
        }
        Op::Round(Rounding::HalfUp) => format!("Round {first} to the nearest, halves up"),
        &Op::Binary(operator) => arithmetic(first, operator, &operands[1]),
        _ => format!("Negate {first}"),
    }
}

fn arithmetic(a: &str, operator: Binary, b: &str) -> String {
    match operator {
        Binary::Add => format!("Add {a} and {b}"),
        Binary::Subtract => format!("Subtract {b} from {a}"),
        Binary::Multiply => format!("Multiply {a} by {b}"),
        Binary::Divide => format!("Divide {a} by {b}, exactly"),
        Binary::FloorDivide => format!("Divide {a} by {b}, and round down"),
        Binary::Remainder(remainder) => {
            let sign = if remainder == Remainder::Truncated {
                a
            } else {
                b
            };
            format!("Take the remainder of {a} divided by {b}, with the sign of {sign}")
        }
        Binary::Min => format!("Take the lower of {a} and {b}"),
        Binary::Max => format!("Take the higher of {a} and {b}"),
        Binary::Compare(comparison) => {
            format!(
                "Give 1 if {a} is {}, and otherwise 0",
                compared(comparison, b)
            )
        }
    }
}

fn rolled(dice: &Dice, operands: &[String]) -> String {
    let count = match dice.count {
        Count::Fixed(count) => counted(count, "die", "dice"),
        Count::Rolled { .. } => format!("as many dice as {},", operands[0]),
    };
    let faces = match dice.faces.listed() {
        Some(ranges) => {
            let ranges = ranges
                .iter()
                .map(|range| match range.start() == range.end() {
                    true => range.start().to_string(),
                    false => format!("{} to {}", range.start(), range.end()),
                });
            listed(&ranges.collect::<Vec<_>>(), "and")
        }
        None => format!("1 to {}", operands[operands.len() - 1]),
    };
    let explodes = dice.explosions().next().is_some();
    let scope = if explodes { ", extra dice too" } else { "" };
    let rerolls = dice
        .rerolls
        .iter()
        .map(|it| format!("; {}{scope}", reroll(it)));
    format!(
        "{count} with faces {faces}{}{}",
        rerolls.collect::<String>(),
        clauses(&dice.passes)
    )
}

fn clauses(passes: &[Pass]) -> String {
    let clause = |pass: &Pass| match pass {
        Pass::Reroll(it) => reroll(it),
        Pass::Explode(it) => explosion(it),
        Pass::Score(it) => score(*it),
        Pass::Select(it) => selection(*it),
        Pass::Filter { on, keeps: true } => format!("keep only those that show {}", faces(on)),
        Pass::Filter { on, keeps: false } => format!("drop those that show {}", faces(on)),
        Pass::KeepEither(it, on) => format!("{} and those that show {}", selection(*it), faces(on)),
    };
    passes
        .iter()
        .flat_map(|pass| ["; ".to_owned(), clause(pass)])
        .collect()
}

fn reroll(reroll: &Reroll) -> String {
    let times = if reroll.repeats {
        "until it does not"
    } else {
        "once"
    };
    format!("reroll each that shows {}, {times}", faces(&reroll.on))
}

fn explosion(explosion: &Explosion) -> String {
    let on = explosion.on.as_ref().map_or("its top face".into(), faces);
    let extra = match explosion.compounds {
        true => "roll again and add to that die",
        false => "roll an extra die",
    };
    let penalty = if explosion.penetrates {
        ", counting one less"
    } else {
        ""
    };
    let again = if explosion.repeats {
        "can explode too"
    } else {
        "never explodes"
    };
    format!("for each that shows {on}, {extra}{penalty} (that roll {again})")
}

fn score(score: Score) -> String {
    let unseen = |is_hidden| if is_hidden { " in the total only" } else { "" };
    match score {
        Score::Min { bound, is_hidden } => {
            format!("raise any below {bound} to {bound}{}", unseen(is_hidden))
        }
        Score::Max { bound, is_hidden } => {
            format!("lower any above {bound} to {bound}{}", unseen(is_hidden))
        }
        Score::Count(on) => format!("count those that show {}", faces(&on.into())),
        Score::Failure(on, overlap) => {
            let on = faces(&on.into());
            match overlap {
                Overlap::Cancels => format!("subtract one for each that shows {on}"),
                Overlap::Fails => format!("make each that shows {on} worth -1"),
                Overlap::Succeeds => format!("subtract one for each other die that shows {on}"),
            }
        }
    }
}

fn selection(selection: Selection) -> String {
    match selection {
        Selection::Highest(count) => format!("keep the highest {count}"),
        Selection::Lowest(count) => format!("keep the lowest {count}"),
        Selection::Drop { highest: 0, lowest } => format!("drop the lowest {lowest}"),
        Selection::Drop { highest, lowest: 0 } => format!("drop the highest {highest}"),
        Selection::Drop { highest, lowest } => {
            format!("drop the highest {highest} and the lowest {lowest}")
        }
        _ => "keep them all".into(),
    }
}

fn faces(on: &AnyOf) -> String {
    let each = on.0.iter().map(|&condition| {
        let (comparison, number) = Comparison::of(condition);
        compared(comparison, &number.to_string())
    });
    listed(&each.collect::<Vec<_>>(), "or")
}

fn compared(comparison: Comparison, number: &str) -> String {
    let words = match comparison {
        Comparison::Equal => "",
        Comparison::NotEqual => "other than ",
        Comparison::Less => "less than ",
        Comparison::AtMost => "at most ",
        Comparison::Greater => "more than ",
        Comparison::AtLeast => "at least ",
    };
    format!("{words}{number}")
}
