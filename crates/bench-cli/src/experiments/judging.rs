//! The verdict on one run of a program, as a judge would give it.

use anyhow::Result;

use crate::model::Opinion;
use crate::records::{Culprit, FaultKind, Rejection, Test, first_difference};
use crate::system::process::Ending;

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
    match fault_of(ending) {
        Some(kind) => Ok(Some(Rejection::new(Culprit::Program, kind, None))),
        None => judge_output(test, output, "it"),
    }
}

/// What is wrong with `output`, which a message calls `name`, if anything is.
pub(super) fn judge_output(test: &Test, output: &[u8], name: &str) -> Result<Option<Rejection>> {
    let wrong = |culprit, cause: Option<String>| Rejection::new(culprit, FaultKind::WrongAnswer, cause);
    let opinion = match &test.checker {
        None => {
            return Ok(first_difference(&test.answers, output).map(|_| wrong(Culprit::Program, None)));
        }
        Some(_) if test.accepted_output.as_deref() == Some(output) => Opinion::Accepted,
        Some(checker) => checker.check(&test.input, &test.answers, output)?,
    };
    Ok(match opinion {
        Opinion::Accepted => None,
        Opinion::Rejected(why) => {
            Some(wrong(Culprit::Program, Some(format!("the checker rejects {name}: {why}"))))
        }
        Opinion::AnswerIsWrong(why) => Some(wrong(
            Culprit::Reference,
            Some(format!("the checker says that the expected answer is wrong: {why}")),
        )),
        Opinion::Crashed(how) => Some(Rejection::new(Culprit::Checker, FaultKind::Crash, how)),
    })
}
