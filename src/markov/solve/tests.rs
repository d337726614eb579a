//! Both methods against elimination on fractions, and larger systems against substitution.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use proptest::prelude::*;

use super::prime::Prime;
use super::{Row, Solved, bareiss, lifting, solve};
use crate::num::testing::{big, seeded};
use crate::{Fraction, Limits};

fn plain(rows: &[Row], side: &[BigInt]) -> Option<Vec<Fraction>> {
    let len = rows.len();
    let mut matrix = vec![vec![Fraction::default(); len + 1]; len];
    for ((dense, row), side) in matrix.iter_mut().zip(rows).zip(side) {
        row.iter().for_each(|(at, entry)| dense[*at] += entry);
        dense[len] = side.into();
    }
    for at in 0..len {
        let found = (at..len).find(|&row| !matrix[row][at].is_zero())?;
        matrix.swap(at, found);
        let pivot: Vec<_> = matrix[at].iter().map(|it| it / &matrix[at][at]).collect();
        for row in &mut matrix {
            *row = row
                .iter()
                .zip(&pivot)
                .map(|(it, p)| it - p * &row[at])
                .collect();
        }
        matrix[at] = pivot;
    }
    Some(matrix.iter().map(|row| row[len].clone()).collect())
}

fn assert_lowest_terms(solved: &Solved) {
    let start = BigInt::from(solved.denominator.clone());
    let common = solved
        .numerators
        .iter()
        .flatten()
        .fold(start, |a, b| a.gcd(b));
    assert!(common.is_one());
}

fn assert_solves(rows: &[Row], side: &[BigInt]) {
    let solved = lifting::solve(rows, &[side.to_vec()], None).unwrap();
    let solved = solved.unwrap().reduced().unwrap();
    assert_lowest_terms(&solved);
    for (row, side) in rows.iter().zip(side) {
        let terms = row
            .iter()
            .map(|(at, entry)| entry * &solved.numerators[0][*at]);
        assert_eq!(
            terms.sum::<BigInt>(),
            side * BigInt::from(solved.denominator.clone())
        );
    }
}

/// Short, long, and at the edges of a digit.
fn number() -> impl Strategy<Value = BigInt> {
    let prime = BigInt::from(Prime::all().next().unwrap().value());
    prop_oneof![
        6 => (-3..4).prop_map(BigInt::from),
        1 => (-2..3, 1..3u32, -1..2).prop_map(move |(a, k, b)| a * prime.pow(k) + b),
        1 => (57..62, -1..2).prop_map(|(bits, more)| (BigInt::one() << bits) + more),
        1 => (big(4), big(4)).prop_map(|(a, b)| BigInt::from(a) - BigInt::from(b)),
    ]
}

fn system() -> impl Strategy<Value = (Vec<Row>, Vec<Vec<BigInt>>, Option<Vec<Row>>)> {
    use prop::collection::vec;
    (1..6usize).prop_flat_map(|len| {
        let row = move || vec((0..len, number()), 1..2 * len + 2);
        let long = big(50).prop_map(BigInt::from);
        let side = vec(prop_oneof![8 => number(), 1 => long], len);
        (
            vec(row(), len),
            vec(side, 1..4),
            prop::option::of(vec(row(), 0..3)),
        )
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_methods_equal_elimination_on_fractions((rows, sides, sums) in system()) {
        let wanted = |unknowns: Vec<Fraction>| match &sums {
            Some(sums) => {
                let sum = |row: &Row| row.iter().map(|(at, entry)| &unknowns[*at] * entry).sum();
                sums.iter().map(sum).collect()
            }
            None => unknowns,
        };
        let expected: Option<Vec<_>> = sides.iter().map(|side| plain(&rows, side).map(wanted)).collect();
        for method in [bareiss::solve, lifting::solve] {
            let ours = method(&rows, &sides, sums.as_deref()).unwrap().map(|solved| {
                let solved = solved.reduced().unwrap();
                assert_lowest_terms(&solved);
                let over = |it: &BigInt| Fraction::reduced(it.clone(), solved.denominator.clone());
                solved.numerators.iter().map(|list| list.iter().map(over).collect()).collect()
            });
            prop_assert_eq!(&ours, &expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// One entry of each row outweighs the others, on the diagonal or `turn` places from it.
    #[test]
    fn sparse_systems_survive_substitution(
        others in prop::collection::vec(prop::collection::vec((0..60usize, -9..10), 0..6), 12..60),
        turn in 0..2usize,
        long_side in big(5),
    ) {
        let len = others.len();
        let row = |(index, others): (usize, &Vec<(usize, i32)>)| {
            let entries = others.iter().copied().chain([(index + turn, 50)]);
            entries.map(|(at, entry)| (at % len, entry.into())).collect()
        };
        let rows: Vec<Row> = others.iter().enumerate().map(row).collect();
        let side: Vec<_> = (0..len).map(|at| BigInt::from(&long_side * (at % 3)) - at).collect();
        assert_solves(&rows, &side);
    }
}

#[test]
fn rows_longer_than_one_sum_do_not_overflow() {
    // An arrow of the largest digits, whose last row is eliminated against all the others.
    let (len, digit) = (700, BigInt::from(Prime::all().next().unwrap().value() - 1));
    let half = &digit / 2u32;
    let mut rows: Vec<Row> = (0..len)
        .map(|at| vec![(at, 1.into()), (len, half.clone())])
        .collect();
    rows.push((0..=len).map(|at| (at, half.clone())).collect());
    assert_solves(&rows, &vec![half; len + 1]);
    rows[len] = (0..=len).map(|at| (at, digit.clone())).collect();
    assert_solves(&rows, &vec![digit; len + 1]);
}

#[test]
fn unlucky_primes_are_passed_over() {
    let unlucky = Prime::all().take(4).enumerate();
    let rows: Vec<Row> = unlucky
        .map(|(at, prime)| vec![(at, prime.value().into())])
        .collect();
    assert_solves(&rows, &vec![BigInt::one(); 4]);
}

#[test]
fn a_denominator_of_many_primes_is_found_whole() {
    // A mixture of the unknowns is likely to lose one of them.
    for first in 43..50 {
        let rows: Vec<Row> = (0..300).map(|at| vec![(at, (first + at).into())]).collect();
        assert_solves(&rows, &vec![BigInt::one(); 300]);
    }
}

#[test]
fn a_large_singular_system_is_found_out() {
    let ring = |at: usize| {
        vec![
            (at, 2.into()),
            ((at + 1) % 99, (-1).into()),
            (at / 2, (-1).into()),
        ]
    };
    let rows: Vec<Row> = (0..99).map(ring).collect();
    assert_eq!(solve(&rows, &[vec![BigInt::zero(); 99]]).unwrap(), None);
}

#[test]
fn empty_systems_have_empty_solutions() {
    let solved = solve(&[], &[Vec::new()]).unwrap().unwrap();
    assert!(solved.numerators == [[]] && solved.denominator.is_one());
    let solved = solve(&[vec![(0, 5.into())]], &[]).unwrap().unwrap();
    assert!(solved.numerators.is_empty() && solved.denominator.is_one());
}

#[test]
fn the_limits_stop_a_solve() {
    let row = |at: usize| vec![(at, 9.into()), (at * 7 % 500, 1.into()), (at / 3, 2.into())];
    let (rows, sides): (Vec<Row>, _) = ((0..500).map(row).collect(), [vec![BigInt::one(); 500]]);
    for limits in [Limits::new().steps(100_000), Limits::new().memory(20_000)] {
        assert!(
            limits
                .run(|| solve(&rows, &sides))
                .unwrap_err()
                .is_too_large()
        );
    }
}
