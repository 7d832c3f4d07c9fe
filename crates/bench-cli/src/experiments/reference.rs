//! Gets the answers of a problem's inputs from its reference.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::judging::{fault_of, judge_output};
use crate::model::{AnswerFile, AnyPuzzle, BoardFile, Case, HELPER_TIME, Problem};
use crate::records::{Culprit, Fault, FaultKind, JudgedRun, Rejection, Rerun, Test, first_difference};
use crate::system::deadline::{self, unless_stopped};
use crate::system::process::{Job, ProcessLimits};
use crate::system::shell;

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub(crate) problem: &'a Problem,
    /// The CPU time for each input.
    pub(crate) time: Duration,
}

impl<'a> Reference<'a> {
    /// That of `puzzle`, if it is a problem.
    pub(crate) fn of(puzzle: &'a AnyPuzzle, time: Option<Duration>) -> Option<Self> {
        Some(Self { problem: puzzle.problem()?, time: time.unwrap_or(HELPER_TIME) })
    }

    /// Runs it on one valid input, unless that is cancelled. If the run has no fault, its test has the answers.
    pub(crate) fn run(self, cases: &[Case], is_cancelled: &dyn Fn() -> bool) -> Result<Option<JudgedRun>> {
        let input = self.problem.text(&cases.iter().map(|case| case.board.clone()).collect_vec());
        let job = Job { input: input.as_bytes(), limits: ProcessLimits::only_cpu(self.time), is_cancelled };
        let Some(execution) = self.problem.reference.run_job(&job)? else { return Ok(None) };
        let rejection = |kind, cause: Option<String>| Rejection::new(Culprit::Reference, kind, cause);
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
        let checker = self.problem.checker.clone();
        let test = Test { answers, checker, ..Test::unanswered(input, cases.to_vec()) };
        Ok(Some(JudgedRun::new(test, execution, rejection)))
    }

    /// As [`run`](Self::run), and holds its output to the checker and to the user's `answers`. Those are all that can
    /// show a reference to be wrong.
    pub(super) fn checked_run(
        self,
        cases: &[Case],
        answers: Option<&AnswerFile>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<JudgedRun>> {
        let mut run = match self.run(cases, is_cancelled)? {
            Some(run) if run.rejection.is_none() => run,
            failed => return Ok(failed),
        };
        let (test, output) = (&mut run.test, &run.execution.stdout);
        answers.inspect(|answers| test.answers.clone_from(&answers.text));
        let Some(rejection) = unless_stopped(judge_output(test, output, "the reference's own output"))?
        else {
            return Ok(None);
        };
        let Some(Rejection { culprit, kind, cause }) = rejection else {
            match test.checker {
                Some(_) => test.accepted_output = Some(output[..].into()),
                None => test.answers = String::from_utf8_lossy(output).into(),
            }
            return Ok(Some(run));
        };
        let why =
            cause.or_else(|| Some(first_difference(&test.answers, output)?.to_string())).unwrap_or_default();
        run.rejection = Some(match answers {
            _ if culprit == Culprit::Checker => {
                Rejection::new(culprit, kind, format!("given the reference's own output, {why}"))
            }
            Some(AnswerFile { name, .. }) => {
                Rejection::new(Culprit::Reference, kind, format!("it disagrees with {name}: {why}"))
            }
            None => Rejection::new(Culprit::Reference, kind, why),
        });
        run.needs_answer_file = answers.is_some();
        // An output that is in doubt must not be saved as the answer.
        if answers.is_none() {
            run.test.answers.clear();
        }
        Ok(Some(run))
    }

    /// A test for each input that the `cases` of `source` make, or the first fault. They are all of `file`, if that is
    /// given. `None` means that the user interrupted.
    pub(crate) fn tests(
        self,
        puzzle: &AnyPuzzle,
        source: &str,
        file: Option<&BoardFile>,
        cases: &[Case],
    ) -> Result<Option<Result<Vec<Test>, Fault>>> {
        let inputs =
            if file.is_some() { puzzle.inputs_of_file(source, cases) } else { puzzle.inputs(source, cases) };
        let Some(inputs) = unless_stopped(inputs)? else { return Ok(None) };
        let answers = file
            .map(|file| AnswerFile::beside(file, puzzle, &inputs))
            .transpose()?
            .and_then(|mut all| all.pop()?);
        let mut tests = Vec::new();
        for input in inputs {
            let Some(run) = self.checked_run(input, answers.as_ref(), &deadline::must_stop)? else {
                return Ok(None);
            };
            if let Some(Rejection { culprit, kind, cause }) = &run.rejection {
                let mut fault = Fault::new(culprit.clone(), *kind, run.describe_failure());
                fault.input = run.test.boards();
                // No command runs only the reference, so a source file gets the whole run's command.
                let shows_alone = cause.is_none() || *kind == FaultKind::TimeLimit;
                fault.rerun = (shows_alone && !self.problem.reference.is_source())
                    .then(|| Rerun::Shell(self.shell_command()));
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
