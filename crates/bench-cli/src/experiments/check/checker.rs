//! Runs engines on boards, in parallel, and gathers the evidence for the judge.

use std::sync::Arc;

use gridrace_core::{Guarantee, Quiet, Run, Tally};
use itertools::Itertools;
use rayon::prelude::*;

use super::judge::BoardCheck;
use crate::model::{
    AnyEngine, AnyPuzzle, Board, Case, Judges, OutsideEngine, PerThread, Prover, SearchLimits, Solver,
};
use crate::records::{Attempt, Culprit, Fault, FaultKind, SearchCounts};
use crate::system::{interrupt, memory};

/// What is done for every board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckPlan {
    pub(crate) limits: SearchLimits,
    /// Prove the answer even when the engines agree.
    pub(crate) prove: bool,
    /// Audit the state space and each engine's heuristic.
    pub(crate) audit: bool,
    /// Run the built-in `literal` too, whichever engines are given.
    pub(crate) with_literal: bool,
    /// Solve once more with no counters and no path, as `solve` does.
    pub(crate) rerun_quietly: bool,
    /// Keep each attempt's [`SearchCounts`].
    pub(crate) with_counts: bool,
    /// Add the `--must-expand` floor to those counts.
    pub(crate) must_expand: bool,
}

impl CheckPlan {
    /// Compares the answers and replays the paths, and no more.
    pub(crate) fn new(limits: SearchLimits) -> Self {
        let [prove, audit, with_literal, rerun_quietly, with_counts, must_expand] = [false; 6];
        Self { limits, prove, audit, with_literal, rerun_quietly, with_counts, must_expand }
    }
}

/// An attempt's detailed run, and its `--must-expand` floor if that was found.
type CountedRun = (Box<Run<Tally>>, Option<u64>);

/// Checks boards of one puzzle on a fixed set of engines, whose instances it keeps.
pub(crate) struct Checker {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) engines: Vec<AnyEngine>,
    /// Their attempts come after those of `engines`.
    pub(super) outside: Vec<OutsideEngine>,
    pub(crate) plan: CheckPlan,
    /// In the order of `engines`.
    pub(crate) solvers: Vec<PerThread<dyn Solver>>,
    provers: PerThread<dyn Prover>,
}

impl Checker {
    pub(crate) fn new(puzzle: Arc<AnyPuzzle>, mut engines: Vec<AnyEngine>, plan: CheckPlan) -> Self {
        let Judges { prover, literal, .. } =
            puzzle.judges("checking").expect("a problem's boards are never checked");
        if plan.with_literal && engines.iter().all(|engine| engine.name != literal.name) {
            engines.push(literal.clone());
        }
        let solvers = engines.iter().map(|engine| PerThread::new(&engine.make, Solver::memory)).collect();
        let provers = PerThread::new(prover, Prover::memory);
        Self { puzzle, engines, outside: Vec::new(), plan, solvers, provers }
    }

    pub(super) fn with_outside(self, outside: Vec<OutsideEngine>) -> Self {
        Self { outside, ..self }
    }

    /// Each engine's name and guarantee, in the order of the attempts.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, Guarantee)> {
        let outside = self.outside.iter().map(|engine| (&*engine.name, engine.guarantee));
        self.engines.iter().map(|engine| (&*engine.name, engine.guarantee)).chain(outside)
    }

    /// The same checks of the engines that `is_kept` names, on instances that have seen no board.
    pub(super) fn fresh(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let engines = self.engines.iter().filter(|engine| is_kept(&engine.name)).cloned().collect();
        let outside = self.outside.iter().filter(|engine| is_kept(&engine.name)).map(OutsideEngine::fresh);
        Self::new(Arc::clone(&self.puzzle), engines, self.plan).with_outside(outside.collect())
    }

    /// On new instances of the engines in this process. The outside ones keep their processes, which are slow to start.
    pub(super) fn with_same_processes(&self) -> Self {
        Self::new(Arc::clone(&self.puzzle), self.engines.clone(), self.plan)
            .with_outside(self.outside.clone())
    }

    /// Checks `case` on this thread, after the engines have answered the `earlier` boards in order.
    pub(super) fn check_after(&self, earlier: &[Board], case: &Case) -> BoardCheck {
        for board in earlier.iter().take_while(|_| !interrupt::is_requested()) {
            let limits = self.plan.limits.for_board(self.puzzle.size(board));
            (0..self.engines.len()).for_each(|place| _ = self.attempt(place, board, limits));
            self.outside.iter().for_each(|engine| _ = engine.ask(&self.puzzle, board, limits.budget, false));
        }
        self.check(case, self.outside_attempts(std::slice::from_ref(case)).swap_remove(0))
    }

    /// Checks `cases`, spreading both them and the engines over as many threads as memory allows.
    pub(crate) fn check_all(&self, cases: &[Case]) -> Vec<BoardCheck> {
        let outside = self.outside_attempts(cases);
        let largest = cases.iter().map(|case| self.puzzle.size(&case.board).area()).max();
        if largest.and_then(memory::thread_limit_for).is_some() {
            return cases.iter().zip(outside).map(|(case, outside)| self.check(case, outside)).collect();
        }
        cases.par_iter().zip(outside).map(|(case, outside)| self.check(case, outside)).collect()
    }

    /// For each of `cases`. An outside engine is one process, which gets them in order.
    fn outside_attempts(&self, cases: &[Case]) -> Vec<Vec<Attempt>> {
        let ask_all = |engine: &OutsideEngine| {
            let ask = |case: &Case| engine.ask(&self.puzzle, &case.board, self.plan.limits.budget, true);
            cases.iter().map(|case| Attempt::of_outside(engine, ask(case))).collect_vec().into_iter()
        };
        let mut by_engine: Vec<_> = self.outside.par_iter().map(ask_all).collect();
        cases.iter().map(|_| by_engine.iter_mut().filter_map(Iterator::next).collect()).collect()
    }

    fn check(&self, case: &Case, outside: Vec<Attempt>) -> BoardCheck {
        // Below this, handing an engine to another thread costs more than running it.
        const CELLS_WORTH_SHARING: usize = 400;
        let size = self.puzzle.size(&case.board);
        let (places, limits) = (0..self.engines.len(), self.plan.limits.for_board(size));
        let attempt = |place| self.attempt(place, &case.board, limits);
        let (mut attempts, runs): (Vec<_>, Vec<_>) = if size.area() < CELLS_WORTH_SHARING {
            places.map(attempt).collect()
        } else {
            let at_once = memory::thread_limit_for(size.area()).unwrap_or(usize::MAX);
            let group = |places: &[usize]| places.par_iter().copied().map(attempt).collect::<Vec<_>>();
            places.collect_vec().chunks(at_once).flat_map(group).collect()
        };
        attempts.extend(outside);
        let mut check = BoardCheck::of(attempts);
        self.settle(case, &mut check, limits);
        for (place, run) in runs.iter().enumerate() {
            check.attempts[place].counts =
                run.as_ref().map(|(run, floor)| SearchCounts::of(run, check.answer, *floor));
        }
        if self.plan.audit {
            self.audit(&case.board, &mut check, limits);
        }
        check.faults.iter_mut().for_each(|fault| fault.board = Some(case.number));
        check
    }

    /// If counts are wanted, its run and its floor too. Which expansions were necessary shows once the answer is known.
    fn attempt(&self, place: usize, board: &Board, limits: SearchLimits) -> (Attempt, Option<CountedRun>) {
        let mut run = limits.start(if self.plan.with_counts { Tally::detailed() } else { Tally::default() });
        let mut quiet = None;
        let result = self.solvers[place].run(|solver| {
            quiet = self.plan.rerun_quietly.then(|| solver.solve(board, &mut limits.start(Quiet)));
            solver.replay(board, &mut run, None)
        });
        let attempt = Attempt { quiet, ..Attempt::new(&self.engines[place], result, &run) };
        let floor = || {
            self.solvers[place]
                .run(|solver| solver.must_expand(board, &mut limits.start(Tally::default())))
                .ok()?
        };
        let floor = (self.plan.must_expand && attempt.answer().is_some()).then(floor).flatten();
        (attempt, self.plan.with_counts.then(|| (Box::new(run), floor)))
    }

    /// Proves the answer if it is disputed, if only one engine gave it, if an engine that is not optimal must be held
    /// to it, or on request. Then it judges.
    fn settle(&self, case: &Case, check: &mut BoardCheck, limits: SearchLimits) {
        let is_disputed = check.is_disputed(&self.puzzle, case.expected.as_ref());
        let mut proof = None;
        let has_failure = check.attempts.iter().any(|attempt| attempt.outcome.is_err());
        let is_asked = self.plan.prove && (check.answer.is_some() || has_failure);
        let has_suboptimal = check.attempts.iter().any(|own| !own.is_optimal() && own.answer().is_some());
        if is_disputed || check.answers().count() == 1 || has_suboptimal || is_asked {
            match self.provers.run(|prover| prover.prove(&case.board, &mut limits.start(Tally::default()))) {
                Ok(Ok(finished)) => proof = Some(finished),
                Ok(Err(_)) => check.is_cut_short = true,
                Err(panic) => check.faults.push(Fault::new(Culprit::Space, FaultKind::Panic, panic)),
            }
        }
        check.judge(&self.puzzle, case.expected.as_ref(), proof);
    }

    fn audit(&self, board: &Board, check: &mut BoardCheck, limits: SearchLimits) {
        let fault = |culprit, result| match result {
            Ok(Ok(())) => None,
            Ok(Err(why)) => {
                Some(Fault::new(culprit, FaultKind::FailedAudit, format!("fails its audit: {why}")))
            }
            Err(panic) => Some(Fault::new(culprit, FaultKind::Panic, panic)),
        };
        let of_space =
            match self.provers.run(|prover| prover.audit(board, &mut limits.start(Tally::default()))) {
                Ok(Ok(verdict)) => Ok(verdict),
                // A heuristic's audit would walk the same states.
                Ok(Err(_)) => return check.is_cut_short = true,
                Err(panic) => Err(panic),
            };
        if let Some(fault) = fault(Culprit::Space, of_space) {
            return check.faults.push(fault);
        }
        for (place, engine) in self.engines.iter().enumerate() {
            let result =
                self.solvers[place].run(|solver| solver.audit(board, &mut limits.start(Tally::default())));
            check.faults.extend(fault(Culprit::Engine(Arc::clone(&engine.name)), result));
        }
    }
}
