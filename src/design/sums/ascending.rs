//! Splitting a cyclotomic target into a small die and a large one.
//!
//! Each die is a product of powers of 1 - x^d, for d among the orders of the target's factors.
//! Choosing those powers from the lowest d up settles the dice's faces from the lowest up, and a
//! small die soon runs out of faces. Series wrap modulo 2⁶⁴. That loses no split and makes up none,
//! as no coefficient of a product of true dice is that large.
//!
//! Such dice are symmetric, so the lower half of the small one gives the whole. Its value at 2 must
//! then divide the target's.

use num_bigint::BigUint;
use num_traits::Zero;

use super::backtrack::value_at_two;
use super::{FaceCounts, Factorizations};
use crate::Result;
use crate::limits::{List, budget, cost, prices};
use crate::num::width_of;

struct Ascent<'a> {
    /// Descending, each with a bound on the size of its power.
    orders: &'a [(usize, i64)],
    /// Their product is the target.
    series: [List<u64>; 2],
    /// Which of them is the small die, and its number of faces.
    small: (usize, u64),
    at_two: &'a BigUint,
    splits: &'a mut Factorizations,
}

/// Finds every ordered pair of dice whose product is `target`.
pub(super) fn split(
    target: &FaceCounts,
    orders: &[(usize, i64)],
    faces: [u64; 2],
    splits: &mut Factorizations,
) -> Result<()> {
    let (len, content) = (target[target.len() - 1].0 + 1, target[0].1);
    let small = usize::from(faces[1] < faces[0]);
    budget::spend(cost!(content.min(faces[small]), 10))?;
    let at_two = &value_at_two(target);
    for zeros in (1..=content.min(faces[small])).filter(|&zeros| content.is_multiple_of(zeros)) {
        let mut series = [List::filled(0, len)?, List::filled(0, len)?];
        series[small][0] = zeros;
        target
            .iter()
            .for_each(|&(exponent, count)| series[1 - small][exponent as usize] = count / zeros);
        Ascent {
            orders,
            series,
            small: (small, faces[small]),
            at_two,
            splits,
        }
        .settle(orders.len(), 0, faces)?;
    }
    Ok(())
}

impl Ascent<'_> {
    /// Chooses the powers of the first `open` orders. Terms before `from` leave `blanks` faces.
    fn settle(&mut self, open: usize, from: usize, mut blanks: [u64; 2]) -> Result<()> {
        let len = self.series[0].len();
        let next = self.orders[..open].last().filter(|next| next.0 < len);
        let end = next.map_or(len, |next| next.0);
        budget::spend(cost!(end - from, 2) + 30)?;
        for (series, blanks) in self.series.iter().zip(&mut blanks) {
            let left = series[from..end]
                .iter()
                .try_fold(*blanks, |left, &count| left.checked_sub(count));
            let Some(left) = left else { return Ok(()) };
            *blanks = left;
        }
        let Some(&(order, most)) = next else {
            let terms = |series: &List<u64>| {
                (0..)
                    .zip(series.iter().copied())
                    .filter(|term| term.1 > 0)
                    .collect()
            };
            return match blanks {
                [0, 0] => self.splits.push(self.series.each_ref().map(terms)),
                _ => Ok(()),
            };
        };
        budget::spend(cost!(most, 6))?;
        for power in -most..=most {
            let count = |die: usize, power: i64| {
                let series = &self.series[die];
                series[order].wrapping_sub(series[0].wrapping_mul(power as u64))
            };
            let (counts, small) = ([count(0, power), count(1, -power)], self.small.0);
            if counts[0] <= blanks[0]
                && counts[1] <= blanks[1]
                && self.may_go_on(order, counts[small], blanks[small])?
            {
                self.transfer(order, power)?;
                self.settle(open - 1, order, blanks)?;
                self.transfer(order, -power)?;
            }
        }
        Ok(())
    }

    /// Whether the small die, with `blanks` left before `order`, may have `count` faces there.
    fn may_go_on(&self, order: usize, count: u64, blanks: u64) -> Result<bool> {
        let (small, faces) = self.small;
        if blanks - count >= faces - faces / 2 {
            return Ok(true);
        }
        budget::spend(order as u64 / 2 + 4 * prices::ALLOCATION)?;
        let counts = self.series[small][..order].iter().copied().chain([count]);
        let known: FaceCounts = (0..).zip(counts).filter(|term| term.1 > 0).collect();
        let face = |place: u64| {
            let mut seen = 0;
            let term = known.iter().find(|term| {
                seen += term.1;
                seen > place
            });
            term.map_or(0, |term| term.0)
        };
        let degree = face((faces - 1) / 2) + face(faces / 2);
        let lower = known.iter().copied().filter(|term| 2 * term.0 <= degree);
        let upper = lower.clone().rev().filter(|term| 2 * term.0 < degree);
        let whole: FaceCounts = lower
            .chain(upper.map(|(at, it)| (degree - at, it)))
            .collect();
        if whole[..whole.partition_point(|term| term.0 <= order as u64)] != known {
            return Ok(false);
        }
        let divisor = value_at_two(&whole);
        budget::spend(2 * degree + 2 * prices::product(width_of(self.at_two), width_of(&divisor)))?;
        Ok((self.at_two % divisor).is_zero())
    }

    /// Moves a power of 1 - x^order from the second die to the first.
    fn transfer(&mut self, order: usize, power: i64) -> Result<()> {
        let [first, second] = &mut self.series;
        let (gains, loses) = if power > 0 {
            (first, second)
        } else {
            (second, first)
        };
        for _ in 0..power.abs() {
            budget::spend(cost!(gains.len() - order, 2))?;
            for at in (order..gains.len()).rev() {
                gains[at] = gains[at].wrapping_sub(gains[at - order]);
            }
            for at in order..loses.len() {
                loses[at] = loses[at].wrapping_add(loses[at - order]);
            }
        }
        Ok(())
    }
}
