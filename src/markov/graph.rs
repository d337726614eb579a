//! A directed graph on the states 0, 1, 2 and so on.

use super::{Components, components};
use crate::Result;
use crate::limits::List;

/// The targets of every state, in one list.
#[derive(Default)]
pub(crate) struct Graph {
    targets: List<usize>,
    ends: List<usize>,
}

impl Graph {
    pub(crate) fn new() -> Graph {
        Graph::default()
    }

    /// Adds the next state. Its targets may be added later.
    pub(crate) fn push(&mut self, targets: impl IntoIterator<Item = usize>) -> Result<()> {
        for target in targets {
            self.targets.push(target)?;
        }
        self.ends.push(self.targets.len())
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn targets(&self, state: usize) -> &[usize] {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.targets[start..self.ends[state]]
    }

    pub(crate) fn components(&self) -> Result<Components> {
        components(self.len(), |state| self.targets(state).iter().copied())
    }
}
