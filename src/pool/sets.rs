//! Matching and consecutive dice.

use std::hash::Hash;

use num_bigint::BigUint;

use super::Pool;
use super::fold::check_count;
use super::trellis::Trellis;
use super::walk::Rule;
use crate::kernel::{Natural, Weights, with_natural};
use crate::limits::{budget, cost};
use crate::num::{power_bits, width_for};
use crate::{Distribution, Result};

impl<T: Ord + Clone> Pool<T> {
    /// The most kept dice that show the same face. It is 0 for no dice.
    ///
    /// Takes O(n² log n) for n like fair dice that are all kept, whatever their faces. Any other
    /// pool takes one operation for each branch of the [walk](Pool#cost) and each size of set.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let birthdays = Pool::new(d(365), 23).largest_set()?;
    /// assert_eq!(format!("{:.4}", birthdays.at_least(&2)), "0.5073");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn largest_set(&self) -> Result<Distribution> {
        budget::question(self.limits, || {
            let kept = self.kept()?;
            let sides = self.fair_die().map_or(0, |die| die.support().len() as u64);
            if kept.is_all() && sides > 1 {
                return largest_fair_set(sides, kept.len());
            }
            let faces = Pool::faces_of(&[self])?;
            let step = |largest: i64, _, [count]: [u64; 1]| largest.max(count as i64);
            self.walk_either_way(&faces, 0, step, 0)
        })
    }

    /// The sizes of the sets of kept dice that show the same face, largest first.
    ///
    /// A die that matches no other is a set of 1, so a full house is `[3, 2]` and a pair in five
    /// dice is `[2, 1, 1, 1]`. Takes one operation for each branch of the [walk](Pool#cost) and
    /// each list of sizes so far.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits), or more than `u32::MAX` dice are
    /// kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let sizes = Pool::new(d(6), 5).set_sizes()?;
    /// assert_eq!(sizes.probability(&vec![3, 2]).to_string(), "25/648");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn set_sizes(&self) -> Result<Distribution<Vec<u32>>> {
        budget::question(self.limits, || {
            let kept = self.kept()?.len();
            check_count(kept)?;
            let faces = Pool::faces_of(&[self])?;
            let step = |mut sizes: Vec<u32>, _, [count]: [u64; 1]| {
                let count = count as u32;
                if count > 0 {
                    sizes.reserve_exact(1);
                    sizes.insert(sizes.partition_point(|&size| size >= count), count);
                }
                sizes
            };
            let heap_bytes = cost!(kept.min(faces.len() as u64), size_of::<u32>());
            self.walk_either_way(&faces, Vec::new(), step, heap_bytes)
        })
    }

    /// Runs a rule that may meet the faces in either order, and may stop after the last kept die.
    fn walk_either_way<S: Ord + Hash + Clone>(
        &self,
        faces: &[&T],
        start: S,
        step: impl Fn(S, usize, [u64; 1]) -> S,
        heap_bytes: u64,
    ) -> Result<Distribution<S>> {
        let trellis = Trellis::new(self, faces, &self.kept()?)?;
        let rule = Rule {
            start,
            step,
            stops_when_done: true,
            heap_bytes,
        };
        rule.walk([&trellis])
    }
}

impl Pool {
    /// The most consecutive integers that the kept dice show. It is 0 for no dice.
    ///
    /// Takes one operation for each branch of the [walk](Pool#cost) and each pair of lengths, the
    /// longest so far and the current.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Pool, d};
    ///
    /// let straight = Pool::new(d(6), 5).longest_straight()?;
    /// assert_eq!(straight.probability(&5).to_string(), "5/162");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn longest_straight(&self) -> Result<Distribution> {
        budget::question(self.limits, || {
            let faces = Pool::faces_of(&[self])?;
            // A run is its length and its latest face, which is next to this one in either direction.
            let step =
                |(longest, run): (i64, Option<(i64, i64)>), index: usize, [count]: [u64; 1]| {
                    if count == 0 {
                        return (longest, None);
                    }
                    let face = *faces[index];
                    let continued = run.filter(|&(_, latest)| latest.abs_diff(face) == 1);
                    let length = continued.map_or(1, |(length, _)| length + 1);
                    (longest.max(length), Some((length, face)))
                };
            let runs = self.walk_either_way(&faces, (0, None), step, 0)?;
            runs.map_within(|&(longest, _)| Ok(longest))
        })
    }
}

/// The largest set among `dice` fair dice, at least one, of at least two sides.
fn largest_fair_set(sides: u64, dice: u64) -> Result<Distribution> {
    let bits = power_bits(&sides.into(), dice);
    let width = width_for(bits);
    // Two rows of counts, the binomials and the result, as big integers and then in a table.
    budget::check_memory(cost!(dice + 1, width.saturating_add(6), 5 * 8))?;
    let per_number = if width > 2 { 110 } else { 8 };
    let per_count = cost!(width, width_for(dice) / 8 + 3).saturating_add(per_number);
    budget::check_steps(cost!(dice, dice / 2, per_count))?;
    let sizes = dice.div_ceil(sides)..=dice;
    for most in sizes.clone() {
        let lengths = (0..=depth(sides, dice, most)).map(|full| dice - full * (most + 1) + 1);
        let binomials = cost!(dice - most, width_for(dice) * 8 + 60);
        budget::spend(cost!(lengths.sum::<u64>(), per_count).saturating_add(binomials))?;
    }
    let weights = with_natural!(bits, N => {
        let mut smaller = N::from(0u64);
        let exactly = sizes.clone().map(|most| {
            let mut rolls = rolls_with_no_set_above::<N>(sides, dice, most);
            let previous = std::mem::replace(&mut smaller, rolls.to_owned());
            rolls -= &previous;
            rolls
        });
        Weights::from_naturals(&exactly.collect::<Vec<_>>())
    });
    Distribution::from_table_within(sizes.map(|size| size as i64).collect(), weights)
}

/// The most faces that can each show more than `most` times.
fn depth(sides: u64, dice: u64, most: u64) -> u64 {
    sides.min(dice / (most + 1))
}

/// With m = `most`, this is n! times the coefficient of x^n in (1 + x + ... + x^m / m!)^s.
///
/// Call it A(s, n). One more die spoils a roll only by joining a set of exactly m, so
///
/// ```text
/// A(s, n + 1) = s·(A(s, n) - C(n, m)·A(s - 1, n - m))
/// ```
///
/// Each side fewer needs m + 1 dice fewer, so only a few values of s take part.
fn rolls_with_no_set_above<N: Natural>(sides: u64, dice: u64, most: u64) -> N {
    // C(m, m), C(m + 1, m) and so on.
    let choices = (most..dice).scan(BigUint::from(1u8), |binomial, n| {
        let current = N::from_big(binomial);
        *binomial *= n + 1;
        *binomial /= n + 1 - most;
        Some(current)
    });
    let choices: Vec<N> = choices.collect();
    let mut with_fewer_sides: Vec<N> = Vec::new();
    for full in (0..=depth(sides, dice, most)).rev() {
        let (sides, dice) = (N::from(sides - full), dice - full * (most + 1));
        let mut counts = Vec::with_capacity(dice as usize + 1);
        counts.push(N::one());
        for n in 0..dice as usize {
            let mut open = counts[n].clone();
            if let Some(others) = n.checked_sub(most as usize)
                && let Some(rolls) = with_fewer_sides.get(others)
            {
                open -= &choices[others].times(rolls);
            }
            counts.push(open.times(&sides));
        }
        with_fewer_sides = counts;
    }
    with_fewer_sides.swap_remove(dice as usize)
}
