//! The LU factors of a sparse matrix modulo a prime, found one row at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::ordering::pivot_order;
use super::prime::{Prime, TERMS_PER_SUM};
use super::sparse::Sparse;
use crate::Result;
use crate::limits::{Held, List, budget, cost, prices};

/// The rank of a column that has no pivot yet.
const FREE: u32 = u32::MAX;

struct Pivot {
    row: usize,
    column: usize,
    inverse: i64,
}

/// Row `k` of each factor belongs to pivot `k`, and leaves it out.
pub(super) struct Factors {
    prime: Prime,
    pivots: List<Pivot>,
    /// The multiples of earlier rows of `upper`, by their ranks, that were taken from each row.
    lower: Sparse,
    upper: Sparse,
}

impl Factors {
    /// `None` if the matrix is singular modulo `prime`.
    pub(super) fn new(matrix: &Sparse, prime: Prime) -> Result<Option<Factors>> {
        let order = pivot_order(matrix)?;
        let len = order.len() as u64;
        let mut pivots = List::<Pivot>::with_capacity(len)?;
        let (mut lower, mut upper) = (Sparse::default(), Sparse::default());
        let mut row = WorkingRow {
            sums: List::filled(0, len)?,
            ranks: List::filled(FREE, len)?,
            pending: BinaryHeap::new(),
            terms: 0,
            prime,
        };
        let (mut rest, _held) = (Vec::new(), Held::new(cost!(len, 24))?);
        for &index in &order {
            row.terms = 0;
            row.add(1, matrix.row(index))?;
            while let Some(Reverse((rank, column))) = row.pending.pop() {
                budget::spend(prices::LOOKUP)?;
                let entry = prime.reduce(take(&mut row.sums[column as usize]));
                if entry != 0 && rank == FREE {
                    rest.push((column as usize, entry));
                } else if entry != 0 {
                    let rank = rank as usize;
                    let multiple = prime.product(entry, pivots[rank].inverse);
                    lower.push(rank, multiple)?;
                    row.add(-multiple, upper.row(rank))?;
                }
            }
            // The order was chosen for pivots on the diagonal, but any entry will do.
            let diagonal = rest.iter().position(|&(column, _)| column == index);
            let Some(&(column, entry)) = rest.get(diagonal.unwrap_or(0)) else {
                return Ok(None);
            };
            for (at, entry) in rest.drain(..).filter(|&(at, _)| at != column) {
                upper.push(at, entry)?;
            }
            lower.end_row()?;
            upper.end_row()?;
            row.ranks[column] = pivots.len() as u32;
            budget::spend(prices::FRACTION)?;
            let (row, inverse) = (index, prime.inverse(entry));
            pivots.push(Pivot {
                row,
                column,
                inverse,
            })?;
        }
        Ok(Some(Factors {
            prime,
            pivots,
            lower,
            upper,
        }))
    }

    pub(super) fn entries(&self) -> usize {
        self.lower.entries() + self.upper.entries()
    }

    /// Writes the solution for `side` over `unknowns`. `scratch` is as long as they are.
    pub(super) fn solve(&self, side: &[i64], scratch: &mut [i64], unknowns: &mut [i64]) {
        let Factors {
            prime,
            pivots,
            lower,
            upper,
        } = self;
        for (rank, pivot) in pivots.iter().enumerate() {
            scratch[rank] = lower
                .subtract(side[pivot.row].into(), rank, scratch, *prime)
                .1;
        }
        for (rank, pivot) in pivots.iter().enumerate().rev() {
            let rest = upper
                .subtract(scratch[rank].into(), rank, unknowns, *prime)
                .1;
            unknowns[pivot.column] = prime.product(rest, pivot.inverse);
        }
    }
}

/// The row being eliminated, spread over all columns. Its sums are reduced only when they must be.
struct WorkingRow {
    sums: List<i128>,
    /// For each column, the place of its pivot in the order.
    ranks: List<u32>,
    /// The columns that may not be zero, the earliest pivot first.
    pending: BinaryHeap<Reverse<(u32, u32)>>,
    /// The most products that a sum has taken since it was reduced.
    terms: usize,
    prime: Prime,
}

impl WorkingRow {
    #[inline]
    fn add(&mut self, multiple: i64, (columns, entries): (&[u32], &[i64])) -> Result<()> {
        budget::spend(columns.len() as u64)?;
        let sums = &mut self.sums[..];
        for (&column, &entry) in columns.iter().zip(entries) {
            let sum = &mut sums[column as usize];
            if *sum == 0 {
                self.pending
                    .push(Reverse((self.ranks[column as usize], column)));
            }
            *sum += i128::from(multiple) * i128::from(entry);
        }
        let mut reduce = |at: u32| sums[at as usize] = self.prime.reduce(sums[at as usize]).into();
        // Reducing a long row whole, for the sake of a few of its sums, would be quadratic.
        if columns.len() < self.pending.len() / TERMS_PER_SUM {
            columns.iter().copied().for_each(reduce);
        } else if self.terms + 1 < TERMS_PER_SUM {
            self.terms += 1;
        } else {
            self.pending
                .iter()
                .for_each(|&Reverse((_, column))| reduce(column));
            self.terms = 0;
        }
        Ok(())
    }
}
