//! The spellings that dialects read differently, each with a draft of the text for each reading.
//!
//! A message here names no part of the text, so that it identifies its kind of fault.

use super::cursor::Cursor;
use super::expression::LastToken;
use super::modifiers::{Subject, Written};
use crate::notation::facts::Facts;
use crate::notation::grammar::Family;
use crate::notation::neutral::as_one_drop;
use crate::notation::spelling::Spelled;
use crate::notation::syntax::{Binary, Comparison, Count, Dice, Op, Span};
use crate::rules::{Condition, Pass, Score};
use crate::{Error, Result};

const TIMES_OR_EXPLOSION: &str =
    "`x` multiplies in rulebooks, like `*`, and explodes in Foundry, like `!`";
const TIMES_SIGN: &str = "`x` multiplies in rulebooks, like `*`";
const AVRAE_EXPLOSION: &str =
    "`e` explodes in Avrae, like `!`, and is an exponent or a mistake elsewhere";
const ORDER: &str = "dialects apply modifiers in different orders, so they must come in this \
                     one: `ro`, `rr`, `!`, clamps, keep or drop, `cs`, `f`";
const LONE_ENTRY: &str =
    "a group with no commas is its separate dice in Roll20, and one total in Foundry";

/// Whether a draft of this fault is right only if some dialect reads the whole text that way.
pub(super) fn claims_a_dialect(fault: &Error, draft: usize) -> bool {
    let is_last = draft + 1 == fault.rewrites().len();
    let message = fault.to_string();
    let reasons = [TIMES_OR_EXPLOSION, AVRAE_EXPLOSION, ORDER, LONE_ENTRY];
    is_last && reasons.iter().any(|reason| message.ends_with(reason))
}

fn ambiguous(why: &str, span: Span, drafts: impl IntoIterator<Item = String>) -> Error {
    Error::invalid_input(format!("ambiguous: {why}"))
        .at(span)
        .with_rewrites(drafts.into_iter().collect())
}

/// The conditions that a comparison with `number` stands for in one dialect or another.
fn conditions(comparison: Comparison, number: i64) -> Vec<Condition> {
    let both = |condition: fn(i64) -> Condition, step| {
        let numbers = [Some(number), number.checked_add(step)];
        numbers.into_iter().flatten().map(condition).collect()
    };
    match comparison {
        Comparison::Equal => vec![Condition::Equal(number)],
        Comparison::NotEqual => Vec::new(),
        Comparison::AtMost => vec![Condition::AtMost(number)],
        Comparison::AtLeast => vec![Condition::AtLeast(number)],
        Comparison::Less => both(Condition::AtMost, -1),
        Comparison::Greater => both(Condition::AtLeast, 1),
    }
}

/// `2d6ro<2`, with the condition at `span`. If `cs` may be the mark of a critical range, `mark` is
/// where the dice before it end.
pub(super) fn strict(
    cursor: Cursor,
    span: Span,
    comparison: Comparison,
    number: i64,
    mark: Option<usize>,
) -> Error {
    let write = |reading| cursor.replaced(span.clone(), &Spelled(reading).to_string());
    let readings = conditions(comparison, number).into_iter().map(write);
    let Some(start) = mark else {
        let why = "in a condition, `<` and `>` include the number in Roll20 and exclude it \
                   elsewhere, unlike `<=` and `>=`";
        return ambiguous(why, span.clone(), readings);
    };
    let why = "on one die, `cs` marks a critical range in Roll20, and in Foundry counts it, with \
               `<` and `>` excluding the number";
    let unmarked = cursor.replaced(start..span.end, "");
    ambiguous(
        why,
        span.clone(),
        [unmarked].into_iter().chain(readings.skip(1)),
    )
}

/// `4d6-L` and `4d6 drop lowest`, with the cursor after the dice.
pub(super) fn check_rulebook_words(cursor: Cursor) -> Result<()> {
    let mut ahead = cursor.past_space();
    let start = ahead.at;
    let Some(verb) = ahead.eat_any(&[("-", "-"), ("drop", "d"), ("keep", "k")]) else {
        return Ok(());
    };
    ahead.eat_spaced("the");
    let mut count = ahead.natural().ok().flatten();
    ahead.skip_space();
    let words = [
        ("lowest", 'l'),
        ("highest", 'h'),
        ("worst", 'l'),
        ("best", 'h'),
    ];
    let letters = [("low", 'l'), ("high", 'h'), ("l", 'l'), ("h", 'h')];
    let end = ahead.eat_any(&words).or_else(|| ahead.eat_any(&letters));
    let Some(end) = end.filter(|_| !ahead.is_at_letter()) else {
        return Ok(());
    };
    count = count.or_else(|| ahead.natural().ok().flatten());
    let modifier = format!("{}{end}{}", verb.replace('-', "d"), count.unwrap_or(1));
    let message = "keeps and drops are written `kh`, `kl`, `dh` and `dl`, with a number of dice";
    let error = Error::invalid_input(message).at(start..ahead.at);
    Err(error.with_rewrites(vec![cursor.replaced(cursor.at..ahead.at, &modifier)]))
}

/// `2d6r1`, with the cursor after the `r`.
pub(super) fn bare_reroll(cursor: Cursor, name: Span) -> Error {
    let mut ahead = cursor;
    let has_condition = ahead.is_at_digit() || ahead.comparison().is_some();
    let condition = if has_condition { "" } else { "1" };
    ambiguous(
        "`r` rerolls once in Foundry, like `ro`, and without end in Roll20, like `rr`",
        name.clone(),
        ["ro", "rr"].map(|keyword| cursor.replaced(name.clone(), &[keyword, condition].concat())),
    )
}

/// `5d4x10` and `d6e6`, with the cursor after the letter.
pub(super) fn foreign_explosion(mut cursor: Cursor, name: Span) -> Error {
    let times = cursor.replaced(name.clone(), "*");
    // A `!` followed by `=` would be ambiguous in its turn.
    cursor.eat("=");
    let explodes = cursor.replaced(name.start..cursor.at, "!");
    if cursor.text[name.clone()].eq_ignore_ascii_case("x") {
        return ambiguous(TIMES_OR_EXPLOSION, name, [times, explodes]);
    }
    ambiguous(AVRAE_EXPLOSION, name, [explodes])
}

/// `(d6 + 1) x 10`, with the cursor where an operator should be.
pub(super) fn check_times_sign(mut cursor: Cursor) -> Result<()> {
    let start = cursor.at;
    if !cursor.eat("x") || (cursor.is_at_letter() && cursor.peek() != Some('d')) {
        return Ok(());
    }
    let name = start..cursor.at;
    let times = cursor.replaced(name.clone(), "*");
    Err(ambiguous(TIMES_SIGN, name, [times]))
}

/// `d6!=5` and `3d10!o`, with the cursor after the keyword of a term that begins at `start`.
pub(super) fn check_explosion(cursor: Cursor, start: usize, name: Span) -> Result<()> {
    let mut ahead = cursor;
    if name.len() == 1 && cursor.is_at("=") {
        return Err(explode_or_unequal(cursor, start));
    }
    if ahead.eat("o") && !ahead.is_at_letter() {
        let message = "the neutral notation cannot explode just once, unless the depth is set to \
                       1; the Foundry dialect can, as in `3d10xo`";
        return Err(Error::invalid_input(message).at(name.start..ahead.at));
    }
    Ok(())
}

fn explode_or_unequal(cursor: Cursor, start: usize) -> Error {
    let (mark, mut ahead) = (cursor.at - 1, cursor);
    ahead.comparison();
    let span = mark..ahead.at;
    let tested = if span.len() > "!=".len() {
        start..cursor.at
    } else {
        start..mark
    };
    ahead.skip_space();
    let explodes = ahead
        .is_at_digit()
        .then(|| cursor.replaced(cursor.at..ahead.at, ""));
    ambiguous(
        "`!=` after dice may be an explosion and its condition, or a test of the result",
        span,
        explodes.into_iter().chain([cursor.wrapped(tested, "")]),
    )
}

/// `1d4d6`, with the cursor after the second `d` and its count. The dice before end at `end`.
pub(super) fn check_bare_drop(
    cursor: Cursor,
    subject: Subject,
    end: usize,
    name: Span,
    count: Option<u64>,
) -> Result<()> {
    let span = name.start..cursor.at;
    let nested = || cursor.wrapped(subject.start..end, "");
    let dropped = || cursor.replaced(name.clone(), "dl");
    let mut ahead = cursor;
    if count.is_none() && ahead.eat("f") && (ahead.is_at_digit() || ahead.is_at_comparison_sign()) {
        let why = "`df` is Fate dice, but with a condition it deducts failures in Foundry";
        return Err(ambiguous(why, name.start..ahead.at, []));
    }
    let has_faces = count.is_none() && matches!(cursor.past_space().peek(), Some('%' | 'f' | '{'));
    if has_faces {
        let why = "dice straight after dice are probably a nested roll, which needs parentheses";
        return Err(ambiguous(why, span, [nested()]));
    }
    if name.start > end {
        let why = "a bare `d` after a space may drop dice, or be a die that lacks its `+`";
        let added = cursor.replaced(end..name.start, " + ");
        return Err(ambiguous(why, span, [dropped(), added]));
    }
    if subject.most.is_some_and(|most| count.unwrap_or(1) >= most) {
        let why = "a bare `d` that would drop every die is probably a nested roll";
        return Err(ambiguous(why, span, [nested(), dropped()]));
    }
    Ok(())
}

/// `2d6kh1!`.
pub(super) fn check_order(cursor: Cursor, written: &[Written]) -> Result<()> {
    // A clamp means the same on either side of a keep.
    let stage = |modifier: &Written| match modifier.pass() {
        Some(Pass::Reroll(reroll)) => u8::from(reroll.repeats),
        Some(Pass::Explode(_)) => 2,
        Some(Pass::Score(Score::Count(_))) => 4,
        Some(Pass::Score(Score::Failure(..))) => 5,
        _ => 3,
    };
    let Some(pair) = written
        .windows(2)
        .find(|pair| stage(&pair[0]) > stage(&pair[1]))
    else {
        return Ok(());
    };
    // No dialect moves a reroll or an explosion before a clamp, or `ro` before `rr`.
    let family = |modifier: &Written| modifier.pass().map(Family::of);
    let is_clamp = |it: &Written| matches!(family(it), Some(Family::Min | Family::Max));
    let after = |is_first: &dyn Fn(&Written) -> bool, most| {
        written
            .iter()
            .skip_while(|it| !is_first(it))
            .any(|it| stage(it) <= most)
    };
    let may_sort = !after(&is_clamp, 2) && !after(&|it| stage(it) == 1, 0);
    let mut sorted = written.to_vec();
    sorted.sort_by_key(stage);
    let sorted: String = sorted.into_iter().map(|it| &cursor.text[it.span]).collect();
    let draft = may_sort.then(|| cursor.replaced(written[0].span.start..cursor.at, &sorted));
    Err(ambiguous(ORDER, pair[1].span.clone(), draft))
}

/// `4d6kh3kl1`, where `at_fault` is among the `written` modifiers.
pub(super) fn two_selections(
    cursor: Cursor,
    subject: Subject,
    written: &[Written],
    at_fault: &Written,
) -> Error {
    let why =
        "dialects combine keeps and drops in different ways, so only `dh` with `dl` is accepted";
    let selections = written.iter().filter_map(|modifier| match modifier.pass() {
        Some(&Pass::Select(selection)) => Some((selection, modifier)),
        _ => None,
    });
    let mut explosions = written.iter().filter_map(|it| it.pass()?.explosion());
    let size = subject
        .exact_size
        .filter(|_| explosions.all(|it| it.compounds));
    // Only the two orders of two selections are plain readings, and `k1k2` lists faces in Avrae.
    let (Some(size), &[(first, a), (second, b)]) = (size, &selections.collect::<Vec<_>>()[..])
    else {
        return ambiguous(why, at_fault.span.clone(), []);
    };
    if (a.keyword, b.keyword) == ("k", "k") {
        return ambiguous(why, at_fault.span.clone(), []);
    }
    let in_order = |selections| {
        let between = &cursor.text[a.span.end..b.span.start];
        let both = format!("{}{between}", Spelled(as_one_drop(size, selections)));
        cursor.replaced(a.span.start..b.span.end, &both)
    };
    let orders = [[first, second], [second, first]];
    ambiguous(why, at_fault.span.clone(), orders.map(in_order))
}

/// `trunc(d6/2)`, where the name is at `start` and the argument has this shape.
pub(super) fn truncation(cursor: Cursor, start: usize, shape: Facts) -> Error {
    let name = start..start + "trunc".len();
    let floored = shape
        .is_never_negative()
        .then(|| cursor.replaced(name.clone(), "floor"));
    let message = "there is no `trunc`: `floor` does the same for a roll that is never negative, \
                   and the Avrae dialect truncates every total";
    Error::invalid_input(message)
        .at(name)
        .with_rewrites(floored.into_iter().collect())
}

/// `d6/2` or `d6*1.5`, where `product` is the text to round.
pub(super) fn unrounded(cursor: Cursor, cause: Span, product: Span) -> Error {
    ambiguous(
        "dialects round in different ways, so `/` and decimals belong inside `floor`, `ceil` or \
         `round`",
        cause,
        roundings(cursor, product),
    )
}

pub(super) fn roundings(cursor: Cursor, span: Span) -> Vec<String> {
    let wrapped = |function| cursor.wrapped(span.clone(), function);
    ["floor", "ceil", "round"].map(wrapped).into()
}

/// `3d6 >= 4` and `d6! >= 5`, with the cursor after the symbol.
pub(super) fn check_comparison(
    cursor: Cursor,
    ending: LastToken,
    left: Span,
    comparison: Comparison,
    symbol: Span,
) -> Result<()> {
    let (why, keyword) = match ending {
        LastToken::Number | LastToken::OneDie => return Ok(()),
        LastToken::Explosion => (
            "a comparison after `!` may be the explosion's condition, or a test of the result",
            "",
        ),
        LastToken::SeveralDice => (
            "a comparison straight after several dice counts them in some dialects, like `cs`, \
             and tests their sum in others",
            "cs",
        ),
    };
    let mut ahead = cursor;
    let number = ahead.integer().ok().flatten();
    let number = number.filter(|_| !ahead.past_space().is_at_letter());
    let readings = number.map_or(Vec::new(), |number| conditions(comparison, number));
    let labels = cursor.text[left.end..symbol.start].trim_end();
    let as_modifier = readings.iter().map(|&condition| {
        let modifier = format!("{keyword}{}{labels}", Spelled(condition));
        cursor.replaced(left.end..ahead.at, &modifier)
    });
    let drafts = as_modifier.chain([cursor.wrapped(left.clone(), "")]);
    Err(ambiguous(why, symbol, drafts))
}

/// `{2d6+1d8}kh1`: a group whose only entry, `ops`, rolls several dice.
pub(super) fn check_lone_entry(
    cursor: Cursor,
    passes: &[Pass],
    braces: Span,
    ops: &[Op],
    pluses: &[usize],
) -> Result<()> {
    if !passes.iter().any(|pass| pass.ranks_dice() || pass.counts()) {
        return Ok(());
    }
    let group = braces.start..cursor.at;
    let inside = braces.start + 1..braces.end - 1;
    let entry = &cursor.text[inside.clone()];
    let each_die = match ops {
        [Op::Dice(dice)] if dice.is_unscored() => Some(Spelled(&**dice).to_string()),
        _ => listed_dice(ops),
    };
    let is_dice_or_sum = |op: &Op| matches!(op, Op::Dice(_) | Op::Binary(Binary::Add));
    let terms = pluses.len() as u64 + 1;
    let keeps_all = matches!(passes, [Pass::Select(it)] if it.kept(terms) == terms);
    let each_term = (terms > 1 && !keeps_all && ops.iter().all(is_dice_or_sum)).then(|| {
        let starts = [inside.start]
            .into_iter()
            .chain(pluses.iter().map(|at| at + 1));
        let ends = pluses.iter().copied().chain([inside.end]);
        let terms = starts
            .zip(ends)
            .map(|(start, end)| cursor.text[start..end].trim());
        format!("{{{}}}", terms.collect::<Vec<_>>().join(", "))
    });
    let has_effect = |pass: &&Pass| !matches!(pass, Pass::Select(it) if it.kept(1) == 1);
    let whole = match passes.iter().filter(has_effect).collect::<Vec<_>>()[..] {
        [] => Some(format!("({entry})")),
        [Pass::Score(Score::Count(Condition::Equal(number)))] => {
            Some(format!("(({entry}) == {number})"))
        }
        [&Pass::Score(Score::Count(on))] => Some(format!("(({entry}) {})", Spelled(on))),
        _ => None,
    };
    let split = [each_die, each_term].into_iter().flatten();
    let split = split.map(|entries| cursor.replaced(braces.clone(), &entries));
    let whole = whole.map(|whole| cursor.replaced(group.clone(), &whole));
    Err(ambiguous(LONE_ENTRY, group, split.chain(whole)))
}

/// A short sum of dice as a group with an entry for each die.
fn listed_dice(ops: &[Op]) -> Option<String> {
    const MOST_LISTED: u64 = 20;
    let mut entries = Vec::new();
    for op in ops.iter().filter(|&op| *op != Op::Binary(Binary::Add)) {
        let Op::Dice(dice) = op else { return None };
        let count = dice.pool_size()?;
        if !dice.is_unscored() || entries.len() as u64 + count > MOST_LISTED {
            return None;
        }
        let die = Dice {
            count: Count::Fixed(1),
            ..(**dice).clone()
        };
        entries.extend((0..count).map(|_| Spelled(&die).to_string()));
    }
    Some(format!("{{{}}}", entries.join(", ")))
}
