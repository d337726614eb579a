//! Every method, in each width of number, gives the same dice in the same order.
//! `tests/design_listing.rs` compares the public result with a listing of all dice.

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::design::{Constraints, Objective};
use crate::num::testing::seeded;

const MOST_COMPARED: usize = 40;

fn first_dice<N: Natural>(problem: &Knapsack, method: Approach) -> Vec<Die> {
    let Some((first, mut rest)) = solve_by::<N>(method, problem).unwrap() else {
        return Vec::new();
    };
    let rest = std::iter::from_fn(|| rest.advance().unwrap());
    let dice = [first].into_iter().chain(rest);
    dice.take(MOST_COMPARED).collect()
}

/// Scores for the values from 0, in stretches of equal ones, either arbitrary or rising.
fn scores() -> impl Strategy<Value = Vec<i64>> {
    let heights = prop_oneof![Just(2i64), Just(6), Just(1000)];
    let stretches = heights.prop_flat_map(|top| prop::collection::vec((0..top, 1..4usize), 1..12));
    (stretches, any::<bool>()).prop_map(|(mut stretches, rises)| {
        if rises {
            stretches.sort();
        }
        let repeated = |(score, len)| std::iter::repeat_n(score, len);
        stretches.into_iter().flat_map(repeated).collect()
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_searches_agree_with_the_table(
        scores in scores(),
        faces in 1..14u32,
        (percent, leeway) in (0..=100i64, prop_oneof![Just(0), 0..30i64]),
        repeats in prop_oneof![Just(u32::MAX), 1..5u32],
        gaps in prop_oneof![Just(0), any::<u64>()],
        merges in any::<bool>(),
    ) {
        let top = scores.len() as i64 - 1;
        let sum = i64::from(faces) * top * percent / 100;
        let values = (0..=top).filter(|value| gaps >> value & 1 == 0);
        let constraints = Constraints::from_values(faces, values);
        let constraints = constraints.sum_within(sum..=sum + leeway).max_repeats(repeats);
        let Ok(blanks) = constraints.blanks() else { return Ok(()) };
        let objective = Objective::mean_of(move |&face| scores[face as usize]);
        let mut scores = objective.scores(&blanks).unwrap().remove(0);
        if merges {
            scores.steps.dedup_by(|later, first| later.1 == first.1);
        }
        let problem = Knapsack::new(blanks, &scores).unwrap();

        let expected = first_dice::<u64>(&problem, Approach::Table);
        for method in [Approach::DepthFirst, Approach::Deviations, Approach::Layers] {
            prop_assert_eq!(&first_dice::<u64>(&problem, method), &expected);
        }
        // Layers keep stretches of values whole only when there are very many values.
        let mut search = Search::<u64>::new(problem.clone(), false).unwrap();
        let first = search.best_breadth_first().unwrap().and_then(|best| {
            Listing::start(search.problem.goal(best), search).unwrap().map(|first| first.0)
        });
        prop_assert_eq!(first.as_ref(), expected.first());
        if faces < 4 {
            for method in [Approach::DepthFirst, Approach::Table, Approach::Layers] {
                prop_assert_eq!(&first_dice::<u128>(&problem, method), &expected);
                prop_assert_eq!(&first_dice::<BigUint>(&problem, method), &expected);
            }
        }
    }
}
