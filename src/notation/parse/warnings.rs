//! Spellings that have an answer, but probably not the one that their author wanted.

use super::expression::Parser;
use super::modifiers::Written;
use super::{Context, Parsed, parse_once};
use crate::notation::syntax::{Comparison, Count, Dice, Op, Span};
use crate::notation::{Dialect, Warning};
use crate::rules::{AnyOf, Pass, Score};
use crate::{Error, Result};

/// Each has copies of the whole text as its rewrites.
const MOST_WARNINGS: usize = 8;

impl Parser<'_> {
    pub(super) fn warn(&mut self, message: &str, span: Span, drafts: Vec<String>) {
        if self.can_warn() {
            self.parsed.warnings.push(Warning {
                message: message.into(),
                span,
                rewrites: drafts,
            });
        }
    }

    fn can_warn(&self) -> bool {
        self.parsed.warnings.len() < MOST_WARNINGS
    }

    /// `+d20` and `-d20`, with the cursor at the start of the roll.
    pub(super) fn warn_of_leading_sign(&mut self) {
        let mut ahead = self.cursor.past_space();
        let start = ahead.at;
        let signs = [("+", ("advantage", "kh1")), ("-", ("disadvantage", "kl1"))];
        let Some((word, keep)) = ahead.eat_any(&signs).filter(|_| ahead.grammar.is_neutral())
        else {
            return;
        };
        ahead.skip_space();
        let has_count = ahead.eat("1");
        if !ahead.eat("d") {
            return;
        }
        let sides = ahead.digits();
        // A bonus of `+1d4` and a penalty of `-d4` are common, and mean what they say.
        if sides == "20" || (word == "advantage" && !has_count && !sides.is_empty()) {
            let span = start..ahead.at;
            let doubled = ahead.replaced(span.clone(), &format!("2d{sides}{keep}"));
            let why = format!("this is one die with a sign, but some bots roll it with {word}");
            self.warn(&why, span, vec![doubled]);
        }
    }

    /// A comment that has no mark, or one that looks like an operator.
    pub(super) fn warn_of_comment(&mut self, span: Span) {
        let comment = &self.cursor.text[span.clone()];
        let first_word = comment.split_whitespace().next().unwrap_or_default();
        let bytes: Vec<u8> = comment.bytes().filter(|byte| *byte != b' ').collect();
        let has_arithmetic = bytes.windows(2).any(|pair| {
            b"+-*/=<>".contains(&pair[0]) && (pair[1].is_ascii_digit() || pair[1] == b'@')
        });
        let has_dice = comment
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| {
                let sides = word
                    .trim_start_matches(|c: char| c.is_ascii_digit())
                    .strip_prefix('d');
                sides.is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit()))
            });
        let is_modifier = first_word.contains(|c: char| c.is_ascii_digit())
            || ["drop", "keep", "reroll", "advantage", "disadvantage"].contains(&first_word);
        if has_arithmetic || has_dice || is_modifier {
            let why = "this looks like part of the roll, but the dialect reads it as a comment";
            self.warn(why, span, Vec::new());
        }
    }

    /// The dice of `op`, which are at `span`.
    pub(super) fn warn_of_dice(&mut self, op: &Op, written: &[Written], span: Span) {
        let Some(dice) = op.dice() else { return };
        for modifier in written {
            if self.can_warn() && matches_no_face(dice, modifier) {
                self.warn_of_no_match(modifier, span.start);
            }
        }
        if !self.cursor.grammar.is_neutral() || !self.can_warn() {
            return;
        }
        let cursor = self.cursor;
        if let Some(last) = written.last()
            && let Some(&Pass::Score(Score::Count(on))) = last.pass()
            && op.leaves_one_die()
        {
            let (comparison, number) = Comparison::of(on);
            let die = &cursor.text[span.start..last.span.start];
            let tested = format!("({die} {} {number})", comparison.symbol());
            let drafts = [(last.span.clone(), ""), (span.clone(), &tested)];
            let why = "`cs` makes this die 1 or 0, but in Roll20 and rpg-dice-roller it only marks \
                       a critical range";
            let drafts = drafts.map(|(span, new)| cursor.replaced(span, new));
            self.warn(why, last.span.clone(), drafts.into());
        }
        let digits = match dice.faces.listed() {
            Some([faces]) if *faces == (1..=66) => "(10*d6 + d6)",
            Some([faces]) if *faces == (1..=666) => "(100*d6 + 10*d6 + d6)",
            _ => return,
        };
        let is_plain = written.is_empty() && dice.count == Count::Fixed(1);
        let drafts = Vec::from_iter(is_plain.then(|| cursor.replaced(span.clone(), digits)));
        let why = "this is a die with that many sides, but rulebooks mean a d6 for each digit";
        self.warn(why, span, drafts);
    }

    fn warn_of_no_match(&mut self, modifier: &Written, start: usize) {
        let (cursor, at) = (self.cursor, modifier.argument().start);
        let (effect, drafts) = match modifier.pass() {
            Some(Pass::Explode(_)) => (
                "nothing explodes",
                vec![cursor.replaced(at..at, "cs"), cursor.wrapped(start..at, "")],
            ),
            Some(Pass::Score(Score::Count(_))) => {
                let dice = format!("({})", &cursor.text[start..modifier.span.start]);
                ("no die counts", vec![cursor.replaced(start..at, &dice)])
            }
            _ => ("it selects no die", Vec::new()),
        };
        let drafts = if cursor.grammar.is_neutral() {
            drafts
        } else {
            Vec::new()
        };
        let why = format!("no face meets this condition, so {effect}");
        self.warn(&why, modifier.span.clone(), drafts);
    }
}

fn matches_no_face(dice: &Dice, modifier: &Written) -> bool {
    let on = match modifier.pass() {
        Some(Pass::Reroll(reroll)) => reroll.on.clone(),
        Some(Pass::Explode(explosion)) if explosion.on.is_some() => {
            explosion.on.clone().unwrap_or_default()
        }
        Some(Pass::Filter { on, .. }) => on.clone(),
        Some(&Pass::Score(Score::Count(on) | Score::Failure(on, _))) => AnyOf::from(on),
        _ => return false,
    };
    let is_rolling = modifier.pass().is_some_and(Pass::rolls_dice);
    let makes_faces = |pass: &Pass| match pass {
        Pass::Explode(explosion) => !is_rolling && (explosion.compounds || explosion.penetrates),
        Pass::Score(Score::Min { bound, .. } | Score::Max { bound, .. }) => on.matches(bound),
        _ => false,
    };
    let faces = dice.faces.listed();
    faces.is_some_and(|faces| !on.covers(faces).0) && !dice.passes.iter().any(makes_faces)
}

/// `6#4d6d1`, which some bots roll six times.
pub(super) fn check_repeat(parsed: &mut Parsed, text: &str, context: Context) -> Result<()> {
    let (program, Some(comment)) = (&parsed.program, parsed.comment.clone()) else {
        return Ok(());
    };
    let is_bare = matches!(program.ops[..], [Op::Number(0..)])
        && text[program.span(0).start..comment.start]
            .trim_end()
            .bytes()
            .all(|it| it.is_ascii_digit());
    let Some(roll) = text[comment.clone()].strip_prefix('#').filter(|_| is_bare) else {
        return Ok(());
    };
    let readings = Dialect::ALL.iter().filter_map(|&dialect| {
        let reading = parse_once(roll, Context { dialect, ..context }).ok()?;
        let has_dice = reading.program.ops.iter().any(|op| op.dice().is_some());
        has_dice.then_some(!reading.ignores_text || reading.comment.is_none())
    });
    let why = "some bots read a number, `#` and a roll as that roll made several times, but here \
               `#` starts a comment, which would leave only the number";
    let span = program.span(0).start..comment.start + 1;
    match readings.max() {
        Some(true) if context.dialect == Dialect::Neutral => {
            let error = Error::invalid_input(format!("ambiguous: {why}")).at(span);
            Err(super::rewrites::with_dialects(
                error.advise("ask for the roll alone, once for each time"),
                text,
                context,
            ))
        }
        Some(_) => {
            parsed.warnings.push(Warning {
                message: why.replace("would leave", "leaves"),
                span,
                rewrites: Vec::new(),
            });
            Ok(())
        }
        None => Ok(()),
    }
}
