//! Boards as text: reading them as people really save them, writing them cleanly, and checking files against
//! a contest's exact bytes.

mod grid_reader;
mod grid_writer;
mod input;
mod plain_row;
mod scanner;
mod strict;

pub(crate) use grid_reader::GridReader;
pub use grid_reader::read_grids;
pub use grid_writer::write_grid;
pub(crate) use grid_writer::write_rows;
pub use input::Input;
pub(crate) use scanner::{Location, Scanner};
pub(crate) use strict::validate_whole;
pub use strict::{ContestLimits, validate_grids};

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::{Answer, Cost};

/// The boards of a file, one at a time. Nothing follows an error.
pub type Boards<B> = Box<dyn Iterator<Item = Result<Entry<B>, ReadError>> + Send>;

/// A board, with its answer if the file has one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<B> {
    /// The board.
    pub board: B,
    /// The answer that the file gives.
    pub published: Option<Published>,
    /// What the user should know about the file's answers. A reader says each thing once.
    pub note: Option<&'static str>,
    /// Another file that was read for this board, such as its map. Commands will not overwrite it.
    pub other_file: Option<PathBuf>,
    /// The group of boards of like difficulty that the file puts it in.
    pub bucket: Option<u64>,
}

impl<B> Entry<B> {
    /// A board with no answer.
    pub fn new(board: B) -> Self {
        Self { board, published: None, note: None, other_file: None, bucket: None }
    }
}

/// An answer that a file gives, perhaps rounded. It prints as the file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Published {
    text: String,
    costs: Option<RangeInclusive<Cost>>,
}

impl Published {
    /// `text` stands for any of `costs`, or for an unsolvable board if that is `None`.
    pub fn new(text: impl Into<String>, costs: Option<RangeInclusive<Cost>>) -> Self {
        Self { text: text.into(), costs }
    }

    /// The costs that it may stand for, or `None` if the board is unsolvable.
    pub fn costs(&self) -> Option<RangeInclusive<Cost>> {
        self.costs.clone()
    }

    /// Whether `answer` is what the file means.
    pub fn admits(&self, answer: Answer) -> bool {
        match (&self.costs, answer.cost()) {
            (Some(costs), Some(cost)) => costs.contains(&cost),
            (costs, cost) => costs.is_none() && cost.is_none(),
        }
    }
}

impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What is wrong with a file, and where. It prints as `FILE: line L, column C, board B: CAUSE`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: line {line}, column {column}{}: {cause}", .board.map_or_else(String::new, |n| format!(", board {n}")))]
#[non_exhaustive]
pub struct ReadError {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// The board's number in the file, from 1.
    pub board: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// Whether the file could not be read at all, whatever it holds.
    pub is_io: bool,
}

impl ReadError {
    /// An error at `line` and `column` of `file`.
    pub fn new(file: impl Into<String>, line: u64, column: u64, cause: impl Into<String>) -> Self {
        Self { file: file.into(), line, column, board: None, cause: cause.into(), is_io: false }
    }

    /// Adds the board's number, from 1.
    pub fn in_board(self, board: u64) -> Self {
        Self { board: Some(board), ..self }
    }
}

/// Makes [`Boards`] of a function that reads the next one, and stops at its first `None` or error.
pub(crate) fn until_error<B: 'static>(
    mut next: impl FnMut() -> Result<Option<Entry<B>>, ReadError> + Send + 'static,
) -> Boards<B> {
    let mut ended = false;
    Box::new(std::iter::from_fn(move || {
        let entry = if ended { None } else { next().transpose() };
        ended = !matches!(entry, Some(Ok(_)));
        entry
    }))
}

/// The user's text for a message: short, and with nothing that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 24;
    let shown: String = text.chars().take(SHOWN).collect();
    format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "…" } else { "" })
}
