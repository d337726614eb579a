//! Pools, against Icepool, dyce and, where its notation can say it, xdy.

use dice::Distribution;

use crate::fingerprint;
use crate::harness::{Row, Table, python, time};
use crate::rival::xdy;
use crate::workloads::pools::*;

/// The targets against Icepool and xdy for each of `KEEPS`.
const KEEP_TARGETS: [(f64, f64); 4] = [(300.0, 1.0), (300.0, 1.0), (3000.0, 1.0), (1.0, 500.0)];

pub fn compare(table: &mut Table) {
    for (work, (icepool_target, xdy_target)) in KEEPS.into_iter().zip(KEEP_TARGETS) {
        let (count, sides, kept) = work;
        let task = format!("keep {count} {sides} {kept}");
        row(
            table,
            &keep_name(work),
            || keep(work),
            &task,
            icepool_target,
        )
        .peer("xdy", xdy_target, || {
            xdy(&format!("{count}d{sides} drop lowest {}", count - kept))
        });
    }
    row(table, MIXED, mixed, "mixed", 50.0);
    row(table, LARGEST_SET, largest_set, "largest_set", 80.0);
    row(table, STRAIGHT, straight, "straight", 100.0);
    row(table, PAIRED, paired, "paired", 30.0);
}

/// Times our side, then the same `task` in Icepool and in dyce.
fn row<'a>(
    table: &'a mut Table,
    name: &str,
    ours: impl FnMut() -> Distribution,
    task: &str,
    icepool_target: f64,
) -> Row<'a> {
    table
        .row("pools", name, || time(ours, fingerprint::of))
        .peer("Icepool", icepool_target, || {
            python(&format!("pools_icepool.py {task}"))
        })
        .peer("dyce", 1.0, || python(&format!("pools_dyce.py {task}")))
}
