//! Probability on its way through a chain.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use crate::limits::{Held, budget, cost, prices};
use crate::markov::Solved;
use crate::num::{gcd, lcm, width_of};
use crate::{Fraction, Result};

/// Flows this small are kept in lowest terms, which costs little and often keeps them small.
const ALWAYS_REDUCED_BITS: u64 = 128;

/// A fraction that is not negative and need not be in lowest terms.
///
/// Flows that meet have nearly the same denominator, so Euclid finds the common one in a few
/// steps. Reducing the sum would take a full gcd.
#[derive(Clone)]
pub(super) struct Flow {
    numer: BigUint,
    denom: BigUint,
    held: Held,
}

impl Default for Flow {
    fn default() -> Flow {
        Flow::new(BigUint::ZERO, BigUint::one())
    }
}

impl Flow {
    pub(super) fn new(numer: BigUint, denom: BigUint) -> Flow {
        let held = Held::allocated((numer.bits() + denom.bits()) / 8);
        Flow { numer, denom, held }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.numer.is_zero()
    }

    /// `self * numer / denom`.
    pub(super) fn times(&self, numer: &BigUint, denom: &BigUint) -> Result<Flow> {
        budget::spend(prices::gcd(width_of(numer).max(width_of(denom))))?;
        let common = gcd(numer, denom);
        self.times_unreduced(&(numer / &common), &(denom / common))
    }

    /// The same, for factors that are best left on the denominator that they share.
    pub(super) fn times_unreduced(&self, numer: &BigUint, denom: &BigUint) -> Result<Flow> {
        budget::spend(cost!(self.width(), width_of(numer).max(width_of(denom)), 4))?;
        Ok(Flow::new(&self.numer * numer, &self.denom * denom))
    }

    pub(super) fn add(&mut self, other: Flow) -> Result<()> {
        budget::spend(cost!(self.width().max(other.width()), 5) + prices::FRACTION)?;
        if self.numer.is_zero() {
            *self = other;
        } else if let Some(factor) = word_quotient(&self.denom, &other.denom) {
            self.numer += other.numer * factor;
        } else if let Some(factor) = word_quotient(&other.denom, &self.denom) {
            self.numer *= factor;
            self.numer += other.numer;
            self.denom = other.denom;
        } else {
            let shared = gcd(&self.denom, &other.denom);
            let (ours_only, theirs_only) = (&self.denom / &shared, &other.denom / &shared);
            // The gcd took time in proportion to what the denominators do not share.
            let unshared = width_of(&ours_only) + width_of(&theirs_only);
            budget::spend(cost!(self.width().min(other.width()), unshared + 2, 8))?;
            self.numer = &self.numer * &theirs_only + other.numer * ours_only;
            self.denom *= theirs_only;
        }
        if self.denom.bits() <= ALWAYS_REDUCED_BITS {
            let common = gcd(&self.numer, &self.denom);
            self.numer /= &common;
            self.denom /= common;
        }
        self.held.resize(cost!(self.width(), 16))
    }

    /// The numerators of `flows` over their least common denominator, and that denominator.
    pub(super) fn on_one_denominator(flows: &[Flow]) -> Result<(Vec<BigUint>, BigUint)> {
        let mut denom = BigUint::one();
        for flow in flows {
            denom = lcm(&denom, &flow.denom);
            let unshared = width_of(&denom) - width_of(&flow.denom) + 1;
            budget::spend(cost!(flow.width(), unshared + 2, 8) + prices::FRACTION)?;
            budget::check_memory(cost!(flows.len(), width_of(&denom), 16))?;
        }
        let numers = flows
            .iter()
            .map(|flow| &flow.numer * (&denom / &flow.denom));
        Ok((numers.collect(), denom))
    }

    /// The largest flow of which all `flows` are whole multiples, and those multiples.
    pub(super) fn in_proportion(flows: &[Flow]) -> Result<(Flow, Vec<BigInt>)> {
        if let [flow] = flows {
            return Ok((flow.clone(), vec![BigInt::one()]));
        }
        let (numers, denom) = Flow::on_one_denominator(flows)?;
        let total: BigUint = numers.iter().sum();
        let shares = Solved {
            numerators: vec![numers.into_iter().map(BigInt::from).collect()],
            denominator: total.clone(),
        };
        let mut shares = shares.reduced()?;
        let unit = Flow::new(total / shares.denominator, denom);
        Ok((unit, shares.numerators.remove(0)))
    }

    pub(super) fn into_fraction(self) -> Result<Fraction> {
        budget::spend(prices::gcd(self.width()))?;
        Ok(Fraction::reduced(self.numer, self.denom))
    }

    fn width(&self) -> usize {
        width_of(&self.numer).max(width_of(&self.denom))
    }
}

/// `multiple / divisor`, if that is a whole number of one word. The leading bits give the only
/// candidate, and checking it by a product is several times quicker than dividing.
fn word_quotient(multiple: &BigUint, divisor: &BigUint) -> Option<u64> {
    if multiple.bits().checked_sub(divisor.bits())? > 64 {
        return None;
    }
    let shift = divisor.bits().saturating_sub(128);
    let quotient = u64::try_from((multiple >> shift) / (divisor >> shift)).ok()?;
    (divisor * quotient == *multiple).then_some(quotient)
}
