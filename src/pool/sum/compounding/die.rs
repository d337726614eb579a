//! Finding the pattern of a compounding die in its weights.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::limits::{budget, cost, prices};
use crate::num::{Weight, gcd};
use crate::{Fraction, Result};

/// With a larger weight for one roll, products of two could overflow.
const HEAVIEST_ROLL: i64 = 1 << 28;

/// The work grows as the square of the periods, and their weights with each, so deeper explosions
/// are left to other methods.
const MOST_PERIODS: usize = 64;

/// A die that repeats `faces` every `period` exponents, `chance` times as likely, `periods` times.
/// One last face, the *cap*, has all the weight that is left.
pub(super) struct CompoundingDie {
    /// The exponents of the first period, and their weights in units.
    pub(super) faces: Vec<(i64, i64)>,
    pub(super) unit: BigUint,
    /// The weight of the whole die, in units.
    pub(super) total: i64,
    pub(super) period: i64,
    pub(super) periods: i64,
    /// A numerator and a denominator.
    pub(super) chance: [i64; 2],
    /// The exponent of the cap, from the end of the last period. It is within a period of that.
    pub(super) cap: i64,
}

/// A place between two faces. If the die went on for ever, the rolls above it would be
/// `window` / [`CompoundingDie::divisor`], and weigh `above`.
pub(super) struct Boundary {
    pub(super) window: Vec<(i64, i64)>,
    pub(super) above: i64,
}

impl CompoundingDie {
    /// The pattern with the shortest period, if there is one that repeats.
    pub(super) fn find(terms: &[(i64, Weight)]) -> Result<Option<Self>> {
        let (repeated, width) = (terms.len() - 1, terms[0].1.width());
        for periods in (2..=repeated.min(MOST_PERIODS)).rev() {
            let (len, period) = (repeated / periods, terms[repeated / periods].0);
            let ends = [0, repeated - 1 - len].map(|at| [terms[at], terms[at + len]]);
            let falls = |[a, b]: &[(i64, Weight); 2]| b.0 - a.0 == period && b.1 < a.1;
            if !repeated.is_multiple_of(periods) || !ends.iter().all(falls) {
                continue;
            }
            // Nearly every other die fails at its two ends, which is quick to see.
            budget::spend(cost!(
                prices::long_product(width) + 3 * prices::ALLOCATION,
                2
            ))?;
            let [[a, b], [c, d]] = ends.map(|pair| pair.map(|term| term.1.to_big()));
            if a * d != b * c {
                continue;
            }
            budget::spend(cost!(repeated, 6 * width + 4 * prices::ALLOCATION as usize))?;
            budget::spend(cost!(len, prices::gcd(width)))?;
            if let Some(die) = Self::with_faces(terms, len) {
                return Ok(Some(die));
            }
        }
        Ok(None)
    }

    fn with_faces(terms: &[(i64, Weight)], len: usize) -> Option<Self> {
        let weights: Vec<_> = terms.iter().map(|term| term.1.to_big()).collect();
        let (repeated, total) = (terms.len() - 1, weights.iter().sum::<BigUint>());
        let unit = (weights[..len].iter()).fold(total.clone(), |it, weight| gcd(&it, weight));
        let in_units = |weight: &BigUint| (weight / &unit).to_i64();
        let total = in_units(&total).filter(|&it| it < HEAVIEST_ROLL)?;
        let faces = terms.iter().zip(&weights[..len]);
        let faces = faces.map(|(term, weight)| Some((term.0, in_units(weight)?)));
        let faces = faces.collect::<Option<Vec<_>>>()?;
        let explodes = total - faces.iter().map(|face| face.1).sum::<i64>();
        let common = num_integer::gcd(explodes, total);
        let chance = [explodes / common, total / common];
        let mut pairs = weights.iter().zip(&weights[len..repeated]);
        let falls = pairs.all(|(a, b)| a * chance[0] as u64 == b * chance[1] as u64);
        let (period, periods) = (terms[len].0, (repeated / len) as i64);
        let mut exponents = terms.iter().zip(&terms[len..repeated]);
        let repeats = exponents.all(|(a, b)| b.0 - a.0 == period);
        let cap = terms[repeated].0 - periods * period;
        (falls && repeats && cap <= period).then_some(CompoundingDie {
            faces,
            unit,
            total,
            period,
            periods,
            chance,
            cap,
        })
    }

    /// Whether the divisor has the factor 1 - x, which leaves two terms of each run of equal
    /// weights in a window. Dividing by it takes the inverse of the chance modulo a power of two.
    pub(super) fn takes_differences(&self) -> bool {
        self.chance[0] % 2 == 1
    }

    /// A multiple of 1 - z, where z stands for an explosion with its chance.
    pub(super) fn divisor(&self) -> Vec<(i64, i64)> {
        self.differences(self.one_minus_z())
    }

    /// The boundary of a period that has so many of its faces below it.
    pub(super) fn boundary(&self, faces: usize) -> Boundary {
        let below: i64 = self.faces[..faces].iter().map(|face| face.1).sum();
        Boundary {
            window: self.differences(self.period_from(faces)),
            above: self.total - below,
        }
    }

    /// The boundary above the cap, which takes away the rolls that the die does not go on to.
    pub(super) fn end(&self) -> Boundary {
        let cap = self
            .one_minus_z()
            .map(|(at, it)| (at + self.cap, -it * self.total));
        Boundary {
            window: self.differences(self.period_from(0).chain(cap)),
            above: 0,
        }
    }

    /// An upper bound on the polynomial of the die, in units, at the x where z is 1.
    pub(super) fn heaviest(&self) -> Fraction {
        // That x is the period's root of 1/r, and a convex function lies below its chords.
        let growth = Fraction::from(self.chance[1] - self.chance[0])
            / Fraction::from(self.chance[0] * self.period);
        let at = |(exponent, weight): (i64, i64)| {
            (Fraction::from(1) + &growth * Fraction::from(exponent.max(0))) * Fraction::from(weight)
        };
        let period: Fraction = self.faces.iter().copied().map(at).sum();
        period * Fraction::from(self.periods) + at((self.cap, self.total))
    }

    fn one_minus_z(&self) -> [(i64, i64); 2] {
        [(0, self.chance[1]), (self.period, -self.chance[0])]
    }

    /// A whole period of faces from the one with this index, as a multiple like that of 1 - z.
    fn period_from(&self, index: usize) -> impl Iterator<Item = (i64, i64)> {
        let (below, above) = self.faces.split_at(index);
        let this = above.iter().map(|&(at, it)| (at, it * self.chance[1]));
        let next = (below.iter()).map(|&(at, it)| (at + self.period, it * self.chance[0]));
        this.chain(next)
    }

    /// The sum of the terms, times 1 - x if the divisor has that factor.
    fn differences(&self, terms: impl IntoIterator<Item = (i64, i64)>) -> Vec<(i64, i64)> {
        let mut sum = BTreeMap::new();
        for (at, weight) in terms {
            *sum.entry(at).or_default() += weight;
            *sum.entry(at + 1).or_default() -= weight * i64::from(self.takes_differences());
        }
        sum.into_iter().filter(|term| term.1 != 0).collect()
    }
}
