//! Games with decisions, against Storm's exact engine and Icepool.

use dice::Fraction;

use crate::harness::{Table, python, time};
use crate::workloads::games::{small, value};

pub fn compare(table: &mut Table) {
    for (work, name, target) in [
        ("Pig alone to 100, fewest turns", "pig1_100", 30.0),
        ("a race to square 1000, choosing a die", "race_1000", 20.0),
    ] {
        table
            .row("games", work, || time(|| value(name), Fraction::to_string))
            .peer("Storm", target, || {
                python(&format!("games_storm.py {name}"))
            });
    }
    let orb = || time(|| small::chromatic_orb().unwrap(), Fraction::to_string);
    table
        .row("games", "Chromatic Orb, rerolls one at a time", orb)
        .peer("Icepool", 20.0, || python("games_icepool.py"));
}
