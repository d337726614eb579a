//! Listing every hand.

use super::trellis::{Trellis, row_product_steps};
use super::{Order, Pool};
use crate::kernel::{Weights, multiset_count};
use crate::limits::{budget, cost, manual};
use crate::num::{limbs, width_of};
use crate::{Distribution, Hand, Result};

const STEPS_PER_HAND: u64 = 70;
const STEPS_PER_EDGE: u64 = 70;

impl<T: Ord + Clone> Pool<T> {
    /// Every hand that the kept dice can show, with its chance.
    ///
    /// There are C(f + k - 1, k) hands of k like dice with f faces, and each takes O(k) beside the
    /// [walk](Pool#cost). A [fold](Self::fold) answers most rules without listing them.
    ///
    /// # Errors
    ///
    /// If the work is past the pool's [limits](Self::limits).
    ///
    /// # Examples
    ///
    /// ```
    /// use dice::{Hand, Pool, Rank, d};
    ///
    /// let hands = Pool::new(d(6), 5).hands()?;
    /// assert_eq!(hands.outcomes().len(), 252);
    /// assert_eq!(hands.map(Hand::rank).probability(&Rank::TwoPair).to_string(), "25/108");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn hands(&self) -> Result<Distribution<Hand<T>>> {
        budget::question(self.limits, || {
            let kept = self.kept()?;
            // Dice of one kind can show any hand, unless dice of another displace them.
            let dice = self.rolled().filter(|batch| batch.die().is_some());
            let bounds = dice
                .filter(|batch| kept.is_all() || batch.count == kept.dice())
                .map(|batch| {
                    multiset_count(batch.faces().len() as u64, batch.count.min(kept.len()))
                });
            let fewest = bounds.max().unwrap_or(1);
            budget::check_memory(cost!(fewest, hand_bytes::<T>(kept.len(), 1)))?;

            let faces = Pool::faces_of(&[self])?;
            let trellis = Trellis::new(self, &faces, &kept)?.in_order(Order::Ascending);
            let (hands, weights) =
                manual::holding(trellis.bytes(), || list_hands(&trellis, &faces, kept.len()))?;
            Distribution::from_table_within(hands, weights)
        })
    }
}

fn hand_bytes<T>(dice: u64, width: usize) -> u64 {
    let fixed = size_of::<Hand<T>>() + 16 + 16 * width;
    cost!(dice, size_of::<T>().max(1)).saturating_add(fixed as u64)
}

/// The lowest dice of a hand: those that show the faces before `layer`.
struct Prefix {
    layer: usize,
    len: u64,
    /// How many of them show the last of those faces.
    latest: u64,
    /// The nodes that it can reach, each with a row of `weights`.
    nodes: Vec<usize>,
    weights: Weights,
}

impl Prefix {
    fn bytes(&self) -> u64 {
        (2 * size_of::<Prefix>() + size_of_val(&self.nodes[..])) as u64 + self.weights.bytes()
    }
}

/// Extends prefixes depth first. More of a low face make a lower hand, so the hands come in order.
fn list_hands<T: Ord + Clone>(
    trellis: &Trellis,
    faces: &[&T],
    kept: u64,
) -> Result<(Vec<Hand<T>>, Weights)> {
    let width = width_of(&trellis.total);
    let ahead = trellis.weights_ahead()?;
    let held: u64 = ahead.iter().map(Weights::bytes).sum();
    let (mut hands, mut weights) = (Vec::new(), Weights::zeros(0, width));
    let mut start = Prefix {
        layer: 0,
        len: 0,
        latest: 0,
        nodes: vec![trellis.start],
        weights: Weights::zeros(1, width),
    };
    start.weights.row_mut(0)[0] = 1;
    let mut bytes = held + start.bytes();
    let (mut pending, mut shown, mut edges) = (vec![start], Vec::<&T>::new(), Vec::new());
    while let Some(prefix) = pending.pop() {
        bytes -= prefix.bytes();
        budget::spend(prefix.latest)?;
        budget::check_memory(bytes.saturating_add(cost!(prefix.len, size_of::<&T>())))?;
        shown.truncate((prefix.len - prefix.latest) as usize);
        if prefix.latest > 0 {
            shown.resize(prefix.len as usize, faces[prefix.layer - 1]);
        }
        if prefix.len == kept {
            bytes += hand_bytes::<T>(kept, width);
            budget::check_memory(bytes)?;
            budget::spend(STEPS_PER_HAND + hand_bytes::<T>(kept, width) / 2)?;
            weights.push_zero()?;
            for (&node, row) in prefix.nodes.iter().zip(prefix.weights.rows()) {
                let rest = limbs::trimmed(ahead[prefix.layer].row(node));
                budget::spend(row_product_steps(rest.len(), width))?;
                limbs::add_product(weights.row_mut(hands.len()), row, rest);
            }
            hands.push(Hand::from_ascending(
                shown.iter().copied().cloned().collect(),
            ));
            continue;
        }

        let layer = &trellis.layers[prefix.layer];
        edges.clear();
        for (row, &node) in prefix.nodes.iter().enumerate() {
            edges.extend(
                trellis
                    .edges_from(layer, node)
                    .iter()
                    .map(|edge| (edge, row)),
            );
        }
        budget::spend(cost!(edges.len(), STEPS_PER_EDGE))?;
        edges.sort_unstable_by_key(|(edge, _)| (edge.kept, edge.to));
        for alike in edges.chunk_by(|a, b| a.0.kept == b.0.kept) {
            let latest = alike[0].0.kept;
            let mut longer = Prefix {
                layer: prefix.layer + 1,
                len: prefix.len + latest,
                latest,
                nodes: Vec::new(),
                weights: Weights::zeros(0, width),
            };
            for &(edge, row) in alike {
                if longer.nodes.last() != Some(&edge.to) {
                    longer.nodes.push(edge.to);
                    longer.weights.push_zero()?;
                }
                let (sum, weight) = (
                    longer.weights.row_mut(longer.nodes.len() - 1),
                    trellis.weight(edge),
                );
                budget::spend(row_product_steps(weight.len(), width))?;
                limbs::add_product(sum, prefix.weights.row(row), weight);
            }
            bytes += longer.bytes();
            budget::check_memory(bytes)?;
            pending.push(longer);
        }
    }
    Ok((hands, weights))
}
