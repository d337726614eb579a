//! What one end of a pool adds to its rolls, for a cut within one period of a compounding die.

use std::collections::VecDeque;

use num_bigint::BigUint;
use num_traits::One;

use super::die::{Boundary, CompoundingDie};
use crate::Result;
use crate::kernel::{SignedPolynomial, UNIT};
use crate::num::gcd_of_words;

/// A boundary's index, the sign of its side of a face, and the exponent of that face.
type Side = (usize, i64, i64);

/// The boundaries where a cut may fall.
pub(super) struct Cuts {
    /// Their windows and weights are divided by `common`.
    boundaries: Vec<Boundary>,
    common: i64,
    /// A boundary between neighbouring exponents is one term here, and not two of the `others`.
    joints: Vec<Side>,
    others: Vec<Side>,
}

/// Ψ(d, m) / `common`^m, for one d and each m.
pub(super) struct CutTable {
    pub(super) common: BigUint,
    pub(super) rolls: Vec<SignedPolynomial>,
}

impl Cuts {
    /// At any face of a period.
    pub(super) fn in_a_period(die: &CompoundingDie) -> Cuts {
        let faces = &die.faces;
        let is_joint =
            |at: usize| (1..faces.len()).contains(&at) && faces[at].0 == faces[at - 1].0 + 1;
        let (mut joints, mut others) = (Vec::new(), Vec::new());
        for (index, &(face, _)) in faces.iter().enumerate() {
            if is_joint(index) {
                &mut joints
            } else {
                &mut others
            }
            .push((index, 1, face));
            others.extend((!is_joint(index + 1)).then_some((index + 1, -1, face)));
        }
        let boundaries = (0..=faces.len()).map(|below| die.boundary(below));
        Cuts::new(boundaries.collect(), joints, others)
    }

    pub(super) fn at_the_cap(die: &CompoundingDie) -> Cuts {
        let sides = vec![(0, 1, die.cap), (1, -1, die.cap)];
        Cuts::new(vec![die.boundary(0), die.end()], Vec::new(), sides)
    }

    /// Below every face, where none of the lowest dice is dropped.
    pub(super) fn at_the_start(die: &CompoundingDie) -> Cuts {
        Cuts::new(vec![die.boundary(0)], Vec::new(), vec![(0, 1, 0)])
    }

    /// Above every face, where none of the highest dice is dropped.
    pub(super) fn at_the_end(die: &CompoundingDie) -> Cuts {
        Cuts::new(vec![die.end()], Vec::new(), vec![(0, -1, 0)])
    }

    fn new(mut boundaries: Vec<Boundary>, joints: Vec<Side>, others: Vec<Side>) -> Cuts {
        let numbers = boundaries.iter_mut().flat_map(|it| {
            let weights = it.window.iter_mut().map(|term| &mut term.1);
            weights.chain([&mut it.above])
        });
        let numbers: Vec<_> = numbers.collect();
        let common = gcd_of_words(numbers.iter().map(|it| it.unsigned_abs())) as i64;
        numbers.into_iter().for_each(|it| *it /= common);
        Cuts {
            boundaries,
            common,
            joints,
            others,
        }
    }

    /// A table for each of `drops`, up to `count` dice.
    pub(super) fn tables(
        &self,
        die: &CompoundingDie,
        drops: &[u64],
        count: u64,
    ) -> Result<Vec<CutTable>> {
        let one = SignedPolynomial::constant(&BigUint::one())?;
        // The latest powers of each window, the highest first.
        let mut powers = VecDeque::from([vec![one; self.boundaries.len()]]);
        let mut tables = vec![Vec::new(); drops.len()];
        for dice in 0..=count {
            if dice > 0 {
                let next = powers[0].iter().zip(&self.boundaries);
                let next = next
                    .map(|(power, it)| SignedPolynomial::combination(&[(power, &it.window)], UNIT));
                powers.push_front(next.collect::<Result<_>>()?);
                powers.truncate(drops.iter().fold(1, |most, &it| most.max(it as usize)));
            }
            for (table, &dropped) in tables.iter_mut().zip(drops) {
                table.push(self.sum(die, &powers, dropped as i64, dice as i64)?);
            }
        }
        let common = || BigUint::from(self.common as u64);
        Ok(tables
            .into_iter()
            .map(|rolls| CutTable {
                common: common(),
                rolls,
            })
            .collect())
    }

    /// Ψ(`dropped`, `dice`), by Horner's rule in the divisor.
    fn sum(
        &self,
        die: &CompoundingDie,
        powers: &VecDeque<Vec<SignedPolynomial>>,
        dropped: i64,
        dice: i64,
    ) -> Result<SignedPolynomial> {
        let (mut sum, divisor) = (None, die.divisor());
        for beyond in (0..dropped.clamp(1, dice + 1)).rev() {
            let ways = num_integer::binomial(dice, beyond);
            let missing = dropped - beyond;
            let add_up = |sides: &[Side], more: &[(&SignedPolynomial, &[(i64, i64)])]| {
                let factor = |&(index, sign, face): &Side| {
                    let weight = (-self.boundaries[index].above).pow(beyond as u32);
                    [(-missing * face, sign * ways * weight)]
                };
                let factors: Vec<_> = sides.iter().map(factor).collect();
                let rolls = sides.iter().map(|it| &powers[beyond as usize][it.0]);
                let parts = rolls.zip(factors.iter().map(|it| &it[..]));
                SignedPolynomial::combination(&Vec::from_iter(parts.chain(more.to_vec())), UNIT)
            };
            let joints = (!self.joints.is_empty())
                .then(|| add_up(&self.joints, &[]))
                .transpose()?;
            let both_sides = [(0, 1), (missing, -1)];
            let mut more = Vec::from_iter(joints.iter().map(|it| (it, &both_sides[..])));
            more.extend(sum.iter().map(|sum| (sum, &divisor[..])));
            sum = Some(add_up(&self.others, &more)?);
        }
        Ok(sum.expect("there is a term with no dice beyond the cut"))
    }
}
