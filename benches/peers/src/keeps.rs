//! Keeps, drops, explosions and deals, against the same formulas in FLINT.

use dice::Distribution;

use crate::fingerprint;
use crate::harness::{Table, python, time};
use crate::workloads::keeps::*;
use crate::workloads::notation::odds;

/// Rolls that only need an answer, and the peer's task.
const ANSWERED: [(&str, &str); 4] = [
    ("100d10!kh50", "exploding_keep 10 100 50"),
    ("50d10!!kh25", "keep 10!! 50 25"),
    ("301d100dh150dl150", "median 100 301"),
    ("1000d6!", "total 6!! 1000"),
];

pub fn compare(table: &mut Table) {
    for (text, task) in DROPS {
        row(table, text, || odds(text), &format!("drop {task}"), 1.0);
    }
    for (count, kept) in UNLIKE {
        let name = format!("highest {kept} of d20, d20+1 ... d20+{}", count - 1);
        row(
            table,
            &name,
            || unlike((count, kept)),
            &format!("unlike {count} {kept}"),
            3.0,
        );
    }
    for (text, task) in ANSWERED {
        row(table, text, || odds(text), task, 1.0);
    }
    let (cards, tickets) = (|| numbered_cards(1000, 30), || raffle(1_000_000, 30_000));
    row(
        table,
        "sum of 30 cards from 1..=1000",
        cards,
        "cards 1000 30",
        1.0,
    );
    let task = format!(
        "raffle 1000000 30000 {}",
        PRIZES.map(|it| it.to_string()).join(" ")
    );
    row(
        table,
        "30,000 cards from a million blanks and five prizes",
        tickets,
        &task,
        1.0,
    );
}

fn row(table: &mut Table, name: &str, ours: impl FnMut() -> Distribution, task: &str, target: f64) {
    table
        .row("keeps", name, || time(ours, fingerprint::of))
        .peer("FLINT", target, || python(&format!("keeps.py {task}")));
}
