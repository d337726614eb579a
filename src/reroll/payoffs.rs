//! The scores of the hands, as natural numbers.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::kernel::Weights;
use crate::num::CommonDenominator;
use crate::{Fraction, Result};

/// The score of each hand is `(row + lowest) / denominator`.
pub(super) struct Payoffs {
    pub(super) rows: Weights,
    pub(super) lowest: BigInt,
    pub(super) denominator: BigUint,
    /// No row is greater, and it is at least 1.
    pub(super) bound: BigUint,
}

impl Payoffs {
    /// Takes one score for each of the `len` hands.
    pub(super) fn new(mut scores: impl Iterator<Item = Fraction>, len: usize) -> Result<Payoffs> {
        let mut words = Vec::with_capacity(len);
        while let Some(score) = scores.next() {
            let (numer, denom) = score.parts();
            match i64::try_from(numer) {
                Ok(word) if denom.is_one() => words.push(word),
                _ => {
                    let all = words.into_iter().map(Fraction::from).chain([score]);
                    return Payoffs::from_fractions(all.chain(scores), len);
                }
            }
        }
        Ok(Payoffs::from_words(words))
    }

    fn from_words(words: Vec<i64>) -> Payoffs {
        let lowest = words.iter().copied().min().unwrap_or(0);
        let rows: Vec<_> = words
            .into_iter()
            .map(|word| word.abs_diff(lowest))
            .collect();
        Payoffs {
            bound: rows.iter().copied().fold(1, u64::max).into(),
            rows: Weights::from_words(rows),
            lowest: lowest.into(),
            denominator: BigUint::one(),
        }
    }

    fn from_fractions(scores: impl Iterator<Item = Fraction>, len: usize) -> Result<Payoffs> {
        let mut common = CommonDenominator::new(len)?;
        for score in scores {
            common.push(score)?;
        }
        let (numers, denominator) = common.finish()?;
        Ok(Payoffs::over(numers, denominator))
    }

    pub(super) fn over(numers: Vec<BigInt>, denominator: BigUint) -> Payoffs {
        let lowest = numers.iter().min().cloned().unwrap_or_default();
        let above_lowest = |numer: BigInt| (numer - &lowest).into_parts().1;
        let rows: Vec<_> = numers.into_iter().map(above_lowest).collect();
        Payoffs {
            bound: rows.iter().fold(&BigUint::one(), Ord::max).clone(),
            rows: Weights::from_naturals(&rows),
            lowest,
            denominator,
        }
    }
}
