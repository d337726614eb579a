//! Listing every hand.

use super::trellis::Trellis;
use super::walk::row_product_steps;
use super::{Order, Pool};
use crate::kernel::{SparseMatrix, Weights, multiset_count};
use crate::limits::{Held, List, budget, cost, prices};
use crate::num::{Weight, width_of};
use crate::{Distribution, Hand, Result};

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
        budget::question(self.limits, || self.hands_within())
    }

    pub(crate) fn hands_within(&self) -> Result<Distribution<Hand<T>>> {
        if self.is_plain() {
            // Dice of one kind can show any hand, unless dice of another displace them.
            let kept = self.kept()?;
            let sure = self
                .rolled()
                .filter(|batch| kept.is_all() || batch.count == kept.dice());
            let bounds = sure.filter_map(|batch| {
                let sides = batch.die()?.support().len() as u64;
                Some(multiset_count(sides, batch.count.min(kept.len())))
            });
            let fewest = bounds.max().unwrap_or(1);
            budget::check_memory(cost!(fewest, hand_bytes::<T>(kept.len())))?;
        }
        let faces = Pool::faces_of(&[self])?;
        list_hands(&self.trellis(&faces)?.in_order(Order::Ascending)?, &faces)
    }
}

pub(super) fn hand_bytes<T>(dice: u64) -> u64 {
    cost!(dice, size_of::<T>().max(1)).saturating_add(size_of::<Hand<T>>() as u64 + 24)
}

/// The lowest dice of a hand: those that show the faces before `layer`.
struct Prefix {
    layer: usize,
    len: u64,
    /// How many of them show the last of those faces.
    latest: u64,
}

/// Extends prefixes depth first. More of a low face make a lower hand, so hands of one size
/// come in order.
fn list_hands<T: Ord + Clone>(trellis: &Trellis, faces: &[&T]) -> Result<Distribution<Hand<T>>> {
    let (width, ahead) = (width_of(&trellis.total), trellis.weights_ahead()?);
    let (mut hands, mut weights, mut held) =
        (Vec::new(), Weights::zeros(0, width), Held::default());
    // Each pending prefix has a row: the weight with which it reaches each node.
    let (mut rows, mut reached) = (SparseMatrix::new(width), SparseMatrix::new(width));
    rows.add_product(trellis.start, Weight::ONE, Weight::ONE)?;
    rows.close_row()?;
    let mut pending = List::from(vec![Prefix {
        layer: 0,
        len: 0,
        latest: 0,
    }]);
    let (mut shown, mut edges) = (Vec::<&T>::new(), Vec::new());
    while let Some(prefix) = pending.pop() {
        budget::spend(prefix.latest)?;
        budget::check_memory(cost!(prefix.len, size_of::<&T>()))?;
        shown.truncate((prefix.len - prefix.latest) as usize);
        if prefix.latest > 0 {
            shown.resize(prefix.len as usize, faces[prefix.layer - 1]);
        }
        if prefix.len == trellis.most || prefix.layer == trellis.layers.len() {
            held.grow(hand_bytes::<T>(prefix.len))?;
            budget::spend(prices::ALLOCATION + hand_bytes::<T>(prefix.len) / 2)?;
            weights.push_zero()?;
            for (node, weight) in rows.row(pending.len()) {
                budget::spend(prices::product(width, width.div_ceil(2)))?;
                weights.add_product(hands.len(), weight, ahead[prefix.layer].at(node));
            }
            hands.push(Hand::from_ascending(
                shown.iter().copied().cloned().collect(),
            ));
            rows.truncate(pending.len());
            continue;
        }

        reached.truncate(0);
        reached.add_multiple((&rows, pending.len()), Weight::ONE, Ok)?;
        reached.close_row()?;
        rows.truncate(pending.len());
        edges.clear();
        for (entry, (node, _)) in reached.row(0).enumerate() {
            let leaving = trellis.edges_from(&trellis.layers[prefix.layer], node);
            edges.extend(leaving.iter().map(|edge| (edge, entry)));
        }
        edges.sort_unstable_by_key(|(edge, _)| edge.kept);
        for alike in edges.chunk_by(|a, b| a.0.kept == b.0.kept) {
            for &(edge, entry) in alike {
                let factor = trellis.weight(edge);
                budget::spend(prices::EDGE + row_product_steps(factor.width(), width))?;
                rows.add_product(edge.to, reached.at(entry), factor)?;
            }
            rows.close_row()?;
            let (layer, latest) = (prefix.layer + 1, alike[0].0.kept);
            pending.push(Prefix {
                layer,
                len: prefix.len + latest,
                latest,
            })?;
        }
    }
    if !trellis.is_fixed {
        budget::spend(cost!(prices::sort(hands.len() as u64), 4))?;
        budget::check_memory(cost!(
            hands.len(),
            2 * size_of::<(Hand<T>, usize)>() + 8 * width
        ))?;
        (hands, weights) = weights.merged_by(hands.into_iter().zip(0..).collect(), width);
    }
    Distribution::from_table_within(hands, weights)
}
