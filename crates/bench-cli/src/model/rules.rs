//! A puzzle's methods, on boards whose type is erased.

use std::io::{self, Write};

use gridrace_core::text::{Boards, Entry, Input};
use gridrace_core::{Answer, Cell, Puzzle, Size};

use super::board::Board;
use super::prover::{Prover, SpaceProver};

/// The methods of [`Puzzle`] that commands need.
pub(crate) trait Rules: Send + Sync {
    fn read(&self, input: Input) -> Boards<Board>;
    fn write(&self, board: &Board, out: &mut dyn Write) -> io::Result<()>;
    fn opening(&self) -> &'static str;
    fn closing(&self) -> &'static str;
    fn resemblance(&self, head: &[u8]) -> usize;
    fn size(&self, board: &Board) -> Size;
    fn format_answer(&self, answer: Answer) -> String;
    /// The cells under the piece before the first move.
    fn first_footprint(&self, board: &Board) -> Vec<Cell>;
    fn prover(&self) -> Box<dyn Prover>;
}

impl<P: Puzzle> Rules for P {
    fn read(&self, input: Input) -> Boards<Board> {
        Box::new(Puzzle::read(self, input).map(|entry| {
            entry.map(|Entry { board, published, .. }| {
                let mut erased = Entry::new(Board::new(board));
                erased.published = published;
                erased
            })
        }))
    }

    fn write(&self, board: &Board, out: &mut dyn Write) -> io::Result<()> {
        Puzzle::write(self, board.typed(), out)
    }

    fn opening(&self) -> &'static str {
        Puzzle::opening(self)
    }

    fn closing(&self) -> &'static str {
        Puzzle::closing(self)
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        Puzzle::resemblance(self, head)
    }

    fn size(&self, board: &Board) -> Size {
        Puzzle::size(self, board.typed())
    }

    fn format_answer(&self, answer: Answer) -> String {
        Puzzle::format_answer(self, answer)
    }

    fn first_footprint(&self, board: &Board) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.footprint(&self.start(board.typed()), |cell| cells.push(cell));
        cells
    }

    fn prover(&self) -> Box<dyn Prover> {
        Box::new(SpaceProver::new(self.clone()))
    }
}
