//! Rolling with a random number generator.

use std::convert::Infallible;

use dice::notation::Dialect::{self, Avrae, Foundry, Neutral, Roll20};
use dice::notation::{Options, Roll};
use dice::{Expr, Fraction, Limits};
use proptest::prelude::{TestCaseError, prop_assert, proptest};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{SeedableRng, TryRng};

use crate::enumeration::{Choices, SIDES, term};
use crate::{expr, parse_in};

/// A generator whose words come from a closure.
struct Words<F>(F);

impl<F: FnMut() -> u64> TryRng for Words<F> {
    type Error = Infallible;

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok((self.0)())
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("the roller draws whole words")
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        unreachable!("the roller draws whole words")
    }
}

/// A word in the middle of those that give this face, counted from 0.
fn word(face: u64, sides: u64) -> u64 {
    u64::MAX / sides * face + u64::MAX / sides / 2 + 12_345
}

/// The roll in which d6 come up with these faces.
fn rolled(dialect: Dialect, text: &str, faces: &[u64]) -> Roll {
    let mut faces = faces.iter();
    let roll = expr(dialect, text).roll(&mut Words(|| word(faces.next().unwrap() - 1, 6)));
    assert_eq!(faces.next(), None, "{text}");
    roll.unwrap()
}

/// Runs the roller on every sequence of up to `most` faces, for dice of 1, 2 or 4 sides. If those
/// are all the sequences, the odds must be equal; if not, none may be too high.
fn check_follows_odds(roll: &Expr, depth: u32, most: usize) -> Result<(), TestCaseError> {
    let options = Options::new().depth(depth);
    let odds = roll.evaluate(&options);
    let totals = Choices::odds(|choices| {
        let (mut draws, mut rest) = (0, Xoshiro256PlusPlus::seed_from_u64(0));
        let rolled = roll.roll_with(
            &options,
            &mut Words(|| {
                draws += 1;
                match draws <= most {
                    true => word(choices.pick(SIDES as usize) as u64, SIDES as u64),
                    false => rest.try_next_u64().unwrap(),
                }
            }),
        );
        match rolled {
            Ok(rolled) => Ok((draws <= most).then(|| rolled.total())),
            Err(error) => Err(error.is_no_solution()),
        }
    });
    for (total, chance) in &totals {
        match (total, &odds) {
            (Ok(Some(total)), Ok(odds)) => {
                let expected: Fraction = odds.distribution().probability(total);
                prop_assert!(*chance <= expected, "{} at {}", roll, total);
            }
            (Err(is_endless), odds) => prop_assert!(*is_endless && odds.is_err(), "{}", roll),
            _ => {}
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::common::seeded(80))]

    #[test]
    fn the_roller_follows_the_odds_of_each_dialect(term in term(), depth in 0..3u32) {
        if let Ok(roll) = parse_in(term.dialect, &term.text()) {
            check_follows_odds(&roll, depth, 5)?;
        }
    }
}

#[test]
fn the_roller_follows_the_odds_of_groups_and_arithmetic() {
    for (dialect, text) in [
        (Neutral, "d4ro1rr2!p"),
        (Neutral, "2d4ro<=2!!kh1"),
        (Neutral, "5d4dh1dl2cs>=3f1"),
        (Neutral, "(d2!)d{-1,1..2,1}min0"),
        (Neutral, "floor({d4/2, 1.5, d2}min1kh2) * -d2 // 2"),
        (Neutral, "max(d4, abs(d4 - d4), 2) >= round(d4/2) + 1"),
        (Avrae, "(1d4 - 3)/2 + (1d4, 1d4/2, 2)kh1k1 % 3"),
        (Foundry, "(1d2)d(2*1d2)ms<3xo + round((1d4-3)/2) % 2"),
        (Roll20, "{2d4! + [[1d2]] + 1d2}kh2 + {[[1d2]]d4*2}>5"),
    ] {
        check_follows_odds(&expr(dialect, text), 1, 6).unwrap();
    }
}

#[test]
fn a_word_that_would_favour_a_face_is_drawn_again() {
    // 2^64 is 4 more than a multiple of 6, and 0 is one of the four words that are left over.
    let mut words = [0, word(4, 6)].into_iter();
    let roll = expr(Neutral, "d6").roll(&mut Words(|| words.next().unwrap()));
    assert_eq!(roll.unwrap().total(), 5);
}

#[test]
fn seeded_rolls_never_change() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2024);
    let wide = format!("d{{{}..{},0}}", i64::MIN, i64::MAX);
    let texts = [
        "4d6kh3",
        "3d10ro<=3!>=8",
        "(d4)d{1,1,5..9}",
        "2d1000000007",
        &wide,
    ];
    let faces = texts.map(|text| {
        let roll = expr(Neutral, text).roll(&mut rng).unwrap();
        format!("{:?}", Vec::from_iter(roll.dice().map(|die| die.face())))
    });
    assert_eq!(
        faces,
        [
            "[4, 2, 2, 3]",
            "[8, 9, 10, 7, 1, 4, 6]",
            "[4, 6, 6, 5, 9]",
            "[361520994, 265370272]",
            "[7632185046707851240]"
        ]
    );
}

#[test]
fn a_roll_shows_what_happened_to_each_die() {
    let cases: &[(Dialect, &str, &[u64], &str)] = &[
        (
            Neutral,
            "4d6k3[str]+2[ring]",
            &[3, 1, 6, 1],
            "4d6kh3 (3, ~~1~~, 6, 1) [str] + 2 [ring] = 12",
        ),
        (
            Neutral,
            "2d6ro1!",
            &[1, 6, 2, 4],
            "2d6ro1! (~~1~~, 6!, 4, 2) = 12",
        ),
        (
            Neutral,
            "2d6!!pkh1",
            &[6, 5, 6, 2],
            "2d6!!pkh1 (6!+6!+2→12, ~~5~~) = 12",
        ),
        (
            Neutral,
            "3d6min2cs>=5f2",
            &[5, 1, 3],
            "3d6min2cs>=5f2 (5✓, 1→2✗, 3) = 0",
        ),
        (
            Neutral,
            "{2d6, d6}kl1",
            &[1, 4, 3],
            "{2d6 (~~1~~, ~~4~~), d6 (3)}kl1 = 3",
        ),
        (
            Avrae,
            "1d6e6ro6 ouch",
            &[6, 2, 5],
            "1d6e6ro6 (~~6!~~, 2, 5) = 7",
        ),
        (
            Roll20,
            "{1d6 + 2d6}k1",
            &[2, 5, 3],
            "{1d6 (~~2~~) + 2d6 (5, ~~3~~)}k1 = 5",
        ),
        (
            Neutral,
            "d6[*@all*\u{1b}]",
            &[2],
            "d6 (2) [\\*@\u{200b}all\\*\u{fffd}] = 2",
        ),
    ];
    for &(dialect, text, faces, shown) in cases {
        assert_eq!(rolled(dialect, text, faces).to_string(), shown);
    }
    let text = "(2d6ro1!kh2cs6f<=3[hit] + d6)[all]";
    let roll = rolled(Neutral, text, &[1, 6, 2, 3, 4]);
    let dice = roll.dice().map(|die| {
        let flags = [
            die.is_rerolled(),
            die.is_exploded(),
            die.is_dropped(),
            die.is_success(),
            die.is_failure(),
        ];
        (
            die.face(),
            die.value(),
            die.label().unwrap(),
            flags.map(u8::from),
        )
    });
    let expected = [
        (1, 0, "hit", [1, 0, 0, 0, 0]),
        (6, 1, "hit", [0, 1, 0, 1, 0]),
        (2, 0, "hit", [0, 0, 1, 0, 0]),
        (3, -1, "hit", [0, 0, 0, 0, 1]),
        (4, 4, "all", [0, 0, 0, 0, 0]),
    ];
    assert_eq!(Vec::from_iter(dice), expected);
    assert_eq!(&text[roll.dice().last().unwrap().span()], "d6");
}

#[test]
fn a_large_roll_needs_no_odds_and_fits_a_chat_message() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let roll = expr(Neutral, "1000d1000kh3").roll(&mut rng).unwrap();
    let mut faces: Vec<_> = roll.dice().map(|die| die.face()).collect();
    faces.sort_unstable();
    assert_eq!(roll.total(), faces[997..].iter().sum::<i64>());
    let shown = roll.to_string();
    assert!(
        shown.len() < 500 && shown.contains("and 960 more"),
        "{shown}"
    );
    assert_eq!(format!("{roll:#}").matches("~~").count(), 2 * 997);
}

#[test]
fn the_roller_keeps_to_its_limits_and_refuses_what_has_no_answer() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let options = Options::new()
        .depth(u32::MAX)
        .limits(Limits::new().steps(100_000));
    for (text, cause) in [
        ("9223372036854775807d6", "limit"),
        ("100000d6", "steps limit"),
        ("d1000000000000rr>=2", "steps limit"),
        ("d1000000000000!>=2", "steps limit"),
        ("d1!", "never stops"),
        ("d2rr1!", "never stops"),
        ("d2rr1rr2", "never stops"),
        ("d6 // 0", "divide"),
        ("(-1)d6", "-1 dice"),
        ("2d{9223372036854775807}", "overflows"),
        ("d20 + @str", "@str"),
    ] {
        let error = expr(Neutral, text)
            .roll_with(&options, &mut rng)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert!(error.span().is_some());
    }
    let tight = Limits::new().memory(1 << 10);
    assert!(
        tight
            .run(|| expr(Neutral, "100d6").roll(&mut rng))
            .unwrap_err()
            .is_too_large()
    );
}

#[test]
fn a_die_that_explodes_once_may_do_so_on_every_face() {
    assert_eq!(rolled(Foundry, "1d6xo>=1", &[2, 5]).total(), 7);
}

#[test]
fn rolls_are_equal_only_for_the_same_expression() {
    let roll = |text| expr(Neutral, text).roll(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    assert_eq!(roll("3d6").unwrap(), roll("3D6").unwrap());
    assert_ne!(roll("3d6").unwrap(), roll("3d6 + 1").unwrap());
}
