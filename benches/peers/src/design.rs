//! The best faces, circles and sums, against OR-Tools CP-SAT and plain enumeration.

use dice::Fraction;

use crate::harness::{Table, python, time};
use crate::workloads::design::*;

pub fn compare(table: &mut Table) {
    table
        .row(
            "design",
            "the best 100 faces in 0..=200 with sum 9000",
            || {
                let opponents = quadratic_opponents(100);
                time(
                    || best_die(100, &opponents),
                    |best| best.value().to_string(),
                )
            },
        )
        .peer("CP-SAT", 10.0, || python("design.py best_die 100"));
    table
        .row("design", "the circle of three d20", || {
            time(|| circle(3, 20), |circle| circle.value().to_string())
        })
        .peer("CP-SAT", 10.0, || python("design.py circle 20"));
    for seed in 1..=3 {
        let (rivals, work) = (
            rivals(seed),
            format!("the worst case of 20 faces against 8 random dice, set {seed}"),
        );
        let lists = rivals.iter().map(|die| die.to_string().replace(' ', ","));
        let command = format!("design.py worst_case {}", Vec::from_iter(lists).join(" "));
        table
            .row("design", &work, || {
                time(|| worst_case(&rivals), |best| best.value().to_string())
            })
            .peer("CP-SAT", 10.0, || python(&command));
    }
    table
        .row("design", "the two d6 closest to 3d6", || {
            time(closest_to_3d6, |closest| closest.distance().to_string())
        })
        .peer("plain enumeration", 10.0, || {
            Some(time(least_distance, Fraction::to_string))
        });
}

/// Tries every unordered pair of d6 with faces in 1..=12.
fn least_distance() -> Fraction {
    let mut dice = vec![Vec::new()];
    for _ in 0..6 {
        let longer = |die: Vec<usize>| {
            (*die.last().unwrap_or(&1)..=12).map(move |face| [&die[..], &[face]].concat())
        };
        dice = dice.into_iter().flat_map(longer).collect();
    }
    let dice = Vec::from_iter(dice.into_iter().flat_map(<[usize; 6]>::try_from));
    let mut target = [0i32; 32];
    (0..216).for_each(|roll| target[3 + roll % 6 + roll / 6 % 6 + roll / 36] += 1);
    let mut least = i32::MAX;
    for (place, first) in dice.iter().enumerate() {
        for second in &dice[place..] {
            let mut missing = target;
            first
                .iter()
                .for_each(|a| second.iter().for_each(|b| missing[a + b] -= 6));
            least = least.min(missing.iter().map(|rolls| rolls.abs()).sum());
        }
    }
    Fraction::new(least, 2 * 216).unwrap()
}
