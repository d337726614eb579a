//! Truncated power series that count rolls by their score and by how many dice they mark.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use num_bigint::BigUint;
use num_traits::One;

use super::{Distribution, Polynomial};
use crate::Result;
use crate::kernel::binomials;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{checked_power, gcd, power_bits, width_for, width_of};

/// How many dice are marked at each of the two ends of a pool.
pub(crate) type Marks = [u64; 2];

/// The polynomial of the rolls with each number of marks. None is zero.
#[derive(Clone, Default)]
pub(crate) struct MarkedRolls(pub(crate) BTreeMap<Marks, Polynomial>);

impl MarkedRolls {
    pub(crate) fn unmarked(scores: Polynomial) -> MarkedRolls {
        MarkedRolls(
            (!scores.is_zero())
                .then_some(([0, 0], scores))
                .into_iter()
                .collect(),
        )
    }

    /// One roll, with the marks and score that `term` gives a face. It may leave faces out. Each
    /// change of marks from one face to the next costs an addition.
    pub(crate) fn of<T>(
        roll: &Distribution<T>,
        term: impl Fn(&T) -> Option<(Marks, i128)>,
    ) -> Result<MarkedRolls> {
        budget::spend(cost!(roll.support().len(), 2 * prices::ITEM))?;
        let faces = roll.support().iter().zip(roll.table().iter());
        let terms = faces.filter_map(|(face, it)| Some((term(face)?, it)));
        let terms = List::collect_sized(roll.support().len(), terms)?;
        let mut series = MarkedRolls::default();
        for run in terms.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let scores = run.iter().map(|&((_, score), it)| (score, it));
            series.add(run[0].0.0, Polynomial::from_terms(scores)?)?;
        }
        Ok(series)
    }

    /// Adds `a · b`, without the terms that have more marks than `most`, or than `both` in all.
    pub(crate) fn add_product(
        &mut self,
        a: &MarkedRolls,
        b: &MarkedRolls,
        most: Marks,
        both: u64,
    ) -> Result<()> {
        budget::spend(cost!(a.0.len() + 1, b.0.len() + 1, 4))?;
        for (a_marks, a) in &a.0 {
            for (b_marks, b) in &b.0 {
                let marks = [a_marks[0] + b_marks[0], a_marks[1] + b_marks[1]];
                if marks[0] <= most[0] && marks[1] <= most[1] && marks[0] + marks[1] <= both {
                    self.add(marks, a.times(b)?)?;
                }
            }
        }
        Ok(())
    }

    /// The product of the powers of some series, up to `most` marks.
    ///
    /// Split a series into U, with no marks, and M. Each factor M adds a mark, so only the first
    /// few terms of Σ C(n, i)·M^i·U^(n-i) matter. Most factors U are then common to all the terms.
    pub(crate) fn product(mut powers: Vec<(MarkedRolls, u64)>, most: Marks) -> Result<MarkedRolls> {
        let mut product = MarkedRolls::unmarked(Polynomial::constant(BigUint::one())?);
        let largest = (0..powers.len()).max_by_key(|&it| (powers[it].0.0.len(), powers[it].1));
        if let Some(index) = largest.filter(|_| most[1] == 0)
            && let Some(power) = powers[index].0.by_recurrence(powers[index].1, most[0])?
        {
            product = power;
            powers.swap_remove(index);
        }
        let factors_of = |die: &MarkedRolls, count: u64| match die.0.keys().next_back() {
            None | Some([0, 0]) => 0,
            Some(_) => count.min(most[0] + most[1]),
        };
        for (die, count) in &powers {
            let common = count - factors_of(die, *count);
            match die.0.get(&[0, 0]) {
                _ if common == 0 => {}
                None => return Ok(MarkedRolls::default()),
                Some(base) => product = product.times(&Self::unmarked(base.pow(common)?), most)?,
            }
        }
        // Dice that are always marked go first, as they leave fewer terms for the others.
        powers.sort_by_key(|(die, _)| die.0.contains_key(&[0, 0]));
        for (mut marked, count) in powers {
            let factors = factors_of(&marked, count);
            if factors == 0 {
                continue;
            }
            if count == 1 {
                product = product.times(&marked, most)?;
                continue;
            }
            let unmarked = marked
                .0
                .remove(&[0, 0])
                .map(Self::unmarked)
                .unwrap_or_default();
            let width = width_for(power_bits(&count.into(), factors).min(count));
            let _ways = Held::new(cost!(factors, prices::big_bytes(width)))?;
            budget::spend(cost!(factors, width + 10, 10))?;
            let ways: Vec<_> = binomials(count).take(factors as usize + 1).collect();
            // Horner's rule in M, while `product` takes up the other factors U.
            let mut sum = MarkedRolls::default();
            for (to_come, ways) in ways.iter().enumerate().rev() {
                let (mut next, both) = (MarkedRolls::default(), most[0] + most[1] - to_come as u64);
                next.add_product(&sum, &marked, most, both)?;
                for (&marks, scores) in product.0.iter().filter(|it| it.0[0] + it.0[1] <= both) {
                    next.add(marks, scores.scaled(ways)?)?;
                }
                sum = next;
                if to_come > 0 {
                    product = product.times(&unmarked, most)?;
                }
            }
            product = sum;
        }
        Ok(product)
    }

    fn times(&self, other: &MarkedRolls, most: Marks) -> Result<MarkedRolls> {
        let mut product = MarkedRolls::default();
        product.add_product(self, other, most, u64::MAX)?;
        Ok(product)
    }

    /// The power up to `most` marks of the first kind, if U is a constant and Horner's rule slower.
    ///
    /// With y for a mark, and r such that g(y) = G(r·y)/U has whole weights, f = g^n follows from
    /// J. C. P. Miller's recurrence, m·f[m] = Σ ((n + 1)·i - m)·g[i]·f[m-i]. Its weights are far
    /// shorter than those of G^n = U^n·f(y/r).
    fn by_recurrence(&self, count: u64, most: u64) -> Result<Option<MarkedRolls>> {
        const FEWEST_FACTORS: u64 = 4;
        let unmarked = self.0.get(&[0, 0]).and_then(Polynomial::as_constant);
        let marked = || {
            let terms = self.0.iter().skip(1).filter(|it| it.0[1] == 0);
            terms.map(|(marks, it)| (marks[0], it))
        };
        let (Some(unmarked), Some((degree, _))) = (unmarked, marked().next_back()) else {
            return Ok(None);
        };
        if count.min(most) < FEWEST_FACTORS {
            return Ok(None);
        }
        let mut ratio = BigUint::one();
        for (marks, scores) in marked() {
            budget::spend(cost!(prices::gcd(width_of(unmarked)), 2))?;
            let multiple = scores.content()? * checked_power(&ratio, marks)?;
            ratio = gcd(&(ratio * unmarked / gcd(unmarked, &multiple)), unmarked);
        }
        let mut base = Vec::new();
        for (marks, scores) in marked() {
            base.push((
                marks,
                scores
                    .scaled(&checked_power(&ratio, marks)?)?
                    .divided(unmarked)?,
            ));
        }
        let mut short = vec![Polynomial::constant(BigUint::one())?];
        let (mut scale, mut divisor) = (checked_power(unmarked, count)?, BigUint::one());
        let mut power = MarkedRolls::unmarked(short[0].scaled(&scale)?);
        for marks in 1..=most.min(cost!(count, degree)) {
            let mut sides = [Vec::new(), Vec::new()];
            for (lag, scores) in base.iter().take_while(|it| it.0 <= marks) {
                let factor = (i128::from(count) + 1) * i128::from(*lag) - i128::from(marks);
                let term = short[(marks - lag) as usize].times(scores)?;
                sides[usize::from(factor < 0)].push(term.scaled(&factor.unsigned_abs().into())?);
            }
            let next = Polynomial::sum(&sides[0], &sides[1])?.divided(&marks.into())?;
            budget::spend(cost!(width_of(&scale), width_of(&ratio), 10))?;
            let shared = gcd(&scale, &ratio);
            (scale, divisor) = (scale / &shared, divisor * (&ratio / &shared));
            if !next.is_zero() {
                power.add([marks, 0], next.scaled(&scale)?.divided(&divisor)?)?;
            }
            short.push(next);
        }
        Ok(Some(power))
    }

    fn add(&mut self, marks: Marks, scores: Polynomial) -> Result<()> {
        match self.0.entry(marks) {
            Entry::Occupied(mut sum) => sum.get_mut().add(&scores)?,
            Entry::Vacant(place) => drop(place.insert(scores)),
        }
        Ok(())
    }
}
