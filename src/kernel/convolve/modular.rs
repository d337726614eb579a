//! A product by transforms modulo several primes.

use super::crt::{Basis, Shares};
use super::lanes::{LANES, Lanes};
use super::plan::Plan;
use super::primes::Field;
use super::residues::Digits;
use super::threads;
use super::transform::Transform;
use crate::kernel::{Weights, pages};

/// Writes the first rows of `long * short` over the zeros in `product`.
pub(super) fn multiply<L: Lanes>(
    lanes: L,
    plan: &Plan,
    long: &Weights,
    short: &Weights,
    product: &mut Weights,
) {
    threads::pooled(plan.vectors, || {
        let mut multiplier = Segments::new(lanes, plan, long, short);
        let (rows, width) = (product.len(), product.width());
        for first in (0..long.len().min(rows)).step_by(plan.segment_rows) {
            let len = plan.segment_rows.min(long.len() - first);
            let product_rows = (len + short.len() - 1).min(rows - first);
            let digits = Digits::new(lanes, long, first, len, plan.long);
            let shares = multiplier.shares(&digits, product_rows.div_ceil(LANES));
            let overlap = if first == 0 { 0 } else { short.len() - 1 };
            let limbs = &mut product.limbs_mut()[first * width..][..product_rows * width];
            threads::for_parts(limbs, LANES * width, shares.shares.len(), &|start, part| {
                shares.write_rows(start / width, overlap, part, width);
            });
        }
    });
}

/// Multiplies segments of the long side by the short side.
struct Segments<'a, L: Lanes> {
    lanes: L,
    plan: &'a Plan,
    transform: Transform<L>,
    /// The digits of the short side while they are needed, which for a square is never.
    short: Option<Digits<L>>,
    /// The leaves of the short side: for every prime if there are several segments, else for one.
    spectra: Vec<Vec<L::Residues>>,
    data: Vec<L::Residues>,
    shares: Vec<L::Words>,
}

impl<'a, L: Lanes> Segments<'a, L> {
    fn new(lanes: L, plan: &'a Plan, long: &Weights, short: &Weights) -> Self {
        let is_whole = plan.segment_rows >= long.len();
        let is_square = is_whole && long.len() == short.len() && long == short;
        let spectra = match (is_square, is_whole) {
            (true, _) => 0,
            (_, true) => 1,
            _ => plan.primes,
        };
        let zeros = || pages::filled(lanes.splat(0), plan.vectors.next_power_of_two());
        Segments {
            lanes,
            plan,
            transform: Transform::new(lanes, plan.vectors),
            short: (!is_square).then(|| Digits::new(lanes, short, 0, short.len(), plan.short)),
            spectra: (0..spectra).map(|_| zeros()).collect(),
            data: zeros(),
            shares: pages::with_capacity(plan.primes * plan.pieces() * plan.stride),
        }
    }

    /// The first `groups` groups of rows of a segment's product.
    fn shares(&mut self, segment: &Digits<L>, groups: usize) -> Shares<'_, L> {
        let (lanes, plan, basis) = (self.lanes, self.plan, Basis::get(self.plan.primes));
        let short = self.short.take();
        self.shares.clear();
        for index in 0..plan.primes {
            let field = Field::get(index);
            self.transform.set_prime(field);
            let forward = |digits: &Digits<L>, data: &mut [L::Residues]| {
                let filled = digits.write_residues(data, plan.stride, field.prime);
                self.transform.forward(data, filled, plan.vectors);
            };
            let slot = if self.spectra.len() > 1 { index } else { 0 };
            match &short {
                Some(short) => threads::join(
                    plan.vectors,
                    || forward(segment, &mut self.data),
                    || forward(short, &mut self.spectra[slot]),
                ),
                None => forward(segment, &mut self.data),
            }
            let spectrum = self.spectra.get(slot).map(Vec::as_slice);
            self.transform
                .multiply_and_invert(&mut self.data, spectrum, plan.vectors);
            let scale = (self.data.len() * LANES) as u64;
            for piece in self.data.chunks(plan.stride).take(plan.pieces()) {
                basis.push_shares(lanes, index, &piece[..groups], scale, &mut self.shares);
            }
        }
        Shares {
            lanes,
            primes: plan.primes,
            pieces: plan.pieces(),
            piece_bits: plan.piece_bits,
            shares: &self.shares,
        }
    }
}
