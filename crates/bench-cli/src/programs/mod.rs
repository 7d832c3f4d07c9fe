//! Runs other people's programs on an input, under limits, and compares what they print with the answers.
//!
//! A program is never gridrace's own child. A [warden](warden) starts it, and that is what keeps the
//! figures true and the machine clean.

mod execution;
mod tokens;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod warden;

use std::ffi::OsString;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Error, Result, ensure};
use gridrace_core::text::ContestLimits;

pub(crate) use execution::{Allowance, Ending, Execution, Verdict};
pub(crate) use tokens::first_difference;
use warden::Warden;
pub(crate) use warden::serve_if_warden;

use crate::interrupt;

/// The most boards in one input, where the contest has several and states no bound.
pub(crate) const MOST_DATASETS: usize = 30;

/// The most boards that a contest's program is given at once.
pub(crate) fn boards_per_input(contest: ContestLimits) -> usize {
    if contest.has_datasets() { MOST_DATASETS } else { 1 }
}

/// A command that reads boards on standard input and prints answers. Any number of threads may run it.
#[derive(Clone)]
pub(crate) struct Program {
    arguments: Vec<OsString>,
    idle_wardens: Arc<Mutex<Vec<Warden>>>,
}

impl Program {
    /// The executable, then its arguments.
    pub(crate) fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        ensure!(!arguments.is_empty(), "the command is empty");
        Ok(Self { arguments, idle_wardens: Arc::default() })
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|word| word.to_string_lossy().into_owned())
    }

    /// Runs once, with `input` as a file on standard input. `None` means that the user interrupted. A program
    /// that cannot be started is an error. Whatever the program started is dead when this returns.
    pub(crate) fn run(&self, input: &[u8], allowance: Allowance) -> Result<Option<Execution>> {
        self.run_unless(input, allowance, &|| false)
    }

    /// As [`run`](Self::run), and also gives up soon after `is_unwanted` turns true.
    pub(crate) fn run_unless(
        &self,
        input: &[u8],
        allowance: Allowance,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<Execution>> {
        let is_cancelled = || interrupt::is_requested() || is_unwanted();
        if is_cancelled() {
            return Ok(None);
        }
        let idle = || self.idle_wardens.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            let waiting = idle().pop();
            let mut warden = waiting.map_or_else(|| Warden::start(&self.arguments), Ok)?;
            let execution = warden.run(input, allowance, &is_cancelled)?;
            // A warden that is dropped kills what it is running.
            if execution.is_some() {
                idle().push(warden);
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
