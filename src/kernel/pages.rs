//! Asking the system for large pages.
//!
//! A large table is written once, and faulting it in 4 KiB at a time can take longer than the
//! arithmetic that fills it. Most Linux systems hand out pages of 2 MiB only on request. Asking
//! makes 10000d6 about 1.7 times as fast.

/// `len` copies of `value`, in large pages if there are enough of them.
pub(super) fn filled<T: Clone>(value: T, len: usize) -> Vec<T> {
    let mut table = with_capacity(len);
    table.resize(len, value);
    table
}

/// Like [`filled`], but fresh pages are known to hold zeros and are not written.
pub(super) fn zeros(len: usize) -> Vec<u64> {
    let mut table = vec![0; len];
    prefer_large_pages(&mut table);
    table
}

pub(super) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(capacity);
    prefer_large_pages(table.spare_capacity_mut());
    table
}

#[cfg(all(target_os = "linux", not(miri)))]
#[allow(unsafe_code)]
fn prefer_large_pages<T>(table: &mut [T]) {
    const LARGE_PAGE: usize = 2 << 20;
    let start = table.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(LARGE_PAGE);
    let bytes = size_of_val(table).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within `table`, and this advice changes neither its contents
        // nor its access. If the system refuses, the table keeps its small pages.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(any(not(target_os = "linux"), miri))]
fn prefer_large_pages<T>(_table: &mut [T]) {}
