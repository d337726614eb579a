//! The ways to share out the copies of one card among hands that are partly dealt.
//!
//! A *need* is how many cards each seat still lacks, and a *split* is how many copies each gets.

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::One;

use super::seats::Seats;
use crate::kernel::{Natural, checked_binomial};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::width_of;
use crate::{Error, Result};

/// From one need to the next.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) need: u32,
    pub(super) split: u32,
    /// The arrangements of the split that lead there.
    pub(super) arrangements: u64,
}

/// The edges for cards that have one number of copies.
pub(super) struct Splits<'a, N> {
    seats: &'a Seats,
    copies: u64,
    splits: Lists,
    /// For each split, the ways to choose which copies go where.
    ways: List<N>,
    /// For each need, its edges if they have been listed.
    edges: List<List<Transition>>,
    held: Held,
}

impl<'a, N: Natural> Splits<'a, N> {
    pub(super) fn new(seats: &'a Seats, sizes: &[u32], copies: u64) -> Self {
        Splits {
            seats,
            copies,
            splits: Lists::new(sizes),
            ways: List::new(),
            edges: List::new(),
            held: Held::default(),
        }
    }

    /// Lists the edges of one of `needs` that `later` cards can follow, unless it did so for an
    /// earlier card. Some of those edges may now leave too much to be dealt.
    pub(super) fn prepare(&mut self, need: u32, needs: &mut Lists, later: u64) -> Result<()> {
        for _ in self.edges.len()..=need as usize {
            self.edges.push(List::new())?;
        }
        if self.edges(need).is_empty() {
            self.edges[need as usize] = self.list(need, needs, later)?;
        }
        while self.ways.len() < self.splits.len() {
            let ways = multinomial(self.copies, self.split(self.ways.len() as u32))?;
            self.held.grow(cost!(width_of(&ways), 8))?;
            self.ways.push(N::from_big(&ways))?;
        }
        Ok(())
    }

    pub(super) fn edges(&self, need: u32) -> &[Transition] {
        &self.edges[need as usize]
    }

    pub(super) fn split(&self, split: u32) -> &[u32] {
        self.splits.get(split)
    }

    pub(super) fn ways(&self) -> &[N] {
        &self.ways
    }

    /// Backtracks through the seats. Among alike seats that lack the same, it lists only the
    /// splits that descend, and counts their arrangements.
    fn list(&mut self, need: u32, needs: &mut Lists, later: u64) -> Result<List<Transition>> {
        let lacks = needs.get(need).to_vec();
        let len = lacks.len();
        budget::spend(cost!(len + 20, prices::ITEM))?;
        let mut is_like_last = vec![false; len];
        for class in self.seats.classes() {
            for seat in class.start + 1..class.end {
                is_like_last[seat] = lacks[seat] == lacks[seat - 1];
            }
        }
        let (mut counts, mut sorted) = (vec![0u32; len], vec![0; len]);
        let mut edges = List::new();
        // The copies given to the seats before `seat`, and the cards that they still lack.
        let (mut seat, mut given, mut unmet) = (0, 0, 0);
        let mut is_deeper = true;
        loop {
            if is_deeper && seat == len {
                budget::spend(cost!(len, 4) + prices::hashed(needs.len() as u64))?;
                sorted.copy_from_slice(&counts);
                self.seats.sort(&mut sorted);
                let split = self.splits.number(&sorted)?;
                for ((rest, lack), count) in sorted.iter_mut().zip(&lacks).zip(&counts) {
                    *rest = lack - count;
                }
                self.seats.sort(&mut sorted);
                edges.push(Transition {
                    need: needs.number(&sorted)?,
                    split,
                    arrangements: arrangements(&counts, &is_like_last)?,
                })?;
                is_deeper = false;
            }
            let count = if is_deeper {
                u64::from(lacks[seat]).saturating_sub(later - unmet)
            } else if seat == 0 {
                return Ok(edges);
            } else {
                seat -= 1;
                given -= u64::from(counts[seat]);
                unmet -= u64::from(lacks[seat] - counts[seat]);
                u64::from(counts[seat]) + 1
            };
            budget::spend(prices::ITEM / 4)?;
            let most = if is_like_last[seat] {
                counts[seat - 1]
            } else {
                lacks[seat]
            };
            is_deeper = count <= u64::from(most).min(self.copies - given);
            if is_deeper {
                counts[seat] = count as u32;
                given += count;
                unmet += u64::from(lacks[seat]) - count;
                seat += 1;
            }
        }
    }
}

/// The ways to take hands of `sizes` from so many `cards`.
pub(super) fn multinomial(mut cards: u64, sizes: &[u32]) -> Result<BigUint> {
    let mut ways = BigUint::one();
    for size in sizes.iter().filter(|&&size| size > 0) {
        let choices = checked_binomial(cards, (*size).into())?;
        budget::spend(prices::product(width_of(&ways), width_of(&choices)) + prices::ALLOCATION)?;
        ways *= choices;
        cards -= u64::from(*size);
    }
    Ok(ways)
}

/// The different orders of `counts` within each run of alike seats.
fn arrangements(counts: &[u32], is_like_last: &[bool]) -> Result<u64> {
    let (mut orders, mut alike, mut equal) = (1u64, 1, 1);
    for seat in 1..counts.len() {
        if !is_like_last[seat] {
            (alike, equal) = (1, 1);
            continue;
        }
        alike += 1;
        equal = if counts[seat] == counts[seat - 1] {
            equal + 1
        } else {
            1
        };
        orders = orders.checked_mul(alike).ok_or_else(too_many)? / equal;
    }
    Ok(orders)
}

fn too_many() -> Error {
    Error::too_large("too large: there are too many ways to share a card among the hands")
}

/// Lists of one number for each seat, numbered as they are first met.
pub(super) struct Lists {
    /// By the list read as the digits of one word, or by the next free word if that is taken.
    numbers: HashMap<u64, u32>,
    base: u64,
    /// Whether the digits fit a word, so that no two lists share one.
    is_exact: bool,
    seats: usize,
    items: List<u32>,
    sums: List<u64>,
    held: Held,
}

impl Lists {
    /// For lists that nowhere exceed the largest of `sizes`.
    pub(super) fn new(sizes: &[u32]) -> Lists {
        // An even base would shift the first digits out of the word.
        let base = (u64::from(sizes.iter().copied().max().unwrap_or(0)) + 1) | 1;
        Lists {
            numbers: HashMap::default(),
            base,
            is_exact: sizes
                .iter()
                .try_fold(1, |all, _| base.checked_mul(all))
                .is_some(),
            seats: sizes.len(),
            items: List::new(),
            sums: List::new(),
            held: Held::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.sums.len()
    }

    fn get(&self, number: u32) -> &[u32] {
        &self.items[number as usize * self.seats..][..self.seats]
    }

    pub(super) fn sum(&self, number: u32) -> u64 {
        self.sums[number as usize]
    }

    #[inline]
    pub(super) fn number(&mut self, list: &[u32]) -> Result<u32> {
        let append = |key: u64, &item: &u32| key.wrapping_mul(self.base).wrapping_add(item.into());
        let mut key = list.iter().fold(0, append);
        while let Some(&number) = self.numbers.get(&key) {
            if self.is_exact || self.get(number) == list {
                return Ok(number);
            }
            key = key.wrapping_add(1);
        }
        let number = u32::try_from(self.len()).map_err(|_| too_many())?;
        budget::spend(prices::hashed(number.into()) + list.len() as u64)?;
        self.held.grow(cost!(3, size_of::<(u64, u32)>()))?;
        self.numbers.insert(key, number);
        list.iter().try_for_each(|&item| self.items.push(item))?;
        self.sums.push(list.iter().copied().map(u64::from).sum())?;
        Ok(number)
    }
}
