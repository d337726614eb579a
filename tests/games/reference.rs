//! The right answers in `tests/data/games.json`.

use dice::Fraction;
use serde_json::Value;

pub fn games() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/games.json")).unwrap()
}

/// A long value is known by the SHA-256 of its text.
#[track_caller]
pub fn assert_value(name: &str, value: &Fraction) {
    let game = games().into_iter().find(|game| game["name"] == name);
    let (exact, text) = (&game.unwrap()["exact"], value.to_string());
    if exact.is_string() {
        return assert_eq!(exact, &text, "{name}");
    }
    let digest = hmac_sha256::Hash::hash(text.as_bytes()).map(|byte| format!("{byte:02x}"));
    assert_eq!(exact["sha256"], digest.concat(), "{name} is {value:.15}");
}
