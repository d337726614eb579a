//! Decks that remember, against listing every order of the cards, and the rules in `rules.json`.

mod common;
#[path = "../benches/workloads/decks.rs"]
mod workloads;

use common::{fraction, json, seeded};
use dice::{Deck, Distribution, Fraction, Hand, Order};
use proptest::prelude::*;

fn reference(rule: &str, answer: &str) -> Fraction {
    let rules = json("rules.json");
    let mut rules = rules.as_array().unwrap().iter();
    let rule = rules.find(|it| it["name"] == rule).unwrap();
    fraction(rule["answers"][answer].as_str().unwrap())
}

fn ranks() -> Deck {
    Deck::from_counts((2..=14).map(|rank| (rank, 4))).unwrap()
}

/// The odds of `rule` over every order of the cards.
fn shuffled<R: Ord + Clone>(cards: &[i64], mut rule: impl FnMut(&[i64]) -> R) -> Distribution<R> {
    let mut orders = vec![Vec::new()];
    for &card in cards {
        let inserted = |order: &Vec<i64>| {
            let places = 0..=order.len();
            places
                .map(|at| [&order[..at], &[card], &order[at..]].concat())
                .collect::<Vec<_>>()
        };
        orders = orders.iter().flat_map(inserted).collect();
    }
    Distribution::from_weights(orders.iter().map(|order| (rule(order), 1))).unwrap()
}

fn cut(order: &[i64], drawn: usize) -> (Hand, Deck) {
    let rest = Deck::from_cards(order[drawn..].to_vec()).unwrap();
    (order[..drawn].to_vec().into(), rest)
}

fn cards() -> impl Strategy<Value = Vec<i64>> {
    prop::collection::vec(0..4i64, 0..7)
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The rule tells apart only hands of different `roles`, and only from the card `from` on.
    #[test]
    fn a_fold_equals_dealing_every_shuffle(
        cards in cards(),
        hands in prop::collection::vec((0..3u32, 0..2u64), 0..6),
        from in 0..4i64,
        order in prop::sample::select(&[Order::Ascending, Order::Descending][..]),
        modulus in prop::sample::select(&[3, u64::MAX][..]),
    ) {
        let (sizes, roles): (Vec<_>, Vec<_>) = hands.into_iter().unzip();
        let deck = Deck::from_cards(cards.clone()).unwrap();
        if sizes.iter().sum::<u32>() as usize > cards.len() {
            prop_assert!(deck.deal_hands(&sizes).unwrap_err().is_invalid_input());
            return Ok(());
        }
        let step = |state: u64, &card: &i64, held: &[u32]| {
            let term = |(&held, role): (&u32, &u64)| u64::from(held * held) << (role * u64::from(card >= from) * 4);
            (state * 1009 + held.iter().zip(&roles).map(term).sum::<u64>()) % modulus
        };
        let mut faces: Vec<_> = deck.counts().map(|(&card, _)| card).collect();
        if order == Order::Descending {
            faces.reverse();
        }
        let expected = shuffled(&cards, |shuffle| {
            faces.iter().fold(1, |state, card| {
                let mut top = shuffle.iter();
                let held = |&size: &u32| top.by_ref().take(size as usize).filter(|&it| it == card).count() as u32;
                step(state, card, &sizes.iter().map(held).collect::<Vec<_>>())
            })
        });
        prop_assert_eq!(deck.deal_hands(&sizes).unwrap().fold(order, 1, step).unwrap(), expected);
    }

    #[test]
    fn drawing_equals_cutting_every_shuffle(cards in cards(), count in 0..7usize, goal in 0..9i64) {
        let deck = Deck::from_cards(cards.clone()).unwrap();
        let count = count.min(cards.len());
        prop_assert_eq!(deck.draw(count as u32).unwrap(), shuffled(&cards, |order| cut(order, count)));

        // A hand can pass the goal, so a longer one may stop where a shorter did not, or the reverse.
        let stops = |hand: &[i64]| hand.iter().sum::<i64>() == goal;
        let expected = shuffled(&cards, |order| {
            cut(order, (0..order.len()).find(|&drawn| stops(&order[..drawn])).unwrap_or(order.len()))
        });
        prop_assert_eq!(deck.draw_until(|hand| stops(hand.faces())).unwrap(), expected);
    }
}

#[test]
fn someone_holds_a_pair() {
    let expected = reference("Hold'em pocket pair, 6 players", "P(someone holds a pair)");
    assert_eq!(workloads::pocket_pair(6).probability(&true), expected);
}

#[test]
fn the_mean_number_of_pairs_is_one_in_seventeen_hands() {
    // The weights of these deals take one word, two words and more.
    for players in [3, 9, 18] {
        let deal = ranks().deal_hands(&vec![2; players]).unwrap();
        let step = |pairs, _: &i64, held: &[u32]| pairs + held.iter().filter(|&&n| n == 2).count();
        let pairs = deal.fold(Order::Ascending, 0, step).unwrap();
        assert_eq!(pairs.mean_of(|&pairs| pairs) * 17, players.into());
    }
}

#[test]
fn one_hand_among_nine_can_be_told_apart() {
    let deal = ranks().deal_hands(&[2; 9]).unwrap();
    let step = |seen, _: &i64, held: &[u32]| seen || held[4] == 2;
    let pair = deal.fold(Order::Descending, false, step).unwrap();
    assert_eq!(pair.probability(&true), fraction("1/17"));
}

#[test]
fn a_rule_meets_only_hands_that_can_be_dealt() {
    let deal = ranks().deal_hands(&[3, 3, 2]).unwrap();
    let lacking = deal.fold(Order::Ascending, [3, 3, 2], |lacks: [u32; 3], _, held| {
        [0, 1, 2].map(|hand| lacks[hand].checked_sub(held[hand]).unwrap())
    });
    assert_eq!(lacking.unwrap(), Distribution::constant([0; 3]));
}

#[test]
fn gloomhaven_modifier_deck() {
    let (total, rule) = (workloads::modified_attacks(), "Gloomhaven modifier deck");
    assert_eq!(total.mean(), reference(rule, "mean total"));
    assert_eq!(total.at_least(&14), reference(rule, "P(total>=14)"));
}

#[test]
fn known_cards_leave_the_deck() {
    let deck = Deck::from_cards([5, 3, 5, 9]).unwrap();
    let rest = deck.without(Hand::from([3, 5])).unwrap();
    assert_eq!(rest, Deck::from_cards([5, 9]).unwrap());
    assert!(deck.without(deck.cards()).unwrap().is_empty());
    assert_eq!(
        deck.without([5, 4]).unwrap_err().to_string(),
        "cannot remove card 2 of the list: the deck has no such card"
    );
    assert_eq!(
        deck.without(std::iter::repeat(5)).unwrap_err().to_string(),
        "cannot remove card 3 of the list: the deck has no more copies of it"
    );
}
