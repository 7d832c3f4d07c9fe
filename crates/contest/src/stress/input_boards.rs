//! The boards of one input, and where they came from.

use anyhow::Result;
use gridrace_harness::{AnswerFile, Board, BoardFormat, MOST_DATASETS};
use gridrace_system::Context;

#[derive(Clone)]
pub struct InputBoards {
    pub boards: Vec<Board>,
    /// The family or file of each board, before any shrinking.
    pub sources: Vec<String>,
    /// Those beside the user's file.
    pub answers: Option<AnswerFile>,
}

impl InputBoards {
    pub fn from_file(name: &str, boards: Vec<Board>, answers: Option<AnswerFile>) -> Self {
        Self { sources: vec![name.to_owned(); boards.len()], boards, answers }
    }

    /// As many of its boards as a problem's validator passes together, which may be none.
    pub fn made_valid(self, cx: &Context, format: &BoardFormat) -> Result<Self> {
        if format.accepts(cx, &self.boards)? {
            return Ok(self);
        }
        let mut kept = Self::of(Vec::new());
        // Each costs a run of the validator.
        let tries = if self.boards.len() > 1 { MOST_DATASETS } else { 0 };
        for (board, source) in self.boards.iter().zip(self.sources).take(tries) {
            if format.accepts(cx, std::slice::from_ref(board))? {
                kept.boards.push(board.clone());
                kept.sources.push(source);
            }
        }
        let length = format.accepted_prefix(cx, &kept.boards)?;
        kept.boards.truncate(length);
        kept.sources.truncate(length);
        Ok(kept)
    }

    pub fn of(boards: Vec<NamedBoard>) -> Self {
        let (sources, boards) = boards.into_iter().map(|(family, board)| (family.to_owned(), board)).unzip();
        Self { boards, sources, answers: None }
    }
}

/// A family's name, and a board of that family.
pub(crate) type NamedBoard = (&'static str, Board);
