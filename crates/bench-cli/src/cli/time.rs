//! `time`: what `compare --builds` asks of each build. Other releases rely on it, so it may not change.

use anyhow::Result;
use gridrace_core::Stop;
use itertools::Itertools;

use super::status::Status;
use crate::experiments::time::{Pass, time_passes};
use crate::model::{Invocation, STANDARD_INPUT, files_in};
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
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Status> {
        let puzzle = invocation.puzzle(&self.puzzle)?;
        let (engine, standard_input) =
            (puzzle.engine(&self.engine)?, &files_in(&[STANDARD_INPUT.into()])?[0]);
        let line = |(time, answers): Pass| {
            let answers = answers.into_iter().map(|answer| puzzle.rules.format_answer(answer));
            [time.as_nanos().to_string()].into_iter().chain(answers).join(" ") + "\n"
        };
        print(&match time_passes(&puzzle, engine, standard_input, self.passes, invocation.vector_level)? {
            Ok(passes) => passes.into_iter().map(line).collect(),
            Err(Stop::Declined(reason)) => format!("declined {reason}\n"),
            Err(stop) => format!("declined {stop}\n"),
        })?;
        Ok(Status::AllIsWell)
    }
}
