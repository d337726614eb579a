//! Variables, in every dialect.

use dice::d;
use dice::notation::Dialect::{self, Avrae, Foundry, Neutral, Roll20};

use crate::{expr, odds, refusal};

#[test]
fn a_bound_roll_is_the_roll_with_the_number_written_in() {
    for &dialect in Dialect::ALL {
        let roll = expr(dialect, "(@level)d6 + @abilities.Str.mod * 2 - @LEVEL");
        assert_eq!(roll.variables(), ["level", "abilities.Str.mod"]);
        assert_eq!(expr(dialect, &roll.to_string()), roll);
        for modifier in [-2, 0, 5] {
            let half_bound = roll.bind("@abilities.str.mod", modifier).unwrap();
            assert_eq!(half_bound.variables(), ["level"]);
            let bound = half_bound.bind("level", 3).unwrap();
            assert_eq!(expr(dialect, &bound.to_string()), bound);
            assert_eq!(
                bound.distribution().unwrap(),
                d(6).sum_of(3).unwrap() + (modifier * 2 - 3)
            );
        }
    }
}

#[test]
fn a_variable_works_wherever_its_dialect_computes() {
    for (dialect, text, twin) in [
        (Neutral, "(@x)d6d1 + 0", "3d6dl1"),
        (Neutral, "(3d6) >= @x * 4", "(3d6) >= 12"),
        (Foundry, "2d(@x)", "2d3"),
        (Roll20, "{3d20 + @x}>21", "3d20cs>=18"),
        (Avrae, "1d20 + @x adv", "2d20kh1 + 3"),
    ] {
        let bound = expr(dialect, text).bind("x", 3).unwrap();
        assert_eq!(bound.distribution().unwrap(), odds(Neutral, twin), "{text}");
    }
    assert!(expr(Neutral, "(@x)d6d1").bind("x", 1).is_ok());
}

#[test]
fn errors_name_the_variable_and_point_into_the_text() {
    let text = "999999999d6 + @dex";
    let error = refusal(Neutral, text);
    assert!(
        error.is_invalid_input() && error.to_string().contains("@dex"),
        "{error}"
    );
    assert_eq!(&text[error.span().unwrap()], "@dex");

    let text = "@long_name + (@n)d6";
    let roll = expr(Neutral, text);
    assert!(roll.bind("m", 1).unwrap_err().to_string().contains("@m"));
    let bound = roll.bind("long_name", 1).unwrap().bind("n", -1).unwrap();
    assert_eq!(
        &text[bound.distribution().unwrap_err().span().unwrap()],
        "(@n)d6"
    );
    assert!(bound.bind("n", 1).is_err());

    for (text, cause) in [
        ("d20 + @", "name"),
        ("5d10cs>=@tn", "variable"),
        ("d@x", "variable"),
    ] {
        assert!(refusal(Neutral, text).to_string().contains(cause), "{text}");
    }
}

#[test]
fn any_number_can_be_bound() {
    for value in [i64::MIN, -1, i64::MAX] {
        let bound = expr(Neutral, "@x").bind("x", value).unwrap();
        assert_eq!(bound.distribution().unwrap().highest(), &value);
        assert_eq!(expr(Neutral, &bound.to_string()), bound);
        assert_eq!(expr(Avrae, "(@x)d1").bind("x", value).is_ok(), value > 0);
    }
}
