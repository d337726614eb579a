//! Games of rolling several dice and setting some aside.

use std::collections::BTreeSet;

use dice::game::{Node, solve};
use dice::{Distribution, Fraction, Hand, Pool, Result, d};

/// For each number of d6 up to `most`, the odds of what `see` makes of a roll.
fn rolls<T: Ord + Clone>(most: u32, see: impl Fn(&Hand) -> T) -> Result<Vec<Distribution<T>>> {
    let roll = |count| Ok(Pool::new(d(6), count).hands()?.map(&see));
    (0..=most).map(roll).collect()
}

/// The items whose places are bits of `mask`, and the rest.
fn split(items: &[i64], mask: u32) -> [Vec<i64>; 2] {
    [1, 0].map(|bit| {
        let places = (0..items.len()).filter(|place| mask >> place & 1 == bit);
        places.map(|place| items[place]).collect()
    })
}

/// The greatest chance to shut the box. A state is a mask of the tiles that are up, and the roll.
pub fn shut_the_box(may_roll_one: bool) -> Result<Fraction> {
    let sum = |tiles: u32| {
        (1..=9)
            .filter(|tile| tiles >> (tile - 1) & 1 == 1)
            .sum::<i64>()
    };
    let mut sets = vec![Vec::new(); 46];
    (1..512).for_each(|tiles| sets[sum(tiles) as usize].push(tiles));
    let dice = [(2, d(6) + d(6)), (1, d(6))];
    let game = solve((511, None), |&(up, roll): &(u32, Option<i64>)| {
        let moves: Vec<_> = match roll {
            _ if up == 0 => return Ok(Node::end(true)),
            None => dice[..if may_roll_one && up < 1 << 6 { 2 } else { 1 }]
                .iter()
                .map(|(count, roll)| (*count, roll.map(|&roll| (up, Some(roll)))))
                .collect(),
            Some(roll) => sets[roll as usize]
                .iter()
                .filter(|&&tiles| tiles & up == tiles)
                .map(|&tiles| (tiles, Distribution::constant((up - tiles, None))))
                .collect(),
        };
        Ok(if moves.is_empty() {
            Node::end(false)
        } else {
            Node::maximize(moves)
        })
    })?;
    Ok(game.value().clone())
}

/// The least expected total in Threes. A state is the dice just rolled, or `None` at the start.
pub fn threes(count: u32) -> Result<Fraction> {
    let rolls = rolls(count, |hand| Some(hand.clone()))?;
    let game = solve(None, |hand: &Option<Hand>| {
        let faces = match hand {
            None => return Ok(Node::chance(rolls[count as usize].clone())),
            Some(hand) if hand.is_empty() => return Ok(Node::end(0)),
            Some(hand) => hand.faces(),
        };
        let keeps: BTreeSet<_> = (1..1 << faces.len())
            .map(|mask| split(faces, mask))
            .collect();
        let moves = keeps
            .into_iter()
            .map(|[kept, rest]| (kept, rolls[rest.len()].clone()));
        let points = |kept: &Vec<i64>| kept.iter().filter(|&&face| face != 3).sum::<i64>();
        Ok(Node::minimize(moves).gain_by_move(points))
    })?;
    Ok(game.value().clone())
}

/// The points of one scoring group in Farkle, whose faces ascend.
pub fn simple_group(faces: &[i64]) -> Option<i64> {
    match *faces {
        [1] => Some(100),
        [5] => Some(50),
        [1, 1, 1] => Some(1000),
        [low, _, high] if low == high => Some(100 * low),
        _ => None,
    }
}

pub fn patch_group(faces: &[i64]) -> Option<i64> {
    let mut sets: Vec<_> = faces.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    sets.sort_unstable();
    match sets[..] {
        [3] if faces[0] == 1 => Some(300),
        [alike @ 4..=6] => Some(1000 * (alike as i64 - 3)),
        [1, 1, 1, 1, 1, 1] | [2, 2, 2] | [2, 4] => Some(1500),
        [3, 3] => Some(2500),
        _ => simple_group(faces),
    }
}

/// Each way to set aside groups from `faces`, as the dice left and the points.
fn ways(faces: &[i64], group: fn(&[i64]) -> Option<i64>) -> BTreeSet<(usize, i64)> {
    let mut found = BTreeSet::new();
    let splits: BTreeSet<_> = (1..1 << faces.len())
        .map(|mask| split(faces, mask))
        .collect();
    for [taken, rest] in splits {
        if let Some(points) = group(&taken) {
            found.insert((rest.len(), points));
            found.extend(
                ways(&rest, group)
                    .into_iter()
                    .map(|(left, more)| (left, points + more)),
            );
        }
    }
    found
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Farkle<'a> {
    /// With this total, bank or roll so many dice.
    Decide(i64, usize),
    /// With this total, pick one of the ways to score.
    Pick(i64, &'a BTreeSet<(usize, i64)>),
    Banked(i64),
}

/// The greatest expected points of one turn of Farkle.
pub fn farkle(group: fn(&[i64]) -> Option<i64>) -> Result<Fraction> {
    let rolls = rolls(6, |hand| ways(hand.faces(), group))?;
    let game = solve(Farkle::Decide(0, 6), |&state| {
        Ok(match state {
            Farkle::Banked(total) | Farkle::Decide(total @ 20_000.., _) => Node::end(total),
            Farkle::Decide(total, dice) => {
                let roll = &rolls[if dice == 0 { 6 } else { dice }];
                let picks = roll
                    .weights()
                    .map(|(ways, weight)| (Farkle::Pick(total, ways), weight));
                let bank = Distribution::constant(Farkle::Banked(total));
                Node::maximize([
                    (None, bank),
                    (Some((dice, 0)), Distribution::from_weights(picks)?),
                ])
            }
            Farkle::Pick(_, ways) if ways.is_empty() => Node::end(0),
            Farkle::Pick(total, ways) => Node::maximize(ways.iter().map(|&(left, points)| {
                let next = Farkle::Decide(total + points, left);
                (Some((left, points)), Distribution::constant(next))
            })),
        })
    })?;
    Ok(game.value().clone())
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pickomino {
    /// For each face, whether it was picked. The last is the worm.
    is_picked: [bool; 6],
    aside: usize,
    total: usize,
    /// After a roll, how many dice show each face that may be picked.
    showing: Option<[u8; 6]>,
    has_stopped: bool,
}

/// The greatest expected worms in the first turn of Pickomino, if no tile pays over `most`.
pub fn pickomino(most: usize) -> Result<Fraction> {
    let counts = |hand: &Hand| [1, 2, 3, 4, 5, 6].map(|face| hand.count(&face) as u8);
    let rolls = rolls(8, counts)?;
    let game = solve(Pickomino::default(), |&state| {
        let Some(showing) = state.showing else {
            if state.has_stopped || state.aside == 8 {
                let worms = state.total.saturating_sub(17) / 4;
                return Ok(Node::end(if state.is_picked[5] {
                    worms.min(most)
                } else {
                    0
                }));
            }
            let roll = rolls[8 - state.aside].map(|counts| {
                let free = |face: usize| {
                    if state.is_picked[face] {
                        0
                    } else {
                        counts[face]
                    }
                };
                Pickomino {
                    showing: Some(std::array::from_fn(free)),
                    ..state
                }
            });
            let stop = Distribution::constant(Pickomino {
                has_stopped: true,
                ..state
            });
            return Ok(Node::maximize([("stop", stop), ("roll", roll)]));
        };
        let pick = |face: usize| {
            let (mut next, count) = (state, usize::from(showing[face]));
            (next.is_picked[face], next.showing) = (true, None);
            next.aside += count;
            next.total += count * (face + 1).min(5);
            (
                ["1", "2", "3", "4", "5", "worm"][face],
                Distribution::constant(next),
            )
        };
        let picks: Vec<_> = (0..6).filter(|&face| showing[face] > 0).map(pick).collect();
        Ok(if picks.is_empty() {
            Node::end(0)
        } else {
            Node::maximize(picks)
        })
    })?;
    Ok(game.value().clone())
}
