//! For one set of tiles, the fewest moves of those tiles that bring them home from anywhere.

use gridrace_core::{Observer, Run, Size, Stop};

use super::orders::{Orders, factorial};
use super::pattern_search::{scratch_bytes, search};
use super::placements::{CellSet, Placements, binomial};
use crate::storage::reserve_in_huge_pages;

/// Part of the name of each saved table. Raise it whenever the layout or the entries change.
const LAYOUT_VERSION: u32 = 1;

/// The table also knows which region of the other cells the blank is in (Clausecker and Reinefeld 2019). That makes
/// its distances higher than those of a table that takes the least over all cells of the blank, and consistent.
#[derive(Debug)]
pub(super) struct PatternTable {
    /// Its `by_slot` has each placement's number above a byte with the least distance of that placement.
    placements: Placements,
    orders: Orders,
    /// Half a byte for each placement and order, then a byte for each placement: see [`search`].
    entries: Vec<u8>,
    bytes_per_placement: usize,
}

/// Where a board's distance is, found without touching the large arrays.
#[derive(Clone, Copy)]
pub(super) struct Index {
    slot: u32,
    rank: u32,
}

impl Index {
    pub(super) const FIRST: Self = Self { slot: 0, rank: 0 };
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pair: &'a u8,
    shift: u8,
    least: u8,
}

impl Entry<'_> {
    pub(super) const NONE: Self = Self { pair: &0, shift: 0, least: 0 };

    #[inline]
    pub(super) fn distance(&self) -> u8 {
        self.least + 2 * (self.pair >> (self.shift % 8) & 15)
    }
}

impl PatternTable {
    /// Loads or builds the table for the tiles whose homes are `pattern`. Other tables of its kind hold `held` bytes.
    pub(super) fn new(
        size: Size,
        pattern: CellSet,
        held: usize,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        let tiles = pattern.count_ones() as usize;
        let bytes_per_placement = factorial(tiles).div_ceil(2);
        // There is at least one placement for each set of cells, so a hopeless table is refused at once.
        run.require_memory((held + binomial(size.area(), tiles) * bytes_per_placement) as u64)?;
        let (mut placements, orders) = (Placements::new(size, tiles), Orders::new(tiles));
        let count = placements.all.len();
        let length = count * (bytes_per_placement + 1);
        run.require_memory((held + length) as u64)?;

        let mut entries = reserve_in_huge_pages(length);
        entries.resize(length, u8::MAX);
        let (name, files) = (format!("tiles-{size}-{pattern:07x}-v{LAYOUT_VERSION}"), run.table_files());
        if !files.is_some_and(|files| files.load(&name, &mut entries)) {
            run.require_memory((held + length + scratch_bytes(count, orders.count())) as u64)?;
            entries.fill(u8::MAX);
            search((size, pattern), (&placements, &orders), entries.split_at_mut(length - count), run)?;
            files.inspect(|files| files.save(&name, &entries));
        }
        let least = &entries[length - count..];
        placements.by_slot.iter_mut().for_each(|own| *own = *own << 8 | u32::from(least[*own as usize]));
        placements.all = Vec::new();
        Ok(Self { placements, orders, entries, bytes_per_placement })
    }

    /// The index of the pattern's tiles on the cells of `set`, in `order`, with the blank on `blank`.
    #[inline]
    pub(super) fn index(&self, set: CellSet, order: u32, blank: usize) -> Index {
        Index { slot: self.placements.slot(set, blank) as u32, rank: self.orders.rank(order) as u32 }
    }

    /// The entry at `index`, which is not read yet.
    #[inline]
    pub(super) fn entry(&self, Index { slot, rank }: Index) -> Entry<'_> {
        let placement = self.placements.by_slot[slot as usize];
        let pair = &self.entries[(placement >> 8) as usize * self.bytes_per_placement + rank as usize / 2];
        Entry { pair, shift: rank as u8 % 2 * 4, least: placement as u8 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.len() + size_of_val(&self.placements.by_slot[..])
    }
}
