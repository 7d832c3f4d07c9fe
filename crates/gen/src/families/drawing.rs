//! Drawing walls, and choosing where the start and the goal will be, before any piece is placed.

use std::ops::Range;

use gridrace_core::{BitGrid, Cell, Size};

use crate::Random;

/// The width of the narrowest corridor that both contest puzzles can follow: the crate needs three cells
/// to tip sideways in, and the open squares need a way past the king.
pub(super) const CORRIDOR_WIDTH: usize = 3;

/// Rows of letters, where `#` is a wall.
pub(super) type Pattern = &'static [&'static str];

/// A wall layout that serves any puzzle. The start and the goal each have an *end area*: a square of floor
/// as wide as a corridor. The goal's is in the top-left corner.
pub(super) struct WallLayout {
    pub(super) walls: BitGrid,
    /// The top-left cell of the start's end area.
    pub(super) start: Cell,
}

impl WallLayout {
    /// `walls`, with the start in the corner opposite the goal.
    pub(super) fn across(walls: BitGrid) -> Self {
        let Size { height, width } = walls.size();
        Self {
            walls,
            start: Cell::new(height.saturating_sub(CORRIDOR_WIDTH), width.saturating_sub(CORRIDOR_WIDTH)),
        }
    }
}

/// Drawing on a grid of walls. Whatever falls off the grid is left out.
pub(super) trait DrawWalls {
    fn set_rectangle(&mut self, rows: Range<usize>, columns: Range<usize>, is_wall: bool);

    fn fill(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.set_rectangle(rows, columns, true);
    }

    fn clear(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.set_rectangle(rows, columns, false);
    }

    /// Clears every cell within `reach` rows and columns of `centre`.
    fn clear_round(&mut self, centre: Cell, reach: usize) {
        let span = |middle: usize| middle.saturating_sub(reach)..middle + reach + 1;
        self.clear(span(centre.row), span(centre.column));
    }

    /// Copies `pattern`, where `#` is a wall and a space leaves the cell as it is, with its top left at
    /// `corner`.
    fn stamp(&mut self, corner: Cell, pattern: &[&str]) {
        for (cell, letter) in letters(corner, pattern).filter(|&(_, letter)| letter != b' ') {
            self.set_rectangle(cell.row..cell.row + 1, cell.column..cell.column + 1, letter == b'#');
        }
    }
}

impl DrawWalls for BitGrid {
    fn set_rectangle(&mut self, rows: Range<usize>, columns: Range<usize>, is_wall: bool) {
        for row in rows.start..rows.end.min(self.size().height) {
            for column in columns.start..columns.end.min(self.size().width) {
                self.set(Cell::new(row, column), is_wall);
            }
        }
    }
}

/// Each letter of `pattern` with its cell, when the top left is at `corner`.
pub(super) fn letters<'a>(corner: Cell, pattern: &'a [&str]) -> impl Iterator<Item = (Cell, u8)> + 'a {
    (corner.row..).zip(pattern).flat_map(move |(row, line)| {
        (corner.column..).zip(line.bytes()).map(move |(column, letter)| (Cell::new(row, column), letter))
    })
}

/// The height and width of a rectangular `pattern`.
pub(super) fn extent(pattern: &[&str]) -> Size {
    Size::new(pattern.len(), pattern[0].len())
}

/// `tile` over and over, starting from its cell `phase`.
pub(super) fn tiled(size: Size, tile: Pattern, phase: Cell) -> BitGrid {
    BitGrid::from_fn(size, |cell| {
        let row = tile[(cell.row + phase.row) % tile.len()].as_bytes();
        row[(cell.column + phase.column) % row.len()] == b'#'
    })
}

/// Nothing but walls.
pub(super) fn solid(size: Size) -> BitGrid {
    BitGrid::from_fn(size, |_| true)
}

/// Each cell is a wall with probability `density`.
pub(super) fn noise(size: Size, density: f64, random: &mut Random) -> BitGrid {
    BitGrid::from_fn(size, |_| random.chance(density))
}

/// Lone walls with at least a corridor between them and round them, so that they block neither puzzle.
pub(super) fn pillars(size: Size, random: &mut Random) -> BitGrid {
    let density = random.percent(20..=60);
    let is_post = |coordinate: usize, length: usize| {
        coordinate % (CORRIDOR_WIDTH + 1) == CORRIDOR_WIDTH && coordinate + CORRIDOR_WIDTH < length
    };
    BitGrid::from_fn(size, |cell| {
        is_post(cell.row, size.height) && is_post(cell.column, size.width) && random.chance(density)
    })
}
