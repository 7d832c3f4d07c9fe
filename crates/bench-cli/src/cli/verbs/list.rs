//! `list`: what is registered.

use anyhow::Result;
use gridrace_harness::{TaskSelection, Verdict};
use gridrace_race::{Listing, PuzzleListing};

use crate::cli::{EngineOptions, Format, one_of};

/// List the puzzles, with their engines, heuristics, parameters and families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace list --puzzle sliding")]
pub(crate) struct Options {
    /// Only this puzzle
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    #[command(flatten)]
    engines: EngineOptions,
    /// How to print the list
    #[arg(long, default_value = "text", value_parser = one_of(Format::USUAL))]
    format: Format,
}

impl Options {
    pub(crate) fn run(self, tasks: &TaskSelection) -> Result<Verdict> {
        let (tasks, engines) = (tasks.all(self.puzzle.as_deref())?, self.engines.selection());
        let why = "the list is the same without it";
        tasks.iter().try_for_each(|task| task.format.flags.refuse(|_| true, why))?;
        engines.verify("engine", &tasks)?;
        let puzzles = tasks.iter().map(|task| PuzzleListing::of(task, engines.of(task))).collect();
        self.format.print(&Listing { puzzles }, &Verdict::default()).map(|()| Verdict::default())
    }
}
