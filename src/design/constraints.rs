//! What a die must be like, and the clashes between such demands.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use super::blanks::{Blanks, ValueRun, times};
use crate::error::counted;
use crate::limits::{budget, collect_under_ceiling, cost, prices};
use crate::{Error, Limits, Result};

/// Stands for an open end of the sum. No die's faces add up to as much.
const UNBOUNDED: i128 = 1 << 100;

/// What a die must be like. It has to meet every constraint that is set.
///
/// Nothing is checked until a search starts. Setting a constraint again replaces it.
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, Objective, Ties, optimize_faces};
///
/// let constraints = Constraints::new(6, 0..=9).sum_within(..=21).max_repeats(2).fixed([1]);
/// let best = optimize_faces(&constraints, &Objective::win_against([d(6)], Ties::Half))?;
/// assert_eq!(best.die().faces(), [0, 1, 3, 5, 6, 6]);
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Constraints {
    faces: u32,
    /// Ascending runs of consecutive values, with gaps between them.
    values: Result<Vec<(i64, i64)>>,
    sum: (i128, i128),
    max_repeats: u32,
    /// Ascending.
    fixed: Result<Vec<i64>>,
    pub(super) limits: Option<Limits>,
}

impl Constraints {
    /// A die with `faces` faces, each a number in `values`. See [`Constraints`] for an example.
    pub fn new(faces: u32, values: RangeInclusive<i64>) -> Self {
        let empty = || Error::invalid_input(format!("the range of values {values:?} is empty"));
        let runs = (!values.is_empty()).then(|| vec![(*values.start(), *values.end())]);
        let runs = runs.ok_or_else(empty);
        Constraints::from_runs(faces, runs)
    }

    /// A die with `faces` faces, each one of `values`. Their order and repeats do not matter.
    ///
    /// ```
    /// use dice::d;
    /// use dice::design::{Constraints, Objective, Ties, optimize_faces};
    ///
    /// let coins = Constraints::from_values(4, [1, 2, 5, 10, 20]).sum(26);
    /// let best = optimize_faces(&coins, &Objective::win_against([d(12)], Ties::Lose))?;
    /// assert_eq!(best.die().faces(), [1, 5, 10, 10]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn from_values(faces: u32, values: impl IntoIterator<Item = i64>) -> Self {
        let runs = sorted(values, "the list of values").and_then(|values| {
            if values.is_empty() {
                return Err(Error::invalid_input("the list of values is empty"));
            }
            let runs = values.chunk_by(|a, b| a.abs_diff(*b) <= 1);
            Ok(runs.map(|run| (run[0], run[run.len() - 1])).collect())
        });
        Constraints::from_runs(faces, runs)
    }

    fn from_runs(faces: u32, values: Result<Vec<(i64, i64)>>) -> Self {
        Constraints {
            faces,
            values,
            sum: (-UNBOUNDED, UNBOUNDED),
            max_repeats: u32::MAX,
            fixed: Ok(Vec::new()),
            limits: None,
        }
    }

    /// The faces must add up to `total`. The [module](super) has an example.
    pub fn sum(self, total: i64) -> Self {
        self.sum_within(total..=total)
    }

    /// The sum of the faces must be in `totals`, such as `20..=24` or `..30`. It is free by
    /// default. See [`Constraints`] for an example.
    pub fn sum_within(self, totals: impl RangeBounds<i64>) -> Self {
        let end = |bound: Bound<&i64>, inwards: i128| match bound {
            Bound::Included(&total) => total.into(),
            Bound::Excluded(&total) => i128::from(total) + inwards,
            Bound::Unbounded => -inwards * UNBOUNDED,
        };
        let sum = (end(totals.start_bound(), 1), end(totals.end_bound(), -1));
        Constraints { sum, ..self }
    }

    /// No value may be on more than `count` faces, so 1 makes them all differ. See
    /// [`Constraints`] for an example.
    pub fn max_repeats(self, count: u32) -> Self {
        let max_repeats = count;
        Constraints {
            max_repeats,
            ..self
        }
    }

    /// The die must have these faces. They count towards its number of faces, its sum and its
    /// repeats, and must be among its values. See [`Constraints`] for an example.
    pub fn fixed(self, faces: impl IntoIterator<Item = i64>) -> Self {
        let fixed = sorted(faces, "the list of fixed faces");
        Constraints { fixed, ..self }
    }

    /// Sets the limits of the search.
    ///
    /// ```
    /// use dice::design::{Constraints, Objective, Ties, optimize_faces};
    /// use dice::{Limits, d};
    ///
    /// let hurried = Constraints::new(20, 1..=100).sum(900).limits(Limits::new().steps(1000));
    /// let refusal = optimize_faces(&hurried, &Objective::win_against([d(100)], Ties::Lose));
    /// assert!(refusal.unwrap_err().is_too_large());
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        Constraints {
            limits: Some(limits),
            ..self
        }
    }

    /// Takes out the fixed faces, and finds the clashes that need no search.
    pub(super) fn blanks(&self) -> Result<Blanks> {
        let values = self.values.as_ref().map_err(Error::clone)?;
        let fixed = self.fixed.as_ref().map_err(Error::clone)?;
        check_faces(self.faces)?;
        if self.sum.0 > self.sum.1 {
            let (low, high) = self.sum;
            return Err(Error::invalid_input(format!(
                "the range of sums from {low} to {high} is empty"
            )));
        }
        budget::spend(cost!(values.len() + fixed.len(), 2 * prices::ALLOCATION))?;
        budget::check_memory(cost!(values.len() + 2 * fixed.len(), 64))?;
        if let Some(clash) = self.clash(values, fixed) {
            return Err(Error::no_solution(clash));
        }

        let mut fixed = fixed.clone();
        // The search wants a blank to fill, so a finished die gives up one face to it.
        let runs = match fixed.len() == self.faces as usize {
            true => Vec::from_iter(fixed.pop().map(|face| (face, face, 1))),
            false => self.runs_left(values, &fixed),
        };
        let blanks = Blanks::new(u64::from(self.faces) - fixed.len() as u64, &runs, fixed);
        let blanks = blanks.ok_or_else(|| self.lack_of_room(values))?;
        let ((least, most), stride) = (blanks.totals(), blanks.stride);
        let blanks = blanks.with_total(self.sum).ok_or_else(|| {
            self.unreachable_sum(&match self.sum {
                (_, high) if high < least => format!(": the least possible sum is {least}"),
                (low, _) if low > most => format!(": the greatest possible sum is {most}"),
                _ => format!(": every possible sum is {least} plus a multiple of {stride}"),
            })
        })?;
        blanks.trimmed().ok_or_else(|| self.unreachable_sum(""))
    }

    /// The ascending ranges in which a die's lowest face may be. `shape` gives its faces above that
    /// one, ascending, each with its copies.
    pub(super) fn lowest_faces(&self, shape: &[(u64, u64)]) -> Result<Vec<(i128, i128)>> {
        let values = self.values.as_ref().map_err(Error::clone)?;
        let fixed = self.fixed.as_ref().map_err(Error::clone)?;
        budget::spend(
            cost!(shape.len(), values.len() + fixed.len(), prices::ITEM) + prices::ALLOCATION,
        )?;
        if shape.iter().any(|face| face.1 > self.max_repeats.into()) {
            return Ok(Vec::new());
        }
        let sum: i128 = shape.iter().map(|face| times(face.1, face.0) as i128).sum();
        let faces = i128::from(self.faces);
        let least = -(sum - self.sum.0).div_euclid(faces);
        let mut ranges = vec![(least, (self.sum.1 - sum).div_euclid(faces))];
        for &(above, _) in shape {
            let below = |face: i64| i128::from(face) - i128::from(above);
            intersect(
                &mut ranges,
                values.iter().map(|run| (below(run.0), below(run.1))),
            );
        }
        for copies in fixed.chunk_by(|a, b| a == b) {
            let enough = shape
                .iter()
                .rev()
                .filter(|face| face.1 >= copies.len() as u64);
            let starts = enough.map(|face| i128::from(copies[0]) - i128::from(face.0));
            intersect(&mut ranges, starts.map(|start| (start, start)));
        }
        Ok(ranges)
    }

    /// Why no die has the fixed faces, whatever its others.
    fn clash(&self, values: &[(i64, i64)], fixed: &[i64]) -> Option<String> {
        let (faces, repeats, count) = (self.faces, self.max_repeats, fixed.len());
        if count > faces as usize {
            return Some(format!(
                "{count} faces are fixed, but the die has only {faces}"
            ));
        }
        for copies in fixed.chunk_by(|a, b| a == b) {
            let face = copies[0];
            let run = values.get(values.partition_point(|run| run.1 < face));
            if run.is_none_or(|run| run.0 > face) {
                return Some(format!(
                    "the fixed face {face} is not among the allowed values"
                ));
            }
            if copies.len() > repeats as usize {
                let copies = count_of_faces(copies.len() as u64);
                return Some(format!(
                    "{face} is fixed on {copies}, but a value may be on at most {repeats}"
                ));
            }
        }
        None
    }

    fn lack_of_room(&self, values: &[(i64, i64)]) -> Error {
        let (faces, repeats) = (count_of_faces(self.faces.into()), self.max_repeats);
        let lengths = values
            .iter()
            .map(|run| u128::from(run.0.abs_diff(run.1)) + 1);
        let room = lengths.sum::<u128>() * u128::from(repeats);
        Error::no_solution(format!(
            "the die has {faces}, but with each value on at most {repeats} the values fill only {room}"
        ))
    }

    /// The values, cut wherever a fixed face has used up some of a value's repeats.
    fn runs_left(&self, values: &[(i64, i64)], fixed: &[i64]) -> Vec<ValueRun> {
        let blanks = u64::from(self.faces) - fixed.len() as u64;
        let left = |used: &[i64]| blanks.min(u64::from(self.max_repeats) - used.len() as u64);
        let (used, all) = (fixed.chunk_by(|a, b| a == b), left(&[]));
        let mut used = used.filter(|copies| left(copies) < all).peekable();
        let mut runs = Vec::new();
        for &(low, high) in values {
            let mut next = Some(low);
            while let Some(copies @ &[face, ..]) = used.next_if(|copies| copies[0] <= high) {
                runs.extend(next.filter(|&at| at < face).map(|at| (at, face - 1, all)));
                runs.push((face, face, left(copies)));
                next = face.checked_add(1);
            }
            runs.extend(next.filter(|&at| at <= high).map(|at| (at, high, all)));
        }
        runs.retain(|run| run.2 > 0);
        runs
    }

    /// The error for a sum that no die has. `reason` is empty or starts with a colon.
    pub(super) fn unreachable_sum(&self, reason: &str) -> Error {
        let sum = match self.sum {
            (low, high) if low == high => low.to_string(),
            (low, UNBOUNDED) => format!("at least {low}"),
            (low, high) if low == -UNBOUNDED => format!("at most {high}"),
            (low, high) => format!("{low} to {high}"),
        };
        let mut rules = format!("{} from these values", count_of_faces(self.faces.into()));
        if self.max_repeats < self.faces {
            rules += &format!(", each value on at most {},", self.max_repeats);
        }
        if self.fixed.as_ref().is_ok_and(|fixed| !fixed.is_empty()) {
            rules += " and with the fixed faces";
        }
        Error::no_solution(format!("no die of {rules} has a sum of {sum}{reason}"))
    }
}

/// Keeps the parts of some ascending ranges that are in other such ranges.
fn intersect(ranges: &mut Vec<(i128, i128)>, others: impl Iterator<Item = (i128, i128)>) {
    let (mut others, len) = (others.peekable(), ranges.len());
    for at in 0..len {
        let (low, high) = ranges[at];
        while let Some(&other) = others.peek() {
            ranges.extend(
                Some((low.max(other.0), high.min(other.1))).filter(|both| both.0 <= both.1),
            );
            if others.next_if(|other| other.1 <= high).is_none() {
                break;
            }
        }
    }
    ranges.drain(..len);
}

pub(super) fn check_faces(faces: u32) -> Result<()> {
    match faces {
        0 => Err(Error::invalid_input("a die needs at least one face, not 0")),
        _ => Ok(()),
    }
}

fn count_of_faces(count: u64) -> String {
    counted(count, "face", "faces")
}

/// Collects a caller's list, which may be endless.
fn sorted(values: impl IntoIterator<Item = i64>, subject: &str) -> Result<Vec<i64>> {
    let mut list = collect_under_ceiling(values, 64).map_err(|error| error.context(subject))?;
    list.sort_unstable();
    Ok(list)
}
