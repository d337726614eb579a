//! Exact solutions of square linear systems with whole coefficients.
//!
//! A few unknowns are eliminated over the integers ([`bareiss`]), however long the numbers are.
//! Any other system is factored modulo one prime ([`lu`]), in an order that keeps it sparse
//! ([`ordering`]), and then solved one digit at a time in the base of that prime ([`lifting`]).
//! Both methods end by substituting their answer into the system.

mod bareiss;
mod lifting;
mod lu;
mod ordering;
mod prime;
mod sparse;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::Result;
use crate::limits::{budget, cost, prices, total_cost};
use crate::num::{gcd, width_for, width_of};

/// Pairs of a column and its entry, in any order. The entries of a repeated column add up.
pub(crate) type Row = Vec<(usize, BigInt)>;

/// Lists of fractions on one denominator.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Solved {
    /// One list for each right-hand side.
    pub(crate) numerators: Vec<Vec<BigInt>>,
    pub(crate) denominator: BigUint,
}

/// For each side, the `x` with `rows · x = side`, on the least denominator that they all share.
/// `None` if the system is singular.
pub(crate) fn solve(rows: &[Row], sides: &[Vec<BigInt>]) -> Result<Option<Solved>> {
    solve_for(rows, sides, None)
}

/// Like [`solve`], but given `sums` it finds `sums · x`, and never holds the whole of a long `x`.
pub(crate) fn solve_for(
    rows: &[Row],
    sides: &[Vec<BigInt>],
    sums: Option<&[Row]>,
) -> Result<Option<Solved>> {
    let size = SystemSize::new(rows, sides);
    let solved = if bareiss::steps(&size) <= lifting::steps(&size) {
        bareiss::solve(rows, sides, sums)?
    } else {
        lifting::solve(rows, sides, sums)?
    };
    solved.map(Solved::reduced).transpose()
}

impl Solved {
    /// The same fractions on their least common denominator.
    pub(crate) fn reduced(mut self) -> Result<Solved> {
        let mut common = self.denominator.clone();
        for numerator in self.numerators.iter().flatten() {
            if common.is_one() {
                return Ok(self);
            }
            let (numerator, before) = (numerator.magnitude(), width_of(&common));
            common = gcd(&common, numerator);
            // Euclid takes time in proportion to what the numbers do not share.
            let unshared = width_of(numerator).max(before) + 1 - width_of(&common);
            budget::spend(cost!(before, unshared, 5).min(prices::gcd(before + unshared)))?;
            budget::spend(prices::ALLOCATION)?;
        }
        self.denominator /= &common;
        let common = BigInt::from(common);
        for numerator in self.numerators.iter_mut().flatten() {
            *numerator /= &common;
            let widths = [&*numerator, &common].map(|number| width_for(number.bits()));
            budget::spend(prices::product(widths[0] + 4, widths[1] + 4))?;
        }
        Ok(self)
    }
}

/// What the cost of a system depends on. Widths are in words.
struct SystemSize {
    unknowns: usize,
    /// The words of all entries.
    entries: u64,
    sides: usize,
    side_width: usize,
    determinant_width: usize,
}

impl SystemSize {
    fn new(rows: &[Row], sides: &[Vec<BigInt>]) -> SystemSize {
        let entries = rows.iter().flatten();
        SystemSize {
            unknowns: rows.len(),
            entries: total_cost(entries.map(|(_, entry)| width_for(entry.bits()) as u64)),
            sides: sides.len(),
            side_width: width_for(sides.iter().flatten().map(BigInt::bits).max().unwrap_or(0)),
            determinant_width: width_for(determinant_bits(rows)),
        }
    }
}

/// A bound on the bits of the determinant: the product of the rows' sums of magnitudes.
fn determinant_bits(rows: &[Row]) -> u64 {
    total_cost(rows.iter().map(|row| {
        let longest = row.iter().map(|(_, entry)| entry.bits()).max();
        longest.unwrap_or(0) + u64::from(row.len().next_power_of_two().ilog2())
    }))
}
