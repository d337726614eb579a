//! Bareiss's elimination, whose numbers are all minors of the system, so that it needs no gcd.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{Row, Solved, SystemSize};
use crate::Result;
use crate::limits::{Held, budget, cost, prices, total_cost};
use crate::num::width_of;

pub(super) fn steps(size: &SystemSize) -> u64 {
    let (len, minor) = (size.unknowns, size.determinant_width.div_ceil(2));
    let product = prices::long_product(minor).saturating_add(prices::ALLOCATION);
    let side_product = cost!(size.side_width, minor).saturating_add(product);
    total_cost([
        cost!(len, len, len, product),
        cost!(len, len, size.sides, side_product, 2),
    ])
}

pub(super) fn solve(
    rows: &[Row],
    sides: &[Vec<BigInt>],
    sums: Option<&[Row]>,
) -> Result<Option<Solved>> {
    let (len, size) = (rows.len(), SystemSize::new(rows, sides));
    let side_width = size.determinant_width + size.side_width;
    let _held = Held::new(total_cost([
        cost!(len, len, prices::big_bytes(size.determinant_width / 2)),
        cost!(len, sides.len(), prices::big_bytes(side_width), 2),
    ]))?;
    budget::check_steps(steps(&size))?;

    // Each row is followed by its entries of the sides.
    let mut matrix = vec![vec![BigInt::ZERO; len]; len];
    for (index, (dense, row)) in matrix.iter_mut().zip(rows).enumerate() {
        row.iter().for_each(|(at, entry)| dense[*at] += entry);
        dense.extend(sides.iter().map(|side| side[index].clone()));
    }
    let mut minor = BigInt::one();
    for at in 0..len {
        let Some(found) = (at..len).find(|&row| !matrix[row][at].is_zero()) else {
            return Ok(None);
        };
        matrix.swap(at, found);
        let (above, below) = matrix.split_at_mut(at + 1);
        let pivot = &above[at];
        for row in below {
            budget::spend(steps(&size) / cost!(len, len).div_ceil(2))?;
            for column in at + 1..row.len() {
                row[column] = (&pivot[at] * &row[column] - &row[at] * &pivot[column]) / &minor;
            }
        }
        minor = pivot[at].clone();
    }

    // By Cramer's rule, the determinant makes every unknown whole.
    let determinant = minor.abs();
    let mut numerators = Vec::with_capacity(sides.len());
    for (index, side) in sides.iter().enumerate() {
        let mut unknowns = vec![BigInt::ZERO; len];
        for (at, row) in matrix.iter().enumerate().rev() {
            let known: BigInt = (at + 1..len).map(|j| &row[j] * &unknowns[j]).sum();
            unknowns[at] = (&determinant * &row[len + index] - known) / &row[at];
        }
        let substituted = product(rows, &unknowns)?.into_iter();
        assert!(substituted.eq(side.iter().map(|entry| entry * &determinant)));
        numerators.push(match sums {
            Some(sums) => product(sums, &unknowns)?,
            None => unknowns,
        });
    }
    Ok(Some(Solved {
        numerators,
        denominator: determinant.into_parts().1,
    }))
}

fn product(rows: &[Row], vector: &[BigInt]) -> Result<Vec<BigInt>> {
    let width = |number: &BigInt| width_of(number.magnitude());
    let (mut products, mut held) = (Vec::with_capacity(rows.len()), Held::default());
    for row in rows {
        let mut sum = BigInt::ZERO;
        for (at, entry) in row {
            budget::spend(prices::product(width(entry) + 6, width(&vector[*at]) + 6))?;
            sum += entry * &vector[*at];
        }
        held.grow(prices::big_bytes(width(&sum)))?;
        products.push(sum);
    }
    Ok(products)
}
