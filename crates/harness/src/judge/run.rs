//! The verdict on one run, whatever was run.

use anyhow::Result;
use gridrace_core::Guarantee;
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program};

use crate::{AnyPuzzle, Case, Claim, Culprit, Failure, FatalFault, Fault, FaultKind, Test, difference};

/// What is wrong with a process that had this `ending` and `output` on `test`, if anything is. The fault has no detail
/// where the ending says all.
pub(crate) fn judge(cx: &Context, test: &Test, ending: Ending, output: &[u8]) -> Result<Option<Fault>> {
    let fault = Fault::new(Culprit::Program, FaultKind::of(ending), "");
    if ending == Ending::Exit(0) { judge_text(cx, test, output, "it") } else { Ok(Some(fault)) }
}

/// What is wrong with the `output` of a run that ended well, if anything is. A message calls that output `name`. Where
/// the answers are not known, any will do.
pub fn judge_text(cx: &Context, test: &Test, output: &[u8], name: &str) -> Result<Option<Fault>> {
    let wrong = |detail: &str| Fault::new(Culprit::Program, FaultKind::WrongAnswer, detail);
    Ok(match &test.checker {
        _ if test.answers.is_empty() => output.trim_ascii().is_empty().then(|| wrong("it printed nothing")),
        None => test
            .comparison
            .first_difference(&test.answers, output)
            .map(|(_, detail)| wrong(&detail).on_board(test.cases[test.first_wrong_board(output)].number)),
        Some(_) if test.accepted_output.as_deref() == Some(output) => None,
        Some(checker) => checker.check(cx, test.input(), &test.answers, output)?.map(|fault| {
            let is_rejection = fault.culprit == Culprit::Program;
            if is_rejection { wrong(&format!("the checker rejects {name}: {}", fault.detail)) } else { fault }
        }),
    })
}

/// What is wrong with an engine's `claim` for `case`, which is at `index` in its test, if anything is.
pub(crate) fn judge_claim(
    puzzle: &AnyPuzzle,
    (index, case): (usize, &Case),
    claim: &Claim,
    guarantee: Guarantee,
) -> Option<Failure> {
    let optimum = puzzle.format_answer(case.optimum.filter(|&optimum| !claim.keeps(guarantee, optimum))?);
    let detail = difference(index, [optimum.as_bytes(), claim.shown(puzzle).as_bytes()].map(Some));
    Some(Failure(FaultKind::WrongAnswer, format!("is wrong at {detail}")))
}

#[derive(Clone)]
pub struct JudgedRun {
    pub test: Test,
    pub execution: Execution,
    pub rejection: Option<Fault>,
    /// Whether it is held to a file of answers, which a smaller input would not have.
    pub needs_answer_file: bool,
    /// Where the input was saved, with its answers beside it, once it has been.
    pub path: Option<String>,
}

impl JudgedRun {
    pub fn new(test: Test, execution: Execution, rejection: Option<Fault>) -> Self {
        Self { test, execution, rejection, needs_answer_file: false, path: None }
    }

    /// Runs `program` on `test`, and judges it.
    pub fn of(cx: &Context, program: &Program, test: &Test, mut limits: ProcessLimits) -> Result<Self> {
        // A problem's output may be long, and with a checker, longer than the reference's.
        let longest = test.answers.len() + test.checker.as_ref().map_or(0, |_| test.input().len());
        limits.output = limits.output.max(8 * longest);
        let execution = program.run(cx, test.input().as_bytes(), limits)?;
        let rejection = judge(cx, test, execution.ending, &execution.stdout)?;
        Ok(Self::new(test.clone(), execution, rejection))
    }

    /// Why it was rejected, if the way that it ended does not say.
    pub fn cause(&self) -> Option<&str> {
        Some(&*self.rejection.as_ref()?.detail).filter(|detail| !detail.is_empty())
    }

    pub fn fault(&self) -> Option<FaultKind> {
        self.rejection.as_ref().map(|rejection| rejection.kind)
    }

    /// Who is at fault, if that is not the program under test.
    pub fn other_culprit(&self) -> Option<&Culprit> {
        Some(&self.rejection.as_ref()?.culprit).filter(|&culprit| *culprit != Culprit::Program)
    }

    /// The words that follow the culprit's name.
    pub fn describe_failure(&self) -> String {
        let ended = || format!("ended with {}", self.execution.describe_end());
        self.cause().map_or_else(ended, |cause| format!("failed: {cause}"))
    }

    /// The error for a run that shows a fault in anything but the program under test.
    pub fn fatal(&self) -> anyhow::Error {
        let culprit = self.other_culprit().unwrap_or(&Culprit::Program);
        FatalFault(format!("{culprit} {}", self.describe_failure())).into()
    }
}
