//! Looks for an input on which someone's program fails, and makes it small.
//!
//! An [`InputSource`] makes boards, the [`Oracle`] turns them into tests with answers, and a
//! [`StressRun`] runs the program on those.

mod folder;
mod input_name;
mod input_source;
mod run;
mod schedule;
mod shrinking;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use gridrace_core::{Size, VectorLevel};
use itertools::Itertools;

use folder::StressFolder;
pub(crate) use input_name::InputName;
use input_source::InputBoards;
pub(crate) use input_source::{InputSource, Scale};
pub(crate) use run::StressRun;
pub(crate) use schedule::InputSchedule;

use super::oracle::{Oracle, fatal};
use super::trace::trace_board;
use crate::model::{AnswerFile, AnyPuzzle, Board, BoardFile, Case, SearchLimits, Shard};
use crate::records::{FaultKind, JudgedRun, Scene, StressReport};
use crate::system::deadline::{Deadline, unless_stopped};
use crate::system::interrupt;
use crate::system::process::{ProcessLimits, Program};

/// However short `--time-limit` is, a problem's reference gets this long. It is often the slower program.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(2);

pub(crate) struct StressTest<'a> {
    pub(crate) puzzle: &'a Arc<AnyPuzzle>,
    pub(crate) program: &'a Program,
    pub(crate) limits: ProcessLimits,
    /// The inputs. With no files they are generated from `seed`, up to `size`, from `families` or else from all.
    pub(crate) files: &'a [BoardFile],
    pub(crate) families: &'a [String],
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
        let contest = self.puzzle.contest("`stress`")?.limits;
        let oracle = &self.oracle()?;
        let (stress, seed) = (self.start(oracle), self.files.is_empty().then_some(self.seed));
        let _deadline = Deadline::after(self.time);
        let schedule = || match seed {
            Some(seed) => {
                let source =
                    InputSource::up_to(oracle, contest, seed, self.size.unwrap_or(contest.largest()))?;
                Ok(InputSchedule::generated(source.only(self.families)?, self.shard))
            }
            None => self.given_inputs().map(InputSchedule::given),
        };
        let Some(schedule) = unless_stopped(schedule())? else {
            return Ok(StressReport { not_run: self.files.len(), ..StressReport::default() });
        };
        let folder = StressFolder::open(folder, force)?;
        interrupt::catch();
        let mut report = stress.run(schedule)?;
        if report.failure.as_ref().is_some_and(|run| run.other_culprit().is_none())
            && report.passed.inputs == 0
        {
            report.fails_samples = stress.fails_all(&oracle.samples()?)?;
        }
        let shrunk = report.failure.as_ref().map(|run| stress.shrink(run, contest, seed)).transpose()?;
        report.original = report.failure.take().or_else(|| report.time_limit.take());
        report.is_shrinking_cut_short = shrunk.as_ref().is_some_and(|(_, is_cut_short)| *is_cut_short);
        report.failure = shrunk.map(|(run, _)| run).or_else(|| report.original.clone());
        if let Some(failure) = &report.failure {
            report.best_path = self.best_path(oracle, failure);
            (report.unfinished, report.slowest) = (None, None);
        }
        folder.save(&mut report, &self.files.iter().map(BoardFile::path).collect_vec());
        Ok(report)
    }

    /// Shrinks the input of the one file, a time limit too. The report has no failure if the program passes.
    pub(crate) fn shrink(&self) -> Result<StressReport> {
        let contest = self.puzzle.contest("`shrink`")?.limits;
        let oracle = &self.oracle()?;
        let stress = StressRun { stops_at_time_limit: true, ..self.start(oracle) };
        let inputs = self.given_inputs()?;
        let _deadline = Deadline::after(self.time);
        ensure!(!inputs.is_empty(), "there is no board to run the program on");
        interrupt::catch();
        let mut report = stress.run(InputSchedule::given(inputs))?;
        report.original = report.failure.take().or_else(|| report.time_limit.take());
        if let Some(original) = &report.original {
            // No new board is likely to be as slow.
            let seed = (original.fault() != Some(FaultKind::TimeLimit)).then_some(self.seed);
            let shrunk;
            (shrunk, report.is_shrinking_cut_short) = stress.shrink(original, contest, seed)?;
            (report.best_path, report.slowest) = (self.best_path(oracle, &shrunk), None);
            report.failure = Some(shrunk);
        }
        Ok(report)
    }

    /// Compiles whatever needs it first, so that the run's time is all for testing.
    fn oracle(&self) -> Result<Oracle> {
        let built =
            rayon::join(|| self.program.build(), || self.puzzle.problem().map(|problem| problem.build()));
        built.0.and(built.1.transpose())?;
        let oracle = Oracle::new(self.puzzle, SearchLimits::unbounded(self.vector_level));
        Ok(oracle.with_reference_time(self.limits.time.max(LEAST_REFERENCE_TIME)))
    }

    fn start<'s>(&'s self, oracle: &'s Oracle) -> StressRun<'s> {
        StressRun { oracle, program: self.program, limits: self.limits, stops_at_time_limit: false }
    }

    /// This shard's inputs.
    fn given_inputs(&self) -> Result<Vec<InputBoards>> {
        let mut inputs = Vec::new();
        for file in self.files {
            let cases = file.contest_cases(self.puzzle, "`stress`")?;
            let parts = self.puzzle.inputs_of_file(file.name(), &cases)?;
            let answers = AnswerFile::beside(file, self.puzzle, &parts)?;
            let input = |(cases, answers): (&[Case], _)| {
                InputBoards::from_file(
                    file.name(),
                    cases.iter().map(|case| case.board.clone()).collect(),
                    answers,
                )
            };
            inputs.extend(parts.into_iter().zip(answers).map(input));
        }
        let own = (0..).zip(inputs).filter(|(number, _)| self.shard.is_none_or(|shard| shard.has(*number)));
        Ok(own.map(|(_, input)| input).collect())
    }

    fn best_path(&self, oracle: &Oracle, JudgedRun { test, execution, .. }: &JudgedRun) -> Option<Scene> {
        let board = &test.cases[test.first_wrong_board(&execution.stdout)].board;
        let is_worth_drawing =
            self.puzzle.problem().is_none() && test.is_readable() && oracle.guess(board).cost().is_some();
        let limits = SearchLimits::unbounded(VectorLevel::Portable);
        is_worth_drawing.then(|| trace_board(self.puzzle, board, &[], &limits).ok())?
    }
}

/// Runs `program` once on `boards`. `None` means that there was no verdict within `time`.
pub(crate) fn judge_once(
    puzzle: &Arc<AnyPuzzle>,
    program: &Program,
    boards: &[Board],
    limits: ProcessLimits,
    vector_level: VectorLevel,
    time: Duration,
) -> Result<Option<JudgedRun>> {
    let (oracle, _deadline) =
        (&Oracle::new(puzzle, SearchLimits::unbounded(vector_level)), Deadline::after(time));
    match (StressRun { oracle, program, limits, stops_at_time_limit: true }).try_boards(boards)? {
        Some(run) if run.other_culprit().is_some() => Err(fatal(&run)),
        run => Ok(run),
    }
}
