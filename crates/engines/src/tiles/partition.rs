//! Splits the tiles into patterns, and holds a table for each.

use gridrace_core::{Observer, Preparation, Prepared, Run, Size};

use super::pattern_table::PatternTable;
use super::placements::CellSet;

/// Patterns whose tiles lie close together get in each other's way the most, and so give the highest distances.
const COMPACT: [(Size, &[&[usize]]); 3] = [
    (Size::square(4), &[&[1, 2, 3, 6, 7], &[4, 5, 8, 9, 12], &[10, 11, 13, 14, 15]]),
    (Size::square(4), &[&[1, 2, 3], &[4, 5, 8, 9, 12, 13], &[6, 7, 10, 11, 14, 15]]),
    (
        Size::square(5),
        &[&[1, 2, 5, 6, 7, 12], &[3, 4, 8, 9, 13, 14], &[10, 11, 15, 16, 20, 21], &[17, 18, 19, 22, 23, 24]],
    ),
];

#[derive(Debug)]
pub(super) struct Partition {
    pub(super) size: Size,
    /// The tiles of each pattern, with their table.
    pub(super) patterns: Vec<(CellSet, PatternTable)>,
}

impl Partition {
    /// Prepares patterns of `most` tiles, and one of those that are left over.
    pub(super) fn prepare(size: Size, most: usize, run: &mut Run<impl Observer>) -> Preparation {
        let tiles: Vec<usize> = (1..size.area()).collect();
        let compact = COMPACT.iter().find(|(own, sets)| *own == size && sets[1].len() == most);
        let sets = compact.map_or_else(|| tiles.rchunks(most).collect(), |(_, sets)| sets.to_vec());
        let (mut patterns, mut bytes) = (Vec::new(), 0);
        for set in sets {
            let pattern = set.iter().fold(0, |pattern, tile| pattern | 1 << tile);
            let table = PatternTable::new(size, pattern, bytes, run)?;
            bytes += table.bytes();
            patterns.push((pattern, table));
        }
        Ok(Some(Prepared::new(Self { size, patterns }, bytes)))
    }
}

/// The place of `tile` among those of `pattern`, if it is one of them.
pub(super) fn place_in(pattern: CellSet, tile: usize) -> Option<u32> {
    (pattern >> tile & 1 == 1).then(|| (pattern & ((1 << tile) - 1)).count_ones())
}

/// Where `cell` of a square board goes when it is mirrored in the diagonal through the blank's home. The same gives the
/// number that a tile takes, so the goal is its own mirror image, and a board is as far from it as its image is.
pub(super) const fn mirrored(cell: usize, side: usize) -> usize {
    cell % side * side + cell / side
}
