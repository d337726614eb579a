//! Symbol dice, and the reports of outcomes that have several parts.

mod common;

use std::collections::BTreeMap;

use common::{fraction, json, seeded};
use dice::report::{Report, TwoWay, View};
use dice::{BigUint, Deck, Die, Distribution, Fraction, Hand, Limits, Pool, d};
use proptest::prelude::*;

const VIEWS: [View; 3] = [View::Exactly, View::AtLeast, View::AtMost];

fn die<T: Ord + Clone>(faces: impl IntoIterator<Item = T>) -> Distribution<T> {
    Die::from_faces(faces).unwrap().into()
}

fn add<const N: usize>(a: [i64; N], b: &[i64; N]) -> [i64; N] {
    std::array::from_fn(|index| a[index] + b[index])
}

fn total_of_each_hand<const N: usize>(pool: &Pool<[i64; N]>) -> Distribution<[i64; N]> {
    let hands = pool.hands().unwrap();
    hands.map(|hand| hand.iter().fold([0; N], add))
}

fn one_die_at_a_time<const N: usize>(dice: &[(Vec<[i64; N]>, u32)]) -> Distribution<[i64; N]> {
    let mut ways = BTreeMap::from([([0; N], BigUint::from(1u8))]);
    for (faces, count) in dice {
        for _ in 0..*count {
            for (total, weight) in std::mem::take(&mut ways) {
                for face in faces {
                    *ways.entry(add(total, face)).or_default() += &weight;
                }
            }
        }
    }
    Distribution::from_weights(ways).unwrap()
}

fn pool_of<const N: usize>(dice: &[(Vec<[i64; N]>, u32)]) -> Pool<[i64; N]> {
    let none = Pool::new(die([[0; N]]), 0);
    let with = |pool: Pool<_>, (faces, count): &(Vec<_>, _)| pool.with(die(faces.clone()), *count);
    dice.iter().fold(none, with)
}

#[test]
fn genesys() {
    let symbols = |faces: &str| {
        die(faces.split(',').map(|face| {
            let count = |symbols: &str| face.matches(|c| symbols.contains(c)).count() as i64;
            let net = [count("sT") - count("fD"), count("a") - count("t")];
            [net[0], net[1], count("T"), count("D")]
        }))
    };
    let totals = Pool::new(symbols(",s,s,ss,ss,a,sa,sa,sa,aa,aa,T"), 3)
        .with(symbols(",s,s,ss,a,a,sa,aa"), 2)
        .with(symbols(",,s,sa,aa,a"), 2)
        .with(symbols(",f,f,ff,ff,t,t,ft,ft,tt,tt,D"), 2)
        .with(symbols(",f,ff,t,t,t,tt,ft"), 2)
        .with(symbols(",,f,f,t,t"), 2)
        .totals()
        .unwrap();
    let rules = json("rules.json");
    let mut rules = rules.as_array().unwrap().iter();
    let rule = rules.find(|rule| rule["name"] == "Genesys pool").unwrap();
    let expected = |name: &str| fraction(rule["answers"][name].as_str().unwrap());
    assert_eq!(
        totals.marginals()[0].at_least(&1),
        expected("P(net success>0)")
    );
    assert_eq!(
        totals.probability_that(|total| total[0] > 0 && total[1] >= 2),
        expected("P(net success>0 and net advantage>=2)")
    );
    assert_eq!(
        totals.probability_that(|total| total[2] > 0 && total[3] > 0),
        expected("P(at least one T and one D)")
    );
}

#[test]
fn large_pools_equal_adding_one_die_at_a_time() {
    let good = vec![[0, 0], [1, 0], [1, 0], [2, 0], [0, 1], [1, 1], [0, 2]];
    let bad = vec![[0, 0], [-1, 0], [0, -1], [0, -1], [-1, -1]];
    for dice in [vec![(good.clone(), 30)], vec![(good, 14), (bad, 14)]] {
        assert_eq!(pool_of(&dice).totals().unwrap(), one_die_at_a_time(&dice));
    }
}

#[test]
fn only_the_possible_totals_take_memory() {
    // Of the 21⁶ arrays within range, C(25, 5) can be rolled.
    let one_of_each = die((0..6).map(|face| [0, 1, 2, 3, 4, 5].map(|at| i64::from(at == face))));
    let pool = Pool::new(one_of_each, 20).limits(Limits::new().memory(8 << 20));
    let totals = pool.totals().unwrap();
    assert_eq!(totals.outcomes().len(), 53_130);
    // 20! / (5!)⁴ of the 6²⁰ rolls.
    let expected = Fraction::new(11_732_745_024u64, 6u64.pow(20)).unwrap();
    assert_eq!(totals.probability(&[5, 0, 5, 5, 0, 5]), expected);
}

fn faces(symbol: impl Strategy<Value = i64>) -> impl Strategy<Value = Vec<[i64; 3]>> {
    prop::collection::vec(prop::array::uniform3(symbol), 1..6)
}

/// Small faces, or some so far apart that their totals cannot be packed into an integer.
fn any_faces() -> impl Strategy<Value = Vec<[i64; 3]>> {
    let far = prop_oneof![-2..3i64, -1i64 << 40..1 << 40];
    prop_oneof![3 => faces(-2..3i64), 1 => faces(far)]
}

fn pairs() -> impl Strategy<Value = Distribution<[i64; 2]>> {
    let weights = prop::collection::vec((prop::array::uniform2(-4..5i64), 0..8u32), 1..30);
    weights.prop_map(|weights| {
        Distribution::from_weights(weights.iter().map(|&(pair, e)| (pair, 10u64.pow(e)))).unwrap()
    })
}

/// Whether an outcome counts towards a label such as `3`, `1 to 4` or `any`.
fn is_within(label: &str, view: View, outcome: i64) -> bool {
    if label == "any" {
        return true;
    }
    let (low, high) = label.split_once("..").unwrap_or((label, label));
    (view == View::AtMost || outcome >= low.parse().unwrap())
        && (view == View::AtLeast || outcome <= high.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn totals_equal_adding_one_die_at_a_time(dice in prop::collection::vec((faces(-1..2i64), 0..7u32), 0..4)) {
        prop_assert_eq!(pool_of(&dice).totals().unwrap(), one_die_at_a_time(&dice));
    }

    #[test]
    fn totals_of_any_pool_are_those_of_its_hands(
        (a, b) in (any_faces(), any_faces()),
        (count, kept) in (0..4u32, 0..4u32),
        source in 0..4,
        operator in 0..7,
    ) {
        let other = Pool::new(die(a.clone()), 2);
        let pool = match source {
            0 => Pool::new(die(a), count),
            1 => Pool::new(die(a), count).with(die(b), 2),
            2 => Pool::exploding(die(a), count.min(2), 2, |face| face[0] > 0),
            _ => Deck::from_counts(a.into_iter().chain(b).map(|card| (card, 2))).unwrap().deal(count).unwrap(),
        };
        let pool = match operator {
            0 => pool,
            1 => pool.highest(kept),
            2 => pool.drop_highest(kept),
            3 => pool.unique(),
            4 => pool.keep_that(|face| face[1] != 0).lowest(kept),
            5 => pool.cancel(&other).pour(&other),
            _ => pool.ends(1, kept),
        };
        prop_assert_eq!(pool.totals().unwrap(), total_of_each_hand(&pool));
    }

    #[test]
    fn every_cell_gives_the_chance_of_its_labels(joint in pairs(), rows in 3..10usize, columns in 3..10usize, view in 0..3usize) {
        let view = VIEWS[view];
        let report = TwoWay::new("r", "c", &joint).view(view).fractions(true);
        let table = report.max_rows(rows).max_columns(columns).table().to_string();
        let table = table.replace(" to ", "..").replace("r at least", "r").replace("r at most", "r");
        let mut lines = table.lines().skip(1).filter(|line| !line.ends_with('.'));
        let labels: Vec<_> = lines.next().unwrap().split_whitespace().skip(1).collect();
        prop_assert!(labels.len() <= columns + 1 && (2..=rows + 1).contains(&lines.clone().count()));
        for line in lines {
            let words: Vec<_> = line.split_whitespace().collect();
            prop_assert_eq!(words.len(), 1 + 2 * labels.len());
            for (column, cell) in labels.iter().zip(words[1..].chunks(2)) {
                let is_counted = |pair: &[i64; 2]| is_within(words[0], view, pair[0]) && is_within(column, view, pair[1]);
                prop_assert_eq!(fraction(cell[1]), joint.probability_that(is_counted));
            }
        }
    }

    #[test]
    fn every_line_of_csv_gives_the_chance_of_its_pair(joint in pairs(), view in 0..3usize) {
        let view = VIEWS[view];
        let csv = TwoWay::new("r", "c", &joint).view(view).csv().to_string();
        prop_assert_eq!(csv.lines().count(), 1 + joint.outcomes().len());
        for line in csv.lines().skip(1) {
            let cells: Vec<_> = line.split(',').collect();
            let is_counted = |pair: &[i64; 2]| (0..2).all(|at| is_within(cells[at], view, pair[at]));
            prop_assert_eq!(fraction(&cells[2..4].join("/")), joint.probability_that(is_counted));
        }
    }

    #[test]
    fn the_longest_straight_is_the_longest_range_that_shows(faces in prop::collection::vec(-4..6i64, 0..9)) {
        let from = |&low: &i64| (low..).take_while(|face| faces.contains(face)).count();
        let expected = faces.iter().map(from).max().unwrap_or(0);
        prop_assert_eq!(Hand::from(faces).longest_straight(), expected);
    }
}

/// The text of each element named `tag`, once an XML parser has accepted the chart.
fn texts(svg: impl ToString, tag: &str) -> Vec<String> {
    let svg = svg.to_string();
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let nodes = document.descendants().filter(|node| node.has_tag_name(tag));
    nodes
        .filter_map(|node| node.text().map(String::from))
        .collect()
}

#[test]
fn a_heat_map_has_a_box_for_each_possible_pair() {
    let joint = Distribution::from_weights([((0, 'a'), 7999), ((0, 'b'), 1), ((1, 'b'), 2000)]);
    let svg = TwoWay::new("n", "c", joint.unwrap()).svg();
    let tips = ["n 0, c a: 79.99%", "n 0, c b: 0.01%", "n 1, c b: 20.00%"];
    assert_eq!(texts(&svg, "title")[1..], tips);
    let text = texts(&svg, "text");
    assert_eq!(
        text[3..],
        ["0", "80.0", "<0.1", "1", "20.0", "a", "b", "n", "c"]
    );
}

#[test]
fn two_way_labels_stay_text() {
    let hostile = "=<a>&\u{1b}";
    let report = TwoWay::new(hostile, hostile, die([(hostile, hostile)]));
    assert!(!report.table().to_string().contains('\u{1b}'));
    assert_eq!(report.csv().to_string().matches("'=").count(), 4);
    let text = texts(report.svg(), "text");
    assert_eq!(
        text.iter().filter(|text| text.starts_with("=<a>&")).count(),
        4
    );
}

#[test]
fn thousands_of_pairs_fit_a_page_that_says_so() {
    let report = TwoWay::new("x", "y", d(3000).map(|&face| (face, -face)));
    let table = report.table().to_string();
    assert_eq!(table.lines().count(), 2 + 100 + 1 + 2);
    assert!(table.ends_with("3000 outcomes in 12 columns: a column adds up 250 of them.\n"));
    assert_eq!(texts(report.svg(), "title").len(), 1 + 40);
}

#[test]
fn tuples_and_arrays_are_reported_by_their_debug() {
    let pairs = Report::new().with_debug("p", d(2).map(|&face| (face, face == 1)));
    let line = r#"p,"(2, false)",1,2,0.5"#;
    assert_eq!(pairs.csv().to_string().lines().last(), Some(line));
    let arrays = Report::new().with_debug("a", die([[1, 2], [3, 4]]));
    assert!(texts(arrays.svg(), "text").contains(&"[3, 4]".into()));
}

#[test]
fn a_distribution_displays_its_fractions_while_they_are_short() {
    let has_fractions = |count| d(2).sum_of(count).unwrap().to_string().contains('/');
    assert!(has_fractions(31) && !has_fractions(32));
    assert!(format!("{:#}", d(2).sum_of(32).unwrap()).contains("1/4294967296"));
    assert!(
        die(["hit", "miss"])
            .to_string()
            .contains("miss  50.00%  1/2")
    );
}

#[test]
fn true_rolls_are_counted() {
    let counted = d(3).map(|&face| face == 1).count_true(3).unwrap();
    let binomial = Distribution::from_weights([(0, 8), (1, 12), (2, 6), (3, 1)]);
    assert_eq!(counted, binomial.unwrap());
}

#[test]
fn a_narrow_chart_wraps_its_note() {
    let report = Report::new().with("100d6", d(6).sum_of(100).unwrap());
    let [narrow, wide] =
        [320, 760].map(|width| texts(report.clone().chart_width(width).svg(), "text"));
    assert_eq!(&narrow[narrow.len() - 2..].join(" "), wide.last().unwrap());
}
