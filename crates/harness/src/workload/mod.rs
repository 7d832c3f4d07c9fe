//! Sets of boards that are timed and counted as one: a file, a family at one size, or every board of one size.

mod excerpt;
mod parts;
mod recipe;

use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_core::Size;
use gridrace_system::{Context, grouped, memory, shell};
use itertools::{Itertools, chain};
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    BoardFile, BoardFormat, Case, Cases, Fault, FaultKind, JudgedRun, MapQueries, Task, Test, attach_answers,
};

pub use self::{excerpt::*, parts::*, recipe::*};

/// Boards that are timed and counted as one.
pub struct Workload {
    pub task: Task,
    pub source: Source,
    /// Whether the user asked for its rules, which are then no variant that the default set adds.
    pub is_asked_for: bool,
    /// Whether it is the one of tiny boards, which the default set has for the sake of their answers.
    pub is_tiny_default: bool,
    pub excerpt: Excerpt,
    pub shard: Option<Shard>,
    /// See [`file_hash`](Self::file_hash).
    file_hash: Arc<Mutex<Option<u64>>>,
}

pub enum Source {
    File(BoardFile),
    Generated(Recipe),
    /// Every board of exactly this size.
    Every(Size),
}

impl Workload {
    pub fn new(task: &Task, source: Source, excerpt: Excerpt, shard: Option<Shard>) -> Self {
        Self {
            task: task.clone(),
            source,
            is_asked_for: true,
            is_tiny_default: false,
            excerpt,
            shard,
            file_hash: Arc::default(),
        }
    }

    pub fn format(&self) -> &Arc<BoardFormat> {
        &self.task.format
    }

    /// For a share of a file that has been read and has boards: the hash of all of them, whichever shard has each.
    pub fn file_hash(&self) -> Option<u64> {
        *self.file_hash.lock()
    }

    pub fn file(&self) -> Option<&BoardFile> {
        if let Source::File(file) = &self.source { Some(file) } else { None }
    }

    /// Its queries, if it is a map with no scenario.
    pub fn map_queries(&self) -> Option<MapQueries> {
        self.file().filter(|file| file.is_map(self.format())).map(|file| file.queries)
    }

    /// Whether its boards follow from the seed.
    pub fn is_random(&self) -> bool {
        matches!(self.source, Source::Generated(_)) || self.map_queries().is_some()
    }

    /// Whether it is a share of boards that other shards may have, even if this one has none.
    pub fn is_shared_out(&self) -> bool {
        self.shard.is_some() && (self.file().is_none() || self.file_hash().is_some())
    }

    /// Unique among the workloads of a puzzle.
    pub fn name(&self) -> String {
        self.parts().name()
    }

    pub fn parts(&self) -> WorkloadParts {
        let mut parts = WorkloadParts::default();
        match &self.source {
            Source::File(file) => parts.file = Some(file.name().to_owned()),
            Source::Generated(recipe) => parts = recipe.parts(),
            Source::Every(size) => {
                (parts.family, parts.size) = (Some("every".to_owned()), Some(size.to_string()))
            }
        }
        let (variant, buckets) =
            (self.format().flags.variant.to_string(), self.excerpt.buckets.map(|own| own.to_string()));
        WorkloadParts { variant, buckets, every: self.excerpt.every, ..parts }
    }

    /// The arguments of `check` that give these boards.
    pub fn arguments(&self) -> Vec<String> {
        let mut source = self.source_arguments();
        if self.file().is_some() {
            source[0] = shell::path_argument(&source[0]);
        }
        self.format().arguments(source)
    }

    /// The file as it was typed or the flags that generate the boards, then those that take a part of them.
    pub fn source_arguments(&self) -> Vec<String> {
        let source = match &self.source {
            Source::File(file) => vec![file.path().display().to_string()],
            Source::Generated(recipe) => recipe.arguments(),
            Source::Every(size) => vec!["--exhaustive".to_owned(), size.to_string()],
        };
        let flags = |own: MapQueries| {
            ["--count".into(), own.how_many().to_string(), "--seed".into(), own.seed.to_string()]
        };
        chain!(source, self.map_queries().into_iter().flat_map(flags), self.excerpt.arguments()).collect()
    }

    /// About how many boards this shard has, if that is known without reading them.
    pub fn count(&self) -> Option<u64> {
        let taken = self.source_count()?.div_ceil(self.excerpt.every.unwrap_or(1));
        Some(taken.div_ceil(self.shard.map_or(1, |shard| shard.count)))
    }

    fn source_count(&self) -> Option<u64> {
        match &self.source {
            Source::File(_) => self.map_queries().map(|own| own.how_many()),
            Source::Generated(recipe) => Some(recipe.count),
            Source::Every(size) => self.format().enumeration.as_ref()?.count(*size),
        }
    }

    /// Refuses generated boards that are too many to hold at once, as timing them does.
    pub fn ensure_fits_in_memory(&self) -> Result<()> {
        /// Besides a bit a cell: its allocations, its outcomes, and its answer in the results.
        const BYTES_PER_BOARD: u64 = 500;
        let Some(boards) = self.count().filter(|_| self.is_random()) else { return Ok(()) };
        let cells = if let Source::Generated(recipe) = &self.source { recipe.request.size.area() } else { 0 };
        let bytes = boards.saturating_mul(cells as u64 / 8 + BYTES_PER_BOARD);
        let work = format!("holding {} boards", grouped(boards));
        memory::require(bytes, &work, "lower --count, or give --shard")
    }

    /// This shard's boards, with the answers that came with them. A pipe can be read only once.
    pub fn cases(&self, cx: &Context) -> Result<Cases> {
        let (excerpt, shard, name_hash) = (self.excerpt, self.shard, xxh3_64(self.name().as_bytes()));
        let is_taken = move |number| excerpt.number(number).is_some_and(|own| is_in(shard, own, name_hash));
        let has_buckets = excerpt.buckets.is_some();
        match &self.source {
            Source::File(file) => self.file_cases(file),
            _ if has_buckets => bail!("generated boards have no buckets: give --buckets a scenario"),
            Source::Generated(recipe) => Ok(recipe.cases(cx, &self.task, is_taken)),
            &Source::Every(size) => {
                let boards =
                    self.format().enumeration.clone().context("the puzzle has no list of all boards")?;
                let numbers = (1..=self.source_count().unwrap_or(0)).filter(move |&number| is_taken(number));
                Ok(Box::new(numbers.map(move |number| Ok(Case::new(number, boards.board(size, number - 1))))))
            }
        }
    }

    fn file_cases(&self, file: &BoardFile) -> Result<Cases> {
        let (format, excerpt, shard) = (Arc::clone(self.format()), self.excerpt, self.shard);
        let mut cases = file.cases(&format)?;
        // A reference's answers may have any number of words, so they are compared as a whole.
        if self.task.has_quick_answers() {
            cases = attach_answers(file, &format, cases)?;
        }
        let (name, file_hash, mut in_buckets, mut first_hash) =
            (file.name().to_owned(), Arc::clone(&self.file_hash), 0, None);
        let cx = file.cx.clone();
        let take = move |case: Result<Case>| {
            let case = case?;
            case.note.inspect(|note| cx.note_once(format_args!("{name}, board {}", case.number), note));
            let bucket = || case.bucket.context(format!("{name} has no buckets, which --buckets needs"));
            if let Some(buckets) = excerpt.buckets
                && !buckets.contains(bucket()?)
            {
                return Ok(None);
            }
            in_buckets += 1;
            let Some(index) = excerpt.number(in_buckets) else { return Ok(None) };
            if shard.is_none() {
                return Ok(Some(case));
            }
            let (hash, mut total) = (format.hash(&case), file_hash.lock());
            *total = Some(hash.wrapping_add(total.unwrap_or(0)));
            // A file's share follows from its boards, so it is the same however its path is typed.
            Ok(is_in(shard, index, *first_hash.get_or_insert(hash)).then_some(case))
        };
        Ok(Box::new(cases.map(take).filter_map(Result::transpose)))
    }

    /// A test for each input that `cases` make, or the first fault in their answers. Its file of answers counts only if
    /// they `are_all`.
    pub fn tests(&self, cx: &Context, cases: &[Case], are_all: bool) -> Result<Result<Vec<Test>, Fault>> {
        let (format, name, mut tests) = (self.format(), &self.name(), Vec::new());
        let is_whole = are_all && self.shard.is_none() && self.excerpt == Excerpt::default();
        let inputs = match self.file().filter(|_| is_whole) {
            Some(file) => Test::of_file(file, format, &format.inputs_of_file(cx, name, cases)?)?,
            None => {
                format.inputs(cx, name, cases)?.iter().map(|own| Test::new(format, own.to_vec())).collect()
            }
        };
        for input in inputs {
            match self.task.answer(cx, input)? {
                Ok(test) => tests.push(test),
                Err(run) => return Ok(Err(self.fault_in(&run))),
            }
        }
        Ok(Ok(tests))
    }

    fn fault_in(&self, run: &JudgedRun) -> Fault {
        let Fault { culprit, kind, detail, .. } = run.rejection.clone().expect("the run was rejected");
        // No command runs only the reference, so a source file gets the whole run's command.
        let shows_alone = detail.is_empty() || kind == FaultKind::TimeLimit;
        let rerun = self.task.answers.reference().filter(|own| shows_alone && !own.is_source()).cloned();
        let fault = Fault::new(culprit, kind, run.describe_failure()).on_board(run.test.cases[0].number);
        Fault { input: run.test.boards(), rerun, ..fault }
    }
}

/// Shards start at different boards of each workload, by its `hash`, or one shard would get every one-board file.
fn is_in(shard: Option<Shard>, index: u64, hash: u64) -> bool {
    shard.is_none_or(|shard| shard.has(index + (hash >> 32)))
}

pub fn ensure_one_puzzle(workloads: &[Workload]) -> Result<()> {
    let is_one = workloads.iter().map(|workload| workload.format().name).all_equal();
    ensure!(is_one, "a program solves one puzzle, and these boards are of several: give --puzzle");
    Ok(())
}
