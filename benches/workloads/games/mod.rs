//! The games of `tests/data/games.json`, each in the terms of its rules.

pub mod boards;
pub mod pig;
pub mod small;
pub mod turns;

use dice::Fraction;

/// Solves the game that has this name in the file.
pub fn value(name: &str) -> Fraction {
    let (family, variant) = name.rsplit_once('_').unwrap_or((name, ""));
    let size = || variant.parse().unwrap();
    let value = match (family, variant) {
        ("pig1", _) => pig::solo(size()),
        ("pig2", _) => pig::duel(size()),
        ("pig", "turn") => pig::one_turn(),
        ("race", _) => boards::race(size().into(), &[4, 6, 8]),
        ("chutes", _) => boards::race(size().into(), &[6]),
        ("ur", "1") => boards::ur::<1>(),
        ("ur", "2") => boards::ur::<2>(),
        ("shut_the_box", _) => turns::shut_the_box(variant == "789"),
        ("threes", _) => turns::threes(5),
        ("farkle_turn", "simple") => turns::farkle(turns::simple_group),
        ("farkle_turn", "patch") => turns::farkle(turns::patch_group),
        ("pickomino_turn", "worms") => turns::pickomino(4),
        ("pickomino_turn", "tile") => turns::pickomino(1),
        ("reroll_token_mean", _) => small::reroll_tokens(size()),
        ("stall_solo", _) => small::stall(variant == "max"),
        ("standoff_endless_pays", "0") => small::standoff(),
        ("near", "tie") => small::near_tie(),
        _ => panic!("no game is named {name}"),
    };
    value.unwrap()
}
