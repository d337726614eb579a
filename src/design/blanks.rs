//! The faces that constraints leave to choose.

use num_integer::Integer;

use crate::num::gcd_of_words;

/// The sum of the first `count` faces, going from each span's given end in `direction`.
pub(super) fn extreme_sum<'a>(
    spans: impl Iterator<Item = (&'a Allowed, i64)>,
    mut count: u64,
    direction: i128,
) -> i128 {
    let mut sum = 0;
    for (span, end) in spans {
        let taken = span.capacity().min(count.into());
        sum += taken * i128::from(end) + direction * climb(taken as u64, span.repeats) as i128;
        count -= taken as u64;
    }
    sum
}

/// The sum of the first `count` of 0, 1, 2, ..., with each number `repeats` times.
pub(super) fn climb(count: u64, repeats: u64) -> u128 {
    if count <= repeats {
        return 0;
    }
    let (full, rest) = count.div_rem(&repeats);
    u128::from(repeats * full) * u128::from(full - 1) / 2 + u128::from(rest * full)
}

/// Consecutive values, each of which may be on `repeats` of the blank faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowed {
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) repeats: u64,
}

impl Allowed {
    pub(super) fn new(low: i64, high: i64, repeats: u64) -> Allowed {
        Allowed { low, high, repeats }
    }

    pub(super) fn capacity(&self) -> i128 {
        (i128::from(self.high) - i128::from(self.low) + 1) * i128::from(self.repeats)
    }
}

/// The faces that are left to choose: at least one, with enough values to fill them.
#[derive(Debug)]
pub(super) struct Blanks {
    pub(super) count: u64,
    /// Ascending.
    pub(super) spans: Vec<Allowed>,
    /// The least and the most that they may add up to.
    pub(super) sum: (i128, i128),
    pub(super) fixed: Vec<i64>,
}

impl Blanks {
    /// The greatest number that divides the difference of any two values.
    pub(super) fn stride(&self) -> u64 {
        if self.spans.iter().any(|span| span.low < span.high) {
            return 1;
        }
        let gaps = self.spans.windows(2).map(|w| w[1].low.abs_diff(w[0].low));
        gcd_of_words(gaps).max(1)
    }

    /// Drops the values that miss the sum even if all other faces are at the opposite extreme.
    pub(super) fn drop_unusable_values(&mut self) {
        let others = i128::from(self.count - 1);
        let highest = self.sum.1 - others * i128::from(self.spans[0].low);
        let lowest = self.sum.0 - others * i128::from(self.spans[self.spans.len() - 1].high);
        self.spans.retain_mut(|span| {
            let (low, high) = (lowest.max(span.low.into()), highest.min(span.high.into()));
            (span.low, span.high) = (low as i64, high as i64);
            low <= high
        });
    }
}
