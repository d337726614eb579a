//! Games with decisions.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../benches/workloads/games/mod.rs"]
mod games;

mod example;
mod plain;
mod questions;
mod random;
mod reference;

use common::{fraction, json};

/// These take seconds even in a release build. `benches/scale.rs` checks them too.
const LARGE: [&str; 3] = ["pig2_70", "pig2_100", "ur_2"];
/// These take seconds in a debug build.
const MEDIUM: [&str; 4] = [
    "pig2_50",
    "farkle_turn_patch",
    "pickomino_turn_worms",
    "pickomino_turn_tile",
];

fn check(name: &str) {
    reference::assert_value(name, &games::value(name));
}

#[test]
fn the_small_reference_games() {
    let games = reference::games();
    let names = games.iter().map(|game| game["name"].as_str().unwrap());
    let small = names.filter(|name| !LARGE.contains(name) && !MEDIUM.contains(name));
    assert_eq!(small.map(check).count(), 16);
}

#[test]
#[ignore = "wants a release build"]
fn the_larger_reference_games() {
    MEDIUM.into_iter().chain(LARGE).for_each(check);
}

#[test]
fn threes_with_three_dice() {
    assert_eq!(games::turns::threes(3).unwrap(), fraction("2261/432"));
}

#[test]
fn chromatic_orb() {
    let rules = json("rules.json");
    let mut rules = rules.as_array().unwrap().iter();
    let rule = rules.find(|rule| rule["name"] == "Chromatic Orb, rerolls one at a time");
    let chance = games::small::chromatic_orb().unwrap();
    let expected = &rule.unwrap()["answers"]["optimal P(two dice match)"];
    assert_eq!(expected, &chance.to_string());
}
