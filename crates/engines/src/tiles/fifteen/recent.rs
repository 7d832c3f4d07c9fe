//! Remembers some of the boards that a search has met, in a table that fits the cache.

const SLOT_BITS: u32 = 14;

#[derive(Default)]
pub(super) struct RecentBoards {
    /// A board, and when it was met: the `epoch` less its moves. A later board with the same hash takes its place.
    slots: Vec<(u64, u64)>,
    /// It rises by more than any number of moves, which makes every slot out of date.
    epoch: u64,
}

impl RecentBoards {
    pub(super) fn forget(&mut self) {
        self.slots.resize(1 << SLOT_BITS, (0, 0));
        self.epoch += 1 << u8::BITS;
    }

    /// Notes that `board` is reached in so many `moves`. False if it is known to have been reached in as few.
    #[inline]
    pub(super) fn is_new(&mut self, board: u64, moves: u8) -> bool {
        let hash = (board ^ board >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOT_BITS);
        let (slot, when) = (&mut self.slots[hash as usize], self.epoch - u64::from(moves));
        // With no branch, the reads for a whole batch overlap.
        let is_new = (slot.0 != board) | (slot.1 < when);
        *slot = (board, std::hint::select_unpredictable(is_new, when, slot.1));
        is_new
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.slots[..])
    }
}
