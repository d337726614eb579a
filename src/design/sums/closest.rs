//! The set of dice whose sum is nearest to a target, by branch and bound.
//!
//! The total variation is the chance that the dice give beyond the target's, added over all sums.
//! All dice grow together from their lowest faces, so the low sums are settled early. The bound
//! deals the rolls that are still unknown to the sums that they can reach, one whole roll at a
//! time, wherever each adds the least excess.
//!
//! The search first allows no more distance than the bound demands, then a little more each time.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Closest, SetDie, rolls};
use crate::design::prefix::{PartialSet, SetMove, SetSearch};
use crate::kernel::{Natural, with_natural};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{width_for, width_of};
use crate::{Die, Distribution, Fraction, Result};

pub(super) fn search(members: &[SetDie], target: &Distribution) -> Result<Closest> {
    let rolls = rolls(members)?;
    let denominator = target.total() * rolls;
    let (dice, excess) = with_natural!(denominator.bits() + 1, N => {
        NearestSet::<N>::new(members, target, rolls)?.nearest()?
    });
    budget::spend(prices::gcd(width_of(&denominator)))?;
    let distance = Fraction::reduced(excess, denominator);
    Ok(Closest { dice, distance })
}

/// One outcome of the target, which wants `quota` rolls and a `remainder` of one more.
struct Cell<N> {
    quota: u64,
    remainder: N,
    rolls: u64,
}

struct NearestSet<'a, N> {
    members: &'a [SetDie<'a>],
    outcomes: &'a [i64],
    cells: Vec<Cell<N>>,
    /// The cells with a remainder, greatest first.
    by_remainder: Vec<usize>,
    rolls: u64,
    /// The excess that one whole roll makes.
    roll: N,
    /// The highest sum that the dice can have.
    reach: i128,
    /// For each die whose faces can all move by one, its lowest and highest values.
    ranges: Vec<Option<(i64, i64)>>,
    /// The most excess to allow, and the least bound that was above it.
    limit: N,
    least_refused: Option<N>,
    /// A set with an excess of `limit`.
    best: Option<Vec<Die>>,
    /// From each cell on, how many more rolls fit within the quotas.
    room: Vec<u64>,
    sums: [Vec<(i128, u64)>; 2],
    steps_per_node: u64,
    _held: Held,
}

impl<'a, N: Natural> NearestSet<'a, N> {
    fn new(members: &'a [SetDie], target: &'a Distribution, rolls: u64) -> Result<Self> {
        let (outcomes, width) = (target.support(), width_for(target.total().bits() + 64));
        let _held = Held::new(cost!(outcomes.len(), prices::natural_bytes(width) + 32))?;
        budget::spend(cost!(outcomes.len(), prices::FRACTION + cost!(width, 10)))?;
        let cells = Vec::from_iter(target.table().iter().map(|weight| {
            let (quota, remainder) = (weight.to_big() * rolls).div_rem(target.total());
            let (quota, remainder) = (quota.try_into().unwrap_or(rolls), N::from_big(&remainder));
            Cell {
                quota,
                remainder,
                rolls: 0,
            }
        }));
        let mut by_remainder =
            Vec::from_iter((0..cells.len()).filter(|&at| !cells[at].remainder.is_zero()));
        by_remainder.sort_by(|&a, &b| cells[b].remainder.cmp(&cells[a].remainder));
        let blanks = members.iter().map(|member| &member.blanks);
        let cell_steps = prices::natural_steps(width_of(target.total())).min(width as u64 + 8);
        Ok(NearestSet {
            members,
            outcomes,
            by_remainder,
            rolls,
            roll: N::from_big(target.total()),
            reach: blanks
                .clone()
                .map(|blanks| i128::from(blanks.highest_face()))
                .sum(),
            ranges: blanks.map(|blanks| blanks.plain_range()).collect(),
            limit: N::zero(),
            least_refused: None,
            best: None,
            room: vec![0; cells.len() + 1],
            sums: Default::default(),
            steps_per_node: cost!(cells.len(), cell_steps) + cost!(members.len(), prices::LOOKUP),
            cells,
            _held,
        })
    }

    fn nearest(mut self) -> Result<(Vec<Die>, BigUint)> {
        let mut set = PartialSet::new(self.members.iter().map(|member| member.blanks.clone()))?;
        loop {
            set.explore(&mut self)?;
            let limit: BigUint = self.limit.into();
            if let Some(best) = self.best {
                return Ok((best, limit));
            }
            let least = self.least_refused.take().expect("every die is possible");
            self.limit = N::from_big(&(&limit + (&limit >> 3))).max(least);
        }
    }

    /// The first cell whose outcome is at least `sum`.
    fn cell_from(&self, sum: i128) -> usize {
        // A target without gaps has each cell at its distance from the first.
        let guess =
            (sum - i128::from(self.outcomes[0])).clamp(0, self.outcomes.len() as i128) as usize;
        match guess == 0 || i128::from(self.outcomes[guess - 1]) < sum {
            true => guess,
            false => self
                .outcomes
                .partition_point(|&outcome| i128::from(outcome) < sum),
        }
    }

    /// The least excess of any way to complete the set. Its lowest sum is `lowest` or more, and
    /// at least `lost` of its rolls are above the target.
    fn bound(&mut self, set: &PartialSet, lowest: i128, lost: u64) -> N {
        let end = self.cell_from(self.reach + 1);
        let (mut within, mut remainders) = (0, N::zero());
        for (at, cell) in self.cells[..end].iter().enumerate().rev() {
            self.room[at] = self.room[at + 1] + cell.quota.saturating_sub(cell.rolls);
            within += cell.rolls.min(cell.quota);
            if cell.rolls > cell.quota {
                remainders += &cell.remainder;
            }
        }
        // A roll with a face still to come is at least that face, plus the others' lowest.
        let (mut known, mut unknown, mut unknown_from) = (1, 1, lowest);
        let (mut first, mut spilt) = (end, 0);
        for (die, (prefix, member)) in set.dice.iter().zip(self.members).enumerate() {
            known *= prefix.steps.len() as u64;
            unknown *= prefix.faces_left();
            if let Some(rise) = rise(set, die) {
                let (from, rolls) = (
                    self.cell_from(lowest + rise),
                    prefix.faces_left() * (self.rolls / member.blanks.all_faces()),
                );
                spilt = spilt.max(rolls.saturating_sub(self.room[from]));
                (first, unknown_from) = (first.min(from), unknown_from + rise);
            }
        }
        spilt = spilt.max(unknown.saturating_sub(self.room[self.cell_from(unknown_from)]));
        spilt = spilt.max((self.rolls - known).saturating_sub(self.room[first]));

        let has_room = |&&at: &&usize| {
            (first..end).contains(&at) && self.cells[at].rolls <= self.cells[at].quota
        };
        for &at in self
            .by_remainder
            .iter()
            .filter(has_room)
            .take(cost!(spilt).min(end as u64) as usize)
        {
            remainders += &self.cells[at].remainder;
        }
        let mut excess = self.roll.times(&(known - within + spilt).into());
        excess -= &remainders;
        excess.max(self.roll.times(&lost.into()))
    }

    /// The face that a die must end with, if any. When an earlier die could move down by one and
    /// this one up, the set would have the same sum and come earlier.
    fn forced_top(&self, set: &PartialSet, die: usize) -> Option<i64> {
        let is_raised = |earlier: usize| {
            self.ranges[earlier].is_some_and(|range| lowest_face(set, earlier) > range.0)
        };
        self.ranges[die]
            .filter(|_| (0..die).any(is_raised))
            .map(|range| range.1)
    }
}

/// A die's lowest face, or the least that this can be.
fn lowest_face(set: &PartialSet, die: usize) -> i64 {
    let first = set.dice[die].faces().next();
    first.or(set.next_face(die)).unwrap_or_default()
}

/// How far a die's next face is above its lowest.
fn rise(set: &PartialSet, die: usize) -> Option<i128> {
    Some(i128::from(set.next_face(die)?) - i128::from(lowest_face(set, die)))
}

/// Whether some way to complete the set might come before `best`.
fn could_precede(set: &PartialSet, best: &[Die]) -> bool {
    for (die, (prefix, best)) in set.dice.iter().zip(best).enumerate() {
        let (start, rest) = best.faces().split_at(prefix.steps.len());
        match (
            prefix.faces().cmp(start.iter().copied()),
            set.next_face(die),
        ) {
            (Ordering::Equal, None) => {}
            (Ordering::Equal, Some(next)) => return next <= rest[0],
            (order, _) => return order.is_lt(),
        }
    }
    false
}

impl<N: Natural> SetSearch for NearestSet<'_, N> {
    fn choose(&mut self, set: &PartialSet) -> Result<SetMove> {
        budget::spend(self.steps_per_node)?;
        let dice = 0..set.dice.len();
        let lowest: i128 = dice
            .clone()
            .map(|die| i128::from(lowest_face(set, die)))
            .sum();
        // A face that rises this far makes only sums above the target.
        let too_far = (i128::from(self.outcomes[self.outcomes.len() - 1]) + 1 - lowest).max(0);
        let turn = |die: usize| {
            Some((
                !set.dice[die].steps.is_empty(),
                rise(set, die)?.min(too_far),
                die,
            ))
        };
        let die = dice.filter_map(turn).min().map(|turn| turn.2);

        let top = die.and_then(|die| Some((die, self.forced_top(set, die)?)));
        let lost = top
            .filter(|&(die, top)| i128::from(top) - i128::from(lowest_face(set, die)) >= too_far);
        let bound = self.bound(
            set,
            lowest,
            lost.map_or(0, |lost| {
                self.rolls / self.members[lost.0].blanks.all_faces()
            }),
        );
        if bound > self.limit {
            if self
                .least_refused
                .as_ref()
                .is_none_or(|least| bound < *least)
            {
                self.least_refused = Some(bound);
            }
            return Ok(SetMove::Back);
        }
        if bound == self.limit
            && self
                .best
                .as_ref()
                .is_some_and(|best| !could_precede(set, best))
        {
            return Ok(SetMove::Back);
        }
        let Some(die) = die else {
            (self.limit, self.best) = (bound, Some(set.dice.iter().map(|die| die.die()).collect()));
            return Ok(SetMove::Back);
        };
        let twin = self.members[die].twin.map(|twin| lowest_face(set, twin));
        let last = top
            .filter(|_| set.dice[die].faces_left() == 1)
            .map(|top| top.1);
        Ok(
            match twin
                .max(last)
                .filter(|&from| Some(from) > set.next_face(die))
            {
                Some(from) => SetMove::Skip(die, from),
                None => SetMove::Place(die),
            },
        )
    }

    /// Counts the rolls of the face with the other dice's faces so far.
    fn update(&mut self, set: &PartialSet, die: usize, is_placed: bool) -> Result<()> {
        let [sums, longer] = &mut self.sums;
        sums.clear();
        sums.extend(set.next_face(die).map(|face| (face.into(), 1)));
        for other in (0..set.dice.len()).filter(|&other| other != die) {
            let len = cost!(sums.len(), set.dice[other].steps.len());
            budget::spend(cost!(len, if sums.len() > 1 { 20 } else { 6 }))?;
            budget::check_memory(cost!(len, 128))?;
            longer.clear();
            for face in set.dice[other].faces() {
                longer.extend(
                    sums.iter()
                        .map(|&(sum, rolls)| (sum + i128::from(face), rolls)),
                );
            }
            if sums.len() > 1 {
                longer.sort_unstable_by_key(|sum| sum.0);
            }
            sums.clear();
            let equal = longer.chunk_by(|a, b| a.0 == b.0);
            sums.extend(equal.map(|equal| (equal[0].0, equal.iter().map(|sum| sum.1).sum())));
        }
        for &(sum, rolls) in &self.sums[0] {
            let at = self.cell_from(sum);
            if self
                .outcomes
                .get(at)
                .is_some_and(|&outcome| i128::from(outcome) == sum)
            {
                let cell = &mut self.cells[at];
                cell.rolls = if is_placed {
                    cell.rolls + rolls
                } else {
                    cell.rolls - rolls
                };
            }
        }
        Ok(())
    }
}
