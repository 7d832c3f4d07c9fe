//! Times every entrant on one workload, on one thread.
//!
//! They take turns in a fresh random order each round, so that a drift of the machine falls on all alike.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use gridrace_gen::Random;

use super::checked::CheckedWorkload;
use super::engine_runner::EngineRunner;
use super::feed::{Failure, Feed};
use super::program_runner::ProgramRunner;
use crate::model::SearchLimits;
use crate::records::{RISK, Row, RowStatus, TimedBy, fewest_samples};
use crate::system::interrupt;
use crate::system::process::Program;

const MOST_ROUNDS: usize = 100;
/// A shorter workload is repeated within a sample, so that the clock's grain and a cold start do not show.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(2);
/// The same for one board of what may be thousands.
const SHORTEST_BOARD_SAMPLE: Duration = Duration::from_micros(100);

/// How long to keep sampling.
#[derive(Clone, Copy)]
pub(crate) enum Sampling {
    /// For about this long, and for enough rounds to give an interval.
    For(Duration),
    Rounds(usize),
}

impl Sampling {
    fn wants_more(self, rounds: usize, spent: Duration) -> bool {
        match self {
            Self::For(time) => rounds < fewest_samples(RISK) || (rounds < MOST_ROUNDS && spent < time),
            Self::Rounds(wanted) => rounds < wanted,
        }
    }
}

/// Something that can be timed on a workload.
pub(super) trait Runner {
    /// Runs off the record, and gives the memory that it took.
    fn warm_up(&mut self, shortest_sample: Duration) -> Result<Option<u64>, Dropout>;

    /// The time of one pass through the boards.
    fn sample(&mut self) -> Result<Duration, Dropout>;
}

/// Why an entrant leaves the race.
pub(super) enum Dropout {
    Declined(String),
    OutOfBudget(String),
    Failed(Failure),
    /// It cannot be run at all, which ends the command.
    Broken(Error),
}

/// Each entrant's row, with its fault if timing showed one.
type Finish = Vec<(Row, Option<Failure>)>;

#[derive(Clone, Copy)]
pub(crate) struct Race<'a> {
    pub(crate) limits: SearchLimits,
    pub(crate) schedule: Sampling,
    pub(crate) programs: &'a [Program],
    /// Whether the programs know the workload's rules.
    pub(crate) programs_play: bool,
}

impl Race<'_> {
    /// Times a workload, unless the user interrupts.
    pub(crate) fn run(self, checked: &CheckedWorkload<'_>, random: &mut Random) -> Result<Option<Finish>> {
        self.run_rounds(checked, SHORTEST_SAMPLE, random)
    }

    /// Times one of [`CheckedWorkload::alone`], in the fewest rounds that will do.
    pub(crate) fn run_board(
        mut self,
        board: &CheckedWorkload<'_>,
        random: &mut Random,
    ) -> Result<Option<Finish>> {
        if let Sampling::For(time) = &mut self.schedule {
            *time = Duration::ZERO;
        }
        self.run_rounds(board, SHORTEST_BOARD_SAMPLE, random)
    }

    fn run_rounds(
        self,
        checked: &CheckedWorkload<'_>,
        shortest_sample: Duration,
        random: &mut Random,
    ) -> Result<Option<Finish>> {
        let feeds = if self.programs.is_empty() || !self.programs_play {
            Err("it is not told of these rules")
        } else {
            Feed::for_contest(&checked.workload.game, &checked.cases)
                .ok_or("some board has no checked answer")
        };
        let engines = checked.entrants.iter().map(|(racer, coverage)| {
            Lane::new(checked.row(racer, coverage), EngineRunner::new(racer, checked, self.limits))
        });
        let programs = self.programs.iter().map(|program| {
            let row = Row { timed_by: TimedBy::Process, ..checked.blank_row(program.to_string()) };
            let feeds = feeds.as_deref().map_err(|reason| *reason);
            Lane::new(row, ProgramRunner { program, feeds, timeout: self.limits.budget.timeout })
        });
        let mut lanes: Vec<Lane<'_>> = engines.chain(programs).collect();
        for lane in &mut lanes {
            lane.row.memory_bytes = lane.attempt(|runner| runner.warm_up(shortest_sample))?.flatten();
        }
        let (start, mut rounds) = (Instant::now(), 0);
        let mut order: Vec<usize> = (0..lanes.len()).collect();
        while self.schedule.wants_more(rounds, start.elapsed()) && !interrupt::is_requested() {
            random.shuffle(&mut order);
            for &lane in &order {
                let sample = lanes[lane].attempt(|runner| runner.sample())?;
                lanes[lane].samples_ns.extend(sample.map(|time| time.as_nanos() as u64));
            }
            rounds += 1;
        }
        let finish = |lane: Lane<'_>| (lane.row.with_samples(lane.samples_ns), lane.failure);
        Ok((!interrupt::is_requested()).then(|| lanes.into_iter().map(finish).collect()))
    }
}

/// One entrant's part in a race.
struct Lane<'a> {
    runner: Box<dyn Runner + 'a>,
    row: Row,
    samples_ns: Vec<u64>,
    failure: Option<Failure>,
}

impl<'a> Lane<'a> {
    fn new(row: Row, runner: impl Runner + 'a) -> Self {
        Self { runner: Box::new(runner), row, samples_ns: Vec::new(), failure: None }
    }

    /// What `step` gives, unless the entrant is out of the race or now drops out.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut dyn Runner) -> Result<T, Dropout>) -> Result<Option<T>> {
        if self.row.status != RowStatus::Timed {
            return Ok(None);
        }
        let (status, reason) = match step(self.runner.as_mut()) {
            Ok(value) => return Ok(Some(value)),
            Err(Dropout::Broken(error)) => return Err(error),
            Err(Dropout::Declined(reason)) => (RowStatus::Declined, reason),
            Err(Dropout::OutOfBudget(reason)) => (RowStatus::OutOfBudget, reason),
            Err(Dropout::Failed(failure)) => (RowStatus::Wrong, self.failure.insert(failure).detail.clone()),
        };
        let row = &mut self.row;
        (row.status, row.reason) = (status, Some(reason));
        (row.expanded, row.generated, row.queue_operations, row.memory_bytes) = (None, None, None, None);
        self.samples_ns.clear();
        Ok(None)
    }
}
