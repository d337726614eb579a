//! Exact odds of the outcomes of a roll.
//!
//! A public method that can be costly is a question of its own, under the ceiling. Its `*_within`
//! twin is part of a larger question instead.

// The manual lists methods in the order of their modules.
mod build;
mod query;

mod iter;
mod statistics;

mod combine;
mod modify;
mod sum;

mod components;

mod arithmetic;
mod chain;
mod die;
mod exploding;
mod marked;
mod mixer;
mod offsets;
mod operators;
mod pairs;
mod polynomial;
mod rolled_count;
#[cfg(feature = "rand")]
mod sampler;
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod tally;

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::kernel::Weights;
use crate::limits::{Held, cost, prices};
use crate::num::Denominator;

pub use chain::{Steps, Stopped};
pub use die::{Die, d};
pub(crate) use exploding::ExplodingDie;
pub use iter::Iter;
pub(crate) use marked::{MarkedRolls, Marks};
pub(crate) use mixer::Mixer;
pub(crate) use polynomial::{Decay, Polynomial, SignedSum};
#[cfg(feature = "rand")]
pub use sampler::Sampler;
pub(crate) use tally::Tally;

/// The exact odds of every outcome of a roll.
///
/// Outcomes are any `Ord + Clone` type, and integers by default. A distribution is never empty
/// and lists no impossible outcome, so two are equal exactly when their odds are.
///
/// ```
/// use dice::d;
///
/// let damage = d(6).sum_of(2)? + 3;
/// assert_eq!(damage.probability(&10).to_string(), "1/6");
/// assert_eq!(damage.at_least(&12).to_string(), "5/18");
/// assert_eq!(damage.mean(), 10.into());
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Operators
///
/// `+`, `-`, `*` and negation work on distributions and `i64`s, owned or borrowed. Each operand
/// is its own roll: `&a + &a` rolls twice, and `&a * 2` doubles one roll. An operator panics
/// where [`checked_add`](Self::checked_add), [`checked_sub`](Self::checked_sub),
/// [`checked_mul`](Self::checked_mul) or [`checked_neg`](Self::checked_neg) returns an error.
///
/// # Cost
///
/// Costs below count operations on weights, which are integers as long as the
/// [total weight](Self::total_weight). Each call that returns a `Result` has a
/// [ceiling](crate::Limits) of 1 GiB and 20,000,000,000 steps. A clone shares its weights with the original.
#[derive(Clone)]
#[must_use]
pub struct Distribution<T = i64> {
    /// Ascending and distinct.
    outcomes: Vec<T>,
    odds: Arc<Odds>,
    /// The memory of all but the weights, which count their own.
    _held: Held,
}

// A cache behind `dyn`, so that clippy does not take a distribution for a key that can change.
type Cache = dyn Borrow<OnceLock<Weights>> + Send + Sync + UnwindSafe + RefUnwindSafe;

const ODDS_BYTES: u64 = size_of::<Odds<OnceLock<Weights>>>() as u64;

struct Odds<C: ?Sized = Cache> {
    /// One for each outcome: all positive, with gcd 1.
    weights: Weights,
    total: Denominator,
    /// The weight before every so many outcomes, once a query has needed it.
    running_totals: C,
}

impl<T> Distribution<T> {
    fn with_odds(outcomes: Vec<T>, odds: Arc<Odds>) -> Self {
        let _held = Held::allocated(cost!(outcomes.capacity(), size_of::<T>()) + ODDS_BYTES);
        Distribution {
            outcomes,
            odds,
            _held,
        }
    }

    /// The outcomes, ascending.
    pub(crate) fn support(&self) -> &[T] {
        &self.outcomes
    }

    /// The weights, in the order of the outcomes.
    pub(crate) fn table(&self) -> &Weights {
        &self.odds.weights
    }

    pub(crate) fn total(&self) -> &BigUint {
        self.odds.total.value()
    }

    pub(crate) fn denominator(&self) -> &Denominator {
        &self.odds.total
    }

    /// Whether all outcomes are equally likely.
    pub(crate) fn is_uniform(&self) -> bool {
        usize::try_from(self.total()) == Ok(self.outcomes.len())
    }

    pub(crate) fn bytes(&self) -> u64 {
        cost!(self.outcomes.len(), size_of::<T>()) + self.table().bytes() + ODDS_BYTES
    }

    /// The steps of one pass over the outcomes and their weights.
    fn pass_steps(&self) -> u64 {
        cost!(
            self.outcomes.len(),
            prices::ITEM + self.table().width() as u64
        ) + prices::ALLOCATION
    }

    /// The same weights on new outcomes, which must be ascending and distinct.
    pub(crate) fn relabelled<U>(&self, outcomes: Vec<U>) -> Distribution<U> {
        debug_assert_eq!(outcomes.len(), self.outcomes.len());
        Distribution::with_odds(outcomes, Arc::clone(&self.odds))
    }
}

impl<T: PartialEq> PartialEq for Distribution<T> {
    fn eq(&self, other: &Self) -> bool {
        self.outcomes == other.outcomes
            && (Arc::ptr_eq(&self.odds, &other.odds) || self.table() == other.table())
    }
}

impl<T: Eq> Eq for Distribution<T> {}

impl<T: Hash> Hash for Distribution<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.outcomes.hash(state);
        self.table().hash(state);
    }
}

/// A map from outcomes to probabilities.
impl<T: fmt::Debug> fmt::Debug for Distribution<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<T: Clone> From<&Distribution<T>> for Distribution<T> {
    fn from(distribution: &Distribution<T>) -> Self {
        distribution.clone()
    }
}
