//! Any text, in every dialect: mostly exercises the parser and its errors.

#![no_main]

#[allow(dead_code)]
#[path = "../../common/notation_laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &dialect in dice::notation::Dialect::ALL {
        laws::check(text, dialect, 2);
    }
});
