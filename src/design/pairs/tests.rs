//! The quick methods find the same pairs as peeling off faces.

use super::*;
use crate::d;

#[test]
fn both_methods_agree_on_sums_of_standard_dice() {
    let mut found = 0;
    for (a, b, c) in (1..=9).flat_map(|a| (a..=10).flat_map(move |b| [1, 2].map(|c| (a, b, c)))) {
        let target = d(a) + d(b) + d(c) * 3;
        for rolls in [a * b * c, 2 * a * b * c] {
            for first in (1..=12).filter(|first| rolls % first == 0) {
                let search = PairSearch::new(first, rolls / first);
                let (terms, _) = search.terms(&target).unwrap();
                let shared = cyclotomic::splits(&terms, search.faces).unwrap();
                let mut shared = shared.expect("standard dice are cyclotomic");
                let mut peeled = peel::splits(&terms, search.faces).unwrap();
                shared.sort();
                peeled.sort();
                assert_eq!(shared, peeled, "d{a} + d{b} + 3 * d{c} in {search:?}");
                found += shared.len();
            }
        }
    }
    assert!(found > 1000);
}

#[test]
fn digits_and_peeling_agree_on_flat_targets() {
    for (first, second) in (1..=16).flat_map(|a| (1..=12).map(move |b| (a, b))) {
        let rolls = first * second;
        for sums in (1..=rolls).filter(|sums| rolls % sums == 0) {
            let terms = (0..sums).map(|sum| (sum, rolls / sums)).collect();
            let mut listed = flat::splits(&terms, [first, second]).unwrap().unwrap();
            let mut peeled = peel::splits(&terms, [first, second]).unwrap();
            listed.sort();
            peeled.sort();
            assert!(!listed.is_empty());
            assert_eq!(listed, peeled, "{sums} sums from d{first} and d{second}");
        }
    }
}

#[test]
fn other_targets_are_left_to_peeling() {
    let near_misses: [&[(u64, u64)]; 4] = [
        &[(0, 1), (1, 3), (2, 1)],
        &[(0, 1), (1, 1), (3, 1)],
        &[(0, 2), (1, 3)],
        &[(0, 1), (1, 1), (1 << 40, 1), ((1 << 40) + 1, 1)],
    ];
    for terms in near_misses {
        assert_eq!(cyclotomic::splits(&terms.to_vec(), [60, 1]).unwrap(), None);
    }
}
