//! Boards as they stream out of a workload.

use anyhow::Result;
use gridrace_core::Answer;
use gridrace_core::text::Published;

use crate::model::board::Board;
use crate::model::puzzle::AnyPuzzle;

/// One board of a workload.
#[derive(Clone)]
pub(crate) struct Case {
    /// Its place in the whole workload, from 1.
    pub(crate) number: u64,
    pub(crate) board: Board,
    pub(crate) expected: Option<Expected>,
}

impl Case {
    /// A board with no expected answer.
    pub(crate) fn new(number: u64, board: Board) -> Self {
        Self { number, board, expected: None }
    }
}

/// An answer that came with a board.
#[derive(Clone)]
pub(crate) enum Expected {
    /// A length in a scenario, or the like, which the board's own file gives.
    Published(Published),
    /// A word of an `.ans` file.
    Word(String),
}

impl Expected {
    pub(crate) fn admits(&self, puzzle: &AnyPuzzle, answer: Answer) -> bool {
        match self {
            Self::Published(published) => published.admits(answer),
            Self::Word(word) => word.eq_ignore_ascii_case(&puzzle.rules.format_answer(answer)),
        }
    }

    pub(crate) fn text(&self) -> String {
        match self {
            Self::Published(published) => published.to_string(),
            Self::Word(word) => word.escape_debug().to_string(),
        }
    }
}

/// A stream of cases. Nothing follows an error.
pub(crate) type Cases = Box<dyn Iterator<Item = Result<Case>> + Send>;

/// Cases that are held in memory together, and the error that ended their stream.
pub(crate) struct Batch {
    pub(crate) cases: Vec<Case>,
    pub(crate) error: Option<anyhow::Error>,
}

/// Groups `cases` into batches of about `cells` cells, and at least one board.
pub(crate) fn batches(
    puzzle: &AnyPuzzle,
    mut cases: Cases,
    cells: usize,
) -> impl Iterator<Item = Batch> + Send + '_ {
    // A tiny board counts as this many cells, since it still has its allocations.
    const LEAST_WEIGHT: usize = 512;
    std::iter::from_fn(move || {
        let (mut batch, mut weight) = (Batch { cases: Vec::new(), error: None }, 0);
        while weight < cells && batch.error.is_none() {
            match cases.next() {
                Some(Ok(case)) => {
                    weight += puzzle.size(&case.board).area().max(LEAST_WEIGHT);
                    batch.cases.push(case);
                }
                Some(Err(error)) => (batch.error, cases) = (Some(error), Box::new(std::iter::empty())),
                None => break,
            }
        }
        (weight > 0 || batch.error.is_some()).then_some(batch)
    })
}
