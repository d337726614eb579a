//! Pools whose dice bring more dice.

use super::{Pool, Source};
use crate::distribution::ExplodingDie;
use crate::limits::{budget, prices};
use crate::num::{checked_power, width_of};
use crate::{BigUint, Distribution, Fraction, Result};

impl<T: Ord + Clone> Pool<T> {
    /// `count` rolls of `die`, where each face that passes `when` brings one more die into the
    /// pool. Sets, keeps and counts see the extra dice as dice of their own.
    ///
    /// Each of the first dice brings at most `depth` others. The last of those stays, whatever it
    /// shows; [`cutoff_chance`](Self::cutoff_chance) says how often that matters. To add the extra
    /// rolls to their die instead, make a pool of [`Distribution::explode`].
    ///
    /// A [walk](Pool#cost) has about `count`²·`depth` / 2 more branches if one face explodes.
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let pool = Pool::exploding(d(10), 8, 9, |&face| face == 10);
    /// assert_eq!(pool.largest_set()?.at_least(&3).to_string(), "7250977/15625000");
    /// assert_eq!(pool.count()?.highest(), &80);
    /// assert!(pool.cutoff_chance()?.to_f64() < 1e-9);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn exploding(
        die: impl Into<Distribution<T>>,
        count: u32,
        depth: u32,
        when: impl FnMut(&T) -> bool,
    ) -> Self {
        Pool::of_exploding(ExplodingDie::new(&die.into(), depth, when), count)
    }

    pub(crate) fn of_exploding(die: ExplodingDie<T>, count: u32) -> Self {
        Pool::of(Source::Exploding(Box::new(die)), count)
    }

    /// The chance that the depth stops some [exploding](Self::exploding) die, here or in a pool
    /// that an operator took. That method has an example.
    ///
    /// A die is stopped if its last roll would have brought another. With no limit on the depth,
    /// no chance of any question would differ by more than this. Takes one power for each
    /// exploding pool.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    pub fn cutoff_chance(&self) -> Result<Fraction> {
        budget::question(self.limits, || {
            self.check_size()?;
            let (mut uncut, mut total) = (BigUint::from(1u8), BigUint::from(1u8));
            for batch in self.all_batches().filter(|batch| batch.count > 0) {
                if let Source::Exploding(die) = &batch.source {
                    let chance = die.cutoff_chance()?;
                    let (cut, all) = chance.parts();
                    let rolls = checked_power(all, batch.count)?;
                    budget::spend(prices::product(width_of(&total), 2 * width_of(&rolls)))?;
                    uncut *= checked_power(&(all - cut.magnitude()), batch.count)?;
                    total *= rolls;
                }
            }
            budget::spend(prices::gcd(width_of(&total)))?;
            Ok(Fraction::reduced(&total - uncut, total))
        })
    }
}
