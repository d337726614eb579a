//! The dice that meet a goal, in ascending order.
//!
//! Of two ascending lists, the earlier has more copies of the lowest value on which they differ.
//! So the first die takes the lowest value that some optimal die has, as often as it can, and so
//! on. Fixed faces add the same copies to every die and leave the order alone. The search vouches
//! for each choice before it is made, so the listing never meets a dead end.

use super::DieSource;
use super::knapsack::{Goal, Span};
use super::search::Search;
use crate::kernel::Natural;
use crate::limits::{budget, cost};
use crate::{Die, Result};

/// `count` faces show `value`, which is in span `index`, towards `goal`.
#[derive(Clone)]
struct Choice<N> {
    index: usize,
    value: u64,
    count: u64,
    goal: Goal<N>,
}

#[derive(Clone)]
pub(super) struct Listing<N> {
    search: Search<N>,
    /// The latest die.
    choices: Vec<Choice<N>>,
    /// What the choices leave to do.
    goal: Goal<N>,
}

impl<N: Natural> Listing<N> {
    pub(super) fn new(search: Search<N>, best: N) -> Self {
        Listing {
            goal: search.problem.goal(best),
            search,
            choices: Vec::new(),
        }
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
    fn above(&self, index: usize, value: u64) -> Option<Span> {
        let span = self.search.problem.spans[index];
        let low = value.checked_add(1).filter(|&low| low <= span.high)?;
        Some(Span { low, ..span })
    }

    /// Makes the first choice within `part` of span `index` or in a later span, if there is one.
    fn choose(&mut self, mut index: usize, mut part: Option<Span>) -> Result<bool> {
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
            part = Some(self.search.problem.spans[index]);
        }
    }

    /// The lowest value in `part` that can be the next face, found by bisection.
    fn lowest_value(&mut self, index: usize, part: Span) -> Result<Option<u64>> {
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
        let only = self.search.problem.spans[index].only(value);
        for count in (1..=most).rev() {
            let after = (self.goal).after(count, only.sums(count), &self.search.scores[index]);
            let Some(after) = after else { continue };
            let is_completed = match self.above(index, value) {
                Some(part) => self.can_fill(index, part, None, &after)?,
                None => (self.search.reach(index + 1, after.clone())?).is_some(),
            };
            if is_completed {
                budget::check_memory(cost!(self.choices.len(), size_of::<Choice<N>>(), 2))?;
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
        part: Span,
        ceiling: Option<u64>,
        goal: &Goal<N>,
    ) -> Result<bool> {
        let after = |count: u64, score: &N| {
            let (least, mut most) = part.sums(count);
            if let Some(ceiling) = ceiling {
                most = most.min(u128::from(ceiling) + part.sums(count - 1).1);
            }
            goal.after(count, (least, most), score)
        };
        let fewest = u64::from(ceiling.is_some());
        match after(fewest, &self.search.scores[index]) {
            Some(rest) if self.search.allows(index, &rest)? => {}
            _ => return Ok(false),
        }
        for count in (fewest..=self.search.most_faces(index, part, goal)?).rev() {
            if let Some(rest) = after(count, &self.search.scores[index])
                && self.search.reach(index + 1, rest)?.is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<N: Natural> DieSource for Listing<N> {
    fn advance(&mut self) -> Result<Option<Die>> {
        let mut has_die = match self.goal.faces {
            0 => self.backtrack()?,
            _ => self.choose(0, Some(self.search.problem.spans[0]))?,
        };
        while has_die && self.goal.faces > 0 {
            let Choice { index, value, .. } = self.choices[self.choices.len() - 1];
            has_die = self.choose(index, self.above(index, value))?;
        }
        let copies = self.choices.iter().map(|c| (c.value, c.count));
        has_die.then(|| self.search.problem.die(copies)).transpose()
    }

    fn boxed_clone(&self) -> Box<dyn DieSource> {
        Box::new(self.clone())
    }
}
