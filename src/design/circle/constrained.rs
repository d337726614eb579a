//! The strongest circle of dice that meet some constraints.

use num_bigint::BigUint;

use super::listed::{self, Listed};
use super::sweep::ValueSweep;
use super::{Found, runs};
use crate::Result;
use crate::design::allowed::Enumeration;
use crate::design::blanks::Blanks;
use crate::design::threshold::highest_reached;
use crate::limits::{budget, prices};

/// This many dice are quicker to list than to sweep.
const FEW_DICE: usize = 2_000;
/// This many can be listed at all.
const MOST_LISTED: usize = 40_000;

/// The blanks must allow a die.
pub(super) fn strongest(
    dice: usize,
    blanks: Blanks,
    has_equal_sums: bool,
) -> Result<Option<Found>> {
    let faces = blanks.all_faces();
    let free = budget::attempt(budget::steps_left() / 8, || runs::strongest(dice, faces))?;
    let most = free.map_or(faces * faces, |free| free.0);
    let search = |blanks: Blanks, least| {
        let listing =
            |most_listed| strongest_within(dice, blanks.clone(), (least, most), most_listed);
        // The sweep's bounds know nothing of sums. With a free one, either way may be far quicker.
        if !blanks.has_free_sum() {
            return listing(MOST_LISTED);
        }
        for (most_listed, parts) in [(FEW_DICE, 16), (MOST_LISTED, 2)] {
            if let Some(found) =
                budget::attempt(budget::steps_left() / parts, || listing(most_listed))?
            {
                return Ok(found);
            }
        }
        listing(FEW_DICE)
    };
    if !has_equal_sums {
        return search(blanks, 0);
    }
    let (mut best, (least_total, most_total)) = (None::<Found>, blanks.totals());
    let mut total = least_total;
    while total <= most_total && best.as_ref().is_none_or(|best| best.0 < most) {
        budget::spend(prices::DISTRIBUTION + prices::ITEM * blanks.spans.len() as u64)?;
        if let Some(blanks) = blanks
            .clone()
            .with_total((total, total))
            .and_then(Blanks::trimmed)
        {
            best = search(blanks, best.as_ref().map_or(0, |best| best.0 + 1))?.or(best);
        }
        total += i128::from(blanks.stride);
    }
    Ok(best)
}

/// The strongest circle with `least` wins or more. None has more than `most`.
pub(super) fn strongest_within(
    dice: usize,
    blanks: Blanks,
    (least, most): (u64, u64),
    most_listed: usize,
) -> Result<Option<Found>> {
    let Some(all) = Enumeration::new(blanks.clone())? else {
        return Ok(None);
    };
    let listed = (blanks.all_faces() <= listed::MOST_FACES).then(|| Listed::new(all, most_listed));
    if let Some(listed) = listed.transpose()?.flatten() {
        let exists = |wins| listed.links(wins)?.has_circle(dice);
        let Some(wins) = most_wins(least, most.min(listed.most_wins()), exists)? else {
            return Ok(None);
        };
        return Ok(Some(wins).zip(listed.links(wins)?.first_circle(dice)?));
    }
    let mut sweep = ValueSweep::new(blanks, dice);
    let exists = |wins| Ok(sweep.first_circle(wins)?.is_some());
    let Some(wins) = most_wins(least, most, exists)? else {
        return Ok(None);
    };
    Ok(Some(wins).zip(sweep.first_circle(wins)?))
}

fn most_wins(
    least: u64,
    most: u64,
    mut exists: impl FnMut(u64) -> Result<bool>,
) -> Result<Option<u64>> {
    let wins = |above: &BigUint| least + u64::try_from(above).unwrap_or(0);
    let probe = |above: &BigUint| Ok(exists(wins(above))?.then(|| above.clone()));
    let best = highest_reached((most + 1).saturating_sub(least).into(), 2, probe)?;
    Ok(best.as_ref().map(wins))
}
