//! Rolls on either side of a narrow rule of some dialect.

use dice::notation::Dialect::{Avrae, Foundry, Neutral, Roll20, RpgDiceRoller};
use dice::notation::Options;
use dice::{Fraction, Pool, Result, d};

use crate::{expr, odds, refusal};

#[test]
fn two_keeps_from_one_end_keep_the_wider_in_avrae() -> Result<()> {
    let four = Pool::new(d(4), 4);
    for text in ["4d4kl2kl3", "4d4kl3kl2"] {
        assert_eq!(odds(Avrae, text), four.clone().lowest(3).sum()?);
    }
    Ok(())
}

#[test]
fn a_fraction_added_to_dice_still_needs_rounding() {
    assert_eq!(odds(Avrae, "d4+1.5"), d(4) + 1);
    assert_eq!(odds(Foundry, "d4+0.5*d2*2"), d(4) + d(2));
    for text in ["d4+1.5", "1.5+d4", "d4/2+d4/3"] {
        assert!(refusal(Foundry, text).to_string().contains("fractional"));
    }
    let whole_call = refusal(Foundry, "max(d6,d4/2)");
    assert_eq!(whole_call.rewrites()[0], "floor(max(d6,d4/2))");
}

#[test]
fn floor_is_offered_for_trunc_only_if_the_roll_is_never_negative() {
    assert_eq!(
        refusal(Neutral, "trunc(d{0,2}/2)").rewrites(),
        ["floor(d{0,2}/2)"]
    );
    for text in ["trunc(d{3,-1,1}/2)", "trunc(dF/2)", "trunc(2d6cs>=5f1/2)"] {
        assert!(refusal(Neutral, text).rewrites().is_empty(), "{text}");
    }
}

#[test]
fn a_group_of_one_entry_is_ranked_only_where_its_dice_are_clear() -> Result<()> {
    assert_eq!(odds(Neutral, "{(d6)}kh1"), d(6));
    assert_eq!(odds(Neutral, "{d6+(1)}kh1"), d(6) + 1);
    assert!(
        refusal(Neutral, "{d6+(d6)}kh1")
            .to_string()
            .contains("ambiguous")
    );

    let median = Pool::new(d(6), 3).drop_highest(1).drop_lowest(1).sum()?;
    assert_eq!(odds(RpgDiceRoller, "{d6,d6,d6}kh2kl2"), median);
    assert!(
        refusal(RpgDiceRoller, "{3d6}kh2kl2")
            .to_string()
            .contains("size is not written")
    );
    assert!(
        refusal(Roll20, "{2d6kh1+d6}kh1")
            .to_string()
            .contains("has a keep")
    );
    Ok(())
}

#[test]
fn the_neutral_notation_joins_conditions_and_clamps_that_meet() -> Result<()> {
    for (dialect, text, neutral) in [
        (Avrae, "2d6ro5ro6", "2d6ro>=5"),
        (Avrae, "2d6ro1ro2", "2d6ro<=2"),
        (Foundry, "d4max2min2", "d4min2max2"),
    ] {
        assert_eq!(expr(dialect, text).to_neutral()?.to_string(), neutral);
    }
    Ok(())
}

#[test]
fn a_dash_before_a_number_never_starts_a_comment() {
    for text in ["d6 – 2", "d6 – d4", "d6 –(2)"] {
        assert!(refusal(Avrae, text).to_string().contains("ASCII"), "{text}");
    }
    assert_eq!(odds(Avrae, "d6 – fire"), d(6));
}

#[test]
fn the_cutoff_chance_bounds_the_truth_when_the_sides_explode_too() -> Result<()> {
    let evaluation = expr(Foundry, "3d(1d2x+1)x").evaluate(&Options::new().depth(0))?;
    // Nothing is stopped only if the d2 shows 1, and then three d2 do.
    assert!(*evaluation.cutoff_chance() >= Fraction::new(15, 16)?);

    let evaluation = expr(Foundry, "(1d2)d(1d2x+1)x").evaluate(&Options::new().depth(0))?;
    // Likewise with one or two d2: 1/2 · (1/2 + 1/4) / 2 is left.
    assert!(*evaluation.cutoff_chance() >= Fraction::new(13, 16)?);
    Ok(())
}

#[test]
fn a_refusal_says_what_is_wrong() {
    for (dialect, text, cause) in [
        (Neutral, "foo(d6)", "this function is not supported"),
        (Neutral, "2d3er", "expected an operator"),
        (Foundry, "2d6cs 2", "straight after it"),
        (Roll20, "2d6> 2", "expected"),
    ] {
        let error = refusal(dialect, text);
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert!(error.rewrites().is_empty(), "{text}: {error}");
    }
    assert_eq!(
        refusal(Neutral, "2d6!r1").rewrites(),
        ["2d6ro1!", "2d6rr1!"]
    );
}

#[test]
fn an_explanation_adds_up_what_is_not_counted() {
    let explained = |text| expr(Neutral, text).explain();
    assert!(explained("{d6, d8}kh1").contains("add them up"));
    assert!(explained("{2, 3}").contains("add them up"));
    assert!(!explained("{2, 3}cs>=3").contains("add them up"));
    assert!(!explained("0 + d6").contains("Add"));
    assert!(explained("1 + d6").contains("Add"));
}
