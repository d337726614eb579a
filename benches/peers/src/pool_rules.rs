//! Rules written with pool operators, against the same rules in Icepool.

use dice::{Distribution, Pool, d};

use crate::fingerprint;
use crate::harness::{Table, python, time};
use crate::workloads::pool_rules::*;

/// A name, a task of the script and our side of it.
type Work = (&'static str, &'static str, fn() -> Distribution);

const ROWS: [Work; 10] = [
    ("Neon City Overdrive, 6d6 less 6d6", "neon_city", neon_city),
    ("Infinity, 5d20 above 2d20", "infinity", infinity),
    ("Year Zero push of 10d6", "year_zero", || {
        year_zero().map(|(sixes, damage)| 10 * sixes + damage)
    }),
    ("snake draft of 24 scores", "snake_draft", snake_draft),
    (
        "largest set in exploding 8d10",
        "exploding_sets",
        exploding_sets,
    ),
    ("Empowered Spell, 20d6", "empowered 20", || empowered(20)),
    ("Empowered Spell, 40d6", "empowered 40", || empowered(40)),
    ("10d6 beating 10d6", "risk", || {
        let side = Pool::new(d(6), 10);
        side.clone().beating(&side).count().unwrap()
    }),
    ("8d10 blocked by 6d10", "blocks", || {
        let left = Pool::new(d(10), 8).cancel_up_to(&Pool::new(d(10), 6));
        left.sum().unwrap()
    }),
    ("highest 4 different faces of 20d12", "unique", || {
        Pool::new(d(12), 20).unique().highest(4).sum().unwrap()
    }),
];

pub fn compare(table: &mut Table) {
    for (name, task, ours) in ROWS {
        table
            .row("operators", name, || time(ours, fingerprint::of))
            .peer("Icepool", 20.0, || {
                python(&format!("pool_rules_icepool.py {task}"))
            });
    }
}
