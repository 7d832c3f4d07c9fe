//! Looks for an input on which someone's program fails, and makes it small.
//!
//! An [`InputSource`] makes boards, the [`Oracle`] turns them into tests with proved answers, and a
//! [`StressRun`] runs the program on those.

mod folder;
mod input_source;
mod run;
mod schedule;
mod shrinking;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridrace_core::text::ContestLimits;
use gridrace_core::{Size, VectorLevel};
use itertools::Itertools;

use folder::StressFolder;
pub(crate) use input_source::{InputBoards, InputSource, Scale};
pub(crate) use run::StressRun;
pub(crate) use schedule::InputSchedule;

use super::oracle::Oracle;
use super::trace::trace_board;
use crate::model::{AnyPuzzle, BoardFile, Case, SearchLimits, Shard, boards_per_input};
use crate::records::{JudgedRun, Scene, StressReport};
use crate::system::interrupt;
use crate::system::process::{ProcessLimits, Program};

pub(crate) struct StressTest<'a> {
    pub(crate) puzzle: &'a Arc<AnyPuzzle>,
    pub(crate) program: &'a Program,
    pub(crate) limits: ProcessLimits,
    /// The inputs. With no files they are generated from `seed`, up to `size`.
    pub(crate) files: &'a [BoardFile],
    pub(crate) size: Option<Size>,
    pub(crate) seed: u64,
    pub(crate) shard: Option<Shard>,
    /// For the search and the shrinking together.
    pub(crate) time: Duration,
    pub(crate) vector_level: VectorLevel,
}

impl StressTest<'_> {
    /// Saves the inputs that the report names in `folder`, which may hold other work only with `force`.
    pub(crate) fn run(&self, folder: &Path, force: bool) -> Result<StressReport> {
        let (deadline, contest) = (Some(Instant::now() + self.time), self.puzzle.contest("`stress`")?.limits);
        let oracle = &Oracle::new(self.puzzle, SearchLimits::unbounded(self.vector_level));
        let seed = self.files.is_empty().then_some(self.seed);
        let schedule = match seed {
            Some(seed) => {
                let source = InputSource::new(oracle, contest, seed, self.size.unwrap_or(contest.largest()))?;
                InputSchedule::generated(source, self.shard, self.time)
            }
            None => InputSchedule::given(self.given_inputs(contest)?),
        };
        let folder = StressFolder::open(folder, force)?;
        interrupt::catch();
        let Self { program, limits, .. } = *self;
        let stress = StressRun { oracle, program, limits, deadline, stops_at_time_limit: false };
        let mut report = stress.run(schedule)?;
        if report.failure.is_some() && report.passed.inputs == 0 {
            report.fails_samples = stress.fails_all(&oracle.samples()?.iter().collect_vec())?;
        }
        let shrunk = report.failure.as_ref().map(|run| stress.shrink(run, contest, seed)).transpose()?;
        report.original = report.failure.take().or_else(|| report.time_limit.take());
        report.failure = shrunk.or_else(|| report.original.clone());
        if let Some(failure) = &report.failure {
            report.best_path = self.best_path(oracle, failure);
            (report.unconfirmed, report.slowest) = (None, None);
        }
        folder.save(&mut report, &self.files.iter().map(BoardFile::path).collect_vec());
        Ok(report)
    }

    /// This shard's inputs. A file with more boards than a contest's input may have makes several.
    fn given_inputs(&self, contest: ContestLimits) -> Result<Vec<InputBoards>> {
        let (mut inputs, smallest, largest) = (Vec::new(), contest.smallest(), contest.largest());
        for file in self.files {
            let mut boards = Vec::new();
            for case in file.cases(self.puzzle)? {
                let Case { number, board, .. } = case?;
                let (name, size) = (file.name(), self.puzzle.size(&board));
                if !contest.allows(size) {
                    bail!("{name}: board {number} is {size}, outside the contest's {smallest} to {largest}");
                }
                boards.push(board);
            }
            let chunks = boards.chunks(boards_per_input(contest));
            inputs.extend(chunks.map(|boards| InputBoards::from_source(file.name(), boards.to_vec())));
        }
        let own = (0..).zip(inputs).filter(|(number, _)| self.shard.is_none_or(|shard| shard.has(*number)));
        Ok(own.map(|(_, input)| input).collect())
    }

    fn best_path(&self, oracle: &Oracle, JudgedRun { test, execution, .. }: &JudgedRun) -> Option<Scene> {
        let board = &test.cases[test.first_wrong_board(&execution.stdout)].board;
        let is_worth_drawing = test.is_readable() && oracle.guess(board).cost().is_some();
        let limits = SearchLimits::unbounded(VectorLevel::Portable);
        is_worth_drawing.then(|| trace_board(self.puzzle, board, &[], &limits).ok())?
    }
}
