//! The exit code of a verdict or an error.

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use anyhow::Result;
use gridrace_harness::{FatalFault, Ruling, Verdict};
use gridrace_race::SideCannotRun;
use gridrace_system::{Context, Stopped, tell};

use super::signals;

/// The codes that whoever started gridrace expects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ExitCodes {
    passed: u8,
    failed: u8,
    pub no_verdict: u8,
    /// For bad usage or input.
    pub error: u8,
}

impl ExitCodes {
    pub(crate) const USUAL: Self = Self { passed: 0, failed: 1, no_verdict: 2, error: 2 };
    /// `git bisect run` skips a commit on 125, and stops on 128. It would take 2 for a bad commit.
    pub(crate) const BISECT: Self = Self { no_verdict: 125, error: 128, ..Self::USUAL };
    /// Those of a Kattis input validator.
    pub(crate) const KATTIS: Self = Self { passed: 42, failed: 43, ..Self::USUAL };

    /// For `arguments` that could not be parsed.
    pub(crate) fn for_unparsed(arguments: &[OsString]) -> Self {
        let is_bisect = |word: &OsString| word.to_string_lossy().split('=').next() == Some("--bisect");
        if arguments.iter().any(is_bisect) { Self::BISECT } else { Self::USUAL }
    }

    /// Says on standard error what is wrong or missing, and gives the code.
    pub(crate) fn report(self, cx: &Context, ending: Result<Verdict>) -> u8 {
        match ending {
            // An interrupt must stop a bisection, and not mark a commit.
            _ if self == Self::BISECT && cx.is_interrupted() => signals::EXIT_CODE,
            Ok(verdict) if verdict.ruling() == Ruling::Failed => self.failed,
            Ok(_) if cx.is_interrupted() => signals::EXIT_CODE,
            Ok(verdict) => verdict.advice().map_or(self.passed, |advice| {
                advice.lines().for_each(|line| tell(format!("no verdict: {line}")));
                self.no_verdict
            }),
            Err(error) if is_closed_pipe(&error) => 0,
            Err(error) if error.is::<Stopped>() && cx.is_interrupted() => signals::EXIT_CODE,
            Err(error) if error.is::<Stopped>() => {
                tell("no verdict: the time was up: raise --seconds");
                self.no_verdict
            }
            // Neither a commit nor an input is shown to be bad by a fault in what judges it.
            Err(error) if self == Self::USUAL && FatalFault::is(&error) => {
                tell(format!("Failed: {error:#}"));
                self.failed
            }
            Err(error) if self == Self::BISECT && error.is::<SideCannotRun>() => {
                tell(format!("skipped: {error:#}"));
                self.no_verdict
            }
            Err(error) => {
                tell(format!("error: {error:#}"));
                self.error
            }
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
}
