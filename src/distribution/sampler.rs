//! Rolling a distribution with a random number generator.

use rand::Rng;

use super::Distribution;
use crate::kernel::Weights;
use crate::num::{limbs, width_of};

impl<T: Ord + Clone> Distribution<T> {
    /// Prepares to roll with a random number generator. Takes O(n). See [`Sampler`] for an example.
    pub fn sampler(&self) -> Sampler<T> {
        let mut through = vec![0; width_of(self.total())];
        let mut bounds = Weights::zeros(self.outcomes.len(), through.len());
        for (index, weight) in self.table().rows().enumerate() {
            limbs::add(&mut through, weight);
            bounds.row_mut(index).copy_from_slice(&through);
        }
        Sampler {
            outcomes: self.outcomes.clone(),
            bounds,
        }
    }
}

/// Rolls a [`Distribution`] with exactly its odds, however large the weights.
///
/// It implements `rand`'s `Distribution` trait. A roll takes O(log n). The same stream of random
/// numbers gives the same rolls on every platform and in every release.
///
/// ```
/// use dice::d;
/// use rand::rngs::Xoshiro256PlusPlus;
/// use rand::{RngExt, SeedableRng};
///
/// let fireball = d(6).sum_of(8)?.sampler();
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// assert!((8..=48).contains(&rng.sample(&fireball)));
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler<T = i64> {
    outcomes: Vec<T>,
    /// The weight of each outcome and all before it.
    bounds: Weights,
}

impl<T: Clone> rand::distr::Distribution<T> for Sampler<T> {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T {
        let (mut low, mut high) = (0, self.outcomes.len() - 1);
        let ticket = below(self.bounds.row(high), rng);
        while low < high {
            let middle = low.midpoint(high);
            if limbs::compare(&ticket, self.bounds.row(middle)).is_lt() {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        self.outcomes[low].clone()
    }
}

/// A uniform number below `bound`: draws of as many bits are tried until one is, two on average
/// at worst.
fn below<R: Rng + ?Sized>(bound: &[u64], rng: &mut R) -> Vec<u64> {
    let top = bound.len() - 1;
    let mut ticket = vec![0; bound.len()];
    loop {
        ticket.fill_with(|| rng.next_u64());
        ticket[top] >>= bound[top].leading_zeros();
        if limbs::compare(&ticket, bound).is_lt() {
            return ticket;
        }
    }
}
