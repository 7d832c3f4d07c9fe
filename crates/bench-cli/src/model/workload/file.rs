//! Files of boards, and which puzzle they hold.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gridrace_core::text::Input;
use itertools::Itertools;
use parking_lot::Mutex;
use walkdir::WalkDir;

use crate::model::case::{Case, Cases};
use crate::model::puzzle::AnyPuzzle;
use crate::system::files;

pub(crate) const STANDARD_INPUT: &str = "-";
/// How much of a file is read to tell its puzzle: enough for a title and the first rows of the widest board.
pub(crate) const RECOGNITION_BYTES: usize = 32 * 1024;

/// What messages call the input at `path`.
pub(crate) fn input_name(path: &Path) -> String {
    if path == STANDARD_INPUT { "standard input".to_owned() } else { path.display().to_string() }
}

/// The text of the file at `path`, or of standard input for `-`.
pub(crate) fn open_input(path: &Path) -> Result<Input> {
    files::protect(path);
    if path == STANDARD_INPUT {
        return Ok(Input::new(input_name(path), io::stdin()));
    }
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
}

/// All of the file at `path`, with Unix line ends.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    open_input(path)?.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes)
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(|line| format!("{line}\n"))
        .collect())
}

/// Whether the name of `path` ends in `.extension`, in any case.
fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `paths`, with each folder replaced by the `.in` and `.scen` files under it. `-` is standard input.
pub(crate) fn files_in(paths: &[PathBuf]) -> Result<Vec<BoardFile>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(BoardFile::new(path.clone()));
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.with_context(|| format!("cannot read the folder {}", path.display()))?;
            let found = entry.into_path();
            if found.is_file() && (has_extension(&found, "in") || has_extension(&found, "scen")) {
                files.push(BoardFile::new(found));
            }
        }
        ensure!(files.len() > before, "the folder {} has no `.in` or `.scen` file", path.display());
    }
    Ok(files)
}

/// Which of `puzzles` the first file in `path` holds, if that can be told and the file still be read afterwards.
pub(crate) fn puzzle_in(path: &Path, puzzles: &[Arc<AnyPuzzle>]) -> Option<Arc<AnyPuzzle>> {
    let file = files_in(&[path.to_owned()]).ok()?.swap_remove(0);
    if path != STANDARD_INPUT {
        return file.path.is_file().then(|| file.recognize(puzzles).ok())?;
    }
    // What is in the buffer of standard input stays there for the next reader.
    let head = Input::text(io::stdin().lock().fill_buf().ok()?).peek(RECOGNITION_BYTES).ok()?;
    recognize(puzzles, &head, &file.name).ok()
}

/// A file of boards, or standard input. It is opened when needed, as a folder may hold thousands.
pub(crate) struct BoardFile {
    path: PathBuf,
    name: String,
    /// A pipe that has been peeked into, and so cannot be opened again.
    peeked: Mutex<Option<Input>>,
}

impl BoardFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        files::protect(&path);
        let name = input_name(&path);
        let file = Self { path, name, peeked: Mutex::default() };
        file.answers_path().iter().for_each(files::protect);
        file
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// As the user gave it: `-` for standard input.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The same for every spelling of its path. A link keeps its own folder, where its map or its answers may lie.
    pub(crate) fn real_path(&self) -> PathBuf {
        let folder = self.path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        folder
            .zip(self.path.file_name())
            .map_or_else(|| self.path.clone(), |(folder, name)| folder.join(name))
    }

    /// Whether it can be read only once.
    pub(crate) fn is_pipe(&self) -> bool {
        self.path() == STANDARD_INPUT || !self.path.is_file()
    }

    /// Where its answers would be, if it is an `.in` file.
    pub(crate) fn answers_path(&self) -> Option<PathBuf> {
        has_extension(&self.path, "in").then(|| self.path.with_extension("ans"))
    }

    /// The bytes as they were saved.
    pub(crate) fn open_raw(&self) -> Result<Box<dyn io::Read + Send>> {
        if self.path() == STANDARD_INPUT {
            return Ok(Box::new(io::stdin()));
        }
        Ok(Box::new(std::fs::File::open(&self.path).with_context(|| format!("cannot open {}", self.name))?))
    }

    fn open(&self) -> Result<Input> {
        self.peeked.lock().take().map_or_else(|| open_input(&self.path), Ok)
    }

    /// The one of `puzzles` that the file holds.
    pub(crate) fn recognize(&self, puzzles: &[Arc<AnyPuzzle>]) -> Result<Arc<AnyPuzzle>> {
        if let [only] = puzzles {
            return Ok(Arc::clone(only));
        }
        let mut input = self.open()?;
        let head = input.peek(RECOGNITION_BYTES).with_context(|| format!("cannot read {}", self.name))?;
        if self.is_pipe() {
            *self.peeked.lock() = Some(input);
        }
        recognize(puzzles, &head, &self.name)
    }

    /// Reads it through, unless it is a pipe, so that the maps that it names are known as inputs.
    pub(crate) fn find_other_files(&self, puzzle: &AnyPuzzle) {
        if !self.is_pipe() {
            self.cases(puzzle).into_iter().flatten().for_each(drop);
        }
    }

    /// The boards, with the answers that the file itself has.
    pub(crate) fn cases(&self, puzzle: &AnyPuzzle) -> Result<Cases> {
        Ok(puzzle.methods.read(self.open()?))
    }

    /// All the boards, which must be within the limits of the puzzle's contest.
    pub(crate) fn contest_cases(&self, puzzle: &AnyPuzzle, needed_by: &str) -> Result<Vec<Case>> {
        let (contest, name) = (puzzle.contest(needed_by)?.limits, &self.name);
        let (smallest, largest) = (contest.smallest(), contest.largest());
        let cases: Vec<Case> = self.cases(puzzle)?.try_collect()?;
        for Case { number, board, .. } in &cases {
            let size = puzzle.size(board);
            ensure!(
                contest.allows(size),
                "{name}: board {number} is {size}, outside the contest's {smallest} to {largest}"
            );
        }
        Ok(cases)
    }
}

/// The puzzle that `head` resembles most. A tie goes to the one that can read the first board, and if none
/// can, to the first, whose reader then reports the error.
pub(crate) fn recognize(puzzles: &[Arc<AnyPuzzle>], head: &[u8], name: &str) -> Result<Arc<AnyPuzzle>> {
    let likely = puzzles.iter().max_set_by_key(|puzzle| puzzle.methods.resemblance(head));
    let accepts = |puzzle: &&&Arc<AnyPuzzle>| {
        likely.len() == 1 || puzzle.methods.read(Input::text(head)).next().is_none_or(|first| first.is_ok())
    };
    match likely.iter().filter(accepts).collect::<Vec<_>>()[..] {
        [] => Ok(Arc::clone(likely[0])),
        [only] => Ok(Arc::clone(only)),
        [one, other, ..] => bail!("{name} could hold `{}` or `{}`: give --puzzle", one.name, other.name),
    }
}
