//! The sum of the k highest or lowest of like dice whose weights are equal over long runs of values,
//! as after a reroll or a compounding explosion. It takes k passes for each run, not for each face.
//!
//! Number the values from the end that is dropped. Let L(t) be the weight of those below t, and T(t)
//! count the rolls of one die from t up. The k-th die is at t exactly when fewer than k dice lie
//! above t, but not fewer than k lie at or above it, so the sums are
//!
//! ```text
//! Σ C(n, j) · x^((k-j)·t) · (L(t+1)^(n-j)·T(t+1)^j - L(t)^(n-j)·T(t)^j),   over t and j < k
//! ```
//!
//! Within a run of weight w, (1 - x)·T(t) = w·x^t + F, where F does not depend on t. So the run's
//! sums, times (1 - x)^(k-1), are Σ F^(k-i) · Σ x^(i·t)·Δ(t, i) over i from 1 to k, which Horner's
//! rule adds up. With d = n - k, Pascal's rule gives each Δ, of only i terms, from the one before:
//!
//! ```text
//! Δ(t, i+1) = (k-i)/(d+i+1) · (L(t+1) - L(t)·x)·Δ(t, i)
//!           + C(n, k-i-1)·C(d+i, i)·w^i · (L(t+1)^(d+1)·x^i - L(t)^(d+1))
//! ```

use num_bigint::BigUint;

use super::faces::Faces;
use crate::distribution::SignedSum;
use crate::kernel::{SignedPolynomial, UNIT, checked_binomial};
use crate::limits::{Held, List, budget, cost, prices, total_cost};
use crate::num::{Weight, checked_power, power_bits, width_for, width_of};
use crate::{Distribution, Result};

/// Setting up one combination of short polynomials.
const SETUP: u64 = 700;

/// With fewer runs, a pattern in them would save little.
const FEW_RUNS: usize = 8;

/// The exponents from `start` up to `end`, which have the same weight.
#[derive(Clone, Copy)]
struct Run {
    start: i64,
    end: i64,
    weight: i64,
}

pub(super) struct Piecewise<'a> {
    faces: Faces<'a>,
    runs: List<Run>,
    /// The terms of an average F, as a quotient.
    terms: usize,
    /// The weight of one die.
    total: u64,
}

impl<'a> Piecewise<'a> {
    /// `None` if dice are dropped at both ends, or the weights are long.
    pub(super) fn new(faces: &Faces<'a>) -> Result<Option<Self>> {
        let words = faces.terms.iter().map(|it| it.1.to_word());
        let total = total_cost(words.map(|word| word.unwrap_or(u64::MAX)));
        let fits = cost!(total, faces.count(), 8) < SignedPolynomial::FACTOR_LIMIT;
        let faces = match faces.dropped {
            [_, 0] if fits => faces.copied()?,
            [0, _] if fits => faces.mirrored()?,
            _ => return Ok(None),
        };
        let runs = faces.terms.chunk_by(|a, b| (a.0 + 1, a.1) == *b);
        let runs = List::collect(runs.map(|run| Run {
            start: run[0].0,
            end: run[0].0 + run.len() as i64,
            weight: run[0].1.to_word().unwrap_or(0) as i64,
        }))?;
        // F has up to two terms for each later run, and few if those repeat a pattern.
        let mut terms = runs.len() + 1;
        if (FEW_RUNS..=faces.terms.len().div_ceil(2)).contains(&runs.len()) {
            let [numerator, denominator] =
                SignedPolynomial::as_quotient(&jumps(runs[0], &runs[1..]))?;
            terms = terms.min(numerator.len() + denominator.len());
        }
        Ok(Some(Piecewise {
            faces,
            runs,
            terms,
            total,
        }))
    }

    pub(super) fn steps(&self) -> u64 {
        let (faces, kept) = (&self.faces, self.faces.kept);
        let width = width_for(power_bits(&self.total.into(), faces.count()));
        let passes = cost!(kept, kept + 1) / 2;
        let reaches = self
            .runs
            .iter()
            .map(|run| (faces.span() - run.start) as u64);
        let horner = cost!(
            total_cost(reaches),
            passes,
            prices::combination(self.terms, width * 2 / 3)
        );
        let per_face = total_cost([
            cost!(passes, prices::combination(2, width), 2),
            cost!(kept, SETUP + 8 * prices::ALLOCATION + cost!(width, 20)),
            prices::long_product(width),
        ]);
        total_cost([
            horner,
            cost!(faces.terms.len(), per_face),
            cost!(
                self.runs.len(),
                kept,
                2 * SETUP + cost!(self.runs.len(), 10)
            ),
            cost!(kept, faces.highest(), prices::sum(width)),
        ])
    }

    pub(super) fn sum(&self) -> Result<Distribution> {
        let total = checked_power(&self.total.into(), self.faces.count())?;
        let mut sums = SignedSum::dense([0, self.faces.highest()], &total)?;
        let mut below = 0;
        for (index, run) in self.runs.iter().enumerate() {
            let rolls = self.last_kept_in(*run, &self.runs[index + 1..], below)?;
            sums.add_signed(&rolls, false, |_| Weight::ONE)?;
            below += run.weight * (run.end - run.start);
        }
        sums.divide_by_one_minus_x(1, self.faces.kept - 1)?;
        self.faces.finish(sums.finish()?)
    }

    /// The rolls whose last kept die is in `run`, times (1 - x)^(k-1).
    fn last_kept_in(&self, run: Run, later: &[Run], below: i64) -> Result<SignedPolynomial> {
        let (kept, dropped) = (self.faces.kept as i64, self.faces.dropped[0]);
        let [numerator, denominator] = SignedPolynomial::as_quotient(&jumps(run, later))?;
        let below = |face: usize| below + run.weight * face as i64;
        let len = (run.end - run.start) as usize;
        let width = width_for(power_bits(&self.total.into(), self.faces.count()));
        let _held = Held::new(cost!(
            len + 1,
            prices::big_bytes(width) + 4 * size_of::<SignedPolynomial>() as u64
        ))?;
        // C(n, k-i-1)·C(d+i, i)·w^i · L^(d+1), on each side of each face.
        let ways = checked_binomial(self.faces.count(), self.faces.kept - 1)?;
        let power =
            |face| Ok(checked_power(&BigUint::from(below(face) as u64), dropped + 1)? * &ways);
        let mut ends = (0..=len).map(power).collect::<Result<Vec<_>>>()?;

        let mut sum = SignedPolynomial::constant(&BigUint::ZERO)?;
        let mut differences = vec![sum.clone(); len];
        for i in 0..kept {
            let (more, others) = (kept - i, dropped as i64 + i + 1);
            let constants = ends.iter().map(SignedPolynomial::constant);
            let constants = constants.collect::<Result<Vec<_>>>()?;
            for (face, difference) in differences.iter_mut().enumerate() {
                let pascal = [(0, more * below(face + 1)), (1, -more * below(face))];
                let parts: [(_, &[_]); 3] = [
                    (&*difference, if i == 0 { &[] } else { &pascal }),
                    (&constants[face + 1], &[(i, others)]),
                    (&constants[face], &[(0, -others)]),
                ];
                *difference = SignedPolynomial::combination(&parts, &[(0, others)])?;
            }
            let shifts: Vec<_> = (run.start..run.end).map(|t| [((i + 1) * t, 1)]).collect();
            let parts: Vec<_> = differences
                .iter()
                .zip(shifts.iter().map(|it| &it[..]))
                .collect();
            let new = SignedPolynomial::combination(&parts, UNIT)?;
            sum = match i {
                0 => new,
                _ => SignedPolynomial::combination(
                    &[(&sum, &numerator), (&new, &denominator)],
                    &denominator,
                )?,
            };
            for end in &mut ends {
                budget::spend(cost!(width_of(end), 12) + 2 * prices::ALLOCATION)?;
                *end *= ((more - 1) * run.weight) as u64;
                *end *= others as u64;
                *end /= (i + 1) as u128 * (others + 1) as u128;
            }
        }
        Ok(sum)
    }
}

/// F: how the weight changes at each exponent from the end of `run` on.
fn jumps(run: Run, later: &[Run]) -> Vec<(i64, i64)> {
    let mut jumps = vec![(run.end, -run.weight)];
    for run in later {
        match jumps.last_mut() {
            Some(last) if last.0 == run.start => last.1 += run.weight,
            _ => jumps.push((run.start, run.weight)),
        }
        jumps.push((run.end, -run.weight));
    }
    jumps
}
