//! The input of one process, and what the process must print.

use std::sync::Arc;

use anyhow::{Context, Result};
use gridrace_core::Answer;
use tempfile::TempDir;

use super::tokens::first_difference;
use crate::model::{AnyPuzzle, Board, Case, OutputChecker, save_map_beside};

/// A board, with its checked answer unless no engine gave one.
pub(crate) type SolvedCase = (Case, Option<Answer>);

#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) cases: Vec<Case>,
    /// The boards as one file.
    pub(crate) input: String,
    /// A line for each board, or whatever a problem's reference printed.
    pub(crate) answers: String,
    /// The generated maps that `input` names.
    pub(crate) maps: Option<Arc<TempDir>>,
    /// What judges an output that is not `answers`, if the problem allows several.
    pub(crate) checker: Option<Arc<OutputChecker>>,
    /// An output that the checker has accepted already.
    pub(crate) accepted_output: Option<Arc<[u8]>>,
}

impl Test {
    /// All of `solved` in one input, unless some board has no answer.
    pub(crate) fn new(puzzle: &AnyPuzzle, solved: &[SolvedCase]) -> Option<Self> {
        let line = |answer| puzzle.format_answer(answer) + "\n";
        let answers = solved.iter().map(|(_, answer)| answer.map(line)).collect::<Option<_>>()?;
        let cases: Vec<Case> = solved.iter().map(|(case, _)| case.clone()).collect();
        Some(Self { answers, ..Self::unanswered(puzzle.text(cases.iter().map(|case| &case.board)), cases) })
    }

    pub(crate) fn unanswered(input: String, cases: Vec<Case>) -> Self {
        Self { cases, input, answers: String::new(), maps: None, checker: None, accepted_output: None }
    }

    /// `solved` in as many inputs as a contest's program needs.
    pub(crate) fn for_contest(puzzle: &AnyPuzzle, solved: &[SolvedCase]) -> Option<Vec<Self>> {
        solved.chunks(puzzle.boards_per_input()).map(|solved| Self::new(puzzle, solved)).collect()
    }

    /// Gives each generated map a temporary file, so that another process can read the input.
    pub(crate) fn write_maps(&mut self, puzzle: &AnyPuzzle) -> Result<()> {
        if self.cases.iter().any(|case| puzzle.has_generated_map(&case.board)) {
            let folder = TempDir::with_prefix("gridrace-").context("cannot make a folder for the maps")?;
            let path = folder.path().join("generated");
            self.input = puzzle.text_with_maps(&self.boards(), None, |map| save_map_beside(&path, map))?;
            self.maps = Some(Arc::new(folder));
        }
        Ok(())
    }

    pub(crate) fn boards(&self) -> Vec<Board> {
        self.cases.iter().map(|case| case.board.clone()).collect()
    }

    /// Whether the input is small enough to print.
    pub(crate) fn is_readable(&self) -> bool {
        self.input.lines().count() <= 40 && self.input.len() <= 1500
    }

    /// The place in [`cases`](Self::cases) of the first board that `output` answers wrongly, or else 0.
    pub(crate) fn first_wrong_board(&self, output: &[u8]) -> usize {
        let Some(difference) = first_difference(&self.answers, output) else { return 0 };
        // A board's answer is a line, which may have several words.
        let lines = self.answers.lines().filter(|line| !line.trim().is_empty()).enumerate();
        let mut boards = lines.flat_map(|(board, line)| line.split_ascii_whitespace().map(move |_| board));
        boards.nth(difference.index).unwrap_or(usize::MAX).min(self.cases.len() - 1)
    }
}

/// What every report on a problem says.
pub(crate) fn trusted_reference(reference: &dyn std::fmt::Display) -> String {
    format!(
        "The reference, `{reference}`, is taken as the truth: gridrace has no engine to prove its answers."
    )
}
