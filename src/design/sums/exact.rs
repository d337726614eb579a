//! The sets of dice whose sum is exactly a target.
//!
//! Moving one die's faces up and another's down leaves their sum alone. So we first split the
//! target into shapes, which are dice that start at 0, and then choose where each one starts.

use std::iter::repeat_n;

use super::{FaceCounts, Factorizations, SetDie, backtrack, cyclotomic, mixed_radix, rolls};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Weight, gcd_of_words};
use crate::{Die, Distribution, Error, Result};

/// A die's faces above its lowest, and the ascending ranges that its lowest may be in.
#[derive(Clone)]
struct DieShape {
    faces: FaceCounts,
    starts: Vec<(i128, i128)>,
    _held: Held,
}

pub(super) fn sets(members: &[SetDie], target: &Distribution) -> Result<Vec<Vec<Die>>> {
    let (whole, stride) = polynomial(target, rolls(members)?)?;
    let mut sets = Sets {
        members,
        sets: Vec::new(),
        held: Held::default(),
    };
    // The splits that are still to be tried for each die, and the shapes of the dice before the last.
    let (mut untried, mut shapes) = (vec![split_off(&members[0], whole)?], Vec::<DieShape>::new());
    while let Some(splits) = untried.last_mut() {
        let Some([mut faces, rest]) = splits.0.pop() else {
            untried.pop();
            continue;
        };
        shapes.truncate(untried.len() - 1);
        let member = &members[shapes.len()];
        faces.iter_mut().for_each(|term| term.0 *= stride);
        let starts = member.constraints.lowest_faces(&faces)?;
        if starts.is_empty() || member.twin.is_some_and(|twin| shapes[twin].faces > faces) {
            continue;
        }
        let _held = Held::new(cost!(starts.len(), 32))?;
        shapes.push(DieShape {
            faces,
            starts,
            _held,
        });
        match members.get(shapes.len()) {
            Some(next) => untried.push(split_off(next, rest)?),
            None => sets.add(&shapes, (*target.lowest()).into())?,
        }
    }
    budget::spend(cost!(prices::sort(sets.sets.len() as u64), 4))?;
    sets.sets.sort_unstable();
    Ok(sets.sets)
}

/// How many of the `rolls` must give each sum, and the step between exponents.
pub(super) fn polynomial(target: &Distribution, rolls: u64) -> Result<(FaceCounts, u64)> {
    let total = u64::try_from(target.total()).ok();
    let Some(total) = total.filter(|&total| rolls.is_multiple_of(total)) else {
        let needed = total.map_or("more".into(), |total| format!("a multiple of {total}"));
        return Err(Error::no_solution(format!(
            "they land in {rolls} ways, but the target's chances need {needed}"
        )));
    };
    budget::spend(cost!(target.support().len(), prices::ALLOCATION))?;
    budget::check_memory(cost!(target.support().len(), 32))?;
    let offsets = target.outcomes().map(|sum| sum.abs_diff(*target.lowest()));
    let stride = gcd_of_words(offsets.clone()).max(1);
    let weights = target.table().iter().flat_map(Weight::to_word);
    let counts = weights.map(|weight| weight * (rolls / total));
    Ok((offsets.map(|o| o / stride).zip(counts).collect(), stride))
}

/// The ways to write `product` as one die times the rest.
fn split_off(member: &SetDie, product: FaceCounts) -> Result<Factorizations> {
    let (own, mut splits) = (member.blanks.all_faces(), Factorizations::default());
    let faces = [own, product.iter().map(|term| term.1).sum::<u64>() / own];
    if faces[1] == 1 {
        splits.push([product, vec![(0, 1)]])?;
    } else if !mixed_radix::split(&product, faces, &mut splits)?
        && !cyclotomic::split(&product, faces, &mut splits)?
    {
        backtrack::split(&product, faces, &mut splits)?;
    }
    Ok(splits)
}

struct Sets<'a> {
    members: &'a [SetDie<'a>],
    sets: Vec<Vec<Die>>,
    held: Held,
}

impl Sets<'_> {
    /// Adds a set for each way to start the shapes at faces that add up to `lowest`.
    fn add(&mut self, shapes: &[DieShape], lowest: i128) -> Result<()> {
        // The least and the most that the dice from each one on can start at together.
        let mut reach = vec![(0, 0); shapes.len() + 1];
        for (die, DieShape { starts, .. }) in shapes.iter().enumerate().rev() {
            reach[die] = (
                reach[die + 1].0 + starts[0].0,
                reach[die + 1].1 + starts[starts.len() - 1].1,
            );
        }
        let (mut chosen, mut left, mut from) = (Vec::new(), lowest, i128::MIN);
        loop {
            budget::spend(prices::LOOKUP)?;
            let die = chosen.len();
            if let Some(DieShape { faces, starts, .. }) = shapes.get(die) {
                let twin = self.members[die]
                    .twin
                    .filter(|&twin| shapes[twin].faces == *faces);
                let low =
                    (left - reach[die + 1].1).max(twin.map_or(from, |twin| from.max(chosen[twin])));
                if let Some(range) = starts.get(starts.partition_point(|range| range.1 < low)) {
                    let (low, high) = (range.0.max(low), range.1.min(left - reach[die + 1].0));
                    if low <= high {
                        budget::check_steps(cost!(high - low, prices::LOOKUP))?;
                        chosen.push(low);
                        (left, from) = (left - low, i128::MIN);
                        continue;
                    }
                }
            } else {
                self.push(shapes, &chosen)?;
            }
            let Some(start) = chosen.pop() else {
                return Ok(());
            };
            (left, from) = (left + start, start + 1);
        }
    }

    fn push(&mut self, shapes: &[DieShape], starts: &[i128]) -> Result<()> {
        let mut dice: Vec<Die> = Vec::with_capacity(shapes.len());
        for ((member, shape), start) in self.members.iter().zip(shapes).zip(starts) {
            let room = member.blanks.all_faces() + 8;
            self.held.grow(cost!(room, 8))?;
            budget::spend(cost!(room, prices::ITEM))?;
            let mut faces = Vec::with_capacity(member.blanks.all_faces() as usize);
            for &(above, count) in &shape.faces {
                faces.extend(repeat_n((start + i128::from(above)) as i64, count as usize));
            }
            let mut place = dice.len();
            dice.push(Die::from_ascending(faces));
            while let Some(twin) = self.members[place]
                .twin
                .filter(|&twin| dice[twin] > dice[place])
            {
                dice.swap(twin, place);
                place = twin;
            }
        }
        self.sets.push(dice);
        Ok(())
    }
}
