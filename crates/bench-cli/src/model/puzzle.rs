//! A puzzle with its types erased, so that every command is written, and compiled, once.
//!
//! The erasure costs a few dynamic calls a board. Inside an engine everything is still static.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use gridrace_core::{Answer, Size};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::board::Board;
use super::case::{Case, Expected};
use super::engine::AnyEngine;
use super::engine_set::{EngineSet, unknown_engine};
use super::extras::{Contest, Extras};
use super::flag::{BUILT_IN_PREFIX, FlagSettings, FlagSpec, refuse_unused};
use super::instance::Maker;
use super::map_methods::MapMethods;
use super::methods::PuzzleMethods;
use super::problem::Problem;
use super::prover::Prover;

/// One puzzle under one rule variant, with its engines and whatever else is registered for it.
pub(crate) struct AnyPuzzle {
    pub(crate) name: &'static str,
    /// All of its own flags that were given.
    pub(crate) flags: FlagSettings,
    /// Those that change the rules.
    pub(crate) variant: FlagSettings,
    pub(crate) methods: Box<dyn PuzzleMethods>,
    /// If its boards are queries on Moving AI maps.
    pub(crate) maps: Option<Box<dyn MapMethods>>,
    pub(crate) engines: EngineSet,
    pub(crate) truth: Truth,
    pub(crate) extras: Extras,
}

/// What says which answer is right.
pub(crate) enum Truth {
    Engines(Box<Judges>),
    /// The puzzle is a user's own problem, and has no engines.
    Reference(Arc<Problem>),
}

/// The built-in solvers that others are held to.
pub(crate) struct Judges {
    pub(crate) prover: Maker<dyn Prover>,
    /// `auto` for single boards: it prepares nothing. It is made of built-in engines, whatever a plug-in replaces.
    pub(crate) auto: AnyEngine,
    /// The built-in brute force. It is named `built-in literal` if a plug-in took `literal`.
    pub(crate) literal: AnyEngine,
}

/// The most cells in a generated input, however many boards it may have.
const MOST_INPUT_CELLS: usize = 16 << 20;

impl AnyPuzzle {
    pub(crate) fn problem(&self) -> Option<&Arc<Problem>> {
        if let Truth::Reference(problem) = &self.truth { Some(problem) } else { None }
    }

    /// Its judges, or for a problem an error that names what needs them.
    pub(crate) fn judges(&self, needed_by: &str) -> Result<&Judges> {
        match &self.truth {
            Truth::Engines(judges) => Ok(judges),
            Truth::Reference(problem) => bail!(
                "{needed_by} needs an engine, and gridrace has none for the problem `{}`: its reference is `{}`",
                self.name,
                problem.reference
            ),
        }
    }

    /// The most boards that a contest's program is given at once.
    pub(crate) fn boards_per_input(&self) -> usize {
        self.extras.contest.as_ref().map_or(1, |contest| contest.most_boards)
    }

    /// How many boards of `size` fill a generated input.
    pub(crate) fn boards_to_fill(&self, size: Size) -> usize {
        self.boards_per_input().min(MOST_INPUT_CELLS / size.area()).max(1)
    }

    /// Whether a problem's validator passes the input of `boards`. No other puzzle has one.
    pub(crate) fn accepts(&self, boards: &[Board]) -> Result<bool> {
        self.problem().map_or(Ok(true), |problem| problem.accepts(boards))
    }

    /// How many of the first of `boards` can make one input.
    pub(crate) fn accepted_prefix(&self, boards: &[Board]) -> Result<usize> {
        self.problem()
            .map_or(Ok(boards.len().min(self.boards_per_input())), |problem| problem.accepted_prefix(boards))
    }

    /// `cases` in as many inputs as a contest's program needs. One that the validator rejects is an error.
    pub(crate) fn inputs<'a>(&self, source: &str, mut cases: &'a [Case]) -> Result<Vec<&'a [Case]>> {
        let mut inputs = Vec::new();
        while let Some(first) = cases.first() {
            let boards: Vec<_> =
                cases.iter().take(self.boards_per_input()).map(|case| case.board.clone()).collect();
            let length = self.accepted_prefix(&boards)?;
            if let Some(problem) = self.problem().filter(|_| length == 0) {
                let why = problem.rejection(&boards[..1])?.unwrap_or_default();
                bail!("{source}: the validator rejects board {}, with {why}", first.number);
            }
            inputs.extend(cases.split_off(..length));
        }
        Ok(inputs)
    }

    /// The inputs that the `cases` of a user's file make. A fault may need all of them, so they stay together, unless
    /// the contest has one board to an input.
    pub(crate) fn inputs_of_file<'a>(&self, name: &str, cases: &'a [Case]) -> Result<Vec<&'a [Case]>> {
        if let Some(problem) = self.problem().filter(|_| !cases.is_empty()) {
            let (count, most, path) = (cases.len(), problem.format.most_boards, &problem.path);
            ensure!(
                count <= most,
                "{name} has {count} boards, but `most-boards` in {path} allows {most}: raise it"
            );
            let boards: Vec<_> = cases.iter().map(|case| case.board.clone()).collect();
            if let Some(why) = problem.rejection(&boards)? {
                bail!("{name}: the validator rejects it, with {why}");
            }
        }
        Ok(cases.chunks(if self.boards_per_input() == 1 { 1 } else { usize::MAX }).collect())
    }

    pub(crate) fn size(&self, board: &Board) -> Size {
        self.methods.size(board)
    }

    /// `answer` as a judge expects it.
    pub(crate) fn format_answer(&self, answer: Answer) -> String {
        self.methods.format_answer(answer)
    }

    pub(crate) fn admits(&self, expected: &Expected, answer: Answer) -> bool {
        match expected {
            Expected::Published(published) => published.admits(answer),
            Expected::Word(word) => word.eq_ignore_ascii_case(&self.format_answer(answer)),
        }
    }

    /// The puzzle and its variant, as tables show them.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.name, self.variant).trim_end().to_owned()
    }

    /// `--puzzle` or `--problem`, its own flags, then `more`. A flag in `more` gets [`BUILT_IN_PREFIX`] if this puzzle
    /// has a flag of that name.
    pub(crate) fn arguments(&self, more: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
        self.arguments_under(&self.flags, more)
    }

    /// As [`arguments`](Self::arguments), for a file that gridrace wrote, which needs no flag to be read.
    pub(crate) fn arguments_for_saved_file(
        &self,
        more: impl IntoIterator<Item = impl Into<String>>,
    ) -> Vec<String> {
        self.arguments_under(&self.flags.filtered(&self.extras.flags, |flag, _| !flag.is_for_files), more)
    }

    /// Refuses those of its flags that `is_unused` picks, unless they have their default values.
    pub(crate) fn refuse_flags(&self, is_unused: fn(&FlagSpec) -> bool, why: &str) -> Result<()> {
        let changes = |flag: &FlagSpec, value: Option<&str>| value.is_none() || value != flag.default;
        let unused =
            self.flags.filtered(&self.extras.flags, |flag, value| is_unused(flag) && changes(flag, value));
        refuse_unused(!unused.is_empty(), &unused.arguments().join(" "), why)
    }

    pub(super) fn refuse_flags_for_files(&self) -> Result<()> {
        self.refuse_flags(|flag| flag.is_for_files, "it is for the boards of a file, and these are generated")
    }

    /// As [`arguments`](Self::arguments), with `flags` as its own.
    pub(crate) fn arguments_under(
        &self,
        flags: &FlagSettings,
        more: impl IntoIterator<Item = impl Into<String>>,
    ) -> Vec<String> {
        let choice = self.problem().map_or(["--puzzle", self.name], |problem| ["--problem", &problem.path]);
        let own = choice.map(str::to_owned).into_iter().chain(flags.arguments());
        let spelled = |word: String| match word.strip_prefix("--") {
            Some(flag) if self.extras.flags.iter().any(|own| flag.split('=').next() == Some(own.name)) => {
                format!("--{BUILT_IN_PREFIX}{flag}")
            }
            _ => word,
        };
        own.chain(more.into_iter().map(Into::into).map(spelled)).collect()
    }

    /// The engine that `name` stands for, or an error that gives the choices.
    pub(crate) fn engine(&self, name: &str) -> Result<AnyEngine> {
        self.judges("--engine")?;
        if self.engines.nearness(name) == 0 {
            let what = format!("engine of `{}`", self.name);
            return Err(unknown_engine(&what, name, self.engines.names()));
        }
        self.engines.get(name)
    }

    /// The optional `part` of a puzzle, or an error that names what needs it.
    pub(crate) fn require<'a, T>(&self, part: &'a Option<T>, what: &str, needed_by: &str) -> Result<&'a T> {
        let name = self.name;
        part.as_ref().ok_or_else(|| anyhow!("the puzzle `{name}` has no {what}, which {needed_by} needs"))
    }

    /// The puzzle's contest, or an error that names what needs it.
    pub(crate) fn contest(&self, needed_by: &str) -> Result<&Contest> {
        self.require(&self.extras.contest, "contest format", needed_by)
    }

    /// A hash of the board of `case` and its number, which is the same wherever its files lie.
    pub(crate) fn hash(&self, case: &Case) -> u64 {
        let identity = self.methods.identity(&case.board);
        identity.map_or_else(|| self.text_hash(case), |bytes| xxh3_64_with_seed(&bytes, case.number))
    }

    /// A hash of the board of `case` as a file of its own, and its number.
    pub(crate) fn text_hash(&self, case: &Case) -> u64 {
        xxh3_64_with_seed(self.text([&case.board]).as_bytes(), case.number)
    }

    /// A whole file of `boards`, as text.
    pub(crate) fn text<'a>(&self, boards: impl IntoIterator<Item = &'a Board>) -> String {
        let (mut boards, mut bytes) = (boards.into_iter().cloned().map(Ok), Vec::new());
        self.methods.write(&mut boards, &mut bytes).expect("a vector takes any bytes");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
