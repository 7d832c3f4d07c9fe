//! Something that an engine, a program, a state space or a file got wrong.

use std::sync::Arc;

use derive_more::Display;
use gridrace_system::Program;

use crate::{Board, FaultKind, Transcript, ValidatorCrash};

#[derive(Clone, Default, Display)]
#[display("{culprit} {detail}")]
pub struct Fault {
    pub culprit: Culprit,
    pub kind: FaultKind,
    /// A sentence without its subject, which is the culprit.
    pub detail: String,
    /// The number in its workload of the board that showed it.
    pub board: Option<u64>,
    /// For a fault that showed in a timed run: the boards of its input.
    pub input: Vec<Board>,
    /// The process that shows it on them alone. Without one, the finding gives the whole run's command.
    pub rerun: Option<Program>,
    /// For a fault of an external engine.
    pub transcript: Option<Transcript>,
    /// Whether the process printed nothing, and exited as an interpreter or a shell does that lacks its program.
    pub may_not_have_started: bool,
}

impl Fault {
    pub fn new(culprit: Culprit, kind: FaultKind, detail: impl ToString) -> Self {
        Self { culprit, kind, detail: detail.to_string(), ..Self::default() }
    }

    pub fn on_board(self, number: u64) -> Self {
        Self { board: Some(number), ..self }
    }

    /// Whether one finding stands for both.
    pub fn is_like(&self, other: &Self) -> bool {
        self.culprit == other.culprit && self.kind == other.kind
    }
}

/// The error of a fault that leaves a command nothing to go on with. It is a finding, and no bad usage.
#[derive(Debug, Display, derive_more::Error)]
pub struct FatalFault(#[error(ignore)] pub String);

impl FatalFault {
    /// Whether `error` is one. A validator's crash has a type of its own, as `stress` saves its input.
    pub fn is(error: &anyhow::Error) -> bool {
        error.is::<Self>() || error.is::<ValidatorCrash>()
    }
}

#[derive(Clone, Debug, Default, Display, PartialEq, Eq)]
pub enum Culprit {
    /// An engine or a program, by the name that its rows have.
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
    #[default]
    #[display("the program")]
    Program,
    #[display("the checker")]
    Checker,
    #[display("the validator")]
    Validator,
}

impl Culprit {
    pub fn engine(&self) -> Option<&str> {
        if let Self::Engine(name) = self { Some(name) } else { None }
    }
}
