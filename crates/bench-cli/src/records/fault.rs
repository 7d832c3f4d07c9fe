//! Something that an engine, a program, a state space or a file got wrong.

use std::sync::Arc;

use derive_more::Display;

use crate::model::{Board, Case, Transcript, ValidatorCrash};

#[derive(Clone, Display)]
#[display("{culprit} {detail}")]
pub(crate) struct Fault {
    pub(crate) culprit: Culprit,
    pub(crate) kind: FaultKind,
    /// A sentence without its subject, which is the culprit.
    pub(crate) detail: String,
    /// The number in its workload of the board that showed it.
    pub(crate) board: Option<u64>,
    /// For a fault that showed in a timed run: the boards of its input.
    pub(crate) input: Vec<Board>,
    /// How to run that process on them alone. Without it, the finding gives the whole run's command.
    pub(crate) rerun: Option<Rerun>,
    /// For a fault of an outside engine.
    pub(crate) transcript: Option<Transcript>,
    /// Whether the process printed nothing, and exited as an interpreter or a shell does that lacks its program.
    pub(crate) may_not_have_started: bool,
}

impl Fault {
    pub(crate) fn new(culprit: Culprit, kind: FaultKind, detail: impl ToString) -> Self {
        let detail = detail.to_string();
        Self {
            culprit,
            kind,
            detail,
            board: None,
            input: Vec::new(),
            rerun: None,
            transcript: None,
            may_not_have_started: false,
        }
    }

    pub(crate) fn on_board(self, number: u64) -> Self {
        Self { board: Some(number), ..self }
    }

    /// With `case` as its whole input.
    pub(crate) fn on_case(self, case: &Case) -> Self {
        Self { input: vec![case.board.clone()], ..self.on_board(case.number) }
    }

    /// Whether one finding stands for both.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.culprit == other.culprit && self.kind == other.kind
    }
}

/// The error of a fault that leaves a command nothing to go on with. It is a finding, and no bad usage.
#[derive(Debug, Display)]
pub(crate) struct FatalFault(pub(crate) String);

impl std::error::Error for FatalFault {}

impl FatalFault {
    /// Whether `error` is one. A validator's crash has a type of its own, as `stress` saves its input.
    pub(crate) fn is(error: &anyhow::Error) -> bool {
        error.is::<Self>() || error.is::<ValidatorCrash>()
    }
}

#[derive(Clone)]
pub(crate) enum Rerun {
    /// A shell command that reads the boards on standard input.
    Shell(String),
    /// A `--program` that gridrace must compile, so that the command sees an edit.
    Source(String),
}

#[derive(Clone, Debug, Display, PartialEq, Eq)]
pub(crate) enum Culprit {
    /// An engine or an outside program, by the name that its rows have.
    Engine(Arc<str>),
    /// The puzzle's state space, which the textbook engines share.
    #[display("the state space")]
    Space,
    /// Two or more, of which it is not known which is wrong.
    #[display("the engines")]
    Engines,
    /// The answer that came with the board.
    #[display("the expected answer")]
    ExpectedAnswer,
    /// The solution that a problem file trusts.
    #[display("the reference")]
    Reference,
    /// The one program that is under test.
    #[display("the program")]
    Program,
    #[display("the checker")]
    Checker,
    #[display("the validator")]
    Validator,
}

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[display(rename_all = "lowercase")]
pub(crate) enum FaultKind {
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
    /// An outside engine's reply cannot be read.
    #[display("bad reply")]
    BadReply,
}
