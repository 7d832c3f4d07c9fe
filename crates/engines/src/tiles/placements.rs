//! Where the tiles of a pattern and the blank can be, if the tiles are not told apart.
//!
//! The other tiles move for free, so all that matters of the blank is which region of the other cells it is in. A
//! *placement* is a set of cells for the pattern, with one such region.

use gridrace_core::Size;

/// A bit for each cell.
pub(super) type CellSet = u32;

#[derive(Debug)]
pub(super) struct Placements {
    size: Size,
    /// The rank of a set is the sum of an entry for its low bits and one for its high bits.
    low_ranks: Vec<u32>,
    high_ranks: Vec<u32>,
    low_bits: usize,
    /// Each placement's cells and region.
    pub(super) all: Vec<(CellSet, CellSet)>,
    /// For each set of cells in the order of rank, and each cell that the blank may be on: that placement.
    pub(super) by_slot: Vec<u32>,
}

pub(super) fn binomial(of: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |ways, done| ways * of.saturating_sub(done) / (done + 1))
}

#[inline]
pub(super) fn cells_of(mut set: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

impl Placements {
    pub(super) fn new(size: Size, tiles: usize) -> Self {
        let (cells, low_bits) = (size.area(), size.area() / 2);
        // The sets are ranked in the order of their numbers.
        let rank = |set: CellSet, lower: usize| {
            cells_of(set).enumerate().map(|(index, cell)| binomial(cell, lower + index + 1) as u32).sum()
        };
        let low_ranks = (0..1 << low_bits).map(|low| rank(low, 0)).collect();
        let high = |high: CellSet| rank(high << low_bits, tiles.saturating_sub(high.count_ones() as usize));
        let high_ranks = (0..1 << (cells - low_bits)).map(high).collect();
        let by_slot = vec![0; binomial(cells, tiles) * cells];
        let mut placements = Self { size, low_ranks, high_ranks, low_bits, all: Vec::new(), by_slot };

        for set in (0..1 << cells).filter(|set: &CellSet| set.count_ones() as usize == tiles) {
            let mut free = !set & ((1 << cells) - 1);
            while free != 0 {
                let region = placements.flood(1 << free.trailing_zeros(), free);
                for blank in cells_of(region) {
                    let slot = placements.slot(set, blank);
                    placements.by_slot[slot] = placements.all.len() as u32;
                }
                placements.all.push((set, region));
                free &= !region;
            }
        }
        placements
    }

    /// The index in [`by_slot`](Self::by_slot) of a pattern on `set`, with the blank on `blank`.
    #[inline]
    pub(super) fn slot(&self, set: CellSet, blank: usize) -> usize {
        let (low, high) = (set as usize & ((1 << self.low_bits) - 1), set as usize >> self.low_bits);
        (self.low_ranks[low] + self.high_ranks[high]) as usize * self.size.area() + blank
    }

    pub(super) fn number(&self, set: CellSet, blank: usize) -> usize {
        self.by_slot[self.slot(set, blank)] as usize
    }

    /// The cells next to those of `set`, and perhaps some past the last cell.
    pub(super) fn beside(&self, set: CellSet) -> CellSet {
        let Size { height, width } = self.size;
        let left_column = (0..height).fold(0, |column, row| column | 1 << (row * width));
        set << width | set >> width | (set & !left_column) >> 1 | set << 1 & !left_column
    }

    fn flood(&self, mut region: CellSet, free: CellSet) -> CellSet {
        while let wider = region | self.beside(region) & free
            && wider != region
        {
            region = wider;
        }
        region
    }
}
