//! What the unit tests share.

use num_bigint::BigUint;
use proptest::prelude::*;

use crate::num::limbs;

#[path = "../../tests/common/seeded.rs"]
mod seeded;
pub(crate) use seeded::seeded;

/// A limb that is often all zeros or all ones, where carries go wrong.
pub(crate) fn limb() -> impl Strategy<Value = u64> {
    prop_oneof![3 => any::<u64>(), 1 => Just(u64::MAX), 1 => 0..2u64]
}

pub(crate) fn big(most_limbs: usize) -> impl Strategy<Value = BigUint> {
    prop::collection::vec(limb(), 0..=most_limbs).prop_map(|digits| limbs::to_big(&digits))
}
