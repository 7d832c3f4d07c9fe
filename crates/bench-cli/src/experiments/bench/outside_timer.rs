//! Takes samples of an outside engine on one workload.

use std::sync::Arc;
use std::time::Duration;

use gridrace_core::Stop;

use super::checked::{CheckedWorkload, WHOLE};
use super::timers::Timer;
use crate::experiments::sample::NoSample;
use crate::model::{Board, Exchange, NoAnswer, OutsideEngine, SearchLimits};
use crate::records::{Culprit, Failure, Fault, FaultKind, SolvedCase, TimedBy};

/// A first pass that takes this many times a later one, and this much besides, shows kept answers. It is far more
/// than a linked engine is allowed, as a compiler may still be warming up, and other engines run beside the check.
const KEPT_ANSWERS: (u32, Duration) = (10, Duration::from_millis(1));

/// Adds up the times that the engine gives, or else its round trips. Preparing a map is in neither.
pub(super) struct OutsideTimer<'a> {
    engine: &'a OutsideEngine,
    parts: &'a [&'a CheckedWorkload<'a>],
    limits: SearchLimits,
    /// The time of its answers in the check, where it first saw the boards.
    first_pass: Duration,
    timed_by: TimedBy,
}

impl<'a> OutsideTimer<'a> {
    pub(super) fn new(
        engine: &'a OutsideEngine,
        parts: &'a [&'a CheckedWorkload<'a>],
        limits: SearchLimits,
        first_pass: Duration,
    ) -> Self {
        Self { engine, parts, limits, first_pass, timed_by: TimedBy::Engine }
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
                if answer.own_time.is_none() {
                    self.timed_by = TimedBy::RoundTrip;
                }
                return Ok(answer.time());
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
        self.sample(WHOLE).map(|_| None)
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
        exchange.answer.ok().map(|answer| answer.time())
    }

    fn first_pass(&self) -> Option<Duration> {
        Some(self.first_pass)
    }

    fn slow_first_pass(&mut self, median: Duration, is_probed: bool) -> Result<Option<Duration>, NoSample> {
        let allowed = median.saturating_mul(KEPT_ANSWERS.0).saturating_add(KEPT_ANSWERS.1);
        Ok(self.first_pass().filter(|&first| first > allowed && !is_probed))
    }

    fn timed_by(&self) -> TimedBy {
        self.timed_by
    }
}
