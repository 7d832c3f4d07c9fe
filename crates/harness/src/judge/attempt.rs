//! One engine's counted search of one board.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gridrace_core::{Answer, Counters, Guarantee, Outcome, Run, Tally};
use gridrace_system::Caught;

use crate::{
    AnyEngine, Claim, Exchange, ExternalEngine, Failure, FaultKind, NoAnswer, ReplayResult, Replayed,
    SearchCounts,
};

pub struct Attempt {
    pub engine: Arc<str>,
    pub is_plug_in: bool,
    /// See [`AnyEngine::is_trusted`].
    pub is_trusted: bool,
    pub guarantee: Guarantee,
    pub outcome: Result<Outcome, Failure>,
    /// The outcome with no counters and no path, if that was tried too.
    pub quiet: Option<Outcome>,
    pub path: Replayed,
    pub counters: Counters,
    /// The bytes that it had, if it ran out of them.
    pub exhausted_memory: Option<u64>,
    /// An external engine's own time, or with `counts` how long the counted search took.
    pub time: Duration,
    /// Only if they were asked for.
    pub counts: Option<SearchCounts>,
    /// For an external engine: what it was asked, and its answer as it was printed.
    pub external: Option<Box<Exchange>>,
}

impl Attempt {
    pub fn new(engine: &AnyEngine, ran: Caught<ReplayResult>, run: &Run<Tally>) -> Self {
        let path = ran.as_ref().map_or(Replayed::NoPath, |(_, path)| path.clone());
        let outcome =
            ran.map(|(outcome, _)| outcome).map_err(|panic| Failure(FaultKind::Panic, panic.to_string()));
        Self {
            is_plug_in: !engine.is_built_in,
            is_trusted: engine.is_trusted,
            counters: run.counters(),
            exhausted_memory: run.exhausted_memory(),
            ..Self::bare(&engine.name, engine.guarantee, outcome, path)
        }
    }

    fn bare(
        engine: &Arc<str>,
        guarantee: Guarantee,
        outcome: Result<Outcome, Failure>,
        path: Replayed,
    ) -> Self {
        Self {
            engine: Arc::clone(engine),
            is_plug_in: false,
            is_trusted: false,
            guarantee,
            outcome,
            quiet: None,
            path,
            counters: Counters::default(),
            exhausted_memory: None,
            time: Duration::ZERO,
            counts: None,
            external: None,
        }
    }

    /// Its answer is the least that it can mean, until [`resolve_rounding`](Self::resolve_rounding) is called.
    pub fn of_external(engine: &ExternalEngine, exchange: Exchange) -> Self {
        let (mut path, mut counters, mut counts) = (Replayed::NoPath, Counters::default(), None);
        let outcome = match &exchange.answer {
            Ok(answer) => {
                (counters.expanded, counters.generated) =
                    (answer.expanded.unwrap_or(0), answer.generated.unwrap_or(0));
                counts = Some(SearchCounts::own(answer.counters.clone()));
                path.clone_from(&answer.path);
                Ok(Ok(answer.claim.meaning(None)))
            }
            Err(NoAnswer::Stop(stop)) => Ok(Err(stop.clone())),
            Err(NoAnswer::Broke(failure)) => Err(failure.clone()),
        };
        let (time, external) =
            (exchange.answer.as_ref().map_or(Duration::ZERO, |own| own.time()), Some(exchange.into()));
        Self { counters, time, counts, external, ..Self::bare(&engine.name, engine.guarantee, outcome, path) }
    }

    /// Takes a printed answer, which may be rounded, for the `optimal` one if it can mean that.
    pub fn resolve_rounding(&mut self, optimal: Option<Answer>) {
        if let Some(claim) = self.claim() {
            self.outcome = Ok(Ok(claim.meaning(optimal)));
        }
    }

    pub fn claim(&self) -> Option<&Claim> {
        Some(&self.external.as_ref()?.answer.as_ref().ok()?.claim)
    }

    pub fn answer(&self) -> Option<Answer> {
        self.outcome.as_ref().ok()?.as_ref().ok().copied()
    }

    pub fn is_optimal(&self) -> bool {
        self.guarantee == Guarantee::Optimal
    }

    pub fn has_wrong_path(&self) -> bool {
        self.answer().is_some_and(|answer| self.path.is_wrong_for(answer, self.guarantee))
    }
}
