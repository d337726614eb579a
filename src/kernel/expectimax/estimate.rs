//! Estimates of the nodes in fixed point, and the choices that they prove.
//!
//! In each lane the leaves are scaled to fill the high bits of an `i32`. The low bits are left for
//! an option's place in its list, so that one running maximum finds the best value and its place.
//!
//! A leaf is off by at most one *unit*, the lowest of the high bits. A mean adds less than one
//! more, and a maximum adds nothing. So an option that leads by more than twice the sum of these
//! along the longest path is truly better.

use super::{Expectimax, LANES, PerLane, Throw, vectorized};
use crate::kernel::ones;

/// A choice whose options are too close to call.
pub(super) const TIED: u32 = u32::MAX;

type LaneValues = PerLane<i32>;

const ABSENT: i32 = i32::MIN;

/// An estimate of every node in every lane.
pub(crate) struct Estimates<'a> {
    pub(super) graph: &'a Expectimax,
    /// Not a number where a leaf is absent.
    leaves: Vec<PerLane<f64>>,
    rows: Vec<LaneValues>,
    spare: [LaneValues; 2],
    low_bits: u32,
    /// In units.
    tolerance: i32,
}

impl<'a> Estimates<'a> {
    pub(crate) fn new(graph: &'a Expectimax) -> Self {
        let widest = graph
            .nodes
            .iter()
            .fold(2, |most, node| most.max(node.end - node.start));
        Estimates {
            graph,
            leaves: vec![PerLane([f64::NAN; LANES]); graph.leaves],
            rows: vec![PerLane([ABSENT; LANES]); graph.nodes.len()],
            spare: [PerLane([0; LANES]); 2],
            low_bits: widest.next_power_of_two().ilog2(),
            tolerance: 2 * (graph.most_rolls().min(1 << 29) as i32 + 1),
        }
    }

    /// Takes away every leaf. In a lane that is used, each choice must be given one back.
    pub(crate) fn clear(&mut self) {
        self.leaves.fill(PerLane([f64::NAN; LANES]));
    }

    #[inline]
    pub(crate) fn set(&mut self, leaf: usize, lane: usize, value: f64) {
        self.leaves[leaf].0[lane] = value;
    }

    /// Sets each choice's pick to the place of the option that is surely best, or to [`TIED`]. No
    /// leaf may be off by more than `error`.
    pub(super) fn pick(&mut self, error: f64, picks: &mut [PerLane<u32>]) {
        vectorized(
            #[inline(always)]
            || {
                self.scale_leaves(error);
                let (graph, rows, low_bits) = (self.graph, &mut self.rows[..], self.low_bits);
                let tolerance = self.tolerance;
                // Nothing is chosen above the last choice.
                for index in graph.leaves..=graph.last_choice {
                    let node = graph.nodes[index];
                    let children = graph.children_of(node);
                    if let Some(die) = node.die {
                        rows[index] = mean(
                            rows,
                            children,
                            &graph.dice[die as usize],
                            low_bits,
                            &mut self.spare,
                        );
                        continue;
                    }
                    let (best, second) = best_two(rows, children);
                    let [best, second] = stored(&mut self.spare, best, second);
                    let low = !(-1 << low_bits);
                    rows[index] = per_lane(|lane| best[lane] & !low);
                    picks[index] = per_lane(|lane| {
                        let lead = (best[lane] >> low_bits).wrapping_sub(second[lane] >> low_bits);
                        let is_tied = (lead <= tolerance) & (second[lane] >= 0);
                        (best[lane] & low) as u32 | (TIED * u32::from(is_tied))
                    });
                }
            },
        );
    }

    /// Lists the options of `choice` that may be its best, with their places.
    #[inline]
    pub(super) fn contenders(&self, choice: usize, lane: usize, list: &mut Vec<(u32, u32)>) {
        let best = self.rows[choice].0[lane] >> self.low_bits;
        let floor = (best - self.tolerance).max(0) << self.low_bits;
        let options = self.graph.children_of(self.graph.nodes[choice]);
        // Which options contend is hard to predict, so they are marked without a branch.
        for (first, options) in (0..).step_by(64).zip(options.chunks(64)) {
            let contends = |&option: &u32| u64::from(self.rows[option as usize].0[lane] >= floor);
            let marks = options
                .iter()
                .rfold(0, |marks, option| marks << 1 | contends(option));
            list.extend(ones(marks).map(|place| (first + place as u32, options[place])));
        }
    }

    #[inline(always)]
    fn scale_leaves(&mut self, error: f64) {
        let (mut least, mut most) = ([f64::MAX; LANES], [f64::MIN; LANES]);
        for PerLane(leaf) in &self.leaves {
            for lane in 0..LANES {
                least[lane] = leaf[lane].min(least[lane]);
                most[lane] = leaf[lane].max(most[lane]);
            }
        }
        // Half a unit is for rounding, and the rest for the error.
        let (top, mut scales) = (f64::from(i32::MAX >> self.low_bits), [0.0; LANES]);
        for lane in 0..LANES {
            scales[lane] = (top / (most[lane] - least[lane]).max(1.0)).min(0.25 / error);
        }
        for (PerLane(leaf), row) in self.leaves.iter().zip(&mut self.rows) {
            for lane in 0..LANES {
                let scaled = rounded((leaf[lane] - least[lane]) * scales[lane]) << self.low_bits;
                row.0[lane] = if leaf[lane].is_nan() { ABSENT } else { scaled };
            }
        }
    }
}

/// The nearest integer, in a form that compiles to vector instructions: from 2^52 to 2^53, the
/// `f64`s are the integers.
#[inline(always)]
fn rounded(value: f64) -> i32 {
    (value + (3u64 << 51) as f64).to_bits() as i32
}

#[inline(always)]
fn per_lane<V: Copy + Default>(value: impl Fn(usize) -> V) -> PerLane<V> {
    let mut all = [V::default(); LANES];
    for (lane, own) in all.iter_mut().enumerate() {
        *own = value(lane);
    }
    PerLane(all)
}

/// Passes rows through memory, which makes the compiler keep them in whole vectors in the loop
/// that made them.
#[inline(always)]
fn stored(
    spare: &mut [LaneValues; 2],
    first: [i32; LANES],
    second: [i32; LANES],
) -> [&[i32; LANES]; 2] {
    (spare[0].0, spare[1].0) = (first, second);
    let [first, second] = std::hint::black_box(spare);
    [&first.0, &second.0]
}

/// The two greatest options, each with its place in its low bits.
#[inline(always)]
fn best_two(rows: &[LaneValues], options: &[u32]) -> ([i32; LANES], [i32; LANES]) {
    let (mut best, mut second) = ([ABSENT; LANES], [ABSENT; LANES]);
    for (place, &option) in (0..).zip(options) {
        let row = &rows[option as usize].0;
        for lane in 0..LANES {
            let own = row[lane] | place;
            second[lane] = second[lane].max(best[lane].min(own));
            best[lane] = best[lane].max(own);
        }
    }
    (best, second)
}

#[inline(always)]
fn mean(
    rows: &[LaneValues],
    faces: &[u32],
    die: &Throw,
    low_bits: u32,
    spare: &mut [LaneValues; 2],
) -> LaneValues {
    if die.is_fair {
        // The low bits leave room for the sum.
        let mut sums = [0i32; LANES];
        for &face in faces {
            let row = &rows[face as usize].0;
            for lane in 0..LANES {
                sums[lane] = sums[lane].wrapping_add(row[lane] >> low_bits);
            }
        }
        let [sums, _] = stored(spare, sums, sums);
        let chance = die.chances[0];
        return per_lane(|lane| rounded(f64::from(sums[lane]) * chance) << low_bits);
    }
    let mut means = [0.0; LANES];
    for (&face, chance) in faces.iter().zip(&die.chances) {
        let row = &rows[face as usize].0;
        for lane in 0..LANES {
            means[lane] += f64::from(row[lane] >> low_bits) * chance;
        }
    }
    per_lane(|lane| rounded(means[lane]) << low_bits)
}
