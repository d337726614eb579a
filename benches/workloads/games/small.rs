//! Games of a few states.

use dice::game::{Node, solve};
use dice::{BigInt, Distribution, Fraction, Pool, Result, d};

/// The greatest expected damage of three attacks, with `tokens` to reroll a d20.
pub fn reroll_tokens(tokens: u16) -> Result<Fraction> {
    let damage = |face| match face {
        20 => (d(8) + d(8) + 3).mean(),
        12.. => (d(8) + 3).mean(),
        _ => 0.into(),
    };
    let attack = |left: u8, tokens: u16| d(20).map(|&face| (left, tokens, Some(face)));
    let game = solve((3, tokens, None), |&(left, tokens, face)| {
        let face = match face {
            _ if left == 0 => return Ok(Node::end(0)),
            None => return Ok(Node::chance(attack(left, tokens))),
            Some(face) => face,
        };
        let reroll = (tokens > 0).then(|| (None, attack(left, tokens - 1)));
        let keep = (Some(face), Distribution::constant((left - 1, tokens, None)));
        let node = Node::maximize([keep].into_iter().chain(reroll));
        Ok(node.gain_by_move(|kept| kept.map(damage).unwrap_or_default()))
    })?;
    Ok(game.value().clone())
}

/// The greatest or least chance to win, for a player who may wait or roll for a 6.
pub fn stall(wants_to_win: bool) -> Result<Fraction> {
    let game = solve(None, |&has_won| {
        let roll = d(6).map(|&face| Some(face == 6));
        let moves = [("wait", Distribution::constant(None)), ("roll", roll)];
        Ok(match has_won {
            Some(has_won) => Node::end(has_won),
            None if wants_to_win => Node::maximize(moves),
            None => Node::minimize(moves),
        })
    })?;
    Ok(game.value().clone())
}

/// A's chance to win, when each in turn passes or shoots. A state is (is it A?, have they won?).
pub fn standoff() -> Result<Fraction> {
    let game = solve((true, false), |&(is_a, has_won)| {
        let shoot = d(6).map(|&face| (is_a == (face >= 5), true));
        let moves = [
            ("pass", Distribution::constant((!is_a, false))),
            ("shoot", shoot),
        ];
        Ok(match is_a {
            _ if has_won => Node::end(is_a),
            true => Node::maximize(moves),
            false => Node::minimize(moves),
        })
    })?;
    Ok(game.value().clone())
}

/// The greatest chance to win with two moves that differ by 6^-30.
pub fn near_tie() -> Result<Fraction> {
    let sixth = BigInt::from(6).pow(29);
    let odds = |edge: u8| {
        let (win, lose) = (&sixth * 2 + edge, &sixth - edge);
        Distribution::from_weights([(Some(true), win), (Some(false), lose), (None, &sixth * 3)])
    };
    let game = solve(None, |&has_won| match has_won {
        Some(has_won) => Ok(Node::end(has_won)),
        None => Ok(Node::maximize([(1, odds(0)?), (2, odds(1)?)])),
    })?;
    Ok(game.value().clone())
}

/// The greatest chance of two alike in 3d8, rerolling one die at a time, each at most once.
pub fn chromatic_orb() -> Result<Fraction> {
    let hands = Pool::new(d(8), 3).hands()?;
    let first = hands.map(|hand| Some([0, 1, 2].map(|place| (hand.faces()[place], true))));
    let game = solve(None, |dice: &Option<[(i64, bool); 3]>| {
        let Some(dice) = *dice else {
            return Ok(Node::chance(first.clone()));
        };
        let is_match = dice[0].0 == dice[1].0 || dice[1].0 == dice[2].0;
        if is_match || dice.iter().all(|die| !die.1) {
            return Ok(Node::end(is_match));
        }
        let reroll = |place: usize| {
            d(8).map(|&face| {
                let mut dice = dice;
                dice[place] = (face, false);
                dice.sort();
                Some(dice)
            })
        };
        let free = (0..3).filter(|&place| dice[place].1);
        Ok(Node::maximize(free.map(|place| (place, reroll(place)))))
    })?;
    Ok(game.value().clone())
}
