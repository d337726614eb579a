//! Mostly well-formed expressions of each dialect, with extreme numbers: exercises the evaluator and
//! the roller.

#![no_main]

#[path = "../../common/notation_laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    let (text, dialect, depth) = laws::expression(choices);
    laws::check(&text, dialect, depth);
});
