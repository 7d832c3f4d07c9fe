//! A puzzle with its types erased, and the texts of its problem package.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::Answer;

use crate::{AnyEngine, Board, BoardFormat, EngineSet, Expected, RegisteredName, unknown_engine};

/// One puzzle under one rule variant.
#[derive(Clone)]
pub struct AnyPuzzle {
    pub format: Arc<BoardFormat>,
    pub engines: EngineSet,
    pub package: Option<KattisPackage>,
    /// What a plug-in registered in place of something built in.
    pub replacements: Vec<RegisteredName>,
}

impl AnyPuzzle {
    /// `answer` as a judge expects it.
    pub fn format_answer(&self, answer: Answer) -> String {
        self.engines.rules.format_answer(answer)
    }

    /// Whether its answers are printed as numbers, so that one can be told to be within a factor of another.
    pub fn has_numeric_answers(&self) -> bool {
        self.format_answer(Answer::Solved(1)).parse::<f64>().is_ok()
    }

    /// Whether a file's `expected` answer is `answer`. People type such files, so letter case is free.
    pub fn admits(&self, expected: &Expected, answer: Answer) -> bool {
        match expected {
            Expected::Published(published) => published.admits(answer),
            Expected::Word(word) => word.eq_ignore_ascii_case(&self.format_answer(answer)),
        }
    }

    /// The engine that `name` stands for, or an error that gives the choices.
    pub fn engine(&self, name: &str) -> Result<AnyEngine> {
        if self.engines.nearness(name) == 0 {
            let what = format!("engine of `{}`", self.format.name);
            return Err(unknown_engine(&what, name, self.engines.names()));
        }
        self.engines.get(name)
    }
}

type SourceFile = (&'static str, &'static str);

/// For each of a fixed list of plausible mistakes, whether a program that makes it is wrong on a board.
pub type Misreadings = fn(&Board) -> Vec<bool>;

/// The texts of a Kattis problem package, for [`PuzzleEntry::kattis`](crate::PuzzleEntry::kattis).
#[derive(Clone, Copy, Debug)]
pub struct KattisPackage {
    pub title: &'static str,
    pub statement: &'static str,
    pub validator: SourceFile,
    pub solution: SourceFile,
    /// `suite` chooses boards by how many of these they expose.
    #[doc(hidden)]
    pub misreadings: Option<Misreadings>,
    /// The contest that the problem is from.
    #[doc(hidden)]
    pub source: Option<&'static str>,
}

impl KattisPackage {
    /// `statement` is LaTeX that starts with `\problemname`. The input `validator` and the accepted `solution`
    /// are each a file name, whose extension tells the language, and that file's text.
    pub fn new(
        title: &'static str,
        statement: &'static str,
        validator: SourceFile,
        solution: SourceFile,
    ) -> Self {
        Self { title, statement, validator, solution, misreadings: None, source: None }
    }
}
