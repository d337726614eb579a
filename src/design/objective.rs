//! What makes one die better than another.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use super::blanks::Blanks;
use super::scores::Scores;
use crate::limits::{budget, cost, prices};
use crate::{Distribution, Error, Fraction, Result};

/// What a tie is worth when a die is rolled against its opponents, all at once.
///
/// | Rule | Strictly highest | Tied for highest | With no opponents |
/// |---|---|---|---|
/// | `Lose` | 1 | 0 | 1 |
/// | `VoidRound` | 1, or 0 if two opponents match | 0 | 1 |
/// | `Half` | 1 | 1/2, however many share the tie | 1 |
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, Objective, Ties, optimize_faces};
///
/// let always_two = Constraints::new(1, 2..=2);
/// let value = |ties| {
///     let against_two_coins = Objective::win_against([d(2), d(2)], ties);
///     optimize_faces(&always_two, &against_two_coins).map(|best| best.value().to_string())
/// };
/// assert_eq!(value(Ties::Lose)?, "1/4");
/// assert_eq!(value(Ties::VoidRound)?, "0");
/// assert_eq!(value(Ties::Half)?, "5/8");
/// # Ok::<(), dice::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ties {
    /// The die must be strictly highest. Ties among the opponents do not matter.
    Lose,
    /// Nobody scores if any two dice match, even two opponents.
    VoidRound,
    /// A tie for highest is worth half a win, whether with one opponent or with several.
    Half,
}

/// What to maximize: a score for each face, averaged over the faces of the die, or the lowest of
/// several such averages.
///
/// ```
/// use dice::d;
/// use dice::design::{Constraints, Objective, Ties, optimize_faces};
///
/// let beat_2d6 = Objective::win_against([d(6) + d(6)], Ties::Lose);
/// let best = optimize_faces(&Constraints::new(6, 1..=12).sum(42), &beat_2d6)?;
/// assert_eq!(best.die().faces(), [1, 1, 10, 10, 10, 10]);
/// assert_eq!(best.value().to_string(), "5/9");
/// # Ok::<(), dice::Error>(())
/// ```
///
/// # Cost
///
/// Opponents take a few operations on big integers for each of their outcomes, and equal
/// opponents are counted once.
///
/// [`Ties::VoidRound`] has to count the ways in which all opponents differ, which in general is
/// as hard as the permanent of a matrix. Each outcome then costs O(g (m₁ + 1) ⋯ (m_g + 1)), if
/// its place is within the ranges of g kinds of opponent that share outcomes, with mᵢ copies of
/// each. The default limits allow about 19 different ones. Fair dice whose faces nest, as those of
/// standard dice do, cost only O(m₁ + ⋯ + m_g) an outcome.
#[derive(Clone)]
#[must_use]
pub struct Objective(Criterion);

#[derive(Clone)]
enum Criterion {
    Win(Opponents, Ties),
    Net(Opponents, Ties),
    Worst(Opponents, Ties),
    Mean(Arc<dyn Fn(&i64) -> Fraction + Send + Sync>),
}

/// Each kind of opponent with its number of copies, or why there were too many.
type Opponents = Result<Vec<(Distribution, u64)>>;

impl Objective {
    /// The chance of rolling higher than all of `opponents`, each rolled once.
    ///
    /// [`Ties`] says what a tie is worth. With no opponents every die wins for certain. See
    /// [`Objective`] for an example.
    pub fn win_against(
        opponents: impl IntoIterator<Item = impl Into<Distribution>>,
        ties: Ties,
    ) -> Self {
        Objective(Criterion::Win(grouped(opponents), ties))
    }

    /// The expected score when the highest die gains a point and the lowest loses one.
    ///
    /// The gain is that of [`win_against`](Self::win_against), and the loss is its mirror image
    /// under the same rule for [`Ties`]. So under `Half` a tie for lowest loses half a point,
    /// and a tie of all the dice scores 0. With no opponents the die is both highest and lowest,
    /// and scores 0.
    ///
    /// ```
    /// use dice::Die;
    /// use dice::design::{Constraints, Objective, Ties, optimize_faces};
    ///
    /// let opponents = [Die::from_faces([0, 8])?, Die::from_faces([1, 1, 4, 5, 6, 7])?];
    /// let net = Objective::net_score_against(opponents, Ties::VoidRound);
    /// let best = optimize_faces(&Constraints::new(6, 0..=8).sum(24), &net)?;
    /// assert_eq!(best.die().faces(), [2, 2, 2, 2, 8, 8]);
    /// assert_eq!(best.value().to_string(), "1/18");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn net_score_against(
        opponents: impl IntoIterator<Item = impl Into<Distribution>>,
        ties: Ties,
    ) -> Self {
        Objective(Criterion::Net(grouped(opponents), ties))
    }

    /// The lowest chance of winning against any one of `opponents`, each met alone.
    ///
    /// [`Ties`] says what a tie is worth; one against one, `VoidRound` is the same as `Lose`. With
    /// no opponents a search fails as invalid input.
    ///
    /// This is an integer program with a row for each opponent, solved by branch and bound. Its
    /// time can grow exponentially with the number of opponents that the best die does about
    /// equally well against.
    ///
    /// ```
    /// use dice::design::{Constraints, Objective, Ties, optimize_faces};
    /// use dice::{Die, d};
    ///
    /// let opponents = [d(8), Die::from_faces([3, 3, 3, 7])?.into()];
    /// let worst = Objective::worst_against(opponents, Ties::Half);
    /// let best = optimize_faces(&Constraints::new(4, 0..=8).sum(16), &worst)?;
    /// assert_eq!(best.die().faces(), [0, 0, 8, 8]);
    /// assert_eq!(best.value().to_string(), "15/32");
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn worst_against(
        opponents: impl IntoIterator<Item = impl Into<Distribution>>,
        ties: Ties,
    ) -> Self {
        Objective(Criterion::Worst(grouped(opponents), ties))
    }

    /// The mean of your own `score` of each face, as [`Distribution::mean_of`] gives it.
    ///
    /// To minimize a score, negate it. A search calls `score` once for each value that a face
    /// could take, and the default limits allow several hundred thousand of those.
    ///
    /// ```
    /// use dice::design::{Constraints, Objective, optimize_faces};
    ///
    /// let steadiest = Objective::mean_of(|face| -face * face);
    /// let best = optimize_faces(&Constraints::new(4, 1..=20).sum(22).max_repeats(1), &steadiest)?;
    /// assert_eq!(best.die().faces(), [4, 5, 6, 7]);
    /// # Ok::<(), dice::Error>(())
    /// ```
    pub fn mean_of<V: Into<Fraction>>(score: impl Fn(&i64) -> V + Send + Sync + 'static) -> Self {
        Objective(Criterion::Mean(Arc::new(move |face| score(face).into())))
    }

    /// The scores whose lowest mean counts. Each covers at least the fixed faces and every value
    /// that a blank may take.
    pub(super) fn scores(&self, blanks: &Blanks) -> Result<Vec<Scores>> {
        let scores = match &self.0 {
            Criterion::Win(Ok(all), ties) => Scores::against(all, *ties, &[1]).map(|s| vec![s]),
            Criterion::Net(Ok(all), ties) => Scores::against(all, *ties, &[1, -1]).map(|s| vec![s]),
            Criterion::Worst(Ok(all), _) if all.is_empty() => {
                return Err(Error::invalid_input(
                    "the worst case needs at least one opponent, not 0",
                ));
            }
            Criterion::Worst(Ok(all), ties) => {
                let alone = all.iter().map(|(opponent, _)| [(opponent.clone(), 1)]);
                alone
                    .map(|alone| Scores::against(&alone, *ties, &[1]))
                    .collect()
            }
            Criterion::Win(Err(error), _)
            | Criterion::Net(Err(error), _)
            | Criterion::Worst(Err(error), _) => Err(error.clone()),
            Criterion::Mean(score) => {
                let scores = Scores::by_caller(score.as_ref(), blanks).map(|s| vec![s]);
                return scores.map_err(|error| error.context("scoring every allowed value"));
            }
        };
        scores.map_err(|error| error.context("the odds against the opponents"))
    }
}

/// Groups a caller's opponents, which may be endless, in the order of their first appearance.
fn grouped(opponents: impl IntoIterator<Item = impl Into<Distribution>>) -> Opponents {
    // Counting the copies too bounds the time spent here, at about a million small dice.
    let room_for = |count: usize| budget::check_memory(cost!(count, 1000));
    budget::ceiling(|| {
        let (opponents, mut groups) = (opponents.into_iter(), HashMap::default());
        room_for(opponents.size_hint().0)?;
        for (place, opponent) in opponents.enumerate() {
            let opponent: Distribution = opponent.into();
            room_for(place)?;
            budget::spend(cost!(opponent.support().len(), prices::LOOKUP))?;
            groups.entry(opponent).or_insert((place, 0)).1 += 1;
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|group| group.1);
        Ok(Vec::from_iter(groups.into_iter().map(|g| (g.0, g.1.1))))
    })
}

impl fmt::Debug for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, opponents, ties) = match &self.0 {
            Criterion::Win(opponents, ties) => ("WinAgainst", opponents, ties),
            Criterion::Net(opponents, ties) => ("NetScoreAgainst", opponents, ties),
            Criterion::Worst(opponents, ties) => ("WorstAgainst", opponents, ties),
            Criterion::Mean(_) => return f.debug_struct("MeanOf").finish_non_exhaustive(),
        };
        f.debug_tuple(name).field(opponents).field(ties).finish()
    }
}
