//! Operators, parsed with a stack of open brackets in place of recursion.

use super::brackets::Bracket;
use super::cursor::Cursor;
use super::surroundings::Advantage;
use super::{Context, Parsed, ambiguity};
use crate::notation::facts::Facts;
use crate::notation::grammar::Fractions;
use crate::notation::syntax::{Binary, Op, Program, Rounding, Span};
use crate::{Error, Result};

/// An open bracket, and the operators in it that wait for their right sides.
#[derive(Default)]
pub(super) struct Level {
    pub(super) bracket: Bracket,
    /// From the function's name, if any, to the bracket.
    pub(super) opener: Span,
    pub(super) first_op: usize,
    /// Where the bracket starts in the standard spelling.
    pub(super) printed_at: usize,
    /// Whether `floor`, `ceil` or `round` is open, here or further out.
    pub(super) is_rounded: bool,
    /// The entries that a comma or the closing bracket has ended.
    pub(super) entries: usize,
    pub(super) has_comma: bool,
    pub(super) has_dice: bool,
    pub(super) has_several_dice: bool,
    /// Where each `+` between terms stands.
    pub(super) pluses: Vec<usize>,
    /// A `/` or a decimal in the current product that nothing rounds.
    pub(super) unrounded: Option<Span>,
    pub(super) waiting: Waiting,
}

#[derive(Default)]
pub(super) struct Waiting {
    comparison: Operands,
    sum: Operands,
    product: Operands,
    /// Where each minus before the next term stands.
    negations: Vec<usize>,
}

/// Operands joined by operators of one precedence.
#[derive(Default)]
struct Operands {
    start: usize,
    operator: Option<Binary>,
}

impl Operands {
    /// Takes in an operand whose ops are in the program, and gives the span of all so far.
    fn extend(&mut self, operand: Span, program: &mut Program) -> Span {
        match self.operator.take() {
            Some(operator) => program.push(Op::Binary(operator), self.start..operand.end),
            None => self.start = operand.start,
        }
        self.start..operand.end
    }
}

/// Text whose ops are in the program.
pub(super) struct Operand {
    pub(super) span: Span,
    pub(super) first_op: usize,
    pub(super) ending: LastToken,
}

/// What a comparison or a label finds straight before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LastToken {
    Number,
    /// Dice or a group that leave one die or one count: every dialect compares the same thing.
    OneDie,
    SeveralDice,
    /// An explosion that could still take a condition.
    Explosion,
}

pub(super) struct Parser<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) context: Context<'a>,
    pub(super) level: Level,
    pub(super) outer: Vec<Level>,
    /// The indices of the dice and groups so far, but for those that `[[ ]]` made into numbers.
    pub(super) loose_dice: Vec<usize>,
    pub(super) parsed: Parsed,
}

impl<'a> Parser<'a> {
    pub(super) fn new(cursor: Cursor<'a>, context: Context<'a>) -> Self {
        Parser {
            cursor,
            context,
            level: Level::default(),
            outer: Vec::new(),
            loose_dice: Vec::new(),
            parsed: Parsed::default(),
        }
    }

    pub(super) fn run(mut self, advantage: Option<Advantage>) -> Result<Parsed> {
        self.skip_command();
        self.warn_of_leading_sign();
        let mut operand = self.open_until_term()?;
        loop {
            if self.operator_after(operand)? || self.comma()? {
                operand = self.open_until_term()?;
            } else if let Some(outer) = self.outer.pop() {
                operand = match self.close(outer)? {
                    Some(operand) => operand,
                    None => self.open_until_term()?,
                };
            } else {
                break;
            }
        }
        self.end()?;
        if let Some(advantage) = advantage {
            self.apply_advantage(advantage);
        }
        self.make_whole()?;
        Ok(self.parsed)
    }

    pub(super) fn print(&mut self, text: &str) {
        self.parsed.program.printed += text;
    }

    pub(super) fn push(&mut self, op: Op, span: Span) {
        self.parsed.program.push(op, span);
    }

    pub(super) fn next_op(&self) -> usize {
        self.parsed.program.ops.len()
    }

    /// Reads signs and opening brackets up to a number, a variable or dice.
    fn open_until_term(&mut self) -> Result<Operand> {
        loop {
            self.cursor.skip_space();
            let start = self.cursor.at;
            if let Some(operand) = self.term()? {
                return Ok(operand);
            }
            if self.cursor.at > start {
                // The sides of the dice are in a bracket, which is now open.
            } else if self.cursor.eat("-") {
                self.level.waiting.negations.push(start);
                self.print("-");
            } else if self.cursor.eat("+") {
                // In Avrae it turns dice into one total.
                self.print(if self.cursor.grammar.is_neutral() {
                    ""
                } else {
                    "+"
                });
            } else {
                self.open()?;
            }
        }
    }

    /// Applies the operators that an operand completes, and says whether another one follows.
    fn operator_after(&mut self, operand: Operand) -> Result<bool> {
        self.labels(&operand)?;
        let before = self.cursor;
        if before.is_at("**") || before.is_at("^") {
            return Err(before.expected("an operator"));
        }
        let (grammar, mut span) = (before.grammar, operand.span);
        let (level, program) = (&mut self.level, &mut self.parsed.program);
        let waiting = &mut level.waiting;
        while let Some(start) = waiting.negations.pop() {
            span.start = start;
            program.push(Op::Negate, span.clone());
        }

        let product = waiting.product.extend(span, program);
        if let Some(operator) = self.cursor.eat_any(grammar.products) {
            if operator == Binary::Divide && !level.is_rounded {
                level.unrounded.get_or_insert(before.at..self.cursor.at);
            }
            return Ok(wait(&mut waiting.product, operator, program));
        }
        if grammar.is_neutral() {
            ambiguity::check_times_sign(before)?;
        }
        if let (Some(cause), Fractions::NeedRounding) = (level.unrounded.take(), grammar.fractions)
        {
            return Err(ambiguity::unrounded(before, cause, product));
        }

        let sum = waiting.sum.extend(product, program);
        let operators = [("+", Binary::Add), ("-", Binary::Subtract)];
        if let Some(operator) = self.cursor.eat_any(&operators) {
            if operator == Binary::Add && level.bracket == Bracket::Group {
                level.pluses.push(before.at);
            }
            return Ok(wait(&mut waiting.sum, operator, program));
        }

        let has_compared = waiting.comparison.operator.is_some();
        waiting.comparison.extend(sum.clone(), program);
        let Some(comparison) = self.cursor.comparison() else {
            return Ok(false);
        };
        let symbol = before.at..self.cursor.at;
        if grammar.is_neutral() {
            if has_compared {
                let message = "comparisons do not chain; put one of them in parentheses";
                return Err(Error::invalid_input(message).at(symbol));
            }
            ambiguity::check_comparison(self.cursor, operand.ending, sum, comparison, symbol)?;
        }
        Ok(wait(
            &mut waiting.comparison,
            Binary::Compare(comparison),
            program,
        ))
    }

    /// Sees to a total that may be a fraction.
    fn make_whole(&mut self) -> Result<()> {
        let (program, fractions) = (&self.parsed.program, self.cursor.grammar.fractions);
        if fractions == Fractions::NeedRounding || Facts::of(&program.ops).is_whole() {
            return Ok(());
        }
        let span = program.span(program.ops.len() - 1);
        if fractions == Fractions::Truncated {
            self.push(Op::Round(Rounding::Truncate), span);
            return Ok(());
        }
        let drafts = ambiguity::roundings(self.cursor, span.clone());
        let message = "a total that can be fractional is not supported";
        Err(Error::invalid_input(message).at(span).with_rewrites(drafts))
    }
}

/// Leaves an operator to wait for its right side, which is to follow.
fn wait(operands: &mut Operands, operator: Binary, program: &mut Program) -> bool {
    operands.operator = Some(operator);
    program.printed.extend([" ", operator.symbol(), " "]);
    true
}
