//! Runs a compiler, under limits as any other program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Error, Result};
use derive_more::Display;
use itertools::{Itertools, chain};
use which::which;

use crate::{BuildRules, Context, Ending, ProcessLimits, RunOrder, SourceCode, Supervisor};

/// As at a judge.
const COMPILE_SECONDS: u64 = 60;
/// The variables through which a compiler finds the user's own headers.
pub(crate) const INCLUDE_PATHS: [&str; 3] = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];

#[derive(Clone, Debug, Display, derive_more::Error)]
pub enum BuildError {
    /// The fault is in the source code.
    Rejected(#[error(ignore)] String),
    /// This machine cannot tell, as when it lacks the compiler.
    Unavailable(#[error(ignore)] String),
}

impl BuildError {
    /// The same kind of error, with its text passed through `change`.
    pub fn map(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Rejected(text) => Self::Rejected(change(text)),
            Self::Unavailable(text) => Self::Unavailable(change(text)),
        }
    }

    /// One line, without the compiler's output.
    pub fn summary(&self) -> String {
        match self {
            Self::Rejected(_) => "it does not compile".to_owned(),
            Self::Unavailable(text) => {
                let cause = text.split_once("`: ").map_or(&**text, |parts| parts.1);
                cause.split(", but only").next().unwrap_or(cause).to_owned()
            }
        }
    }
}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

/// All that a compiler printed.
pub(crate) type Printed = Result<String, BuildError>;

impl SourceCode {
    pub(crate) fn compiler(&self) -> Result<PathBuf, BuildError> {
        let names = self.language.compilers(self.rules);
        let missing =
            || format!("{} needs `{}`, which is not on the PATH", self.name, names[names.len() - 1]);
        names.iter().find_map(|name| which(name).ok()).ok_or_else(|| BuildError::Unavailable(missing()))
    }

    /// Runs the compiler with its usual flags and `arguments`.
    pub(crate) fn run_compiler(&self, cx: &Context, arguments: &[OsString]) -> Printed {
        let hidden: &[&str] = if self.rules == BuildRules::Usual { &[] } else { &INCLUDE_PATHS };
        self.run_without(cx, hidden, arguments)
    }

    /// As [`run_compiler`](Self::run_compiler), with the environment's `variables` unset.
    pub(crate) fn run_without(&self, cx: &Context, variables: &[&str], arguments: &[OsString]) -> Printed {
        // Only the end of standard error is kept, and the first error is the one that matters.
        let script = variables.iter().map(|name| format!("unset {name}; ")).join("") + "exec \"$@\" 2>&1";
        let flags = self.language.flags(self.rules).iter().map(OsString::from);
        let command = chain!(in_shell(&script), [self.compiler()?.into()], flags, arguments.iter().cloned());
        let limits = ProcessLimits { stack: 0, ..ProcessLimits::only(Duration::from_secs(COMPILE_SECONDS)) };
        let supervisor = Supervisor::start(cx, &command.collect_vec(), Path::new(""));
        let cannot = |why: Error| BuildError::Unavailable(format!("cannot compile {}: {why:#}", self.name));
        let order = RunOrder { limits, ..RunOrder::default() };
        let execution = supervisor.and_then(|mut own| own.run(cx, order, b"")).map_err(cannot)?;
        let printed = String::from_utf8_lossy(&execution.stdout);
        let why = match execution.ending {
            Ending::Exit(0) => return Ok(printed.into_owned()),
            Ending::Exit(_) => printed.lines().filter(|line| !line.starts_with('[')).join("\n"),
            Ending::TimeLimit => format!("the compiler exceeded its time limit of {COMPILE_SECONDS} s"),
            ending => format!("the compiler ended with {ending}"),
        };
        Err(BuildError::Rejected(format!("{} does not compile:\n{}", self.name, why.trim_end())))
    }
}

/// The start of a command whose other words are the `"$@"` of `script`.
pub(crate) fn in_shell(script: &str) -> [OsString; 4] {
    ["/bin/sh", "-c", script, "sh"].map(OsString::from)
}
