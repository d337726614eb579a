//! The sum of the k highest of n fair dice, in closed form.
//!
//! Number the s faces from 0, and let d = n - k dice be dropped. Say the last kept die shows t,
//! with m = s - 1 - t faces above it, and j < k dice show those. The other n - j dice show at most
//! t, and at most d of them show less, in
//!
//! ```text
//! G(t, n - j) = Σ C(n - j, b)·t^b,   over b ≤ d
//! ```
//!
//! ways. By Pascal's rule G(t, N + 1) = (t + 1)·G(t, N) - C(N, d)·t^(d+1), from G(t, d) = (t + 1)^d.
//! Each of the j dice adds x + ... + x^m above t, so the sums are the coefficients of
//!
//! ```text
//! Σ (1 - x)^-j · C(n, j) · Σ G(t, n - j) · x^(k·t + j) · (1 - x^m)^j,   over j and then t
//! ```
//!
//! The inner sum has few terms. Horner's rule then divides by 1 - x, which is a running sum, once
//! for each j. Coefficients on the way may be negative or long, but the last ones fit their rows,
//! so all arithmetic on rows wraps round.

use num_bigint::BigUint;

use crate::kernel::{Natural, Weights, binomials, with_natural};
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{checked_power, power_bits, width_for};
use crate::pool::grid::Grid;
use crate::{Distribution, Result};

/// The sum of the largest or the smallest values of dice that show each point of `grid` alike.
pub(super) fn sum(grid: &Grid, dice: u64, kept: u64, keeps_largest: bool) -> Result<Distribution> {
    let sides = grid.span + 1;
    let bits = power_bits(&sides.into(), dice);
    let (width, len) = (width_for(bits), cost!(kept, grid.span).saturating_add(1));
    // Beside the sums are four numbers for each face, and later their mirror image or outcomes.
    let beside = cost!(sides, prices::natural_bytes(width), 4).max(cost!(len, width, 8));
    budget::check_memory(total_cost([cost!(len, width, 8), beside]))?;
    grid.outcome(kept, 0)?;
    grid.outcome(kept, len - 1)?;
    budget::spend(steps(sides, dice, kept, width))?;
    let total = checked_power(&sides.into(), dice)?;

    let mut weights = Weights::zeros_within(len, width)?;
    with_natural!(bits, N => add_up::<N>(&mut weights, sides as usize, dice, kept as usize));
    if !keeps_largest {
        weights = weights.select((0..weights.len()).rev());
    }
    let mut outcomes = List::with_capacity(len)?;
    for index in 0..len {
        outcomes.push(grid.outcome(kept, index)?)?;
    }
    // Only one roll gives the least sum of the largest values, so the weights have gcd 1.
    Ok(Distribution::from_coprime(
        outcomes.into_vec(),
        weights,
        total,
    ))
}

pub(super) fn steps(sides: u64, dice: u64, kept: u64, width: usize) -> u64 {
    let width = width as u64;
    let per_number = if width > 2 { 60 } else { 8 };
    // C(n, j) is at most 2^n and n^k, and G(t, n - j) is at most s^n and (n·s)^d.
    let choices = width_for(dice.min(power_bits(&dice.into(), kept))) as u64;
    let rest = width_for(power_bits(&(BigUint::from(dice) * sides), dice - kept)) as u64;
    let factor = width.min(rest.saturating_add(choices));
    let per_term = cost!(factor, width_for(kept / 2)).saturating_add(width / 2 + 12);
    let per_power = cost!(per_number, dice.ilog2() + 1)
        .saturating_add(prices::long_product(width as usize / 2));
    let per_factor = cost!(width, 2 * choices + 4).saturating_add(4 * per_number);
    let powers = cost!(sides, per_power);
    let factors = cost!(sides, kept, per_factor);
    let terms = cost!(sides - 1, kept, kept + 1, per_term) / 2;
    let running_sums = cost!(kept, kept, sides - 1, width + 3);
    let binomials = cost!(kept, kept, width_for(kept) + 12, 3);
    // The total has only small prime factors, which take less to find than a gcd.
    let factoring = prices::gcd(width as usize) / 2;
    total_cost([powers, factors, terms, running_sums, binomials, factoring])
}

/// Fills `sums`, which starts as zeros. `N` holds the number of rolls.
fn add_up<N: Natural>(sums: &mut Weights, sides: usize, dice: u64, kept: usize) {
    let dropped = dice - kept as u64;
    let face = |t: usize| N::from(t as u64);
    // G(t, N) and t^(d+1), for each t.
    let mut rest: Vec<N> = (1..=sides)
        .map(|t| num_traits::pow(face(t), dropped as usize))
        .collect();
    let mut below = vec![N::zero()];
    below.extend((1..sides).map(|t| rest[t - 1].times(&face(t))));

    let choices: Vec<_> = binomials(dice).take(kept).collect();
    // C(N, d), where N + 1 = n - j.
    let mut too_many_below = BigUint::from(1u8);
    for (above, choices) in choices.iter().enumerate().rev() {
        let (choices, excess) = (N::from_big(choices), N::from_big(&too_many_below));
        let binomials = Weights::from_naturals(&binomials(above as u64).collect::<Vec<_>>());
        for t in 0..sides {
            rest[t] = rest[t].times(&face(t + 1));
            rest[t] -= &excess.times(&below[t]);
        }
        // No die is above the top face.
        let faces = rest.iter().take(sides - usize::from(above > 0));
        let factors: Vec<_> = faces.map(|ways| ways.times(&choices)).collect();
        let factors = Weights::from_naturals(&factors);
        for (t, factor) in factors.iter().enumerate() {
            let faces_above = sides - 1 - t;
            let rows = (kept * t + above..sums.len()).step_by(faces_above.max(1));
            for (term, (row, binomial)) in rows.zip(binomials.iter()).enumerate() {
                match term % 2 {
                    0 => sums.wrapping_add_product::<false>(row, factor, binomial),
                    _ => sums.wrapping_add_product::<true>(row, factor, binomial),
                }
            }
        }
        if above > 0 {
            sums.divide_by_one_minus_x(1);
            let others = dice - above as u64;
            too_many_below = too_many_below * others / (others - dropped);
        }
    }
}
