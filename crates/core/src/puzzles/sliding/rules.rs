//! The statement, word for word. Nothing here is shared with the state space.

use std::fmt;

use super::SlidingBoard;
use super::board::king_cells;
use crate::{Cell, Direction};

/// One piece sliding one step. It prints as `K` or the pawn's `ROW,COLUMN` from 1, then the direction:
/// `KU`, `3,1R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slide {
    /// The king slides.
    King(Direction),
    /// The pawn on this cell slides.
    Pawn(Cell, Direction),
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::King(direction) => write!(f, "K{direction}"),
            Self::Pawn(cell, direction) => {
                write!(f, "{},{}{direction}", cell.row.wrapping_add(1), cell.column.wrapping_add(1))
            }
        }
    }
}

/// Where the king and the open squares are. Pawns are all alike, and fill the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlidingPosition {
    king: Cell,
    open: [Cell; 2],
}

impl SlidingPosition {
    #[inline]
    pub(super) fn of(board: &SlidingBoard) -> Self {
        Self { king: board.king(), open: board.open() }
    }

    /// The king's top-left cell.
    #[inline]
    pub fn king(&self) -> Cell {
        self.king
    }

    /// The open squares, in reading order.
    #[inline]
    pub fn open(&self) -> [Cell; 2] {
        self.open
    }

    /// Visits the king's four slides, and each slide into an open square from a neighbour.
    #[inline]
    pub(super) fn candidates(&self, mut visit: impl FnMut(Slide)) {
        for way in Direction::ALL {
            visit(Slide::King(way));
            for square in self.open {
                visit(Slide::Pawn(square.step(way.opposite()), way));
            }
        }
    }

    /// Makes `slide`, or says which rule it breaks. It is inlined so that each caller keeps only its own arm.
    #[inline(always)]
    pub(super) fn slide(&mut self, board: &SlidingBoard, slide: Slide) -> Result<(), &'static str> {
        let under_king = king_cells(self.king);
        match slide {
            Slide::Pawn(cell, way) => {
                if !board.walls().is_clear(cell) || under_king.contains(&cell) || self.open.contains(&cell) {
                    return Err("there is no pawn on that square");
                }
                let into = self.open.iter_mut().find(|square| **square == cell.step(way));
                *into.ok_or("the square that the pawn slides to is not open")? = cell;
            }
            Slide::King(way) => {
                let after = king_cells(self.king.step(way));
                if !after.iter().all(|cell| under_king.contains(cell) || self.open.contains(cell)) {
                    return Err("the squares that the king slides to are not both open");
                }
                let left_behind = under_king.into_iter().filter(|cell| !after.contains(cell));
                self.open.iter_mut().zip(left_behind).for_each(|(square, cell)| *square = cell);
                self.king = after[0];
            }
        }
        self.open.sort();
        Ok(())
    }
}
