//! What basic operations cost: the one place for such figures.
//!
//! A step is about a nanosecond of a release build. Sizes are in words of 64 bits. Every price
//! depends on sizes alone, and saturates.

use super::cost;

/// Opening a question.
pub(super) const QUESTION: u64 = 30;
/// Monitors hear of work about once a millisecond.
pub(super) const STEPS_BETWEEN_NEWS: u64 = 1 << 20;

/// One item of a plain pass: a copy, a comparison or a call of a small closure.
pub(crate) const ITEM: u64 = 8;
/// One look into a hash table.
pub(crate) const LOOKUP: u64 = 25;
/// Making and freeing one small value on the heap, such as a `BigUint` or a `Vec`.
pub(crate) const ALLOCATION: u64 = 50;
/// Making or reducing one short fraction.
pub(crate) const FRACTION: u64 = 250;
/// Making or taking in one small distribution.
pub(crate) const DISTRIBUTION: u64 = 350;

/// The system's work of handing out new pages.
pub(crate) fn fresh_memory(bytes: u64) -> u64 {
    bytes / 2
}

/// Clearing memory that the allocator has had before. Huge blocks go back to the system.
pub(crate) fn reused_memory(bytes: u64) -> u64 {
    if bytes < 32 << 20 {
        bytes / 32
    } else {
        bytes / 4
    }
}

/// Adding one row of a table to another.
pub(crate) fn sum(width: usize) -> u64 {
    (cost!(width, 3) / 4).saturating_add(3)
}

/// Adding the product of two numbers to a third.
pub(crate) fn product(a_width: usize, b_width: usize) -> u64 {
    cost!(a_width.saturating_add(1), b_width)
}

/// One product of two numbers of `width`. Long ones are split, and cost less than the square.
pub(crate) fn long_product(width: usize) -> u64 {
    product(width, width).min(cost!(width, width.isqrt(), 14))
}

/// One gcd, or one division.
pub(crate) fn gcd(width: usize) -> u64 {
    cost!(width, width.saturating_add(60), 5).min(cost!(width, width.isqrt() + 2, 250))
}

/// Finding a key in a tree of `len`: little while it is in cache, then a miss for each level.
pub(crate) fn search(len: u64) -> u64 {
    let depth = u64::from(len.max(1).ilog2());
    10 + 5 * depth + 85 * depth.saturating_sub(13)
}

pub(crate) fn sort(len: u64) -> u64 {
    cost!(len, 2 * len.max(1).ilog2() + 20)
}

/// The bytes of a `BigUint`, with the allocator's overhead.
pub(crate) fn big_bytes(width: usize) -> u64 {
    cost!(width, 8).saturating_add(48)
}

/// Finding a key in a hash table of `len`, which misses the cache more as it grows.
pub(crate) fn hashed(len: u64) -> u64 {
    LOOKUP + 15 * u64::from((len >> 14).max(1).ilog2())
}

/// Working out and storing one edge of a pool's trellis.
pub(crate) const EDGE: u64 = 60;

/// Setting up the layer of one face in a pool's trellis, and walking it.
pub(crate) const LAYER: u64 = 1200;

/// A product with a word, and a sum, in the narrowest `Natural` of `width` words.
pub(crate) fn natural_steps(width: usize) -> u64 {
    match width {
        0..=2 => width as u64 + 1,
        _ => cost!(width, 2).saturating_add(ALLOCATION),
    }
}

/// The bytes of the narrowest `Natural` of `width` words.
pub(crate) fn natural_bytes(width: usize) -> u64 {
    match width {
        0..=2 => cost!(width, 8),
        _ => big_bytes(width),
    }
}

/// One row of a recurrence: multiples of `terms` rows, added up and divided by a word.
pub(crate) fn combination(terms: usize, width: usize) -> u64 {
    (cost!(width, terms + 5) / 2).saturating_add(2 * terms as u64 + 12)
}
