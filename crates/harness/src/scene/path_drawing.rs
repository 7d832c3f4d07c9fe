//! A path as it is drawn. A stretch that is travelled again is kept once, so its size follows from the board.

use std::collections::HashSet;

use gridrace_core::{Cell, Size};

/// More squares than this to a side would make a slow picture and show nothing more.
const MOST_SQUARES: usize = 512;

/// The cells to the side of one square of a picture. It is 1 unless the board is very large.
pub fn cells_per_square(board: Size) -> usize {
    board.height.max(board.width).div_ceil(MOST_SQUARES).max(1)
}

/// The middle of a piece, in half squares from the top left corner: across, then down.
pub type HalfSquares = (isize, isize);

#[derive(Default)]
pub struct PathDrawing {
    size: Size,
    pub moves: u64,
    /// For each cell that the piece covered, the signs of the move that first brought it there.
    arrivals: Vec<Option<(i8, i8)>>,
    /// Each stretch that the piece's middle travelled, once, in order.
    pub stretches: Vec<[HalfSquares; 2]>,
    travelled: HashSet<[HalfSquares; 2]>,
    /// The cells under the piece now.
    pub footprint: Vec<Cell>,
}

impl PathDrawing {
    pub fn starting_on(size: Size, footprint: &[Cell]) -> Self {
        let arrivals = vec![None; size.area()];
        let mut path = Self { size, arrivals, footprint: footprint.to_vec(), ..Self::default() };
        path.cover(footprint, (0, 0));
        path
    }

    /// Follows a move that leaves the piece on `footprint`.
    pub fn follow(&mut self, footprint: &[Cell]) {
        self.moves += 1;
        if footprint == self.footprint {
            return;
        }
        if let (Some(from), Some(to)) = (middle(&self.footprint), middle(footprint)) {
            self.cover(footprint, ((to.0 - from.0).signum() as i8, (to.1 - from.1).signum() as i8));
            let side = cells_per_square(self.size) as isize;
            let snap = |along: isize| if side == 1 { along } else { along / (2 * side) * 2 + 1 };
            let stretch = [from, to].map(|(x, y)| (snap(x), snap(y)));
            if stretch[0] != stretch[1] && self.travelled.insert(stretch) {
                self.stretches.push(stretch);
            }
        }
        footprint.clone_into(&mut self.footprint);
    }

    fn cover(&mut self, cells: &[Cell], signs: (i8, i8)) {
        for cell in cells.iter().filter(|&&cell| self.size.contains(cell)) {
            self.arrivals[cell.row * self.size.width + cell.column].get_or_insert(signs);
        }
    }

    /// The signs, across and down, of the move that first brought the piece to `cell` of the board.
    pub fn arrival(&self, cell: Cell) -> Option<(i8, i8)> {
        self.arrivals[cell.row * self.size.width + cell.column]
    }
}

/// In half cells.
fn middle(cells: &[Cell]) -> Option<(isize, isize)> {
    let along = |axis: fn(&Cell) -> usize| {
        Some((cells.iter().map(axis).min()? + cells.iter().map(axis).max()? + 1) as isize)
    };
    along(|cell| cell.column).zip(along(|cell| cell.row))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn going_to_and_fro_adds_nothing() {
        let mut path = PathDrawing::starting_on(Size::new(1, 3), &[Cell::new(0, 0)]);
        for _ in 0..1000 {
            path.follow(&[Cell::new(0, 1), Cell::new(0, 2)]);
            path.follow(&[Cell::new(0, 0)]);
        }
        assert_eq!((path.moves, path.stretches), (2000, vec![[(1, 1), (4, 1)], [(4, 1), (1, 1)]]));
    }

    #[test]
    fn a_path_on_a_large_board_is_kept_square_by_square() {
        let mut path = PathDrawing::starting_on(Size::new(1, 4096), &[Cell::new(0, 0)]);
        (1..4096).for_each(|column| path.follow(&[Cell::new(0, column)]));
        assert_eq!(path.stretches.len(), MOST_SQUARES - 1);
    }
}
