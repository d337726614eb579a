//! Rolling a distribution with a random number generator.

use rand::Rng;

use super::Distribution;
use crate::kernel::Weights;
use crate::limits::budget;
use crate::num::{Accumulator, width_of};

impl<T: Ord + Clone> Distribution<T> {
    /// Prepares to roll with a random number generator. Takes O(n). See [`Sampler`] for an example.
    pub fn sampler(&self) -> Sampler<T> {
        budget::charge(self.pass_steps());
        let width = width_of(self.total());
        let (mut through, mut bounds) = (
            Accumulator::zero(width),
            Weights::zeros(self.outcomes.len(), width),
        );
        for (index, weight) in self.table().iter().enumerate() {
            through.add(weight);
            bounds.add(index, through.weight());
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
        let ticket = Accumulator::below(self.bounds.at(high), || rng.next_u64());
        while low < high {
            let middle = low.midpoint(high);
            if ticket.weight() < self.bounds.at(middle) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        self.outcomes[low].clone()
    }
}
