//! Pig: roll a d6 until you hold and bank the turn's total, or roll a 1 and lose it.

use dice::game::{Node, solve};
use dice::{Distribution, Fraction, Result, d};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Hold,
    Roll,
}

/// The greatest expected points of one turn.
pub fn one_turn() -> Result<Fraction> {
    let game = solve((0, false), |&(total, is_over)| {
        if is_over || total >= 100 {
            return Ok(Node::end(total));
        }
        let roll = d(6).map(|&face| {
            if face == 1 {
                (0, true)
            } else {
                (total + face, false)
            }
        });
        let hold = Distribution::constant((total, true));
        Ok(Node::maximize([(Move::Hold, hold), (Move::Roll, roll)]))
    })?;
    Ok(game.value().clone())
}

/// The least expected turns for one player to reach `goal`.
pub fn solo(goal: u16) -> Result<Fraction> {
    let (goal, die) = (i64::from(goal), d(6));
    let game = solve((0, 0), |&(score, total)| {
        if score + total >= goal {
            return Ok(Node::end(0));
        }
        let roll = die.map(|&face| (score, if face == 1 { 0 } else { total + face }));
        if total == 0 {
            return Ok(Node::chance(roll).gain(1));
        }
        let hold = Distribution::constant((score + total, 0));
        Ok(Node::minimize([(Move::Hold, hold), (Move::Roll, roll)]))
    })?;
    Ok(game.value().clone())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duel {
    pub scores: [u16; 2],
    pub mover: usize,
    pub total: u16,
}

pub fn duel_rules(goal: u16) -> impl Fn(&Duel) -> Result<Node<Duel, Move>> {
    let die = d(6);
    move |&state| {
        let Duel {
            scores,
            mover,
            total,
        } = state;
        if scores[mover] + total >= goal {
            return Ok(Node::end(mover == 0));
        }
        let bank = |points| {
            let mut scores = scores;
            scores[mover] += points;
            Duel {
                scores,
                mover: 1 - mover,
                total: 0,
            }
        };
        let roll = die.map(|&face| match face as u16 {
            1 => bank(0),
            face => Duel {
                total: total + face,
                ..state
            },
        });
        let hold = (total > 0).then(|| (Move::Hold, Distribution::constant(bank(total))));
        let moves = hold.into_iter().chain([(Move::Roll, roll)]);
        Ok(if mover == 0 {
            Node::maximize(moves)
        } else {
            Node::minimize(moves)
        })
    }
}

/// The chance that the first of two players reaches `goal` first.
pub fn duel(goal: u16) -> Result<Fraction> {
    Ok(solve(Duel::default(), duel_rules(goal))?.value().clone())
}
