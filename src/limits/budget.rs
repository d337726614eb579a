//! What is left of the limits, on this thread.
//!
//! Every public method that can be costly opens a [`question`], and all that it calls draws on
//! that question with no further argument. A public method that a caller's closure calls is a
//! question of its own, so code in this crate calls the `*_within` twin instead. A
//! [`Limits::run`] spans all the questions inside it.

use std::cell::Cell;
use std::fmt::Display;

use super::{Limits, MIB, monitor, prices};
use crate::{Error, Result};

/// The limits of a method that takes none.
const CEILING: Limits = Limits::new().steps(20_000_000_000).memory(1024 * MIB);
/// Saturated estimates must fail even the loosest limits.
const MOST_STEPS: u64 = u64::MAX / 2;
/// No allocation may overflow a `Vec`'s capacity.
const MOST_BYTES: u64 = if usize::BITS < 64 {
    i32::MAX as u64
} else {
    1 << 44
};

/// The reading of a counter that work may not pass.
#[derive(Clone, Copy)]
struct Bound {
    end: i128,
    /// The limit that it came from, and what messages call that.
    size: u64,
    noun: &'static str,
}

#[derive(Clone, Copy)]
struct Allowance {
    steps: Bound,
    memory: Bound,
}

/// The `Limits::run` calls that are in progress, taken together.
#[derive(Clone, Copy)]
struct RunBudget {
    bounds: Allowance,
    length: usize,
    nesting: u32,
}

#[derive(Clone, Copy)]
struct Scope {
    question: Option<Allowance>,
    run: Option<RunBudget>,
    /// The question cannot report an error, so neither a run nor a monitor may stop it.
    is_exempt: bool,
}

struct Meter {
    spent: Cell<u64>,
    /// Below zero if this thread has dropped tables that others made.
    held: Cell<i64>,
    /// Up to these readings, no bound needs a look and no monitor needs news.
    free_steps: Cell<u64>,
    free_memory: Cell<i64>,
    next_news: Cell<u64>,
    scope: Cell<Scope>,
}

const NO_SCOPE: Scope = Scope {
    question: None,
    run: None,
    is_exempt: false,
};

thread_local! {
    static METER: Meter = const {
        Meter {
            spent: Cell::new(0),
            held: Cell::new(0),
            free_steps: Cell::new(0),
            free_memory: Cell::new(0),
next_news: Cell::new(0),
scope: Cell::new(NO_SCOPE),
        }
    };
}

impl Allowance {
    fn from_here(limits: Limits, noun: &'static str) -> Allowance {
        let bound = |reading: i128, size: u64| Bound {
            end: reading + i128::from(size),
            size,
            noun,
        };
        Allowance {
            steps: bound(spent().into(), limits.steps.min(MOST_STEPS)),
            memory: bound(
                METER.with(|meter| meter.held.get()).into(),
                limits.memory.min(MOST_BYTES),
            ),
        }
    }

    fn tighter(self, other: Allowance) -> Allowance {
        self.picked(other, |a, b| a.end <= b.end)
    }

    fn picked(self, other: Allowance, is_first: fn(Bound, Bound) -> bool) -> Allowance {
        let pick = |a, b| if is_first(a, b) { a } else { b };
        Allowance {
            steps: pick(self.steps, other.steps),
            memory: pick(self.memory, other.memory),
        }
    }
}

impl Scope {
    fn bounds(self) -> Allowance {
        match (self.question, self.run.map(|run| run.bounds)) {
            (Some(own), Some(run)) if self.is_exempt => own.picked(run, |a, b| a.end >= b.end),
            (Some(own), Some(run)) => own.tighter(run),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => {
                Allowance::from_here(Limits::new().steps(u64::MAX).memory(u64::MAX), "limit")
            }
        }
    }
}

fn scope() -> Scope {
    METER.with(|meter| meter.scope.get())
}

fn set_scope(scope: Scope) {
    let bounds = scope.bounds();
    METER.with(|meter| {
        let next_news = meter.next_news.get();
        meter.scope.set(scope);
        meter
            .free_steps
            .set(bounds.steps.end.min(next_news.into()) as u64);
        meter.free_memory.set(bounds.memory.end as i64);
    });
}

/// Runs `work` in another scope, and comes back even if it panics.
fn within<R>(inner: Scope, is_own_work: bool, work: impl FnOnce() -> R) -> R {
    struct Return {
        outer: Scope,
        /// The steps at the start of work that the outer question does not pay for.
        foreign_from: Option<u64>,
    }
    impl Drop for Return {
        fn drop(&mut self) {
            if let (Some(question), Some(start)) = (&mut self.outer.question, self.foreign_from) {
                question.steps.end += i128::from(spent() - start);
            }
            set_scope(self.outer);
        }
    }
    let _return = Return {
        outer: scope(),
        foreign_from: (!is_own_work).then(spent),
    };
    set_scope(inner);
    work()
}

/// Answers one question within `limits`, if the caller set any, or else the default ones.
pub(crate) fn question<R>(limits: Option<Limits>, work: impl FnOnce() -> Result<R>) -> Result<R> {
    question_with_default(limits, Limits::new(), work)
}

/// A [`question`] whose default is not that of [`Limits::new`].
pub(crate) fn question_with_default<R>(
    limits: Option<Limits>,
    default: Limits,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let limits = limits.or(scope().run.is_none().then_some(default));
    ask(limits, "limit", work)
}

/// Answers a question that takes no `Limits`.
pub(crate) fn ceiling<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    ceiling_raised_by(0, 0, work)
}

/// A [`ceiling`] with so many more steps and bytes.
pub(crate) fn ceiling_raised_by<R>(
    steps: u64,
    bytes: u64,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let raised = CEILING
        .steps(CEILING.steps.saturating_add(steps))
        .memory(CEILING.memory.saturating_add(bytes));
    ask(scope().run.is_none().then_some(raised), "ceiling", work)
}

fn ask<R>(
    limits: Option<Limits>,
    noun: &'static str,
    work: impl FnOnce() -> Result<R>,
) -> Result<R> {
    // No question is free, so a loop of them ends with its run.
    charge(prices::QUESTION);
    let question = limits.map(|limits| Allowance::from_here(limits, noun));
    let mut inner = scope();
    (inner.question, inner.is_exempt) = (question, false);
    within(inner, false, || {
        monitor::check()?;
        spend(0)?;
        work()
    })
}

/// Does the work of an operator, which only the ceiling may refuse. A run can lift that.
pub(crate) fn exempt<R>(work: impl FnOnce() -> R) -> R {
    charge(prices::QUESTION);
    let mut inner = scope();
    (inner.question, inner.is_exempt) = (Some(Allowance::from_here(CEILING, "ceiling")), true);
    within(inner, false, work)
}

pub(super) fn run<R>(limits: Limits, work: impl FnOnce() -> R) -> R {
    let (own, outer) = (Allowance::from_here(limits, "limit"), scope().run);
    let run = Some(RunBudget {
        bounds: outer.map_or(own, |outer| own.tighter(outer.bounds)),
        length: outer.map_or(limits.length, |outer| outer.length.min(limits.length)),
        nesting: outer.map_or(limits.nesting, |outer| outer.nesting.min(limits.nesting)),
    });
    within(Scope { run, ..NO_SCOPE }, false, work)
}

/// The length and nesting that a text may have, if the caller set `limits` or none.
pub(crate) fn for_text(limits: Option<Limits>) -> Limits {
    let Some(run) = scope().run else {
        return limits.unwrap_or_default();
    };
    let own = limits.unwrap_or(Limits::new().length(usize::MAX).nesting(u32::MAX));
    own.length(own.length.min(run.length))
        .nesting(own.nesting.min(run.nesting))
}

/// Gives `work` at most `steps` of the question's. `None` if it needs more than those, or more
/// memory than there is.
pub(crate) fn attempt<R>(steps: u64, work: impl FnOnce() -> Result<R>) -> Result<Option<R>> {
    let outer = scope();
    let trial = Allowance::from_here(Limits::new().steps(steps).memory(u64::MAX), "limit");
    let question = Some(outer.question.map_or(trial, |own| own.tighter(trial)));
    match within(Scope { question, ..outer }, true, work) {
        Err(error) if error.is_too_large() => Ok(None),
        result => result.map(Some),
    }
}

/// Waits for other threads. Meanwhile this one may be lent to a stranger's job, which must not
/// see this scope or be charged to it.
#[cfg(feature = "parallel")]
pub(crate) fn detached<R>(wait: impl FnOnce() -> R) -> R {
    struct Rewind(u64);
    impl Drop for Rewind {
        fn drop(&mut self) {
            METER.with(|meter| meter.spent.set(self.0));
        }
    }
    monitor::unwatched(|| {
        within(NO_SCOPE, true, || {
            let _rewind = Rewind(spent());
            wait()
        })
    })
}

/// Counts work, before it is done.
#[inline]
pub(crate) fn spend(steps: u64) -> Result<()> {
    METER.with(|meter| {
        let spent = meter.spent.get().saturating_add(steps);
        if spent > meter.free_steps.get() {
            return spend_with_care(steps);
        }
        meter.spent.set(spent);
        Ok(())
    })
}

#[cold]
fn spend_with_care(steps: u64) -> Result<()> {
    check_steps(steps)?;
    let spent = spent() + steps;
    let next_news = match monitor::check() {
        Ok(()) => spent.saturating_add(prices::STEPS_BETWEEN_NEWS),
        // The first work that can be stopped will look again.
        Err(_) if scope().is_exempt => 0,
        Err(cancelled) => return Err(cancelled),
    };
    METER.with(|meter| {
        meter.spent.set(spent);
        meter.next_news.set(next_news);
    });
    monitor::report();
    set_scope(scope());
    Ok(())
}

/// Counts the work of a method that returns no `Result`. Only a run pays for it.
pub(crate) fn charge(steps: u64) {
    METER.with(|meter| {
        meter.spent.set(meter.spent.get().saturating_add(steps));
        let mut scope = meter.scope.get();
        if let Some(question) = &mut scope.question {
            question.steps.end += i128::from(steps);
            meter.scope.set(scope);
        }
    });
}

/// Refuses work that is predicted not to fit, without counting it.
pub(crate) fn check_steps(steps: u64) -> Result<()> {
    let Bound { end, size, noun } = scope().bounds().steps;
    if i128::from(spent()) + i128::from(steps) <= end {
        return Ok(());
    }
    Err(past("steps", noun, size))
}

fn past(measure: &str, noun: &str, size: impl Display) -> Error {
    Error::too_large(format!(
        "too large: the work is past the {measure} {noun} of {size}"
    ))
}

/// Refuses to allocate `bytes` beside what is already held.
#[inline]
pub(crate) fn check_memory(bytes: u64) -> Result<()> {
    let wanted = METER.with(|meter| meter.held.get().saturating_add_unsigned(bytes));
    if wanted <= METER.with(|meter| meter.free_memory.get()) {
        return Ok(());
    }
    check_memory_with_care(wanted)
}

#[cold]
fn check_memory_with_care(wanted: i64) -> Result<()> {
    let Bound { end, size, noun } = scope().bounds().memory;
    if i128::from(wanted) <= end {
        return Ok(());
    }
    Err(match size {
        MIB.. if size % MIB == 0 => past("memory", noun, format!("{} MiB", size / MIB)),
        _ => past("memory", noun, format!("{size} bytes")),
    })
}

#[inline]
pub(super) fn add_held(bytes: i64) {
    METER.with(|meter| meter.held.set(meter.held.get().wrapping_add(bytes)));
}

/// The steps that this thread has counted. Only differences mean anything.
#[inline]
pub(crate) fn spent() -> u64 {
    METER.with(|meter| meter.spent.get())
}

pub(crate) fn steps_left() -> u64 {
    u64::try_from(scope().bounds().steps.end - i128::from(spent())).unwrap_or(0)
}
