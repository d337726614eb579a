//! Times the library beside its peers, checks that their answers agree and prints the ratios.

mod fingerprint;
mod harness;
mod rival;
// Some workloads serve only the other benchmarks.
#[allow(dead_code)]
#[path = "../../workloads/mod.rs"]
mod workloads;

mod chains;
mod design;
mod games;
mod keeps;
mod operations;
mod pool_rules;
mod pools;
mod reroll;
mod roller;
mod scorecards;
mod sums;
mod symbols;

use std::process::ExitCode;

use harness::Table;

fn main() -> ExitCode {
    let mut table = Table::new(std::env::args().skip(1).collect());
    sums::compare(&mut table);
    operations::compare(&mut table);
    pools::compare(&mut table);
    keeps::compare(&mut table);
    pool_rules::compare(&mut table);
    chains::compare(&mut table);
    symbols::compare(&mut table);
    reroll::compare(&mut table);
    scorecards::compare(&mut table);
    games::compare(&mut table);
    design::compare(&mut table);
    roller::compare(&mut table);
    table.finish()
}
