//! Operators and brackets, parsed with a stack of open brackets in place of recursion.

use super::ambiguity;
use super::cursor::Cursor;
use super::term::{self, Ending, Term};
use crate::notation::syntax::{Binary, Count, Op, Program, Rounding, Span};
use crate::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq)]
enum Bracket {
    /// The whole text.
    #[default]
    None,
    Parenthesis,
    Group,
    Abs,
    Round(Rounding),
    /// `min` or `max`.
    Extreme(Binary),
}

const FUNCTIONS: [(&str, Bracket); 6] = [
    ("abs", Bracket::Abs),
    ("min", Bracket::Extreme(Binary::Min)),
    ("max", Bracket::Extreme(Binary::Max)),
    ("floor", Bracket::Round(Rounding::Floor)),
    ("ceil", Bracket::Round(Rounding::Ceil)),
    ("round", Bracket::Round(Rounding::Nearest)),
];

/// An open bracket, and the operators in it that wait for their right sides.
#[derive(Default)]
struct Level {
    bracket: Bracket,
    /// From the function's name, if any, to the bracket.
    opener: Span,
    first_op: usize,
    /// Whether `floor`, `ceil` or `round` is open, here or further out.
    is_rounded: bool,
    /// The entries that a comma or the closing bracket has ended.
    entries: usize,
    has_dice: bool,
    has_several_dice: bool,
    /// Where each `+` between terms stands.
    pluses: Vec<usize>,
    comparison: Operands,
    sum: Operands,
    product: Operands,
    /// Where each minus before the next term stands.
    negations: Vec<usize>,
    /// A `/` or a decimal in the current product that nothing rounds.
    unrounded: Option<Span>,
}

/// Operands joined by operators of one precedence.
#[derive(Default)]
struct Operands {
    start: usize,
    waiting: Option<Binary>,
}

impl Operands {
    /// Takes in an operand whose ops are in the program, and gives the span of all so far.
    fn extend(&mut self, operand: Span, program: &mut Program) -> Span {
        match self.waiting.take() {
            Some(operator) => push(program, Op::Binary(operator), self.start..operand.end),
            None => self.start = operand.start,
        }
        self.start..operand.end
    }
}

/// Text whose ops are in the program.
struct Operand {
    span: Span,
    ending: Ending,
}

pub(super) struct Parser<'a> {
    cursor: Cursor<'a>,
    most_nesting: u32,
    level: Level,
    outer: Vec<Level>,
    program: Program,
    printed: String,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, most_nesting: u32) -> Self {
        Parser {
            cursor: Cursor { text, at: 0 },
            most_nesting,
            level: Level::default(),
            outer: Vec::new(),
            program: Program::default(),
            printed: String::new(),
        }
    }

    pub(super) fn run(mut self) -> Result<(Program, String)> {
        self.skip_command();
        let mut operand = self.open_until_term()?;
        loop {
            if self.operator_after(operand)? || self.comma()? {
                operand = self.open_until_term()?;
            } else if let Some(outer) = self.outer.pop() {
                operand = self.close(outer)?;
            } else {
                self.end()?;
                return Ok((self.program, self.printed));
            }
        }
    }

    fn skip_command(&mut self) {
        let mut ahead = self.cursor.past_space();
        if (ahead.eat("/roll") || ahead.eat("/r")) && !ahead.is_at_letter() {
            self.cursor = ahead;
        }
    }

    /// Reads signs and opening brackets up to a number or dice.
    fn open_until_term(&mut self) -> Result<Operand> {
        loop {
            self.cursor.skip_space();
            let start = self.cursor.at;
            if let Some(term) = term::number_or_dice(&mut self.cursor)? {
                match term.op {
                    Op::Number(number) => self.printed += &number.to_string(),
                    Op::Decimal(_) => self.printed += &self.cursor.text[term.span.clone()],
                    _ => {}
                }
                return Ok(self.accept(term));
            }
            if self.cursor.eat("-") {
                self.level.negations.push(start);
                self.printed.push('-');
            } else if !self.cursor.eat("+") {
                self.open()?;
            }
        }
    }

    /// Adds a term to the program, and prints its dice and modifiers.
    fn accept(&mut self, term: Term) -> Operand {
        let level = &mut self.level;
        match &term.op {
            Op::Dice(dice) => {
                self.printed += &dice.to_string();
                level.has_several_dice |= level.has_dice || !term.leaves_one_number();
                level.has_dice = true;
            }
            Op::Group { scoring, .. } => self.printed += &scoring.to_string(),
            Op::Decimal(_) if !level.is_rounded => {
                level.unrounded.get_or_insert(term.span.clone());
            }
            _ => {}
        }
        let (span, ending) = (term.span.clone(), term.ending());
        push(&mut self.program, term.op, term.span);
        Operand { span, ending }
    }

    fn open(&mut self) -> Result<()> {
        let start = self.cursor.at;
        let brackets = [("(", Bracket::Parenthesis), ("{", Bracket::Group)];
        let bracket = match self.cursor.eat_any(&brackets) {
            Some(bracket) => bracket,
            None => self.function()?,
        };
        let opener = start..self.cursor.at;
        if self.outer.len() as u64 >= self.most_nesting.into() {
            let most = self.most_nesting;
            let message = format!("too large: the brackets are past the nesting limit of {most}");
            return Err(Error::too_large(message).at(opener));
        }
        self.printed.push(match bracket {
            Bracket::Group => '{',
            _ => '(',
        });
        let inner = Level {
            bracket,
            opener,
            first_op: self.program.ops.len(),
            is_rounded: self.level.is_rounded || matches!(bracket, Bracket::Round(_)),
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.level, inner));
        Ok(())
    }

    /// Reads a function's name and its opening parenthesis.
    fn function(&mut self) -> Result<Bracket> {
        let mut ahead = self.cursor;
        let word = ahead.take_while(char::is_alphabetic);
        let known = FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(word));
        let Some(&(name, bracket)) = known else {
            return Err(self.cursor.expected("dice, a number or a bracket"));
        };
        if !ahead.eat_spaced("(") {
            return Err(ahead.expected(&format!("`(` after `{name}`")));
        }
        self.cursor = ahead;
        self.printed += name;
        Ok(bracket)
    }

    /// Applies the operators that an operand completes, and says whether another one follows.
    fn operator_after(&mut self, Operand { mut span, ending }: Operand) -> Result<bool> {
        self.skip_labels()?;
        let (level, program) = (&mut self.level, &mut self.program);
        while let Some(start) = level.negations.pop() {
            span.start = start;
            push(program, Op::Negate, span.clone());
        }
        let before = self.cursor;

        let product = level.product.extend(span, program);
        let operators = [
            ("*", (Binary::Multiply, " * ")),
            ("//", (Binary::FloorDivide, " // ")),
            ("/", (Binary::Divide, " / ")),
        ];
        if let Some((operator, symbol)) = self.cursor.eat_any(&operators) {
            if operator == Binary::Divide && !level.is_rounded {
                level.unrounded.get_or_insert(before.at..self.cursor.at);
            }
            level.product.waiting = Some(operator);
            self.printed += symbol;
            return Ok(true);
        }
        ambiguity::check_times_sign(before)?;
        if let Some(unrounded) = level.unrounded.take() {
            return Err(ambiguity::unrounded(before, unrounded, product));
        }

        let sum = level.sum.extend(product, program);
        let operators = [
            ("+", (Binary::Add, " + ")),
            ("-", (Binary::Subtract, " - ")),
        ];
        if let Some((operator, symbol)) = self.cursor.eat_any(&operators) {
            if operator == Binary::Add && level.bracket == Bracket::Group {
                level.pluses.push(before.at);
            }
            level.sum.waiting = Some(operator);
            self.printed += symbol;
            return Ok(true);
        }

        let has_compared = level.comparison.waiting.is_some();
        level.comparison.extend(sum.clone(), program);
        let Some(comparison) = self.cursor.comparison() else {
            return Ok(false);
        };
        let symbol = before.at..self.cursor.at;
        if has_compared {
            let message = "comparisons do not chain; put one of them in parentheses";
            return Err(Error::invalid_input(message).at(symbol));
        }
        ambiguity::check_comparison(self.cursor, ending, sum, comparison, symbol)?;
        level.comparison.waiting = Some(Binary::Compare(comparison));
        self.printed.extend([" ", comparison.symbol(), " "]);
        Ok(true)
    }

    fn skip_labels(&mut self) -> Result<()> {
        while self.cursor.eat_spaced("[") {
            let start = self.cursor.at - 1;
            self.cursor.take_while(|c| c != ']');
            if !self.cursor.eat("]") {
                return Err(Error::invalid_input("this `[` is never closed").at(start..start + 1));
            }
        }
        self.cursor.skip_space();
        Ok(())
    }

    /// Ends an entry, and says whether another one follows.
    fn comma(&mut self) -> Result<bool> {
        let level = &mut self.level;
        level.entries += 1;
        if let (Bracket::Extreme(extreme), 2..) = (level.bracket, level.entries) {
            let end = self.cursor.at + usize::from(self.cursor.peek() == Some(')'));
            let span = level.opener.start..end;
            push(&mut self.program, Op::Binary(extreme), span);
        }
        if self.cursor.peek() != Some(',') {
            return Ok(false);
        }
        if !matches!(level.bracket, Bracket::Group | Bracket::Extreme(_)) {
            let message = "a comma belongs only in a group, `min` or `max`";
            return Err(Error::invalid_input(message).at(self.cursor.at..self.cursor.at + 1));
        }
        self.cursor.advance();
        self.printed += ", ";
        Ok(true)
    }

    /// Reads a closing bracket, and any dice or modifiers after it.
    fn close(&mut self, outer: Level) -> Result<Operand> {
        let inner = std::mem::replace(&mut self.level, outer);
        let closer = match inner.bracket {
            Bracket::Group => "}",
            _ => ")",
        };
        if matches!(self.cursor.peek(), None | Some('#')) {
            let message = format!("this bracket is never closed by a `{closer}`");
            return Err(Error::invalid_input(message).at(inner.opener));
        }
        if !self.cursor.eat(closer) {
            return Err(self.stray_text(&format!("an operator or `{closer}`")));
        }
        self.printed += closer;
        let level = &mut self.level;
        level.has_several_dice |= inner.has_several_dice || (inner.has_dice && level.has_dice);
        level.has_dice |= inner.has_dice;

        let span = inner.opener.start..self.cursor.at;
        let ops = &self.program.ops[inner.first_op..];
        let term = match inner.bracket {
            Bracket::Abs => Term::new(Op::Abs, span),
            Bracket::Round(rounding) => Term::new(Op::Round(rounding), span),
            Bracket::Group => {
                let group = term::group(&mut self.cursor, span.start, inner.entries)?;
                if inner.entries == 1 && inner.has_several_dice {
                    ambiguity::check_lone_entry(self.cursor, &group, span, ops, &inner.pluses)?;
                    let (span, ending) = (self.accept(group).span, Ending::SeveralDice);
                    return Ok(Operand { span, ending });
                }
                group
            }
            Bracket::Parenthesis if term::is_at_die(self.cursor) => {
                let count = Count::Rolled { ops: ops.len() };
                term::dice(&mut self.cursor, span.start, count, term::most_dice(ops))?
            }
            _ => {
                let ending = Ending::Number;
                return Ok(Operand { span, ending });
            }
        };
        Ok(self.accept(term))
    }

    fn end(&mut self) -> Result<()> {
        if self.cursor.eat("#") {
            self.cursor.take_while(|c| c != '\n');
            if self.cursor.past_space().peek().is_some() {
                return Err(self.cursor.expected("nothing after the comment's line"));
            }
        } else if self.cursor.peek().is_some() {
            return Err(self.stray_text("an operator"));
        }
        Ok(())
    }

    fn stray_text(&self, wanted: &str) -> Error {
        let error = self.cursor.expected(wanted);
        if self.cursor.is_at_letter() || self.cursor.peek() == Some('!') {
            return error.advise(
                "a modifier comes straight after its dice, and other text goes in [brackets] or \
                 after a #",
            );
        }
        error
    }
}

fn push(program: &mut Program, op: Op, span: Span) {
    program.ops.push(op);
    program.spans.push(span);
}
