//! The chance that the depth stops no die.
//!
//! Terms are independent, so their chances multiply. If each die escapes with chance s, a rolled
//! count N gives E[s^N]. When N itself explodes, its odds there must be those given that its own
//! dice escaped.

use num_bigint::BigUint;

use crate::kernel::Weights;
use crate::limits::{budget, cost, prices};
use crate::num::{checked_power, power_bits, width_for, width_of};
use crate::{Distribution, Fraction, Result};

/// The chance that all of `count` dice escape, when each does with chance `one`.
pub(super) fn all_uncut(count: &Distribution, one: &Fraction) -> Result<Fraction> {
    if let [count] = count.support() {
        return one.power_within(count.unsigned_abs());
    }
    let (weights, scale) = escaping_weights(count, one)?;
    budget::spend(prices::gcd(width_of(&scale)))?;
    Ok(Fraction::reduced(weights.total(), scale * count.total()))
}

/// The odds of `count`, given that all of that many dice escape.
pub(super) fn count_given_uncut(count: &Distribution, one: &Fraction) -> Result<Distribution> {
    if count.support().len() == 1 {
        return Ok(count.clone());
    }
    let (weights, _) = escaping_weights(count, one)?;
    Distribution::from_table_within(count.support().to_vec(), weights)
}

/// `product *= factor`, for two chances.
pub(super) fn multiply(product: &mut Fraction, factor: Fraction) -> Result<()> {
    let [a, b] = [&*product, &factor].map(|chance| width_of(chance.parts().1));
    budget::spend(cost!(prices::gcd(a.min(b)), 2).saturating_add(cost!(a + 10, b + 10, 6)))?;
    *product *= factor;
    Ok(())
}

/// The weight of each count times `one^count`, all scaled to integers, and the scale.
fn escaping_weights(count: &Distribution, one: &Fraction) -> Result<(Weights, BigUint)> {
    let (numer, denom) = one.parts();
    let most = count.highest().unsigned_abs();
    let width = width_for(power_bits(denom, most).saturating_add(count.total().bits()));
    let len = count.support().len();
    budget::check_memory(cost!(len, width, 16))?;
    budget::spend(cost!(len, width.saturating_add(20), width.saturating_add(20)) / 2)?;
    let mut weights = Vec::with_capacity(len);
    for (dice, weight) in count.weights() {
        let escapes = checked_power(numer.magnitude(), dice.unsigned_abs())?;
        weights.push(weight * escapes * checked_power(denom, most - dice.unsigned_abs())?);
    }
    let scale = checked_power(denom, most)?;
    Ok((Weights::from_naturals(&weights), scale))
}
