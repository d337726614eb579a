//! Size limits, and the budget that enforces them.

pub(crate) mod budget;
mod memory;
mod monitor;
pub(crate) mod prices;

pub(crate) use memory::{Held, List, collect_under_ceiling};
pub use monitor::Monitor;

const MIB: u64 = 1 << 20;

/// How much work one question may take before it is refused.
///
/// | Limit | Default | What it bounds |
/// |---|---|---|
/// | [`steps`](Self::steps) | 1,000,000,000 | work; a step is about a nanosecond in a release build |
/// | [`memory`](Self::memory) | 512 MiB | the tables that the work holds at once |
/// | [`length`](Self::length) | 10,000 | bytes of dice notation |
/// | [`nesting`](Self::nesting) | 64 | levels of brackets in dice notation |
///
/// Steps are counted, not timed, so a question is answered or refused alike on every 64-bit machine.
/// Time spent in your closures, and heap memory owned by your outcomes, are not counted.
/// Defaults never tighten in a later release.
///
/// Methods of [`Distribution`](crate::Distribution) take no `Limits`. Each call that returns a
/// `Result` has a ceiling of 1 GiB and 20,000,000,000 steps, beside its arguments.
/// [`run`](Self::run) replaces that ceiling and the defaults with one budget for many calls.
///
/// ```
/// use dice::Limits;
///
/// let for_a_chat_bot = Limits::new().steps(50_000_000).memory(16 << 20).length(200).nesting(8);
/// assert_ne!(for_a_chat_bot, Limits::default());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Limits {
    pub(crate) steps: u64,
    pub(crate) memory: u64,
    pub(crate) length: usize,
    pub(crate) nesting: u32,
}

impl Limits {
    /// The default limits. See [`Limits`] for an example.
    pub const fn new() -> Limits {
        Limits {
            steps: 1_000_000_000,
            memory: 512 * MIB,
            length: 10_000,
            nesting: 64,
        }
    }

    /// Sets the most steps of work. See [`Limits`] for an example.
    pub const fn steps(self, steps: u64) -> Limits {
        Limits { steps, ..self }
    }

    /// Sets the most bytes of memory. See [`Limits`] for an example.
    ///
    /// Keep it below what the machine has: a failed allocation aborts the process.
    pub const fn memory(self, bytes: u64) -> Limits {
        Limits {
            memory: bytes,
            ..self
        }
    }

    /// Sets the most bytes of dice notation. See [`Limits`] for an example.
    pub const fn length(self, bytes: usize) -> Limits {
        Limits {
            length: bytes,
            ..self
        }
    }

    /// Sets the most levels of brackets in dice notation. See [`Limits`] for an example.
    pub const fn nesting(self, levels: u32) -> Limits {
        Limits {
            nesting: levels,
            ..self
        }
    }

    /// Runs `work` with one budget for all that it asks on this thread, closures included.
    ///
    /// These limits take the place of the defaults and of the ceiling. Limits that you set on a
    /// pool, a game, a search or notation's options apply as well, and so does an outer `run`.
    /// Length and nesting apply to each text. Memory counts from the moment a table is made until
    /// this thread drops it.
    ///
    /// Operators, [`d`](crate::d) and methods that return no `Result` are charged to the budget,
    /// but never refused because of it. What the `parallel` feature hands to other threads is
    /// charged too; threads that you start yourself are not. To watch or cancel the work, add a
    /// [`Monitor`].
    ///
    /// ```
    /// use dice::{Limits, d};
    ///
    /// let budget = Limits::new().steps(1_000_000);
    /// assert!(budget.run(|| d(6).sum_of(100)).is_ok());
    ///
    /// let many = budget.run(|| d(1000).and_then(|_| d(6).sum_of(100)));
    /// assert!(many.unwrap_err().is_too_large());
    /// ```
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        budget::run(self, work)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::new()
    }
}

/// Adds estimates, saturating.
pub(crate) fn total_cost(terms: impl IntoIterator<Item = u64>) -> u64 {
    terms.into_iter().fold(0, u64::saturating_add)
}

/// Multiplies sizes of any unsigned type into a `u64` that saturates, so estimates never wrap.
macro_rules! cost {
    ($($factor:expr),+ $(,)?) => {
        1u64$(.saturating_mul(u64::try_from($factor).unwrap_or(u64::MAX)))+
    };
}
pub(crate) use cost;
