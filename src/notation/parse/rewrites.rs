//! Completing a refusal: the rewrites that parse, and the dialects that accept the text.

use super::{Context, Parsed, ambiguity, parse_once};
use crate::Error;
use crate::error::excerpt;
use crate::notation::{Dialect, Warning, neutral};

/// Bounds on the search, which keep parsing linear however many faults the text has.
const MOST_PARSES: usize = 64;
const MOST_REWRITES: usize = 6;

/// A whole text that parses, in the dialect that refused the original.
struct Rewrite {
    text: String,
    /// A spelling that it shares with every rewrite that means the same.
    meaning: String,
}

/// What another dialect makes of the text.
struct Translation {
    dialect: Dialect,
    ignores_text: bool,
    /// Whether what it ignores is a comment, and not a mark such as Roll20's `cs`.
    is_cut_short: bool,
    /// `None` if the neutral notation cannot say it.
    neutral: Option<Rewrite>,
}

/// A text that mends some of the faults.
#[derive(Clone)]
struct Draft {
    text: String,
    /// Each kind of fault so far, and which of its drafts was taken.
    choices: Vec<(String, usize)>,
    /// How many of those drafts stand for some dialect's reading.
    claims: usize,
}

/// Replaces an error's drafts by rewrites that parse, and puts those and the dialects that accept
/// the text in its message.
pub(super) fn complete(error: Error, text: &str, context: Context) -> Error {
    if context.dialect != Dialect::Neutral {
        let rewrites = mended(&error, text, context)
            .into_iter()
            .map(|it| it.0)
            .collect();
        let mut readings = readings(text, context);
        readings.retain(|reading| !reading.ignores_text);
        readings
            .iter_mut()
            .for_each(|reading| reading.neutral = None);
        return advised(error.context(context.dialect), text, rewrites, &readings);
    }
    let readings = readings(text, context);
    // A mark is a reading only beside another: alone, `d4cs` is more likely a slip.
    let is_accepted = readings.iter().any(|reading| !reading.ignores_text);
    let whole = readings.iter().filter(|it| is_accepted && !it.is_cut_short);
    let whole: Vec<_> = whole.map(|reading| reading.neutral.as_ref()).collect();
    let (mut rewrites, mut has_claims) = (Vec::new(), false);
    for (rewrite, claims) in mended(&error, text, context) {
        let is_read = whole
            .iter()
            .flatten()
            .any(|it| it.meaning == rewrite.meaning);
        // A text that mixes dialects has no reading to check against, but one claim is still safe.
        if claims == 0 || is_read || (claims == 1 && whole.is_empty()) {
            rewrites.push(rewrite);
        }
        has_claims |= claims > 0;
    }
    // Offering only some of the readings would hide the one that the author meant.
    if (has_claims || rewrites.is_empty()) && whole.iter().all(Option::is_some) {
        let translations = whole.iter().flatten();
        rewrites.extend(translations.filter_map(|it| Rewrite::new(it.text.clone(), context).ok()));
    }
    advised(error, text, rewrites, &readings)
}

/// Names the dialects that accept a text which the neutral notation refuses.
pub(super) fn with_dialects(error: Error, text: &str, context: Context) -> Error {
    let mut readings = readings(text, context);
    readings
        .iter_mut()
        .for_each(|reading| reading.ignores_text = true);
    advised(error, text, Vec::new(), &readings)
}

/// The other dialects in which `text` parses, and what it is there.
pub(in crate::notation) fn accepted_by(
    text: &str,
    context: Context,
) -> impl Iterator<Item = (Dialect, Parsed)> {
    let others = Dialect::ALL
        .iter()
        .filter(move |&&it| it != context.dialect);
    others.filter_map(move |&dialect| {
        Some((
            dialect,
            parse_once(text, Context { dialect, ..context }).ok()?,
        ))
    })
}

pub(super) fn complete_warning(warning: &mut Warning, text: &str, context: Context) {
    warning
        .rewrites
        .retain(|draft| parse_once(draft, context).is_ok());
    let shown: Vec<_> = warning
        .rewrites
        .iter()
        .map(|new| shown(new, text))
        .collect();
    if !shown.is_empty() {
        warning.message += &format!("; you may mean {}", listed(&shown, "or"));
    }
}

impl Rewrite {
    fn new(text: String, context: Context) -> Result<Rewrite, Error> {
        let parsed = parse_once(&text, context)?;
        let meaning = neutral::meaning(&parsed.program, &text).unwrap_or(parsed.program.printed);
        Ok(Rewrite { text, meaning })
    }
}

fn readings(text: &str, context: Context) -> Vec<Translation> {
    let in_neutral = Context {
        dialect: Dialect::Neutral,
        ..context
    };
    let reading = |(dialect, parsed): (Dialect, Parsed)| {
        let translated = neutral::translate(&parsed, text).ok();
        Translation {
            dialect,
            ignores_text: parsed.ignores_text,
            is_cut_short: parsed.ignores_text && parsed.comment.is_some(),
            neutral: translated.and_then(|text| Rewrite::new(text, in_neutral).ok()),
        }
    };
    accepted_by(text, context).map(reading).collect()
}

/// Follows an error's drafts to texts that parse, each with its number of claims.
///
/// A draft may be ambiguous further on. A fault like an earlier one is read the same way, so
/// `d6r1 + d8r1` has two rewrites. A fault of another kind branches, so `d6r<3` has four.
fn mended(error: &Error, text: &str, context: Context) -> Vec<(Rewrite, usize)> {
    let original = Draft {
        text: text.to_owned(),
        choices: Vec::new(),
        claims: 0,
    };
    let (mut waiting, mut rewrites) = (original.branches(error), Vec::new());
    for _ in 0..MOST_PARSES {
        let Some(mut draft) = waiting.pop().filter(|_| rewrites.len() < MOST_REWRITES) else {
            break;
        };
        match Rewrite::new(std::mem::take(&mut draft.text), context) {
            Ok(rewrite) => rewrites.push((rewrite, draft.claims)),
            Err(fault) => waiting.extend(draft.branches(&fault)),
        }
    }
    rewrites
}

impl Draft {
    /// The drafts that mend `fault` too, the first one last.
    fn branches(self, fault: &Error) -> Vec<Draft> {
        let (reason, texts) = (fault.to_string(), fault.rewrites());
        if let Some(&(_, index)) = self.choices.iter().find(|choice| choice.0 == reason) {
            let text = texts.get(index).or(texts.last()).cloned();
            return Vec::from_iter(text.map(|text| Draft { text, ..self }));
        }
        let branch = |(index, text): (usize, &String)| Draft {
            text: text.clone(),
            choices: [&self.choices[..], &[(reason.clone(), index)]].concat(),
            claims: self.claims + usize::from(ambiguity::claims_a_dialect(fault, index)),
        };
        texts.iter().enumerate().rev().map(branch).collect()
    }
}

/// Offers each meaning once, with the dialects that read the text so, and then names the others.
fn advised(mut error: Error, text: &str, offers: Vec<Rewrite>, readings: &[Translation]) -> Error {
    let mut rewrites: Vec<Rewrite> = Vec::new();
    for offer in offers {
        if rewrites
            .iter()
            .all(|earlier| earlier.meaning != offer.meaning)
        {
            rewrites.push(offer);
        }
    }
    let names = |is_wanted: &dyn Fn(&Translation) -> bool| {
        let wanted = readings.iter().filter(|reading| is_wanted(reading));
        listed(
            &Vec::from_iter(wanted.map(|it| it.dialect.to_string())),
            "and",
        )
    };
    let reads = |reading: &Translation, rewrite: &Rewrite| {
        reading
            .neutral
            .as_ref()
            .is_some_and(|it| it.meaning == rewrite.meaning)
    };
    let offer = |rewrite: &Rewrite| match names(&|reading| reads(reading, rewrite)) {
        names if names.is_empty() => shown(&rewrite.text, text),
        names => format!("{} (as in {names})", shown(&rewrite.text, text)),
    };
    if !rewrites.is_empty() {
        let offers: Vec<_> = rewrites.iter().map(offer).collect();
        error = error.advise(format_args!("write {}", listed(&offers, "or")));
    }
    for (ignores_text, caveat) in [(false, ""), (true, ", but part of it is ignored")] {
        let others = names(&|reading| {
            reading.ignores_text == ignores_text && !rewrites.iter().any(|it| reads(reading, it))
        });
        if !others.is_empty() {
            let noun = if others.contains(" and ") {
                "dialects"
            } else {
                "dialect"
            };
            error = error.advise(format_args!("it is valid in the {others} {noun}{caveat}"));
        }
    }
    error.with_rewrites(rewrites.into_iter().map(|rewrite| rewrite.text).collect())
}

/// "a, b or c".
pub(in crate::notation) fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// A rewrite for a message: all of it, or if it is long, the part where it starts to differ.
fn shown(rewrite: &str, text: &str) -> String {
    let mut pairs = rewrite.char_indices().zip(text.chars());
    let differs = pairs.find(|((_, new), old)| new != old);
    let start = differs.map_or(rewrite.len(), |((at, _), _)| at);
    let parts = excerpt(rewrite, start..start).unwrap_or_default();
    format!("`{}`", parts.concat().trim())
}
