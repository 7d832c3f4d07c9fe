//! Faults as they are reported and saved: each with a board, a file and a command that reproduces it.

use std::path::Path;

use gridrace_system::{Context, counted, files, shell, tell};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Board, BoardFormat, Fault, Usage, Workload};

/// One kind of fault of one culprit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub puzzle: String,
    /// An engine's name, `the engines`, `the state space`, `the expected answer` or `the reference`.
    pub culprit: String,
    pub kind: String,
    /// Who is wrong and how, on the saved board.
    pub message: String,
    /// How many boards showed it.
    pub boards: u64,
    /// Where it first showed.
    pub first_seen: Option<String>,
    /// The shrunk board, if it is small enough to read.
    pub board: Option<String>,
    /// Another rule under which the culprit would be right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Each engine and its outcome on that board.
    pub answers: Vec<(String, String)>,
    pub file: Option<String>,
    pub original_file: Option<String>,
    /// The command that reproduces it.
    pub command: String,
    /// The start of what an external engine was asked, and of what it said.
    pub request: Option<String>,
    pub reply: Option<String>,
    /// Why the board may not be as small as it could be.
    pub shrinking: Option<String>,
    /// The command that shrinks it further.
    pub shrink_command: Option<String>,
}

/// `no findings`, `1 finding`, `2 findings`.
pub fn count_findings(count: usize) -> String {
    if count == 0 { "no findings".to_owned() } else { counted(count, "finding") }
}

impl Finding {
    /// `fault` on the puzzle and variant called `puzzle`, which `command` reproduces.
    pub fn new(puzzle: String, fault: &Fault, command: String) -> Self {
        let (culprit, kind, message) = (fault.culprit.to_string(), fault.kind.to_string(), fault.to_string());
        let (request, reply) = fault.transcript.clone().map(|said| (said.request, said.reply)).unzip();
        Self { puzzle, culprit, kind, message, command, request, reply, ..Self::default() }
    }

    /// Whether both are one kind of fault of one culprit.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.puzzle, &self.culprit, &self.kind) == (&other.puzzle, &other.culprit, &other.kind)
    }

    /// `fault`, seen so far on one board of `workload`.
    pub fn in_workload(workload: &Workload, fault: &Fault, command: String) -> Self {
        let first_seen = fault.board.map(|board| format!("number {board} of {}", workload.name()));
        Self { boards: 1, first_seen, ..Self::new(workload.format().title(), fault, command) }
    }
}

pub struct FindingLog<'a> {
    pub cx: &'a Context,
    /// It is made when the first board is saved.
    pub folder: &'a Path,
    pub findings: Vec<Finding>,
}

impl<'a> FindingLog<'a> {
    /// Adds `fault`. A culprit's first fault of a kind stands for its later ones, which are only counted.
    pub fn add(&mut self, workload: &Workload, fault: &Fault) {
        let mut new = Finding::in_workload(workload, fault, self.cx.own_command());
        if let Some(known) = self.findings.iter_mut().find(|known| known.is_like(&new)) {
            return known.boards += 1;
        }
        new.file = self.save(workload.format(), &fault.input, Usage::StandardInput);
        if let Some((file, program)) = new.file.as_ref().zip(fault.rerun.as_ref()) {
            let flags = workload.format().arguments_for_saved_file(["--program", &program.to_string()]);
            let in_shell = format!("{} < {}", program.shell_command(), shell::command([file]));
            // A source file is compiled again, so that the command sees an edit.
            new.command =
                if program.is_source() { self.cx.command(&["bench", file], flags) } else { in_shell };
        }
        self.findings.push(new);
    }

    /// Saves `boards` with their maps, and gives the path. The name is a hash of them, so no finding replaces another.
    pub fn save(&self, format: &BoardFormat, boards: &[Board], usage: Usage) -> Option<String> {
        boards.first()?;
        // A scenario's text only names its maps.
        let maps = boards.iter().filter_map(|board| format.syntax.map_key(board)).map(|key| key.to_string());
        let text = format.text(boards) + &maps.collect::<String>();
        let (cx, hash, extension) = (self.cx, xxh3_64(text.as_bytes()), format.extension());
        let path = self.folder.join(format!("{}-{hash:016x}.{extension}", format.name));
        // A folder that cannot be written must not hide the finding.
        let text = files::make_folder(self.folder).and_then(|()| format.text_for(cx, &path, boards, usage));
        let saved = text.and_then(|text| cx.write(&path, &text));
        saved.inspect_err(|error| tell(format!("warning: {error:#}"))).ok()?;
        Some(shell::path_argument(path))
    }
}
