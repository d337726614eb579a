//! Taking the steady fall out of the weights of exploding dice, and putting it back.
//!
//! If each explosion adds s and has the chance r, write z = r·x^s. A polynomial in x is also one in
//! z and the powers of x below s, where the weight of x^e is divided by r^⌊e/s⌋. Those weights are a
//! few times shorter, and 1 + z + z² + … has no weights at all.

use num_bigint::BigUint;
use num_traits::One;

use super::{Polynomial, SignedSum};
use crate::Result;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Accumulator, checked_power, gcd, width_for, width_of};

/// A numerator and a denominator.
type Ratio = [BigUint; 2];

/// The substitution z = `chance` · x^`period`.
pub(crate) struct Decay {
    /// Not zero.
    pub(crate) period: i128,
    /// In lowest terms.
    pub(crate) chance: Ratio,
}

impl Decay {
    /// The power of z in a power of x.
    pub(crate) fn periods(&self, exponent: i128) -> i128 {
        exponent.div_euclid(self.period)
    }

    /// The least factor that leaves whole weights in z, for so few and so many periods.
    pub(crate) fn multiplier(&self, [fewest, most]: [i128; 2]) -> Result<BigUint> {
        let [numer, denom] = &self.chance;
        Ok(
            checked_power(numer, cost!(most.max(0)))?
                * checked_power(denom, cost!(-fewest.min(0)))?,
        )
    }

    /// `factor` times a polynomial in x, as one in z. Its weights must come out whole.
    pub(crate) fn in_z(&self, polynomial: &Polynomial, factor: Ratio) -> Result<Polynomial> {
        let [numer, denom] = &self.chance;
        self.rescaled(polynomial, factor, [denom, numer])
    }

    /// `factor` times a polynomial in z, as one in x. Its weights must come out whole.
    pub(crate) fn in_x(&self, polynomial: &Polynomial, factor: Ratio) -> Result<Polynomial> {
        self.rescaled(polynomial, factor, self.chance.each_ref())
    }

    /// Divides a dense sum in z by (1 - x)^`power`. The period must be positive, the sum's lowest
    /// exponent a multiple of it, and the numerator of the chance odd.
    pub(crate) fn divide_by_one_minus_x(&self, sum: &mut SignedSum, power: u64) -> Result<()> {
        let (weights, [numer, denom]) = (sum.rows(), &self.chance);
        let growth = Accumulator::from(&weights.wrapping_quotient(denom, numer)?);
        (0..power).try_for_each(|_| weights.add_up_in_blocks(self.period as usize, growth.weight()))
    }

    /// Each weight times `factor`, and times `step` for each of its periods.
    fn rescaled(&self, old: &Polynomial, factor: Ratio, step: [&BigUint; 2]) -> Result<Polynomial> {
        if old.is_zero() {
            return Ok(old.clone());
        }
        let ends = [old.lowest, old.lowest + old.terms.span()];
        let [first, last] = ends.map(|end| self.periods(end));
        // The terms ascend, so their periods descend if the period is negative.
        let towards = |periods: i128| {
            if periods < 0 {
                [step[1], step[0]]
            } else {
                step
            }
        };
        let [up, down] = towards(first).map(|it| checked_power(it, cost!(first.abs())));
        let [numer, denom] = factor;
        let start = [numer * &old.scale * up?, denom * down?];
        budget::spend(prices::gcd(width_of(&start[0]).max(width_of(&start[1]))))?;
        let common = gcd(&start[0], &start[1]);
        let mut factors = vec![start.map(|side| side / &common)];
        let mut held = Held::new(0)?;
        for _ in 0..first.abs_diff(last) {
            let next = product(&factors[factors.len() - 1], towards(last - first));
            let width = width_of(&next[0]) + width_of(&next[1]);
            held.grow(2 * prices::big_bytes(width))?;
            budget::spend(cost!(width + 20, width_of(step[0]) + width_of(step[1]), 15))?;
            factors.push(next);
        }

        let terms = || {
            let terms = old.terms.iter().filter(|term| !term.1.is_zero());
            terms.map(|(offset, weight)| {
                let exponent = old.lowest + offset;
                let periods = self.periods(exponent).abs_diff(first) as usize;
                (exponent, weight.trimmed(), periods)
            })
        };
        budget::spend(cost!(
            old.len(),
            old.terms.weights.width() + 4 * prices::ITEM as usize
        ))?;
        let bits = terms().map(|(_, weight, periods)| {
            let [numer, denom] = &factors[periods];
            (weight.bits() + numer.bits() + 1).saturating_sub(denom.bits())
        });
        let largest = BigUint::one() << (64 * width_for(bits.max().unwrap_or(0)) - 1);
        let mut sum = SignedSum::new(ends, old.len() as u64, &largest)?;
        let numers: Vec<_> = factors.iter().map(|it| Accumulator::from(&it[0])).collect();
        for (exponent, weight, periods) in terms() {
            let (numer, denom) = (numers[periods].weight(), &factors[periods][1]);
            if denom.is_one() {
                sum.add_product::<false>(exponent, weight, numer)?;
                continue;
            }
            let division = 3 * prices::product(weight.width(), width_of(denom));
            budget::spend(division + 4 * prices::ALLOCATION)?;
            let quotient = Accumulator::from(&(weight.to_big() / denom));
            sum.add_product::<false>(exponent, quotient.weight(), numer)?;
        }
        sum.finish()
    }
}

/// The product of two ratios in lowest terms.
fn product([a, b]: &Ratio, [c, d]: [&BigUint; 2]) -> Ratio {
    let (of_a, of_b) = (gcd(a, d), gcd(b, c));
    [a / &of_a * (c / &of_b), b / of_b * (d / of_a)]
}
