//! Counting the dice that meet some constraints.
//!
//! A value v that may be on fewer than m faces has the generating function
//! (1 - yᵐ xᵛᵐ) / (1 - y xᵛ), where y counts faces and x their sum. The count is a sum of
//! coefficients of the product over all values.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::Constraints;
use super::allowed::Enumeration;
use super::blanks::{Blanks, ValueSpan, times};
use crate::Result;
use crate::kernel::{Natural, with_natural};
use crate::limits::{List, budget, cost, prices};
use crate::num::{width_for, width_of};

impl Constraints {
    /// How many dice meet the constraints. The order of a die's faces does not matter.
    ///
    /// ```
    /// use dice::design::Constraints;
    ///
    /// assert_eq!(Constraints::new(6, 0..=8).sum(24).count()?, 151u8.into());
    /// # Ok::<(), dice::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`optimize_faces`](super::optimize_faces). So if there are no dice, the error names
    /// the clash.
    ///
    /// # Cost
    ///
    /// With a free sum, O(n) operations for n faces. Otherwise O(n s) for a sum that is s from
    /// the nearer extreme, and as much again for each value outside the longest stretch without
    /// gaps. If that is too much, the dice are counted one by one.
    pub fn count(&self) -> Result<BigUint> {
        budget::question(self.limits, || self.count_within())
    }

    pub(super) fn count_within(&self) -> Result<BigUint> {
        let count = count(self.blanks()?).map_err(|error| error.context("counting dice"))?;
        match count.is_zero() {
            true => Err(self.unreachable_sum("")),
            false => Ok(count),
        }
    }
}

fn count(blanks: Blanks) -> Result<BigUint> {
    if blanks.has_free_sum() {
        return with_any_sum(blanks.faces, &blanks.spans);
    }
    if let Some(count) = budget::attempt(u64::MAX, || by_table(&blanks))? {
        return Ok(count);
    }
    let Some(mut all) = Enumeration::new(blanks)? else {
        return Ok(BigUint::ZERO);
    };
    let mut count = 1u64;
    while all.advance()? {
        count += 1;
    }
    Ok(count.into())
}

/// Inclusion and exclusion over the values that are on too many faces.
fn with_any_sum(faces: u64, spans: &[ValueSpan]) -> Result<BigUint> {
    let mut by_repeats = BTreeMap::new();
    for span in spans {
        *by_repeats.entry(span.repeats).or_insert(0) += u128::from(span.high - span.low) + 1;
    }
    let values: u128 = by_repeats.values().sum();
    let mut numerator = BTreeMap::from([(0, BigInt::one())]);
    for (repeats, values) in by_repeats {
        for (used, mut term) in numerator.clone() {
            for excess in 1..=((faces - used) / (repeats + 1)).min(cost!(values)) {
                let width = width_of(term.magnitude());
                budget::spend(cost!(prices::natural_steps(width), 8))?;
                budget::check_memory(cost!(numerator.len(), prices::big_bytes(width), 2))?;
                term = -term * (values + 1 - u128::from(excess)) / excess;
                *numerator.entry(used + excess * (repeats + 1)).or_default() += &term;
            }
        }
    }
    // `multisets` is the number of ways to put the values on `free` faces.
    let (mut count, mut multisets) = (BigInt::ZERO, BigInt::one());
    budget::check_steps(cost!(faces, prices::ALLOCATION))?;
    for free in 0..=faces {
        let width = width_of(multisets.magnitude());
        if let Some(term) = numerator.get(&(faces - free)) {
            budget::spend(prices::product(width, width_of(term.magnitude())))?;
            count += term * &multisets;
        }
        budget::spend(cost!(width, 12) + prices::ALLOCATION)?;
        multisets = multisets * (values + u128::from(free)) / (free + 1);
    }
    Ok(count.into_parts().1)
}

fn by_table(blanks: &Blanks) -> Result<BigUint> {
    let (faces, top) = (blanks.faces, blanks.top());
    let (mut spans, mut sums) = (blanks.spans.clone(), (blanks.least_sum, blanks.most_sum));
    // Read from the top, the values may need a narrower table.
    if times(faces, top) - sums.0 < sums.1 {
        sums = (times(faces, top) - sums.1, times(faces, top) - sums.0);
        spans
            .iter_mut()
            .for_each(|s| (s.low, s.high) = (top - s.high, top - s.low));
    }
    spans.sort_by_key(ValueSpan::len);
    let columns = cost!(sums.1 + 1);
    let passes = (blanks.value_count() - spans[spans.len() - 1].len()).saturating_add(3);
    budget::check_steps(cost!(faces + 1, columns, passes))?;

    // No cell is above the number of dice with free repeats, and four cells are added at a time.
    let free = Vec::from_iter(spans.iter().map(|&span| ValueSpan {
        repeats: faces,
        ..span
    }));
    let bits = with_any_sum(faces, &free)?.bits() + 2;
    let (cells, width) = (cost!(faces + 1, columns), width_for(bits));
    budget::check_memory(cost!(cells, prices::natural_bytes(width)))?;
    budget::spend(cost!(cells, passes, prices::natural_steps(width)))?;
    with_natural!(bits, N => {
        let mut table = CountTable { cells: List::filled(N::zero(), cells)?, columns };
        let (longest, others) = (spans[spans.len() - 1], &spans[..spans.len() - 1]);
        table.fill(faces, longest);
        for span in others {
            (span.low..=span.high).for_each(|value| table.add_value(faces, value, span.repeats));
        }
        Ok(table.total_from(faces * columns + sums.0 as u64))
    })
}

/// The numbers of dice, by their faces and sum.
struct CountTable<N> {
    cells: List<N>,
    columns: u64,
}

impl<N: Natural> CountTable<N> {
    /// Adds or subtracts the row that is `fewer` faces before `row`, times x to the `shift`.
    fn combine(&mut self, row: u64, fewer: u64, shift: u128, by: impl Fn(&mut N, &N)) {
        if fewer <= row && shift < self.columns.into() {
            let (before, rest) = self.cells.split_at_mut((row * self.columns) as usize);
            let from = &before[((row - fewer) * self.columns) as usize..];
            let cells = rest[shift as usize..self.columns as usize].iter_mut();
            cells.zip(from).for_each(|(cell, other)| by(cell, other));
        }
    }

    /// Starts with a whole span. Putting x y for y moves its values up by one, which changes only
    /// the factors at its ends. Comparing the two products gives each row from three earlier ones.
    fn fill(&mut self, faces: u64, span: ValueSpan) {
        let (low, end, m) = (
            u128::from(span.low),
            u128::from(span.high) + 1,
            span.repeats + 1,
        );
        let (add, subtract) = (|a: &mut N, b: &N| *a += b, |a: &mut N, b: &N| *a -= b);
        self.cells[0] = N::one();
        for row in 1..=faces {
            // The row times 1 - x^row is the gains less the losses, which come last to stay above 0.
            let (k, repeated) = (u128::from(row), |value: u128| value * u128::from(m));
            let back = k.saturating_sub(m.into());
            let gains = [
                (1, low),
                (m, repeated(end)),
                (m + 1, (repeated(low) + end + back).saturating_sub(1)),
            ];
            let losses = [
                (1, end + k - 1),
                (m, repeated(low) + back),
                (m + 1, repeated(end) + low),
            ];
            gains
                .into_iter()
                .for_each(|(fewer, shift)| self.combine(row, fewer, shift, add));
            let start = (row * self.columns) as usize;
            for sum in 0..self.columns as usize {
                let (before, rest) = self.cells.split_at_mut(start + sum);
                if let Some(earlier) = sum.checked_sub(row as usize) {
                    add(&mut rest[0], &before[start + earlier]);
                }
                for (fewer, shift) in losses {
                    if fewer <= row && shift <= sum as u128 {
                        let from = ((row - fewer) * self.columns) as usize + sum - shift as usize;
                        subtract(&mut rest[0], &before[from]);
                    }
                }
            }
        }
    }

    fn total_from(&self, cell: u64) -> BigUint {
        let cells = self.cells[cell as usize..].iter().cloned();
        cells.map(Into::<BigUint>::into).sum()
    }

    fn add_value(&mut self, faces: u64, value: u64, repeats: u64) {
        for row in 1..=faces {
            self.combine(row, 1, value.into(), |a, b| *a += b);
        }
        for row in (repeats + 1..=faces).rev() {
            self.combine(row, repeats + 1, times(repeats + 1, value), |a, b| *a -= b);
        }
    }
}
