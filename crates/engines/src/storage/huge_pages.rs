//! Room for a large table that is read at random.
//!
//! On pages of 4 KB nearly every such read also misses the cache of address translations.
#![cfg_attr(target_os = "linux", expect(unsafe_code, reason = "`madvise` has no safe form"))]

use std::mem::MaybeUninit;

/// An empty vector with room for `capacity` items, which Linux is asked to keep in huge pages.
pub(crate) fn reserve_in_huge_pages<T>(capacity: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(capacity);
    advise(table.spare_capacity_mut(), Advice::HugePages);
    table
}

/// Lets Linux take back the memory of the spare room in `table`, which keeps its capacity.
pub(crate) fn release_spare_room<T>(table: &mut Vec<T>) {
    advise(table.spare_capacity_mut(), Advice::Unneeded);
}

enum Advice {
    HugePages,
    Unneeded,
}

/// Gives `advice` on the whole huge pages in `room`. A kernel that refuses it costs only time or memory.
#[cfg(target_os = "linux")]
fn advise<T>(room: &mut [MaybeUninit<T>], advice: Advice) {
    const HUGE_PAGE: usize = 2 << 20;
    let first = room.as_mut_ptr().cast::<u8>();
    let padding = first.addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(room).saturating_sub(padding) / HUGE_PAGE * HUGE_PAGE;
    let advice = match advice {
        Advice::HugePages => rustix::mm::Advice::LinuxHugepage,
        Advice::Unneeded => rustix::mm::Advice::LinuxDontNeed,
    };
    if bytes > 0 {
        // SAFETY: the range lies within `room`, which is borrowed mutably and may hold any bytes.
        let _ = unsafe { rustix::mm::madvise(first.add(padding).cast(), bytes, advice) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [MaybeUninit<T>], _: Advice) {}
