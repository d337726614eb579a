//! Rules of real games, written with pool operators. The tests check them too.

use dice::{Distribution, Order, Pool, d};

/// The highest action die that is left, and 1 for each 6 past the first.
pub fn neon_city() -> Distribution {
    let left = Pool::new(d(6), 6).cancel(&Pool::new(d(6), 6));
    let result = left.fold(Order::Ascending, 0, |best, &face, count| match face {
        _ if count == 0 => best,
        6 => 5 + i64::from(count),
        _ => face,
    });
    result.unwrap()
}

/// The successes of the first side that survive.
pub fn infinity() -> Distribution {
    let successes = |count, target| {
        let die = d(20).map(|&face| if face == target { 21 } else { face });
        Pool::new(die, count).keep_that(move |&face| face < target || face == 21)
    };
    successes(5, 14)
        .above_all(&successes(2, 11))
        .count()
        .unwrap()
}

/// The sixes after any push, and the damage to the attribute.
pub fn year_zero() -> Distribution<(i64, i64)> {
    let sticky = d(5).and_then(|&face| Ok(if face == 1 { d(1) } else { d(6) }));
    let sticky = sticky.unwrap();
    let (base, others) = (Pool::new(&sticky, 5), Pool::new(d(6), 3).with(&sticky, 2));
    let step = |(sixes, damage), face: &i64, counts: [u32; 2]| match (face, counts.map(i64::from)) {
        (1, [base, _]) => (sixes, base),
        (6, [base, others]) => (base + others, damage),
        _ => (sixes, damage),
    };
    let pushed = Pool::fold_together([&base, &others], Order::Ascending, (0, 0), step);
    let first = Pool::new(d(6), 10).count_that(|&face| face == 6).unwrap();
    let result = first.and_then(|&sixes| match sixes {
        0 => pushed.clone(),
        _ => Ok(Distribution::constant((sixes, 0))),
    });
    result.unwrap()
}

pub fn snake_draft() -> Distribution {
    let score = Pool::new(d(6), 4).highest(3).sum().unwrap();
    let picks = Pool::new(score, 24).keep_places(Order::Descending, &[1, 8, 9, 16, 17, 24]);
    picks.sum().unwrap()
}

pub fn exploding_sets() -> Distribution {
    let pool = Pool::exploding(d(10), 8, 9, |&face| face == 10);
    pool.largest_set().unwrap()
}

pub fn empowered(count: u32) -> Distribution {
    let pool = Pool::new(d(6), count).reroll_lowest(5, d(6), |&face| face <= 3);
    pool.sum().unwrap()
}
