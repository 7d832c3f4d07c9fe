//! Runs engines on boards, in parallel, and gathers the evidence for the judge.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{Quiet, Stop, Tally};
use rayon::prelude::*;

use super::judge::BoardCheck;
use crate::model::{AnyEngine, AnyPuzzle, Board, Case, PerThread, Prover, SearchLimits, Solver, Worker};
use crate::records::{Attempt, Culprit, Fault, FaultKind};
use crate::system::panics::Panic;

/// What is done for every board, beyond comparing answers and replaying paths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExtraChecks {
    /// Prove the answer even when the engines agree.
    pub(crate) prove: bool,
    /// Audit the state space and each engine's heuristic.
    pub(crate) audit: bool,
    /// Run the built-in `literal` too, whichever engines are given.
    pub(crate) with_literal: bool,
    /// Solve once more with no counters and no path, as `solve` does.
    pub(crate) rerun_quietly: bool,
}

/// Checks boards of one puzzle on a fixed set of engines, whose instances it keeps.
pub(crate) struct Checker {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) engines: Vec<AnyEngine>,
    pub(crate) limits: SearchLimits,
    pub(super) extra_checks: ExtraChecks,
    solvers: Vec<PerThread<Worker<dyn Solver>>>,
    provers: PerThread<Worker<dyn Prover>>,
}

impl Checker {
    pub(crate) fn new(
        puzzle: Arc<AnyPuzzle>,
        mut engines: Vec<AnyEngine>,
        limits: SearchLimits,
        extra_checks: ExtraChecks,
    ) -> Self {
        if extra_checks.with_literal && engines.iter().all(|engine| engine.name != puzzle.literal.name) {
            engines.push(puzzle.literal.clone());
        }
        let solvers = engines.iter().map(|_| PerThread::default()).collect();
        Self { puzzle, engines, limits, extra_checks, solvers, provers: PerThread::default() }
    }

    /// The same checks, on instances that have seen no board.
    pub(super) fn fresh(&self) -> Self {
        Self::new(Arc::clone(&self.puzzle), self.engines.clone(), self.limits, self.extra_checks)
    }

    /// Checks `cases`, spreading both them and the engines over the threads.
    pub(crate) fn check_all(&self, cases: &[Case]) -> Vec<BoardCheck> {
        cases.par_iter().map(|case| self.check(case)).collect()
    }

    pub(crate) fn check(&self, case: &Case) -> BoardCheck {
        // Below this, handing an engine to another thread costs more than running it.
        const CELLS_WORTH_SHARING: usize = 400;
        let attempt = |place| self.attempt(place, &case.board);
        let attempts = if self.puzzle.size(&case.board).area() < CELLS_WORTH_SHARING {
            (0..self.engines.len()).map(attempt).collect()
        } else {
            (0..self.engines.len()).into_par_iter().map(attempt).collect()
        };
        let mut check = BoardCheck::of(attempts);
        self.settle(case, &mut check);
        if self.extra_checks.audit {
            self.audit(&case.board, &mut check);
        }
        check.faults.iter_mut().for_each(|fault| fault.board = Some(case.number));
        check
    }

    fn attempt(&self, place: usize, board: &Board) -> Attempt {
        let mut run = self.limits.start(Tally::default());
        let mut quiet = None;
        let result = self.with_solver(place, |solver| {
            quiet =
                self.extra_checks.rerun_quietly.then(|| solver.solve(board, &mut self.limits.start(Quiet)));
            solver.replay(board, &mut run)
        });
        Attempt { quiet, ..Attempt::new(&self.engines[place], result, &run) }
    }

    /// Proves the answer if it is disputed, if only one engine gave it, or on request, and then judges.
    fn settle(&self, case: &Case, check: &mut BoardCheck) {
        let is_disputed = check.is_disputed(&self.puzzle, case.expected.as_ref());
        let mut proof = None;
        if is_disputed
            || (check.answers().count() == 1)
            || (self.extra_checks.prove && check.answer.is_some())
        {
            // If the other engines ran out of budget, a proof with no budget could take as long as they would.
            let keeps_budget = !is_disputed
                && check.attempts.iter().any(|attempt| attempt.outcome == Ok(Err(Stop::OutOfBudget)));
            let limits =
                if keeps_budget { self.limits } else { SearchLimits::unbounded(self.limits.vector_level) };
            match self.with_prover(|prover| prover.prove(&case.board, &mut limits.start(Tally::default()))) {
                Ok(result) => proof = result.ok(),
                Err(panic) => {
                    check.faults.push(Fault::new(Culprit::Space, FaultKind::Panic, panic.to_string()))
                }
            }
        }
        check.judge(&self.puzzle, case.expected.as_ref(), proof);
    }

    fn audit(&self, board: &Board, check: &mut BoardCheck) {
        let fault = |culprit, result| match result {
            Ok(Ok(())) => None,
            Ok(Err(broken)) => {
                Some(Fault::new(culprit, FaultKind::FailedAudit, format!("fails its audit: {broken}")))
            }
            Err(panic) => Some(Fault::new(culprit, FaultKind::Panic, format!("{panic}"))),
        };
        if let Some(fault) = fault(Culprit::Space, self.with_prover(|prover| prover.audit(board))) {
            return check.faults.push(fault);
        }
        for (place, engine) in self.engines.iter().enumerate() {
            let result = self.with_solver(place, |solver| solver.audit(board));
            check.faults.extend(fault(Culprit::Engine(Arc::clone(&engine.name)), result));
        }
    }

    /// Lends this thread's instance of the engine at `place` to `work`.
    pub(crate) fn with_solver<R>(
        &self,
        place: usize,
        work: impl FnOnce(&mut dyn Solver) -> R,
    ) -> Result<R, Panic> {
        self.solvers[place].with(|worker| {
            let result = worker.run(&self.engines[place], work);
            worker.free_if_large(Solver::memory);
            result
        })
    }

    fn with_prover<R>(&self, work: impl FnOnce(&mut dyn Prover) -> R) -> Result<R, Panic> {
        self.provers.with(|worker| {
            let result = worker.run(self.puzzle.rules.as_ref(), work);
            worker.free_if_large(Prover::memory);
            result
        })
    }
}
