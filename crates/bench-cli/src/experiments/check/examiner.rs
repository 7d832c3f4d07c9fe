//! Runs engines on boards, in parallel, and gathers the evidence for the judge.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{Quiet, Stop, Tally};
use rayon::prelude::*;

use super::judge::{Attempt, BoardCheck, Culprit, Fault, FaultKind};
use crate::model::{
    AnyEngine, AnyPuzzle, Board, Case, Panic, PerThread, Prover, Replayed, SearchLimits, Solver, Worker,
};

/// What is done for every board, beyond comparing answers and replaying paths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExtraChecks {
    /// Prove the answer even when the engines agree.
    pub(crate) prove: bool,
    /// Audit the state space and each engine's heuristic.
    pub(crate) audit: bool,
    /// Solve once more with no counters and no path, as `solve` does.
    pub(crate) rerun_quietly: bool,
}

/// Checks boards of one game on a fixed set of engines, whose instances it keeps.
pub(crate) struct Checker {
    pub(crate) game: Arc<AnyPuzzle>,
    pub(crate) racers: Vec<AnyEngine>,
    pub(super) limits: SearchLimits,
    pub(super) extra_checks: ExtraChecks,
    solvers: Vec<PerThread<Worker<dyn Solver>>>,
    provers: PerThread<Worker<dyn Prover>>,
}

impl Checker {
    pub(crate) fn new(
        game: Arc<AnyPuzzle>,
        racers: Vec<AnyEngine>,
        limits: SearchLimits,
        extra_checks: ExtraChecks,
    ) -> Self {
        let solvers = racers.iter().map(|_| PerThread::default()).collect();
        Self { game, racers, limits, extra_checks, solvers, provers: PerThread::default() }
    }

    /// The same checks, on instances that have seen no board.
    pub(super) fn fresh(&self) -> Self {
        Self::new(Arc::clone(&self.game), self.racers.clone(), self.limits, self.extra_checks)
    }

    /// Examines `cases`, spreading both them and the engines over the threads.
    pub(crate) fn examine_all(&self, cases: &[Case]) -> Vec<BoardCheck> {
        cases.par_iter().map(|case| self.examine(case)).collect()
    }

    pub(crate) fn examine(&self, case: &Case) -> BoardCheck {
        // Below this, handing an engine to another thread costs more than running it.
        const CELLS_WORTH_SHARING: usize = 400;
        let attempt = |engine| self.attempt(engine, &case.board);
        let attempts = if self.game.rules.size(&case.board).area() < CELLS_WORTH_SHARING {
            (0..self.racers.len()).map(attempt).collect()
        } else {
            (0..self.racers.len()).into_par_iter().map(attempt).collect()
        };
        let mut examination = BoardCheck::of(attempts);
        self.settle(case, &mut examination);
        if self.extra_checks.audit {
            self.audit(&case.board, &mut examination);
        }
        examination
    }

    fn attempt(&self, engine: usize, board: &Board) -> Attempt {
        let mut run = self.limits.start(Tally::default());
        let mut quiet = None;
        let result = self.with_solver(engine, |solver| {
            quiet =
                self.extra_checks.rerun_quietly.then(|| solver.solve(board, &mut self.limits.start(Quiet)));
            solver.replay(board, &mut run)
        });
        let (outcome, path) =
            result.map_or_else(|panic| (Err(panic), Replayed::NoPath), |(outcome, path)| (Ok(outcome), path));
        Attempt { outcome, quiet, path, counters: run.counters() }
    }

    fn settle(&self, case: &Case, examination: &mut BoardCheck) {
        let is_disputed = examination.is_disputed(&self.game, case.expected.as_ref());
        let mut proof = None;
        if is_disputed
            || (examination.answers().count() == 1)
            || (self.extra_checks.prove && examination.answer.is_some())
        {
            // An engine that is alone because the others ran out of budget does not earn a proof without one.
            let is_rationed = !is_disputed
                && examination.attempts.iter().any(|attempt| attempt.outcome == Ok(Err(Stop::OutOfBudget)));
            let limits =
                if is_rationed { self.limits } else { SearchLimits::unbounded(self.limits.vector_level) };
            match self.with_prover(|prover| prover.prove(&case.board, &mut limits.start(Tally::default()))) {
                Ok(result) => proof = result.ok(),
                Err(panic) => {
                    examination.faults.push(Fault::new(Culprit::Space, FaultKind::Panic, panic.to_string()))
                }
            }
        }
        examination.judge(&self.game, &self.racers, case.expected.as_ref(), proof);
    }

    fn audit(&self, board: &Board, examination: &mut BoardCheck) {
        let fault = |culprit, result| match result {
            Ok(Ok(())) => None,
            Ok(Err(broken)) => {
                Some(Fault::new(culprit, FaultKind::FailedAudit, format!("fails its audit: {broken}")))
            }
            Err(panic) => Some(Fault::new(culprit, FaultKind::Panic, format!("{panic}"))),
        };
        if let Some(fault) = fault(Culprit::Space, self.with_prover(|prover| prover.audit(board))) {
            return examination.faults.push(fault);
        }
        for (engine, racer) in self.racers.iter().enumerate() {
            let result = self.with_solver(engine, |solver| solver.audit(board));
            if result != Ok(Ok(())) {
                examination.faults.extend(fault(Culprit::Engine(Arc::clone(&racer.name)), result));
            }
        }
    }

    fn with_solver<R>(&self, engine: usize, work: impl FnOnce(&mut dyn Solver) -> R) -> Result<R, Panic> {
        self.solvers[engine].with(|worker| {
            let result = worker.run(&self.racers[engine], work);
            worker.shed(Solver::memory);
            result
        })
    }

    fn with_prover<R>(&self, work: impl FnOnce(&mut dyn Prover) -> R) -> Result<R, Panic> {
        self.provers.with(|worker| {
            let result = worker.run(self.game.rules.as_ref(), work);
            worker.shed(Prover::memory);
            result
        })
    }
}
