//! Numbers for values, in the order that they are first met.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;

use crate::Result;
use crate::limits::{Held, budget, cost, prices};

pub(super) struct Numbering<S> {
    numbers: HashMap<S, usize>,
    /// The memory that one value owns, at most.
    heap_bytes: u64,
    held: Held,
}

impl<S: Hash + Eq> Numbering<S> {
    pub(super) fn new(heap_bytes: u64) -> Self {
        let allocation = prices::big_bytes(0) * u64::from(std::mem::needs_drop::<S>());
        Numbering {
            numbers: HashMap::default(),
            heap_bytes: heap_bytes.saturating_add(allocation),
            held: Held::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub(super) fn find<Q: Hash + Eq + ?Sized>(&self, value: &Q) -> Option<usize>
    where
        S: Borrow<Q>,
    {
        self.numbers.get(value).copied()
    }

    /// The number of a value that has just been made, which this pays for too.
    #[inline]
    pub(super) fn number(&mut self, value: S) -> Result<usize> {
        let len = self.len();
        let bytes = self.heap_bytes.saturating_add(size_of::<S>() as u64);
        let steps = prices::hashed(len as u64) + bytes / 4;
        budget::spend(steps + 2 * prices::ALLOCATION * u64::from(self.heap_bytes > 0))?;
        let number = *self.numbers.entry(value).or_insert(len);
        if number == len {
            // A table may be half empty, and is copied when it grows and when it is read.
            let inline = cost!(3, size_of::<(S, usize)>());
            self.held.grow(inline.saturating_add(self.heap_bytes))?;
            budget::spend(2 * steps)?;
        }
        Ok(number)
    }

    /// The values in order, and the claim on their memory.
    pub(super) fn into_values(self) -> (Vec<S>, Held) {
        let mut values: Vec<_> = (0..self.len()).map(|_| None).collect();
        for (value, number) in self.numbers {
            values[number] = Some(value);
        }
        let values = values
            .into_iter()
            .map(|value| value.expect("no number is skipped"));
        (values.collect(), self.held)
    }
}
