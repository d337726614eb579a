//! One budget for many questions, and watching it from outside.

use std::panic::catch_unwind;

use dice::design::{Constraints, Objective, Ties, optimize_faces};
use dice::notation::Options;
use dice::reroll::{Game, best_strategy};
use dice::{Distribution, Expr, Fraction, Limits, Monitor, Order, Pool, Result, d};

fn steps_of<R>(work: impl FnOnce() -> R) -> u64 {
    let monitor = Monitor::new();
    monitor.watch(work);
    monitor.steps()
}

fn steps(steps: u64) -> Limits {
    Limits::new().steps(steps)
}

#[track_caller]
fn assert_past<T>(result: Result<T>, limit: &str) {
    let error = result.err().expect("the work should be refused");
    assert!(
        error.is_too_large() && error.to_string().contains(limit),
        "{error}"
    );
}

/// One question for each part of the library.
fn questions() -> [fn() -> Result<()>; 6] {
    [
        || d(6).sum_of(100).map(drop),
        || Pool::new(d(10), 20).highest(9).sum().map(drop),
        || {
            Pool::new(d(10), 8)
                .fold(Order::Ascending, 0, |most, _, n| n.max(most))
                .map(drop)
        },
        || {
            Game::new(d(6), 5)
                .rerolls(2)
                .maximize(|hand| hand.faces()[0])
                .map(drop)
        },
        || "20d10kh9 * d6".parse::<Expr>()?.distribution().map(drop),
        || {
            let objective = Objective::win_against([d(50)], Ties::Lose);
            optimize_faces(&Constraints::new(20, 0..=60).sum(500), &objective).map(drop)
        },
    ]
}

#[test]
fn questions_in_a_run_share_its_steps() {
    for question in questions() {
        let once = steps_of(question);
        let answered = steps(10 * once).run(|| (0..20).take_while(|_| question().is_ok()).count());
        assert!(
            (5..=11).contains(&answered),
            "{answered} of {once} steps each"
        );
        assert_past(steps(once / 10).run(question), "steps limit");
    }
}

#[test]
fn a_closure_cannot_run_without_end() {
    let endless = |_: &i64| loop {
        d(6).sum_of(3)?.given(|&sum| sum > 4).map(drop)?;
    };
    assert_past(
        steps(1_000_000).run(|| d(2).and_then::<i64>(endless)),
        "limit of 1000000",
    );
}

#[test]
fn a_run_replaces_the_defaults_but_not_limits_that_were_set() {
    let loose = steps(u64::MAX).length(50_000).nesting(200);
    let nested = format!("{}d6{}", "(".repeat(100), ")".repeat(100));
    assert_past(nested.parse::<Expr>(), "nesting");
    assert!(loose.run(|| nested.parse::<Expr>()).is_ok());
    let options = Options::new().limits(Limits::new());
    assert_past(loose.run(|| Expr::parse_with(&nested, &options)), "nesting");

    let pool = Pool::new(d(10), 20).highest(9);
    assert_past(
        loose.run(|| pool.clone().limits(steps(100)).sum()),
        "limit of 100",
    );
    assert_past(
        steps(100).run(|| pool.clone().limits(loose).sum()),
        "limit of 100",
    );
    assert_past(steps(100).run(|| loose.run(|| pool.sum())), "limit of 100");
}

#[test]
fn length_applies_to_each_text() {
    Limits::new().length(5).run(|| {
        assert!((0..9).all(|_| "2d6+1".parse::<Expr>().is_ok()));
        assert_past("2d6+10".parse::<Expr>(), "length");
    });
}

#[test]
fn what_cannot_fail_is_charged_but_never_refused() {
    let big = d(100_000);
    let infallible: [&dyn Fn(); 5] = [
        &|| drop(d(100_000)),
        &|| drop(&big + 1),
        &|| drop(big.map(|face| face % 2)),
        &|| drop(big.mean()),
        &|| drop((1..2000).map(Fraction::from).sum::<Fraction>()),
    ];
    for work in infallible {
        steps(50_000).run(|| {
            assert!(d(6).sum_of(2).is_ok());
            work();
            work();
            assert_past(d(6).sum_of(2), "steps limit");
        });
    }
    assert_eq!(
        steps(0).memory(0).run(|| d(6) + d(6)),
        d(6).sum_of(2).unwrap()
    );
}

#[test]
fn a_run_ends_with_a_panic_inside_it() {
    let panics = || d(2).and_then::<i64>(|_| panic!("the caller's own"));
    assert!(catch_unwind(|| steps(5000).run(panics)).is_err());
    assert!(d(6).sum_of(300).is_ok());
    steps(5000).run(|| {
        assert!(catch_unwind(|| steps(u64::MAX).run(panics)).is_err());
        assert_past(d(6).sum_of(300), "limit of 5000");
    });
}

#[test]
fn memory_is_released_when_tables_are_dropped() {
    Limits::new().memory(1 << 20).run(|| {
        assert!((0..40).all(|_| d(6).sum_of(300).is_ok()));
        assert_past(
            (0..40)
                .map(|_| d(6).sum_of(300))
                .collect::<Result<Vec<_>>>(),
            "memory",
        );
        assert!(d(6).sum_of(300).is_ok());
    });
}

#[cfg(feature = "parallel")]
#[test]
fn work_on_other_threads_is_charged_alike() {
    let die = Distribution::from_weights((0..20_000i64).map(|face| (face, face + 1))).unwrap();
    let [alone, shared] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| steps_of(|| die.checked_add(&die)))
    });
    assert!(alone == shared && shared > 100_000);
}

#[test]
fn a_cancelled_monitor_stops_every_question_but_no_operator() {
    let monitor = Monitor::new();
    monitor.cancel();
    for question in questions() {
        let error = monitor.watch(question).unwrap_err();
        assert!(error.is_cancelled() && !error.is_too_large(), "{error}");
        assert!(error.to_string().contains("cancelled"));
        assert!(question().is_ok());
    }
    assert_eq!(monitor.watch(|| d(6) + 1).highest(), &7);
}

/// No other test here may call `best_strategy`, which keeps what it has solved.
#[test]
fn a_refusal_is_not_remembered() -> Result<()> {
    let best = || best_strategy(&[1, 1, 2, 3, 4].into());
    let monitor = Monitor::new();
    monitor.cancel();
    assert!(monitor.watch(best).unwrap_err().is_cancelled());
    assert_past(steps(1000).run(best), "steps");
    assert_eq!(best()?.value(), &Fraction::new(13, 18)?);
    Ok(())
}

#[test]
fn work_is_cancelled_while_it_runs() {
    let (monitor, mut calls) = (Monitor::new(), 0);
    let pairs = |a: &i64, b: &i64| {
        calls += 1;
        monitor.cancel();
        a + b
    };
    let error = monitor
        .watch(|| d(3000).zip_with(&d(3000), pairs))
        .unwrap_err();
    assert!(
        error.is_cancelled() && calls < 200_000,
        "{error} after {calls}"
    );
}

#[test]
fn peak_memory_is_within_a_quarter_of_the_limit() {
    const LIMIT: u64 = 2 << 20;
    fn text(roll: &str) -> Result<Distribution> {
        roll.parse::<Expr>()?.distribution()
    }
    // Each grows by half until it is refused.
    type Family = fn(u32) -> Result<Distribution>;
    let families: [(&str, Family); _] = [
        ("sum", |n| d(6).sum_of(n)),
        ("product", |n| d(n).checked_mul(&d(n))),
        ("pairs", |n| d(n).zip_with(&d(n), |a, b| 10_000 * a + b)),
        ("weights", |n| {
            Distribution::from_weights((0..n.into()).zip(1..))
        }),
        ("mixture", |n| d(n).and_then(|&k| Ok(d(20) + 20 * k))),
        ("rolled count", |n| d(6).sum_of_rolled(&d(n))),
        ("explosion", |n| d(20).explode(n, |&face| face > 18)),
        ("keep", |n| Pool::new(d(20), 2 * n).highest(n).sum()),
        ("fold", |n| {
            Pool::new(d(30), n).fold(Order::Ascending, 0, |s, f, k| s + f * f * f * i64::from(k))
        }),
        ("opposed pools", |n| {
            Pool::new(d(8), n).beating(&Pool::new(d(6), n)).sum()
        }),
        ("exploding pool", |n| {
            Pool::exploding(d(10), n, 9, |&face| face > 8)
                .unique()
                .count()
        }),
        ("hands", |n| {
            Pool::new(d(n), 4).unique().hands().map(|_| d(1))
        }),
        ("exploding drop", |n| text(&format!("{n}d{{3,-1,3}}!pdh2"))),
        ("exploding keep", |n| text(&format!("{}d10!kh{n}", 2 * n))),
        ("fractions", |n| text(&format!("floor(d{n} / d{n} * 1000)"))),
    ];
    let limits = steps(100_000_000).memory(LIMIT);
    for (name, family) in families {
        let (mut size, mut is_refused) = (4, false);
        while !is_refused {
            let peak =
                allocation_counter::measure(|| is_refused = limits.run(|| family(size)).is_err());
            assert!(
                peak.bytes_max <= LIMIT + LIMIT / 4,
                "{name} of {size}: {}",
                peak.bytes_max
            );
            size += size / 2;
        }
    }
}
