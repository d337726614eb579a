//! An order of states in which few edges point the wrong way.

/// The result of a depth-first search.
pub(super) struct Postorder {
    /// Every edge leads to an earlier state, or to a cut.
    pub(super) states: Vec<usize>,
    /// The targets of back edges. Every cycle passes through one.
    pub(super) is_cut: Vec<bool>,
}

/// Searches `len` states that can all be reached from state 0, without recursion.
pub(super) fn postorder<I: Iterator<Item = usize>>(
    len: usize,
    targets: impl Fn(usize) -> I,
) -> Postorder {
    let (mut is_seen, mut is_done) = (vec![false; len], vec![false; len]);
    let (mut states, mut is_cut) = (Vec::with_capacity(len), vec![false; len]);
    let mut path = vec![(0, targets(0))];
    is_seen[0] = true;
    while let Some((state, rest)) = path.last_mut() {
        match rest.next() {
            Some(next) if is_seen[next] => is_cut[next] |= !is_done[next],
            Some(next) => {
                is_seen[next] = true;
                path.push((next, targets(next)));
            }
            None => {
                is_done[*state] = true;
                states.push(*state);
                path.pop();
            }
        }
    }
    Postorder { states, is_cut }
}
