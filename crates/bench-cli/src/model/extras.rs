//! All that is registered for a puzzle besides its rules and its engines.

use std::io::Read;
use std::sync::Arc;

use gridrace_core::text::{ContestLimits, ReadError};
use gridrace_core::{GridFormat, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family};

use super::board::Board;
use super::flag::{FlagSettings, FlagSpec};
use super::names::RegisteredName;

/// [`PuzzleEntry`](crate::PuzzleEntry) documents each part.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub(crate) summary: &'static str,
    pub(crate) flags: Vec<FlagSpec>,
    /// What a plug-in registered in place of something built in.
    pub(crate) replacements: Vec<RegisteredName>,
    pub(crate) families: Vec<Family<Board>>,
    pub(crate) test_families: Vec<Family<Board>>,
    /// Whether its families run only under `--puzzle` and in the default set of `check`.
    pub(crate) families_are_opt_in: bool,
    /// The same for `enumeration`.
    pub(crate) enumeration_is_opt_in: bool,
    pub(crate) usual_size: Size,
    pub(crate) longest_side: usize,
    /// The default set of `check` also has `mixed` at each of these sizes.
    pub(crate) checked_sizes: &'static [Size],
    /// It also has every board up to this size.
    pub(crate) checked_exhaustively: Size,
    pub(crate) tested_variants: Vec<FlagSettings>,
    pub(crate) benchmark_variants: Vec<FlagSettings>,
    /// The text of the boards, and of their answers.
    pub(crate) samples: Vec<(&'static str, &'static str)>,
    pub(crate) editor: Option<Arc<dyn Editor<Board>>>,
    pub(crate) enumeration: Option<Enumeration<Board>>,
    pub(crate) drawing: Option<Drawing>,
    pub(crate) contest: Option<Contest>,
    pub(crate) kattis: Option<KattisPackage>,
}

#[derive(Clone)]
pub(crate) struct Drawing {
    pub(crate) format: GridFormat,
    pub(crate) sketch: Arc<dyn Fn(&Board) -> Sketch + Send + Sync>,
}

/// The most boards in one input, where the contest has several and states no bound.
pub(crate) const MOST_DATASETS: usize = 30;

/// A contest's limits, and its strict reader.
#[derive(Clone)]
pub(crate) struct Contest {
    pub(crate) limits: ContestLimits,
    /// The most boards that its programs are given at once.
    pub(crate) most_boards: usize,
    pub(crate) validate: Arc<Validate>,
}

/// Gives the first departure of a named stream from the exact format, or else its number of boards. A problem's
/// boards come too, for its validator.
type Validate = dyn Fn(&str, Box<dyn Read + Send>) -> Result<(u64, Vec<Board>), ReadError> + Send + Sync;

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
    /// The contest that the problem is from.
    pub(crate) source: Option<&'static str>,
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
        Self { title, statement, validator, solution, misreadings: None, source: None }
    }

    pub(crate) fn with_source(self, source: &'static str) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Makes `suite` choose boards by how many of these mistakes they expose.
    pub(crate) fn with_misreadings(self, misreadings: Misreadings) -> Self {
        Self { misreadings: Some(misreadings), ..self }
    }
}
