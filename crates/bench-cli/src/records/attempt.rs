//! One engine's counted search of one board.

use std::sync::Arc;

use gridrace_core::{Answer, Counters, Guarantee, Outcome, Run, Tally};

use super::search_counts::SearchCounts;
use crate::model::{AnyEngine, ReplayResult, Replayed};
use crate::system::panics::Caught;

pub(crate) struct Attempt {
    pub(crate) engine: Arc<str>,
    pub(crate) guarantee: Guarantee,
    pub(crate) outcome: Caught<Outcome>,
    /// The outcome with no counters and no path, if that was tried too.
    pub(crate) quiet: Option<Outcome>,
    pub(crate) path: Replayed,
    pub(crate) counters: Counters,
    /// Only if they were asked for.
    pub(crate) counts: Option<SearchCounts>,
}

impl Attempt {
    pub(crate) fn new(engine: &AnyEngine, ran: Caught<ReplayResult>, run: &Run<Tally>) -> Self {
        let (outcome, path) =
            ran.map_or_else(|panic| (Err(panic), Replayed::NoPath), |(outcome, path)| (Ok(outcome), path));
        let (guarantee, engine) = (engine.guarantee, Arc::clone(&engine.name));
        Self { engine, guarantee, outcome, quiet: None, path, counters: run.counters(), counts: None }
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
