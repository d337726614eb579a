//! A turn as a graph of choices and dice, for solvers that play it with very many sets of scores.

use num_bigint::BigUint;
use num_traits::{One, Pow};

use super::turn::Turn;
use crate::Result;
use crate::kernel::{Expectimax, Weights, multiset_count};
use crate::limits::{List, budget, cost, prices, total_cost};

impl<T: Ord + Clone> Turn<T> {
    /// The first nodes are the final hands, in order: each a choice among the leaves that
    /// `endings` lists for it. Equal keeps are listed as [ties](super#ties) are broken.
    pub(crate) fn expectimax(
        &self,
        leaves: usize,
        mut endings: impl FnMut(usize) -> Vec<u32>,
    ) -> Result<Expectimax> {
        let (lattice, rules) = (&self.lattice, self.lattice.rules);
        let options = cost!(self.options_per_reroll(), rules.rerolls);
        budget::check_memory(cost!(options, size_of::<u32>()))?;
        budget::check_steps(cost!(options, prices::ALLOCATION))?;

        let factors = self.factors();
        let all_kept = factors.len() - 1;
        let total = Pow::pow(lattice.roll_weight(), u64::from(rules.rerolls) + 1);
        let mut graph = Expectimax::new(leaves, &lattice.kinds, factors, total)?;
        let mut by_ties = List::collect(0..lattice.len())?;
        self.sort_by_ties(&mut by_ties);
        let mut places = List::filled(0, lattice.len() as u64)?;
        for (place, &keep) in by_ties.iter().rev().enumerate() {
            places[keep] = place;
        }

        // For each keep, the node that rolls the other dice: in this roll, and in the next.
        let mut nodes = List::filled(0, lattice.len() as u64)?;
        let mut later = nodes.clone();
        for rerolls_left in 0..=rules.rerolls {
            let is_first_roll = rerolls_left == rules.rerolls;
            // Where dice lock, each keep starts a smaller game. It writes over the nodes of larger
            // keeps, whose own games come later.
            let has_locks = rules.locks && rerolls_left > 0 && !is_first_roll;
            let locks = (0..lattice.len()).filter(|&keep| lattice.allows(keep));
            for locked in if has_locks { locks.collect() } else { vec![0] } {
                let keeps = lattice.above(locked).1;
                let hands = keeps.iter().filter(|&&keep| lattice.rerolled(keep) == 0);
                for (index, &hand) in hands.enumerate() {
                    let options = if rerolls_left == 0 {
                        endings(index)
                    } else {
                        let mut keeps = lattice.legal_keeps(hand, locked);
                        keeps.sort_unstable_by_key(|&keep| places[keep]);
                        keeps.into_iter().map(|keep| later[keep]).collect()
                    };
                    budget::spend(cost!(options.len() + 2, prices::ALLOCATION))?;
                    nodes[hand] = graph.push(None, options, all_kept)?;
                }
                for &keep in keeps
                    .iter()
                    .rev()
                    .filter(|&&keep| is_first_roll || lattice.allows(keep))
                {
                    let has_room = |&kind: &usize| lattice.free(keep, kind) > 0;
                    let Some(kind) = (0..lattice.kinds.len()).find(has_room) else {
                        continue;
                    };
                    let faces = 0..lattice.kinds[kind].weights.len();
                    budget::spend(cost!(faces.len() + lattice.kinds.len(), prices::ITEM))?;
                    let rolled = faces.filter_map(|face| lattice.with(keep, kind, face));
                    nodes[keep] = graph.push(
                        Some(kind),
                        rolled.map(|keep| nodes[keep]),
                        self.factor_of(keep),
                    )?;
                }
            }
            std::mem::swap(&mut nodes, &mut later);
        }
        Ok(graph)
    }

    /// The pairs of a keep and a hand that holds it. Locks make more.
    fn options_per_reroll(&self) -> u64 {
        let lattice = &self.lattice;
        let hands_above = |keep| {
            let of_kind = |kind: usize| {
                multiset_count(
                    lattice.kinds[kind].weights.len() as u64,
                    lattice.free(keep, kind) as u64,
                )
            };
            (0..lattice.kinds.len()).map(of_kind).product()
        };
        total_cost(
            (0..lattice.len())
                .filter(|&keep| lattice.allows(keep))
                .map(hands_above),
        )
    }

    /// The total weight of the dice in a keep, for each number of dice of each kind.
    fn factors(&self) -> Weights {
        let mut factors = vec![BigUint::one()];
        for kind in &self.lattice.kinds {
            let fewer_kinds = factors.len();
            for index in 0..fewer_kinds * kind.dice {
                factors.push(&factors[index] * &kind.total);
            }
        }
        Weights::from_naturals(&factors)
    }

    fn factor_of(&self, keep: usize) -> usize {
        let kinds = self.lattice.kinds.iter().enumerate().rev();
        kinds.fold(0, |index, (kind, group)| {
            index * (group.dice + 1) + group.dice - self.lattice.free(keep, kind)
        })
    }
}
