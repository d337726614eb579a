//! A group with no commas, which each dialect reads in its own way.

use super::ambiguity;
use super::cursor::unsupported;
use super::expression::{Level, Parser};
use super::modifiers::{MOST_IN_A_DIALECT, Modifiers, too_many};
use crate::Result;
use crate::notation::facts::Facts;
use crate::notation::grammar::LoneEntry;
use crate::notation::ratio::Ratio;
use crate::notation::syntax::{Binary, Comparison, Count, Dice, Op, Rounding, Span, check_enough};
use crate::rules::{Condition, Pass, Score};

impl Parser<'_> {
    /// Applies `modifiers`, which end at the cursor, to the only entry of a group.
    pub(super) fn lone_entry(
        &mut self,
        inner: &Level,
        modifiers: Modifiers,
        brackets: Span,
    ) -> Result<()> {
        let (grammar, first_op) = (self.cursor.grammar, inner.first_op);
        let (mut passes, span) = (modifiers.passes, brackets.start..self.cursor.at);
        match grammar.lone_selection {
            LoneEntry::Doubtful if inner.has_several_dice => {
                let entry = &self.parsed.program.ops[first_op..];
                ambiguity::check_lone_entry(self.cursor, &passes, brackets, entry, &inner.pluses)?;
            }
            LoneEntry::Doubtful => {}
            _ if passes.is_empty() => return Ok(()),
            LoneEntry::LoneTerm if self.is_signed_term(inner) => {}
            LoneEntry::LoneTerm => {
                if let Some(own) = self.parsed.program.ops.last_mut().and_then(Op::passes_mut) {
                    if own.len() + passes.len() > MOST_IN_A_DIALECT {
                        return Err(too_many(span));
                    }
                    own.append(&mut passes);
                    return Ok(());
                }
            }
            LoneEntry::Total => {
                check_enough(1, modifiers.fewest).map_err(|error| error.at(span.clone()))?;
            }
            LoneEntry::EachDie => {
                let counts = passes.split_off(passes.partition_point(|pass| !pass.counts()));
                if !passes.is_empty() {
                    self.rank_dice(first_op, passes, modifiers.fewest, span.clone())?;
                }
                let tests_dice = grammar.lone_count == LoneEntry::EachDie
                    && !self.loose_dice_from(first_op).is_empty();
                match counts[..] {
                    [] => return Ok(()),
                    _ if tests_dice => return self.count_dice(first_op, counts, span),
                    _ => passes = counts,
                }
            }
        }
        self.push_group(1, passes, span);
        Ok(())
    }

    /// Whether the entry starts with a `+`, which leaves no op but makes it one total.
    fn is_signed_term(&self, inner: &Level) -> bool {
        let printed = &self.parsed.program.printed[inner.printed_at..];
        printed.trim_start_matches('(').starts_with('+')
    }

    /// Keeps and drops among all the dice of the entry that starts at `first_op`.
    fn rank_dice(
        &mut self,
        first_op: usize,
        mut passes: Vec<Pass>,
        fewest: u64,
        span: Span,
    ) -> Result<()> {
        let (cursor, terms) = (self.cursor, self.loose_dice_from(first_op).to_vec());
        let ops = &mut self.parsed.program.ops;
        let is_ranked = |dice: &Dice| dice.passes.iter().any(|it| it.ranks_dice() || it.counts());
        if terms
            .iter()
            .any(|&at| !matches!(&ops[at], Op::Dice(dice) if !is_ranked(dice)))
        {
            let what = "ranking the dice of an entry that has a keep, drop, count or group in it";
            return Err(unsupported(what, cursor, span));
        }
        if let [at] = terms[..]
            && let Op::Dice(dice) = &mut ops[at]
        {
            dice.passes.append(&mut passes);
            dice.fewest = fewest;
            return match dice.count {
                Count::Fixed(count) => check_enough(count, fewest).map_err(|it| it.at(span)),
                Count::Rolled { .. } => Ok(()),
            };
        }
        let mut count = 0u64;
        let is_added = added_ops(&ops[first_op..]);
        for &at in &terms {
            match std::mem::replace(&mut ops[at], Op::Number(0)) {
                Op::Dice(dice) if is_added[at - first_op] && dice.faces.listed().is_some() => {
                    if let Count::Fixed(more) = dice.count {
                        count = count.saturating_add(more);
                        ops[at] = Op::Pooled(dice);
                        continue;
                    }
                }
                _ => {}
            }
            let what = "ranking the dice of several terms that are not a plain sum";
            return Err(unsupported(what, cursor, span));
        }
        check_enough(count, fewest).map_err(|error| error.at(span.clone()))?;
        if !terms.is_empty() {
            let terms = terms.iter().map(|at| self.next_op() - at).collect();
            self.push(Op::Pool { terms, passes }, span);
        }
        Ok(())
    }

    /// Tests each die of the entry's one term, with the arithmetic applied to it. So the entry
    /// becomes that term alone, with the conditions solved for the face.
    fn count_dice(&mut self, first_op: usize, counts: Vec<Pass>, span: Span) -> Result<()> {
        let (cursor, ops) = (self.cursor, &self.parsed.program.ops);
        let refuse = || {
            let what = "a count of one entry that is not one term of dice, scaled and shifted,";
            unsupported(what, cursor, span.clone())
        };
        let &[at] = self.loose_dice_from(first_op) else {
            return Err(refuse());
        };
        let mut dice = match &ops[at] {
            Op::Dice(dice) if !dice.passes.iter().any(Pass::counts) => dice.clone(),
            _ => return Err(refuse()),
        };
        if ops[first_op..]
            .iter()
            .any(|op| matches!(op, Op::Variable(_)))
        {
            self.parsed.is_provisional = true;
            self.push_group(1, counts, span);
            return Ok(());
        }
        let line = Affine::of(&ops[first_op..], at - first_op).ok_or_else(refuse)?;
        for pass in counts {
            let solved = |on| line.solved(on).ok_or_else(refuse);
            dice.passes.push(match pass {
                Pass::Score(Score::Count(on)) => Pass::Score(Score::Count(solved(on)?)),
                Pass::Score(Score::Failure(on, overlap)) => {
                    Pass::Score(Score::Failure(solved(on)?, overlap))
                }
                other => other,
            });
        }
        let start = at - dice.operand_ops();
        let program = &mut self.parsed.program;
        program.ops[at] = Op::Dice(dice);
        for unused in [at + 1..program.ops.len(), first_op..start] {
            program.ops.drain(unused.clone());
            program.places.drain(unused);
        }
        self.loose_dice.pop();
        self.loose_dice.push(self.next_op() - 1);
        Ok(())
    }
}

/// For each op of one operand, whether its result is simply added into the whole.
fn added_ops(ops: &[Op]) -> Vec<bool> {
    let (mut is_added, mut waiting) = (vec![false; ops.len()], vec![true]);
    for (op, is_added) in ops.iter().zip(&mut is_added).rev() {
        *is_added = waiting.pop() == Some(true);
        match op {
            Op::Binary(Binary::Add) => waiting.extend([*is_added; 2]),
            Op::Binary(Binary::Subtract) => waiting.extend([*is_added, false]),
            _ => waiting.extend(std::iter::repeat_n(false, op.operand_count())),
        }
    }
    is_added
}

/// `slope * face + offset`.
#[derive(Clone, Copy)]
struct Affine {
    slope: Ratio,
    offset: Ratio,
}

impl Affine {
    /// What `ops` make of the result of the one at `dice`, if that is a line.
    fn of(ops: &[Op], dice: usize) -> Option<Affine> {
        let mut stack: Vec<(Facts, Option<Affine>)> = Vec::new();
        for (index, op) in ops.iter().enumerate() {
            let operands = stack.split_off(stack.len() - op.operand_count());
            let line = match (op, &operands[..]) {
                _ if index == dice => Some(Affine {
                    slope: 1.into(),
                    offset: 0.into(),
                }),
                (Op::Negate, &[(_, Some(line))]) => line.then(Binary::Multiply, (-1).into()),
                (&Op::Binary(operator), &[(_, Some(line)), (right, _)]) => {
                    line.then(operator, right.constant?)
                }
                (&Op::Binary(operator), &[(left, _), (_, Some(line))]) => match operator {
                    Binary::Add | Binary::Multiply => line.then(operator, left.constant?),
                    Binary::Subtract => line
                        .then(Binary::Multiply, (-1).into())?
                        .then(Binary::Add, left.constant?),
                    _ => None,
                },
                _ => None,
            };
            let shapes: Vec<_> = operands.iter().map(|operand| operand.0).collect();
            stack.push((Facts::after(op, &shapes), line));
        }
        stack.pop()?.1
    }

    fn then(self, operator: Binary, constant: Ratio) -> Option<Affine> {
        let slope = match operator {
            Binary::Add | Binary::Subtract => self.slope,
            Binary::Multiply | Binary::Divide => self.slope.combined(operator, constant).ok()?,
            _ => return None,
        };
        let offset = self.offset.combined(operator, constant).ok()?;
        Some(Affine { slope, offset })
    }

    /// The faces for which the line meets a condition that includes its number.
    fn solved(self, condition: Condition) -> Option<Condition> {
        let (comparison, number) = Comparison::of(condition);
        let rise = Ratio::from(number).combined(Binary::Subtract, self.offset);
        let face = rise.ok()?.combined(Binary::Divide, self.slope).ok()?;
        let never = Condition::Below(i64::MIN);
        Some(match (comparison, self.slope > 0.into()) {
            (Comparison::Equal, _) => face.whole().map_or(never, Condition::Equal),
            (Comparison::AtLeast, true) | (Comparison::AtMost, false) => {
                Condition::AtLeast(face.rounded(Rounding::Ceil))
            }
            _ => Condition::AtMost(face.rounded(Rounding::Floor)),
        })
    }
}
