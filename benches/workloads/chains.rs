//! States that evolve by rolls.

use dice::{Distribution, Fraction, Steps, Stopped, d};

/// A whole battle in Risk, as the armies left to the attacker and the defender.
pub fn risk_battle(armies: u32) -> Stopped<(u32, u32)> {
    let sorted = |count| {
        let add = |dice: &Vec<i64>, face: &i64| {
            let mut dice = [&dice[..], &[*face]].concat();
            dice.sort_by(|a, b| b.cmp(a));
            dice
        };
        d(6).total_of(count, Vec::new(), add).unwrap()
    };
    let losses = [1, 2, 3].map(|attacking| {
        [1, 2].map(|defending| {
            let won =
                |a: &Vec<i64>, b: &Vec<i64>| a.iter().zip(b).filter(|(a, b)| a > b).count() as u32;
            let wins = sorted(attacking).zip_with(&sorted(defending), won).unwrap();
            wins.map(|&wins| (attacking.min(defending) - wins, wins))
        })
    });
    let round = |&(a, b): &(u32, u32)| {
        let losses = &losses[a.min(3) as usize - 1][b.min(2) as usize - 1];
        Ok(losses.map(|lost| (a - lost.0, b - lost.1)))
    };
    let start = Distribution::constant((armies, armies));
    start
        .repeat_until(|&(a, b)| a == 0 || b == 0, round)
        .unwrap()
}

/// A fair gambler's ruin, in which every state can reach every other.
pub fn gamblers_ruin(coins: i64) -> Stopped {
    let toss = d(2) * 2 - 3;
    let start = Distribution::constant(coins / 2);
    start
        .repeat_until(|&held| held == 0 || held == coins, |held| Ok(&toss + held))
        .unwrap()
}

/// Two sides start at `most`, and each changes by d4 − d8 a round, up to `most`, until one is out.
pub fn duel(most: i64) -> Stopped<(i64, i64)> {
    let change = d(4) - d(8);
    let side = |points: i64| change.map(|change| (points + change).clamp(0, most));
    let round = |&(a, b): &(i64, i64)| side(a).zip_with(&side(b), |&a, &b| (a, b));
    let start = Distribution::constant((most, most));
    start
        .repeat_until(|&(a, b)| a == 0 || b == 0, round)
        .unwrap()
}

/// Snakes and ladders with a d6, and a jump from every fifth square to a scattered one.
pub fn snakes_and_ladders(squares: i64) -> Stopped {
    let landing = |square: i64| match square {
        _ if square >= squares => squares,
        _ if square % 5 == 0 => square.pow(3) % 1_000_003 * 7919 % 1_000_003 % squares,
        _ => square,
    };
    let die = d(6);
    let turn = |&at: &i64| Ok(die.map(|roll| landing(at + roll)));
    let start = Distribution::constant(0);
    start.repeat_until(|&at| at == squares, turn).unwrap()
}

/// The mean uses of a usage die that starts as a d20, and the odds of each number up to 20.
pub fn usage_die() -> (Fraction, Distribution<Steps>) {
    let sides = [4, 6, 8, 10, 12, 20];
    let step = |&left: &usize| Ok(d(sides[left - 1]).map(|&roll| left - usize::from(roll <= 2)));
    let (full, is_gone) = (Distribution::constant(6), |&left: &usize| left == 0);
    let mean = full
        .repeat_until(is_gone, step)
        .unwrap()
        .expected_steps()
        .clone();
    (mean, full.count_steps(20, is_gone, step).unwrap())
}
