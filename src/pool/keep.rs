//! Which places of a sorted pool are kept.

use std::ops::Range;

use super::Order;
use crate::Result;
use crate::limits::{budget, cost};
use crate::rules::Selection;

/// The kept places among `dice` sorted dice. The lowest die is in place 0.
#[derive(Clone, Debug)]
pub(super) struct Kept {
    dice: u64,
    /// Ascending, apart and not empty.
    runs: Vec<Range<u64>>,
}

impl Kept {
    pub(super) fn new(dice: u64, selections: &[Selection]) -> Result<Kept> {
        let runs = (dice > 0).then_some(0..dice).into_iter().collect();
        let mut kept = Kept { dice, runs };
        selections
            .iter()
            .try_for_each(|&selection| kept.select(selection))?;
        Ok(kept)
    }

    pub(super) fn select(&mut self, selection: Selection) -> Result<()> {
        budget::spend(cost!(self.runs.len() + 4, 10))?;
        let len = self.len();
        let below_highest = |count: u64| len.saturating_sub(count);
        match selection {
            Selection::All => {}
            Selection::Highest(count) => self.remove(0..below_highest(count)),
            Selection::Lowest(count) => self.remove(count..len),
            Selection::Ends { lowest, highest } => self.remove(lowest..below_highest(highest)),
            Selection::Drop { highest, lowest } => {
                self.remove(below_highest(highest)..len);
                self.remove(0..lowest.min(len));
            }
        }
        Ok(())
    }

    /// Keeps the dice that have these ascending ranks among the kept ones, sorted in `order`.
    pub(super) fn keep_ranks(&mut self, order: Order, ranks: &[u64]) -> Result<()> {
        let mut kept = self.in_order(order);
        let mut end = kept.len();
        for &rank in ranks[..ranks.partition_point(|&rank| rank < end)]
            .iter()
            .rev()
        {
            budget::spend(cost!(kept.runs.len() + 4, 10))?;
            kept.remove(rank + 1..end);
            end = rank;
        }
        kept.remove(0..end);
        *self = kept.in_order(order);
        Ok(())
    }

    /// Drops the dice that have these ranks among the kept ones.
    fn remove(&mut self, ranks: Range<u64>) {
        if ranks.is_empty() {
            return;
        }
        let mut passed = 0;
        let pieces = self.runs.iter().flat_map(|run| {
            let place = |rank: u64| run.end.min(run.start + rank.saturating_sub(passed));
            let pieces = [run.start..place(ranks.start), place(ranks.end)..run.end];
            passed += run.end - run.start;
            pieces
        });
        self.runs = pieces.filter(|piece| !piece.is_empty()).collect();
    }

    /// The number of dice, kept or not.
    pub(super) fn dice(&self) -> u64 {
        self.dice
    }

    pub(super) fn len(&self) -> u64 {
        self.among(0..self.dice)
    }

    pub(super) fn is_all(&self) -> bool {
        self.len() == self.dice
    }

    pub(super) fn runs(&self) -> usize {
        self.runs.len()
    }

    /// The number of these places that are kept.
    pub(super) fn among(&self, places: Range<u64>) -> u64 {
        let overlap = |run: &Range<u64>| {
            let end = run.end.min(places.end);
            end.saturating_sub(run.start.max(places.start))
        };
        self.runs.iter().map(overlap).sum()
    }

    /// The number of places from place 0 through the last that is kept.
    pub(super) fn reach(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.end)
    }

    /// The same dice, with place 0 at the end where a walk in `order` starts.
    pub(super) fn in_order(&self, order: Order) -> Kept {
        let mirror = |run: &Range<u64>| self.dice - run.end..self.dice - run.start;
        let runs = match order {
            Order::Ascending => self.runs.clone(),
            Order::Descending => self.runs.iter().rev().map(mirror).collect(),
        };
        Kept { runs, ..*self }
    }
}
