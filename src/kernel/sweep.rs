//! The sweeps over a table with one row for each keep of a region.
//!
//! Dice of different kinds are independent, so each sweep is done for one kind after another.
//! A table must be wide enough for its results.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::One;

use super::{Multisets, Weights};
use crate::num::limbs;

/// Runs a loop with the table's width as a constant where it is small, so that rows of a few
/// limbs are handled as machine words.
macro_rules! with_width {
    ($table:expr, |$limbs:ident, $width:ident| $body:expr) => {
        with_width!($table, $limbs, $width, $body, [1 2 3 4])
    };
    ($table:expr, $limbs:ident, $width:ident, $body:expr, [$($small:literal)*]) => {{
        let (width, $limbs) = ($table.width(), $table.limbs_mut());
        match width {
            $($small => {
                let $width = || $small;
                $body
            })*
            _ => {
                let $width = || width;
                $body
            }
        }
    }};
}

/// The dice of one kind. A face is an index into the die's weights.
#[derive(Clone)]
pub(crate) struct Group {
    pub(crate) dice: usize,
    pub(crate) multisets: Multisets,
    pub(crate) weights: Weights,
    pub(crate) total: BigUint,
    pub(crate) is_rerollable: Vec<bool>,
}

impl Group {
    /// Whether every weight is 1.
    pub(super) fn is_fair(&self) -> bool {
        usize::try_from(&self.total) == Ok(self.weights.len())
    }
}

/// The keeps of some dice from each group. A keep is one multiset of each group, its *parts*, and
/// its number has the parts as digits, the first group's lowest.
pub(crate) struct Region<'a> {
    axes: Vec<Axis<'a>>,
    pub(crate) len: usize,
}

/// A group of which a region has at least one die.
struct Axis<'a> {
    group: &'a Group,
    dice: usize,
    stride: usize,
}

impl<'a> Region<'a> {
    pub(crate) fn new(groups: &'a [Group], dice_of: impl Fn(usize) -> usize) -> Self {
        let (mut axes, mut stride) = (Vec::new(), 1);
        for (index, group) in groups.iter().enumerate() {
            let dice = dice_of(index);
            if dice > 0 {
                axes.push(Axis {
                    group,
                    dice,
                    stride,
                });
                stride *= group.multisets.of_size(dice).end;
            }
        }
        Region { axes, len: stride }
    }

    /// Sets each keep to the weighted sum of the hands that it can be rolled into.
    ///
    /// That is the mean times the total weight of the dice that the keep leaves to roll.
    pub(crate) fn average(&self, table: &mut Weights) {
        for axis in &self.axes {
            let (is_fair, weights) = (axis.group.is_fair(), &axis.group.weights);
            let parts = axis.parts_with_room().rev();
            with_width!(table, |rows, width| {
                axis.walk(parts, rows, width, |row, mut larger| {
                    row.fill(0);
                    for face in 0..larger.len() {
                        add_weighted(row, larger.row(face, width()), is_fair, weights, face);
                    }
                })
            });
        }
    }

    /// Adds the weight of each keep to the hands that it can be rolled into, times the weight of
    /// that roll. This is the transpose of [`Self::average`].
    pub(crate) fn spread(&self, table: &mut Weights) {
        for axis in &self.axes {
            let (is_fair, weights) = (axis.group.is_fair(), &axis.group.weights);
            with_width!(table, |rows, width| {
                axis.walk(axis.parts_with_room(), rows, width, |row, mut larger| {
                    for face in 0..larger.len() {
                        add_weighted(larger.row(face, width()), row, is_fair, weights, face);
                    }
                })
            });
        }
    }

    /// Sets each keep to the greatest of the keeps inside it that leave out only rerollable faces.
    pub(crate) fn maximize(&self, table: &mut Weights) {
        for axis in &self.axes {
            let is_rerollable = &axis.group.is_rerollable;
            with_width!(table, |rows, width| {
                axis.walk(axis.parts_with_room(), rows, width, |row, mut larger| {
                    for face in (0..larger.len()).filter(|&face| is_rerollable[face]) {
                        raise(larger.row(face, width()), row);
                    }
                })
            });
        }
    }

    /// Multiplies each keep by the total weight of the dice in it, which makes up for the dice
    /// that it does not roll: all keeps are then over one denominator.
    pub(crate) fn rescale(&self, table: &mut Weights) {
        let mut copy = vec![0; table.width()];
        for axis in &self.axes {
            let mut power = BigUint::one();
            for size in 1..=axis.dice {
                power *= &axis.group.total;
                let (factor, parts) = (power.to_u64_digits(), axis.group.multisets.of_size(size));
                with_width!(table, |rows, width| {
                    let (copy, step) = (&mut copy[..width()], axis.stride * width());
                    for block in rows.chunks_exact_mut(axis.parts() * step) {
                        let of_size = &mut block[parts.start * step..parts.end * step];
                        for row in of_size.chunks_exact_mut(width()) {
                            multiply(row, &factor, copy);
                        }
                    }
                });
            }
        }
    }
}

impl Weights {
    /// The rows at `indices`, widened to `width`.
    pub(crate) fn gather(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
        width: usize,
    ) -> Weights {
        if width == self.width() {
            return self.select(indices);
        }
        let mut gathered = Weights::zeros(indices.len(), width);
        for (row, index) in indices.enumerate() {
            gathered.add(row, self.at(index));
        }
        gathered
    }

    pub(crate) fn set_zero(&mut self, index: usize) {
        self.row_mut(index).fill(0);
    }
}

/// The rows of the keeps with one more die of some kind than a given keep.
struct Larger<'a> {
    /// The limbs from the row of the next part onwards.
    limbs: &'a mut [u64],
    parts: &'a [u32],
    next_part: usize,
    stride: usize,
}

impl Larger<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.parts.len()
    }

    #[inline(always)]
    fn row(&mut self, face: usize, width: usize) -> &mut [u64] {
        let start = (self.parts[face] as usize - self.next_part) * self.stride * width;
        &mut self.limbs[start..start + width]
    }
}

impl Axis<'_> {
    fn parts(&self) -> usize {
        self.group.multisets.of_size(self.dice).end
    }

    fn parts_with_room(&self) -> Range<usize> {
        0..self.group.multisets.of_size(self.dice).start
    }

    /// Visits every keep whose part on this axis is among `parts`, in their order.
    #[inline(always)]
    fn walk(
        &self,
        parts: impl Iterator<Item = usize> + Clone,
        rows: &mut [u64],
        width: impl Fn() -> usize,
        mut visit: impl FnMut(&mut [u64], Larger<'_>),
    ) {
        let step = self.stride * width();
        for block in rows.chunks_exact_mut(self.parts() * step) {
            for part in parts.clone() {
                let (own, later) = block[part * step..].split_at_mut(step);
                for start in (0..self.stride).map(|row| row * width()) {
                    let larger = Larger {
                        limbs: &mut later[start..],
                        parts: self.group.multisets.larger(part),
                        next_part: part + 1,
                        stride: self.stride,
                    };
                    visit(&mut own[start..start + width()], larger);
                }
            }
        }
    }
}

/// `sum += row * weights[face]`.
#[inline(always)]
fn add_weighted(sum: &mut [u64], row: &[u64], is_fair: bool, weights: &Weights, face: usize) {
    if is_fair {
        return limbs::add(sum, row);
    }
    match weights.row(face) {
        &[word] => limbs::add_multiple(sum, row, word),
        weight => limbs::add_product(sum, row, weight),
    }
}

/// `best = max(best, row)`, without a branch: which is greater is hard to predict.
#[inline(always)]
fn raise(best: &mut [u64], row: &[u64]) {
    let mut is_less = false;
    for (&ours, &theirs) in best.iter().zip(row) {
        is_less = (ours < theirs) | ((ours == theirs) & is_less);
    }
    let mask = u64::from(is_less).wrapping_neg();
    for (ours, &theirs) in best.iter_mut().zip(row) {
        *ours ^= (*ours ^ theirs) & mask;
    }
}

/// `row *= factor`, with `copy` as scratch space of the same width.
#[inline(always)]
fn multiply(row: &mut [u64], factor: &[u64], copy: &mut [u64]) {
    copy.copy_from_slice(row);
    row.fill(0);
    limbs::add_multiple(row, copy, factor[0]);
    for (shift, &word) in factor.iter().enumerate().skip(1) {
        limbs::add_multiple(&mut row[shift..], copy, word);
    }
}
