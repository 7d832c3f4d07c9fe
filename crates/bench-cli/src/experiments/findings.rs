//! Collects the findings of a run, and saves the boards that reproduce them.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::model::{AnyPuzzle, Invocation, Workload};
use crate::records::{Culprit, Fault, FaultKind, Finding};
use crate::system::output::tell;
use crate::system::{files, shell};

pub(crate) struct FindingLog<'a> {
    pub(super) invocation: &'a Invocation,
    folder: &'a Path,
    pub(super) findings: Vec<Finding>,
}

impl<'a> FindingLog<'a> {
    /// `folder` is made when the first board is saved.
    pub(super) fn new(invocation: &'a Invocation, folder: &'a Path) -> Self {
        Self { invocation, folder, findings: Vec::new() }
    }

    /// Adds `fault`. A culprit's first fault of a kind stands for its later ones, which are only counted.
    pub(super) fn add(&mut self, workload: &Workload, fault: &Fault) {
        let mut new = Finding::in_workload(workload, fault, self.invocation.own_command());
        let is_like = |known: &&mut Finding| {
            (&known.puzzle, &known.culprit, &known.kind) == (&new.puzzle, &new.culprit, &new.kind)
        };
        if let Some(known) = self.findings.iter_mut().find(is_like) {
            return known.boards += 1;
        }
        if let Some((command, input)) = &fault.process
            && let Some(file) = self.save(&workload.puzzle, input)
        {
            new.command = format!("{command} < {}", shell::command([&file]));
            new.file = Some(file);
        }
        self.findings.push(new);
    }

    /// Adds that `engine` answered nothing, so that it does not pass for right.
    pub(super) fn add_no_coverage(&mut self, puzzle: &str, engine: &str, detail: String) {
        let fault = Fault::new(Culprit::Engine(engine.into()), FaultKind::NoCoverage, detail);
        self.findings.push(Finding::new(puzzle.to_owned(), &fault, self.invocation.own_command()));
    }

    /// Saves `text` and gives the path. The name is a hash of the text, so no finding replaces another.
    pub(super) fn save(&self, puzzle: &AnyPuzzle, text: &str) -> Option<String> {
        let path = self.folder.join(format!("{}-{:016x}.in", puzzle.name, xxh3_64(text.as_bytes())));
        // A folder that cannot be written must not hide the finding.
        let saved = files::make_folder(self.folder).and_then(|()| files::write(&path, text));
        saved
            .inspect_err(|error| tell(format!("warning: {error:#}")))
            .ok()
            .map(|()| shell::path_argument(path))
    }
}
