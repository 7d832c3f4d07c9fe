//! Where boards come from: a file, a family at one size, or every board up to a size.

mod answers;
mod file;
mod recipe;
mod shard;

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::text::Published;
use gridrace_core::{Answer, Size};

pub(crate) use file::{BoardFile, HEAD, files_in, recognize};
pub(crate) use recipe::Recipe;
pub(crate) use shard::Shard;

use super::AnyPuzzle;
use super::board::Board;

/// Boards that are timed and counted as one.
pub(crate) struct Workload {
    pub(crate) game: Arc<AnyPuzzle>,
    pub(crate) source: Source,
    pub(crate) shard: Option<Shard>,
}

pub(crate) enum Source {
    File(BoardFile),
    Generated(Recipe),
    /// Every board of exactly this size.
    Every(Size),
}

/// One board of a workload.
#[derive(Clone)]
pub(crate) struct Case {
    /// Its place in the whole workload, from 1.
    pub(crate) number: u64,
    pub(crate) board: Board,
    pub(crate) expected: Option<Expected>,
}

/// An answer that came with a board.
#[derive(Clone)]
pub(crate) enum Expected {
    Published(Published),
    /// A word of an `.ans` file.
    Word(String),
}

impl Expected {
    pub(crate) fn admits(&self, game: &AnyPuzzle, answer: Answer) -> bool {
        match self {
            Self::Published(published) => published.admits(answer),
            Self::Word(word) => word.eq_ignore_ascii_case(&game.rules.format_answer(answer)),
        }
    }

    pub(crate) fn text(&self) -> String {
        match self {
            Self::Published(published) => published.to_string(),
            Self::Word(word) => word.escape_debug().to_string(),
        }
    }
}

/// A stream of cases. Nothing follows an error.
pub(crate) type Cases = Box<dyn Iterator<Item = Result<Case>> + Send>;

impl Workload {
    /// Unique among the workloads of a puzzle.
    pub(crate) fn name(&self) -> String {
        let source = match &self.source {
            Source::File(file) => file.name().to_owned(),
            Source::Generated(recipe) => recipe.name(),
            Source::Every(size) => format!("every {size}"),
        };
        format!("{source} {}", self.game.variant).trim_end().to_owned()
    }

    /// The arguments of `check` that give these boards.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let source = match &self.source {
            Source::File(file) => vec![file.path().display().to_string()],
            Source::Generated(recipe) => recipe.arguments(),
            Source::Every(size) => vec!["--exhaustive".to_owned(), size.to_string()],
        };
        [self.game.arguments(), source].concat()
    }

    /// The number of boards before sharding, if it is known without reading them.
    pub(crate) fn count(&self) -> Option<u64> {
        match &self.source {
            Source::File(_) => None,
            Source::Generated(recipe) => Some(recipe.count),
            Source::Every(size) => self.game.extras.enumeration.as_ref()?.count(*size),
        }
    }

    /// This shard's boards, with the answers that came with them. A pipe can be read only once.
    pub(crate) fn cases(&self) -> Result<Cases> {
        let (game, shard) = (Arc::clone(&self.game), self.shard);
        // Shards start at different boards of each workload, or the first would get every file of one.
        let offset = xxhash_rust::xxh3::xxh3_64(self.name().as_bytes()) >> 32;
        let is_mine = move |number: u64| shard.is_none_or(|shard| shard.has(number + offset));
        Ok(match &self.source {
            Source::File(file) => {
                let cases = answers::attach(file, &game, file.cases(&game)?)?;
                Box::new(cases.filter(move |case| case.as_ref().map_or(true, |case| is_mine(case.number))))
            }
            Source::Generated(recipe) => recipe.cases(game, is_mine),
            &Source::Every(size) => {
                let boards =
                    game.require(&game.extras.enumeration, "list of all boards", "--exhaustive")?.clone();
                let numbers = (1..=self.count().unwrap_or(0)).filter(move |&number| is_mine(number));
                Box::new(numbers.map(move |number| {
                    Ok(Case { number, board: boards.board(size, number - 1), expected: None })
                }))
            }
        })
    }
}

/// Cases that are held in memory together, and the error that ended their stream.
pub(crate) struct Batch {
    pub(crate) cases: Vec<Case>,
    pub(crate) error: Option<anyhow::Error>,
}

/// Groups `cases` into batches of about `cells` cells, and at least one board.
pub(crate) fn batches(
    game: &AnyPuzzle,
    mut cases: Cases,
    cells: usize,
) -> impl Iterator<Item = Batch> + Send + '_ {
    // A tiny board still costs its allocations.
    const LEAST_WEIGHT: usize = 512;
    std::iter::from_fn(move || {
        let (mut batch, mut weight) = (Batch { cases: Vec::new(), error: None }, 0);
        while weight < cells && batch.error.is_none() {
            match cases.next() {
                Some(Ok(case)) => {
                    weight += game.rules.size(&case.board).area().max(LEAST_WEIGHT);
                    batch.cases.push(case);
                }
                Some(Err(error)) => (batch.error, cases) = (Some(error), Box::new(std::iter::empty())),
                None => break,
            }
        }
        (weight > 0 || batch.error.is_some()).then_some(batch)
    })
}
