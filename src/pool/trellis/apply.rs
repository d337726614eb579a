//! What each operator does to a trellis.

use super::product::Registers;
use super::{Edge, Trellis};
use crate::Result;
use crate::limits::{List, budget, cost, prices};
use crate::pool::operator::{Combination, Operator, Places, Replacement};
use crate::pool::throw::Throw;
use crate::pool::{Batch, Kept, Order, Pool};
use crate::rules::Selection;

/// A machine that remembers one number. It gets that, our count, their count and their edge.
type Opposed<'a> = &'a dyn Fn(i64, i64, i64, &Edge) -> (i64, i64);

impl<T: Ord + Clone> Pool<T> {
    /// The trellis of the kept dice. `faces` is ascending and has every face of the pool.
    pub(in crate::pool) fn trellis(&self, faces: &[&T]) -> Result<Trellis> {
        self.trellis_after(&self.operators, faces)
    }

    /// The same, with only these of its operators.
    pub(in crate::pool) fn trellis_after(
        &self,
        mut operators: &[Operator<T>],
        faces: &[&T],
    ) -> Result<Trellis> {
        self.check_size()?;
        let mut trellis = rolled(&self.batches, &self.selections, &mut operators, faces)?;
        let mut waiting = List::new();
        while let Some(operator) = operators.split_off_first() {
            trellis = match operator {
                Operator::Select(selection) => trellis.select(*selection)?,
                Operator::Places(places) => trellis.keep_places(places)?,
                Operator::Filter(test) => {
                    let is_kept = test.on_each(faces)?;
                    trellis.recounted(|face, count| if is_kept[face] { count } else { 0 })?
                }
                Operator::Unique => trellis.recounted(|_, count| count.min(1))?,
                Operator::Sets(sizes) => {
                    trellis.recounted(|_, count| if sizes.contains(&count) { count } else { 0 })?
                }
                Operator::Reroll(reroll) => trellis.reroll(reroll, faces)?,
                Operator::Begin(batches, selections) => {
                    waiting.push(trellis)?;
                    rolled(batches, selections, &mut operators, faces)?
                }
                Operator::Combine(combination) => {
                    let ours: Trellis = waiting.pop().expect("each operand has a beginning");
                    ours.compacted()?
                        .combine(trellis.compacted()?, *combination)?
                }
                Operator::Oversized => unreachable!("the size is checked"),
            };
        }
        Ok(trellis)
    }
}

/// The trellis of some dice. While their number is known, it takes the operators that choose by
/// place from the front of `operators`, as those make it smaller.
fn rolled<T: Ord + Clone>(
    batches: &[Batch<T>],
    selections: &[Selection],
    operators: &mut &[Operator<T>],
    faces: &[&T],
) -> Result<Trellis> {
    let is_fixed = !batches.iter().any(Batch::explodes);
    let (known, later) = if is_fixed {
        (selections, &[][..])
    } else {
        (&[][..], selections)
    };
    let mut kept = Kept::new(batches.iter().map(Batch::most_dice).sum(), known)?;
    while is_fixed && let Some((operator, rest)) = operators.split_first() {
        match operator {
            Operator::Select(selection) => kept.select(*selection)?,
            Operator::Places(places) => kept.keep_ranks(places.order, &places.ranks()?)?,
            _ => break,
        }
        *operators = rest;
    }
    if kept.len() == 0 {
        return Trellis::empty(Order::Ascending, faces.len());
    }
    let orders = [Order::Ascending, Order::Descending];
    let all = Trellis::of_throw(&Throw::of(batches)?, faces, &kept, orders)?;
    later
        .iter()
        .try_fold(all, |trellis, &selection| trellis.select(selection))
}

/// How many of the dice of `edge` are among the first `count`, if `seen` come before them.
fn among_first(count: u64, seen: u64, edge: &Edge) -> u64 {
    count.saturating_sub(seen).min(edge.kept)
}

impl Trellis {
    fn select(self, selection: Selection) -> Result<Trellis> {
        let keep = |trellis: Trellis, order, count| {
            trellis
                .counting(order, count, |seen, edge| among_first(count, seen, edge))?
                .trimmed()
        };
        let drop = |trellis: Trellis, order, count| match count {
            0 => Ok(trellis),
            _ => trellis
                .counting(order, count, |seen, edge| {
                    edge.kept - among_first(count, seen, edge)
                })?
                .trimmed(),
        };
        budget::spend(prices::ITEM)?;
        if selection.kept(self.most) == self.most {
            return Ok(self);
        }
        let trellis = self.compacted()?;
        match selection {
            Selection::All => Ok(trellis),
            Selection::Highest(count) => keep(trellis, Order::Descending, count),
            Selection::Lowest(count) => keep(trellis, Order::Ascending, count),
            Selection::Drop { highest, lowest } => drop(
                drop(trellis, Order::Descending, highest)?,
                Order::Ascending,
                lowest,
            ),
            Selection::Ends { lowest, highest } => {
                let both = |above, edge: &Edge| {
                    let low = among_first(lowest, edge.counted as u64, edge);
                    edge.kept.min(low + among_first(highest, above, edge))
                };
                trellis
                    .counting_lower(lowest)?
                    .counting(Order::Descending, highest, both)?
                    .trimmed()
            }
        }
    }

    /// The same paths, with the dice on lower faces `counted` on each edge, up to `cap`.
    fn counting_lower(self, cap: u64) -> Result<Trellis> {
        self.counting(Order::Ascending, cap, |_, edge| edge.kept)
    }

    fn keep_places(self, places: &Places) -> Result<Trellis> {
        let ranks = places.ranks()?;
        let before = |rank| ranks.partition_point(|&kept| kept < rank) as u64;
        let keep = |seen, edge: &Edge| before(seen + edge.kept) - before(seen);
        let reach = ranks.last().map_or(0, |last| last + 1);
        self.compacted()?
            .counting(places.order, reach, keep)?
            .trimmed()
    }

    fn combine(mut self, mut other: Trellis, combination: Combination) -> Result<Trellis> {
        // Dice that can have no partner would only multiply the branches.
        if let Combination::Beating = combination {
            self = self.select(Selection::Highest(other.most))?;
        }
        if let Combination::Beating | Combination::CancelUpTo = combination {
            other = other.select(Selection::Highest(self.most))?;
        }
        let (most, order) = (self.most as i64, self.order);
        let by_face = |ours: Trellis, theirs, count: fn(u64, u64) -> u64| {
            ours.product(theirs, order, &|state, _, a, b| {
                Some((state, count(a.kept, b.kept)))
            })
        };
        let from_top = |ours: Trellis, theirs, step: Opposed<'_>| {
            ours.product(theirs, Order::Descending, &|[state, _], _, a, b| {
                let (state, kept) = step(state, a.kept as i64, b.kept as i64, b);
                Some(([state, 0], kept as u64))
            })
        };
        match combination {
            Combination::Cancel => by_face(self, other, u64::saturating_sub),
            Combination::Intersection => by_face(self, other, u64::min),
            Combination::Union => by_face(self, other, u64::max),
            Combination::Pour => by_face(self, other, |ours, theirs| ours + theirs),
            Combination::CancelUpTo => from_top(self, other, &|unused, ours, theirs, _| {
                let surplus = unused + theirs - ours;
                (surplus.clamp(0, most), (-surplus).max(0))
            }),
            Combination::AboveAll => from_top(self, other, &|has_met, ours, theirs, _| {
                if has_met + theirs > 0 {
                    (1, 0)
                } else {
                    (0, ours)
                }
            }),
            // Our dice here are paired with theirs from place `lead - theirs` on, where place 0 is
            // their highest die on a lower face.
            Combination::Beating => from_top(
                self,
                other.counting_lower(most as u64)?,
                &|lead, ours, theirs, edge| {
                    let [first, end] =
                        [0, ours].map(|dice| (lead - theirs + dice).clamp(0, edge.counted));
                    (lead + ours - theirs, end - first)
                },
            ),
        }?
        .trimmed()
    }

    /// Pours in every number of fresh dice, and keeps the paths on which as many were taken out.
    fn reroll<T: Ord + Clone>(self, reroll: &Replacement<T>, faces: &[&T]) -> Result<Trellis> {
        let (limit, matches) = (reroll.most.min(self.most), reroll.when.on_each(faces)?);
        if limit == 0 {
            return Ok(self);
        }
        budget::check_steps(cost!(limit, limit, prices::EDGE) / 2)?;
        // Built from the top, its nodes are the fresh dice on lower faces, which the state has too.
        let (throw, all) = (Throw::up_to(&reroll.die, limit)?, Kept::new(limit, &[])?);
        let fresh = Trellis::of_throw(&throw, faces, &all, [Order::Descending; 2])?;
        let last_match = matches.iter().rposition(|&matches| matches);
        let machine = |[taken, added]: Registers, face: usize, ours: &Edge, fresh: &Edge| {
            let out = if matches[face] {
                among_first(limit, taken as u64, ours)
            } else {
                0
            };
            let (taken, added) = (taken + out as i64, added + fresh.kept as i64);
            let is_wrong = (Some(face) >= last_match && added > taken)
                || (face + 1 == faces.len() && added < taken);
            (!is_wrong).then_some(([taken, added], ours.kept - out + fresh.kept))
        };
        self.compacted()?
            .product(fresh, Order::Ascending, &machine)?
            .trimmed()
    }
}
