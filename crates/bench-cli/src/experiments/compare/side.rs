//! One run of OLD or of NEW, in a fresh process.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::experiments::bench::{Failure, Feed, allowance};
use crate::system::process::{Ending, Execution, Program};

/// What gridrace exits with when it does not understand its arguments or its input.
const BAD_USAGE: i32 = 2;

pub(super) enum Side {
    /// Timed from outside, as a whole.
    Program(Program),
    /// A build's `time` command, which times its engine itself.
    Build(Vec<String>),
}

pub(super) enum Lap {
    Finished {
        measured: Duration,
        wall_time: Duration,
    },
    Declined(String),
    /// The build lacks a flag, or cannot read these boards.
    Refused(String),
    Failed(Failure),
    /// Its time ran out, or the user interrupted.
    Stopped,
}

impl Side {
    /// A build goes through the boards `passes` times.
    pub(super) fn run(&self, feed: &Feed, passes: u32, limit: Duration) -> Result<Lap> {
        let program = match self {
            Self::Program(program) => program.clone(),
            Self::Build(words) => {
                Program::new(words.iter().cloned().chain(["--passes".to_owned(), passes.to_string()]))?
            }
        };
        let execution = program.run(feed.text.as_bytes(), allowance(limit))?;
        let Some(execution) = execution.filter(|execution| execution.ending != Ending::TimeLimit) else {
            return Ok(Lap::Stopped);
        };
        let command = program.to_string();
        match (self, execution.ending) {
            (Self::Build(_), Ending::Exit(0)) => read_passes(&command, feed, &execution),
            (Self::Build(_), Ending::Exit(BAD_USAGE)) => {
                let said = String::from_utf8_lossy(&execution.stderr_end);
                Ok(Lap::Refused(
                    said.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned(),
                ))
            }
            _ => {
                let finished =
                    Lap::Finished { measured: execution.wall_time, wall_time: execution.wall_time };
                Ok(feed.failure(&command, &execution, &execution.stdout).map_or(finished, Lap::Failed))
            }
        }
    }
}

/// Every pass must be right. The fastest counts, as noise only ever adds time.
fn read_passes(command: &str, feed: &Feed, execution: &Execution) -> Result<Lap> {
    let mut times = Vec::new();
    for line in String::from_utf8_lossy(&execution.stdout).lines() {
        let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
        if head == "declined" {
            return Ok(Lap::Declined(rest.to_owned()));
        }
        // Any other line is something that the engine printed.
        let Ok(nanoseconds) = head.parse() else { continue };
        if let Some(failure) = feed.failure(command, execution, rest.as_bytes()) {
            return Ok(Lap::Failed(failure));
        }
        times.push(Duration::from_nanos(nanoseconds));
    }
    let measured = times.into_iter().min().with_context(|| format!("`{command}` printed no time"))?;
    Ok(Lap::Finished { measured, wall_time: execution.wall_time })
}
