//! The quick methods find the same pairs as backtracking.

use super::*;
use crate::d;

/// The splits that a method finds, sorted, with what it returns.
fn by<R>(
    method: fn(&FaceCounts, [u64; 2], &mut Factorizations) -> Result<R>,
    target: &FaceCounts,
    faces: [u64; 2],
) -> (Vec<[FaceCounts; 2]>, R) {
    let mut splits = Factorizations::default();
    let applies = method(target, faces, &mut splits).unwrap();
    splits.0.sort();
    (splits.0, applies)
}

#[test]
fn all_methods_agree_on_sums_of_standard_dice() {
    let mut found = 0;
    for (a, b, c) in (1..=9).flat_map(|a| (a..=10).flat_map(move |b| [1, 2].map(|c| (a, b, c)))) {
        let target = d(a) + d(b) + d(c) * 3;
        for rolls in [a * b * c, 2 * a * b * c] {
            for first in (1..=12).filter(|first| rolls % first == 0) {
                let faces = [first, rolls / first].map(u64::from);
                let (terms, _) = exact::polynomial(&target, rolls.into()).unwrap();
                let (shared, applies) = by(cyclotomic::split, &terms, faces);
                let (plain, ()) = by(backtrack::split, &terms, faces);
                assert!(
                    applies && shared == plain,
                    "d{a} + d{b} + 3 * d{c} in {faces:?}"
                );
                let orders = cyclotomic::orders(&cyclotomic::factors(&terms).unwrap().unwrap());
                let mut ascent = Factorizations::default();
                ascending::split(&terms, &orders, faces, &mut ascent).unwrap();
                ascent.0.sort();
                assert_eq!(ascent.0, plain, "d{a} + d{b} + 3 * d{c} in {faces:?}");
                found += shared.len();
            }
        }
    }
    assert!(found > 1000);
}

#[test]
fn digits_and_backtracking_agree_on_flat_targets() {
    for (first, second) in (1..=16).flat_map(|a| (1..=12).map(move |b| (a, b))) {
        let rolls = first * second;
        for sums in (1..=rolls).filter(|sums| rolls % sums == 0) {
            let terms = (0..sums).map(|sum| (sum, rolls / sums)).collect();
            let (listed, _) = by(mixed_radix::split, &terms, [first, second]);
            let (plain, ()) = by(backtrack::split, &terms, [first, second]);
            assert!(!listed.is_empty());
            assert_eq!(listed, plain, "{sums} sums from d{first} and d{second}");
        }
    }
}

#[test]
fn other_targets_are_left_to_backtracking() {
    let near_misses: [&[(u64, u64)]; 4] = [
        &[(0, 1), (1, 3), (2, 1)],
        &[(0, 1), (1, 1), (3, 1)],
        &[(0, 2), (1, 3)],
        &[(0, 1), (1, 1), (1 << 40, 1), ((1 << 40) + 1, 1)],
    ];
    for terms in near_misses {
        assert!(!by(cyclotomic::split, &terms.to_vec(), [60, 1]).1);
    }
}

#[test]
fn testing_a_small_die_at_two_loses_no_split() {
    for (large, small) in [(250, 2), (300, 2), (270, 3)] {
        let faces = [large, small].map(u64::from);
        let (terms, _) = exact::polynomial(&(d(large) + d(small)), faces[0] * faces[1]).unwrap();
        let (shared, _) = by(cyclotomic::split, &terms, faces);
        assert_eq!(by(backtrack::split, &terms, faces).0, shared);
    }
}
