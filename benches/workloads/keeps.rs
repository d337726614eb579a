//! Keeps, drops and explosions, one step to the side of the plain sums.

use dice::{Deck, Distribution, Pool, d};

/// Each roll, and its die, count and dropped highest and lowest dice for the peer.
pub const DROPS: [(&str, &str); 8] = [
    ("300d6ro1dl1", "6ro1 300 0 1"),
    ("1000d6dl1", "6 1000 0 1"),
    ("2000d6dl1", "6 2000 0 1"),
    ("40d10!!dl1", "10!! 40 0 1"),
    ("1000d6dl2", "6 1000 0 2"),
    ("300d6ro1dh3", "6ro1 300 3 0"),
    ("20d10!!dl3", "10!! 20 0 3"),
    ("300d6dh1dl1", "6 300 1 1"),
];

/// The number of unlike dice, and how many of the highest are kept.
pub const UNLIKE: [(i64, u32); 2] = [(14, 7), (12, 11)];

/// The highest of d20, d20 + 1 and so on.
pub fn unlike((count, kept): (i64, u32)) -> Distribution {
    let pool = (1..count).fold(Pool::new(d(20), 1), |pool, it| pool.with(d(20) + it, 1));
    pool.highest(kept).sum().unwrap()
}

/// The sum of `dealt` cards numbered from 1 to `cards`.
pub fn numbered_cards(cards: i64, dealt: u32) -> Distribution {
    let deck = Deck::from_cards(1..=cards).unwrap();
    deck.deal(dealt).unwrap().sum().unwrap()
}

pub const PRIZES: [i64; 5] = [1, 5, 10, 100, 1000];

pub fn raffle(blanks: u32, dealt: u32) -> Distribution {
    let cards = PRIZES.into_iter().map(|prize| (prize, 1));
    let deck = Deck::from_counts(cards.chain([(0, blanks)])).unwrap();
    deck.deal(dealt).unwrap().sum().unwrap()
}
