//! Rolled counts, products and queries, against FLINT, Icepool and plain Rust.

use dice::{Distribution, Fraction, d};

use crate::fingerprint;
use crate::harness::{Table, python, time};

const DEPTH: u32 = 9;

pub fn compare(table: &mut Table) {
    let exploding = || d(6).explode(DEPTH, |&face| face == 6).unwrap();
    let rolled = |die: Distribution, counting: Distribution, count| {
        die.sum_of_rolled(&counting.sum_of(count).unwrap()).unwrap()
    };
    table
        .row("operations", "`(100d20)d6`", || {
            time(|| rolled(d(6), d(20), 100), fingerprint::of)
        })
        .peer("FLINT", 1.0, || python("operations.py rolled 100 20 6 0"));
    table
        .row("operations", &format!("`(4d6!)d6!`, depth {DEPTH}"), || {
            time(|| rolled(exploding(), exploding(), 4), fingerprint::of)
        })
        .peer("FLINT", 1.0, || {
            python(&format!("operations.py rolled 4 6 6 {DEPTH}"))
        });

    for sides in [1000, 2000] {
        table
            .row("operations", &format!("`d{sides}*d{sides}`"), || {
                time(|| d(sides) * d(sides), fingerprint::of)
            })
            .peer("a plain array", 0.5, || {
                let answer = |pairs: &Vec<(i64, u64)>| {
                    fingerprint::of_weights(
                        pairs.iter().map(|&(product, ways)| (product, ways.into())),
                    )
                };
                Some(time(|| plain_products(sides as usize), answer))
            });
    }

    let sum = || d(6).sum_of(300).unwrap();
    table
        .row("operations", "`at_least` for each outcome of 300d6", || {
            let sum = sum();
            let each = || Vec::from_iter(sum.outcomes().map(|outcome| sum.at_least(outcome)));
            time(each, |chances| {
                fingerprint::of_numbers(
                    chances
                        .iter()
                        .map(|chance: &Fraction| chance.numer().into_parts().1),
                )
            })
        })
        .peer("Icepool", 1.0, || python("operations.py at_least 300 6"));

    let moment = |chances: &Vec<f64>| {
        format!(
            "{:.6}",
            chances
                .iter()
                .zip(0..)
                .map(|(chance, k)| chance * f64::from(k))
                .sum::<f64>()
        )
    };
    table
        .row("operations", "each chance of 300d6 as an `f64`", || {
            let sum = sum();
            time(|| Vec::from_iter(sum.iter_f64().map(|pair| pair.1)), moment)
        })
        .peer("plain division", 0.5, || {
            let sum = sum();
            let (weights, total) = (
                Vec::from_iter(sum.weights().map(|pair| pair.1)),
                sum.total_weight(),
            );
            let float = |number| num_traits::ToPrimitive::to_f64(number).unwrap();
            let divide = || {
                let total = float(&total);
                Vec::from_iter(weights.iter().map(|weight| float(weight) / total))
            };
            Some(time(divide, moment))
        });
}

fn plain_products(sides: usize) -> Vec<(i64, u64)> {
    let mut ways = vec![0; sides * sides + 1];
    for a in 1..=sides {
        for b in 1..=sides {
            ways[a * b] += 1;
        }
    }
    (0..).zip(ways).filter(|pair| pair.1 > 0).collect()
}
