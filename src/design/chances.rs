//! How often each of some dice beats each other one.

use std::cmp::Ordering;

use crate::limits::{budget, cost, prices};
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
    let (mut listed, mut outcomes, mut bytes) = (Vec::new(), 0, 0);
    for die in dice {
        outcomes += die.support().len() as u64;
        bytes += prices::big_bytes(2 * width_of(die.total()));
        listed.push(die);
        budget::check_memory(cost!(listed.len(), 2, bytes))?;
        let row_steps = cost!(listed.len(), prices::FRACTION) + outcomes * prices::ITEM;
        budget::check_steps(cost!(listed.len(), row_steps, 4))?;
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
