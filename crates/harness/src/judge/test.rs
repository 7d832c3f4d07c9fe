//! Boards that are run as one input, and what must come of them.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use gridrace_core::Size;
use gridrace_core::text::Input;
use gridrace_system::{Context, files};
use itertools::Itertools;
use tempfile::TempDir;

use crate::{
    AnswerFile, AnyPuzzle, Board, BoardFile, BoardFormat, Case, Comparison, OutputChecker, Usage, boards_of,
};

#[derive(Clone)]
pub struct Test {
    pub format: Arc<BoardFormat>,
    pub cases: Vec<Case>,
    /// It is written when first needed, as a linked engine takes the boards themselves.
    input: Arc<OnceLock<String>>,
    /// A line for each board, or whatever a problem's reference printed. It is empty while they are not known.
    pub answers: String,
    /// The user's file of answers, which must agree with `answers`.
    pub given: Option<AnswerFile>,
    /// The generated maps that the input names.
    maps: Option<Arc<TempDir>>,
    /// What judges an output that is not `answers`, if the problem allows several.
    pub checker: Option<Arc<OutputChecker>>,
    /// How an output is compared with `answers` if there is no checker.
    pub comparison: Comparison,
    /// An output that the checker has accepted already.
    pub accepted_output: Option<Arc<[u8]>>,
}

impl Test {
    /// With no answers yet.
    pub fn new(format: &Arc<BoardFormat>, cases: Vec<Case>) -> Self {
        let (format, input, answers) = (Arc::clone(format), Arc::default(), String::new());
        let comparison = Comparison::default();
        Self {
            format,
            cases,
            input,
            answers,
            comparison,
            given: None,
            maps: None,
            checker: None,
            accepted_output: None,
        }
    }

    /// With this very text as its input.
    pub fn of_text(format: &Arc<BoardFormat>, input: &str) -> Result<Self> {
        let cases = format.syntax.read(Input::text(input.to_owned())).try_collect()?;
        Ok(Self { input: Arc::new(input.to_owned().into()), ..Self::new(format, cases) })
    }

    pub fn of_boards(format: &Arc<BoardFormat>, boards: &[Board]) -> Self {
        Self::new(format, Case::numbered(boards))
    }

    /// A test for each of the `inputs` that `file` makes, which is given its part of the answers beside that.
    pub fn of_file(file: &BoardFile, format: &Arc<BoardFormat>, inputs: &[&[Case]]) -> Result<Vec<Self>> {
        let tests = inputs.iter().zip(AnswerFile::beside(file, format, inputs)?);
        Ok(tests.map(|(cases, given)| Self { given, ..Self::new(format, cases.to_vec()) }).collect())
    }

    /// With the optimum of each of `cases` as its answer, unless some has none.
    pub fn proved(puzzle: &AnyPuzzle, cases: &[Case]) -> Option<Self> {
        let lines = cases.iter().map(|case| Some(puzzle.format_answer(case.optimum?) + "\n"));
        Some(Self { answers: lines.collect::<Option<_>>()?, ..Self::new(&puzzle.format, cases.to_vec()) })
    }

    /// As [`proved`](Self::proved), for another process. Each generated map gets a temporary file, which lives as long as
    /// the test.
    pub fn for_process(cx: &Context, puzzle: &AnyPuzzle, cases: &[Case]) -> Result<Option<Self>> {
        let (format, Some(mut test)) = (&puzzle.format, Self::proved(puzzle, cases)) else { return Ok(None) };
        if format.maps.iter().any(|maps| cases.iter().any(|case| maps.file(&case.board).is_none())) {
            let path = test.maps.insert(files::scratch_folder()?.into()).path().join("generated");
            test.input = Arc::new(format.text_for(cx, &path, &test.boards(), Usage::StandardInput)?.into());
        }
        Ok(Some(test))
    }

    /// The boards as one file.
    pub fn input(&self) -> &str {
        self.input.get_or_init(|| self.format.text(self.cases.iter().map(|case| &case.board)))
    }

    pub fn boards(&self) -> Vec<Board> {
        boards_of(&self.cases)
    }

    pub fn largest(&self) -> Size {
        self.format.largest(&self.cases)
    }

    pub fn cells(&self) -> usize {
        self.cases.iter().map(|case| self.format.size(&case.board).area()).sum()
    }

    /// Whether the input is small enough to print.
    pub fn is_readable(&self) -> bool {
        self.input().lines().count() <= 40 && self.input().len() <= 1500
    }

    /// The index in [`cases`](Self::cases) of the first board that `output` answers wrongly, or else 0.
    pub fn first_wrong_board(&self, output: &[u8]) -> usize {
        let Some((token, _)) = self.comparison.first_difference(&self.answers, output) else { return 0 };
        // A board's answer is a line, which may have several words.
        let lines = self.answers.lines().filter(|line| !line.trim().is_empty()).enumerate();
        let mut boards = lines.flat_map(|(board, line)| line.split_ascii_whitespace().map(move |_| board));
        boards.nth(token).unwrap_or(usize::MAX).min(self.cases.len() - 1)
    }
}
