//! A fault as it is reported and saved: with a board, a file and a command that reproduces it.

use serde::{Deserialize, Serialize};

use super::fault::Fault;
use crate::model::Workload;
use crate::system::units::counted;

/// One kind of fault of one culprit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) puzzle: String,
    /// An engine's name, `the engines`, `the state space`, `the expected answer` or `the reference`.
    pub(crate) culprit: String,
    pub(crate) kind: String,
    /// Who is wrong and how, on the saved board.
    pub(crate) message: String,
    /// How many boards showed it.
    pub(crate) boards: u64,
    /// Where it first showed.
    pub(crate) first_seen: Option<String>,
    /// The shrunk board, if it is small enough to read.
    pub(crate) board: Option<String>,
    /// Each engine and its outcome on that board.
    pub(crate) answers: Vec<(String, String)>,
    pub(crate) file: Option<String>,
    pub(crate) original_file: Option<String>,
    /// The command that reproduces it.
    pub(crate) command: String,
    /// The start of what an outside engine was asked, and of what it said.
    pub(crate) request: Option<String>,
    pub(crate) reply: Option<String>,
    /// Why the board may not be as small as it could be.
    pub(crate) shrinking: Option<String>,
    /// The command that shrinks it further.
    pub(crate) shrink_command: Option<String>,
}

/// `no findings`, `1 finding`, `2 findings`.
pub(crate) fn count_findings(count: usize) -> String {
    if count == 0 { "no findings".to_owned() } else { counted(count as u64, "finding") }
}

impl Finding {
    /// `fault` on the puzzle and variant called `puzzle`, which `command` reproduces.
    pub(crate) fn new(puzzle: String, fault: &Fault, command: String) -> Self {
        let (culprit, kind, message) = (fault.culprit.to_string(), fault.kind.to_string(), fault.to_string());
        let (request, reply) = fault.transcript.clone().map(|said| (said.request, said.reply)).unzip();
        Self { puzzle, culprit, kind, message, command, request, reply, ..Self::default() }
    }

    /// `fault`, seen so far on one board of `workload`.
    pub(crate) fn in_workload(workload: &Workload, fault: &Fault, command: String) -> Self {
        let first_seen = fault.board.map(|board| format!("number {board} of {}", workload.name()));
        Self { boards: 1, first_seen, ..Self::new(workload.puzzle.title(), fault, command) }
    }
}
