//! From a program to exact odds.

mod dice;
mod group;
mod value;

use std::ops::Range;

use self::dice::Term;
use self::value::Value;
use super::Options;
use super::syntax::{Binary, Count, Dice, Op, Program};
use crate::limits::{budget, cost, prices};
use crate::num::width_of;
use crate::pool::{ModifiedDie, explodes_plainly, total_of_ranked};
use crate::rules::Pass;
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
    ///
    /// In a named dialect it is an upper bound if one term has two explosions, or if dice that
    /// explode give the count or the sides of others that do.
    pub fn cutoff_chance(&self) -> &Fraction {
        &self.cutoff_chance
    }
}

pub(super) fn evaluate(program: &Program, options: &Options) -> Result<Evaluation> {
    let whole = program.span(program.ops.len() - 1);
    budget::question(options.limits, || evaluate_within(program, options.depth))
        .map_err(|error| error.at(whole))
}

fn evaluate_within(program: &Program, depth: u32) -> Result<Evaluation> {
    program.check_bound()?;
    let mut machine = Machine::new(program, depth, false);
    Ok(Evaluation {
        distribution: machine.run(0..program.ops.len())?,
        cutoff_chance: 1 - machine.uncut_chance,
    })
}

/// Runs ops on a stack of values.
struct Machine<'a> {
    program: &'a Program,
    depth: u32,
    /// Whether the odds leave out the rolls in which the depth stops a die.
    is_uncut: bool,
    /// Each value with the index of the op that made it.
    stack: Vec<(Value, usize)>,
    /// The chance that the depth has stopped no die so far.
    uncut_chance: Fraction,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, depth: u32, is_uncut: bool) -> Self {
        Machine {
            program,
            depth,
            is_uncut,
            stack: Vec::new(),
            uncut_chance: 1.into(),
        }
    }

    /// Runs the ops of one whole operand.
    fn run(&mut self, ops: Range<usize>) -> Result<Distribution> {
        let program = self.program;
        for index in ops {
            self.step(index)
                .map_err(|error| error.at(program.span(index)))?;
        }
        let (value, index) = only(std::mem::take(&mut self.stack));
        value
            .into_whole()
            .map_err(|error| error.at(program.span(index)))
    }

    fn step(&mut self, index: usize) -> Result<()> {
        budget::spend(prices::DISTRIBUTION)?;
        let program = self.program;
        let op = &program.ops[index];
        let mut operands = Vec::new();
        for (mut value, made_by) in self.stack.split_off(self.stack.len() - op.operand_count()) {
            if !Value::can_defer(op) {
                value = value
                    .settled()
                    .map_err(|error| error.at(program.span(made_by)))?;
            }
            operands.push(value);
        }
        let result = match op {
            &Op::Number(number) => Distribution::constant(number).into(),
            &Op::Decimal(ratio) => Value::Fractional(Distribution::constant(ratio)),
            Op::Variable(name) => return Err(name.unbound()),
            Op::Dice(dice) => self.dice(dice, index, operands)?,
            Op::Pooled(_) => Distribution::constant(0).into(),
            Op::Pool { terms, passes } => {
                only(operands).combined(Binary::Add, self.pool(index, terms, passes)?.into())?
            }
            Op::Group { passes, .. } => group::total(operands, passes)?,
            Op::Negate => only(operands).negated()?,
            Op::Abs => only(operands).abs()?,
            &Op::Round(rounding) => only(operands).rounded(rounding)?,
            &Op::Binary(operator) => {
                let right = operands.split_off(1);
                only(operands).combined(operator, only(right))?
            }
        };
        budget::check_memory(0)?;
        self.stack.push((result, index));
        Ok(())
    }

    fn dice(&mut self, dice: &Dice, index: usize, operands: Vec<Value>) -> Result<Value> {
        let term = Term::new(dice, operands, self.depth)?;
        let explodes = dice.explosions().next().is_some() && !self.is_uncut;
        let dependence = match explodes {
            true => self.dependence(dice, index)?,
            false => Dependence::None,
        };
        let mut cutoff = Fraction::from(0);
        let mut total = |top: i64| {
            let fresh = term.fresh_die(top)?;
            if let (&[count], []) = (term.count.support(), &dice.passes[..]) {
                return Ok(Value::sum_of(fresh.roll, count.unsigned_abs()));
            }
            let die = ModifiedDie::new(&fresh, &dice.passes, self.is_uncut)?;
            if self.is_uncut {
                return dice::total(&die, &die.count_if_uncut(&term.count)?);
            }
            let total = dice::total(&die, &term.count)?;
            if explodes {
                let chance = die.cutoff_chance(match &dependence {
                    Dependence::UncutCount(count) => count,
                    _ => &term.count,
                })?;
                spend_on_chances(&cutoff, &chance)?;
                cutoff += chance * term.top.probability(&top);
            }
            Ok(total)
        };
        let total = match term.top.support() {
            &[top] => total(top)?,
            _ => term
                .top
                .and_then_within(|&top| total(top)?.into_whole())?
                .into(),
        };
        if explodes {
            self.add_cutoff(cutoff, !matches!(dependence, Dependence::Unknown))?;
        }
        Ok(total)
    }

    fn pool(&mut self, index: usize, terms: &[usize], passes: &[Pass]) -> Result<Distribution> {
        let mut kinds = Vec::new();
        for (_, dice) in self.program.pooled(index, terms) {
            let term = Term::new(dice, Vec::new(), self.depth)?;
            kinds.push((term.fresh_die(*term.top.highest())?, dice, term.count));
        }
        let mut pool = Vec::new();
        for (fresh, dice, count) in &kinds {
            let die = ModifiedDie::new(fresh, &dice.passes, self.is_uncut)?;
            self.add_cutoff(die.cutoff_chance(count)?, true)?;
            pool.push((die, count.highest().unsigned_abs()));
        }
        total_of_ranked(pool, passes)
    }

    /// Takes in the chance that the depth stops a die of one more term. If that is not independent
    /// of the terms so far, the sum of the chances is a bound.
    fn add_cutoff(&mut self, chance: Fraction, is_independent: bool) -> Result<()> {
        spend_on_chances(&self.uncut_chance, &chance)?;
        match is_independent {
            true => self.uncut_chance *= 1 - chance,
            false => self.uncut_chance -= chance,
        }
        if self.uncut_chance < 0.into() {
            self.uncut_chance = 0.into();
        }
        Ok(())
    }

    /// A machine for uncut rolls never calls this, so it recurses one level at most.
    fn dependence(&self, dice: &Dice, index: usize) -> Result<Dependence> {
        let operands = index - dice.operand_ops()..index;
        budget::spend(cost!(operands.len(), prices::ITEM))?;
        let inner = self.program.ops[operands.clone()]
            .iter()
            .filter_map(Op::dice);
        if inner.clone().all(|dice| dice.explosions().next().is_none()) {
            return Ok(Dependence::None);
        }
        let is_plain =
            |dice: &Dice| explodes_plainly(&dice.passes) && dice.faces.listed().is_some();
        let is_counted = matches!(dice.count, Count::Rolled { .. });
        if !(is_counted && inner.chain([dice]).all(is_plain)) || self.uncut_chance == 0.into() {
            return Ok(Dependence::Unknown);
        }
        let count = Machine::new(self.program, self.depth, true).run(operands)?;
        Ok(Dependence::UncutCount(count))
    }
}

/// How the depth stopping a term's dice depends on its stopping those of the count or sides.
enum Dependence {
    None,
    /// The odds of the count, given that the depth stopped none of its dice.
    UncutCount(Distribution),
    Unknown,
}

fn spend_on_chances(a: &Fraction, b: &Fraction) -> Result<()> {
    let [a, b] = [a, b].map(|chance| width_of(chance.parts().1));
    budget::spend(cost!(prices::gcd(a.min(b)), 2).saturating_add(cost!(a + 10, b + 10, 6)))
}

fn only<T>(mut values: Vec<T>) -> T {
    debug_assert_eq!(values.len(), 1);
    values.swap_remove(0)
}
