//! Deciding whether a circle of dice exists in which no link loses too often.
//!
//! Breaking a tie never costs a win, so a circle is just an order of all its faces, and a *loss*
//! is a pair of faces in which a die is below the die that it should beat, its *target*.
//!
//! **It is enough to deal faces in runs round the circle**, lowest first: some to one die, then
//! some to the die that should beat it, and so on. Two adjacent faces of dice that are not neighbours
//! can be swapped freely, and swapping a face with one of its target just above it saves a loss. Take
//! an order that no such swaps improve. In it, a face below one of its target is held there by a
//! rising chain of faces that goes all the way round the circle. If free swaps could bring faces of
//! two dice to the bottom, the lowest face of each one's target would then be above the other's,
//! which is absurd. The same holds for what is left after any number of faces. So each face is
//! followed by one of the same die or of a neighbour, and that neighbour is not its target.
//!
//! The search tries the longest runs first. Each face dealt loses to all the faces that its target
//! has left, so what remains is the same question with fewer faces and smaller allowances.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::Result;
use crate::limits::{Held, budget, cost, prices};

/// Trying a lap from each die takes quadratic time, and gains little in a long circle.
const MOST_DICE_FOR_LAPS: usize = 10;

/// What remains to be dealt, from the die whose turn it is. Each die's target is the one before.
pub(super) struct Undealt {
    pub(super) faces: VecDeque<u64>,
    /// How many more losses each die can take against its target.
    pub(super) allowances: VecDeque<u64>,
}

impl Undealt {
    pub(super) fn new(dice: usize, faces: u64, losses: u64) -> Undealt {
        let (faces, allowances) = (vec![faces; dice].into(), vec![losses; dice].into());
        Undealt { faces, allowances }
    }

    /// True only if the faces cannot be put in any order. Every die must have some left.
    pub(super) fn is_hopeless(&self) -> Result<bool> {
        let dice = self.faces.len();
        let is_stuck = self.is_stuck()?;
        if is_stuck || dice > MOST_DICE_FOR_LAPS {
            return Ok(is_stuck);
        }
        for start in 0..dice {
            budget::spend(cost!(dice, prices::ITEM))?;
            if self.fits_one_lap(start) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn target_faces(&self) -> u64 {
        self.faces[self.faces.len() - 1]
    }

    fn longest_run(&self) -> u64 {
        let affordable = self.allowances[0].checked_div(self.target_faces());
        self.faces[0].min(affordable.unwrap_or(u64::MAX))
    }

    fn deal(&mut self, run: u64) -> u64 {
        self.allowances[0] -= run * self.target_faces();
        self.faces[0] -= run;
        self.allowances.rotate_left(1);
        self.faces.rotate_left(1);
        run
    }

    fn take_back(&mut self, run: u64) {
        self.allowances.rotate_right(1);
        self.faces.rotate_right(1);
        self.allowances[0] += run * self.target_faces();
        self.faces[0] += run;
    }

    /// Whether no die can ever be dealt out.
    ///
    /// While its target has p faces left, a die has lost p times or more with each face dealt. That
    /// bounds how few faces it can have left, which bounds the next die, and so on round.
    fn is_stuck(&self) -> Result<bool> {
        let mut left = self.target_faces();
        loop {
            budget::spend(cost!(self.faces.len(), 5))?;
            let before = left;
            for (faces, allowance) in self.faces.iter().zip(&self.allowances) {
                left = faces.saturating_sub(allowance / left);
                if left == 0 {
                    return Ok(false);
                }
            }
            if left == before {
                return Ok(true);
            }
        }
    }

    /// Whether one lap from `start` deals out some die, if faces can be cut into fractions.
    ///
    /// Whenever an order exists, such a lap does. A die matters only through its two links, so
    /// with fractions it needs at most two runs. If each has two, their lengths all follow from
    /// the first die's, whose losses are concave in its own. So they are least at an end, where
    /// some die has one run. For three dice this is Trybuła's inequality.
    fn fits_one_lap(&self, start: usize) -> bool {
        // Far more than the rounding of a step. Runs err on the long side, so no order is missed.
        const MARGIN: f64 = 1.0 + 1e-12;
        let dice = self.faces.len();
        let mut left = self.faces[(start + dice - 1) % dice] as f64;
        (start..dice).chain(0..start).any(|die| {
            left = self.faces[die] as f64 - self.allowances[die] as f64 * MARGIN / left;
            left <= 0.0
        })
    }
}

/// For what is left to do, the allowances that are known to be too small, end to end.
#[derive(Default)]
pub(super) struct Failures(HashMap<Vec<u64>, Vec<u64>>, Held);

impl Failures {
    pub(super) fn cover(&self, needs: &[u64], allowances: &[u64]) -> Result<bool> {
        let known = self.0.get(needs).map_or(&[][..], Vec::as_slice);
        let mut newest_first = known.chunks_exact(allowances.len()).rev();
        let found = newest_first.position(|failed| is_within(allowances, failed));
        budget::spend(cost!(found.map_or(known.len(), |at| at * allowances.len())))?;
        Ok(found.is_some())
    }

    pub(super) fn record(&mut self, needs: Vec<u64>, allowances: &[u64]) -> Result<()> {
        budget::spend(cost!(allowances.len(), 2 * prices::LOOKUP))?;
        let key_bytes = cost!(needs.capacity(), 8) + 160;
        let known = self.0.entry(needs).or_default();
        self.1
            .grow(cost!(allowances.len(), 16) + cost!(known.is_empty(), key_bytes))?;
        known.extend(allowances);
        Ok(())
    }
}

/// The wins of the weakest link in the strongest circle, and the lengths of its runs.
pub(super) fn strongest(dice: usize, faces: u64) -> Result<(u64, Vec<u64>)> {
    let mut failures = Failures::default();
    // Allowing every loss, the dice can simply be stacked.
    let (mut losses, mut runs) = (faces * faces, vec![faces; dice]);
    let mut fewest_possible = 0;
    while fewest_possible < losses {
        let middle = fewest_possible.midpoint(losses);
        match first_runs(Undealt::new(dice, faces, middle), &mut failures)? {
            Some(found) => (losses, runs) = (middle, found),
            None => fewest_possible = middle + 1,
        }
    }
    Ok((faces * faces - losses, runs))
}

/// The lengths of the runs of the first deal that keeps within the allowances.
fn first_runs(mut rest: Undealt, failures: &mut Failures) -> Result<Option<Vec<u64>>> {
    let (dice, mut runs) = (rest.faces.len(), Vec::new());
    loop {
        budget::spend(prices::LOOKUP + cost!(dice, prices::ITEM))?;
        let mut run = rest.longest_run();
        if run == rest.faces[0] {
            // Once a die is dealt out, each of the others can follow its target without a loss.
            runs.extend((0..dice).map(|_| rest.deal(rest.longest_run())));
            return Ok(Some(runs));
        }
        if run > 0
            && (rest.is_hopeless()?
                || failures.cover(
                    rest.faces.make_contiguous(),
                    rest.allowances.make_contiguous(),
                )?)
        {
            run = 0;
        }
        while run == 0 {
            let Some(tried) = runs.pop() else {
                return Ok(None);
            };
            rest.take_back(tried);
            run = tried - 1;
            if run == 0 {
                failures.record(rest.faces.clone().into(), rest.allowances.make_contiguous())?;
            }
        }
        runs.push(rest.deal(run));
    }
}

fn is_within(small: &[u64], large: &[u64]) -> bool {
    let pairs = small.iter().zip(large);
    pairs.fold(true, |so_far, (small, large)| so_far & (small <= large))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Calls `visit` with the losses of each die, for every order of the faces that are left.
    fn every_order<const N: usize>(
        left: [u64; N],
        losses: [u64; N],
        visit: &mut impl FnMut([u64; N]),
    ) {
        if left == [0; N] {
            visit(losses);
        }
        for die in (0..N).filter(|&die| left[die] > 0) {
            let (mut left, mut losses) = (left, losses);
            losses[die] += left[(die + N - 1) % N];
            left[die] -= 1;
            every_order(left, losses, visit);
        }
    }

    fn is_ruled_out<const N: usize>(faces: [u64; N], allowances: [u64; N]) -> bool {
        let (faces, allowances) = (faces.into(), allowances.into());
        let rest = Undealt { faces, allowances };
        rest.is_hopeless().unwrap()
    }

    fn assert_no_order_is_ruled_out<const N: usize>(faces: [u64; N]) {
        let mut all = std::collections::BTreeSet::new();
        every_order(faces, [0; N], &mut |losses| _ = all.insert(losses));
        for losses in all {
            assert!(!is_ruled_out(faces, losses), "{faces:?} {losses:?}");
        }
    }

    #[test]
    fn the_inequality_rules_out_no_order_that_exists() {
        for code in 0..64 {
            assert_no_order_is_ruled_out([1, 4, 16].map(|place| code / place % 4 + 1));
        }
        for faces in [[3, 3, 3, 2], [1, 2, 3, 4], [4, 2, 3, 2], [5, 1, 4, 2]] {
            assert_no_order_is_ruled_out(faces);
        }
        assert_no_order_is_ruled_out([2; 5]);
    }

    #[test]
    fn the_inequality_stops_four_dice_at_two_thirds() {
        assert!(is_ruled_out([30; 4], [299; 4]));
        assert!(!is_ruled_out([30; 4], [300; 4]));
    }

    #[test]
    fn the_inequality_stops_three_dice_at_the_golden_ratio() {
        // No three rolls all win more than 61.8% of the time.
        assert!(is_ruled_out([100; 3], [3819; 3]));
        assert!(!is_ruled_out([100; 3], [3820; 3]));
        assert!(is_ruled_out([10, 100, 1000], [3819, 381, 38_190]));
    }
}
