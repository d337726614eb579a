//! Decks that remember.

use dice::{Deck, Distribution, Order};

/// Whether any of `players` is dealt two cards of one rank.
pub fn pocket_pair(players: usize) -> Distribution<bool> {
    let deck = Deck::from_counts((2..=14).map(|rank| (rank, 4))).unwrap();
    let deal = deck.deal_hands(&vec![2; players]).unwrap();
    let step = |seen, _: &i64, held: &[u32]| seen || held.contains(&2);
    deal.fold(Order::Ascending, false, step).unwrap()
}

/// The total of four attacks of 3, with a modifier deck from Gloomhaven.
pub fn modified_attacks() -> Distribution {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
    enum Card {
        Add(i64),
        Times(i64),
        Rolling,
    }
    use Card::*;
    let adds = [(-2, 1), (-1, 5), (0, 6), (1, 5), (2, 1)].map(|(bonus, n)| (Add(bonus), n));
    let others = [(Times(0), 1), (Times(2), 1), (Rolling, 4)];
    let full = Deck::from_counts(adds.into_iter().chain(others)).unwrap();
    let attack = |(total, deck): &(i64, Deck<Card>)| {
        let drawn = deck.draw_until(|hand| hand.count(&Rolling) < hand.len())?;
        Ok(drawn.map(|(hand, rest)| {
            let attack = 3 + hand.count(&Rolling) as i64;
            match hand.faces()[0] {
                Add(bonus) => (total + attack + bonus, rest.clone()),
                Times(factor) => (total + attack * factor, full.clone()),
                Rolling => unreachable!("a hand is sorted, and has another card"),
            }
        }))
    };
    let end = Distribution::constant((0, full.clone())).repeat(4, attack);
    end.unwrap().map(|state| state.0)
}
