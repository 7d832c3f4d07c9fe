//! All that is known of one kind of input without its rules.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridrace_core::text::{ContestLimits, ReadError};
use gridrace_core::{GridFormat, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family};
use gridrace_system::Context;
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    ALL, AnyFamily, Board, Case, Cases, FlagSettings, Flags, InputRules, MIXED, Maps, Syntax, Usage, unknown,
};

/// [`PuzzleEntry`](crate::PuzzleEntry) documents the optional parts.
#[derive(Clone)]
pub struct BoardFormat {
    pub name: &'static str,
    pub summary: &'static str,
    /// The flag and the value that choose it, such as `--puzzle crate`.
    pub selector: [String; 2],
    pub syntax: Arc<dyn Syntax>,
    pub flags: Flags,
    /// If its boards are queries on Moving AI maps.
    pub maps: Option<Arc<dyn Maps>>,
    pub families: Vec<AnyFamily>,
    pub usual_size: Size,
    pub longest_side: usize,
    pub standard: StandardBoards,
    pub editor: Option<Arc<dyn Editor<Board>>>,
    pub enumeration: Option<Enumeration<Board>>,
    pub drawing: Option<Drawing>,
    pub contest: Option<Contest>,
}

/// The boards that a command takes when the user asks for none.
#[derive(Clone, Default)]
pub struct StandardBoards {
    /// Whether boards are generated only if the user names the puzzle, or one of its own families, engines or flags.
    pub is_only_by_name: bool,
    /// Whether the families run only under `--puzzle` and in the default set of `check`.
    pub families_are_opt_in: bool,
    /// The same for the enumeration.
    pub enumeration_is_opt_in: bool,
    /// The default set of `check` also has `mixed` at each of these sizes.
    pub checked_sizes: &'static [Size],
    /// It also has every board up to this size.
    pub checked_exhaustively: Size,
    pub benchmark_variants: Vec<FlagSettings>,
    /// These three are for the conformance suite.
    pub tested_variants: Vec<FlagSettings>,
    pub test_families: Vec<AnyFamily>,
    /// The text of the boards, and of their answers.
    pub samples: Vec<(&'static str, &'static str)>,
}

#[derive(Clone)]
pub struct Drawing {
    pub letters: GridFormat,
    pub sketch: Arc<dyn Fn(&Board) -> Sketch + Send + Sync>,
    /// For a board of numbered tiles: the number on each cell, or 0 where there is no tile.
    pub numbers: Option<fn(&Board) -> Vec<u8>>,
    /// For a problem's board: what a picture shows besides its sketch.
    pub details: Option<Arc<Detailer>>,
}

type Detailer = dyn Fn(&Board) -> BoardDetails + Send + Sync;

#[derive(Default)]
pub struct BoardDetails {
    /// For a grid of numbers: each cell's, in reading order.
    pub values: Option<Vec<i64>>,
    /// Sentences for below the picture.
    pub remarks: Vec<String>,
}

impl BoardFormat {
    /// With none of the optional parts.
    pub fn new(name: &'static str, summary: &'static str, syntax: Arc<dyn Syntax>) -> Self {
        Self {
            name,
            summary,
            selector: ["--puzzle", name].map(str::to_owned),
            syntax,
            flags: Flags::default(),
            maps: None,
            families: Vec::new(),
            usual_size: Size::square(30),
            longest_side: 4096,
            standard: StandardBoards::default(),
            editor: None,
            enumeration: None,
            drawing: None,
            contest: None,
        }
    }

    /// Its name and its variant, as tables show them.
    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.flags.variant).trim_end().to_owned()
    }

    /// The flags that choose it, then `more`.
    pub fn arguments(&self, more: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
        self.arguments_under(&self.flags.given, more.into_iter().map(Into::into).collect())
    }

    /// As [`arguments`](Self::arguments), for a file that gridrace wrote, which needs no flag to be read.
    pub fn arguments_for_saved_file(&self, more: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
        let flags = self.flags.given_where(|flag, _| !flag.is_for_files);
        self.arguments_under(&flags, more.into_iter().map(Into::into).collect())
    }

    /// As [`arguments`](Self::arguments), with `flags` as its own.
    pub fn arguments_under(&self, flags: &FlagSettings, more: Vec<String>) -> Vec<String> {
        chain!(self.selector.clone(), flags.arguments(), more).collect()
    }

    /// The optional `part` of it, or an error that names what needs it.
    pub fn require<'a, T>(&self, part: &'a Option<T>, what: &str, needed_by: &str) -> Result<&'a T> {
        let missing = || anyhow!("the puzzle `{}` has no {what}, which {needed_by} needs", self.name);
        part.as_ref().ok_or_else(missing)
    }

    pub fn require_contest(&self, needed_by: &str) -> Result<&Contest> {
        self.require(&self.contest, "contest format", needed_by)
    }

    /// Every name that `--family` takes.
    pub fn family_names(&self) -> impl Iterator<Item = &'static str> {
        self.families.iter().map(Family::name).chain([MIXED, ALL])
    }

    pub fn unknown_family(&self, name: &str) -> anyhow::Error {
        unknown(&format!("family of `{}`", self.name), name, self.family_names())
    }

    pub fn size(&self, board: &Board) -> Size {
        self.syntax.size(board)
    }

    /// The size of the one of `cases` that has the most cells.
    pub fn largest(&self, cases: &[Case]) -> Size {
        cases.iter().map(|case| self.size(&case.board)).max_by_key(|size| size.area()).unwrap_or_default()
    }

    /// Groups `cases` into batches of about `cells` cells, and at least one board. An error comes after the boards before it.
    pub fn batches(&self, cases: Cases, cells: usize) -> impl Iterator<Item = Result<Vec<Case>>> {
        // A tiny board counts as this many cells, since it still has its allocations.
        const LEAST_WEIGHT: usize = 512;
        cases.take_while_inclusive(Result::is_ok).peekable().batching(move |cases| {
            let (mut batch, mut weight) = (Vec::new(), 0);
            while weight < cells
                && let Some(Ok(case)) = cases.next_if(Result::is_ok)
            {
                weight += self.size(&case.board).area().max(LEAST_WEIGHT);
                batch.push(case);
            }
            if batch.is_empty() { cases.next()?.err().map(Err) } else { Some(Ok(batch)) }
        })
    }

    /// Whether both are queries on one map.
    pub fn share_a_map(&self, one: &Board, other: &Board) -> bool {
        self.syntax.map_key(one).is_some_and(|key| Some(key) == self.syntax.map_key(other))
    }

    /// A hash of the board of `case` and its number, which is the same wherever its files lie.
    pub fn hash(&self, case: &Case) -> u64 {
        let identity = self.syntax.identity(&case.board);
        identity.map_or_else(|| self.text_hash(case), |bytes| xxh3_64_with_seed(&bytes, case.number))
    }

    /// A hash of the board of `case` as a file of its own, and its number.
    pub fn text_hash(&self, case: &Case) -> u64 {
        xxh3_64_with_seed(self.text([&case.board]).as_bytes(), case.number)
    }

    /// A whole file of `boards`, as text.
    pub fn text<'a>(&self, boards: impl IntoIterator<Item = &'a Board>) -> String {
        let (mut boards, mut bytes) = (boards.into_iter().cloned().map(Ok), Vec::new());
        self.syntax.write(&mut boards, &mut bytes).expect("a vector takes any bytes");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// `boards` for a person to read.
    pub fn readable(&self, boards: &[Board]) -> String {
        self.maps.as_ref().and_then(|maps| maps.drawn(boards)).unwrap_or_else(|| self.text(boards))
    }

    /// The extension of a file of its boards.
    pub fn extension(&self) -> &'static str {
        if self.maps.is_some() { "map.scen" } else { "in" }
    }

    /// The text of `boards` for the file at `path`. Any other files that they need are written beside that.
    pub fn text_for(&self, cx: &Context, path: &Path, boards: &[Board], usage: Usage) -> Result<String> {
        let Some(maps) = &self.maps else { return Ok(self.text(boards)) };
        maps.scenario(cx, path, boards, usage)
    }

    /// Writes `boards` to `path`.
    pub fn save(&self, cx: &Context, path: &Path, boards: &[Board]) -> Result<()> {
        cx.write(path, &self.text_for(cx, path, boards, Usage::File)?)
    }
}

/// The most boards in one input, where the contest has several and states no bound.
pub const MOST_DATASETS: usize = 30;

#[derive(Clone)]
pub struct Contest {
    pub limits: ContestLimits,
    /// The most boards that its programs are given at once.
    pub most_boards: usize,
    /// The file that sets `most_boards`, if one does. A user's input must then keep to it.
    pub bound_file: Option<String>,
    /// Whether one number gives both sides of a board.
    pub is_square: bool,
    pub read_strictly: Arc<ReadStrictly>,
    pub rules: Option<Arc<dyn InputRules>>,
    /// The boards of a problem's samples, from which others can be grown.
    pub sample_boards: Vec<Board>,
    /// Whether one of the families is a program, which chooses its own sizes.
    pub has_generator: bool,
}

/// Gives the first departure of a named stream from the exact format, or else its number of boards. The boards come
/// too if a validator may need them.
type ReadStrictly = dyn Fn(&str, Box<dyn Read + Send>) -> Result<(u64, Vec<Board>), ReadError> + Send + Sync;
