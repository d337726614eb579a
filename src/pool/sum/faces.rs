//! One die whose values follow the order of its faces, as a polynomial with few gaps.

use crate::distribution::Polynomial;
use crate::limits::{List, cost};
use crate::num::Weight;
use crate::pool::grid::Grid;
use crate::{Distribution, Order, Result};

/// The methods that read a die like this do much for each face, and are too slow for more.
const MOST_FACES: usize = 1 << 18;
/// At least one exponent in so many has a face.
const SPARSEST: u64 = 4;

pub(super) struct Faces<'a> {
    /// Exponents, ascending from 0, and their weights.
    pub(super) terms: List<(i64, Weight<'a>)>,
    /// The dice dropped at the low exponents, and at the high ones.
    pub(super) dropped: [u64; 2],
    pub(super) kept: u64,
    /// Whether the exponents count down from the highest value.
    is_mirrored: bool,
    origin: i64,
    stride: u64,
}

impl<'a> Faces<'a> {
    /// `None` unless the die has one of `values` for each face, in order, and few gaps.
    pub(super) fn new<T>(
        die: &'a Distribution<T>,
        (values, grid): (&[i64], &Grid),
        [highest, lowest]: [u64; 2],
        kept: u64,
    ) -> Result<Option<Self>> {
        let fits = values.len() == die.support().len()
            && values.len() <= MOST_FACES
            && grid.span < cost!(values.len(), SPARSEST);
        let Some(order) = Grid::order(values).filter(|_| fits) else {
            return Ok(None);
        };
        let exponents = values.iter().map(|&value| grid.index(value) as i64);
        let mut faces = Faces {
            terms: List::collect(exponents.zip(die.table().iter()))?,
            dropped: [lowest, highest],
            kept,
            is_mirrored: false,
            origin: grid.lowest,
            stride: grid.stride,
        };
        if order == Order::Descending {
            faces.terms.reverse();
            faces.dropped.reverse();
        }
        Ok(Some(faces))
    }

    pub(super) fn copied(&self) -> Result<Self> {
        let terms = List::collect(self.terms.iter().copied())?;
        Ok(Faces { terms, ..*self })
    }

    /// The same pool, with the exponents counted from the other end.
    pub(super) fn mirrored(&self) -> Result<Self> {
        let terms = self.terms.iter().rev();
        Ok(Faces {
            terms: List::collect(terms.map(|&(at, weight)| (self.span() - at, weight)))?,
            dropped: [self.dropped[1], self.dropped[0]],
            is_mirrored: !self.is_mirrored,
            ..*self
        })
    }

    pub(super) fn span(&self) -> i64 {
        self.terms[self.terms.len() - 1].0
    }

    /// The number of dice.
    pub(super) fn count(&self) -> u64 {
        self.kept + self.dropped[0] + self.dropped[1]
    }

    /// The highest sum of the kept exponents.
    pub(super) fn highest(&self) -> i128 {
        i128::from(self.kept) * i128::from(self.span())
    }

    /// The odds of the sums of the values, from the rolls by the sums of their exponents.
    pub(super) fn finish(&self, mut rolls: Polynomial) -> Result<Distribution> {
        if self.is_mirrored {
            rolls = rolls.mirrored()?.shifted(self.highest());
        }
        rolls.into_distribution(i128::from(self.origin) * i128::from(self.kept), self.stride)
    }
}
