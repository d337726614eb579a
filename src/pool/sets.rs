//! The largest set of matching dice.

use num_bigint::BigUint;

use super::Pool;
use super::walk::Rule;
use crate::kernel::{Natural, Weights, with_natural};
use crate::limits::{List, budget, cost, prices};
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
            if let Some((sides, dice)) = self.whole_fair_throw()? {
                return largest_fair_set(sides, dice);
            }
            let step = |largest: i64, _, [count]: [u64; 1]| largest.max(count as i64);
            let trellis = self.trellis(&Pool::faces_of(&[self])?)?;
            Rule::new(0, step).stopping_when_done().walk([&trellis])
        })
    }

    /// The [largest set](Self::largest_set) if each die with a wild face may stand for any face.
    ///
    /// `is_wild` must be pure. Takes one operation for each branch of the [walk](Pool#cost), each
    /// size of set and each number of wild dice.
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
    /// // Liar's dice: ones are wild.
    /// let best = Pool::new(d(6), 5).largest_set_with_wilds(|&face| face == 1)?;
    /// assert_eq!(best.probability(&5).to_string(), "13/648");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn largest_set_with_wilds(&self, is_wild: impl Fn(&T) -> bool) -> Result<Distribution> {
        budget::question(self.limits, || {
            let faces = Pool::faces_of(&[self])?;
            budget::spend(cost!(faces.len(), prices::ITEM))?;
            let is_wild = List::collect(faces.iter().map(|face| is_wild(face)))?;
            let step = |(largest, wilds): (u64, u64), face: usize, [count]: [u64; 1]| {
                if is_wild[face] {
                    (largest, wilds + count)
                } else {
                    (largest.max(count), wilds)
                }
            };
            let sets = Rule::new((0, 0), step)
                .stopping_when_done()
                .walk([&self.trellis(&faces)?])?;
            sets.map_within(|&(largest, wilds)| Ok((largest + wilds) as i64))
        })
    }

    /// The sides and the number of the dice, if they are alike, fair, not certain and all kept.
    pub(super) fn whole_fair_throw(&self) -> Result<Option<(u64, u64)>> {
        let sides = self.fair_die().map_or(0, |die| die.support().len() as u64);
        let kept = self.kept()?;
        Ok((self.is_plain() && kept.is_all() && sides > 1).then(|| (sides, kept.len())))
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
