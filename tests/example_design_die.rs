//! The `design_die` example, run as a program.

mod common;

use std::process::{Command, Stdio};

use common::{Run, example, fraction, json, run_example};
use serde_json::Value;

fn run(arguments: &str) -> Run {
    run_example(
        "design_die",
        &Vec::from_iter(arguments.split_whitespace()),
        "",
    )
}

#[track_caller]
fn assert_prints(arguments: &str, expected: &str) {
    let run = run(arguments);
    assert!(run.succeeded && run.stderr.is_empty(), "{run:?}");
    assert_eq!(run.stdout, format!("{expected}\n"));
}

#[test]
fn prints_the_contests_answer() {
    assert_prints("", "2 2 2 2 8 8");
    assert_prints(
        "--explain",
        "2 2 2 2 8 8 wins with a chance of 5/18 (27.78%)",
    );
}

#[test]
fn flags_reproduce_the_reference_answers() {
    let joined = |list: &Value, separator| {
        Vec::from_iter(list.as_array().unwrap().iter().map(Value::to_string)).join(separator)
    };
    for case in json("design.json").as_array().unwrap() {
        let range = joined(&case["values"], "..");
        let mut flags = format!(
            "--faces {} --range {range} --sum {}",
            case["faces"], case["sum"]
        );
        for opponent in case["opponents"].as_array().unwrap() {
            flags += &format!(" --opponent {}", joined(opponent, ","));
        }
        match case["best"].is_null() {
            true => assert!(run(&flags).stderr.contains("greatest possible sum is 48")),
            false => assert_prints(&flags, &joined(&case["best"], " ")),
        }
    }
}

#[test]
fn reads_tie_rules_sums_and_notation() {
    let two = "--faces 1 --range=2..=2 --sum any --opponent d2 --opponent 1,2 --explain --ties";
    for (rule, chance) in [("lose", "1/4"), ("void", "0"), ("half", "5/8")] {
        let stdout = run(&format!("{two} {rule}")).stdout;
        assert!(
            stdout.starts_with(&format!("2 wins with a chance of {chance} (")),
            "{stdout}"
        );
    }
    assert_prints(
        "--faces 2 --range 0..1000000000000 --sum any --opponent 2d6",
        "13 13",
    );
    assert_prints("--faces 2 --sum 3..7 --opponent 4", "0 5");
}

#[test]
fn bad_flags_are_named() {
    for (arguments, complaint) in [
        ("--faces six", "--faces: cannot read \"six\""),
        ("--faces -1", "--faces: cannot read \"-1\""),
        ("--faces 0", "at least one face"),
        ("--faces 4000000000 --sum any", "too large"),
        ("--range 8", "--range: expected LOW..HIGH"),
        ("--range 8..0", "is empty"),
        ("--sum 99999999999999999999", "too large"),
        ("--sum", "missing argument"),
        ("--opponent 1,x", "\"x\" is not a whole number"),
        ("--opponent ,", "--opponent: a die needs at least one face"),
        ("--opponent 2d", "--opponent: "),
        ("--closest", "need --target"),
        ("--equilibrium --worst", "take no --opponent"),
        ("--target 3d6", "they land in 36 ways"),
        ("--target 2d6 --dice 0", "at least one die"),
        ("--ties win", "expected void, lose or half"),
        ("--colour red", "usage: design_die"),
        ("6", "usage: design_die"),
    ] {
        let run = run(arguments);
        assert!(
            !run.succeeded && run.stdout.is_empty(),
            "{arguments}: {run:?}"
        );
        assert!(
            run.stderr.contains(complaint),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn flags_ask_the_other_questions() {
    assert_prints("--worst", "1 2 2 3 8 8");
    assert_prints(
        "--target 2d6 --range 1..8",
        "1 2 2 3 3 4 + 1 3 4 5 6 8\n1 2 3 4 5 6 + 1 2 3 4 5 6",
    );
    assert_prints("--target d8-1 --faces 2 --dice 3", "0 1 + 0 2 + 0 4");
    assert_prints("--target d6-1 --faces 2,3", "0 1 + 0 2 4\n0 3 + 0 1 2");
    assert_prints(
        "--target 3d6 --range 1..12 --closest --explain",
        "1 2 2 3 3 4 + 4 6 7 9 9 12 is off by 2/27 (7.41%)",
    );
    let mixture = run("--equilibrium").stdout;
    let chances = mixture
        .lines()
        .map(|line| fraction(line.split_once(": ").unwrap().1));
    assert!(mixture.lines().count() > 1 && chances.sum::<dice::Fraction>() == 1.into());
}

#[test]
fn errors_show_a_short_escaped_excerpt() {
    let text = format!("\x1b[2J\u{202e}{}", "x".repeat(5000));
    let starts = [
        "",
        "-",
        "--",
        "--explain=",
        "--faces=",
        "--range=",
        "--sum=",
        "--ties=",
        "--opponent=",
        "--opponent=d",
        "--depth=",
    ];
    for name in ["design_die", "dnd_sums", "reroll", "odds"] {
        let program = example(name).get_program().to_owned();
        for start in starts {
            let output = Command::new(&program)
                .arg(format!("{start}{text}"))
                .output();
            let error = String::from_utf8(output.unwrap().stderr).unwrap();
            let is_short = error.starts_with("error: ") && !error.contains(&"x".repeat(100));
            assert!(
                is_short && !error.contains(['\x1b', '\u{202e}']),
                "{name} {start}: {error:?}"
            );
        }
    }
}

#[test]
fn help_shows_an_example_that_works() {
    let help = run("--help");
    assert!(help.succeeded && help.stdout.starts_with("usage: design_die"));
    let (_, flags) = help.stdout.split_once("example: design_die").unwrap();
    assert_prints(flags, "1 1 10 10 10 10 wins with a chance of 5/9 (55.56%)");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = example("design_die")
        .args(["--faces", "200000", "--sum", "any"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_doubtful_opponent_is_warned_of() {
    let run = run("--opponent 3d6cs>=10");
    assert!(
        run.succeeded && run.stderr.starts_with("warning: "),
        "{run:?}"
    );
}
