//! The keeps of a game and the rules on them. Nothing here knows about faces' values or scores,
//! so one lattice serves any number of goals.

use num_bigint::BigUint;
use num_traits::Pow;

use crate::kernel::{Group, Region};

/// The rules that do not depend on the faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) rerolls: u32,
    pub(super) most_rerolled: u32,
    pub(super) locks: bool,
    pub(super) must_keep: bool,
}

/// Every keep of a game, numbered as in a [`Region`]. The empty keep is 0, and a *hand* is a keep
/// of all the dice.
#[derive(Clone)]
pub(super) struct Lattice {
    pub(super) kinds: Vec<Group>,
    pub(super) rules: Rules,
    /// What one step in each kind's part adds to a keep's number.
    strides: Vec<usize>,
    /// For each keep: the number of dice that it leaves to roll.
    rerolled: Vec<u32>,
}

impl Lattice {
    /// The caller has checked the game's `Size`.
    pub(super) fn new(kinds: Vec<Group>, rules: Rules) -> Lattice {
        let (mut strides, mut rerolled) = (Vec::new(), vec![0]);
        for kind in &kinds {
            strides.push(rerolled.len());
            let mut wider = Vec::with_capacity(rerolled.len() * kind.multisets.len());
            for size in 0..=kind.dice {
                for _ in kind.multisets.of_size(size) {
                    wider.extend(rerolled.iter().map(|dice| dice + (kind.dice - size) as u32));
                }
            }
            rerolled = wider;
        }
        Lattice {
            kinds,
            rules,
            strides,
            rerolled,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.rerolled.len()
    }

    pub(super) fn dice(&self) -> usize {
        self.rerolled(0)
    }

    /// The total weight of one roll of all the dice.
    pub(super) fn roll_weight(&self) -> BigUint {
        let kinds = self.kinds.iter();
        kinds.map(|kind| Pow::pow(&kind.total, kind.dice)).product()
    }

    pub(super) fn rerolled(&self, keep: usize) -> usize {
        self.rerolled[keep] as usize
    }

    /// Whether a keep leaves few enough dice to reroll.
    pub(super) fn allows(&self, keep: usize) -> bool {
        self.rerolled[keep] <= self.rules.most_rerolled && (keep > 0 || self.may_keep_only(0))
    }

    /// Whether a player who has `locked` may keep no other die.
    pub(super) fn may_keep_only(&self, locked: usize) -> bool {
        !self.rules.must_keep || self.rerolled[locked] == 0
    }

    pub(super) fn hands(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&keep| self.rerolled[keep] == 0)
    }

    pub(super) fn part(&self, keep: usize, kind: usize) -> usize {
        // Narrow division is quicker, and every keep's number fits.
        let (stride, len) = (self.strides[kind], self.kinds[kind].multisets.len());
        (keep as u32 / stride as u32 % len as u32) as usize
    }

    /// The dice of one kind that a keep leaves to roll.
    pub(super) fn free(&self, keep: usize, kind: usize) -> usize {
        self.kinds[kind].dice - self.kinds[kind].multisets.size(self.part(keep, kind))
    }

    /// The faces of one kind in a keep, descending.
    pub(super) fn faces(&self, keep: usize, kind: usize) -> impl Iterator<Item = usize> {
        self.kinds[kind].multisets.faces(self.part(keep, kind))
    }

    /// The keep with one more die, unless it already has every die of that kind.
    pub(super) fn with(&self, keep: usize, kind: usize, face: usize) -> Option<usize> {
        let (multisets, part) = (&self.kinds[kind].multisets, self.part(keep, kind));
        let has_room = part < multisets.of_size(self.kinds[kind].dice).start;
        has_room.then(|| keep + (multisets.with(part, face) - part) * self.strides[kind])
    }

    pub(super) fn whole(&self) -> Region<'_> {
        Region::new(&self.kinds, |kind| self.kinds[kind].dice)
    }

    /// The region of the dice that are not locked, and each of its keeps with the locked added.
    pub(super) fn above(&self, locked: usize) -> (Region<'_>, Vec<usize>) {
        let free = |kind| self.free(locked, kind);
        let keeps = self.combinations(|kind| {
            let multisets = &self.kinds[kind].multisets;
            multisets.unions(self.part(locked, kind), free(kind))
        });
        (Region::new(&self.kinds, free), keeps)
    }

    /// Every keep that the rules allow from a hand, the hand itself included.
    pub(super) fn legal_keeps(&self, hand: usize, locked: usize) -> Vec<usize> {
        let mut keeps = self.combinations(|kind| self.legal_parts(hand, locked, kind));
        keeps.retain(|&keep| self.allows(keep) && (keep != locked || self.may_keep_only(locked)));
        keeps
    }

    /// The faces of one kind that are in `hand` but not in `keep`, which is inside it, descending.
    pub(super) fn others(
        &self,
        hand: usize,
        keep: usize,
        kind: usize,
    ) -> impl Iterator<Item = usize> {
        let mut kept = self.faces(keep, kind).peekable();
        self.faces(hand, kind)
            .filter(move |face| kept.next_if_eq(face).is_none())
    }

    fn legal_parts(&self, hand: usize, locked: usize, kind: usize) -> Vec<usize> {
        let Group {
            multisets,
            is_rerollable,
            dice,
            ..
        } = &self.kinds[kind];
        let free = || self.others(hand, locked, kind);
        let stuck = free().filter(|&face| !is_rerollable[face]);
        let least = stuck.fold(self.part(locked, kind), |part, face| {
            multisets.with(part, face)
        });
        let mut parts = Vec::with_capacity(1 << dice.min(&6));
        parts.push(least);
        let (mut previous, mut grown) = (None, 0..0);
        for face in free().filter(|&face| is_rerollable[face]) {
            // A repeated face extends only the parts that took its last copy, so none comes twice.
            let start = if previous == Some(face) { grown.end } else { 0 };
            (previous, grown) = (Some(face), start..parts.len());
            for index in grown.clone() {
                parts.push(multisets.with(parts[index], face));
            }
        }
        parts
    }

    /// The keeps made of one listed part of each kind, the first kind's varying fastest.
    fn combinations(&self, mut parts_of: impl FnMut(usize) -> Vec<usize>) -> Vec<usize> {
        let mut keeps = parts_of(0);
        for (kind, &stride) in self.strides.iter().enumerate().skip(1) {
            let parts = parts_of(kind);
            let mut wider = Vec::with_capacity(keeps.len() * parts.len());
            for part in parts {
                wider.extend(keeps.iter().map(|keep| keep + part * stride));
            }
            keeps = wider;
        }
        keeps
    }
}
