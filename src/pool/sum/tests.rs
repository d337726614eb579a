//! Every method, whatever its predicted cost, against a listing of the rolls.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use super::levels::{Levels, Runs};
use super::marks;
use super::plan::{KeptSum, Summation, sum_with_exploding};
use super::standing::Standing;
use crate::distribution::ExplodingDie;
use crate::num::testing::seeded;
use crate::rules::Selection;
use crate::{Deck, Distribution, Pool, d};

/// Sorted faces, and their weight.
type Hands = BTreeMap<Vec<i64>, BigUint>;

fn together(a: &Hands, b: &Hands) -> Hands {
    let mut hands = Hands::new();
    for ((a, a_ways), (b, b_ways)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
        let mut hand = [&a[..], b].concat();
        hand.sort_unstable();
        *hands.entry(hand).or_default() += a_ways * b_ways;
    }
    hands
}

/// What `roll` brings into the pool, when `left` extra rolls may follow it.
fn chain(die: &ExplodingDie, roll: &Distribution<(i64, bool)>, left: u32) -> Hands {
    let mut hands = Hands::new();
    for (&(face, explodes), weight) in roll.weights() {
        let rest = match explodes && left > 0 {
            true => chain(die, &die.extra, left - 1),
            false => Hands::from([(Vec::new(), die.extra.total().pow(left))]),
        };
        for (hand, ways) in together(&rest, &Hands::from([(vec![face], weight)])) {
            *hands.entry(hand).or_default() += ways;
        }
    }
    hands
}

fn listed(
    dice: &[(ExplodingDie, u64)],
    selection: Selection,
    value: impl Fn(&i64) -> i64,
) -> Distribution {
    let each = dice
        .iter()
        .flat_map(|(die, count)| vec![chain(die, &die.first, die.depth); *count as usize]);
    let hands = each.reduce(|a, b| together(&a, &b)).unwrap();
    let sum = |hand: Vec<i64>| {
        let kept = selection.kept(hand.len() as u64) as usize;
        let below = match selection {
            Selection::Highest(_) => hand.len() - kept,
            Selection::Drop { lowest, .. } => lowest as usize,
            _ => 0,
        };
        hand.iter().skip(below).take(kept).map(&value).sum()
    };
    Distribution::from_weights(hands.into_iter().map(|(hand, ways)| (sum(hand), ways))).unwrap()
}

fn steady(die: &Distribution) -> ExplodingDie {
    ExplodingDie::new(die, 0, |_| false)
}

/// Its first roll is unlike its extra rolls, and any faces explode.
fn exploding() -> impl Strategy<Value = ExplodingDie> {
    let roll = || {
        vec(((-1i64..3, any::<bool>()), 1u64..7), 1..4)
            .prop_map(|it| Distribution::from_weights(it).unwrap())
    };
    (roll(), roll(), 1u32..3).prop_map(|(first, extra, depth)| ExplodingDie {
        first,
        extra,
        depth,
        is_uncut: false,
    })
}

fn die() -> impl Strategy<Value = Distribution> {
    let weight = prop_oneof![1u64..4, 1u64..4, any::<u64>().prop_map(|it| it | 1)];
    prop_oneof![
        (2u32..5).prop_map(d),
        vec((-2i64..4, weight), 1..5).prop_map(|it| Distribution::from_weights(it).unwrap()),
    ]
}

/// Faces that stand, repeated for some periods. Each period has a `gap` after it and the weight
/// `explodes`, and the last is followed by a `cap` at most a period further.
fn compounding(
    stands: &[(i64, u64)],
    (gap, explodes): (i64, u64),
    periods: u32,
    cap: i64,
) -> Distribution {
    let stands = Distribution::from_weights(stands.iter().copied()).unwrap();
    let (span, total) = (
        stands.highest() - stands.lowest(),
        stands.total() + explodes,
    );
    let (period, explodes) = (span + 1 + gap, BigUint::from(explodes));
    let last = stands.highest() + period * i64::from(periods - 1);
    let mut faces = vec![(last + 1 + cap % period, explodes.pow(periods))];
    for index in 0..periods {
        let scale = explodes.pow(index) * total.pow(periods - 1 - index);
        let shift = period * i64::from(index);
        faces.extend(
            stands
                .weights()
                .map(|(face, it)| (face + shift, it * &scale)),
        );
    }
    Distribution::from_weights(faces).unwrap()
}

/// The value of each face from -2 to 4.
fn values() -> impl Strategy<Value = Vec<i64>> {
    prop_oneof![
        (-3i64..4).prop_map(|slope| (0..7).map(|face| 5 + slope * face).collect()),
        vec(-1i64..3, 7),
        vec(prop_oneof![-2i64..3, -1_000_000i64..1_000_000], 7),
    ]
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_method_equals_a_listing(
        dice in prop_oneof![vec((die(), 2u64..10), 1), vec((die(), 1u64..6), 2), vec((die(), 1u64..3), 3..5)],
        (near, far, from_top) in (prop_oneof![Just(0), 0u64..9], 0u64..9, any::<bool>()),
        values in values(),
    ) {
        let count: u64 = dice.iter().map(|it| it.1).sum();
        let far = 1 + far % (count - 1);
        let near = near % (count - far);
        let dropped = if from_top { [near, far] } else { [far, near] };
        let value = |face: &i64| values[(face + 2) as usize];
        let [highest, lowest] = dropped;
        let plain: Vec<_> = dice.iter().map(|(die, count)| (steady(die), *count)).collect();
        let expected = listed(&plain, Selection::Drop { highest, lowest }, value);
        let rolled: Vec<_> = dice.iter().map(|(die, count)| (die, *count)).collect();
        let plan = KeptSum::new(&rolled, dropped, value).unwrap();
        for (method, _) in plan.methods() {
            if let Some(sum) = plan.run_by(method).unwrap() {
                prop_assert_eq!(&sum, &expected, "{:?}", method);
            }
        }
    }

    #[test]
    fn the_methods_for_compounding_dice_equal_a_listing(
        (stands, explodes) in (vec((0i64..4, 1u64..5), 1..4), (0i64..2, 1u64..5)),
        (periods, cap, slope) in (2u32..4, 0i64..4, prop_oneof![Just(1), Just(-1), Just(3)]),
        (kept, highest, lowest, is_falling) in (1u64..4, 0u64..3, 0u64..4, any::<bool>()),
    ) {
        let die = compounding(&stands, explodes, periods, cap);
        let die = if is_falling { -die } else { die };
        let dropped = [highest, lowest.max(u64::from(highest == 0))];
        let (count, value) = (kept + dropped[0] + dropped[1], |face: &i64| slope * face + 2);
        let selection = Selection::Drop { highest, lowest: dropped[1] };
        let expected = listed(&[(steady(&die), count)], selection, value);
        let plan = KeptSum::new(&[(&die, count)], dropped, value).unwrap();
        prop_assert_eq!(plan.run_by(Summation::Compounding).unwrap(), Some(expected.clone()));
        let is_one_sided = dropped.contains(&0);
        prop_assert_eq!(plan.run_by(Summation::Piecewise).unwrap(), is_one_sided.then_some(expected));
    }

    #[test]
    fn the_methods_for_compounding_dice_agree_with_marking_where_weights_are_long(
        (stands, explodes) in (vec((0i64..3, 1u64..90), 1..3), (0i64..2, 1u64..30)),
        (periods, cap) in (2u32..5, 0i64..4),
        (kept, highest, lowest) in (5u64..11, prop_oneof![Just(0), 0u64..3], 0u64..4),
    ) {
        let die = compounding(&stands, explodes, periods, cap);
        let dropped = [highest, lowest.max(u64::from(highest == 0))];
        let count = kept + dropped[0] + dropped[1];
        let plan = KeptSum::new(&[(&die, count)], dropped, |&face| face).unwrap();
        let expected = plan.run_by(Summation::Drop).unwrap();
        prop_assert_eq!(&plan.run_by(Summation::Compounding).unwrap(), &expected);
        if dropped.contains(&0) {
            prop_assert_eq!(plan.run_by(Summation::Piecewise).unwrap(), expected);
        }
    }

    #[test]
    fn exploding_pools_equal_a_listing(
        (first, count) in (exploding(), 1u64..6),
        (other, others) in (die(), prop_oneof![Just(0u64), 0u64..3]),
        selection in prop_oneof![
            (1u64..9).prop_map(Selection::Highest),
            (1u64..9).prop_map(Selection::Lowest),
            (0u64..4, 0u64..4).prop_map(|(highest, lowest)| Selection::Drop { highest, lowest }),
        ],
        values in values(),
    ) {
        let dice = [(first, count), (steady(&other), others)];
        let value = |face: &i64| values[(face + 2) as usize];
        let sum = sum_with_exploding(&dice, selection, value).unwrap();
        prop_assert_eq!(sum, listed(&dice, selection, value));
    }

    #[test]
    fn both_ways_to_drop_among_exploding_dice_equal_a_listing(
        (die, depth, count, on_top) in (die(), prop_oneof![1u32..4, 4u32..8], 1u64..4, any::<bool>()),
        (near, far, from_top) in (prop_oneof![Just(0), 0u64..4], 1u64..6, any::<bool>()),
        values in values(),
    ) {
        let end = *if on_top { die.highest() } else { die.lowest() };
        let dice = [(ExplodingDie::new(&die, depth, |&face| face == end), count)];
        let (highest, lowest) = if from_top { (near, far) } else { (far, near) };
        let selection = Selection::Drop { highest, lowest };
        let value = |face: &i64| values[(face + 2) as usize];
        let expected = listed(&dice, selection, value);
        let runs = Runs::new(die.support().iter(), value).unwrap();
        let kept = selection.kept(count * u64::from(depth + 1));
        let levels = Levels::new(&dice, &runs, from_top, 0, kept).unwrap();
        prop_assert_eq!(&marks::drop(&levels, [near, far]).unwrap(), &expected);
        if die.support().len() > 1 {
            prop_assert_eq!(Standing::new(&levels, [near, far]).unwrap().sum().unwrap(), expected);
        }
    }

    #[test]
    fn deals_equal_taking_or_leaving_each_card(
        runs in vec((-20i64..20, 1i64..40, 1u32..3), 1..3),
        (blank, blanks) in (-30i64..30, prop_oneof![Just(0u32), 0u32..90]),
        (stride, dealt) in (1i64..3, 0usize..200),
    ) {
        let copies = |&(first, len, copies)| (first..first + len).map(move |it| (it * stride, copies));
        let cards: Vec<_> = runs.iter().flat_map(copies).chain([(blank * stride, blanks)]).collect();
        let deck = Deck::from_counts(cards.clone()).unwrap();
        // Few cards, or nearly all; of a small deck, any number.
        let len = deck.len() as usize;
        let dealt = if len < 40 { dealt % (len + 1) } else { [dealt % 6, len - dealt % 3][dealt / 190] };
        let mut deals = BTreeMap::from([((0, 0), 1u128)]);
        let each = cards.iter().flat_map(|&(card, copies)| vec![card; copies as usize]);
        for (seen, card) in each.enumerate() {
            for ((taken, sum), ways) in deals.clone().into_iter().filter(|it| it.0.0 < dealt) {
                *deals.entry((taken + 1, sum + card)).or_default() += ways;
            }
            deals.retain(|&(taken, _), _| taken + len - seen > dealt);
        }
        let sums = deals.into_iter().map(|((_, sum), ways)| (sum, BigUint::from(ways)));
        prop_assert_eq!(deck.deal(dealt as u32).unwrap().sum().unwrap(), Distribution::from_weights(sums).unwrap());
    }
}

#[test]
fn the_methods_agree_with_the_walk_on_pools_too_large_to_list() {
    let rerolled = d(6).reroll(1, |&face| face == 1).unwrap();
    let compounding = d(4).explode(4, |&face| face == 4).unwrap();
    for (die, count, dropped) in [
        (&rerolled, 30, [0, 3]),
        (&compounding, 14, [2, 0]),
        (&compounding, 16, [0, 7]),
        (&compounding, 13, [2, 3]),
        (&compounding, 25, [0, 3]),
        (&rerolled, 24, [2, 3]),
    ] {
        let pool = Pool::new(die, count)
            .drop_highest(dropped[0])
            .drop_lowest(dropped[1]);
        let expected = pool.sum_by_walk(&|&face| face).unwrap();
        let plan =
            KeptSum::new(&[(die, count.into())], dropped.map(u64::from), |&face| face).unwrap();
        for (method, _) in plan
            .methods()
            .into_iter()
            .filter(|it| it.0 != Summation::Walk)
        {
            assert_eq!(
                plan.run_by(method).unwrap().unwrap(),
                expected,
                "{method:?}"
            );
        }
    }
}

#[test]
fn deals_among_many_blanks_agree_with_the_walk() {
    let few = vec![(1, 1), (5, 2), (100, 1)];
    let run = (1..30).map(|prize| (prize, 1)).collect();
    for (prizes, blanks, dealt) in [
        (&few, 300, 40),
        (&few, 9, 6),
        (&run, 200, 12),
        (&run, 90, 35),
        (&run, 4, 14),
    ] {
        let deck = Deck::from_counts(prizes.iter().copied().chain([(-3, blanks)])).unwrap();
        let deal = deck.deal(dealt).unwrap();
        assert_eq!(
            deal.sum().unwrap(),
            deal.sum_by_walk(&|&card| card).unwrap()
        );
    }
}
