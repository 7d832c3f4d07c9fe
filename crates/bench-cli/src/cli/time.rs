//! `time`: what `compare --builds` asks of each build. Other releases rely on it, so it may only grow.

use anyhow::Result;
use gridrace_core::Stop;
use itertools::Itertools;

use crate::experiments::solve::Solving;
use crate::experiments::time::{Pass, time_passes};
use crate::model::{BoardFile, Invocation, STANDARD_INPUT, SearchLimits};
use crate::records::Verdict;
use crate::system::output::print;

/// Solve the boards on standard input N times, and print a line a pass: nanoseconds, then the answers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace time --puzzle crate --engine astar --passes 3 < boards.in")]
pub(super) struct Options {
    /// The puzzle
    #[arg(long, value_name = "NAME")]
    puzzle: String,
    /// The engine
    #[arg(long, value_name = "NAME")]
    engine: String,
    /// How many times to go through the boards
    #[arg(long, value_name = "N")]
    passes: u16,
    /// Leave out the time spent queueing for a core
    #[arg(long)]
    less_queueing: bool,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        let puzzle = invocation.puzzle(&self.puzzle)?;
        let (file, limits) =
            (&BoardFile::new(STANDARD_INPUT.into()), SearchLimits::unbounded(invocation.vector_level));
        let solving = Solving { file, puzzle: &puzzle, engine: &puzzle.engine(&self.engine)?, limits };
        let line = |(time, answers): Pass| {
            let answers = answers.into_iter().map(|answer| puzzle.format_answer(answer));
            [time.as_nanos().to_string()].into_iter().chain(answers).join(" ") + "\n"
        };
        print(&match time_passes(&solving, self.passes, self.less_queueing)? {
            Ok(passes) => passes.into_iter().map(line).collect(),
            Err(Stop::Declined(reason)) => format!("declined {reason}\n"),
            Err(stop) => format!("declined {stop}\n"),
        })?;
        Ok(Verdict::default())
    }
}
