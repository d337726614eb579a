//! The `serde` formats. `data/stored_v1.json` must open in every release, so it is never edited.
#![cfg(feature = "serde")]

mod common;

use std::fmt::Debug;

use common::{fraction, json};
use dice::{Die, Distribution, Fraction, Hand, Rank, d};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn assert_stored<T: Serialize + DeserializeOwned + PartialEq + Debug>(key: &str, value: T) {
    let stored = json("stored_v1.json")[key].take();
    assert_eq!(serde_json::to_value(&value).unwrap(), stored);
    assert_eq!(serde_json::from_value::<T>(stored).unwrap(), value);
}

#[test]
fn the_stored_file_is_read_and_written_unchanged() {
    use Rank::*;

    let tiny = 1 / (Fraction::from(u128::MAX) + 1);
    assert_stored(
        "fractions",
        [fraction("26/36"), (-2).into(), 0.into(), tiny],
    );
    assert_stored("die", Die::from_faces([2, 8, -1, 2]).unwrap());
    assert_stored(
        "hand",
        Hand::from(["shield", "axe", "axe"].map(String::from)),
    );
    assert_stored(
        "ranks",
        [
            Nothing,
            Pair,
            TwoPair,
            ThreeOfAKind,
            FiveHighStraight,
            SixHighStraight,
            FullHouse,
            FourOfAKind,
            FiveOfAKind,
        ],
    );
    assert_stored("two_d2", d(2) + d(2));
    let loaded = [
        ((false, "a".to_string()), u128::MAX),
        ((true, "b".to_string()), 2),
    ];
    assert_stored("loaded", Distribution::from_weights(loaded).unwrap());
}

#[test]
fn untidy_data_is_put_in_order() {
    assert_eq!(
        serde_json::from_str::<Hand>("[3, 1]").unwrap(),
        Hand::from([1, 3])
    );
    assert_eq!(
        serde_json::from_str::<Die>("[2, 1]").unwrap(),
        Die::standard(2).unwrap()
    );
    let untidy = r#"[[2, "4"], [3, "0"], [1, "1"], [1, "3"]]"#;
    assert_eq!(serde_json::from_str::<Distribution>(untidy).unwrap(), d(2));
}

#[test]
fn bad_data_is_refused_with_its_cause() {
    fn refusal<T: DeserializeOwned + Debug>(text: &str) -> String {
        serde_json::from_str::<T>(text).unwrap_err().to_string()
    }
    assert!(refusal::<Fraction>(r#""1/0""#).contains("denominator of zero"));
    assert!(refusal::<Fraction>("0.1").contains("expected a string"));
    assert!(refusal::<Die>("[]").contains("at least one face"));
    assert!(refusal::<Rank>(r#""Flush""#).contains("Flush"));
    assert!(refusal::<Distribution>("[]").contains("no outcomes"));
    assert!(refusal::<Distribution>(r#"[[1, "-1"]]"#).contains("negative"));
    assert!(refusal::<Distribution>(r#"[[1, "0"]]"#).contains("zero"));
    assert!(refusal::<Distribution>(r#"[[1, "many"]]"#).contains("many"));
}

#[test]
fn a_load_has_one_budget() {
    let digits = |seed: usize| format!("{seed}").repeat(490_000 / 2);
    let pairs: Vec<_> = (10..40)
        .map(|k| (k, format!("{}/{}", digits(k), digits(k + 50))))
        .collect();
    let text = serde_json::to_string(&pairs).unwrap();
    let error = serde_json::from_str::<Distribution>(&text).unwrap_err();
    assert!(error.to_string().contains("steps ceiling"), "{error}");
}

#[test]
#[ignore = "for a release build"]
fn the_widest_weights_are_read_back() {
    let highest = dice::Pool::new(d(6), 1_500_000).highest(1);
    let highest = dice::Limits::new()
        .steps(u64::MAX)
        .run(|| highest.sum())
        .unwrap();
    let text = serde_json::to_string(&highest).unwrap();
    assert!(serde_json::from_str::<Distribution>(&text).unwrap() == highest);
}
