//! Vectors of integer weights, read as the coefficients of polynomials.
//!
//! Adding two rolls multiplies their polynomials. Nothing here knows about outcomes. Every
//! function that can be costly charges a budget before it allocates or works.

mod batches;
mod convolve;
mod counting;
mod expectimax;
mod multisets;
mod natural;
mod pages;
mod power;
mod quotient;
mod recurrence;
mod signed;
mod sparse;
mod sparse_power;
mod sweep;
#[cfg(test)]
mod testing;
mod uniform;
mod weight_list;
mod weights;
mod wrapping;

pub(crate) use batches::{Batches, worker_count};
pub(crate) use convolve::{convolution_steps, convolve};
pub(crate) use counting::{binomials, checked_binomial, multiset_count};
pub(crate) use expectimax::{BestPlay, Endings, Estimates, Expectimax, LANES, Leaves, ones};
pub(crate) use multisets::Multisets;
pub(crate) use natural::{Natural, with_natural};
pub(crate) use power::{power, power_steps};
pub(crate) use quotient::Quotient;
pub(crate) use signed::{SignedPolynomial, UNIT};
pub(crate) use sparse::SparseMatrix;
pub(crate) use sparse_power::SparseProduct;
pub(crate) use sweep::{Group, Region};
pub(crate) use uniform::{UniformDice, uniform_sum};
pub(crate) use weight_list::WeightList;
pub(crate) use weights::{Shape, Weights};
