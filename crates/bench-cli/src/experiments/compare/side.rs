//! One run of OLD or of NEW, in a fresh process.

use std::time::Duration;

use anyhow::anyhow;
use derive_more::Display;
use gridrace_core::Guarantee;
use itertools::Itertools;

use super::executable::error_message;
use crate::experiments::sample::{NoSample, Sample, Sampled, TimedProcess};
use crate::model::printed_cost_keeps;
use crate::records::{FatalFault, Test};
use crate::system::process::{Ending, Execution, Program};
use crate::system::shell;

/// What gridrace exits with when it does not understand its arguments or its input.
const BAD_USAGE: i32 = 2;

/// An error that lies with OLD or NEW, and not with how the comparison was asked for. A bisection skips such a commit.
#[derive(Debug, Display)]
pub(crate) struct SideCannotRun(String);

impl std::error::Error for SideCannotRun {}

impl SideCannotRun {
    pub(crate) fn of(error: anyhow::Error) -> anyhow::Error {
        if FatalFault::is(&error) { error } else { Self(format!("{error:#}")).into() }
    }
}

pub(super) enum Side {
    /// Timed from outside, as a whole.
    Program(Program),
    Build(BuildSide),
}

pub(super) struct BuildSide {
    /// The build's `time` command, which times its engine itself.
    pub(super) command: Program,
    pub(super) guarantee: Guarantee,
    /// The answer to a board with no path.
    pub(super) unsolvable: String,
}

impl BuildSide {
    /// `answers`, with each one that keeps the guarantee changed to the `optimal` one.
    fn as_if_optimal(&self, answers: &str, optimal: &str) -> String {
        let optimal = optimal.split_ascii_whitespace().map(Some).chain(std::iter::repeat(None));
        let pairs = answers.split_ascii_whitespace().zip(optimal);
        pairs.map(|(answer, best)| best.filter(|best| self.admits(answer, best)).unwrap_or(answer)).join(" ")
    }

    fn admits(&self, answer: &str, optimal: &str) -> bool {
        let are_costs = answer != self.unsolvable && optimal != self.unsolvable;
        self.guarantee != Guarantee::Optimal
            && are_costs
            && printed_cost_keeps(self.guarantee, answer, optimal)
    }
}

impl Side {
    /// A build goes through the boards `passes` times. Faults are reported under `name`.
    pub(super) fn sample(&self, name: &str, test: &Test, passes: u32, limit: Duration) -> Sampled {
        let build = match self {
            Self::Program(program) => return TimedProcess { name, program, test }.sample(limit),
            Self::Build(build) => build,
        };
        let process =
            TimedProcess { name, program: &build.command.with_arguments([passes.to_string()]), test };
        let execution = process.run(limit)?;
        match execution.ending {
            Ending::Exit(0) => fastest_pass(build, &process, &execution),
            Ending::Exit(BAD_USAGE) => {
                Err(NoSample::Refused(error_message(&execution).lines().take(1).collect()))
            }
            _ => process.verify(&execution, &execution.stdout),
        }
    }
}

/// Every pass must be right. The fastest counts, as noise only ever adds time.
fn fastest_pass(build: &BuildSide, process: &TimedProcess<'_>, execution: &Execution) -> Sampled {
    let mut passes: Vec<Sample> = Vec::new();
    for line in String::from_utf8_lossy(&execution.stdout).lines() {
        let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
        if head == "declined" {
            return Err(NoSample::Declined(rest.to_owned()));
        }
        // Any other line is something that the engine printed.
        let Ok(nanoseconds) = head.parse() else { continue };
        let measured = Duration::from_nanos(nanoseconds);
        let answers = build.as_if_optimal(rest, &process.test.answers);
        let first_pass = passes.first().map_or(measured, |first| first.measured);
        passes.push(Sample { measured, first_pass, ..process.verify(execution, answers.as_bytes())? });
    }
    let fastest = passes.into_iter().min_by_key(|pass| pass.measured);
    let command = || shell::command(process.program.shell_words());
    fastest.ok_or_else(|| NoSample::Error(anyhow!("`{}` printed no time", command())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_answers_within_the_guarantee_pass_for_the_optimal_ones() {
        let passed = |guarantee| {
            let side = BuildSide {
                command: Program::new(["unused"]).unwrap(),
                guarantee,
                unsolvable: "-1".to_owned(),
            };
            side.as_if_optimal("15 16 9 -1 4 2.12132035 7", "10 10 10 10 -1 1.41421356")
        };
        assert_eq!(passed(Guarantee::Optimal), "15 16 9 -1 4 2.12132035 7");
        assert_eq!(passed(Guarantee::Within(1.5)), "10 16 9 -1 4 1.41421356 7");
        assert_eq!(passed(Guarantee::AnyPath), "10 10 9 -1 4 1.41421356 7");
    }
}
