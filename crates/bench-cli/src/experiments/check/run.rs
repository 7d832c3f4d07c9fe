//! Checks whole workloads, and keeps count of what was covered and found.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use gridrace_core::Guarantee;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::checker::{CheckPlan, Checker};
use super::fault_group::FaultGroup;
use super::history::History;
use super::judge::BoardCheck;
use super::shrinking::Evidence;
use crate::experiments::findings::FindingLog;
use crate::experiments::sample::ensure_one_puzzle;
use crate::model::{Case, Cases, EngineSelection, Invocation, OutsideEngine, Source, Workload, batches};
use crate::records::{CheckSummary, Coverage};
use crate::system::output::{printable, tell};
use crate::system::{interrupt, progress};

/// Two batches of this many cells are in memory at once: one being checked, and the next being read.
const BATCH_CELLS: usize = 4 << 20;

/// A cross-check in progress.
pub(crate) struct CheckRun<'a> {
    pub(crate) invocation: &'a Invocation,
    pub(crate) engines: EngineSelection<'a>,
    pub(crate) plan: CheckPlan,
    /// The last workload's, whose instances the next can reuse.
    checker: Option<Checker>,
    /// What that checker was given.
    history: History,
    /// If it is set, the check ends then, or as soon as an engine is at fault.
    deadline: Option<Instant>,
    pub(crate) progress: ProgressBar,
    faults: Vec<FaultGroup<'a>>,
    summary: CheckSummary,
}

impl<'a> CheckRun<'a> {
    /// A selected engine that only some of the `workloads` have runs on those. One that none has is an error.
    pub(crate) fn new(
        invocation: &'a Invocation,
        workloads: &'a [Workload],
        engines: EngineSelection<'a>,
        plan: CheckPlan,
    ) -> Result<Self> {
        engines.verify("engine of these boards", &workloads.iter().map(|own| &*own.puzzle).collect_vec())?;
        if !engines.outside.is_empty() {
            ensure_one_puzzle(workloads)?;
        }
        interrupt::catch();
        let progress = progress::bar("checking", workloads.iter().map(Workload::count).sum());
        let summary = CheckSummary { needs_proofs: plan.prove || plan.audit, ..CheckSummary::default() };
        let (history, faults) = (History::default(), Vec::new());
        Ok(Self {
            invocation,
            engines,
            plan,
            checker: None,
            history,
            deadline: None,
            progress,
            faults,
            summary,
        })
    }

    /// Checks `workload` until an engine is at fault, and gives that fault. Otherwise it gives what was checked by the
    /// `deadline`.
    pub(crate) fn first_fault(
        mut self,
        workload: &'a Workload,
        deadline: Instant,
    ) -> Result<Result<FaultGroup<'a>, CheckSummary>> {
        self.deadline = Some(deadline);
        self.check(workload, || workload.cases(), |_, _| {})?;
        Ok(self.faults.into_iter().find(|group| group.engine().is_some()).ok_or(self.summary))
    }

    fn is_over(&self) -> bool {
        let has_fault = || self.faults.iter().any(|group| group.engine().is_some());
        interrupt::is_requested()
            || self.deadline.is_some_and(|deadline| has_fault() || Instant::now() > deadline)
    }

    /// Whether the user asked for `engine` to answer the boards of `workload`. `--exhaustive` asks for the brute force.
    pub(crate) fn requires(&self, workload: &Workload, engine: &str) -> bool {
        let is_judge = || workload.puzzle.judges("").is_ok_and(|judges| *judges.literal.name == *engine);
        let is_exhaustive = matches!(workload.source, Source::Every(_));
        self.invocation.asked_for_rules_of(workload)
            && (self.engines.named().contains(engine) || (is_exhaustive && is_judge()))
    }

    /// Checks `cases` of `workload`, and shows each in order to `keep`, until the user interrupts.
    pub(crate) fn check(
        &mut self,
        workload: &'a Workload,
        cases: impl FnOnce() -> Result<Cases>,
        mut keep: impl FnMut(&Case, &BoardCheck),
    ) -> Result<()> {
        if interrupt::is_requested() {
            return Ok(());
        }
        let puzzle = &workload.puzzle;
        puzzle.judges("`check`")?;
        let reused = self.checker.take().filter(|checker| Arc::ptr_eq(&checker.puzzle, puzzle));
        let checker = reused.unwrap_or_else(|| {
            self.history = History::default();
            let checker = Checker::new(Arc::clone(puzzle), self.engines.of(puzzle), self.plan);
            checker.with_outside(self.engines.outside.to_vec())
        });
        checker.outside.iter().for_each(OutsideEngine::start_workload);
        let row = |(engine, guarantee)| {
            (self.coverage_row(puzzle.title(), engine, guarantee), self.requires(workload, engine))
        };
        let rows = checker.names().map(row).collect_vec();
        self.progress.set_message(printable(&format!("{} {}", puzzle.name, workload.name())));

        let mut boards = 0;
        let mut batches = batches(puzzle, cases()?, BATCH_CELLS);
        let mut next = batches.next();
        while let Some(batch) = next {
            let checks;
            (checks, next) = rayon::join(|| checker.check_all(&batch.cases), || batches.next());
            checker.outside.iter().try_for_each(OutsideEngine::ensure_it_runs)?;
            let is_interrupted = interrupt::is_requested();
            for (case, check) in batch.cases.iter().zip(&checks) {
                for fault in &check.faults {
                    let first = || Evidence::new(puzzle, self.history.boards(), case, check, fault);
                    match self.faults.iter_mut().find(|group| group.includes(puzzle, fault)) {
                        Some(group) => group.boards += 1,
                        None => self.faults.push(FaultGroup::new(workload, &checker, first())),
                    }
                }
                self.history.add(puzzle, &case.board);
                if !is_interrupted {
                    self.count(workload, &rows, case, check);
                    keep(case, check);
                }
            }
            boards += batch.cases.len();
            self.progress.inc(batch.cases.len() as u64);
            batch.error.map_or(Ok(()), Err)?;
            next = next.filter(|_| !self.is_over());
        }
        self.summary.is_shared_out |= workload.is_shared_out();
        if boards == 0
            && workload.excerpt.buckets.is_some()
            && workload.shard.is_none()
            && !interrupt::is_requested()
        {
            self.progress.suspend(|| tell(format!("note: {} has no board", workload.name())));
        }
        self.checker = Some(checker);
        Ok(())
    }

    /// The place of an engine's row in the summary, which is added if it is new.
    fn coverage_row(&mut self, puzzle: String, engine: &str, guarantee: Guarantee) -> usize {
        let rows = &mut self.summary.engines;
        rows.iter().position(|row| row.puzzle == puzzle && row.engine == engine).unwrap_or_else(|| {
            rows.push(Coverage::new(puzzle, engine, guarantee));
            rows.len() - 1
        })
    }

    /// `rows` has each engine's place in the summary, and whether it is required.
    fn count(&mut self, workload: &Workload, rows: &[(usize, bool)], case: &Case, check: &BoardCheck) {
        let (gaps, summary) =
            (check.gaps(case, self.invocation.asked_for_rules_of(workload)), &mut self.summary);
        summary.boards += u64::from(gaps.is_some());
        summary.board_gaps = summary.board_gaps.plus(gaps.unwrap_or_default());
        summary.proved += u64::from(check.is_proved);
        summary.held_to_expected += u64::from(case.expected.is_some() && check.has_optimum());
        summary.unproved += u64::from(check.is_cut_short);
        for (&(row, is_required), attempt) in rows.iter().zip(&check.attempts) {
            summary.engines[row].add(attempt, check.optimum_for(attempt), check.is_wrong(attempt));
            summary.engines[row].missed += u64::from(is_required && matches!(attempt.outcome, Ok(Err(_))));
        }
    }

    /// Shrinks a board for each group of faults, and saves it in `folder`.
    pub(crate) fn finish(mut self, folder: &Path) -> CheckSummary {
        self.summary
            .engines
            .iter_mut()
            .filter(|row| row.counts_nothing())
            .for_each(|row| row.expanded = None);
        self.progress.set_prefix("shrinking");
        let mut log = FindingLog::new(self.invocation, folder);
        self.faults.into_iter().for_each(|group| group.shrink_and_report(&mut log));
        let interrupted = interrupt::is_requested();
        if self.summary.is_shared_out && self.summary.boards == 0 && !interrupted {
            tell("note: this shard has no boards, so only the others check anything");
        }
        CheckSummary { interrupted, findings: log.findings, ..self.summary }
    }
}
