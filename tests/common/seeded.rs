//! The configuration of every property test.

use proptest::test_runner::{Config, RngSeed};

/// Runs the same `cases` inputs every time, or the first quarter of them on an emulated machine.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases: cases.div_ceil(if cfg!(emulated) { 4 } else { 1 }),
        rng_seed: RngSeed::Fixed(0xD1CE),
        failure_persistence: None,
        ..Config::default()
    }
}
