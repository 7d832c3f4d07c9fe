//! One run of a program, or one request to it: what it is given, and what it did.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;
use derive_more::Display;
use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

/// What one run may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub time: Duration,
    /// Whether `time` is by the wall clock. Otherwise it is CPU time, which other work on the machine does not use up.
    pub is_wall_time: bool,
    /// Resident bytes, over all of its processes. Address space that is only reserved is free.
    pub memory: u64,
    /// The bytes that the stack may grow to. Threads reserve as much each.
    pub stack: u64,
    /// Bytes of standard output.
    pub output: usize,
}

impl Default for ProcessLimits {
    fn default() -> Self {
        let (time, memory) = (Duration::from_secs(5), 1_000_000_000);
        Self { time, is_wall_time: false, memory, stack: memory, output: 1_000_000 }
    }
}

impl ProcessLimits {
    /// For a problem's validator, checker or generator, and for its reference where no flag says.
    pub fn for_helper() -> Self {
        Self::only_cpu(Duration::from_secs(30))
    }

    /// For a run of which only the wall `time` matters. Memory and output are limited just enough to protect the machine.
    pub fn only(time: Duration) -> Self {
        Self { is_wall_time: true, ..Self::only_cpu(time) }
    }

    /// As [`only`](Self::only), for CPU time.
    pub fn only_cpu(time: Duration) -> Self {
        Self { time, memory: 8_000_000_000, output: 64_000_000, ..Self::default() }
    }

    /// How long a program may go on sleeping or waiting once the wall clock has passed its limit of CPU time.
    pub fn longest_sleep(&self) -> Duration {
        self.time.saturating_mul(2).saturating_add(Duration::from_secs(1))
    }
}

/// How a supervisor is to run its program once.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RunOrder {
    pub more_arguments: Vec<OsString>,
    pub limits: ProcessLimits,
    pub measures_queueing: bool,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    #[display("exit code {_0}")]
    Exit(i32),
    #[display("signal {_0}{}", signal_name(*_0).map(|name| format!(" ({name})")).unwrap_or_default())]
    Signal(i32),
    #[default]
    #[display("time limit")]
    TimeLimit,
    #[display("memory limit")]
    MemoryLimit,
    #[display("output limit")]
    OutputLimit,
}

/// What Python, Java, Rust and Go print when they die of an error that nothing caught, and what an interpreter prints
/// that lacks its program.
pub const CRASH_MARKS: [&str; 10] = [
    "Traceback (most recent call last)",
    "  File \"",
    "Exception in thread",
    "panicked at",
    "[running]:",
    ": can't open file '",
    "No module named",
    "Could not find or load main class",
    "Cannot find module",
    "sh: 0: ",
];

/// What one run did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    /// From just before the process was made to just after it ended.
    pub wall_time: Duration,
    /// In user and kernel mode, over all of its processes.
    pub cpu_time: Duration,
    /// The wall time less the time spent queueing for a core, if that was asked for.
    pub unqueued_time: Option<Duration>,
    /// Resident bytes. Never less than the supervisor's own few megabytes.
    pub peak_memory: u64,
    /// Cut off at the output limit.
    pub stdout: Vec<u8>,
    /// The last part of standard error.
    pub stderr_end: Vec<u8>,
}

impl Execution {
    /// The last line of standard error. A Rust program ends a panic with a backtrace or a `note:`, which say nothing of
    /// the cause.
    pub fn last_error_line(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.stderr_end);
        let lines = text.lines().map(str::trim).take_while(|&line| line != "stack backtrace:");
        lines.filter(|line| !line.is_empty() && !line.starts_with("note:")).last().map(str::to_owned)
    }

    /// Whether it chose its exit code, or failed an `assert`, as many validators and checkers do to reject. A shell gives
    /// 126 and more for a command that died or is missing.
    pub fn has_decided(&self) -> bool {
        let errors = String::from_utf8_lossy(&self.stderr_end);
        let has_crashed = match self.ending {
            Ending::Exit(..126 | 193..) => CRASH_MARKS.iter().any(|mark| errors.contains(mark)),
            _ => true,
        };
        // Languages differ on whether the word has a capital.
        !has_crashed || errors.contains("ssertion")
    }

    /// How it ended, and the last line of its standard error.
    pub fn describe_end(&self) -> String {
        let said = self.last_error_line().map(|line| format!(", after `{line}`"));
        format!("{}{}", self.ending, said.unwrap_or_default())
    }
}

/// What the reply to one request may use.
#[derive(Clone, Copy)]
pub struct ReplyLimits {
    pub time: Duration,
    pub bytes: usize,
}

/// All that a program printed in answer to one request.
pub struct Reply {
    pub text: String,
    /// The round trip, if the text is one whole line.
    pub time: RoundTrip,
}

pub type RoundTrip = Result<Duration, NoReply>;

/// Why a request got no line in reply.
pub enum NoReply {
    Ended(Execution),
    TimeLimit,
    TooLong,
    /// It printed a line that answers no request.
    ExtraLine,
    Interrupted,
    /// It could not be started, or not be watched.
    Error(anyhow::Error),
}
