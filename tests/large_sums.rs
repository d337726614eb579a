//! Keeps, drops, explosions and deals that are too large to list, at the default limits.
//!
//! The fingerprints are FLINT's, from `benches/peers/python/keeps.py`.

use dice::{BigUint, Deck, Distribution, Expr, Pool, Result, d};

fn odds(text: &str) -> Result<Distribution> {
    text.parse::<Expr>()?.distribution()
}

fn unlike(count: i64) -> Pool {
    (1..count).fold(Pool::new(d(20), 1), |pool, it| pool.with(d(20) + it, 1))
}

/// Compares the mean of 1,000,003^outcome, modulo a prime.
#[track_caller]
fn check(odds: Result<Distribution>, expected: u64) {
    let (odds, prime) = (odds.unwrap(), BigUint::from((1u64 << 61) - 1));
    let power =
        |outcome: i64| BigUint::from(1_000_003u32).modpow(&outcome.unsigned_abs().into(), &prime);
    let sum: BigUint = odds.weights().map(|(&it, weight)| power(it) * weight).sum();
    assert_eq!(sum % &prime, odds.total_weight() * expected % &prime);
}

#[test]
fn hundreds_of_dice_and_unlike_dice_agree_with_flint() {
    check(odds("300d6ro1dl1"), 491516477968895132);
    check(odds("300d6ro1dh3"), 1828450373105599301);
    check(odds("300d6dh1dl1"), 515153305472265759);
    check(odds("301d100dh150dl150"), 811565573551687832);
    check(unlike(14).highest(7).sum(), 2200837827867850198);
    check(unlike(12).drop_lowest(1).sum(), 720384402129341814);
}

#[test]
fn a_million_blanks_cost_nothing() -> Result<()> {
    let prizes = [1, 5, 10, 100, 1000].map(|prize| (prize, 1));
    let deck = Deck::from_counts(prizes.into_iter().chain([(0, 1_000_000)]))?;
    check(deck.deal(30_000)?.sum(), 1227434724467729660);
    Ok(())
}

#[test]
#[ignore = "for a release build"]
fn the_largest_agree_with_flint_from_text_and_from_rust() -> Result<()> {
    check(odds("2000d6dl1"), 853990303403381324);
    check(odds("40d10!!dl1"), 464065532639920344);
    check(odds("50d10!!kh25"), 1692024188279004681);
    check(odds("100d10!kh50"), 268137106458739973);
    let exploding = Pool::exploding(d(10), 100, 9, |&face| face == 10);
    check(exploding.highest(50).sum(), 268137106458739973);
    check(odds("1000d6!"), 771123092426538410);
    check(
        d(6).explode(9, |&face| face == 6)?.sum_of(1000),
        771123092426538410,
    );
    check(
        Deck::from_cards(1..=1000)?.deal(30)?.sum(),
        1038851554803818035,
    );
    Ok(())
}
