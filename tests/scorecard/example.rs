//! The `yahtzee` example, run as a program.

use crate::common::{Run, run_example};
use crate::presets::all_but;

fn run(open: &[&str], arguments: &str) -> Run {
    let card = all_but(open, 0).to_string();
    let arguments = ["--card", &card]
        .into_iter()
        .chain(arguments.split_whitespace());
    run_example("yahtzee", &arguments.collect::<Vec<_>>(), "")
}

/// With only chance open, each die is worth 14/3 from the start, and 7/2 on its last roll.
#[test]
fn advises_in_words() {
    let odds = run(&["chance"], "--joker None --odds").stdout;
    assert!(
        odds.starts_with(
            "Yahtzee with no joker: best play ends on 196.3333333333 on average.\nExactly: 589/3\n"
        ),
        "{odds}"
    );
    assert!(
        odds.contains("chance           23.33\nChance of the upper bonus: 100"),
        "{odds}"
    );

    let keep = run(&["chance"], "--rerolls 1 16645").stdout;
    let expected = "With 1 4 5 6 6, keep 4 5 6 6 and reroll 1.\nBest play then ends on 197.5000 on average.\n  \
        or keep 5 6 6 and reroll 1 4, which costs 0.5000\n";
    assert!(keep.starts_with(expected), "{keep}");

    let score = run(&["chance", "large straight"], "--rerolls 0 2,3,4 5 6").stdout;
    assert!(
        score.starts_with("With 2 3 4 5 6, score 40 in large straight.\n"),
        "{score}"
    );
    assert!(
        score.contains("  or score 20 in chance, which costs "),
        "{score}"
    );
}

#[test]
fn mistakes_are_named() {
    for (arguments, message) in [
        ("1 2 3 4", "5 dice, not 4"),
        ("1234", "5 dice, not 4"),
        ("--rerolls x 12345", "0, 1 or 2"),
        ("12347", "the face 7"),
        ("--card=fulhouse=25", "no box \"fulhouse\""),
        ("--yatzy --joker free", "Yatzy has no joker"),
    ] {
        let run = run(&["chance"], arguments);
        assert!(
            !run.succeeded && run.stdout.is_empty() && run.stderr.contains(message),
            "{run:?}"
        );
    }
}
