//! Walls with two ends, before any puzzle's pieces are on them.

use std::ops::Range;

use gridrace_core::{BitGrid, Cell, Size};

use crate::Random;

/// The narrowest corridor that both puzzles can follow: the crate needs three cells to tip sideways in, and
/// the open squares need a way past the king.
pub(super) const LANE: usize = 3;

/// Rows of letters, where `#` is a wall.
pub(super) type Picture = &'static [&'static str];

/// A wall layout that serves either puzzle. Each end is a yard: a square of floor as wide as a lane. The
/// goal's is in the top-left corner.
pub(super) struct Terrain {
    pub(super) walls: BitGrid,
    /// The top-left cell of the start's yard.
    pub(super) start: Cell,
}

impl Terrain {
    /// `walls`, with the start in the corner opposite the goal.
    pub(super) fn across(walls: BitGrid) -> Self {
        let Size { height, width } = walls.size();
        Self { walls, start: Cell::new(height - LANE, width - LANE) }
    }
}

/// Drawing on a grid of walls. Whatever falls off the grid is left out.
pub(super) trait Paint {
    fn paint(&mut self, rows: Range<usize>, columns: Range<usize>, is_wall: bool);

    fn fill(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.paint(rows, columns, true);
    }

    fn clear(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.paint(rows, columns, false);
    }

    /// Clears every cell within `reach` rows and columns of `centre`.
    fn clear_round(&mut self, centre: Cell, reach: usize) {
        let span = |middle: usize| middle.saturating_sub(reach)..middle + reach + 1;
        self.clear(span(centre.row), span(centre.column));
    }

    /// Copies `picture`, where `#` is a wall and a space leaves the cell as it is, with its top left at `corner`.
    fn stamp(&mut self, corner: Cell, picture: &[&str]) {
        for (cell, letter) in letters(corner, picture).filter(|&(_, letter)| letter != b' ') {
            self.paint(cell.row..cell.row + 1, cell.column..cell.column + 1, letter == b'#');
        }
    }
}

impl Paint for BitGrid {
    fn paint(&mut self, rows: Range<usize>, columns: Range<usize>, is_wall: bool) {
        for row in rows.start..rows.end.min(self.size().height) {
            for column in columns.start..columns.end.min(self.size().width) {
                self.set(Cell::new(row, column), is_wall);
            }
        }
    }
}

/// Each letter of `picture` with its cell, when the top left is at `corner`.
pub(super) fn letters<'a>(corner: Cell, picture: &'a [&str]) -> impl Iterator<Item = (Cell, u8)> + 'a {
    (corner.row..).zip(picture).flat_map(move |(row, line)| {
        (corner.column..).zip(line.bytes()).map(move |(column, letter)| (Cell::new(row, column), letter))
    })
}

/// The height and width of a rectangular `picture`.
pub(super) fn extent(picture: &[&str]) -> Size {
    Size::new(picture.len(), picture[0].len())
}

/// `tile` over and over, starting from its cell `phase`.
pub(super) fn tiled(size: Size, tile: Picture, phase: Cell) -> BitGrid {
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

/// Lone walls with at least a lane between them and round them, so that they block no one.
pub(super) fn pillars(size: Size, random: &mut Random) -> BitGrid {
    let density = random.percent(20..=60);
    let is_post = |place: usize, length: usize| place % (LANE + 1) == LANE && place + LANE < length;
    BitGrid::from_fn(size, |cell| {
        is_post(cell.row, size.height) && is_post(cell.column, size.width) && random.chance(density)
    })
}
