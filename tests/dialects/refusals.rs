//! What the neutral notation says of a roll from elsewhere: refusals, rewrites and warnings.

use dice::notation::Dialect::{self, Avrae, Foundry, Neutral, Roll20, RpgDiceRoller};
use dice::{Distribution, Error, Expr};

use crate::common::json;
use crate::{expr, odds, parse_in, refusal};

/// Checks that a refusal names each dialect that answers `text`, and that a rewrite has the odds
/// of each dialect that is named beside it.
pub fn check_refusal(text: &str, error: &Error) {
    let message = error.to_string();
    for &dialect in &Dialect::ALL[1..] {
        let Ok(theirs) = parse_in(dialect, text).and_then(|roll| roll.distribution()) else {
            continue;
        };
        assert!(message.contains(&dialect.to_string()), "{text}: {message}");
        for rewrite in error.rewrites() {
            let named = message.split_once(&format!("`{}` (as in ", rewrite.trim()));
            let names = named.map_or("", |(_, rest)| rest.split(')').next().unwrap());
            if names.contains(&dialect.to_string()) {
                assert_eq!(odds(Neutral, rewrite), theirs, "{text}: {message}");
            }
        }
    }
    for rewrite in error.rewrites() {
        expr(Neutral, rewrite);
    }
}

#[test]
fn a_refusal_names_the_dialects_that_accept_the_roll() {
    let (dialects, neutral) = (json("dialects.json"), json("notation.json"));
    let theirs = dialects
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["text"]);
    let ours = neutral["refused"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["expr"]);
    for text in theirs.chain(ours).map(|text| text.as_str().unwrap()) {
        if let Err(error) = text.parse::<Expr>().and_then(|roll| roll.distribution()) {
            check_refusal(text, &error);
        }
    }
}

#[test]
fn a_rewrite_is_some_reading_of_the_roll_or_is_not_offered() {
    let cases: &[(&str, &[&str])] = &[
        ("1d20cs>10", &["1d20", "1d20cs>=11"]),
        ("2d20kh1cs>19+5", &["2d20kh1+5", "2d20kh1cs>=20+5"]),
        ("5d10cs>=6df=1", &["5d10cs>=6f1"]),
        ("1d20cf<3", &["d20cs<=2", "d20"]),
        ("{2d4+d8}k2", &["{d4, d4, d8}k2", "(2d4+d8)"]),
        ("5d10cs>=6df>8", &[]),
        ("{3d20+5}>21", &["((3d20+5) >=22)", "3d20cs>=16"]),
        ("{3d20+5}kh1", &["(3d20+5)", "3d20kh1 + 5"]),
        ("1d6rr1ro2", &[]),
        ("4d6mi2ro1", &[]),
        ("1d6ro1e6", &[]),
        ("2d6kh1e6", &[]),
        ("4d6k3e6", &[]),
        ("4d6e>4", &["4d6!>=5"]),
        ("10d6k1k2k3", &[]),
        ("{3d6}!>=16", &[]),
        ("{2d6!!}>=10", &["2d6!!cs>=10", "((2d6!!) >=10)"]),
        ("4d6-L", &["4d6dl1"]),
        ("2d20 - H + 5", &["2d20dh1 + 5"]),
        ("4d6 drop lowest", &["4d6dl1"]),
        ("5d6 keep the best 3", &["5d6kh3"]),
        ("trunc(d6/2)", &["floor(d6/2)"]),
        ("trunc((d6-4)/2)", &[]),
        ("(d6,d8)kh1", &["{d6, d8}kh1"]),
        ("!r 1d20[hit]+5 adv", &["2d20kh1[hit] + 5"]),
    ];
    for &(text, rewrites) in cases {
        let error = refusal(Neutral, text);
        assert_eq!(error.rewrites(), rewrites, "{text}: {error}");
        check_refusal(text, &error);
    }
    assert!(
        !refusal(Neutral, "{3d6}!>=16")
            .to_string()
            .contains("inside")
    );
    for (text, dialect) in [
        ("3d10!o", Foundry),
        ("2d6xo", Foundry),
        ("trunc((d6-4)/2)", Avrae),
    ] {
        assert!(
            refusal(Neutral, text)
                .to_string()
                .contains(&dialect.to_string()),
            "{text}"
        );
    }
}

#[test]
fn a_number_before_a_roll_is_not_read_as_that_number() {
    for text in [
        "6#4d6d1",
        "3#d20",
        "/r 2 # 1d20+5 # attacks",
        "2#2d6r1",
        "3#1d20cs>19",
    ] {
        let error = refusal(Neutral, text);
        assert!(
            error.to_string().contains("several times"),
            "{text}: {error}"
        );
    }
    for (text, warnings) in [
        ("6 # fire", 0),
        ("6#4", 0),
        ("(6)#d20", 0),
        ("6#d20 to hit", 1),
    ] {
        assert_eq!(odds(Neutral, text), Distribution::constant(6));
        assert_eq!(expr(Neutral, text).warnings().len(), warnings, "{text}");
    }
    assert_eq!(expr(Foundry, "6#4d6d1").warnings().len(), 1);
}

#[test]
fn a_doubtful_spelling_keeps_its_answer_and_gets_a_warning() {
    let cases: &[(Dialect, &str, &str, &str, &[&str])] = &[
        (
            Neutral,
            "3d6!!>=8",
            "3d6",
            "!!>=8",
            &["3d6!!cs>=8", "(3d6!!)>=8"],
        ),
        (
            Neutral,
            "3d6!>=16",
            "3d6",
            "!>=16",
            &["3d6!cs>=16", "(3d6!)>=16"],
        ),
        (Neutral, "3d6cs>=10", "0", "cs>=10", &["(3d6)>=10"]),
        (Neutral, "2d6ro7", "2d6", "ro7", &[]),
        (
            Neutral,
            "1d20cs8+5",
            "(d20==8)+5",
            "cs8",
            &["1d20+5", "(1d20 == 8)+5"],
        ),
        (
            Neutral,
            "2d20kh1cs>=19",
            "2d20kh1>=19",
            "cs>=19",
            &["2d20kh1", "(2d20kh1 >= 19)"],
        ),
        (Neutral, "+d20", "d20", "+d20", &["2d20kh1"]),
        (
            Neutral,
            "/r -1d20 + 3",
            "3-d20",
            "-1d20",
            &["/r 2d20kl1 + 3"],
        ),
        (Neutral, "d66", "d{1..66}+0", "d66", &["(10*d6 + d6)"]),
        (Avrae, "1d20 + 5 fire + 3", "d20+5", "fire + 3", &[]),
        (Avrae, "4d6 kh3", "4d6", "kh3", &[]),
        (Avrae, "2d6 adv", "2d6", "adv", &[]),
        (Roll20, "3d6>10", "0", ">10", &[]),
        (RpgDiceRoller, "1d4 // 2", "d4", "// 2", &[]),
    ];
    for &(dialect, text, twin, in_doubt, rewrites) in cases {
        let roll = expr(dialect, text);
        assert_eq!(odds(dialect, text), odds(Neutral, twin), "{text}");
        let [warning] = roll.warnings() else {
            panic!("{text}: {:?}", roll.warnings());
        };
        assert_eq!(&text[warning.span()], in_doubt);
        assert_eq!(warning.rewrites(), rewrites);
        assert!(
            rewrites
                .iter()
                .all(|rewrite| warning.to_string().contains(rewrite))
        );
    }
}

#[test]
fn an_ordinary_roll_gets_no_warning() {
    for case in json("notation.json")["accepted"].as_array().unwrap() {
        let text = case["expr"].as_str().unwrap();
        assert_eq!(expr(Neutral, text).warnings(), [], "{text}");
    }
    for (dialect, text) in [
        (Neutral, "3d6!!cs>=8 + 1"),
        (Neutral, "d20 + +d4 - d20 # +2 next turn"),
        (Avrae, "1d10[piercing] Ice Knife at level 2"),
        (Roll20, "1d20cs>19 Roll for Initiative"),
    ] {
        assert_eq!(expr(dialect, text).warnings(), [], "{text}");
    }
}
