//! The `serde` formats. They are a promise: what one release writes, every later one reads.
//!
//! Values are read through their constructors, so bad data never becomes a value.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::{budget, cost, total_cost};
use crate::{Die, Distribution, Fraction, Hand};

/// Bytes and steps. Reading holds each weight in several forms, all as wide as the widest.
const ROOM_PER_BYTE_READ: u64 = 8;

/// A string in lowest terms: `"13/18"`, `"-2"`.
impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(D::Error::custom)
    }
}

/// A list of faces, ascending: `[1, 2, 2, 3]`.
impl<T: Serialize + Ord + Clone> Serialize for Die<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.faces().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Ord + Clone> Deserialize<'de> for Die<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Die::from_faces(Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// A list of faces, ascending: `[1, 1, 4]`.
impl<T: Serialize> Serialize for Hand<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.faces().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Ord> Deserialize<'de> for Hand<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}

/// A list of outcomes, ascending, each with its weight as a decimal string: `[[0, "3"], [1, "1"]]`.
impl<T: Serialize> Serialize for Distribution<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.weights()
                .map(|(outcome, weight)| (outcome, weight.to_string())),
        )
    }
}

/// Reads the pairs as [`Distribution::from_weights`] does, under one [ceiling](crate::Limits).
/// That is raised by what reading the digits takes, so a large distribution loads but a small
/// file cannot swell.
impl<'de, T: Deserialize<'de> + Ord + Clone> Deserialize<'de> for Distribution<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pairs = Vec::<(T, String)>::deserialize(deserializer)?;
        let steps = |part: usize| {
            total_cost(
                pairs
                    .iter()
                    .map(|pair| Fraction::parsing_steps(&pair.1)[part]),
            )
        };
        let (reading, reducing) = (steps(0), steps(1));
        let bytes = pairs.iter().map(|pair| {
            cost!(
                pair.1.len() + 2 * size_of::<(T, Fraction)>(),
                ROOM_PER_BYTE_READ
            )
        });
        let bytes = total_cost(bytes);
        let load = budget::ceiling_raised_by(total_cost([bytes, reading]), bytes, || {
            // A common denominator takes as long again as reducing.
            budget::check_steps(total_cost([reading, reducing, reducing]))?;
            let parsed = pairs
                .into_iter()
                .map(|(outcome, weight)| Ok((outcome, Fraction::parse_within(&weight)?)));
            Distribution::from_weights_within(parsed.collect::<crate::Result<Vec<_>>>()?)
        });
        load.map_err(D::Error::custom)
    }
}
