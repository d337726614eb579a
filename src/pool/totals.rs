//! Symbol dice, whose faces add up by component.

use super::Pool;
use super::walk::Rule;
use crate::error::checked_outcome;
use crate::limits::budget;
use crate::{Distribution, Result};

impl<const N: usize> Pool<[i64; N]> {
    /// The total of each kind of symbol on the kept dice. No dice total zeros.
    ///
    /// A face lists its symbols, such as `[successes, advantages]`. Keeps and drops rank faces as
    /// arrays do: by the first symbol, then by the next. [`marginals`](Distribution::marginals)
    /// gives the odds of each total alone, and [`TwoWay`](crate::report::TwoWay) shows two.
    ///
    /// Like dice that are all kept take one operation for each face and possible result. Any other
    /// pool costs the same as a [`sum`](Pool::sum) with as many outcomes.
    ///
    /// # Errors
    ///
    /// If a total overflows an `i64`, or the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Die, Pool};
    ///
    /// // Each face is [hits, surges].
    /// let die = Die::from_faces([[0, 0], [1, 0], [1, 1], [2, 0]])?;
    /// let totals = Pool::new(die, 3).totals()?;
    /// assert_eq!(totals.probability(&[6, 0]).to_string(), "1/64");
    /// let critical = totals.probability_that(|&[hits, surges]| hits >= 4 && surges >= 1);
    /// assert_eq!(critical.to_string(), "3/16");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn totals(&self) -> Result<Distribution<[i64; N]>> {
        budget::question(self.limits, || {
            let mut ranges = [(0, 0); N];
            for (symbol, range) in ranges.iter_mut().enumerate() {
                let alone = self.sum_by_within(|face| face[symbol])?;
                *range = (*alone.lowest(), *alone.highest());
            }
            let faces = Pool::faces_of(&[self])?;
            let Some(packing) = Packing::new(ranges, &faces) else {
                return self.totals_by_walk(&faces);
            };
            let packed = self.sum_by_within(|face| packing.pack(face))?;
            packed.map_within(|&sum| Ok(packing.unpack(sum)))
        })
    }

    fn totals_by_walk(&self, faces: &[&[i64; N]]) -> Result<Distribution<[i64; N]>> {
        // A partial total may overflow an `i64` although no whole one does.
        let rule = Rule::new(
            [0i128; N],
            |totals: [i128; N], face: usize, [count]: [u64; 1]| {
                std::array::from_fn(|at| {
                    totals[at] + i128::from(faces[face][at]) * i128::from(count)
                })
            },
        );
        let totals = rule.stopping_when_done().walk([&self.trellis(faces)?])?;
        totals.map_within(|totals| {
            let mut narrow = [0; N];
            for (narrow, &total) in narrow.iter_mut().zip(totals) {
                *narrow = checked_outcome(total)?;
            }
            Ok(narrow)
        })
    }
}

/// Kronecker substitution: the symbols are the digits of one integer, in a mixed radix so large
/// that no total carries. Packed faces then add up as numbers do, and totals keep their order.
struct Packing<const N: usize> {
    /// What one of each symbol is worth.
    places: [i64; N],
    lowest: [i64; N],
    packed_lowest: i64,
}

impl<const N: usize> Packing<N> {
    /// For totals within `ranges`. `None` if one of those, or of the `faces`, would overflow.
    fn new(ranges: [(i64, i64); N], faces: &[&[i64; N]]) -> Option<Self> {
        let (mut places, mut next_place) = ([0; N], 1i64);
        for (place, (lowest, highest)) in places.iter_mut().zip(ranges).rev() {
            *place = next_place;
            next_place = next_place.checked_mul(highest.checked_sub(lowest)?.checked_add(1)?)?;
        }
        let checked_pack = |symbols: &[i64; N]| {
            let mut digits = symbols.iter().zip(places);
            digits.try_fold(0i64, |sum, (digit, place)| {
                sum.checked_add(digit.checked_mul(place)?)
            })
        };
        let (lowest, highest) = (ranges.map(|range| range.0), ranges.map(|range| range.1));
        let mut all = faces.iter().copied().chain([&highest]);
        all.try_for_each(|symbols| checked_pack(symbols).map(drop))?;
        Some(Packing {
            places,
            lowest,
            packed_lowest: checked_pack(&lowest)?,
        })
    }

    fn pack(&self, face: &[i64; N]) -> i64 {
        let digits = face.iter().zip(self.places);
        digits.map(|(digit, place)| digit * place).sum()
    }

    fn unpack(&self, sum: i64) -> [i64; N] {
        let mut rest = sum - self.packed_lowest;
        std::array::from_fn(|symbol| {
            let digit = rest / self.places[symbol];
            rest %= self.places[symbol];
            self.lowest[symbol] + digit
        })
    }
}
