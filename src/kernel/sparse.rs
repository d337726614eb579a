//! A sparse matrix of weights, built one row at a time from multiples of another's rows.
//!
//! This is Gustavson's matrix product: a dense list says where each column is in the open row.

use std::ops::Range;

use super::Weights;
use crate::Result;
use crate::limits::List;
use crate::num::{Weight, limbs};

/// All rows are closed but the last. Every weight must fit the width.
pub(crate) struct SparseMatrix {
    /// The first entry of each row.
    starts: List<usize>,
    columns: List<usize>,
    weights: Weights,
    /// One past the latest entry of each column.
    latest: List<usize>,
}

impl SparseMatrix {
    /// One open row, with no entries.
    pub(crate) fn new(width: usize) -> Self {
        SparseMatrix {
            starts: vec![0].into(),
            columns: List::new(),
            weights: Weights::zeros(0, width),
            latest: List::new(),
        }
    }

    /// The number of entries.
    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn close_row(&mut self) -> Result<()> {
        self.starts.push(self.len())
    }

    /// The weight of an entry. They are numbered in the order of the rows.
    #[inline]
    pub(crate) fn at(&self, entry: usize) -> Weight<'_> {
        self.weights.at(entry)
    }

    /// The weights of all the entries.
    pub(crate) fn into_weights(self) -> Weights {
        self.weights
    }

    /// The columns and weights of a closed row.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, Weight<'_>)> {
        let entry = |entry| (self.columns[entry], self.at(entry));
        self.entries(row).map(entry)
    }

    /// Keeps the first `rows` rows, and opens the next.
    #[inline]
    pub(crate) fn truncate(&mut self, rows: usize) {
        let len = self.starts[rows];
        for &column in &self.columns[len..] {
            self.latest[column] = 0;
        }
        self.starts.truncate(rows + 1);
        self.columns.truncate(len);
        self.weights.truncate(len);
    }

    /// Adds `a * b` to a column of the open row.
    #[inline]
    pub(crate) fn add_product(
        &mut self,
        column: usize,
        a: Weight<'_>,
        b: Weight<'_>,
    ) -> Result<()> {
        let entry = self.entry(column, self.starts[self.starts.len() - 1])?;
        self.weights.add_product(entry, a, b);
        Ok(())
    }

    /// Adds `factor` times a row of `other`, which is as wide, to the open row. `moved` says which
    /// column each of its entries goes to.
    #[inline]
    pub(crate) fn add_multiple(
        &mut self,
        (other, row): (&SparseMatrix, usize),
        factor: Weight<'_>,
        mut moved: impl FnMut(usize) -> Result<usize>,
    ) -> Result<()> {
        let (factor, open) = (factor.limbs(), self.starts[self.starts.len() - 1]);
        let double = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
        let short = double(factor[0], factor.get(1).copied().unwrap_or(0));
        for source in other.entries(row) {
            let entry = self.entry(moved(other.columns[source])?, open)?;
            match (self.weights.row_mut(entry), other.weights.row(source)) {
                ([sum], &[word]) => *sum += word * factor[0],
                ([low, high], &[a, b]) => {
                    let sum = double(*low, *high) + double(a, b) * short;
                    (*low, *high) = (sum as u64, (sum >> 64) as u64);
                }
                (sum, weight) => limbs::add_product(sum, weight, factor),
            }
        }
        Ok(())
    }

    #[inline]
    fn entries(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    /// Finds or makes the entry of a column in the row that starts at entry `open`.
    #[inline]
    fn entry(&mut self, column: usize, open: usize) -> Result<usize> {
        match self.latest.get(column) {
            Some(&end) if end > open => Ok(end - 1),
            _ => self.new_entry(column),
        }
    }

    fn new_entry(&mut self, column: usize) -> Result<usize> {
        while self.latest.len() <= column {
            self.latest.push(0)?;
        }
        self.columns.push(column)?;
        self.weights.push_zero()?;
        self.latest[column] = self.len();
        Ok(self.len() - 1)
    }
}
