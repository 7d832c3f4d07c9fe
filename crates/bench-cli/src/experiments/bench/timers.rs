//! Takes samples of one engine or program on one workload.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::{Outcome, Quiet, Stop};

use super::checked::{CheckedWorkload, WHOLE};
use crate::experiments::sample::{NoSample, Sample, TimedProcess};
use crate::model::{AnyEngine, Board, Case, LazyInstance, SearchLimits};
use crate::records::{Culprit, Fault, FaultKind, SolvedCase, Test, TimedBy};
use crate::system::memory;
use crate::system::output::tell;
use crate::system::process::Program;
use crate::system::scheduler::with_queueing;

/// How long a process may take when there is no `--timeout`.
const PROCESS_TIME_LIMIT: Duration = Duration::from_secs(30);

/// A first pass may take this many times a later one, as the caches are cold.
const COLD_FACTOR: u32 = 3;
/// A first pass is also allowed this long for the instance's first allocations.
const COLD_START: Duration = Duration::from_micros(300);
/// A first pass is also allowed this long for each byte of fresh memory.
const COLD_NANOSECONDS_PER_BYTE: u64 = 1;
/// A first pass counts as slow only if it is so on this many fresh instances.
const FIRST_PASS_TRIES: usize = 3;

/// An engine is given up on if a board that only stands in for the workload's takes longer than this.
const UNCHECKED_TIME_LIMIT: Duration = Duration::from_secs(1);

/// A `part` is a place in [`CheckedWorkload::parts`].
pub(super) trait Timer {
    /// Goes through the whole workload without recording the time, and gives the memory that it took.
    fn warm_up(&mut self) -> Result<Option<u64>, NoSample>;

    /// The time of one pass through the boards of `part`.
    fn sample(&mut self, part: usize) -> Result<Duration, NoSample>;

    /// The time of a board whose answer is not known, if it gives any. A fresh process has no use for such boards.
    fn time_unchecked(&mut self, _: &Board) -> Option<Duration> {
        None
    }

    /// The same, less any wait for a core if that can be told.
    fn time_fairly(&mut self, board: &Board) -> Option<Duration> {
        self.time_unchecked(board)
    }

    /// The time of the first answers to the workload, if that is known.
    fn first_pass(&self) -> Option<Duration> {
        None
    }

    /// The time of a first pass, if that is so far above `median`, the time of the later ones, that something was
    /// kept. `others` are boards like the workload's, if there are any.
    fn slow_first_pass(
        &mut self,
        _median: Duration,
        _others: &[Board],
    ) -> Result<Option<Duration>, NoSample> {
        Ok(None)
    }

    /// What the samples so far were times of.
    fn timed_by(&self) -> TimedBy {
        TimedBy::Engine
    }
}

/// Times an engine in this process. Every answer is kept, and verified once the clock has stopped.
pub(super) struct EngineTimer<'a> {
    engine: &'a AnyEngine,
    parts: &'a [&'a CheckedWorkload<'a>],
    limits: SearchLimits,
    instance: LazyInstance,
    /// Whether the instances of all engines would not fit in memory together.
    is_too_large_to_keep: bool,
    outcomes: Vec<Outcome>,
    /// The time of the first pass, and the bytes held after it.
    cold_pass: (Duration, u64),
}

impl<'a> EngineTimer<'a> {
    pub(super) fn new(
        engine: &'a AnyEngine,
        parts: &'a [&'a CheckedWorkload<'a>],
        limits: SearchLimits,
    ) -> Self {
        let (instance, outcomes, cold_pass) = (LazyInstance::default(), Vec::new(), (Duration::ZERO, 0));
        Self { engine, parts, limits, instance, is_too_large_to_keep: false, outcomes, cold_pass }
    }

    /// A pass of a new instance, less any wait for a core.
    fn time_cold_pass(&mut self) -> Result<Duration, NoSample> {
        self.instance = LazyInstance::default();
        let (time, queued) = with_queueing(|| self.sample(WHOLE));
        Ok(time?.saturating_sub(queued))
    }

    fn verify(&self, cases: &[SolvedCase]) -> Result<(), NoSample> {
        let text = |answer| self.parts[WHOLE].workload.puzzle.format_answer(answer);
        let mut outcomes = self.outcomes.iter().zip(cases);
        outcomes.try_for_each(|(outcome, (case, truth))| match (outcome, *truth) {
            (&Ok(answer), Some(truth)) if !self.engine.guarantee.admits(answer, truth) => {
                let detail = format!("answers {} and not {} when timed", text(answer), text(truth));
                Err(self.wrong(FaultKind::WrongAnswer, detail, case))
            }
            (Ok(_), _) => Ok(()),
            (Err(Stop::Declined(reason)), _) => Err(NoSample::Declined(reason.clone())),
            (Err(_), _) => Err(NoSample::OutOfBudget(format!("when timed on board {}", case.number))),
        })
    }

    fn wrong(&self, kind: FaultKind, detail: String, case: &Case) -> NoSample {
        let culprit = Culprit::Engine(Arc::clone(&self.engine.name));
        NoSample::Wrong(Box::new(Fault::new(culprit, kind, detail).on_case(case)))
    }
}

impl Timer for EngineTimer<'_> {
    /// The first pass grows the scratch memory.
    fn warm_up(&mut self) -> Result<Option<u64>, NoSample> {
        let (cold, checked) = (self.time_cold_pass()?, self.parts[WHOLE]);
        let memory = self.instance.run(&self.engine.make, |solver| solver.memory() as u64).ok();
        self.cold_pass = (cold, memory.unwrap_or(0));
        let all_engines = memory.unwrap_or(0) * checked.engines.len() as u64;
        if !memory::fits(all_engines) {
            (self.is_too_large_to_keep, self.instance) = (true, LazyInstance::default());
            let name = &self.engine.name;
            tell(format!(
                "warning: memory is short, so {name} allocates afresh in each sample of {}",
                checked.workload.name()
            ));
        }
        Ok(memory.filter(|&bytes| bytes > 0))
    }

    fn sample(&mut self, part: usize) -> Result<Duration, NoSample> {
        let (cases, Self { engine, limits, instance, outcomes, .. }) = (&self.parts[part].cases, &mut *self);
        outcomes.clear();
        outcomes.reserve(cases.len());
        let time = instance.run(&engine.make, |solver| {
            let start = Instant::now();
            outcomes
                .extend(cases.iter().map(|(case, _)| solver.solve(&case.board, &mut limits.start(Quiet))));
            start.elapsed()
        });
        if self.is_too_large_to_keep {
            self.instance = LazyInstance::default();
        }
        let (last, _) = &cases[self.outcomes.len() % cases.len()];
        let time = time.map_err(|panic| self.wrong(FaultKind::Crash, format!("{panic} when timed"), last))?;
        self.verify(cases).map(|()| time)
    }

    fn time_unchecked(&mut self, board: &Board) -> Option<Duration> {
        if self.is_too_large_to_keep {
            return None;
        }
        let mut limits = self.limits;
        limits.budget.timeout = Some(UNCHECKED_TIME_LIMIT);
        let timed = self.instance.run(&self.engine.make, |solver| {
            let start = Instant::now();
            solver.solve(board, &mut limits.start(Quiet)).ok().map(|_| start.elapsed())
        });
        timed.ok()?
    }

    fn time_fairly(&mut self, board: &Board) -> Option<Duration> {
        let (time, queued) = with_queueing(|| self.time_unchecked(board));
        Some(time?.saturating_sub(queued))
    }

    /// This also shows a table that the first query builds, which no probe would.
    fn slow_first_pass(&mut self, median: Duration, _: &[Board]) -> Result<Option<Duration>, NoSample> {
        let (mut first, bytes) = self.cold_pass;
        let allowed =
            COLD_FACTOR * median + COLD_START + Duration::from_nanos(COLD_NANOSECONDS_PER_BYTE * bytes);
        for _ in 1..FIRST_PASS_TRIES {
            if first > allowed {
                first = first.min(self.time_cold_pass()?);
            }
        }
        Ok(Some(first).filter(|&first| first > allowed))
    }
}

/// Times an outside program by the wall clock, a whole process for each test.
pub(super) struct ProgramTimer<'a> {
    pub(super) program: &'a Program,
    /// For each part: its tests, or why the program cannot take part.
    pub(super) tests: &'a [Result<Vec<Test>, &'static str>],
    /// For each board.
    pub(super) timeout: Option<Duration>,
}

impl ProgramTimer<'_> {
    fn run_all(&self, part: usize) -> Result<Vec<Sample>, NoSample> {
        let (name, program) = (&self.program.to_string(), self.program);
        let run = |test: &Test| {
            let limit = self.timeout.map_or(PROCESS_TIME_LIMIT, |timeout| timeout * test.cases.len() as u32);
            TimedProcess { name, program, test }.sample(limit)
        };
        self.tests[part]
            .as_ref()
            .map_err(|&reason| NoSample::Declined(reason.to_owned()))?
            .iter()
            .map(run)
            .collect()
    }
}

impl Timer for ProgramTimer<'_> {
    fn warm_up(&mut self) -> Result<Option<u64>, NoSample> {
        Ok(self.run_all(WHOLE)?.iter().map(|sample| sample.peak_memory).max())
    }

    fn sample(&mut self, part: usize) -> Result<Duration, NoSample> {
        Ok(self.run_all(part)?.iter().map(|sample| sample.measured).sum())
    }

    fn timed_by(&self) -> TimedBy {
        TimedBy::Process
    }
}
