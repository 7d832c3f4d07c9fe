//! An outside command that can be run many times.

use std::ffi::OsString;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Error, Result, ensure};

use super::execution::{Execution, ProcessLimits};
use super::supervisor::Supervisor;
use crate::system::interrupt;

/// A command that reads boards on standard input and prints answers. Any number of threads may run it.
#[derive(Clone)]
pub(crate) struct Program {
    arguments: Vec<OsString>,
    idle_supervisors: Arc<Mutex<Vec<Supervisor>>>,
}

impl Program {
    /// The executable, then its arguments.
    pub(crate) fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        ensure!(!arguments.is_empty(), "the command is empty");
        Ok(Self { arguments, idle_supervisors: Arc::default() })
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|word| word.to_string_lossy().into_owned())
    }

    /// Runs once, with `input` as a file on standard input. `None` means that the user interrupted. A program
    /// that cannot be started is an error. Whatever the program started is dead when this returns.
    pub(crate) fn run(&self, input: &[u8], limits: ProcessLimits) -> Result<Option<Execution>> {
        self.run_unless(input, limits, &|| false)
    }

    /// As [`run`](Self::run), and also gives up soon after `is_unwanted` turns true.
    pub(crate) fn run_unless(
        &self,
        input: &[u8],
        limits: ProcessLimits,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<Execution>> {
        let is_cancelled = || interrupt::is_requested() || is_unwanted();
        if is_cancelled() {
            return Ok(None);
        }
        let idle = || self.idle_supervisors.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            let waiting = idle().pop();
            let mut supervisor = waiting.map_or_else(|| Supervisor::start(&self.arguments), Ok)?;
            let execution = supervisor.run(input, limits, &is_cancelled)?;
            // A supervisor that is dropped kills what it is running.
            if execution.is_some() {
                idle().push(supervisor);
            }
            anyhow::Ok(execution)
        };
        run().with_context(|| format!("cannot run `{self}`"))
    }
}

/// Splits a command into words as a shell would, and expands nothing.
impl FromStr for Program {
    type Err = Error;

    fn from_str(command: &str) -> Result<Self> {
        Self::new(shell_words::split(command)?)
    }
}

/// The command, quoted for a shell.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_words::join(self.words()))
    }
}
