//! Boards as they stream out of a workload.

use anyhow::Result;
use derive_more::Display;
use gridrace_core::text::Published;

use super::board::Board;

/// One board of a workload.
#[derive(Clone)]
pub(crate) struct Case {
    /// Its place in the whole workload, from 1.
    pub(crate) number: u64,
    pub(crate) board: Board,
    pub(crate) expected: Option<Expected>,
    /// What the reader has to say about the file's answers.
    pub(crate) note: Option<&'static str>,
    /// Its group of like difficulty, if its file says.
    pub(crate) bucket: Option<u64>,
}

impl Case {
    /// A board with no expected answer.
    pub(crate) fn new(number: u64, board: Board) -> Self {
        Self { number, board, expected: None, note: None, bucket: None }
    }
}

/// An answer that came with a board.
#[derive(Clone, Display)]
pub(crate) enum Expected {
    /// A length in a scenario, or the like, which the board's own file gives.
    Published(Published),
    /// A word of an `.ans` file.
    #[display("{}", _0.escape_debug())]
    Word(String),
}

/// A stream of cases. Nothing follows an error.
pub(crate) type Cases = Box<dyn Iterator<Item = Result<Case>> + Send>;
