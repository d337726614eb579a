//! The sum of all the cards of a deal.
//!
//! With c(v) copies of the value v, the deals of m cards are the coefficient e[m] of y^m in
//! F(y) = Π (1 + y·x^v)^c(v). Putting x·y for y moves every card up by one, which changes only the
//! factors where c rises or falls: F(x·y)·Up(y) = F(y)·Down(y). So
//!
//! ```text
//! (1 - x^m)·e[m] = Σ (Up[i]·x^(m-i) - Down[i])·e[m-i],   over i ≥ 1
//! ```
//!
//! A deck of a few runs of values has few such terms. For one run of single cards, the e[m] are
//! the Gaussian binomials.
//!
//! The commonest value may be set aside. A deal then has j other cards in e[j]·C(c, k - j) ways,
//! and only the ratios of those binomials matter, which are short however many the blanks.

use num_bigint::BigUint;
use num_traits::One;

use crate::distribution::{MarkedRolls, Polynomial};
use crate::kernel::multiset_count;
use crate::limits::{List, budget, cost, prices, total_cost};
use crate::num::{gcd, gcd_of_words, power_bits, width_for, width_of};
use crate::{Distribution, Result};

/// A score, and the copies of it.
type Cards = [(i128, u64)];

/// The sum of `count` cards, if that is predicted to be cheaper than a walk. `cards` has values,
/// ascending and distinct, with their copies.
pub(super) fn sum(cards: &[(i64, u64)], count: u64) -> Result<Option<Distribution>> {
    let lowest = cards[0].0;
    let stride = gcd_of_words(cards.iter().map(|card| card.0.abs_diff(lowest))).max(1);
    let len: u64 = cards.iter().map(|card| card.1).sum();
    // The cards left in the deck tell the sum as well as those dealt.
    let (sign, dealt) = if count > len / 2 {
        (-1, len - count)
    } else {
        (1, count)
    };
    let score = |value: i64| sign * i128::from(value.abs_diff(lowest) / stride);
    let mut cards = List::collect(cards.iter().map(|&(value, copies)| (score(value), copies)))?;
    budget::spend(cost!(cards.len(), 10 * prices::ITEM))?;
    cards.sort_unstable();
    let whole = cards.iter().map(|card| -card.0 * i128::from(card.1));
    let left = if sign < 0 { whole.sum() } else { 0 };

    let blank = cards
        .iter()
        .copied()
        .max_by_key(|card| card.1)
        .unwrap_or_default();
    let others = List::collect(cards.iter().copied().filter(|card| *card != blank))?;
    let sums = if len - blank.1 < dealt
        || (!has_few_runs(&cards, dealt) && has_few_runs(&others, dealt))
    {
        with_blanks(&others, blank, dealt)?
    } else if has_few_runs(&cards, dealt) {
        by_runs(&cards, dealt, false)?.swap_remove(0)
    } else {
        return Ok(None);
    };
    let origin = i128::from(lowest) * i128::from(count);
    sums.shifted(left)
        .into_distribution(origin, stride)
        .map(Some)
}

/// The scores at which the number of copies rises, and those at which it falls, with the changes.
fn changes(cards: &Cards) -> [Vec<(i128, u64)>; 2] {
    let mut changes = [Vec::new(), Vec::new()];
    for run in cards.chunk_by(|a, b| a.0 + 1 == b.0) {
        let past = (run[run.len() - 1].0 + 1, 0);
        let mut before = 0;
        for &(score, copies) in run.iter().chain([&past]) {
            if copies != before {
                changes[usize::from(copies < before)].push((score, copies.abs_diff(before)));
            }
            before = copies;
        }
    }
    changes
}

/// Whether [`by_runs`] takes fewer passes over the sums than adding one value at a time.
fn has_few_runs(cards: &Cards, dealt: u64) -> bool {
    let (Some(first), Some(last)) = (cards.first(), cards.last()) else {
        return false;
    };
    let terms = changes(cards).map(|changes| {
        let degree = changes.iter().map(|it| it.1).sum::<u64>().min(dealt);
        let by_copies = changes.iter().fold(1, |terms, it| cost!(terms, it.1 + 1));
        let by_degree = multiset_count(changes.len() as u64 + 1, degree);
        // Each term has a weight of up to `degree` bits.
        cost!(by_copies.min(by_degree), width_for(degree))
    });
    let by_values = total_cost(cards.iter().map(|card| card.1.min(dealt)));
    last.0 - first.0 < cost!(cards.len(), 8).into() && cost!(total_cost(terms), 3) < by_values
}

/// The deals of each number of cards up to `most`, one value at a time.
fn by_values(cards: &Cards, most: u64) -> Result<Vec<Polynomial>> {
    let one = Polynomial::constant(BigUint::one())?;
    let factor = |&(score, copies): &(i128, u64)| {
        let terms = [([0, 0], one.clone()), ([1, 0], one.clone().shifted(score))];
        (MarkedRolls(terms.into()), copies)
    };
    let deals = MarkedRolls::product(cards.iter().map(factor).collect(), [most, 0])?;
    Ok(deals.0.into_values().collect())
}

/// The deals of `most` cards, after those of each smaller number if `keeps_all`.
fn by_runs(cards: &Cards, most: u64, keeps_all: bool) -> Result<Vec<Polynomial>> {
    let len: u64 = cards.iter().map(|card| card.1).sum();
    let width = width_for(power_bits(&len.into(), most).min(len) / 4);
    budget::check_steps(cost!(most, most, cards.len() / 4, width))?;
    let [rises, falls] = changes(cards);
    let (up, down) = (by_values(&rises, most)?, by_values(&falls, most)?);
    let mut deals = vec![Polynomial::constant(BigUint::one())?];
    for dealt in 1..=most as usize {
        let (mut added, mut taken) = (Vec::new(), Vec::new());
        for (lag, fewer) in (1..up.len()).zip(deals.iter().rev()) {
            added.push(fewer.times(&up[lag])?.shifted((dealt - lag) as i128));
            taken.push(fewer.times(&down[lag])?);
        }
        deals.push(Polynomial::over_one_minus_x(&added, &taken, dealt)?);
        if !keeps_all && deals.len() >= up.len() {
            deals.remove(0);
        }
    }
    Ok(deals.split_off(if keeps_all { 0 } else { deals.len() - 1 }))
}

/// The deals of `dealt` cards, up to a common factor, from `others` and the copies of a blank.
fn with_blanks(others: &Cards, (blank, blanks): (i128, u64), dealt: u64) -> Result<Polynomial> {
    let most = dealt.min(others.iter().map(|card| card.1).sum());
    let fewest = dealt.saturating_sub(blanks);
    let deals = match has_few_runs(others, most) {
        true => by_runs(others, most, true)?,
        false => by_values(others, most)?,
    };
    // C(c, k - j - 1) / C(c, k - j), and the least start that keeps all of them whole.
    let ratios = || (fewest..most).map(|j| (dealt - j, blanks + j + 1 - dealt));
    let (mut start, mut ways) = (BigUint::one(), BigUint::one());
    for (numer, denom) in ratios() {
        budget::spend(cost!(width_of(&ways) + width_of(&start) + 20, 16))?;
        ways *= numer;
        let shared = gcd(&ways, &denom.into());
        (start, ways) = (start * (denom / &shared), ways / shared);
    }
    let (mut parts, mut ways) = (Vec::new(), start);
    for (j, (numer, denom)) in (fewest..).zip(ratios().chain([(0, 1)])) {
        parts.push(
            deals[j as usize]
                .scaled(&ways)?
                .shifted(i128::from(dealt - j) * blank),
        );
        ways = ways * numer / denom;
    }
    Polynomial::sum(&parts, &[])
}
