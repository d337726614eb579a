//! Strongly connected components, by Tarjan's algorithm with its own stack.

use super::Graph;
use crate::Result;
use crate::limits::{List, budget, prices};

const UNSEEN: usize = usize::MAX;

/// The sets of states that can all reach each other. Edges lead only to later sets.
pub(crate) struct Components {
    /// From each component to its members, the last component first.
    members: Graph,
    labels: List<usize>,
}

impl Components {
    /// The members of each component, ascending.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        let found = 0..self.members.len();
        found.rev().map(|index| self.members.targets(index))
    }

    /// A label that only the members of one component share.
    pub(crate) fn of(&self, state: usize) -> usize {
        self.labels[state]
    }
}

/// The components of the states below `len`. `targets` is called once for each.
pub(crate) fn components<I: Iterator<Item = usize>>(
    len: usize,
    targets: impl Fn(usize) -> I,
) -> Result<Components> {
    // For an open state, the lowest position in `open` that it is known to reach. For a finished
    // one, its component's label: at least `len`, so that it never lowers another's.
    let mut links = List::filled(UNSEEN, len as u64)?;
    let (mut open, mut path, mut members) = (List::new(), List::new(), Graph::new());
    for root in 0..len {
        let mut entering = (links[root] == UNSEEN).then_some(root);
        loop {
            budget::spend(prices::ITEM)?;
            if let Some(state) = entering.take() {
                links[state] = open.len();
                path.push((state, open.len(), targets(state).peekable()))?;
                open.push(state)?;
            }
            let Some((state, position, rest)) = path.last_mut() else {
                break;
            };
            if let Some(target) = rest.next_if(|&target| links[target] != UNSEEN) {
                links[*state] = links[*state].min(links[target]);
            } else if let Some(&target) = rest.peek() {
                entering = Some(target);
            } else {
                if links[*state] == *position {
                    let component = &mut open[*position..];
                    component.sort_unstable();
                    let label = len + members.len();
                    component.iter().for_each(|&member| links[member] = label);
                    members.push(component.iter().copied())?;
                    open.truncate(*position);
                }
                path.pop();
            }
        }
    }
    Ok(Components {
        members,
        labels: links,
    })
}
