//! Room for a large table that is read at random.
//!
//! On pages of 4 KB nearly every such read also misses the cache of address translations.
#![cfg_attr(target_os = "linux", expect(unsafe_code, reason = "`madvise` has no safe form"))]

/// An empty vector with room for `capacity` items, which Linux is asked to keep in huge pages.
pub(crate) fn reserve_in_huge_pages<T>(capacity: usize) -> Vec<T> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut table = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let first = table.as_mut_ptr().cast::<u8>();
        let padding = first.addr().wrapping_neg() % HUGE_PAGE;
        let bytes = (capacity * size_of::<T>()).saturating_sub(padding) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the range lies within the vector's own memory, and this advice changes no contents.
            // A kernel that refuses it only makes the table slower.
            let _ = unsafe { rustix::mm::madvise(first.add(padding).cast(), bytes, advice) };
        }
    }
    table
}
