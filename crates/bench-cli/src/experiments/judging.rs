//! The verdict on one run of a program, as a judge would give it.

use std::fs;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::model::run_helper;
use crate::records::{FaultKind, JudgedRun, Test, first_difference};
use crate::system::process::{Ending, Execution, Program};

/// What a testlib checker exits with when the jury's own answer is wrong.
const JURY_IS_WRONG: Ending = Ending::Exit(3);

pub(super) struct Rejection {
    pub(super) kind: FaultKind,
    /// As [`JudgedRun`] has them.
    pub(super) cause: Option<String>,
    pub(super) blames_reference: bool,
}

/// The fault of a run that ended as `ending`, whatever it printed.
pub(super) fn fault_of(ending: Ending) -> Option<FaultKind> {
    match ending {
        Ending::Exit(0) => None,
        Ending::Exit(_) | Ending::Signal(_) => Some(FaultKind::Crash),
        Ending::TimeLimit => Some(FaultKind::TimeLimit),
        Ending::MemoryLimit => Some(FaultKind::MemoryLimit),
        Ending::OutputLimit => Some(FaultKind::OutputLimit),
    }
}

/// What is wrong with a run on `test` that ended as `ending` and printed `output`, if anything is.
pub(super) fn judge(test: &Test, ending: Ending, output: &[u8]) -> Result<Option<Rejection>> {
    let plain = |kind| Rejection { kind, cause: None, blames_reference: false };
    match (fault_of(ending), &test.checker) {
        (Some(kind), _) => Ok(Some(plain(kind))),
        (None, Some(checker)) if output != test.answers.as_bytes() => judge_by_checker(checker, test, output),
        (None, _) => Ok(first_difference(&test.answers, output).map(|_| plain(FaultKind::WrongAnswer))),
    }
}

pub(super) fn judged_run(test: Test, execution: Execution, rejection: Option<Rejection>) -> JudgedRun {
    let (fault, cause, blames_reference) =
        rejection.map_or((None, None, false), |own| (Some(own.kind), own.cause, own.blames_reference));
    JudgedRun { place: 0, test, sources: Vec::new(), execution, fault, cause, blames_reference, path: None }
}

fn judge_by_checker(checker: &Program, test: &Test, output: &[u8]) -> Result<Option<Rejection>> {
    let verdict = run_checker(checker, test, output)?;
    if verdict.ending == Ending::Exit(0) {
        return Ok(None);
    }
    // A checker that is broken rejects everything, which must not count against the program.
    let control = run_checker(checker, test, test.answers.as_bytes())?;
    let (cause, blames_reference) = match (control.ending, verdict.ending) {
        (Ending::Exit(0), JURY_IS_WRONG) => {
            (format!("the checker says that the reference's answer is wrong: {}", remark(&verdict)), true)
        }
        (Ending::Exit(0), _) => (format!("the checker rejects it: {}", remark(&verdict)), false),
        _ => (format!("the checker rejects the reference's own output: {}", remark(&control)), true),
    };
    Ok(Some(Rejection { kind: FaultKind::WrongAnswer, cause: Some(cause), blames_reference }))
}

fn run_checker(checker: &Program, test: &Test, output: &[u8]) -> Result<Execution> {
    let write = || {
        let folder = TempDir::with_prefix("gridrace-")?;
        let whole = std::path::absolute(folder.path())?;
        let paths = ["input", "output", "answer"].map(|name| whole.join(name));
        let texts = [test.input.as_bytes(), output, test.answers.as_bytes()];
        paths.iter().zip(texts).try_for_each(|(path, text)| fs::write(path, text))?;
        std::io::Result::Ok((folder, paths))
    };
    let (_folder, paths) = write().context("cannot write the checker's files")?;
    run_helper("checker", &checker.with_arguments(paths), "")
}

/// testlib's checkers speak on standard error, and others often on standard output.
fn remark(execution: &Execution) -> String {
    let printed = || String::from_utf8_lossy(&execution.stdout).trim().lines().next().map(str::to_owned);
    let said = execution.last_error_line().or_else(printed).map(|line| line.chars().take(200).collect());
    said.unwrap_or_else(|| execution.ending.to_string())
}
