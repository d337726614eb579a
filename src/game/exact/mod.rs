//! Exact solutions of sparse equations, computed on demand.
//!
//! All values share one denominator, which grows by just the factor that each needs. So no long
//! fraction is ever reduced, and a value is brought up to date only when it is read.

mod cycles;
mod scale;

use std::cmp::Ordering;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::estimate::Estimate;
use crate::limits::{Held, List, budget, cost, prices};
use crate::markov::Graph;
use crate::num::{gcd, width_of};
use crate::{Fraction, Result};

use scale::{Scale, times};

/// A value of up to this many words is kept: it takes little more room than its state.
const SHORT_WORDS: usize = 8;
/// The tables of one search, for each state that it finds.
const BYTES_PER_MISSING: u64 = 64;

/// `constant + Σ weight × value(state) / total`, over the `(state, weight)` pairs of `terms`.
pub(super) struct WeightedSum<'a, I> {
    pub(super) constant: &'a Fraction,
    pub(super) terms: I,
    pub(super) total: BigUint,
}

/// An equation for the value of each state, as in a Markov chain with gains. A cycle that is never
/// left must have no constants, and its values are zero.
pub(super) trait Equations {
    /// The states of the terms of [`Self::row`].
    fn targets(&self, state: usize) -> impl Iterator<Item = usize>;

    fn row(&self, state: usize) -> WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>;

    /// Whether a state's value is worth keeping, however long it is.
    fn is_kept(&self, state: usize) -> bool;
}

/// The values that are known.
pub(super) struct Exact {
    scale: Scale,
    known: List<Option<Box<Numerator>>>,
    trial: Option<Trial>,
}

struct Numerator {
    value: BigInt,
    /// The epoch of the scale whose denominator this is over.
    epoch: usize,
    /// It came from the linear solver, so it would be costly to find again.
    is_cut: bool,
    _held: Held,
}

/// How to undo recent work.
struct Trial {
    epoch: usize,
    replaced: List<(usize, Option<Box<Numerator>>)>,
}

/// The states without a value that some states depend on, and the edges among them.
struct Missing {
    /// Those that were asked for come first.
    states: Vec<usize>,
    asked: usize,
    graph: Graph,
    _held: Held,
}

impl Exact {
    /// No values yet, for `len` states.
    pub(super) fn new(len: usize) -> Result<Exact> {
        Ok(Exact {
            scale: Scale::new(),
            known: List::collect((0..len).map(|_| None))?,
            trial: None,
        })
    }

    /// Starts a trial, unless one is in progress. Values found in it can be undone.
    pub(super) fn begin_trial(&mut self) {
        self.trial.get_or_insert_with(|| Trial {
            epoch: self.scale.epoch(),
            replaced: List::new(),
        });
    }

    pub(super) fn accept_trial(&mut self) {
        self.trial = None;
    }

    /// Forgets the values of the trial, and the factors that they brought to the denominator.
    pub(super) fn undo_trial(&mut self) {
        if let Some(mut trial) = self.trial.take() {
            while let Some((state, old)) = trial.replaced.pop() {
                self.known[state] = old;
            }
            self.scale.rewind(trial.epoch);
        }
    }

    /// The states whose values would have to be found, to know those of `states`.
    pub(super) fn missing(
        &self,
        equations: &impl Equations,
        states: &[usize],
    ) -> Result<Vec<usize>> {
        Ok(self.search(equations, states)?.states)
    }

    /// Runs `work` while the values of `states` are known.
    pub(super) fn with<R>(
        &mut self,
        equations: &impl Equations,
        states: &[usize],
        work: impl FnOnce(&mut Exact) -> Result<R>,
    ) -> Result<R> {
        if states.iter().any(|&state| self.known[state].is_none()) {
            let missing = self.search(equations, states)?;
            self.find(equations, &missing)?;
        }
        let result = work(self);
        for &state in states {
            self.release(equations, state);
        }
        result
    }

    fn search(&self, equations: &impl Equations, from: &[usize]) -> Result<Missing> {
        let (mut states, mut places) = (Vec::new(), HashMap::default());
        let mut place = |state: usize, states: &mut Vec<usize>| {
            self.known[state].is_none().then(|| {
                *places.entry(state).or_insert_with(|| {
                    states.push(state);
                    states.len() - 1
                })
            })
        };
        for &state in from {
            place(state, &mut states);
        }
        let (asked, mut graph, mut held) = (states.len(), Graph::new(), Held::default());
        while let Some(&state) = states.get(graph.len()) {
            graph.push((equations.targets(state)).filter_map(|to| place(to, &mut states)))?;
            held.grow(BYTES_PER_MISSING)?;
            let edges = graph.targets(graph.len() - 1).len();
            budget::spend(cost!(edges + 1, prices::LOOKUP))?;
        }
        Ok(Missing {
            states,
            asked,
            graph,
            _held: held,
        })
    }

    /// Finds the values that were asked for, and lets go of others once nothing needs them.
    fn find(&mut self, equations: &impl Equations, missing: &Missing) -> Result<()> {
        let Missing { states, graph, .. } = missing;
        let components = &graph.components()?;
        let crossing = |from: usize| {
            let targets = graph.targets(from).iter().copied();
            targets.filter(move |&to| components.of(to) != components.of(from))
        };
        let mut readers = vec![0u32; states.len()];
        readers[..missing.asked].fill(1);
        for target in (0..states.len()).flat_map(crossing) {
            readers[target] += 1;
        }
        for members in components.iter().rev() {
            match *members {
                [only] if !graph.targets(only).contains(&only) => {
                    let row = equations.row(states[only]);
                    let (sum, total) = self.evaluate(row)?;
                    self.set_quotient(states[only], sum, &total)?;
                }
                _ => cycles::solve(self, equations, missing, members, |it| readers[it] > 0)?,
            }
            for target in members.iter().copied().flat_map(crossing) {
                readers[target] -= 1;
                if readers[target] == 0 {
                    self.release(equations, states[target]);
                }
            }
        }
        Ok(())
    }

    fn release(&mut self, equations: &impl Equations, state: usize) {
        self.known[state].take_if(|known| {
            let is_short = width_of(known.value.magnitude()) <= SHORT_WORDS;
            !(is_short || known.is_cut || equations.is_kept(state))
        });
    }

    /// Records a numerator over the denominator as it stands.
    fn set(&mut self, state: usize, value: BigInt, is_cut: bool) -> Result<()> {
        let bytes = prices::big_bytes(width_of(value.magnitude())) + size_of::<Numerator>() as u64;
        let numerator = Numerator {
            value,
            epoch: self.scale.epoch(),
            is_cut,
            _held: Held::new(bytes)?,
        };
        let old = self.known[state].replace(Box::new(numerator));
        match &mut self.trial {
            Some(trial) if old.as_ref().is_none_or(|old| old.epoch <= trial.epoch) => {
                trial.replaced.push((state, old))
            }
            _ => Ok(()),
        }
    }

    /// Records `sum / divisor` as a numerator, growing the denominator to make it whole.
    fn set_quotient(&mut self, state: usize, sum: BigInt, divisor: &BigUint) -> Result<()> {
        if divisor.is_one() {
            return self.set(state, sum, false);
        }
        let (sign, sum) = sum.into_parts();
        budget::spend(cost!(width_of(&sum), width_of(divisor) + 8) + 2 * prices::ALLOCATION)?;
        let (mut quotient, rest) = sum.div_rem(divisor);
        if !rest.is_zero() {
            budget::spend(prices::gcd(width_of(divisor)))?;
            let common = gcd(&rest, divisor);
            let factor = divisor / &common;
            quotient = scale::product(&quotient, &factor)? + rest / common;
            self.scale.grow(factor)?;
        }
        self.set(state, BigInt::from_biguint(sign, quotient), false)
    }

    /// The numerator of a known value, over [`Self::denominator`].
    pub(super) fn numerator(&mut self, state: usize) -> Result<&BigInt> {
        const UNKNOWN: &str = "a value is found before it is read";
        let known = self.known[state].as_ref().expect(UNKNOWN);
        if known.epoch < self.scale.epoch() && !known.value.is_zero() {
            let value = times(&known.value, &self.scale.growth_since(known.epoch)?)?;
            self.set(state, value, known.is_cut)?;
        }
        Ok(&self.known[state].as_ref().expect(UNKNOWN).value)
    }

    pub(super) fn denominator(&self) -> &BigUint {
        self.scale.denominator()
    }

    /// A row of known values, as a numerator over the denominator times the row's total.
    fn evaluate(
        &mut self,
        row: WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>,
    ) -> Result<(BigInt, BigUint)> {
        let mut sum = times(&self.scale.admit(row.constant)?, &row.total)?;
        for (state, weight) in row.terms {
            sum += times(self.numerator(state)?, &weight)?;
        }
        Ok((sum, row.total))
    }

    pub(super) fn compare<I: Iterator<Item = (usize, BigUint)>>(
        &mut self,
        a: WeightedSum<'_, I>,
        b: WeightedSum<'_, I>,
    ) -> Result<Ordering> {
        // Both sums must be over one denominator.
        self.scale.admit(b.constant)?;
        let ((a, a_total), (b, b_total)) = (self.evaluate(a)?, self.evaluate(b)?);
        Ok(times(&a, &b_total)?.cmp(&times(&b, &a_total)?))
    }

    pub(super) fn sign(
        &mut self,
        row: WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>,
    ) -> Result<Ordering> {
        Ok(self.evaluate(row)?.0.cmp(&BigInt::ZERO))
    }

    pub(super) fn estimate(
        &mut self,
        row: WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>,
    ) -> Result<Estimate> {
        let (sum, total) = self.evaluate(row)?;
        let denominator = scale::product(self.denominator(), &total)?;
        Ok(Estimate::mean(Estimate::float(&sum, &denominator), []))
    }

    pub(super) fn fraction(
        &mut self,
        row: WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>,
    ) -> Result<Fraction> {
        let (sum, total) = self.evaluate(row)?;
        let denominator = scale::product(self.denominator(), &total)?;
        budget::spend(prices::gcd(width_of(&denominator)))?;
        Ok(Fraction::reduced(sum, denominator))
    }
}
