//! How boards are read and written.

use std::io::Write;

use anyhow::Result;
use gridrace_core::text::{Entry, Input};
use gridrace_core::{Puzzle, Size};

use crate::{Board, Case, Cases, Expected};

pub trait Syntax: Send + Sync {
    /// The boards, with the answers that the input itself has.
    fn read(&self, input: Input) -> Cases;

    /// Writes a whole file, unless one of `boards` is an error.
    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()>;

    fn size(&self, board: &Board) -> Size;

    /// Refuses a size that no board can have.
    fn check_size(&self, _: Size) -> Result<()> {
        Ok(())
    }

    /// What a board has besides its cells, for the title of a picture.
    fn numbers(&self, _: &Board) -> Vec<String> {
        Vec::new()
    }

    /// See [`Puzzle::identity`].
    fn identity(&self, _: &Board) -> Option<Vec<u8>> {
        None
    }

    /// See [`Puzzle::map_key`].
    fn map_key(&self, _: &Board) -> Option<u64> {
        None
    }

    /// See [`Puzzle::resemblance`].
    fn resemblance(&self, _: &[u8]) -> usize {
        0
    }
}

impl<P: Puzzle> Syntax for P {
    fn read(&self, input: Input) -> Cases {
        Box::new(Puzzle::read(self, input).zip(1..).map(|(entry, number)| {
            let Entry { board, published, note, other_file, bucket, .. } = entry?;
            let expected = published.map(Box::new).map(Expected::Published);
            let other_file = other_file.map(Into::into);
            Ok(Case { expected, note, bucket, other_file, ..Case::new(number, Board::new(board)) })
        }))
    }

    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()> {
        out.write_all(self.opening().as_bytes())?;
        for board in boards {
            Puzzle::write(self, board?.typed(), out)?;
        }
        Ok(out.write_all(self.closing().as_bytes())?)
    }

    fn size(&self, board: &Board) -> Size {
        Puzzle::size(self, board.typed())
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
}
