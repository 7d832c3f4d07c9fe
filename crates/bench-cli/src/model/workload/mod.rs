//! Where boards come from: a file, a family at one size, or every board of one size.

mod answers;
mod batch;
mod excerpt;
mod file;
mod recipe;
mod shard;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use gridrace_core::Size;
use itertools::Itertools;
use parking_lot::Mutex;

pub(crate) use answers::AnswerFile;
pub(crate) use batch::{Batch, batches};
pub(crate) use excerpt::{Buckets, Excerpt};
pub(crate) use file::{
    BoardFile, RECOGNITION_BYTES, STANDARD_INPUT, files_in, input_name, open_input, puzzle_in, read_text,
    recognize,
};
pub(crate) use recipe::{ALL, MIXED, Recipe, draw_board, family_names};
pub(crate) use shard::Shard;

use super::case::{Case, Cases};
use super::puzzle::AnyPuzzle;
use crate::system::output::tell;
use crate::system::units::grouped;
use crate::system::{memory, shell};

/// Boards that are timed and counted as one.
pub(crate) struct Workload {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) source: Source,
    pub(crate) excerpt: Excerpt,
    pub(crate) shard: Option<Shard>,
    /// See [`file_hash`](Self::file_hash).
    file_hash: Arc<Mutex<Option<u64>>>,
}

pub(crate) enum Source {
    File(BoardFile),
    Generated(Recipe),
    /// Every board of exactly this size.
    Every(Size),
}

impl Workload {
    pub(crate) fn new(
        puzzle: Arc<AnyPuzzle>,
        source: Source,
        excerpt: Excerpt,
        shard: Option<Shard>,
    ) -> Self {
        Self { puzzle, source, excerpt, shard, file_hash: Arc::default() }
    }

    /// For a share of a file that has been read and has boards: the hash of all of them, whichever shard has each.
    pub(crate) fn file_hash(&self) -> Option<u64> {
        *self.file_hash.lock()
    }

    /// Its file, if it has all the boards of one.
    pub(crate) fn whole_file(&self) -> Option<&BoardFile> {
        let is_whole = self.shard.is_none() && self.excerpt == Excerpt::default();
        if let Source::File(file) = &self.source { is_whole.then_some(file) } else { None }
    }

    /// Whether it is a share of boards that other shards may have, even if this one has none.
    pub(crate) fn is_shared_out(&self) -> bool {
        self.shard.is_some() && (!matches!(self.source, Source::File(_)) || self.file_hash().is_some())
    }

    /// Unique among the workloads of a puzzle.
    pub(crate) fn name(&self) -> String {
        let source = match &self.source {
            Source::File(file) => file.name().to_owned(),
            Source::Generated(recipe) => recipe.name(),
            Source::Every(size) => format!("every {size}"),
        };
        let parts = [source, self.excerpt.to_string(), self.puzzle.variant.to_string()];
        parts.iter().filter(|part| !part.is_empty()).join(" ").trim_end().to_owned()
    }

    /// The arguments of `check` that give these boards.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut source = self.source_arguments();
        if let Source::File(_) = self.source {
            source[0] = shell::path_argument(&source[0]);
        }
        self.puzzle.arguments(source)
    }

    /// The file as it was typed or the flags that generate the boards, then those that take a part of them.
    pub(crate) fn source_arguments(&self) -> Vec<String> {
        let source = match &self.source {
            Source::File(file) => vec![file.path().display().to_string()],
            Source::Generated(recipe) => recipe.arguments(),
            Source::Every(size) => vec!["--exhaustive".to_owned(), size.to_string()],
        };
        source.into_iter().chain(self.excerpt.arguments()).collect()
    }

    /// About how many boards this shard has, if that is known without reading them.
    pub(crate) fn count(&self) -> Option<u64> {
        let taken = self.source_count()?.div_ceil(self.excerpt.every.unwrap_or(1));
        Some(taken.div_ceil(self.shard.map_or(1, |shard| shard.count)))
    }

    fn source_count(&self) -> Option<u64> {
        match &self.source {
            Source::File(_) => None,
            Source::Generated(recipe) => Some(recipe.count),
            Source::Every(size) => self.puzzle.extras.enumeration.as_ref()?.count(*size),
        }
    }

    /// Refuses generated boards that are too many to hold at once, as timing them does.
    pub(crate) fn ensure_fits_in_memory(&self) -> Result<()> {
        /// Besides a bit a cell: its allocations, its outcomes, and its answer in the results.
        const BYTES_PER_BOARD: u64 = 500;
        let (Source::Generated(recipe), Some(boards)) = (&self.source, self.count()) else { return Ok(()) };
        let bytes = boards.saturating_mul(recipe.request.size.area() as u64 / 8 + BYTES_PER_BOARD);
        memory::require(
            bytes,
            &format!("holding {} boards", grouped(boards)),
            "lower --count, or give --shard",
        )
    }

    /// This shard's boards, with the answers that came with them. A pipe can be read only once.
    pub(crate) fn cases(&self) -> Result<Cases> {
        let (puzzle, excerpt, shard) = (&self.puzzle, self.excerpt, self.shard);
        // Shards start at different boards of each workload, or one shard would get every one-board file.
        let is_in_shard =
            move |place: u64, hash: u64| shard.is_none_or(|shard| shard.has(place + (hash >> 32)));
        let name_hash = xxhash_rust::xxh3::xxh3_64(self.name().as_bytes());
        let is_taken =
            move |number: u64| excerpt.place(number).is_some_and(|place| is_in_shard(place, name_hash));
        let is_file = matches!(self.source, Source::File(_));
        ensure!(
            is_file || excerpt.buckets.is_none(),
            "generated boards have no buckets: give --buckets a scenario"
        );
        Ok(match &self.source {
            Source::File(file) => {
                let cases = answers::attach(file, puzzle, file.cases(puzzle)?)?;
                let (name, mut in_buckets) = (file.name().to_owned(), 0);
                let (puzzle, file_hash, mut first_hash) =
                    (Arc::clone(puzzle), Arc::clone(&self.file_hash), None);
                let take = move |case: Result<Case>| {
                    let case = case?;
                    case.note
                        .iter()
                        .for_each(|note| tell(format!("note: {name}, board {}: {note}", case.number)));
                    let bucket =
                        || case.bucket.ok_or_else(|| anyhow!("{name} has no buckets, which --buckets needs"));
                    if let Some(buckets) = excerpt.buckets
                        && !buckets.contains(bucket()?)
                    {
                        return Ok(None);
                    }
                    in_buckets += 1;
                    let Some(place) = excerpt.place(in_buckets) else { return Ok(None) };
                    if shard.is_none() {
                        return Ok(Some(case));
                    }
                    let (hash, mut total) = (puzzle.hash(&case), file_hash.lock());
                    *total = Some(hash.wrapping_add(total.unwrap_or(0)));
                    // A file's share follows from its boards, so it is the same however its path is typed.
                    Ok(is_in_shard(place, *first_hash.get_or_insert(hash)).then_some(case))
                };
                Box::new(cases.map(take).filter_map(Result::transpose))
            }
            Source::Generated(recipe) => recipe.cases(puzzle, is_taken),
            &Source::Every(size) => {
                let boards =
                    puzzle.extras.enumeration.clone().context("the puzzle has no list of all boards")?;
                let numbers = (1..=self.source_count().unwrap_or(0)).filter(move |&number| is_taken(number));
                Box::new(numbers.map(move |number| Ok(Case::new(number, boards.board(size, number - 1)))))
            }
        })
    }
}
