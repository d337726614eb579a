//! Keeps, drops, explosions and deals that are too large to list, at the default limits.
//!
//! The fingerprints that are written out are FLINT's, from `benches/peers/python/keeps.py`. The others
//! come from placing the dice in order, a face at a time, modulo the prime.

use std::collections::BTreeMap;

use dice::{BigUint, Deck, Distribution, Expr, Pool, Result, d};

fn odds(text: &str) -> Result<Distribution> {
    text.parse::<Expr>()?.distribution()
}

fn unlike(count: i64) -> Pool {
    (1..count).fold(Pool::new(d(20), 1), |pool, it| pool.with(d(20) + it, 1))
}

const PRIME: u128 = (1 << 61) - 1;

fn times(factors: &[u128]) -> u128 {
    factors.iter().fold(1, |product, it| product * it % PRIME)
}

fn power(base: u128, exponent: u64) -> u128 {
    let [base, prime] = [base, PRIME].map(BigUint::from);
    base.modpow(&exponent.into(), &prime).try_into().unwrap()
}

/// For each face, 1,000,003^face and its chance.
fn terms(die: &Distribution) -> Vec<[u128; 2]> {
    let reduced = |it: &BigUint| u128::try_from(it % PRIME).unwrap();
    let share = power(reduced(&die.total_weight()), PRIME as u64 - 2);
    let term = |(&face, weight): (&i64, BigUint)| {
        [
            power(1_000_003, face as u64),
            times(&[reduced(&weight), share]),
        ]
    };
    die.weights().map(term).collect()
}

/// The fingerprint of `count` dice without so many of the lowest and the highest.
fn placed(terms: &[[u128; 2]], count: usize, [lowest, highest]: [usize; 2]) -> u128 {
    let inverses: Vec<_> = (0..=count)
        .map(|it| power(it as u128, PRIME as u64 - 2))
        .collect();
    let mut by_placed = vec![0; count + 1];
    by_placed[0] = 1;
    for &[value, chance] in terms {
        for before in (0..count).rev() {
            let mut ways = by_placed[before];
            for place in before..count {
                let is_kept = place >= lowest && place + highest < count;
                let choices = times(&[(count - place) as u128, inverses[place - before + 1]]);
                ways = times(&[ways, choices, chance, if is_kept { value } else { 1 }]);
                by_placed[place + 1] = (by_placed[place + 1] + ways) % PRIME;
            }
        }
    }
    by_placed[count]
}

/// [`placed`] for dice whose highest face adds a die to the pool, nine times at most.
fn placed_with_extras(die: &Distribution, count: usize, [lowest, highest]: [usize; 2]) -> u128 {
    let mut stands = terms(die);
    let [top, chance] = stands.pop().unwrap();
    // By the dice that stand, and by the tops, of which only the first few need counting.
    let (few, mut pools) = (lowest + highest, BTreeMap::from([((0, 0), 1)]));
    for _ in 0..count {
        for ((standing, tops), mut ways) in std::mem::take(&mut pools) {
            for more in 0..=10 {
                let pool = (standing + usize::from(more < 10), few.min(tops + more));
                let sum = pools.entry(pool).or_insert(0);
                (*sum, ways) = ((*sum + ways) % PRIME, times(&[ways, top, chance]));
            }
        }
    }
    let each = pools.into_iter().map(|((standing, tops), ways)| {
        let lost = tops.min(highest + lowest.saturating_sub(standing));
        let others = placed(&stands, standing, [lowest, highest.saturating_sub(tops)]);
        times(&[
            ways,
            others,
            power(power(top, lost as u64), PRIME as u64 - 2),
        ])
    });
    each.sum::<u128>() % PRIME
}

/// Checks `count` dice that compound, or else explode into the pool, as text.
#[track_caller]
fn check_drop(count: usize, die: &str, compounds: bool, dropped: [usize; 2]) -> Result<()> {
    let (roll, [lowest, highest]) = (odds(die)?, dropped);
    let (explosion, expected) = match compounds {
        true => {
            let die = roll.explode(9, |face| face == roll.highest())?;
            ("!!", placed(&terms(&die), count, dropped))
        }
        false => ("!", placed_with_extras(&roll, count, dropped)),
    };
    let text = format!("{count}{die}{explosion}dh{highest}dl{lowest}");
    check(odds(&text), expected as u64);
    Ok(())
}

/// Compares the mean of 1,000,003^outcome, modulo a prime.
#[track_caller]
fn check(odds: Result<Distribution>, expected: u64) {
    let (odds, prime) = (odds.unwrap(), BigUint::from(PRIME));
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

#[test]
fn drops_among_exploding_dice_agree_with_placing_them_in_order() -> Result<()> {
    for dropped in [[1, 0], [0, 1], [3, 0], [2, 1], [6, 0]] {
        for die in ["d4", "d3ro1", "d4ro1"] {
            check_drop(12, die, true, dropped)?;
            check_drop(12, die, false, dropped)?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "for a release build"]
fn a_hundred_exploding_d20_agree_with_placing_them_in_order() -> Result<()> {
    for dropped in [[1, 0], [0, 1], [3, 0], [1, 1]] {
        check_drop(100, "d20", true, dropped)?;
        check_drop(100, "d20ro1", false, dropped)?;
    }
    check_drop(100, "d20", true, [50, 0])?;
    check_drop(100, "d12", true, [0, 40])
}

#[test]
#[ignore = "for a release build"]
fn the_largest_rolls_that_the_first_release_answered_are_answered() -> Result<()> {
    for (text, highest) in [
        ("2d4329472kh1", 4_329_472),
        ("10d673792kh3", 3 * 673_792),
        ("2d581632ro1kh1", 581_632),
        ("2d2656!kh1", 2656),
        ("d11173888rr1", 11_173_888),
        ("(2572d2)d6kh1", 6),
    ] {
        assert_eq!(odds(text)?.highest(), &highest, "{text}");
    }
    Ok(())
}
