//! Independent work in batches, shared between threads under the `parallel` feature.

use std::ops::Range;

use crate::Result;
use crate::limits::{budget, cost};

/// Some batches of `len` items, each of which takes about `steps`.
#[derive(Clone, Copy)]
pub(crate) struct Batches {
    pub(crate) items: usize,
    pub(crate) len: usize,
    pub(crate) steps: u64,
}

impl Batches {
    /// Does `work` on each batch with one of the `workers`, and hands the results to `take` in
    /// order, on this thread. `work` must not touch the budget.
    pub(crate) fn run<W: Send, R: Send>(
        self,
        workers: &mut [W],
        work: impl Fn(&mut W, Range<usize>) -> R + Sync,
        mut take: impl FnMut(Range<usize>, R) -> Result<()>,
    ) -> Result<()> {
        let count = self.items.div_ceil(self.len);
        let items = |batch: usize| batch * self.len..self.items.min((batch + 1) * self.len);
        let round = batches_per_round(self.steps, workers.len());
        for first in (0..count).step_by(round) {
            let batches = first..count.min(first + round);
            budget::spend(cost!(batches.len(), self.steps))?;
            let results = share(workers, batches.clone(), |worker, batch| {
                work(worker, items(batch))
            });
            for (batch, result) in batches.zip(results) {
                take(items(batch), result)?;
            }
        }
        Ok(())
    }
}

/// Threads meet after a few milliseconds each: seldom enough to be cheap, and often enough to
/// obey a cancellation and to keep the waiting results small.
fn batches_per_round(steps: u64, workers: usize) -> usize {
    match workers {
        1 => 1,
        _ => (4_000_000 / steps.max(1)).clamp(1, 1024) as usize * workers,
    }
}

/// How many workers of `bytes` each are worth having for `steps` of work.
///
/// The caller claims the memory of one, so that limits mean the same on every machine. The others
/// stay within an eighth of what is left.
pub(crate) fn worker_count(steps: u64, bytes: u64) -> usize {
    let is_worthwhile = |others: &usize| {
        steps / 1_000_000 >= *others as u64
            && budget::check_memory(cost!(*others, bytes, 8)).is_ok()
    };
    1 + (1..threads()).take_while(is_worthwhile).count()
}

#[cfg(feature = "parallel")]
use rayon::current_num_threads as threads;

#[cfg(not(feature = "parallel"))]
fn threads() -> usize {
    1
}

fn share<W: Send, R: Send>(
    workers: &mut [W],
    batches: Range<usize>,
    work: impl Fn(&mut W, usize) -> R + Sync,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if workers.len() > 1 && batches.len() > 1 {
        return budget::detached(|| on_threads(workers, batches, work));
    }
    batches.map(|batch| work(&mut workers[0], batch)).collect()
}

/// Each worker takes the next batch as it comes free. This thread is one of them.
#[cfg(feature = "parallel")]
fn on_threads<W: Send, R: Send>(
    workers: &mut [W],
    batches: Range<usize>,
    work: impl Fn(&mut W, usize) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<_> = batches.clone().map(|_| None).collect();
    let at_once = 1 + batches.len() / (64 * workers.len());
    let jobs = std::sync::Mutex::new(results.chunks_mut(at_once).zip(batches.step_by(at_once)));
    let next_job = || jobs.lock().ok()?.next();
    let run = |worker: &mut W| {
        while let Some((slots, first)) = next_job() {
            for (slot, batch) in slots.iter_mut().zip(first..) {
                *slot = Some(work(worker, batch));
            }
        }
    };
    let (own, others) = workers.split_at_mut(1);
    rayon::in_place_scope(|scope| {
        for worker in others {
            scope.spawn(|_| run(worker));
        }
        run(&mut own[0]);
    });
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_worked_once_and_taken_in_order() {
        for (items, steps, workers) in [(0, 1, 2), (5, 1, 1), (1000, 1 << 20, 3), (30_001, 9, 2)] {
            let (mut worked, mut taken) = (vec![0; workers], Vec::new());
            let work = |worked: &mut usize, items: Range<usize>| {
                *worked += items.len();
                items
            };
            let take = |items: Range<usize>, result| {
                assert_eq!(items, result);
                taken.extend(items);
                Ok(())
            };
            Batches {
                items,
                len: 7,
                steps,
            }
            .run(&mut worked, work, take)
            .unwrap();
            assert!(taken.into_iter().eq(0..items));
            assert_eq!(worked.iter().sum::<usize>(), items);
        }
    }
}
