//! Dice notation at the edges: extreme numbers, oversized and deep expressions, and any text.

mod common;
#[path = "common/notation_laws.rs"]
mod laws;

use std::collections::HashSet;

use dice::notation::{Dialect, Options};
use dice::{Distribution, Expr, Limits, Result, d};
use proptest::prelude::*;
use proptest::{collection, sample};

const MAX: i64 = i64::MAX;
const MIN: i64 = i64::MIN;

fn odds_with(text: &str, options: &Options) -> Result<Distribution> {
    let evaluation = Expr::parse_with(text, options)?.evaluate(options)?;
    Ok(evaluation.into_distribution())
}

fn odds(text: &str) -> Result<Distribution> {
    odds_with(text, &Options::default())
}

#[track_caller]
fn assert_past(limit: &str, text: &str, options: &Options) {
    let error = odds_with(text, options).expect_err(text);
    let names_limit = error.to_string().contains(&format!("{limit} limit"));
    assert!(error.is_too_large() && names_limit, "{text}: {error}");
    assert!(error.span().is_some());
}

#[test]
fn extreme_numbers_that_fit_are_exact() {
    for (text, outcomes) in [
        (format!("{MAX}"), &[MAX][..]),
        (format!("{MIN}"), &[MIN]),
        (format!("{MAX} + {MIN}"), &[-1]),
        (format!("{MAX} - 2 + d2"), &[MAX - 1, MAX]),
        (format!("d{{{MIN},{MAX}}}"), &[MIN, MAX]),
        (format!("d{{{}..{MAX}}}", MAX - 1), &[MAX - 1, MAX]),
        (format!("3d{{{MIN},{MAX}}}kh1"), &[MIN, MAX]),
        (format!("3d{{{MIN},{MAX}}}!kl1"), &[MIN, MAX]),
        (format!("3d{{{MIN},{MAX}}}!kh1"), &[MIN, MAX]),
        (format!("2d{{{MIN},0}}!dl1"), &[MIN, 0]),
        (format!("3d{{0,{MAX}}}!0dh2"), &[0, MAX]),
        (format!("3d{{{MIN},0}}!dh1dl2"), &[MIN, 0]),
        (format!("{MAX}d1"), &[MAX]),
        (format!("{MAX}d1dl1"), &[MAX - 1]),
        (format!("{MAX}d6kh0"), &[0]),
        (format!("d2kh{MAX}"), &[1, 2]),
        (format!("2d6!dh{MAX}dl{MAX}"), &[0]),
        (format!("{{1, 2}}dh{MAX}dl{MAX}"), &[0]),
        (format!("d6min{MAX}"), &[MAX]),
        (format!("d6max{MIN}"), &[MIN]),
        (format!("d6cs>={MIN}f<={MAX}"), &[0]),
        (format!("round({MAX}/2)"), &[1 << 62]),
        (format!("floor({MIN}/{MAX})"), &[-2]),
    ] {
        assert!(odds(&text).expect(&text).outcomes().eq(outcomes), "{text}");
    }
}

#[test]
fn extreme_numbers_that_do_not_fit_overflow() {
    for text in [
        format!("{MAX} + 1"),
        format!("{MAX} * d2"),
        format!("-{MIN}"),
        format!("abs({MIN})"),
        format!("{MIN} // -1"),
        format!("floor({MIN} / -1)"),
        format!("floor(1 / {MAX} / {MAX})"),
        format!("floor(0.{MAX}1)"),
        format!("2d{{1,{MAX}}}"),
        format!("d{{1,{MAX}}}!"),
        format!("2d{{1,{MAX}}}!kh2"),
        format!("d{{{MIN},0}}!p"),
        format!("{MAX}0d6"),
        format!("d6kh{MAX}0"),
        format!("d6cs>={MIN}0"),
    ] {
        assert!(odds(&text).expect_err(&text).is_overflow(), "{text}");
    }
}

#[test]
fn oversized_rolls_are_refused_before_the_work_starts() {
    for text in [
        "999999999d6",
        "4294967295d6kh1",
        "9223372036854775807d6kh1",
        "9223372036854775807d6!kh3",
        "999999999d6!cs7",
        "d1000000000000",
        "d{-9223372036854775808..9223372036854775807}",
        "(99*99*99*99*99)d20",
        "(d10000)d6",
        "d100000 * d100000",
        "floor(d100000 / d100000)",
    ] {
        assert_past("", text, &Options::new());
    }
}

#[test]
fn the_depth_may_be_anything() {
    let [none, most] = [0, u32::MAX].map(|depth| Options::new().depth(depth));
    assert_eq!(
        odds_with("2d6!pkh1", &none).unwrap(),
        d(6).max(&d(6)).unwrap()
    );
    assert_eq!(odds_with("d6!7", &most).unwrap(), d(6));
    for text in ["d6!", "d2!cs1", "2d6!kh1", "d{0,1}!0"] {
        assert_past("", text, &most);
    }
}

#[test]
fn each_limit_holds_and_is_named() {
    let with = |limits| Options::new().limits(limits);
    let limits = Limits::new();
    assert!(odds_with("((d6))", &with(limits.length(6).nesting(2))).is_ok());
    assert_past("length", "((d6))", &with(limits.length(5)));
    assert_past("length", "2×3", &with(limits.length(2)));
    assert_past("length", "1", &with(limits.length(0)));
    assert_past("nesting", "{abs(d6)}", &with(limits.nesting(1)));
    assert_past("nesting", "(1)", &with(limits.nesting(0)));
    assert_past("steps", "1", &with(limits.steps(0)));
    assert_past("memory", "1", &with(limits.memory(0)));
    assert_past("length", &"(".repeat(100_000), &with(limits));
    assert_past(
        "nesting",
        &"(".repeat(100_000),
        &with(limits.length(usize::MAX)),
    );
}

#[test]
fn the_budget_belongs_to_the_whole_expression() {
    let few_steps = Options::new().limits(Limits::new().steps(2_000_000));
    assert!(odds_with("d40 * d40 > 9", &few_steps).is_ok());
    assert_past("steps", &["(d40 * d40 > 9)"; 100].join("+"), &few_steps);

    let little_memory = Options::new().limits(Limits::new().memory(1 << 20));
    assert!(odds_with("d20000", &little_memory).is_ok());
    assert_past("memory", &["d20000"; 10].join("+"), &little_memory);
    // What a finished term held is free again.
    assert!(odds_with(&["(d20000 > 9)"; 10].join("+"), &little_memory).is_ok());
}

#[test]
fn text_at_the_length_limit_prints_within_it() {
    let expr: Expr = ["d%k"; 2500].join("+").parse().unwrap();
    assert_eq!(expr.to_string().parse::<Expr>().unwrap(), expr);
}

#[test]
fn deep_and_long_expressions_need_no_stack() {
    const LEVELS: usize = 5_000;
    let work = || {
        let limits = Limits::new().length(usize::MAX).nesting(u32::MAX);
        let options = Options::new().limits(limits.steps(u64::MAX).memory(u64::MAX));
        for (before, after, value) in [
            ("(", ")", 1),
            ("--", "", 1),
            ("1+", "", LEVELS as i64 + 1),
            ("1+(", ")", LEVELS as i64 + 1),
            ("", "*1", 1),
            ("max(0,", ")", 1),
            ("{", ",0}kh1", 1),
            ("(", ")d1", 1),
            ("floor(", "/1)", 1),
        ] {
            let text = format!("{}1{}", before.repeat(LEVELS), after.repeat(LEVELS));
            let expr = Expr::parse_with(&text, &options).unwrap();
            let again = Expr::parse_with(&expr.to_string(), &options).unwrap();
            assert_eq!(HashSet::from([expr.clone(), again]).len(), 1);
            assert!(format!("{expr:?}").len() > LEVELS);
            let odds = expr.evaluate(&options).unwrap().into_distribution();
            assert_eq!(odds, Distribution::constant(value), "{before}1{after}");
        }
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_dialect_takes_extreme_numbers_and_many_modifiers() {
    let read = |dialect, text: &str| Expr::parse_with(text, &Options::new().dialect(dialect));
    for (dialect, text, outcomes) in [
        (Dialect::Avrae, format!("2d2k<{MAX}p>{MAX}"), &[2, 3, 4][..]),
        (Dialect::Avrae, format!("{MIN} % -1"), &[0]),
        (
            Dialect::Avrae,
            format!("1d2{}", "mi1ro3".repeat(50)),
            &[1, 2],
        ),
        (Dialect::Foundry, format!("1d1ms<{MAX}"), &[MAX - 1]),
        (Dialect::Foundry, format!("2d1{}", "kh1r2".repeat(50)), &[1]),
        (Dialect::RpgDiceRoller, format!("1d2<>{MIN}"), &[1]),
    ] {
        let odds = read(dialect, &text).and_then(|expr| expr.distribution());
        assert!(odds.expect(&text).outcomes().eq(outcomes), "{text}");
    }
    for text in [
        format!("1d6{}", "x6".repeat(101)),
        format!("1d6{}", "x>1".repeat(100)),
    ] {
        let odds = Limits::new()
            .steps(5_000_000)
            .run(|| read(Dialect::Foundry, &text)?.distribution());
        assert!(odds.unwrap_err().is_too_large(), "{text}");
    }
}

#[test]
fn a_variable_may_be_any_number() -> Result<()> {
    let bound = |text: &str, value| text.parse::<Expr>()?.bind("@X", value);
    for value in [MIN, MAX] {
        let expr = bound("0 * d2 + @x", value)?;
        assert_eq!(expr.distribution()?, Distribution::constant(value));
        assert_eq!(expr.to_neutral()?.to_string().parse::<Expr>()?, expr);
        assert!(expr.variables().is_empty() && expr.explain().contains(&value.to_string()));
        for text in ["(@x)d6", "d(@x)", "@x * 2"] {
            assert!(
                bound(text, value).and_then(|it| it.distribution()).is_err(),
                "{text}"
            );
        }
    }
    assert!(bound("d6", 0).unwrap_err().is_invalid_input());
    let names: Vec<_> = (0..1000).map(|it| format!("@v{it}")).collect();
    assert_eq!(names.join("+").parse::<Expr>()?.variables().len(), 1000);
    Ok(())
}

#[test]
fn warnings_are_few_however_many_are_due() -> Result<()> {
    let text = ["d6!7"; 1000].join("+");
    let expr: Expr = text.parse()?;
    assert!((1..20).contains(&expr.warnings().len()));
    for warning in expr.warnings() {
        assert!(text[warning.span()].contains('!'));
        assert!(
            warning
                .rewrites()
                .iter()
                .all(|it| it.parse::<Expr>().is_ok())
        );
        assert!(
            warning
                .annotate("")
                .to_string()
                .contains(&warning.to_string())
        );
    }
    Ok(())
}

#[cfg(feature = "rand")]
#[test]
fn extreme_rolls_are_rolled_or_refused() -> Result<()> {
    use rand::SeedableRng;

    let roll = |text: &str, depth| {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        text.parse::<Expr>()?
            .roll_with(&Options::new().depth(depth), &mut rng)
    };
    let ends = roll(&format!("40d{{{MIN},{MAX}}}kh1[far]"), 0)?;
    let kept: Vec<_> = ends.dice().filter(|die| !die.is_dropped()).collect();
    assert_eq!((ends.total(), kept.len(), ends.dice().len()), (MAX, 1, 40));
    assert_eq!(
        (kept[0].face(), kept[0].value(), kept[0].label()),
        (MAX, MAX, Some("far"))
    );
    assert_eq!(kept[0].span().start, 0);

    let counted = roll(&format!("40d{{{MIN},{MAX}}}ro={MIN}!cs={MAX}f={MIN}"), 1)?;
    for die in counted.dice() {
        assert_eq!(die.is_success(), die.face() == MAX);
        assert_eq!(die.is_failure(), die.face() == MIN && !die.is_rerolled());
        assert!(die.is_success() || !die.is_exploded());
    }
    assert_eq!(roll("0d6", u32::MAX)?.dice().len(), 0);
    assert!(roll(&format!("d{MAX}"), 0)?.total() > 0);
    assert!(roll("d2!", u32::MAX)?.total() % 2 == 1);
    for depth in [0, u32::MAX] {
        assert!(roll("d1!", depth).unwrap_err().is_no_solution());
        assert!(roll(&format!("{MAX}d6"), depth).unwrap_err().is_too_large());
        assert!(
            roll(&format!("9d{{{MAX}}}"), depth)
                .unwrap_err()
                .is_overflow()
        );
    }
    Ok(())
}

#[test]
fn a_sweep_takes_any_numbers() {
    let huge = dice::Fraction::from(dice::BigInt::from(10).pow(400));
    let points = [(MIN, -&huge), (0, 0.into()), (MAX, huge)];
    let empty = dice::report::Sweep::new("<\u{1b}");
    for sweep in [
        empty
            .clone()
            .with_chances("a", points.clone())
            .with_means("b", points),
        empty,
    ] {
        let svg = sweep.svg().to_string();
        assert!(
            roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"),
            "{svg}"
        );
        for shown in [false, true] {
            let table = sweep.clone().fractions(shown).table();
            assert!(!table.to_string().contains('\u{1b}'));
        }
        assert!(sweep.csv().to_string().starts_with("name,"));
    }
}

#[test]
fn an_error_before_any_work_has_a_span() {
    let expr: Expr = "d6".parse().unwrap();
    let error = Limits::new()
        .steps(0)
        .run(|| expr.distribution())
        .unwrap_err();
    assert_eq!(error.span(), Some(0..2));
}

const PIECES: &str = "d|d6|2d4|dF|d%|d{|}|{|(|)|,|..|0|1|2|3|1.5|+|-|*|/|//|!|!!|p|r|ro|rr|k|kh|kl|\
    dh|dl|min|max|cs|f|x|e|=|<|>|>=|<=|!=|floor(|abs(|max(|[a]|[|#|/r| |\n|×|−|≥|火|\u{1b}|\
    9223372036854775807|@a|[[|]]|%| adv|xo|df|ms|ph|<>|/*|*/|\\|-L";

proptest! {
    #![proptest_config(common::seeded(600))]

    #[test]
    fn any_text_is_answered_or_refused(text in "(?s).{0,20}", dialect in sample::select(Dialect::ALL)) {
        laws::check(&text, dialect, 2);
    }

    #[test]
    fn any_string_of_tokens_is_answered_or_refused(
        start in sample::select(&["", "d6", "3d6", "{d4,2d6}", "{2d6+d4}"][..]),
        pieces in collection::vec(sample::select(Vec::from_iter(PIECES.split('|'))), 0..6),
        dialect in sample::select(Dialect::ALL),
    ) {
        laws::check(&format!("{start}{}", pieces.concat()), dialect, 2);
    }

    #[test]
    fn any_expression_is_answered_or_refused(choices in collection::vec(any::<u8>(), 0..40)) {
        let (text, dialect, depth) = laws::expression(&choices);
        laws::check(&text, dialect, depth);
    }
}
