//! One timed and verified run, as `bench` and `compare` take it.

use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::judging::judge;
use crate::model::Workload;
use crate::records::{Culprit, FatalFault, Fault, FaultKind, Rejection, Rerun, Test, first_difference};
use crate::system::deadline::unless_stopped;
use crate::system::process::{Ending, Execution, ProcessLimits, Program};
use crate::system::shell;
use crate::system::units::elapsed;

pub(crate) struct Sample {
    /// What is compared: the engine's own time if it can be told, and otherwise the whole process's.
    pub(crate) measured: Duration,
    /// The same for its first pass over the boards, where a run makes several.
    pub(crate) first_pass: Duration,
    pub(crate) wall_time: Duration,
    pub(crate) peak_memory: u64,
}

pub(crate) type Sampled = Result<Sample, NoSample>;

/// Why a run gave no sample.
pub(crate) enum NoSample {
    Declined(String),
    /// Its budget or time ran out, or the user interrupted.
    OutOfBudget(String),
    /// Another build lacks a flag, or cannot read the boards.
    Refused(String),
    Wrong(Box<Fault>),
    /// The process cannot be started, which ends the command.
    Error(anyhow::Error),
}

/// A command that is timed on a test.
pub(crate) struct TimedProcess<'a> {
    /// What its faults are reported under.
    pub(crate) name: &'a str,
    pub(crate) program: &'a Program,
    pub(crate) test: &'a Test,
}

impl TimedProcess<'_> {
    /// Times the whole process, whose output must be the answers.
    pub(crate) fn sample(&self, time_limit: Duration) -> Sampled {
        let execution = self.run(time_limit)?;
        self.verify(&execution, &execution.stdout)
    }

    pub(crate) fn run(&self, time: Duration) -> Result<Execution, NoSample> {
        let execution = self
            .program
            .run(self.test.input.as_bytes(), ProcessLimits::only(time))
            .map_err(NoSample::Error)?;
        execution.filter(|execution| execution.ending != Ending::TimeLimit).ok_or_else(|| {
            NoSample::OutOfBudget(format!("after {} on board {}", elapsed(time), self.test.cases[0].number))
        })
    }

    /// The sample that `execution` gives, if it ended well and `answers`, a part of its output, are right.
    pub(crate) fn verify(&self, execution: &Execution, answers: &[u8]) -> Sampled {
        let Execution { ending, wall_time, unqueued_time, peak_memory, .. } = *execution;
        let rejection = unless_stopped(judge(self.test, ending, answers)).map_err(NoSample::Error)?;
        let rejection =
            rejection.ok_or_else(|| NoSample::OutOfBudget("while its output was checked".to_owned()))?;
        let Some(Rejection { culprit, kind, cause }) = rejection else {
            let measured = unqueued_time.unwrap_or(wall_time);
            return Ok(Sample { measured, first_pass: measured, wall_time, peak_memory });
        };
        let (place, detail) = match (cause, first_difference(&self.test.answers, answers)) {
            (Some(cause), _) if culprit != Culprit::Program => {
                return Err(NoSample::Error(FatalFault(format!("{culprit} failed: {cause}")).into()));
            }
            (Some(cause), _) => (0, format!("is wrong, as {cause}")),
            (None, Some(difference)) if kind == FaultKind::WrongAnswer => {
                (self.test.first_wrong_board(answers), format!("is wrong at {difference}"))
            }
            _ => (0, format!("ended with {}", execution.describe_end())),
        };
        let mut fault = Fault::new(Culprit::Engine(self.name.into()), kind, detail);
        fault.input = self.test.boards();
        fault.may_not_have_started =
            execution.stdout.is_empty() && matches!(ending, Ending::Exit(1 | 2 | 126 | 127));
        fault.rerun = Some(if self.program.is_source() {
            Rerun::Source(self.program.to_string())
        } else {
            Rerun::Shell(shell::command(self.program.shell_words()))
        });
        Err(NoSample::Wrong(Box::new(fault.on_board(self.test.cases[place].number))))
    }
}

pub(crate) fn ensure_one_puzzle(workloads: &[Workload]) -> Result<()> {
    ensure!(
        workloads.iter().map(|workload| workload.puzzle.name).all_equal(),
        "an outside program solves one puzzle, and these boards are of several: give --puzzle"
    );
    Ok(())
}
