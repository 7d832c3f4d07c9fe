//! An engine in any language: one long-lived process, which docs/outside-engines.md says how to talk to.

mod process;
mod protocol;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use gridrace_core::{Budget, Guarantee, Stop};
use parking_lot::Mutex;

use process::EngineProcess;
use protocol::OutsideAnswer;
pub(crate) use protocol::{Breakdown, Exchange, NoAnswer, Transcript};

use super::board::Board;
use super::flag::VARIANT_NOT_ASKED_FOR;
use super::preparation::MapCosts;
use super::puzzle::AnyPuzzle;
use crate::system::process::Program;

/// Clones share the one process, and take turns.
#[derive(Clone)]
pub(crate) struct OutsideEngine {
    pub(crate) name: Arc<str>,
    pub(crate) guarantee: Guarantee,
    pub(crate) program: Program,
    /// Whether the user chose the rules. It is told nothing of a variant that the default set adds.
    knows_variant: bool,
    process: Arc<Mutex<EngineProcess>>,
}

impl OutsideEngine {
    /// The process starts with the first request.
    pub(crate) fn new(name: &str, program: Program, guarantee: Guarantee, knows_variant: bool) -> Self {
        let process = Arc::new(Mutex::new(EngineProcess::new(name, program.clone())));
        Self { name: name.into(), guarantee, program, knows_variant, process }
    }

    /// The same engine, in a process that has seen no board.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(&self.name, self.program.clone(), self.guarantee, self.knows_variant)
    }

    /// Asks about `board`. Its path is replayed only `with_path`.
    pub(crate) fn ask(&self, puzzle: &AnyPuzzle, board: &Board, budget: Budget, with_path: bool) -> Exchange {
        if !self.knows_variant && !puzzle.variant.is_empty() {
            return Exchange::unasked(Stop::declined(VARIANT_NOT_ASKED_FOR));
        }
        let mut exchange = self.process.lock().ask(puzzle, board, budget.timeout, with_path);
        if let Ok(OutsideAnswer { expanded: Some(expanded), .. }) = exchange.answer
            && budget.max_expanded.is_some_and(|most| expanded > most)
        {
            exchange.answer = Err(NoAnswer::Stop(Stop::OutOfBudget));
        }
        exchange
    }

    /// Has it prepare each map of `boards` now, and gives what each cost. A failure shows at that map's first query.
    pub(crate) fn prepare<'a>(
        &self,
        puzzle: &AnyPuzzle,
        boards: impl Iterator<Item = &'a Board>,
        timeout: Option<Duration>,
    ) -> MapCosts {
        self.process.lock().prepare_all(puzzle, boards, timeout).unwrap_or_default()
    }

    /// Forgets its failures on earlier workloads.
    pub(crate) fn start_workload(&self) {
        self.process.lock().forget_failures();
    }

    /// Fails if its process could not be started.
    pub(crate) fn ensure_it_runs(&self) -> Result<()> {
        let error = self.process.lock().error.clone();
        error.map_or(Ok(()), |error| Err(anyhow!("cannot run `{}`: {error}", self.program)))
    }

    /// The flags that give this engine.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let Self { name, guarantee, program, .. } = self;
        let mut flags = vec!["--external".to_owned(), format!("{name}={program}")];
        if *guarantee != Guarantee::Optimal {
            flags.extend(["--within".to_owned(), format!("{name}={}", guarantee.factor())]);
        }
        flags
    }
}
