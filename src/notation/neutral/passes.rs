//! The passes of any dialect, in the one order that the neutral notation has.

use super::Unsayable;
use crate::Result;
use crate::notation::syntax::Dice;
use crate::rules::{AnyOf, Condition, Explosion, Overlap, Pass, Reroll, Score, Selection};

/// Selections in turn, of `size` dice, as one.
pub(in crate::notation) fn as_one_drop(
    size: u64,
    selections: impl IntoIterator<Item = Selection>,
) -> Selection {
    let (mut highest, mut lowest) = (0, 0);
    for selection in selections {
        let left = size - highest - lowest;
        let kept = selection.kept_ranks(left);
        (highest, lowest) = (highest + left - kept.end, lowest + kept.start);
    }
    Selection::Drop { highest, lowest }
}

/// The same dice, with their rerolls and passes as the neutral notation has them.
pub(super) fn neutral_dice(mut dice: Dice) -> Result<Dice, Unsayable> {
    let ends = dice.faces.ends().ok_or("a rolled number of sides")?;
    let size = dice.pool_size();
    let first_other = dice.passes.iter().position(|pass| !pass.rolls_dice());
    let others = dice
        .passes
        .split_off(first_other.unwrap_or(dice.passes.len()));
    match &std::mem::take(&mut dice.passes)[..] {
        [] => {}
        [Pass::Reroll(Reroll { on, repeats: true })] => {
            let each = on.0.iter().flat_map(|&on| match on {
                Condition::Unequal(number) => {
                    vec![Condition::Below(number), Condition::Above(number)]
                }
                _ => vec![on],
            });
            let each = each.map(|on| one_condition(&on.into(), ends));
            let (on, repeats) = (AnyOf(each.collect::<Result<_, _>>()?), true);
            dice.rerolls.push(Reroll { on, repeats });
        }
        [Pass::Reroll(Reroll { on, repeats: false })] => {
            let (on, repeats) = (one_condition(on, ends)?.into(), false);
            dice.rerolls.push(Reroll { on, repeats });
        }
        [Pass::Explode(explosion)] if explosion.repeats => {
            let on = explosion
                .on
                .as_ref()
                .map(|on| one_condition(on, ends))
                .transpose()?;
            let on = on
                .filter(|&on| on != Condition::Equal(ends.1))
                .map(|on| match on {
                    // `!=` would be ambiguous.
                    Condition::Equal(number) if number < 0 && number <= ends.0 => {
                        Condition::AtMost(number)
                    }
                    _ => on,
                });
            dice.passes.push(Pass::Explode(Explosion {
                on: on.map(AnyOf::from),
                ..explosion.clone()
            }));
        }
        [Pass::Explode(_)] => return Err("an explosion whose extra dice never explode"),
        _ => return Err("rerolls or explosions that each finish before the next starts"),
    }
    let makes_faces = dice.explosions().any(|it| it.compounds || it.penetrates)
        || others
            .iter()
            .any(|pass| matches!(pass, Pass::Score(Score::Min { .. } | Score::Max { .. })));
    let ends = if makes_faces {
        (i64::MIN, i64::MAX)
    } else {
        ends
    };
    dice.passes.extend(scoring(&others, size, ends)?);
    Ok(dice)
}

/// Passes that roll no dice, as clamps, one selection and a count. Faces lie between `ends`.
pub(super) fn scoring(
    passes: &[Pass],
    size: Option<u64>,
    ends: (i64, i64),
) -> Result<Vec<Pass>, Unsayable> {
    let (mut min, mut max, mut has_hidden_clamp) = (None, None, false);
    let (mut selections, mut counts) = (Vec::new(), Vec::new());
    for pass in passes {
        match *pass {
            Pass::Score(Score::Min { bound, is_hidden } | Score::Max { bound, is_hidden }) => {
                let is_min = matches!(pass, Pass::Score(Score::Min { .. }));
                let (own, other) = if is_min {
                    (&mut min, max)
                } else {
                    (&mut max, min)
                };
                let crosses =
                    other.is_some_and(|other| if is_min { bound > other } else { bound < other });
                if own.replace(bound).is_some() || crosses || !counts.is_empty() {
                    return Err("clamps that overrule each other or a count");
                }
                has_hidden_clamp |= is_hidden;
            }
            Pass::Select(selection) => selections.push(selection),
            Pass::Score(_) if has_hidden_clamp => return Err("a count that sees through a clamp"),
            Pass::Score(Score::Count(on)) => counts.push(one_condition(&on.into(), ends)?),
            Pass::Score(Score::Failure(on, overlap)) => {
                let [success] = counts[..] else {
                    return Err("failures that are not taken from one count");
                };
                let failure = one_condition(&on.into(), ends)?;
                let overlaps = AnyOf::from(success)
                    .covers(&AnyOf::from(failure).ranges())
                    .0;
                if overlaps && overlap != Overlap::Cancels {
                    return Err("a success and a failure of which one overrides the other");
                }
                counts.push(failure);
            }
            Pass::Filter { .. } | Pass::KeepEither(..) => return Err("a keep or drop by face"),
            _ => return Err("a reroll or explosion after a clamp, keep, drop or count"),
        }
    }
    let is_hidden = false;
    let scores = [
        min.map(|bound| Pass::Score(Score::Min { bound, is_hidden })),
        max.map(|bound| Pass::Score(Score::Max { bound, is_hidden })),
        one_selection(selections, size)?.map(Pass::Select),
        counts.first().map(|&on| Pass::Score(Score::Count(on))),
        counts
            .get(1)
            .map(|&on| Pass::Score(Score::Failure(on, Overlap::Cancels))),
    ];
    Ok(scores.into_iter().flatten().collect())
}

fn one_selection(
    selections: Vec<Selection>,
    size: Option<u64>,
) -> Result<Option<Selection>, Unsayable> {
    use Selection::{Drop, Highest, Lowest};
    if let Some(size) = size {
        return Ok(match as_one_drop(size, selections) {
            all if all.kept(size) == size => None,
            Drop { highest: 0, lowest } => Some(Highest(size - lowest)),
            Drop { highest, lowest: 0 } => Some(Lowest(size - highest)),
            middle => Some(middle),
        });
    }
    selections.into_iter().try_fold(None, |first, second| {
        Ok(Some(match (first, second) {
            (None, _) => second,
            (Some(Highest(a)), Highest(b)) => Highest(a.min(b)),
            (Some(Lowest(a)), Lowest(b)) => Lowest(a.min(b)),
            (
                Some(Drop { highest, lowest }),
                Drop {
                    highest: a,
                    lowest: b,
                },
            ) => Drop {
                highest: highest.saturating_add(a),
                lowest: lowest.saturating_add(b),
            },
            _ => return Err("two keeps or drops among dice whose number varies"),
        }))
    })
}

/// The same condition on whole numbers, without `<` or `>` if it can be.
pub(super) fn inclusive(condition: Condition) -> Condition {
    match condition {
        Condition::Above(number) => number.checked_add(1).map_or(condition, Condition::AtLeast),
        Condition::Below(number) => number.checked_sub(1).map_or(condition, Condition::AtMost),
        _ => condition,
    }
}

/// One neutral condition that the same faces meet, of those from `lowest` to `highest`.
fn one_condition(on: &AnyOf, (lowest, highest): (i64, i64)) -> Result<Condition, Unsayable> {
    if let [only] = on.0[..]
        && let plain @ (Condition::Equal(_) | Condition::AtLeast(_) | Condition::AtMost(_)) =
            inclusive(only)
    {
        return Ok(plain);
    }
    let mut ranges = on.ranges();
    ranges.retain(|range| *range.end() >= lowest && *range.start() <= highest);
    match &ranges[..] {
        [] if highest < i64::MAX => Ok(Condition::AtLeast(highest + 1)),
        [only] if only.start() == only.end() => Ok(Condition::Equal(*only.start())),
        [only] if *only.start() <= lowest => Ok(Condition::AtMost(highest.min(*only.end()))),
        [only] if *only.end() >= highest => Ok(Condition::AtLeast(*only.start())),
        _ => Err("a condition that only faces in the middle meet, or faces apart"),
    }
}
