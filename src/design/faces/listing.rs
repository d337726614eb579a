//! The dice that meet a goal, in ascending order.
//!
//! Of two ascending lists, the earlier has more copies of the lowest value on which they differ.
//! So the first die takes the lowest value that some optimal die has, as often as it can, and so
//! on. Fixed faces add the same copies to every die and leave the order alone. The search vouches
//! for each choice before it is made, so the listing never meets a dead end.

use super::knapsack::{Goal, ValueSpan};
use super::{DieSource, Optimum};
use crate::design::blanks::Blanks;
use crate::limits::{budget, cost};
use crate::{Die, Result};

/// A search that decides which goals can be met.
pub(super) trait Oracle: Clone + Send + Sync + 'static {
    type Gain: Clone + Send + Sync;

    fn blanks(&self) -> &Blanks;

    /// What is still `needed` after `count` faces in span `index`.
    fn score_left(&self, needed: &Self::Gain, index: usize, count: u64) -> Self::Gain;

    /// False only if faces from span `first` on cannot meet the goal.
    fn allows(&self, first: usize, goal: &Goal<Self::Gain>) -> Result<bool>;

    /// Whether faces from span `first` on can meet the goal.
    fn reaches(&mut self, first: usize, goal: Goal<Self::Gain>) -> Result<bool>;

    /// Forgets what it has learnt if that crowds the memory, so that a long listing can go on.
    fn make_room(&mut self);

    /// What is left for the others once `count` faces in span `index` add up to something in `sums`.
    fn after(
        &self,
        goal: &Goal<Self::Gain>,
        index: usize,
        count: u64,
        sums: (u128, u128),
    ) -> Option<Goal<Self::Gain>> {
        Some(Goal {
            faces: goal.faces - count,
            least_sum: goal.least_sum.saturating_sub(sums.1),
            most_sum: goal.most_sum.checked_sub(sums.0)?,
            score: self.score_left(&goal.score, index, count),
        })
    }

    /// No way to meet the goal from span `index` on has more than this many faces in `part` of it.
    ///
    /// If the bounds rule out some count even when the other faces may use the span again, they
    /// rule out every greater count too.
    fn most_faces(&self, index: usize, part: ValueSpan, goal: &Goal<Self::Gain>) -> Result<u64> {
        let (mut allowed, mut excluded) = (0, part.capacity().min(goal.faces) + 1);
        while allowed + 1 < excluded {
            let count = (2 * allowed + 1).min(allowed.midpoint(excluded));
            match self.after(goal, index, count, part.sums(count)) {
                Some(rest) if self.allows(index, &rest)? => allowed = count,
                _ => excluded = count,
            }
        }
        Ok(allowed)
    }
}

/// `count` faces show `value`, which is in span `index`, towards `goal`.
#[derive(Clone)]
struct Choice<N> {
    index: usize,
    value: u64,
    count: u64,
    goal: Goal<N>,
}

#[derive(Clone)]
pub(super) struct Listing<S: Oracle> {
    search: S,
    /// The latest die.
    choices: Vec<Choice<S::Gain>>,
    /// What the choices leave to do.
    goal: Goal<S::Gain>,
}

impl<S: Oracle> Listing<S> {
    /// The dice that meet the goal of the whole die, if there are any.
    pub(super) fn start(goal: Goal<S::Gain>, search: S) -> Result<Option<Optimum>> {
        let choices = Vec::new();
        let mut rest: Box<dyn DieSource> = Box::new(Listing {
            search,
            choices,
            goal,
        });
        Ok(rest.advance()?.map(|first| (first, rest)))
    }

    /// Takes back choices until one has an alternative, and makes that.
    fn backtrack(&mut self) -> Result<bool> {
        self.search.make_room();
        while let Some(last) = self.choices.pop() {
            let (index, value) = (last.index, last.value);
            self.goal = last.goal;
            if self.choose_copies(index, value, last.count - 1)?
                || self.choose(index, self.above(index, value))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What is left of span `index` above `value`.
    fn above(&self, index: usize, value: u64) -> Option<ValueSpan> {
        let span = self.search.blanks().spans[index];
        let low = value.checked_add(1).filter(|&low| low <= span.high)?;
        Some(ValueSpan { low, ..span })
    }

    /// Makes the first choice within `part` of span `index` or in a later span, if there is one.
    fn choose(&mut self, mut index: usize, mut part: Option<ValueSpan>) -> Result<bool> {
        loop {
            if let Some(part) = part
                && let Some(value) = self.lowest_value(index, part)?
            {
                let most = (self.search).most_faces(index, part.only(value), &self.goal)?;
                return self.choose_copies(index, value, most);
            }
            index += 1;
            if !self.search.allows(index, &self.goal)? {
                return Ok(false);
            }
            part = Some(self.search.blanks().spans[index]);
        }
    }

    /// The lowest value in `part` that can be the next face, found by bisection.
    fn lowest_value(&mut self, index: usize, part: ValueSpan) -> Result<Option<u64>> {
        let goal = self.goal.clone();
        let mut starts_by = |ceiling| self.can_fill(index, part, Some(ceiling), &goal);
        let (mut too_low, mut enough) = (part.low, part.high);
        if starts_by(too_low)? {
            return Ok(Some(too_low));
        }
        if too_low == enough || !starts_by(enough)? {
            return Ok(None);
        }
        while too_low + 1 < enough {
            let middle = too_low.midpoint(enough);
            match starts_by(middle)? {
                true => enough = middle,
                false => too_low = middle,
            }
        }
        Ok(Some(enough))
    }

    /// Chooses the most copies of `value`, from 1 to `most`, that higher faces complete.
    fn choose_copies(&mut self, index: usize, value: u64, most: u64) -> Result<bool> {
        let only = self.search.blanks().spans[index].only(value);
        for count in (1..=most).rev() {
            let after = (self.search).after(&self.goal, index, count, only.sums(count));
            let Some(after) = after else { continue };
            let is_completed = match self.above(index, value) {
                Some(part) => self.can_fill(index, part, None, &after)?,
                None => self.search.reaches(index + 1, after.clone())?,
            };
            if is_completed {
                budget::check_memory(cost!(self.choices.len(), size_of::<Choice<S::Gain>>(), 2))?;
                let goal = std::mem::replace(&mut self.goal, after);
                self.choices.push(Choice {
                    index,
                    value,
                    count,
                    goal,
                });
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether faces in `part` of span `index` and in later spans can meet the goal. With a
    /// `ceiling`, one of those in `part` must be no higher than it.
    fn can_fill(
        &mut self,
        index: usize,
        part: ValueSpan,
        ceiling: Option<u64>,
        goal: &Goal<S::Gain>,
    ) -> Result<bool> {
        let after = |count: u64, search: &S| {
            let (least, mut most) = part.sums(count);
            if let Some(ceiling) = ceiling {
                most = most.min(u128::from(ceiling) + part.sums(count - 1).1);
            }
            search.after(goal, index, count, (least, most))
        };
        let fewest = u64::from(ceiling.is_some());
        match after(fewest, &self.search) {
            Some(rest) if self.search.allows(index, &rest)? => {}
            _ => return Ok(false),
        }
        for count in (fewest..=self.search.most_faces(index, part, goal)?).rev() {
            if let Some(rest) = after(count, &self.search)
                && self.search.reaches(index + 1, rest)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<S: Oracle> DieSource for Listing<S> {
    fn advance(&mut self) -> Result<Option<Die>> {
        let mut has_die = match self.goal.faces {
            0 => self.backtrack()?,
            _ => self.choose(0, Some(self.search.blanks().spans[0]))?,
        };
        while has_die && self.goal.faces > 0 {
            let Choice { index, value, .. } = self.choices[self.choices.len() - 1];
            has_die = self.choose(index, self.above(index, value))?;
        }
        let copies = self.choices.iter().map(|c| (c.value, c.count));
        has_die
            .then(|| self.search.blanks().die(copies))
            .transpose()
    }

    fn boxed_clone(&self) -> Box<dyn DieSource> {
        Box::new(self.clone())
    }
}
