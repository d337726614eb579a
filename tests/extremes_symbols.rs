//! Symbol dice and their reports at the extremes: the right answer or a quick error.

use dice::report::{Report, TwoWay, View};
use dice::{Die, Distribution, Hand, Limits, Pool, d};

const MIN: i64 = i64::MIN;
const MAX: i64 = i64::MAX;

fn die<T: Ord + Clone>(faces: impl IntoIterator<Item = T>) -> Distribution<T> {
    Die::from_faces(faces).unwrap().into()
}

#[test]
fn no_dice_and_no_symbols_total_nothing() {
    let none = Pool::new(die([[MIN, MAX], [MAX, MIN]]), 0).totals();
    assert_eq!(none.unwrap(), die([[0, 0]]));
    let blank = Pool::new(die([[0; 0]]), u32::MAX).totals().unwrap();
    assert_eq!(blank, die([[]]));
    assert!(blank.marginals().is_empty());
}

#[test]
fn totals_overflow_only_when_a_whole_total_does() {
    let ends = die([[MIN, MAX], [MAX, MIN], [0, 0]]);
    assert_eq!(Pool::new(&ends, 1).totals().unwrap(), ends);
    assert!(Pool::new(&ends, 2).totals().unwrap_err().is_overflow());

    let cancelling = Pool::new(die([[MAX, 1]]), 3).with(die([[-MAX, 0], [-MAX, 1]]), 2);
    let expected = die([[MAX, 3], [MAX, 4], [MAX, 4], [MAX, 5]]);
    assert_eq!(cancelling.totals().unwrap(), expected);

    let small = die([[0, 0], [1, 5]]);
    let dropped = Pool::new(&small, 1).with(die([[MAX, MAX]]), 2).lowest(1);
    assert_eq!(dropped.totals().unwrap(), small);
}

#[test]
fn huge_pools_are_answered_or_refused() {
    let constant = Pool::new(die([[1, -2]]), u32::MAX).totals().unwrap();
    assert_eq!(
        constant,
        die([[1, -2].map(|each| each * i64::from(u32::MAX))])
    );
    let symbols = die([[0, 0], [1, 0], [0, 1], [1, 2]]);
    for count in [2000, 1_000_000, u32::MAX] {
        let pool = Pool::new(&symbols, count).limits(Limits::new().memory(4 << 20));
        assert!(pool.totals().unwrap_err().is_too_large());
    }
}

#[test]
fn any_number_of_rolls_is_counted_or_refused() {
    let coin = die([false, true]);
    assert_eq!(coin.count_true(0).unwrap(), die([0]));
    assert!(coin.count_true(u32::MAX).unwrap_err().is_too_large());
    let always = die([true]).count_true(u32::MAX);
    assert_eq!(always.unwrap(), die([i64::from(u32::MAX)]));
}

#[test]
fn a_straight_does_not_wrap_around() {
    assert_eq!(Hand::from([MIN, MIN + 1, MAX]).longest_straight(), 2);
    assert_eq!(Hand::default().longest_straight(), 0);
}

#[test]
fn extreme_reports_are_written() {
    let ends = die([[MIN, MAX], [MAX, MIN]]);
    for (most, view) in [(0, View::AtLeast), (usize::MAX, View::AtMost)] {
        let report = TwoWay::new("", "x".repeat(100_000), &ends);
        let report = report.max_rows(most).max_columns(most);
        let report = report.view(view).fractions(most > 0);
        assert_eq!(report.table().to_string().lines().count(), 5);
        assert_eq!(report.csv().to_string().lines().count(), 3);
        assert!(report.svg().to_string().len() < 10_000);
    }
    for width in [0, u32::MAX] {
        let bars = Report::new().with_debug("ends", &ends).chart_width(width);
        let curves = Report::new().with("ends", die([MIN, MAX])).with("d6", d(6));
        for svg in [
            bars.svg().to_string(),
            curves.chart_width(width).svg().to_string(),
        ] {
            assert!(svg.contains(&format!(r#"width="{}""#, width.max(320))));
            assert!(!svg.contains("NaN") && !svg.contains(r#"width="-"#));
        }
    }
}
