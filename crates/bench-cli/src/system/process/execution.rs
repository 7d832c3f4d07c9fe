//! One run of a program: what it may use, and what it did.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What one run may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ProcessLimits {
    /// By the wall clock.
    pub(crate) time: Duration,
    /// Resident bytes, over all of its processes. Address space that is only reserved is free.
    pub(crate) memory: u64,
    /// Bytes of standard output.
    pub(crate) output: usize,
}

impl Default for ProcessLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(5), memory: 1_000_000_000, output: 1_000_000 }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exit code {code}"),
            Self::Signal(number) => match signal_name(number) {
                Some(name) => write!(f, "signal {number} ({name})"),
                None => write!(f, "signal {number}"),
            },
            Self::TimeLimit => f.pad("time limit"),
            Self::MemoryLimit => f.pad("memory limit"),
            Self::OutputLimit => f.pad("output limit"),
        }
    }
}

/// The signals whose numbers are the same on every Unix.
fn signal_name(number: i32) -> Option<&'static str> {
    Some(match number {
        1 => "SIGHUP",
        2 => "SIGINT",
        4 => "SIGILL",
        5 => "SIGTRAP",
        6 => "SIGABRT",
        8 => "SIGFPE",
        9 => "SIGKILL",
        11 => "SIGSEGV",
        13 => "SIGPIPE",
        14 => "SIGALRM",
        15 => "SIGTERM",
        _ => return None,
    })
}

/// What one run did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Execution {
    pub(crate) ending: Ending,
    /// From just before the process was made to just after it was reaped.
    pub(crate) wall_time: Duration,
    /// In user and kernel mode, with that of the children that it waited for.
    pub(crate) cpu_time: Duration,
    /// Resident bytes. Never less than the supervisor's own few megabytes.
    pub(crate) peak_memory: u64,
    /// Cut off at the output limit.
    pub(crate) stdout: Vec<u8>,
    /// The last part of standard error.
    pub(crate) stderr_end: Vec<u8>,
}
