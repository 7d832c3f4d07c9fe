//! A puzzle's methods, on boards whose type is erased.

use std::io::Write;

use anyhow::Result;
use gridrace_core::text::{Entry, Input};
use gridrace_core::{Answer, Cell, Puzzle, Size};

use super::board::Board;
use super::case::{Case, Cases, Expected};
use crate::system::files;

/// The methods of [`Puzzle`] that commands need.
pub(crate) trait PuzzleMethods: Send + Sync {
    /// The boards, with the answers that the input itself has.
    fn read(&self, input: Input) -> Cases;
    /// Writes a whole file, unless one of `boards` is an error.
    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()>;
    fn identity(&self, board: &Board) -> Option<Vec<u8>>;
    fn map_key(&self, board: &Board) -> Option<u64>;
    fn resemblance(&self, head: &[u8]) -> usize;
    fn size(&self, board: &Board) -> Size;
    fn format_answer(&self, answer: Answer) -> String;
    /// The cells under the piece before the first move.
    fn first_footprint(&self, board: &Board) -> Vec<Cell>;
}

impl<P: Puzzle> PuzzleMethods for P {
    fn read(&self, input: Input) -> Cases {
        Box::new(Puzzle::read(self, input).zip(1..).map(|(entry, number)| {
            let Entry { board, published, note, other_file, bucket, .. } = entry?;
            other_file.iter().for_each(files::protect);
            let expected = published.map(Expected::Published);
            Ok(Case { number, board: Board::new(board), expected, note, bucket })
        }))
    }

    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()> {
        out.write_all(self.opening().as_bytes())?;
        for board in boards {
            Puzzle::write(self, board?.typed(), out)?;
        }
        Ok(out.write_all(self.closing().as_bytes())?)
    }

    fn identity(&self, board: &Board) -> Option<Vec<u8>> {
        Puzzle::identity(self, board.typed())
    }

    fn map_key(&self, board: &Board) -> Option<u64> {
        Puzzle::map_key(self, board.typed())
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
}
