//! What one run of the command line knows before its verb starts.

use std::sync::Arc;

use anyhow::{Result, bail};
use gridrace_core::VectorLevel;

use super::catalog::Catalog;
use super::flag::FlagSettings;
use super::puzzle::AnyPuzzle;
use super::workload::{BoardFile, Workload};
use crate::system::process::Program;
use crate::system::shell;

pub(crate) struct Invocation {
    pub(crate) catalog: Catalog,
    /// The puzzles' own flags that the user gave.
    pub(crate) flags: FlagSettings,
    /// The one of `--problem`, which then stands for every puzzle.
    pub(crate) problem: Option<Arc<AnyPuzzle>>,
    pub(crate) vector_level: VectorLevel,
    /// The program's name and its arguments.
    pub(crate) command_line: Vec<String>,
}

impl Invocation {
    /// The puzzle `name` under the user's flags.
    pub(crate) fn puzzle(&self, name: &str) -> Result<Arc<AnyPuzzle>> {
        self.catalog.puzzle(name, &self.flags)
    }

    /// The puzzle `name`, or without one every puzzle that takes the user's flags.
    pub(crate) fn puzzles(&self, name: Option<&str>) -> Result<Vec<Arc<AnyPuzzle>>> {
        if let Some(problem) = &self.problem {
            return Ok(vec![Arc::clone(problem)]);
        }
        name.map_or_else(|| self.catalog.puzzles(&self.flags), |name| Ok(vec![self.puzzle(name)?]))
    }

    /// The puzzle `name`, or without one that of the first of `files`.
    pub(crate) fn puzzle_of(&self, name: Option<&str>, files: &[BoardFile]) -> Result<Arc<AnyPuzzle>> {
        let puzzles = self.puzzles(name)?;
        files.first().map_or_else(|| Ok(Arc::clone(&puzzles[0])), |file| self.recognize(file, &puzzles))
    }

    /// The one of `puzzles` that `file` holds. If the flags rule out its puzzle, the error blames them and not the file.
    pub(crate) fn recognize(&self, file: &BoardFile, puzzles: &[Arc<AnyPuzzle>]) -> Result<Arc<AnyPuzzle>> {
        let puzzle = file.recognize(puzzles)?;
        let reads = |puzzle| file.cases(puzzle).is_ok_and(|mut cases| matches!(cases.next(), Some(Ok(_))));
        if !self.flags.is_empty()
            && !file.is_pipe()
            && let Ok(held) = file.recognize(&self.catalog.puzzles(&FlagSettings::default())?)
            && held.name != puzzle.name
            && !reads(&puzzle)
            && reads(&held)
        {
            let (name, flags) = (file.name(), self.flags.arguments().join(" "));
            bail!(
                "{name} holds `{}` boards, but `{flags}` is read as a flag of `{}`",
                held.name,
                puzzle.name
            );
        }
        Ok(puzzle)
    }

    /// Whether `workload` has the rules that the user asked for, and not a variant that the default set adds.
    pub(crate) fn asked_for_rules_of(&self, workload: &Workload) -> bool {
        workload.puzzle.variant.is_empty() || !self.flags.is_empty()
    }

    /// Compiles the programs of the user's problem. A problem has no engines, so with no `programs` to run it is an
    /// error, which says that `what` needs an engine.
    pub(crate) fn build_problem(&self, programs: &[Program], what: &str) -> Result<()> {
        let Some(puzzle) = &self.problem else { return Ok(()) };
        if programs.is_empty() {
            puzzle.judges(what)?;
        }
        puzzle.problem().map_or(Ok(()), |problem| problem.build())
    }

    /// This program's name, without its folder.
    pub(crate) fn program_name(&self) -> String {
        let path = std::path::Path::new(self.command_line.first().map_or("gridrace", String::as_str));
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// This run's command, quoted for a shell.
    pub(crate) fn own_command(&self) -> String {
        shell::command(&self.command_line)
    }

    /// A command that runs this program with the words of `start` and then `rest`, quoted for a shell.
    pub(crate) fn command(&self, start: &[&str], rest: Vec<String>) -> String {
        let program = self.command_line.iter().take(1).map(String::as_str);
        shell::command(program.chain(start.iter().copied()).chain(rest.iter().map(String::as_str)))
    }
}
