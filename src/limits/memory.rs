//! Memory that counts against the limits until it is dropped.

use std::ops::{Deref, DerefMut};

use super::{budget, cost, prices};
use crate::Result;

/// A claim on memory, kept beside the data that it stands for.
#[derive(Debug, Default)]
#[must_use]
pub(crate) struct Held(u64);

impl Held {
    /// Claims `bytes`, if they fit.
    #[inline]
    pub(crate) fn new(bytes: u64) -> Result<Held> {
        budget::check_memory(bytes)?;
        Ok(Held::allocated(bytes))
    }

    /// Counts memory that is already in use.
    #[inline]
    pub(crate) fn allocated(bytes: u64) -> Held {
        budget::add_held(bytes as i64);
        Held(bytes)
    }

    /// Claims `bytes` more, if they fit.
    #[inline]
    pub(crate) fn grow(&mut self, bytes: u64) -> Result<()> {
        self.resize(self.0.saturating_add(bytes))
    }

    /// Claims `bytes` more for a block that may have to move. While it does, the old block and
    /// the new one together stay within a quarter over the limit.
    pub(crate) fn grow_block(&mut self, bytes: u64) -> Result<()> {
        budget::check_memory(self.0.saturating_add(bytes) / 4 * 3)?;
        self.grow(bytes)?;
        budget::spend(prices::fresh_memory(bytes))
    }

    /// Changes the claim to `bytes`, if they fit.
    #[inline]
    pub(crate) fn resize(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.0 {
            budget::check_memory(bytes - self.0)?;
        }
        *self = Held::allocated(bytes);
        Ok(())
    }
}

impl Clone for Held {
    fn clone(&self) -> Held {
        Held::allocated(self.0)
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        budget::add_held(-(self.0 as i64));
    }
}

/// A `Vec` that pays for its memory. What its items own is theirs to claim.
#[derive(Clone, Debug)]
pub(crate) struct List<T> {
    items: Vec<T>,
    held: Held,
}

impl<T> List<T> {
    pub(crate) fn new() -> Self {
        Vec::new().into()
    }

    pub(crate) fn with_capacity(capacity: u64) -> Result<Self> {
        let mut list = List::new();
        list.reserve(capacity)?;
        Ok(list)
    }

    pub(crate) fn filled(value: T, len: u64) -> Result<Self>
    where
        T: Clone,
    {
        let held = claim::<T>(len)?;
        Ok(List {
            items: vec![value; len as usize],
            held,
        })
    }

    /// Lists items that may be endless.
    pub(crate) fn collect(items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        List::collect_sized(items.size_hint().0, items)
    }

    /// [`Self::collect`], starting with room for `len` items.
    pub(crate) fn collect_sized(len: usize, items: impl Iterator<Item = T>) -> Result<Self> {
        let mut list = List::with_capacity(len as u64)?;
        for item in items {
            list.push(item)?;
        }
        Ok(list)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<()> {
        if self.items.len() == self.items.capacity() {
            self.reserve(self.items.len() as u64 / 2 + 4)?;
        }
        self.items.push(item);
        Ok(())
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// The items, no longer counted.
    pub(crate) fn into_vec(self) -> Vec<T> {
        self.items
    }

    #[cold]
    fn reserve(&mut self, more: u64) -> Result<()> {
        self.held.grow_block(cost!(more, size_of::<T>().max(1)))?;
        self.items.reserve_exact(more as usize);
        Ok(())
    }
}

/// Lists a caller's items, which may be endless, leaving room for `bytes_each` to be made of each.
pub(crate) fn collect_under_ceiling<T>(
    items: impl IntoIterator<Item = T>,
    bytes_each: usize,
) -> Result<Vec<T>> {
    budget::ceiling(|| {
        let items = items.into_iter();
        budget::check_memory(cost!(items.size_hint().0, bytes_each))?;
        let mut listed = Vec::with_capacity(items.size_hint().0);
        for item in items {
            budget::check_memory(cost!(listed.len() + 1, bytes_each))?;
            budget::spend(prices::ITEM)?;
            listed.push(item);
        }
        Ok(listed)
    })
}

fn claim<T>(len: u64) -> Result<Held> {
    let bytes = cost!(len, size_of::<T>().max(1));
    let held = Held::new(bytes)?;
    budget::spend(prices::fresh_memory(bytes))?;
    Ok(held)
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::new()
    }
}

/// Counts a vector that is already allocated.
impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        let held = Held::allocated((items.capacity() * size_of::<T>()) as u64);
        List { items, held }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// The memory stays counted until the iterator is dropped.
impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter {
            items: self.items.into_iter(),
            _held: self.held,
        }
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

pub(crate) struct IntoIter<T> {
    items: std::vec::IntoIter<T>,
    _held: Held,
}

impl<T> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}
