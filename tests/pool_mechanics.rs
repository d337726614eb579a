//! The rules of real games that use pools and decks, against the reference answers.

mod common;
#[path = "../benches/workloads/pool_rules.rs"]
mod games;

use std::collections::BTreeMap;

use common::Mechanic;
use dice::{Deck, Distribution, Fraction, Hand, Order, Pool, Result, d};

#[test]
fn dnd_best_of_six_scores() -> Result<()> {
    let score = Pool::new(d(6), 4).highest(3).sum()?;
    let best = Pool::new(&score, 6).highest(1).sum()?;

    let expected = Mechanic::named("dnd_best_of_six_scores");
    expected.assert_distribution("one_score", &score);
    expected.assert_distribution("best_of_six", &best);
    expected.assert_value("mean_one_score", &score.mean());
    expected.assert_value("mean_best_of_six", &best.mean());
    Ok(())
}

/// The armies that the attacker and the defender lose in one round.
fn risk_losses(attackers: u32, defenders: u32) -> Result<Distribution<(u32, u32)>> {
    let (attack, defence) = (attackers.min(3), defenders.min(2));
    let pairs = attack.min(defence);
    let [attack, defence] = [attack, defence].map(|dice| Pool::new(d(6), dice).highest(pairs));
    attack
        .hands()?
        .zip_with(&defence.hands()?, |attack, defence| {
            let wins = attack
                .into_iter()
                .zip(defence)
                .filter(|(a, d)| a > d)
                .count() as u32;
            (pairs - wins, wins)
        })
}

#[test]
fn risk() -> Result<()> {
    let battle = Distribution::constant((10, 10)).repeat_until(
        |&(attackers, defenders)| attackers == 0 || defenders == 0,
        |&(attackers, defenders)| {
            let losses = risk_losses(attackers, defenders)?;
            Ok(losses.map(|(ours, theirs)| (attackers - ours, defenders - theirs)))
        },
    )?;
    let margin = battle
        .distribution()
        .map(|&(a, d)| i64::from(a) - i64::from(d));

    let expected = Mechanic::named("risk");
    let defender_losses = risk_losses(3, 2)?.map(|&(_, theirs)| theirs);
    expected.assert_distribution("single_roll_defender_losses", &defender_losses);
    expected.assert_distribution("battle_10v10", &margin);
    expected.assert_value("attacker_wins_battle", &margin.at_least(&1));
    Ok(())
}

#[test]
fn a_round_of_risk_without_listing_hands() -> Result<()> {
    let (attack, defence) = (Pool::new(d(6), 3).highest(2), Pool::new(d(6), 2));
    // `lead` is the number of higher attacking dice that still wait for a defending die.
    let round = Pool::fold_together(
        [&attack, &defence],
        Order::Descending,
        (0, 0),
        |(wins, lead): (i64, i64), _, counts| {
            let [attacking, defending] = counts.map(i64::from);
            (
                wins + lead.clamp(0, defending),
                lead + attacking - defending,
            )
        },
    )?;
    let defender_losses = round.map(|&(wins, _)| wins);
    Mechanic::named("risk").assert_distribution("single_roll_defender_losses", &defender_losses);
    Ok(())
}

#[test]
fn blades_in_the_dark() -> Result<()> {
    for rating in 0..=4 {
        let pool = match rating {
            0 => Pool::new(d(6), 2).lowest(1),
            _ => Pool::new(d(6), rating),
        };
        let result = pool.hands()?.map(|hand| match hand.faces() {
            [.., 6, 6] => "critical",
            [.., 6] => "success",
            [.., 4 | 5] => "partial",
            _ => "failure",
        });
        Mechanic::named("blades_in_the_dark")
            .assert_distribution(&format!("{rating}_dice"), &result);
    }
    Ok(())
}

#[test]
fn shadowrun5_glitch() -> Result<()> {
    let roll = Pool::new(d(6), 8).fold(
        Order::Ascending,
        (0, false),
        |(hits, glitch), face, count| match face {
            1 => (hits, count > 4),
            5 | 6 => (hits + count, glitch),
            _ => (hits, glitch),
        },
    )?;
    let (glitch, critical) = (|&(_, glitch): &(u32, bool)| glitch, (0, true));

    let expected = Mechanic::named("shadowrun5_glitch");
    let labelled = roll.map(|&(hits, glitch)| format!("{hits},{}", u8::from(glitch)));
    expected.assert_distribution("hits,glitch", &labelled);
    expected.assert_value("any_glitch", &roll.probability_that(glitch));
    expected.assert_value("critical_glitch", &roll.probability(&critical));
    expected.assert_value(
        "critical_given_glitch",
        &roll.given(glitch)?.probability(&critical),
    );
    Ok(())
}

#[test]
fn l5r_roll_and_keep() -> Result<()> {
    let die = d(10).explode(2, |&face| face == 10)?;
    let total = Pool::new(die, 6).highest(3).sum()?;

    let expected = Mechanic::named("l5r_roll_and_keep");
    for target in [15, 20, 25, 30, 40] {
        expected.assert_value(&format!("at_least_{target}"), &total.at_least(&target));
    }
    expected.assert_value("exactly_90", &total.probability(&90));
    expected.assert_value("mean", &total.mean());
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shot {
    Miss,
    Hit(i64),
    Critical,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Successes {
    criticals: u32,
    hits: u32,
}

#[test]
fn infinity_face_to_face() -> Result<()> {
    let burst = |dice, target| {
        let shot = d(20).map(|&face| match face {
            _ if face > target => Shot::Miss,
            _ if face == target => Shot::Critical,
            _ => Shot::Hit(face),
        });
        Pool::new(shot, dice)
    };
    // Each success cancels all of the opponent's that are no higher.
    let none = Successes::default();
    let resolve = |kept: Successes, shot: &Shot, ours, theirs| {
        let kept = if theirs > 0 { none } else { kept };
        match shot {
            Shot::Hit(_) if theirs == 0 => Successes {
                hits: kept.hits + ours,
                ..kept
            },
            Shot::Critical if theirs == 0 => Successes {
                criticals: ours,
                ..kept
            },
            _ => kept,
        }
    };
    let kept = Pool::fold_together(
        [&burst(3, 13), &burst(2, 11)],
        Order::Ascending,
        (none, none),
        |(a, b), shot, [by_a, by_b]| (resolve(a, shot, by_a, by_b), resolve(b, shot, by_b, by_a)),
    )?;

    let expected = Mechanic::named("infinity_face_to_face");
    let labelled =
        kept.map(|(a, b)| format!("{},{},{},{}", a.criticals, a.hits, b.criticals, b.hits));
    expected.assert_distribution("kept", &labelled);
    expected.assert_value("a_wins", &kept.probability_that(|&(a, _)| a != none));
    expected.assert_value("b_wins", &kept.probability_that(|&(_, b)| b != none));
    expected.assert_value("neither", &kept.probability(&(none, none)));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Suits {
    NoCards,
    Only(char),
    Mixed,
}

fn poker_class(ranks: &[u8], suits: Suits) -> &'static str {
    let mut sets: Vec<_> = ranks.chunk_by(u8::eq).map(<[u8]>::len).collect();
    sets.sort();
    let is_straight = sets.len() == 5 && (ranks[4] - ranks[0] == 4 || ranks == [2, 3, 4, 5, 14]);
    let is_flush = suits != Suits::Mixed;
    match sets[..] {
        _ if is_straight && is_flush => "straight_flush",
        [1, 4] => "four_of_a_kind",
        [2, 3] => "full_house",
        _ if is_flush => "flush",
        _ if is_straight => "straight",
        [.., 3] => "three_of_a_kind",
        [.., 2, 2] => "two_pair",
        [.., 2] => "pair",
        _ => "high_card",
    }
}

#[test]
fn poker_five_card() -> Result<()> {
    let cards = (2..=14).flat_map(|rank| ['♣', '♦', '♥', '♠'].map(|suit| (rank, suit)));
    let hands = Deck::from_cards(cards)?.deal(5)?.fold(
        Order::Ascending,
        (Vec::new(), Suits::NoCards),
        |(mut ranks, mut suits), &(rank, suit), dealt| {
            if dealt == 1 {
                ranks.push(rank);
                let is_one_suit = suits == Suits::NoCards || suits == Suits::Only(suit);
                suits = if is_one_suit {
                    Suits::Only(suit)
                } else {
                    Suits::Mixed
                };
            }
            (ranks, suits)
        },
    )?;
    let class = hands.map(|(ranks, suits)| poker_class(ranks, *suits));
    Mechanic::named("poker_five_card").assert_distribution("class", &class);
    Ok(())
}

#[test]
fn tcg_opening_hand() -> Result<()> {
    let deal = Deck::from_counts([("land", 24), ("A", 4), ("B", 4), ("other", 28)])?.deal(7)?;
    let lands = deal.count_that(|&card| card == "land")?;
    let hands = deal.hands()?;
    let is_keepable = |hand: &Hand<_>| (2..=4).contains(&hand.count(&"land"));
    let has_combo = |hand: &Hand<_>| hand.count(&"A") > 0 && hand.count(&"B") > 0;

    let expected = Mechanic::named("tcg_opening_hand");
    expected.assert_distribution("lands", &lands);
    expected.assert_value("mean_lands", &lands.mean());
    expected.assert_value("keepable", &hands.probability_that(is_keepable));
    expected.assert_value("combo", &hands.probability_that(has_combo));
    let both = hands.probability_that(|hand| is_keepable(hand) && has_combo(hand));
    expected.assert_value("keepable_and_combo", &both);
    let given = hands.given(is_keepable)?.probability_that(has_combo);
    expected.assert_value("combo_given_keepable", &given);
    Ok(())
}

/// The reference answers for a rule of `rules.json`.
fn answers(name: &str) -> BTreeMap<String, Fraction> {
    let rules = common::json("rules.json");
    let rule = rules
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["name"] == name);
    let answers = rule.unwrap()["answers"].as_object().unwrap().iter();
    answers
        .map(|(name, value)| (name.clone(), common::fraction(value.as_str().unwrap())))
        .collect()
}

#[test]
fn neon_city_overdrive() {
    let (result, answers) = (games::neon_city(), answers("Neon City Overdrive"));
    assert_eq!(result.mean(), answers["mean"]);
    assert_eq!(result.at_least(&6), answers["P(>=6)"]);
}

#[test]
fn infinity_survivors() {
    let (survivors, answers) = (games::infinity(), answers("Infinity face-to-face"));
    assert_eq!(survivors.at_least(&1), answers["P(A has a survivor)"]);
    assert_eq!(survivors.mean(), answers["mean of A's survivors"]);
}

#[test]
fn year_zero_push() {
    let (result, answers) = (games::year_zero(), answers("Year Zero push"));
    assert_eq!(
        result.map(|&(sixes, _)| sixes).at_least(&1),
        answers["P(at least one 6)"]
    );
    assert_eq!(
        result.map(|&(_, damage)| damage).mean(),
        answers["mean attribute damage"]
    );
}

#[test]
fn snake_draft() {
    let answers = answers("Snake draft of ability scores");
    assert_eq!(
        games::snake_draft().at_least(&75),
        answers["P(their sum>=75)"]
    );
}

#[test]
fn exploding_pool_with_matching_sets() {
    let answers = answers("Exploding pool, matching sets");
    assert_eq!(
        games::exploding_sets().at_least(&3),
        answers["P(three or more alike)"]
    );
}

#[test]
fn empowered_spell() {
    assert_eq!(
        games::empowered(20).mean(),
        answers("Empowered Spell 20d6")["mean"]
    );
}
