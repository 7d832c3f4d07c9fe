//! Engines in any language, which docs/external-engines.md says how to talk to.

mod claim;
mod exchange;
mod process;
mod protocol;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use gridrace_core::{Budget, Guarantee, Stop};
use gridrace_system::{Context, Execution, Program, Session, ThreadSnapshot};
use itertools::Itertools;
use parking_lot::Mutex;

use crate::{AnyPuzzle, Board, BoardFormat, Case, TableCosts, VARIANT_NOT_ASKED_FOR};

pub use self::process::MAP_TIME;
pub(crate) use self::process::*;
pub use self::{claim::*, exchange::*};

/// Clones share the one process, and take turns.
#[derive(Clone)]
pub struct ExternalEngine {
    pub name: Arc<str>,
    pub guarantee: Guarantee,
    pub program: Program,
    /// Whether the user chose the rules. It is told nothing of a variant that the default set adds.
    knows_variant: bool,
    process: Arc<Mutex<EngineProcess>>,
}

impl ExternalEngine {
    /// The process starts with the first request.
    pub fn new(cx: &Context, name: &str, program: Program, guarantee: Guarantee) -> Self {
        let process = Arc::new(Mutex::new(EngineProcess::new(cx, name, program.clone())));
        Self { name: name.into(), guarantee, program, knows_variant: false, process }
    }

    pub fn knowing_variant(self, knows_variant: bool) -> Self {
        Self { knows_variant, ..self }
    }

    /// The same engine, in a process that has seen no board.
    pub fn fresh(&self) -> Self {
        self.renamed(&self.name)
    }

    /// As [`fresh`](Self::fresh), under another name.
    pub fn renamed(&self, name: &str) -> Self {
        let cx = self.process.lock().cx.clone();
        Self::new(&cx, name, self.program.clone(), self.guarantee).knowing_variant(self.knows_variant)
    }

    /// Asks about `board`. Its path is replayed only `with_path`.
    pub fn ask(&self, puzzle: &AnyPuzzle, board: &Board, budget: Budget, with_path: bool) -> Exchange {
        if !self.knows_variant && !puzzle.format.flags.variant.is_empty() {
            return Exchange::unasked(Stop::declined(VARIANT_NOT_ASKED_FOR));
        }
        let mut process = self.process.lock();
        process.timeout = budget.timeout;
        let mut exchange = process.ask(puzzle, board, with_path);
        if let Ok(ExternalAnswer { expanded: Some(expanded), .. }) = exchange.answer
            && budget.max_expanded.is_some_and(|most| expanded > most)
        {
            exchange.answer = Err(NoAnswer::Stop(Stop::OutOfBudget));
        }
        exchange
    }

    /// Has it prepare each map of `cases` now, and gives what each cost. A failure shows at that map's first query.
    pub fn prepare(&self, format: &BoardFormat, cases: &[&Case], timeout: Option<Duration>) -> TableCosts {
        let (process, mut costs) = (&mut *self.process.lock(), TableCosts::new());
        process.timeout = timeout;
        let keyed = cases.iter().filter_map(|case| Some((format.syntax.map_key(&case.board)?, &case.board)));
        for (key, board) in keyed.unique_by(|first| first.0) {
            let Some(Ok(cost)) = process.go_to_map(format, board) else { return TableCosts::new() };
            costs.insert(key, cost);
        }
        costs
    }

    pub fn thread_snapshot(&self) -> ThreadSnapshot {
        self.process.lock().session.as_ref().map(Session::thread_snapshot).unwrap_or_default()
    }

    /// How its process ended, if that was before it had read a request.
    pub fn failed_start(&self) -> Option<Execution> {
        self.process.lock().failed_start.clone()
    }

    /// Forgets its failures on earlier workloads.
    pub fn start_workload(&self) {
        self.process.lock().failures = Default::default();
    }

    /// Fails if its process could not be started.
    pub fn ensure_it_runs(&self) -> Result<()> {
        let error = self.process.lock().error.clone();
        error.map_or(Ok(()), |error| Err(anyhow!("cannot run `{}`: {error}", self.program)))
    }

    /// The flags that give this engine.
    pub fn arguments(&self) -> Vec<String> {
        let Self { name, guarantee, program, .. } = self;
        let mut flags = vec!["--external".to_owned(), format!("{name}={program}")];
        if *guarantee != Guarantee::Optimal {
            flags.extend(["--within".to_owned(), format!("{name}={}", guarantee.factor())]);
        }
        flags
    }
}
