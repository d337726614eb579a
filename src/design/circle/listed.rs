//! Circles among dice that are few enough to list: closed walks in the graph of who beats whom.

use crate::design::allowed::Enumeration;
use crate::limits::{Held, List, budget, cost, prices};
use crate::{Die, Result};

/// With more faces, a die's wins would not fit 16 bits.
pub(super) const MOST_FACES: u64 = 255;

/// A set of dice, by their places in a list.
type Bits = Vec<u64>;

fn members(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(word, &bits)| {
        let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| 64 * word + rest.trailing_zeros() as usize)
    })
}

fn bits_of<T>(items: &[T], is_member: impl Fn(&T) -> bool) -> impl Iterator<Item = u64> {
    items.chunks(64).map(move |items| {
        items
            .iter()
            .rev()
            .fold(0, |bits, item| bits << 1 | u64::from(is_member(item)))
    })
}

/// Calls `visit` for each die in turn, with its wins against every die.
fn each_row(dice: &[&Die], mut visit: impl FnMut(usize, &[u16])) -> Result<()> {
    let mut values = List::collect(dice.iter().flat_map(|die| die.faces()).copied())?.into_vec();
    budget::spend(prices::sort(values.len() as u64))?;
    values.sort_unstable();
    values.dedup();
    // For each value, how many faces of each die are below it.
    let mut below = List::filled(0u16, cost!(values.len(), dice.len()))?;
    budget::spend(cost!(below.len(), prices::ITEM))?;
    for (row, value) in below.chunks_mut(dice.len().max(1)).zip(&values) {
        for (count, die) in row.iter_mut().zip(dice) {
            *count = die.faces().partition_point(|face| face < value) as u16;
        }
    }
    let mut wins = vec![0; dice.len()];
    for (place, die) in dice.iter().enumerate() {
        wins.fill(0);
        for copies in die.faces().chunk_by(|a, b| a == b) {
            budget::spend(dice.len() as u64 / 12 + prices::LOOKUP)?;
            let row = &below[values.partition_point(|&value| value < copies[0]) * dice.len()..];
            wins.iter_mut()
                .zip(row)
                .for_each(|(wins, below)| *wins += below * copies.len() as u16);
        }
        visit(place, &wins);
    }
    Ok(())
}

/// Every allowed die.
pub(super) struct Listed {
    /// Each with the most wins that both a link from it and a link to it can have.
    dice: Vec<(Die, u16)>,
    _held: Held,
}

impl Listed {
    /// `None` if there are more than `most` dice.
    pub(super) fn new(mut all: Enumeration, most: usize) -> Result<Option<Listed>> {
        let (mut dice, mut _held) = (vec![all.prefix.die()], Held::default());
        while all.advance()? {
            if dice.len() >= most {
                return Ok(None);
            }
            _held.grow(cost!(all.prefix.steps.len() + 12, 8))?;
            dice.push(all.prefix.die());
        }
        let (mut best_from, mut best_to) = (vec![0; dice.len()], vec![0; dice.len()]);
        budget::spend(cost!(dice.len(), dice.len()) / 4)?;
        each_row(&Vec::from_iter(&dice), |die, wins| {
            best_from[die] = wins.iter().fold(0, |best, &wins| wins.max(best));
            best_to
                .iter_mut()
                .zip(wins)
                .for_each(|(best, &wins)| *best = wins.max(*best));
        })?;
        let potentials = best_from
            .into_iter()
            .zip(best_to)
            .map(|(from, to)| from.min(to));
        Ok(Some(Listed {
            dice: dice.into_iter().zip(potentials).collect(),
            _held,
        }))
    }

    pub(super) fn most_wins(&self) -> u64 {
        self.dice.iter().map(|die| die.1.into()).max().unwrap_or(0)
    }

    /// The graph of the links with at least `wins`.
    pub(super) fn links(&self, wins: u64) -> Result<Links<'_>> {
        let dice = Vec::from_iter(
            self.dice
                .iter()
                .filter(|die| u64::from(die.1) >= wins)
                .map(|die| &die.0),
        );
        let words = dice.len().div_ceil(64);
        let mut beaten = List::filled(0, cost!(dice.len(), words))?;
        budget::spend(cost!(dice.len(), dice.len()) / 2)?;
        each_row(&dice, |die, row| {
            let bits = bits_of(row, |&won| won >= wins as u16);
            beaten[die * words..]
                .iter_mut()
                .zip(bits)
                .for_each(|(word, bits)| *word = bits);
        })?;
        Ok(Links {
            dice,
            words,
            beaten,
        })
    }
}

pub(super) struct Links<'a> {
    dice: Vec<&'a Die>,
    words: usize,
    /// For each die, the set that it beats.
    beaten: List<u64>,
}

impl Links<'_> {
    fn beaten_by(&self, die: usize) -> &[u64] {
        &self.beaten[die * self.words..][..self.words]
    }

    fn beats(&self, die: usize, other: usize) -> bool {
        self.beaten_by(die)[other / 64] >> (other % 64) & 1 == 1
    }

    /// The dice among `allowed` that one of `dice` beats.
    fn successors(&self, dice: impl Iterator<Item = usize>, allowed: &[u64]) -> Result<Bits> {
        let mut reached = vec![0; self.words];
        budget::spend(prices::ALLOCATION + self.words as u64)?;
        for die in dice {
            budget::spend(self.words as u64 / 2 + 4)?;
            reached
                .iter_mut()
                .zip(self.beaten_by(die))
                .for_each(|(word, beaten)| *word |= beaten);
        }
        reached
            .iter_mut()
            .zip(allowed)
            .for_each(|(word, allowed)| *word &= allowed);
        Ok(reached)
    }

    /// For each place in a circle of `len`, the dice that are on some endless walk both ways.
    fn candidates(&self, len: usize) -> Result<Vec<Bits>> {
        let mut alive: Bits = bits_of(&self.dice, |_| true).collect();
        loop {
            let mut next = self.successors(members(&alive), &alive)?;
            for die in members(&next.clone()) {
                if self
                    .beaten_by(die)
                    .iter()
                    .zip(&alive)
                    .all(|(beaten, alive)| beaten & alive == 0)
                {
                    next[die / 64] &= !(1 << (die % 64));
                }
            }
            if next == alive {
                budget::check_memory(cost!(len, self.words + 8, 24))?;
                return Ok(vec![alive; len]);
            }
            alive = next;
        }
    }

    /// A circle with a die from each of the sets, found breadth first from each die of set `first`.
    fn circle(&self, allowed: &[Bits], first: usize) -> Result<Option<Vec<usize>>> {
        let len = allowed.len();
        for start in members(&allowed[first]) {
            let mut layers =
                vec![self.successors([start].into_iter(), &allowed[(first + 1) % len])?];
            for ahead in 2..len {
                layers.push(
                    self.successors(members(&layers[ahead - 2]), &allowed[(first + ahead) % len])?,
                );
            }
            let mut circle = vec![start];
            for layer in layers.iter().rev() {
                let next = circle[circle.len() - 1];
                let Some(die) = members(layer).find(|&die| self.beats(die, next)) else {
                    break;
                };
                circle.push(die);
            }
            if circle.len() == len {
                circle[1..].reverse();
                circle.rotate_right(first);
                return Ok(Some(circle));
            }
        }
        Ok(None)
    }

    pub(super) fn has_circle(&self, len: usize) -> Result<bool> {
        Ok(self.circle(&self.candidates(len)?, 0)?.is_some())
    }

    /// The circle with the most copies of the lowest value on its first die, then on its second,
    /// and so on through the dice and the values.
    pub(super) fn first_circle(&self, len: usize) -> Result<Option<Vec<Die>>> {
        let mut allowed = self.candidates(len)?;
        let Some(mut circle) = self.circle(&allowed, 0)? else {
            return Ok(None);
        };
        let faces = members(&allowed[0]).flat_map(|die| self.dice[die].faces());
        for value in std::collections::BTreeSet::from_iter(faces) {
            budget::spend(cost!(self.dice.len(), 2 * len + self.dice[0].faces().len()))?;
            let copies = Vec::from_iter(
                self.dice
                    .iter()
                    .map(|die| die.faces().iter().filter(|&face| face == value).count()),
            );
            for place in 0..len {
                let all = allowed[place].clone();
                let with = |is_kept: &dyn Fn(&usize) -> bool| {
                    bits_of(&copies, is_kept)
                        .zip(&all)
                        .map(|(a, b)| a & b)
                        .collect()
                };
                loop {
                    allowed[place] = with(&|&count| count > copies[circle[place]]);
                    let Some(earlier) = self.circle(&allowed, place)? else {
                        break;
                    };
                    circle = earlier;
                }
                allowed[place] = with(&|&count| count == copies[circle[place]]);
            }
        }
        Ok(Some(
            circle
                .into_iter()
                .map(|die| self.dice[die].clone())
                .collect(),
        ))
    }
}
