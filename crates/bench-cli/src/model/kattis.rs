//! The parts of a Kattis package that come from the puzzle.

use super::board::Board;

/// For each of a fixed list of plausible mistakes, whether a program that makes it is wrong on a board.
pub(crate) type Misreadings = fn(&Board) -> Vec<bool>;

/// The texts of a Kattis problem package, for [`PuzzleEntry::kattis`](crate::PuzzleEntry::kattis).
#[derive(Clone, Copy, Debug)]
pub struct KattisPackage {
    pub(crate) title: &'static str,
    pub(crate) statement: &'static str,
    pub(crate) validator: (&'static str, &'static str),
    pub(crate) solution: (&'static str, &'static str),
    pub(crate) misreadings: Option<Misreadings>,
}

impl KattisPackage {
    /// `statement` is LaTeX that starts with `\problemname`. The input `validator` and the accepted `solution`
    /// are each a file name, whose extension tells the language, and that file's text.
    pub fn new(
        title: &'static str,
        statement: &'static str,
        validator: (&'static str, &'static str),
        solution: (&'static str, &'static str),
    ) -> Self {
        Self { title, statement, validator, solution, misreadings: None }
    }

    /// Makes `suite` choose boards by how many of these mistakes they expose.
    pub(crate) fn with_misreadings(self, misreadings: Misreadings) -> Self {
        Self { misreadings: Some(misreadings), ..self }
    }
}
