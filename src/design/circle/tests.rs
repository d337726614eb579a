//! The sweep finds the same circle as the list of all dice.
//! `tests/design_sets.rs` compares the public result with every circle.

use proptest::prelude::*;

use super::constrained::strongest_within;
use crate::design::Constraints;
use crate::num::testing::seeded;

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_sweep_agrees_with_the_list(
        (dice, faces) in prop_oneof![(3..5usize, 2..5u32), (5..7usize, 2..4u32), (3..4usize, 5..6u32)],
        (top, gaps) in (2..8i64, prop_oneof![Just(0), any::<u8>()]),
        sums in prop::option::of((30..70i64, 0..3i64)),
        repeats in prop_oneof![Just(u32::MAX), 1..4u32],
        fixed in prop::collection::vec(0..6i64, 0..2),
    ) {
        let values = (0..=top).filter(|value| gaps >> value & 1 == 0);
        let mut constraints = Constraints::from_values(faces, values).max_repeats(repeats).fixed(fixed);
        if let Some((percent, leeway)) = sums {
            let sum = i64::from(faces) * top * percent / 100;
            constraints = constraints.sum_within(sum..=sum + leeway);
        }
        let Ok(blanks) = constraints.possible_blanks() else { return Ok(()) };
        let wins = (0, u64::from(faces * faces));
        let [swept, listed] = [0, usize::MAX].map(|most| strongest_within(dice, blanks.clone(), wins, most).unwrap());
        prop_assert!(listed.is_some());
        prop_assert_eq!(swept, listed);
    }
}
