//! A frozen program that uses every item of release 0.1.0. Add to it; never change it.
//!
//! Generic functions state the weakest bounds that the release accepted, and each result has its
//! type written out, so a tighter bound or a changed type fails to compile.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::{FusedIterator, Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Range, Sub, SubAssign};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;
use std::str::FromStr;

use dice::design::{
    Circle, CircleSearch, Constraints, Design, Objective, OptimalDice, PairSearch, Ties,
    optimal_dice, optimize_faces, win_chances,
};
use dice::notation::{Evaluation, Options};
use dice::report::{Report, View, percent};
use dice::reroll::{Game, Policy, Position, Strategy, best_strategy};
use dice::{
    BigInt, BigRational, BigUint, Deck, Die, Distribution, Error, Expr, Fraction, Hand, Iter,
    Limits, Order, Pool, Rank, Result, Stopped, d,
};

/// `implements!(A, B: Traits)` compiles if each type has the traits.
macro_rules! implements {
    ($($type:ty),+ : $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implements!(Error, Constraints, Objective, OptimalDice: Clone + Debug + Send + Sync + Unpin + 'static);
implements!(
    Ties, Evaluation, Pool, Expr, Die, Stopped, Circle, Hand, PairSearch, Order, Options, Strategy,
    Position, View, CircleSearch, Distribution, Rank, Policy, Deck, Iter<'static>, Limits, Report,
    Design, Game, Fraction:
    Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);
implements!(
    Ties, Evaluation, Expr, Die, Stopped, Circle, Hand, Order, Options, Strategy, Position, View,
    Distribution, Rank, Deck, Limits, Design, Fraction: Eq + Hash
);
implements!(Ties, Order, View, Rank, Limits: Copy);
implements!(Die, Hand, Rank, Fraction: Ord + Display);
implements!(Hand, Options, View, Limits, Report, Fraction: Default);
implements!(Expr, Hand, Fraction: FromStr<Err = Error> + Display);
implements!(Error: std::error::Error);
implements!(OptimalDice: FusedIterator<Item = Result<Die>>);
implements!(Iter<'static>: FusedIterator<Item = (&'static i64, Fraction)> + DoubleEndedIterator + ExactSizeIterator);
implements!(Hand: FromIterator<i64> + From<[i64; 2]> + From<Vec<i64>> + From<&'static Hand> + IntoIterator<Item = i64>);
implements!(&'static Hand: IntoIterator<Item = &'static i64>);
implements!(&'static Distribution: IntoIterator<IntoIter = Iter<'static>>);
implements!(Die, &'static Die, &'static Distribution: Into<Distribution>);
implements!(Fraction: Into<BigRational> + Sum + Sum<i64> + Product + Product<&'static Fraction>);
implements!(BigRational, &'static Fraction: Into<Fraction>);

macro_rules! into_fractions {
    ($($type:ty),+) => { implements!($($type, &'static $type),+ : Into<Fraction>); };
}
into_fractions!(
    bool, u8, u16, u32, u64, u128, usize, BigUint, i8, i16, i32, i64, i128, isize, BigInt
);

macro_rules! operators {
    ($Out:ty, $($Op:ident $OpAssign:ident),+) => {$(
        implements!($Out, &'static $Out, i64: $Op<$Out, Output = $Out> + $Op<&'static $Out, Output = $Out>);
        implements!($Out, &'static $Out: $Op<i64, Output = $Out> + $Op<&'static i64, Output = $Out> + Neg<Output = $Out>);
        implements!($Out: $OpAssign + $OpAssign<&'static $Out> + $OpAssign<i64> + $OpAssign<&'static i64>);
    )+};
}
operators!(Fraction, Add AddAssign, Sub SubAssign, Mul MulAssign, Div DivAssign);
operators!(Distribution, Add AddAssign, Sub SubAssign, Mul MulAssign);
implements!(&'static i64: Add<Distribution> + Sub<&'static Distribution> + Mul<Distribution>);

#[cfg(feature = "serde")]
implements!(Fraction, Die, Hand, Rank, Distribution: serde::Serialize + serde::de::DeserializeOwned);
#[cfg(feature = "rand")]
implements!(dice::Sampler: rand::distr::Distribution<i64> + Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);

const LIMITS: Limits = Limits::new()
    .steps(1u64 << 30)
    .memory(1u64 << 28)
    .length(99usize)
    .nesting(9u32);
const OPTIONS: Options = Options::new().depth(2u32).limits(LIMITS);

fn listed<I>(items: impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone) -> Vec<I> {
    items.collect()
}

fn with_no_bounds<T>(roll: &Distribution<T>, stopped: Stopped<T>, hand: &Hand<T>, deck: &Deck<T>) {
    let _: Iter<'_, T> = roll.iter();
    let _: [Vec<&T>; 2] = [listed(roll.outcomes()), listed(roll.by_likelihood())];
    let _: (Vec<(&T, BigUint)>, BigUint) = (listed(roll.weights()), roll.total_weight());
    let _: [Vec<(&T, Fraction)>; 2] = [listed(roll.at_most_table()), listed(roll.at_least_table())];
    let _: (&Distribution<T>, &Fraction) = (stopped.distribution(), stopped.expected_steps());
    let _: Distribution<T> = stopped.into_distribution();
    let _: (&[T], std::slice::Iter<'_, T>, usize, bool) =
        (hand.faces(), hand.iter(), hand.len(), hand.is_empty());
    let _: (u64, bool) = (deck.len(), deck.is_empty());
}

/// The closures count their calls, so they are neither `Fn` nor `Send`.
fn any_outcomes<T: Ord + Clone>(a: T, b: T) -> Result<Fraction> {
    let mut calls = Rc::new(0);
    let mut is_a = |face: &T| {
        *Rc::make_mut(&mut calls) += 1;
        *face == a
    };
    let die: Die<T> = Die::from_faces([a.clone(), b.clone()])?;
    let (faces, roll): (&[T], Distribution<T>) = (die.faces(), die.distribution());
    let _: [Fraction; 4] = [
        roll.probability(&a),
        roll.at_least(&a),
        roll.at_most(&a),
        roll.mean_of(&mut is_a),
    ];
    let _: [&T; 4] = [
        roll.lowest(),
        roll.highest(),
        roll.quantile(1)?,
        roll.median(),
    ];
    let _: Vec<&T> = listed(roll.modes());
    let _: Distribution<Ordering> = roll.compare(&roll)?;
    let _: [Distribution<bool>; 4] = [
        roll.map(&mut is_a),
        roll.zip_with(&d(2), |face, _| is_a(face))?,
        roll.and_then(|face| Ok(Distribution::constant(is_a(face))))?,
        roll.total_of(2u32, false, |&seen, face| seen | is_a(face))?,
    ];
    let _: [Distribution<T>; 8] = [
        Distribution::from_weights([(a.clone(), 2u8)])?,
        Distribution::mixture([(&die, Fraction::from(2))])?,
        roll.given(&mut is_a)?,
        roll.max(&roll)?,
        roll.min(&roll)?,
        roll.reroll(1u32, &mut is_a)?,
        roll.reroll_until(&mut is_a)?,
        roll.repeat(2u32, |face| roll.reroll(is_a(face).into(), |_| true))?,
    ];
    #[cfg(feature = "rand")]
    let _: dice::Sampler<T> = roll.sampler();
    let hand: Hand<T> = faces.iter().cloned().collect();
    let _: (usize, Option<(&T, usize)>) = (hand.count(&a), hand.sets().clone().next_back());
    let _: Deck<T> = Deck::from_counts([(b.clone(), 2u32)])?;
    let deck: Deck<T> = Deck::from_cards(faces.to_vec())?;
    with_no_bounds(
        &roll,
        roll.repeat_until(&mut is_a, |_| Ok(roll.clone()))?,
        &hand,
        &deck,
    );

    let pool: Pool<T> = deck.deal(1u32)?.with(&die, 5u32).highest(5u32).lowest(4u32);
    let pool: Pool<T> = pool
        .ends(2u32, 2u32)
        .drop_highest(1u32)
        .drop_lowest(1u32)
        .limits(LIMITS);
    let _: Distribution<Hand<T>> = pool.hands()?;
    let _: Distribution<Vec<u32>> = pool.set_sizes()?;
    let _: [Distribution; 3] = [
        pool.largest_set()?,
        pool.sum_by(|face| (*face == a).into())?,
        pool.count_that(|face| *face == a)?,
    ];

    let loaded = Distribution::from_weights([(a.clone(), 3), (b.clone(), 1)])?;
    let game: Game<T> = Game::new(&die, 1u32)
        .with(loaded, 1u32)
        .rerolls(1u32)
        .reroll_at_most(2u32);
    let game: Game<T> = game.never_reroll(a.clone()).lock_kept().limits(LIMITS);
    let policy: Policy<T> = game.maximize(|hand: &Hand<T>| hand.iter().all(&mut is_a))?;
    let position: Position<T> = Position::new([a.clone()])
        .with([b.clone()])
        .locked(Vec::new());
    let _: Strategy<T> = policy.strategy_at(&position, 1u32)?;
    let _: Vec<Strategy<T>> = policy.strategies_at(&position, 1u32)?;
    let _: Distribution<Hand<T>> = policy.final_hands()?;
    assert_eq!(policy.value().to_string(), "45/64");

    let policy = Game::new(&die, 2)
        .rerolls(1)
        .maximize(|hand| hand.count(&a))?;
    let _: Vec<Strategy<T>> = policy.strategies(&hand, 1u32)?;
    let best: Strategy<T> = policy.strategy(&hand, 1u32)?;
    let _: ([&Hand<T>; 2], &Fraction) = ([best.keep(), best.reroll()], best.value());
    let _: [&[Hand<T>]; 2] = [best.keep_by_kind(), best.reroll_by_kind()];
    Ok(roll.probability_that(is_a))
}

fn folds<T: Ord + Clone + Sync, S: Ord + Hash + Clone + Send + Sync>(
    face: T,
    state: S,
) -> Result<bool> {
    let pool = Pool::new(Distribution::constant(face), 2u32);
    let one: Distribution<S> =
        pool.fold(Order::Ascending, state.clone(), |state, _: &T, _: u32| {
            state
        })?;
    let step = |state, _: &T, _: [u32; 2]| state;
    Ok(one == Pool::fold_together([&pool, &pool], Order::Descending, state, step)?)
}

fn reports<T: Ord + Clone + Display>(face: T) -> [String; 3] {
    let report: Report<T> = Report::new().with(1, Distribution::constant(face));
    let report: Report<T> = report.view(View::AtLeast).fractions(true).max_rows(9usize);
    [
        report.table().to_string(),
        report.csv().to_string(),
        report.svg().to_string(),
    ]
}

#[test]
fn outcomes_need_only_their_released_bounds() -> Result<()> {
    let [hit, miss] = ["hit", "miss"].map(String::from);
    assert_eq!(
        any_outcomes(Rc::new(&hit), Rc::new(&miss))?,
        Fraction::new(1, 2)?
    );
    assert!(folds(&hit, &miss)?);
    assert!(
        reports(Rc::new(&hit))
            .iter()
            .all(|text| text.contains("hit"))
    );
    Ok(())
}

#[test]
fn integer_rolls() -> Result<()> {
    let die: Distribution = d(6u32);
    let _: (Fraction, f64) = (die.variance(), die.standard_deviation());
    let _: Fraction = die.cutoff_chance(1u32, |&face| face == 6)?;
    let pool: Pool = Pool::new(Die::standard(6u32)?, 2u32);
    let rolls: [Distribution; 11] = [
        die.explode(1u32, |&face| face == 6)?,
        die.sum_of(2u32)?,
        Distribution::sum_all([(&die, 2u32)])?,
        die.sum_of_rolled(&d(3))?,
        die.checked_add(&die)?,
        die.checked_sub(&die)?,
        die.checked_neg()?,
        die.checked_mul(&die)?,
        die.div_floor(&d(1))?,
        pool.sum()?,
        pool.longest_straight()?,
    ];
    let means = rolls.map(|roll| roll.mean().to_string());
    assert_eq!(means.join(" "), "49/12 7 7 7 7 0 -7/2 49/4 7/2 7 23/18");

    let half: Fraction = Fraction::new(BigInt::from(3), 2u8)?.checked_div(3)?;
    let parts: (BigInt, BigInt, f64) = (half.numer(), half.denom(), half.to_f64());
    assert_eq!(
        (parts, percent(&half)),
        ((1.into(), 2.into(), 0.5), "50.00%".into())
    );
    Ok(())
}

#[test]
fn notation_and_errors() -> Result<()> {
    let expr: Expr = Expr::parse_with("d2!", &OPTIONS)?;
    let evaluation: Evaluation = expr.evaluate(&OPTIONS)?;
    let _: (&Distribution, Distribution) = (evaluation.distribution(), expr.distribution()?);
    assert_eq!(evaluation.cutoff_chance(), &Fraction::new(1, 8)?);
    let _: Distribution = evaluation.into_distribution();

    let error: Error = "2d6r1".parse::<Expr>().unwrap_err();
    let _: (Option<Range<usize>>, &[String]) = (error.span(), error.rewrites());
    assert!(error.is_invalid_input() && error.annotate("2d6r1").to_string().contains('^'));
    assert!(!(error.is_no_solution() || error.is_overflow() || error.is_too_large()));
    let own: Result<(), Error> = Err(Error::other(std::fmt::Error));
    assert!(own.is_err_and(|own| own.is_other() && own.downcast_ref() == Some(&std::fmt::Error)));
    Ok(())
}

#[test]
fn design_and_the_contest() -> Result<()> {
    let constraints: Constraints = Constraints::from_values(3u32, [1i64, 2, 3, 4]).sum_within(..=8);
    let constraints = constraints.max_repeats(2u32).fixed([1i64]).limits(LIMITS);
    let _: Objective = Objective::net_score_against([d(4)], Ties::Half);
    let _: Objective = Objective::win_against([Die::standard(4)?], Ties::VoidRound);
    let best: Design = optimize_faces(&constraints, &Objective::mean_of(|&face: &i64| face))?;
    assert_eq!(
        (best.die().faces(), best.value()),
        (&[1, 3, 4][..], &Fraction::new(8, 3)?)
    );
    let objective = Objective::win_against([d(4)], Ties::Lose);
    let all: OptimalDice = optimal_dice(&Constraints::new(3u32, 1..=4).sum(8i64), &objective)?;
    assert_eq!(all.value(), &Fraction::new(5, 12)?);

    let pairs: Vec<(Die, Die)> = PairSearch::new(6u32, 6u32)
        .limits(LIMITS)
        .summing_to(d(6) + d(6))?;
    assert!(pairs.iter().any(|pair| {
        [&pair.0, &pair.1]
            .map(Die::to_string)
            .contains(&"1 3 4 5 6 8".into())
    }));
    let circle: Circle = CircleSearch::new(3u32, 3u32).limits(LIMITS).strongest()?;
    let chances: Vec<Vec<Fraction>> = win_chances(circle.dice())?;
    assert_eq!((chances.len(), circle.value()), (3, &Fraction::new(5, 9)?));

    let hand = Hand::from([6, 6, 6, 6, 6]);
    let best: Strategy = best_strategy(&hand)?;
    assert_eq!((best.keep(), hand.rank()), (&hand, Rank::FiveOfAKind));
    Ok(())
}

#[test]
fn enums_keep_their_variants() {
    use Rank::*;
    let place = |rank| match rank {
        Nothing => 0,
        Pair => 1,
        TwoPair => 2,
        ThreeOfAKind => 3,
        FiveHighStraight => 4,
        SixHighStraight => 5,
        FullHouse => 6,
        FourOfAKind => 7,
        FiveOfAKind => 8,
    };
    assert_eq!(place(FullHouse), FullHouse as u8);
    let (Order::Ascending | Order::Descending) = Order::Ascending;
    assert!(View::default() == View::Exactly && View::AtLeast != View::AtMost);
}

#[test]
fn a_pool_may_outlast_the_faces_that_it_borrows() -> Result<()> {
    let mut pools = Vec::new();
    let name = String::from("hit");
    pools.push(Pool::new(Distribution::constant(name.as_str()), 2));
    assert_eq!(pools[0].largest_set()?, Distribution::constant(2));
    Ok(())
}
