//! The search for the faces whose lowest of several scores is highest.
//!
//! A goal asks for a score against each opponent, which makes it an [`IntegerProgram`] with few
//! rows. Long numbers enter its rows rounded in the die's favour, and whatever it finds is checked
//! against the exact ones.

use foldhash::HashSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::knapsack::{Goal, common_factor};
use super::listing::{Listing, Oracle};
use super::program::{COEFFICIENT_BITS, IntegerProgram, LinearForm};
use super::{MOST_SINGLE_VALUES, Optimum};
use crate::Result;
use crate::design::blanks::{Blanks, ValueSpan};
use crate::design::scores::Scores;
use crate::design::threshold::{highest_reached, least_ruled_out};
use crate::limits::{Held, budget, cost, prices, total_cost};
use crate::num::{lcm, width_of};

/// The scores against one opponent. Over the common denominator, the die's total is `base`, plus
/// `unit` for each point of the blanks.
#[derive(Clone)]
struct Points {
    by_span: Vec<BigUint>,
    base: BigUint,
    unit: BigUint,
    /// The low bits that the program does not see.
    shift: u64,
}

impl Points {
    fn new(blanks: &Blanks, scores: &Scores, denominator: &BigUint) -> Result<Points> {
        let score = |face| scores.steps[scores.step_at(face)].1.magnitude();
        let by_span = Vec::from_iter(blanks.spans.iter().map(|span| score(blanks.face(span.low))));
        // A higher face never does worse.
        let lowest = by_span[0];
        let mut by_span = Vec::from_iter(by_span.into_iter().map(|score| score - lowest));
        let common = common_factor(&by_span)?;
        by_span.iter_mut().for_each(|points| *points /= &common);
        let fixed: BigUint = blanks.fixed.iter().map(|&face| score(face)).sum();
        let scale = denominator / scores.denominator();
        Ok(Points {
            shift: by_span[by_span.len() - 1]
                .bits()
                .saturating_sub(COEFFICIENT_BITS),
            by_span,
            base: (fixed + lowest * blanks.faces) * &scale,
            unit: common * scale,
        })
    }

    fn of(&self, counts: &[u64], first: usize) -> BigUint {
        let terms = self.by_span.iter().zip(counts).skip(first);
        terms
            .filter(|term| *term.1 > 0)
            .map(|(points, &count)| points * count)
            .sum()
    }

    fn needed_for(&self, total: &BigUint) -> BigUint {
        (total - total.min(&self.base)).div_ceil(&self.unit)
    }
}

/// A number without its low bits, rounded up.
fn rounded_up(number: &BigUint, shift: u64) -> i64 {
    let rounded = match shift {
        0 => i64::try_from(number).ok(),
        _ => i64::try_from(-(-BigInt::from(number.clone()) >> shift)).ok(),
    };
    rounded.unwrap_or(i64::MAX)
}

/// The points that are needed against each opponent.
type Thresholds = Goal<Vec<BigUint>>;

#[derive(Clone)]
struct WorstCase {
    blanks: Blanks,
    opponents: Vec<Points>,
    /// The low bits of the values that the program does not see.
    shift: u64,
    /// The steps of one operation on the points against every opponent.
    steps: u64,
    program: IntegerProgram,
    /// The counts that were found last. They often meet the next goal too.
    latest: Vec<u64>,
    /// Goals that cannot be met, with their first spans.
    missed: HashSet<(usize, Thresholds)>,
    _held: Held,
}

/// `None` if no die has the sum. Every score must rise with the face, and none be negative.
pub(in crate::design) fn solve(blanks: Blanks, scores: &[Scores]) -> Result<Option<Optimum>> {
    let mut search = WorstCase::new(blanks, scores)?;
    let highest =
        |o: &Points| &o.base + &o.unit * &o.by_span[o.by_span.len() - 1] * search.blanks.faces;
    let ceiling = search
        .opponents
        .iter()
        .map(highest)
        .min()
        .unwrap_or_default()
        + 1u8;
    let missed = least_ruled_out(ceiling, |total| search.allows(0, &search.goal(total)?))?;
    let best = highest_reached(missed, 2, |total| {
        let is_reached = search.reaches(0, search.goal(total)?)?;
        let totals = search
            .opponents
            .iter()
            .map(|o| &o.base + &o.unit * o.of(&search.latest, 0));
        Ok(is_reached.then(|| totals.min()).flatten())
    })?;
    let Some(best) = best else { return Ok(None) };
    Listing::start(search.goal(&best)?, search)
}

impl WorstCase {
    fn new(mut blanks: Blanks, scores: &[Scores]) -> Result<WorstCase> {
        let mut denominator = BigUint::one();
        for scores in scores {
            budget::spend(prices::gcd(
                width_of(&denominator) + width_of(scores.denominator()),
            ))?;
            denominator = lcm(&denominator, scores.denominator());
        }
        // The program sees a cap on repeats only where a span is a single value.
        let is_capped = blanks.limits_repeats() && !blanks.has_free_sum();
        blanks.set_spans(spans(
            &blanks,
            scores,
            is_capped && blanks.value_count() <= MOST_SINGLE_VALUES,
        ));
        let widths = scores.iter().map(|scores| width_of(scores.denominator()));
        let bytes = cost!(
            total_cost(widths.map(prices::big_bytes)),
            blanks.spans.len()
        );
        let _held = Held::new(bytes)?;
        budget::spend(cost!(bytes, 3))?;
        let opponents = scores
            .iter()
            .map(|scores| Points::new(&blanks, scores, &denominator));
        let mut search = WorstCase {
            opponents: opponents.collect::<Result<_>>()?,
            shift: u64::from(u64::BITS - blanks.top().leading_zeros())
                .saturating_sub(COEFFICIENT_BITS),
            steps: cost!(
                scores.len(),
                prices::ALLOCATION + cost!(width_of(&denominator), 4)
            ),
            program: IntegerProgram::default(),
            latest: vec![0; blanks.spans.len()],
            missed: HashSet::default(),
            blanks,
            _held,
        };
        let bounds = search.bounds(0, &search.goal(&BigUint::ZERO)?);
        search.program = IntegerProgram::new(search.rows(), &bounds)?;
        Ok(search)
    }

    /// The number of faces, the least and the most that they add up to, and the points.
    fn rows(&self) -> Vec<LinearForm> {
        let row = |of: &dyn Fn(&ValueSpan) -> u64| {
            LinearForm::new(
                self.blanks
                    .spans
                    .iter()
                    .map(|span| of(span) as i64)
                    .collect(),
                false,
            )
        };
        let sums = [
            row(&|_| 1),
            row(&|span| span.low >> self.shift),
            row(&|span| span.high.div_ceil(1 << self.shift)),
        ];
        let points = self.opponents.iter().map(|Points { by_span, shift, .. }| {
            LinearForm::new(
                by_span
                    .iter()
                    .map(|points| rounded_up(points, *shift))
                    .collect(),
                true,
            )
        });
        sums.into_iter().chain(points).collect()
    }

    fn bounds(&self, first: usize, goal: &Thresholds) -> Vec<(i64, i64)> {
        let (faces, unit) = (goal.faces as i64, 1 << self.shift);
        let counts =
            self.blanks
                .spans
                .iter()
                .enumerate()
                .map(|(index, span)| match index < first {
                    true => (0, 0),
                    false => (0, span.capacity().min(goal.faces) as i64),
                });
        // No row is above this.
        let most = (faces << COEFFICIENT_BITS) + 1;
        let sums = [
            (faces, faces),
            (0, (goal.most_sum / unit) as i64),
            (goal.least_sum.div_ceil(unit) as i64, most),
        ];
        let points = self.opponents.iter().zip(&goal.score);
        let points =
            points.map(|(opponent, needed)| (rounded_up(needed, opponent.shift).min(most), most));
        counts.chain(sums).chain(points).collect()
    }

    fn goal(&self, total: &BigUint) -> Result<Thresholds> {
        budget::spend(cost!(self.steps, 3))?;
        let needs = self
            .opponents
            .iter()
            .map(|opponent| opponent.needed_for(total));
        Ok(Goal::of(&self.blanks, needs.collect()))
    }

    /// Whether the counts from span `first` on meet the goal.
    fn is_met(&self, counts: &[u64], first: usize, goal: &Thresholds) -> Result<bool> {
        let used = self
            .blanks
            .spans
            .iter()
            .zip(counts)
            .skip(first)
            .filter(|used| *used.1 > 0);
        let (mut faces, mut least, mut most) = (0, 0, 0);
        for (span, &count) in used.clone() {
            let sums = span.sums(count);
            (faces, least, most) = (faces + count, least + sums.0, most + sums.1);
        }
        budget::spend(cost!(counts.len(), 2))?;
        if faces != goal.faces || least > goal.most_sum || most < goal.least_sum {
            return Ok(false);
        }
        budget::spend(cost!(self.steps, used.count()))?;
        let mut needs = self.opponents.iter().zip(&goal.score);
        Ok(needs.all(|(opponent, needed)| opponent.of(counts, first) >= *needed))
    }

    /// Whether the goal can be met, if that needs no program.
    fn plain_verdict(&self, first: usize, goal: &Thresholds) -> Result<Option<bool>> {
        budget::spend(self.steps)?;
        if goal.faces == 0 {
            return Ok(Some(
                goal.least_sum == 0 && goal.score.iter().all(Zero::is_zero),
            ));
        }
        if !goal.has_reachable_sum(&self.blanks, first) {
            return Ok(Some(false));
        }
        Ok(self.is_met(&self.latest, first, goal)?.then_some(true))
    }
}

/// The spans, cut wherever some score changes, or else into single values.
fn spans(blanks: &Blanks, scores: &[Scores], is_single: bool) -> Vec<ValueSpan> {
    let mut starts = Vec::from_iter(
        scores
            .iter()
            .flat_map(|s| &s.steps)
            .map(|step| blanks.value_from(step.0)),
    );
    starts.sort_unstable();
    let mut spans = Vec::new();
    for span in &blanks.spans {
        let mut next = Some(span.low);
        while let Some(low) = next.filter(|&low| low <= span.high) {
            let end = starts.get(starts.partition_point(|&start| start <= low));
            let high = if is_single {
                low
            } else {
                end.map_or(span.high, |end| span.high.min(end - 1))
            };
            spans.push(ValueSpan { low, high, ..*span });
            next = high.checked_add(1);
        }
    }
    spans
}

impl Oracle for WorstCase {
    type Gain = Vec<BigUint>;

    fn blanks(&self) -> &Blanks {
        &self.blanks
    }

    fn score_left(&self, needs: &Vec<BigUint>, index: usize, count: u64) -> Vec<BigUint> {
        let left = |(opponent, needed): (&Points, &BigUint)| {
            needed - (&(&opponent.by_span[index] * count)).min(needed)
        };
        self.opponents.iter().zip(needs).map(left).collect()
    }

    fn allows(&self, first: usize, goal: &Thresholds) -> Result<bool> {
        match self.plain_verdict(first, goal)? {
            Some(verdict) => Ok(verdict),
            None => self.program.allows(&self.bounds(first, goal)),
        }
    }

    fn reaches(&mut self, first: usize, goal: Thresholds) -> Result<bool> {
        if let Some(verdict) = self.plain_verdict(first, &goal)? {
            return Ok(verdict);
        }
        let key = (first, goal);
        if self.missed.contains(&key) {
            return Ok(false);
        }
        let is_met = |counts: &[u64]| self.is_met(counts, first, &key.1);
        let Some(counts) = self.program.find(&self.bounds(first, &key.1), is_met)? else {
            budget::check_memory(cost!(self.missed.len(), 2 * self.steps + 400))?;
            self.missed.insert(key);
            return Ok(false);
        };
        self.latest = counts;
        Ok(true)
    }

    fn make_room(&mut self) {
        self.missed.clear();
    }
}
