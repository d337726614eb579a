//! Solving a symmetric zero-sum matrix game exactly.
//!
//! We want chances that add up to 1, with every chance and every die's loss against them at
//! least 0. From any basis, swapping the first negative variable for the first that can raise it
//! gets there (Bland's rule). A basis that floating point proposed seldom needs a swap.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::Result;
use crate::limits::{budget, cost, prices};
use crate::markov::{self, Solved};
use crate::num::width_of;

#[derive(Default)]
pub(super) struct GameBasis {
    /// The dice that may have a chance above 0, ascending.
    pub(super) support: Vec<usize>,
    /// The dice that must draw against the mixture, ascending. They are one fewer.
    pub(super) tight: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Unknown {
    Chance(usize),
    Loss(usize),
}

impl Unknown {
    /// Its coefficient of a die's chance.
    fn coefficient(self, payoffs: &[Vec<i64>], die: usize) -> i64 {
        match self {
            Unknown::Chance(own) => (own == die).into(),
            Unknown::Loss(own) => -payoffs[own][die],
        }
    }
}

impl GameBasis {
    /// Pivots to an equilibrium, and gives its dice with their positive weights.
    pub(super) fn equilibrium(&mut self, payoffs: &[Vec<i64>]) -> Result<Vec<(usize, BigUint)>> {
        loop {
            let is_square = self.support.len() == self.tight.len() + 1;
            let total = self.tight.iter().map(|_| 0).chain([1]);
            let chances = is_square.then(|| {
                self.solve(
                    |row, die| self.entry(payoffs, row, self.support[die]),
                    total,
                )
            });
            let Some(Solved {
                mut numerators,
                denominator,
            }) = chances.transpose()?.flatten()
            else {
                (self.support, self.tight) = (vec![0], Vec::new());
                continue;
            };
            let chances = numerators.swap_remove(0);
            budget::spend(cost!(
                payoffs.len(),
                chances.len(),
                4,
                prices::natural_steps(width_of(&denominator) + 2)
            ))?;
            let is_negative = |variable: &Unknown| {
                let terms = self.support.iter().zip(&chances);
                terms
                    .map(|(&die, chance)| chance * variable.coefficient(payoffs, die))
                    .sum::<BigInt>()
                    .is_negative()
            };
            let basic = self.support.iter().map(|&die| Unknown::Chance(die));
            match basic
                .chain((0..payoffs.len()).map(Unknown::Loss))
                .find(is_negative)
            {
                Some(leaving) => self.pivot(payoffs, leaving)?,
                None => {
                    let mixture = self
                        .support
                        .iter()
                        .zip(chances)
                        .filter(|die| die.1.is_positive());
                    return Ok(mixture
                        .map(|(&die, chance)| (die, chance.into_parts().1))
                        .collect());
                }
            }
        }
    }

    /// The equations are the loss of each tight die, then the total of the chances.
    fn entry(&self, payoffs: &[Vec<i64>], row: usize, die: usize) -> i64 {
        self.tight.get(row).map_or(1, |&tight| -payoffs[tight][die])
    }

    fn solve(
        &self,
        entry: impl Fn(usize, usize) -> i64,
        side: impl Iterator<Item = i64>,
    ) -> Result<Option<Solved>> {
        let places = 0..self.support.len();
        budget::spend(cost!(places.len(), places.len(), prices::ALLOCATION))?;
        let row = |row| {
            Vec::from_iter(
                places
                    .clone()
                    .map(|column| (column, entry(row, column).into())),
            )
        };
        markov::solve(
            &Vec::from_iter(places.clone().map(row)),
            &[side.map(BigInt::from).collect()],
        )
    }

    fn pivot(&mut self, payoffs: &[Vec<i64>], leaving: Unknown) -> Result<()> {
        // The leaving variable as a combination of the equations.
        let side = self
            .support
            .iter()
            .map(|&die| leaving.coefficient(payoffs, die));
        let solved = self.solve(|die, row| self.entry(payoffs, row, self.support[die]), side)?;
        let Solved {
            numerators,
            denominator,
        } = solved.expect("the transpose of a basis is not singular");
        let (factors, denominator) = (&numerators[0], BigInt::from(denominator));
        let raises = |&die: &usize| {
            let terms = factors
                .iter()
                .enumerate()
                .map(|(row, factor)| factor * self.entry(payoffs, row, die));
            &denominator * leaving.coefficient(payoffs, die) > terms.sum()
        };
        if let Some(die) = (0..payoffs.len()).find(raises) {
            self.support.push(die);
        } else {
            let row = factors[..self.tight.len()]
                .iter()
                .position(Signed::is_positive);
            self.tight
                .remove(row.expect("every symmetric game has an equilibrium"));
        }
        match leaving {
            Unknown::Chance(die) => self.support.retain(|&other| other != die),
            Unknown::Loss(die) => self.tight.push(die),
        }
        self.support.sort_unstable();
        self.tight.sort_unstable();
        Ok(())
    }
}
