//! Checks whole workloads, and keeps count of what was covered and found.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{Counters, Stop};
use indicatif::ProgressBar;
use serde::Serialize;

use super::examiner::{Checker, ExtraChecks};
use super::finding::{FaultGroup, Finding, FindingsFolder};
use super::judge::BoardCheck;
use crate::cli::{EngineOptions, Invocation};
use crate::model::{AnyEngine, Case, Replayed, SearchLimits, Workload, batches};
use crate::system::{interrupt, progress};

/// Two batches of this many cells are in memory at once: one being checked, and the next being read.
const BATCH_CELLS: usize = 4 << 20;

/// What one engine did with the boards of one puzzle and variant.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Coverage {
    pub(crate) puzzle: String,
    pub(crate) engine: String,
    /// Boards that it answered.
    pub(crate) covered: u64,
    /// Boards on which it was at fault.
    pub(crate) wrong: u64,
    pub(crate) declined: u64,
    pub(crate) out_of_budget: u64,
    /// Paths too long to replay to their end.
    pub(crate) not_replayed: u64,
    pub(crate) expanded: u64,
    /// Why it first declined.
    pub(crate) reason: Option<String>,
    #[serde(skip)]
    pub(crate) counters: Counters,
}

impl Coverage {
    /// Counts what the engine in place `engine` made of one board.
    pub(crate) fn add(&mut self, examination: &BoardCheck, engine: usize, racer: &AnyEngine) {
        let attempt = &examination.attempts[engine];
        self.wrong += u64::from(examination.discredits(engine, racer));
        self.not_replayed += u64::from(attempt.path == Replayed::TooLong);
        match &attempt.outcome {
            Ok(Ok(_)) => {
                self.covered += 1;
                self.counters += attempt.counters;
                self.expanded = self.counters.expanded;
            }
            Ok(Err(Stop::Declined(reason))) => {
                self.declined += 1;
                self.reason.get_or_insert_with(|| reason.clone());
            }
            Ok(Err(_)) => self.out_of_budget += 1,
            Err(_) => {}
        }
    }
}

/// A cross-check in progress.
pub(crate) struct CheckRun<'a> {
    engines: &'a EngineOptions,
    limits: SearchLimits,
    extra_checks: ExtraChecks,
    /// The last workload's, whose instances the next can reuse.
    checker: Option<Checker>,
    pub(crate) progress: ProgressBar,
    /// The first board of each kind of fault.
    suspicions: Vec<FaultGroup>,
    pub(crate) coverage: Vec<Coverage>,
    pub(crate) boards: u64,
    pub(crate) proved: u64,
    /// Boards whose answer was held to one that came with them.
    pub(crate) held_to_expected: u64,
    /// Boards that no engine answered.
    pub(crate) unanswered: u64,
}

impl<'a> CheckRun<'a> {
    pub(crate) fn new(
        workloads: &[Workload],
        engines: &'a EngineOptions,
        limits: SearchLimits,
        extra_checks: ExtraChecks,
    ) -> Result<Self> {
        engines.verify(workloads)?;
        interrupt::catch();
        let share = |workload: &Workload| {
            Some(workload.count()?.div_ceil(workload.shard.map_or(1, |shard| shard.count)))
        };
        let progress = progress::bar("checking", workloads.iter().map(share).sum());
        let (suspicions, coverage) = (Vec::new(), Vec::new());
        Ok(Self {
            engines,
            limits,
            extra_checks,
            checker: None,
            progress,
            suspicions,
            coverage,
            boards: 0,
            proved: 0,
            held_to_expected: 0,
            unanswered: 0,
        })
    }

    /// Checks every board of `workload`, and shows each in order to `keep`, until the user interrupts.
    pub(crate) fn check(
        &mut self,
        workload: &Workload,
        mut keep: impl FnMut(&Case, &BoardCheck),
    ) -> Result<()> {
        let game = &workload.game;
        let reused = self.checker.take().filter(|checker| Arc::ptr_eq(&checker.game, game));
        let checker = reused.unwrap_or_else(|| {
            Checker::new(Arc::clone(game), self.engines.racers(game), self.limits, self.extra_checks)
        });
        let rows: Vec<usize> =
            checker.racers.iter().map(|racer| self.coverage_row(game.title(), racer)).collect();
        self.progress.set_message(format!("{} {}", game.name, workload.name()));

        let mut batches = batches(game, workload.cases()?, BATCH_CELLS);
        let mut next = batches.next();
        while let Some(batch) = next {
            let examinations;
            (examinations, next) = rayon::join(|| checker.examine_all(&batch.cases), || batches.next());
            let is_interrupted = interrupt::is_requested();
            for (case, examination) in batch.cases.iter().zip(&examinations) {
                self.note_faults(workload, &checker, case, examination);
                if !is_interrupted {
                    self.count(&rows, &checker.racers, case, examination);
                    keep(case, examination);
                }
            }
            self.progress.inc(batch.cases.len() as u64);
            batch.error.map_or(Ok(()), Err)?;
            next = next.filter(|_| !is_interrupted);
        }
        self.checker = Some(checker);
        Ok(())
    }

    fn coverage_row(&mut self, puzzle: String, racer: &AnyEngine) -> usize {
        self.coverage.iter().position(|row| row.puzzle == puzzle && row.engine == *racer.name).unwrap_or_else(
            || {
                self.coverage.push(Coverage {
                    puzzle,
                    engine: racer.name.to_string(),
                    ..Coverage::default()
                });
                self.coverage.len() - 1
            },
        )
    }

    fn count(&mut self, rows: &[usize], racers: &[AnyEngine], case: &Case, examination: &BoardCheck) {
        self.boards += 1;
        self.proved += u64::from(examination.is_proved);
        self.held_to_expected += u64::from(case.expected.is_some() && examination.answer.is_some());
        self.unanswered += u64::from(examination.answers().next().is_none());
        for (engine, (&row, racer)) in rows.iter().zip(racers).enumerate() {
            self.coverage[row].add(examination, engine, racer);
        }
    }

    fn note_faults(&mut self, workload: &Workload, checker: &Checker, case: &Case, examination: &BoardCheck) {
        for fault in &examination.faults {
            match self.suspicions.iter_mut().find(|known| known.covers(&workload.game, fault)) {
                Some(known) => known.boards += 1,
                None => self.suspicions.push(FaultGroup::new(workload, checker, case, examination, fault)),
            }
        }
    }

    /// Shrinks and saves a board for each kind of fault. A named engine that covered no board is a finding too.
    pub(crate) fn findings(&mut self, invocation: &Invocation<'_>, folder: &FindingsFolder) -> Vec<Finding> {
        self.checker = None;
        self.progress.set_prefix("shrinking");
        let mut findings: Vec<_> =
            self.suspicions.drain(..).map(|suspicion| suspicion.investigate(invocation, folder)).collect();
        self.progress.finish_and_clear();
        for name in self.engines.named.iter().filter(|_| self.boards > 0 && !interrupt::is_requested()) {
            let rows = || self.coverage.iter().filter(|row| row.engine == *name);
            if rows().all(|row| row.covered + row.wrong == 0)
                && findings.iter().all(|finding| finding.culprit != *name)
            {
                findings.extend(rows().next().map(|row| Finding::uncovered(row, invocation)));
            }
        }
        findings
    }
}
