//! A grid of one bit a cell.

use crate::{Cell, Size};

/// A grid of one bit a cell. Each row starts a new 64-bit word, with column 0 in its lowest bit, and the
/// bits past the last column are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BitGrid {
    size: Size,
    words: Vec<u64>,
}

impl BitGrid {
    /// A grid with no bit set.
    pub fn new(size: Size) -> Self {
        Self { size, words: vec![0; size.height * size.width.div_ceil(64)] }
    }

    /// A grid with the bits set for which `is_set` holds. It is asked row by row.
    pub fn from_fn(size: Size, mut is_set: impl FnMut(Cell) -> bool) -> Self {
        let mut grid = Self::new(size);
        size.cells().for_each(|cell| grid.set(cell, is_set(cell)));
        grid
    }

    /// The height and width.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The bit of `cell`, or `None` off the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<bool> {
        self.size.contains(cell).then(|| self.row(cell.row)[cell.column / 64] >> (cell.column % 64) & 1 == 1)
    }

    /// Whether `cell` is on the grid and not set: in a grid of walls, whether it is floor.
    #[inline]
    pub fn is_clear(&self, cell: Cell) -> bool {
        self.get(cell) == Some(false)
    }

    /// Sets or clears the bit of `cell`.
    ///
    /// # Panics
    /// If `cell` is off the grid.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: bool) {
        assert!(self.size.contains(cell), "{cell:?} is off the {} grid", self.size);
        let (word, bit) = (&mut self.row_mut(cell.row)[cell.column / 64], cell.column % 64);
        *word = *word & !(1 << bit) | u64::from(value) << bit;
    }

    /// The number of bits set.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The words of one row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        let stride = self.size.width.div_ceil(64);
        &self.words[row * stride..][..stride]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.size.width.div_ceil(64);
        &mut self.words[row * stride..][..stride]
    }

    /// Writes a byte for each cell of `row` into `bytes`: 1 where the bit is clear, else 0.
    pub(crate) fn unpack_clear(&self, row: usize, bytes: &mut [u8]) {
        let words = self.row(row);
        let (whole_words, rest) = bytes[..self.size.width].as_chunks_mut::<64>();
        for (bytes, &word) in whole_words.iter_mut().zip(words) {
            unpack_word(!word, bytes);
        }
        if let Some(&word) = words.get(whole_words.len()) {
            let mut last = [0; 64];
            unpack_word(!word, &mut last);
            rest.copy_from_slice(&last[..rest.len()]);
        }
    }
}

/// Writes each bit of `word` as a byte.
#[inline]
fn unpack_word(word: u64, bytes: &mut [u8; 64]) {
    static UNPACKED: [[u8; 8]; 256] = {
        let (mut unpacked, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            unpacked[index / 8][index % 8] = (index / 8) as u8 >> (index % 8) & 1;
            index += 1;
        }
        unpacked
    };
    for (eight, bits) in bytes.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
        *eight = UNPACKED[usize::from(bits)];
    }
}
