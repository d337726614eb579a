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
    successes(5, 14).above_all(&successes(2, 11)).count().unwrap()
}

/// The sixes after any push, and the damage to the attribute.
pub fn year_zero() -> Distribution<(i64, i64)> {
    let pools = [5, 3, 2].map(|count| Pool::new(d(6), count));
    let first = Pool::fold_together(pools.each_ref(), Order::Ascending, [0; 3], |[sixes, base, gear], face, [b, s, g]| match face {
        1 => [sixes, b, g],
        6 => [b + s + g, base, gear],
        _ => [sixes, base, gear],
    });
    let sixes_in = |count| Pool::new(d(6), count).count_that(|&face| face == 6);
    let pushed = first.unwrap().and_then(|&[sixes, base, gear]| {
        if sixes > 0 {
            return Ok(Distribution::constant((sixes.into(), 0)));
        }
        let damage = Pool::new(d(6), 5 - base).count_that(|&face| face == 1)?;
        todo!()
    });
    pushed.unwrap()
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
