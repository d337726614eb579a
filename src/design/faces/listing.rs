//! The dice that meet a goal, in ascending order.
//!
//! Of two ascending lists, the earlier has more copies of the lowest value on which they differ.
//! So the first die takes the lowest value that some optimal die has, as often as it can, and so
//! on. Fixed faces add the same copies to every die and leave the order alone. The search vouches
//! for each choice before it is made, so the listing never meets a dead end.

use super::Fillings;
use super::problem::{Goal, Span};
use super::search::Search;
use crate::Result;
use crate::kernel::Natural;
use crate::limits::{budget, cost};

/// `count` faces show `value`, which is in span `index`.
#[derive(Clone, Debug)]
struct Choice<N> {
    index: usize,
    value: u64,
    count: u64,
    before: Goal<N>,
    after: Goal<N>,
}

#[derive(Clone, Debug)]
pub(super) struct Listing<N> {
    search: Search<N>,
    /// The goal of the whole die, until the first die is built.
    unstarted: Option<Goal<N>>,
    /// The latest die.
    choices: Vec<Choice<N>>,
}

impl<N: Natural> Listing<N> {
    pub(super) fn new(search: Search<N>, best: N) -> Self {
        Listing {
            unstarted: Some(search.problem.goal(best)),
            search,
            choices: Vec::new(),
        }
    }

    /// Takes back choices until one has an alternative, and gives that.
    fn next_alternative(&mut self) -> Result<Option<Choice<N>>> {
        while let Some(last) = self.choices.pop() {
            let (index, value, goal) = (last.index, last.value, &last.before);
            let alternative = match self.most_copies(index, value, last.count - 1, goal)? {
                None => self.first_choice(index, self.above(index, value), goal)?,
                fewer => fewer,
            };
            if alternative.is_some() {
                return Ok(alternative);
            }
        }
        Ok(None)
    }

    /// What is left of span `index` above `value`.
    fn above(&self, index: usize, value: u64) -> Option<Span> {
        let span = self.search.problem.spans[index];
        (value < span.high).then(|| Span {
            low: value + 1,
            ..span
        })
    }

    /// The first choice towards `goal`, within `part` of span `index` or in a later span.
    fn first_choice(
        &mut self,
        mut index: usize,
        mut part: Option<Span>,
        goal: &Goal<N>,
    ) -> Result<Option<Choice<N>>> {
        loop {
            if let Some(part) = part
                && let Some(value) = self.lowest_value(index, part, goal)?
            {
                let most = (self.search).most_faces(index, part.only(value), goal)?;
                return self.most_copies(index, value, most, goal);
            }
            index += 1;
            if !self.search.allows(index, goal)? {
                return Ok(None);
            }
            part = Some(self.search.problem.spans[index]);
        }
    }

    /// The lowest value in `part` that can be the next face, found by bisection.
    fn lowest_value(&mut self, index: usize, part: Span, goal: &Goal<N>) -> Result<Option<u64>> {
        let mut starts_by = |ceiling| self.can_fill(index, part, Some(ceiling), goal);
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

    /// The choice with the most copies of `value`, from 1 to `most`, that higher faces complete.
    fn most_copies(
        &mut self,
        index: usize,
        value: u64,
        most: u64,
        goal: &Goal<N>,
    ) -> Result<Option<Choice<N>>> {
        let only = self.search.problem.spans[index].only(value);
        for count in (1..=most).rev() {
            let Some(after) = goal.after(count, only.sums(count), &self.search.scores[index])
            else {
                continue;
            };
            let is_completed = match self.above(index, value) {
                Some(part) => self.can_fill(index, part, None, &after)?,
                None => (self.search.reach(index + 1, after.clone())?).is_some(),
            };
            if is_completed {
                return Ok(Some(Choice {
                    index,
                    value,
                    count,
                    before: goal.clone(),
                    after,
                }));
            }
        }
        Ok(None)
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

impl<N: Natural> Fillings for Listing<N> {
    fn advance(&mut self) -> Result<Option<Vec<i64>>> {
        let mut next = match self.unstarted.take() {
            Some(goal) => self.first_choice(0, Some(self.search.problem.spans[0]), &goal)?,
            None => {
                self.search.make_room();
                self.next_alternative()?
            }
        };
        while let Some(choice) = next.take() {
            if choice.after.faces > 0 {
                let part = self.above(choice.index, choice.value);
                next = self.first_choice(choice.index, part, &choice.after)?;
                debug_assert!(next.is_some());
            }
            budget::check_memory(cost!(self.choices.len(), size_of::<Choice<N>>(), 2))?;
            self.choices.push(choice);
        }
        let problem = &self.search.problem;
        let copies = |c: &Choice<N>| std::iter::repeat_n(problem.face(c.value), c.count as usize);
        let faces: Vec<_> = self.choices.iter().flat_map(copies).collect();
        Ok((!faces.is_empty()).then_some(faces))
    }

    fn boxed_clone(&self) -> Box<dyn Fillings> {
        Box::new(self.clone())
    }
}
