//! Takes samples of an outside engine on one workload.

use std::sync::Arc;
use std::time::Duration;

use gridrace_core::Stop;
use itertools::Itertools;

use super::checked::{CheckedWorkload, WHOLE};
use super::timers::Timer;
use crate::experiments::sample::NoSample;
use crate::model::{Board, Exchange, NoAnswer, OutsideEngine, SearchLimits};
use crate::records::{Culprit, Failure, Fault, FaultKind, SolvedCase, TimedBy};

/// A first pass that takes this many times a later one, and this much besides, shows kept answers. It is far more
/// than a linked engine is allowed, as a compiler may still be warming up, and other engines run beside the check.
const KEPT_ANSWERS: (u32, Duration) = (10, Duration::from_millis(1));
/// How many other boards it takes to tell kept answers from warming up.
const MOST_OTHERS: usize = 40;

/// Adds up the times that the engine gives, or else its round trips. Preparing a map is in neither.
pub(super) struct OutsideTimer<'a> {
    engine: &'a OutsideEngine,
    parts: &'a [&'a CheckedWorkload<'a>],
    limits: SearchLimits,
    /// The time of its answers in the check, where it first saw the boards.
    first_pass: Duration,
    timed_by: TimedBy,
    /// Whether its own times for the whole workload add up to 0, so that they measure nothing.
    is_clock_stopped: bool,
}

impl<'a> OutsideTimer<'a> {
    pub(super) fn new(
        engine: &'a OutsideEngine,
        parts: &'a [&'a CheckedWorkload<'a>],
        limits: SearchLimits,
        first_pass: Duration,
    ) -> Self {
        Self { engine, parts, limits, first_pass, timed_by: TimedBy::Engine, is_clock_stopped: false }
    }

    /// The time that the engine gave, unless its clock is stopped.
    fn trusted(&self, own_time: Option<Duration>) -> Option<Duration> {
        own_time.filter(|_| !self.is_clock_stopped)
    }

    fn time(&mut self, (case, truth): &SolvedCase) -> Result<Duration, NoSample> {
        let (engine, puzzle) = (self.engine, &self.parts[WHOLE].workload.puzzle);
        let Exchange { transcript, answer } = engine.ask(puzzle, &case.board, self.limits.budget, false);
        let (kind, detail) = match (answer, *truth) {
            (Ok(answer), Some(truth))
                if !engine.guarantee.admits(answer.claim.meaning(Some(truth)), truth) =>
            {
                let (said, truth) = (answer.claim.text, puzzle.format_answer(truth));
                (FaultKind::WrongAnswer, format!("answers {said} and not {truth}"))
            }
            (Ok(answer), _) => {
                let own_time = self.trusted(answer.own_time);
                if own_time.is_none() {
                    self.timed_by = TimedBy::RoundTrip;
                }
                return Ok(own_time.unwrap_or(answer.round_trip));
            }
            (Err(NoAnswer::Stop(Stop::Declined(reason))), _) => return Err(NoSample::Declined(reason)),
            (Err(NoAnswer::Stop(_)), _) => {
                engine.ensure_it_runs().map_err(NoSample::Error)?;
                return Err(NoSample::OutOfBudget(format!("when timed on board {}", case.number)));
            }
            (Err(NoAnswer::Broke(breakdown)), _) => {
                let failure = Failure::Breakdown(breakdown);
                (failure.kind(), failure.to_string())
            }
        };
        let fault =
            Fault::new(Culprit::Engine(Arc::clone(&engine.name)), kind, format!("{detail}, when timed"));
        Err(NoSample::Wrong(Box::new(Fault { transcript: Some(transcript), ..fault.on_case(case) })))
    }
}

impl Timer for OutsideTimer<'_> {
    fn warm_up(&mut self) -> Result<Option<u64>, NoSample> {
        self.is_clock_stopped = self.sample(WHOLE)?.is_zero() && self.first_pass.is_zero();
        Ok(None)
    }

    fn sample(&mut self, part: usize) -> Result<Duration, NoSample> {
        let parts = self.parts;
        parts[part]
            .cases
            .iter()
            .try_fold(Duration::ZERO, |sum, case| Ok(sum.saturating_add(self.time(case)?)))
    }

    fn time_unchecked(&mut self, board: &Board) -> Option<Duration> {
        let exchange = self.engine.ask(&self.parts[WHOLE].workload.puzzle, board, self.limits.budget, false);
        let answer = exchange.answer.ok()?;
        Some(self.trusted(answer.own_time).unwrap_or(answer.round_trip))
    }

    fn first_pass(&self) -> Option<Duration> {
        Some(self.first_pass)
    }

    /// This also shows a cache that the probes miss, as it is full. If the engine has only warmed up, it is now quick
    /// on `others` too.
    fn slow_first_pass(&mut self, median: Duration, others: &[Board]) -> Result<Option<Duration>, NoSample> {
        let allowed = median.saturating_mul(KEPT_ANSWERS.0).saturating_add(KEPT_ANSWERS.1);
        if self.first_pass <= allowed {
            return Ok(None);
        }
        let boards = self.parts[WHOLE].cases.len();
        // The last are the least likely to have been asked.
        let unseen = others.iter().rev().take(boards.min(MOST_OTHERS));
        let times = unseen.map_while(|board| self.time_unchecked(board)).collect_vec();
        let total: f64 = times.iter().map(Duration::as_secs_f64).sum();
        let is_warm =
            !times.is_empty() && total / times.len() as f64 * boards as f64 <= allowed.as_secs_f64();
        Ok((!is_warm).then_some(self.first_pass))
    }

    fn timed_by(&self) -> TimedBy {
        self.timed_by
    }
}
