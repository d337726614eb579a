//! Five game rules, modelled through the public API of `exact-dice` with default features.
//!
//! Each expected value comes from a separate enumeration in Python's exact fractions.

use dice::design::{Constraints, Objective, Ties, optimize_faces, win_chances};
use dice::report::{Report, View};
use dice::reroll::Game;
use dice::{Deck, Die, Distribution, Expr, Hand, Order, Pool, Result, d};

/// D&D death saves: three of 10+ stabilize, three failures kill, a 1 fails twice, a 20 revives.
fn death_saves() -> Result<()> {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Hero {
        Dying(u8, u8),
        Dead,
        Stable,
        Revived,
    }

    let save = "1d20 [death save]".parse::<Expr>()?.distribution()?;
    let end = Distribution::constant(Hero::Dying(0, 0)).repeat_until(
        |hero| !matches!(hero, Hero::Dying(..)),
        |&hero| {
            Ok(save.map(|&roll| match (hero, roll) {
                (_, 20) => Hero::Revived,
                (Hero::Dying(passed @ ..2, failed), 10..) => Hero::Dying(passed + 1, failed),
                (_, 10..) => Hero::Stable,
                (Hero::Dying(passed, 0), 1) => Hero::Dying(passed, 2),
                (Hero::Dying(passed, failed @ ..2), 2..) => Hero::Dying(passed, failed + 1),
                _ => Hero::Dead,
            }))
        },
    )?;
    let fate = end.distribution();
    assert_eq!(fate.probability(&Hero::Dead).to_string(), "3239/8000");
    assert_eq!(fate.probability(&Hero::Revived).to_string(), "1451/8000");
    assert_eq!(end.expected_steps().to_string(), "1451/400");
    Ok(())
}

/// Farkle: of six dice, triples and spare 1s and 5s score, or 1500 for a straight or three pairs.
fn farkle() -> Result<()> {
    let tally = |(points, singles, pairs), &face: &i64, count: u32| {
        let (triple, spare) = match face {
            1 => (1000, 100),
            5 => (500, 50),
            _ => (100 * face, 0),
        };
        (
            points + triple * i64::from(count / 3) + spare * i64::from(count % 3),
            singles + u32::from(count == 1),
            pairs + u32::from(count == 2),
        )
    };
    let throw = Pool::new(d(6), 6).fold(Order::Ascending, (0, 0, 0), tally)?;
    let score = throw.map(|&state| match state {
        (_, 6, _) | (_, _, 3) => 1500,
        (points, ..) => points,
    });
    assert_eq!(score.probability(&0).to_string(), "5/216");
    assert_eq!(score.mean().to_string(), "329875/864");
    Ok(())
}

/// Bridge: in a hand of 13, an ace counts 4 points, a king 3, a queen 2 and a jack 1.
fn high_card_points() -> Result<()> {
    let deck = Deck::from_counts([(4, 4), (3, 4), (2, 4), (1, 4), (0, 36)])?;
    let points = deck.deal(13)?.sum()?;
    let no_trump_range = points.probability_that(|total| (15..=17).contains(total));
    assert_eq!(no_trump_range.to_string(), "235708924/2334608675");

    let report = Report::new().with("points", &points).view(View::AtLeast);
    let csv = report.csv().to_string();
    let last_row: Vec<_> = csv.lines().last().unwrap().split(',').take(4).collect();
    assert_eq!(last_row, ["points", "37", "1", "158753389900"]);
    Ok(())
}

/// Roll Through the Ages: reroll twice for workers; skulls stay, and two cost 2, four cost 4.
fn roll_through_the_ages() -> Result<()> {
    let die = Die::from_faces(["coins", "either", "food", "good", "skull", "workers"])?;
    let turn = Game::new(die, 5).rerolls(2).never_reroll("skull");
    let policy = turn.maximize(|hand| {
        let workers = 3 * hand.count(&"workers") + 2 * hand.count(&"either");
        let penalty = match hand.count(&"skull") {
            2 => 2,
            4 => 4,
            _ => 0,
        };
        workers as i64 - penalty
    })?;
    assert_eq!(policy.value().to_string(), "2184625/331776");

    let hand = Hand::from(["coins", "either", "skull", "skull", "workers"]);
    let best = policy.strategy(&hand, 2)?;
    assert_eq!(best.reroll().faces(), ["coins"]);
    assert_eq!(best.value().to_string(), "19/4");
    Ok(())
}

/// Miwin's dice: which die of six different faces from 1 to 9, summing to 30, best beats all three?
fn miwins_dice() -> Result<()> {
    let set = [
        Die::from_faces([1, 2, 5, 6, 7, 9])?,
        Die::from_faces([1, 3, 4, 5, 8, 9])?,
        Die::from_faces([2, 3, 4, 6, 7, 8])?,
    ];
    let wins = win_chances(&set)?;
    for (i, row) in wins.iter().enumerate() {
        assert_eq!(row[(i + 1) % 3].to_string(), "17/36");
    }

    let constraints = Constraints::new(6, 1..=9).sum(30).max_repeats(1);
    let best = optimize_faces(&constraints, &Objective::win_against(&set, Ties::Lose))?;
    assert_eq!(best.die().faces(), [1, 2, 3, 7, 8, 9]);
    assert_eq!(best.value().to_string(), "79/324");
    Ok(())
}

fn main() -> Result<()> {
    death_saves()?;
    farkle()?;
    high_card_points()?;
    roll_through_the_ages()?;
    miwins_dice()
}
