//! Races round a board, in which pieces are sent back.

use dice::game::{Node, solve};
use dice::{Distribution, Fraction, Result, d};

#[rustfmt::skip]
const JUMPS: [(i64, i64); 19] = [
    (1, 38), (4, 14), (9, 31), (16, 6), (21, 42), (28, 84), (36, 44), (47, 26), (49, 11), (51, 67),
    (56, 53), (62, 19), (64, 60), (71, 91), (80, 100), (87, 24), (93, 73), (95, 75), (98, 78),
];

fn after_jump(square: i64) -> i64 {
    let block = square - square % 100;
    match JUMPS.iter().find(|jump| block + jump.0 == square) {
        Some(jump) => block + jump.1,
        None if block > 0 && square == block + 7 => block - 45,
        None => square,
    }
}

/// The least expected turns to land on `last`, with a choice of dice in each.
pub fn race(last: i64, sides: &[u32]) -> Result<Fraction> {
    let game = solve(0, |&square| {
        if square == last {
            return Ok(Node::end(0));
        }
        let advance = |&face: &i64| match square + face {
            next if next > last => square,
            next => after_jump(next),
        };
        Ok(Node::minimize(sides.iter().map(|&sides| (sides, d(sides).map(advance)))).gain(1))
    })?;
    Ok(game.value().clone())
}

const HOME: u8 = 15;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Ur<const N: usize> {
    /// Each player's squares, ascending.
    pieces: [[u8; N]; 2],
    mover: usize,
    roll: Option<u8>,
}

impl<const N: usize> Ur<N> {
    fn passed(self) -> Self {
        Ur {
            mover: 1 - self.mover,
            roll: None,
            ..self
        }
    }

    /// `None` if the move is not legal.
    fn moved(mut self, piece: usize, roll: u8) -> Option<Self> {
        let (mover, other) = (self.mover, 1 - self.mover);
        let to = self.pieces[mover][piece] + roll;
        let enemy = (self.pieces[other].iter()).position(|&at| at == to && (5..=12).contains(&to));
        let is_blocked =
            (to < HOME && self.pieces[mover].contains(&to)) || (to == 8 && enemy.is_some());
        if roll == 0 || to > HOME || is_blocked {
            return None;
        }
        self.pieces[mover][piece] = to;
        if let Some(enemy) = enemy {
            self.pieces[other][enemy] = 0;
        }
        self.pieces
            .iter_mut()
            .for_each(|pieces| pieces.sort_unstable());
        Some(match to {
            4 | 8 | 14 => Ur { roll: None, ..self },
            _ => self.passed(),
        })
    }
}

/// The first player's chance to win the Royal Game of Ur with `N` pieces each.
pub fn ur<const N: usize>() -> Result<Fraction> {
    let coins = (d(2) - 1).sum_of(4)?;
    let start = Ur {
        pieces: [[0; N]; 2],
        mover: 0,
        roll: None,
    };
    let game = solve(start, |&state| {
        if let Some(winner) = state.pieces.iter().position(|pieces| *pieces == [HOME; N]) {
            return Ok(Node::end(winner == 0));
        }
        let Some(roll) = state.roll else {
            let rolled = |&heads: &i64| Ur {
                roll: Some(heads as u8),
                ..state
            };
            return Ok(Node::chance(coins.map(rolled)));
        };
        let legal = |piece| Some((piece, Distribution::constant(state.moved(piece, roll)?)));
        let moves: Vec<_> = (0..N).filter_map(legal).collect();
        Ok(match state.mover {
            _ if moves.is_empty() => Node::chance(Distribution::constant(state.passed())),
            0 => Node::maximize(moves),
            _ => Node::minimize(moves),
        })
    })?;
    Ok(game.value().clone())
}
