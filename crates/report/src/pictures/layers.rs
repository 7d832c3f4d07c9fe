//! Cells and paths as SVG path data, in units of one square.

use std::fmt::Write;

use gridrace_core::{Cell, Size};
use gridrace_harness::{HalfSquares, PathDrawing, cells_per_square};

/// The squares that a board is drawn with. Each is one cell, unless the board is very large.
#[derive(Clone, Copy)]
pub(crate) struct Squares {
    board: Size,
    /// Cells to the side of a square.
    pub cells_per_side: usize,
    pub size: Size,
}

impl Squares {
    pub(crate) fn of(board: Size) -> Self {
        let cells_per_side = cells_per_square(board);
        let size = Size::new(board.height.div_ceil(cells_per_side), board.width.div_ceil(cells_per_side));
        Self { board, cells_per_side, size }
    }

    /// The squares in which most cells pass `test`.
    pub(crate) fn mostly(self, test: impl Fn(Cell) -> bool) -> String {
        let mut votes = vec![0; self.size.area()];
        for cell in self.board.cells() {
            votes[self.index(cell)] += if test(cell) { 1 } else { -1 };
        }
        self.runs(|index| votes[index] > 0)
    }

    /// The squares of each of `count` bands. A square is in the earliest band of its cells.
    pub(crate) fn bands(self, cells: impl Iterator<Item = (Cell, usize)>, count: usize) -> Vec<String> {
        let mut bands = vec![None; self.size.area()];
        for (cell, band) in cells.filter(|&(cell, _)| self.board.contains(cell)) {
            let known = &mut bands[self.index(cell)];
            *known = Some(band.min(known.unwrap_or(band)));
        }
        (0..count).map(|band| self.runs(|index| bands[index] == Some(band))).collect()
    }

    /// The squares that hold any of `cells`.
    pub(crate) fn holding(self, cells: impl Iterator<Item = Cell>) -> String {
        self.bands(cells.map(|cell| (cell, 0)), 1).concat()
    }

    /// A line through `path`, with a straight run as one stretch.
    pub(crate) fn line(path: &PathDrawing) -> String {
        let goes_straight_on = |&[a, b]: &[HalfSquares; 2], &[c, d]: &[HalfSquares; 2]| {
            b == c && (b.0 - a.0, b.1 - a.1) == (d.0 - c.0, d.1 - c.1)
        };
        let (mut data, mut position) = (String::new(), None);
        for run in path.stretches.chunk_by(goes_straight_on) {
            let (from, to) = (run[0][0], run[run.len() - 1][1]);
            let pair = |x: isize, y: isize| format!("{} {}", x as f64 / 2.0, y as f64 / 2.0);
            if position.replace(to) != Some(from) {
                let _ = write!(data, "M{}", pair(from.0, from.1));
            }
            let _ = write!(data, "l{}", pair(to.0 - from.0, to.1 - from.1));
        }
        data
    }

    fn index(self, cell: Cell) -> usize {
        cell.row / self.cells_per_side * self.size.width + cell.column / self.cells_per_side
    }

    /// Each run of chosen squares in a row, as a line to be stroked one square wide.
    fn runs(self, is_chosen: impl Fn(usize) -> bool) -> String {
        let mut data = String::new();
        for row in 0..self.size.height {
            let chosen: Vec<usize> =
                (0..self.size.width).filter(|column| is_chosen(row * self.size.width + column)).collect();
            let mut position = None;
            for run in chosen.chunk_by(|one, next| one + 1 == *next) {
                let _ = match position.replace(run[0] + run.len()) {
                    None => write!(data, "M{} {row}.5h{}", run[0], run.len()),
                    Some(position) => write!(data, "m{} 0h{}", run[0] - position, run.len()),
                };
            }
        }
        data
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_make_one_run_and_a_straight_path_one_line() {
        let squares = Squares::of(Size::new(2, 5));
        assert_eq!(squares.mostly(|cell| cell.row == 1 && cell.column != 2), "M0 1.5h2m1 0h2");
        let mut path = PathDrawing::starting_on(Size::new(2, 5), &[Cell::new(0, 0)]);
        [(0, 1), (0, 2), (1, 2)].iter().for_each(|&(row, column)| path.follow(&[Cell::new(row, column)]));
        assert_eq!(Squares::line(&path), "M0.5 0.5l2 0l0 1");
    }

    #[test]
    fn a_square_of_many_cells_takes_the_earliest_band() {
        let squares = Squares::of(Size::new(3, 1024));
        let cells = [(Cell::new(2, 7), 0), (Cell::new(2, 6), 1), (Cell::new(0, 0), 1), (Cell::new(9, 0), 1)];
        assert_eq!(squares.bands(cells.into_iter(), 2), ["M3 1.5h1", "M0 0.5h1"]);
    }
}
