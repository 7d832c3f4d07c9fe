//! Runs engines on boards, in parallel, and gathers the evidence for the judge.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use gridrace_core::audit::SpaceFault;
use gridrace_core::{Budget, Guarantee, Quiet, Run, Tally};
use gridrace_system::{Caught, memory};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    AUTO, AnyEngine, AnyPuzzle, Attempt, Board, BoardCheck, Case, Culprit, ExternalEngine, Fault, FaultKind,
    PerThread, Prover, SearchCounts, SearchLimits, Solver, is_set,
};

/// What is done for every board.
#[derive(Clone, Copy, Debug)]
pub struct CheckPlan {
    pub limits: SearchLimits,
    /// Prove the answer even when the engines agree.
    pub prove: bool,
    /// Audit the state space and each engine's heuristic.
    pub audit: bool,
    /// Run the built-in `literal` too, whichever engines are given.
    pub with_literal: bool,
    /// Solve once more with no counters and no path, as `solve` does.
    pub rerun_quietly: bool,
    /// Keep each attempt's [`SearchCounts`].
    pub with_counts: bool,
    /// Add the `--must-expand` floor to those counts.
    pub must_expand: bool,
}

impl CheckPlan {
    /// Compares the answers and replays the paths, and no more.
    pub fn new(limits: SearchLimits) -> Self {
        let [prove, audit, with_literal, rerun_quietly, with_counts, must_expand] = [false; 6];
        Self { limits, prove, audit, with_literal, rerun_quietly, with_counts, must_expand }
    }
}

/// On a board with too many states for a proof, a search may never end. Unless the user sets a budget, an engine that
/// was not named gets so many expansions there.
const UNNAMED_EXPANSIONS: u64 = 1_000_000;
/// The same for `auto`, when it is asked for the optimum. A random board of the 15-puzzle takes under a hundredth of that.
const REFERENCE_EXPANSIONS: u64 = 200_000_000;

/// An attempt's detailed run, and its `--must-expand` floor if that was found.
type CountedRun = (Box<Run<Tally>>, Option<u64>);

/// Checks boards of one puzzle on a fixed set of engines, whose instances it keeps.
pub struct CrossCheck {
    pub puzzle: Arc<AnyPuzzle>,
    pub engines: Vec<AnyEngine>,
    /// Their attempts come after those of `engines`.
    pub external: Vec<ExternalEngine>,
    pub plan: CheckPlan,
    /// In the order of `engines`.
    pub solvers: Vec<PerThread<dyn Solver>>,
    provers: PerThread<dyn Prover>,
    /// The engine that tells the optimum where there is no proof.
    reference: OnceLock<(AnyEngine, PerThread<dyn Solver>)>,
}

impl CrossCheck {
    pub fn new(
        puzzle: Arc<AnyPuzzle>,
        mut engines: Vec<AnyEngine>,
        external: Vec<ExternalEngine>,
        plan: CheckPlan,
    ) -> Self {
        let literal = Some(puzzle.engines.literal()).filter(|_| plan.with_literal);
        let literal = literal.filter(|literal| engines.iter().all(|engine| engine.name != literal.name));
        engines.extend(literal);
        let (solvers, rules) =
            (engines.iter().map(AnyEngine::per_thread).collect(), Arc::clone(&puzzle.engines.rules));
        let provers = PerThread::new(Arc::new(move || rules.prover()), Prover::memory);
        Self { puzzle, engines, external, plan, solvers, provers, reference: OnceLock::new() }
    }

    /// Each engine's name and guarantee, in the order of the attempts.
    pub fn names(&self) -> impl Iterator<Item = (&str, Guarantee)> {
        let external = self.external.iter().map(|engine| (&*engine.name, engine.guarantee));
        self.engines.iter().map(|engine| (&*engine.name, engine.guarantee)).chain(external)
    }

    /// The same checks of the engines that `is_kept` names, on instances that have seen no board.
    pub fn fresh(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let engines = self.engines.iter().filter(|engine| is_kept(&engine.name)).cloned().collect();
        let external = self.external.iter().filter(|engine| is_kept(&engine.name)).map(ExternalEngine::fresh);
        Self::new(Arc::clone(&self.puzzle), engines, external.collect(), self.plan)
    }

    /// Checks `case` on this thread, after the engines have answered the `earlier` boards in order.
    pub fn check_after(&self, earlier: &[Board], case: &Case) -> BoardCheck {
        for board in earlier.iter().take_while(|_| !is_set(self.plan.limits.budget.interrupt)) {
            let limits = self.plan.limits.for_board(self.puzzle.format.size(board));
            let is_provable = self.puzzle.engines.rules.is_provable(board);
            (0..self.engines.len()).for_each(|index| _ = self.attempt(index, board, is_provable, limits));
            self.external.iter().for_each(|engine| _ = engine.ask(&self.puzzle, board, limits.budget, false));
        }
        self.check(case, self.external_attempts(std::slice::from_ref(case)).swap_remove(0), self.plan.limits)
    }

    /// Checks `cases`, spreading both them and the engines over as many threads as memory allows. `limits` are for the
    /// linked engines.
    pub fn check_all(&self, cases: &[Case], limits: SearchLimits) -> Vec<BoardCheck> {
        let external = self.external_attempts(cases);
        if self.puzzle.engines.rules.is_stored() {
            return self.check_sharing_memory(cases, external, limits);
        }
        let check = |(case, external)| self.check(case, external, limits);
        match memory::thread_limit_for(self.puzzle.format.largest(cases).area()) {
            Some(_) => cases.iter().zip(external).map(check).collect(),
            None => cases.par_iter().zip(external).map(check).collect(),
        }
    }

    /// The threads share the memory. A board on which a share is too little is checked again, with all of it.
    fn check_sharing_memory(
        &self,
        cases: &[Case],
        external: Vec<Vec<Attempt>>,
        limits: SearchLimits,
    ) -> Vec<BoardCheck> {
        let shared = limits.shared_among(cases.len());
        let check = |(case, external)| self.check(case, external, shared);
        let mut checks: Vec<_> = cases.par_iter().zip(external).with_max_len(1).map(check).collect();
        for (case, check) in cases.iter().zip(&mut checks).filter(|(_, check)| check.is_short_of_memory()) {
            if let Some(alone) = shared.alone() {
                *check = self.check(case, check.attempts.split_off(self.engines.len()), alone);
            }
        }
        checks
    }

    /// For each of `cases`. An external engine is one process, which gets them in order.
    fn external_attempts(&self, cases: &[Case]) -> Vec<Vec<Attempt>> {
        let ask_all = |engine: &ExternalEngine| {
            let ask = |case: &Case| engine.ask(&self.puzzle, &case.board, self.plan.limits.budget, true);
            cases.iter().map(|case| Attempt::of_external(engine, ask(case))).collect_vec().into_iter()
        };
        let mut by_engine: Vec<_> = self.external.par_iter().map(ask_all).collect();
        cases.iter().map(|_| by_engine.iter_mut().filter_map(Iterator::next).collect()).collect()
    }

    fn check(&self, case: &Case, external: Vec<Attempt>, limits: SearchLimits) -> BoardCheck {
        // Below this, handing an engine to another thread costs more than running it.
        const CELLS_WORTH_SHARING: usize = 400;
        let (size, rules) = (self.puzzle.format.size(&case.board), &self.puzzle.engines.rules);
        let (indices, limits) = (0..self.engines.len(), limits.for_board(size));
        let is_provable = rules.is_provable(&case.board);
        let attempt = |index| self.attempt(index, &case.board, is_provable, limits);
        let (mut attempts, runs): (Vec<_>, Vec<_>) = if size.area() < CELLS_WORTH_SHARING || rules.is_stored()
        {
            indices.map(attempt).collect()
        } else {
            let at_once = memory::thread_limit_for(size.area()).unwrap_or(usize::MAX);
            let group = |indices: &[usize]| indices.par_iter().copied().map(attempt).collect::<Vec<_>>();
            indices.collect_vec().chunks(at_once).flat_map(group).collect()
        };
        attempts.extend(external);
        let mut check = BoardCheck::of(attempts);
        if is_provable {
            self.settle(case, &mut check, limits);
        } else {
            self.settle_without_proof(case, &mut check, limits);
        }
        for (attempt, run) in check.attempts.iter_mut().zip(runs) {
            attempt.counts = run.map(|(run, floor)| SearchCounts::of(&run, check.answer, floor));
        }
        if self.plan.audit && check.without_proof.is_none() {
            self.audit(&case.board, &mut check, limits);
        }
        check.faults.iter_mut().for_each(|fault| fault.board = Some(case.number));
        check
    }

    /// If counts are wanted, its run and its floor too. Which expansions were necessary shows once the answer is known.
    fn attempt(
        &self,
        index: usize,
        board: &Board,
        is_provable: bool,
        limits: SearchLimits,
    ) -> (Attempt, Option<CountedRun>) {
        let is_unbounded = self.engines[index].is_named || is_provable;
        let limits = if is_unbounded { limits } else { limits.by_default_within(UNNAMED_EXPANSIONS) };
        let mut run = limits.start(if self.plan.with_counts { Tally::detailed() } else { Tally::default() });
        let (mut quiet, start) = (None, self.plan.with_counts.then(Instant::now));
        let result = self.solvers[index].run(|solver| {
            quiet = self.plan.rerun_quietly.then(|| solver.solve(board, &mut limits.start(Quiet)));
            solver.replay(board, &mut run, None)
        });
        let time = start.map(|start| start.elapsed()).unwrap_or_default();
        let attempt = Attempt { quiet, time, ..Attempt::new(&self.engines[index], result, &run) };
        let floor = || self.solvers[index].run(|own| own.must_expand(board, &mut limits.counting())).ok()?;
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
            match self.provers.run(|prover| prover.prove(&case.board, &mut limits.counting())) {
                Ok(Ok(finished)) => proof = Some(finished),
                Ok(Err(_)) => check.is_cut_short = true,
                Err(panic) => check.faults.push(Fault::new(Culprit::Space, FaultKind::Panic, panic)),
            }
        }
        check.settle(&self.puzzle, case, proof, is_set(limits.budget.interrupt));
    }

    fn settle_without_proof(&self, case: &Case, check: &mut BoardCheck, limits: SearchLimits) {
        // Every built-in search of the space takes its bounds on trust, and no proof will check them.
        // The sample is small, and a user's budget for the engines must not leave it out.
        let mut budget = Budget::default();
        budget.interrupt = limits.budget.interrupt;
        let (legal_cost, run) = (check.cheapest_legal_path(), &mut Run::new(Quiet, budget));
        let of_space = self.provers.run(|prover| prover.audit_sample(&case.board, legal_cost, run));
        // It is cut short only by Ctrl-C, after which there is no verdict.
        if let Some(fault) = audit_fault(Culprit::Space, of_space.map(|audit| audit.unwrap_or(Ok(())))) {
            return check.blame_space_without_proof(&self.puzzle, fault);
        }
        let reference = check.needs_reference(&self.puzzle, case).then(|| {
            let (engine, solvers) = self.reference.get_or_init(|| {
                let auto = self.puzzle.engine(AUTO).expect("every puzzle has it");
                (auto.clone(), auto.per_thread())
            });
            let mut run = limits.by_default_within(REFERENCE_EXPANSIONS).counting();
            Attempt::new(engine, solvers.run(|solver| solver.replay(&case.board, &mut run, None)), &run)
        });
        check.settle_without_proof(&self.puzzle, case, reference, is_set(limits.budget.interrupt));
    }

    fn audit(&self, board: &Board, check: &mut BoardCheck, limits: SearchLimits) {
        let of_space = match self.provers.run(|prover| prover.audit(board, &mut limits.counting())) {
            Ok(Ok(verdict)) => Ok(verdict),
            // A heuristic's audit would walk the same states.
            Ok(Err(_)) => return check.is_cut_short = true,
            Err(panic) => Err(panic),
        };
        if let Some(fault) = audit_fault(Culprit::Space, of_space) {
            return check.faults.push(fault);
        }
        for (index, engine) in self.engines.iter().enumerate() {
            let result = self.solvers[index].run(|solver| solver.audit(board, &mut limits.counting()));
            check.faults.extend(audit_fault(Culprit::Engine(Arc::clone(&engine.name)), result));
        }
    }
}

fn audit_fault(culprit: Culprit, audit: Caught<Result<(), SpaceFault>>) -> Option<Fault> {
    match audit {
        Ok(Ok(())) => None,
        Ok(Err(why)) => Some(Fault::new(culprit, FaultKind::FailedAudit, format!("fails its audit: {why}"))),
        Err(panic) => Some(Fault::new(culprit, FaultKind::Panic, panic)),
    }
}
