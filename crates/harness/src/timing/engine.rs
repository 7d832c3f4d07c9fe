//! Times an engine, in this process or in its own. Preparing a map is in neither time.

use std::time::{Duration, Instant};

use gridrace_core::{Outcome, Quiet, Stop};
use gridrace_system::{Caught, Context};

use crate::{
    AnyEngine, AnyPuzzle, Board, Case, Claim, Culprit, Exchange, ExternalAnswer, ExternalEngine, Failure,
    Fault, FaultKind, LazyInstance, NoAnswer, NoSample, Precision, Sample, Sampled, SearchLimits, Test,
    Timer, Transcript, judge_claim, path_fault,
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
        let (puzzle, AnyEngine { name, guarantee, .. }) = (self.puzzle, self.engine);
        let sample = self.pass(&test.cases, limit).map_err(|panic| {
            let last = &test.cases[self.outcomes.len() % test.cases.len()];
            no_sample(name, last, NoAnswer::Broke(Failure(FaultKind::Crash, panic.to_string())), None)
        })?;
        for (own, outcome) in test.cases.iter().enumerate().zip(self.outcomes.drain(..)) {
            let answer = outcome.map_err(|stop| no_sample(name, own.1, NoAnswer::Stop(stop), None))?;
            if let Some(failure) = judge_claim(puzzle, own, &Claim::exactly("", answer), *guarantee) {
                return Err(no_sample(name, own.1, NoAnswer::Broke(failure), None));
            }
        }
        Ok(sample)
    }

    fn restart(&mut self) {
        self.instance = LazyInstance::default();
    }

    fn can_be_kept(&mut self) -> bool {
        self.instance.run(&self.engine.make, |solver| solver.can_be_kept()).unwrap_or(true)
    }
}

/// Adds up the times that the engine gives, or else its round trips.
pub struct ExternalTimer<'a>(pub &'a AnyPuzzle, pub &'a ExternalEngine, pub SearchLimits);

impl ExternalTimer<'_> {
    /// For answers that no cross-check has seen. It also replays their paths and refuses lengths with too few digits.
    /// All of them must come before `cx` ends.
    pub fn checked_sample(&self, cx: &Context, test: &Test) -> Sampled {
        self.ask_all(test, || Some(cx.time_left()), true)
    }

    fn ask_all(&self, test: &Test, limit: impl Fn() -> Option<Duration>, is_thorough: bool) -> Sampled {
        let Self(puzzle, engine, mut limits) = *self;
        let mut sample = Sample::default();
        for own @ (_, case) in test.cases.iter().enumerate() {
            limits.budget.timeout = limit();
            let Exchange { transcript, answer } = engine.ask(puzzle, &case.board, limits.budget, is_thorough);
            engine.ensure_it_runs()?;
            let judge = |ExternalAnswer { claim, path, .. }: &ExternalAnswer| {
                let meant = claim.meaning(case.optimum);
                let wrong_path = || {
                    path.is_wrong_for(meant, engine.guarantee).then_some(())?;
                    path_fault(puzzle, meant, claim.text.clone(), path)
                };
                judge_claim(puzzle, own, claim, engine.guarantee)
                    .or_else(|| Some(Failure(FaultKind::WrongPath, wrong_path()?)))
            };
            let answer =
                answer.iter().find_map(judge).map_or(answer, |failure| Err(NoAnswer::Broke(failure)));
            let answer = answer.map_err(|why| no_sample(&engine.name, case, why, Some(transcript)))?;
            let is_coarse = |optimum| answer.claim.precision(optimum, engine.guarantee) == Precision::Coarse;
            if is_thorough && case.optimum.is_some_and(is_coarse) {
                let why =
                    "which is too coarse to tell right from wrong: print two decimals or more, or the path";
                return Err(NoSample::Refused(format!("it printed the length {}, {why}", answer.claim.text)));
            }
            sample.time = sample.time.saturating_add(answer.time());
            sample.wall_time += answer.round_trip;
            sample.has_round_trip |= answer.own_time.is_none();
        }
        Ok(sample)
    }
}

impl Timer for ExternalTimer<'_> {
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        self.ask_all(test, || limit, false)
    }
}

fn no_sample(engine: &str, case: &Case, why: NoAnswer, transcript: Option<Transcript>) -> NoSample {
    match why {
        NoAnswer::Stop(Stop::Declined(reason)) => NoSample::Declined(reason),
        NoAnswer::Stop(_) => NoSample::OutOfBudget(format!("when timed on board {}", case.number)),
        NoAnswer::Broke(Failure(kind, detail)) => {
            let fault = Fault::new(Culprit::Engine(engine.into()), kind, detail + ", when timed");
            let (board, input) = (Some(case.number), vec![case.board.clone()]);
            NoSample::Wrong(Box::new(Fault { board, input, transcript, ..fault }))
        }
    }
}
