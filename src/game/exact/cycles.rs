//! The values of states that all depend on each other.
//!
//! Only the states that cut the cycles are unknowns for the linear solver. Every other state is
//! written in terms of those, by substitution.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::super::order::postorder;
use super::scale::{product, times};
use super::{Equations, Exact, Missing, WeightedSum};
use crate::limits::{Held, budget, cost, prices};
use crate::num::{lcm, width_of};
use crate::{Result, markov};

/// A state with more words of coefficients than this becomes an unknown, which keeps rows sparse.
const MOST_WORDS: usize = 16;

/// A numerator, as `(constant + Σ coefficient × unknown) / divisor`.
struct Form {
    constant: BigInt,
    terms: Vec<(usize, BigUint)>,
    divisor: BigUint,
    held: Held,
}

enum Member {
    Pending,
    Unknown(usize),
    Substituted(Form),
}

/// Finds the values of the cuts among `members`, and of the members that are wanted. Members are
/// places in `missing`, ascending.
pub(super) fn solve(
    exact: &mut Exact,
    equations: &impl Equations,
    missing: &Missing,
    members: &[usize],
    is_wanted: impl Fn(usize) -> bool,
) -> Result<()> {
    let state = |member: usize| missing.states[members[member]];
    let inner = |member: usize| {
        let targets = missing.graph.targets(members[member]).iter();
        targets.filter_map(|target| members.binary_search(target).ok())
    };
    let _held = Held::new(cost!(members.len(), size_of::<Member>() + 80))?;
    let order = postorder(members.len(), inner);
    let (mut unknowns, mut roles) = (Vec::new(), Vec::new());
    let mut readers: Vec<_> = members.iter().map(|&it| u32::from(is_wanted(it))).collect();
    for member in 0..members.len() {
        // The denominator must not grow while forms are made.
        let constant = equations.row(state(member)).constant;
        if !constant.parts().1.is_one() {
            exact.scale.admit(constant)?;
        }
        inner(member).for_each(|target| readers[target] += 1);
        roles.push(Member::Pending);
        if order.is_cut[member] {
            roles[member] = Member::Unknown(unknowns.len());
            unknowns.push((member, None));
        }
    }

    for &member in &order.states {
        let row = equations.row(state(member));
        let form = Form::new(exact, row, inner(member).map(|it| (state(it), &roles[it])))?;
        for target in inner(member) {
            readers[target] -= 1;
            if readers[target] == 0 && matches!(roles[target], Member::Substituted(_)) {
                roles[target] = Member::Pending;
            }
        }
        match roles[member] {
            Member::Unknown(unknown) => unknowns[unknown].1 = Some(form),
            _ if form.is_dense() => {
                roles[member] = Member::Unknown(unknowns.len());
                unknowns.push((member, Some(form)));
            }
            _ => roles[member] = Member::Substituted(form),
        }
    }

    let (cuts, forms): (Vec<_>, Vec<_>) = unknowns.into_iter().unzip();
    let (numerators, denominator) = solve_forms(forms.into_iter().flatten())?;
    exact.scale.grow(denominator.clone())?;
    let epoch = exact.scale.epoch();
    for (&cut, numerator) in cuts.iter().zip(&numerators) {
        exact.set(state(cut), numerator.clone(), true)?;
    }
    for (member, role) in roles.into_iter().enumerate() {
        if let Member::Substituted(form) = role {
            let mut sum = times(&form.constant, &denominator)?;
            for (unknown, coefficient) in &form.terms {
                sum += times(&numerators[*unknown], coefficient)?;
            }
            let sum = times(&sum, &exact.scale.growth_since(epoch)?)?;
            exact.set_quotient(state(member), sum, &form.divisor)?;
        }
    }
    Ok(())
}

/// The unknowns, each equal to its form, and their denominator.
fn solve_forms(forms: impl Iterator<Item = Form>) -> Result<(Vec<BigInt>, BigUint)> {
    let (mut rows, mut side, mut held) = (Vec::new(), Vec::new(), Vec::new());
    for (unknown, form) in forms.enumerate() {
        let terms = form.terms.into_iter();
        let others = terms.map(|(other, coefficient)| (other, -BigInt::from(coefficient)));
        rows.push(others.chain([(unknown, form.divisor.into())]).collect());
        side.push(form.constant);
        held.push(form.held);
    }
    if side.iter().all(Zero::is_zero) {
        return Ok((side, BigUint::one()));
    }
    let solved = markov::solve(&rows, &[side])?;
    let mut solved =
        solved.expect("only a cycle that is never left is singular, and it has no gains");
    Ok((solved.numerators.swap_remove(0), solved.denominator))
}

impl Form {
    /// Rewrites a row. `inner` has those of its states that are members, in the row's order.
    fn new<'a>(
        exact: &mut Exact,
        row: WeightedSum<'_, impl Iterator<Item = (usize, BigUint)>>,
        inner: impl Iterator<Item = (usize, &'a Member)>,
    ) -> Result<Form> {
        let mut inner = inner.peekable();
        let (mut members, mut common) = (Vec::new(), BigUint::one());
        let outer = row.terms.filter_map(|(state, weight)| {
            let Some((_, role)) = inner.next_if(|member| member.0 == state) else {
                return Some((state, weight));
            };
            members.push((weight, role));
            None
        });
        let (known, total) = exact.evaluate(WeightedSum {
            constant: row.constant,
            terms: outer,
            total: row.total,
        })?;
        for (_, role) in &members {
            if let Member::Substituted(form) = role {
                budget::spend(cost!(width_of(&common) + width_of(&form.divisor), 100))?;
                common = lcm(&common, &form.divisor);
            }
        }
        let (mut constant, mut terms) = (times(&known, &common)?, Vec::new());
        for (weight, role) in members {
            match role {
                Member::Unknown(unknown) => terms.push((*unknown, product(&weight, &common)?)),
                Member::Substituted(form) => {
                    let factor = product(&weight, &(&common / &form.divisor))?;
                    constant += times(&form.constant, &factor)?;
                    for (unknown, coefficient) in &form.terms {
                        terms.push((*unknown, product(coefficient, &factor)?));
                    }
                }
                Member::Pending => unreachable!("an edge leads to an earlier state or to a cut"),
            }
        }
        terms.sort_unstable_by_key(|term| term.0);
        terms.dedup_by(|later, first| {
            let is_repeat = later.0 == first.0;
            if is_repeat {
                first.1 += &later.1;
            }
            is_repeat
        });
        terms.shrink_to_fit();
        let divisor = product(&total, &common)?;
        let coefficients = cost!(terms.len() + 1, prices::big_bytes(width_of(&divisor)));
        Ok(Form {
            held: Held::new(coefficients + prices::big_bytes(width_of(constant.magnitude())))?,
            constant,
            terms,
            divisor,
        })
    }

    fn is_dense(&self) -> bool {
        self.terms.len() > 1 && self.terms.len() * width_of(&self.divisor) > MOST_WORDS
    }
}
