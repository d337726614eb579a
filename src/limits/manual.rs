//! Memory counted by hand, for code that does not yet keep a [`Held`] beside its data.

use std::cell::RefCell;

use super::Held;
use crate::Result;

thread_local! {
    static LOOSE: RefCell<u64> = const { RefCell::new(0) };
}

pub(crate) fn release(bytes: u64) {
    LOOSE.with_borrow_mut(|loose| {
        let bytes = bytes.min(*loose);
        *loose -= bytes;
        super::budget::add_held(-(bytes as i64));
    });
}

/// Runs `work`, then releases all the memory that it held.
pub(crate) fn scratch<R>(work: impl FnOnce() -> R) -> R {
    let before = LOOSE.with_borrow(|loose| *loose);
    let result = work();
    release(LOOSE.with_borrow(|loose| loose.saturating_sub(before)));
    result
}
