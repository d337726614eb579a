//! From a program to exact odds.

mod dice;
mod selection;
mod value;

use self::dice::{PreparedDie, Rolls};
use self::value::Value;
use super::Options;
use super::syntax::{Count, Dice, Op, Program, Span};
use crate::limits::{budget, cost, prices};
use crate::num::width_of;
use crate::{Distribution, Fraction, Result};

/// The odds of an [`Expr`](crate::Expr), and how much the depth of explosions touched them.
///
/// ```
/// use dice::Expr;
/// use dice::notation::Options;
///
/// let odds = "2d6!".parse::<Expr>()?.evaluate(&Options::new().depth(1))?;
/// assert_eq!(odds.distribution().highest(), &24);
/// // Each die is stopped by two sixes in a row.
/// assert_eq!(odds.cutoff_chance().to_string(), "71/1296");
/// assert_eq!(odds.into_distribution().mean().to_string(), "49/6");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Evaluation {
    distribution: Distribution,
    cutoff_chance: Fraction,
}

impl Evaluation {
    /// The odds of each result. See [`Evaluation`] for an example.
    pub fn distribution(&self) -> &Distribution {
        &self.distribution
    }

    /// The odds of each result, by value. See [`Evaluation`] for an example.
    pub fn into_distribution(self) -> Distribution {
        self.distribution
    }

    /// The exact chance that the depth stopped some die that would have exploded again, whether or
    /// not that changed the result.
    ///
    /// So no probability differs by more than this from its value with endless explosions. It is 0
    /// if nothing explodes. See [`Evaluation`] for an example.
    pub fn cutoff_chance(&self) -> &Fraction {
        &self.cutoff_chance
    }
}

pub(super) fn evaluate(program: &Program, options: &Options) -> Result<Evaluation> {
    let mut machine = Machine::new(program, options.depth, Rolls::All);
    let len = program.ops.len();
    let distribution = budget::question(options.limits, || machine.run(0..len))
        .map_err(|error| error.at(machine.span(len - 1)))?;
    Ok(Evaluation {
        distribution,
        cutoff_chance: 1 - machine.uncut_chance,
    })
}

/// Runs ops on a stack of values.
struct Machine<'a> {
    program: &'a Program,
    depth: u32,
    rolls: Rolls,
    /// Each value with the index of the op that made it.
    stack: Vec<(Value, usize)>,
    /// The chance that the depth has stopped no die so far.
    uncut_chance: Fraction,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, depth: u32, rolls: Rolls) -> Self {
        Machine {
            program,
            depth,
            rolls,
            stack: Vec::new(),
            uncut_chance: 1.into(),
        }
    }

    /// Runs the ops of one whole operand.
    fn run(&mut self, ops: std::ops::Range<usize>) -> Result<Distribution> {
        for index in ops {
            self.step(index)
                .map_err(|error| error.at(self.span(index)))?;
        }
        let (value, index) = only(std::mem::take(&mut self.stack));
        value
            .into_whole()
            .map_err(|error| error.at(self.span(index)))
    }

    fn step(&mut self, index: usize) -> Result<()> {
        budget::spend(prices::DISTRIBUTION)?;
        let op = &self.program.ops[index];
        let first = self.stack.len() - operand_count(op);
        let mut operands = Vec::new();
        for (mut value, made_by) in self.stack.split_off(first) {
            if !Value::can_defer(op) {
                value = value
                    .settled()
                    .map_err(|error| error.at(self.span(made_by)))?;
            }
            operands.push(value);
        }
        let result = match *op {
            Op::Number(number) => Distribution::constant(number).into(),
            Op::Decimal(ratio) => Value::Fractional(Distribution::constant(ratio)),
            Op::Dice(ref dice) => self.roll(dice, index, operands)?,
            Op::Group { ref scoring, .. } => selection::group(operands, scoring)?,
            Op::Negate => only(operands).negated()?,
            Op::Abs => only(operands).abs()?,
            Op::Round(rounding) => only(operands).rounded(rounding)?,
            Op::Binary(operator) => {
                let right = operands.split_off(1);
                only(operands).combined(operator, only(right))?
            }
        };
        budget::check_memory(0)?;
        self.stack.push((result, index));
        Ok(())
    }

    fn roll(&mut self, dice: &Dice, index: usize, operands: Vec<Value>) -> Result<Value> {
        let count = match dice.count {
            Count::Fixed(count) => Distribution::constant(count.cast_signed()),
            Count::Rolled { .. } => dice::checked_count(only(operands))?,
        };
        let die = PreparedDie::new(dice, self.depth, self.rolls)?;
        let Some(one_uncut) = &die.uncut_chance else {
            return die.roll(&count);
        };
        if self.rolls == Rolls::Uncut {
            return die.roll(&count.given_all(one_uncut)?.1);
        }
        let result = die.roll(&count)?;
        // Terms are independent, so their chances multiply.
        let count = self.uncut_count(dice, index)?.unwrap_or(count);
        let all_uncut = count.given_all(one_uncut)?.0;
        let [a, b] = [&self.uncut_chance, &all_uncut].map(|chance| width_of(chance.parts().1));
        budget::spend(cost!(prices::gcd(a.min(b)), 2).saturating_add(cost!(a + 10, b + 10, 6)))?;
        self.uncut_chance *= all_uncut;
        Ok(result)
    }

    /// The odds of a count that itself explodes, given that the depth stopped none of its dice.
    ///
    /// A machine for [`Rolls::Uncut`] never calls this, so it recurses one level at most.
    fn uncut_count(&self, dice: &Dice, index: usize) -> Result<Option<Distribution>> {
        let Count::Rolled { ops } = dice.count else {
            return Ok(None);
        };
        budget::spend(ops as u64)?;
        let explodes = |op: &Op| matches!(op, Op::Dice(dice) if dice.rolling.explosion.is_some());
        if !self.program.ops[index - ops..index].iter().any(explodes) {
            return Ok(None);
        }
        let mut machine = Machine::new(self.program, self.depth, Rolls::Uncut);
        machine.run(index - ops..index).map(Some)
    }

    fn span(&self, index: usize) -> Span {
        self.program.spans[index].clone()
    }
}

fn operand_count(op: &Op) -> usize {
    match op {
        Op::Number(_) | Op::Decimal(_) => 0,
        Op::Dice(dice) => usize::from(matches!(dice.count, Count::Rolled { .. })),
        Op::Negate | Op::Abs | Op::Round(_) => 1,
        Op::Binary(_) => 2,
        Op::Group { entries, .. } => *entries,
    }
}

fn only<T>(mut values: Vec<T>) -> T {
    debug_assert_eq!(values.len(), 1);
    values.swap_remove(0)
}
