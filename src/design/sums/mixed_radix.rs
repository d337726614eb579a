//! Splitting a target whose sums are consecutive and equally likely.
//!
//! Apart from repeating all their faces alike, the dice must give each sum in exactly one way. If
//! one has the faces 0 to r - 1 but not r, that forces its faces into blocks of r and the other's
//! onto multiples of r, and dividing by r leaves the same question. So the dice take turns at the
//! digits of a mixed radix, as the two dice of a d100 do.

use super::{FaceCounts, Factorizations};
use crate::Result;
use crate::limits::{budget, cost};

/// Finds every ordered pair of dice whose product is `target`. False if it is not flat.
pub(super) fn split(
    target: &FaceCounts,
    faces: [u64; 2],
    splits: &mut Factorizations,
) -> Result<bool> {
    let sums = target.len() as u64;
    if (0..)
        .zip(target)
        .any(|(sum, &term)| term != (sum, target[0].1))
    {
        return Ok(false);
    }
    // With a single sum there are no digits, so it does not matter which die starts.
    for die in 0..target.len().min(2) {
        add_digits([&[0], &[0]], die, sums, faces, splits)?;
    }
    Ok(true)
}

/// Gives `die` the next digit. The digits to come multiply to `rest`, and each die has room for
/// `spare` times its `values`.
fn add_digits(
    values: [&[u64]; 2],
    die: usize,
    rest: u64,
    spare: [u64; 2],
    splits: &mut Factorizations,
) -> Result<()> {
    if rest == 1 {
        let repeated = |die: usize| values[die].iter().map(|&v| (v, spare[die])).collect();
        return splits.push([repeated(0), repeated(1)]);
    }
    let place = cost!(values[0].len(), values[1].len());
    let most = rest.min(spare[die]);
    budget::spend(cost!(most, 5))?;
    for radix in (2..=most).filter(|&r| rest.is_multiple_of(r) && spare[die].is_multiple_of(r)) {
        budget::spend(cost!(values[die].len(), radix, 4) + 50)?;
        let shifted = |digit| values[die].iter().map(move |value| value + digit * place);
        let longer: Vec<_> = (0..radix).flat_map(shifted).collect();
        let (mut values, mut spare) = (values, spare);
        values[die] = &longer;
        spare[die] /= radix;
        add_digits(values, 1 - die, rest / radix, spare, splits)?;
    }
    Ok(())
}
