//! Which hands of a deal may change places without a rule noticing.

use std::ops::Range;

use crate::Result;
use crate::limits::{Held, budget, cost, prices};

/// The hands, seated so that those of a class are side by side. A list with one number for each
/// seat stands for all its arrangements within the classes, and is kept ascending in each.
pub(super) struct Seats {
    /// For each seat, the index of its hand in the deal.
    hands: Vec<usize>,
    /// Those of more than one seat. They come first.
    classes: Vec<Range<usize>>,
    _held: Held,
}

impl Seats {
    /// Takes all hands of one size to be alike.
    pub(super) fn new(sizes: &[u32]) -> Result<Seats> {
        budget::spend(prices::sort(sizes.len() as u64))?;
        let mut hands: Vec<_> = (0..sizes.len()).collect();
        hands.sort_by_key(|&hand| sizes[hand]);
        Seats::of_classes(hands.chunk_by(|&a, &b| sizes[a] == sizes[b]))
    }

    fn of_classes<'a>(listed: impl Iterator<Item = &'a [usize]>) -> Result<Seats> {
        let (mut hands, mut classes, mut alone) = (Vec::new(), Vec::new(), Vec::<usize>::new());
        for class in listed {
            if class.len() == 1 {
                alone.extend(class);
            } else {
                classes.push(hands.len()..hands.len() + class.len());
                hands.extend(class);
            }
        }
        hands.extend(alone);
        // This covers the walk's few lists of one number for each seat too.
        let _held = Held::new(cost!(hands.len(), 64))?;
        Ok(Seats {
            hands,
            classes,
            _held,
        })
    }

    pub(super) fn hands(&self) -> &[usize] {
        &self.hands
    }

    pub(super) fn classes(&self) -> &[Range<usize>] {
        &self.classes
    }

    pub(super) fn sort(&self, numbers: &mut [u32]) {
        for class in &self.classes {
            numbers[class.clone()].sort_unstable();
        }
    }

    /// Whether `test` holds for every arrangement of `numbers`. It gets them in the order of the
    /// hands.
    pub(super) fn all_arrangements(
        &self,
        numbers: &[u32],
        mut test: impl FnMut(&mut [u32]) -> Result<bool>,
    ) -> Result<bool> {
        let (mut by_seat, mut by_hand) = (numbers.to_vec(), numbers.to_vec());
        loop {
            for (&hand, &number) in self.hands.iter().zip(&by_seat) {
                by_hand[hand] = number;
            }
            if !test(&mut by_hand)? {
                return Ok(false);
            }
            let mut classes = self.classes.iter();
            if !classes.any(|class| next_permutation(&mut by_seat[class.clone()])) {
                return Ok(true);
            }
        }
    }

    /// Splits the classes, keeping together only the hands that `are_alike`, an equivalence.
    pub(super) fn refined(
        &self,
        mut are_alike: impl FnMut(usize, usize) -> Result<bool>,
    ) -> Result<Seats> {
        let mut parts = Vec::<Vec<usize>>::new();
        for class in &self.classes {
            let first_part = parts.len();
            'hands: for &hand in &self.hands[class.clone()] {
                for part in &mut parts[first_part..] {
                    if are_alike(part[0], hand)? {
                        part.push(hand);
                        continue 'hands;
                    }
                }
                parts.push(vec![hand]);
            }
        }
        let alone = &self.hands[self.classes.last().map_or(0, |class| class.end)..];
        Seats::of_classes(parts.iter().map(Vec::as_slice).chain(alone.chunks(1)))
    }
}

/// Steps to the next arrangement in dictionary order. False if it wraps round to the first.
fn next_permutation(items: &mut [u32]) -> bool {
    let rise = items.windows(2).rposition(|pair| pair[0] < pair[1]);
    items[rise.map_or(0, |at| at + 1)..].reverse();
    let Some(at) = rise else { return false };
    let larger = at + 1 + items[at + 1..].partition_point(|&item| item <= items[at]);
    items.swap(at, larger);
    true
}
