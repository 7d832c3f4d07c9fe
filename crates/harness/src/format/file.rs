//! Files of boards, and which puzzle they hold.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_core::text::Input;
use gridrace_system::Context;
use itertools::Itertools;
use parking_lot::Mutex;
use walkdir::{DirEntry, WalkDir};

use crate::{BoardFormat, Case, Cases, MapQueries, Maps};

pub const STANDARD_INPUT: &str = "-";
/// How much of a file is read to tell its puzzle: enough for a title and the first rows of the widest board.
pub const RECOGNITION_BYTES: usize = 32 * 1024;

/// How much of it tells a map from a scenario.
const MAP_HEAD_BYTES: usize = 256;

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> String {
    if path == STANDARD_INPUT { "standard input".to_owned() } else { path.display().to_string() }
}

/// The text of the file at `path`, or of standard input for `-`.
pub fn open_input(cx: &Context, path: &Path) -> Result<Input> {
    cx.protect(path);
    if path == STANDARD_INPUT {
        return Ok(Input::new(input_name(path), io::stdin()));
    }
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
}

/// All of the file at `path`, with Unix line ends.
pub fn read_text(cx: &Context, path: &Path) -> Result<String> {
    let text = String::from_utf8_lossy(&read_up_to(cx, path, u64::MAX)?).into_owned();
    Ok(text.lines().flat_map(|line| line.split('\r')).map(|line| format!("{line}\n")).collect())
}

fn read_up_to(cx: &Context, path: &Path, most: u64) -> Result<Vec<u8>> {
    let (mut input, mut bytes) = (open_input(cx, path)?.take(most), Vec::new());
    input.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", input_name(path)))?;
    Ok(bytes)
}

/// All of the file at `path`, which is `what`, and may have so many `megabytes`.
pub fn read_short_text(cx: &Context, path: &Path, megabytes: u64, what: &str) -> Result<String> {
    let (name, most) = (input_name(path), megabytes * 1_000_000);
    let bytes = read_up_to(cx, path, most + 1)?;
    ensure!(bytes.len() as u64 <= most, "{name} is past the limit of {megabytes} MB for {what}");
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the name of `path` ends in `.extension`, in any case.
fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `paths`, with each folder replaced by the `.in` and `.scen` files under it, or if it has none by its `.map` files. `-` is
/// standard input.
pub fn files_in(cx: &Context, paths: &[PathBuf]) -> Result<Vec<BoardFile>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(BoardFile::new(cx, path.clone()));
            continue;
        }
        let entries = WalkDir::new(path).sort_by_file_name().into_iter().map_ok(DirEntry::into_path);
        let all: Vec<_> =
            entries.try_collect().with_context(|| format!("cannot read the folder {}", path.display()))?;
        let with = |extensions: &[&str]| {
            let is_wanted =
                |own: &&PathBuf| extensions.iter().any(|end| has_extension(own, end)) && own.is_file();
            Some(all.iter().filter(is_wanted).collect_vec()).filter(|found| !found.is_empty())
        };
        let found = with(&["in", "scen"]).or_else(|| with(&["map"]));
        let found = found.with_context(|| {
            format!("the folder {} has no `.in` or `.scen` file, and no `.map`", path.display())
        })?;
        files.extend(found.into_iter().map(|own| BoardFile::new(cx, own.clone())));
    }
    Ok(files)
}

/// A file of boards, or standard input. It is opened when needed, as a folder may hold thousands.
pub struct BoardFile {
    pub cx: Context,
    path: PathBuf,
    name: String,
    /// A pipe that has been peeked into, and so cannot be opened again.
    peeked: Mutex<Option<Input>>,
    is_map: OnceLock<bool>,
    /// What it stands for if it is a map.
    pub queries: MapQueries,
}

impl BoardFile {
    pub fn new(cx: &Context, path: PathBuf) -> Self {
        cx.protect(&path);
        let name = input_name(&path);
        let (peeked, is_map, queries) = Default::default();
        let file = Self { cx: cx.clone(), path, name, peeked, is_map, queries };
        file.answers_path().iter().for_each(|path| cx.protect(path));
        file
    }

    pub fn with_queries(self, queries: MapQueries) -> Self {
        Self { queries, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the user gave it: `-` for standard input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same for every spelling of its path. A link keeps its own folder, where its map or its answers may lie.
    pub fn real_path(&self) -> PathBuf {
        let folder = self.path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        folder.zip(self.path.file_name()).map_or(self.path.clone(), |(folder, name)| folder.join(name))
    }

    /// Whether it can be read only once.
    pub fn is_pipe(&self) -> bool {
        self.path() == STANDARD_INPUT || !self.path.is_file()
    }

    /// Where its answers would be, if it is an `.in` file.
    pub fn answers_path(&self) -> Option<PathBuf> {
        has_extension(&self.path, "in").then(|| self.path.with_extension("ans"))
    }

    /// The bytes as they were saved.
    pub fn open_raw(&self) -> Result<Box<dyn io::Read + Send>> {
        if self.path() == STANDARD_INPUT {
            return Ok(Box::new(io::stdin()));
        }
        Ok(Box::new(std::fs::File::open(&self.path).with_context(|| format!("cannot open {}", self.name))?))
    }

    fn open(&self) -> Result<Input> {
        self.peeked.lock().take().map_or_else(|| open_input(&self.cx, &self.path), Ok)
    }

    /// The index of the one of `formats` that the file has.
    pub fn recognize(&self, formats: &[&BoardFormat]) -> Result<usize> {
        if formats.len() == 1 {
            return Ok(0);
        }
        recognize(formats, &self.head(RECOGNITION_BYTES)?, &self.name)
    }

    fn head(&self, bytes: usize) -> Result<Vec<u8>> {
        let mut input = self.open()?;
        let head = input.peek(bytes).with_context(|| format!("cannot read {}", self.name))?;
        if self.is_pipe() {
            *self.peeked.lock() = Some(input);
        }
        Ok(head)
    }

    /// Whether it is a map with no scenario. One that cannot be read is none, and reading its boards says why.
    pub fn is_map(&self, format: &BoardFormat) -> bool {
        let is_map = |maps: &dyn Maps| self.head(MAP_HEAD_BYTES).is_ok_and(|head| maps.is_map(&head));
        format.maps.as_deref().is_some_and(|maps| *self.is_map.get_or_init(|| is_map(maps)))
    }

    /// Makes sure that writing to `out` would not replace a map that it names. That takes reading it, which a pipe forbids.
    pub fn protect_from(&self, out: &Path, format: &BoardFormat) {
        if out.is_file() && !self.is_pipe() {
            self.cases(format).into_iter().flatten().for_each(drop);
        }
    }

    /// The boards, with the answers that the file itself has.
    pub fn cases(&self, format: &BoardFormat) -> Result<Cases> {
        if let Some(maps) = format.maps.as_ref().filter(|_| self.is_map(format)) {
            format.flags.refuse(|flag| flag.is_for_files, &format!("{} is a map itself", self.name))?;
            let queries = maps.queries(self.open()?, self.queries)?;
            return Ok(Box::new(queries.zip(1..).map(|(board, number)| Ok(Case::new(number, board)))));
        }
        let cx = self.cx.clone();
        let protect = move |case: &Case| case.other_file.iter().for_each(|path| cx.protect(path));
        Ok(Box::new(format.syntax.read(self.open()?).inspect(move |case| case.iter().for_each(&protect))))
    }

    /// All the boards, which must be within the limits of the contest.
    pub fn contest_cases(&self, format: &BoardFormat, needed_by: &str) -> Result<Vec<Case>> {
        let (contest, name) = (format.require_contest(needed_by)?.limits, &self.name);
        let (smallest, largest) = (contest.smallest(), contest.largest());
        let mut cases: Vec<Case> = self.cases(format)?.try_collect()?;
        for Case { number, board, source, .. } in &mut cases {
            *source = Some(self.name().into());
            let size = format.size(board);
            let fits = contest.allows(size);
            ensure!(fits, "{name}: board {number} is {size}, outside the contest's {smallest} to {largest}");
        }
        Ok(cases)
    }
}

/// The index of the format that `head` resembles most. A tie goes to the one that can read the first board, and if
/// none can, to the first, whose reader then reports the error.
pub fn recognize(formats: &[&BoardFormat], head: &[u8], name: &str) -> Result<usize> {
    let likely = (0..formats.len()).max_set_by_key(|&index| formats[index].syntax.resemblance(head));
    let reads = |index: usize| !matches!(formats[index].syntax.read(Input::text(head)).next(), Some(Err(_)));
    match likely.iter().copied().filter(|&index| likely.len() == 1 || reads(index)).collect_vec()[..] {
        [] => Ok(likely[0]),
        [only] => Ok(only),
        [one, other, ..] => {
            bail!("{name} could hold `{}` or `{}`: give --puzzle", formats[one].name, formats[other].name)
        }
    }
}
