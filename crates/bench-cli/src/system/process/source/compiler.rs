//! Runs a compiler, under limits as any other program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use derive_more::Display;
use itertools::{Itertools, chain};

use super::code::{SourceCode, on_search_path};
use super::language::Rules;
use crate::system::deadline;
use crate::system::process::execution::{Ending, Job, ProcessLimits};
use crate::system::process::supervisor::Supervisor;

/// As at a judge.
const COMPILE_TIME: Duration = Duration::from_secs(60);
/// The variables through which a compiler finds the user's own headers.
pub(super) const INCLUDE_PATHS: [&str; 3] = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];

#[derive(Clone, Debug, Display)]
pub(crate) enum BuildError {
    /// The fault is in the source code.
    #[display("{_0}")]
    Rejected(String),
    /// This machine cannot tell, as when it lacks the compiler.
    #[display("{_0}")]
    Unavailable(String),
}

impl std::error::Error for BuildError {}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl SourceCode {
    pub(super) fn compiler(&self) -> Result<PathBuf, BuildError> {
        let names = self.language.compilers(self.rules);
        names.iter().find_map(|name| on_search_path(name.as_ref())).ok_or_else(|| {
            BuildError::Unavailable(format!(
                "{} needs `{}`, which is not on the PATH",
                self.name,
                names[names.len() - 1]
            ))
        })
    }

    /// Whether this machine lacks the compiler that a judge has, so that another stands in for it.
    pub(crate) fn has_stand_in_compiler(&self) -> bool {
        on_search_path(self.language.compilers(self.rules)[0].as_ref()).is_none()
    }

    /// Runs the compiler with its usual flags and `arguments`, and gives all that it printed.
    pub(super) fn run_compiler(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<String, BuildError> {
        self.run_compiler_without(if self.rules == Rules::Usual { &[] } else { &INCLUDE_PATHS }, arguments)
    }

    /// As [`run_compiler`](Self::run_compiler), with the environment's `variables` unset.
    pub(super) fn run_compiler_without(
        &self,
        variables: &[&str],
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<String, BuildError> {
        // Only the end of standard error is kept, and the first error is the one that matters.
        let script = variables.iter().map(|name| format!("unset {name}; ")).join("") + "exec \"$@\" 2>&1";
        let flags = self.language.flags(self.rules).iter().map(OsString::from);
        let command = chain!(
            in_shell(&script),
            [self.compiler()?.into()],
            flags,
            arguments.into_iter().map(Into::into)
        );
        let limits = ProcessLimits { stack: 0, ..ProcessLimits::only(COMPILE_TIME) };
        let job = Job { input: b"", limits, is_cancelled: &deadline::must_stop };
        let ran = Supervisor::start(&command.collect_vec(), Path::new(""))
            .and_then(|mut own| own.run(&job, &[], false));
        let cannot = |why| BuildError::Unavailable(format!("cannot compile {}: {why}", self.name));
        let execution =
            ran.map_err(|error| cannot(format!("{error:#}")))?.ok_or_else(|| cannot("stopped".into()))?;
        let printed = String::from_utf8_lossy(&execution.stdout);
        let why = match execution.ending {
            Ending::Exit(0) => return Ok(printed.into_owned()),
            Ending::Exit(_) => printed.lines().filter(|line| !line.starts_with('[')).join("\n"),
            Ending::TimeLimit => {
                format!("the compiler exceeded its time limit of {} s", COMPILE_TIME.as_secs())
            }
            ending => format!("the compiler ended with {ending}"),
        };
        Err(BuildError::Rejected(format!("{} does not compile:\n{}", self.name, why.trim_end())))
    }
}

/// The start of a command whose other words are the `"$@"` of `script`.
pub(super) fn in_shell(script: &str) -> [OsString; 4] {
    ["/bin/sh", "-c", script, "sh"].map(OsString::from)
}
