//! A sparse matrix of digits.

use super::prime::{Prime, TERMS_PER_SUM};
use crate::limits::List;
use crate::{Error, Result};

/// Rows in one list, built one after another.
#[derive(Default)]
pub(super) struct Sparse {
    columns: List<u32>,
    entries: List<i64>,
    ends: List<usize>,
}

impl Sparse {
    /// Adds an entry to the row being built.
    #[inline]
    pub(super) fn push(&mut self, column: usize, entry: i64) -> Result<()> {
        let too_many = |_| Error::too_large("too large: the linear system has too many digits");
        self.columns.push(column.try_into().map_err(too_many)?)?;
        self.entries.push(entry)
    }

    pub(super) fn end_row(&mut self) -> Result<()> {
        self.ends.push(self.entries.len())
    }

    pub(super) fn rows(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn entries(&self) -> usize {
        self.entries.len()
    }

    /// The columns of a row, and their entries.
    #[inline]
    pub(super) fn row(&self, index: usize) -> (&[u32], &[i64]) {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let range = start..self.ends[index];
        (&self.columns[range.clone()], &self.entries[range])
    }

    /// `start` less the product of a row and `residues`, as a quotient by `prime` and a residue.
    #[inline(always)]
    pub(super) fn subtract(
        &self,
        start: i128,
        index: usize,
        residues: &[i64],
        prime: Prime,
    ) -> (i128, i64) {
        let (columns, entries) = self.row(index);
        let product = |(columns, entries): (&[u32], &[i64])| -> i128 {
            let terms = columns.iter().zip(entries);
            terms
                .map(|(&at, &entry)| i128::from(entry) * i128::from(residues[at as usize]))
                .sum()
        };
        if columns.len() <= TERMS_PER_SUM {
            return prime.div_rem(start - product((columns, entries)));
        }
        let parts = columns
            .chunks(TERMS_PER_SUM)
            .zip(entries.chunks(TERMS_PER_SUM));
        parts.fold(prime.div_rem(start), |(quotient, residue), part| {
            let (more, residue) = prime.div_rem(i128::from(residue) - product(part));
            (quotient + more, residue)
        })
    }
}
