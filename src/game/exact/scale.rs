//! A denominator that grows, and remembers how.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::limits::{Held, budget, cost, prices};
use crate::num::{gcd, width_of};
use crate::{Fraction, Result};

/// The product of a list of factors. Its *epoch* is their number.
pub(super) struct Scale {
    denominator: BigUint,
    growths: Vec<Growth>,
}

/// One factor, as a node of a Fenwick tree.
struct Growth {
    factor: BigUint,
    /// The product of the factors from epoch `e & (e - 1)` to this one's epoch, `e`.
    block: BigUint,
    _held: Held,
}

impl Scale {
    pub(super) fn new() -> Scale {
        Scale {
            denominator: BigUint::one(),
            growths: Vec::new(),
        }
    }

    pub(super) fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    pub(super) fn epoch(&self) -> usize {
        self.growths.len()
    }

    pub(super) fn grow(&mut self, factor: BigUint) -> Result<()> {
        if factor.is_one() {
            return Ok(());
        }
        let start = (self.epoch() + 1) & self.epoch();
        let block = product(&self.growth_since(start)?, &factor)?;
        let digits = prices::big_bytes(width_of(&block) + 2 * width_of(&factor));
        let _held = Held::new(digits + 2 * size_of::<Growth>() as u64)?;
        self.denominator = product(&self.denominator, &factor)?;
        self.growths.push(Growth {
            factor,
            block,
            _held,
        });
        Ok(())
    }

    /// Goes back to an earlier epoch.
    pub(super) fn rewind(&mut self, epoch: usize) {
        for growth in self.growths.drain(epoch..) {
            self.denominator /= growth.factor;
        }
    }

    /// The denominator, divided by what it was at `epoch`.
    pub(super) fn growth_since(&self, epoch: usize) -> Result<BigUint> {
        let (mut growth, mut end) = (BigUint::one(), self.epoch());
        while end > epoch {
            let last = &self.growths[end - 1];
            let (part, start) = match end & (end - 1) {
                start if start >= epoch => (&last.block, start),
                _ => (&last.factor, end - 1),
            };
            (growth, end) = (product(&growth, part)?, start);
        }
        Ok(growth)
    }

    /// The numerator of `fraction` over the denominator, which grows if it must.
    pub(super) fn admit(&mut self, fraction: &Fraction) -> Result<BigInt> {
        let (numer, denom) = fraction.parts();
        if denom.is_one() {
            return times(numer, &self.denominator);
        }
        let division = cost!(width_of(&self.denominator), width_of(denom) + 8);
        budget::spend(cost!(division, 2).saturating_add(prices::gcd(width_of(denom))))?;
        self.grow(denom / gcd(&self.denominator, denom))?;
        times(numer, &(&self.denominator / denom))
    }
}

/// `a * b`, charged with its allocation and with adding it to a sum.
pub(super) fn product(a: &BigUint, b: &BigUint) -> Result<BigUint> {
    let (a_width, b_width) = (width_of(a), width_of(b));
    budget::spend(prices::product(a_width, b_width + 1).saturating_add(prices::ALLOCATION))?;
    Ok(a * b)
}

/// [`product`] with a sign.
pub(super) fn times(a: &BigInt, b: &BigUint) -> Result<BigInt> {
    if *a == BigInt::ZERO {
        return Ok(BigInt::ZERO);
    }
    Ok(BigInt::from_biguint(a.sign(), product(a.magnitude(), b)?))
}
