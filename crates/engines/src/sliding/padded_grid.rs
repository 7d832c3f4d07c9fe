//! The board as one long string of bits.
//!
//! Each row starts a word and ends in at least one clear bit, which is the wall on the right of that row and
//! on the left of the next. Clear rows lie above and below. So a neighbour is a fixed number of bits away,
//! and a window may hang over any edge: whatever it shows there lies behind that wall.

use gridrace_core::{BitGrid, Cell};

/// Clear rows above and below the board: enough for half a window.
const MARGIN: usize = 17;

/// One bit for each square of a board.
#[derive(Clone, Debug, Default)]
pub(super) struct PaddedGrid {
    /// Words in a row.
    pub(super) stride: usize,
    pub(super) words: Vec<u64>,
}

impl PaddedGrid {
    /// Sets the squares that are not `walls`.
    pub(super) fn load_floor(&mut self, walls: &BitGrid) {
        let size = walls.size();
        self.stride = size.width / 64 + 1;
        self.words.clear();
        self.words.resize((size.height + 2 * MARGIN) * self.stride, 0);
        if (1..64).contains(&size.width) {
            // A row is one word here. The general loop is slow enough to matter on a board that is settled at once.
            let rows = self.words[MARGIN..][..size.height].iter_mut().enumerate();
            return rows.for_each(|(row, word)| *word = !walls.row(row)[0] & ((1 << size.width) - 1));
        }
        let rows = self.words.chunks_exact_mut(self.stride).skip(MARGIN).take(size.height);
        for (row, words) in rows.enumerate() {
            words.iter_mut().zip(walls.row(row)).for_each(|(word, walls)| *word = !walls);
            words[self.stride - 1] &= (1 << (size.width % 64)) - 1;
        }
    }

    /// Takes the shape of `other`, with no square set.
    pub(super) fn clear_like(&mut self, other: &Self) {
        self.stride = other.stride;
        self.words.clear();
        self.words.resize(other.words.len(), 0);
    }

    pub(super) fn copy(&mut self, other: &Self) {
        self.stride = other.stride;
        self.words.clone_from(&other.words);
    }

    /// The first word of `row`.
    #[inline(always)]
    pub(super) fn row_start(&self, row: usize) -> usize {
        (row + MARGIN) * self.stride
    }

    /// The word that holds `cell`, and its bit there.
    #[inline(always)]
    pub(super) fn locate(&self, cell: Cell) -> (usize, u64) {
        (self.row_start(cell.row) + cell.column / 64, 1 << (cell.column % 64))
    }

    #[inline(always)]
    pub(super) fn has(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.words[word] & bit != 0
    }

    /// Flips the bit of `cell`.
    #[inline(always)]
    pub(super) fn flip(&mut self, cell: Cell) {
        let (word, bit) = self.locate(cell);
        self.words[word] ^= bit;
    }

    /// The square of `SIDE` rows, at most 32, that has the king in its middle. Higher bits are arbitrary.
    #[inline(always)]
    pub(super) fn window<const SIDE: usize>(&self, king: Cell) -> [u32; SIDE] {
        let reach = SIDE / 2 - 1;
        let mut rows = [0; SIDE];
        if self.stride == 1 {
            // A rotation shows the same row behind the wall, and needs no second word.
            let words = &self.words[king.row + MARGIN - reach..][..SIDE];
            for (row, word) in rows.iter_mut().zip(words) {
                *row = word.rotate_right(king.column.wrapping_sub(reach) as u32) as u32;
            }
            return rows;
        }
        let corner = (self.row_start(king.row) - reach * self.stride) * 64 + king.column - reach;
        let words = &self.words[corner / 64..][..SIDE * self.stride + 1];
        let shift = corner % 64;
        for (index, row) in rows.iter_mut().enumerate() {
            *row = (words[index * self.stride] >> shift) as u32;
        }
        if shift + SIDE > 64 {
            for (index, row) in rows.iter_mut().enumerate() {
                *row |= (words[index * self.stride + 1] << (64 - shift)) as u32;
            }
        }
        rows
    }

    pub(super) fn memory(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}
