//! Writing a program of any dialect in the neutral notation.

mod passes;

use self::passes::{inclusive, neutral_dice, scoring};
use super::facts::Facts;
use super::parse::Parsed;
use super::spelling::Spelled;
use super::syntax::{Binary, Comparison, Count, Dice, Faces, Op, Program, Rounding, numbered};
use crate::rules::{Pass, Score};
use crate::{Error, Result};

pub(super) use passes::as_one_drop;

/// More dice than this are not listed one by one.
const MOST_LISTED: u64 = 100;

/// What the neutral notation cannot say.
type Unsayable = &'static str;

/// How tightly text binds. A looser operand needs parentheses.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Comparison,
    Sum,
    Product,
    Term,
}

struct Phrase {
    text: String,
    binding: Binding,
    /// Whether a comparison straight after it would be ambiguous.
    ends_in_dice: bool,
    /// Whether it has a `/` or a decimal that nothing rounds.
    is_unrounded: bool,
    shape: Facts,
}

/// The neutral spelling of what was parsed from `text`, with the labels of its dice.
pub(super) fn translate(parsed: &Parsed, text: &str) -> Result<String> {
    let program = &parsed.program;
    if parsed.is_provisional {
        program.check_bound()?;
    }
    write(program, text, true)
}

/// A spelling that programs share if they differ only in how they say one thing.
pub(super) fn meaning(program: &Program, text: &str) -> Option<String> {
    let mut program = program.clone();
    for index in 1..program.ops.len() {
        if let [Op::Number(number), Op::Binary(Binary::Compare(comparison))] =
            &mut program.ops[index - 1..=index]
        {
            (*comparison, *number) = Comparison::of(inclusive(comparison.with(*number)));
        }
    }
    write(&program, text, false).ok()
}

fn write(program: &Program, text: &str, has_labels: bool) -> Result<String> {
    let mut stack: Vec<Phrase> = Vec::new();
    for (index, op) in program.ops.iter().enumerate() {
        let operands = stack.split_off(stack.len() - op.operand_count());
        let shapes: Vec<_> = operands.iter().map(|operand| operand.shape).collect();
        let is_unrounded = match op {
            Op::Round(_) => false,
            Op::Decimal(_) | Op::Binary(Binary::Divide) => true,
            _ => operands.iter().any(|operand| operand.is_unrounded),
        };
        let mut phrase = phrase(program, index, text, operands).map_err(|what| {
            let message = format!("the neutral notation cannot say {what}");
            Error::invalid_input(message).at(program.span(index))
        })?;
        if let (Op::Dice(_), Some(label), true) = (op, program.label(index), has_labels) {
            phrase.text += &format!("[{label}]");
        }
        (phrase.shape, phrase.is_unrounded) = (Facts::after(op, &shapes), is_unrounded);
        stack.push(phrase);
    }
    let whole = stack.swap_remove(0);
    Ok(match whole.is_unrounded {
        true => format!("floor({})", whole.text),
        false => whole.text,
    })
}

fn phrase(
    program: &Program,
    index: usize,
    text: &str,
    mut operands: Vec<Phrase>,
) -> Result<Phrase, Unsayable> {
    let call =
        |name: &str, operands: Vec<Phrase>| Phrase::term(format!("{name}({})", list(operands)));
    Ok(match &program.ops[index] {
        Op::Number(number) => Phrase::term(number.to_string()),
        Op::Decimal(_) => Phrase::term(text[program.span(index)].to_owned()),
        Op::Variable(name) => Phrase::term(format!("@{}", name.0)),
        Op::Pooled(_) => Phrase::term("0".into()),
        Op::Dice(dice) => {
            let mut dice = (**dice).clone();
            if dice.faces.listed().is_none() {
                let sides = operands.pop().and_then(|sides| sides.shape.constant);
                let faces = sides.and_then(|sides| numbered(sides).ok());
                dice.faces = Faces::Listed(vec![faces.ok_or("a rolled number of sides")?]);
            }
            let count = operands.pop().map(|count| format!("({})", count.text));
            let dice = neutral_dice(dice)?;
            let text = count.unwrap_or_default() + &Spelled(&dice).to_string();
            let is_bare = matches!(dice.passes.last(), Some(Pass::Explode(_)));
            Phrase::dice(
                text,
                is_bare || !Op::Dice(Box::new(dice)).leaves_one_number(),
            )
        }
        Op::Pool { terms, passes } => {
            let mut entries = Vec::new();
            for (_, dice) in program.pooled(index, terms) {
                let count = dice
                    .pool_size()
                    .filter(|count| entries.len() as u64 + count <= MOST_LISTED);
                let count = count.ok_or("a keep or drop among so many dice of several kinds")?;
                let die = neutral_dice(Dice {
                    count: Count::Fixed(1),
                    ..dice.clone()
                })?;
                entries.extend((0..count).map(|_| Phrase::term(Spelled(&die).to_string())));
            }
            let (rest, pool) = (operands.swap_remove(0), group(entries, passes)?);
            match rest.shape.constant.map(|constant| constant.whole()) {
                Some(Some(0)) => pool,
                Some(Some(number @ 1..)) => {
                    pool.joined(Binary::Add, Phrase::term(number.to_string()))
                }
                _ => pool.joined(Binary::Add, rest),
            }
        }
        Op::Group { passes, .. } => group(operands, passes)?,
        Op::Negate => {
            let operand = operands.swap_remove(0).within(Binding::Term);
            Phrase::dice(format!("-{}", operand.text), operand.ends_in_dice)
        }
        Op::Abs => call("abs", operands),
        Op::Round(Rounding::Floor) => call("floor", operands),
        Op::Round(Rounding::Ceil) => call("ceil", operands),
        Op::Round(Rounding::HalfAway) => call("round", operands),
        Op::Round(Rounding::HalfUp) if operands[0].shape.is_never_negative() => {
            call("round", operands)
        }
        Op::Round(Rounding::HalfUp) => {
            let raised = operands
                .swap_remove(0)
                .joined(Binary::Add, Phrase::term("0.5".into()));
            call("floor", vec![raised])
        }
        Op::Round(Rounding::Truncate) if operands[0].shape.is_never_negative() => {
            call("floor", operands)
        }
        Op::Round(Rounding::Truncate) => {
            return Err("a total that is truncated and may be negative");
        }
        Op::Binary(Binary::Remainder(_)) => return Err("a remainder"),
        Op::Binary(extreme @ (Binary::Min | Binary::Max)) => call(extreme.symbol(), operands),
        &Op::Binary(operator) => {
            let right = operands.swap_remove(1);
            operands.swap_remove(0).joined(operator, right)
        }
    })
}

impl Phrase {
    fn term(text: String) -> Phrase {
        Phrase::dice(text, false)
    }

    fn dice(text: String, ends_in_dice: bool) -> Phrase {
        Phrase {
            text,
            binding: Binding::Term,
            ends_in_dice,
            is_unrounded: false,
            shape: Facts::default(),
        }
    }

    fn parenthesized(self) -> Phrase {
        Phrase::term(format!("({})", self.text))
    }

    fn within(self, binding: Binding) -> Phrase {
        match self.binding < binding {
            true => self.parenthesized(),
            false => self,
        }
    }

    fn joined(self, operator: Binary, right: Phrase) -> Phrase {
        let (binding, left, right) = match operator {
            Binary::Compare(_) if self.ends_in_dice => (
                Binding::Comparison,
                self.parenthesized(),
                right.within(Binding::Sum),
            ),
            Binary::Compare(_) => (
                Binding::Comparison,
                self.within(Binding::Sum),
                right.within(Binding::Sum),
            ),
            Binary::Add | Binary::Subtract => (
                Binding::Sum,
                self.within(Binding::Sum),
                right.within(Binding::Product),
            ),
            _ => (
                Binding::Product,
                self.within(Binding::Product),
                right.within(Binding::Term),
            ),
        };
        let text = left.text + " " + operator.symbol() + " " + &right.text;
        Phrase {
            text,
            binding,
            ..right
        }
    }
}

fn list(phrases: Vec<Phrase>) -> String {
    Vec::from_iter(phrases.into_iter().map(|phrase| phrase.text)).join(", ")
}

fn group(mut entries: Vec<Phrase>, passes: &[Pass]) -> Result<Phrase, Unsayable> {
    let size = entries.len() as u64;
    let has_effect =
        |pass: &&Pass| !matches!(pass, Pass::Select(it) if size == 1 && it.kept(1) == 1);
    match (size, &Vec::from_iter(passes.iter().filter(has_effect))[..]) {
        (0, _) => return Ok(Phrase::term("0".into())),
        (1, []) => return Ok(entries.swap_remove(0)),
        (1, &[&Pass::Score(Score::Count(on))]) => {
            let (comparison, number) = Comparison::of(on);
            let number = Phrase::term(number.to_string());
            return Ok(entries
                .swap_remove(0)
                .joined(Binary::Compare(comparison), number));
        }
        _ => {}
    }
    let is_whole = entries
        .iter()
        .all(|entry| !entry.is_unrounded || entry.shape.is_whole());
    let is_strict = |pass: &Pass| matches!(pass, &Pass::Score(Score::Count(on) | Score::Failure(on, _)) if inclusive(on) != on);
    if !is_whole && passes.iter().any(is_strict) {
        return Err("a count of fractions with `<` or `>`");
    }
    let passes = scoring(passes, Some(size), (i64::MIN, i64::MAX))?;
    // The neutral notation would ask whether the dice of the entry are meant.
    if size == 1 && passes.iter().any(|pass| pass.ranks_dice() || pass.counts()) {
        return Err("these modifiers on a single total");
    }
    let text = format!("{{{}}}{}", list(entries), Spelled(&passes[..]));
    let entries = size as usize;
    Ok(Phrase::dice(
        text,
        !Op::Group { entries, passes }.leaves_one_number(),
    ))
}
