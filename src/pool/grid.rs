//! Where the values of the faces lie.

use super::Order;
use crate::Result;
use crate::error::checked_outcome;
use crate::num::gcd_of_words;

/// Evenly spaced numbers, `lowest + index * stride` for each index up to `span`.
pub(super) struct Grid {
    pub(super) lowest: i64,
    pub(super) stride: u64,
    pub(super) span: u64,
}

impl Grid {
    /// The coarsest grid that has all the values.
    pub(super) fn of(values: &[i64]) -> Grid {
        let lowest = values.iter().copied().min().unwrap_or(0);
        let offsets = values.iter().map(|value| value.abs_diff(lowest));
        let stride = gcd_of_words(offsets.clone()).max(1);
        Grid {
            lowest,
            stride,
            span: offsets.max().unwrap_or(0) / stride,
        }
    }

    pub(super) fn index(&self, value: i64) -> u64 {
        value.abs_diff(self.lowest) / self.stride
    }

    /// The sum of `dice` values whose indices add up to `index`.
    pub(super) fn outcome(&self, dice: u64, index: u64) -> Result<i64> {
        let lowest = i128::from(dice) * i128::from(self.lowest);
        checked_outcome(lowest + i128::from(index) * i128::from(self.stride))
    }

    /// The order in which the values list the whole grid, if they do.
    pub(super) fn slope(&self, values: &[i64]) -> Option<Order> {
        Self::order(values).filter(|_| self.span == values.len() as u64 - 1)
    }

    /// The order of the values, if they are in one and all differ.
    pub(super) fn order(values: &[i64]) -> Option<Order> {
        if values.is_sorted_by(|a, b| a < b) {
            return Some(Order::Ascending);
        }
        values
            .is_sorted_by(|a, b| a > b)
            .then_some(Order::Descending)
    }
}
