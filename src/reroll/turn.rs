//! A lattice with the faces of its dice: translates between hands and the numbers of keeps.

use num_bigint::{BigInt, BigUint};

use super::lattice::{Lattice, Rules};
use super::payoffs::Payoffs;
use super::size::Size;
use super::values::Values;
use super::{Policy, Position, Strategy};
use crate::error::counted;
use crate::kernel::{Group, Multisets};
use crate::limits::{Held, budget};
use crate::{Distribution, Error, Fraction, Hand, Limits, Result};

#[derive(Clone)]
pub(crate) struct Turn<T> {
    pub(super) lattice: Lattice,
    /// The faces of each kind, ascending.
    faces: Vec<Vec<T>>,
    pub(super) size: Size,
    _held: Held,
}

/// A position in the lattice: two keeps, the second inside the first.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) hand: usize,
    pub(super) locked: usize,
}

impl<T: Ord + Clone> Turn<T> {
    /// Refuses a game that no score would fit in the budget. `never_rerolled` is ascending.
    pub(super) fn new(
        kinds: &[(Distribution<T>, u32)],
        never_rerolled: &[T],
        rules: Rules,
    ) -> Result<Self> {
        let size = Size::within(kinds, rules)?;
        budget::spend(size.setup_steps())?;
        let is_rerollable = |face| never_rerolled.binary_search(face).is_err();
        let groups = kinds.iter().map(|(die, dice)| Group {
            dice: *dice as usize,
            multisets: Multisets::new(die.support().len(), *dice as usize),
            weights: die.table().clone(),
            total: die.total().clone(),
            is_rerollable: die.support().iter().map(is_rerollable).collect(),
        });
        Ok(Turn {
            _held: Held::new(size.lattice_bytes)?,
            lattice: Lattice::new(groups.collect(), rules),
            faces: kinds.iter().map(|kind| kind.0.support().to_vec()).collect(),
            size,
        })
    }

    /// Every way in which the dice can land, order aside.
    pub(crate) fn hands(&self) -> impl Iterator<Item = Hand<T>> {
        self.lattice.hands().map(|hand| self.hand(hand))
    }

    pub(crate) fn hand_count(&self) -> u64 {
        self.size.hands
    }

    /// The place among [`Self::hands`] of one that shows these faces.
    pub(crate) fn place_of(&self, hand: &Hand<T>) -> Result<usize> {
        Ok(self.place(self.readings(hand)?[0]))
    }

    pub(crate) fn place_at(&self, position: &Position<T>) -> Result<usize> {
        Ok(self.place(self.read_position(position)?.hand))
    }

    fn place(&self, hand: usize) -> usize {
        self.lattice
            .hands()
            .take_while(|&other| other < hand)
            .count()
    }

    /// The best play, where each of [`Self::hands`] scores its numerator over `denominator`.
    pub(crate) fn policy(
        self,
        numers: Vec<BigInt>,
        denominator: BigUint,
        limits: Option<Limits>,
    ) -> Result<Policy<T>> {
        let values = self.solve(Payoffs::over(numers, denominator))?;
        Ok(Policy::new(self, values, limits))
    }

    /// What every keep is worth.
    pub(super) fn solve(&self, payoffs: Payoffs) -> Result<Values> {
        let range = payoffs.bound.bits();
        let longest = range
            .max(payoffs.lowest.bits())
            .max(payoffs.denominator.bits());
        budget::check_memory(self.size.solving_bytes(range))?;
        budget::spend(self.size.solving_steps(range, longest))?;
        Ok(Values::new(&self.lattice, payoffs))
    }

    pub(super) fn is_mixed(&self) -> bool {
        self.faces.len() > 1
    }

    /// The faces of a keep, of all kinds together.
    pub(super) fn hand(&self, keep: usize) -> Hand<T> {
        let mut shown = Vec::with_capacity(self.lattice.dice() - self.lattice.rerolled(keep));
        for (kind, faces) in self.faces.iter().enumerate() {
            shown.extend(
                self.lattice
                    .faces(keep, kind)
                    .map(|face| faces[face].clone()),
            );
        }
        shown.reverse();
        if self.is_mixed() {
            shown.sort();
        }
        Hand::from_ascending(shown)
    }

    pub(super) fn strategy(&self, hand: usize, keep: usize, value: Fraction) -> Strategy<T> {
        let of_kind = |kind: usize| {
            let kept = self.hand_of_kind(kind, self.lattice.faces(keep, kind));
            (
                kept,
                self.hand_of_kind(kind, self.lattice.others(hand, keep, kind)),
            )
        };
        if self.is_mixed() {
            let (kept, rerolled) = (0..self.faces.len()).map(of_kind).unzip();
            return Strategy::of_kinds(kept, rerolled, value);
        }
        let (kept, rerolled) = of_kind(0);
        Strategy::of_one_kind(kept, rerolled, value)
    }

    /// Sorts keeps so that, of any inside one hand, the later wins a tie.
    ///
    /// To reroll the least list of faces is to keep the greatest, so the hand does not matter.
    pub(super) fn sort_by_ties(&self, keeps: &mut [usize]) {
        if !self.is_mixed() {
            return keeps.sort_unstable();
        }
        keeps.sort_by_cached_key(|&keep| {
            let of_kind = |kind| {
                let faces = self.lattice.faces(keep, kind);
                faces.map(move |face| (&self.faces[kind][face], kind))
            };
            let mut dice: Vec<_> = (0..self.faces.len()).flat_map(of_kind).collect();
            dice.sort_unstable();
            let (faces, kinds): (Vec<_>, Vec<_>) = dice.into_iter().unzip();
            (faces.len(), faces, kinds)
        });
    }

    /// The ways in which the dice can show `hand`: at least one.
    pub(super) fn readings(&self, hand: &Hand<T>) -> Result<Vec<usize>> {
        check_count(hand, self.lattice.dice(), || "the hand".into())?;
        if !self.is_mixed() {
            return self
                .with_faces(0, 0, hand, || "the hand".into())
                .map(|only| vec![only]);
        }
        // Every way to give the faces so far to the kinds of dice.
        let mut readings = vec![0];
        for (index, face) in hand.faces().iter().enumerate() {
            let mut longer = Vec::new();
            let mut is_on_a_die = false;
            for (kind, faces) in self.faces.iter().enumerate() {
                if let Ok(face) = faces.binary_search(face) {
                    is_on_a_die = true;
                    let with_face = |&keep: &usize| self.lattice.with(keep, kind, face);
                    longer.extend(readings.iter().filter_map(with_face));
                }
            }
            if !is_on_a_die {
                return Err(unknown_face(index, "the hand"));
            }
            longer.sort_unstable();
            longer.dedup();
            readings = longer;
        }
        match readings[..] {
            [] => Err(Error::invalid_input(
                "the dice cannot show the hand: too many of its faces need the same kind of die",
            )),
            _ => Ok(readings),
        }
    }

    pub(super) fn read_position(&self, position: &Position<T>) -> Result<State> {
        if position.kinds.len() != self.faces.len() {
            return Err(Error::invalid_input(format!(
                "the position has {} of dice, but the game has {}",
                counted(position.kinds.len() as u64, "kind", "kinds"),
                self.faces.len()
            )));
        }
        let mut state = State { hand: 0, locked: 0 };
        for (kind, shown) in position.kinds.iter().enumerate() {
            let name = || match self.is_mixed() {
                true => format!("the position's hand at index {kind}"),
                false => "the hand".into(),
            };
            check_count(&shown.hand, self.lattice.kinds[kind].dice, name)?;
            state.hand = self.with_faces(state.hand, kind, &shown.hand, name)?;
            if !shown.locked.is_empty() && !self.lattice.rules.locks {
                return Err(Error::invalid_input(
                    "the position has locked dice, but the game was not built with `Game::lock_kept`",
                ));
            }
            let mut unclaimed = shown.hand.faces().iter();
            let is_in_hand = |face| unclaimed.any(|other| other == face);
            if !shown.locked.iter().all(is_in_hand) {
                return Err(Error::invalid_input(format!(
                    "the locked dice are not all among the faces of {}",
                    name()
                )));
            }
            state.locked = self.with_faces(state.locked, kind, &shown.locked, name)?;
        }
        Ok(state)
    }

    fn with_faces(
        &self,
        keep: usize,
        kind: usize,
        hand: &Hand<T>,
        name: impl Fn() -> String,
    ) -> Result<usize> {
        hand.iter()
            .enumerate()
            .try_fold(keep, |keep, (index, face)| {
                let face = self.faces[kind].binary_search(face).ok();
                face.and_then(|face| self.lattice.with(keep, kind, face))
                    .ok_or_else(|| unknown_face(index, &name()))
            })
    }

    fn hand_of_kind(&self, kind: usize, descending: impl Iterator<Item = usize>) -> Hand<T> {
        let mut shown: Vec<_> = descending
            .map(|face| self.faces[kind][face].clone())
            .collect();
        shown.reverse();
        Hand::from_ascending(shown)
    }
}

fn check_count<T>(hand: &Hand<T>, dice: usize, name: impl Fn() -> String) -> Result<()> {
    if hand.len() == dice {
        return Ok(());
    }
    let shown = counted(hand.len() as u64, "die", "dice");
    Err(Error::invalid_input(format!(
        "{} has {shown}, not {dice}",
        name()
    )))
}

/// A face need not be printable, so the message gives its place.
fn unknown_face(index: usize, hand: &str) -> Error {
    Error::invalid_input(format!(
        "the dice cannot show the face at index {index} of {hand}, counting up from its lowest"
    ))
}
