//! Times an engine, in this process or in its own. Preparing a map is in neither time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gridrace_core::{Outcome, Quiet, Stop};
use gridrace_system::Caught;
use itertools::Itertools;

use crate::{
    AnyEngine, AnyPuzzle, Board, Case, Claim, Culprit, Exchange, ExternalEngine, Failure, Fault, FaultKind,
    LazyInstance, NoAnswer, NoSample, Sample, Sampled, SearchLimits, Test, Timer, Transcript, judge_claims,
};

pub struct LinkedTimer<'a> {
    puzzle: &'a AnyPuzzle,
    engine: &'a AnyEngine,
    limits: SearchLimits,
    instance: LazyInstance,
    /// Those of the last pass, as far as it got.
    pub outcomes: Vec<Outcome>,
}

impl<'a> LinkedTimer<'a> {
    pub fn new(puzzle: &'a AnyPuzzle, engine: &'a AnyEngine, limits: SearchLimits) -> Self {
        Self { puzzle, engine, limits, instance: LazyInstance::default(), outcomes: Vec::new() }
    }

    /// Makes the instance, and gives it the table for the map of `board`.
    pub fn get_ready(&mut self, board: &Board) -> Caught<()> {
        let run = &mut self.limits.counting();
        self.instance.run(&self.engine.make, |solver| drop(solver.prepare(board, run)))
    }

    /// The time of one pass through `cases`, which is not yet judged.
    pub fn pass(&mut self, cases: &[Case], limit: Option<Duration>) -> Caught<Sample> {
        let (mut limits, Self { engine, instance, outcomes, .. }) = (self.limits, self);
        limits.budget.timeout = limit;
        outcomes.clear();
        outcomes.reserve(cases.len());
        instance.run(&engine.make, |solver| {
            let start = Instant::now();
            outcomes.extend(cases.iter().map(|case| solver.solve(&case.board, &mut limits.start(Quiet))));
            let time = start.elapsed();
            Sample { memory: solver.memory() as u64, ..Sample::of(time) }
        })
    }
}

impl Timer for LinkedTimer<'_> {
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let name = &self.engine.name;
        let sample = self.pass(&test.cases, limit).map_err(|panic| {
            let last = &test.cases[self.outcomes.len() % test.cases.len()];
            NoSample::Wrong(Box::new(when_timed(name, FaultKind::Crash, panic, last)))
        })?;
        let claim = |(outcome, case): (Outcome, &Case)| {
            outcome.map(|answer| Claim::exactly("", answer)).map_err(|stop| stopped(stop, case))
        };
        let claims: Vec<_> = self.outcomes.drain(..).zip(&test.cases).map(claim).try_collect()?;
        let blame = |kind, detail, index| when_timed(name, kind, detail, &test.cases[index]);
        let rejection = judge_claims(test, (self.puzzle, &claims, self.engine.guarantee));
        rejection.map_or(Ok(sample), |rejection| Err(NoSample::rejected(rejection, blame)))
    }

    fn restart(&mut self) {
        self.instance = LazyInstance::default();
    }
}

/// Adds up the times that the engine gives, or else its round trips.
pub struct ExternalTimer<'a>(pub &'a AnyPuzzle, pub &'a ExternalEngine, pub SearchLimits);

impl Timer for ExternalTimer<'_> {
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let Self(puzzle, engine, mut limits) = *self;
        limits.budget.timeout = limit;
        let blame = |kind, detail: String, case: &Case, said: &Transcript| Fault {
            transcript: Some(said.clone()),
            ..when_timed(&engine.name, kind, detail, case)
        };
        let (mut sample, mut claims, mut transcripts) = (Sample::default(), Vec::new(), Vec::new());
        for case in &test.cases {
            let Exchange { transcript, answer } = engine.ask(puzzle, &case.board, limits.budget, false);
            let answer = answer.map_err(|failure| match failure {
                NoAnswer::Stop(stop) => {
                    engine.ensure_it_runs().map_or_else(NoSample::Error, |()| stopped(stop, case))
                }
                NoAnswer::Broke(breakdown) => {
                    let failure = Failure::Breakdown(breakdown);
                    NoSample::Wrong(blame(failure.kind(), failure.to_string(), case, &transcript).into())
                }
            })?;
            sample.time = sample.time.saturating_add(answer.time());
            sample.wall_time += answer.round_trip;
            sample.has_round_trip |= answer.own_time.is_none();
            claims.push(answer.claim);
            transcripts.push(transcript);
        }
        let blame = |kind, detail, index: usize| blame(kind, detail, &test.cases[index], &transcripts[index]);
        let rejection = judge_claims(test, (puzzle, &claims, engine.guarantee));
        rejection.map_or(Ok(sample), |rejection| Err(NoSample::rejected(rejection, blame)))
    }
}

fn stopped(stop: Stop, case: &Case) -> NoSample {
    match stop {
        Stop::Declined(reason) => NoSample::Declined(reason),
        _ => NoSample::OutOfBudget(format!("when timed on board {}", case.number)),
    }
}

fn when_timed(engine: &Arc<str>, kind: FaultKind, detail: impl ToString, case: &Case) -> Fault {
    let detail = detail.to_string() + ", when timed";
    let fault = Fault::new(Culprit::Engine(Arc::clone(engine)), kind, detail);
    Fault { input: vec![case.board.clone()], ..fault.on_board(case.number) }
}
