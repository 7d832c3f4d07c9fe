//! One run of OLD or of NEW, in a fresh process.

use std::time::Duration;

use anyhow::anyhow;

use crate::experiments::sample::{NoSample, Sample, Sampled, TimedProcess};
use crate::records::Test;
use crate::system::process::{Ending, Execution, Program};

/// What gridrace exits with when it does not understand its arguments or its input.
const BAD_USAGE: i32 = 2;

pub(super) enum Side {
    /// Timed from outside, as a whole.
    Program(Program),
    /// A build's `time` command, which times its engine itself.
    Build(Vec<String>),
}

impl Side {
    /// A build goes through the boards `passes` times. Faults are reported under `name`.
    pub(super) fn sample(&self, name: &str, test: &Test, passes: u32, limit: Duration) -> Sampled {
        let words = match self {
            Self::Program(program) => return TimedProcess { name, program, test }.sample(limit),
            Self::Build(words) => words.iter().cloned().chain([passes.to_string()]),
        };
        let process = TimedProcess { name, program: &Program::new(words).map_err(NoSample::Error)?, test };
        let execution = process.run(limit)?;
        match execution.ending {
            Ending::Exit(0) => fastest_pass(&process, &execution),
            Ending::Exit(BAD_USAGE) => {
                let said = String::from_utf8_lossy(&execution.stderr_end);
                let error = said.lines().next().unwrap_or_default().trim_start_matches("error: ");
                Err(NoSample::Refused(error.to_owned()))
            }
            _ => process.verify(&execution, &execution.stdout),
        }
    }
}

/// Every pass must be right. The fastest counts, as noise only ever adds time.
fn fastest_pass(process: &TimedProcess<'_>, execution: &Execution) -> Sampled {
    let mut passes = Vec::new();
    for line in String::from_utf8_lossy(&execution.stdout).lines() {
        let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
        if head == "declined" {
            return Err(NoSample::Declined(rest.to_owned()));
        }
        // Any other line is something that the engine printed.
        let Ok(nanoseconds) = head.parse() else { continue };
        let measured = Duration::from_nanos(nanoseconds);
        passes.push(Sample { measured, ..process.verify(execution, rest.as_bytes())? });
    }
    let fastest = passes.into_iter().min_by_key(|pass| pass.measured);
    fastest.ok_or_else(|| NoSample::Error(anyhow!("`{}` printed no time", process.program)))
}
