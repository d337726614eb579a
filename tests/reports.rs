//! Tables, CSV and charts.

mod common;

use common::{fraction, seeded};
use dice::report::{Report, View, percent};
use dice::{Die, Distribution, Fraction, Limits, d};
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

const VIEWS: [View; 3] = [View::Exactly, View::AtLeast, View::AtMost];

fn labelled(labels: &[&str]) -> Distribution<String> {
    Die::from_faces(labels.iter().map(|label| label.to_string()))
        .unwrap()
        .into()
}

#[test]
fn percentages_never_round_to_impossible_or_certain() {
    for (chance, shown) in [
        ("0", "0%"),
        ("1", "100%"),
        ("1/2", "50.00%"),
        ("1/20000", "0.01%"),
        ("1/20001", "5.0e-3%"),
        ("0.00000000996", "1.0e-6%"),
        ("0.99994", "99.99%"),
        ("0.99995", ">99.99%"),
        ("-1/8", "-12.50%"),
        ("3/2", "150.00%"),
    ] {
        assert_eq!(percent(&fraction(chance)), shown);
    }
    // 6^-1000 is 7.06e-779.
    assert_eq!(
        percent(&d(6).sum_of(1000).unwrap().probability(&1000)),
        "7.1e-777%"
    );
}

#[test]
fn a_table_aligns_wide_labels_and_defuses_control_characters() {
    let faces = labelled(&["命中", "miss", "a\u{1b}[2J\nb", "miss"]);
    let table = Report::new().with("symbols", &faces).table().to_string();
    assert_eq!(table.lines().count(), 4);
    assert!(!table.contains('\u{1b}'));
    let ends: Vec<_> = table
        .lines()
        .skip(1)
        .map(|line| line[..line.find('%').unwrap()].width())
        .collect();
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn thousands_of_outcomes_fit_a_page_that_says_so() {
    let sum = d(6).sum_of(1000).unwrap();
    for view in VIEWS {
        let table = Report::new()
            .with("1000d6", &sum)
            .view(view)
            .table()
            .to_string();
        let note = table.lines().last().unwrap();
        assert!(table.lines().count() <= 102 && table.lines().all(|line| line.width() <= 100));
        assert!(
            note.starts_with("5001 outcomes in ") && note.contains("unlikely tails"),
            "{note}"
        );
    }
}

#[test]
fn csv_keeps_text_as_text_and_numbers_as_numbers() {
    let labels = labelled(&[
        "=1+1", "+5", "-5", "-1.5", "-2+3", "@me", " =x", "1/6", "a,\"b\"", "x;=1", "3d6",
    ]);
    let csv = Report::new().with("=cmd()", &labels).csv().to_string();
    let cells = csv.lines().skip(1).map(|line| {
        let line = line.strip_prefix("'=cmd(),").unwrap();
        line.strip_suffix(",1,11,0.0909090909090909").unwrap()
    });
    let expected = [
        "' =x",
        "'+5",
        "-1.5",
        "'-2+3",
        "-5",
        "'1/6",
        "3d6",
        "'=1+1",
        "'@me",
        r#""a,""b""""#,
        r#""x;=1""#,
    ];
    assert_eq!(cells.collect::<Vec<_>>(), expected);
}

#[test]
fn csv_guards_whatever_reads_as_a_formula_a_number_or_a_date() {
    let guarded = "1/2 | 1/2|Mar 1|1 march|3-SEPT|007|1e5|1E+5|1.50|-0|.5|5.|5 |50%|$5|(5)|9:30 pm|\
                   2024-03-01T09:30Z|3月1日|１２|\u{200b}=1|\u{feff}@a|＝1|'quoted";
    let plain =
        "0|10|-7|0.5|-0.25|9223372036854775807|3d6|d20+5|1d6-1|level 1|March|Mark 1|e|true|";
    for (labels, guard) in [(guarded, "'"), (plain, "")] {
        for label in labels.split('|') {
            let csv = Report::new().with(label, labelled(&[label])).csv();
            let line = format!("{guard}{label},{guard}{label},1,1,1");
            assert_eq!(csv.to_string().lines().nth(1), Some(line.as_str()));
        }
    }
}

#[test]
fn long_names_and_many_series_are_written() {
    let (unseen, wide) = ("\u{200b}".repeat(50_000), "命".repeat(100));
    for name in [unseen.clone() + &wide, wide + &unseen] {
        let report = Report::new().with(&name, labelled(&[&name]));
        let table = report.table().to_string();
        assert!(table.lines().next().unwrap().len() < 2000);
        assert!(chart_text(&report)[0].contains('…'));
    }
    let many = (0..1500).fold(Report::new(), |report, name| report.with(name, d(4)));
    let table = many.table().to_string();
    assert_eq!(table.matches("25.00%").count(), 4 * 1500);
    let ends = [0, 1].map(|line| table.lines().nth(line).unwrap());
    assert_eq!(ends[0].width() + "  ██████".width(), ends[1].width());
}

#[test]
fn writing_a_report_counts_against_a_run_and_is_never_refused() {
    let report = Report::new().with("d1000", d(1000));
    let outputs: [&dyn ToString; 3] = [&report.table(), &report.csv(), &report.svg()];
    for output in outputs {
        Limits::new().steps(100_000).run(|| {
            assert!(Distribution::from_weights([(1, 1)]).is_ok());
            assert!(output.to_string().contains("d1000"));
            assert!(Distribution::from_weights([(1, 1)]).is_err());
        });
    }
}

#[test]
fn csv_decimals_are_never_falsely_zero_or_one() {
    let sum = d(10).sum_of(400).unwrap();
    let csv = Report::new()
        .with("400d10", &sum)
        .view(View::AtMost)
        .csv()
        .to_string();
    let decimals: Vec<_> = csv
        .lines()
        .map(|line| line.rsplit(',').next().unwrap())
        .collect();
    assert!(csv.starts_with("name,at_most,"));
    assert_eq!(decimals[1..3], ["1e-400", "4.01e-398"]);
    assert_eq!(decimals[decimals.len() - 2..], ["0.999999999999999", "1"]);
}

/// The text of a chart, once an XML parser has accepted it.
fn chart_text<T: Ord + Clone + std::fmt::Display>(report: &Report<T>) -> Vec<String> {
    let svg = report.svg().to_string();
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| node.text().unwrap_or("").to_string())
        .collect()
}

#[test]
fn chart_labels_stay_text() {
    let hostile = "</text><script>\"&'";
    let faces = labelled(&[hostile, "bell\u{7}\u{ffff}"]);
    let text = chart_text(&Report::new().with(hostile, &faces));
    assert_eq!(text.iter().filter(|&label| label == hostile).count(), 2);
}

#[test]
fn a_chart_labels_its_axes() {
    let roll = d(4) - 3;
    let text = chart_text(&Report::new().with("d4-3", &roll).view(View::AtLeast));
    let chances = ["0%", "20%", "40%", "60%", "80%", "100%"];
    let titles = ["Chance of the outcome or higher", "Outcome"];
    assert_eq!(
        text,
        [&["d4-3"][..], &chances, &["-2", "-1", "0", "1"], &titles].concat()
    );
}

#[test]
fn a_chart_of_thousands_of_outcomes_is_small_and_says_what_it_left_out() {
    let (sum, flat) = (d(6).sum_of(1000).unwrap(), d(100_000));
    let note = chart_text(&Report::new().with("1000d6", &sum))
        .pop()
        .unwrap();
    assert!(
        note.starts_with("Outcomes outside 3270 to 3730 are left out"),
        "{note}"
    );
    assert!(Report::new().with("flat", &flat).svg().to_string().len() < 50_000);
}

#[test]
fn extreme_reports_are_written() {
    let ends = Die::from_faces([i64::MIN, 0, i64::MAX])
        .unwrap()
        .distribution();
    let constant = Distribution::constant(i64::MAX);
    let both = Report::new()
        .with("", &ends)
        .with("x".repeat(100_000), &constant);
    for (report, outcomes) in [
        (Report::new(), 0),
        (Report::new().with("", &constant), 1),
        (both, 3),
    ] {
        for (view, rows) in VIEWS.into_iter().zip([0, 1, usize::MAX]) {
            let report = report.clone().view(view).max_rows(rows);
            assert_eq!(report.table().to_string().lines().count(), 1 + outcomes);
            assert!(chart_text(&report).contains(&"Outcome".into()));
        }
    }
}

fn lopsided() -> impl Strategy<Value = Distribution> {
    let weights = prop::collection::vec((-30..30i64, 0..9u32), 1..40);
    weights.prop_map(|pairs| {
        Distribution::from_weights(pairs.iter().map(|&(o, e)| (o, 10u64.pow(e)))).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_row_gives_the_chance_of_its_label(a in lopsided(), b in lopsided(), rows in 3..50usize, view in 0..3usize) {
        let report = Report::new().with("a", &a).with("b", &b).view(VIEWS[view]).fractions(true).max_rows(rows);
        let table = report.table().to_string();
        let lines: Vec<_> = table.lines().skip(1).filter(|line| !line.ends_with('.')).collect();
        prop_assert!(lines.len() <= rows);
        let mut total = Fraction::from(0);
        for line in lines {
            let words: Vec<_> = line.split_whitespace().collect();
            let first: i64 = words[0].parse().unwrap();
            let last = if words[1] == "to" { words[2].parse().unwrap() } else { first };
            let range = [first..=last, first..=i64::MAX, i64::MIN..=last][view].clone();
            let shown: Vec<_> = words.windows(2).filter(|pair| pair[0].ends_with('%')).map(|pair| fraction(pair[1])).collect();
            prop_assert_eq!(&shown, &[&a, &b].map(|side| side.probability_that(|o| range.contains(o))));
            total += &shown[0];
        }
        prop_assert!(view > 0 || total == 1.into());
        prop_assert!(chart_text(&report).starts_with(&["a".into(), "b".into()]));
    }

    #[test]
    fn csv_decimals_match_floating_point(a in lopsided()) {
        let csv = Report::new().with("a", &a).csv().to_string();
        for (line, (outcome, chance)) in csv.lines().skip(1).zip(&a) {
            let (exact, decimal) = line.rsplit_once(',').unwrap();
            prop_assert_eq!(exact, format!("a,{outcome},{},{}", chance.numer(), chance.denom()));
            prop_assert!((decimal.parse::<f64>().unwrap() / chance.to_f64() - 1.0).abs() < 1e-14);
        }
    }
}
