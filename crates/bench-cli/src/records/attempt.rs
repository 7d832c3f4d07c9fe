//! One engine's counted search of one board.

use std::sync::Arc;
use std::time::Duration;

use derive_more::Display;
use gridrace_core::{Answer, Counters, Guarantee, Outcome, Run, Tally};

use super::fault::FaultKind;
use super::search_counts::SearchCounts;
use crate::model::{
    AnyEngine, Breakdown, Claim, Exchange, NoAnswer, OutsideEngine, ReplayResult, Replayed, Transcript,
};
use crate::system::panics::{Caught, Panic};
use crate::system::process::Ending;

pub(crate) struct Attempt {
    pub(crate) engine: Arc<str>,
    pub(crate) is_plug_in: bool,
    pub(crate) guarantee: Guarantee,
    pub(crate) outcome: Result<Outcome, Failure>,
    /// The outcome with no counters and no path, if that was tried too.
    pub(crate) quiet: Option<Outcome>,
    pub(crate) path: Replayed,
    pub(crate) counters: Counters,
    /// Only if they were asked for.
    pub(crate) counts: Option<SearchCounts>,
    pub(crate) outside: Option<Box<OutsideAttempt>>,
}

/// What only an outside engine's attempt has.
#[derive(Default)]
pub(crate) struct OutsideAttempt {
    pub(crate) transcript: Transcript,
    /// Its answer as it was printed.
    pub(crate) claim: Option<Claim>,
    pub(crate) has_expanded: bool,
    pub(crate) has_generated: bool,
    /// Its own time, or else the round trip.
    pub(crate) time: Duration,
}

/// An engine's failure to give any outcome. It prints as a sentence without its subject.
#[derive(Clone, Display)]
pub(crate) enum Failure {
    Panic(Panic),
    Breakdown(Breakdown),
}

impl Failure {
    pub(crate) fn kind(&self) -> FaultKind {
        match self {
            Self::Panic(_) => FaultKind::Panic,
            Self::Breakdown(Breakdown::Ended(Ending::MemoryLimit, _)) => FaultKind::MemoryLimit,
            Self::Breakdown(Breakdown::Ended(..)) => FaultKind::Crash,
            Self::Breakdown(Breakdown::Silent(_)) => FaultKind::TimeLimit,
            Self::Breakdown(Breakdown::TooLong(_) | Breakdown::ExtraLine) => FaultKind::OutputLimit,
            Self::Breakdown(Breakdown::Nonsense(_)) => FaultKind::BadReply,
        }
    }
}

impl Attempt {
    pub(crate) fn new(engine: &AnyEngine, ran: Caught<ReplayResult>, run: &Run<Tally>) -> Self {
        let (outcome, path) = ran.map_or_else(
            |panic| (Err(Failure::Panic(panic)), Replayed::NoPath),
            |(outcome, path)| (Ok(outcome), path),
        );
        Self {
            engine: Arc::clone(&engine.name),
            is_plug_in: !engine.is_built_in,
            guarantee: engine.guarantee,
            outcome,
            quiet: None,
            path,
            counters: run.counters(),
            counts: None,
            outside: None,
        }
    }

    /// Its answer is the least that it can mean, until [`resolve_rounding`](Self::resolve_rounding) is called.
    pub(crate) fn of_outside(engine: &OutsideEngine, Exchange { transcript, answer }: Exchange) -> Self {
        let (mut path, mut counters, mut counts) = (Replayed::NoPath, Counters::default(), None);
        let mut outside = OutsideAttempt { transcript, ..OutsideAttempt::default() };
        let outcome = match answer {
            Ok(answer) => {
                (outside.has_expanded, outside.has_generated) =
                    (answer.expanded.is_some(), answer.generated.is_some());
                (outside.time, path) = (answer.time(), answer.path);
                counters.expanded = answer.expanded.unwrap_or(0);
                counters.generated = answer.generated.unwrap_or(0);
                counts = Some(SearchCounts { own: answer.counters, ..SearchCounts::default() });
                Ok(Ok(outside.claim.insert(answer.claim).meaning(None)))
            }
            Err(NoAnswer::Stop(stop)) => Ok(Err(stop)),
            Err(NoAnswer::Broke(breakdown)) => Err(Failure::Breakdown(breakdown)),
        };
        let (guarantee, engine, outside) =
            (engine.guarantee, Arc::clone(&engine.name), Some(Box::new(outside)));
        Self { engine, is_plug_in: false, guarantee, outcome, quiet: None, path, counters, counts, outside }
    }

    /// Takes a printed answer, which may be rounded, for the `optimal` one if it can mean that.
    pub(crate) fn resolve_rounding(&mut self, optimal: Option<Answer>) {
        if let Some(claim) = self.claim() {
            self.outcome = Ok(Ok(claim.meaning(optimal)));
        }
    }

    pub(crate) fn claim(&self) -> Option<&Claim> {
        self.outside.as_ref()?.claim.as_ref()
    }

    pub(crate) fn answer(&self) -> Option<Answer> {
        self.outcome.as_ref().ok()?.as_ref().ok().copied()
    }

    pub(crate) fn is_optimal(&self) -> bool {
        self.guarantee == Guarantee::Optimal
    }

    /// The path of an engine that is not optimal may cost less than its answer: a state on it may have been given a
    /// cheaper parent since the goal was labelled.
    pub(crate) fn has_wrong_path(&self) -> bool {
        self.answer().is_some_and(|answer| match self.path {
            Replayed::Legal(cost) if !self.is_optimal() => Answer::Solved(cost) > answer,
            _ => self.path.contradicts(answer),
        })
    }
}
