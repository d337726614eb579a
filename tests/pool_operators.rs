//! Chains of pool operators, against a listing of every roll.

mod common;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use common::{fraction, seeded};
use dice::{Deck, Distribution, Fraction, Hand, Limits, Order, Pool, d};
use proptest::collection::vec;
use proptest::prelude::*;

const ORDERS: [Order; 2] = [Order::Ascending, Order::Descending];

/// Sorted faces, with their odds.
type Listing = Distribution<Vec<i64>>;

#[derive(Clone, Debug)]
enum Source {
    Dice(Distribution, u32),
    /// The count, the depth and the faces that explode.
    Exploding(Distribution, u32, u32, Vec<i64>),
    Deal(Vec<i64>, u32),
    Known(Vec<i64>),
}

#[derive(Clone, Copy, Debug)]
enum Pairing {
    Cancel,
    CancelUpTo,
    Beating,
    AboveAll,
    Intersection,
    Union,
    Pour,
}

const PAIRINGS: [Pairing; 7] = {
    use Pairing::*;
    [
        Cancel,
        CancelUpTo,
        Beating,
        AboveAll,
        Intersection,
        Union,
        Pour,
    ]
};

#[derive(Clone, Debug)]
enum Step {
    Highest(u32),
    Lowest(u32),
    Ends(u32, u32),
    DropHighest(u32),
    DropLowest(u32),
    Places(Order, Vec<u32>),
    Filter(Vec<i64>),
    Unique,
    Sets(u32, u32),
    Reroll(u32, Distribution, Vec<i64>),
    Against(Pairing, Box<Plan>),
}

/// A pool, in a form that can also be listed.
#[derive(Clone, Debug)]
struct Plan {
    source: Source,
    beside: Option<Distribution>,
    steps: Vec<Step>,
}

fn joined(a: &[i64], b: &[i64]) -> Vec<i64> {
    let mut faces = [a, b].concat();
    faces.sort();
    faces
}

fn poured(a: &Listing, b: &Listing) -> Listing {
    a.zip_with(b, |a, b| joined(a, b)).unwrap()
}

fn repeated(one: &Listing, count: usize) -> Listing {
    (0..count).fold(Distribution::constant(vec![]), |all, _| poured(&all, one))
}

fn rolls(die: &Distribution, count: usize) -> Listing {
    repeated(&die.map(|&face| vec![face]), count)
}

fn chain(die: &Distribution, depth: u32, explodes: &[i64]) -> Listing {
    let rest = (depth > 0).then(|| chain(die, depth - 1, explodes));
    let from = |face: &i64| match &rest {
        Some(rest) if explodes.contains(face) => rest.map(|rest| joined(rest, &[*face])),
        _ => Distribution::constant(vec![*face]),
    };
    die.and_then(|face| Ok(from(face))).unwrap()
}

fn copies(faces: &[i64], face: i64) -> usize {
    faces.iter().filter(|&&other| other == face).count()
}

impl Pairing {
    fn pool(self, ours: Pool, theirs: &Pool) -> Pool {
        match self {
            Pairing::Cancel => ours.cancel(theirs),
            Pairing::CancelUpTo => ours.cancel_up_to(theirs),
            Pairing::Beating => ours.beating(theirs),
            Pairing::AboveAll => ours.above_all(theirs),
            Pairing::Intersection => ours.intersection(theirs),
            Pairing::Union => ours.union(theirs),
            Pairing::Pour => ours.pour(theirs),
        }
    }

    fn by_hand(self, ours: &[i64], theirs: &[i64]) -> Vec<i64> {
        let without = |removes: fn(&i64, &i64) -> bool| {
            let mut left = ours.to_vec();
            for their in theirs.iter().rev() {
                if let Some(place) = left.iter().rposition(|our| removes(our, their)) {
                    left.remove(place);
                }
            }
            left
        };
        let beats_all = |our: &i64| theirs.iter().all(|their| our > their);
        match self {
            Pairing::Cancel => without(i64::eq),
            Pairing::CancelUpTo => without(i64::le),
            Pairing::Beating => {
                let pairs = ours.iter().rev().zip(theirs.iter().rev());
                let won = pairs.filter(|(our, their)| our > their).map(|pair| *pair.0);
                joined(&won.collect::<Vec<_>>(), &[])
            }
            Pairing::AboveAll => ours.iter().copied().filter(beats_all).collect(),
            Pairing::Intersection => Pairing::Cancel.by_hand(ours, &without(i64::eq)),
            Pairing::Union => joined(&without(i64::eq), theirs),
            Pairing::Pour => joined(ours, theirs),
        }
    }
}

impl Step {
    fn pool(&self, pool: Pool) -> Pool {
        match self.clone() {
            Step::Highest(count) => pool.highest(count),
            Step::Lowest(count) => pool.lowest(count),
            Step::Ends(low, high) => pool.ends(low, high),
            Step::DropHighest(count) => pool.drop_highest(count),
            Step::DropLowest(count) => pool.drop_lowest(count),
            Step::Places(order, places) => pool.keep_places(order, &places),
            Step::Filter(faces) => pool.keep_that(move |face| faces.contains(face)),
            Step::Unique => pool.unique(),
            Step::Sets(least, most) => pool.keep_sets(least..=most),
            Step::Reroll(count, die, faces) => {
                pool.reroll_lowest(count, die, move |face| faces.contains(face))
            }
            Step::Against(pairing, other) => pairing.pool(pool, &other.pool()),
        }
    }

    fn listing(&self, before: &Listing) -> Listing {
        let keep = |is_kept: &dyn Fn(&[i64], u32, u32) -> bool| {
            before.map(|faces| {
                let len = faces.len() as u32;
                let kept = (0..len).filter(|&below| is_kept(faces, below, len - 1 - below));
                kept.map(|place| faces[place as usize]).collect()
            })
        };
        match self {
            Step::Highest(count) => keep(&|_, _, above| above < *count),
            Step::Lowest(count) => keep(&|_, below, _| below < *count),
            Step::Ends(low, high) => keep(&|_, below, above| below < *low || above < *high),
            Step::DropHighest(count) => keep(&|_, _, above| above >= *count),
            Step::DropLowest(count) => keep(&|_, below, _| below >= *count),
            Step::Places(Order::Ascending, places) => {
                keep(&|_, below, _| places.contains(&(below + 1)))
            }
            Step::Places(_, places) => keep(&|_, _, above| places.contains(&(above + 1))),
            Step::Filter(kept) => keep(&|faces, at, _| kept.contains(&faces[at as usize])),
            Step::Unique => {
                keep(&|faces, at, _| !faces[..at as usize].contains(&faces[at as usize]))
            }
            Step::Sets(least, most) => keep(&|faces, at, _| {
                (*least..=*most).contains(&(copies(faces, faces[at as usize]) as u32))
            }),
            Step::Reroll(count, die, matching) => {
                let reroll = |faces: &Vec<i64>| {
                    let taken = faces.iter().copied().filter(|face| matching.contains(face));
                    let taken: Vec<_> = taken.take(*count as usize).collect();
                    let left = Pairing::Cancel.by_hand(faces, &taken);
                    Ok(rolls(die, taken.len()).map(|fresh| joined(&left, fresh)))
                };
                before.and_then(reroll).unwrap()
            }
            Step::Against(pairing, other) => before
                .zip_with(&other.listing(), |a, b| pairing.by_hand(a, b))
                .unwrap(),
        }
    }
}

impl Plan {
    fn of(source: Source, steps: impl IntoIterator<Item = Step>) -> Plan {
        Plan {
            source,
            beside: None,
            steps: steps.into_iter().collect(),
        }
    }

    fn pool(&self) -> Pool {
        let first = match self.source.clone() {
            Source::Dice(die, count) => Pool::new(die, count),
            Source::Exploding(die, count, depth, on) => {
                Pool::exploding(die, count, depth, |face| on.contains(face))
            }
            Source::Deal(cards, count) => Deck::from_cards(cards).unwrap().deal(count).unwrap(),
            Source::Known(faces) => Pool::known(faces),
        };
        // `with` must put this die before every operator.
        let pool = self.steps.iter().fold(first, |pool, step| step.pool(pool));
        self.beside.iter().fold(pool, |pool, die| pool.with(die, 1))
    }

    fn listing(&self) -> Listing {
        let first = match &self.source {
            Source::Dice(die, count) => rolls(die, *count as usize),
            Source::Exploding(die, count, depth, on) => {
                repeated(&chain(die, *depth, on), *count as usize)
            }
            Source::Deal(cards, count) => {
                let subsets = (0..1u32 << cards.len()).filter(|set| set.count_ones() == *count);
                let hands = subsets.map(|set| {
                    let dealt = (0..cards.len()).filter(|card| set >> card & 1 == 1);
                    (
                        joined(&dealt.map(|card| cards[card]).collect::<Vec<_>>(), &[]),
                        1,
                    )
                });
                Distribution::from_weights(hands).unwrap()
            }
            Source::Known(faces) => Distribution::constant(joined(faces, &[])),
        };
        let all = self
            .beside
            .iter()
            .fold(first, |all, die| poured(&all, &rolls(die, 1)));
        self.steps.iter().fold(all, |all, step| step.listing(&all))
    }

    #[track_caller]
    fn check_hands(&self) {
        let hands = self.pool().hands().unwrap();
        assert_eq!(
            hands,
            self.listing().map(|faces| Hand::from(faces.clone())),
            "{self:?}"
        );
    }
}

fn face() -> impl Strategy<Value = i64> + Clone {
    prop_oneof![20 => 1..=4i64, 1 => Just(-2), 1 => Just(0), 1 => Just(900)]
}

fn die() -> impl Strategy<Value = Distribution> + Clone {
    // Weights of 40 bits take the totals past one word and past two.
    let weight = prop_oneof![6 => 1..4u64, 1 => Just((1 << 40) + 1)];
    let loaded =
        vec((face(), weight), 1..=4).prop_map(|pairs| Distribution::from_weights(pairs).unwrap());
    prop_oneof![(2..=4u32).prop_map(d), loaded]
}

fn source() -> impl Strategy<Value = Source> + Clone {
    prop_oneof![
        4 => (die(), 0..=4u32).prop_map(|(die, count)| Source::Dice(die, count)),
        3 => (die(), 0..=2u32, 0..=2u32, vec(face(), 0..=3))
            .prop_map(|(die, count, depth, on)| Source::Exploding(die, count, depth, on)),
        2 => (vec(face(), 4..=7), 0..=4u32).prop_map(|(cards, count)| Source::Deal(cards, count)),
        1 => vec(face(), 0..=4).prop_map(Source::Known),
    ]
}

fn step_alone() -> impl Strategy<Value = Step> + Clone {
    let order = prop::sample::select(&ORDERS[..]);
    prop_oneof![
        (0..=4u32).prop_map(Step::Highest),
        (1..=4u32).prop_map(Step::Lowest),
        (0..=2u32, 0..=2u32).prop_map(|(low, high)| Step::Ends(low, high)),
        (0..=2u32).prop_map(Step::DropHighest),
        (0..=2u32).prop_map(Step::DropLowest),
        (order, vec(1..=4u32, 0..=4)).prop_map(|(order, places)| Step::Places(order, places)),
        vec(face(), 2..=6).prop_map(Step::Filter),
        Just(Step::Unique),
        (0..=2u32, 1..=3u32).prop_map(|(least, most)| Step::Sets(least, most)),
        (0..=3u32, die(), vec(face(), 0..=3))
            .prop_map(|(count, die, on)| Step::Reroll(count, die, on)),
    ]
}

fn plan_of(step: impl Strategy<Value = Step>, most: usize) -> impl Strategy<Value = Plan> {
    let parts = (source(), prop::option::of(die()), vec(step, 0..=most));
    parts.prop_map(|(source, beside, steps)| Plan {
        source,
        beside,
        steps,
    })
}

fn plan() -> impl Strategy<Value = Plan> {
    plan_of(step_alone(), 2).prop_recursive(2, 4, 2, |other| {
        let against = (prop::sample::select(&PAIRINGS[..]), other);
        let against = against.prop_map(|(pairing, other)| Step::Against(pairing, other.into()));
        plan_of(prop_oneof![step_alone(), against], 3)
    })
}

fn set_sizes(faces: &[i64]) -> Vec<u32> {
    let mut sizes: Vec<_> = faces
        .chunk_by(i64::eq)
        .map(|set| set.len() as u32)
        .collect();
    sizes.sort_by(|a, b| b.cmp(a));
    sizes
}

fn largest_set(faces: &[i64], wild: &[i64]) -> i64 {
    let sizes = faces.iter().map(|face| {
        faces
            .iter()
            .filter(|&other| other == face || wild.contains(other))
            .count()
    });
    sizes.max().unwrap_or(0) as i64
}

fn longest_straight(faces: &[i64], wild: &[i64]) -> i64 {
    let plain: BTreeSet<_> = faces.iter().filter(|face| !wild.contains(face)).collect();
    let wilds = faces.iter().filter(|face| wild.contains(face)).count();
    let from = |&&first: &&i64| {
        (first..)
            .filter(|face| !plain.contains(face))
            .nth(wilds)
            .unwrap()
            - first
    };
    plain.iter().map(from).max().unwrap_or(wilds as i64)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn chains_of_operators_leave_the_listed_hands(plan in plan()) {
        plan.check_hands();
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_question_matches_the_listing(plan in plan(), wild in vec(face(), 1..=2), weights in vec(-3..=3i64, 0..=4)) {
        let (pool, listing) = (plan.pool(), plan.listing());
        let is_wild = |face: &i64| wild.contains(face);
        prop_assert_eq!(pool.sum()?, listing.map(|faces| faces.iter().sum()));
        prop_assert_eq!(pool.sum_by(|face| face % 3 - 1)?, listing.map(|faces| faces.iter().map(|face| face % 3 - 1).sum()));
        prop_assert_eq!(pool.count()?, listing.map(|faces| faces.len() as i64));
        prop_assert_eq!(pool.count_that(|&face| face == 2)?, listing.map(|faces| copies(faces, 2) as i64));
        prop_assert_eq!(pool.set_sizes()?, listing.map(|faces| set_sizes(faces)));
        prop_assert_eq!(pool.largest_set()?, listing.map(|faces| largest_set(faces, &[])));
        prop_assert_eq!(pool.largest_set_with_wilds(is_wild)?, listing.map(|faces| largest_set(faces, &wild)));
        prop_assert_eq!(pool.longest_straight()?, listing.map(|faces| longest_straight(faces, &[])));
        prop_assert_eq!(pool.longest_straight_with_wilds(is_wild)?, listing.map(|faces| longest_straight(faces, &wild)));
        for order in ORDERS {
            let sorted = listing.map(|faces| match order {
                Order::Ascending => faces.clone(),
                Order::Descending => faces.iter().rev().copied().collect(),
            });
            let weighted = sorted.map(|faces| faces.iter().zip(&weights).map(|(a, b)| a * b).sum());
            prop_assert_eq!(pool.weighted_sum(order, &weights)?, weighted);
            let append = |seen: Vec<i64>, &face: &i64, count| [seen, vec![face; count as usize]].concat();
            prop_assert_eq!(pool.fold(order, vec![], append)?, sorted);
        }
    }

    #[test]
    fn two_pools_compare_as_their_listings_do(ours in plan(), theirs in plan_of(step_alone(), 2)) {
        let (a, b) = (ours.pool(), theirs.pool());
        let pairs = ours.listing().zip_with(&theirs.listing(), |a, b| (a.clone(), b.clone()))?;
        let contains = pairs.map(|(a, b)| Pairing::Cancel.by_hand(b, a).is_empty());
        prop_assert_eq!(a.contains(&b)?, contains);
        let dominates = pairs.map(|(a, b)| a.len() >= b.len() && a.iter().rev().zip(b.iter().rev()).all(|(a, b)| a >= b));
        prop_assert_eq!(a.dominates(&b)?, dominates);
        let lead = Pool::fold_together([&a, &b], Order::Ascending, 0, |lead, face, [a, b]| lead + face * (i64::from(a) - i64::from(b)))?;
        prop_assert_eq!(lead, pairs.map(|(a, b)| a.iter().sum::<i64>() - b.iter().sum::<i64>()));
    }
}

#[test]
fn every_pairing_works_on_pools_whose_sizes_vary() {
    let ours = || Source::Exploding(d(4), 3, 1, vec![1, 4]);
    let theirs = Plan::of(
        Source::Dice(d(5), 4),
        [Step::Unique, Step::Filter(vec![1, 2, 3, 5])],
    );
    for pairing in PAIRINGS {
        let against = Step::Against(pairing, theirs.clone().into());
        Plan::of(ours(), [against.clone()]).check_hands();
        Plan::of(ours(), [Step::DropLowest(1), against, Step::Ends(1, 2)]).check_hands();
    }
}

#[test]
fn a_long_chain_of_opponents_costs_no_more_than_its_hands() {
    let one = Plan::of(Source::Dice(d(4), 1), []);
    let rounds = [
        Pairing::Cancel,
        Pairing::Union,
        Pairing::CancelUpTo,
        Pairing::Pour,
    ]
    .repeat(8);
    let steps = rounds
        .into_iter()
        .flat_map(|pairing| [Step::Against(pairing, one.clone().into()), Step::Highest(3)]);
    // Without a way back to the hands, the nodes would double 32 times.
    Plan::of(Source::Dice(d(4), 3), steps).check_hands();
}

#[test]
fn operators_answer_pools_with_far_too_many_hands_to_list() {
    let limits = Limits::new().steps(100_000_000);
    // Some die survives exactly if our highest is above theirs.
    let side = Pool::new(d(20), 30).limits(limits);
    let top = side.clone().highest(1).sum().unwrap();
    let survivors = side.clone().above_all(&side).count().unwrap();
    assert_eq!(
        survivors.at_least(&1),
        top.compare(&top).unwrap().probability(&Ordering::Greater)
    );

    // Each of our dice is either cancelled or left.
    let side = Pool::exploding(d(6), 4, 9, |&face| face == 6).limits(limits);
    let mean = |pool: Pool| pool.count().unwrap().mean();
    let (left, matched) = (
        mean(side.clone().cancel(&side)),
        mean(side.clone().intersection(&side)),
    );
    assert_eq!(left + matched, mean(side));
}

#[test]
fn a_reroll_that_overflows_only_in_part_is_summed() {
    let low = Distribution::constant(i64::MIN);
    let rerolled = Pool::known([i64::MAX, i64::MAX, 0]).reroll_lowest(1, low, |&face| face == 0);
    assert_eq!(
        rerolled.sum().unwrap(),
        Distribution::constant(i64::MAX - 1)
    );
}

#[test]
fn the_cutoff_chance_counts_every_exploding_die() {
    let sixes = |count, depth| Pool::exploding(d(6), count, depth, |&face| face == 6);
    let chance = |pool: Pool| pool.cutoff_chance().unwrap();
    assert_eq!(chance(Pool::new(d(6), 3)), 0.into());
    assert_eq!(chance(sixes(0, 2)), 0.into());
    assert_eq!(chance(sixes(1, 0)), fraction("1/6"));
    assert_eq!(chance(sixes(2, 1).highest(1)), fraction("71/1296"));
    assert_eq!(chance(sixes(1, 0).cancel(&sixes(1, 1))), fraction("41/216"));
    assert_eq!(chance(Pool::exploding(d(6), 2, 3, |_| true)), 1.into());
}

#[test]
fn the_tighter_limits_of_two_pools_apply() {
    let (free, tight) = (
        Pool::new(d(6), 5),
        Pool::new(d(6), 5).limits(Limits::new().steps(400)),
    );
    for pairing in PAIRINGS {
        for (a, b) in [(&free, &tight), (&tight, &free)] {
            assert!(
                pairing
                    .pool(a.clone(), b)
                    .largest_set()
                    .unwrap_err()
                    .is_too_large()
            );
        }
    }
}

#[test]
fn set_sizes_agree_between_their_three_methods() {
    // A filter that keeps every die hides the closed form. Bits hold up to 127 dice.
    for (sides, count) in [(365, 7), (9, 12), (2, 127), (2, 128), (3, 30)] {
        let pool = Pool::new(d(sides), count);
        assert_eq!(
            pool.set_sizes().unwrap(),
            pool.keep_that(|_| true).set_sizes().unwrap()
        );
    }
    let birthdays = Pool::new(d(365), 23).set_sizes().unwrap();
    let all_differ = (343..=365).fold(Fraction::from(1), |chance, free| {
        chance * Fraction::new(free, 365).unwrap()
    });
    assert_eq!(birthdays.outcomes().len(), 1255);
    assert_eq!(birthdays.probability(&vec![1; 23]), all_differ);
}

#[test]
fn rerolling_the_lowest_is_the_best_play_for_a_sum() {
    let game = dice::reroll::Game::new(d(6), 6).reroll_at_most(2);
    let best = game.maximize(|hand| hand.iter().sum::<i64>()).unwrap();
    let pool = Pool::new(d(6), 6).reroll_lowest(2, d(6), |&face| face <= 3);
    assert_eq!(&pool.sum().unwrap().mean(), best.value());
}
