//! Decides whether the failures of trusted programs may be held against them.
//!
//! The accepted submissions passed the judge's tests, and a generated input is legal only as far as the problem file and
//! its validator know. Real validators often lack a rule of the statement, and a right program may then do anything.

use anyhow::Result;
use gridrace_harness::{Culprit, Gap, JudgedRun, Test, judge_text};
use gridrace_system::{Context, ProcessLimits, Program, counted};
use itertools::{Itertools, chain};

use crate::{Problem, Role, Submission, Trial};

/// Why the generated inputs on which trusted programs failed may be no legal inputs.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    /// The problem file is a draft with guesses.
    Guesses,
    /// More than half of the accepted submissions fail on them, which a bug in each seldom explains.
    MostFail { failing: usize, tested: usize },
}

impl Doubt {
    /// Runs each accepted submission that has not failed on the inputs on which another has.
    pub(super) fn about(
        cx: &Context,
        problem: &Problem,
        rows: &[(Submission, Trial)],
        limits: ProcessLimits,
    ) -> Result<Option<Self>> {
        let failures = rows.iter().flat_map(failures_on_generated_inputs).collect_vec();
        if failures.is_empty() {
            return Ok(None);
        } else if problem.is_guessed {
            return Ok(Some(Self::Guesses));
        }
        let (mut failing, mut tested) = (0, 0);
        for row @ (submission, trial) in rows.iter().filter(|row| row.0.role == Role::Accepted) {
            let (Ok(program), Some(time)) = (&submission.program, trial.time_limit()) else { continue };
            let limits = ProcessLimits { time, ..limits };
            let outcomes = failures.iter().map(|failure| fails(cx, program, &failure.test, limits));
            let has_failed = trial.report().is_some_and(|report| report.failure.is_some())
                && failures_on_generated_inputs(row).next().is_some();
            tested += 1;
            failing += usize::from(has_failed || outcomes.process_results(|mut all| all.contains(&true))?);
        }
        Ok((2 * failing > tested).then_some(Self::MostFail { failing, tested }))
    }

    pub(super) fn gap(self) -> Gap {
        let rule = "If the statement rules it out, add that rule under `where` or as a second validator";
        match self {
            Self::Guesses => Gap::essential(
                "a trusted program fails on an input that rests on the file's guesses",
                format!("look at the input. {rule}. If not, delete `guessed = true`"),
            ),
            Self::MostFail { failing, tested } => Gap::essential(
                format!(
                    "{failing} of {} failed on inputs that may not be legal",
                    counted(tested, "accepted submission")
                ),
                format!("look at each input. {rule}. If not, the reference or the submission is wrong"),
            ),
        }
    }
}

/// Where the reference gave no answer, the checker is given the program's own output in its place.
fn fails(cx: &Context, program: &Program, test: &Test, limits: ProcessLimits) -> Result<bool> {
    let JudgedRun { mut test, execution, rejection, .. } = JudgedRun::of(cx, program, test, limits)?;
    if rejection.is_some() || !test.answers.is_empty() {
        return Ok(rejection.is_some());
    }
    test.answers = String::from_utf8_lossy(&execution.stdout).into();
    Ok(judge_text(cx, &test, &execution.stdout, "it")?.is_some())
}

/// The runs of `row` in which an accepted submission, the reference or the checker failed on a generated input.
pub(super) fn failures_on_generated_inputs(
    (submission, trial): &(Submission, Trial),
) -> impl Iterator<Item = &JudgedRun> {
    // Shrinking a sample gives a generated input, but the failure on the sample stands.
    let first = trial.report().and_then(|report| report.original.as_ref().or(report.skipped.as_ref()));
    let is_on_sample = first.is_some_and(|run| run.test.given.is_some());
    // A validator must cope with any input.
    let other = trial.other_failure().filter(|run| run.other_culprit() != Some(&Culprit::Validator));
    chain(trial.failure().filter(|_| submission.role == Role::Accepted), other).filter(move |_| !is_on_sample)
}
