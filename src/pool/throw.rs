//! Dice as a trellis takes them: in parts whose dice are alike and independent.
//!
//! Exploding dice are neither. But given how many of them stand and how many explode, those of
//! each sort are.

use num_bigint::BigUint;
use num_traits::One;

use super::{Batch, Source};
use crate::distribution::ExplodingDie;
use crate::kernel::{Weights, checked_binomial};
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{Weight, checked_power, power_bits, width_for, width_of};
use crate::{Distribution, Result};

pub(super) struct Part<'a, T> {
    /// Ascending and distinct, each with its weight or its copies.
    pub(super) faces: List<(&'a T, Weight<'a>)>,
    pub(super) is_cards: bool,
    /// The number of its dice, or the largest if that varies.
    pub(super) most: u64,
}

pub(super) struct Throw<'a, T> {
    pub(super) parts: Vec<Part<'a, T>>,
    /// The numbers of dice that the first parts may have, with weights.
    pub(super) sizes: List<(Vec<u64>, BigUint)>,
    /// A bound on the weight of all rolls, which is exact if the numbers do not vary.
    pub(super) total: BigUint,
    held: Held,
}

impl<'a, T: Ord + Clone> Throw<'a, T> {
    /// Only the first batch may explode.
    pub(super) fn of(batches: &'a [Batch<T>]) -> Result<Self> {
        let rolled = batches.iter().filter(|batch| batch.count > 0);
        let bits = rolled.clone().map(|batch| match &batch.source {
            Source::Die(die) => power_bits(die.total(), batch.count) - 1,
            Source::Deck(_) => 0,
            Source::Exploding(die) => {
                power_bits(die.extra.total(), cost!(batch.count, die.extra_rolls()))
            }
        });
        Distribution::<()>::check_size(1, width_for(total_cost(bits)))?;
        let mut throw = Throw::new();
        for Batch { source, count } in rolled {
            let ways = match source {
                Source::Die(die) => {
                    throw.add_part(die.support().iter().zip(die.table().iter()), false, *count)?;
                    checked_power(die.total(), *count)?
                }
                Source::Deck(deck) => {
                    throw.add_part(deck.cards.iter().zip(deck.copies.iter()), true, *count)?;
                    checked_binomial(deck.len(), *count)?
                }
                Source::Exploding(die) => throw.add_exploding(die, *count)?,
            };
            budget::spend(cost!(width_of(&throw.total) + 12, width_of(&ways) + 12))?;
            throw.total *= ways;
        }
        budget::check_steps(prices::gcd(width_of(&throw.total)))?;
        if throw.sizes.is_empty() {
            throw.add_size(Vec::new(), BigUint::one())?;
        }
        Ok(throw)
    }

    /// Any number of rolls of `die` up to `most`, each number with the same weight.
    pub(super) fn up_to(die: &'a Distribution<T>, most: u64) -> Result<Self> {
        Distribution::<[u64; 8]>::check_size(most, width_for(power_bits(die.total(), most)))?;
        let mut throw = Throw::new();
        throw.add_part(die.support().iter().zip(die.table().iter()), false, most)?;
        for dice in 0..=most {
            throw.add_size(vec![dice], checked_power(die.total(), most - dice)?)?;
        }
        throw.total = checked_power(die.total(), most)? * (most + 1);
        Ok(throw)
    }

    fn new() -> Self {
        Throw {
            parts: Vec::new(),
            sizes: List::new(),
            total: BigUint::one(),
            held: Held::default(),
        }
    }

    fn add_part(
        &mut self,
        faces: impl Iterator<Item = (&'a T, Weight<'a>)>,
        is_cards: bool,
        most: u64,
    ) -> Result<()> {
        let faces = List::collect(faces)?;
        self.parts.push(Part {
            faces,
            is_cards,
            most,
        });
        Ok(())
    }

    fn add_size(&mut self, sizes: Vec<u64>, weight: BigUint) -> Result<()> {
        let width = width_of(&weight);
        budget::spend(prices::product(width, width) + 4 * prices::ALLOCATION)?;
        self.held.grow(prices::big_bytes(width + sizes.len()))?;
        self.sizes.push((sizes, weight))
    }

    /// Adds parts for the faces of a roll that stand and that explode. Says which have any faces.
    fn add_halves(
        &mut self,
        roll: &'a Distribution<(T, bool)>,
        most: [u64; 2],
    ) -> Result<[bool; 2]> {
        let mut can = [false; 2];
        for half in 0..2 {
            let faces = roll.support().iter().zip(roll.table().iter());
            let faces = faces.filter(|(face, _)| usize::from(face.1) == half);
            can[half] = faces.clone().next().is_some();
            self.add_part(
                faces.map(|(face, weight)| (&face.0, weight)),
                false,
                most[half],
            )?;
        }
        Ok(can)
    }

    /// Adds `count` dice, each the start of a chain. Returns the weight of all their rolls.
    ///
    /// A chain of at most `length` like rolls either explodes every time, or stands after fewer
    /// explosions than that. A first roll unlike the others only says whether there is a chain.
    fn add_exploding(&mut self, die: &'a ExplodingDie<T>, count: u64) -> Result<BigUint> {
        let is_alike = die.first == die.extra;
        let length = die.extra_rolls() + u64::from(is_alike);
        let rolls = count * length;
        let [stands, explodes] = self.add_halves(&die.extra, [count.min(rolls), rolls])?;
        let (mut chains, mut total) = (count..=count, checked_power(die.extra.total(), rolls)?);
        if !is_alike {
            chains = possible(count, self.add_halves(&die.first, [count; 2])?);
            total *= checked_power(die.first.total(), count)?;
        }
        if stands && explodes {
            let fewest_sizes = cost!(count, rolls - count.min(rolls)) / 2;
            Distribution::<[u64; 8]>::check_size(fewest_sizes, width_of(&total))?;
        }
        for chains in chains {
            let can_be_cut = (explodes || length == 0) && !die.is_uncut;
            let standing = possible(chains, [can_be_cut, stands && length > 0]);
            // Coefficient j is the ways for the chains that stand to explode j times in all.
            let (mut spreads, mut spread_chains) = (Weights::from_words(vec![1]), 0);
            for stood in standing {
                while explodes && spread_chains < stood {
                    (spreads, spread_chains) =
                        (longer(&spreads, length as usize)?, spread_chains + 1);
                }
                let ways = checked_binomial(count, chains)? * checked_binomial(chains, stood)?;
                for (spread, weight) in (0..).zip(spreads.iter()) {
                    let exploded = spread + (chains - stood) * length;
                    let unrolled = checked_power(die.extra.total(), rolls - stood - exploded)?;
                    let mut sizes = vec![stood, exploded, count - chains, chains];
                    sizes.truncate(self.parts.len());
                    self.add_size(sizes, &ways * weight.to_big() * unrolled)?;
                }
            }
        }
        Ok(total)
    }
}

impl<T> Throw<'_, T> {
    /// How many of the first parts have a number of dice that may vary.
    pub(super) fn varying_parts(&self) -> usize {
        self.sizes[0].0.len()
    }
}

/// How many of `count` trials can succeed, given whether one can fail and can succeed.
fn possible(count: u64, [can_fail, can_succeed]: [bool; 2]) -> std::ops::RangeInclusive<u64> {
    (if can_fail { 0 } else { count })..=(if can_succeed { count } else { 0 })
}

/// The polynomial times 1 + x + ... + x^(terms - 1).
fn longer(polynomial: &Weights, terms: usize) -> Result<Weights> {
    let len = polynomial.len() + terms - 1;
    budget::spend(cost!(
        len,
        polynomial.width() as u64 + 2 * prices::ALLOCATION
    ))?;
    let width = width_for(polynomial.shape().bits + u64::from(terms.ilog2()) + 1);
    let (mut product, mut window) = (Weights::zeros_within(len as u64, width)?, BigUint::ZERO);
    for index in 0..len {
        if index < polynomial.len() {
            window += polynomial.get(index);
        }
        if index >= terms {
            window -= polynomial.get(index - terms);
        }
        product.set(index, &window);
    }
    Ok(product)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hand, Pool};

    /// The faces of one die and its extra rolls, and whether the depth stops it.
    fn listed(
        roll: &Distribution<(i64, bool)>,
        extra: &Distribution<(i64, bool)>,
        depth: u32,
    ) -> Distribution<(Vec<i64>, bool)> {
        let chain = |&(face, explodes): &(i64, bool)| {
            if !explodes || depth == 0 {
                return Ok(Distribution::constant((vec![face], explodes)));
            }
            let rest = listed(extra, extra, depth - 1);
            Ok(rest.map(|(faces, is_cut)| ([&faces[..], &[face]].concat(), *is_cut)))
        };
        roll.and_then(chain).unwrap()
    }

    #[test]
    fn first_and_extra_rolls_may_differ_and_cut_rolls_may_be_left_out() {
        let rolls = [
            vec![((1, false), 2), ((2, false), 1), ((3, true), 1)],
            vec![
                ((0, false), 1),
                ((1, true), 3),
                ((1, false), 1),
                ((2, true), 1),
            ],
            vec![((2, false), 1), ((5, false), 2)],
            vec![((3, true), 1), ((4, true), 2)],
        ];
        let rolls = rolls.map(|pairs| Distribution::from_weights(pairs).unwrap());
        for code in 0..4 * 4 * 3 * 2 {
            let (first, extra) = (rolls[code % 4].clone(), rolls[code / 4 % 4].clone());
            let (depth, is_uncut) = (code as u32 / 16 % 3, code >= 48);
            let one = listed(&first, &extra, depth);
            let kept = one
                .weights()
                .filter(|((_, is_cut), _)| !(is_uncut && *is_cut));
            let Ok(one) =
                Distribution::from_weights(kept.map(|(roll, weight)| (roll.0.clone(), weight)))
            else {
                continue;
            };
            let expected = one.zip_with(&one, |a, b| Hand::from([&a[..], b].concat()));
            let pool = Pool::of_exploding(
                ExplodingDie {
                    first,
                    extra,
                    depth,
                    is_uncut,
                },
                2,
            );
            assert_eq!(pool.hands().unwrap(), expected.unwrap(), "{pool:?}");
        }
    }
}
