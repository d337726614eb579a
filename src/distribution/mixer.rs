//! Mixing distributions that have different totals.

use num_bigint::BigUint;
use num_traits::One;

use super::{Distribution, Tally};
use crate::Result;
use crate::limits::{Held, budget, cost, prices};
use crate::num::{Accumulator, lcm, width_of};

/// Parts wait until they take at least this much memory.
const SMALLEST_BATCH_BYTES: u64 = 1 << 20;

/// A weighted mixture being built, one part at a time.
///
/// Parts are added on the least common multiple of their totals. Each time that grows the tally
/// must be rescaled, so parts wait in batches about as large as the tally.
pub(crate) struct Mixer<T> {
    tally: Tally<T>,
    /// The common total of the parts in the tally.
    scale: BigUint,
    /// The weights of all parts so far.
    weight_sum: BigUint,
    waiting: Vec<(BigUint, Distribution<T>)>,
    waiting_bytes: u64,
    held: Held,
}

impl<T: Ord> Mixer<T> {
    pub(crate) fn new() -> Self {
        Mixer {
            tally: Tally::new(&BigUint::one()),
            scale: BigUint::one(),
            weight_sum: BigUint::ZERO,
            waiting: Vec::new(),
            waiting_bytes: 0,
            held: Held::default(),
        }
    }

    /// Adds a part that is chosen with a chance proportional to `weight`.
    pub(crate) fn add(&mut self, weight: BigUint, part: Distribution<T>) -> Result<()> {
        budget::spend(prices::DISTRIBUTION)?;
        self.weight_sum += &weight;
        self.waiting_bytes += part.bytes() + weight.bits() / 8;
        self.held.grow(
            prices::big_bytes(width_of(&weight))
                + cost!(2, size_of::<(BigUint, Distribution<T>)>()),
        )?;
        self.waiting.push((weight, part));
        if self.waiting_bytes >= SMALLEST_BATCH_BYTES.max(self.tally.bytes() / 4) {
            self.flush()?;
        }
        Ok(())
    }

    /// The mixture. Some part must have a weight above zero.
    pub(crate) fn finish(mut self) -> Result<Distribution<T>> {
        self.flush()?;
        self.tally.finish()
    }

    fn flush(&mut self) -> Result<()> {
        let mut scale = self.scale.clone();
        for (_, part) in &self.waiting {
            budget::spend(cost!(width_of(&scale), width_of(part.total()) + 4, 3))?;
            scale = lcm(&scale, part.total());
        }
        let total = &scale * &self.weight_sum;
        self.tally.rescale(&(&scale / &self.scale), &total)?;
        for (weight, part) in self.waiting.drain(..) {
            budget::spend(cost!(width_of(&scale), width_of(&weight)))?;
            let factor = Accumulator::from(&(weight * (&scale / part.total())));
            for (outcome, weight) in part.outcomes.into_iter().zip(part.odds.weights.iter()) {
                self.tally.add_product(outcome, weight, factor.weight())?;
            }
        }
        (self.waiting_bytes, self.held) = Default::default();
        self.scale = scale;
        Ok(())
    }
}
