//! Gets the answers of a problem's inputs from its reference.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::judging::{Rejection, fault_of, judged_run};
use crate::model::{AnyPuzzle, Case, HELPER_TIME, Problem};
use crate::records::{Culprit, Fault, FaultKind, JudgedRun, Rerun, Test};
use crate::system::process::{Job, ProcessLimits};
use crate::system::{interrupt, shell};

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub(crate) problem: &'a Problem,
    /// For each input.
    pub(crate) time: Duration,
}

impl<'a> Reference<'a> {
    /// That of `puzzle`, if it is a problem.
    pub(crate) fn of(puzzle: &'a AnyPuzzle, time: Option<Duration>) -> Option<Self> {
        Some(Self { problem: puzzle.problem()?, time: time.unwrap_or(HELPER_TIME) })
    }

    /// Runs it on one valid input, unless that is cancelled. If the run has no fault, its test has the answers.
    pub(super) fn run(self, cases: &[Case], is_cancelled: &dyn Fn() -> bool) -> Result<Option<JudgedRun>> {
        let input = self.problem.text(&cases.iter().map(|case| case.board.clone()).collect_vec());
        let job = Job { input: input.as_bytes(), limits: ProcessLimits::only(self.time), is_cancelled };
        let Some(execution) = self.problem.reference.run_job(&job)? else { return Ok(None) };
        let rejection = |kind, cause| Rejection { kind, cause, blames_reference: true };
        let rejection = match fault_of(execution.ending) {
            Some(FaultKind::TimeLimit) => {
                Some(rejection(FaultKind::TimeLimit, Some(format!("over {} s", self.time.as_secs_f64()))))
            }
            Some(kind) => Some(rejection(kind, None)),
            None if execution.stdout.trim_ascii().is_empty() => {
                Some(rejection(FaultKind::WrongAnswer, Some("it printed nothing".to_owned())))
            }
            None => None,
        };
        let answers = if rejection.is_none() {
            String::from_utf8_lossy(&execution.stdout).into()
        } else {
            String::new()
        };
        let test =
            Test { cases: cases.to_vec(), input, answers, maps: None, checker: self.problem.checker.clone() };
        Ok(Some(judged_run(test, execution, rejection)))
    }

    /// A test for each input that the `cases` of `source` make, or its first fault. `None` means that the user
    /// interrupted.
    pub(crate) fn tests(
        self,
        puzzle: &AnyPuzzle,
        source: &str,
        cases: &[Case],
    ) -> Result<Option<Result<Vec<Test>, Fault>>> {
        let mut tests = Vec::new();
        for input in puzzle.inputs(source, cases)? {
            let Some(run) = self.run(input, &interrupt::is_requested)? else { return Ok(None) };
            if let Some(kind) = run.fault {
                let mut fault = Fault::new(Culprit::Reference, kind, describe_failure(&run));
                fault.input = run.test.boards();
                // No command runs only the reference, so a source file gets the whole run's command.
                fault.rerun =
                    (!self.problem.reference.is_source()).then(|| Rerun::Shell(self.shell_command()));
                return Ok(Some(Err(fault.on_board(input[0].number))));
            }
            tests.push(run.test);
        }
        Ok(Some(Ok(tests)))
    }

    fn shell_command(self) -> String {
        let command = shell::command(self.problem.reference.shell_words());
        match std::path::Path::new(&self.problem.path).parent().filter(|folder| *folder != "") {
            Some(folder) => format!("(cd {} && {command})", shell::command([folder.to_string_lossy()])),
            None => command,
        }
    }
}

/// The words that follow "the reference".
pub(super) fn describe_failure(run: &JudgedRun) -> String {
    run.cause.as_ref().map_or_else(
        || format!("ended with {}", run.execution.describe_end()),
        |cause| format!("failed: {cause}"),
    )
}
