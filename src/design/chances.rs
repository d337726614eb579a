//! How often each of some dice beats each other one.

use std::cmp::Ordering;

use super::big_bytes;
use crate::limits::{budget, cost, manual};
use crate::num::width_of;
use crate::{Distribution, Fraction, Result};

/// The table whose entry `[i][j]` is the chance that die `i` rolls strictly higher than die `j`.
///
/// What `[i][j]` and `[j][i]` leave is the chance of a tie. On the diagonal a die meets a copy of
/// itself. Takes O(m² n) for m dice of n outcomes.
///
/// # Errors
///
/// If the work is past the [ceiling](crate::Limits).
///
/// # Examples
///
/// ```
/// use dice::design::win_chances;
/// use dice::d;
///
/// let table = win_chances([d(6), d(8), d(4) + d(4)])?;
/// assert_eq!(table[1][0].to_string(), "9/16");
/// assert_eq!(table[0][1].to_string(), "5/16");
/// assert_eq!(table[0][0].to_string(), "5/12");
/// # Ok::<(), dice::Error>(())
/// ```
pub fn win_chances(
    dice: impl IntoIterator<Item = impl Into<Distribution>>,
) -> Result<Vec<Vec<Fraction>>> {
    budget::ceiling(|| table_within(dice.into_iter().map(Into::into)))
        .map_err(|error| error.context("the table of win chances"))
}

fn table_within(dice: impl Iterator<Item = Distribution>) -> Result<Vec<Vec<Fraction>>> {
    const STEPS_PER_ENTRY: u64 = 1000;
    let (mut listed, mut outcomes, mut widths) = (Vec::new(), 0, 0);
    for die in dice {
        manual::hold(die.bytes())?;
        outcomes += die.support().len();
        widths += width_of(die.total());
        listed.push(die);
        let count = listed.len();
        budget::check_memory(cost!(
            count,
            2,
            cost!(count, big_bytes(0)) + cost!(widths, 16)
        ))?;
        budget::check_steps(cost!(
            count,
            cost!(count, STEPS_PER_ENTRY) + cost!(outcomes, 32)
        ))?;
    }
    let mut table = vec![vec![Fraction::default(); listed.len()]; listed.len()];
    for (i, die) in listed.iter().enumerate() {
        for (j, other) in listed.iter().enumerate().skip(i) {
            let contest = die.compare_within(other)?;
            table[i][j] = contest.probability(&Ordering::Greater);
            table[j][i] = contest.probability(&Ordering::Less);
        }
    }
    Ok(table)
}
