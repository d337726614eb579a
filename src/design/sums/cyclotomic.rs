//! Splitting a target that is a product of cyclotomic polynomials.
//!
//! A standard die of s sides is (1 - x^s) / (1 - x), and 1 - x^s is the product of the irreducible
//! Φ_d for the divisors d of s. Factorization is unique, so the two dice must share out exactly
//! the target's Φ_d. A die's number of faces is its value at 1, and Φ_d(1) is p if d is a power of
//! a prime p, and otherwise 1. That rules out most shares before they are multiplied out.
//!
//! Products are kept as powers of 1 - x^d, each of which is one pass over a power series.

use std::collections::BTreeMap;

use super::{FaceCounts, Factorizations, ascending};
use crate::Result;
use crate::limits::{budget, cost};

/// A target that needs more powers of 1 - x^d than this is taken not to be cyclotomic. Each fair
/// die in a sum needs two.
const MOST_POWERS: u64 = 256;
/// The search recurses once for each distinct factor.
const MOST_FACTORS: usize = 512;
/// Targets with a greater degree for each of their terms are left to backtracking.
const MOST_DEGREE_PER_TERM: u64 = 64;
/// Up to this many ways to share the factors are simply tried.
const FEW_SHARES: u64 = 1 << 12;
/// Most wrong shares show a negative coefficient among this many.
const PREVIEW_TERMS: usize = 16;

/// Φ_order, `copies` times over.
pub(super) struct Cyclotomic {
    order: usize,
    copies: i64,
    at_one: u64,
    /// The indices of the factors whose order is a proper multiple of this one's.
    multiples: Vec<usize>,
}

/// Finds every ordered pair of dice whose product is `target`. False, with none found, if it is not
/// cyclotomic or its series overflow.
pub(super) fn split(
    target: &FaceCounts,
    faces: [u64; 2],
    splits: &mut Factorizations,
) -> Result<bool> {
    let Some(factors) = &factors(target)? else {
        return Ok(false);
    };
    let shares = factors
        .iter()
        .fold(1, |shares, factor| cost!(shares, factor.copies + 1));
    if shares > FEW_SHARES && faces[0].min(faces[1]) <= faces[0].max(faces[1]) / 4 {
        let trial = || ascending::split(target, &orders(factors), faces, splits);
        if budget::attempt(budget::steps_left() / 4, trial)?.is_some() {
            return Ok(true);
        }
        splits.0.clear();
    }
    let powers = [vec![0; factors.len()], vec![0; factors.len()]];
    let mut sharing = Sharing {
        factors,
        powers,
        series: Vec::new(),
        splits,
    };
    let fits = sharing.share(0, faces)?;
    if !fits {
        splits.0.clear();
    }
    Ok(fits)
}

/// Each order, with a bound on the size of the power of 1 - x^order in a die.
pub(super) fn orders(factors: &[Cyclotomic]) -> Vec<(usize, i64)> {
    let above = |factor: &Cyclotomic| {
        factor
            .multiples
            .iter()
            .map(|&at| factors[at].copies)
            .sum::<i64>()
    };
    factors
        .iter()
        .map(|factor| (factor.order, factor.copies + above(factor)))
        .collect()
}

/// Multiplies a truncated series by (1 - x^order)^power. `None` if a coefficient overflows.
fn multiply(series: &mut [i64], order: usize, power: i64) -> Option<()> {
    for _ in 0..power {
        for at in (order..series.len()).rev() {
            series[at] = series[at].checked_sub(series[at - order])?;
        }
    }
    for _ in power..0 {
        for at in order..series.len() {
            series[at] = series[at].checked_add(series[at - order])?;
        }
    }
    Some(())
}

/// The factors, highest order first, down to order 1 with no copies.
pub(super) fn factors(target: &FaceCounts) -> Result<Option<Vec<Cyclotomic>>> {
    let (degree, content) = (target[target.len() - 1].0, target[0].1);
    if degree > cost!(target.len(), MOST_DEGREE_PER_TERM)
        || target.iter().any(|term| !term.1.is_multiple_of(content))
    {
        return Ok(None);
    }
    let len = 2 * degree + 2;
    budget::check_memory(cost!(len, 16))?;
    let mut series = vec![0; len as usize];
    for &(exponent, count) in target {
        let Ok(coefficient) = i64::try_from(count / content) else {
            return Ok(None);
        };
        series[exponent as usize] = coefficient;
    }
    // Clear the series down to 1, lowest term first. Its term c x^d goes with (1 - x^d)^c.
    let (mut copies, mut passes, mut product_degree) = (BTreeMap::new(), 0u64, 0);
    for order in 1..series.len() {
        let power = series[order];
        if power == 0 {
            continue;
        }
        passes = passes.saturating_add(power.unsigned_abs());
        if passes > MOST_POWERS {
            return Ok(None);
        }
        budget::spend(cost!(len, power.unsigned_abs() + 1, 2))?;
        if multiply(&mut series, order, power).is_none() {
            return Ok(None);
        }
        product_degree -= power * order as i64;
        for divisor in (1..=order).filter(|&divisor| order.is_multiple_of(divisor)) {
            *copies.entry(divisor).or_insert(0) -= power;
        }
    }
    // With no negative copies the product is a polynomial, and with the target's degree it has no
    // terms beyond those that were compared.
    if product_degree != degree as i64
        || copies.len() > MOST_FACTORS
        || copies.values().any(|&copies| copies < 0)
        || copies.get(&1).is_some_and(|&copies| copies > 0)
    {
        return Ok(None);
    }
    let orders: Vec<_> = copies.keys().rev().copied().collect();
    let factors = orders.iter().enumerate().map(|(index, &order)| Cyclotomic {
        order,
        copies: copies[&order],
        at_one: value_at_one(order as u64),
        multiples: (0..index).filter(|&i| orders[i] % order == 0).collect(),
    });
    Ok(Some(factors.collect()))
}

fn value_at_one(order: u64) -> u64 {
    let least_prime = (2..=order.isqrt()).find(|&prime| order.is_multiple_of(prime));
    match least_prime {
        Some(prime) if prime.pow(order.ilog(prime)) == order => prime,
        Some(_) => 1,
        None => order,
    }
}

struct Sharing<'a> {
    factors: &'a [Cyclotomic],
    /// For each die and factor, the power of 1 - x^order.
    powers: [Vec<i64>; 2],
    series: Vec<i64>,
    splits: &'a mut Factorizations,
}

impl Sharing<'_> {
    /// Shares out the factors from `index` on. Each die's faces still have `spare` as a factor.
    /// False if a series overflows.
    fn share(&mut self, index: usize, spare: [u64; 2]) -> Result<bool> {
        let Some(factor) = self.factors.get(index) else {
            return self.multiply_out(spare);
        };
        for first in 0..=factor.copies {
            budget::spend(cost!(factor.multiples.len(), 2) + 25)?;
            let shares = [first, factor.copies - first];
            let left = [0, 1].map(|die| {
                let faces = factor.at_one.checked_pow(shares[die] as u32)?;
                spare[die].is_multiple_of(faces).then(|| spare[die] / faces)
            });
            if let [Some(first_spare), Some(second_spare)] = left {
                for (powers, share) in self.powers.iter_mut().zip(shares) {
                    let implied: i64 = factor.multiples.iter().map(|&i| powers[i]).sum();
                    powers[index] = share - implied;
                }
                if !self.share(index + 1, [first_spare, second_spare])? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Keeps the current share if both halves are dice. Each face is repeated `spare` times.
    fn multiply_out(&mut self, spare: [u64; 2]) -> Result<bool> {
        let mut split = [Vec::new(), Vec::new()];
        for most in [PREVIEW_TERMS, usize::MAX] {
            for (die, powers) in self.powers.iter().enumerate() {
                let orders = self.factors.iter().map(|factor| factor.order);
                let product = orders.zip(powers.iter().copied());
                let degree: i64 = product.clone().map(|(d, power)| d as i64 * power).sum();
                let len = (degree as usize + 1).min(most);
                self.series.clear();
                self.series.resize(len, 0);
                let Ok(copies) = spare[die].try_into() else {
                    return Ok(false);
                };
                self.series[0] = copies;
                budget::spend(cost!(powers.len(), 3) + len as u64)?;
                for (order, power) in product.filter(|&(order, _)| order < len) {
                    budget::spend(cost!(len - order, power.unsigned_abs(), 2))?;
                    if multiply(&mut self.series, order, power).is_none() {
                        return Ok(false);
                    }
                }
                if self.series.iter().any(|&count| count < 0) {
                    return Ok(true);
                }
                if most == usize::MAX {
                    let terms = (0..).zip(self.series.iter().map(|&count| count as u64));
                    split[die] = terms.filter(|term| term.1 > 0).collect();
                }
            }
        }
        self.splits.push(split).map(|()| true)
    }
}
