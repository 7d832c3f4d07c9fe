//! The verdict on one run, whatever was run.

use anyhow::Result;
use gridrace_core::Guarantee;
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program};

use crate::{AnyPuzzle, Claim, Culprit, Difference, FatalFault, FaultKind, Opinion, Test, first_difference};

/// What a run answered.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// How a process ended, and the answers that it printed.
    Printed(Ending, &'a [u8]),

    Claims(Claims<'a>),
}

/// An engine's answer to each board of a puzzle, and what the engine guarantees.
pub(crate) type Claims<'a> = (&'a AnyPuzzle, &'a [Claim], Guarantee);

/// Why a run was not accepted.
#[derive(Clone)]
pub struct Rejection {
    pub culprit: Culprit,
    pub kind: FaultKind,
    /// If the way that the run ended does not say.
    pub cause: Option<String>,
    /// The index of the board, if the cause is one answer that differs.
    pub board: Option<usize>,
}

impl Rejection {
    pub fn new(culprit: Culprit, kind: FaultKind, cause: impl Into<Option<String>>) -> Self {
        Self { culprit, kind, cause: cause.into(), board: None }
    }

    fn wrong(cause: impl ToString, board: Option<usize>) -> Self {
        Self { board, ..Self::new(Culprit::Program, FaultKind::WrongAnswer, cause.to_string()) }
    }
}

/// What is wrong with `output` for `test`, if anything is. Where the answers are not known, any will do.
pub(crate) fn judge(cx: &Context, test: &Test, output: Output<'_>) -> Result<Option<Rejection>> {
    let kind = match output {
        Output::Claims(claims) => return Ok(judge_claims(test, claims)),
        Output::Printed(Ending::Exit(0), text) => return judge_text(cx, test, text, "it"),
        Output::Printed(Ending::Exit(_) | Ending::Signal(_), _) => FaultKind::Crash,
        Output::Printed(Ending::TimeLimit, _) => FaultKind::TimeLimit,
        Output::Printed(Ending::MemoryLimit, _) => FaultKind::MemoryLimit,
        Output::Printed(Ending::OutputLimit, _) => FaultKind::OutputLimit,
    };
    Ok(Some(Rejection::new(Culprit::Program, kind, None)))
}

/// As [`judge`], for an engine, which needs no context.
pub(crate) fn judge_claims(test: &Test, (puzzle, claims, guarantee): Claims<'_>) -> Option<Rejection> {
    let is_wrong = |&index: &usize| match (test.cases.get(index), claims.get(index)) {
        (Some(case), Some(claim)) => case.optimum.is_some_and(|optimum| !claim.keeps(guarantee, optimum)),
        _ => true,
    };
    let index = (0..test.cases.len().max(claims.len())).find(is_wrong)?;
    let expected = test.cases.get(index).and_then(|case| Some(puzzle.format_answer(case.optimum?)));
    let actual = claims.get(index).map(|claim| claim.shown(puzzle));
    let [expected, actual] = [&expected, &actual].map(|text| text.as_ref().map(String::as_bytes));
    Some(Rejection::wrong(Difference::new(index, expected, actual), Some(index.min(test.cases.len() - 1))))
}

/// What is wrong with the `output` of a run that ended well, if anything is. A message calls that output `name`.
pub fn judge_text(cx: &Context, test: &Test, output: &[u8], name: &str) -> Result<Option<Rejection>> {
    let opinion = match &test.checker {
        _ if test.answers.is_empty() => {
            return Ok(output.trim_ascii().is_empty().then(|| Rejection::wrong("it printed nothing", None)));
        }
        None => {
            let wrong = |difference| Rejection::wrong(difference, Some(test.first_wrong_board(output)));
            return Ok(first_difference(&test.answers, output).map(wrong));
        }
        Some(_) if test.accepted_output.as_deref() == Some(output) => Opinion::Accepted,
        Some(checker) => checker.check(cx, test.input(), &test.answers, output)?,
    };
    Ok(match opinion {
        Opinion::Accepted => None,
        Opinion::Rejected(why) => Some(Rejection::wrong(format!("the checker rejects {name}: {why}"), None)),
        Opinion::AnswerIsWrong(why) => {
            let cause = format!("the checker says that the expected answer is wrong: {why}");
            Some(Rejection::new(Culprit::Reference, FaultKind::WrongAnswer, cause))
        }
        Opinion::Crashed(how) => Some(Rejection::new(Culprit::Checker, FaultKind::Crash, how)),
    })
}

#[derive(Clone)]
pub struct JudgedRun {
    pub test: Test,
    /// The family or file of each board. A shrunk test has none.
    pub sources: Vec<String>,
    pub execution: Execution,
    pub rejection: Option<Rejection>,
    /// Whether it is held to a file of answers, which a smaller input would not have.
    pub needs_answer_file: bool,
    /// Where the input was saved, with its answers beside it, once it has been.
    pub path: Option<String>,
}

impl JudgedRun {
    pub fn new(test: Test, execution: Execution, rejection: Option<Rejection>) -> Self {
        Self { test, sources: Vec::new(), execution, rejection, needs_answer_file: false, path: None }
    }

    /// Runs `program` on `test`, and judges it.
    pub fn of(cx: &Context, program: &Program, test: &Test, mut limits: ProcessLimits) -> Result<Self> {
        // A problem's output may be long, and with a checker, longer than the reference's.
        let longest = test.answers.len() + test.checker.as_ref().map_or(0, |_| test.input().len());
        limits.output = limits.output.max(8 * longest);
        let execution = program.run(cx, test.input().as_bytes(), limits)?;
        let rejection = judge(cx, test, Output::Printed(execution.ending, &execution.stdout))?;
        Ok(Self::new(test.clone(), execution, rejection))
    }

    pub fn cause(&self) -> Option<&str> {
        self.rejection.as_ref()?.cause.as_deref()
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
