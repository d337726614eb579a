//! Consecutive dice.

use super::Pool;
use super::walk::Rule;
use crate::limits::{List, budget, cost, prices};
use crate::{Distribution, Result};

impl Pool {
    /// The most consecutive integers that the kept dice show. It is 0 for no dice.
    ///
    /// Takes one operation for each branch of the [walk](Pool#cost) and each pair of lengths, the
    /// longest so far and the current.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let straight = Pool::new(d(6), 5).longest_straight()?;
    /// assert_eq!(straight.probability(&5).to_string(), "5/162");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn longest_straight(&self) -> Result<Distribution> {
        budget::question(self.limits, || {
            let faces = Pool::faces_of(&[self])?;
            // A run is its length and its latest face, which is next to this one in either direction.
            let step =
                |(longest, run): (i64, Option<(i64, i64)>), index: usize, [count]: [u64; 1]| {
                    if count == 0 {
                        return (longest, None);
                    }
                    let face = *faces[index];
                    let continued = run.filter(|&(_, latest)| latest.abs_diff(face) == 1);
                    let length = continued.map_or(1, |(length, _)| length + 1);
                    (longest.max(length), Some((length, face)))
                };
            let runs = Rule::new((0, None), step)
                .stopping_when_done()
                .walk([&self.trellis(&faces)?])?;
            runs.map_within(|&(longest, _)| Ok(longest))
        })
    }

    /// The [longest straight](Self::longest_straight) if each die with a wild face may stand for
    /// any integer.
    ///
    /// That includes integers that no die has. To keep a straight within six faces, `map` the
    /// result to at most 6. `is_wild` must be pure. Takes a [walk](Pool#cost) for each number w of
    /// wild dice, whose states are the last runs with up to w gaps.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// // Two dice are neighbours, or one is a wild 1.
    /// let straight = Pool::new(d(6), 2).longest_straight_with_wilds(|&face| face == 1)?;
    /// assert_eq!(straight.probability(&2).to_string(), "19/36");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn longest_straight_with_wilds(
        &self,
        is_wild: impl Fn(&i64) -> bool,
    ) -> Result<Distribution> {
        budget::question(self.limits, || {
            let faces = Pool::faces_of(&[self])?;
            budget::spend(cost!(faces.len(), prices::ITEM))?;
            let is_wild = List::collect(faces.iter().map(|face| is_wild(face)))?;
            let trellis = self.trellis(&faces)?;
            let count =
                |seen, face: usize, [count]: [u64; 1]| seen + count * u64::from(is_wild[face]);
            let numbers = Rule::new(0, count).stopping_when_done().walk([&trellis])?;
            let mut chances = List::new();
            for &wilds in numbers.support() {
                let step = |state: Option<Straights>, face: usize, counts: [u64; 1]| {
                    let mut state = state?;
                    state.wilds = count(state.wilds, face, counts);
                    state.plain += counts[0] * u64::from(!is_wild[face]);
                    state.pass(*faces[face], counts[0] > 0 && !is_wild[face], wilds);
                    (state.wilds <= wilds && state.plain + wilds <= trellis.most).then_some(state)
                };
                let rule = Rule::new(Some(Straights::default()), step).stopping_when_done();
                let ends = rule
                    .owning(cost!(trellis.most.min(faces.len() as u64), 8))
                    .walk([&trellis])?;
                let lengths = ends.map_within(|end| {
                    let end = end.as_ref().filter(|end| end.wilds == wilds);
                    Ok(end.map(|end| end.longest as i64 + wilds as i64))
                })?;
                for (length, chance) in &lengths {
                    if let &Some(length) = length {
                        chances.push((length, chance))?;
                    }
                }
            }
            Distribution::from_weights_within(chances)
        })
    }
}

/// The search for the most plain faces in a run with so many gaps.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Straights {
    /// The wild dice so far, and the others.
    wilds: u64,
    plain: u64,
    longest: usize,
    /// The plain faces shown so far that a run through the latest face can still have.
    open: Vec<i64>,
}

impl Straights {
    fn pass(&mut self, face: i64, shows: bool, gaps: u64) {
        self.open.extend(shows.then_some(face));
        let len = self.open.len();
        let is_too_far = |&(index, first): &(usize, &i64)| {
            first.abs_diff(face) - (len - index - 1) as u64 > gaps
        };
        let too_far = self.open.iter().enumerate().take_while(is_too_far).count();
        self.open.drain(..too_far);
        self.longest = self.longest.max(self.open.len());
    }
}
