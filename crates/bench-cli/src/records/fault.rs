//! Something that an engine, a program, a state space or a file got wrong.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) culprit: Culprit,
    pub(crate) kind: FaultKind,
    /// A sentence without its subject, which is the culprit.
    pub(crate) detail: String,
    /// The number in its workload of the board that showed it.
    pub(crate) board: Option<u64>,
    /// For a fault of another process.
    pub(crate) process: Option<ProcessCall>,
}

/// What it takes to run a process again.
#[derive(Clone, Debug)]
pub(crate) struct ProcessCall {
    pub(crate) command: String,
    pub(crate) input: String,
}

impl Fault {
    pub(crate) fn new(culprit: Culprit, kind: FaultKind, detail: String) -> Self {
        Self { culprit, kind, detail, board: None, process: None }
    }

    pub(crate) fn on_board(self, number: u64) -> Self {
        Self { board: Some(number), ..self }
    }

    /// Whether one finding stands for both.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.culprit == other.culprit && self.kind == other.kind
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.culprit, self.detail)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    /// An engine or an outside program, by the name that its rows have.
    Engine(Arc<str>),
    /// The puzzle's state space, which the textbook engines share.
    Space,
    /// The answer that came with the board.
    ExpectedAnswer,
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Engine(name) => name,
            Self::Space => "the state space",
            Self::ExpectedAnswer => "the expected answer",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    WrongAnswer,
    WrongPath,
    Panic,
    FailedAudit,
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// It answered no board, so nothing of it was checked.
    NoCoverage,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::WrongPath => "wrong path",
            Self::Panic => "panic",
            Self::FailedAudit => "failed audit",
            Self::Crash => "crash",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::NoCoverage => "no coverage",
        })
    }
}
