//! Random terms of each dialect against a plain roller that is run on every sequence of faces.

use std::collections::BTreeMap;

use dice::notation::Dialect::{self, Avrae, Foundry, Roll20, RpgDiceRoller};
use dice::notation::Options;
use dice::{Expr, Fraction};
use proptest::prelude::*;
use proptest::{collection, sample};

use crate::refusals::check_refusal;
use crate::{expr, parse_in};

pub const SIDES: i64 = 4;

/// Replays a run with every sequence of choices in turn.
#[derive(Default)]
pub struct Choices {
    /// Each choice so far, and how many there were to choose from.
    path: Vec<(usize, usize)>,
    used: usize,
}

impl Choices {
    pub fn pick(&mut self, options: usize) -> usize {
        if self.used == self.path.len() {
            self.path.push((0, options));
        }
        self.used += 1;
        self.path[self.used - 1].0
    }

    /// The chance of each result of `run`.
    pub fn odds<T: Ord>(mut run: impl FnMut(&mut Choices) -> T) -> BTreeMap<T, Fraction> {
        let (mut choices, mut runs) =
            (Choices::default(), BTreeMap::<_, BTreeMap<u64, u64>>::new());
        loop {
            choices.used = 0;
            let result = run(&mut choices);
            let one_in = choices.path.iter().map(|choice| choice.1 as u64).product();
            *runs.entry(result).or_default().entry(one_in).or_default() += 1;
            let Some(last) = choices
                .path
                .iter()
                .rposition(|choice| choice.0 + 1 < choice.1)
            else {
                let chance = |(one_in, times)| Fraction::new(times, one_in).unwrap();
                let sum = |(result, runs): (T, BTreeMap<_, _>)| {
                    (result, runs.into_iter().map(chance).sum())
                };
                return runs.into_iter().map(sum).collect();
            };
            choices.path.truncate(last + 1);
            choices.path[last].0 += 1;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verb {
    Min,
    Max,
    Explode,
    ExplodeOnce,
    Compound,
    Penetrate,
    RerollOnce,
    Reroll,
    KeepHighest,
    KeepLowest,
    KeepFaces,
    DropHighest,
    DropLowest,
    DropFaces,
    Count,
    Failure,
}
use Verb::*;

#[rustfmt::skip]
fn spellings(dialect: Dialect) -> &'static [(Verb, &'static str)] {
    match dialect {
        Avrae => &[
            (Min, "mi"), (Max, "ma"), (Explode, "e"), (RerollOnce, "ro"), (Reroll, "rr"),
            (KeepHighest, "kh"), (KeepLowest, "kl"), (KeepFaces, "k"),
            (DropHighest, "ph"), (DropLowest, "pl"), (DropFaces, "p"),
        ],
        Foundry => &[
            (Min, "min"), (Max, "max"), (Explode, "x"), (ExplodeOnce, "xo"), (RerollOnce, "r"),
            (Reroll, "rr"), (KeepHighest, "k"), (KeepLowest, "kl"), (DropHighest, "dh"),
            (DropLowest, "d"), (Count, "cs"), (Failure, "df"),
        ],
        Roll20 => &[
            (Explode, "!"), (Compound, "!!"), (Penetrate, "!p"), (RerollOnce, "ro"), (Reroll, "r"),
            (KeepHighest, "k"), (KeepLowest, "kl"), (DropHighest, "dh"), (DropLowest, "d"),
            (Count, ""), (Failure, "f"),
        ],
        _ => &[
            (Min, "min"), (Max, "max"), (Explode, "!"), (Compound, "!!"), (Penetrate, "!p"),
            (RerollOnce, "ro"), (Reroll, "r"), (KeepHighest, "kh"), (KeepLowest, "kl"),
            (DropHighest, "dh"), (DropLowest, "dl"), (Count, ""), (Failure, "f"),
        ],
    }
}

#[derive(Clone, Copy, Debug)]
struct Modifier {
    verb: Verb,
    keyword: &'static str,
    symbol: char,
    number: i64,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub dialect: Dialect,
    count: usize,
    modifiers: Vec<Modifier>,
}

#[derive(Clone, Copy)]
struct Die {
    face: i64,
    worth: i64,
}

fn die(face: i64) -> Die {
    Die { face, worth: face }
}

impl Term {
    pub fn text(&self) -> String {
        let modifier = |it: &Modifier| match (it.verb, it.symbol) {
            (Min | Max | KeepHighest | KeepLowest | DropHighest | DropLowest, _) => {
                format!("{}{}", it.keyword, it.number)
            }
            (_, '=') if self.dialect == Avrae => format!("{}{}", it.keyword, it.number),
            (_, symbol) => format!("{}{symbol}{}", it.keyword, it.number),
        };
        format!(
            "{}d{SIDES}{}",
            self.count,
            String::from_iter(self.modifiers.iter().map(modifier))
        )
    }

    /// The modifiers in the order in which they act. Those of one step select their union.
    fn steps(&self) -> Vec<Vec<Modifier>> {
        let mut all = self.modifiers.clone();
        let kind = |it: &Modifier| match (self.dialect, it.verb) {
            (_, Compound | Penetrate) => Explode,
            (RpgDiceRoller, RerollOnce) => Reroll,
            (Avrae, KeepHighest | KeepLowest) => KeepFaces,
            (Avrae, DropHighest | DropLowest) => DropFaces,
            (_, verb) => verb,
        };
        if self.dialect == RpgDiceRoller {
            let last_count = all.iter().rposition(|it| it.verb == Count);
            let mut index = 0..;
            all.retain(|it| index.next() >= last_count || it.verb != Failure);
            all.reverse();
        }
        if matches!(self.dialect, Roll20 | RpgDiceRoller) {
            all.sort_by_key(kind);
        }
        if self.dialect == RpgDiceRoller {
            all.dedup_by_key(|it| kind(it));
        }
        let joins = |a: &Modifier, b: &Modifier| match self.dialect {
            Avrae | Roll20 => kind(a) == kind(b) && a.verb > Max,
            RpgDiceRoller => (a.verb, b.verb) == (KeepHighest, KeepLowest),
            _ => false,
        };
        all.chunk_by(joins).map(<[_]>::to_vec).collect()
    }

    fn matches(&self, step: &[Modifier], face: i64) -> bool {
        let includes = i64::from(self.dialect == Roll20);
        step.iter().any(|it| match (it.verb, it.symbol) {
            (KeepHighest | KeepLowest | DropHighest | DropLowest, _) => false,
            (_, '<') => face < it.number + includes,
            (_, '>') => face > it.number - includes,
            _ => face == it.number,
        })
    }

    /// The total, and whether the depth stopped a die. `None` if the rolling would never stop.
    fn roll(
        &self,
        steps: &[Vec<Modifier>],
        depth: u32,
        choices: &mut Choices,
    ) -> Option<(i64, bool)> {
        let mut fresh = |but: &dyn Fn(i64) -> bool| {
            let faces: Vec<_> = (1..=SIDES).filter(|&face| !but(face)).collect();
            (!faces.is_empty()).then(|| faces[choices.pick(faces.len())])
        };
        let dice = (0..self.count).map(|_| fresh(&|_| false).map(die));
        let (mut dice, mut is_cut) = (dice.collect::<Option<Vec<_>>>()?, false);
        for step in steps {
            let (Modifier { verb, number, .. }, len) = (step[0], dice.len());
            let matches = |face| self.matches(step, face);
            if (KeepHighest..=DropFaces).contains(&verb) {
                dice.sort_by_key(|it| it.face);
                let mut ranks = 0..;
                dice.retain(|it| {
                    let rank = ranks.next().unwrap();
                    let mut picks = step.iter().map(|by| match by.verb {
                        KeepHighest | DropHighest => rank + by.number >= len as i64,
                        KeepLowest | DropLowest => rank < by.number,
                        _ => false,
                    });
                    let is_picked = match self.dialect {
                        RpgDiceRoller => picks.all(|picks| picks),
                        _ => picks.any(|picks| picks) || matches(it.face),
                    };
                    is_picked == (verb <= KeepFaces)
                });
                continue;
            }
            for index in 0..len {
                let Die { face, worth } = dice[index];
                match verb {
                    Min | Max if face.cmp(&number) as i8 == if verb == Min { -1 } else { 1 } => {
                        let face = if self.dialect == Foundry {
                            face
                        } else {
                            number
                        };
                        dice[index] = Die {
                            face,
                            worth: number,
                        };
                    }
                    Count => dice[index].worth = matches(face).into(),
                    _ if verb <= Max || !matches(face) => {}
                    Failure if self.dialect == Roll20 => dice[index].worth -= 1,
                    Failure if self.dialect == RpgDiceRoller && worth == 1 => {}
                    Failure => dice[index].worth = -1,
                    RerollOnce => dice[index] = die(fresh(&|_| false)?),
                    Reroll => dice[index] = die(fresh(&matches)?),
                    _ if verb != ExplodeOnce && (1..=SIDES).all(matches) => return None,
                    _ => {
                        let (mut explodes, mut left) = (true, depth);
                        while explodes && left > 0 {
                            let extra = fresh(&|_| false)?;
                            match verb {
                                Compound => dice[index] = die(dice[index].face + extra),
                                _ => dice.push(die(extra - i64::from(verb == Penetrate))),
                            }
                            (explodes, left) = (verb != ExplodeOnce && matches(extra), left - 1);
                        }
                        is_cut |= explodes;
                    }
                }
            }
        }
        Some((dice.iter().map(|it| it.worth).sum(), is_cut))
    }

    /// An upper bound on the number of dice that one roll takes, if no reroll repeats.
    pub fn most_rolls(&self, depth: u32) -> usize {
        let (_, rolls) =
            self.steps()
                .iter()
                .fold((self.count, self.count), |(dice, rolls), step| {
                    match step[0].verb {
                        Explode | ExplodeOnce | Compound | Penetrate => {
                            (dice * (1 + depth as usize), rolls + dice * depth as usize)
                        }
                        RerollOnce | Reroll => (dice, rolls + dice),
                        _ => (dice, rolls),
                    }
                });
        rolls
    }
}

impl Verb {
    fn modifier(self, keyword: &'static str, symbol: char, number: i64) -> Modifier {
        Modifier {
            verb: self,
            keyword,
            symbol,
            number,
        }
    }
}

pub fn term() -> impl Strategy<Value = Term> {
    sample::select(&Dialect::ALL[1..]).prop_flat_map(|dialect| {
        let parts = (
            sample::select(spellings(dialect)),
            sample::select(&['=', '=', '<', '>'][..]),
            1..=SIDES,
        );
        let modifier = parts.prop_map(|((verb, keyword), symbol, number)| {
            let number = if (KeepHighest..=DropLowest).contains(&verb) {
                number % 2 + 1
            } else {
                number
            };
            verb.modifier(keyword, symbol, number)
        });
        (1..4usize, collection::vec(modifier, 1..5)).prop_map(move |(count, modifiers)| Term {
            dialect,
            count,
            modifiers,
        })
    })
}

fn check(term: &Term, depth: u32) -> Result<(), TestCaseError> {
    let (text, dialect, options) = (term.text(), term.dialect, Options::new().depth(depth));
    if let Err(error) = text.parse::<Expr>() {
        check_refusal(&text, &error);
    }
    let roll = match parse_in(dialect, &text) {
        Ok(roll) => roll,
        Err(error) => {
            let message = error.to_string();
            prop_assert!(
                message.contains("not supported") || message.contains("`f`"),
                "{}",
                message
            );
            return Err(TestCaseError::reject("refused by name"));
        }
    };
    prop_assert_eq!(&expr(dialect, &roll.to_string()), &roll);
    let steps = term.steps();
    let results = Choices::odds(|choices| term.roll(&steps, depth, choices));
    let ours = roll.evaluate(&options);
    if results.contains_key(&None) {
        prop_assert!(ours.is_err_and(|error| error.is_no_solution()), "{}", text);
        return Ok(());
    }
    let (mut expected, mut cutoff) = (BTreeMap::<_, Fraction>::new(), Fraction::from(0));
    for (result, chance) in results {
        let (total, is_cut) = result.unwrap();
        cutoff += &chance * is_cut;
        *expected.entry(total).or_default() += chance;
    }
    let ours = ours.map_err(|error| TestCaseError::fail(format!("{text}: {error}")))?;
    let found = ours
        .distribution()
        .iter()
        .map(|(&total, chance)| (total, chance));
    prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{}", text);
    match steps
        .iter()
        .filter(|step| (Explode..=Penetrate).contains(&step[0].verb))
        .count()
    {
        0 | 1 => prop_assert_eq!(ours.cutoff_chance(), &cutoff, "{}", text),
        _ => prop_assert!(*ours.cutoff_chance() >= cutoff, "{}", text),
    }
    if let Ok(neutral) = roll.to_neutral() {
        prop_assert_eq!(neutral.evaluate(&options)?, ours, "{} as {}", text, neutral);
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::common::seeded(500))]

    #[test]
    fn every_order_of_modifiers(
        (term, depth) in (term(), 0..3u32).prop_filter("short", |(term, depth)| term.most_rolls(*depth) < 9),
    ) {
        check(&term, depth)?;
    }
}
