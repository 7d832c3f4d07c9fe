//! Sliding Block Puzzle: slide a 2x2 king through pawns to the top-left corner, with two open squares.

mod board;
mod bounds;
mod cached_flood;
mod components;
mod cut;
mod distances;
mod flood;
mod floor;
mod rules;
mod space;
mod spell;
mod surroundings;
mod walker;
mod window;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use board::SlidingBoard;
pub use rules::{Slide, SlidingPosition};
pub use space::SlidingSpace;
pub use spell::spell_king_steps;
pub use walker::Walker;

use crate::text::{self, Boards, ContestLimits, Input};
use crate::{Answer, Cell, Cost, GridBoard, Puzzle, Sink, Size, State};

/// The sliding puzzle. It has no rule variants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sliding;

impl Sliding {
    /// What the contest allows in a file.
    pub const CONTEST: ContestLimits = ContestLimits::new(Size::square(3), Size::square(50)).with_datasets();
}

impl Puzzle for Sliding {
    type Board = SlidingBoard;
    type Position = SlidingPosition;
    type Move = Slide;
    type Space = SlidingSpace;

    fn read(&self, input: Input) -> Boards<SlidingBoard> {
        text::read_grids(input)
    }

    fn write(&self, board: &SlidingBoard, out: &mut dyn Write) -> io::Result<()> {
        text::write_grid(board, out)
    }

    fn closing(&self) -> &'static str {
        "0 0\n"
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        SlidingBoard::FORMAT.resemblance(head)
    }

    fn size(&self, board: &SlidingBoard) -> Size {
        board.sketch().size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or_else(|| "-1".to_owned(), |moves| moves.to_string())
    }

    fn start(&self, board: &SlidingBoard) -> SlidingPosition {
        SlidingPosition::of(board)
    }

    fn moves(&self, _: &SlidingBoard, position: &SlidingPosition, visit: impl FnMut(Slide)) {
        position.candidates(visit);
    }

    #[inline(always)]
    fn apply(
        &self,
        board: &SlidingBoard,
        position: &mut SlidingPosition,
        step: Slide,
    ) -> Result<Cost, &'static str> {
        position.slide(board, step).map(|()| 1)
    }

    #[inline]
    fn is_solved(&self, _: &SlidingBoard, position: &SlidingPosition) -> bool {
        position.king() == Cell::new(0, 0)
    }

    /// Positions grow as the cube of the area.
    fn brute_force_limit(&self) -> usize {
        84
    }

    fn footprint(&self, position: &SlidingPosition, visit: impl FnMut(Cell)) {
        board::king_cells(position.king()).into_iter().for_each(visit);
    }

    fn load(&self, board: &SlidingBoard, space: &mut SlidingSpace) {
        space.load(board);
    }

    fn spell(&self, space: &mut SlidingSpace, path: &[State], moves: Sink<'_, Slide>) -> ControlFlow<()> {
        space.spell(path, moves)
    }
}
