//! A table of aligned entries that costs only the pages that are used.

use std::marker::PhantomData;

use bytemuck::Pod;

const CACHE_LINE: usize = 64;

/// Entries that start on a cache line, and are all zeros at first.
///
/// It aligns plain words by hand, because those are allocated as untouched pages of zeros, and an aligned
/// type is not. A large board then costs only the pages that a search passes through.
#[derive(Debug)]
pub(super) struct ZeroedTable<T> {
    words: Vec<u64>,
    entry: PhantomData<T>,
}

impl<T> Default for ZeroedTable<T> {
    fn default() -> Self {
        Self { words: Vec::new(), entry: PhantomData }
    }
}

impl<T: Pod> ZeroedTable<T> {
    /// The first `count` entries. If there are fewer, the whole table starts anew.
    #[inline]
    pub(super) fn entries(&mut self, count: usize) -> &mut [T] {
        let words = (count * size_of::<T>() + CACHE_LINE) / size_of::<u64>();
        if self.words.len() < words {
            self.words = vec![0; words];
        }
        let padding = self.words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        bytemuck::cast_slice_mut(&mut self.words[padding..][..count * size_of::<T>() / size_of::<u64>()])
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.words[..])
    }
}
