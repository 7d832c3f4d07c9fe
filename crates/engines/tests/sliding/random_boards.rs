//! Seeded boards that between them reach every shortcut.

use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{BitGrid, Cell, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::naive::under;

pub(crate) struct RandomBoards {
    pub(crate) random: Xoshiro256PlusPlus,
}

impl RandomBoards {
    pub(crate) fn new(seed: u64) -> Self {
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// A board of the `index`th kind, modulo 8, with the pieces anywhere. It needs sides of at least 3.
    pub(crate) fn board(&mut self, index: usize, size: Size) -> SlidingBoard {
        let walls = match index % 8 {
            0 => self.scatter(size, 0.04),
            1 => self.scatter(size, 0.15),
            2 => self.maze(size, 2),
            3 => self.maze(size, 3),
            4 => self.ring(size, 2, 0),
            5 => self.ring(size, 2, 3),
            6 => self.ring(size, 2, 12),
            _ => self.ring(size, 3, 12),
        };
        self.with_pieces(walls)
    }

    fn scatter(&mut self, size: Size, density: f64) -> BitGrid {
        BitGrid::from_fn(size, |_| self.random.random_bool(density))
    }

    /// Square rooms. Half the walls between them are gone, and some others have a door for pawns.
    fn maze(&mut self, size: Size, room: usize) -> BitGrid {
        let pitch = room + 1;
        let standing = [self.scatter(size, 0.45), self.scatter(size, 0.45)];
        BitGrid::from_fn(size, |cell| match (cell.row % pitch == room, cell.column % pitch == room) {
            (false, false) => false,
            (true, true) => true,
            (below, _) => {
                !standing[usize::from(below)].is_clear(Cell::new(cell.row / pitch, cell.column / pitch))
                    && self.random.random_bool(0.9)
            }
        })
    }

    /// A [`ring`], turned any way, with some squares cleared and fewer blocked.
    fn ring(&mut self, size: Size, corridor_width: usize, changes: usize) -> BitGrid {
        let [transpose, mirror] = self.random.random::<[bool; 2]>();
        let plain = ring(if transpose { Size::new(size.width, size.height) } else { size }, corridor_width);
        let mut walls = BitGrid::from_fn(size, |Cell { row, column }| {
            let (row, column) = if transpose { (column, row) } else { (row, column) };
            !plain.is_clear(Cell::new(row, if mirror { plain.size().width - 1 - column } else { column }))
        });
        for change in 1..=changes {
            let cell = self.cell(size);
            walls.set(cell, change % 4 == 0 && corridor_width > 2);
        }
        walls
    }

    fn cell(&mut self, size: Size) -> Cell {
        Cell::new(self.random.random_range(0..size.height), self.random.random_range(0..size.width))
    }

    fn with_pieces(&mut self, mut walls: BitGrid) -> SlidingBoard {
        let size = walls.size();
        under(Cell::new(0, 0)).into_iter().for_each(|cell| walls.set(cell, false));
        let king = *places(&walls).choose(&mut self.random).unwrap();
        loop {
            // An open square that lands on an obstacle clears it.
            if let Ok(board) = SlidingBoard::new(walls.clone(), king, [self.cell(size), self.cell(size)]) {
                return board;
            }
        }
    }
}

/// Where the king fits.
pub(crate) fn places(walls: &BitGrid) -> Vec<Cell> {
    walls.size().cells().filter(|&king| under(king).iter().all(|&cell| walls.is_clear(cell))).collect()
}

/// A snake of corridors from the corner, whose far end is joined to the corner by the first column.
pub(crate) fn ring(size: Size, corridor_width: usize) -> BitGrid {
    let pitch = corridor_width + 1;
    let bottom = ((size.height + 1) / (2 * pitch) * 2 * pitch).max(pitch) - 2;
    BitGrid::from_fn(size, |Cell { row, column }| {
        let is_bend = if (row / pitch).is_multiple_of(2) {
            column + corridor_width >= size.width
        } else {
            column < 2 + corridor_width
        };
        match column {
            _ if row > bottom => true,
            0 => false,
            1 => row >= corridor_width && row != bottom,
            _ => row % pitch == corridor_width && !is_bend,
        }
    })
}
