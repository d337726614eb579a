//! Averages, spread and quantiles.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::Distribution;
use crate::error::shortened;
use crate::limits::{budget, prices};
use crate::num::{Accumulator, Weight};
use crate::{Error, Fraction, Result};

impl<T: Ord + Clone> Distribution<T> {
    /// The mean of `f` over the outcomes.
    ///
    /// Takes O(n) while the values have few denominators. With n different ones, as for `1 / face`,
    /// the answer itself grows with n. The terms are added as a balanced tree, in about the time
    /// of a few gcds of that length.
    ///
    /// ```
    /// use dice::Die;
    ///
    /// let die = Die::from_faces(["miss", "hit", "hit", "crit"])?.distribution();
    /// let damage = die.mean_of(|&face| match face {
    ///     "crit" => 5,
    ///     "hit" => 2,
    ///     _ => 0,
    /// });
    /// assert_eq!(damage.to_string(), "9/4");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn mean_of<V: Into<Fraction>>(&self, mut f: impl FnMut(&T) -> V) -> Fraction {
        // One reduction for each distinct denominator, not for each outcome.
        let mut sums: BTreeMap<BigUint, BigInt> = BTreeMap::new();
        for (outcome, weight) in self.weights() {
            let value: Fraction = f(outcome).into();
            let (numer, denom) = value.parts();
            *sums.entry(denom.clone()).or_default() += BigInt::from(weight) * numer;
        }
        let terms = sums
            .into_iter()
            .map(|(denom, sum)| Fraction::reduced(sum, denom));
        terms.sum::<Fraction>() / self.total_weight()
    }

    /// The lowest outcome whose chance of [`at_most`](Self::at_most) reaches `chance`, at about
    /// the same cost.
    ///
    /// # Errors
    ///
    /// If `chance` is not from 0 to 1.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Fraction, d};
    ///
    /// let fireball = d(6).sum_of(8)?;
    /// assert_eq!(fireball.quantile(Fraction::new(95, 100)?)?, &36);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn quantile(&self, chance: impl Into<Fraction>) -> Result<&T> {
        let chance = chance.into();
        if chance.is_negative() || chance > 1.into() {
            return Err(Error::invalid_input(format!(
                "a quantile needs a chance from 0 to 1, not {}",
                shortened(chance)
            )));
        }
        let (numer, denom) = chance.parts();
        Ok(self.first_reaching(numer.magnitude(), denom))
    }

    /// The [`quantile`](Self::quantile) at 1/2: the lower of the two middle outcomes when they tie.
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!((d(5).median(), d(6).median()), (&3, &3));
    /// ```
    pub fn median(&self) -> &T {
        self.first_reaching(&1u8.into(), &2u8.into())
    }

    /// The likeliest outcomes, ascending. Takes O(n).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert!(d(6).sum_of(3)?.modes().eq(&[10, 11]));
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn modes(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        budget::charge(self.pass_steps());
        let heaviest = self.table().iter().max();
        let modes = self
            .outcomes
            .iter()
            .zip(self.table().iter())
            .filter(|&(_, weight)| Some(weight) == heaviest);
        modes
            .map(|(outcome, _)| outcome)
            .collect::<Vec<_>>()
            .into_iter()
    }

    fn first_reaching(&self, numer: &BigUint, denom: &BigUint) -> &T {
        budget::charge(prices::FRACTION);
        let needed = num_integer::Integer::div_ceil(&(self.total() * numer), denom);
        let (mut low, mut high) = (0, self.outcomes.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.weight_before(middle + 1) >= needed {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        &self.outcomes[low]
    }
}

impl Distribution {
    /// The mean. Takes O(n). For other types of outcome, use [`mean_of`](Self::mean_of).
    ///
    /// ```
    /// use dice::d;
    ///
    /// assert_eq!(d(6).mean().to_string(), "7/2");
    /// assert_eq!(d(6).variance().to_string(), "35/12");
    /// assert_eq!(format!("{:.3}", d(6).standard_deviation()), "1.708");
    /// ```
    pub fn mean(&self) -> Fraction {
        Fraction::over(self.moment_above_lowest(1), self.denominator()) + *self.lowest()
    }

    /// The variance. Takes O(n). [`mean`](Self::mean) has an example.
    pub fn variance(&self) -> Fraction {
        let [first, second] = [1, 2].map(|order| self.chance(self.moment_above_lowest(order)));
        second - &first * &first
    }

    /// The square root of the variance, rounded. [`mean`](Self::mean) has an example.
    pub fn standard_deviation(&self) -> f64 {
        self.variance().square_root()
    }

    /// Σ weight · (outcome - lowest)^order, for an order of 1 or 2.
    fn moment_above_lowest(&self, order: u32) -> BigUint {
        budget::charge(self.pass_steps());
        let width = self.table().width();
        let (mut sum, mut term) = (Accumulator::zero(width + 3), Accumulator::zero(width + 1));
        for (outcome, weight) in self.outcomes.iter().zip(self.table().iter()) {
            let offset = outcome.abs_diff(*self.lowest());
            let factor = offset.pow(order - 1);
            term.clear();
            term.add_product(weight, Weight::from_word(&factor));
            sum.add_product(term.weight(), Weight::from_word(&offset));
        }
        sum.to_big()
    }
}
