//! Turning many fractions into integers on one denominator.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::Fraction;
use crate::Result;
use crate::limits::{budget, cost, prices};
use crate::num::{lcm, width_of};

/// Fractions from a caller, whose common denominator may be far longer than any of theirs.
pub(crate) struct CommonDenominator {
    fractions: Vec<Fraction>,
    expected: usize,
    denominator: BigUint,
    numer_width: usize,
}

impl CommonDenominator {
    /// Prepares for at least `expected` fractions.
    pub(crate) fn new(expected: usize) -> Result<Self> {
        budget::check_steps(cost!(expected, prices::FRACTION))?;
        Ok(CommonDenominator {
            fractions: Vec::new(),
            expected,
            denominator: BigUint::one(),
            numer_width: 1,
        })
    }

    pub(crate) fn push(&mut self, fraction: Fraction) -> Result<()> {
        let (numer, denom) = fraction.parts();
        self.numer_width = self.numer_width.max(width_of(numer.magnitude()));
        budget::spend(prices::FRACTION)?;
        if *denom != self.denominator && !denom.is_one() {
            let division = cost!(
                width_of(&self.denominator),
                prices::long_product(width_of(denom)) / width_of(denom) as u64,
                15
            );
            budget::spend(division.saturating_add(prices::gcd(width_of(denom))))?;
            self.denominator = lcm(&self.denominator, denom);
        }
        self.fractions.push(fraction);
        let width = self.numer_width + width_of(&self.denominator);
        let len = self.expected.max(self.fractions.len());
        budget::check_memory(cost!(len, prices::big_bytes(width), 3))
    }

    /// The numerators, in order, and their least common denominator.
    pub(crate) fn finish(self) -> Result<(Vec<BigInt>, BigUint)> {
        let mut numers = Vec::with_capacity(self.fractions.len());
        for fraction in self.fractions {
            let (numer, denom) = fraction.parts();
            if *denom == self.denominator {
                numers.push(fraction.0.into_raw().0);
                continue;
            }
            let own_width = width_of(numer.magnitude()) + width_of(denom);
            budget::spend(cost!(width_of(&self.denominator), own_width, 10).min(cost!(
                prices::long_product(own_width + width_of(&self.denominator)),
                4
            )))?;
            numers.push(numer * BigInt::from(&self.denominator / denom));
        }
        Ok((numers, self.denominator))
    }
}
