//! Collects the findings of a run, and saves the boards that reproduce them.

use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{AnyPuzzle, Board, Invocation, Workload, save_map_beside};
use crate::records::{Fault, Finding, Rerun};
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
        if let Some(file) = self.save_input(&workload.puzzle, &fault.input) {
            if let Some(rerun) = &fault.rerun {
                new.command = self.rerun_command(rerun, &workload.puzzle, &file);
            }
            new.file = Some(file);
        }
        self.findings.push(new);
    }

    fn rerun_command(&self, rerun: &Rerun, puzzle: &AnyPuzzle, file: &str) -> String {
        match rerun {
            Rerun::Shell(command) => format!("{command} < {}", shell::command([file])),
            Rerun::Source(program) => self
                .invocation
                .command(&["bench", file], puzzle.arguments_for_saved_file(["--program", program])),
        }
    }

    /// Saves `boards` with their maps, and gives the path.
    pub(super) fn save(&self, puzzle: &AnyPuzzle, boards: &[Board]) -> Option<String> {
        self.save_with(puzzle, boards, |path| puzzle.save(path, boards, None))
    }

    /// Saves `boards` for a program's standard input, which lies beside no map, and gives the path.
    fn save_input(&self, puzzle: &AnyPuzzle, boards: &[Board]) -> Option<String> {
        self.save_with(puzzle, boards, |path| {
            files::write(path, &puzzle.text_with_maps(boards, None, |map| save_map_beside(path, map))?)
        })
    }

    /// The name is a hash of the boards, so no finding replaces another.
    fn save_with(
        &self,
        puzzle: &AnyPuzzle,
        boards: &[Board],
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Option<String> {
        boards.first()?;
        // A scenario's text only names its maps.
        let maps = boards.iter().filter_map(|board| puzzle.methods.map_key(board)).map(|key| key.to_string());
        let text = puzzle.text(boards) + &maps.collect::<String>();
        let (hash, extension) = (xxh3_64(text.as_bytes()), puzzle.extension());
        let path = self.folder.join(format!("{}-{hash:016x}.{extension}", puzzle.name));
        // A folder that cannot be written must not hide the finding.
        let saved = files::make_folder(self.folder).and_then(|()| write(&path));
        saved
            .inspect_err(|error| tell(format!("warning: {error:#}")))
            .ok()
            .map(|()| shell::path_argument(path))
    }
}
