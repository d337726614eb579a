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

/// What remains to be dealt, from the die whose turn it is. Each die's target is the one before.
struct Remainder {
    faces: VecDeque<u64>,
    /// How many more losses each die can take against its target.
    allowances: VecDeque<u64>,
}

impl Remainder {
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

    /// Whether three dice need more wins than any three independent rolls can have.
    ///
    /// By Trybuła's inequality, in a circle of three some link loses with a chance at least the
    /// product of the other two links' chances of winning.
    fn is_too_strong_for_three(&self) -> bool {
        let wins = |die: usize| {
            let pairs = self.faces[die % 3] * self.faces[(die + 2) % 3];
            u128::from(pairs.saturating_sub(self.allowances[die % 3]))
        };
        let loses_too_little = |die: usize| {
            let bystander = u128::from(self.faces[(die + 1) % 3]);
            u128::from(self.allowances[die]) * bystander * bystander < wins(die + 1) * wins(die + 2)
        };
        self.faces.len() == 3 && (0..3).all(loses_too_little)
    }
}

/// For the faces left, the allowances that are known to be too small, end to end.
#[derive(Default)]
pub(super) struct Failures(HashMap<Vec<u64>, Vec<u64>>, Held);

impl Failures {
    fn cover(&self, rest: &mut Remainder) -> Result<bool> {
        let (faces, allowances) = (
            rest.faces.make_contiguous(),
            rest.allowances.make_contiguous(),
        );
        let known = self.0.get(faces).map_or(&[][..], Vec::as_slice);
        let mut newest_first = known.chunks_exact(faces.len()).rev();
        let found = newest_first.position(|failed| is_within(allowances, failed));
        budget::spend(cost!(found.map_or(known.len(), |at| at * faces.len())))?;
        Ok(found.is_some())
    }

    fn record(&mut self, rest: &Remainder) -> Result<()> {
        let dice = rest.faces.len();
        budget::spend(cost!(dice, 2 * prices::LOOKUP))?;
        let known = self.0.entry(rest.faces.clone().into()).or_default();
        let key_bytes = cost!(known.is_empty(), 8 * dice + 160);
        known.extend(&rest.allowances);
        self.1.grow(cost!(dice, 16) + key_bytes)
    }
}

/// The lengths of the runs of the first deal in which no link has more than `losses` losses.
pub(super) fn first_runs(
    dice: usize,
    faces: u64,
    losses: u64,
    failures: &mut Failures,
) -> Result<Option<Vec<u64>>> {
    let (faces, allowances) = (vec![faces; dice].into(), vec![losses; dice].into());
    let (mut rest, mut runs) = (Remainder { faces, allowances }, Vec::new());
    loop {
        budget::spend(cost!(dice, prices::LOOKUP))?;
        let mut run = rest.longest_run();
        if run == rest.faces[0] {
            // Once a die is dealt out, each of the others can follow its target without a loss.
            runs.extend((0..dice).map(|_| rest.deal(rest.longest_run())));
            return Ok(Some(runs));
        }
        if run > 0
            && (rest.is_too_strong_for_three() || rest.is_stuck()? || failures.cover(&mut rest)?)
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
                failures.record(&rest)?;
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
    fn every_order(left: [u64; 3], losses: [u64; 3], visit: &mut impl FnMut([u64; 3])) {
        if left == [0; 3] {
            visit(losses);
        }
        for die in (0..3).filter(|&die| left[die] > 0) {
            let (mut left, mut losses) = (left, losses);
            losses[die] += left[(die + 2) % 3];
            left[die] -= 1;
            every_order(left, losses, visit);
        }
    }

    fn is_ruled_out(faces: [u64; 3], allowances: [u64; 3]) -> bool {
        let (faces, allowances) = (faces.into(), allowances.into());
        Remainder { faces, allowances }.is_too_strong_for_three()
    }

    #[test]
    fn the_inequality_rules_out_no_order_that_exists() {
        for code in 0..64 {
            let faces = [1, 4, 16].map(|place| code / place % 4 + 1);
            every_order(faces, [0; 3], &mut |losses| {
                assert!(!is_ruled_out(faces, losses), "{faces:?} {losses:?}");
            });
        }
    }

    #[test]
    fn the_inequality_stops_three_dice_at_the_golden_ratio() {
        // No three rolls all win more than 61.8% of the time.
        assert!(is_ruled_out([100; 3], [3819; 3]));
        assert!(!is_ruled_out([100; 3], [3820; 3]));
        assert!(is_ruled_out([10, 100, 1000], [3819, 381, 38_190]));
    }
}
