//! Where right answers come from, and a puzzle's source of them: a proof of each, with its path replayed.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use gridrace_core::{Answer, Outcome, Shape};
use gridrace_system::{Caught, Context, Execution, Program};

use crate::{
    AnswerFile, AnyPuzzle, Board, Case, CheckPlan, Comparison, CrossCheck, Culprit, Fault, FaultKind,
    JudgedRun, SearchLimits, Test, boards_of,
};

/// A test, or the run that shows a fault in the reference, the checker or the user's answers.
pub type Answered = Result<Test, Box<JudgedRun>>;

/// A proof, or a problem's reference.
pub trait AnswerSource: Any + Send + Sync {
    /// Gives `test`, which is one valid input, its answers. They must agree with any that it was given. A program
    /// that is run for them gets `time`, or else its usual limit.
    fn answer(&self, cx: &Context, test: Test, time: Option<Duration>) -> Result<Answered>;

    fn is_solvable(&self, cx: &Context, board: &Board) -> Result<bool>;

    /// A quick answer that is only for choosing boards. Where answers cost a process, it is the length of a plain walk.
    fn guess(&self, board: &Board) -> Answer;

    /// The answer of a board with no way through, if there is such an answer.
    fn unsolvable(&self) -> Option<String>;

    /// The program whose answers are trusted, unless they are proved.
    fn reference(&self) -> Option<&Program> {
        None
    }

    /// The user's files that decide its answers and what is valid.
    fn files(&self, _: &Context) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Compiles its programs now, so that no clock includes that.
    fn build(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

/// What every report says of answers that are not proved.
pub fn trusted_reference(reference: &dyn std::fmt::Display) -> String {
    format!(
        "The reference, `{reference}`, is taken as the truth: gridrace has no engine to prove its answers."
    )
}

/// A puzzle's answers. Its only engine is `auto`.
pub struct Proofs(CrossCheck);

impl Proofs {
    pub fn new(puzzle: &Arc<AnyPuzzle>, limits: SearchLimits) -> Self {
        let plan = CheckPlan { prove: true, ..CheckPlan::new(limits) };
        Self(CrossCheck::new(Arc::clone(puzzle), vec![puzzle.engines.quick_auto()], Vec::new(), plan))
    }

    /// Gives each of `cases` its optimum, if that can be proved in the time left. A board with too many states for a
    /// proof gets the answer of `auto`. Gives the first fault that showed.
    pub fn solve(&self, cx: &Context, cases: &mut [Case]) -> Option<Fault> {
        let checks = self.0.check_all(cases, self.0.plan.limits.within(cx.time_left()));
        for (case, check) in cases.iter_mut().zip(&checks) {
            case.optimum = check.answer.filter(|_| check.is_proved || check.without_proof.is_some());
        }
        checks.into_iter().flat_map(|check| check.faults).next()
    }

    fn unproved(&self, board: &Board) -> Caught<Outcome> {
        self.0.solvers[0].run(|solver| solver.answer(board, &self.0.plan.limits).0)
    }
}

impl AnswerSource for Proofs {
    fn answer(&self, cx: &Context, test: Test, _: Option<Duration>) -> Result<Answered> {
        let (mut cases, given, puzzle) = (test.cases, test.given, &self.0.puzzle);
        self.solve(cx, &mut cases);
        cx.go_on()?;
        let Some(mut test) = Test::proved(puzzle, &cases) else {
            cases.retain(|case| case.optimum.is_none());
            let board = puzzle.format.readable(&boards_of(&cases[..1]));
            bail!("the engines cannot settle this board; give it to `check`:\n{board}");
        };
        let Some(AnswerFile { name, text }) = given.clone() else { return Ok(Ok(test)) };
        test.given = given;
        // People type such files, so letter case is free.
        let difference = Comparison { ignores_case: true, ..test.comparison }
            .first_difference(&test.answers, text.as_bytes());
        let Some((_, difference)) = difference else { return Ok(Ok(test)) };
        let cause = format!("{name} differs from the proof at {difference}");
        let rejection = Fault::new(Culprit::ExpectedAnswer, FaultKind::WrongAnswer, cause);
        let execution = Execution { stdout: text.into(), ..Execution::default() };
        let run = JudgedRun::new(test, execution, Some(rejection));
        Ok(Err(Box::new(JudgedRun { needs_answer_file: true, ..run })))
    }

    fn is_solvable(&self, cx: &Context, board: &Board) -> Result<bool> {
        if let Some(known) = self.0.puzzle.engines.rules.stored_shape(board).and_then(Shape::is_solvable) {
            return Ok(known);
        }
        let outcome = self.unproved(board)?;
        cx.go_on()?;
        Ok(outcome? != Answer::Unsolvable)
    }

    fn guess(&self, board: &Board) -> Answer {
        self.unproved(board).ok().and_then(Result::ok).unwrap_or(Answer::Unsolvable)
    }

    fn unsolvable(&self) -> Option<String> {
        Some(self.0.puzzle.format_answer(Answer::Unsolvable)).filter(|answer| !answer.is_empty())
    }
}
