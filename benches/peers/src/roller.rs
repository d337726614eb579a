//! Rolling a parsed expression, against xdy.

use dice::Expr;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use xdy::Evaluator;

use crate::harness::{Table, Timing, time};

/// Our spelling, xdy's, and how many rolls are timed.
const ROLLS: [(&str, &str, u32); 6] = [
    ("d20 + 5", "1d20 + 5", 100_000),
    ("3d6", "3d6", 100_000),
    ("4d6dl1", "4d6 drop lowest 1", 100_000),
    (
        "2d20kh1 + d4 + 2d6 * 2 - 1",
        "(2d20 drop lowest 1) + 1d4 + 2d6 * 2 - 1",
        100_000,
    ),
    ("100d6", "100d6", 10_000),
    ("1000d1000kh3", "1000d1000 drop lowest 997", 1000),
];

pub fn compare(table: &mut Table) {
    for (ours, theirs, rolls) in ROLLS {
        table
            .row("roller", &format!("{rolls} rolls of {ours}"), || {
                let expr: Expr = ours.parse().unwrap();
                time_rolls(rolls, |rng| expr.roll(rng).unwrap().total())
            })
            .peer("xdy", 1.0, || {
                let mut evaluator = Evaluator::new(xdy::compile(theirs).unwrap());
                Some(time_rolls(rolls, |rng| {
                    evaluator.evaluate([], rng).unwrap().result.into()
                }))
            });
    }
}

/// Both sides keep a record of every die. They turn random words into faces in different ways, so
/// the answer is the mean to two figures.
fn time_rolls(rolls: u32, mut roll: impl FnMut(&mut Xoshiro256PlusPlus) -> i64) -> Timing {
    let total = || {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        (0..rolls).map(|_| roll(&mut rng)).sum::<i64>()
    };
    // The offset keeps a mean such as 10.5 away from where the rounding turns.
    time(total, |&total| {
        format!("{:.1e}", total as f64 / f64::from(rolls) + 0.5)
    })
}
