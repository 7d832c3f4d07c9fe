//! The answers that other processes are judged by. Each is proved and its path replayed, or else it is that of a
//! problem's reference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use gridrace_core::Answer;
use gridrace_core::text::Input;
use gridrace_gen::problem::walk_length;
use itertools::Itertools;

use super::check::{CheckPlan, Checker};
use super::reference::Reference;
use crate::model::{AnswerFile, AnyPuzzle, Board, Case, HELPER_TIME, Problem, SearchLimits, Truth};
use crate::records::{
    Culprit, FatalFault, Fault, FaultKind, JudgedRun, Rejection, SolvedCase, Test, first_difference,
};
use crate::system::deadline::{self, Stopped};
use crate::system::interrupt;
use crate::system::process::Execution;

pub(crate) struct Oracle {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    source: AnswerSource,
}

enum AnswerSource {
    /// Its only engine is `auto`.
    Proof(Box<Checker>),
    /// With its time for one input.
    Reference(Arc<Problem>, Duration),
}

/// A test, or the run that shows a fault in the reference, the checker or the user's answers.
pub(super) type Answered = Result<Test, Box<JudgedRun>>;

impl Oracle {
    pub(crate) fn new(puzzle: &Arc<AnyPuzzle>, limits: SearchLimits) -> Self {
        let source = match &puzzle.truth {
            Truth::Engines(judges) => {
                let plan = CheckPlan { prove: true, ..CheckPlan::new(limits) };
                AnswerSource::Proof(Box::new(Checker::new(
                    Arc::clone(puzzle),
                    vec![judges.auto.clone()],
                    plan,
                )))
            }
            Truth::Reference(problem) => AnswerSource::Reference(Arc::clone(problem), HELPER_TIME),
        };
        Self { puzzle: Arc::clone(puzzle), source }
    }

    pub(super) fn with_reference_time(mut self, time: Duration) -> Self {
        if let AnswerSource::Reference(_, own) = &mut self.source {
            *own = time;
        }
        self
    }

    /// Each of `cases` with its answer if that could be proved, and the first fault that showed on the way.
    pub(crate) fn solve(&self, cases: Vec<Case>) -> (Vec<SolvedCase>, Option<Fault>) {
        let AnswerSource::Proof(checker) = &self.source else {
            return (cases.into_iter().map(|case| (case, None)).collect(), None);
        };
        let checks = checker.check_all(&cases);
        let answers = checks.iter().map(|check| check.answer.filter(|_| check.is_proved));
        (cases.into_iter().zip(answers).collect(), checks.into_iter().flat_map(|check| check.faults).next())
    }

    /// Answers `boards`, which make one valid input. `None` means that it was cancelled, or the user interrupted.
    pub(super) fn answer(
        &self,
        boards: &[Board],
        answers: Option<&AnswerFile>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Answered>> {
        let cases = (1..).zip(boards).map(|(number, board)| Case::new(number, board.clone())).collect_vec();
        if let AnswerSource::Reference(problem, time) = &self.source {
            let run = Reference { problem, time: *time }.checked_run(&cases, answers, is_cancelled)?;
            return Ok(run.map(|run| if run.rejection.is_some() { Err(Box::new(run)) } else { Ok(run.test) }));
        }
        let (solved, _) = self.solve(cases);
        if interrupt::is_requested() {
            return Ok(None);
        }
        if let Some((case, _)) = solved.iter().find(|(_, answer)| answer.is_none()) {
            bail!(
                "the engines cannot settle this board; give it to `check`:\n{}",
                self.puzzle.readable(&case.board)
            );
        }
        Ok(Test::new(&self.puzzle, &solved).map(|test| confirm(test, answers)))
    }

    /// `boards` as one test, for a command that cannot go on without it.
    pub(crate) fn test(&self, boards: &[Board], answers: Option<&AnswerFile>) -> Result<Test> {
        self.answer(boards, answers, &deadline::must_stop)?.ok_or(Stopped)?.map_err(|run| fatal(&run))
    }

    /// The puzzle's samples, as their files have them, unless the rules are a variant.
    pub(crate) fn samples(&self) -> Result<Vec<Test>> {
        let sample = |&(input, answers): &(&str, &str)| {
            let cases = self.puzzle.methods.read(Input::text(input)).try_collect()?;
            Ok(Test { answers: answers.to_owned(), ..Test::unanswered(input.to_owned(), cases) })
        };
        self.puzzle.extras.samples.iter().filter(|_| self.puzzle.variant.is_empty()).map(sample).collect()
    }

    /// The fastest engine's answer, unchecked. It is only for choosing boards, so for a problem, where an answer
    /// costs a process, it is the length of a plain walk.
    pub(crate) fn guess(&self, board: &Board) -> Answer {
        let answer = match &self.source {
            AnswerSource::Proof(checker) => checker.solvers[0]
                .run(|solver| solver.answer(board, &checker.plan.limits))
                .ok()
                .and_then(Result::ok),
            AnswerSource::Reference(problem, _) => {
                walk_length(&problem.format, board.typed()).map(|steps| Answer::Solved(steps as u64))
            }
        };
        answer.unwrap_or(Answer::Unsolvable)
    }
}

/// The answers of `test` are proved, so if the user's differ, those are wrong.
fn confirm(test: Test, answers: Option<&AnswerFile>) -> Answered {
    let Some(AnswerFile { name, text }) = answers else { return Ok(test) };
    let Some(difference) = first_difference(&test.answers.to_lowercase(), text.to_lowercase().as_bytes())
    else {
        return Ok(test);
    };
    let cause = format!("{name} differs from the proof at {difference}");
    let rejection = Rejection::new(Culprit::ExpectedAnswer, FaultKind::WrongAnswer, cause);
    let execution = Execution { stdout: text.clone().into(), ..Execution::unfinished(Duration::ZERO) };
    Err(Box::new(JudgedRun { needs_answer_file: true, ..JudgedRun::new(test, execution, Some(rejection)) }))
}

/// The error for a `run` that shows a fault in anything but the program under test.
pub(super) fn fatal(run: &JudgedRun) -> anyhow::Error {
    FatalFault(format!("{} {}", run.other_culprit().unwrap_or(&Culprit::Program), run.describe_failure()))
        .into()
}
