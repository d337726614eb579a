//! The `serde` formats. They are a promise: what one release writes, every later one reads.
//!
//! Values are read through their constructors, so bad data never becomes a value.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::{budget, cost, total_cost};
use crate::{Die, Distribution, Fraction, Hand};

/// Bytes and steps. Reading holds each weight in several forms, all as wide as the widest.
const ROOM_PER_BYTE_READ: u64 = 16;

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

/// Reads the pairs as [`Distribution::from_weights`] does. Its [ceiling](crate::Limits) is raised
/// in proportion to the data, so a large distribution loads but a small file cannot swell.
impl<'de, T: Deserialize<'de> + Ord + Clone> Deserialize<'de> for Distribution<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pairs = Vec::<(T, Fraction)>::deserialize(deserializer)?;
        let sizes = pairs
            .iter()
            .map(|(_, weight)| weight.parts().0.bits() / 8 + size_of::<(T, Fraction)>() as u64);
        let room = cost!(total_cost(sizes), ROOM_PER_BYTE_READ);
        budget::ceiling_raised_by(room, || Distribution::from_weights_within(pairs))
            .map_err(D::Error::custom)
    }
}
