//! Deals and draws at the extremes: each call gives the right answer or a quick error.

mod common;

use common::fraction;
use dice::{Deck, Distribution, Hand, Limits, Order, Result};

const MAX: u32 = u32::MAX;

/// The copies of the lowest card in the first hand.
fn lowest_in_first(deck: &Deck, sizes: &[u32]) -> Result<Distribution<Option<u32>>> {
    let step = |seen: Option<u32>, _: &i64, held: &[u32]| seen.or(held.first().copied());
    deck.deal_hands(sizes)?.fold(Order::Ascending, None, step)
}

#[test]
fn nothing_can_be_dealt_from_nothing() {
    let (empty, none) = (Deck::from_cards([]).unwrap(), Distribution::constant(None));
    assert_eq!(lowest_in_first(&empty, &[0, 0]).unwrap(), none);
    assert_eq!(
        lowest_in_first(&Deck::from_cards([1]).unwrap(), &[]).unwrap(),
        none
    );
    let nothing = Distribution::constant((Hand::default(), empty.clone()));
    assert_eq!(empty.draw(0).unwrap(), nothing);
    assert_eq!(empty.draw_until(|_| false).unwrap(), nothing);
    assert!(empty.draw(1).unwrap_err().is_invalid_input());
    assert_eq!((empty.cards().next(), empty.counts().len()), (None, 0));
    assert_eq!(
        empty.deal_hands(&[MAX, MAX]).unwrap_err().to_string(),
        "cannot deal 8589934590 from a deck of 0: there are too few cards"
    );
}

#[test]
fn a_few_cards_come_from_a_vast_deck() {
    let deck = Deck::from_counts([(1, MAX), (1, MAX), (2, MAX)]).unwrap();
    let first = lowest_in_first(&deck, &[1, 1]).unwrap();
    assert_eq!(first.probability(&Some(1)), fraction("2/3"));
    assert_eq!(
        deck.draw(1).unwrap(),
        deck.draw_until(|hand| !hand.is_empty()).unwrap()
    );
    assert_eq!(deck.counts().map(|it| it.1).sum::<u64>(), deck.len());
    assert_eq!(deck.without([1, 2]).unwrap().len(), deck.len() - 2);
    assert_eq!(deck.cards().next_back(), Some(&2));

    let alike = Deck::from_counts([(1, MAX)]).unwrap();
    let whole = lowest_in_first(&alike, &[MAX, 0]).unwrap();
    assert_eq!(whole, Distribution::constant(Some(MAX)));
}

#[test]
fn many_hands_fit_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(|| {
        let sizes = [&[1][..], &[0; 20_000]].concat();
        lowest_in_first(&Deck::from_cards([1, 2, 3]).unwrap(), &sizes)
    });
    let first = thread.unwrap().join().unwrap().unwrap();
    assert_eq!(first.probability(&Some(1)), fraction("1/3"));
}

#[test]
fn a_hundred_hands_share_a_raffle() {
    let deck = Deck::from_counts([(0, 1), (1, 1), (2, 98)]).unwrap();
    let first = lowest_in_first(&deck, &[1; 100]).unwrap();
    assert_eq!(first.probability(&Some(1)), fraction("1/100"));
}

#[test]
fn vast_deals_and_draws_are_refused() {
    let deck = Deck::from_counts([(1, MAX), (2, MAX)]).unwrap();
    assert!(
        lowest_in_first(&deck, &[MAX, MAX])
            .unwrap_err()
            .is_too_large()
    );
    assert!(
        lowest_in_first(&deck, &[1; 200])
            .unwrap_err()
            .is_too_large()
    );
    assert!(deck.draw(MAX).unwrap_err().is_too_large());

    let distinct = Deck::from_cards(0..52).unwrap();
    for limits in [
        Limits::new().steps(3_000_000),
        Limits::new().memory(1 << 20),
    ] {
        let errors = [
            limits.run(|| distinct.draw(26).err()),
            limits.run(|| distinct.draw_until(|_| false).err()),
            limits.run(|| deck.draw_until(|_| false).err()),
        ];
        assert!(
            errors
                .into_iter()
                .all(|error| error.unwrap().is_too_large())
        );
    }
}
