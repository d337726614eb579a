//! Watching and cancelling work from another thread.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::budget;
use crate::{Error, Result};

/// A handle to watch work in progress, and to cancel it, from any thread.
///
/// Clones share one count and one switch. A monitor sets no limits; [`Limits::run`](crate::Limits::run)
/// does that, inside it or around it.
///
/// ```
/// use dice::{Monitor, d};
///
/// let monitor = Monitor::new();
/// let endless = || d(6).repeat_until(|_| false, |&total| Ok(d(6) + total));
/// let result = std::thread::scope(|threads| {
///     let worker = threads.spawn(|| monitor.watch(endless));
///     while monitor.steps() == 0 {
///         std::thread::yield_now();
///     }
///     monitor.cancel();
///     worker.join().unwrap()
/// });
/// assert!(result.unwrap_err().is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    steps: AtomicU64,
    is_cancelled: AtomicBool,
}

thread_local! {
    /// The monitors of this thread, each with the reading of the budget that it last heard of.
    static WATCHING: RefCell<Vec<(Monitor, u64)>> = const { RefCell::new(Vec::new()) };
}

impl Monitor {
    /// A monitor that has seen no work. See [`Monitor`] for an example.
    pub fn new() -> Monitor {
        Monitor::default()
    }

    /// Runs `work` on this thread, counting its steps and obeying [`cancel`](Self::cancel). See
    /// [`Monitor`] for an example.
    pub fn watch<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Leave;
        impl Drop for Leave {
            fn drop(&mut self) {
                report();
                WATCHING.with_borrow_mut(Vec::pop);
            }
        }
        WATCHING.with_borrow_mut(|watching| watching.push((self.clone(), budget::spent())));
        let _leave = Leave;
        work()
    }

    /// The [steps](crate::Limits) that watched work has taken so far. See [`Monitor`] for an
    /// example.
    pub fn steps(&self) -> u64 {
        self.0.steps.load(Relaxed)
    }

    /// Makes watched work, now and later, fail with an error that
    /// [`is_cancelled`](Error::is_cancelled). See [`Monitor`] for an example.
    ///
    /// Work stops when it next counts its steps: mostly within milliseconds, but one product of
    /// long tables is finished first. Operators and methods that return no `Result` run to their end.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

// A destructor of another thread-local may do work after `WATCHING` is gone, hence `try_with`.
pub(super) fn report() {
    let spent = budget::spent();
    let _ = WATCHING.try_with(|watching| {
        for (monitor, heard) in watching.borrow_mut().iter_mut() {
            monitor
                .0
                .steps
                .fetch_add(spent - std::mem::replace(heard, spent), Relaxed);
        }
    });
}

/// Brings the monitors up to date, and fails if one was cancelled.
pub(super) fn check() -> Result<()> {
    report();
    let is_cancelled = |(monitor, _): &(Monitor, u64)| monitor.0.is_cancelled.load(Relaxed);
    match WATCHING.try_with(|watching| watching.borrow().iter().any(is_cancelled)) {
        Ok(true) => Err(Error::cancelled()),
        _ => Ok(()),
    }
}

#[cfg(feature = "parallel")]
pub(super) fn unwatched<R>(work: impl FnOnce() -> R) -> R {
    struct Resume(Vec<(Monitor, u64)>);
    impl Drop for Resume {
        fn drop(&mut self) {
            let _ = WATCHING.try_with(|watching| watching.replace(std::mem::take(&mut self.0)));
        }
    }
    let _resume = Resume(WATCHING.try_with(RefCell::take).unwrap_or_default());
    work()
}
