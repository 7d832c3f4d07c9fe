//! A path as it is drawn. A stretch that is travelled again is kept once, so its size follows from the board.

use std::collections::{HashMap, HashSet};

use gridrace_core::Cell;

/// The middle of a piece, in half cells from the top left corner: across, then down.
pub(crate) type HalfCells = (isize, isize);

#[derive(Default)]
pub(crate) struct PathDrawing {
    pub(crate) moves: u64,
    /// Each cell that the piece covered, with the signs of the move that first brought it there.
    pub(crate) covered: HashMap<Cell, (isize, isize)>,
    /// Each stretch that the piece's middle travelled, once, in order.
    pub(crate) stretches: Vec<(HalfCells, HalfCells)>,
    travelled: HashSet<(HalfCells, HalfCells)>,
    /// The cells under the piece now.
    pub(crate) footprint: Vec<Cell>,
}

impl PathDrawing {
    pub(crate) fn starting_on(footprint: Vec<Cell>) -> Self {
        Self { covered: footprint.iter().map(|&cell| (cell, (0, 0))).collect(), footprint, ..Self::default() }
    }

    /// Follows a move that leaves the piece on `footprint`.
    pub(crate) fn follow(&mut self, footprint: &[Cell]) {
        self.moves += 1;
        if footprint == self.footprint {
            return;
        }
        if let (Some(from), Some(to)) = (middle(&self.footprint), middle(footprint))
            && self.travelled.insert((from, to))
        {
            self.stretches.push((from, to));
            for &cell in footprint {
                self.covered.entry(cell).or_insert(((to.0 - from.0).signum(), (to.1 - from.1).signum()));
            }
        }
        footprint.clone_into(&mut self.footprint);
    }
}

fn middle(cells: &[Cell]) -> Option<HalfCells> {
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
        let mut path = PathDrawing::starting_on(vec![Cell::new(0, 0)]);
        for _ in 0..1000 {
            path.follow(&[Cell::new(0, 1), Cell::new(0, 2)]);
            path.follow(&[Cell::new(0, 0)]);
        }
        assert_eq!((path.moves, path.stretches), (2000, vec![((1, 1), (4, 1)), ((4, 1), (1, 1))]));
    }
}
