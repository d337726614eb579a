//! The `odds` example, run as a program.

mod common;

use common::run_example;

fn odds(arguments: &[&str]) -> String {
    let run = run_example("odds", arguments, "");
    assert!(run.succeeded, "{run:?}");
    run.stdout
}

#[test]
fn the_readme_shows_its_real_output_and_chart() {
    let readme = include_str!("../README.md").replace("\r\n", "\n");
    assert!(readme.contains(&odds(&["4d6kh3", "3d6"])));
    let chart = include_str!("../examples/odds/chart.svg").replace("\r\n", "\n");
    assert_eq!(odds(&["--svg", "4d6kh3", "3d6"]), chart);
}

#[test]
fn an_expression_may_start_with_a_minus() {
    let csv = odds(&["-d2", "--at-most", "--csv"]);
    assert_eq!(
        csv,
        "name,at_most,numerator,denominator,decimal\n'-d2,-2,1,2,0.5\n'-d2,-1,1,1,1\n"
    );
}

#[test]
fn exact_adds_fractions() {
    let table = odds(&["--exact", "--at-least", "2d6"]);
    assert!(table.contains("10  16.67%    1/6"), "{table}");
    assert!(table.ends_with("2d6: mean 7.00 (7), standard deviation 2.42\n"));
}

#[test]
fn standard_input_has_one_expression_a_line() {
    let run = run_example("odds", &[], "\u{feff}# attacks\r\nd20 + 5\r\n\r\n  2d6\r\n");
    assert_eq!(run.stdout, odds(&["d20 + 5", "2d6"]));
}

#[test]
fn it_says_when_the_depth_stopped_an_explosion() {
    assert!(
        odds(&["d2!", "--depth", "2"])
            .contains("d2!: the depth stops an explosion in 12.50% of rolls")
    );
    assert!(!odds(&["d2"]).contains("depth"));
    let csv = run_example("odds", &["d2!", "--depth=0", "--csv"], "");
    assert!(
        csv.stderr.contains("50.00%") && csv.stdout.lines().count() == 3,
        "{csv:?}"
    );
}

#[test]
fn a_dialect_is_read_and_explained() {
    let csv = odds(&["--dialect", "Avrae", "--csv", "!r 1d2k2 ouch"]);
    assert!(
        csv.ends_with("ouch,0,1,2,0.5\n!r 1d2k2 ouch,2,1,2,0.5\n"),
        "{csv}"
    );
    let table = odds(&["--dialect=roll20", "--explain", "3d6>4"]);
    assert!(table.contains("count those that show at least 4") && table.contains("mean 1.50"));
    let svg = run_example("odds", &["--explain", "--svg", "d6"], "");
    assert!(
        svg.stdout.starts_with("<svg") && svg.stderr.contains("Roll 1 die"),
        "{svg:?}"
    );
}

#[test]
fn warnings_go_to_standard_error() {
    let run = run_example("odds", &[], "d6\n3d6!!>=8");
    assert!(run.succeeded && !run.stdout.contains("warning"), "{run:?}");
    assert!(run.stderr.starts_with("warning: line 2: ") && run.stderr.contains("3d6!!cs>=8"));
}

#[test]
fn a_variable_is_set_or_swept() {
    assert!(odds(&["--set", "n=3", "(@n)d6", "d4"]).contains("(@n)d6: mean 10.50"));
    let sweep = [
        "--set",
        "str=3",
        "--set=DC=22..24",
        "d20+@str>=@dc",
        "(@dc)d2",
    ];
    assert_eq!(
        odds(&sweep),
        "dc  d20+@str>=@dc  mean (@dc)d2\n\
         22         10.00%         33.00\n\
         23          5.00%         34.50\n\
         24             0%         36.00\n"
    );
    let csv = odds(&[&sweep[..], &["--csv"]].concat());
    assert!(csv.contains("\nd20+@str>=@dc,23,1,20,0.05\n") && csv.ends_with("d2,24,36,1,36\n"));
    let svg = odds(&[&sweep[..4], &["--svg"]].concat());
    let chart = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(
        chart
            .descendants()
            .filter(|node| node.has_tag_name("circle"))
            .count(),
        3
    );
    assert!(svg.contains("<title>Chance against dc: d20+@str&gt;=@dc</title>"));
}

#[test]
fn mistakes_are_explained() {
    for (arguments, input, message) in [
        (&["3d6>=4"][..], "", "  3d6>=4\n     ^^"),
        (&[], "d6\n\n2d6r1", "line 3: ambiguous"),
        (&[], "", "the input is empty"),
        (&[], "# nothing", "only comments"),
        (
            &["--csv", "--svg", "d6"],
            "",
            "give --csv or --svg, not both",
        ),
        (&["d6!", "--depth"], "", "--depth needs a number"),
        (&["--atleast", "d6"], "", "unknown flag \"--atleast\""),
        (&["--dialect", "irc", "d6"], "", "no dialect \"irc\""),
        (&["d20 + @str"], "", "\"@str\" has no value"),
        (&["--set", "dex=1", "@str"], "", "no roll has that variable"),
        (&["--set", "x=1.5", "@x"], "", "--set needs NAME=N"),
        (&["--set", "x=1", "--set", "X=2", "@x"], "", "twice"),
        (&["--set", "x=9..1", "@x"], "", "upwards"),
        (&["--set", "x=1..99999999", "@x"], "", "at most"),
        (&["--set=x=1..2", "--set=y=1..2", "@x+@y"], "", "only one"),
        (&["--set", "x=-1..1", "(@x)d6"], "", "with x = -1"),
        (&["2d6", "+", "3"], "", "quote one that has spaces"),
        (&["999999999d6"], "", "memory limit"),
    ] {
        let run = run_example("odds", arguments, input);
        assert!(
            !run.succeeded && run.stdout.is_empty() && run.stderr.contains(message),
            "{run:?}"
        );
    }
    assert!(odds(&["--help"]).starts_with("usage: odds"));
}
