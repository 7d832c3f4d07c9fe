//! `time`: what `compare --builds` asks of each build. Other releases rely on it, so it may only grow.

use anyhow::Result;
use gridrace_core::Stop;
use gridrace_harness::{BoardFile, STANDARD_INPUT, TaskSelection, Verdict};
use gridrace_race::{Pass, Solving};
use gridrace_system::{Context, print};
use itertools::{Itertools, chain};

/// Solve the boards on standard input N times, and print a line a pass: nanoseconds, then the answers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace time --puzzle crate --engine astar --passes 3 < boards.in")]
pub(crate) struct Options {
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
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let (puzzle, file) =
            (&tasks.catalog.puzzle(&self.puzzle, &tasks.flags)?, &BoardFile::new(cx, STANDARD_INPUT.into()));
        let solving = Solving { file, puzzle, engine: &puzzle.engine(&self.engine)?, limits: tasks.limits };
        let line = |(time, outcomes): Pass| {
            let answers: Vec<_> =
                outcomes.into_iter().map_ok(|answer| puzzle.format_answer(answer)).try_collect()?;
            Ok(chain([time.as_nanos().to_string()], answers).join(" ") + "\n")
        };
        let passes = solving.time_passes(self.passes, self.less_queueing)?;
        print(&match passes.into_iter().map(line).collect() {
            Ok(lines) => lines,
            Err(Stop::Declined(reason)) => format!("declined {reason}\n"),
            Err(stop) => format!("declined {stop}\n"),
        })?;
        Ok(Verdict::default())
    }
}
