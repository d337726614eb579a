//! Truncated power series that count rolls by their score and by how many dice they mark.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use num_bigint::BigUint;

use super::{Distribution, Polynomial};
use crate::Result;
use crate::kernel::binomials;
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{power_bits, width_for};

/// How many dice are marked at each of the two ends of a pool.
pub(crate) type Marks = [u64; 2];

/// The polynomial of the rolls with each number of marks. None is zero.
#[derive(Clone, Default)]
pub(crate) struct Series(pub(crate) BTreeMap<Marks, Polynomial>);

impl Series {
    pub(crate) fn unmarked(scores: Polynomial) -> Series {
        Series(
            (!scores.is_zero())
                .then_some(([0, 0], scores))
                .into_iter()
                .collect(),
        )
    }

    /// One roll, with the marks and score that `term` gives a face. It may leave faces out.
    pub(crate) fn of<T>(
        roll: &Distribution<T>,
        term: impl Fn(&T) -> Option<(Marks, i64)>,
    ) -> Result<Series> {
        budget::spend(cost!(roll.support().len(), 2 * prices::ITEM))?;
        let faces = roll.support().iter().zip(roll.table().iter());
        let mut terms = List::collect(faces.filter_map(|(face, it)| Some((term(face)?, it))))?;
        terms.sort_unstable_by_key(|((marks, _), _)| *marks);
        let mut series = Series::default();
        for run in terms.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let scores = run.iter().map(|&((_, score), it)| (score.into(), it));
            series.add(run[0].0.0, Polynomial::from_terms(scores)?)?;
        }
        Ok(series)
    }

    /// Adds `a · b`, without the terms that have more marks than `most`, or than `both` in all.
    pub(crate) fn add_product(
        &mut self,
        a: &Series,
        b: &Series,
        most: Marks,
        both: u64,
    ) -> Result<()> {
        budget::spend(cost!(a.0.len() + 1, b.0.len() + 1, 4))?;
        for (a_marks, a) in &a.0 {
            for (b_marks, b) in &b.0 {
                let marks = [a_marks[0] + b_marks[0], a_marks[1] + b_marks[1]];
                if marks[0] <= most[0] && marks[1] <= most[1] && marks[0] + marks[1] <= both {
                    self.add(marks, a.times(b)?)?;
                }
            }
        }
        Ok(())
    }

    /// `self^count`, up to `most` marks.
    ///
    /// Split the series into U, with no marks, and M. Each factor M adds a mark, so only the first
    /// few terms of Σ C(n, i)·M^i·U^(n-i) matter, and Horner's rule sums those.
    pub(crate) fn pow(mut self, count: u64, most: Marks) -> Result<Series> {
        let both = most[0] + most[1];
        let unmarked = self.0.remove(&[0, 0]);
        let unmarked = unmarked.map_or_else(|| Polynomial::constant(BigUint::ZERO), Ok)?;
        let factors = if self.0.is_empty() {
            0
        } else {
            count.min(both)
        };
        let width = width_for(power_bits(&count.into(), factors).min(count));
        let _ways = Held::new(cost!(factors, prices::big_bytes(width)))?;
        budget::spend(cost!(factors, width + 10, 10))?;
        let ways: Vec<_> = binomials(count).take(factors as usize + 1).collect();
        let (mut sum, mut power) = (Series::default(), unmarked.pow(count - factors)?);
        for (to_come, ways) in ways.iter().enumerate().rev() {
            let mut next = Series::unmarked(power.scaled(ways)?);
            next.add_product(&sum, &self, most, both - to_come as u64)?;
            sum = next;
            if to_come > 0 {
                power = power.times(&unmarked)?;
            }
        }
        Ok(sum)
    }

    fn add(&mut self, marks: Marks, scores: Polynomial) -> Result<()> {
        match self.0.entry(marks) {
            Entry::Occupied(mut sum) => sum.get_mut().add(&scores)?,
            Entry::Vacant(place) => drop(place.insert(scores)),
        }
        Ok(())
    }
}
