//! The kinds of fault, and an engine's failure to give any outcome.

use derive_more::Display;
use gridrace_system::Ending;

#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq)]
#[display(rename_all = "lowercase")]
pub enum FaultKind {
    #[default]
    #[display("wrong answer")]
    WrongAnswer,
    #[display("wrong path")]
    WrongPath,
    Panic,
    #[display("failed audit")]
    FailedAudit,
    Crash,
    /// Answers differ, and no proof finished to say which is right.
    #[display("unsettled dispute")]
    Unsettled,
    #[display("time limit")]
    TimeLimit,
    #[display("memory limit")]
    MemoryLimit,
    #[display("output limit")]
    OutputLimit,
    /// An external engine's reply cannot be read.
    #[display("bad reply")]
    BadReply,
}

impl FaultKind {
    /// That of a process that did not end well.
    pub fn of(ending: Ending) -> Self {
        match ending {
            Ending::Exit(_) | Ending::Signal(_) => Self::Crash,
            Ending::TimeLimit => Self::TimeLimit,
            Ending::MemoryLimit => Self::MemoryLimit,
            Ending::OutputLimit => Self::OutputLimit,
        }
    }
}

/// A panic, or a breach of the protocol, with a sentence that lacks its subject.
#[derive(Clone)]
pub struct Failure(pub FaultKind, pub String);
