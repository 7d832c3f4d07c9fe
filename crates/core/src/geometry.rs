//! Cells, sizes and directions. Rows count down from the top and columns from the left, from 0.

use std::fmt;
use std::str::FromStr;

/// A square of a grid. Cells order as they are read: row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// Rows down from the top.
    pub row: usize,
    /// Columns from the left.
    pub column: usize,
}

impl Cell {
    /// The cell at `row` and `column`.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The cell `rows` down and `columns` right. Going past the top or the left wraps to a cell that no
    /// grid contains, so one bounds check covers all four edges.
    #[inline]
    pub const fn offset(self, rows: isize, columns: isize) -> Self {
        Self::new(self.row.wrapping_add_signed(rows), self.column.wrapping_add_signed(columns))
    }

    /// The neighbour in `direction`, wrapping as [`offset`](Self::offset) does.
    #[inline]
    pub const fn step(self, direction: Direction) -> Self {
        let (rows, columns) = direction.delta();
        self.offset(rows, columns)
    }

    /// The number of straight steps to `other`.
    #[inline]
    pub const fn manhattan_distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }
}

/// The height and width of a grid. It prints and parses as `HxW`; a single number is a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
}

impl Size {
    /// `height` rows of `width` columns.
    pub const fn new(height: usize, width: usize) -> Self {
        Self { height, width }
    }

    /// A square.
    pub const fn square(side: usize) -> Self {
        Self::new(side, side)
    }

    /// Every size that fits in this one, in reading order of their last cells.
    pub fn sizes_within(self) -> impl Iterator<Item = Self> + Clone {
        self.cells().map(|cell| Self::new(cell.row + 1, cell.column + 1))
    }

    /// With its height and width swapped.
    pub const fn transposed(self) -> Self {
        Self::new(self.width, self.height)
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.height * self.width
    }

    /// Whether `cell` is on the grid.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    /// Whether this is neither taller nor wider than `other`.
    pub const fn fits_in(self, other: Size) -> bool {
        self.height <= other.height && self.width <= other.width
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |column| Cell::new(row, column)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.height, self.width)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (height, width) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (height.trim().parse::<u32>(), width.trim().parse::<u32>()) {
            (Ok(height @ 1..), Ok(width @ 1..)) => Ok(Self::new(height as usize, width as usize)),
            _ => Err("a size is HEIGHTxWIDTH, such as 30x40, or one number for a square".to_owned()),
        }
    }
}

/// One of the four ways to move. It prints as `U`, `D`, `L` or `R`, and `as usize` is its index in
/// [`ALL`](Self::ALL).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// Up, down, left, right: opposites differ in the lowest bit of their index.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Whether this is up or down.
    #[inline]
    pub const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The rows and columns that one step adds.
    #[inline]
    pub const fn delta(self) -> (isize, isize) {
        const DELTAS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        DELTAS[self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["U", "D", "L", "R"][*self as usize])
    }
}
