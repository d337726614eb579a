//! Putting the written modifiers in the order in which their dialect applies them.

use super::ambiguity;
use super::cursor::{Cursor, unsupported};
use super::modifiers::{Effect, Modifiers, Subject, Written};
use crate::notation::grammar::{Family, NeedsDice, Sequencing};
use crate::notation::syntax::Span;
use crate::rules::{Pass, Reroll, Score, Selection};
use crate::{Error, Result};

/// A pass, and the modifier that it comes from.
type Placed = (Pass, Span);

pub(super) fn arrange(
    cursor: Cursor,
    subject: Subject,
    written: Vec<Written>,
) -> Result<Modifiers> {
    let grammar = cursor.grammar;
    let mut modifiers = Modifiers::default();
    let mut passes = Vec::new();
    for (index, modifier) in written.iter().enumerate() {
        check_place(cursor, subject, modifier, &written[..index])?;
        let span = modifier.span.clone();
        match modifier.effect {
            Effect::Pass(ref pass) => passes.push((pass.clone(), span)),
            Effect::Margin(margin) if modifiers.margin.replace(margin).is_some() => {
                return Err(unsupported("a second margin", cursor, span));
            }
            _ => {}
        }
    }
    match grammar.order {
        Sequencing::Required => {
            ambiguity::check_order(cursor, &written)?;
            passes = in_required_order(cursor, subject, &written, &mut modifiers.rerolls)?;
        }
        Sequencing::AsWritten => check_ties(cursor, &passes)?,
        Sequencing::Merged => passes = merged(cursor, passes)?,
        Sequencing::ByFamily => {
            passes.sort_by_key(|(pass, _)| Family::of(pass));
            passes.dedup_by(|next, last| match (&next.0, &mut last.0) {
                (Pass::Reroll(next), Pass::Reroll(last)) => next.repeats && joined(last, next),
                _ => false,
            });
        }
        Sequencing::LastWins => passes = last_of_each_kind(passes),
    }
    for &(first, second, what) in grammar.conflicts {
        let mut later = passes
            .iter()
            .skip_while(|it| Family::of(&it.0) != first)
            .skip(1);
        if let Some((_, span)) = later.find(|it| Family::of(&it.0) == second) {
            return Err(unsupported(what, cursor, span.clone()));
        }
    }
    modifiers.fewest = fewest_dice(grammar.needs_dice, &passes);
    if grammar.order == Sequencing::LastWins {
        keep_what_both_keep(cursor, subject, &mut passes)?;
    }
    modifiers.passes = passes.into_iter().map(|(pass, _)| pass).collect();
    modifiers.written = written;
    Ok(modifiers)
}

/// Refuses a modifier that cannot follow its subject, or the modifiers before it.
fn check_place(
    cursor: Cursor,
    subject: Subject,
    modifier: &Written,
    earlier: &[Written],
) -> Result<()> {
    let (grammar, span) = (cursor.grammar, modifier.span.clone());
    let family = |written: &Written| written.pass().map(Family::of);
    let suits_group = match family(modifier) {
        Some(family) => grammar.group_modifiers.contains(&family),
        None => matches!(modifier.effect, Effect::Sort),
    };
    if subject.is_group && !suits_group {
        return Err(unsupported("this modifier on a group", cursor, span));
    }
    let last = earlier.last();
    if grammar.has_bare_counts
        && family(modifier) == Some(Family::Failure)
        && last.and_then(family) != Some(Family::Count)
    {
        let message = "`f` subtracts from a count, so it comes straight after one, as in `>5f<2`";
        return Err(Error::invalid_input(message).at(span));
    }
    if let Some(last) = last.filter(|last| last.argument().is_empty())
        && grammar.order == Sequencing::AsWritten
        && !modifier.argument().is_empty()
    {
        let what = "a bare modifier before a numbered one, which loses its number,";
        return Err(unsupported(what, cursor, last.span.start..span.end));
    }
    Ok(())
}

/// The passes of the neutral notation, whose modifiers are known to be in order.
fn in_required_order(
    cursor: Cursor,
    subject: Subject,
    written: &[Written],
    rerolls: &mut Vec<Reroll>,
) -> Result<Vec<Placed>> {
    let mut passes: Vec<Placed> = Vec::new();
    for modifier in written {
        let Some(pass) = modifier.pass() else {
            continue;
        };
        let refuse = |message: &str| Err(Error::invalid_input(message).at(modifier.span.clone()));
        let find = |family| passes.iter().find(|it| Family::of(&it.0) == family);
        let is_repeat = match pass {
            Pass::Reroll(reroll) => match rerolls.last_mut() {
                Some(last) if last.repeats == reroll.repeats => {
                    !(reroll.repeats && joined(last, reroll))
                }
                _ => {
                    rerolls.push(reroll.clone());
                    false
                }
            },
            Pass::Score(Score::Failure(..)) if find(Family::Count).is_none() => {
                return refuse("`f` subtracts from a count, so it needs a `cs` before it");
            }
            _ => !pass.ranks_dice() && find(Family::of(pass)).is_some(),
        };
        if is_repeat {
            return refuse("this modifier is repeated, and only `rr` may be");
        }
        let selected = passes.iter_mut().find_map(|it| match &mut it.0 {
            Pass::Select(first) => Some(first),
            _ => None,
        });
        match (pass, selected) {
            (Pass::Reroll(_), _) => {}
            (&Pass::Select(second), Some(first)) => {
                *first = both_ends(*first, second)
                    .ok_or_else(|| ambiguity::two_selections(cursor, subject, written, modifier))?;
            }
            _ => passes.push((pass.clone(), modifier.span.clone())),
        }
        passes.sort_by_key(|(pass, _)| (!pass.rolls_dice(), Family::of(pass)));
        let crosses = |pair: &[Placed]| {
            matches!((&pair[0].0, &pair[1].0), (
                Pass::Score(Score::Min { bound: min, .. }),
                Pass::Score(Score::Max { bound: max, .. }),
            ) if min > max)
        };
        if passes.windows(2).any(crosses) {
            return refuse("the clamps cross: `min` is above `max`");
        }
    }
    Ok(passes)
}

/// Two selections as one, if their order cannot matter.
fn both_ends(first: Selection, second: Selection) -> Option<Selection> {
    use Selection::Drop;
    match (first, second) {
        (Drop { highest, lowest: 0 }, Drop { highest: 0, lowest })
        | (Drop { highest: 0, lowest }, Drop { highest, lowest: 0 }) => {
            Some(Drop { highest, lowest })
        }
        _ => None,
    }
}

/// Adds the conditions of `next` to `reroll`, if both are of one kind.
fn joined(reroll: &mut Reroll, next: &Reroll) -> bool {
    let is_alike = reroll.repeats == next.repeats;
    if is_alike {
        reroll.on.0.extend(&next.on.0);
    }
    is_alike
}

/// Refuses to rank dice that may show one face and be worth different amounts.
fn check_ties(cursor: Cursor, passes: &[Placed]) -> Result<()> {
    let scored = passes
        .iter()
        .skip_while(|it| !matches!(it.0, Pass::Score(_)));
    let mut rolled = scored.skip_while(|it| !it.0.rolls_dice());
    let what = "a keep or drop among dice of which only some were clamped or counted";
    match rolled.find(|it| it.0.ranks_dice()) {
        Some((_, span)) => Err(unsupported(what, cursor, span.clone())),
        None => Ok(()),
    }
}

/// Makes each run of one kind of modifier select the union of what its parts select.
fn merged(cursor: Cursor, passes: Vec<Placed>) -> Result<Vec<Placed>> {
    let kind = |pass: &Pass| {
        (
            Family::of(pass),
            matches!(pass, Pass::Reroll(it) if it.repeats),
        )
    };
    let mut merged = Vec::new();
    for run in passes.chunk_by(|a, b| kind(&a.0) == kind(&b.0) && !matches!(a.0, Pass::Score(_))) {
        let span = run[0].1.start..run[run.len() - 1].1.end;
        let (mut selection, mut matching) = (None, None);
        for (pass, _) in run {
            match (pass, &mut matching) {
                (&Pass::Select(next), _) => {
                    let union = selection.map_or(Some(next), |last| wider(last, next));
                    let what = "selecting from both ends at once, where a tie picks one die twice,";
                    selection = Some(union.ok_or_else(|| unsupported(what, cursor, span.clone()))?);
                }
                (Pass::Reroll(next), Some(Pass::Reroll(last))) => last.on.0.extend(&next.on.0),
                (Pass::Filter { on: next, .. }, Some(Pass::Filter { on, .. })) => {
                    on.0.extend(&next.0);
                }
                (Pass::Explode(next), Some(Pass::Explode(last))) => {
                    let more = next.on.iter().flat_map(|on| &on.0);
                    last.on.get_or_insert_default().0.extend(more);
                }
                _ => matching = Some(pass.clone()),
            }
        }
        let union = match (selection, matching) {
            (Some(selection), Some(Pass::Filter { on, keeps: true })) => {
                [Some(Pass::KeepEither(selection, on)), None]
            }
            // Dropping by rank first, among all the dice, drops the union.
            (selection, matching) => [selection.map(Pass::Select), matching],
        };
        merged.extend(union.into_iter().flatten().map(|pass| (pass, span.clone())));
    }
    Ok(merged)
}

/// The selection that names more dice, if both are from one end.
fn wider(a: Selection, b: Selection) -> Option<Selection> {
    use Selection::{Drop, Highest, Lowest};
    match (a, b) {
        (Highest(a), Highest(b)) => Some(Highest(a.max(b))),
        (Lowest(a), Lowest(b)) => Some(Lowest(a.max(b))),
        (
            Drop { highest, lowest },
            Drop {
                highest: b,
                lowest: c,
            },
        ) => {
            let (highest, lowest) = (highest.max(b), lowest.max(c));
            (highest == 0 || lowest == 0).then_some(Drop { highest, lowest })
        }
        _ => None,
    }
}

fn last_of_each_kind(mut passes: Vec<Placed>) -> Vec<Placed> {
    // Failures belong to the count before them.
    let last_count = passes
        .iter()
        .rposition(|it| Family::of(&it.0) == Family::Count);
    let mut index = 0..;
    passes.retain(|(pass, _)| index.next() >= last_count || !pass.counts());
    let kind = |(pass, _): &Placed| {
        let is_low = matches!(
            pass,
            Pass::Select(Selection::Lowest(_) | Selection::Drop { highest: 0, .. })
        );
        (Family::of(pass), is_low)
    };
    passes.reverse();
    passes.sort_by_key(kind);
    passes.dedup_by_key(|placed| kind(placed));
    passes
}

/// Makes a keep from each end, which both rank the whole pool, into one selection.
fn keep_what_both_keep(cursor: Cursor, subject: Subject, passes: &mut Vec<Placed>) -> Result<()> {
    let grows = passes
        .iter()
        .any(|it| it.0.explosion().is_some_and(|it| !it.compounds));
    let mut pairs = passes.windows(2).enumerate();
    let found = pairs.find_map(|(index, pair)| match (&pair[0].0, &pair[1].0) {
        (&Pass::Select(Selection::Highest(high)), &Pass::Select(Selection::Lowest(low))) => {
            Some((index, high, low))
        }
        _ => None,
    });
    let Some((index, high, low)) = found else {
        return Ok(());
    };
    let (_, span) = passes.remove(index + 1);
    // A group of one entry has its dice ranked, and not that entry.
    let size = subject
        .exact_size
        .filter(|&size| !(grows || (subject.is_group && size == 1)));
    let what = "keeping from both ends of a pool whose size is not written";
    let size = size.ok_or_else(|| unsupported(what, cursor, span))?;
    passes[index].0 = Pass::Select(Selection::Drop {
        highest: size.saturating_sub(low),
        lowest: size.saturating_sub(high),
    });
    Ok(())
}

fn fewest_dice(rule: NeedsDice, passes: &[Placed]) -> u64 {
    let selections = passes.iter().rev().filter_map(|(pass, _)| match *pass {
        Pass::Select(Selection::Highest(count) | Selection::Lowest(count)) => Some((true, count)),
        Pass::Select(Selection::Drop { highest, lowest }) => Some((false, highest.max(lowest))),
        _ => None,
    });
    selections.fold(0, |needed, (keeps, count)| match rule {
        NeedsDice::None => 0,
        NeedsDice::AsManyAsNamed => needed.max(count),
        NeedsDice::OneLeft if !keeps => needed.max(1).saturating_add(count),
        NeedsDice::OneLeft if count < needed => u64::MAX,
        NeedsDice::OneLeft => needed,
    })
}
