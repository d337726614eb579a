//! Criterion benchmarks, for tracking our own speed. `benches/peers` compares it with others'.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;

// Some workloads serve only the comparison with peers.
#[allow(dead_code)]
mod workloads;

fn sums(criterion: &mut Criterion) {
    use workloads::sums::*;

    let mut group = criterion.benchmark_group("sums");
    for (name, kinds) in FAIR_SUMS {
        group.bench_function(name, |b| b.iter(|| fair_sum(black_box(kinds))));
    }
    group.bench_function("a loaded die 1000 times", |b| b.iter(loaded_sum));
    for (outcomes, bits) in ADDITIONS {
        group.bench_function(format!("add {outcomes} outcomes of {bits} bits"), |b| {
            let [left, right] = addends(outcomes, bits);
            b.iter(|| &left + &right)
        });
    }
    group.bench_function("every probability of 1000d6", |b| {
        let sum = fair_sum(&[(6, 1000)]);
        b.iter(|| probabilities(&sum))
    });
}

fn pools(criterion: &mut Criterion) {
    use workloads::pools::*;

    let mut group = criterion.benchmark_group("pools");
    for work in KEEPS {
        group.bench_function(keep_name(work), |b| b.iter(|| keep(black_box(work))));
    }
    group.bench_function(MIXED, |b| b.iter(mixed));
    group.bench_function(LARGEST_SET, |b| b.iter(largest_set));
    group.bench_function(STRAIGHT, |b| b.iter(straight));
    group.bench_function(PAIRED, |b| b.iter(paired));
}

fn reroll(criterion: &mut Criterion) {
    use workloads::reroll::*;

    let mut group = criterion.benchmark_group("reroll");
    group.bench_function("best_strategy on all 252 hands", |b| {
        let hands = all_hands();
        b.iter(|| best_strategies(black_box(&hands)))
    });
    for (name, goal) in FIVE_D6_GOALS {
        group.bench_function(format!("five d6, {name}"), |b| b.iter(|| solve(6, 5, goal)));
    }
    for (name, count, _) in D10_GAMES {
        group.bench_function(format!("{name}, best sum"), |b| {
            b.iter(|| solve(10, count, sum))
        });
    }
}

fn notation(criterion: &mut Criterion) {
    use workloads::notation::*;

    let mut group = criterion.benchmark_group("notation");
    for text in EXPRESSIONS {
        group.bench_function(text, |b| b.iter(|| odds(black_box(text))));
    }
    group.bench_function("d6+d6+... 500 times", |b| {
        let text = long_sum(500);
        b.iter(|| odds(black_box(&text)))
    });
}

fn design(criterion: &mut Criterion) {
    use workloads::design::*;

    let mut group = criterion.benchmark_group("design");
    group.bench_function("the contest's die", |b| b.iter(contest_die));
    for faces in [100, 1000] {
        group.bench_function(format!("the best of {faces} faces"), |b| {
            let opponents = quadratic_opponents(faces);
            b.iter(|| best_die(faces, black_box(&opponents)))
        });
    }
    group.bench_function("the worst case against 8 opponents", |b| {
        let rivals = rivals(1);
        b.iter(|| worst_case(black_box(&rivals)))
    });
    group.bench_function("the equilibrium of 12 faces", |b| {
        b.iter(|| equilibrium(12, 20, 100))
    });
    group.bench_function("the two d6 closest to 3d6", |b| b.iter(closest_to_3d6));
    group.bench_function("the circle of three d20", |b| b.iter(|| circle(3, 20)));
    group.bench_function("pairs with the sum of 2d20", |b| b.iter(|| pairs(20)));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    sums(&mut criterion);
    pools(&mut criterion);
    reroll(&mut criterion);
    notation(&mut criterion);
    design(&mut criterion);
    criterion.final_summary();
}
