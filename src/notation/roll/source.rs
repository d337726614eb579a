//! Drawing faces with exactly equal chances.
//!
//! How random words become faces is fixed, since users keep seeds.

use std::ops::RangeInclusive;

use rand::Rng;

/// The faces of one die.
#[derive(Clone, Copy)]
pub(super) struct FaceSource<'a> {
    pub(super) ranges: &'a [RangeInclusive<i64>],
    len: u128,
}

impl<'a> FaceSource<'a> {
    #[inline]
    pub(super) fn new(ranges: &'a [RangeInclusive<i64>]) -> Self {
        let len = ranges.iter().map(len).sum();
        FaceSource { ranges, len }
    }

    pub(super) fn top(self) -> i64 {
        self.ranges
            .iter()
            .fold(i64::MIN, |top, range| top.max(*range.end()))
    }

    #[inline]
    pub(super) fn draw(self, rng: &mut (impl Rng + ?Sized)) -> i64 {
        let mut index = match u64::try_from(self.len) {
            Ok(len) => below(len, rng).into(),
            Err(_) => below_wide(self.len, rng),
        };
        let mut ranges = self.ranges;
        while ranges.len() > 1 && index >= len(&ranges[0]) {
            index -= len(&ranges[0]);
            ranges = &ranges[1..];
        }
        ranges[0].start().wrapping_add(index as i64)
    }
}

#[inline]
fn len(range: &RangeInclusive<i64>) -> u128 {
    u128::from(range.end().abs_diff(*range.start())) + 1
}

/// Lemire's method: the high word of a random word times `bound`, drawn again if the low word is
/// one of the 2^64 mod `bound` that would favour some results.
#[inline]
fn below(bound: u64, rng: &mut (impl Rng + ?Sized)) -> u64 {
    loop {
        let product = u128::from(rng.next_u64()) * u128::from(bound);
        let low = product as u64;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return (product >> 64) as u64;
        }
    }
}

#[cold]
fn below_wide(bound: u128, rng: &mut (impl Rng + ?Sized)) -> u128 {
    loop {
        let bits = u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64());
        let index = bits >> bound.leading_zeros();
        if index < bound {
            return index;
        }
    }
}
