//! The bound from the concave hull of the scores.
//!
//! The hull lies on or above every score, so by Jensen's inequality k faces that add up to s score
//! at most k times its height at s / k. The search needs the hull of the values from each span on.
//! All of these share one tree, in which a corner's parent is the next corner of its own hull.

use super::knapsack::{Goal, ValueSpan, natural, times};
use crate::kernel::Natural;

#[derive(Clone)]
struct Corner<N> {
    value: u64,
    score: N,
    /// The value with the best score, from this corner on.
    peak: u64,
    /// The last corner is its own next.
    next: usize,
    /// A later corner, chosen as in a skew-binary list so that a walk takes O(log n) hops.
    skip: usize,
    depth: usize,
}

#[derive(Clone)]
pub(super) struct Hulls<N> {
    /// Highest value first.
    corners: Vec<Corner<N>>,
    /// The first corner for each span.
    starts: Vec<usize>,
}

impl<N: Natural> Hulls<N> {
    pub(super) fn new(spans: &[ValueSpan], scores: &[N]) -> Self {
        let mut hulls = Hulls {
            corners: Vec::with_capacity(spans.len()),
            starts: vec![0; spans.len()],
        };
        let mut peak = (0, &scores[spans.len() - 1]);
        for (index, (span, score)) in spans.iter().zip(scores).enumerate().rev() {
            if score >= peak.1 {
                peak = (span.high, score);
            }
            hulls.push(span.high, score, peak.0);
            if span.low < span.high {
                hulls.push(span.low, score, peak.0);
            }
            hulls.starts[index] = hulls.corners.len() - 1;
        }
        hulls
    }

    fn push(&mut self, value: u64, score: &N, peak: u64) {
        let mut corner = Corner {
            value,
            score: score.clone(),
            peak,
            next: self.corners.len().saturating_sub(1),
            skip: 0,
            depth: 0,
        };
        while corner.next > 0 {
            let middle = &self.corners[corner.next];
            let far = &self.corners[middle.next];
            if !chord_reaches(&corner, far, 1, middle.value.into(), &middle.score) {
                break;
            }
            corner.next = middle.next;
        }
        if let Some(next) = self.corners.get(corner.next) {
            let hop = &self.corners[next.skip];
            let is_even = next.depth - hop.depth == hop.depth - self.corners[hop.skip].depth;
            corner.skip = if is_even { hop.skip } else { corner.next };
            corner.depth = next.depth + 1;
        }
        self.corners.push(corner);
    }

    /// Whether the bound lets faces from span `first` on meet a goal whose sum they can reach.
    pub(super) fn allow(&self, first: usize, goal: &Goal<N>) -> bool {
        let mut index = self.starts[first];
        let sum = times(goal.faces, self.corners[index].peak).clamp(goal.least_sum, goal.most_sum);
        let is_passed = |index: usize| times(goal.faces, self.corners[index].value) <= sum;
        while index > 0 {
            let corner = &self.corners[index];
            if !is_passed(corner.next) {
                let next = &self.corners[corner.next];
                return chord_reaches(corner, next, goal.faces, sum, &goal.score);
            }
            index = match is_passed(corner.skip) {
                true => corner.skip,
                false => corner.next,
            };
        }
        self.corners[0].score.times(&goal.faces.into()) >= goal.score
    }
}

/// Whether `faces` times the chord's height at `sum / faces` is at least `score`.
fn chord_reaches<N: Natural>(
    left: &Corner<N>,
    right: &Corner<N>,
    faces: u64,
    sum: u128,
    score: &N,
) -> bool {
    let mut height = left.score.times(&natural(times(faces, right.value) - sum));
    height.add_product(&right.score, &natural(sum - times(faces, left.value)));
    height >= score.times(&(right.value - left.value).into())
}
