//! The sum of neighbouring places among like dice, by conditioning on the last place kept.
//!
//! Of n dice, the first k are kept and d are dropped. Say the last kept die is at level t, and
//! j < k dice lie before t. If A counts the rolls of one die before t, the sums are
//!
//! ```text
//! Σ C(n, j) · G(t, n - j) · x^((k - j)·t) · A^j,   over t and then j
//! ```
//!
//! where G(t, N) counts the rolls of N dice at or after t with at most d of them after it. Horner's
//! rule sums over j. If dice are dropped at both ends, the first kept die is conditioned on in the
//! same way, and A counts the rolls between the two.

use num_bigint::BigUint;

use super::levels::Levels;
use crate::distribution::{Polynomial, SignedSum};
use crate::kernel::{Weights, binomials, checked_binomial};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{checked_power, gcd, width_of};
use crate::{Distribution, Result};

/// The sum without the first `near` and the last `far` dice, of dice that never explode.
pub(super) fn sum(levels: &Levels, [near, far]: [u64; 2]) -> Result<Distribution> {
    let (die, count) = (&levels.dice[0].0.first, levels.dice[0].1);
    let mut sums = levels.sums()?;
    let pool = Alike {
        scores: &levels.scores,
        weights: die.table(),
        total: die.total(),
        count,
        kept: levels.kept,
        width: width_of(&levels.total),
    };
    // Tables of ways for every level, or for one at a time.
    let tables = if near > 0 && pool.kept > 1 {
        levels.scores.len() + 3
    } else {
        3
    };
    let _ways = Held::new(cost!(
        tables,
        near + pool.kept,
        prices::big_bytes(pool.width)
    ))?;
    match near {
        0 => pool.at_one_end(far, &mut sums)?,
        _ => pool.in_the_middle([near, far], &mut sums)?,
    }
    levels.finish(sums)
}

struct Alike<'a> {
    /// The score and the weight of each level.
    scores: &'a [i128],
    weights: &'a Weights,
    total: &'a BigUint,
    count: u64,
    kept: u64,
    /// The most that any number here can have.
    width: usize,
}

impl Alike<'_> {
    fn at_one_end(&self, dropped: u64, sums: &mut SignedSum) -> Result<()> {
        let choices: Vec<_> = binomials(self.count).take(self.kept as usize).collect();
        let mut after = self.total.clone();
        for (level, at) in self.weights.iter().map(|it| it.to_big()).enumerate() {
            after -= &at;
            // A factor common to the dropped dice stays out of the products, which keeps them short.
            budget::spend(prices::gcd(width_of(self.total)))?;
            let common = gcd(&at, &after);
            let ways = self.ways(dropped, &(at / &common), &(&after / &common), self.kept)?;
            let mut factor = common.clone();
            let before = self.between(if self.kept > 1 { 0..level } else { 0..0 })?;
            let mut sum = Polynomial::constant(BigUint::ZERO)?;
            for ((ways, choices), here) in ways.into_iter().zip(choices.iter().rev()).zip(1..) {
                let rest = Polynomial::constant(ways)?
                    .scaled(choices)?
                    .scaled(&factor)?;
                factor *= &common;
                sum = sum.times(&before)?;
                sum.add(&rest.shifted(here * self.scores[level]))?;
            }
            sums.add(&sum.scaled(&checked_power(&common, dropped)?)?, false)?;
        }
        Ok(())
    }

    fn in_the_middle(&self, [near, far]: [u64; 2], sums: &mut SignedSum) -> Result<()> {
        let (kept, len) = (self.kept as usize, self.scores.len());
        // The ways for the first `near + a` dice to end at each level, and to be chosen.
        let mut firsts: Vec<Vec<BigUint>> = Vec::new();
        let (mut before, mut last_is_earlier) = (BigUint::ZERO, BigUint::ZERO);
        for (last, at) in self.weights.iter().map(|it| it.to_big()).enumerate() {
            let after = self.total - &before - &at;
            let last_is_no_later = self
                .ways(far, &(&before + &at), &after, near + self.kept)?
                .pop();
            let last_is_no_later = last_is_no_later.unwrap_or_default();
            // What is left of these has all of its kept dice at this level.
            let mut level_only = &last_is_no_later - &last_is_earlier;
            let lasts = self.ways(far, &at, &after, self.kept - 1)?;
            let lasts = self.chosen(lasts, near, far)?;
            for (first, firsts) in firsts.iter().enumerate() {
                let inside = self.between(first + 1..last)?;
                let mut sum = Polynomial::constant(BigUint::ZERO)?;
                // So many kept dice lie at the two ends, and the others inside.
                for ends in if inside.is_zero() { kept } else { 2 }..=kept {
                    let (mut ways, mut exponents) = (Vec::new(), Vec::new());
                    for (a, b) in (1..ends).map(|a| (a, ends - a)) {
                        let (a_ways, b_ways) = (&firsts[a - 1], &lasts[b - 1][a - 1]);
                        budget::spend(
                            prices::product(width_of(a_ways), width_of(b_ways))
                                + 2 * prices::ALLOCATION,
                        )?;
                        ways.push(a_ways * b_ways);
                        exponents
                            .push(a as i128 * self.scores[first] + b as i128 * self.scores[last]);
                    }
                    let ways = Weights::from_naturals(&ways);
                    sum = sum.times(&inside)?;
                    sum.add(&Polynomial::from_terms(
                        exponents.iter().copied().zip(ways.iter()),
                    )?)?;
                }
                level_only -= sum.total();
                sums.add(&sum, false)?;
            }
            let level_only = Polynomial::constant(level_only)?;
            sums.add(&level_only.shifted(kept as i128 * self.scores[last]), false)?;
            if kept > 1 && last + 1 < len {
                firsts.push(self.ways(near, &at, &before, self.kept - 1)?);
            }
            (before, last_is_earlier) = (before + at, last_is_no_later);
        }
        Ok(())
    }

    /// For each b and a from 1, `lasts[b - 1]` times the ways to pick `far + b` dice of the pool,
    /// and then `near + a` of the others.
    fn chosen(&self, lasts: Vec<BigUint>, near: u64, far: u64) -> Result<Vec<Vec<BigUint>>> {
        let kept = self.kept;
        budget::check_memory(cost!(kept, kept, prices::big_bytes(self.width)))?;
        budget::spend(cost!(kept, kept, 4 * self.width + 40))?;
        let mut rows = Vec::new();
        for (b, ways) in (1..).zip(lasts) {
            let others = self.count - far - b;
            let mut ways =
                ways * checked_binomial(self.count, others)? * checked_binomial(others, near)?;
            let row = (1..=kept - b).map(|a| {
                ways = &ways * (others - near - a + 1) / (near + a);
                ways.clone()
            });
            rows.push(row.collect());
        }
        Ok(rows)
    }

    /// For N from `dropped + 1` to `dropped + len`, the weight of the rolls of N dice that are each
    /// `at` a level or `beyond` it, with at most `dropped` beyond.
    ///
    /// One more die spoils only the rolls in which it is beyond, with just `dropped` others.
    fn ways(&self, dropped: u64, at: &BigUint, beyond: &BigUint, len: u64) -> Result<Vec<BigUint>> {
        let either = at + beyond;
        let per_die =
            cost!(self.width, 2 * width_of(&either) + 4).saturating_add(2 * prices::ALLOCATION);
        budget::spend(cost!(len, per_die))?;
        let mut ways = checked_power(&either, dropped)?;
        let mut spoiled = checked_power(beyond, dropped + 1)?;
        let listed = (1..=len).map(|more| {
            ways = &ways * &either - &spoiled;
            spoiled = &spoiled * at * (dropped + more) / more;
            ways.clone()
        });
        Ok(listed.collect())
    }

    /// The rolls of one die that fall in these levels.
    fn between(&self, levels: std::ops::Range<usize>) -> Result<Polynomial> {
        Polynomial::from_terms(levels.map(|level| (self.scores[level], self.weights.at(level))))
    }
}
