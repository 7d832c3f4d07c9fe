//! Takes each workload in *slices*: runs of boards that can be checked and timed in a few seconds.
//!
//! A run that is cut short so loses only one slice. The slices' rows are joined as those of shards are. Most workloads
//! are a single slice.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridrace_harness::{Case, Finding, FindingLog, Workload};
use gridrace_system::{grouped, printable, tell};
use itertools::{Itertools, chain};

use crate::{
    Benchmark, CheckRun, CheckedWorkload, Checkpoints, Lookalikes, Results, Resume, Rounds, Stage, TimedRows,
    boards_hash, boards_have_changed, expected_hash, sum_of_hashes, with_earlier_findings,
};

/// About how long a slice may take, with its timing.
const SLICE_TIME: Duration = Duration::from_secs(4);
/// A slice is checked in batches that each add about this much to it.
const BATCH_TIME: Duration = Duration::from_secs(1);
/// The boards of a scenario get harder, so a batch is at most this many times as long as the one before.
const BATCH_GROWTH: f64 = 4.0;
/// A workload of up to this many boards is one batch, if nothing is saved or timed. Threads sit idle at the end of each
/// batch, which costs most where the boards are few and hard. A larger one is still split, to show its progress.
const MOST_IN_ONE_BATCH: usize = 1000;
/// The steps of progress that make one workload.
pub(crate) const PROGRESS_STEPS: u64 = 1000;

/// A benchmark in progress.
pub(crate) struct Measuring<'a, 'b> {
    pub plan: &'b Benchmark<'a>,
    pub check: &'b mut CheckRun<'a>,
    pub rounds: Rounds<'a>,
    pub checkpoints: &'b Checkpoints<'a>,
    pub log: FindingLog<'a>,
    pub earlier: Earlier,
    pub resume: Resume,
    pub has_new_rows: bool,
}

/// What a resumed run has already.
pub(crate) struct Earlier {
    /// By the workloads' numbers: how many boards are done, and the hashes of those and of their answers.
    done: HashMap<u64, (usize, (String, Option<String>))>,
    /// The number of the last of those workloads, or 0.
    pub last: u64,
    pub findings: Vec<Finding>,
}

impl Earlier {
    pub(crate) fn of(results: &Results) -> Self {
        let done = results
            .workloads
            .iter()
            .map(|own| (own.number, (own.boards as usize, (own.hash.clone(), own.expected_hash.clone()))));
        let last = results.workloads.last().map_or(0, |own| own.number);
        Self { done: done.collect(), last, findings: results.findings.clone() }
    }

    /// Those of a workload's `cases` that are still to be done.
    fn rest<'c>(&self, workload: &Workload, number: u64, cases: &'c [Case]) -> Result<&'c [Case]> {
        let (count, hash) = self.done.get(&number).map_or((0, None), |(count, hash)| (*count, Some(hash)));
        let (done, rest) = cases.split_at(count.min(cases.len()));
        let is_same =
            hash.is_none_or(|hash| *hash == (boards_hash(workload.format(), done), expected_hash(done)));
        ensure!(is_same && (rest.is_empty() || number >= self.last), boards_have_changed(workload));
        Ok(rest)
    }
}

impl<'a> Measuring<'a, '_> {
    pub(crate) fn measure_all(&mut self) -> Result<()> {
        let (cx, workloads) = (self.check.cx, self.plan.workloads);
        // The names of the files so far, by their boards.
        let mut files = HashMap::new();
        for (workload, number) in workloads.iter().zip(1..) {
            let cases: Vec<Case> = workload.cases(cx)?.take_while(|_| !cx.is_interrupted()).try_collect()?;
            if cx.is_interrupted() {
                break;
            }
            self.check.note_boards(workload, cases.len());
            let (name, format) = (workload.name(), workload.format());
            let mut cases = &cases[..];
            if workload.file().is_some() && (!cases.is_empty() || workload.file_hash().is_some()) {
                let hash = workload
                    .file_hash()
                    .map_or_else(|| boards_hash(format, cases), |own| sum_of_hashes([own]));
                let first = files.entry((format.title(), hash)).or_insert_with(|| name.clone());
                if *first != name {
                    let note = format!("note: {name} has the same boards as {first}, so they count once");
                    self.check.progress.suspend(|| tell(note));
                    cases = &[];
                }
            }
            let rest = self.earlier.rest(workload, number, cases)?;
            if !rest.is_empty() {
                self.measure(workload, number, cases, rest)?;
            }
        }
        Ok(())
    }

    /// Measures the `rest` of a workload's `cases`.
    fn measure(
        &mut self,
        workload: &'a Workload,
        number: u64,
        cases: &[Case],
        mut rest: &[Case],
    ) -> Result<()> {
        let (Benchmark { workloads, per_board, counts_only, .. }, cx) = (*self.plan, self.check.cx);
        let (progress, to_do) = (self.check.progress.clone(), rest.len() as u64);
        let name = format!("{} {}", workload.format().name, workload.name());
        progress.set_message(printable(&format!(
            "{name}, {} of {}",
            grouped(number),
            grouped(workloads.len())
        )));
        progress.set_prefix("checking");
        let blank = CheckedWorkload::prepared(workload, self.check, cases, !counts_only)?;
        let lookalikes = (!counts_only).then(|| Lookalikes::of(cx, &blank, cases, &mut self.rounds.random));
        let time = self.rounds.time_for_next(workloads.len() + 1 - number as usize);
        let time_for = |boards: usize| time.mul_f64(boards as f64 / to_do as f64);
        let mut batch = rayon::current_num_threads();
        while !rest.is_empty() && !cx.is_interrupted() {
            progress.set_prefix("checking");
            let slice = if workload.task.puzzle.is_some() {
                self.check_slice(&blank, rest, &mut batch, time_for)?
            } else {
                let (slice, fault) =
                    CheckedWorkload::of_reference(cx, workload, rest, rest.len() == cases.len(), per_board)?;
                fault.iter().for_each(|fault| self.log.add(workload, fault));
                slice
            };
            if slice.cases.is_empty() {
                break;
            }
            let rows = match &lookalikes {
                None => slice.untimed_rows(),
                Some(lookalikes) => {
                    progress.set_prefix("timing  ");
                    let stage = match (rest.len() as u64 == to_do, slice.cases.len() == cases.len()) {
                        (_, true) => Stage::Whole,
                        (true, _) => Stage::First,
                        _ => Stage::Later,
                    };
                    let timed = self.rounds.time(&slice, lookalikes, time_for(slice.cases.len()), stage)?;
                    let Some(rows) = timed else { break };
                    rows
                }
            };
            rest = &rest[slice.cases.len()..];
            self.resume.boards_left = rest.len() as u64;
            self.keep(&slice, number, rows)?;
            let share = PROGRESS_STEPS - PROGRESS_STEPS * rest.len() as u64 / to_do;
            progress.set_position((number - self.earlier.last.max(1)) * PROGRESS_STEPS + share);
        }
        Ok(())
    }

    /// Checks as many of `cases` as make a slice, from the first. `batch` is how many to take at once, and `time_for`
    /// gives the time to sample a number of boards for.
    fn check_slice(
        &mut self,
        blank: &CheckedWorkload<'a>,
        cases: &[Case],
        batch: &mut usize,
        time_for: impl Fn(usize) -> Duration,
    ) -> Result<CheckedWorkload<'a>> {
        let Benchmark { counts_only, programs, save, per_board, .. } = *self.plan;
        // A program must get the same inputs in every run.
        let is_one_slice =
            !programs.is_empty() || (counts_only && save.is_none() && cases.len() <= MOST_IN_ONE_BATCH);
        let fewest = if counts_only { rayon::current_num_threads() } else { 1 };
        let (mut slice, start, mut cost) = (blank.clone(), Instant::now(), Duration::ZERO);
        while slice.cases.len() < cases.len()
            && cost + BATCH_TIME <= SLICE_TIME
            && !self.check.cx.is_interrupted()
        {
            let next = &cases[slice.cases.len()..];
            slice.check(
                self.check,
                if is_one_slice { next } else { &next[..next.len().min(*batch)] },
                per_board,
            )?;
            let timing =
                (!counts_only).then(|| self.rounds.expected_time(&slice, time_for(slice.cases.len())));
            let before = std::mem::replace(&mut cost, start.elapsed() + timing.unwrap_or_default());
            let growth = BATCH_TIME.div_duration_f64(cost.saturating_sub(before)).min(BATCH_GROWTH);
            *batch = ((*batch as f64 * growth) as usize).min(cases.len()).max(fewest);
        }
        Ok(slice)
    }

    fn keep(&mut self, slice: &CheckedWorkload<'a>, number: u64, rows: Vec<TimedRows>) -> Result<()> {
        let faults = rows.iter().flatten().filter_map(|(_, fault)| fault.as_ref());
        faults.for_each(|fault| self.log.add(slice.workload, fault));
        for coverage in &slice.coverage {
            self.resume.reporting.entry(coverage.engine.clone()).or_default().observe(coverage);
        }
        let rows = rows.into_iter().map(|part| part.into_iter().map(|(row, _)| row).collect());
        let findings = chain(self.check.unshrunk_findings(), self.log.findings.clone()).collect();
        self.has_new_rows = true;
        self.checkpoints.add(Results {
            findings: with_earlier_findings(&self.earlier.findings, findings),
            resume: Some(self.resume.clone()),
            ..slice.results(number, rows)
        })
    }
}
