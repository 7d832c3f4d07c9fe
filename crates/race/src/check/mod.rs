//! Cross-checking: every engine on every board, each path replayed, each dispute settled by proof.

mod coverage;
mod fault_group;
mod history;
mod shrinking;
mod summary;
mod witnesses;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};
use gridrace_core::Guarantee;
use gridrace_harness::{
    BoardCheck, BoardFormat, Case, Cases, CheckPlan, CrossCheck, EngineSelection, ExternalEngine, Finding,
    FindingLog, Source, Workload, ensure_one_puzzle,
};
use gridrace_system::{Context, printable, tell};
use indicatif::ProgressBar;
use itertools::Itertools;

pub use self::{coverage::*, fault_group::*, shrinking::*, summary::*};
pub(crate) use self::{history::*, witnesses::*};

/// Two batches of this many cells are in memory at once: one being checked, and the next being read.
const BATCH_CELLS: usize = 4 << 20;

/// A tiny board of a stored space may take minutes, so a batch has only some dozens for each thread.
const STORED_CELLS_PER_THREAD: usize = 32 << 10;

type Keep<'a> = dyn FnMut(&Case, &BoardCheck) + 'a;
type FaultOrSummary<'a> = Result<FaultGroup<'a>, CheckSummary>;

/// A cross-check in progress.
pub struct CheckRun<'a> {
    pub cx: &'a Context,
    pub engines: EngineSelection<'a>,
    pub plan: CheckPlan,
    /// The last workload's, whose instances the next can reuse.
    checker: Option<CrossCheck>,
    /// What that checker was given.
    history: History,
    /// Whether the check ends as soon as an engine is at fault.
    ends_at_fault: bool,
    pub progress: ProgressBar,
    has_boards: bool,
    faults: Vec<FaultGroup<'a>>,
    summary: CheckSummary,
}

impl<'a> CheckRun<'a> {
    /// A selected engine that only some of the `workloads` have runs on those. One that none has is an error.
    pub fn new(
        cx: &'a Context,
        workloads: &'a [Workload],
        engines: EngineSelection<'a>,
        plan: CheckPlan,
    ) -> Result<Self> {
        engines.verify("engine of these boards", workloads.iter().map(|own| &own.task))?;
        if !engines.external.is_empty() {
            ensure_one_puzzle(workloads)?;
        }
        cx.catch_interrupts();
        let progress = cx.progress("checking", workloads.iter().map(Workload::count).sum());
        let summary = CheckSummary { needs_proofs: plan.prove || plan.audit, ..CheckSummary::default() };
        let (checker, history, faults) = (None, History::default(), Vec::new());
        Ok(Self {
            cx,
            engines,
            plan,
            checker,
            history,
            ends_at_fault: false,
            progress,
            has_boards: false,
            faults,
            summary,
        })
    }

    /// What was found before an error is still worth seeing, so that comes with the summary.
    pub fn check_all(mut self, workloads: &'a [Workload], folder: &Path) -> (CheckSummary, Option<Error>) {
        let cx = self.cx;
        let mut unchecked = workloads.iter().take_while(|_| !cx.is_interrupted());
        let error = unchecked.try_for_each(|workload| self.check_whole(workload)).err();
        (self.finish(folder), error)
    }

    /// Checks `workload` until an engine is at fault, and gives that fault. Otherwise it gives what was checked in time.
    pub fn first_fault(mut self, workload: &'a Workload) -> Result<FaultOrSummary<'a>> {
        self.ends_at_fault = true;
        self.check_whole(workload)?;
        Ok(self.faults.into_iter().find(|group| group.engine().is_some()).ok_or(self.summary))
    }

    /// Whether the user asked for `engine` to answer the boards of `workload`. `--exhaustive` asks for the brute force.
    pub fn requires(&self, workload: &Workload, engine: &str) -> bool {
        let is_judge = || workload.task.puzzle.iter().any(|own| *own.engines.literal().name == *engine);
        let is_exhaustive = matches!(workload.source, Source::Every(_));
        workload.is_asked_for && (self.engines.named().contains(engine) || (is_exhaustive && is_judge()))
    }

    fn check_whole(&mut self, workload: &'a Workload) -> Result<()> {
        let (progress, mut boards) = (self.progress.clone(), 0);
        progress.set_message(printable(&format!("{} {}", workload.format().name, workload.name())));
        self.start(workload)?;
        self.check(workload, workload.cases(self.cx)?, &mut |_, _| {
            boards += 1;
            progress.inc(1);
        })?;
        self.note_boards(workload, boards);
        Ok(())
    }

    /// Takes note that `workload` has so many `boards`, once all are read.
    pub(crate) fn note_boards(&mut self, workload: &Workload, boards: usize) {
        self.summary.is_shared_out |= workload.is_shared_out();
        self.has_boards |= boards > 0;
        let has_empty_buckets = boards == 0 && workload.excerpt.buckets.is_some() && workload.shard.is_none();
        if has_empty_buckets && !self.cx.is_interrupted() {
            self.progress.suspend(|| tell(format!("note: {} has no board", workload.name())));
        }
    }

    /// Gets the engines ready for the boards of `workload`.
    pub(crate) fn start(&mut self, workload: &'a Workload) -> Result<()> {
        let puzzle = workload.task.require_puzzle("`check`")?;
        let reused = self.checker.take().filter(|checker| Arc::ptr_eq(&checker.puzzle, puzzle));
        let checker = reused.unwrap_or_else(|| {
            self.history = History::default();
            let (engines, external) = (self.engines.of(&workload.task), self.engines.external.to_vec());
            CrossCheck::new(Arc::clone(puzzle), engines, external, self.plan)
        });
        checker.external.iter().for_each(ExternalEngine::start_workload);
        self.checker = Some(checker);
        Ok(())
    }

    /// Checks `cases` of the `workload` that was started, and shows each in order to `keep`, until the user interrupts.
    pub(crate) fn check(&mut self, workload: &'a Workload, cases: Cases, keep: &mut Keep<'_>) -> Result<()> {
        let checker = self.checker.take().expect("the workload was started");
        let (puzzle, format) = (&checker.puzzle, workload.format());
        let row = |(name, guarantee)| (self.row_of(format, name, guarantee), self.requires(workload, name));
        let rows = checker.names().map(row).collect_vec();

        let is_stored = puzzle.engines.rules.is_stored();
        let batch_cells =
            if is_stored { STORED_CELLS_PER_THREAD * rayon::current_num_threads() } else { BATCH_CELLS };
        let mut batches = format.batches(cases, batch_cells);
        let (mut next, limits) = (batches.next(), self.plan.limits);
        while let Some(batch) = next.transpose()? {
            let checks;
            (checks, next) = rayon::join(|| checker.check_all(&batch, limits), || batches.next());
            checker.external.iter().try_for_each(ExternalEngine::ensure_it_runs)?;
            let is_interrupted = self.cx.is_interrupted();
            for (case, check) in batch.iter().zip(&checks) {
                for fault in &check.faults {
                    let first = || Evidence::new(puzzle, &self.history.boards(), case, check, fault);
                    match self.faults.iter_mut().find(|group| group.includes(format, fault)) {
                        Some(group) => group.boards += 1,
                        None => self.faults.push(FaultGroup::new(workload, &checker, first())),
                    }
                }
                self.history.add(format, &case.board);
                if !is_interrupted {
                    self.count(workload, &rows, case, check);
                    keep(case, check);
                }
            }
            for group in self.faults.iter_mut().filter(|group| group.is_under(format)) {
                batch.iter().zip(&checks).for_each(|(case, check)| group.observe(format, case, check));
            }

            let is_over = self.ends_at_fault && self.faults.iter().any(|group| group.engine().is_some());
            next = next.filter(|next| next.is_err() || !is_over && !self.cx.must_stop());
        }
        self.checker = Some(checker);
        Ok(())
    }

    /// The index of an engine's row in the summary, which is added if it is new.
    fn row_of(&mut self, format: &BoardFormat, engine: &str, guarantee: Guarantee) -> usize {
        let (rows, puzzle) = (&mut self.summary.engines, format.title());
        rows.iter().position(|row| row.puzzle == puzzle && row.engine == engine).unwrap_or_else(|| {
            rows.push(Coverage::new(puzzle, engine, guarantee));
            rows.len() - 1
        })
    }

    /// `rows` has each engine's index in the summary, and whether it is required.
    fn count(&mut self, workload: &Workload, rows: &[(usize, bool)], case: &Case, check: &BoardCheck) {
        let (gaps, summary) = (check.gaps(case, workload.is_asked_for), &mut self.summary);
        summary.boards += u64::from(gaps.is_some());
        summary.board_gaps = summary.board_gaps + gaps.unwrap_or_default();
        summary.proved += u64::from(check.is_proved);
        summary.held_to_expected += u64::from(case.expected.is_some() && check.has_optimum());
        summary.unprovable += u64::from(check.without_proof.is_some());
        summary.unproved += u64::from(check.is_cut_short);
        for (&(row, is_required), attempt) in rows.iter().zip(&check.attempts) {
            let row = &mut summary.engines[row];
            row.add(attempt, check.optimum_for(attempt), check.is_wrong(attempt));
            row.totals.missed += u64::from(is_required && matches!(attempt.outcome, Ok(Err(_))));
        }
    }

    pub(crate) fn unshrunk_findings(&self) -> impl Iterator<Item = Finding> {
        self.faults.iter().map(|group| group.unshrunk(self.cx))
    }

    /// Shrinks a board for each group of faults, and saves it in `folder`.
    pub fn finish(mut self, folder: &Path) -> CheckSummary {
        for row in &mut self.summary.engines {
            row.expanded = row.expanded.filter(|_| !row.counts_nothing());
        }
        self.progress.set_prefix("shrinking");
        let mut log = FindingLog { cx: self.cx, folder, findings: Vec::new() };
        self.faults.into_iter().for_each(|group| group.shrink_and_report(&mut log));
        let interrupted = self.cx.is_interrupted();
        if self.summary.is_shared_out && !self.has_boards && !interrupted {
            tell("note: this shard has no boards, so only the others check anything");
        }
        CheckSummary { interrupted, findings: log.findings, ..self.summary }
    }
}
