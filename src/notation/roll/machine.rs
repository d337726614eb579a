//! Running a program once, on numbers in place of odds.

use std::sync::Arc;

use rand::Rng;

use super::Roll;
use super::source::FaceSource;
use super::table::{self, Fate, MANY, Record, Thrower};
use crate::Result;
use crate::error::checked_outcome;
use crate::limits::{List, budget, cost, prices};
use crate::notation::Options;
use crate::notation::expr::Reading;
use crate::notation::ratio::Ratio;
use crate::notation::syntax::{Binary, Count, Dice, Op, Program, Rounding, numbered};
use crate::rules::Pass;

/// In bytes. It bounds the passes, conditions and ranges that one die meets.
const SHORT_TEXT: usize = 1000;

pub(in crate::notation) fn roll(
    reading: &Arc<Reading>,
    options: &Options,
    rng: &mut (impl Rng + ?Sized),
) -> Result<Roll> {
    let program = &reading.parsed.program;
    let (dice, may_grow) = written_dice(program);
    let mut work = || {
        budget::spend(cost!(program.ops.len(), prices::ITEM))?;
        let mut machine = Roller {
            program,
            rng,
            depth: options.depth,
            table: List::with_capacity(dice)?,
            top: Rolled::default(),
            below: Vec::new(),
        };
        let mut index = 0;
        while index < program.ops.len() {
            // A number that is used at once needs no place on the stack.
            let result = match program.ops[index..] {
                [Op::Number(number), Op::Binary(operator), ..] => {
                    index += 1;
                    machine.apply(operator, number.into())
                }
                _ => machine.step(index),
            };
            result.map_err(|error| error.at(program.span(index)))?;
            index += 1;
        }
        Ok(Roll {
            reading: Arc::clone(reading),
            records: machine.table.into_vec(),
            total: machine.top.value.rounded(Rounding::Floor),
        })
    };
    // Opening a question takes as long as a small roll, which cannot reach the default limits.
    let is_small = !may_grow && dice < MANY && program.printed.len() <= SHORT_TEXT;
    let rolled = match options.limits {
        None if is_small => work(),
        limits => budget::question(limits, work),
    };
    rolled.map_err(|error| error.at(program.span(program.ops.len() - 1)))
}

/// The dice whose number is written, up to [`MANY`], and whether there may be others.
#[inline]
fn written_dice(program: &Program) -> (u64, bool) {
    let (mut written, mut may_grow) = (0, false);
    for dice in program.ops.iter().filter_map(Op::dice) {
        may_grow |= !dice.rerolls.is_empty() || dice.passes.iter().any(Pass::rolls_dice);
        match dice.count {
            Count::Fixed(count) => written = (written + count).min(MANY),
            Count::Rolled { .. } => may_grow = true,
        }
    }
    (written, may_grow)
}

#[derive(Clone, Copy)]
struct Rolled {
    value: Ratio,
    /// Its dice are on the table from here.
    first_die: usize,
}

impl Default for Rolled {
    fn default() -> Self {
        Rolled {
            value: 0.into(),
            first_die: 0,
        }
    }
}

struct Roller<'a, R: ?Sized> {
    program: &'a Program,
    rng: &'a mut R,
    depth: u32,
    table: List<Record>,
    /// The stack. With its top apart, a lone term allocates none.
    top: Rolled,
    below: Vec<Rolled>,
}

impl<R: Rng + ?Sized> Roller<'_, R> {
    fn step(&mut self, index: usize) -> Result<()> {
        let op = &self.program.ops[index];
        if op.operand_count() == 0 {
            if index > 0 {
                self.below.push(self.top);
            }
            self.top.first_die = self.table.len();
        }
        self.top.value = match op {
            &Op::Number(number) => number.into(),
            &Op::Decimal(ratio) => ratio,
            Op::Variable(name) => return Err(name.unbound()),
            Op::Dice(dice) => {
                let first = self.table.len();
                self.throw(dice, index)?;
                self.worth_from(first)?
            }
            Op::Pooled(_) => 0.into(),
            Op::Pool { terms, passes } => {
                let first = self.table.len();
                for (index, dice) in self.program.pooled(index, terms) {
                    self.throw(dice, index)?;
                }
                passes
                    .iter()
                    .try_for_each(|pass| table::apply(&mut self.table[first..], pass))?;
                self.top
                    .value
                    .combined(Binary::Add, self.worth_from(first)?)?
            }
            Op::Group { entries, passes } => self.group(*entries, passes)?,
            Op::Negate => self.top.value.negated()?,
            Op::Abs => self.top.value.abs()?,
            &Op::Round(rounding) => self.top.value.rounded(rounding).into(),
            &Op::Binary(operator) => {
                let right = self.pop();
                return self.apply(operator, right);
            }
        };
        Ok(())
    }

    #[inline]
    fn apply(&mut self, operator: Binary, right: Ratio) -> Result<()> {
        self.top.value = self.top.value.combined(operator, right)?;
        Ok(())
    }

    fn pop(&mut self) -> Ratio {
        std::mem::replace(&mut self.top, self.below.pop().unwrap_or_default()).value
    }

    /// Rolls a term. If it has operands, the first is left on the stack.
    fn throw(&mut self, dice: &Dice, op: usize) -> Result<()> {
        let numbered_faces;
        let ranges = match (dice.faces.listed(), dice.count) {
            (Some(ranges), _) => ranges,
            (None, count) => {
                let is_alone = matches!(count, Count::Fixed(_));
                numbered_faces = [numbered(if is_alone {
                    self.top.value
                } else {
                    self.pop()
                })?];
                &numbered_faces
            }
        };
        let count = match dice.count {
            Count::Fixed(count) => count,
            Count::Rolled { .. } => dice.checked_count(self.top.value)?,
        };
        let mut thrower = Thrower {
            table: &mut self.table,
            rng: &mut *self.rng,
            faces: FaceSource::new(ranges),
            rerolls: &dice.rerolls,
            op,
            depth: self.depth,
        };
        thrower.throw(count, &dice.passes)
    }

    fn worth_from(&self, first: usize) -> Result<Ratio> {
        let kept = self.table[first..].iter().filter(|die| die.is_kept());
        checked_outcome(kept.map(|die| i128::from(die.face.worth)).sum()).map(Ratio::from)
    }

    fn group(&mut self, len: usize, passes: &[Pass]) -> Result<Ratio> {
        let operands = self
            .below
            .drain(self.below.len() + 1 - len..)
            .chain([self.top]);
        let entries = operands.map(|entry| Record::new(entry.value, 0, entry.first_die));
        let mut entries: Vec<_> = entries.collect();
        passes
            .iter()
            .try_for_each(|pass| table::apply(&mut entries, pass))?;
        let (mut total, mut end) = (Ratio::from(0), self.table.len());
        for entry in entries.iter().rev() {
            if entry.is_kept() {
                total = total.combined(Binary::Add, entry.face.worth)?;
            } else {
                budget::spend((end - entry.origin) as u64)?;
                let dice = self.table[entry.origin..end].iter_mut();
                dice.filter(|die| die.is_kept())
                    .for_each(|die| die.fate = Fate::Dropped);
            }
            end = entry.origin;
        }
        self.top.first_die = end;
        Ok(total)
    }
}
