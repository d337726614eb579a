//! Sharing independent work between threads, under the `parallel` feature.

/// Work on fewer vectors than this is done before another thread would wake.
#[cfg(feature = "parallel")]
const SHARED_VECTORS: usize = 1 << 11;

/// Whether work on this many vectors is worth sharing.
#[cfg(feature = "parallel")]
pub(super) fn is_shared(vectors: usize) -> bool {
    vectors >= SHARED_VECTORS && rayon::current_num_threads() > 1
}

#[cfg(not(feature = "parallel"))]
pub(super) fn is_shared(_vectors: usize) -> bool {
    false
}

/// Runs two jobs that together work on `vectors` vectors.
pub(super) fn join(vectors: usize, a: impl FnOnce() + Send, b: impl FnOnce() + Send) {
    if is_shared(vectors) {
        #[cfg(feature = "parallel")]
        return crate::limits::budget::detached(|| rayon::join(a, b).0);
    }
    a();
    b();
}

/// Runs `work` on the pool if it will be shared, so that each `join` in it is cheap.
pub(super) fn pooled(vectors: usize, work: impl FnOnce() + Send) {
    join(vectors, work, || {});
}

/// Calls `work` on parts that cover `items`, with the index where each starts, which is a
/// multiple of `unit`. All of `items` takes work on `vectors` vectors.
pub(super) fn for_parts<T: Send>(
    items: &mut [T],
    unit: usize,
    vectors: usize,
    work: &(impl Fn(usize, &mut [T]) + Sync),
) {
    split(items, 0, unit, vectors, work);
}

fn split<T: Send>(
    items: &mut [T],
    start: usize,
    unit: usize,
    vectors: usize,
    work: &(impl Fn(usize, &mut [T]) + Sync),
) {
    if !is_shared(vectors) || items.len() <= unit {
        return work(start, items);
    }
    let middle = items.len().div_ceil(unit) / 2 * unit;
    let (low, high) = items.split_at_mut(middle);
    join(
        vectors,
        || split(low, start, unit, vectors / 2, work),
        || split(high, start + middle, unit, vectors / 2, work),
    );
}
