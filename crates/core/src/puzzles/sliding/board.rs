//! A frame with obstacles, a king and two open squares. Every other square holds a pawn.

use crate::{BitGrid, Cell, Flaw, GridBoard, GridFormat, Mark, Sketch};

/// A board of `o` (pawns), `*` (obstacles), a 2x2 king of `X` and two open squares `.`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SlidingBoard {
    sketch: Sketch,
    king: Cell,
    open: [Cell; 2],
}

/// The four cells of a king whose top-left cell is `king`, in reading order.
#[inline]
pub(super) fn king_cells(king: Cell) -> [Cell; 4] {
    [king, king.offset(0, 1), king.offset(1, 0), king.offset(1, 1)]
}

impl SlidingBoard {
    /// A board of `walls`, less any under the king, whose top-left cell is `king`, and on the `open` squares.
    /// Those must be six cells of the grid.
    pub fn new(walls: BitGrid, king: Cell, open: [Cell; 2]) -> Result<Self, Flaw> {
        let mut sketch = Sketch::new(walls);
        for (cell, letter) in
            king_cells(king).map(|cell| (cell, b'X')).into_iter().chain(open.map(|cell| (cell, b'.')))
        {
            if !sketch.size().contains(cell) {
                return Err(Flaw::new("the king and the open squares must be on the board"));
            }
            sketch.mark(cell, letter);
        }
        Self::from_sketch(sketch)
    }

    /// The obstacles.
    #[inline]
    pub fn walls(&self) -> &BitGrid {
        self.sketch.walls()
    }

    /// The king's top-left cell.
    pub fn king(&self) -> Cell {
        self.king
    }

    /// The open squares, in reading order.
    pub fn open(&self) -> [Cell; 2] {
        self.open
    }
}

impl GridBoard for SlidingBoard {
    const FORMAT: GridFormat =
        GridFormat::new(b'o', b'*', &[Mark::new(b'X').at_most(4), Mark::new(b'.').at_most(2)])
            .with_longest_side(1024)
            .closed_by_zeros();

    fn from_sketch(sketch: Sketch) -> Result<Self, Flaw> {
        let king = sketch.marked(b'X').next().ok_or_else(|| Flaw::new("the board has no king `X`"))?;
        if !sketch.marked(b'X').eq(king_cells(king)) {
            let stray = sketch.marked(b'X').find(|cell| !king_cells(king).contains(cell));
            return Err(Flaw::at(stray.unwrap_or(king), "the king is not one 2x2 block of `X`"));
        }
        let open = match [0, 1, 2].map(|index| sketch.marked(b'.').nth(index)) {
            [Some(first), Some(second), None] => [first, second],
            [_, _, Some(third)] => {
                return Err(Flaw::at(third, "a third open square `.`: a board has exactly two"));
            }
            [Some(only), ..] => {
                return Err(Flaw::at(only, "only one open square `.`: a board has exactly two"));
            }
            _ => return Err(Flaw::new("no open square `.`: a board has exactly two")),
        };
        Ok(Self { sketch, king, open })
    }

    fn sketch(&self) -> &Sketch {
        &self.sketch
    }
}
