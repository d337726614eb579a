//! Pools and decks at the extremes: each call gives the right answer or a quick error.

mod common;

use std::iter;
use std::panic::{RefUnwindSafe, UnwindSafe};

use common::fraction;
use dice::{Deck, Die, Distribution, Error, Fraction, Hand, Limits, Order, Pool, d};

const MAX: u32 = u32::MAX;
const ORDERS: [Order; 2] = [Order::Ascending, Order::Descending];

fn constant<T: Ord + Clone>(outcome: T) -> Distribution<T> {
    Distribution::constant(outcome)
}

fn die<const N: usize>(faces: [i64; N]) -> Distribution {
    Die::from_faces(faces).unwrap().into()
}

fn dice_seen(pool: &Pool, order: Order) -> dice::Result<Distribution<u32>> {
    pool.fold(order, 0, |seen, _, count| seen + count)
}

#[track_caller]
fn assert_every_query_is_too_large(pool: &Pool) {
    let errors = [
        pool.sum().err(),
        pool.sum_by(|face| -face).err(),
        pool.count_that(|face| face % 2 == 0).err(),
        pool.largest_set().err(),
        pool.set_sizes().err(),
        pool.longest_straight().err(),
        pool.largest_set_with_wilds(|&face| face == 1).err(),
        pool.longest_straight_with_wilds(|&face| face == 1).err(),
        pool.weighted_sum(Order::Descending, &[1; 100_000]).err(),
        pool.contains(pool).err(),
        pool.dominates(pool).err(),
        pool.hands().err(),
        dice_seen(pool, Order::Ascending).err(),
        dice_seen(pool, Order::Descending).err(),
        Pool::fold_together([pool, pool], Order::Ascending, (), |(), _, _| ()).err(),
    ];
    for (query, error) in errors.iter().enumerate() {
        assert!(
            error.as_ref().is_some_and(Error::is_too_large),
            "query {query} of {pool:?}: {error:?}"
        );
    }
}

#[test]
fn no_kept_dice_have_their_natural_answers() {
    let many = || Pool::new(d(6), MAX).with(d(8), MAX);
    let pools = [
        Pool::new(d(6), 0),
        Pool::new(d(6), 0).with(d(8), 0).highest(MAX),
        many().highest(0),
        many().lowest(0),
        many().ends(0, 0),
        many().drop_highest(MAX).drop_lowest(MAX),
        Deck::from_cards([]).unwrap().deal(0).unwrap(),
        Deck::from_counts([(1, MAX), (2, MAX)])
            .unwrap()
            .deal(MAX)
            .unwrap()
            .highest(0),
    ];
    for pool in pools {
        assert_eq!(pool.sum().unwrap(), constant(0));
        assert_eq!(pool.sum_by(|_| i64::MIN).unwrap(), constant(0));
        assert_eq!(pool.count_that(|_| true).unwrap(), constant(0));
        assert_eq!(pool.largest_set().unwrap(), constant(0));
        assert_eq!(pool.longest_straight().unwrap(), constant(0));
        assert_eq!(pool.set_sizes().unwrap(), constant(Vec::new()));
        assert_eq!(pool.hands().unwrap(), constant(Hand::default()));
        for order in ORDERS {
            assert_eq!(dice_seen(&pool, order).unwrap(), constant(0));
        }
    }
    let no_pools = Pool::<i64>::fold_together([], Order::Ascending, 7, |_, _, []| 0);
    assert_eq!(no_pools.unwrap(), constant(7));
}

#[test]
fn keeping_more_than_there_are_keeps_all() {
    let pool = || Pool::new(d(6), 3);
    for kept in [
        pool().highest(MAX),
        pool().lowest(MAX),
        pool().ends(MAX, MAX),
        pool().ends(2, 2),
        pool().drop_highest(0).drop_lowest(0),
    ] {
        assert_eq!(kept.sum().unwrap(), d(6).sum_of(3).unwrap());
    }
}

#[test]
fn huge_pools_are_refused_at_once() {
    let loosest = Limits::new().steps(u64::MAX).memory(1 << 30);
    for limits in [Limits::new(), loosest] {
        for pool in [
            Pool::new(d(6), MAX),
            Pool::new(d(6) + d(6), MAX),
            Pool::new(d(6), MAX).with(d(8), MAX),
            Pool::new(d(6), MAX).highest(1),
            Pool::new(d(6), MAX).drop_lowest(1),
            Pool::new(d(6), MAX).ends(1, 1),
        ] {
            assert_every_query_is_too_large(&pool.limits(limits));
        }
    }
    assert_every_query_is_too_large(&Pool::new(d(6), 100_000).drop_lowest(1));
    let deck = Deck::from_counts([(1, MAX), (2, MAX)]).unwrap();
    assert_every_query_is_too_large(&deck.deal(MAX).unwrap());
    assert!(Pool::new(d(100), 10).hands().unwrap_err().is_too_large());
}

#[test]
fn limits_of_zero_refuse_all_work() {
    for limits in [Limits::new().steps(0), Limits::new().memory(0)] {
        assert_every_query_is_too_large(&Pool::new(d(6), 2).limits(limits));
    }
    let loosest = Limits::new().steps(u64::MAX).memory(u64::MAX);
    let best = Pool::new(d(6), 2).highest(1).limits(loosest).sum();
    assert_eq!(best.unwrap(), d(6).max(&d(6)).unwrap());
}

#[test]
fn any_number_of_certain_dice_is_answered() {
    let dealt = Deck::from_counts([(2, MAX)]).unwrap().deal(MAX).unwrap();
    for pool in [Pool::new(constant(2), MAX), dealt] {
        assert_eq!(pool.sum().unwrap(), constant(2 * i64::from(MAX)));
        assert_eq!(pool.largest_set().unwrap(), constant(MAX.into()));
        assert_eq!(pool.set_sizes().unwrap(), constant(vec![MAX]));
        assert_eq!(pool.longest_straight().unwrap(), constant(1));
        assert_eq!(dice_seen(&pool, Order::Descending).unwrap(), constant(MAX));
        assert!(pool.hands().unwrap_err().is_too_large());
        assert_eq!(
            pool.clone().highest(2).hands().unwrap(),
            constant(Hand::from([2, 2]))
        );

        // One more die is past what a count can hold, but not what a sum can.
        let more = pool.with(d(2) + 2, 1);
        assert_eq!(
            more.clone().drop_lowest(1).sum().unwrap(),
            d(2) + 2 * i64::from(MAX)
        );
        assert!(more.set_sizes().unwrap_err().is_too_large());
        let error = dice_seen(&more, Order::Ascending).unwrap_err();
        assert!(
            error.to_string().contains("keeps 4294967296 dice"),
            "{error}"
        );
    }
    let all_match = Pool::new(d(6), MAX).highest(9).count_that(|_| true);
    assert_eq!(all_match.unwrap(), constant(9));
    let units = Pool::new(constant(()), MAX).hands();
    assert!(units.unwrap_err().is_too_large());
}

#[test]
fn only_a_real_outcome_overflows() {
    let ends = die([i64::MIN, i64::MAX]);
    let best = Pool::new(&ends, 2).highest(1).sum().unwrap();
    assert_eq!(best, die([i64::MIN, i64::MAX, i64::MAX, i64::MAX]));
    assert!(Pool::new(&ends, 2).sum().unwrap_err().is_overflow());
    assert!(
        Pool::new(&ends, 3)
            .lowest(2)
            .sum()
            .unwrap_err()
            .is_overflow()
    );
    assert!(
        Pool::new(&ends, 4)
            .ends(1, 1)
            .sum()
            .unwrap_err()
            .is_overflow()
    );
    assert!(
        Pool::new(d(6), 3)
            .highest(2)
            .sum_by(|_| i64::MAX)
            .unwrap_err()
            .is_overflow()
    );

    // The two lowest faces overflow on their own, and so do the two highest.
    let balanced = Pool::new(constant(i64::MIN), 3)
        .with(constant(i64::MAX), 2)
        .with(d(4), 1);
    assert_eq!(balanced.drop_lowest(1).sum().unwrap(), d(4) - 2);

    // Only one card is large, so no hand has two.
    let deck = Deck::from_cards([-1, -2, i64::MAX]).unwrap();
    let sums = die([-3, i64::MAX - 2, i64::MAX - 1]);
    assert_eq!(deck.deal(2).unwrap().sum().unwrap(), sums);
    let half = i64::MAX / 2;
    let close = Deck::from_cards([half - 1, half, half + 1]).unwrap();
    assert_eq!(close.deal(2).unwrap().sum().unwrap(), d(3) + (i64::MAX - 3));
}

#[test]
fn straights_do_not_wrap_round() {
    let straight = |faces| Pool::new(die(faces), 2).longest_straight().unwrap();
    assert_eq!(straight([i64::MIN, i64::MAX]), constant(1));
    assert_eq!(straight([i64::MIN, i64::MIN + 1]), d(2));
    assert_eq!(straight([i64::MAX - 1, i64::MAX]), d(2));
}

#[test]
fn decks_may_be_empty_or_huge() {
    let empty = Deck::from_counts([(1, 0)]).unwrap();
    assert_eq!((empty.len(), empty.is_empty()), (0, true));
    assert_eq!(empty, Deck::from_cards([]).unwrap());
    assert!(empty.deal(1).unwrap_err().is_invalid_input());
    assert!(empty.deal(MAX).unwrap_err().is_invalid_input());
    assert!(
        Deck::from_cards(iter::repeat(1))
            .unwrap_err()
            .is_too_large()
    );
    assert!(
        Deck::from_counts(iter::repeat(((), 0)))
            .unwrap_err()
            .is_too_large()
    );

    let huge = Deck::from_counts([(0, MAX), (1, MAX), (0, MAX), (1, MAX)]).unwrap();
    assert_eq!(huge.len(), 4 * u64::from(MAX));
    let differ = huge.deal(2).unwrap().sum().unwrap().probability(&1);
    assert_eq!(
        differ,
        Fraction::new(huge.len() / 2, huge.len() - 1).unwrap()
    );

    // All but one card are dealt, so the odd card is missed once in 2^32 deals.
    let nearly_all = Deck::from_counts([(0, MAX), (1, 1)])
        .unwrap()
        .deal(MAX)
        .unwrap();
    assert_eq!(
        nearly_all.sum().unwrap().probability(&0),
        fraction("1/4294967296")
    );
}

#[test]
fn long_walks_need_little_stack() {
    let walk = || {
        let many_faces = Pool::new(d(20_000), 1).hands().unwrap();
        assert_eq!(many_faces, d(20_000).map(|&face| Hand::from([face])));
        let pool = (1..500).fold(Pool::new(constant(0), 1), |pool, face| {
            pool.with(constant(face), 1)
        });
        assert_eq!(pool.longest_straight().unwrap(), constant(500));
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(walk).unwrap().join().unwrap();
}

#[test]
fn huge_pools_with_operators_are_refused_at_once() {
    let is_six = |&face: &i64| face == 6;
    for pool in [
        Pool::exploding(d(6), MAX, MAX, is_six).lowest(2).unique(),
        Pool::exploding(d(6), 1, MAX, is_six).unique(),
        Pool::exploding(d(6), 5000, 9, is_six).unique(),
        Pool::exploding(constant(6), MAX, MAX, is_six).unique(),
        Pool::new(d(6), MAX).keep_sets(2..),
        Pool::new(d(6), 2).cancel(&Pool::new(d(6), MAX)),
        Pool::new(d(6), MAX).cancel_up_to(&Pool::new(d(6), MAX)),
        Pool::new(d(6), MAX).intersection(&Pool::new(d(6), MAX)),
        Pool::new(d(6), 150).beating(&Pool::new(d(6), 150)),
        Pool::new(constant(6), MAX).reroll_lowest(MAX, d(6), is_six),
    ] {
        assert_every_query_is_too_large(&pool);
    }
    let cutoff = Pool::exploding(d(6), MAX, MAX, is_six).cutoff_chance();
    assert!(cutoff.unwrap_err().is_too_large());
}

#[test]
fn compounding_dice_are_summed_or_refused_at_any_size() {
    let compounding = d(6).explode(9, |&face| face == 6).unwrap();
    for count in [100_000, MAX] {
        let pool = || Pool::new(&compounding, count).with(&compounding, count);
        for kept in [pool().highest(count), pool().drop_lowest(2).drop_highest(1)] {
            assert!(kept.sum().unwrap_err().is_too_large());
        }
    }
    for [highest, lowest] in [[1, 1], [0, 6], [6, 0]] {
        let pool = Pool::new(&compounding, 12)
            .drop_highest(highest)
            .drop_lowest(lowest);
        let (sums, kept) = (pool.sum().unwrap(), i64::from(12 - highest - lowest));
        let (most, top) = (i64::MAX / kept / 60, i64::MAX / kept - 60);
        assert_eq!(pool.sum_by(|face| -most * face).unwrap(), &sums * -most);
        assert_eq!(pool.sum_by(|face| top + face).unwrap(), &sums + top * kept);
        assert!(
            pool.sum_by(|face| (most + 1) * face)
                .unwrap_err()
                .is_overflow()
        );
    }
}

#[test]
fn deep_or_falling_dice_cost_little_in_small_pools() -> dice::Result<()> {
    let falling = Distribution::from_weights((0..5041).map(|face| (face, 5041 - face)))?;
    let deep = |depth| d(2).explode(depth, |&face| face == 2);
    for (die, steps) in [
        (falling, 20_000_000),
        (deep(60)?, 2_000_000),
        (deep(300)?, 20_000_000),
    ] {
        let limits = Limits::new().steps(steps).memory(4 << 20);
        let three = Pool::new(&die, 3).limits(limits);
        let places = [[0, 2], [1, 1], [2, 0]].map(|[highest, lowest]| {
            three
                .clone()
                .drop_highest(highest)
                .drop_lowest(lowest)
                .sum()
        });
        let means = places.into_iter().map(|place| Ok(place?.mean()));
        assert_eq!(means.sum::<dice::Result<Fraction>>()?, die.mean() * 3);
    }
    Ok(())
}

#[test]
fn operators_take_the_ends_of_their_ranges() {
    let pool = || Pool::new(d(6), 3).keep_that(|_| true);
    let all = d(6).sum_of(3).unwrap();
    for same in [
        pool().highest(MAX).lowest(MAX).ends(MAX, MAX),
        pool().keep_sets(..).keep_sets(0..=MAX),
        pool().keep_places(Order::Ascending, &[MAX, 3, 1, 2, 2]),
        pool().reroll_lowest(0, d(4), |_| true),
        pool()
            .reroll_lowest(MAX, d(6), |_| true)
            .pour(&Pool::known([])),
        pool().above_all(&Pool::known([])),
        pool().cancel_up_to(&Pool::new(constant(i64::MIN), MAX)),
        pool().intersection(&(1..=6).fold(Pool::known([]), |all, it| all.with(constant(it), MAX))),
        Pool::exploding(d(6), 3, 0, |_| true),
        Pool::exploding(d(6), 3, MAX, |_| false).keep_sets(1..),
    ] {
        assert_eq!(same.sum().unwrap(), all);
    }
    for nothing in [
        pool().drop_lowest(MAX),
        pool().keep_sets(MAX..),
        pool().keep_sets(..0),
        pool().keep_places(Order::Descending, &[]),
        pool().beating(&Pool::known([])),
        pool().cancel_up_to(&Pool::new(constant(i64::MAX), MAX)),
        pool().intersection(&Pool::known([i64::MIN, i64::MAX])),
        Pool::exploding(d(6), 0, MAX, |_| true).unique(),
        Pool::known([]).cancel(&Pool::known([])).ends(1, 1),
    ] {
        assert_eq!(nothing.count().unwrap(), constant(0));
        assert_eq!(nothing.hands().unwrap(), constant(Hand::default()));
        assert_eq!(
            nothing.longest_straight_with_wilds(|_| true).unwrap(),
            constant(0)
        );
        assert_eq!(
            nothing.weighted_sum(Order::Ascending, &[i64::MAX]).unwrap(),
            constant(0)
        );
        assert_eq!(pool().dominates(&nothing).unwrap(), constant(true));
    }
    for zeroth in [pool(), Pool::new(d(6), 3)] {
        let error = zeroth
            .keep_places(Order::Ascending, &[1, 0])
            .sum()
            .unwrap_err();
        assert!(error.is_invalid_input() && error.to_string().contains("place 0"));
    }
    let endless = Pool::exploding(constant(1), 2, MAX, |_| true).keep_sets(2..);
    assert_eq!(endless.count().unwrap(), constant(1 << 33));
    assert!(
        dice_seen(&endless, Order::Ascending)
            .unwrap_err()
            .is_too_large()
    );

    let ends = Pool::known([i64::MIN, i64::MAX, i64::MAX]);
    assert_eq!(
        ends.weighted_sum(Order::Ascending, &[2, 2]).unwrap(),
        constant(-2)
    );
    assert!(
        ends.weighted_sum(Order::Ascending, &[i64::MIN, i64::MAX, i64::MAX])
            .unwrap_err()
            .is_overflow()
    );
    assert_eq!(
        ends.longest_straight_with_wilds(|_| false).unwrap(),
        constant(1)
    );
}

#[test]
fn long_chains_of_operators_need_little_stack() {
    let chains = || {
        let (coin, three) = (|| Pool::new(d(2), 1), Pool::known([3]));
        let flat = (0..2000).fold(coin(), |pool, _| pool.unique().cancel(&three));
        assert_eq!(flat.clone().sum().unwrap(), d(2));
        assert!(format!("{flat:?}").contains("Cancel"));
        let filtered = (0..50_000).fold(coin(), |pool, _| pool.keep_that(|_| true));
        assert_eq!(filtered.sum().unwrap(), d(2));
        let nested = (0..600).fold(coin(), |pool, _| Pool::known([]).union(&pool));
        assert_eq!(nested.sum().unwrap(), d(2));
        for double in [Pool::union, Pool::pour] {
            let doubled = (0..100).fold(coin(), |pool, _| double(pool.clone(), &pool));
            assert!(doubled.sum().unwrap_err().is_too_large());
            assert!(doubled.cutoff_chance().unwrap_err().is_too_large());
        }
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(chains).unwrap().join().unwrap();
}

#[test]
fn public_types_can_be_shared() {
    fn assert_shareable<T: std::fmt::Debug + Clone + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    assert_shareable::<(Pool, Deck<String>, Order)>();
}
