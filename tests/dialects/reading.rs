//! What each dialect makes of a spelling.

use dice::Fraction;
use dice::notation::Dialect::{self, Avrae, Foundry, Neutral, Roll20, RpgDiceRoller};
use dice::notation::Options;

use crate::common::{fraction, json};
use crate::{expr, odds, parse_in, refusal};

#[test]
fn the_reference_rolls_have_their_odds() {
    for case in json("dialects.json").as_array().unwrap() {
        let dialect: Dialect = case["dialect"].as_str().unwrap().parse().unwrap();
        let text = case["text"].as_str().unwrap();
        if let Err(error) = parse_in(dialect, text) {
            assert_eq!(case["may_refuse"], true, "{text}: {error}");
            assert!(error.to_string().contains("not supported"), "{error}");
            continue;
        }
        let roll = expr(dialect, text);
        assert_eq!(expr(dialect, &roll.to_string()), roll, "{text}");
        let ours = roll
            .evaluate(&Options::new().depth(30))
            .unwrap()
            .into_distribution();
        // The listed chances leave out exactly the pruned one, so no chance can be too high.
        let mut listed = Fraction::from(0);
        for (outcome, chance) in case["odds"].as_object().unwrap() {
            let least = fraction(chance.as_str().unwrap());
            assert!(
                ours.probability(&outcome.parse().unwrap()) >= least,
                "{text} at {outcome}"
            );
            listed += least;
        }
        assert!(
            (1 - listed).to_f64() <= case["pruned"].as_f64().unwrap() * 1.000_001,
            "{text}"
        );
    }
}

/// A roll in a dialect, and a neutral one with the odds that the dialect's rules give it.
const SAME_ODDS: &[(Dialect, &str, &str)] = &[
    (Avrae, "!roll 1d20+5 to hit adv", "2d20kh1+5"),
    (Avrae, "dis d20 + 5 adv", "2d20kl1+5"),
    (Avrae, "5 + 1d20 adv", "d20+5"),
    (Avrae, "1d20kh2 adv", "2d20kh1"),
    (Avrae, "1d20 + 5 fire + 3", "d20+5"),
    (Avrae, "4d6 kh3", "4d6"),
    (Avrae, "2 d6", "2"),
    (Avrae, "1d20 – the attack", "d20"),
    (Avrae, "(4d6)kh3", "4d6kh3"),
    (Avrae, "((4d6kh3[x]))kl1", "4d6dh2dl1"),
    (Avrae, "(4d6,)kh3", "4d6"),
    (Avrae, "(+4d6)kh3", "4d6"),
    (Avrae, "(2d6+1)pl1", "0"),
    (Avrae, "((1, d4))kh1 + (1, 2)", "d4+3"),
    (Avrae, "4d6k5k6", "4d{0,0,0,0,5,6}"),
    (Avrae, "4d6kh2kh3", "4d6kh3"),
    (Avrae, "2d6ro1ro2", "2d6ro<=2"),
    (Avrae, "1d10e9e10", "d10!>=9"),
    (Avrae, "1d6/2 + 1d6/2", "(2d6)//2"),
    (Avrae, "0 < 1d4 < 2 != 0", "1"),
    (Avrae, "1d4 % -3", "d{-2,-1,0,-2}"),
    (Avrae, "(1d4/2, 1)k>1", "d{0,0,1,2}"),
    (Foundry, "/GMR 4D6K3", "4d6kh3"),
    (Foundry, "[[/r 4d6kh0 # best]]", "4d6kh1"),
    (Foundry, "4d6kh3kl1", "4d6dh2dl1"),
    (Foundry, "3d6min4cs>3", "3d6cs>=4"),
    (Foundry, "2d6df1", "2d{-1,2..6}"),
    (Foundry, "2d6cs>=4df>5", "2d{0,0,0,1,1,-1}"),
    (Foundry, "3d6ms<=10", "10-3d6"),
    (Foundry, "4d6ms10kh3", "4d6kh3-10"),
    (Foundry, "{3d6}kh1 + {3d6}cs>10", "3d6 + ((3d6)>10)"),
    (Foundry, "{1d4/2, 1}kh1cs>1", "d2-1"),
    (Foundry, "(1d4-3) % 2", "d{0,-1,0,1}"),
    (Foundry, "2d(3+3) + (2*d6)/2 + 10/2", "3d6+5"),
    (Foundry, "4d6xkh", "4d6!kh1"),
    (Foundry, "max(1d4, 1d6, 2)", "max(d4,d6,2)"),
    (Roll20, "/gmroll 1d20 \\ + 5", "d20"),
    (Roll20, "[[1d20]] + [[ [[2]]d[[6]] ]] to hit", "d20+2d6"),
    (Roll20, "(5/2)d(2*3)", "3d6"),
    (Roll20, "4d6kh3r1", "4d6rr1kh3"),
    (Roll20, "3d6!>5>4f<2", "3d6!>=5cs>=4f<=2"),
    (Roll20, "3d6>3f>5", "3d6cs>=3f>=5"),
    (Roll20, "{3d6+5}k1", "3d6kh1+5"),
    (
        Roll20,
        "{2d6 - 1 + 1d8 + [[1d4]]}dl1",
        "{d6,d6,d8}dl1 - 1 + d4",
    ),
    (Roll20, "{1d4! + 1d4!}kh1", "2d4!kh1"),
    (Roll20, "{3d6*2-1}>8f<3", "3d6cs>=5f<=2"),
    (Roll20, "{10-4d6kh3}>7", "4d6kh3cs<=3"),
    (Roll20, "{3d6*2}=7", "0"),
    (RpgDiceRoller, "4dF.1 + dF.2", "4d{-1,0,0,0,0,1} + dF"),
    (RpgDiceRoller, "4dFr", "4d{0,1}"),
    (RpgDiceRoller, "1d6 /* a */ + 1d4 # b\n + 1", "d6+d4+1"),
    (RpgDiceRoller, "2d6r=1ro=2", "2d6ro2"),
    (RpgDiceRoller, "4d6kh1kh3", "4d6kh3"),
    (RpgDiceRoller, "4d6kh3kl3", "4d6dh1dl1"),
    (RpgDiceRoller, "3d6>3f<2>5", "3d6cs6"),
    (RpgDiceRoller, "3d6>3f>2", "3d{0,0,-1,1,1,1}"),
    (RpgDiceRoller, "2d6max2min5", "4"),
    (RpgDiceRoller, "2d6<>3", "2d{0,1,1,1,1,1}"),
    (RpgDiceRoller, "2d6!!p", "2d6!!p"),
    (RpgDiceRoller, "{3d6+1}k1>4", "3d6kh1 >= 4"),
];

#[test]
fn each_rule_gives_the_odds_of_its_neutral_twin() {
    for &(dialect, text, twin) in SAME_ODDS {
        let (roll, expected) = (expr(dialect, text), odds(Neutral, twin));
        assert_eq!(odds(dialect, text), expected, "{text}");
        assert_eq!(expr(dialect, &roll.to_string()), roll, "{text}");
        assert_eq!(roll.dialect(), dialect);
        if let Ok(neutral) = roll.to_neutral() {
            assert_eq!(
                odds(Neutral, &neutral.to_string()),
                expected,
                "{text} as {neutral}"
            );
        }
    }
}

#[test]
fn what_a_dialect_has_and_we_lack_is_refused_by_name() {
    for (dialect, text, name) in [
        (Avrae, "3d6ra6", "\"ra\""),
        (Avrae, "3d6rol1", "highest or lowest"),
        (Avrae, "3d6eh1", "highest or lowest"),
        (Avrae, "3d6kh1kl1", "both ends"),
        (Avrae, "3d6ph1pl1", "both ends"),
        (Avrae, "3d6kh2e6", "after a keep"),
        (Avrae, "4d6d1", "comment needs a space"),
        (Avrae, "1D6", "comment needs a space"),
        (Avrae, "1d6 × 2", "ASCII"),
        (Avrae, "(2)d6", "computed"),
        (Avrae, "1d6e", "condition"),
        (Avrae, "floor(1d6/2)", "floor"),
        (Foundry, "2d8x2=8", "cap"),
        (Foundry, "1d20r1=1", "cap"),
        (Foundry, "3d6even", "even"),
        (Foundry, "3d6sf<3", "sf"),
        (Foundry, "3d6cs", "condition"),
        (Foundry, "2d6dl2", "dropping every die"),
        (Foundry, "4d6kh2dl2", "dropping every die"),
        (Foundry, "(1d4)d6dl1", "dropping every die"),
        (Foundry, "4d6xkh3", "loses its number"),
        (Foundry, "3d6cs>4cf<2", "overwrites"),
        (Foundry, "d%", "sides"),
        (Foundry, "1d6 + @{str}", "attribute"),
        (Foundry, "sqrt(1d6)", "sqrt"),
        (Foundry, "1d(1d4-1)", "at least one side"),
        (Roll20, "5d6mt", "matching"),
        (Roll20, "1t[loot]", "table"),
        (Roll20, "1d20 + ?{Bonus|0}", "query"),
        (Roll20, "1d6!r1", "reroll together with an explosion"),
        (Roll20, "4d6kh3dl1", "second keep"),
        (Roll20, "(1d4)d6", "number of dice"),
        (Roll20, "1d6**2", "power"),
        (Roll20, "3d6>=4", "number in the condition"),
        (Roll20, "3d6 > 4", "operator"),
        (Roll20, "{2d6-1d8}kh1", "plain sum"),
        (Roll20, "{2d6+1d8}>4", "one term"),
        (RpgDiceRoller, "4d6uo", "unique"),
        (RpgDiceRoller, "2d4!max3", "clamp together"),
        (RpgDiceRoller, "3d6kh2dh1", "keep together"),
        (RpgDiceRoller, "2d6kh3", "more dice than there are"),
        (RpgDiceRoller, "(1+1)d6kh3", "more dice than there are"),
        (RpgDiceRoller, "1d6!6", "condition"),
        (RpgDiceRoller, "1d6cs!=5", "condition"),
        (RpgDiceRoller, "4d6kh", "number of dice"),
        (RpgDiceRoller, "1d6 + 2 # x", "operator"),
        (RpgDiceRoller, "(3/2)d6", "3/2 dice"),
        (RpgDiceRoller, "1d6 % -2", "positive"),
        (RpgDiceRoller, "1d6^2", "power"),
    ] {
        let error = refusal(dialect, text);
        assert!(error.to_string().contains(name), "{text}: {error}");
        assert!(text.get(error.span().unwrap()).is_some(), "{text}");
    }
}

#[test]
fn a_total_that_can_be_fractional_offers_each_rounding() {
    for dialect in [Foundry, Roll20, RpgDiceRoller] {
        let expected = ["floor", "ceil", "round"].map(|name| format!("{name}(1d6/2 + 1)"));
        assert_eq!(refusal(dialect, "1d6/2 + 1").rewrites(), expected);
    }
}

#[test]
fn a_roll_is_written_in_the_neutral_notation_where_that_can_say_it() {
    for (dialect, text, neutral) in [
        (Avrae, "!r 1d20+5 adv", "2d20kh1 + 5"),
        (Avrae, "3d6[fire]>10", "(3d6) > 10"),
        (Avrae, "(1d6-1)/2", "floor((d6 - 1) / 2)"),
        (Avrae, "(1d4, 3)kh1", "{d4, 3}kh1"),
        (Foundry, "2d10x10cs>7", "2d10!cs>=8"),
        (Foundry, "round((1d6-4)/2)", "floor((d6 - 4) / 2 + 0.5)"),
        (Foundry, "(@n)d6 - (1 - @m)", "(@n)d6 - (1 - @m)"),
        (Roll20, "{2d6+1d8}kh1", "{d6, d6, d8}kh1"),
        (Roll20, "1d8r1r3", "d8rr1rr3"),
        (Roll20, "1dF!=-1 + 1d6!=-2", "dF!<=-1 + d6!<=-2"),
    ] {
        assert_eq!(
            expr(dialect, text).to_neutral().unwrap().to_string(),
            neutral
        );
    }
    for (dialect, text, at_fault) in [
        (Avrae, "1 + 4d6k3", "4d6k3"),
        (Avrae, "1d6ro1e6", "1d6ro1e6"),
        (Avrae, "(1d6-4)/2", "(1d6-4)/2"),
        (Foundry, "2d6xo * 2", "2d6xo"),
        (Foundry, "1d(1d4)", "1d(1d4)"),
        (Roll20, "{3d20+@bonus}>21", "@bonus"),
    ] {
        let error = expr(dialect, text).to_neutral().unwrap_err();
        assert_eq!(&text[error.span().unwrap()], at_fault, "{error}");
    }
}

#[test]
fn dialects_parse_from_their_names() {
    for &dialect in Dialect::ALL {
        assert_eq!(
            dialect
                .to_string()
                .to_uppercase()
                .parse::<Dialect>()
                .unwrap(),
            dialect
        );
    }
    let error = "discord".parse::<Dialect>().unwrap_err();
    assert!(error.to_string().contains("Foundry, Roll20"), "{error}");
}

#[test]
fn the_explanation_tells_readings_apart() {
    for (dialect, text, words) in [
        (Avrae, "4d6k3", "keep only those that show 3"),
        (Roll20, "4d6k3", "keep the highest 3"),
        (Roll20, "3d6>4", "count those that show at least 4"),
        (RpgDiceRoller, "3d6>4", "count those that show more than 4"),
        (Avrae, "3d6>4", "Give 1 if step 1 is more than 4"),
        (
            Avrae,
            "1d6 fire + 3",
            "The comment \"fire + 3\" has no effect",
        ),
        (Neutral, "-3", "1. Take -3."),
    ] {
        let explained = expr(dialect, text).explain();
        assert!(explained.contains(words), "{explained}");
    }
}
