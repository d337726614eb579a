//! Building allowed dice face by face, lowest first.

use super::blanks::{Blanks, ValueSpan, times};
use crate::limits::{List, budget, prices};
use crate::{Die, Result};

/// A face, with the state of its die once it is placed.
#[derive(Clone, Copy, Default)]
pub(super) struct PlacedFace {
    pub(super) face: i64,
    /// How many fixed faces and blanks are placed.
    pub(super) fixed: usize,
    filled: u64,
    /// The sum of the filled blanks.
    pub(super) sum: u128,
    /// The value of the latest blank, and how many blanks have it.
    value: u64,
    pub(super) copies: u64,
}

/// The lowest faces of a die.
///
/// Where the values have no gaps, each face that it offers leads to an allowed die. Otherwise the
/// sum may still be missed, which shows when no next face is offered.
#[derive(Clone)]
pub(super) struct PartialDie {
    pub(super) blanks: Blanks,
    pub(super) steps: List<PlacedFace>,
}

impl PartialDie {
    pub(super) fn new(blanks: Blanks) -> Result<PartialDie> {
        let steps = List::with_capacity(blanks.all_faces())?;
        Ok(PartialDie { blanks, steps })
    }

    pub(super) fn last(&self) -> PlacedFace {
        self.steps.last().copied().unwrap_or_default()
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = i64> {
        self.steps.iter().map(|step| step.face)
    }

    pub(super) fn faces_left(&self) -> u64 {
        self.blanks.all_faces() - self.steps.len() as u64
    }

    pub(super) fn next_fixed(&self) -> Option<i64> {
        self.blanks.fixed.get(self.last().fixed).copied()
    }

    pub(super) fn die(&self) -> Die {
        Die::from_ascending(self.faces().collect())
    }

    /// The lowest next face that is at least `from`, which is no lower than the last face.
    pub(super) fn next_from(&self, from: i64) -> Option<PlacedFace> {
        let last = self.last();
        let blank = match last.filled < self.blanks.faces {
            true => Some(self.blank_from(last, from)?),
            false => None,
        };
        match self.next_fixed() {
            Some(face) if face < from => None,
            Some(face) if blank.is_none_or(|blank| face <= blank.face) => {
                let fixed = last.fixed + 1;
                Some(PlacedFace {
                    face,
                    fixed,
                    ..last
                })
            }
            _ => blank,
        }
    }

    fn blank_from(&self, last: PlacedFace, from: i64) -> Option<PlacedFace> {
        let (blanks, left) = (&self.blanks, self.blanks.faces - last.filled);
        let others = if left > 1 {
            blanks.sums(0, left - 1)?.1
        } else {
            0
        };
        let needed = u64::try_from(blanks.least_sum.saturating_sub(last.sum + others)).ok()?;
        let (mut index, mut value) = blanks.allowed_from(blanks.value_from(from).max(needed))?;
        if value == last.value && last.copies == blanks.spans[index].repeats {
            (index, value) = blanks.allowed_from(value.checked_add(1)?)?;
        }
        let earlier = if value == last.value { last.copies } else { 0 };

        // The least that this face and the later ones add up to, beside the value's earlier copies.
        let part = ValueSpan {
            low: value,
            ..blanks.spans[index]
        };
        let inside = part.capacity().min(earlier + left);
        let beyond = match earlier + left - inside {
            0 => 0,
            count => blanks.sums(index + 1, count)?.0,
        };
        let least = part.sums(inside).0 + beyond - times(earlier, value);
        (last.sum + least <= blanks.most_sum).then(|| PlacedFace {
            face: blanks.face(value),
            fixed: last.fixed,
            filled: last.filled + 1,
            sum: last.sum + u128::from(value),
            value,
            copies: earlier + 1,
        })
    }
}

/// What a search does next with a [`PartialSet`].
pub(super) enum SetMove {
    /// Places a die's next face. Once that is explored, passes over the face's value instead.
    Place(usize),
    /// Makes a die's next face at least this.
    Skip(usize, i64),
    Back,
    Stop,
}

/// The rules of a depth-first search over several dice.
pub(super) trait SetSearch {
    fn choose(&mut self, set: &PartialSet) -> Result<SetMove>;

    /// Hears that a die's next face is about to be placed, or has just been taken back.
    fn update(&mut self, set: &PartialSet, die: usize, is_placed: bool) -> Result<()>;
}

/// Several dice that are built together.
pub(super) struct PartialSet {
    pub(super) dice: Vec<PartialDie>,
    /// The lowest face that each die may still get. `None` once the die is complete.
    next: Vec<Option<PlacedFace>>,
    /// Each move's die, its next face before the move, and whether that face was placed.
    trail: List<(usize, PlacedFace, bool)>,
}

impl PartialSet {
    /// Each of the blanks must allow a die.
    pub(super) fn new(blanks: impl Iterator<Item = Blanks>) -> Result<PartialSet> {
        let dice: Vec<_> = Result::from_iter(blanks.map(PartialDie::new))?;
        let next = dice.iter().map(|die| die.next_from(i64::MIN)).collect();
        Ok(PartialSet {
            dice,
            next,
            trail: List::new(),
        })
    }

    pub(super) fn next_face(&self, die: usize) -> Option<i64> {
        self.next[die].map(|step| step.face)
    }

    pub(super) fn depth(&self) -> usize {
        self.trail.len()
    }

    /// Searches until the explorer stops, or else gives false with the dice empty again.
    pub(super) fn explore(&mut self, explorer: &mut impl SetSearch) -> Result<bool> {
        loop {
            let mut is_open = match explorer.choose(self)? {
                SetMove::Place(die) => {
                    explorer.update(self, die, true)?;
                    self.advance(die, None)?
                }
                SetMove::Skip(die, from) => self.advance(die, Some(from))?,
                SetMove::Back => false,
                SetMove::Stop => return Ok(true),
            };
            while !is_open {
                let Some((die, step, is_placed)) = self.trail.pop() else {
                    return Ok(false);
                };
                self.next[die] = Some(step);
                if is_placed {
                    self.dice[die].steps.pop();
                    explorer.update(self, die, false)?;
                    is_open = step.face < i64::MAX && self.advance(die, Some(step.face + 1))?;
                }
            }
        }
    }

    /// Places a die's next face, or skips to `from`. False if the die can then not be completed.
    fn advance(&mut self, die: usize, from: Option<i64>) -> Result<bool> {
        let (prefix, Some(step)) = (&mut self.dice[die], self.next[die]) else {
            return Ok(false);
        };
        budget::spend(4 * prices::ITEM)?;
        self.trail.push((die, step, from.is_none()))?;
        if from.is_none() {
            prefix.steps.push(step)?;
        }
        self.next[die] = prefix.next_from(from.unwrap_or(step.face));
        Ok(self.next[die].is_some() || prefix.faces_left() == 0)
    }
}
