//! Finding the best score by asking whether given scores can be reached.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::Result;

/// About the least score below `missed` that a bound does not allow.
pub(super) fn least_ruled_out(
    mut missed: BigUint,
    mut allows: impl FnMut(&BigUint) -> Result<bool>,
) -> Result<BigUint> {
    const PRECISION: u64 = 128;
    let mut allowed = BigUint::ZERO;
    for _ in 0..PRECISION.min(missed.bits()) {
        let middle: BigUint = (&allowed + &missed) >> 1;
        match allows(&middle)? {
            true => allowed = middle,
            false => missed = middle,
        }
    }
    Ok(missed)
}

/// The best score, which is below `missed`. `probe` gives a score that is reached and is at least
/// its argument, if there is one.
pub(super) fn highest_reached(
    missed: BigUint,
    growth: u8,
    mut probe: impl FnMut(&BigUint) -> Result<Option<BigUint>>,
) -> Result<Option<BigUint>> {
    let Some((mut best, mut missed)) = descend(missed, growth, &mut probe)? else {
        return Ok(None);
    };
    // Asking for one more often ends the search at once, and bisecting bounds its length.
    let mut bisects = false;
    while &best + 1u8 < missed {
        let other = if bisects { &missed } else { &(&best + 2u8) };
        let score = (&best + other) >> 1;
        match probe(&score)? {
            Some(reached) => best = reached,
            None => missed = score,
        }
        bisects = !bisects;
    }
    Ok(Some(best))
}

/// Probes lower and lower scores, starting just below `missed`, because high goals prune the most.
/// Gives the first find, and the last score that was missed.
pub(super) fn descend<T>(
    mut missed: BigUint,
    growth: u8,
    mut probe: impl FnMut(&BigUint) -> Result<Option<T>>,
) -> Result<Option<(T, BigUint)>> {
    /// Long scores skip the strides that are below this many of their leading bits.
    const PRECISION: usize = 24;
    let mut stride = BigUint::one();
    while !missed.is_zero() {
        let score = &missed - (&stride).min(&missed);
        if let Some(found) = probe(&score)? {
            return Ok(Some((found, missed)));
        }
        missed = score;
        stride = (stride * growth).max(&missed >> PRECISION);
    }
    Ok(None)
}
