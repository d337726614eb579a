//! The dice on the table, and what passes do to them.

use rand::Rng;

use super::source::FaceSource;
use crate::error::checked_outcome;
use crate::limits::{List, budget, cost, prices};
use crate::rules::{
    AnyOf, Explosion, Face, Overlap, Pass, Reroll, Score, Selection, endless_explosion,
};
use crate::{Error, Result};

/// After this many rolls in a row, it is worth asking whether they could ever stop.
const PATIENCE: u32 = 16;
/// The table starts with room for up to this many dice. More are refused before any is rolled.
pub(super) const MANY: u64 = 4096;

/// A die, or the total of an entry in a group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Record<T = i64> {
    pub(super) rolled: T,
    pub(super) face: Face<T>,
    /// The index of its term.
    pub(super) op: usize,
    /// The index of the original die that it comes from.
    pub(super) origin: usize,
    pub(super) fate: Fate,
    pub(super) is_exploded: bool,
    pub(super) is_counted: bool,
    pub(super) is_success: bool,
    pub(super) is_failure: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    Dropped,
    Rerolled,
    /// It was added to an earlier die.
    Compounded,
}

impl<T: Ord + Copy + From<i64>> Record<T> {
    #[inline]
    pub(super) fn new(rolled: T, op: usize, origin: usize) -> Self {
        Record {
            rolled,
            face: Face::new(rolled),
            op,
            origin,
            fate: Fate::Kept,
            is_exploded: false,
            is_counted: false,
            is_success: false,
            is_failure: false,
        }
    }

    #[inline]
    pub(super) fn is_kept(&self) -> bool {
        self.fate == Fate::Kept
    }

    fn score(&mut self, score: Score) {
        self.face = self.face.scored(score);
        match score {
            Score::Count(on) => {
                (self.is_counted, self.is_success) = (true, on.matches(&self.face.shown))
            }
            Score::Failure(on, overlap) if on.matches(&self.face.shown) => {
                self.is_counted = true;
                self.is_failure = !(self.is_success && overlap == Overlap::Succeeds);
                self.is_success &= overlap != Overlap::Fails;
            }
            _ => {}
        }
    }
}

/// Applies a pass that rolls no dice.
pub(super) fn apply<T: Ord + Copy + From<i64>>(dice: &mut [Record<T>], pass: &Pass) -> Result<()> {
    let tests = match pass {
        Pass::Filter { on, .. } | Pass::KeepEither(_, on) => on.0.len() as u64,
        _ => 0,
    };
    budget::spend(cost!(dice.len(), prices::ITEM + tests))?;
    let kept = dice.iter_mut().filter(|die| die.is_kept());
    match pass {
        Pass::Score(score) => kept.for_each(|die| die.score(*score)),
        Pass::Filter { on, keeps } => kept
            .filter(|die| on.matches(&die.face.shown) != *keeps)
            .for_each(|die| die.fate = Fate::Dropped),
        Pass::Select(selection) => select(dice, *selection, &AnyOf::default())?,
        Pass::KeepEither(selection, on) => select(dice, *selection, on)?,
        Pass::Reroll(_) | Pass::Explode(_) => {}
    }
    Ok(())
}

/// Drops the dice that `selection` does not keep, unless they are `spared`. Of equal dice, the
/// later ones rank higher.
fn select<T: Ord + Copy + From<i64>>(
    dice: &mut [Record<T>],
    selection: Selection,
    spared: &AnyOf,
) -> Result<()> {
    const FEW: usize = 16;
    let (mut few, mut many) = ([(T::from(0), 0); FEW], Vec::new());
    let room = if dice.len() <= FEW {
        &mut few[..]
    } else {
        budget::check_memory(cost!(dice.len(), size_of::<(T, usize)>()))?;
        many.resize(dice.len(), (T::from(0), 0));
        &mut many[..]
    };
    let mut len = 0;
    for (index, die) in dice.iter().enumerate().filter(|(_, die)| die.is_kept()) {
        room[len] = (die.face.shown, index);
        len += 1;
    }
    let (ranked, kept) = (&mut room[..len], selection.kept_ranks(len as u64));
    let (start, end) = (kept.start as usize, kept.end as usize);
    if (1..len).contains(&end) {
        ranked.select_nth_unstable(end);
    }
    if (1..end).contains(&start) {
        ranked[..end].select_nth_unstable(start - 1);
    }
    for (shown, index) in ranked[..start].iter().chain(&ranked[end..]) {
        if !spared.matches(shown) {
            dice[*index].fate = Fate::Dropped;
        }
    }
    Ok(())
}

/// Rolls the dice of one term onto the table.
pub(super) struct Thrower<'a, R: ?Sized> {
    pub(super) table: &'a mut List<Record>,
    pub(super) rng: &'a mut R,
    pub(super) faces: FaceSource<'a>,
    /// The rerolls that are part of every roll.
    pub(super) rerolls: &'a [Reroll],
    pub(super) op: usize,
    pub(super) depth: u32,
}

impl<R: Rng + ?Sized> Thrower<'_, R> {
    pub(super) fn throw(&mut self, count: u64, passes: &[Pass]) -> Result<()> {
        let first = self.table.len();
        if count > MANY {
            budget::check_steps(cost!(count, self.steps_per_draw()))?;
            budget::check_memory(cost!(count - MANY, size_of::<Record>()))?;
        }
        for _ in 0..count {
            self.roll(self.table.len(), self.rerolls)?;
        }
        for pass in passes {
            match pass {
                Pass::Reroll(reroll) => self.reroll(first, reroll)?,
                Pass::Explode(explosion) => self.explode(first, explosion)?,
                _ => apply(&mut self.table[first..], pass)?,
            }
        }
        Ok(())
    }

    fn steps_per_draw(&self) -> u64 {
        prices::ITEM + self.faces.ranges.len() as u64
    }

    /// Leaves one kept die at the end of the table, after any that `rerolls` replaced.
    #[inline(always)]
    fn roll(&mut self, origin: usize, rerolls: &[Reroll]) -> Result<()> {
        if let Some((last, earlier)) = rerolls.split_last() {
            return self.roll_with(origin, earlier, last);
        }
        budget::spend(self.steps_per_draw())?;
        self.table
            .push(Record::new(self.faces.draw(self.rng), self.op, origin))
    }

    #[inline(never)]
    fn roll_with(&mut self, origin: usize, earlier: &[Reroll], last: &Reroll) -> Result<()> {
        self.roll(origin, earlier)?;
        self.replace(self.table.len() - 1, earlier, last)
    }

    fn reroll(&mut self, first: usize, reroll: &Reroll) -> Result<()> {
        (first..self.table.len()).try_for_each(|index| self.replace(index, self.rerolls, reroll))
    }

    /// Applies `reroll` to one die. Each new roll has the `earlier` rerolls.
    fn replace(&mut self, mut index: usize, earlier: &[Reroll], reroll: &Reroll) -> Result<()> {
        let mut rolls = 0u64;
        while self.shows(index, &reroll.on)? && (reroll.repeats || rolls == 0) {
            rolls += 1;
            if rolls == PATIENCE.into() && reroll.on.covers(self.faces.ranges).1 {
                return Err(Error::no_solution(
                    "every face is rerolled, so the rolling never stops",
                ));
            }
            self.table[index].fate = Fate::Rerolled;
            self.roll(self.table[index].origin, earlier)?;
            index = self.table.len() - 1;
        }
        Ok(())
    }

    #[inline]
    fn shows(&self, index: usize, on: &AnyOf) -> Result<bool> {
        budget::spend(on.0.len() as u64)?;
        Ok(self.table[index].is_kept() && on.matches(&self.table[index].face.shown))
    }

    fn explode(&mut self, first: usize, explosion: &Explosion) -> Result<()> {
        let top = self.faces.top();
        let tests = explosion.on.as_ref().map_or(1, |on| on.0.len() as u64);
        let triggers = |face: i64| {
            explosion
                .on
                .as_ref()
                .map_or(face == top, |on| on.matches(&face))
        };
        let depth = if explosion.repeats {
            self.depth
        } else {
            self.depth.min(1)
        };
        for head in first..self.table.len() {
            let (mut last, mut extra_rolls) = (head, 0);
            let mut explodes = self.table[head].is_kept() && triggers(self.table[head].face.shown);
            let mut sum = i128::from(self.table[head].face.shown);
            budget::spend(tests)?;
            while explodes {
                if explosion.repeats && extra_rolls == depth.min(PATIENCE) {
                    self.check_ends(explosion.triggers(top))?;
                }
                if extra_rolls == depth {
                    break;
                }
                budget::spend(tests)?;
                self.table[last].is_exploded = true;
                self.roll(self.table[head].origin, self.rerolls)?;
                (last, extra_rolls) = (self.table.len() - 1, extra_rolls + 1);
                let extra = &mut self.table[last];
                explodes = triggers(extra.rolled);
                let counted = i128::from(extra.rolled) - i128::from(explosion.penetrates);
                extra.face = Face::new(checked_outcome(counted)?);
                if explosion.compounds {
                    (extra.fate, sum) = (Fate::Compounded, sum + counted);
                }
            }
            if explosion.compounds && extra_rolls > 0 {
                self.table[head].face = Face::new(checked_outcome(sum)?);
            }
        }
        Ok(())
    }

    /// Refuses an explosion that every face sets off, but for those that are always rerolled.
    #[cold]
    fn check_ends(&self, mut on: AnyOf) -> Result<()> {
        let always = self.rerolls.iter().filter(|reroll| reroll.repeats);
        on.0.extend(always.flat_map(|reroll| &reroll.on.0));
        budget::spend(prices::sort((on.0.len() + self.faces.ranges.len()) as u64))?;
        match on.covers(self.faces.ranges).1 {
            true => Err(endless_explosion()),
            false => Ok(()),
        }
    }
}
