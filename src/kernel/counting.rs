//! Binomials and counts of multisets.

use num_bigint::BigUint;
use num_traits::One;

use crate::Result;
use crate::limits::{budget, cost};
use crate::num::width_for;

/// C(n, 0), C(n, 1), ..., C(n, n), computed as they are asked for.
pub(crate) fn binomials(n: u64) -> impl Iterator<Item = BigUint> {
    (0..=n).scan(BigUint::one(), move |binomial, k| {
        if k > 0 {
            *binomial *= n - k + 1;
            *binomial /= k;
        }
        Some(binomial.clone())
    })
}

/// C(n, k) for `k <= n`, charged to the budget.
pub(crate) fn checked_binomial(n: u64, k: u64) -> Result<BigUint> {
    let k = k.min(n - k);
    let width = width_for(n.min(cost!(k, n.max(1).ilog2() + 1)));
    budget::check_memory(cost!(width, 32))?;
    budget::spend(cost!(k, width.saturating_add(6), 4))?;
    Ok((1..=k).fold(BigUint::one(), |binomial, i| binomial * (n - i + 1) / i))
}

/// The multisets of `size` items drawn from `kinds` kinds, saturating at `u64::MAX`.
pub(crate) fn multiset_count(kinds: u64, size: u64) -> u64 {
    let Some(dividers) = kinds.checked_sub(1) else {
        return u64::from(size == 0);
    };
    let (fewer, more) = (dividers.min(size), dividers.max(size));
    // Each factor at least doubles the count, so this overflows within 64 rounds or ends.
    let count = (1..=fewer).try_fold(1u64, |count, k| {
        let product = u128::from(count) * u128::from(more.checked_add(k)?);
        u64::try_from(product / u128::from(k)).ok()
    });
    count.unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binomials_and_multisets_follow_pascals_triangle() {
        let mut row = vec![1u128];
        for n in 0..100u64 {
            assert!(binomials(n).eq(row.iter().map(|&entry| BigUint::from(entry))));
            for (k, &entry) in (0..).zip(&row) {
                let binomial = checked_binomial(n, k);
                assert_eq!(binomial.unwrap(), entry.into());
                let expected = u64::try_from(entry).unwrap_or(u64::MAX);
                assert_eq!(multiset_count(n - k + 1, k), expected);
            }
            let inner = row.windows(2).map(|pair| pair[0] + pair[1]);
            row = [1].into_iter().chain(inner).chain([1]).collect();
        }
        assert_eq!((multiset_count(0, 0), multiset_count(0, 3)), (1, 0));
        assert_eq!(multiset_count(u64::MAX, u64::MAX), u64::MAX);
    }
}
