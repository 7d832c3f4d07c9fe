//! One engine or program while it is timed on one workload.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_harness::{Fault, NoSample, Sample, Sampled, Test, Timer};
use gridrace_system::{Context, memory, tell, with_queueing};

use crate::{Lookalikes, Row, RowStatus, TimedBy, WHOLE};

/// How long the decoys take at least, together with a pass. That clears the branch predictor and the nearer caches.
pub(crate) const LEAST_DECOY_TIME: Duration = Duration::from_millis(2);

/// A prepared table stays in the farthest cache, so the decoys take a nanosecond longer for each of its bytes, up to this.
const MOST_DECOY_TIME: Duration = Duration::from_millis(50);

/// A linked engine is given no more decoys once one takes longer than this.
const LONGEST_DECOY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RacerKind {
    Linked,
    External,
    Program,
}

/// What racers of one kind are given.
pub(crate) struct Course<'a> {
    /// For each part of the workload: the tests that make one pass, or why there can be none.
    pub tests: Vec<Result<Vec<Test>, &'static str>>,
    /// For each board.
    pub timeout: Option<Duration>,
    pub lookalikes: &'a Lookalikes,
}

pub(crate) struct Racer<'a> {
    pub timer: Box<dyn Timer + 'a>,
    pub kind: RacerKind,
    pub course: &'a Course<'a>,
    /// For each part: its row, and the fault that timing showed.
    pub rows: Vec<(Row, Option<Fault>)>,

    /// The index of the next decoy. None once the engine has failed to answer one, or if it has no use for them.
    pub next_decoy: Option<usize>,
    /// The size of what it prepared for the first map.
    pub table_bytes: u64,
    /// The wall time of its last pass, which displaces as much as decoys do.
    last_pass: Duration,
    /// The time of its first answers to the workload.
    pub first_pass: Duration,
    /// Whether an external engine's own times add up to 0, so that they measure nothing.
    is_clock_stopped: bool,
    has_round_trip: bool,
    /// Whether the instances of all engines would not fit in memory together.
    is_too_large_to_keep: bool,
}

impl<'a> Racer<'a> {
    pub(crate) fn new(
        timer: Box<dyn Timer + 'a>,
        kind: RacerKind,
        course: &'a Course,
        rows: Vec<Row>,
    ) -> Self {
        Self {
            timer,
            kind,
            course,
            rows: rows.into_iter().map(|row| (row, None)).collect(),
            next_decoy: (kind != RacerKind::Program).then_some(0),
            table_bytes: 0,
            last_pass: Duration::ZERO,
            first_pass: Duration::ZERO,
            is_clock_stopped: false,
            has_round_trip: false,
            is_too_large_to_keep: false,
        }
    }

    /// Goes through the whole workload without recording the time. That grows the scratch memory, which so many linked
    /// `engines` must all have room for.
    pub(crate) fn warm_up(&mut self, engines: usize) -> Result<()> {
        let Some(Sample { time, memory, .. }) = self.cold_pass()? else { return Ok(()) };
        self.rows[WHOLE].0.memory_bytes = Some(memory).filter(|&bytes| bytes > 0);
        self.is_clock_stopped = self.kind == RacerKind::External && time.max(self.first_pass).is_zero();
        if self.is_linked() {
            (self.first_pass, self.is_too_large_to_keep) =
                (time, !memory::fits(memory * engines as u64) || (engines > 1 && !self.timer.can_be_kept()));
        }
        if self.is_too_large_to_keep {
            let row = &self.rows[WHOLE].0;
            let what = format!("{} allocates afresh in each sample of {}", row.engine, row.workload);
            tell(format!("warning: memory is short, so {what}"));
            self.next_decoy = None;
            self.timer.restart();
        }
        Ok(())
    }

    /// A pass of a new instance through the whole workload.
    pub(crate) fn cold_pass(&mut self) -> Result<Option<Sample>> {
        self.timer.restart();
        let (sample, queued) = self.with_own_queueing(|racer| racer.pass(WHOLE));
        Ok(sample?.map(|sample| Sample { time: sample.time.saturating_sub(queued), ..sample }))
    }

    /// Takes a sample of each of `parts`, one after the other, as in one pass.
    pub(crate) fn sample(&mut self, cx: &Context, parts: Range<usize>) -> Result<()> {
        if parts.clone().any(|part| self.is_open(part)) {
            self.solve_decoys(self.last_pass);
        }
        let start = Instant::now();
        for part in parts.take_while(|_| !cx.is_interrupted()) {
            let sample = self.pass(part)?;
            self.rows[part].0.samples_ns.extend(sample.map(|sample| sample.time.as_nanos() as u64));
        }
        self.last_pass = start.elapsed();
        Ok(())
    }

    /// The first pass that fails sets the part's status, and no later one is made.
    fn pass(&mut self, part: usize) -> Result<Option<Sample>> {
        if !self.is_open(part) {
            return Ok(None);
        }
        let tests = self.course.tests[part].as_ref().map_err(|&reason| NoSample::Declined(reason.to_owned()));
        let add = |sum: Sample, test: &Test| {
            let timeouts = match self.kind {
                RacerKind::Program => test.cases.len() as u32,
                // It kept to its budget in the check, and noise must not undo that for a board near the limit.
                RacerKind::Linked => 2,
                RacerKind::External => 1,
            };
            let sample = self.time(test, self.course.timeout.map(|timeout| timeout * timeouts))?;
            self.has_round_trip |= sample.has_round_trip;
            Ok(Sample { time: sum.time + sample.time, memory: sum.memory.max(sample.memory), ..sum })
        };
        let (status, reason) = match tests.and_then(|tests| tests.iter().try_fold(Sample::default(), add)) {
            Ok(sample) => return Ok(Some(sample)),
            Err(NoSample::Error(error)) => return Err(error),
            Err(NoSample::Declined(reason) | NoSample::Refused(reason)) => (RowStatus::Declined, reason),
            Err(NoSample::OutOfBudget(reason)) => (RowStatus::OutOfBudget, reason),
            Err(NoSample::Wrong(fault)) => {
                (RowStatus::Wrong, self.rows[part].1.insert(*fault).detail.clone())
            }
        };
        self.rows[part].0 = Row { status, reason: Some(reason), ..self.rows[part].0.blank() };
        Ok(None)
    }

    fn time(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let sample = self.timer.sample(test, limit);
        if self.is_too_large_to_keep {
            self.timer.restart();
        }
        let by_wall = |own: Sample| Sample { time: own.wall_time, has_round_trip: true, ..own };
        if self.is_clock_stopped { sample.map(by_wall) } else { sample }
    }

    /// The time of a board like the workload's. An engine that fails to answer one gets no more.
    pub(crate) fn time_lookalike(&mut self, test: &Test) -> Option<Duration> {
        self.next_decoy?;
        let time = self.time(test, if self.is_linked() { Some(LONGEST_DECOY) } else { self.course.timeout });
        self.next_decoy.take_if(|_| time.is_err());
        Some(time.ok()?.time)
    }

    /// With the time that the engine queued for a core meanwhile, if it runs on this thread.
    pub(crate) fn with_own_queueing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Duration) {
        if self.is_linked() { with_queueing(|| work(self)) } else { (work(self), Duration::ZERO) }
    }

    /// Other work of the engine has `displaced` some of the caches already.
    pub(crate) fn solve_decoys(&mut self, displaced: Duration) {
        let time = (LEAST_DECOY_TIME + Duration::from_nanos(self.table_bytes)).min(MOST_DECOY_TIME);
        let (start, decoys) = (Instant::now(), &self.course.lookalikes.decoys);
        while let Some(next) = self.next_decoy.filter(|_| start.elapsed() + displaced < time) {
            self.next_decoy = self.time_lookalike(&decoys[next]).map(|_| (next + 1) % decoys.len());
        }
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.kind == RacerKind::Linked
    }

    pub(crate) fn is_open(&self, part: usize) -> bool {
        self.rows[part].0.status == RowStatus::Timed && !self.rows[part].0.is_caching
    }

    /// The row of each part, with the fault that timing showed.
    pub(crate) fn finish(self) -> impl Iterator<Item = (Row, Option<Fault>)> + use<> {
        let timed_by = match self.kind {
            RacerKind::Program => TimedBy::Process,
            _ if self.has_round_trip => TimedBy::RoundTrip,
            _ => TimedBy::Engine,
        };
        self.rows.into_iter().map(move |(row, fault)| (Row { timed_by, ..row }.with_estimate(), fault))
    }
}
