//! The squares of a board as numbers, with a frame round them in place of edge cases.

use crate::{BitGrid, Cell, Direction, Size};

/// Rows of frame above and below the board: enough for half a [window](super::window).
const MARGIN: usize = 3;

const OBSTACLE: u8 = 0;
const FREE: u8 = 1;
const FRAME: u8 = 2;

/// Which squares are obstacles. One column of frame serves as the right edge of a row and the left of the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Floor {
    size: Size,
    stride: usize,
    /// [`OBSTACLE`], [`FREE`] or [`FRAME`].
    kinds: Vec<u8>,
}

impl Floor {
    pub(super) fn load(&mut self, walls: &BitGrid) {
        let size = walls.size();
        (self.size, self.stride) = (size, size.width + 1);
        let squares = self.square(Cell::new(size.height + MARGIN, MARGIN));
        assert!(u32::try_from(squares).is_ok(), "a {size} board has too many squares to number in 32 bits");
        self.kinds.clear();
        self.kinds.resize(squares, FRAME);
        for row in 0..size.height {
            let start = self.square(Cell::new(row, 0));
            walls.unpack_clear(row, &mut self.kinds[start..]);
        }
    }

    /// The number of squares, the frame included.
    pub(super) fn squares(&self) -> usize {
        self.kinds.len()
    }

    /// How far apart the numbers of two squares are, if one is just below the other.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub(super) fn square(&self, cell: Cell) -> usize {
        (cell.row + MARGIN) * self.stride + cell.column + MARGIN
    }

    #[inline]
    pub(super) fn checked_square(&self, cell: Cell) -> Option<usize> {
        self.size.contains(cell).then(|| self.square(cell))
    }

    #[inline]
    pub(super) fn cell(&self, square: usize) -> Cell {
        let (square, stride) = ((square - MARGIN) as u32, self.stride as u32);
        Cell::new((square / stride) as usize - MARGIN, (square % stride) as usize)
    }

    #[inline]
    pub(super) fn offset(&self, square: usize, rows: isize, columns: isize) -> usize {
        square.wrapping_add_signed(rows * self.stride as isize + columns)
    }

    #[inline]
    pub(super) fn step(&self, square: usize, direction: Direction) -> usize {
        let (rows, columns) = direction.delta();
        self.offset(square, rows, columns)
    }

    /// The neighbours of `square`.
    #[inline]
    pub(super) fn around(&self, square: usize) -> [usize; 4] {
        [square - self.stride, square + self.stride, square - 1, square + 1]
    }

    /// The squares of the king whose top-left one is `king`.
    #[inline]
    pub(super) fn under(&self, king: usize) -> [usize; 4] {
        [king, king + 1, king + self.stride, king + self.stride + 1]
    }

    /// The two squares that the king steps onto in `direction`.
    #[inline]
    pub(super) fn side(&self, king: usize, direction: Direction) -> [usize; 2] {
        let stride = self.stride;
        match direction {
            Direction::Up => [king - stride, king - stride + 1],
            Direction::Down => [king + 2 * stride, king + 2 * stride + 1],
            Direction::Left => [king - 1, king + stride - 1],
            Direction::Right => [king + 2, king + stride + 2],
        }
    }

    #[inline]
    pub(super) fn are_free<const N: usize>(&self, squares: [usize; N]) -> bool {
        squares.iter().all(|&square| self.kinds[square] == FREE)
    }

    /// For each square in order, the value that is given for its kind.
    #[inline(always)]
    pub(super) fn map(&self, free: u32, obstacle: u32, frame: u32) -> impl Iterator<Item = u32> {
        // A sum of products vectorizes, and a `match` does not.
        self.kinds.iter().map(move |&kind| {
            let is = |other| u32::from(kind == other);
            free * is(FREE) + obstacle * is(OBSTACLE) + frame * is(FRAME)
        })
    }

    /// A byte for each of the eight squares from `first` on: 1 if it is free, else 0.
    #[inline]
    pub(super) fn eight_free_flags(&self, first: usize) -> u64 {
        let kinds = &self.kinds[first..first + 8];
        u64::from_le_bytes(kinds.try_into().expect("there are eight")) & u64::from_le_bytes([FREE; 8])
    }

    pub(super) fn memory(&self) -> usize {
        self.kinds.capacity()
    }
}
