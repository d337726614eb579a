//! Turning the readings of one ambiguous spelling into whole expressions that parse.

use super::parse_once;
use crate::error::excerpt;
use crate::{Error, Limits};

/// Bounds on the search, which keep parsing linear however many faults the text has.
const MOST_PARSES: usize = 64;
const MOST_REWRITES: usize = 6;

/// Replaces an error's drafts by rewrites that parse, and offers those in its message.
///
/// A draft may be ambiguous further on. A fault like the first is read the same way, so
/// `d6r1 + d8r1` has two rewrites. A fault of another kind branches, so `d6r<3` has four.
pub(super) fn complete(error: Error, text: &str, limits: Limits) -> Error {
    let mut rewrites = Vec::new();
    let first_reason = error.to_string();
    let drafts = error.rewrites().iter().cloned().enumerate().rev();
    let mut waiting: Vec<_> = drafts
        .map(|(reading, draft)| (draft, vec![(first_reason.clone(), reading)]))
        .collect();
    for _ in 0..MOST_PARSES {
        let Some((draft, choices)) = waiting.pop().filter(|_| rewrites.len() < MOST_REWRITES)
        else {
            break;
        };
        let Err(fault) = parse_once(&draft, limits) else {
            if !rewrites.contains(&draft) {
                rewrites.push(draft);
            }
            continue;
        };
        let (reason, drafts) = (fault.to_string(), fault.rewrites());
        match choices.iter().find(|choice| choice.0 == reason) {
            Some(&(_, reading)) => {
                let draft = drafts.get(reading).or(drafts.last());
                waiting.extend(draft.map(|draft| (draft.clone(), choices)));
            }
            None => waiting.extend(drafts.iter().enumerate().rev().map(|(reading, draft)| {
                let choices = [&choices[..], &[(reason.clone(), reading)]].concat();
                (draft.clone(), choices)
            })),
        }
    }
    let shown: Vec<_> = rewrites.iter().map(|new| shown(new, text)).collect();
    match &shown[..] {
        [] => error,
        [only] => error.advise(format_args!("write {only}")),
        [rest @ .., last] => error.advise(format_args!("write {} or {last}", rest.join(", "))),
    }
    .with_rewrites(rewrites)
}

/// A rewrite for a message: all of it, or if it is long, the part where it starts to differ.
fn shown(rewrite: &str, text: &str) -> String {
    let mut pairs = rewrite.char_indices().zip(text.chars());
    let differs = pairs.find(|((_, new), old)| new != old);
    let start = differs.map_or(rewrite.len(), |((at, _), _)| at);
    let parts = excerpt(rewrite, start..start).unwrap_or_default();
    format!("`{}`", parts.concat().trim())
}
