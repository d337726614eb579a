//! How far a player can be from one bonus.

use super::card::{Card, Filled};
use super::rules::Bonus;
use crate::Result;
use crate::limits::{List, budget, cost, prices};

/// For each set of a bonus's boxes that may be open, what they may still need to score.
#[derive(Clone)]
pub(super) struct Progress {
    pub(super) bonus: Bonus<usize>,
    /// For each box that is open at the start, its bit in such a set, or 0 if it does not count.
    pub(super) bits: Vec<usize>,
    by_set: List<Needs>,
}

/// The states of a bonus, numbered: each need that leaves it in doubt, and then one state for all
/// the others. A bonus is paid as soon as it is certain, so won and lost are the same after that.
#[derive(Clone)]
pub(super) struct Needs {
    /// A need up to this is met whatever happens.
    least: i128,
    /// Ascending.
    in_doubt: List<i128>,
    may_be_settled: bool,
}

impl Progress {
    /// Lists what can follow from `start`, whose open boxes are `open`. A bonus that is not
    /// `settled_early` is never paid, and only remembers its need. `check` is told the number of
    /// states so far, for every set of the open boxes.
    pub(super) fn new(
        card: &Card,
        bonus: &Bonus<usize>,
        (start, open): (&Filled, &[usize]),
        settled_early: bool,
        check: impl Fn(u64) -> Result<()>,
    ) -> Result<Progress> {
        let own: Vec<_> = bonus
            .boxes
            .iter()
            .filter(|&&index| start[index].is_none())
            .collect();
        let bit = |index| {
            own.iter()
                .position(|&own| own == index)
                .map_or(0, |place| 1 << place)
        };
        let scores = |place: usize| &card.boxes[*own[place]].scores;
        let sets = 1usize << own.len();
        // Fuller sets come first, and the list is turned round at the end.
        let mut by_set: List<Needs> = List::with_capacity(sets as u64)?;
        let mut states = 0;
        for filled in 0..sets {
            let mut needs = List::from(vec![need(bonus, start)]);
            let mut may_be_settled = false;
            if filled > 0 {
                let (before, scores) = (
                    &by_set[filled & (filled - 1)],
                    scores(filled.trailing_zeros() as usize),
                );
                let count = cost!(before.in_doubt.len(), scores.len());
                budget::spend(prices::sort(count))?;
                (needs, may_be_settled) = (List::with_capacity(count)?, before.may_be_settled);
                for &score in scores {
                    before
                        .in_doubt
                        .iter()
                        .try_for_each(|need| needs.push(need - i128::from(score)))?;
                }
            }
            let rest = (0..own.len())
                .filter(|place| filled >> place & 1 == 0)
                .map(scores);
            let (least, most) = match settled_early {
                true => rest.fold((0, 0), |(least, most), scores| {
                    (
                        least + i128::from(scores[0]),
                        most + i128::from(scores[scores.len() - 1]),
                    )
                }),
                false => (i128::MIN, i128::MAX),
            };
            let mut in_doubt = needs.into_vec();
            let all = in_doubt.len();
            in_doubt.retain(|&need| least < need && need <= most);
            may_be_settled |= in_doubt.len() < all;
            in_doubt.sort();
            in_doubt.dedup();
            in_doubt.shrink_to_fit();
            let needs = Needs {
                least,
                in_doubt: in_doubt.into(),
                may_be_settled,
            };
            states += needs.len() as u64;
            check(cost!(states, 1u64 << (open.len() - own.len())))?;
            by_set.push(needs)?;
        }
        by_set.reverse();
        for set in (1..sets).filter(|_| settled_early) {
            let (fewer, own) = by_set.split_at_mut(set);
            own[0].merge(
                scores(set.trailing_zeros() as usize),
                &fewer[set & (set - 1)],
            );
        }
        Ok(Progress {
            bonus: bonus.clone(),
            bits: open.iter().map(bit).collect(),
            by_set,
        })
    }

    /// The set of this bonus's boxes among the open boxes `mask`.
    pub(super) fn set(&self, mask: u32) -> usize {
        let bits = self.bits.iter().enumerate();
        bits.fold(0, |set, (place, bit)| {
            set | (bit * (mask >> place & 1) as usize)
        })
    }

    pub(super) fn needs(&self, set: usize) -> &Needs {
        &self.by_set[set]
    }
}

/// What the open boxes must total to earn a bonus.
pub(super) fn need(bonus: &Bonus<usize>, filled: &Filled) -> i128 {
    let points = bonus.boxes.iter().filter_map(|&index| filled[index]);
    i128::from(bonus.threshold) - points.map(i128::from).sum::<i128>()
}

impl Needs {
    pub(super) fn len(&self) -> usize {
        self.in_doubt.len() + usize::from(self.may_be_settled)
    }

    /// Keeps only the greatest of needs that no total of the open boxes tells apart: 13 is as far
    /// as 18 if only sixes are open. Filling one of them with one of `scores` leads to `after`.
    fn merge(&mut self, scores: &[i64], after: &Needs) {
        let fates = |need: i128| {
            let needs = scores.iter().map(move |&score| need - i128::from(score));
            needs.map(|need| (after.state(need), after.is_met(need)))
        };
        let mut kept = 0;
        for index in 0..self.in_doubt.len() {
            let (need, next) = (self.in_doubt[index], self.need(index + 1));
            self.in_doubt[kept] = need;
            kept += usize::from(next.is_none_or(|next| !fates(need).eq(fates(next))));
        }
        self.in_doubt.truncate(kept);
    }

    /// The need in a state, unless the bonus is settled.
    pub(super) fn need(&self, state: usize) -> Option<i128> {
        self.in_doubt.get(state).copied()
    }

    pub(super) fn settled(&self) -> usize {
        self.in_doubt.len()
    }

    /// The state of a need that can arise.
    #[inline]
    pub(super) fn state(&self, need: i128) -> usize {
        let Some(&first) = self.in_doubt.first().filter(|_| !self.is_met(need)) else {
            return self.settled();
        };
        // Most needs are consecutive.
        let guess = need.wrapping_sub(first) as usize;
        match self.need(guess) == Some(need) {
            true => guess,
            false => self.in_doubt.partition_point(|&other| other < need),
        }
    }

    #[inline]
    pub(super) fn is_met(&self, need: i128) -> bool {
        need <= self.least
    }
}
