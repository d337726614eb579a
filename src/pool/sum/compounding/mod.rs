//! Dropping a few of many compounding dice, in time that follows one period of the die's faces.
//!
//! [Marking](super::marks) the dropped dice takes a power of T(u) - T(v) for each pair of boundaries
//! u and v, where T counts the rolls of one die above a boundary. The binomial theorem splits that
//! power, so each end can be summed over its own boundaries first. And the die repeats itself: with
//! z for an explosion and its chance r, T is z^q·A/D in period q, where D is a multiple of 1 - z.
//! The *window* A is the same in every period. It has few terms if D has the factor 1 - x too.
//!
//! For d dice dropped at an end, h for the weight above a boundary, and t for a face, let
//!
//! ```text
//! Ψ(d, m) = Σ ± C(m, e)·x^((e-d)·t)·(-h·D)^e·A^(m-e),   over e < d and both sides of each t
//! ```
//!
//! The weight below a boundary is b - h, for a die of weight b. Expanding that too, the rolls whose
//! cuts fall in periods p < q, with d and d' dropped of n and k kept, are
//!
//! ```text
//! -Σ C(n, i)·b^i/D^(n-i) · r^(p·(d-i) + q·d') · z^(p·k) · Σ C(n-i, m)·(-1)^m·z^((q-p)·(m-d'))·Ψ(d-i, n-i-m)·Ψ(d', m)
//! ```
//!
//! over i < d and then m. The products do not depend on p or q. All the sums are taken
//! [in z](Decay), where their weights are short and dividing by 1 - z is a running sum. If both cuts
//! fall in one period, what is kept is a plain pool.

mod cuts;
mod die;
mod prediction;

use num_bigint::BigUint;
use num_traits::One;

use super::faces::Faces;
use crate::distribution::{Decay, Polynomial, SignedSum};
use crate::kernel::{SignedPolynomial, checked_binomial};
use crate::limits::{budget, cost, prices};
use crate::num::{Accumulator, checked_power, width_of};
use crate::rules::Selection;
use crate::{Distribution, Pool, Result};
use cuts::{CutTable, Cuts};
use die::CompoundingDie;

pub(super) struct Compounding<'a> {
    faces: Faces<'a>,
    die: CompoundingDie,
    decay: Decay,
}

/// The tables of Ψ at the high end, and the pairs of periods that the two cuts then fall in.
struct HighEnd {
    table: CutTable,
    periods: Vec<[i64; 2]>,
}

impl<'a> Compounding<'a> {
    /// `None` unless the die compounds towards one of its ends, and few dice are dropped.
    pub(super) fn new(faces: &Faces<'a>) -> Result<Option<Self>> {
        match Self::towards_the_top(faces.copied()?)? {
            None => Self::towards_the_top(faces.mirrored()?),
            found => Ok(found),
        }
    }

    fn towards_the_top(faces: Faces<'a>) -> Result<Option<Self>> {
        let Some(die) = CompoundingDie::find(&faces.terms)? else {
            return Ok(None);
        };
        // The factors of Ψ must fit a word.
        let beyond = faces.dropped[0].max(faces.dropped[1]) - 1;
        let factor = cost!(faces.count(), die.total).saturating_pow(cost!(beyond).min(64) as u32);
        let factors = cost!(factor.saturating_add(die.total as u64), 2 * die.faces.len());
        let fits = factors < SignedPolynomial::FACTOR_LIMIT && u32::try_from(faces.count()).is_ok();
        let decay = Decay {
            period: die.period.into(),
            chance: die.chance.map(|it| BigUint::from(it as u64)),
        };
        Ok(fits.then_some(Compounding { faces, die, decay }))
    }

    pub(super) fn sum(&self) -> Result<Distribution> {
        let (die, [low, high]) = (&self.die, self.faces.dropped);
        let total = checked_power(&(&die.unit * die.total as u64), self.faces.count())?;
        let apart = self.in_two_periods()?;
        let mut sums = SignedSum::dense([0, self.faces.highest()], &total)?;
        sums.add(&apart, false)?;
        drop(apart);
        let (repeated, cap) = self.faces.terms.split_at(self.faces.terms.len() - 1);
        let periods = repeated.chunks(die.faces.len()).filter(|_| high > 0);
        let mut below = BigUint::ZERO;
        for faces in periods.chain([cap]).filter(|_| low > 0) {
            let weights = faces.iter().map(|face| (face.0, face.1.to_big()));
            let weight: BigUint = weights.clone().map(|face| face.1).sum();
            if faces == cap {
                below = &die.unit * die.total as u64 - &weight;
            }
            let above = &die.unit * die.total as u64 - &below - &weight;
            budget::spend(cost!(faces.len() + 4, prices::DISTRIBUTION))?;
            let period = Distribution::from_weights(weights)?;
            self.add_one_period(&mut sums, &period, [&below, &weight, &above])?;
            below += weight;
        }
        self.faces.finish(sums.finish()?)
    }

    /// Adds the rolls whose kept dice, and the dropped dice next to them, all show `period`.
    fn add_one_period(
        &self,
        sums: &mut SignedSum,
        period: &Distribution,
        [below, within, above]: [&BigUint; 3],
    ) -> Result<()> {
        let (count, [low, high]) = (self.faces.count(), self.faces.dropped);
        for (lower, higher) in (0..low).flat_map(|it| (0..high.max(1)).map(move |up| (it, up))) {
            let (lowest, highest, dice) = (low - lower, high - higher, count - lower - higher);
            let pool = Pool::new(period, dice as u32).select(Selection::Drop { highest, lowest });
            let odds = pool.sum_by_within(|&face| face)?;
            let ways = checked_binomial(count, lower)? * checked_binomial(count - lower, higher)?;
            let others = ways * checked_power(below, lower)? * checked_power(above, higher)?;
            let rolls = Polynomial::of_rolls(&odds, &checked_power(within, dice)?)?;
            sums.add(&rolls.scaled(&others)?, false)?;
        }
        Ok(())
    }

    /// The rolls whose cuts fall in different periods.
    fn in_two_periods(&self) -> Result<Polynomial> {
        let (die, count, [low, high]) = (&self.die, self.faces.count(), self.faces.dropped);
        let drops: Vec<_> = (low.min(1)..=low).rev().collect();
        let (lows, highs) = self.ends(&drops)?;
        let [numer, denom] = &self.decay.chance;
        // The sums are too large by `whole`, which leaves their weights in z whole, and by `spare`,
        // which does that for the parts. Sums that wrap round need no room for its odd factor.
        let most_chances = (low + high) * die.periods as u64;
        let [fewest, most] = self.product_periods();
        let whole =
            checked_power(denom, most_chances)? * self.decay.multiplier([fewest, count.into()])?;
        let spare = checked_power(denom, count)? * checked_power(numer, cost!(most) - count)?;
        let twos = spare.trailing_zeros().unwrap_or(0);
        let (too_large, odd) = (whole << twos, spare >> twos);
        // A weight in z is at most the value of the whole polynomial at the x where z is 1.
        let heaviest = die.heaviest().power_within(count)?;
        let bound = heaviest.parts().0.magnitude() * &too_large / heaviest.parts().1 + 1u8;

        let mut sums = SignedSum::dense(self.exponents(die.periods), &bound)?;
        for (below, (table, &dropped)) in (0..).zip(lows.iter().zip(&drops)) {
            let ways = checked_binomial(count, below)?
                * checked_power(&(denom * die.total as u64), below)?;
            for end in &highs {
                let by_gap = self.products(table, end, count - below, &bound)?;
                for &[p, q] in &end.periods {
                    let chances = p as u64 * dropped + q as u64 * high;
                    let factor = checked_power(numer, chances)?
                        * checked_power(denom, most_chances - chances)?;
                    let shift = i128::from(p * die.period) * i128::from(self.faces.kept);
                    sums.add_sum(&by_gap[(q - p) as usize], shift, &(factor * &ways))?;
                }
            }
            let powers = if dropped > 1 { 1 } else { count - below };
            sums.divide_by_one_minus_x(die.period as usize, powers)?;
            if die.takes_differences() {
                self.decay.divide_by_one_minus_x(&mut sums, powers)?;
            }
        }
        drop((lows, highs));
        let units = checked_power(&die.unit, count)?;
        sums.divide_by_odd(&odd)?;
        self.decay.in_x(&sums.finish()?, [units, too_large])
    }

    /// Ψ for each of `drops` at the low end, and each way for the high end to be cut.
    fn ends(&self, drops: &[u64]) -> Result<(Vec<CutTable>, Vec<HighEnd>)> {
        let (die, count, [low, high]) = (&self.die, self.faces.count(), self.faces.dropped);
        let last = die.periods;
        let tables = |cuts: Cuts, drops: &[u64]| cuts.tables(die, drops, count);
        let table = |cuts| Ok(tables(cuts, &[high])?.swap_remove(0));
        let end = |table, periods| HighEnd { table, periods };
        if low == 0 {
            let highs = vec![
                end(
                    table(Cuts::in_a_period(die))?,
                    (0..last).map(|q| [0, q]).collect(),
                ),
                end(table(Cuts::at_the_cap(die))?, vec![[0, last]]),
            ];
            return Ok((tables(Cuts::at_the_start(die), drops)?, highs));
        }
        let to_last = (0..last).map(|p| [p, last]).collect();
        if high == 0 {
            let highs = vec![end(table(Cuts::at_the_end(die))?, to_last)];
            return Ok((tables(Cuts::in_a_period(die), drops)?, highs));
        }
        let mut lows = tables(Cuts::in_a_period(die), &[&[high], drops].concat())?;
        let pairs = (0..last).flat_map(|q| (0..q).map(move |p| [p, q]));
        let highs = vec![
            end(lows.remove(0), pairs.collect()),
            end(table(Cuts::at_the_cap(die))?, to_last),
        ];
        Ok((lows, highs))
    }

    /// The sum over m, in z, for each gap q - p.
    fn products(
        &self,
        lows: &CutTable,
        end: &HighEnd,
        dice: u64,
        bound: &BigUint,
    ) -> Result<Vec<SignedSum>> {
        let period = self.decay.period;
        let mut gaps: Vec<_> = end.periods.iter().map(|[p, q]| q - p).collect();
        gaps.sort_unstable();
        gaps.dedup();
        let mut sums = Vec::new();
        for gap in 0..=self.die.periods {
            let ends = if gaps.contains(&gap) {
                self.exponents(gap)
            } else {
                [0, 0]
            };
            sums.push(SignedSum::dense(ends, bound)?);
        }
        let [fewest, most] = self.product_periods();
        let [numer, denom] = &self.decay.chance;
        for m in 0..=dice {
            let (low, high) = (
                &lows.rolls[(dice - m) as usize],
                &end.table.rolls[m as usize],
            );
            let product = low.times(high)?;
            let mut factor = checked_binomial(dice, m)?
                * checked_power(numer, cost!(most - fewest))?
                * checked_power(&lows.common, dice - m)?
                * checked_power(&end.table.common, m)?;
            budget::spend(cost!(most - fewest, 10 * width_of(bound) + 100))?;
            let mut factors = vec![Accumulator::from(&factor)];
            for _ in fewest..most {
                factor = factor / numer * denom;
                factors.push(Accumulator::from(&factor));
            }
            let mut in_z = SignedSum::dense(product.exponents().map(i128::from), bound)?;
            in_z.add_signed(&product, m % 2 == 0, |at| {
                factors[(self.decay.periods(at.into()) - fewest) as usize].weight()
            })?;
            let explosions = i128::from(m) - i128::from(self.faces.dropped[1]);
            for &gap in &gaps {
                let shift = i128::from(gap) * explosions * period;
                sums[gap as usize].add_sum(&in_z, shift, &BigUint::one())?;
            }
        }
        Ok(sums)
    }

    /// The fewest and the most periods in a term of a product of two Ψ.
    fn product_periods(&self) -> [i128; 2] {
        let count = i128::from(self.faces.count());
        let dropped = count - i128::from(self.faces.kept);
        let lowest = self.decay.periods(count * i128::from(self.die.cap.min(0)));
        [lowest - dropped, 2 * count + dropped]
    }

    /// The ends of the exponents that matter, where the cuts are `gap` periods apart.
    fn exponents(&self, gap: i64) -> [i128; 2] {
        let ([fewest, most], gap) = (self.product_periods(), i128::from(gap));
        let lowest = fewest - gap * i128::from(self.faces.dropped[1]);
        let highest = most + 1 + gap * i128::from(self.faces.count());
        let period = self.decay.period;
        [lowest * period, self.faces.highest().min(highest * period)]
    }
}
