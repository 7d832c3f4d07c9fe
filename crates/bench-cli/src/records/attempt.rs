//! One engine's counted search of one board.

use std::sync::Arc;

use gridrace_core::{Answer, Counters, Outcome, Run, Tally};

use crate::model::{AnyEngine, ReplayResult, Replayed};
use crate::system::panics::Caught;

pub(crate) struct Attempt {
    pub(crate) engine: Arc<str>,
    pub(crate) outcome: Caught<Outcome>,
    /// The outcome with no counters and no path, if that was tried too.
    pub(crate) quiet: Option<Outcome>,
    pub(crate) path: Replayed,
    pub(crate) counters: Counters,
}

impl Attempt {
    pub(crate) fn new(engine: &AnyEngine, ran: Caught<ReplayResult>, run: &Run<Tally>) -> Self {
        let (outcome, path) =
            ran.map_or_else(|panic| (Err(panic), Replayed::NoPath), |(outcome, path)| (Ok(outcome), path));
        Self { engine: Arc::clone(&engine.name), outcome, quiet: None, path, counters: run.counters() }
    }

    pub(crate) fn answer(&self) -> Option<Answer> {
        self.outcome.as_ref().ok()?.as_ref().ok().copied()
    }

    pub(crate) fn has_wrong_path(&self) -> bool {
        self.answer().is_some_and(|answer| self.path.contradicts(answer))
    }
}
