//! Deciding whether a circle of dice exists in which no link loses too often.
//!
//! Breaking a tie never costs a win, so a circle is just an order of all its faces, and a *loss*
//! is a pair of faces in which a die is below the die that it should beat, its *prey*.
//!
//! **It is enough to deal faces in runs round the circle**, lowest first: some to one die, then
//! some to the die that preys on it, and so on. Two adjacent faces of dice that are not neighbours
//! can be swapped freely, and swapping a face with one of its prey just above it saves a loss. Take
//! an order that no such swaps improve. In it, a face below one of its prey is held there by a
//! rising chain of faces that goes all the way round the circle. If free swaps could bring faces of
//! two dice to the bottom, the lowest face of each one's prey would then be above the other's,
//! which is absurd. The same holds for what is left after any number of faces. So each face is
//! followed by one of the same die or of a neighbour, and that neighbour is not its prey.
//!
//! The search tries the longest runs first. Each face dealt loses to all the faces that its prey
//! has left, so what remains is the same question with fewer faces and smaller allowances.

use foldhash::HashMap;

use crate::Result;
use crate::limits::{budget, cost, manual};

const STEPS_PER_LINK: u64 = 25;

/// What remains to be dealt. Die `i + 1` preys on die `i`, and the first die on the last.
struct Deal {
    faces: Vec<u64>,
    /// How many more losses each die can take against its prey.
    allowances: Vec<u64>,
    runs: Vec<u64>,
}

impl Deal {
    fn turn(&self) -> usize {
        self.runs.len() % self.faces.len()
    }

    fn prey_faces(&self, die: usize) -> u64 {
        self.faces[die.checked_sub(1).unwrap_or(self.faces.len() - 1)]
    }

    fn longest_run(&self) -> u64 {
        let die = self.turn();
        let affordable = self.allowances[die].checked_div(self.prey_faces(die));
        self.faces[die].min(affordable.unwrap_or(u64::MAX))
    }

    fn push(&mut self, run: u64) {
        let die = self.turn();
        self.allowances[die] -= run * self.prey_faces(die);
        self.faces[die] -= run;
        self.runs.push(run);
    }

    fn pop(&mut self) -> Option<u64> {
        let run = self.runs.pop()?;
        let die = self.turn();
        self.allowances[die] += run * self.prey_faces(die);
        self.faces[die] += run;
        Some(run)
    }

    /// Whether no die can ever be dealt out.
    ///
    /// While its prey has p faces left, a die has lost p times or more with each face dealt. That
    /// bounds how few faces it can have left, which bounds the next die, and so on round.
    fn is_stuck(&self) -> Result<bool> {
        let (turn, dice) = (self.turn(), self.faces.len());
        let mut left = self.prey_faces(turn);
        loop {
            budget::spend(cost!(dice, 5))?;
            let before = left;
            for die in (turn..dice).chain(0..turn) {
                left = self.faces[die].saturating_sub(self.allowances[die] / left);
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
            let pairs = self.faces[die % 3] * self.prey_faces(die % 3);
            u128::from(pairs.saturating_sub(self.allowances[die % 3]))
        };
        let loses_too_little = |die: usize| {
            let bystander = u128::from(self.faces[(die + 1) % 3]);
            u128::from(self.allowances[die]) * bystander * bystander < wins(die + 1) * wins(die + 2)
        };
        self.faces.len() == 3 && (0..3).all(loses_too_little)
    }

    /// Copies the faces and allowances, starting from the die whose turn it is.
    fn write_rotated(&self, faces: &mut [u64], allowances: &mut [u64]) {
        for (copy, original) in [(faces, &self.faces), (allowances, &self.allowances)] {
            copy.copy_from_slice(original);
            copy.rotate_left(self.turn());
        }
    }
}

/// The search for circles of one size, with what it has learnt.
pub(super) struct Dealer {
    dice: usize,
    faces: u64,
    /// For the faces left, the allowances that are known to be too small, end to end.
    failures: HashMap<Vec<u64>, Vec<u64>>,
}

impl Dealer {
    pub(super) fn new(dice: usize, faces: u64) -> Dealer {
        Dealer {
            dice,
            faces,
            failures: HashMap::default(),
        }
    }

    /// The lengths of the runs of the first deal in which no link has more than `losses` losses.
    pub(super) fn deal(&mut self, losses: u64) -> Result<Option<Vec<u64>>> {
        let dice = self.dice;
        budget::spend(cost!(dice, STEPS_PER_LINK))?;
        let mut deal = Deal {
            faces: vec![self.faces; dice],
            allowances: vec![losses; dice],
            runs: Vec::new(),
        };
        let (mut faces, mut allowances) = (vec![0; dice], vec![0; dice]);
        loop {
            let mut run = deal.longest_run();
            if run == deal.faces[deal.turn()] {
                // Once a die is dealt out, each of the others can follow its prey without a loss.
                (0..dice).for_each(|_| deal.push(deal.longest_run()));
                return Ok(Some(deal.runs));
            }
            budget::spend(cost!(dice, STEPS_PER_LINK))?;
            if deal.is_too_strong_for_three() {
                run = 0;
            } else if run > 0 {
                deal.write_rotated(&mut faces, &mut allowances);
                if deal.is_stuck()? || self.has_failed(&faces, &allowances)? {
                    run = 0;
                }
            }
            while run == 0 {
                let Some(tried) = deal.pop() else {
                    return Ok(None);
                };
                run = tried - 1;
                if run == 0 {
                    deal.write_rotated(&mut faces, &mut allowances);
                    self.record_failure(&faces, &allowances)?;
                }
            }
            deal.push(run);
        }
    }

    fn has_failed(&self, faces: &[u64], allowances: &[u64]) -> Result<bool> {
        let known = self.failures.get(faces).map_or(&[][..], Vec::as_slice);
        let mut newest_first = known.chunks_exact(self.dice).rev();
        let found = newest_first.position(|failed| is_within(allowances, failed));
        budget::spend(cost!(found.map_or(known.len(), |at| at * self.dice)))?;
        Ok(found.is_some())
    }

    fn record_failure(&mut self, faces: &[u64], allowances: &[u64]) -> Result<()> {
        budget::spend(cost!(self.dice, STEPS_PER_LINK, 2))?;
        manual::hold(cost!(self.dice, 16))?;
        if let Some(known) = self.failures.get_mut(faces) {
            known.extend_from_slice(allowances);
        } else {
            manual::hold(cost!(self.dice, 8) + 160)?;
            self.failures.insert(faces.to_vec(), allowances.to_vec());
        }
        Ok(())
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
        let (faces, allowances, runs) = (faces.into(), allowances.into(), Vec::new());
        Deal {
            faces,
            allowances,
            runs,
        }
        .is_too_strong_for_three()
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
