//! Polynomials against a map from exponent to weight.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use proptest::prelude::*;

use super::Polynomial;
use crate::kernel::Weights;
use crate::num::testing::{big, seeded};

type Plain = BTreeMap<i128, BigUint>;

fn polynomial(plain: &Plain) -> Polynomial {
    let weights = Weights::from_naturals(&plain.values().cloned().collect::<Vec<_>>());
    Polynomial::from_terms(plain.keys().copied().zip(weights.iter())).unwrap()
}

fn plain(polynomial: &Polynomial) -> Plain {
    let Polynomial { lowest, scale, .. } = polynomial;
    let terms = polynomial.terms.iter();
    let terms = terms.map(|(offset, weight)| (lowest + offset, weight.to_big() * scale));
    terms.filter(|term| !term.1.is_zero()).collect()
}

/// Terms that are often within each other's span, with totals on either side of a limb's end.
fn parts() -> impl Strategy<Value = (Plain, BigUint)> {
    let exponent = prop_oneof![30 => -3..4i128, 1 => Just(1000)];
    let small = || (0..9u8).prop_map(BigUint::from);
    let weight = prop_oneof![4 => small(), 2 => big(1), 1 => big(2)];
    let scale = prop_oneof![4 => Just(1u8.into()), 2 => small(), 1 => big(2)];
    (prop::collection::btree_map(exponent, weight, 0..6), scale)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn adding_in_turn_keeps_the_terms_and_their_total(
        parts in prop::collection::vec((parts(), any::<bool>()), 1..6),
    ) {
        let (mut sum, mut expected) = (polynomial(&Plain::new()), Plain::new());
        for ((terms, scale), is_shared) in parts {
            let copy = is_shared.then(|| (sum.clone(), expected.clone()));
            sum.add(&polynomial(&terms).scaled(&scale)?)?;
            for (exponent, weight) in terms {
                *expected.entry(exponent).or_default() += weight * &scale;
            }
            expected.retain(|_, weight| !weight.is_zero());
            prop_assert_eq!(&plain(&sum), &expected);
            prop_assert_eq!(sum.total(), expected.values().sum::<BigUint>());
            if let Some((copy, before)) = copy {
                prop_assert_eq!(plain(&copy), before);
            }
        }
    }
}
