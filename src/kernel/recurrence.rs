//! The inner loop of the linear recurrences: a combination of rows, divided exactly by a word.

use super::Weights;
use crate::Result;
use crate::limits::{List, budget, prices};
use crate::num::limbs;

/// The absolute values of a combination's coefficients must add up to less than this, so that a
/// column of products and its carry fit an `i128`.
pub(super) const COEFFICIENT_LIMIT: u64 = 1 << 62;

/// A coefficient, and where its row starts in the source.
pub(super) type Multiple = (i64, usize);

/// A table whose rows are combinations of each other. It works on, and charges for, only the limbs
/// in use.
pub(super) struct Rows {
    table: Weights,
    lengths: List<usize>,
    /// The combination so far, and its longest row.
    terms: Vec<Multiple>,
    longest: usize,
    result: Vec<u64>,
}

impl Rows {
    pub(super) fn new(len: u64, width: usize) -> Result<Rows> {
        Ok(Rows {
            table: Weights::scratch(len, width)?,
            lengths: List::filled(0, len)?,
            terms: Vec::new(),
            longest: 0,
            result: vec![0; width],
        })
    }

    /// Writes a number with no leading zeros over a row that holds zero.
    #[inline]
    pub(super) fn set(&mut self, index: usize, number: &[u64]) -> Result<()> {
        self.table.row_mut(index)[..number.len()].copy_from_slice(number);
        self.lengths[index] = number.len();
        budget::spend(number.len() as u64 / 2 + 4)
    }

    /// Adds a multiple of a row to the combination.
    #[inline]
    pub(super) fn take(&mut self, factor: i64, index: usize) {
        if self.lengths[index] > 0 {
            self.terms.push((factor, index * self.table.width()));
            self.longest = self.longest.max(self.lengths[index]);
        }
    }

    /// Ends the combination, and writes it over a row, divided exactly.
    #[inline]
    pub(super) fn divide_into(&mut self, index: usize, divisor: u64) -> Result<()> {
        let len = self.divide(divisor)?;
        self.store(index, len);
        Ok(())
    }

    /// [`Self::divide_into`] for a combination that may be negative, in a table with a limb to
    /// spare. It writes the absolute value and returns the sign.
    pub(super) fn divide_signed_into(&mut self, index: usize, divisor: u64) -> Result<i64> {
        let len = self.divide(divisor)?;
        let is_negative = limbs::make_absolute(&mut self.result[..len]);
        self.store(index, len);
        Ok(if is_negative { -1 } else { 1 })
    }

    /// The first `len` rows.
    pub(super) fn into_weights(mut self, len: usize) -> Weights {
        self.table.truncate(len);
        self.table
    }

    #[inline]
    fn divide(&mut self, divisor: u64) -> Result<usize> {
        // The coefficients add up to less than a limb.
        let len = self.result.len().min(self.longest + 1);
        budget::spend(prices::combination(self.terms.len(), len))?;
        combine(
            &mut self.result[..len],
            self.table.limbs_mut(),
            &self.terms,
            divisor,
        );
        self.terms.clear();
        self.longest = 0;
        Ok(len)
    }

    #[inline]
    fn store(&mut self, index: usize, len: usize) {
        let (number, row) = (
            limbs::trimmed(&self.result[..len]),
            self.table.row_mut(index),
        );
        row[..number.len()].copy_from_slice(number);
        let before = std::mem::replace(&mut self.lengths[index], number.len());
        row[number.len()..before.max(number.len())].fill(0);
    }
}

/// Sets `result` to Σ coefficient · row / `divisor`, where each row is `result.len()` limbs of
/// `source`. The quotient must be a natural number that fits `result`.
#[inline]
pub(super) fn combine(result: &mut [u64], source: &[u64], terms: &[Multiple], divisor: u64) {
    combine_rows(result, terms, |start| &source[start..], divisor);
}

/// [`combine`] for rows that lie anywhere. A negative quotient is left in two's complement.
#[inline]
pub(super) fn combine_rows<'a, R: Copy>(
    result: &mut [u64],
    terms: &[(i64, R)],
    row: impl Fn(R) -> &'a [u64],
    divisor: u64,
) {
    let factors = terms.iter().map(|term| term.0).sum();
    let width = result.len();
    // A fixed number of terms lets the compiler unroll a column and drop its bounds checks.
    macro_rules! unrolled {
        ($($count:literal)*) => {
            match terms.len() {
                $($count => {
                    let rows: [_; $count] =
                        std::array::from_fn(|i| (terms[i].0, &row(terms[i].1)[..width]));
                    divide_columns(result, factors, divisor, |limb| column(&rows, limb))
                })*
                _ => {
                    let mut block = [0; BLOCK];
                    divide_columns(result, factors, divisor, |limb| {
                        if limb % BLOCK == 0 {
                            let block = &mut block[..BLOCK.min(width - limb)];
                            add_up_columns(block, terms, |it| &row(it)[limb..]);
                        }
                        block[limb % BLOCK]
                    })
                }
            }
        };
    }
    unrolled!(1 2 3 4 5 6 7 8 9 10 11 12)
}

/// With more terms than there are registers, so many columns are added up at a time.
const BLOCK: usize = 32;

fn add_up_columns<'a, R: Copy>(
    columns: &mut [i128],
    terms: &[(i64, R)],
    row: impl Fn(R) -> &'a [u64],
) {
    let width = columns.len();
    columns.fill(0);
    for few in terms.chunks(4) {
        let term = |i| few.get(i).copied().unwrap_or((0, few[0].1));
        let rows: [_; 4] = std::array::from_fn(|i| (term(i).0, &row(term(i).1)[..width]));
        for (limb, sum) in columns.iter_mut().enumerate() {
            *sum += column(&rows, limb);
        }
    }
}

#[inline(always)]
fn column<const N: usize>(rows: &[(i64, &[u64]); N], limb: usize) -> i128 {
    let products = rows.iter().map(|&(factor, row)| product(factor, row[limb]));
    products.sum()
}

/// `factor · (limb - 2^63)`. With both sides signed, it is a single multiplication.
#[inline(always)]
fn product(factor: i64, limb: u64) -> i128 {
    i128::from(factor) * i128::from((limb ^ 1 << 63) as i64)
}

/// Divides Σ column(i) · 2^(64 i) as its limbs appear, lowest first. `products` gives a column
/// less the 2^63 that [`product`] takes from each limb, times the sum of the `factors`.
///
/// The division is exact, so each quotient limb is the low limb times the inverse of the
/// divisor's odd part modulo 2^64 (Hensel's division). Its factors of two are a shift, which
/// runs one limb behind.
#[inline(always)]
fn divide_columns(
    result: &mut [u64],
    factors: i64,
    divisor: u64,
    mut products: impl FnMut(usize) -> i128,
) {
    let taken = i128::from(factors) << 63;
    let mut column = |limb| products(limb) + taken;
    let twos = divisor.trailing_zeros();
    let odd = divisor >> twos;
    let inverse = inverse_of_odd(odd);
    let mut carry = 0i128;
    let mut next_limb = |column: i128| {
        let sum = column + carry;
        let quotient = (sum as u64).wrapping_mul(inverse);
        carry = (sum >> 64) - ((u128::from(quotient) * u128::from(odd)) >> 64) as i128;
        quotient
    };
    let shifted =
        |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (twos % 64)) as u64;
    let width = result.len();
    let mut low = next_limb(column(0));
    for limb in 1..width {
        let high = next_limb(column(limb));
        result[limb - 1] = shifted(low, high);
        low = high;
    }
    result[width - 1] = shifted(low, next_limb(0));
}

/// Newton's iteration, from a start that is right to 5 bits, doubles the right bits each round.
#[inline]
fn inverse_of_odd(odd: u64) -> u64 {
    (0..4).fold(odd.wrapping_mul(3) ^ 2, |inverse, _| {
        inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)))
    })
}

#[cfg(test)]
mod tests {
    use num_bigint::{BigInt, BigUint, Sign};
    use proptest::prelude::*;

    use super::*;
    use crate::num::testing::{limb, seeded};
    use crate::num::width_of;

    const WIDTH: usize = 4;

    fn coefficient() -> impl Strategy<Value = i64> {
        let most = (COEFFICIENT_LIMIT / 24) as i64;
        prop_oneof![-9i64..9, -most..most, Just(most), Just(-most)]
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_combination_equals_big_integer_arithmetic(
            rows in prop::collection::vec((coefficient(), prop::array::uniform4(limb())), 0..24),
            divisor in (limb(), 0u32..64).prop_map(|(word, twos)| (word | 1) << twos),
        ) {
            let value = |(factor, row): &(i64, [u64; WIDTH])| BigInt::from(limbs::to_big(row)) * factor;
            let (sign, sum) = rows.iter().map(value).sum::<BigInt>().into_parts();
            let sign = if sign == Sign::Minus { -1 } else { 1 };
            let mut terms: Vec<_> = rows.iter().zip(0..).map(|(row, i)| (sign * row.0, i * WIDTH)).collect();
            let mut source: Vec<_> = rows.iter().flat_map(|row| row.1).collect();
            // A last term takes away the remainder.
            terms.push((-1, source.len()));
            source.extend([u64::try_from(&sum % divisor).unwrap(), 0, 0, 0]);

            let expected: BigUint = sum / divisor;
            if width_of(&expected) <= WIDTH {
                let mut result = [u64::MAX; WIDTH];
                combine(&mut result, &source, &terms, divisor);
                prop_assert_eq!(limbs::to_big(&result), expected);
            }
        }
    }

    #[test]
    fn no_terms_combine_to_zero() {
        let mut result = [7, 7];
        combine(&mut result, &[], &[], 6);
        assert_eq!(result, [0, 0]);
    }
}
