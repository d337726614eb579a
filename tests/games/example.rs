//! The `pig` example, run as a program.

use crate::common::run_example;

#[track_caller]
fn run(arguments: &str, succeeds: bool) -> String {
    let arguments: Vec<_> = arguments.split_whitespace().collect();
    let run = run_example("pig", &arguments, "");
    assert_eq!(run.succeeded, succeeds, "{run:?}");
    if succeeds { run.stdout } else { run.stderr }
}

#[test]
fn prints_the_value_and_the_best_move() {
    assert_eq!(
        run("--goal 10 --exact", true),
        "first player's chance to win: 7776/10961\n"
    );
    assert_eq!(
        run("--solo --goal 20", true),
        "expected turns: 2.663405480787\n"
    );
    // Alone, a 1 costs little beside the rest of the game, but 50 points are worth banking.
    assert!(run("--solo --goal 70 0 50", true).contains("best move: hold\n"));
    assert!(run("--goal 10 0,8,2", true).contains("best move: roll\n"));
}

#[test]
fn explains_bad_input() {
    for (arguments, message) in [
        ("--goal 0", "from 1 to 65535"),
        ("--goal 70000", "from 1 to 65535"),
        ("--goal ten", "from 1 to 65535"),
        ("3 4", "three numbers"),
        ("--solo 3 4 5", "two numbers"),
        ("65535 0 65535", "the game is over"),
        ("0 1 0", "can be 1"),
    ] {
        assert!(run(arguments, false).contains(message), "{arguments}");
    }
}
