//! Time and peak memory at a usual size and at ten times that, each in a process of its own.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

// Most workloads serve only the other benchmarks.
#[allow(dead_code)]
mod workloads;

#[path = "../tests/games/reference.rs"]
mod reference;

use dice::scorecard::Scorecard;
use dice::{Pool, d};
use workloads::*;

const RUNS: usize = 3;

type Case = (&'static str, fn());

fn keep<R>(result: R) {
    black_box(result);
}

const CASES: &[Case] = &[
    ("sum: 1000d6", || keep(sums::fair_sum(&[(6, 1000)]))),
    ("sum: 10000d6", || keep(sums::fair_sum(&[(6, 10_000)]))),
    ("chain: Risk, 100 against 100 (10,000 states)", || {
        keep(chains::risk_battle(100))
    }),
    ("chain: Risk, 316 against 316 (100,000 states)", || {
        keep(chains::risk_battle(316))
    }),
    ("chain: gambler's ruin, a cycle of 10,000 states", || {
        keep(chains::gamblers_ruin(10_000))
    }),
    ("chain: gambler's ruin, a cycle of 100,000 states", || {
        keep(chains::gamblers_ruin(100_000))
    }),
    ("chain: snakes and ladders on 500 squares", || {
        keep(chains::snakes_and_ladders(500))
    }),
    ("chain: snakes and ladders on 5000 squares", || {
        keep(chains::snakes_and_ladders(5000))
    }),
    ("deal: someone holds a pair, 9 players", || {
        keep(decks::pocket_pair(9))
    }),
    (
        "addition: 2000 outcomes of 512 bits, with their building",
        || add(2000),
    ),
    (
        "addition: 20,000 outcomes of 512 bits, with their building",
        || add(20_000),
    ),
    ("pool: 100d10 keep 10", || keep(pools::keep((100, 10, 10)))),
    ("pool: 1000d10 keep 100", || {
        keep(pools::keep((1000, 10, 100)))
    }),
    ("pool: highest 3 of 5 each of d6, d8, d10, d12", || {
        mixed_pool(5, 3)
    }),
    ("pool: highest 30 of 50 each of d6, d8, d10, d12", || {
        mixed_pool(50, 30)
    }),
    ("game: ten d10, two rerolls (184,756 keeps)", || {
        keep(reroll::solve(10, 10, reroll::sum))
    }),
    ("game: 14 d10, two rerolls (1,961,256 keeps)", || {
        keep(reroll::solve(10, 14, reroll::sum))
    }),
    ("game: Pig alone to 100 (5,000 states)", || {
        reference_game("pig1_100")
    }),
    ("game: Pig alone to 316 (50,000 states)", || {
        keep(games::value("pig1_316"))
    }),
    ("game: Pig for two to 46 (100,000 states)", || {
        keep(games::value("pig2_46"))
    }),
    ("game: Pig for two to 70", || reference_game("pig2_70")),
    ("game: Pig for two to 100 (1,000,000 states)", || {
        reference_game("pig2_100")
    }),
    ("game: the Royal Game of Ur, two pieces each", || {
        reference_game("ur_2")
    }),
    ("scorecard: Yahtzee", || {
        keep(scorecards::yahtzee().solve().unwrap())
    }),
    ("scorecard: Yatzy", || {
        keep(Scorecard::yatzy().solve().unwrap())
    }),
    ("scorecard: Yahtzee, with its final scores", || {
        keep(
            scorecards::yahtzee()
                .solve()
                .unwrap()
                .final_scores()
                .unwrap(),
        )
    }),
    ("design: 100 faces in 0..=200", || best_die(100)),
    ("design: 1000 faces in 0..=2000", || best_die(1000)),
    ("design: the equilibrium of 12 faces in 0..=20", || {
        keep(design::equilibrium(12, 20, 100))
    }),
    ("design: the equilibrium of 30 faces in 0..=60", || {
        keep(design::equilibrium(30, 60, 800))
    }),
    ("design: the circle of four d30", || {
        keep(design::circle(4, 30))
    }),
    ("design: the circle of four d100", || {
        keep(design::circle(4, 100))
    }),
    ("design: a d19999 and a d2 from their sum", || {
        keep(design::pairs_of(19_999, 2))
    }),
];

fn add(outcomes: u32) {
    let [left, right] = sums::addends(outcomes, 512);
    keep(left + right);
}

fn mixed_pool(each: u32, kept: u32) {
    let pool = [8, 10, 12]
        .into_iter()
        .fold(Pool::new(d(6), each), |pool, sides| {
            pool.with(d(sides), each)
        });
    keep(pool.highest(kept).sum().unwrap());
}

fn reference_game(name: &str) {
    reference::assert_value(name, &games::value(name));
}

fn best_die(faces: u32) {
    keep(design::best_die(faces, &design::quadratic_opponents(faces)));
}

fn main() {
    if let Some(index) = std::env::args()
        .nth(1)
        .and_then(|argument| argument.parse::<usize>().ok())
    {
        let start = Instant::now();
        CASES[index].1();
        return println!(
            "{} {}",
            start.elapsed().as_secs_f64(),
            peak_kibibytes().unwrap_or(f64::NAN)
        );
    }
    println!("| Work | Time | Peak memory |\n|---|--:|--:|");
    for (index, (name, _)) in CASES.iter().enumerate() {
        let runs = (0..RUNS).map(|_| measure(index));
        let (seconds, kibibytes) = runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!(
            "| {name} | {:.2} ms | {:.1} MiB |",
            seconds * 1e3,
            kibibytes / 1024.0
        );
    }
}

fn measure(index: usize) -> (f64, f64) {
    let output = Command::new(std::env::current_exe().unwrap())
        .arg(index.to_string())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    let (seconds, kibibytes) = text.trim().split_once(' ').unwrap();
    (seconds.parse().unwrap(), kibibytes.parse().unwrap())
}

/// The process's peak resident memory. Only Linux reports it here.
fn peak_kibibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
