//! The faces that constraints leave to choose, as natural numbers that start from 0.

use std::iter::repeat_n;

use num_integer::Integer;

use crate::limits::total_cost;
use crate::num::gcd_of_words;
use crate::{Die, Result};

/// Consecutive values, each of which may be on `repeats` faces.
///
/// Some faces within a span can add up to anything from their least sum to their most, so a
/// search only chooses how many there are. That is why a wide range costs no more than a narrow one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ValueSpan {
    pub(super) low: u64,
    pub(super) high: u64,
    pub(super) repeats: u64,
}

impl ValueSpan {
    pub(super) fn len(&self) -> u64 {
        (self.high - self.low).saturating_add(1)
    }

    pub(super) fn capacity(&self) -> u64 {
        self.len().saturating_mul(self.repeats)
    }

    pub(super) fn only(self, value: u64) -> ValueSpan {
        let (low, high) = (value, value);
        ValueSpan { low, high, ..self }
    }

    /// The least and the most that `count` of its faces add up to.
    pub(super) fn sums(&self, count: u64) -> (u128, u128) {
        // The sum of the first `count` of 0, 1, 2, ..., with each number `repeats` times.
        let climb = if count <= self.repeats {
            0
        } else {
            let (full, rest) = count.div_rem(&self.repeats);
            times(self.repeats * full, full - 1) / 2 + times(rest, full)
        };
        let least = times(count, self.low) + climb;
        (least, times(count, self.high) - climb)
    }
}

pub(super) fn times(count: u64, value: u64) -> u128 {
    u128::from(count) * u128::from(value)
}

/// The lowest and highest of some consecutive values, and on how many blanks each may be.
pub(super) type ValueRun = (i64, i64, u64);

/// The faces that are left to choose: at least one, with enough values to fill them.
#[derive(Clone, PartialEq)]
pub(super) struct Blanks {
    pub(super) faces: u64,
    /// Ascending.
    pub(super) spans: Vec<ValueSpan>,
    pub(super) least_sum: u128,
    pub(super) most_sum: u128,
    /// The caller's number for a value v is `origin + v * stride`.
    origin: i64,
    pub(super) stride: u64,
    pub(super) fixed: Vec<i64>,
    /// Before each span and after the last, how many faces fit and their sum. No span counts for
    /// more than all the faces.
    before: Vec<(u64, u128)>,
}

impl Blanks {
    /// Blanks with any sum. `None` if the ascending `runs` have no room for them.
    pub(super) fn new(faces: u64, runs: &[ValueRun], fixed: Vec<i64>) -> Option<Blanks> {
        let origin = runs.first()?.0;
        let gaps = runs
            .iter()
            .flat_map(|run| [run.0.abs_diff(origin), (run.0 < run.1).into()]);
        let stride = gcd_of_words(gaps).max(1);
        let spans = runs.iter().map(|&(low, high, repeats)| {
            let [low, high] = [low, high].map(|face| face.abs_diff(origin) / stride);
            ValueSpan { low, high, repeats }
        });
        let mut blanks = Blanks {
            faces,
            spans: Vec::new(),
            least_sum: 0,
            most_sum: 0,
            origin,
            stride,
            fixed,
            before: Vec::new(),
        };
        blanks.set_spans(spans.collect());
        (blanks.least_sum, blanks.most_sum) = blanks.sums(0, faces)?;
        Some(blanks)
    }

    /// Divides the same values into other spans.
    pub(super) fn set_spans(&mut self, spans: Vec<ValueSpan>) {
        let totals = spans.iter().scan((0, 0), |total, span| {
            let count = span.capacity().min(self.faces);
            *total = (total.0 + count, total.1 + span.sums(count).0);
            Some(*total)
        });
        self.before = [(0, 0)].into_iter().chain(totals).collect();
        self.spans = spans;
    }

    /// Narrows the sum of the whole die. `None` if that plainly leaves no die.
    pub(super) fn with_total(mut self, (low, high): (i128, i128)) -> Option<Blanks> {
        let (base, stride) = (self.total(0), self.stride.into());
        let least = Integer::div_ceil(&(low - base), &stride).max(0);
        let most = Integer::div_floor(&(high - base), &stride);
        self.least_sum = self.least_sum.max(least as u128);
        self.most_sum = self.most_sum.min(most.try_into().ok()?);
        (self.least_sum <= self.most_sum).then_some(self)
    }

    /// Drops the values that miss the sum even if all other faces are at the opposite extreme.
    pub(super) fn trimmed(self) -> Option<Blanks> {
        let lowest = self
            .least_sum
            .saturating_sub(times(self.faces - 1, self.top())) as u64;
        let highest = self.most_sum.min(self.top().into()) as u64;
        let runs = self.spans.iter().filter_map(|span| {
            let (low, high) = (span.low.max(lowest), span.high.min(highest));
            (low <= high).then(|| (self.face(low), self.face(high), span.repeats))
        });
        let (runs, totals) = (Vec::from_iter(runs), self.totals());
        Blanks::new(self.faces, &runs, self.fixed)?.with_total(totals)
    }

    /// The caller's number for a value.
    pub(super) fn face(&self, value: u64) -> i64 {
        self.origin.wrapping_add_unsigned(value * self.stride)
    }

    /// The least value whose number is at least `face`, whether it is allowed or not.
    pub(super) fn value_from(&self, face: i64) -> u64 {
        let above = face.max(self.origin).abs_diff(self.origin);
        match self.stride {
            1 => above,
            stride => above.div_ceil(stride),
        }
    }

    /// The least allowed value from `value` on, after the index of its span.
    pub(super) fn allowed_from(&self, value: u64) -> Option<(usize, u64)> {
        let index = self.spans.partition_point(|span| span.high < value);
        Some((index, self.spans.get(index)?.low.max(value)))
    }

    /// The faces of the whole die.
    pub(super) fn all_faces(&self) -> u64 {
        self.faces + self.fixed.len() as u64
    }

    pub(super) fn highest_face(&self) -> i64 {
        let highest = self.face(self.top());
        self.fixed
            .last()
            .map_or(highest, |&fixed| fixed.max(highest))
    }

    pub(super) fn has_free_sum(&self) -> bool {
        self.sums(0, self.faces) == Some((self.least_sum, self.most_sum))
    }

    /// The lowest and highest face, if only those limit how far a die can be moved up or down.
    pub(super) fn plain_range(&self) -> Option<(i64, i64)> {
        let is_plain = self.spans.len() == 1 && self.fixed.is_empty() && self.has_free_sum();
        is_plain.then(|| (self.origin, self.highest_face()))
    }

    fn total(&self, sum: u128) -> i128 {
        let fixed: i128 = self.fixed.iter().map(|&face| i128::from(face)).sum();
        fixed
            + i128::from(self.faces) * i128::from(self.origin)
            + sum as i128 * i128::from(self.stride)
    }

    /// The least and the most that the whole die adds up to, in the caller's numbers.
    pub(super) fn totals(&self) -> (i128, i128) {
        (self.total(self.least_sum), self.total(self.most_sum))
    }

    pub(super) fn value_count(&self) -> u64 {
        total_cost(self.spans.iter().map(ValueSpan::len))
    }

    /// The die with the fixed faces and these copies of values.
    pub(super) fn die(&self, copies: impl Iterator<Item = (u64, u64)>) -> Result<Die> {
        let faces = copies.flat_map(|(value, count)| repeat_n(self.face(value), count as usize));
        Die::from_faces(faces.chain(self.fixed.iter().copied()))
    }

    pub(super) fn top(&self) -> u64 {
        self.spans[self.spans.len() - 1].high
    }

    pub(super) fn limits_repeats(&self) -> bool {
        self.spans.iter().any(|span| span.repeats < self.faces)
    }

    /// The least and the most that `count` faces from span `first` on add up to, if they fit.
    /// `count` is at least 1.
    pub(super) fn sums(&self, first: usize, count: u64) -> Option<(u128, u128)> {
        let last = self.spans.len() - 1;
        let (start, end) = (self.before[first], self.before[last + 1]);
        if end.0 - start.0 < count {
            return None;
        }
        // The lowest faces fill whole spans up to `low`, and the highest those down to `high`.
        let low = match self.before[first + 1].0 - start.0 >= count {
            true => first,
            false => self.before.partition_point(|b| b.0 < start.0 + count) - 1,
        };
        let high = match end.0 - self.before[last].0 >= count {
            true => last,
            false => self.before.partition_point(|b| b.0 <= end.0 - count) - 1,
        };
        let (below, above) = (self.before[low], self.before[high + 1]);
        let least = below.1 - start.1 + self.spans[low].sums(count - (below.0 - start.0)).0;
        let most = end.1 - above.1 + self.spans[high].sums(count - (end.0 - above.0)).1;
        Some((least, most))
    }
}
