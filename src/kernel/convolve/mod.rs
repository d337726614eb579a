//! The product of two polynomials.
//!
//! A fair die is added in one pass ([`window`]), and small products multiply every pair of
//! weights ([`schoolbook`]). The rest are taken modulo several primes of 49 bits ([`modular`]), in
//! O(n log n) time for a result of n bits:
//!
//! 1. [`plan`] picks the number of primes, and cuts weights that are too wide for them;
//! 2. [`residues`] reduces both sides modulo each prime;
//! 3. [`transform`] multiplies them by a number-theoretic transform;
//! 4. [`crt`] puts the weights together again.
//!
//! The last three are written once over [`lanes`], which picks vector instructions at run time.
//! The choice of method and its steps never depend on the processor or the number of threads.
//!
//! The transform is our own, not that of the `tfhe-ntt` crate. With AVX2 ours measures faster, it
//! is not padded to a power of two, and it needs no stored plan for each length and prime. That
//! crate also needs a newer Rust than we do, and takes longer to build than all of this one.

mod crt;
mod lanes;
mod modular;
mod plan;
mod primes;
mod residues;
mod schoolbook;
#[cfg(test)]
mod tests;
mod threads;
mod transform;
mod window;

use super::{Shape, Weights};
use crate::Result;
use crate::limits::{Held, budget, cost};
use crate::num::width_for;
use lanes::with_fastest_lanes;
use plan::{Plan, SETUP_STEPS};

/// The predicted steps of [`convolve`], beside those of allocating the product. Adding a fair die
/// can take far fewer. It saturates on shapes too large to exist.
pub(crate) fn convolution_steps(a: Shape, b: Shape) -> u64 {
    let (long, short) = if a.len >= b.len { (a, b) } else { (b, a) };
    cheapest_plan(long, short, |_| true).map_or(schoolbook::steps(a, b), |plan| plan.steps)
}

/// The product of two polynomials that are not empty.
///
/// Where the fastest method needs more scratch memory than the budget has, a slower one is
/// taken and charged.
pub(crate) fn convolve(a: &Weights, b: &Weights) -> Result<Weights> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let (long_shape, short_shape) = (long.shape(), short.shape());
    let len = long.len() + short.len() - 1;
    let width = width_for(product_bits(long_shape, short_shape));
    // A product of palindromes is a palindrome, so its first half is enough.
    let is_palindrome = short.is_palindrome() && long.is_palindrome();
    let rows = if is_palindrome { len.div_ceil(2) } else { len } as u64;

    let sides = [(long, long_shape.bits), (short, short_shape.bits)];
    let method = match sides.map(|(side, bits)| window::is_fair(side, bits)) {
        [_, true] => Convolution::Window(long, short.len()),
        [true, _] => Convolution::Window(short, long.len()),
        _ => {
            let _product = Held::new(cost!(rows, width, 8))?;
            charge(long_shape, short_shape)?.map_or(Convolution::Schoolbook, Convolution::Modular)
        }
    };
    if let Convolution::Window(..) = method {
        budget::spend(window::steps(rows, width))?;
    }
    let mut product = Weights::zeros_within(rows, width)?;
    match method {
        Convolution::Window(weights, sides) => window::multiply(weights, sides, &mut product),
        Convolution::Schoolbook => schoolbook::multiply(sides[0], sides[1], &mut product),
        Convolution::Modular(plan) => {
            with_fastest_lanes!(lanes => modular::multiply(lanes, &plan, long, short, &mut product));
        }
    }
    Ok(if is_palindrome {
        product.mirrored(len)
    } else {
        product
    })
}

enum Convolution<'a> {
    /// One side, and the length of the other, which is all ones.
    Window(&'a Weights, usize),
    Schoolbook,
    Modular(Plan),
}

/// Picks the cheapest plan whose scratch memory fits, or schoolbook, and spends its steps.
fn charge(long: Shape, short: Shape) -> Result<Option<Plan>> {
    let schoolbook = (
        schoolbook::steps(long, short),
        schoolbook::bytes(long, short),
    );
    let needs = |plan: Option<Plan>| plan.map_or(schoolbook, |plan| (plan.steps, plan.bytes));
    let mut plan = cheapest_plan(long, short, |_| true);
    if let Err(too_much_memory) = budget::check_memory(needs(plan).1) {
        plan = cheapest_plan(long, short, |plan| budget::check_memory(plan.bytes).is_ok());
        let (steps, bytes) = needs(plan);
        if budget::check_steps(steps).is_err() || budget::check_memory(bytes).is_err() {
            return Err(too_much_memory);
        }
    }
    budget::spend(needs(plan).0)?;
    Ok(plan)
}

/// The cheapest of the allowed plans, unless schoolbook is cheaper.
fn cheapest_plan(long: Shape, short: Shape, is_allowed: impl Fn(&Plan) -> bool) -> Option<Plan> {
    let to_beat = schoolbook::steps(long, short);
    if to_beat <= SETUP_STEPS {
        return None;
    }
    Plan::candidates(long, short)
        .filter(|plan| plan.steps < to_beat && is_allowed(plan))
        .min_by_key(|plan| plan.steps)
}

/// An upper bound on the bits of a weight of the product.
fn product_bits(long: Shape, short: Shape) -> u64 {
    long.bits + short.bits + sum_bits(short.len)
}

/// The bits that a sum of `terms` numbers can have beyond those of the widest.
fn sum_bits(terms: u64) -> u64 {
    (u64::BITS - terms.saturating_sub(1).leading_zeros()).into()
}
