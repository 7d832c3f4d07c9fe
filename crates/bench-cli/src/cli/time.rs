//! `time`: what `compare --builds` asks of each build. Other releases rely on it, so it may not change.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use gridrace_core::{Outcome, Quiet, Stop};

use super::Status;
use super::options::Invocation;
use crate::model::{Case, SearchLimits, files_in};
use crate::render::print;

const PAGE: usize = 4096;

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
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        // The system moves the heap by whole pages. This moves it within one, so no placement is for good.
        let _shift = black_box(vec![1u8; std::process::id() as usize * 1_237 % PAGE]);
        let game = invocation.game(&self.puzzle)?;
        let mut solver = game.engine(&self.engine)?.instance();
        let cases: Vec<Case> = files_in(&[])?[0].cases(&game)?.collect::<Result<_>>()?;
        let limits = SearchLimits::unbounded(invocation.vector_level);
        let (mut outcomes, mut lines) = (Vec::<Outcome>::with_capacity(cases.len()), String::new());
        for _ in 0..self.passes {
            let start = Instant::now();
            outcomes.extend(cases.iter().map(|case| solver.solve(&case.board, &mut limits.start(Quiet))));
            write!(lines, "{}", start.elapsed().as_nanos())?;
            for outcome in outcomes.drain(..) {
                match outcome {
                    Ok(answer) => write!(lines, " {}", game.rules.format_answer(answer))?,
                    Err(Stop::Declined(reason)) => return decline(&reason),
                    Err(stop) => return decline(&stop.to_string()),
                }
            }
            lines.push('\n');
        }
        print(&lines).map(|()| Status::AllIsWell)
    }
}

fn decline(reason: &str) -> Result<Status> {
    print(&format!("declined {reason}\n")).map(|()| Status::AllIsWell)
}
