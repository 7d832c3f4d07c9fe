//! Memory for a set of tips in every tile.

use super::placements::Tips;

const WORDS_PER_TILE: usize = size_of::<Tips>() / size_of::<u64>();
const CACHE_LINE: usize = 64;

/// [`Tips`] for each tile, empty at first.
///
/// It aligns plain words by hand, because those are allocated as untouched pages of zeros, and an aligned
/// type is not. A large board then costs only the pages that a search passes through.
#[derive(Debug, Default)]
pub(super) struct TipTable {
    words: Vec<u64>,
}

impl TipTable {
    pub(super) fn new(tiles: usize) -> Self {
        Self { words: vec![0; (tiles + 1) * WORDS_PER_TILE] }
    }

    /// How many tiles there is room for.
    pub(super) fn len(&self) -> usize {
        (self.words.len() / WORDS_PER_TILE).saturating_sub(1)
    }

    /// The first `count` tiles.
    #[inline(always)]
    pub(super) fn tiles(&mut self, count: usize) -> &mut [Tips] {
        let padding = self.words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u64>();
        &mut self.words[padding..].as_chunks_mut().0.as_chunks_mut().0[..count]
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.words[..])
    }
}
